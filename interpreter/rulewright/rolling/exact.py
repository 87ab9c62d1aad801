"""Exact odds of a recipe: picks the fastest method that is right for each term, and joins them."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from itertools import repeat
from operator import attrgetter, neg

from rulewright.rolling.budget import Budget
from rulewright.rolling.building import dice_only
from rulewright.rolling.keeping import highest_sum
from rulewright.rolling.modifiers import (
    ADDING,
    CLAMPING,
    EXPLODING,
    REROLLING,
    SELECTING,
    kept_ranks,
    score,
)
from rulewright.rolling.reading import Reader, Reading
from rulewright.rolling.recipes import Dice, Group, Pool, Sum, as_sum
from rulewright.rolling.roll import Roll
from rulewright.rolling.single import Question
from rulewright.rolling.stream import streamed
from rulewright.rolling.sums import added, repeated, spacing
from rulewright.rolling.sweep import Source, swept
from rulewright.rolling.weights import (
    K,
    Weights,
    entry_bytes,
    mapped,
    merged,
    missing,
    reduced,
)

_TOTAL = Reader(Reading(total=True))
_total_of: Callable[[Roll], int] = attrgetter("total")


def totals(dice: Dice, tolerance: Fraction, budget: Budget) -> Weights[int]:
    """The odds of each total. At most `tolerance` is left out, and only of endless outcomes."""
    return _within(tolerance, dice, lambda slack: _totals(dice, slack, budget))


def rolls(dice: Dice, reading: Reading, tolerance: Fraction, budget: Budget) -> Weights[Roll]:
    """One roll for each class of rolls that agree on all that is read, with the class's odds."""
    return _within(tolerance, dice, lambda slack: _rolls(dice, reading, slack, budget))


