"""Small changes that any ruleset might be given, and values through which they might show."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulewright.checker import checked
from rulewright.checker.program import Declared, Enum, Kind, Option, Preset, Program, Routine
from rulewright.checker.types import BOOL, DICE, INT, NUMBER, ROLL, Type
from rulewright.diagnostics import Span
from rulewright.syntax import nodes


class Change(NamedTuple):
    """`new` takes the place of `span`, which lies in the declaration."""

    declared: Declared
    span: Span
    new: str

    @property
    def override(self) -> str:
        declared, text = self.declared, self.span.source.text
        before = text[declared.span.start : self.span.start]
        after = text[self.span.end : declared.node.span.end]
        return f"override {declared.word} {before}{self.new}{after}"


class Probe(NamedTuple):
    """An expression with one value, and the query whose odds it sums up, if there is one."""

    text: str
    query: str | None = None


def changes(program: Program) -> Iterator[Change]:
    """The likeliest house rules first: options that show on a sheet, other values, then dice."""
    values = sorted(
        program.all(Option), key=lambda o: (o.word != "option", not sheet_probes(program, o))
    )
    rules = [*program.all(Routine), *program.all(Enum)]
    for declared in [*values, *rules]:
        for node in nodes.walk(declared.node):
            if isinstance(node, nodes.DiceTerm):
                yield Change(declared, node.span, _bigger(node.span.text))
        if isinstance(declared, Option):
            yield from _nudges(declared)
    for declared in rules:
        yield from _nudges(declared)


def _bigger(dice: str) -> str:
    """The next die in a player's bag, where there is one, or else a bonus."""
    if found := re.match(r"(.*?[dD])(4|6|8|10)(?![0-9])", dice):
        return f"{found[1]}{int(found[2]) + 2}{dice[found.end() :]}"
    return f"({dice} + 1)"


def _nudges(declared: Declared) -> Iterator[Change]:
    for node in nodes.walk(declared.node):
        if isinstance(node, nodes.Number) and re.fullmatch("[0-9]{1,9}", node.span.text):
            yield Change(declared, node.span, str(node.value + 1))
        elif isinstance(node, nodes.Constant) and node.value is not None:
            yield Change(declared, node.span, "false" if node.value else "true")


def sheet_probes(program: Program, option: Option) -> list[Probe]:
    """The fields of presets whose start or maximum the option gives."""

    def reads(expression: checked.Expression | None) -> bool:
        parts = nodes.walk(expression) if expression else ()
        return any(isinstance(part, checked.Shared) and part.option is option for part in parts)

    return [
        Probe(form.format(f"{preset}.{field}"))
        for preset in program.all(Preset)
        for field in preset.kind.fields
        for form, expression in (("{}", field.value), ("maximum({})", field.high))
        if field.type is INT and not field.family and reads(expression)
    ]


def value_probe(option: Option) -> Probe:
    return Probe(f"mean({option})", option.name) if option.type is DICE else Probe(option.name)


def odds_probes(program: Program) -> Iterator[Probe]:
    """The odds that the ruleset's own tests ask for, then those of its rules with plain values."""
    for node in nodes.walk(*(test.node for test in program.tests)):
        match node:
            case nodes.Call(callee=nodes.Name(text="chance" | "mean"), arguments=[asked]):
                if "\n" not in node.span.text:
                    yield Probe(node.span.text, asked.span.text)
    for routine in program.all(Routine):
        values = [_sample(program, p.type) for p in routine.parameters if not p.has_default]
        if None in values:
            continue
        call = f"{routine}({', '.join(map(str, values))})"
        call = f"roll {routine}" if routine.dice else call
        if isinstance(enum := routine.returns, Enum):
            yield Probe(f"chance({call} == {enum}.{list(enum.labels)[-1]})", call)
        elif routine.returns is BOOL:
            yield Probe(f"chance({call})", call)
        elif routine.returns in (INT, NUMBER, ROLL, DICE):
            yield Probe(f"mean({call})", call)


def _sample(program: Program, wanted: Type) -> str | None:
    if isinstance(wanted, Enum):
        return f"{wanted}.{next(iter(wanted.labels))}"
    if isinstance(wanted, Kind):
        presets = (preset.name for preset in program.all(Preset) if wanted.accepts(preset.kind))
        return next(presets, f"new {wanted}")
    plain: dict[Type, str] = {INT: "2", NUMBER: "2", BOOL: "false", DICE: "1d6"}
    return plain.get(wanted)
