"""Any text gives diagnostics or a program, and a program that checks raises no Python error."""

import re
from contextlib import suppress
from pathlib import Path
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

import rulewright
from rulewright.api.ruleset import Ruleset
from rulewright.api.runner import run_test
from rulewright.checker import has_errors
from rulewright.checker.builtins import BUILTINS
from rulewright.checker.program import Ability, Routine
from rulewright.ir import lower
from rulewright.lints import diagnose
from rulewright.syntax import text_source
from syntax.sentences import random_file

ROOT = Path(__file__).parent.parent
FOLDERS = ["rulesets", "tests/examples", "dsl/conformance/meaning"]
TEXTS = [p.read_text("utf-8") for f in FOLDERS for p in sorted((ROOT / f).rglob("*.rules"))]
LIMITS = rulewright.Limits(steps=20_000, odds_states=2_000, odds_seconds=0.3, events=2_000)

TOKEN = re.compile(r'"[^"\n]*"|#.*|\w+|[-+*/<>=!]+')
VALUES = [
    *["0", "-1", "1/2", "1000000000000", "none", "true", '"a"', "[]", "[none]", "[[1], []]", "gm"],
    *["d6", "2d6!", "(roll d6)", "(roll 2d6).dice", "(1..3)", "self", "it", "result", "(3..1)"],
]
OPERATORS = ["+", "-", "*", "/", "mod", "==", "<", "in", "or", "and", "=", "+=", "-="]

seeds = st.integers(0, 2**32).map(Random)


def exercise(text, near=None):
    """Checks a text and, if it is sound, compiles all of it and runs some of its tests."""
    program, found = diagnose(text_source(text, "fuzz", LIMITS), None, LIMITS)
    for problem in found:
        assert 0 <= problem.span.start <= problem.span.end <= len(problem.span.source.text)
        str(problem)
    if has_errors(found):
        return False
    with suppress(rulewright.RulewrightError):
        machine = Ruleset(program, LIMITS)._machine
        used = [ability.routine for ability in program.all(Ability) if ability.routine]
        for routine in [*program.all(Routine), *used]:
            if near is None or abs(routine.span.start - near) < 1500:
                procedure = machine.procedure(lower.procedure_of, routine)
                machine.resolver(procedure, "play")
                machine.regions(procedure)
        for test in sorted(program.tests, key=lambda t: abs(t.span.start - (near or 0)))[:8]:
            run_test(machine, test)
    return True


def mutated(random, text):
    """A small change that often leaves the text sound, and where it was made."""
    tokens = [token for token in TOKEN.finditer(text) if token[0][0] != "#"]
    position = random.randrange(len(tokens))
    token = tokens[position]
    neighbour = random.choice(tokens[max(0, position - 40) : position + 40])[0]
    lines = text.split("\n")
    line = text.count("\n", 0, token.start())
    match random.randrange(8):
        case 0:
            del lines[line]
        case 1:
            lines.insert(line, lines[min(len(lines) - 1, abs(line + random.randint(-5, 5)))])
        case _:
            value = random.choice([*VALUES, token[0], neighbour])
            replacement = random.choice(
                [
                    neighbour,
                    value,
                    f"{random.choice(list(BUILTINS))}({token[0]})",
                    f"{random.choice(list(BUILTINS))}({token[0]}, {value})",
                    f"({token[0]} {random.choice(OPERATORS[:10])} {value})",
                    f"({token[0]} if {random.choice(['true', 'false'])} else {value})",
                    f"first([{token[0]}, {value}])",
                ]
                if token[0][0].isalnum()
                else [*OPERATORS, value]
            )
            lines = [text[: token.start()] + replacement + text[token.end() :]]
    return "\n".join(lines), token.start()


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(seeds)
def test_mutated_rulesets(random):
    exercise(*mutated(random, random.choice(TEXTS)))


@settings(derandomize=True, deadline=None, max_examples=150, database=None)
@given(seeds)
def test_the_parser_and_the_checker_survive_files_derived_from_the_grammar(random):
    """Hardly any is well typed. `tests/reference` makes the files that reach the compiler."""
    exercise(random_file(random, names=["a", "b", "int", "self"]))


def test_enough_mutants_are_sound_to_be_run():
    random = Random(1)
    text = (ROOT / "tests/examples/lantern.rules").read_text("utf-8")
    assert sum(exercise(*mutated(random, text)) for _ in range(60)) >= 5
