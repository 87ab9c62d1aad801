"""A cell as a node of the syntax tree, and the words by which it names what is declared."""

from collections.abc import Callable, Hashable, Iterable
from typing import Literal, TypeVar
from weakref import WeakKeyDictionary

from rulewright.checker.content.columns import is_blank, names_and_labels
from rulewright.checker.program import Declared
from rulewright.checker.scope import Checker, Problem, Skipped
from rulewright.checker.types import Maybe, Type
from rulewright.content.spellings import Vocabulary, brief, either
from rulewright.content.structures import is_null
from rulewright.diagnostics import suggestion
from rulewright.syntax import nodes
from rulewright.syntax.grids import Cell

T = TypeVar("T")

_KEPT: WeakKeyDictionary[Checker, dict[Hashable, object]] = WeakKeyDictionary()
#: Finding the nearest of many names is slow, so past this many problems hints only list some.
_MOST_SUGGESTIONS = 200
#: Which dice in a text are rolled.
Rolling = Literal["none", "marked", "all"]


class Datum(nodes.Expression):
    """A cell in the place of an expression. With no type to go by, it is a text."""

    cell: Cell
    #: What parts the cells of its file, which tells what `1.250` means.
    separator: str = ""
    rolling: Rolling = "none"

    def of(self, cell: Cell) -> "Datum":
        return Datum(cell.span, cell, self.separator, self.rolling)


def kept(checker: Checker, key: Hashable, make: Callable[[], T]) -> T:
    """What is worked out once for all the cells of a ruleset."""
    known = _KEPT.setdefault(checker, {})
    if key not in known:
        known[key] = make()
    return known[key]  # type: ignore[return-value]


def meaning(vocabulary: Vocabulary[T], cell: Cell) -> T | None:
    found = vocabulary.meanings(cell.text)
    if len(found) > 1:
        message = f"{brief(cell.text)} could be {either(f'`{each}`' for each in found)}"
        raise Problem("content-value", cell.span, message, "Write its exact name.")
    return found[0] if found else None


def spelt(
    checker: Checker, cell: Cell, sort: Hashable, options: Callable[[], Iterable[Declared]]
) -> nodes.Name | None:
    """The one of the options that a cell names. `sort` stands for that set of options."""
    name = meaning(kept(checker, sort, lambda: names_and_labels(options())), cell)
    return nodes.Name(cell.span, name) if name else None


def spelt_as(checker: Checker, cell: Cell, sort: type[Declared]) -> nodes.Name | None:
    return spelt(checker, cell, sort.__name__, lambda: checker.program.all(sort))


def unknown(checker: Checker, cell: Cell, message: str, known: Iterable[object]) -> Exception:
    if checker.incomplete or cell.text in checker.broken_names:
        return Skipped()
    text = cell.text if len(checker.diagnostics) < _MOST_SUGGESTIONS else ""
    return Problem("unknown-name", cell.span, message, suggestion(text, map(str, known)))


def sound(cell: Cell) -> Cell:
    if cell.flaw:
        raise Problem("content-value", cell.span, *cell.flaw)
    return cell


def is_given(cell: Cell, of: Type) -> bool:
    """A dash leaves a field out, and so does `null` where the field cannot be `none`."""
    return not is_blank(cell.text, of) and (isinstance(of, Maybe) or not is_null(cell))


def part_of(cell: Cell, text: str, after: int = 0) -> Cell:
    """Some of a cell's words, with their own place if they stand in the file as they are."""
    at = cell.span.source.text.find(text, max(after, cell.span.start), cell.span.end)
    return Cell(text, cell.span._replace(start=at, end=at + len(text)) if at >= 0 else cell.span)
