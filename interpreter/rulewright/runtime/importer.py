"""A host's values on their way into a game."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NoReturn

from rulewright.checker import check_query, checked, has_errors
from rulewright.checker.program import Enum, FaceRecord, Kind, Preset, Program, Record
from rulewright.checker.types import (
    ANYONE,
    BOOL,
    BOXES,
    DICE,
    INT,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    Maybe,
    PresetOf,
    Type,
)
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.rolling import Dice, Roll
from rulewright.syntax import parse_query, text_source
from rulewright.syntax.tree import walk
from rulewright.values.faces import real_face
from rulewright.values.state import KIND, NAME, PRESENT, Boxes, Row, Value
from rulewright.values.text import brief, is_writable, key_text, normal


def entity_named(state: Sequence[Row], name: str) -> int:
    """The entity in play with that name."""
    name = normal(name)
    for index, row in enumerate(state):
        if row[NAME] == name and row[PRESENT] and index:
            return index
    known = [row[NAME] for row in state[1:] if row[PRESENT]]
    message = f"nobody in this game is called `{name}`"
    raise RulewrightError(message, suggestion(name, known), code="unknown-name")


@lru_cache(maxsize=256)
def dice_written(notation: str, limits: Limits) -> Dice | None:
    """The dice that a notation spells, if it spells dice and nothing is left to roll first."""
    node, found = parse_query(text_source(notation, "<dice>", limits), limits)
    if node is None or has_errors(found):
        return None
    program = Program()
    query, found = check_query(program, [node], limits)
    recipe = None if has_errors(found) else recipe_of(query.body)
    dice: Dice | None = Machine(program, limits).evaluate(recipe) if recipe else None
    return dice


def recipe_of(body: checked.Block) -> checked.Expression | None:
    """The dice, where a query does no more than roll dice that are written out in full."""
    if len(body) != 1 or not isinstance(body[0], checked.Jump) or not (value := body[0].value):
        return None
    if isinstance(value, checked.Constant) and value.type is INT:
        return checked.Operation(value.span, DICE, "flat_dice", (value,))
    match value:
        case checked.Operation(name="total", arguments=(checked.Throw(dice=dice),)):
            if all(isinstance(part, checked.Operation | checked.Constant) for part in walk(dice)):
                return dice
    return None


class Importer:
    """Checks a host's values against their types, and gives them as the game holds them.

    An entity is given by name, or as any object that `index_of` knows.
    """

    def __init__(
        self,
        machine: Machine,
        state: Sequence[Row],
        index_of: Callable[[Value], int | None] = lambda value: None,
    ) -> None:
        self.machine = machine
        self.state = state
        self.index_of = index_of

    def value(self, of: Type, given: Value, what: str) -> Value:
        """`what` names the value in a message, as in "`trait` of `check`"."""
        if isinstance(of, Kind) or of is ANYONE:
            return self._entity(of, given, what)
        if isinstance(of, Maybe):
            return None if given is None else self.value(of.item, given, what)
        limits = self.machine.limits
        if isinstance(of, Enum | PresetOf):
            return self._label(of, given, what)
        if isinstance(of, FaceRecord):
            return self._face(of, given, what)
        if isinstance(of, Record):
            return self._record(of, given, what)
        is_whole = isinstance(given, int) and not isinstance(given, bool)
        if is_whole and of in (INT, NUMBER, ROLL, DICE):
            if given.bit_length() > limits.digits and abs(given) >= 10**limits.digits:
                _wrong(what, f"has more than {limits.digits:,} digits", "Give a smaller number.")
            if of is DICE:
                return dice_written(str(given), limits)
            return Roll(int(given), (), (), 0) if of is ROLL else int(given)
        if isinstance(of, ListOf) and isinstance(given, list | tuple):
            if len(given) > limits.list_items:
                _wrong(what, f"has more than {limits.list_items:,} items", "Give a shorter list.")
            return tuple(self.value(of.item, item, f"an item of {what}") for item in given)
        if of is BOXES and isinstance(given, list | tuple | Mapping):
            return self._boxes(given, what)
        if of is BOOL and isinstance(given, bool):
            return given
        if of is TEXT and isinstance(given, str) and is_writable(given):
            if len(given) > limits.text_characters:
                _wrong(what, f"passes {limits.text_characters:,} characters", "Shorten it.")
            return normal(given)
        if of is NUMBER and (number := _fraction(given, limits)) is not None:
            return number
        if of is DICE and isinstance(given, str) and (dice := dice_written(given, limits)):
            return dice
        _wrong(what, f"must be {of.phrase()}, not {brief(given)}", _EXAMPLES.get(of))

    def _entity(self, of: Type, given: Value, what: str) -> int:
        if of is ANYONE and isinstance(given, str) and given == "gm":
            return 0
        try:
            index = self.index_of(given)
            if index is None and isinstance(given, str):
                index = entity_named(self.state, given)
        except RulewrightError as error:
            raise RulewrightError(f"{what}: {error.message}", error.hint, code=error.code) from None
        if index is None:
            hint = "Give an entity of this game, or its name."
            _wrong(what, f"must be {of.phrase()}, not {brief(given)}", hint)
        row = self.state[index]
        if isinstance(of, Kind) and row[KIND] not in self.machine.layout.families[of]:
            what_it_is = f"a `{row[KIND]}`" if index else "no entity"
            _wrong(what, f"must be {of.phrase()}, and {row[NAME]} is {what_it_is}", None)
        return index

    def _label(self, of: Enum | PresetOf, given: Value, what: str) -> str:
        if isinstance(of, Enum):
            known = list(of.labels)
        else:
            known = [p.name for p in self.machine.program.all(Preset) if of.item.accepts(p.kind)]
        if isinstance(given, str) and (name := normal(given)) in known:
            return name
        hint = suggestion(given if isinstance(given, str) else "", known)
        _wrong(what, f"must be {of.phrase()}, not {brief(given)}", hint)

    def _face(self, of: FaceRecord, given: Value, what: str) -> Value:
        parts = self._record(of, given, what)
        try:
            return real_face(parts, of)
        except RulewrightError as error:
            _wrong(what, f"is no face of its die: {error.message}", error.hint)

    def _record(self, of: Record, given: Value, what: str) -> tuple[Value, ...]:
        names = [part.name for part in of.parameters]
        if not isinstance(given, Mapping):
            _wrong(
                what, f"must be {of.phrase()}, not {brief(given)}", f"Give a mapping of {names}."
            )
        parts = {normal(key_text(key)): value for key, value in given.items()}
        for key in parts.keys() - set(names):
            _wrong(what, f"has no field `{key}`", suggestion(key, names))
        values = []
        for part in of.parameters:
            if part.name in parts:
                values.append(self.value(part.type, parts[part.name], f"`{part}` of {what}"))
            elif part.default:
                values.append(self.machine.evaluate(part.default, list(self.state)))
            else:
                _wrong(what, f"needs a value for `{part}`", None)
        return tuple(values)

    def _boxes(self, given: Sequence[Value] | Mapping[str, Value], what: str) -> Boxes:
        rows = given if isinstance(given, Mapping) else {"free": given}
        if not rows or set(rows) - {"free", "ticked"}:
            _wrong(what, "must be a row of boxes", _EXAMPLES[BOXES])
        free, ticked = (self.value(ListOf(INT), rows.get(k, ()), what) for k in ("free", "ticked"))
        if any(size < 1 for size in free + ticked):
            _wrong(what, "has a box that holds less than 1", _EXAMPLES[BOXES])
        return Boxes(tuple(sorted(free)), tuple(sorted(ticked)))


_EXAMPLES: dict[Type, str] = {
    NUMBER: 'Give a whole number, or an exact one such as "7/2" or "0.25".',
    DICE: 'Give their notation, such as "2d6 + 1".',
    BOXES: 'Give their sizes, such as [1, 2], or {"free": [1], "ticked": [2]}.',
}


def _fraction(given: Value, limits: Limits) -> int | Fraction | None:
    if isinstance(given, float):
        given = f"{Decimal(repr(given)):f}"
    # An exponent would let a short text stand for a huge number.
    if isinstance(given, str) and len(given) <= 2 * limits.digits + 2 and "e" not in given.lower():
        try:
            given = Fraction(given)
        except (ValueError, ZeroDivisionError):
            return None
    if not isinstance(given, Fraction):
        return None
    if max(abs(given.numerator), given.denominator) >= 10**limits.digits:
        return None
    return given.numerator if given.denominator == 1 else given


def other_boxes(given: Boxes, real: Boxes, what: str) -> tuple[str, str] | None:
    """A message and a hint, unless the two rows have the same boxes, ticked or not."""
    sizes, listed = (sorted(row.free + row.ticked) for row in (real, given))
    if sizes == listed:
        return None
    free = Counter(sizes)
    free.subtract(given.ticked)
    ticked = list(given.ticked)
    if min(free.values(), default=0) < 0:
        free, ticked = Counter(sizes), []
    example = f'{{"free": {list(free.elements())}, "ticked": {ticked}}}'
    hint = f"List each box once, as free or as ticked: {example}."
    return f"{what} has the boxes {sizes}, not {brief(listed)}", hint


def _wrong(what: str, problem: str, hint: str | None) -> NoReturn:
    raise RulewrightError(f"{what} {problem}", hint, code="wrong-arguments")
