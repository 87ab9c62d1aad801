"""The cases for the public surface, rulesets, queries and commands."""

import json
import re
import shlex
from functools import cache
from pathlib import Path
from random import Random

import rulewright
from compatibility import inputs, probes
from compatibility.player import Player

GAMES = tuple(
    f"rulesets/{name}.rules"
    for name in ("inter-bandes", "jdr-express", "jdrh", "sharp", "tout-explose")
)
LANTERN = "tests/examples/lantern.rules"
#: Odds that need more than this are left to seeded rolls and simulations.
QUICK_ODDS = {"odds_states": 400, "odds_seconds": 0.15}
SLIPS = 400


def case(name, probe, sample, /, **given):
    """`sample` says whether the case is among the fixtures for CI."""
    return {"name": name, "probe": probe, "sample": sample, "given": given}


def command(words, sample, **given):
    return case(shlex.join(words), "command", sample, words=words, **given)


def rule_files():
    """The release's files, but for those that would read today's copy of a bundled game."""
    paths = sorted(path.as_posix() for path in Path().glob("*/**/*.rules"))
    uses_a_game = re.compile(rf'(?m)^use "({"|".join(Path(game).stem for game in GAMES)})"')
    return [path for path in paths if not uses_a_game.search(Path(path).read_text("utf-8"))]


@cache
def engine_rulesets():
    """Those of the files that have no errors."""
    return [path for path in rule_files() if "error" not in probes.attempt(probes.describe, path)]


def is_quick(odds, /, *arguments, **named):
    found = probes.attempt(odds, *arguments, **named)
    return not isinstance(found, dict) or found["code"] != "limit"


def surface():
    for name in rulewright.__all__:
        yield case(f"rulewright.{name}", "public_name", True, name=name)
    for name in re.findall(r"(?m)^  (\w+)  ", probes.command(["--help"])["out"]):
        yield case(f"flags of {name}", "flags", True, name=name)
    for path in sorted(Path(rulewright.__file__).parent.rglob("*.schema.json")):
        yield case(path.name, "schema", "response" not in path.name, name=path.name)


def rulesets():
    for path in rule_files():
        yield command(
            ["check", "--format", "json", path],
            path.startswith(("dsl/conformance/checks", "dsl/conformance/syntax")),
        )
        yield command(["check", "--strict", path], False)
        yield command(["fmt", "--check", path], False)
    for path in engine_rulesets():
        yield command(["test", path], path.startswith(("dsl", "tests")))
        yield command(["describe", path], path == LANTERN)
        yield case(f"description of {path}", "describe", path == LANTERN, ruleset=path)
        if path not in GAMES:
            yield command(["test", "--coverage", path], path == LANTERN)
        for kind in probes.describe(path)["kinds"]:
            yield command(["schema", path, kind["name"]], path == LANTERN)
    random = Random(1)
    small = [path for path in engine_rulesets() if path not in GAMES and "gritty" not in path]
    for number in range(SLIPS):
        path = random.choice(small)
        text = Path(path).read_text(encoding="utf-8")
        tokens = re.finditer(r'#.*|"[^"\n]*"|\w+|\n +|\S', text)
        tokens = [token for token in tokens if not token[0].startswith("#")]
        token = random.choice(tokens)
        put = random.choice(["", random.choice(tokens)[0], random.choice(inputs.SLIPS)])
        given = {"ruleset": path, "start": token.start(), "end": token.end(), "put": put}
        line = text.count("\n", 0, token.start()) + 1
        yield case(f"{path}:{line} with {put!r} for {token[0]!r}", "damaged", number < 15, **given)


def queries():
    for number, query in enumerate(inputs.notations()):
        sample = number < len(inputs.QUERIES) or number % 12 == 0
        yield case(f"roll {query}", "roll", sample, query=query, seeds=[number])
        yield case(f"rolls {query}", "roll", False, query=query, seeds=[0, 1, 2**70, "épée"])
        yield case(f"odds {query}", "odds", sample and number % 2 == 0, query=query)
        yield case(f"simulate {query}", "simulate", number % 24 == 0, query=query, runs=200)
    yield case("simulate in several batches", "simulate", True, query="2d6!kh1", runs=25_000)
    yield case("odds with a tolerance", "odds", True, query="2d6!", tolerance="1/1000")
    for faces in ([6, 2, 3], [1], [7, 1], [1, 2, 3]):
        yield case(f"roll 2d6! as {faces}", "roll", True, query="2d6!", dice=faces)
    for limit, query in inputs.PAST_LIMITS.items():
        yield case(f"past the limit of {limit}", "roll", True, query=query, limits={limit: 3})
    for path in engine_rulesets():
        yield from queries_of(path)


def queries_of(path):
    about, player = probes.describe(path), Player(probes.load(path), 1)
    hurried = probes.load(path, limits=QUICK_ODDS)
    for number, routine in enumerate(about["actions"] + about["functions"] + about["tables"]):
        query = player.call(routine["name"], routine["parameters"])
        name, given = f"{query} in {Path(path).stem}", {"query": query, "ruleset": path}
        sample = path == LANTERN or (path not in GAMES and number % 3 == 0)
        yield case(f"roll {name}", "roll", sample, seeds=[1, 2], **given)
        yield case(f"simulate {name}", "simulate", path == LANTERN, runs=12, **given)
        if is_quick(hurried.odds, query):
            yield case(f"odds {name}", "odds", sample, **given)


def commands():
    for line in inputs.COMMANDS:
        words = shlex.split(line.replace("LANTERN", LANTERN))
        files = {name: text for name, text in inputs.FILES.items() if name in words}
        yield command(words, True, files=files)
    yield command(["play", LANTERN, "--seed", "3"], True, stdin=inputs.TABLE)
    yield command(["fmt", "-"], True, stdin=inputs.UNTIDY)
    requests = [
        {"jsonrpc": "2.0", "id": number, "method": method, "params": parameters}
        for number, (method, parameters) in enumerate(rpc_calls())
    ]
    yield command(["rpc"], True, stdin="".join(json.dumps(each) + "\n" for each in requests))
    for code in re.findall(r"(?m)^ *([a-z]+(?:-[a-z]+)*)  ", probes.command(["explain"])["out"]):
        yield command(["explain", code], False)


def rpc_calls():
    game = probes.load(LANTERN).new_game(seed=2, log=True)
    game.add("Ada")
    yield "ruleset.load", {"name": LANTERN}
    yield "game.new", {"ruleset": 1, "seed": 7, "log": True}
    for method, parameters in inputs.GAME_CALLS:
        yield f"game.{method}", {"game": 2} | parameters
    yield "game.restore", {"ruleset": 1, "save": game.save(), "allow_loss": True}
    yield "game.replay", {"ruleset": 1, "log": game.log()}
    yield from inputs.OTHER_CALLS
