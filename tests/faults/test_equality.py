"""Rolls with one total are equal wherever the rules compare, and keep their own dice."""

from fractions import Fraction

import pytest

import rulewright

RULES = """
function two() -> list of roll:
  return [roll 2d6, roll 2d6]

record Kept:
  r: roll

record Shelf:
  kept: list of Kept

deck sevens: [Kept(7)]

stat changes = 0
stat seen: roll = 0
track rung: ladder [Kept(2), Kept(7)]

rule counting:
  trigger change of seen
  effect:
    changes += 1

kind Hero
preset Ada is Hero

condition marked(r: roll) for Hero:
  modifies changes by 100

action put_back(card: Kept):
  discard card to sevens

function alike() -> bool:
  return Kept(roll 2d4) == Kept(roll 2d4)

function kinds() -> int:
  let xs: list of roll = [roll 2d4, roll 2d4]
  return count(unique(xs))

function top_die() -> int:
  let xs: list of roll = [roll 2d4]
  return unique(xs)[1].dice[1]

function kept() -> Kept:
  return Kept(roll 2d4)
"""

# `a` is 1 and 6, `b` is 3 and 4.
LINES = {
    "unique": "expect count(unique(both)) == 1; expect unique(both)[1].dice == [6, 1]",
    "minus": "expect count(only_a - only_b) == 0; expect (both - only_b)[1].dice == [6, 1]",
    "remove": "remove b from only_a; remove b from both; expect both[1].dice == [6, 1]",
    "remove a number": "remove 7 from both; expect count(both) == 1",
    "mixed": "let more: list of roll = [a, 2]; expect more[1].dice == [6, 1]",
    "records": "expect Kept(a) == Kept(b); expect not (Kept(a) != Kept(7))",
    "nested": "expect Shelf([Kept(a)]) == Shelf([Kept(b)]); expect [Kept(a)] == [Kept(b)]",
    "in": "expect Kept(a) in [Kept(b)]; expect position([Kept(2), Kept(b)], Kept(a)) == 2",
    "sets": "expect sets([Kept(a), Kept(b)]) == [2]; expect [Kept(a)] - [Kept(b)] == []",
    "change": "seen = a; seen = b; expect changes == 1; expect seen.dice == [4, 3]",
    "ladder": "rung = Kept(a); expect rung == Kept(7)",
    "deck": "cards Kept(a); let card = draw sevens; put_back(Kept(b))",
    "default": "add 2 to only_a; let c = choose from only_a default b; expect c.dice == [6, 1]",
    "answer": "add 2 to only_a; answers b; let c = choose from only_a; expect c.dice == [6, 1]",
    "grant": "grant marked(a) to Ada; grant marked(b) to Ada; expect stacks(Ada, marked) == 1",
    "revoke": "grant marked(a) to Ada; revoke marked(b) from Ada; expect not (Ada has marked)",
    "text": 'let e = "e"; expect e + "\u0301" == "\u00e9"',
}
OPENING = (
    "dice 1, 6, 3, 4; let both = two(); let a = both[1]; let b = both[2]; "
    "let only_a = take(both, 1); let only_b = take(reversed(both), 1); expect a == b"
)


@pytest.mark.parametrize("case", LINES)
def test_one_equality(cli, tmp_path, case):
    lines = "".join(f"  {line}\n" for line in f"{OPENING}; {LINES[case]}".split("; "))
    (path := tmp_path / "game.rules").write_text(f'{RULES}\ntest "it":\n{lines}', encoding="utf-8")
    run = cli("test", path)
    assert run.code == 0, run.out + run.err


def test_the_odds_compare_totals_and_still_tell_dice_apart():
    rules, tie = rulewright.loads(RULES), Fraction(44, 256)
    assert rules.odds("alike()").outcomes[True] == tie
    assert rules.odds("kinds()").outcomes[1] == tie
    assert rules.odds("top_die()").outcomes == {n: Fraction(2 * n - 1, 16) for n in range(1, 5)}
    assert [kept["r"] for kept in rules.odds("kept()").outcomes] == [*range(2, 9)]


def test_a_text_option_is_read_in_one_normal_form():
    rules = rulewright.loads('option word = ""', options={"word": "e\u0301"})
    assert rules.roll('word == "\u00e9"').value is True
