"""Spellings that work, made from the dice of a recipe that is refused."""

from collections.abc import Sequence
from dataclasses import replace

from rulewright.rolling.modifiers import (
    COUNTING,
    NEEDS_A_COUNT,
    SELECTING,
    SPELLING,
    Comparison,
    Modifier,
    ModifierKind,
)
from rulewright.rolling.recipes import Dice, Group, Pool, Sum, as_sum, join_terms

_MOST_FACES = 100
_SIGNS = {"=": "==", "<>": "!="}


def operator_for(comparison: str | None) -> str:
    """A modifier's comparison, as an expression spells it."""
    return _SIGNS.get(comparison or "=", comparison or "")


def selection_across(dice: str, kind: str, amount: object) -> str:
    """An expression that keeps or drops among all the dice of a sum."""
    verb, _, end = kind.partition("_")
    if verb == "keep":
        return f"sum({end}((roll {dice}).dice, {amount}))"
    return f"first([sum(d) - sum({end}(d, {amount})) for d in [(roll {dice}).dice]])"


def across_terms(
    whole: Sum, kind: ModifierKind, comparison: Comparison | None, amount: int | None, shown: str
) -> str:
    """The hint for a modifier that looks at several dice, and was put on a sum."""
    pairs = list(zip(whole.factors, whole.terms, strict=True))
    bonus = [(1 if whole.bonus > 0 else -1, str(abs(whole.bonus)))] if whole.bonus else []
    if kind in SELECTING:
        dice = join_terms((factor, term.notation) for factor, term in pairs)
        each = selection_across(dice, kind, 1 if amount is None else amount)
        members = ", ".join(join_terms([(factor, term.notation)]) for factor, term in pairs)
        return (
            f"Write `{join_terms([(1, each), *bonus])}` to look at each die, "
            f"or `{join_terms([(1, f'{{{members}}}{shown}'), *bonus])}` to look at the totals."
        )
    each = _on_each_term(whole, shown)
    if kind in COUNTING and amount is not None:
        total = f"{whole} {operator_for(comparison)} {amount}"
        return f"Write `{each}` to count the dice, or `{total}` to compare the total."
    return f"Put it on each term: `{each}`."


def on_each_member(group: Group, shown: str) -> str:
    members = ", ".join(_on_each_term(member, shown) for member in group.members)
    return f"{{{members}}}{group.suffix}"


def _on_each_term(dice: Dice, shown: str) -> str:
    whole, pieces = as_sum(dice), []
    for factor, term in zip(whole.factors, whole.terms, strict=True):
        # Without its count, `d6even` would be a name.
        count = "1" if term.notation.startswith("d") and NEEDS_A_COUNT.match(shown) else ""
        pieces.append((factor, f"{count}{term.notation}{shown}"))
    if whole.bonus or not pieces:
        pieces.append((-1 if whole.bonus < 0 else 1, str(abs(whole.bonus))))
    return join_terms(pieces)


def one_of_two(pool: Pool, second: Modifier) -> str:
    """The hint for a modifier that follows another of its kind."""
    working = as_one(replace(pool, modifiers=pool.steps[:-1]), (pool.steps[-1], second))
    if working is None:
        return (
            f"For one after the other, part them by dropping no die: `{pool.notation}dl0{second}`."
        )
    if working.faces != pool.faces:
        return f"For both at once, list the faces that stay: `{working.notation}`."
    return f"Use one `{SPELLING[second.kind]}` with a comparison, such as `{working.notation}`."


def as_one(pool: Pool, alike: Sequence[Modifier]) -> Pool | None:
    """The pool with several modifiers of one kind applied at once, if a recipe can say that."""
    if len(pool.faces) > _MOST_FACES:
        return None
    matched = {face for face in pool.faces if any(m.matches(face) for m in alike)}
    others = tuple(face for face in pool.faces if face not in matched)
    if not matched or not others:
        return None
    kind = alike[0].kind
    for one in (
        Modifier(kind, "<=", max(matched)),
        Modifier(kind, ">=", min(matched)),
        Modifier(kind, "=", min(matched)),
        Modifier(kind, "<>", others[0]),
    ):
        if set(filter(one.matches, pool.faces)) == matched:
            return replace(pool, modifiers=(*pool.modifiers, one))
    return replace(pool, faces=others) if kind == "reroll" and not pool.modifiers else None
