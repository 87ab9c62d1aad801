"""The odds of symbol dice, and of rolls that are looked inside, equal those of every real throw."""

from collections import Counter
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest

import rulewright

STORY = Path(__file__).parents[2] / "rulesets" / "cookbook" / "symbol-dice.rules"
FRAME = """
enum Mark: hit, crit, star
dice Combat of Mark:
  red: blank, hit, hit, hit + crit
  blue: blank, 2 + star, 2 * hit
stat kept: roll of Combat
stat last: roll = 0
function turned(faces: roll of Combat) -> roll of Combat:
  return [Combat(red, [hit]) if face.blank else face for face in faces]
function halved(r: roll) -> int:
  return without(r, "fire") + floor(only(r, "fire") / 2)
action stored(pool: list of Combat) -> int:
  kept = roll pool
  return count(kept, hit)
action raised(d: dice) -> int:
  let r = roll d
  if r.natural > 4:
    r += 2
  last = r
  return only(last, "") * 10 + count(last.terms)
"""
SIDES = {"red": ["blank", "hit", "hit", "hit+crit"], "blue": ["blank", "2+star", "2*hit"]}
OF_FACES = [
    "count(X, hit) - count(X, crit)",
    "[count(X, hit), count(X, star), X.total]",
    "crit in X.symbols",
    '"{X.symbols}"',
    '"{X}"',
    '"{X[2]}"',
    "count(X where it.blank and it.die == red)",
    '"{[f.die for f in X if hit not in f.symbols]}"',
    '"{X - (X where it.number > 0)}"',
    "count(turned(X), hit)",
    "sets(X.symbols)",
]
OF_ROLLS = [
    "halved(X)",
    '[only(X, "fire"), without(X, "fire").natural, X]',
    "any(X.each_die where it == it.top_face)",
    "[d.sides * 10 + d for d in X.each_die]",
    "[t.total for t in X.terms]",
    "[t.label for t in X.terms if t > 2]",
    'max(X.dice) + sum(only(X, "cold").all_dice)',
    '(only(X, "fire") if X > 5 else only(X, "cold")).sides',
    "sets(X.dice)",
]


def assert_equals_every_throw(rules, query, sides):
    compiled, throws = rules.query(query), list(product(*sides))
    values = (compiled.roll(dice=faces).value for faces in throws)
    counts = Counter(tuple(value) if isinstance(value, list) else value for value in values)
    expected = {value: Fraction(count, len(throws)) for value, count in counts.items()}
    assert dict(compiled.odds().outcomes) == expected


def with_readings(readings, parameter):
    """`read0`, `read1` and so on each roll, and then give one reading as a text."""
    lines = (
        f"function read{n}(d: {parameter}) -> text:\n  let X = roll d\n  let v = {reading}\n"
        '  return "{v}"\n'
        for n, reading in enumerate(readings)
    )
    return rulewright.loads(FRAME + "".join(lines))


def test_faces():
    rules = with_readings(OF_FACES, "list of Combat")
    for pool in (["red", "red", "blue"], ["red", "blue", "red"]):
        for name in ["stored", *(f"read{n}" for n in range(len(OF_FACES)))]:
            assert_equals_every_throw(rules, f"{name}({' + '.join(pool)})", map(SIDES.get, pool))


@pytest.mark.parametrize(
    ("dice", "sizes"),
    [
        ("2d3 [fire] + d4 [cold] + 1", [3, 3, 4]),
        ("3d2kh2 [cold] - d3 [fire] + 2 [fire]", [2, 2, 2, 3]),
        ("2 * d2 [fire] + {d2, d3}kh1 [cold] + d2 [fire]", [2, 2, 3, 2]),
    ],
)
def test_rolls(dice, sizes):
    rules = with_readings(OF_ROLLS, "dice")
    for name in ["raised", *(f"read{n}" for n in range(len(OF_ROLLS)))]:
        assert_equals_every_throw(rules, f"{name}({dice})", [range(1, n + 1) for n in sizes])


def test_large_pools_need_few_states():
    rules = rulewright.load(STORY, limits=rulewright.Limits(odds_states=20_000))
    pool = "3 * ability + 2 * proficiency + 2 * boost + 3 * difficulty + challenge + setback"
    tallies = rules.odds(f"[t.successes, t.advantages] for t in [tally({pool})]".join("[]"))
    assert sum(tallies.outcomes.values()) == 1
    successes = sum(pair[0] * chance for (pair,), chance in tallies.outcomes.items())
    good = 3 * Fraction(5, 8) + 2 * Fraction(10, 12) + 2 * Fraction(2, 6)
    assert successes == good - 3 * Fraction(4, 8) - Fraction(9, 12) - Fraction(2, 6)
    damage = rulewright.loads(FRAME, limits=rulewright.Limits(odds_states=20_000))
    assert damage.odds("halved(20d6 [fire] + 6d8 + 3)").mean == Fraction(139, 4) + 30
