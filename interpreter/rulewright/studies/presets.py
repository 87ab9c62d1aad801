"""Tells a preset's one entity from its copies, where a study varies one of its fields."""

from collections.abc import Collection, Iterator

from rulewright.api.argument_names import worded
from rulewright.checker import checked
from rulewright.checker.checked import Variable
from rulewright.checker.program import Ability, Field, Preset, Program, Routine
from rulewright.checker.starts import Start, starting_code
from rulewright.checker.types import ListOf, PresetOf, present
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic, Span
from rulewright.syntax import nodes


def start_of(program: Program, place: nodes.Expression) -> Start | None:
    """For `Orc.attack`, `Orc[attack]` and `Orc.die[wits]`."""
    match place:
        case nodes.Attribute(owner=nodes.Name(text=owner), name=member):
            start = Start(owner, member.text)
        case nodes.Index(owner=nodes.Name(text=owner), key=nodes.Name(text=label)):
            start = Start(owner, label)
        case nodes.Index(
            owner=nodes.Attribute(owner=nodes.Name(text=owner), name=member),
            key=nodes.Name(text=label) | nodes.Attribute(name=nodes.Name(text=label)),
        ):
            start = Start(owner, member.text, label)
        case _:
            return None
    return start if start.fields(program) else None


def cast_of(query: Routine) -> dict[str, Variable]:
    """The presets that a query makes one entity of, by naming them."""
    lines = (line for line in query.body if isinstance(line, checked.Set))
    return {
        line.variable.name: line.variable
        for line in lines
        if isinstance(line.value, checked.Spawn) and line.span == line.variable.span
    }


def may_copy(machine: Machine, query: Routine, name: str) -> bool:
    """Whether the query, or a rule that it may set off, names the preset or one based on it."""
    program, dependencies = machine.program, machine.dependencies
    roots: list[checked.Checked] = [*query.body]
    roots += (line for a in program.all(Ability) for t in a.triggers for line in t.body)
    roots += (code for starts in dependencies.starts.values() for code in starts)
    roots += (line for r in program.routines if r.word != "action" for line in r.body)
    named: set[str] = set()
    for node in dependencies.reached(roots):
        if isinstance(node, checked.Constant) and node.value:
            of = present(node.type)
            if isinstance(of, PresetOf):
                named.add(node.value)
            elif isinstance(of, ListOf) and isinstance(present(of.item), PresetOf):
                named.update(filter(None, node.value))
    return any(name in _lineage(program, each) for each in named)


def _lineage(program: Program, name: str) -> Iterator[str]:
    while (preset := program.names.get(name)) and isinstance(preset.node, nodes.Preset):
        yield name
        yield from (followed for followed, *_ in preset.node.follows)
        name = preset.node.base.text


def unused(start: Start, span: Span) -> Diagnostic:
    message = f"this query makes no `{start.preset}`, so varying `{start}` changes nothing"
    hint = f"Name `{start.preset}` in the query, or vary something that it uses."
    return Diagnostic("not-varied", message, span, hint, "warning")


def left_behind(
    machine: Machine, start: Start, varied: Collection[Start], span: Span
) -> Iterator[Diagnostic]:
    """Warns of the fields that started from one that is assigned afterwards."""
    program = machine.program
    assigned = {pair for other in varied for pair in other.fields(program)}

    def starts_from(preset: Preset, field: Field, read: Field) -> bool:
        code = starting_code(preset, field)
        if not code or field.form == "derived" or (preset, field) in assigned:
            return False
        sources = machine.dependencies.graph([code])
        return any(s.declared is read and s.aspect not in ("minimum", "maximum") for s in sources)

    for preset, read in start.fields(program):
        if stale := [f"`{f}`" for f in preset.kind.fields if starts_from(preset, f, read)]:
            message = f"`{start}` is changed after {', '.join(stale)} has started from it"
            way = worded("put it in `vary_preset`", f"write `--vary-preset {start}=...`")
            hint = f"To have that start from each value, {way}."
            yield Diagnostic("not-varied", message, span, hint, "warning")
