"""The constructors of dice. They refuse a bad or oversized recipe before any die is thrown.

Rules call them while they run, so results are cached. Limits are checked outside the caches,
because hashing a `Limits` costs more than everything else here.
"""

from dataclasses import replace
from functools import lru_cache
from typing import Literal

from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS, Limits
from rulewright.rolling.modifiers import (
    CLAMPING,
    COMPARING,
    COUNTING,
    EXPLODING,
    ORDER_SPELLING,
    PARITY,
    REPEATING,
    REROLLING,
    REROLLING_BY_RANK,
    SELECTING,
    SPELLING,
    UNIQUE,
    Comparison,
    Modifier,
    ModifierKind,
    Order,
)
from rulewright.rolling.recipes import FUDGE, TENS, Dice, Faces, Group, Pool, Sum, as_sum
from rulewright.rolling.respellings import across_terms, on_each_member, one_of_two
from rulewright.rolling.symbols import SymbolDie

_CACHED = 1024
#: The kinds whose number says how many dice.
_RANKING = SELECTING | REROLLING_BY_RANK


def pool(
    count: int, faces: int | tuple[int, ...] | Literal["F", "%", "00"], limits: Limits
) -> Dice:
    """`count` dice, each with that many sides or with those faces."""
    if count > limits.dice:
        raise LimitError(
            "dice", f"a term can throw at most {limits.dice:,} dice", "Throw fewer dice."
        )
    made = _pool(count, faces)
    # len() overflows on a huge range.
    if (len(faces) if isinstance(faces, tuple) else made.highest) > limits.sides:
        raise LimitError(
            "sides", f"a die can have at most {limits.sides:,} sides", "Use a smaller die."
        )
    return made


def symbol_pools(runs: tuple[tuple[SymbolDie, int], ...], limits: Limits) -> Dice:
    """So many of each die, in turn."""
    for _, count in runs:
        pool(count, 1, limits)
    return _within(_symbol_pools(runs), limits)


@lru_cache(_CACHED)
def _symbol_pools(runs: tuple[tuple[SymbolDie, int], ...]) -> Dice:
    pools = tuple(Pool(count, die.sides, symbols=die) for die, count in runs)
    return simplest(Sum(pools, (1,) * len(pools)))


def group(members: tuple[Dice, ...], limits: Limits) -> Dice:
    if not members:
        raise _bad("a group needs at least one roll", "List its rolls, as in `{d8, d6}kh1`.")
    return _within(_group(members), limits)


def modified(
    dice: Dice,
    kind: ModifierKind | Order,
    comparison: Comparison | None,
    amount: int | None,
    limits: Limits,
) -> Dice:
    """Append a modifier. On a sum it goes to each term, where that has one clear meaning."""
    if kind == "sort_ascending" or kind == "sort_descending":
        return _sorted(dice, kind)
    made, longest_chain = _modified(dice, kind, comparison, amount)
    if longest_chain > limits.nested_brackets:
        raise LimitError(
            "nested_brackets",
            f"a term can have at most {limits.nested_brackets} modifiers",
            "Use fewer modifiers.",
        )
    return made


@lru_cache(_CACHED)
def constant(n: int) -> Dice:
    return Sum((), (), _whole(n, "A bonus to dice"))


def add(a: Dice, b: Dice, limits: Limits) -> Dice:
    return _within(_add(a, b), limits)


def negate(a: Dice) -> Dice:
    return _scale(a, -1)[0]


def scale(a: Dice, n: int, limits: Limits = DEFAULT_LIMITS) -> Dice:
    """The total times `n`. It throws the same dice: `2 * d6` is not `2d6`."""
    made, largest = _scale(a, n)
    if largest.bit_length() > 3 * limits.digits and largest >= 10**limits.digits:
        raise LimitError(
            "digits",
            f"these dice are multiplied by a number of more than {limits.digits:,} digits",
            "Multiply by less.",
        )
    return made


@lru_cache(_CACHED)
def labelled(dice: Dice, text: str) -> Dice:
    """Label each term that has no label yet, or the bonus if there are no dice."""
    whole = as_sum(dice)
    if not whole.terms:
        named = tuple((amount, text if label is None else label) for amount, label in whole.flats)
        return Sum((), (), whole.bonus, named)
    terms = tuple(replace(term, label=text) if term.label is None else term for term in whole.terms)
    return simplest(Sum(terms, whole.factors, whole.bonus, whole.named))


@lru_cache(_CACHED)
def dice_only(dice: Dice) -> Dice:
    """Drop the flat bonuses, except inside a group that counts or clamps its members."""
    whole = as_sum(dice)
    terms = tuple(
        replace(term, members=tuple(map(dice_only, term.members)))
        if isinstance(term, Group) and term.only_selects
        else term
        for term in whole.terms
    )
    return simplest(Sum(terms, whole.factors))


@lru_cache(_CACHED)
def _pool(count: int, faces: int | tuple[int, ...] | str) -> Pool:
    count = _whole(count, "The number of dice")
    if count < 0:
        raise _bad(
            f"there is no way to throw {count} dice",
            "The number of dice must be 0 or more, as in `(max(n, 0))d6`. To subtract, use `-d6`.",
        )
    return Pool(count, TENS, is_tens=True) if faces == "00" else Pool(count, _faces(faces))


