"""Records from the rows of a file, and the cells that name one."""

from collections.abc import Iterator
from functools import partial

from rulewright.checker import checked
from rulewright.checker.checked import Expression, literal, operation
from rulewright.checker.content.columns import spellings
from rulewright.checker.content.lexicon import (
    Datum,
    is_given,
    kept,
    meaning,
    unknown,
)
from rulewright.checker.conversion import typed
from rulewright.checker.program import Option, Parameter, Record
from rulewright.checker.scope import Checker, Problem, Scope, Skipped
from rulewright.checker.types import (
    BOOL,
    INT,
    TEXT,
    ListOf,
    Maybe,
    Type,
)
from rulewright.content.spellings import Vocabulary, brief
from rulewright.diagnostics import closest
from rulewright.syntax import nodes
from rulewright.syntax.grids import Cell


def fields_of(checker: Checker, record: Record) -> Vocabulary[Parameter]:
    def vocabulary() -> Vocabulary[Parameter]:
        parts = checker.resolve(record).parameters
        names = [("nom", part) for part in parts if part.name == "name"]
        names += [("name", part) for part in parts if part.name == "nom"]
        return Vocabulary([(text, part) for part in parts for text in spellings(part)], names)

    return kept(checker, ("fields", record), vocabulary)


def no_such_field(title: Cell, owner: object, fields: list[str]) -> Problem:
    hint = "To leave it unread, put `#` before its name."
    if meant := closest(title.text, fields):
        hint = f"Did you mean `{meant}`? {hint}"
    return Problem("unknown-name", title.span, f"`{owner}` has no field {brief(title.text)}", hint)


def record_of(
    scope: Scope, node: Datum, record: Record, pairs: tuple[tuple[Cell, Cell], ...]
) -> Expression:
    checker, span = scope.checker, node.span
    given: dict[Parameter, nodes.Expression] = {}
    fields, before = fields_of(checker, record), len(checker.diagnostics)
    for title, cell in pairs:
        with checker.reporting(cell.span):
            if not (field := meaning(fields, title)):
                raise no_such_field(title, record, [part.name for part in record.parameters])
            if field in given:
                message = f"the column {brief(title.text)} repeats an earlier one"
                raise Problem("duplicate-name", title.span, message, "Keep one.")
            if is_given(cell, field.type):
                given[field] = node.of(cell)
    is_misheaded = len(checker.diagnostics) > before
    arguments = []
    for field in record.parameters:
        value = given.get(field) or (None if field.has_default else _blank(node, field.type))
        if value:
            arguments.append(nodes.Argument(value.span, nodes.Name(value.span, field.name), value))
        elif not field.has_default and not is_misheaded:
            hint = f"Fill it in, or give `{field}` a default in `record {record}`."
            problem = Problem("missing-value", span, f"this has no `{field}`", hint)
            checker.diagnostics.append(problem.diagnostic)
    if len(checker.diagnostics) == before:
        with checker.reporting(span):
            return scope.value(nodes.Call(span, nodes.Name(span, record.name), tuple(arguments)))
    # A call stops at its first mistake.
    for field, value in given.items():
        with checker.reporting(value.span):
            typed(scope, value, field.type)
    raise Skipped


def _blank(node: Datum, of: Type) -> nodes.Expression | None:
    """What an empty cell can only mean."""
    if isinstance(of, ListOf):
        return nodes.ListOf(node.span, ())
    if isinstance(of, Maybe) or of is BOOL:
        return nodes.Constant(node.span, False if of is BOOL else None)
    return None


def record_named(scope: Scope, node: Datum, record: Record) -> Expression:
    """`Lantern` is the record of that name in a constant's list, if there is any such list."""
    checker, cell = scope.checker, node.cell
    title = Cell("name", cell.span)
    field = meaning(fields_of(checker, record), title)
    if not field or field.type is not TEXT:
        message = f"{brief(cell.text)} is not {record.phrase()}"
        hint = f'Name a constant, or write it as JSON: {{"{record.parameters[0]}": ...}}.'
        raise Problem("content-value", cell.span, message, hint)
    position = record.parameters.index(field)
    lists = kept(checker, ("lists", record), lambda: list(_lists_of(checker, record)))
    names: list[str] = []
    for option in filter(lambda option: not checker.is_resolving(option), lists):
        checker.resolve(option)
        listed, vocabulary = kept(checker, ("names", option), partial(_names_in, option, position))
        if found := vocabulary.meanings(cell.text):
            whole = scope.value(nodes.Name(node.span, option.name))
            return operation(node.span, record, "item", whole, literal(node.span, found[0], INT))
        names = names or listed
    if names:
        raise unknown(checker, cell, f"no `{record}` is called {brief(cell.text)}", names)
    return record_of(scope, node, record, ((title, cell),))


def _lists_of(checker: Checker, record: Record) -> Iterator[Option]:
    for option in checker.program.all(Option):
        match option.node:
            case nodes.Option(type=nodes.ListType(item=nodes.TypeName(name=name)), settable=False):
                yield from [option] * (name.text == record.name)


def _names_in(option: Option, position: int) -> tuple[list[str], Vocabulary[int]]:
    """The names of its records, and the place in the list that each leads to."""
    whole = option.value
    is_listed = isinstance(whole, checked.Operation) and whole.name == "list"
    found = [
        (name.value, number)
        for number, entry in enumerate(whole.children() if is_listed else (), 1)
        if isinstance(entry, checked.Operation) and entry.name == "list"
        if isinstance(name := entry.arguments[position], checked.Constant)
    ]
    return [name for name, _ in found], Vocabulary(found)
