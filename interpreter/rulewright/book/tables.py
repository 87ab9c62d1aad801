"""The entries of enums, symbol dice, bands, tables, records, decks and fixed values."""

from collections import Counter
from fractions import Fraction
from itertools import groupby

from rulewright.book.charts import CHANCE, RESULT, bar, percent
from rulewright.book.formulas import formula, or_varies
from rulewright.book.markup import escaped, facts, items, table, tag
from rulewright.book.naming import NOTHING, Names
from rulewright.book.odds import Solver
from rulewright.checker import checked, types
from rulewright.checker.program import Deck, Enum, FaceRecord, Option, Record, Routine, Row
from rulewright.languages import Message, Plural, Term
from rulewright.sheets.fixed import VARIES, fixed_value
from rulewright.syntax import nodes
from rulewright.values.order import size
from rulewright.values.state import Value

_MOST_CARDS_COUNTED, _MOST_LISTED = 10_000, 1000
_NAME, _MEANING = Term("book", "Name"), Term("book", "Meaning")


def _lines(routine: Routine) -> list[list[tuple[int, Row]]]:
    """The rows with their positions. Those of a line with `or` are together."""
    same = groupby(enumerate(routine.rows), lambda pair: (pair[1].span, pair[1].value.span))
    return [list(rows) for _, rows in same]


def _keys(names: Names, line: list[tuple[int, Row]]) -> list[str]:
    def end(code: checked.Expression | None) -> str:
        # Percentile dice show 100 as `00`.
        if code and code.span.text in ("00", "000"):
            return code.span.text
        return or_varies(names, code) if code else ""

    first = line[0][1]
    columns = [
        dict.fromkeys(names.between(*map(end, bounds)) for bounds in column)
        for column in zip(*(row.bounds for _, row in line), strict=True)
    ]
    keys = [names.language.listed(column, "or") for column in columns]
    return keys[:1] + [""] * len(keys[1:]) if first.is_otherwise else keys


def enum_entry(names: Names, enum: Enum) -> str:
    if enum.face:
        return _symbol_dice(names, enum, enum.face)
    if enum.lookup:
        lines = _lines(enum.lookup)
        labels = [enum.labels[fixed_value(names.machine, line[0][1].value)] for line in lines]
        rows = [
            [*_keys(names, line), names.title(label), names.inline(label.documentation)]
            for line, label in zip(lines, labels, strict=True)
        ]
        return table([*map(names.words, (Term("book", "Total"), RESULT, _MEANING))], rows, "keyed")
    if any(label.documentation for label in enum.labels.values()):
        rows = [[names.title(x), names.inline(x.documentation)] for x in enum.labels.values()]
        return table([*map(names.words, (_NAME, _MEANING))], rows, "fields")
    return items(map(names.title, enum.labels.values()), css="chips")


def _symbol_dice(names: Names, enum: Enum, face: FaceRecord) -> str:
    rows = []
    for name, die in face.dice.items():
        sides = Counter(die.sides)
        shown = [
            escaped(die.face_title(die.faces[side], names.language).replace("+", " + "))
            + tag("small", f" × {count}" if count > 1 else "")
            for side, count in sides.items()
        ]
        label = enum.labels[name]
        faces = names.prose(label.documentation) + items(shown, css="chips")
        rows.append([names.title(label) + tag("small", f" (d{len(die.sides)})"), faces])
    return table([*map(names.words, (Term("book", "Die"), Term("book", "Faces")))], rows, "fields")


def _result(names: Names, routine: Routine, position: int) -> str:
    """Empty for a row that only its source can explain."""
    assert isinstance(routine.node, nodes.Table)
    node = routine.node.rows[position].value
    if not isinstance(node, nodes.RollOn):
        code = routine.rows[position].value
        return formula(names, code) or formula(names, names.program.expressions.get(node.span))
    other = names.called(node.table.text)
    count = or_varies(names, names.program.expressions.get(node.count.span))
    holes = {"count": count, "table": names.link(other or routine)}
    rolls = {
        None: Message("rolls on {table}: {count}", **holes),
        "other": Message("rolls on {table}: {count}, ignoring this row", **holes),
        "different": Message("rolls on {table}: {count}, all different", **holes),
    }
    return names.words(rolls[node.rows])


