"""Checks charts. A case is the query with an item of each `for` written in its name's place."""

from collections.abc import Mapping
from copy import copy

from rulewright.checker import checked
from rulewright.checker.checked import Effect, Variable
from rulewright.checker.conversion import listed
from rulewright.checker.program import Chart, Preset, Routine
from rulewright.checker.queries import check_steps
from rulewright.checker.scope import Checker, Problem, Scope
from rulewright.checker.types import NOTHING, PresetOf
from rulewright.diagnostics import closest
from rulewright.syntax import nodes
from rulewright.syntax.names import uses, value_fields

MOST_CASES = 1000


def check_charts(checker: Checker, written: list[nodes.Declaration]) -> None:
    charts = checker.program.charts
    for node in written:
        if isinstance(node, nodes.Chart):
            with checker.reporting(node.span):
                _check_title(checker, node)
                charts[node.heading.name.text] = Chart("chart", node.heading, node)
    for chart in charts.values():
        before = len(checker.diagnostics)
        with checker.reporting(chart.node.span):
            _check_chart(checker, chart.node)
        # As with a used file's tests, house rules may leave its charts behind and still load.
        if chart.span.source is not checker.program.span.source:
            errors = [p for p in checker.diagnostics[before:] if p.severity == "error"]
            chart.misfit = errors[0] if errors else None
            del checker.diagnostics[before:]


def _check_title(checker: Checker, node: nodes.Chart) -> None:
    charts, title, span = checker.program.charts, node.heading.name.text, node.heading.span
    original = charts.get(title)
    if not title.strip():
        raise Problem("missing-value", span, "this chart has no title", "Say what it shows.")
    if original is None:
        if node.heading.override and not checker.incomplete:
            meant = closest(title, charts)
            hint = f'Did you mean "{meant}"?' if meant else "Leave out `override`, or add a `use`."
            raise Problem("bad-override", span, f'there is no chart "{title}" to override', hint)
        return
    elsewhere = original.span.source is not span.source
    if not node.heading.override or (original.overrides and not elsewhere):
        message = f'there is already a chart "{title}", at {original.span}'
        hint = "Write `override` before it to replace it." if elsewhere else "Retitle one of them."
        raise Problem("duplicate-name", span, message, hint)


def _check_chart(checker: Checker, node: nodes.Chart) -> None:
    """Tries each written item once, beside the first of the other lists."""
    bound: set[str] = set()
    for source in [*node.sources, *checked.every(nodes.Source, node.query)]:
        if source.name.text in bound:
            message = f"`{source.name.text}` is already a name in this chart"
            raise Problem("duplicate-name", source.name.span, message, "Choose another name.")
        if source in node.sources:
            bound.add(source.name.text)
    _check_case(checker, node, {})
    for source in node.sources:
        for position in range(1, len(written_items(source.values) or ()))[:MOST_CASES]:
            _check_case(checker, node, {source: position})


def written_items(values: nodes.Expression) -> tuple[nodes.Expression, ...] | None:
    """The items of a list that is written out, which may be anything that a query can hold."""
    return values.items if isinstance(values, nodes.ListOf) and values.items else None


def fixed_list(scope: Scope, node: nodes.Expression) -> tuple[checked.Expression, Variable]:
    """A list that is not written out, and a variable of the type of its items."""
    values, item = listed(scope, node)
    if checked.involves(Effect.READS, values):
        hint = "List presets or numbers, or name a constant or an enum."
        raise Problem("not-allowed-here", node.span, "a chart's cases cannot read the game", hint)
    return values, Variable("item", item, node.span)


def _check_case(checker: Checker, node: nodes.Chart, chosen: Mapping[nodes.Source, int]) -> None:
    fixed = Scope(checker, "a chart's `for`", "read")
    scope = Scope(checker, "a chart", "change", cast={}, rolling=True, rolling_lists=True)
    items: dict[str, nodes.Expression] = {}
    is_read: dict[Variable, bool] = {}
    for source in node.sources:
        name = source.name
        variable = Variable(name.text, NOTHING, name.span)
        if written := written_items(source.values):
            items[name.text] = _substituted(written[chosen.get(source, 0)], items)
            if not any(uses(items[name.text], name.text)):
                scope.declare(variable)  # For editors and hints: no use of it is left to check.
        else:
            variable.type = of = fixed_list(fixed, _substituted(source.values, items))[1].type
            presets = [p for p in checker.program.all(Preset) if p not in checker.broken]
            fitting = [p for p in presets if isinstance(of, PresetOf) and of.item.accepts(p.kind)]
            if fitting:
                # A preset's name is an entity in a query, which no variable can stand for.
                nowhere = name.span._replace(end=name.span.start)
                items[name.text] = nodes.Name(nowhere, fitting[0].name)
            fixed.declare(scope.declare(variable))
        if chosen:
            continue  # The first case has found the name's uses.
        later = [other.values for other in node.sources[node.sources.index(source) + 1 :]]
        found = [use for part in (node.query, *later) for use in uses(part, name.text)]
        is_read[variable] = bool(found)
        checker.references.update(dict.fromkeys((use.span for use in found), variable))
    query = Routine("query", node.heading)
    check_steps(scope, query, [_substituted(node.query, items)])
    for item in items.values():
        if not item.span.text:
            checker.references.pop(item.span, None)
    for variable in is_read:
        if not is_read[variable]:
            hint = "Use it in the question, or remove this `for`."
            message = f"nothing reads `{variable}`, so every case would be the same"
            raise Problem("no-effect", variable.span, message, hint)
        if (first := items.get(variable.name)) and (value := checker.expressions.get(first.span)):
            variable.type = value.type
    if query.returns is NOTHING:
        hint = "Ask about dice, or about an action that gives a result."
        raise Problem("type-mismatch", node.query.span, "this gives no value to chart", hint)


def _substituted(tree: nodes.Expression, items: Mapping[str, nodes.Expression]) -> nodes.Expression:
    def changed(node: object, needs_name: bool = False) -> object:
        if isinstance(node, nodes.Name):
            item = items.get(node.text, node)
            if needs_name and not isinstance(item, nodes.Name):
                message = f"`{node.text}` stands where only a name can, and this is not one"
                raise Problem("type-mismatch", item.span, message, "List plain names.")
            return item
        if isinstance(node, nodes.Tree):
            node, declared = copy(node), type(node).__annotations__
            for field in value_fields(node):
                is_name = declared.get(field, "").startswith("Name")
                setattr(node, field, changed(getattr(node, field), is_name))
        return tuple(map(changed, node)) if type(node) is tuple else node

    result = changed(tree) if items else tree
    assert isinstance(result, nodes.Expression)
    return result
