"""Builds dice terms, and refuses the spellings that popular dice rollers read in different ways."""

import operator
import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, get_args

from rulewright.diagnostics import Span, shortened
from rulewright.rolling import Comparison
from rulewright.syntax import nodes
from rulewright.syntax.builders.context import Context
from rulewright.syntax.nodes import DiceModifier, Expression, Number
from rulewright.syntax.tokens import SPACES, TO_PLAIN_SIGNS, brief

Faces = Expression | Literal["%", "F", "00"]

_KINDS = {
    word: kind
    for kind, words in {
        "keep_highest": "kh k",
        "keep_lowest": "kl",
        "drop_highest": "dh ph",
        "drop_lowest": "dl pl d",
        "explode": "! x e",
        "explode_once": "xo",
        "compound": "!!",
        "penetrate": "!p",
        "reroll_once": "ro",
        "reroll": "rr r",
        "reroll_lowest": "rol",
        "reroll_highest": "roh",
        "unique": "u",
        "unique_once": "uo",
        "sort_ascending": "s sa",
        "sort_descending": "sd",
        "count_even": "even",
        "count_odd": "odd",
        "minimum": "min mi",
        "maximum": "max ma",
        "count_successes": "cs",
        "deduct_failures": "df",
    }.items()
    for word in words.split()
}
_KEEPS = ("keep_highest", "keep_lowest")
_DROPS = ("drop_highest", "drop_lowest")
_BOUNDS = ("minimum", "maximum")
_EXPLOSIONS = ("explode", "explode_once", "compound", "penetrate")
_REROLLS = ("reroll_once", "reroll")
_TARGETED_COUNTS = ("count_successes", "deduct_failures")
_COUNTS = (*_TARGETED_COUNTS, "count_even", "count_odd")
_SORTS = ("sort_ascending", "sort_descending")
_TAKE_A_NUMBER = (*_KEEPS, *_DROPS, *_BOUNDS, "reroll_lowest", "reroll_highest")
_COMPARISONS: dict[str, Comparison] = {sign: sign for sign in get_args(Comparison)}
_ORDERS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "<>": operator.ne,
}


def build_dice_term(
    context: Context, span: Span, count: Expression | None, die: Span, *modifiers: DiceModifier
) -> nodes.DiceTerm:
    sides = die.text.lower().partition("d")[2]
    faces: Faces = "%" if sides == "%" else "F"
    if sides == "00":
        faces = "00"
    elif sides.isdigit():
        faces = _number(context, sides, Span(span.source, die.end - len(sides), die.end))
    if sides in ("66", "666"):
        digits = "d6 * 10 + d6" if sides == "66" else "d6 * 100 + d6 * 10 + d6"
        message = f"`d{sides}` is one die with {sides} sides, not a six-sided die for each digit"
        hint = f"For the digits, write `{digits}`. For {sides} sides, write `d({sides})`."
        context.warn("digit-dice", message, span, hint)
    return build_computed_dice_term(context, span, count, die, faces, *modifiers)


def build_computed_dice_term(
    context: Context,
    span: Span,
    count: Expression | None,
    die: Span,
    faces: Faces,
    *modifiers: DiceModifier,
) -> nodes.DiceTerm:
    if digits := die.text.lower().partition("d")[0]:
        count = _number(context, digits, Span(span.source, die.start, die.start + len(digits)))
    term = nodes.DiceTerm(span, count, faces, modifiers)
    if _is_unambiguous(context, span, modifiers) and (shown := _faces_shown(faces)):
        _check_targets(context, modifiers, shown)
        _check_pool_comparison(context, term, shown)
    return term


def build_dice_group(
    context: Context, span: Span, members: tuple[Expression, ...], *modifiers: DiceModifier
) -> nodes.DiceGroup:
    context.within("terms", len(members), "members", span, "Use fewer.")
    if len(members) == 1 and modifiers:
        inner, outer = members[0].span.text, _written(modifiers)
        is_term = isinstance(members[0], nodes.DiceTerm)
        context.error(
            "ambiguous-dice",
            "in a group of one, some dice rollers look at each die and others at the total",
            span,
            f"For each die, write `{brief(inner + outer) if is_term else '4d6kh3'}`. "
            "To compare totals, list several: `{1d8, 1d6}kh1`.",
            inner + outer if is_term else None,
        )
    elif _is_unambiguous(context, span, modifiers):
        _check_group_comparison(context, span, members, modifiers)
    return nodes.DiceGroup(span, members, modifiers)


def build_dice_modified(
    context: Context, span: Span, dice: Expression, *modifiers: DiceModifier
) -> nodes.DiceModified:
    _is_unambiguous(context, span, modifiers)
    return nodes.DiceModified(span, dice, modifiers)


