"""Checks symbol dice. Their declaration is an enum of dice, a pool is a list of those, and a roll
is a list of faces, so all that works on labels, lists and records works on them."""

from collections.abc import Iterator

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable, literal, local, operation
from rulewright.checker.conversion import convert, excerpt, throw
from rulewright.checker.program import Enum, FaceRecord
from rulewright.checker.scope import Checker, Problem, Scope, Skipped
from rulewright.checker.signatures import implied_parameter
from rulewright.checker.types import BOOL, DICE, INT, TEXT, ListOf, Type
from rulewright.diagnostics import Span
from rulewright.rolling.symbols import BLANK, MOST_SYMBOLS, Face, SymbolDie, face_of
from rulewright.syntax import nodes

_MOST_SIDES = 1000
_HOW_TO_WRITE = "Write a face as `blank`, `hit`, `hit + surge`, `2 * hit`, `3` or `6 + star`."


def declare_dice(checker: Checker, enum: Enum, node: nodes.Enum) -> None:
    assert node.symbols and enum.face
    record = enum.face
    record.symbols = symbols = checker.find(node.symbols, Enum, "enum")
    defaults = {"symbols": (), "number": 0}
    for name, of in (("die", enum), ("symbols", ListOf(symbols)), ("number", INT)):
        record.parameters.append(part := implied_parameter(Variable(name, of, enum.span)))
        if name in defaults:
            part.default, part.has_default = literal(enum.span, defaults[name], of), True
    names = tuple((name, label.label) for name, label in symbols.labels.items())
    for die in node.dice:
        with checker.reporting(die.span):
            sides = [face for written in die.faces for face in _faces(checker, symbols, written)]
            if len(sides) > _MOST_SIDES:
                raise _too_many_sides(die.span)
            faces, name = tuple(dict.fromkeys(sides)), die.heading.name.text
            record.dice[name] = SymbolDie(
                name, faces, tuple(map(faces.index, sides)), names, die.heading.label
            )
    written_here = {die.heading.name.text for die in node.dice}
    for label in enum.labels.values():
        if label.name not in written_here:
            hint = f"To add a die, write `override dice {enum} of {symbols}:` with every die."
            raise Problem("bad-dice", label.span, f"the die `{label}` has no faces", hint)
    if len(record.dice) < len(enum.labels):
        raise Skipped


def _too_many_sides(span: Span) -> Problem:
    message = f"a symbol die has from 1 to {_MOST_SIDES:,} sides"
    return Problem("bad-dice", span, message, "List each side once, as in `1..10, eye, rune`.")


def _whole(node: nodes.Expression) -> int | None:
    if isinstance(node, nodes.Negate) and (number := _whole(node.operand)) is not None:
        return -number
    is_whole = isinstance(node, nodes.Number) and node.value.denominator == 1
    return int(node.value) if is_whole and isinstance(node, nodes.Number) else None


def _marks(node: nodes.Expression) -> Iterator[nodes.Name | int]:
    """The symbols and the numbers of one face."""
    match node:
        case nodes.Name():
            yield node
        case nodes.ListOf(items=parts):
            yield from (mark for part in parts for mark in _marks(part))
        case nodes.Arithmetic(terms=parts) if set(node.operators) == {"+"}:
            yield from (mark for part in parts for mark in _marks(part))
        case nodes.Arithmetic(terms=(count, nodes.Name() as name), operators=("*",)) if (
            0 < (times := _whole(count) or 0) <= MOST_SYMBOLS
        ):
            yield from [name] * times
        case _:
            if (number := _whole(node)) is None:
                raise Problem("bad-dice", node.span, f"`{excerpt(node)}` is no face", _HOW_TO_WRITE)
            yield number


def _faces(checker: Checker, symbols: Enum, node: nodes.Expression) -> list[Face]:
    order = list(symbols.labels)
    if isinstance(node, nodes.Range):
        low, high = _whole(node.low), _whole(node.high)
        if low is None or high is None or not 0 <= high - low < _MOST_SIDES:
            raise _too_many_sides(node.span)
        return [face_of((), number, order) for number in range(low, high + 1)]
    marks = list(_marks(node))
    names = [mark for mark in marks if isinstance(mark, nodes.Name)]
    for name in names:
        if name.text in symbols.labels:
            checker.references[name.span] = symbols.labels[name.text]
        elif name.text != BLANK:
            checker.unknown(name, f"`{symbols}` has no symbol `{name.text}`", [*order, BLANK])
        elif len(marks) > 1:
            message = "`blank` is a whole face, and this one holds more"
            raise Problem("bad-dice", name.span, message, "Part the faces with commas.")
    number = sum(mark for mark in marks if isinstance(mark, int))
    return [face_of([name.text for name in names], number, order)]


