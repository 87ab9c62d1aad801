"""The odds of what a rule reads from a roll, as one representative roll for each thing read."""

from fractions import Fraction
from itertools import repeat

from rulewright.rolling.budget import Budget
from rulewright.rolling.constructors import dice_only
from rulewright.rolling.modifiers import kept_ranks
from rulewright.rolling.ranked_pools import RankedPool
from rulewright.rolling.reading import Reader, Reading
from rulewright.rolling.recipes import Dice, Group, Sum, as_sum
from rulewright.rolling.roll import Roll
from rulewright.rolling.stream import stream_rolls
from rulewright.rolling.subproblems import Subproblem
from rulewright.rolling.sweep import sweep_rolls
from rulewright.rolling.tallies import tally_rolls
from rulewright.rolling.total_odds import as_ranked_pool, member_totals, solve_totals
from rulewright.rolling.weights import Weights, entry_bytes, mapped, merged


def solve_rolls(dice: Dice, reading: Reading, slack: Fraction, budget: Budget) -> Weights[Roll]:
    whole = as_sum(dice)
    if reading.natural and all(dice_only(term) == term for term in whole.terms):
        reading = reading._replace(total=True, natural=False)
    reader = Reader(reading)
    if not (reader.reads_dice or reading.natural):
        found = solve_totals(dice, slack, budget) if reading.total else Weights({0: 1}, 1)
        budget.hold(len(found.outcomes), 100 + entry_bytes(found.denominator))
        return mapped(found, lambda total: Roll(total, (), (), total - whole.bonus))
    if whole.factors == (1,):
        found_rolls = _term_rolls(Subproblem(whole.terms[0], reader, slack, budget))
    else:
        found_rolls = _sum_rolls(whole, reader, slack, budget)
    return mapped(found_rolls, lambda roll: roll.plus(whole.bonus)) if whole.bonus else found_rolls


def _term_rolls(problem: Subproblem) -> Weights[Roll]:
    term, reader = problem.term, problem.reader
    if reader.reading.natural:
        if isinstance(term, Group) and dice_only(term) != term:
            return _group_with_naturals(problem)
        reader = Reader(reader.reading._replace(total=True, natural=False))
        problem = Subproblem(term, reader, problem.slack, problem.budget)
    if isinstance(term, Group):
        return stream_rolls(problem, member_totals(problem))
    if not term.count:
        return Weights({Roll(0, (), (), 0): 1}, 1)
    pool = as_ranked_pool(problem)
    if pool is None:
        return stream_rolls(problem, repeat(problem.fresh, term.count))
    if reader.tally_is_enough and pool.keeps_all:
        return tally_rolls(pool, reader, problem.budget)
    return sweep_rolls([pool], reader, problem.budget)


def _sum_rolls(whole: Sum, reader: Reader, slack: Fraction, budget: Budget) -> Weights[Roll]:
    """The rolls of a sum's terms, without its bonus."""
    reading, partial = reader.reading, reader
    if reading.sets:
        if pools := _few_pools(whole, reader, slack, budget):
            return sweep_rolls(pools, reader, budget)
        # Sets form across terms, so until the last one every die matters.
        partial = Reader(reading._replace(dice=True))
    joined = Weights({Roll(0, (), (), 0): 1}, 1)
    for term, factor in zip(whole.terms, whole.factors, strict=True):
        part = _term_rolls(Subproblem(term, partial, slack, budget))
        denominator = joined.denominator * part.denominator
        size = 500 + entry_bytes(denominator) + 16 * whole.size
        first: dict[object, Roll] = {}
        outcomes: dict[Roll, int] = {}
        for a, a_weight in joined.outcomes.items():
            for b, b_weight in part.outcomes.items():
                budget.hold(len(outcomes), size)
                kept = tuple(sorted(a.dice + b.dice, reverse=True))
                every = (
                    tuple(sorted(a.all_dice + b.all_dice, reverse=True))
                    if reading.all_dice
                    else kept
                )
                roll = Roll(a.total + factor * b.total, kept, every, a.natural + factor * b.natural)
                roll = first.setdefault(partial.key(roll), roll)
                outcomes[roll] = outcomes.get(roll, 0) + a_weight * b_weight
        joined = Weights(outcomes, denominator)
    return merged(joined, reader.key) if reading.sets else joined


def _few_pools(whole: Sum, reader: Reader, slack: Fraction, budget: Budget) -> list[RankedPool]:
    """The terms as pools for one sweep, with like dice together; none if that does not suit."""
    if reader.reading.natural or reader.reading.all_dice:
        return []
    pools: list[RankedPool] = []
    for term, factor in zip(whole.terms, whole.factors, strict=True):
        pool = as_ranked_pool(Subproblem(term, reader, slack, budget))
        if pool is None or len(pools) > 8:
            return []
        pool = pool._replace(factor=factor)
        for other in pools:
            all_kept = pool.keeps_all and other.keeps_all
            if all_kept and other._replace(size=pool.size, stop=pool.stop) == pool:
                pools.remove(other)
                pool = pool._replace(size=pool.size + other.size, stop=pool.size + other.size)
                break
        pools.append(pool)
    return pools


def _group_with_naturals(problem: Subproblem) -> Weights[Roll]:
    """A group that keeps members by their totals, where those hold flat bonuses."""
    group, budget = problem.term, problem.budget
    assert isinstance(group, Group)
    start, stop = kept_ranks(group.steps, len(group.members))
    followed = None if problem.reader.reading.all_dice else stop
    # A state is the (total, natural) of the highest members so far.
    states: Weights[tuple[tuple[int, int], ...]] = Weights({(): 1}, 1)
    for member in group.members:
        part = solve_rolls(member, Reading(total=True, natural=True), problem.slack, budget)
        outcomes: dict[tuple[tuple[int, int], ...], int] = {}
        for state, weight in states.outcomes.items():
            for roll, chance in part.outcomes.items():
                budget.hold(len(outcomes), 400 + entry_bytes(weight) + 24 * len(state))
                ranked = sorted((*state, (roll.total, roll.natural)), key=lambda pair: -pair[0])
                new = tuple(ranked[:followed])
                outcomes[new] = outcomes.get(new, 0) + weight * chance
        states = Weights(outcomes, states.denominator * part.denominator)

    def as_roll(state: tuple[tuple[int, int], ...]) -> Roll:
        every = tuple(total for total, _ in state)
        natural = sum(natural for _, natural in state[start:stop])
        return Roll(sum(every[start:stop]), every[start:stop], every, natural)

    return merged(mapped(states, as_roll), problem.reader.key)