def build_modifier(
    context: Context, span: Span, token: Span, amount: Expression | None = None
) -> DiceModifier:
    word, sign, digits = _pieces(token.text)
    if digits:
        amount = _number(context, digits, Span(span.source, token.end - len(digits), token.end))
    kind = _KINDS[word]
    comparison = _COMPARISONS.get(sign)
    if amount and not sign and kind not in _TAKE_A_NUMBER:
        comparison = "="
    return DiceModifier(span, kind, comparison, amount)


def _pieces(modifier: str) -> tuple[str, str, str]:
    """A modifier's word, its comparison and the rest."""
    plain = modifier.translate(TO_PLAIN_SIGNS)
    rest = plain.lower().lstrip("!acdefhiklmnoprsuvx")
    word, rest = plain[: -len(rest) or None].lower(), plain[len(plain) - len(rest) :]
    amount = rest.lstrip("<=>")
    return word, rest[: len(rest) - len(amount)], amount


def _number(context: Context, digits: str, span: Span) -> Number:
    value = context.whole_number(digits.lstrip("-"), span)
    return Number(span, -value if digits[0] == "-" else value, 1)


def _written(modifiers: Sequence[DiceModifier]) -> str:
    return "".join(modifier.span.text for modifier in modifiers)


def _is_unambiguous(context: Context, term: Span, modifiers: Sequence[DiceModifier]) -> bool:
    """Reports the first modifier that has no one meaning."""
    if not modifiers:
        return True
    if not context.within("nested_brackets", len(modifiers), "modifiers", term, "Use fewer."):
        return False
    if not all(_is_well_formed(context, term, modifier) for modifier in modifiers):
        return False
    dice = term.source.text[term.start : modifiers[0].span.start]
    for first, second in pairwise(m for m in modifiers if m.kind not in _SORTS):
        if first.kind in _COUNTS and second.kind not in _COUNTS:
            mended = dice + _written(sorted(modifiers, key=lambda m: m.kind in _COUNTS))
            message = "modifiers apply from left to right, so counting has to come last"
            context.error("ambiguous-dice", message, term, f"Write `{brief(mended)}`.", mended)
            return False
        if first.kind == second.kind and first.kind in _REROLLS:
            word = _pieces(first.span.text)[0]
            message = "some dice rollers apply two rerolls in turn, and others as one"
            hint = f"Give one reroll a range of faces, such as `{brief(dice)}{word}<=2`."
            context.error("ambiguous-dice", message, term, hint)
            return False
    return True


def _is_well_formed(context: Context, term: Span, modifier: DiceModifier) -> bool:
    span, kind = modifier.span, modifier.kind
    word, sign, amount = _pieces(brief(span.text))
    dice = brief(term.source.text[term.start : span.start])
    code = "ambiguous-dice"
    if word == "r":
        target = sign + amount or "1"
        message = "some dice rollers read `r` as rerolling once, and others as again and again"
        hint = f"Write `{dice}rr{target}` to keep rerolling, or `{dice}ro{target}` to reroll once."
    elif word == "x" and amount and not sign:
        message = f"`x{amount}` means times {amount} in rulebooks, but explode in some dice rollers"
        hint = f"Write `{dice} * {amount}` to multiply, or `{dice}x={amount}` to explode."
    elif word == "!" and sign == "=":
        message = f"`!={amount}` could explode the dice or compare their total"
        hint = f"Write `{dice}!{amount}` to explode, or `{dice} != {amount}` to compare."
    elif not amount and kind in _EXPLOSIONS and (spaced := _comparison_after(span)):
        sign, _, amount = spaced
        message = f"this `{sign}` could say which faces explode, or compare the total"
        hint = f"Write `{dice}{word}{sign}{amount}` for faces, or `{dice}{word} {sign} {amount}`."
    elif sign and kind in _TAKE_A_NUMBER:
        code, message = "dice-notation", f"`{word}` takes a number, not a comparison"
        hint = f"To compare the total, leave spaces: `{dice}{word}1 {sign} {amount}`."
    elif not amount and (word == "e" or kind in (*_BOUNDS, *_REROLLS, *_TARGETED_COUNTS)):
        example = {"cs": ">=5", "df": "=1", "e": "6", "ro": "1", "rr": "1"}.get(word, "3")
        code, message = "dice-notation", f"`{word}` needs a number, with no space before it"
        hint = f"Write it like `{dice}{word}{example}`, or `{dice}{word}{example[:-1]}(n)`."
    else:
        if sign in ("<", ">"):
            message = f"`{sign}{amount}` leaves out {amount} itself; some dice rollers include it"
            hint = f"Write `{word}{sign}={amount}` to include it."
            if (target_face := _literal(modifier.amount)) and abs(target_face) < 10**9:
                nearest = target_face + (1 if sign == ">" else -1)
                hint += f" To leave it out, `{word}{sign}={nearest}` is clearer."
            context.warn("strict-comparison", message, span, hint)
        return True
    context.error(code, message, span, hint)
    return False