def scripted_face(scope: Scope, node: nodes.Expression) -> Expression | None:
    """A face in a test's `dice` line, as it would be typed at the table."""
    sets = [enum.face for enum in scope.program.all(Enum) if enum.face]
    names = [part for part in nodes.walk(node) if isinstance(part, nodes.Name)]
    if not sets or any(name.text in scope.names for name in names):
        return None
    labels = {
        name: label for face in sets for name, label in resolved(scope, face).symbols.labels.items()
    }
    if not isinstance(node, nodes.ListOf) and not any(n.text in (*labels, BLANK) for n in names):
        return None
    for name in names:
        if name.text in labels:
            scope.checker.references[name.span] = labels[name.text]
        elif name.text != BLANK:
            scope.checker.unknown(name, f"there is no symbol called `{name.text}`", labels)
    marks = [mark.text if isinstance(mark, nodes.Name) else str(mark) for mark in _marks(node)]
    return literal(node.span, "+".join(marks) or BLANK, TEXT)


def resolved(scope: Scope, face: FaceRecord) -> FaceRecord:
    scope.checker.resolve(face.enum)
    return face


def _item(of: Type) -> Type:
    return of.item if isinstance(of, ListOf) else of


def pool_face(of: Type) -> FaceRecord | None:
    """For a symbol die or a list of them, the type of their faces."""
    return item.face if isinstance(item := _item(of), Enum) else None


def rolled_face(of: Type) -> FaceRecord | None:
    """For a face or a list of them, the type of one."""
    return item if isinstance(item := _item(of), FaceRecord) else None


def as_list(value: Expression) -> Expression:
    if isinstance(value.type, ListOf):
        return value
    return operation(value.span, ListOf(value.type), "list", value)


def pool_arithmetic(
    scope: Scope, span: Span, left: Expression, operator: str, right: Expression
) -> Expression | None:
    """`2 * green + purple`, and `pool - green`."""
    if operator == "*":
        dice, times = (left, right) if pool_face(left.type) else (right, left)
        if pool_face(dice.type):
            pool = as_list(dice)
            return operation(span, pool.type, "dice_times", pool, convert(scope, times, INT))
    elif operator in ("+", "-") and (face := pool_face(left.type) or pool_face(right.type)):
        of = ListOf(face.enum)
        for side in (left, right):
            if not of.accepts(as_list(side).type):
                message = f"`{excerpt(side)}` cannot go in a pool of `{face.enum}`"
                hint = "A pool holds dice of one set. Roll others apart, and add numbers later."
                raise Problem("type-mismatch", side.span, message, hint)
        name = "joined" if operator == "+" else "without"
        return operation(span, of, name, as_list(left), as_list(right))
    return None


def _of_each(span: Span, faces: Expression, face: FaceRecord, name: str) -> Expression:
    """One field of each face."""
    place, part = next((n, p) for n, p in enumerate(face.parameters) if p.name == name)
    each = Variable("face", face, span)
    item = operation(span, part.type, "part", local(each, span), literal(span, place))
    return checked.Each(span, ListOf(part.type), each, as_list(faces), None, item)


def rolled(scope: Scope, span: Span, value: Expression) -> Expression | None:
    """The faces that symbol dice come to show. Given faces, it throws their dice again."""
    if not (face := pool_face(value.type) or rolled_face(value.type)):
        return None
    resolved(scope, face)
    pool = as_list(value) if pool_face(value.type) else _of_each(span, value, face, "die")
    dice = operation(span, DICE, "symbol_pool", pool, literal(span, face))
    faces = operation(span, ListOf(face), "faces_shown", throw(scope, dice), literal(span, face))
    return faces if isinstance(value.type, ListOf) else operation(span, face, "first", faces)


def symbols_of(scope: Scope, span: Span, faces: Expression, face: FaceRecord) -> Expression:
    lists = _of_each(span, faces, resolved(scope, face), "symbols")
    return operation(span, ListOf(face.symbols), "flattened", lists)


def thrown_first(scope: Scope, value: Expression) -> Expression:
    """Symbol dice whose faces are read are rolled in a query, and are a slip anywhere else."""
    if not pool_face(value.type):
        return value
    if not scope.rolling:
        message = f"`{excerpt(value)}` is dice that have not been rolled, so they show nothing yet"
        raise Problem("needs-roll", value.span, message, f"Write `(roll {excerpt(value)})`.")
    return rolled(scope, value.span, value) or value


def face_attribute(scope: Scope, node: nodes.Attribute, owner: Expression) -> Expression | None:
    """Beyond the fields of a face: `.blank` of one, `.symbols` and `.total` of many."""
    span, name = node.span, node.name.text
    if name in ("symbols", "total", "number", "blank"):
        owner = thrown_first(scope, owner)
    if not (face := rolled_face(owner.type)):
        return None
    if name == "total":
        return operation(span, INT, "sum", _of_each(span, owner, resolved(scope, face), "number"))
    if isinstance(owner.type, ListOf):
        if name == "symbols":
            return symbols_of(scope, span, owner, face)
        message = f"`{excerpt(owner)}` is a list of faces, which has no `{name}`"
        hint = f"It has `.symbols` and `.total`. To count one symbol, write `count(..., {name})`."
        raise Problem("unknown-name", node.name.span, message, hint)
    if name != "blank":
        return None
    blank = face_of((), 0, list(resolved(scope, face).symbols.labels))
    blanks = literal(span, tuple((die, *blank) for die in face.dice), ListOf(face))
    return operation(span, BOOL, "contains", owner, blanks)
