"""The cases that come from seeded games: their play, saves, logs and sheets."""

import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

from compatibility import probes
from compatibility.cases import GAMES, LANTERN, QUICK_ODDS, case, engine_rulesets, is_quick
from compatibility.player import Player

SEEDS, STEPS = 3, 70
#: For the small rulesets, each of which shows one corner of the language.
SHORT_STEPS = 20
SAMPLE_STEPS = 14
#: How many steps are played on from each save.
AHEAD = 2

SECRETS = "secrets.rules"

REACHED = defaultdict(Counter)


class History(NamedTuple):
    name: str
    ruleset: str
    options: dict
    seed: int
    steps: list
    #: The save, the log and whether a question waits, before each step and after the last.
    moments: list
    sheets: list


def history(ruleset, seed, length):
    about = probes.describe(ruleset)
    # Every other game turns some of the optional rules over.
    switches = [each for each in about["options"] if each["type"] == "bool"] if seed % 2 else []
    options = {each["name"]: not each["value"] for each in switches[seed // 2 % 2 :: 2]}
    rules, reached = probes.load(ruleset, options), REACHED[ruleset]
    game, player = rules.new_game(seed=seed, log=True), Player(rules, seed, reached)
    steps, moments, sheets = [], [(game.save(), game.log(), False)], []
    for turn in range(length):
        steps.append(player.next_step(game))
        told = probes.attempt(probes.take, game, steps[-1])
        for kind, _, data in told.get("events", []):
            reached.update([f"({kind})", data.get("action") or data.get("ability")])
        reached[f"({steps[-1][0]} step)"] += "error" not in told
        moments.append((game.save(), game.log(), bool(game.question)))
        if turn % 10 == 9:
            sheets += [entity.sheet() for entity in game.entities]
    name = f"{Path(ruleset).stem} seed {seed}"
    return History(name, ruleset, options, seed, steps, moments, sheets)


@cache
def histories():
    found = [history(ruleset, seed, STEPS) for ruleset in GAMES for seed in range(SEEDS)]
    found += [history(ruleset, 0, STEPS) for ruleset in (LANTERN, SECRETS)]
    small = [name for name in engine_rulesets() if name not in (*GAMES, LANTERN)]
    return found + [history(r, 0, SHORT_STEPS) for r in small if probes.describe(r)["kinds"]]


def in_game(game, name, probe, sample, **given):
    given = {"ruleset": game.ruleset, "options": game.options} | given
    return case(f"{game.name} {name}".strip(), probe, sample, **given)


def is_sampled(game):
    return game.seed == 0 and game.ruleset in (*GAMES, LANTERN, SECRETS)


def sampled_turns(game):
    """The last moment with a question waiting and the last without."""
    if not is_sampled(game):
        return set()
    return set({waiting: turn for turn, (_, _, waiting) in enumerate(game.moments)}.values())


def games():
    for game in histories():
        yield in_game(game, "", "play", False, seed=game.seed, steps=game.steps)
        if is_sampled(game):
            steps = game.steps[:SAMPLE_STEPS]
            yield in_game(game, "opening", "play", True, seed=game.seed, steps=steps)
        if game.seed == 0:
            yield from odds_in(game)


def odds_in(game):
    rules = probes.load(game.ruleset, game.options, QUICK_ODDS)
    for turn, (method, arguments, named, _) in list(enumerate(game.steps))[::2]:
        save = game.moments[turn][0]
        if method == "do" and is_quick(rules.restore(save).odds, *arguments, **named):
            given = {"save": save, "action": arguments[0], "arguments": named}
            yield in_game(game, f"odds at step {turn}", "game_odds", False, **given)


def saves():
    for game in histories():
        sampled = sampled_turns(game)
        for turn, (save, log, _) in enumerate(game.moments):
            given = {"save": save, "log": log, "steps": game.steps[turn : turn + AHEAD]}
            yield in_game(game, f"step {turn}", "resume", turn in sampled, **given)
    save = next(game for game in histories() if game.ruleset == LANTERN).moments[30][0]
    text = Path(LANTERN).read_text(encoding="utf-8").partition("\ntest ")[0]
    for word in ("armour", "grit", "dazzled", "Hero", "Brute", "omens", "round", "d6", "ward"):
        renamed = re.sub(rf"\b{word}\b", "d12" if word == "d6" else f"{word}_2", text)
        yield case(f"lantern without {word}", "edited", word == "grit", text=renamed, save=save)
    for name, bad in {
        "of a later version": save.replace('"version":1', '"version":999'),
        "of an unknown format": save.replace("rulewright-save", "other"),
        "with no position": save.replace('"position"', '"place"'),
    }.items():
        yield case(f"a save {name}", "edited", False, text=text, save=bad)


def sheets_of(game):
    for number, sheet in enumerate(game.sheets):
        if sheet not in game.sheets[:number]:
            yield f"sheet {number}", is_sampled(game) and number % 6 == 5, sheet


def sheets():
    for game in histories():
        for name, sample, sheet in sheets_of(game):
            yield in_game(game, name, "import_sheet", sample, sheet=sheet)
    for wrong in ({"might": 9}, {"mihgt": 1}, {"might": "x"}, {"guard": 1}, {"has": ["wand"]}):
        given = {"ruleset": LANTERN, "options": {}, "sheet": {"kind": "Hero"} | wrong}
        yield case(f"lantern sheet {wrong}", "import_sheet", True, **given)


def bundled():
    """Here a bundled name means each side's own copy of the game."""
    for path in sorted(Path("rulesets").rglob("*.rules")):
        name = path.relative_to("rulesets").with_suffix("").as_posix()
        text = path.read_text(encoding="utf-8")
        yield case(f"{name} names", "declared", True, ruleset=name)
        if path.as_posix() not in engine_rulesets():
            yield case(f"{name} as written", "house_rule", True, text=text)
            continue
        use = f'use "{name}"\n'
        options = probes.describe(name)["options"]
        overrides = "".join(f"override option {o['name']} = {o['text']}\n" for o in options)
        yield case(
            f"{name} options overridden", "house_rule", name == "sharp", text=use + overrides
        )
        tests = "".join(re.findall(r"(?m)^test .*\n(?:(?: .*)?\n)*", text))
        yield case(f"{name} tests as a house rule", "house_rule", False, text=use + tests)
    for game in histories():
        if game.ruleset in GAMES:
            sampled, game = sampled_turns(game), game._replace(ruleset=Path(game.ruleset).stem)
            for turn, (save, log, waiting) in enumerate(game.moments):
                sample = turn in sampled
                # A log holds all the steps before it, so a few of the quiet moments will do.
                if waiting or sample or turn % 5 == 0:
                    yield in_game(game, f"step {turn}", "reopen", sample, save=save, log=log)
            for name, _, sheet in sheets_of(game):
                sample = game.seed == 0 and name == "sheet 0"
                yield in_game(game, name, "import_sheet", sample, sheet=sheet, whole=False)


def reach():
    """How far the seeded games got, in words."""
    moments = [moment for game in histories() for moment in game.moments]
    lines = [f"{len(moments)} saves and logs, {sum(m[2] for m in moments)} with a question waiting"]
    for ruleset in GAMES:
        moments = [m for game in histories() if game.ruleset == ruleset for m in game.moments]
        about, reached = probes.describe(ruleset), REACHED[ruleset]
        counts = {
            "saves": len(moments),
            "waiting": sum(moment[2] for moment in moments),
            "with a timed condition": sum(
                '"until"' in m[0].partition('"undo"')[0] for m in moments
            ),
            "cards drawn": reached["(draw)"],
            "periods ended": reached["(end)"],
            "undos": reached["(undo step)"],
        }
        lines.append(f"  {Path(ruleset).stem}: " + ", ".join(f"{n} {c}" for c, n in counts.items()))
        # A rule that only modifies a value gives no event to be seen by.
        abilities = [
            each for each in about["abilities"] if each["form"] != "rule" or each["triggers"]
        ]
        for sort, items in (("actions", about["actions"]), ("abilities", abilities)):
            missed = [item["name"] for item in items if not reached[item["name"]]]
            lines.append(
                f"    of {len(items)} {sort}, never reached: {', '.join(missed) or 'none'}"
            )
    return "\n".join(lines) + "\n"
