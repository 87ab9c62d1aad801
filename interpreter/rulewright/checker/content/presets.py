"""Spells out a row of a file as the preset that one would have written."""

from collections.abc import Iterator
from copy import copy

from rulewright.checker.content.cells import cells_in
from rulewright.checker.content.columns import Column, headers_of, is_blank, members, spellings
from rulewright.checker.content.lexicon import (
    Datum,
    is_given,
    kept,
    meaning,
    sound,
    spelt,
    spelt_as,
    unknown,
)
from rulewright.checker.content.records import no_such_field
from rulewright.checker.program import Ability, Family, Field, Kind, Preset
from rulewright.checker.scope import Checker, Problem, Skipped
from rulewright.checker.starts import PresetLine, with_lines, with_starts
from rulewright.checker.types import TEXT, ListOf
from rulewright.content.declarations import BASE_WORDS, NAME_WORDS
from rulewright.content.readings import DASHES
from rulewright.content.spellings import Vocabulary, brief, either, loose
from rulewright.syntax import nodes
from rulewright.syntax.grids import Cell


def spelt_preset(checker: Checker, node: nodes.Preset) -> nodes.Preset:
    preset = copy(node)
    preset.base = _base(checker, node)
    base = checker.program.names.get(preset.base.text)
    if isinstance(base, Preset):
        kind = checker.use(preset.base, base).kind
    else:
        kind = checker.find(preset.base, Kind, "kind")
    lines: list[PresetLine] = []
    for title, cell in node.cells:
        with checker.reporting(cell.span):
            lines += _lines(checker, kind, title, cell)
    preset.members = with_lines(lines, node.members)
    return with_starts(preset, checker.program.settings)


def _kinds(checker: Checker) -> list[Kind]:
    return [checker.resolve(kind) for kind in checker.program.all(Kind)]


def _base(checker: Checker, node: nodes.Preset) -> nodes.Name:
    """What the row says, else what `use ... as` says, else the one kind that has its fields."""
    filled = [(title, cell) for title, cell in node.cells if cell.text not in DASHES]
    said = {loose(title.text): (title, cell) for title, cell in filled}
    for title, cell in (said[word] for word in BASE_WORDS if word in said):
        is_field = any(kind.member(loose(title.text)) for kind in _kinds(checker))
        if is_field and node.base.text:
            continue
        sorts = (Preset, Kind) if "preset" in loose(title.text) else (Kind, Preset)
        names = (spelt_as(checker, sound(cell), sort) for sort in sorts)
        if name := next(filter(None, names), None):
            return name
        if not is_field:
            message = f"there is no {sorts[0].__name__.lower()} called {brief(cell.text)}"
            raise unknown(checker, cell, message, checker.program.all(sorts[0]))
    if node.base.text:
        return node.base
    titles = tuple(title for title, _ in filled)
    kinds = kept(checker, ("fit", titles), lambda: _fitting(checker, titles))
    if len(kinds) == 1:
        return nodes.Name(node.base.span, kinds[0].name)
    if checker.incomplete:
        raise Skipped
    message, hint = "this ruleset has no kind of character", "Declare one with `kind`."
    if kinds:
        message = f"this could be {either(f'a `{kind}`' for kind in kinds)}"
        hint = "Say which in a column called `Kind`, or with `as` after the file's name."
    raise Problem("content-value", node.base.span, message, hint)


def _fitting(checker: Checker, titles: tuple[Cell, ...]) -> list[Kind]:
    """The kinds that know the most of the headers, less those that only inherit them."""
    known = {
        kind: sum(
            bool(
                _headers(checker, kind).meanings(t.text)
                or _families(checker, kind).meanings(t.text)
            )
            for t in titles
        )
        for kind in _kinds(checker)
    }
    most = max(known.values(), default=0)
    best = [kind for kind in known if known[kind] == most]
    return [kind for kind in best if kind.parent not in best]


def _headers(checker: Checker, kind: Kind) -> Vocabulary[Column]:
    return kept(checker, ("headers", kind), lambda: headers_of(kind))


def _families(checker: Checker, kind: Kind) -> Vocabulary[Family]:
    families = (member for member in members(kind) if isinstance(member, Family))
    pairs = ((text, family) for family in families for text in spellings(family))
    return kept(checker, ("families", kind), lambda: Vocabulary(pairs))


def _lines(checker: Checker, kind: Kind, title: Cell, cell: Cell) -> Iterator[PresetLine]:
    column = meaning(_headers(checker, kind), title)
    if column is None:
        if family := meaning(_families(checker, kind), title):
            yield from _family(checker, family, title, cell)
        elif loose(title.text) == "current" and cell.pairs is not None:
            for key, value in cell.pairs:
                yield from _lines(checker, kind, key._replace(text=f"current {key.text}"), value)
        elif cell.text not in DASHES and loose(title.text) not in NAME_WORDS:
            # A header is at fault once for all its rows, unless it suits another kind.
            is_known = any(_headers(checker, k).meanings(title.text) for k in _kinds(checker))
            place = title._replace(span=cell.span) if is_known else title
            raise no_such_field(place, kind, [member.name for member in members(kind)])
    elif isinstance(field := column.subject, Field):
        if is_given(cell, checker.resolve(field).type):
            yield _setting(field.family or (field.name, None), title, cell, len(column.trail) > 1)
    elif column.subject == "exempt" and cell.text not in DASHES:
        yield nodes.Exempt(cell.span, cell.text)
    elif column.subject == "has" and not is_blank(cell.text, ListOf(TEXT)):
        for item in cells_in(checker, cell):
            with checker.reporting(item.span):
                yield nodes.Holds(item.span, (_ability(checker, kind, item),))


def _ability(checker: Checker, kind: Kind, cell: Cell) -> nodes.Name:
    if name := spelt_as(checker, cell, Ability):
        return name
    message = f"there is no ability or condition called {brief(cell.text)}"
    raise unknown(checker, cell, message, checker.program.all(Ability))


def _family(checker: Checker, family: Family, title: Cell, cell: Cell) -> Iterator[PresetLine]:
    """One value for all its fields, or an object with a value for each label."""
    if cell.pairs is None and cell.text not in DASHES:
        yield _setting((family.name, None), title, cell)
    labels = family.enum.labels
    for key, value in cell.pairs or ():
        if label := spelt(checker, key, family.enum, labels.values):
            yield _setting((family.name, label.text), key, value)
        else:
            with checker.reporting(key.span):
                raise unknown(
                    checker, key, f"`{family.enum}` has no label {brief(key.text)}", labels
                )


def _setting(
    field: tuple[str, str | None], title: Cell, cell: Cell, is_current: bool = False
) -> nodes.Setting:
    name, label = field
    key = nodes.Name(title.span, label) if label else None
    value = Datum(cell.span, cell)
    return nodes.Setting(cell.span, nodes.Name(title.span, name), key, value, is_current)
