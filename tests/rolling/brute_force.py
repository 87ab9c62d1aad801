"""Random recipes, and their odds found the slow way: by trying every script."""

import heapq
from collections import Counter
from contextlib import suppress
from fractions import Fraction

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS as LIMITS
from rulewright.rolling import Reading, Thrower, add, constant, group, modified, pool, scale
from rulewright.rolling.breakdown import throw_terms
from rulewright.rolling.modifiers import CLAMPING, PARITY, REROLLING_BY_RANK, SELECTING, SPELLING


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


class _NeedsDie(Exception):
    pass


def _next_die(dice, script):
    faces = list(reversed(script))

    def draw(pool):
        if not faces:
            raise _NeedsDie(pool)
        return faces.pop()

    try:
        throw_terms(dice, draw)
    except _NeedsDie as needed:
        return needed.args[0]
    return None


def every_roll(dice, scripts=100_000):
    """The chance of each roll, trying the likeliest scripts first, and the chance not reached."""
    found = Counter()
    waiting = [(1, ())]
    for _ in range(scripts):
        if not waiting:
            break
        one_in, script = heapq.heappop(waiting)
        if die := _next_die(dice, script):
            for face in die.faces:
                heapq.heappush(waiting, (one_in * len(die.faces), (*script, face)))
        else:
            found[Thrower(None, LIMITS, script).throw(dice).roll, one_in] += 1
    chances = Counter()
    for (roll, one_in), count in found.items():
        chances[roll] += Fraction(count, one_in)
    return chances, 1 - sum(chances.values())


def what_is_read(roll, reading):
    dice = roll.dice
    return (
        reading.total and roll.total,
        reading.natural and roll.natural,
        tuple(sum(1 for value in dice if test(value)) for test in reading.tests),
        dice[: reading.highest],
        dice[::-1][: reading.lowest],
        reading.sets and tuple(sorted(dice.count(value) for value in set(dice))),
        reading.size and len(dice),
        reading.dice and dice,
        reading.all_dice and roll.all_dice,
    )


def is_even(value):
    return value % 2 == 0


def is_high(value):
    return value >= 3


_rarely = st.sampled_from([False, False, False, True])
readings = st.builds(
    Reading,
    total=st.booleans(),
    natural=_rarely,
    tests=st.sampled_from([(), (), (is_even,), (is_high, is_even)]),
    highest=st.sampled_from([0, 0, 1, 2]),
    lowest=st.sampled_from([0, 0, 1, 2]),
    sets=_rarely,
    size=_rarely,
    dice=st.sampled_from([False] * 7 + [True]),
    all_dice=st.sampled_from([False] * 7 + [True]),
)

faces = st.sampled_from([2, 3, 4, 3, 4, "F", 1, (0, 0, 1), (1, 1, 2, 5), (-2, 0, 3), (2, 4, 6)])


@st.composite
def _with_modifiers(draw, dice, kinds, most):
    for kind in draw(st.lists(st.sampled_from(kinds), max_size=most)):
        ranks = kind in SELECTING | REROLLING_BY_RANK
        plain = ranks or kind in CLAMPING
        comparison = (
            None if plain else draw(st.sampled_from(["=", "=", ">=", "<=", "<", ">", "<>"]))
        )
        amount = draw(st.integers(0, 3) if ranks else st.integers(-1, 4))
        if not plain and draw(st.booleans()):
            comparison = amount = None
        with suppress(RulewrightError):
            dice = modified(dice, kind, comparison, amount, LIMITS)
    return dice


@st.composite
def pools(draw, most_dice=3, kinds=tuple(SPELLING), most_modifiers=4):
    count = draw(st.sampled_from([*range(most_dice, 0, -1)] * 3 + [0]))
    return draw(_with_modifiers(pool(count, draw(faces), LIMITS), kinds, most_modifiers))


@st.composite
def sums(draw, terms):
    parts = draw(st.lists(terms, min_size=1, max_size=2))
    factors = st.sampled_from([1, 1, 1, -1, 2, 0])
    total = constant(draw(st.integers(-2, 2)))
    for part in parts:
        total = add(total, scale(part, draw(factors)), LIMITS)
    return total


@st.composite
def groups(draw, members):
    kinds = [*sorted(SELECTING | CLAMPING), *sorted(PARITY), "count_successes", "deduct_failures"]
    listed = tuple(draw(st.lists(members, min_size=2, max_size=3)))
    return draw(_with_modifiers(group(listed, LIMITS), kinds, 3))


_small = pools(most_dice=1, most_modifiers=2)
recipes = st.one_of(
    pools(),
    pools(),
    sums(pools(most_dice=2, most_modifiers=2)),
    groups(_small | sums(_small)),
    sums(_small | groups(_small | groups(sums(_small)))),
).filter(lambda dice: dice.size <= 5)