def table_entry(names: Names, solver: Solver, routine: Routine) -> str:
    lines, of = _lines(routine), routine.returns
    values = [fixed_value(names.machine, line[0][1].value) for line in lines]
    is_plain = isinstance(of, Record) and not isinstance(of, FaceRecord)
    if isinstance(of, Record) and is_plain and all(value is not VARIES for value in values):
        columns, results = _columns(names, of), [_cells(names, of, value) for value in values]
    else:
        columns = [names.words(RESULT)]
        results = [[_result(names, routine, line[0][0])] for line in lines]
    unsaid = [line[0][1].span for line, cells in zip(lines, results, strict=True) if not cells[0]]
    rows = [
        _keys(names, line) + [cell or or_varies(names, None) for cell in cells]
        for line, cells in zip(lines, results, strict=True)
    ]
    if len(lines) == 1 and lines[0][0][1].is_otherwise:
        rows[0][0] = names.words(Message("in every case"))
    keys = [names.title(key) for key in routine.parameters]
    if routine.dice:
        keys = [formula(names, routine.dice) or names.words(Term("book", "Total"))]
    notes = []
    shares = solver.of_rows(routine) if routine.dice else None
    if routine.dice and not shares:
        notes.append(Message("No odds are shown: they change during a game, or take too long."))
    if shares:
        chances = [sum((shares.get(n, 0) for n, _ in line), Fraction(0)) for line in lines]
        if None in shares:
            rows.append([names.between("", ""), *[NOTHING] * len(columns)])
            chances.append(shares[None])
        columns.append(names.words(CHANCE))
        longest = max(chances)
        for row, chance in zip(rows, chances, strict=True):
            row.append(bar(percent(names, chance), chance / longest))
    if any(node.heading.name.text == routine.name for node in names.program.extensions):
        notes.append(Message("The first row that fits is taken."))
    note = " ".join(map(names.words, notes))
    return table(keys + columns, rows, "keyed") + tag("p", note, "note") + names.source(*unsaid)


def _columns(names: Names, record: Record) -> list[str]:
    return [names.title(part) for part in record.parameters]


def _cells(names: Names, record: Record, values: Value) -> list[str]:
    parts = zip(record.parameters, values, strict=True)
    return [names.value(part.type, value) for part, value in parts]


def record_entry(names: Names, record: Record) -> str:
    if not any(part.documentation for part in record.parameters):
        return items(_columns(names, record), css="chips")
    parts = (part for part in record.parameters if part.documentation or part.name != "name")
    rows = [[names.title(part), names.inline(part.documentation)] for part in parts]
    return table([*map(names.words, (_NAME, _MEANING))], rows, "fields")


def _card(names: Names, of: types.Type, card: Value) -> str:
    if not isinstance(of, Record) or of in names.program.wordings:
        return names.value(of, card)
    return " · ".join(cell for cell in _cells(names, of, card) if cell != NOTHING)


def deck_entry(names: Names, deck: Deck) -> str:
    cards = names.machine.constants[deck.cards]
    total = size(cards)
    counts = Counter[Value](cards) if total <= _MOST_CARDS_COUNTED else None
    if counts is None or len(counts) > _MOST_LISTED:
        listed = tag("p", names.setting(deck.cards))
    else:
        shown = (
            _card(names, deck.card_type, card) + tag("small", f" × {count}" if count > 1 else "")
            for card, count in counts.items()
        )
        listed = items(shown, css="chips")
    about = Plural(
        "{count:,} card. An empty deck is refilled from its discards.",
        "{count:,} cards. An empty deck is refilled from its discards.",
        total,
    )
    return tag("p", names.words(about), "aside") + listed


def option_entry(names: Names, option: Option) -> str:
    """What is too large to stand in the entry's heading."""
    of, value = option.type, names.machine.constants[option]
    if isinstance(of, Record):
        pairs = zip(
            of.parameters, _columns(names, of), _cells(names, of, value), value, strict=True
        )
        shown = [
            (term, cell)
            for part, term, cell, held in pairs
            if held or held != fixed_value(names.machine, part.default)
            if cell.casefold() != names.title(option).casefold()
        ]
        return facts(shown, "stats")
    if (
        isinstance(of, types.ListOf)
        and isinstance(of.item, Record)
        and 0 < len(value) <= _MOST_LISTED
    ):
        return table(_columns(names, of.item), [_cells(names, of.item, item) for item in value])
    is_long = types.is_compound(of) and len(names.setting(option)) > 60
    return tag("p", names.setting(option)) if is_long else ""
