"""The parts of a rule file that tests can reach, and those that they did not."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from rulewright.checker import checked
from rulewright.checker.program import Ability, Program, Routine, Trigger
from rulewright.diagnostics import Span, shortened
from rulewright.lints.survey import Survey, Unit, inside


class Part(NamedTuple):
    """`mark` is what a running machine records. Missing the part misses all in `extent`."""

    mark: Span
    extent: Span
    title: str

    @property
    def line(self) -> int:
        return self.extent.line


class Coverage(NamedTuple):
    reached: int
    total: int
    #: In order of place. What lies inside a missed part is not listed again.
    missed: list[Part]

    def to_json(self) -> dict[str, object]:
        missed = [{"title": part.title, "line": part.line} for part in self.missed]
        return {"reached": self.reached, "total": self.total, "missed": missed}


def coverage(program: Program, was_reached: Callable[[Span], bool]) -> Coverage:
    """Counts the rows, triggers, modifiers, lines and branches of the ruleset's own file."""
    parts: dict[Span, Part] = {}
    for part in _parts(Survey(program, None)):
        if part.mark.source is program.span.source:
            parts.setdefault(part.mark, part)
    unreached = [part for part in parts.values() if not was_reached(part.mark)]
    missed: list[Part] = []
    widest: Span | None = None
    for part in sorted(unreached, key=lambda part: (part.extent.start, -part.extent.end)):
        if widest is None or not inside(part.mark, widest):
            missed.append(part)
            widest = part.extent
    return Coverage(len(parts) - len(unreached), len(parts), missed)


def _parts(survey: Survey) -> Iterator[Part]:
    for table in survey.tables:
        for row in table.rows:
            if isinstance(row.value, checked.Constant) and table.word == "bands":
                yield Part(row.span, row.span, f"the band `{row.value.value}` of `{table}`")
            else:
                yield Part(row.span, row.span, f"the row `{_quoted(row.span)}` of `{table}`")
    for field in survey.program.fields:
        for ability, _, value, *_ in field.modifiers:
            yield Part(value.span, value.span, f"the modifier of {ability.word} `{ability}`")
    for unit in survey.units:
        if not unit.is_test:
            yield from _in_unit(unit)


def _in_unit(unit: Unit) -> Iterator[Part]:
    owner = unit.owner
    if isinstance(owner, Trigger):
        name = owner.ability.name
        title = f"{owner.ability.word} `{name}`, on `{_quoted(owner.span)}`"
        end = max([owner.span.end, *(line.span.end for line in owner.body)])
        yield Part(owner.span, owner.span._replace(end=end), title)
        yield from _block(owner.body, f"the effect of `{name}`")
    else:
        name = owner.name
        routine = owner.routine if isinstance(owner, Ability) else owner
        if isinstance(routine, Routine) and routine.word != "table":
            yield from _block(routine.body, f"{routine.word} `{name}`", routine.span)
    for node in unit.nodes:
        match node:
            case checked.If():
                for branch in node.branches:
                    yield from _block(
                        branch.body, f"`if {_quoted(branch.condition.span)}` in `{name}`"
                    )
                yield from _block(node.otherwise, f"an `else` in `{name}`")
            case checked.While() | checked.For():
                yield from _block(node.body, f"a loop's body in `{name}`")
            case checked.Statement():
                yield from _block(checked.block_of(node), f"a block in `{name}`")
            case checked.Conditional() if node.condition.span != node.span:
                for arm in (node.then, node.otherwise):
                    yield Part(arm.span, arm.span, f"the value `{_quoted(arm.span)}` in `{name}`")


def _block(body: checked.Block, title: str, heading: Span | None = None) -> Iterator[Part]:
    """A line that is missed takes the rest of its block with it."""
    for position, line in enumerate(body):
        start = heading if heading and position == 0 else line.span
        extent = start._replace(end=max(start.end, body[-1].span.end))
        yield Part(line.span, extent, f"`{_quoted(line.span)}` in {title}" if position else title)


def _quoted(span: Span) -> str:
    text = span.source.text[span.start : min(span.end, span.start + 61)].partition("\n")[0]
    return shortened(text)
