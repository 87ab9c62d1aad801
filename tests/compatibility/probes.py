"""What is asked of both sides. A probe takes JSON data, gives JSON data, and uses only the public
API and the command line. It runs in a folder that holds the release's rule files.

An object in a result may gain keys. So whatever must not grow, such as outcomes, is a list.
"""

import io
import json
import re
import runpy
import sys
from contextlib import nullcontext, redirect_stderr, redirect_stdout
from fractions import Fraction
from functools import cache
from pathlib import Path
from unittest import mock

import rulewright
from compatibility.differences import changes

QUESTION = ("form", "who", "prompt", "options", "default", "least", "most", "text")
DIAGNOSTIC = ("code", "severity", "path", "line", "column", "message", "hint", "replacement")
MOVE = ("name", "label", "role", "parameters", "allowed", "reason")


def attributes(thing, names):
    return {name: getattr(thing, name) for name in names}


def attempt(function, *arguments, **named):
    """The function's result, or its error as data."""
    try:
        return function(*arguments, **named)
    except rulewright.RulewrightError as error:
        return {
            "error": type(error).__name__,
            **attributes(error, ("message", "code", "hint")),
            **{name: getattr(error, name) for name in ("limit", "losses") if hasattr(error, name)},
            "problems": [attributes(found, DIAGNOSTIC) for found in error.diagnostics],
            "text": str(error),
        }


@cache
def _loaded(ruleset, settings):
    options, limits = json.loads(settings)
    return rulewright.load(ruleset, options=options, limits=rulewright.Limits(**limits))


def load(ruleset, options=None, limits=None):
    return _loaded(ruleset, json.dumps([options or {}, limits or {}]))


def question_data(question):
    if question is None:
        return None
    return {name: repr(getattr(question, name)) for name in QUESTION} | {"json": question.to_json()}


def result_data(result):
    return {
        "value": repr(result.value),
        "json": result.to_json(),
        "events": [[event.kind, event.secret_to, event.data] for event in result.events],
        "question": question_data(result.question),
    }


def hidden(whole, seen):
    """The keys that a player is not given. A leak would otherwise pass for a new key."""
    return {at: True for at, _, shown in changes(whole, seen) if shown == "(missing)"}


# Queries


def asker(ruleset):
    return load(ruleset) if ruleset else rulewright


def roll(query, ruleset=None, seeds=(1,), dice=None, limits=None):
    if limits:
        return result_data(rulewright.roll(query, seed=1, limits=rulewright.Limits(**limits)))
    return [
        attempt(lambda seed: result_data(asker(ruleset).roll(query, seed=seed, dice=dice)), seed)
        for seed in seeds
    ]


