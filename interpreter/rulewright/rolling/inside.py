"""Looking inside dice and rolls: their terms, their single dice, and their labels."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from rulewright.errors import RulewrightError
from rulewright.rolling.constructors import simplest
from rulewright.rolling.extremes import max_roll
from rulewright.rolling.modifiers import COMPARING, SELECTING
from rulewright.rolling.recipes import Dice, Group, Pool, Sum, as_sum
from rulewright.rolling.roll import Part, Roll

#: These modifiers weigh one die against another.
_TOGETHER = SELECTING | COMPARING


def is_called(label: str | None, wanted: str) -> bool:
    return (label or "").casefold() == wanted.casefold()


def outline(term: Pool | Group) -> Part:
    """What is known of a term before it is thrown."""
    if isinstance(term, Group):
        return Part(term.label or "")
    label = term.symbols.name if term.symbols else term.label or ""
    return Part(label, len(term.faces), term.highest) if term.count else Part(label)


def outlines(dice: Dice) -> list[Part]:
    """One for each term, then one for each labelled bonus."""
    whole = as_sum(dice)
    return [*map(outline, whole.terms), *(Part(label, total=n) for n, label in whole.named)]


def largest(parts: Iterable[Part]) -> Part:
    return max(parts, key=lambda part: (part.sides, part.top_face), default=Part(""))


def first_label(parts: Iterable[Part]) -> str:
    return next((part.label for part in parts if part.label), "")


# Before the roll


def dice_terms(dice: Dice) -> tuple[Dice, ...]:
    whole = as_sum(dice)
    pairs = zip(whole.terms, whole.factors, strict=True)
    flats = (Sum((), (), n, ((n, label),) if label else ()) for n, label in whole.flats if n)
    return (*(simplest(Sum((term,), (factor,))) for term, factor in pairs), *flats)


def single_dice(dice: Dice) -> tuple[Dice, ...]:
    """A die keeps its modifiers, unless some of them need the other dice. A group stays whole."""
    whole, found = as_sum(dice), list[Dice]()
    for term, factor in zip(whole.terms, whole.factors, strict=True):
        count = 1
        if isinstance(term, Pool):
            count = term.count
            term = replace(term, count=1, modifiers=term.modifiers if _splits(term) else ())
        found += [simplest(Sum((term,), (factor,)))] * count
    return tuple(found)


def _splits(pool: Pool) -> bool:
    return not any(modifier.kind in _TOGETHER for modifier in pool.modifiers)


def dice_called(dice: Dice, label: str, keeps: bool) -> Dice:
    """The terms with that label, or all the others."""
    whole = as_sum(dice)
    places = [n for n, term in enumerate(whole.terms) if is_called(term.label, label) == keeps]
    flats = [(n, name) for n, name in whole.flats if is_called(name, label) == keeps]
    terms, factors = (
        tuple(whole.terms[n] for n in places),
        tuple(whole.factors[n] for n in places),
    )
    named = tuple((n, name) for n, name in flats if name is not None)
    return simplest(Sum(terms, factors, sum(n for n, _ in flats), named))


def all_labelled(dice: Dice, label: str) -> Dice:
    """Gives the label to each term that has none, and to the bonus."""
    if not label or label != label.strip() or not label.isprintable() or set(label) & set("[]"):
        hint = 'A label is a few words with no square brackets, such as "fire".'
        raise RulewrightError(f'"{label}" cannot label dice', hint, code="bad-dice")
    whole = as_sum(dice)
    terms = tuple(replace(term, label=term.label or label) for term in whole.terms)
    named = tuple((n, name or label) for n, name in whole.flats)
    return simplest(Sum(terms, whole.factors, whole.bonus, named))


def maximised(dice: Dice, how_many: int) -> Dice:
    """The largest dice that add to the total become bonuses, as if they showed their best."""
    whole = as_sum(dice)
    terms, bonus, named = list(whole.terms), whole.bonus, whole.named
    adding = [n for n, factor in enumerate(whole.factors) if factor > 0 and terms[n].size]
    for place in sorted(adding, key=lambda n: -_most_sides(terms[n])):
        if how_many <= 0:
            break
        term = terms[place]
        if how_many >= term.size:
            fixed, terms[place] = term, Pool(0, range(1, 2))
        elif isinstance(term, Pool) and _splits(term):
            fixed = replace(term, count=how_many)
            terms[place] = replace(term, count=term.count - how_many)
        else:
            message = f"the dice of `{term}` are weighed together, so they cannot be set one by one"
            hint = f"Maximise all {term.size} of them, or maximise before keeping or dropping."
            raise RulewrightError(message, hint, code="bad-dice")
        best = whole.factors[place] * max_roll(fixed)
        how_many, bonus = how_many - fixed.size, bonus + best
        named += ((best, term.label),) if term.label else ()
    left = [n for n, term in enumerate(terms) if term.size]
    factors = tuple(whole.factors[n] for n in left)
    return simplest(Sum(tuple(terms[n] for n in left), factors, bonus, named))


def _most_sides(dice: Dice) -> int:
    if isinstance(dice, Pool):
        return len(dice.faces)
    return max(map(_most_sides, dice.terms if isinstance(dice, Sum) else dice.members), default=0)


# After the roll


def assembled(dice: Dice, rolls: Sequence[Roll], bonus: int = 0) -> Roll:
    """A roll that knows its terms, given a roll of each term alone."""
    whole, parts = as_sum(dice), outlines(dice)
    for place, factor in enumerate(whole.factors):
        roll = rolls[place]
        total, natural = factor * roll.total, factor * roll.natural
        parts[place] = Part(*parts[place][:3], total, roll.dice, roll.all_dice, natural)
    return of_parts(parts, bonus + whole.bonus - sum(n for n, _ in whole.named))


def of_parts(parts: Sequence[Part], bonus: int = 0) -> Roll:
    kept = tuple(sorted([value for part in parts for value in part.dice], reverse=True))
    every = tuple(sorted([value for part in parts for value in part.all_dice], reverse=True))
    total, natural = sum([part.total for part in parts]), sum([part.natural for part in parts])
    return Roll(total + bonus, kept, every, natural, tuple(parts))


def parts_of(roll: Roll) -> tuple[Part, ...]:
    """An old save does not say what a roll's terms were, so its dice count as one term."""
    if roll.parts or not roll.all_dice:
        return roll.parts
    return (Part("", 0, 0, roll.natural, roll.dice, roll.all_dice, roll.natural),)


def _bonus(roll: Roll) -> int:
    return roll.total - sum(part.total for part in parts_of(roll))


def roll_terms(roll: Roll) -> tuple[Roll, ...]:
    terms = tuple(of_parts((part,)) for part in parts_of(roll))
    return (*terms, of_parts((), bonus)) if (bonus := _bonus(roll)) else terms


def one_die(part: Part, value: int) -> Roll:
    alone = Part(*part[:3], value, (value,), (value,), value)
    return Roll(value, alone.dice, alone.dice, value, (alone,))


def rolled_dice(roll: Roll) -> tuple[Roll, ...]:
    return tuple(one_die(part, value) for part in parts_of(roll) for value in part.dice)


def roll_called(roll: Roll, label: str, keeps: bool) -> Roll:
    parts = [part for part in parts_of(roll) if is_called(part.label, label) == keeps]
    return of_parts(parts, _bonus(roll) if is_called("", label) == keeps else 0)
