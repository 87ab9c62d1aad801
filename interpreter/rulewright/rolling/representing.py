"""The odds of what a rule reads from a roll, as one representative roll for each thing read."""

from fractions import Fraction
from itertools import repeat

from rulewright.rolling.budget import Budget
from rulewright.rolling.building import dice_only
from rulewright.rolling.modifiers import kept_ranks
from rulewright.rolling.reading import Reader, Reading
from rulewright.rolling.recipes import Dice, Group, Sum, as_sum
from rulewright.rolling.roll import Roll
from rulewright.rolling.single import Question
from rulewright.rolling.sources import Source
from rulewright.rolling.stream import streamed
from rulewright.rolling.sweep import swept
from rulewright.rolling.tallies import tallied
from rulewright.rolling.totalling import member_totals, solve_totals, source_of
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
        found_rolls = _term_rolls(Question(whole.terms[0], reader, slack, budget))
    else:
        found_rolls = _sum_rolls(whole, reader, slack, budget)
    return mapped(found_rolls, lambda roll: roll.plus(whole.bonus)) if whole.bonus else found_rolls


def _term_rolls(question: Question) -> Weights[Roll]:
    term, reader = question.term, question.reader
    if reader.reading.natural:
        if isinstance(term, Group) and dice_only(term) != term:
            return _group_with_naturals(question)
        reader = Reader(reader.reading._replace(total=True, natural=False))
        question = Question(term, reader, question.slack, question.budget)
    if isinstance(term, Group):
        return streamed(question, member_totals(question))
    if not term.count:
        return Weights({Roll(0, (), (), 0): 1}, 1)
    source = source_of(question)
    if source is None:
        return streamed(question, repeat(question.fresh, term.count))
    if reader.tally_is_enough and source.keeps_all:
        return tallied(source, reader, question.budget)
    return swept([source], reader, question.budget)


def _sum_rolls(whole: Sum, reader: Reader, slack: Fraction, budget: Budget) -> Weights[Roll]:
    """The rolls of a sum's terms, without its bonus."""
    reading, partial = reader.reading, reader
    if reading.sets:
        if sources := _few_sources(whole, reader, slack, budget):
            return swept(sources, reader, budget)
        # Sets form across terms, so until the last one every die matters.
        partial = Reader(reading._replace(dice=True))
    joined = Weights({Roll(0, (), (), 0): 1}, 1)
    for term, factor in zip(whole.terms, whole.factors, strict=True):
        part = _term_rolls(Question(term, partial, slack, budget))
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


def _few_sources(whole: Sum, reader: Reader, slack: Fraction, budget: Budget) -> list[Source]:
    """The terms as sources for one sweep, with like dice together; none if that does not suit."""
    if reader.reading.natural or reader.reading.all_dice:
        return []
    sources: list[Source] = []
    for term, factor in zip(whole.terms, whole.factors, strict=True):
        source = source_of(Question(term, reader, slack, budget))
        if source is None or len(sources) > 8:
            return []
        source = source._replace(factor=factor)
        for other in sources:
            all_kept = source.keeps_all and other.keeps_all
            if all_kept and other._replace(size=source.size, stop=source.stop) == source:
                sources.remove(other)
                source = source._replace(
                    size=source.size + other.size, stop=source.size + other.size
                )
                break
        sources.append(source)
    return sources


def _group_with_naturals(question: Question) -> Weights[Roll]:
    """A group that keeps members by their totals, where those hold flat bonuses."""
    group, budget = question.term, question.budget
    assert isinstance(group, Group)
    start, stop = kept_ranks(group.steps, len(group.members))
    followed = None if question.reader.reading.all_dice else stop
    # A state is the (total, natural) of the highest members so far.
    states: Weights[tuple[tuple[int, int], ...]] = Weights({(): 1}, 1)
    for member in group.members:
        part = solve_rolls(member, Reading(total=True, natural=True), question.slack, budget)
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

    return merged(mapped(states, as_roll), question.reader.key)
