"""The dice in a cell, and the dice, tables and constants that a cell's text holds."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rulewright.checker.content.columns import spellings
from rulewright.checker.content.lexicon import (
    Datum,
    Rolling,
    kept,
    meaning,
    part_of,
    spelt_as,
)
from rulewright.checker.program import Option, Routine
from rulewright.checker.scope import Checker, Problem
from rulewright.content.numbering import without_dice
from rulewright.content.spellings import Vocabulary, brief
from rulewright.diagnostics import Source, closest
from rulewright.syntax import nodes, parse_query
from rulewright.syntax.grids import Cell

_DICE_PARTS = (
    *(nodes.DiceTerm, nodes.DiceGroup, nodes.DiceModifier, nodes.Labelled),
    *(nodes.Number, nodes.Arithmetic, nodes.Negate, nodes.ListOf, nodes.Range),
)
_MARKED = r"\{(?P<braced>[^{}]{1,200})\}|\[\[(?:/r(?:oll)? )?(?P<inline>[^\[\]]{1,200})\]\]"
_BARE = (
    r"(?P<bare>(?<![\w.])[0-9]*[dD](?:[0-9]+|%)"
    r"(?: ?[-+−×x*] ?(?:[0-9]*[dD][0-9]+|[0-9]{1,3}(?:,[0-9]{3})+|[0-9]+))*(?!\w))"
)
_MARKED_HOLES, _ALL_HOLES = re.compile(_MARKED), re.compile(f"{_MARKED}|{_BARE}")


def dice_of(checker: Checker, cell: Cell) -> nodes.Expression | None:
    """Dice, with numbers and constants added to them, and nothing else."""
    if not re.search(r"(?<![^\W\d])[dD][0-9%fF(\[]", cell.text) or "\n" in cell.text:
        return None
    tree, found = parse_query(Source(cell.span.source.path, cell.text), checker.limits)
    parts = list(nodes.walk(tree)) if tree else []
    if not any(isinstance(part, nodes.DiceTerm) for part in parts):
        return None
    start = part_of(cell, cell.text).span
    for part in parts:
        assert isinstance(part, nodes.Node)
        if isinstance(part, nodes.Name):
            if not isinstance(checker.program.names.get(part.text), Option):
                return None
        elif not isinstance(part, _DICE_PARTS):
            return None
        _, first, last = part.span
        exact = start._replace(start=start.start + first, end=start.start + last)
        part.span = exact if start.text == cell.text else start
    checker.diagnostics += [replace(p, span=cell.span, replacement=None) for p in found]
    return tree


def text_in(checker: Checker, node: Datum) -> nodes.Text:
    """`{2d6}`, `{gems}` and `{bonus}` stand for a roll, a table's result and a constant."""
    cell = node.cell
    parts: list[str | nodes.Expression] = []
    end, written = 0, []
    for hole in (_ALL_HOLES if node.rolling == "all" else _MARKED_HOLES).finditer(cell.text):
        words = part_of(cell, hole[hole.lastgroup or 0].strip())
        if hole.lastgroup == "bare":
            words = words._replace(text=words.text.replace("x", "*").replace(",", ""))
        if value := _hole(checker, words, node.rolling, is_braced=hole.lastgroup == "braced"):
            parts += [cell.text[end : hole.start()], value]
            written.append(words.text)
            end = hole.end()
    text = nodes.Text(node.span, tuple(filter(None, [*parts, cell.text[end:]])))
    checker.program.cell_texts.append((text, written))
    return text


def _hole(
    checker: Checker, words: Cell, rolling: Rolling, *, is_braced: bool
) -> nodes.Expression | None:
    if rolling != "none" and (dice := dice_of(checker, words)):
        return nodes.Roll(words.span, dice)
    if not is_braced:
        return None
    if rolling != "none" and (table := table_named(checker, words)):
        return nodes.Roll(words.span, table)
    if constant := spelt_as(checker, words, Option):
        return constant
    known = [*_tables(checker)] * (rolling != "none") + checker.program.all(Option)
    if meant := closest(words.text, map(str, known)):
        message = f"there is no table or constant called {brief(words.text)}"
        raise Problem("unknown-name", words.span, message, f"Did you mean `{meant}`?")
    return None


def _tables(checker: Checker) -> Iterator[Routine]:
    """Those that are rolled."""
    for routine in checker.program.all(Routine):
        if isinstance(routine.node, nodes.Table) and not routine.node.keys:
            yield routine


def table_named(checker: Checker, cell: Cell) -> nodes.Name | None:
    """By its name, its label, or its heading in a file."""

    def vocabulary() -> Vocabulary[str]:
        tables = list(_tables(checker))
        origins = [(t.node.origin, t.name) for t in tables if isinstance(t.node, nodes.Table)]
        grids = [(origin.grid, name) for origin, name in origins if origin and origin.grid]
        return Vocabulary(
            [(text, table.name) for table in tables for text in spellings(table)],
            [(without_dice(title.text), name) for g, name in grids for title in g.names[-1:]],
        )

    name = meaning(kept(checker, "tables", vocabulary), cell)
    return nodes.Name(cell.span, name) if name else None