def _within(tolerance: Fraction, dice: Dice, solve: Callable[[Fraction], Weights[K]]) -> Weights[K]:
    """Share the tolerance among the dice. Explosions add dice, so that may need another try."""
    if not _may_be_endless(dice):
        return solve(tolerance)
    tolerance = min(Fraction(tolerance), Fraction(1, 2))
    slack = tolerance / max(1, dice.size)
    while True:
        weights = solve(slack)
        lost, allowed = (
            missing(weights) * tolerance.denominator,
            weights.denominator * tolerance.numerator,
        )
        if lost <= allowed:
            return weights
        slack /= 2 * (lost // allowed + 1)


def _may_be_endless(dice: Dice) -> bool:
    if isinstance(dice, Pool):
        return any(step.kind in EXPLODING or step.kind == "reroll" for step in dice.steps)
    return any(
        map(_may_be_endless, dice.members if isinstance(dice, Group) else as_sum(dice).terms)
    )


def _never_negative(dice: Dice) -> bool:
    """Whether no part of it can lower a total."""
    if isinstance(dice, Sum):
        return min((dice.bonus, *dice.factors)) >= 0 and all(map(_never_negative, dice.terms))
    assert isinstance(dice, Pool | Group)
    if dice.counting:
        return len(dice.counting) == 1
    if any(step.kind == "maximum" and step.amount < 0 for step in dice.steps):
        return False
    if isinstance(dice, Group):
        return all(map(_never_negative, dice.members))
    return dice.lowest >= any(step.kind == "penetrate" for step in dice.steps)


def _totals(
    dice: Dice, slack: Fraction, budget: Budget, ceiling: int | None = None
) -> Weights[int]:
    """Totals from `ceiling` up may be given as any such total."""
    if isinstance(dice, Pool | Group):
        ceiling = max(0, ceiling) if ceiling is not None and _never_negative(dice) else None
        return _term_totals(Question(dice, _TOTAL, slack, budget, ceiling))
    assert isinstance(dice, Sum)
    if ceiling is not None and not _never_negative(Sum(dice.terms, dice.factors)):
        ceiling = None
    total = Weights({dice.bonus: 1}, 1)
    for (term, factor), copies in Counter(zip(dice.terms, dice.factors, strict=True)).items():
        if factor:
            share = None if ceiling is None else -((dice.bonus - ceiling) // factor)
            part = repeated(_totals(term, slack, budget, share), copies, slack, budget)
            total = added(total, part if factor == 1 else mapped(part, factor.__mul__), budget)
    return total


def _term_totals(question: Question) -> Weights[int]:
    term, slack, budget = question.term, question.slack, question.budget
    if isinstance(term, Group):
        if not term.modifiers:
            return _totals(_joined(term.members), slack, budget, question.ceiling)
        return mapped(streamed(question, _members(question)), _total_of)
    if not term.count:
        return Weights({0: 1}, 1)
    if not any(step.kind in SELECTING for step in term.steps):
        # Half of the slack is left for cutting the sum's long tail.
        one = (
            Question(term, _TOTAL, slack / 2, budget, question.ceiling) if term.steps else question
        )
        if (source := _source(one)) is None:
            die = mapped(streamed(one, [one.fresh]), _total_of)
        elif term.counting:
            die = mapped(source.die, lambda value: score(term.counting, value))
        else:
            die = source.die
        return repeated(reduced(die), term.count, slack, budget)
    if (source := _source(question)) is None:
        return mapped(streamed(question, repeat(question.fresh, term.count)), _total_of)
    count, die, start, stop = source[:4]
    values = spacing(die.outcomes)
    sparse = values[-1] - values[0] > 50 * values.step * len(die.outcomes)
    if not term.counting and start < stop:
        if stop - start == count:
            return repeated(die, count, slack, budget)
        if start == 0 and not sparse:
            return highest_sum(die, count, stop, budget)
        if stop == count and not sparse:
            return mapped(highest_sum(mapped(die, neg), count, stop - start, budget), neg)
    return mapped(swept([source], _TOTAL, budget), _total_of)


def _joined(members: tuple[Dice, ...]) -> Sum:
    sums = list(map(as_sum, members))
    return Sum(
        tuple(term for whole in sums for term in whole.terms),
        tuple(factor for whole in sums for factor in whole.factors),
        sum(whole.bonus for whole in sums),
    )


def _source(question: Question) -> Source | None:
    """The pool as independent dice of which some ranks are kept, if it is that simple."""
    pool = question.term
    if not isinstance(pool, Pool):
        return None
    reads_discards = question.reader.reading.all_dice
    selected = False
    for step in pool.steps:
        if step.kind in SELECTING:
            selected = True
            continue
        if step.kind in ADDING or (reads_discards and step.kind in REROLLING):
            return None
        # A clamp keeps the order of the dice, so it may as well come before the selection.
        if selected and (reads_discards or step.kind not in CLAMPING):
            return None
    die = question.fresh
    for index, step in enumerate(pool.steps):
        if step.kind not in SELECTING:
            die = question.after(index, die)
    return Source(pool.count, die, *kept_ranks(pool.steps, pool.count), pool.counting)


def _members(question: Question) -> list[Weights[int]]:
    """The totals of a group's members, as far as its modifiers can tell them apart."""
    group, slack, budget = question.term, question.slack, question.budget
    assert isinstance(group, Group)
    ceiling = question.horizon(0)
    odds: dict[Dice, Weights[int]] = {}
    held = 0
    bounded = [member for member in group.members if not _may_be_endless(member)]
    for member in dict.fromkeys((*bounded, *group.members)):
        if len(odds) == len(set(bounded)) and _keeps_lowest(question, len(bounded)):
            # A member above all the bounded ones is dropped, however high it is.
            top = 1 + max(max(weights.outcomes) for weights in odds.values())
            ceiling = top if ceiling is None else min(ceiling, top)
        odds[member] = _totals(member, slack, budget, ceiling)
        held += len(odds[member].outcomes)
        budget.hold(held, entry_bytes(odds[member].denominator))
    return [odds[member] for member in group.members]


def _keeps_lowest(question: Question, at_most: int) -> bool:
    """Whether the group starts by keeping only some of its `at_most` lowest members."""
    group = question.term
    assert isinstance(group, Group)
    start, _ = kept_ranks(group.steps[:1], len(group.members))
    fits = 0 < len(group.members) - start <= at_most
    return fits and not question.reader.reading.all_dice


def _rolls(dice: Dice, reading: Reading, slack: Fraction, budget: Budget) -> Weights[Roll]:
    whole = as_sum(dice)
    if reading.natural and all(dice_only(term) == term for term in whole.terms):
        reading = reading._replace(total=True, natural=False)
    reader = Reader(reading)
    if not (reader.reads_dice or reading.natural):
        found = _totals(dice, slack, budget) if reading.total else Weights({0: 1}, 1)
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
        return streamed(question, _members(question))
    if not term.count:
        return Weights({Roll(0, (), (), 0): 1}, 1)
    source = _source(question)
    # A total and counts make many states for each number of dice left: die by die is then faster.
    crowded = reader.tally_is_enough and reader.reading.total and reader.reading.tests
    if source is None or (
        crowded and not term.counting and source.stop - source.start == term.count
    ):
        return streamed(question, repeat(question.fresh, term.count))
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
        source = _source(Question(term, reader, slack, budget))
        if source is None or len(sources) > 8:
            return []
        source = source._replace(factor=factor)
        for other in sources:
            all_kept = all(s.stop - s.start == s.size for s in (source, other))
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
        part = _rolls(member, Reading(total=True, natural=True), question.slack, budget)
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
