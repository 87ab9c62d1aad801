"""Questions that designers ask, as they first come to mind, are answered exactly in few states."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

import rulewright

QUESTIONS = json.loads((Path(__file__).parents[1] / "examples/odds-questions.json").read_text())


@pytest.mark.parametrize("question", QUESTIONS["questions"], ids=lambda question: question["what"])
def test_a_question_is_answered_exactly(question):
    rules = rulewright.loads(question["rules"] or "", limits=rulewright.Limits(odds_states=30_000))
    odds = rules.odds(question["query"])
    assert (odds.remainder, odds.refused) == (0, 0)
    if "mean" in question:
        assert odds.mean == Fraction(question["mean"])
    else:
        found = {json.dumps(value): str(chance) for value, chance in odds.outcomes.items()}
        assert found == question["outcomes"]


CARDS = """
record Card:
  rank: int
  suit: int
deck pack: [Card(rank, suit) for suit in 1..4 for rank in 1..13]
"""


@pytest.mark.parametrize(
    ("lines", "plainly"),
    [
        (
            "let all: list of int = []; repeat 12 times: add roll 3d6 to all"
            "; return sum(take(all sorted by -it, 6))",
            "sum(highest([roll 3d6 for n in 1..12], 6))",
        ),
        (
            "return sum(lowest([max(roll d8, roll d8) for n in 1..8], 3))",
            "{2d8kh1, 2d8kh1, 2d8kh1, 2d8kh1, 2d8kh1, 2d8kh1, 2d8kh1, 2d8kh1}kl3",
        ),
        (
            "return sum(highest([roll 3d6 for n in 1..5] + [roll 2d8 for n in 1..4], 5))",
            "{3d6, 3d6, 3d6, 3d6, 3d6, 2d8, 2d8, 2d8, 2d8}kh5",
        ),
        (
            "let pool = (roll 12d10).dice; let best = 0"
            "; for die in pool: best = max(best, count(pool where it == die)); return best",
            "sets((roll 12d10).dice)[1]",
        ),
        (
            "let pool = (roll 10d6).dice; let more = (roll (count(pool where it < 3))d6).dice"
            "; return count(pool + more where it >= 5)",
            "10d6ro<3cs>=5",
        ),
        (
            "let n = 0; repeat 20 times: n += 1 if (draw pack).rank == 1 else 0; return n",
            "count(take(shuffled(1..52), 20) where it <= 4)",
        ),
        (
            "while true:;   let all = [roll d6 for n in 1..12];   if min(all) > 1: return sum(all)",
            "12d5 + 12",
        ),
        (
            "let pool = (roll 20d10).dice; let n = 0; for a in 1..150: ;   for b in 1..150: n += b"
            "; return count(pool where it > 7) + min(n, 1)",
            "20d10cs>7 + 1",
        ),
        (
            "return sum(highest([11 if die == 1 else die for die in (roll 20d10).dice], 5))",
            "20d10kh5 + 5",
        ),
    ],
)
def test_another_wording_has_the_same_odds(lines, plainly):
    body = "\n  ".join(lines.split("; "))
    limits = rulewright.Limits(odds_states=30_000)
    rules = rulewright.loads(f"{CARDS}action f() -> int:\n  {body}\n", limits=limits)
    assert rules.odds("f()").outcomes == rules.odds(plainly).outcomes


def test_a_table_that_says_to_roll_twice_is_compared_with_one_row():
    rules = rulewright.loads(
        'table omen on d100 -> text:\n  1..50: "fog"\n  51..95: "rain"\n'
        '  96..100: "{roll omen} + {roll omen}"\n'
    )
    odds = rules.odds('(roll omen) == "fog"')
    assert odds.outcomes[True] == Fraction(1, 2)
    assert odds.remainder < 1e-12


@pytest.mark.parametrize("wanted", ["a", "a+b", "+", "b!", "a+b!", "(a)"])
def test_texts_that_are_only_compared_keep_their_odds(wanted):
    rules = rulewright.loads(
        "function word(n: int) -> text:\n  let way = roll d4\n"
        '  if n == 0 or way == 1: return "a" if roll d2 == 1 else "b"\n'
        "  if way == 2: return word(n - 1)\n"
        '  if way == 3: return "{word(n - 1)}+{word(n - 1)}"\n  return "{word(n - 1)}!"\n'
    )
    chance = rules.odds("word(2)").outcomes.get(wanted, 0)
    assert rules.odds(f'word(2) == "{wanted}"').outcomes.get(True, 0) == chance
