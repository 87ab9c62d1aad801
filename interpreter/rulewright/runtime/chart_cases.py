"""Lists a chart's cases, each as the text of a query."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from rulewright.checker import checked
from rulewright.checker.charts import MOST_CASES, fixed_list, written_items
from rulewright.checker.checked import Effect
from rulewright.checker.program import Chart, Enum, Record
from rulewright.checker.scope import Checker, Problem, Scope
from rulewright.checker.types import BOOL, DICE, INT, NUMBER, TEXT, PresetOf, Type, present
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Source
from rulewright.errors import CheckError, RulewrightError
from rulewright.syntax import nodes, parse_query
from rulewright.syntax.names import uses
from rulewright.values.display import fraction_text, show
from rulewright.values.state import Value

_PLAIN = re.compile(r"\w+(\.\w+)?")
_PLAIN_DICE = re.compile(r"[0-9]*d[0-9]+( ?[-+] ?[0-9]+)?")
_PLAIN_TEXT = re.compile(r'"[^"]*"')
_ENDS_A_LINE = re.compile(r'("(?:\\.|[^"\\])*"|«[^»]*»|“[^”]*”)|(?:\s*(?:#.*)?\n)+\s*')


class ChartCase(NamedTuple):
    """`query` is a text for `Ruleset.odds`. `values` shows what each `for` name stands for."""

    label: str
    query: str
    values: dict[str, str]


class _Item(NamedTuple):
    shown: str
    spelling: str


def cases_of(machine: Machine, chart: Chart) -> list[ChartCase]:
    """Their labels differ. A chart with no `for` has one case, whose label is its title."""
    if misfit := chart.misfit:
        message = f"this chart does not fit the rules that use it: {misfit.message}"
        hint = f'Replace it with `override chart "{chart}": ...`.'
        raise RulewrightError(message, hint, misfit.span, code=misfit.code)
    node = chart.node
    tried = list(islice(_choices(machine, node.sources, {}), MOST_CASES + 1))
    chosen = [items for items in tried if items is not None]
    if len(tried) > MOST_CASES:
        message = f"this chart has more than {MOST_CASES:,} cases"
        raise RulewrightError(message, "List fewer values.", chart.span, code="limit")
    if not chosen:
        message, hint = "this chart has no cases", "Give each `for` a list with something in it."
        raise RulewrightError(message, hint, chart.span, code="empty-range")
    cases: dict[str, ChartCase] = {}
    seen: Counter[str] = Counter()
    for items in chosen:
        if (query := _query_text(node, items)) in cases:
            continue
        values = {name: item.shown for name, item in items.items()}
        label = ", ".join(values.values()) or chart.name
        seen[label] += 1
        if seen[label] > 1:
            values[node.sources[-1].name.text] += f" ({seen[label]})"
            label += f" ({seen[label]})"
        cases[query] = ChartCase(label, query, values)
    return list(cases.values())


def _choices(
    machine: Machine, sources: tuple[nodes.Source, ...], items: dict[str, _Item]
) -> Iterator[dict[str, _Item] | None]:
    """None stands for a list with nothing in it, so that such searches are cut short too."""
    if not sources:
        yield items
        return
    item = None
    for item in _items(machine, sources[0].values, items):
        yield from _choices(machine, sources[1:], {**items, sources[0].name.text: item})
    if item is None:
        yield None


def _items(machine: Machine, node: nodes.Expression, items: Mapping[str, _Item]) -> Iterator[_Item]:
    text = _spelt(node, items)
    if any(next(uses(node, name), None) for name in items):
        tree, found = parse_query(Source("<chart>", text), machine.limits)
        if tree is None:
            raise CheckError(found)
        node = tree
    if written := written_items(node):
        for each in written:
            spelling = _spelt(each, {})
            yield _Item(_shown(each, spelling), spelling)
        return
    scope = Scope(Checker(machine.program, machine.limits), "a chart's `for`", "read")
    try:
        values, variable = fixed_list(scope, node)
    except Problem as problem:
        raise CheckError([problem.diagnostic]) from None
    reached = machine.dependencies.reached([values])
    if any(checked.does(part, Effect.READS | Effect.CHANCE | Effect.ASKS) for part in reached):
        message = "a chart's cases cannot roll, ask or read the game"
        hint = "List presets or numbers, or name a constant or an enum."
        raise RulewrightError(message, hint, node.span, code="not-allowed-here")
    of = present(variable.type)
    for position, value in enumerate(machine.evaluate(values), 1):
        spelling = _literal(machine, of, value) or f"{_bracketed(text)}[{position}]"
        yield _Item(_name_of(of, value), spelling)


def _shown(node: nodes.Expression, spelling: str) -> str:
    is_text = isinstance(node, nodes.Text) and all(isinstance(part, str) for part in node.parts)
    return "".join(map(str, node.parts)) if isinstance(node, nodes.Text) and is_text else spelling


def _name_of(of: Type, value: Value) -> str:
    if value is None:
        return "none"
    if isinstance(of, Record):
        for part, held in zip(of.parameters, value, strict=True):
            if part.name == "name" and part.type is TEXT:
                return str(held)
    return show([], of, value)


def _literal(machine: Machine, of: Type, value: Value) -> str | None:
    """How the language writes a value, where that is short."""
    if value is None:
        return "none"
    if isinstance(of, Enum):
        is_clear = machine.program.labels[value] == [of] and value not in machine.program.names
        return str(value) if is_clear else f"{of}.{value}"
    if of in (INT, NUMBER):
        return fraction_text(Fraction(value))
    if of is BOOL or (of is DICE and _PLAIN_DICE.fullmatch(show([], of, value))):
        return show([], of, value)
    return str(value) if isinstance(of, PresetOf) else None


def _bracketed(text: str) -> str:
    return text if _PLAIN.fullmatch(text) else f"({text})"


def _query_text(chart: nodes.Chart, items: Mapping[str, _Item]) -> str:
    query = chart.query
    parts = (query.query, query.condition) if isinstance(query, nodes.Given) else (query,)
    return " given ".join(_spelt(part, items) for part in parts)


def _spelt(node: nodes.Expression, items: Mapping[str, _Item]) -> str:
    """The node's text on one line, with each item in its name's place."""
    text = node.span.text
    found = [(use.span, item) for name, item in items.items() for use in uses(node, name)]
    for span, item in sorted(found, key=lambda pair: -pair[0].start):
        start, end = span.start - node.span.start, span.end - node.span.start
        if text[start - 1 : end + 1] == f"{{{span.text}}}" and _PLAIN_TEXT.fullmatch(item.spelling):
            # The braces of a text can hold no quotes.
            text = text[: start - 1] + item.spelling[1:-1] + text[end + 1 :]
            continue
        stands_alone = re.search(r"(^|[(\[,])\s*$", text[:start]) and text[end : end + 1] in ")],"
        text = (
            text[:start]
            + (item.spelling if stands_alone else _bracketed(item.spelling))
            + text[end:]
        )
    return _ENDS_A_LINE.sub(lambda found: found[1] or " ", text)