def _faces(faces: int | tuple[int, ...] | str) -> Faces:
    if isinstance(faces, str):
        return range(1, 101) if faces == "%" else FUDGE
    if isinstance(faces, tuple):
        if not faces:
            raise _bad("a die needs at least one face", "List its faces, as in `d[1,1,2]`.")
        listed = tuple(_whole(face, "A face of a die") for face in faces)
        usual = (FUDGE, range(1, len(listed) + 1))
        return next((known for known in usual if listed == tuple(known)), listed)
    sides = _whole(faces, "The number of sides")
    if sides < 1:
        raise _bad(
            f"a die cannot have {sides} sides",
            "A die needs 1 side or more, as in `d6`. For no dice at all, write `0d6`.",
        )
    return range(1, sides + 1)


@lru_cache(_CACHED)
def _group(members: tuple[Dice, ...]) -> Group:
    return Group(members)


@lru_cache(_CACHED)
def _add(a: Dice, b: Dice) -> Dice:
    x, y = as_sum(a), as_sum(b)
    return simplest(
        Sum(x.terms + y.terms, x.factors + y.factors, x.bonus + y.bonus, x.named + y.named)
    )


@lru_cache(_CACHED)
def _scale(dice: Dice, n: int) -> tuple[Dice, int]:
    """The scaled recipe, and the largest number in it."""
    n = _whole(n, "A number that multiplies dice")
    whole = as_sum(dice)
    factors = tuple(factor * n for factor in whole.factors)
    named = tuple((amount * n, label) for amount, label in whole.named)
    largest = max(map(abs, (whole.bonus * n, *factors, *(amount for amount, _ in named))))
    return simplest(Sum(whole.terms, factors, whole.bonus * n, named)), largest


def _terms_for(spelling: str, dice: Dice) -> Sum:
    whole = as_sum(dice)
    if not whole.terms:
        raise _bad(
            f"`{spelling}` needs dice, but `{dice}` is a plain number",
            "Put the modifier on dice, as in `4d6kh3` or `d6!`.",
        )
    return whole


@lru_cache(_CACHED)
def _sorted(dice: Dice, order: Order) -> Dice:
    whole = _terms_for(ORDER_SPELLING[order], dice)
    return simplest(replace(whole, terms=tuple(replace(t, order=order) for t in whole.terms)))


@lru_cache(_CACHED)
def _modified(
    dice: Dice, kind: ModifierKind, comparison: Comparison | None, amount: int | None
) -> tuple[Dice, int]:
    """The modified recipe, and the most modifiers on any of its terms."""
    spelling = SPELLING[kind]
    whole = _terms_for(spelling, dice)
    compares = kind in SELECTING | COMPARING
    if isinstance(dice, Sum) and (kind in COUNTING or (compares and dice.terms[1:])):
        shown = _shown(kind, comparison, amount)
        raise _bad(
            f"`{shown}` on the sum `{dice}` could mean its dice or its totals",
            across_terms(dice, kind, comparison, amount, shown),
        )
    terms = []
    for term in whole.terms:
        modifier = _modifier(term, kind, comparison, amount)
        _check_order(term, modifier)
        if isinstance(term, Group):
            _check_group(term, modifier)
        elif kind in REPEATING:
            _check_ends(term, modifier)
        elif kind in UNIQUE:
            _check_unique(term, modifier)
        terms.append(replace(term, modifiers=(*term.modifiers, modifier)))
    made = simplest(Sum(tuple(terms), whole.factors, whole.bonus, whole.named))
    return made, max(len(term.modifiers) for term in terms)


def _shown(kind: ModifierKind, comparison: Comparison | None, amount: int | None) -> str:
    sign = "" if comparison == "=" and kind == "explode" else comparison or ""
    return f"{SPELLING[kind]}{sign}{'' if amount is None else amount}"


def _modifier(
    term: Pool | Group, kind: ModifierKind, comparison: Comparison | None, amount: int | None
) -> Modifier:
    spelling = SPELLING[kind]
    if isinstance(term, Group) and kind in EXPLODING | REROLLING | COMPARING:
        shown = _shown(kind, comparison, amount)
        raise _bad(
            f"`{spelling}` works on dice, but `{term.notation}` is a group of totals",
            f"Put it on each roll in the group: `{on_each_member(term, shown)}`.",
        )
    if kind in PARITY:
        return Modifier(kind, "%", int(kind == "count_odd"))
    if kind in _RANKING | CLAMPING and comparison not in (None, "="):
        raise _bad(
            f"`{spelling}` takes a number, not a comparison", f"Write it as in `4d6{spelling}2`."
        )
    if amount is None:
        if comparison is not None or kind in CLAMPING | COUNTING:
            example = {"count_successes": "cs>=5", "deduct_failures": "cs>=5df=1"}
            written = example.get(kind, f"{spelling}2")
            raise _bad(f"`{spelling}` needs a number", f"Write it as in `4d6{written}`.")
        if kind in _RANKING or isinstance(term, Group):
            return Modifier(kind, "=", 1)
        if kind in UNIQUE:
            return Modifier(kind, ">=", term.lowest)
        return Modifier(kind, "=", term.highest if kind in EXPLODING else term.lowest)
    amount = _whole(amount, f"The number after `{spelling}`")
    if kind in _RANKING and amount < 0:
        raise _bad(
            f"there is no way to {kind.partition('_')[0]} {amount} dice",
            f"The number after `{spelling}` must be 0 or more, as in `{spelling}(max(n, 0))`.",
        )
    if comparison == "<":
        return Modifier(kind, "<=", amount - 1)
    if comparison == ">":
        return Modifier(kind, ">=", amount + 1)
    return Modifier(kind, comparison or "=", amount)


