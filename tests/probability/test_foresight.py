"""Drawing a pool all at once gives the odds, refusals and errors of going through every roll."""

import random
import re

import rulewright
from rulewright.ir import passes
from rulewright.ir.passes.pools import mark_pools

LIMITS = rulewright.Limits(odds_states=4_000)
FRAME = """
record Card:
  rank: int
  suit: int
deck pack: [Card(rank, suit) for suit in 1..2 for rank in 1..3]
deck chits: [1, 1, 2, 3, 3]
track pot: 0..9 = 2
table coin on d3:
  1: 0
  2..3: 2
function worth(n: int) -> int:
  if n > 2:
    return 5
  return n - 1
function held(values: list of int, face: int) -> int:
  return count(values where it == face)
function best(values: list of int) -> int:
  for value in values:
    if value < 3:
      return value
  return 7
function thrown(n: int) -> list of int:
  return sorted([roll d3 for i in 1..n])
action dealt(n: int) -> list of int:
  let hand: list of int = []
  repeat n times:
    add draw chits to hand
  return hand
"""
DRAWN = [
    "(roll 3d3).dice",
    "(roll 2d4).dice",
    "(roll (k)d3).dice",
    "(roll 4d3kh2).dice",
    "(roll 3d4dh1).dice",
    "(roll d4 + 2d2).dice",
    "(roll 2d2xo).dice",
    "(roll 3d2kl2).all_dice",
    "(roll {d2, d3 + 1}).dice",
    "r.dice",
    "[roll d3 for i in 1..3]",
    "[worth(roll 2d2) for i in 1..2]",
    "[roll coin for i in 0..k]",
    "[roll d2, roll d3, roll d2]",
    "[(draw pack).rank for i in 1..2]",
    "[draw chits for i in 1..3]",
    "take(shuffled([1, 2, 2, 4]), 2)",
    "[max(roll d2, roll d3) for i in 1..2]",
    "thrown(2)",
    "dealt(2)",
]
LISTS = [
    "(L where it > N)",
    "(L where it != 2)",
    "(L where worth(it) > pot - k)",
    "(L where it in L)",
    "(L where it not in L)",
    "(L where it < max(L))",
    "(L - L)",
    "(L + L)",
    "highest(L, 2)",
    "lowest(L, 2)",
    "take(L, 2)",
    "sorted(L)",
    "(L sorted by -it)",
    "(L sorted by it mod 2)",
    "(L + (roll (count(a where it == 1))d2).dice)",
    "reversed(L)",
    "unique(L)",
    "sets(L)",
    "[worth(v) for v in L]",
    "[v * N for v in L]",
    "[held(L, f) for f in 1..3]",
    "[clamp(a[n] - b[n], -1, 1) for n in 1..2]",
]
NUMBERS = [
    "count(L)",
    "sum(L)",
    "max(L)",
    "min(L)",
    "L[1]",
    "L[2]",
    "L[-1]",
    "held(L, N)",
    "best(L)",
    "count(L where it >= N)",
    "count(1..2 where a[it] > b[it])",
    "(N + N)",
    "(N - N)",
    "(N * N)",
    "max(N, N)",
    "floor(6 / N)",
    "(N if T else N)",
    "r.total",
    "r.natural",
]
TESTS = ["N > N", "N == N", "N <= 2", "N in L", "(T and T)", "(T or T)", "a[-1] <= b[-1]"]
TESTS += ["every([v > 1 for v in L])", "any(L where it == 3)", "L == L"]
STEPS = [
    "x += N",
    "y = max(y, N)",
    "pot = N",
    "x += roll d2",
    "a = L",
    "add N to b",
    'require T else "no"',
    "if T: return N",
    "if T:\n  S\nelse:\n  S",
    "for v in L:\n  if v > 1: x += v",
    "for v in L:\n  if v == 2: break\n  y = 2 * y + v",
    "for v in L:\n  if T: continue\n  S",
    "for f in 1..3:\n  y = y + f if f in a else 0\n  x = max(x, y, held(b, f))",
    "while z < 3:\n  z += 1 + count(a where it == 1)\n  S",
    "for f in 1..2:\n  if T: break\n  for g in 1..2: x += roll d2",
    "for f in 1..2:\n  let u = roll d2\n  add u + 2 * (roll d2) to b\n  if T: x += u",
    "repeat 2 times:\n  x += count((roll 2d2).dice where it > y)",
]
FORMS = {"L": (LISTS, ["a", "b"]), "N": (NUMBERS, ["1", "2", "k", "x", "y", "pot"])}
FORMS |= {"T": (TESTS, ["x > 1", "2 in a"]), "S": (STEPS, ["x += 1", "y = x"])}


def written(text, depth, choices):
    def filled(found):
        deep, plain = FORMS[found[2]]
        form = choices.choice(deep if depth and choices.random() < 0.75 else plain)
        return found[1] + written(form, max(0, depth - 1), choices).replace("\n", "\n" + found[1])

    return re.sub(r"( *)\b([LNTS])\b", filled, text)


def ruleset(seed):
    choices = random.Random(seed)
    lines = [f"let a = {choices.choice(DRAWN)}", f"let b = {choices.choice(DRAWN)}"]
    if choices.random() < 0.3:
        lines.insert(1, "if count(a where it > 1) == 0: return 0")
    lines += [written("S", 2, choices) for _ in range(choices.randrange(3))]
    text = "\n".join([*lines, written("return N + 10 * x + 100 * y", 3, choices)])
    roll = ["let r = roll 3d2kh2 + 1"] * ("r." in text)
    body = "\n".join(["let x = 0", "let y = 1", "let z = 0", *roll, text]).replace("\n", "\n  ")
    query = choices.choice(["f(2)", "f(roll d2)", "[f(1), pot, count(chits.cards where it > 1)]"])
    return f"{FRAME}action f(k: int) -> int:\n  {body}\n", query


def answer(text, query, limits=LIMITS):
    try:
        odds = rulewright.loads(text, limits=limits).odds(query)
    except rulewright.CheckError:
        raise
    except rulewright.RulewrightError as error:
        return error
    return odds.outcomes, odds.refused, odds.remainder


def is_as_brute_force(text, query, monkeypatch):
    """False if there are too many rolls to go through."""
    with monkeypatch.context() as patch:
        without = tuple(each for each in passes.PASSES["silent"] if each is not mark_pools)
        patch.setitem(passes.PASSES, "silent", without)
        expected = answer(text, query)
    if isinstance(expected, rulewright.LimitError):
        return False
    found = answer(text, query, rulewright.Limits())
    if isinstance(expected, Exception):
        # Of two errors that are equally likely, either may be shown.
        assert isinstance(found, Exception)
        if found.span == expected.span or str(found.span) == str(expected.span):
            assert found.message.partition("with")[2] == expected.message.partition("with")[2]
    else:
        assert found == expected
    return True


def test_generated_rules_have_the_odds_of_brute_force(monkeypatch):
    assert sum(is_as_brute_force(*ruleset(seed), monkeypatch) for seed in range(40)) >= 30


def test_kept_dice_are_swept_in_order_beside_cards(monkeypatch):
    text = (
        f"{FRAME}action f() -> int:\n  let ranks = [(draw pack).rank for i in 1..2]\n"
        "  return sum(highest((roll 4d3kh2).dice where it in ranks, 1))\n"
    )
    assert is_as_brute_force(text, "f()", monkeypatch)
