"""The entries of enums, bands, tables, records, decks and fixed values."""

import re
from collections import Counter
from fractions import Fraction
from html import unescape

from rulewright.book.markup import capitalised, facts, items, series, table, tag, with_breaks
from rulewright.book.naming import Names, words
from rulewright.book.odds import Charts, bar
from rulewright.book.steps import Steps
from rulewright.checker import types
from rulewright.checker.program import Deck, Enum, Option, Record, Routine
from rulewright.sheets.fixed import VARIES, fixed_value
from rulewright.syntax import nodes
from rulewright.values.order import size
from rulewright.values.state import Value

_MOST_CARDS_COUNTED, _MOST_CARDS_LISTED = 10_000, 120
#: A table with longer results than this names its rows in a chart by their keys.
_LONGEST_RESULT = 20


def _plain(markup: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", markup))


def _pattern(say: Steps, node: nodes.Pattern) -> str:
    def written(end: nodes.Expression) -> str:
        # Percentile dice show 100 as `00`.
        return end.span.text if end.span.text in ("00", "000") else say.phrase(end)

    low, high = (written(end) if end else "" for end in (node.low, node.high))
    if low and high:
        return low if low == high else f"{low} to {high}"
    return f"{low} or more" if low else f"{high} or less" if high else "anything else"


def enum_entry(say: Steps, charts: Charts, enum: Enum) -> str:
    names = say.names
    if enum.lookup and isinstance(enum.node, nodes.Bands):
        labels = [enum.labels[band.heading.name.text] for band in enum.node.rows]
        rows = [
            [_pattern(say, band.pattern), names.title(label), names.inline(label.documentation)]
            for band, label in zip(enum.node.rows, labels, strict=True)
        ]
        results = [_plain(capitalised(words(label.name))) for label in labels]
        figures = charts.of_lookups(enum, enum.lookup, results)
        return table(["Total", "Result", "Notes"], rows, "keyed") + figures
    if any(label.documentation for label in enum.labels.values()):
        rows = [[names.title(x), names.inline(x.documentation)] for x in enum.labels.values()]
        return table(["Name", "Meaning"], rows)
    return items(map(names.title, enum.labels.values()), css="chips")


def table_entry(say: Steps, charts: Charts, routine: Routine) -> str:
    node, names = routine.node, say.names
    assert isinstance(node, nodes.Table)
    headings = [names.title(key) for key in routine.parameters]
    values = [fixed_value(names.machine, row.value) for row in routine.rows]
    is_spread = isinstance(routine.returns, Record) and all(v is not VARIES for v in values)
    rows, results = [], []
    for row, value in zip(node.rows, values, strict=True):
        keys = [_pattern(say, pattern) for pattern in row.patterns]
        keys += [""] * (len(headings) - len(keys))
        if value is VARIES or routine.returns is types.DICE:
            result = say.phrase(row.value)
        else:
            is_text = routine.returns is types.TEXT
            result = with_breaks(value) if is_text else names.value(routine.returns, value)
        rows.append(keys + (_cells(names, routine.returns, value) if is_spread else [result]))
        results.append(_plain(result))
    if node.dice:
        headings = [f"Roll {say.phrase(node.dice)}"]
    headings += _columns(names, routine.returns) if is_spread else ["Result"]
    if not node.dice:
        is_long = any(len(text) > _LONGEST_RESULT for text in results)
        if is_long:
            results = [_plain(row[0]) for row in rows]
        elif routine.returns in (types.INT, types.NUMBER):
            results = [f"Result {text}" for text in results]
        return table(headings, rows, "keyed") + charts.of_lookups(routine, routine, results)
    shares = charts.of_rows(routine)
    if shares is None:
        why = "No odds are shown: they change during a game, or take too long to work out."
        return table(headings, rows, "keyed") + tag("p", why, "note")
    longest = max(shares.values())
    rows = [[*row, bar(shares.get(n, Fraction(0)), longest)] for n, row in enumerate(rows)]
    if None in shares:
        gap = ["no result"] + [""] * (len(headings) - 2)
        rows.append(["anything else", *gap, bar(shares[None], longest)])
    return table([*headings, "Chance"], rows, "keyed")


def _columns(names: Names, record: types.Type) -> list[str]:
    assert isinstance(record, Record)
    return [names.title(part) for part in record.parameters]


def _cells(names: Names, record: types.Type, values: Value) -> list[str]:
    assert isinstance(record, Record)
    return [
        with_breaks(value) if part.type is types.TEXT else names.value(part.type, value)
        for part, value in zip(record.parameters, values, strict=True)
    ]


def record_entry(say: Steps, record: Record) -> str:
    rows = []
    for part in record.parameters:
        default = getattr(part.node, "default", None)
        usual, notes = say.phrase(default) if default else "", say.names.inline(part.documentation)
        rows.append([say.names.title(part), say.names.noun(part.type), usual, notes])
    return table(["Has", "Which is", "Usually", "Notes"], rows)


def _card(names: Names, of: types.Type, card: Value) -> str:
    return " · ".join(_cells(names, of, card)) if isinstance(of, Record) else names.value(of, card)


def deck_entry(names: Names, deck: Deck) -> str:
    cards = names.machine.constants[deck.cards]
    total = size(cards)
    counts = Counter[Value](cards) if total <= _MOST_CARDS_COUNTED else None
    if counts is None or len(counts) > _MOST_CARDS_LISTED:
        listed = tag("p", names.setting(deck.cards))
    else:
        shown = (
            _card(names, deck.card_type, card) + (f" × {count}" if count > 1 else "")
            for card, count in counts.items()
        )
        listed = items(shown, css="chips")
        if isinstance(deck.card_type, Record):
            parts = series(words(part.name) for part in deck.card_type.parameters)
            listed = (
                tag("p", f"Each is {names.noun(deck.card_type)}, shown by its {parts}.") + listed
            )
    fate = "Each card drawn goes to the discards. " if deck.discards_itself else ""
    about = (
        f"{total:,} card{'s' * (total != 1)}. {fate}An empty deck is refilled from its discards."
    )
    return tag("p", about) + listed


def option_entry(names: Names, option: Option) -> str:
    """What is too large to stand in the entry's heading."""
    of, value = option.type, names.machine.constants[option]
    if isinstance(of, Record):
        return facts(zip(_columns(names, of), _cells(names, of, value), strict=True), "stats")
    is_listed = isinstance(of, types.ListOf) and isinstance(of.item, Record)
    if isinstance(of, types.ListOf) and is_listed and 0 < len(value) <= _MOST_CARDS_LISTED:
        return table(_columns(names, of.item), [_cells(names, of.item, item) for item in value])
    return ""