def odds_data(found):
    middle = list(found.outcomes)[len(found.outcomes) // 2 :][:1]
    return {
        "json": found.to_json(),
        "values": repr(list(found.outcomes)),
        **{name: repr(getattr(found, name)) for name in ("mean", "remainder", "refused")},
        "refusals": repr(found.refusals),
        "at_least": [attempt(lambda value: repr(found.at_least(value)), v) for v in middle],
    }


def odds(query, ruleset=None, tolerance=None):
    return odds_data(asker(ruleset).odds(query, tolerance=tolerance and Fraction(tolerance)))


def simulate(query, runs, ruleset=None):
    found = asker(ruleset).simulate(query, runs, seed=5, jobs=1)
    return {"json": found.to_json(), "outcomes": repr(found.outcomes), "mean": repr(found.mean)}


# Rulesets and commands


def describe(ruleset):
    return load(ruleset).describe()


def command(words, stdin="", files=None):
    """Does what `python -m rulewright` does, without the cost of a process."""
    for name, text in (files or {}).items():
        Path(name).write_bytes(text.encode("latin-1"))
    given, out, err = (
        io.TextIOWrapper(io.BytesIO(text.encode()), encoding="utf-8", newline="\n")
        for text in (stdin, "", "")
    )
    code = 0
    with (
        mock.patch.multiple(sys, argv=["rulewright", *words], stdin=given),
        mock.patch.dict("os.environ", COLUMNS="100", NO_COLOR="1"),
        redirect_stdout(out),
        redirect_stderr(err),
    ):
        try:
            runpy.run_module("rulewright", run_name="__main__")
        except SystemExit as stop:
            code = stop.code or 0
    if code == 2:
        # The words for wrong usage are Python's, and change with it.
        return {"code": code}
    out, err = (stream.detach().getvalue().decode() for stream in (out, err))
    if code == 0 and words == ["rpc"]:
        return {"code": code, "out": [rpc_reply(line) for line in out.splitlines()], "err": err}
    is_json = out and {"--json", "json", "sarif", "schema"} & set(words) and "--help" not in words
    return {"code": code, "out": json.loads(out) if is_json else out, "err": err}


def rpc_reply(line):
    reply = json.loads(line)
    # A save or a log is JSON inside a text, and may gain keys too.
    if isinstance(reply, dict) and str(reply.get("result")).startswith('{"format"'):
        reply["result"] = json.loads(reply["result"])
    return reply


def damaged(ruleset, start, end, put):
    """The problems of a rule file with a slip in it."""
    text = Path(ruleset).read_text(encoding="utf-8")
    return command(["check", "--format", "json", "-"], text[:start] + put + text[end:])


def house_rule(text):
    """Only the verdict, as an edit to the game underneath may change any count or line."""
    run = command(["test", "--allow-no-tests", "-"], text)
    return {"code": run["code"], "failures": run["out"] + run["err"] if run["code"] else ""}


def declared(ruleset):
    """The names and types that a house rule or a host can lean on."""

    def outline(item):
        found = {key: item[key] for key in ("type", "returns", "kind", "form") if key in item}
        for key in ("fields", "labels"):
            found |= {f"{key} {part['name']}": outline(part) for part in item.get(key, [])}
        parameters = (item.get("use") or item).get("parameters", [])
        found |= {f"parameter {n}": [p["name"], p["type"]] for n, p in enumerate(parameters)}
        return found | {"needs": [p["name"] for p in parameters if not p["default"]]}

    return {
        f"{section} {item['name']}": outline(item)
        for section, items in describe(ruleset).items()
        if isinstance(items, list) and section != "assumptions"
        for item in items
    }


def flags(name):
    """Each flag of a command, with the words that it takes where they are listed."""
    found = {}
    for line in re.findall(r"(?m)^  (-\S.*?)(?:  |$)", command([name, "--help"])["out"]):
        choices = re.search(r"\{(.*?)\}", line)
        for flag in re.findall(r"(?:^|, )(--?[\w-]+)", line):
            found[flag] = dict.fromkeys(choices[1].split(",") if choices else [], True)
    return found


# Games


def take(game, step):
    """Plays `[method, arguments, named arguments, faces]`, and says what everyone is told."""
    method, arguments, named, faces = step
    with game.dice(faces) if faces else nullcontext():
        given = getattr(game, method)(*arguments, **named)
    result = given if isinstance(given, rulewright.Result) else game.latest
    told = result_data(result)
    seen = {}
    for viewers in [[], *([entity.name] for entity in game.entities)] if method != "undo" else []:
        part = result_data(result.seen_by(*viewers))
        seen["".join(viewers)] = "all" if part == told else part | {"hidden": hidden(told, part)}
    return {"gives": repr(given), **told, "seen_by": seen}


def standing(game):
    return {"view": game.view("gm"), "question": question_data(game.question)}


def reading(game, turn):
    """What a host can read about one entity. They take turns, as reading costs more than play."""
    if not game.entities:
        return None
    entity, whole = game.entities[turn % len(game.entities)], game.view("gm")
    views = {"own": game.view(entity), "public": game.view()}
    kind = next(kind for kind in kinds_of(game.ruleset) if kind["name"] == entity.kind)
    return {
        **attributes(entity, ("name", "kind", "in_play", "spelling")),
        "fields": {field["name"]: repr(entity[field["name"]]) for field in kind["fields"]},
        "views": {
            name: "all" if view == whole else {"view": view, "hidden": hidden(whole, view)}
            for name, view in views.items()
        },
        "moves": [attributes(move, MOVE) for move in game.moves(entity)],
        "sheet": attempt(entity.sheet),
    }


@cache
def kinds_of(rules):
    return rules.describe()["kinds"]


def play(ruleset, options, seed, steps):
    """A game from its seed, with no save in between."""
    game, told = load(ruleset, options).new_game(seed=seed, log=True), []
    for turn, step in enumerate(steps):
        method, arguments, named, _ = step
        why_not = attempt(game.why_not, *arguments, **named) if method == "do" else None
        told.append(
            {
                "why_not": why_not,
                "step": attempt(take, game, step),
                **standing(game),
                "reading": attempt(reading, game, turn),
            }
        )
    return {"steps": told, "save": json.loads(game.save()), "log": json.loads(game.log())}


def lost(save, game):
    """What a save holds that the game, saved again, does not."""
    return list(changes(json.loads(save), json.loads(game.save())))


def resume(ruleset, options, save, log, steps):
    """Opens a save and goes on, then undoes all that it can. Replays the log of the same moment."""
    rules = load(ruleset, options)
    game = rules.restore(save)
    told = {"lost": lost(save, game), "opened": standing(game)}
    told["replayed"] = attempt(lambda: standing(rules.replay(log)))
    told["steps"] = [attempt(take, game, step) for step in steps]
    told["then"] = standing(game)
    told["undone"] = next(count for count in range(100) if attempt(game.undo))
    return told | {"earliest": standing(game)}


def reopen(ruleset, options, save, log):
    """Opens a save and a log under rules that may have been edited: only the state must hold."""

    def state(game):
        return {
            "position": json.loads(game.save())["position"],
            "question": question_data(game.question),
        }

    rules = load(ruleset, options)
    return {
        "save": attempt(lambda: state(rules.restore(save))),
        "log": attempt(lambda: state(rules.replay(log))),
    }


def edited(text, save):
    """Opens a save under rules that no longer fit it."""
    rules = rulewright.loads(text)
    refusal = attempt(lambda: rules.restore(save).losses)
    game = rules.restore(save, allow_loss=True)
    return {"refusal": refusal, "losses": game.losses, **standing(game)}


def import_sheet(ruleset, options, sheet, whole=True):
    game = load(ruleset, options).new_game(seed=1)
    entity = game.add(sheet)
    return {"sheet": entity.sheet()} | (standing(game) if whole else {})


def game_odds(ruleset, options, save, action, arguments):
    return odds_data(load(ruleset, options).restore(save).odds(action, **arguments))