def _check_order(term: Pool | Group, modifier: Modifier) -> None:
    if modifier.kind == "deduct_failures" and not term.counting:
        raise _bad(
            "`df` deducts failures from successes, but no successes are counted yet",
            f"Count them first, as in `{term.notation}cs>=5{modifier}`.",
        )
    if term.counting and modifier.kind in COUNTING:
        if modifier.kind != "deduct_failures" or len(term.counting) > 1:
            had = term.counting[modifier.kind == "deduct_failures"]
            raise _bad(
                f"`{term.notation}` already has `{SPELLING[had.kind]}`",
                "Use one `cs`, and at most one `df` after it, as in `5d10cs>=6df=1`.",
            )
    elif term.counting:
        working = replace(term, modifiers=(*term.steps, modifier, *term.counting))
        raise _bad(
            f"`{modifier}` comes after the dice of `{term.notation}` have been counted",
            f"Modifiers apply left to right, so count last: `{working.notation}`.",
        )
    elif (
        modifier.kind in REPEATING | REROLLING
        and term.steps
        and term.steps[-1].kind == modifier.kind
    ):
        # Some rollers merge the two; left to right, the second would undo or repeat the first.
        last = term.steps[-1]
        assert isinstance(term, Pool)
        raise _bad(
            f"`{last}{modifier}` could mean both at once, or one after the other",
            one_of_two(term, modifier),
        )


def _check_group(term: Group, modifier: Modifier) -> None:
    if len(term.members) == 1:
        member = term.members[0]
        example = member.notation if isinstance(member, Pool) else "4d6"
        raise _bad(
            f"`{term.notation}` is a group of one, so `{modifier}` could mean each die or all",
            f"For each die, write `{example}{modifier}`. "
            f"To compare totals, list several: `{{d8, d6, d4}}{modifier}`.",
        )


def _check_ends(term: Pool, modifier: Modifier) -> None:
    spared = modifier.comparison == "<>" and modifier.amount in term.faces
    if modifier.matches(term.lowest) and modifier.matches(term.highest) and not spared:
        verb, once = ("be rerolled", "ro") if modifier.kind == "reroll" else ("explode", "xo")
        endless = replace(term, modifiers=(*term.modifiers, modifier))
        raise _bad(
            f"`{endless.notation}` would never stop: every face of a {term.die} would {verb}",
            f"Leave at least one face out, or use `{once}` to do it only once.",
        )


def _check_unique(term: Pool, modifier: Modifier) -> None:
    spelling = SPELLING[modifier.kind]
    if term.modifiers:
        others = (other for other in term.modifiers if other.kind not in UNIQUE)
        raise _bad(
            f"`{spelling}` looks at the dice as they fall, so it comes first, and only once",
            f"Write `{replace(term, modifiers=(modifier, *others)).notation}`.",
        )
    faces = term.faces if isinstance(term.faces, range) else set(term.faces)
    if modifier.kind == "unique" and term.count > len(faces) and all(map(modifier.matches, faces)):
        raise _bad(
            f"`{term.notation}u` would never stop: a {term.die} has too few different faces",
            f"Throw at most {len(faces)}, or reroll each repeat only once: `{term.notation}uo`.",
        )


def simplest(whole: Sum) -> Dice:
    return whole.terms[0] if whole.factors == (1,) and not (whole.bonus or whole.named) else whole


def _within(dice: Dice, limits: Limits) -> Dice:
    if dice.parts > limits.terms:
        raise LimitError(
            "terms",
            f"a roll can have at most {limits.terms:,} terms",
            "Write like dice as one term: `3d6` for `d6 + d6 + d6`.",
        )
    if dice.depth > limits.nested_brackets:
        raise LimitError(
            "nested_brackets",
            f"groups of dice can nest at most {limits.nested_brackets} deep",
            "List the rolls in one group.",
        )
    if dice.size > limits.draws:
        raise LimitError(
            "draws", f"a roll can throw at most {limits.draws:,} dice", "Throw fewer dice."
        )
    return dice


def _whole(number: int, what: str) -> int:
    if number != int(number):
        raise _bad(
            f"{what} must be a whole number, not {number}",
            "Round it with `floor`, `ceil` or `round`.",
        )
    return int(number)


def _bad(message: str, hint: str) -> RulewrightError:
    return RulewrightError(message, hint, code="bad-dice")