def _comparison_after(span: Span) -> tuple[str, str, str] | None:
    """The sign, the spaces and the target of a comparison that touches the end of a span."""
    if span.source.text[span.end : span.end + 1] not in ("<", ">", "≤", "≥"):
        return None
    following = span.source.text[span.end : span.end + 40].translate(TO_PLAIN_SIGNS)
    found = re.match(f"([<>]=?)([{SPACES}]*)(-?[\\w.]*)", following)
    return (found[1], found[2], found[3] or "(n)") if found else None


def _faces_shown(faces: Faces) -> Sequence[int] | None:
    """A die's faces in rising order, where the text alone tells."""
    if isinstance(faces, str):
        return {"%": range(1, 101), "F": range(-1, 2), "00": range(0, 100, 10)}[faces]
    if isinstance(faces, nodes.ListOf):
        values = [_literal(item) for item in faces.items]
        return None if None in values else sorted(value or 0 for value in values)
    sides = _literal(faces)
    return range(1, sides + 1) if sides and sides < 10**18 else None


def _literal(value: Expression | None) -> int | None:
    sign = 1
    if isinstance(value, nodes.Negate):
        sign, value = -1, value.operand
    return sign * value.value if isinstance(value, Number) and type(value.value) is int else None


def _check_targets(
    context: Context, modifiers: Sequence[DiceModifier], shown: Sequence[int]
) -> None:
    for modifier in modifiers:
        # These change what a die is worth, so later targets may lie beyond its faces.
        if modifier.kind in _BOUNDS:
            return
        target, comparison = _literal(modifier.amount), modifier.comparison
        if comparison and target is not None:
            order = _ORDERS.get(comparison)
            ends = (shown[0], shown[-1])
            if not (any(order(end, target) for end in ends) if order else target in shown):
                message = f"no face of this die matches `{brief(modifier.span.text)}`"
                hint = (
                    "The target is tried on each die. To compare the total, "
                    "put a space before the comparison."
                )
                context.warn("no-face-matches", message, modifier.span, hint)
        if modifier.kind in ("compound", "penetrate"):
            return


def _adds_several(count: int | None, modifiers: Sequence[DiceModifier]) -> bool:
    """Whether the total of so many dice may be the sum of more than one."""
    for modifier in modifiers:
        amount = _literal(modifier.amount) if modifier.amount else 1
        if modifier.kind in _COUNTS:
            return False
        if modifier.kind in _KEEPS and amount is not None:
            count = amount if count is None else min(count, amount)
        elif modifier.kind in _DROPS and amount is not None and count is not None:
            count -= amount
    return count is None or count > 1


def _check_group_comparison(
    context: Context, span: Span, members: Sequence[Expression], modifiers: Sequence[DiceModifier]
) -> None:
    """`{d20, d20}>10` compares the sum here, and counts successes in other dice rollers."""
    if not (touching := _comparison_after(span)):
        return
    sign, _, target = touching
    group, counting = span.text, f"{span.text}cs{sign}{target}"
    if not target.removeprefix("-").isdigit() and target != "(n)":
        counting = f"{span.text}cs{sign}({target})"
    if len(members) == 1:
        pools = [part for part in nodes.walk(members[0]) if isinstance(part, nodes.DiceTerm)]
        if len(pools) != 1 or not pools[0].count:
            return
        pool = pools[0]
        if not _adds_several(_literal(pool.count), pool.modifiers):
            return
        each = members[0].span.text.replace(pool.span.text, "it", 1)
        counting = f"count((roll {pool.span.text}).dice where {each} {sign} {target})"
    elif not _adds_several(len(members), modifiers):
        return
    context.warn(
        "group-comparison",
        f"this compares the sum of the group; to count, as some dice rollers do, use "
        f"`cs{sign}{target}`"
        if members[1:]
        else "this compares the total; some dice rollers try each die, and count",
        span,
        f"Write `{shortened(counting, 200)}` to count, "
        f"or `{shortened(group, 200)} {sign} {target}` for the total.",
    )


def _check_pool_comparison(context: Context, term: nodes.DiceTerm, shown: Sequence[int]) -> None:
    """`10d10>=8` counts successes in some dice rollers and compares the total in others."""
    touching = _comparison_after(term.span)
    if not touching or term.count is None:
        return
    sign, spaces, target = touching
    several = _adds_several(_literal(term.count), term.modifiers)
    if spaces or not several or not re.fullmatch("-?[0-9]+", target):
        return
    if shown[0] <= int(target) <= shown[-1]:
        dice = brief(term.span.text)
        context.error(
            "ambiguous-dice",
            f"`{dice}{sign}{target}` could count the dice that succeed or compare their total",
            term.span,
            f"Write `{dice}cs{sign}{target}` to count, or `{dice} {sign} {target}` for the total.",
        )
