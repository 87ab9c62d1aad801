"""What lets one file build on another: `extend enum`, `table` or `preset`, and `replaced`."""

from collections.abc import Iterator, Mapping
from copy import copy
from itertools import pairwise

from rulewright.checker import checked
from rulewright.checker.program import Declared, Program
from rulewright.checker.scope import Checker, Problem, Skipped, article
from rulewright.checker.starts import with_lines
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.graphs import reachable
from rulewright.syntax import nodes
from rulewright.syntax.names import uses

#: In an override, what it takes the place of.
REPLACED = "replaced"

Extension = nodes.Enum | nodes.Table | nodes.Preset


def extend(checker: Checker, named: dict[str, nodes.Named], node: Extension) -> None:
    """Adds to the declaration that stands. A table tries the newer rows first."""
    name, word = node.heading.name, type(node).__name__.lower()
    if node.heading.override:
        hint = f"Write `extend {word}` to add to it, or `override {word}` to replace it."
        raise Problem("bad-override", name.span, "this cannot both override and extend", hint)
    if (whole := copy(named.get(name.text))) is None:
        known = [other for other, found in named.items() if type(found) is type(node)]
        checker.unknown(name, f"there is no {word} called `{name.text}` to extend", known)
    if isinstance(whole, nodes.Enum) and isinstance(node, nodes.Enum):
        whole.labels += node.labels
    elif isinstance(whole, nodes.Table) and isinstance(node, nodes.Table):
        if node.dice and whole.keys:
            message = f"`{name.text}` is looked up by keys, so it has no dice to change"
            raise Problem("bad-override", node.dice.span, message, "Leave out `on` and the dice.")
        takes_rest = any(map(_is_otherwise, node.rows))
        kept = [row for row in whole.rows if not (takes_rest and _is_otherwise(row))]
        whole.rows, whole.dice = (*node.rows, *kept), node.dice or whole.dice
    elif isinstance(whole, nodes.Preset) and isinstance(node, nodes.Preset):
        whole.members = with_lines(whole.members, node.members)
    else:
        message = f"`{name.text}` is not {article(word)}, so `extend {word}` cannot add to it"
        raise Problem("bad-override", name.span, message, "To replace it, write `override`.")
    named[name.text] = whole
    checker.program.extensions.append(node)


def _is_otherwise(row: nodes.Row) -> bool:
    return not any(pattern.low or pattern.high for pattern in row.patterns)


def _holds(outer: Span, inner: Span) -> bool:
    return outer.source is inner.source and outer.start <= inner.start < outer.end


def extension_at(program: Program, span: Span) -> Extension | None:
    return next((node for node in program.extensions if _holds(node.span, span)), None)


def says_replaced(program: Program, node: nodes.Node) -> bool:
    """Whether it uses what it replaces. A ruleset's own `replaced` comes first."""
    if REPLACED in program.names:
        return False
    if isinstance(node, nodes.Option):
        return REPLACED not in program.labels and any(uses(node.value, REPLACED))
    return isinstance(node, nodes.Routine | nodes.Table) and _calls_replaced(node)


def _calls_replaced(node: nodes.Node) -> bool:
    callees = (call.callee for call in checked.every(nodes.Call, node))
    return any(isinstance(callee, nodes.Name) and callee.text == REPLACED for callee in callees)


def replaced_at(checker: Checker, callee: nodes.Name) -> Declared | None:
    """What `replaced(...)` calls here."""
    if callee.text != REPLACED or REPLACED in checker.broken_names:
        return None
    for routine in checker.program.routines:
        node = routine.node
        assert isinstance(node, nodes.Table | nodes.Routine)
        lines = node.rows if isinstance(node, nodes.Table) else node.body
        if routine.replaces and any(_holds(line.span, callee.span) for line in lines):
            return routine.replaces
    if checker.incomplete:
        raise Skipped
    hint = "It works in the lines of an `override action`, `override function` or `override table`."
    raise Problem("unknown-name", callee.span, "nothing is replaced here", hint)


def clashes(files: list[nodes.File], used: Mapping[nodes.Use, Source]) -> Iterator[Diagnostic]:
    """Warns where one used file's override undoes another's, of which it knows nothing."""
    lines = {
        file.span.source: [n for n in file.declarations if isinstance(n, nodes.Use) and n in used]
        for file in files
    }
    graph = {source: [used[line] for line in its] for source, its in lines.items()}
    reach = {source: reachable([source], lambda s: graph.get(s, [])) for source in graph}
    standing: dict[str, list[nodes.Heading]] = {}
    for file in files:
        for name, heading, keeps in _overrides(file):
            # A file has the last word over those that it uses.
            earlier = standing.get(name, [])
            others = [h for h in earlier if h.span.source not in reach[file.span.source]]
            standing[name] = [*others[: -1 if keeps else None], heading]
    for name, headings in standing.items():
        for loser, winner in pairwise(headings):
            first, second = loser.span.source, winner.span.source
            line = next(n for n in lines[files[-1].span.source] if second in reach[used[n]])
            message = f"{first.path} and {second.path} both override {name}: only the last counts"
            hint = "Override it in this file to settle it, or put the one that you want last."
            notes = (f"the one at {winner.span} replaces the one at {loser.span}",)
            yield Diagnostic("override-clash", message, line.span, hint, "warning", notes=notes)


def _overrides(file: nodes.File) -> Iterator[tuple[str, nodes.Heading, bool]]:
    """Each one's name in messages, its heading, and whether it builds on what it replaces."""
    for node in file.declarations:
        if isinstance(node, nodes.Chart) and node.heading.override:
            yield f'the chart "{node.heading.name.text}"', node.heading, False
        elif isinstance(node, nodes.Kind) and node.extends:
            for field in node.members:
                if isinstance(field, nodes.Field) and field.heading.override:
                    name = f"`{node.heading.name.text}.{field.heading.name.text}`"
                    yield name, field.heading, False
        elif isinstance(node, nodes.Named) and node.heading.override:
            is_read = isinstance(node, nodes.Option) and any(uses(node.value, REPLACED))
            yield f"`{node.heading.name.text}`", node.heading, is_read or _calls_replaced(node)
