"""The odds of a total: picks the fastest method that is right for each term, and adds them up."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import repeat
from operator import attrgetter, neg

from rulewright.rolling.budget import Budget
from rulewright.rolling.convolution import convolution_power, convolve, length, spacing
from rulewright.rolling.modifiers import (
    ADDING,
    CLAMPING,
    COMPARING,
    EXPLODING,
    KEEPING,
    REPEATING,
    REROLLING,
    SELECTING,
    kept_ranks,
    score,
)
from rulewright.rolling.order_statistics import highest_of, highest_sum, ranked_sum
from rulewright.rolling.ranked_pools import RankedPool
from rulewright.rolling.reading import Reader, Reading
from rulewright.rolling.recipes import Dice, Group, Pool, Sum, as_sum
from rulewright.rolling.roll import Roll
from rulewright.rolling.stream import stream_rolls
from rulewright.rolling.subproblems import Subproblem
from rulewright.rolling.sweep import sweep_rolls
from rulewright.rolling.weights import Weights, entry_bytes, mapped, mix, reduced, split

_UNBOUNDED = REPEATING & EXPLODING
_TOTAL = Reader(Reading(total=True))
_total_of: Callable[[Roll], int] = attrgetter("total")


def has_step(dice: Dice, kinds: frozenset[str]) -> bool:
    if isinstance(dice, Pool):
        return any(step.kind in kinds for step in dice.steps)
    parts = dice.members if isinstance(dice, Group) else dice.terms
    return any(has_step(part, kinds) for part in parts)


def _never_negative(dice: Dice) -> bool:
    """Whether no part of it can lower a total."""
    if isinstance(dice, Sum):
        return min((dice.bonus, *dice.factors)) >= 0 and all(map(_never_negative, dice.terms))
    if dice.counting:
        return len(dice.counting) == 1
    if any(step.kind == "maximum" and step.amount < 0 for step in dice.steps):
        return False
    if isinstance(dice, Group):
        return all(map(_never_negative, dice.members))
    return dice.lowest >= any(step.kind == "penetrate" for step in dice.steps)


def solve_totals(
    dice: Dice, slack: Fraction, budget: Budget, ceiling: int | None = None
) -> Weights[int]:
    """Totals from `ceiling` up may be given as any such total."""
    if isinstance(dice, Pool | Group):
        ceiling = max(0, ceiling) if ceiling is not None and _never_negative(dice) else None
        return _term_totals(Subproblem(dice, _TOTAL, slack, budget, ceiling))
    total = Weights({dice.bonus: 1}, 1)
    terms = Counter(pair for pair in zip(dice.terms, dice.factors, strict=True) if pair[1])
    unbounded = {pair for pair in terms if ceiling is not None and has_step(pair[0], _UNBOUNDED)}
    only_rises = all(factor > 0 and _never_negative(term) for term, factor in unbounded)
    # The bounded terms go first: their lowest sum says how far the others need following.
    for term, factor in sorted(terms, key=unbounded.__contains__):
        share = None
        if ceiling is not None and only_rises and (term, factor) in unbounded:
            share = -((min(total.outcomes) - ceiling) // factor)
        part = solve_totals(term, slack, budget, share)
        part = convolution_power(part, terms[term, factor], slack, budget)
        total = convolve(total, part if factor == 1 else mapped(part, factor.__mul__), budget)
    return total


def _term_totals(problem: Subproblem) -> Weights[int]:
    term, slack, budget = problem.term, problem.slack, problem.budget
    if isinstance(term, Group):
        return _group_totals(problem)
    if not term.count:
        return Weights({0: 1}, 1)
    if not has_step(term, SELECTING | COMPARING):
        # Half of the slack is left for cutting the sum's long tail.
        one = (
            Subproblem(term, _TOTAL, slack / 2, budget, problem.ceiling) if term.steps else problem
        )
        if (ranked := as_ranked_pool(one)) is None:
            die = mapped(stream_rolls(one, [one.fresh]), _total_of)
        elif term.counting:
            die = mapped(ranked.die, lambda value: score(term.counting, value))
        else:
            die = ranked.die
        return convolution_power(reduced(die), term.count, slack, budget)
    if ranked := as_ranked_pool(problem):
        return _kept_totals(ranked, budget)
    first, *later = term.steps
    if first == ("explode", "=", term.highest) and all(step.kind in SELECTING for step in later):
        return _exploded_then_selected(problem)
    return mapped(stream_rolls(problem, repeat(problem.fresh, term.count)), _total_of)


def _group_totals(problem: Subproblem) -> Weights[int]:
    group, budget = problem.term, problem.budget
    assert isinstance(group, Group)
    if not group.modifiers:
        return solve_totals(_joined(group.members), problem.slack, budget, problem.ceiling)
    members = member_totals(problem)
    ranks = kept_ranks(group.steps, len(members)) if group.only_selects else None
    if ranks and len(set(group.members)) == 1:
        return _kept_totals(RankedPool(len(members), members[0], *ranks, ()), budget)
    if ranks == (0, 1):
        return highest_of([(member, 1) for member in members], budget)
    if ranks == (len(members) - 1, len(members)):
        return mapped(highest_of([(mapped(member, neg), 1) for member in members], budget), neg)
    if ranks and ranks[0] < ranks[1]:
        alike = [(members[group.members.index(m)], n) for m, n in Counter(group.members).items()]
        # Each sort of member multiplies the states of a sweep, as each kept one does a stream's.
        if len(alike) <= ranks[1] - ranks[0]:
            return ranked_sum(alike, *ranks, budget)
    return mapped(stream_rolls(problem, members), _total_of)


def _kept_totals(ranked: RankedPool, budget: Budget) -> Weights[int]:
    count, die, start, stop, counting, _ = ranked
    if not counting and start < stop:
        if ranked.keeps_all:
            return convolution_power(die, count, None, budget)
        dense = stop - start == 1 or length(spacing(die.outcomes)) <= 50 * len(die.outcomes)
        if dense and start == 0:
            return highest_sum(die, count, stop, budget)
        if dense and stop == count:
            return mapped(highest_sum(mapped(die, neg), count, stop - start, budget), neg)
    return mapped(sweep_rolls([ranked], _TOTAL, budget), _total_of)


def _exploded_then_selected(problem: Subproblem) -> Weights[int]:
    """A pool such as `5d10!k3`.

    Each chain ends in one die that did not explode. So the pool is as many such dice as it began
    with, below a negative binomial number of dice that show the highest face.
    """
    pool, budget = problem.term, problem.budget
    assert isinstance(pool, Pool)
    top, calm = split(problem.fresh, pool.steps[0].matches)
    on, sides = top.outcomes[pool.highest], top.denominator
    calm = Weights(calm.outcomes, sides - on)
    selections = pool.steps[1:]
    # A keep sees no difference between this many explosions and more.
    keeps = any(step.kind in KEEPING for step in selections)
    enough = sum(step.amount for step in selections) if keeps else None
    # The chance of exactly so many explosions, and of that many or more.
    weight, rest = calm.denominator**pool.count, sides**pool.count
    denominator, exploded, held = rest, 0, 0
    parts: list[Weights[int]] = []
    by_ranks: dict[tuple[int, int], Weights[int]] = {}
    while rest and (keeps or not problem.is_negligible(rest, denominator * pool.count)):
        if exploded == enough:
            weight = rest
        start, stop = kept_ranks(selections, pool.count + exploded)
        ranks = max(0, start - exploded), max(0, stop - exploded)
        if ranks not in by_ranks:
            by_ranks[ranks] = _kept_totals(
                RankedPool(pool.count, calm, *ranks, pool.counting), budget
            )
        points = (min(stop, exploded) - min(start, exploded)) * score(pool.counting, pool.highest)
        parts.append(convolve(by_ranks[ranks], Weights({points: weight}, denominator), budget))
        held += len(parts[-1].outcomes)
        budget.hold(held, entry_bytes(parts[-1].denominator))
        rest, denominator = (rest - weight) * sides, denominator * sides
        weight = weight * on * (pool.count + exploded) // (exploded + 1)
        exploded += 1
    return mix(parts)


def _joined(members: tuple[Dice, ...]) -> Sum:
    sums = list(map(as_sum, members))
    return Sum(
        tuple(term for whole in sums for term in whole.terms),
        tuple(factor for whole in sums for factor in whole.factors),
        sum(whole.bonus for whole in sums),
    )


def member_totals(problem: Subproblem) -> list[Weights[int]]:
    """The totals of a group's members, as far as its modifiers can tell them apart."""
    group, slack, budget = problem.term, problem.slack, problem.budget
    assert isinstance(group, Group)
    ceiling = problem.horizon(0)
    odds: dict[Dice, Weights[int]] = {}
    held = 0
    bounded = [member for member in group.members if not has_step(member, _UNBOUNDED)]
    distinct = len(set(bounded))
    for member in dict.fromkeys((*bounded, *group.members)):
        if len(odds) == distinct and _keeps_lowest(problem, len(bounded)):
            # A member above all the bounded ones is dropped, however high it is.
            top = 1 + max(max(weights.outcomes) for weights in odds.values())
            ceiling = top if ceiling is None else min(ceiling, top)
        odds[member] = solve_totals(member, slack, budget, ceiling)
        held += len(odds[member].outcomes)
        budget.hold(held, entry_bytes(odds[member].denominator))
    return [odds[member] for member in group.members]


def _keeps_lowest(problem: Subproblem, at_most: int) -> bool:
    """Whether the group starts by keeping only some of its `at_most` lowest members."""
    group = problem.term
    assert isinstance(group, Group)
    start, _ = kept_ranks(group.steps[:1], len(group.members))
    fits = 0 < len(group.members) - start <= at_most
    return fits and not problem.reader.reading.all_dice


def as_ranked_pool(problem: Subproblem) -> RankedPool | None:
    """The pool as independent dice of which some ranks are kept, if it is that simple."""
    pool = problem.term
    if not isinstance(pool, Pool):
        return None
    reads_discards = problem.reader.reading.all_dice
    selected = False
    for step in pool.steps:
        if step.kind in SELECTING:
            selected = True
            continue
        if step.kind in ADDING | COMPARING or (reads_discards and step.kind in REROLLING):
            return None
        # A clamp keeps the order of the dice, so it may as well come before the selection.
        if selected and (reads_discards or step.kind not in CLAMPING):
            return None
    die = problem.fresh
    for index, step in enumerate(pool.steps):
        if step.kind not in SELECTING:
            die = problem.after(index, die)
    return RankedPool(pool.count, die, *kept_ranks(pool.steps, pool.count), pool.counting)
