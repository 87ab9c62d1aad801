"""From a place in a file of content back to the rules."""

from rulewright.checker.loading import file_named
from rulewright.checker.program import Program
from rulewright.diagnostics import Span
from rulewright.syntax import nodes


def naming_line(program: Program, span: Span) -> Span | None:
    """The `use` or the `from` through which a cell came in. None for a place in a rule file."""
    files = [f for f in program.files if f.named_at and f.span.source is span.source]
    for file in program.files if files else ():
        for origin in map(file_named, file.declarations) if not file.named_at else ():
            if isinstance(origin, nodes.Origin) and origin.grid:
                first, last = origin.grid.span, origin.grid.lines[-1].span
                if first.source is span.source and first.start <= span.start <= last.end:
                    return origin.span
    return files[-1].named_at if files else None
