"""A ruleset as JSON data, from which a host can build its own interface.

`models.description` gives the shape. Whatever the ruleset writes as an expression becomes a
formula: its `text`, with its `value` where that is the same in every game.
"""

from collections.abc import Iterable, Iterator
from typing import Any

from rulewright.api.charts import Chart, charts
from rulewright.api.shapes import shape_of
from rulewright.checker import checked
from rulewright.checker.moves import range_ends
from rulewright.checker.program import (
    Ability,
    Deck,
    Declared,
    Enum,
    Family,
    Field,
    Kind,
    Option,
    Parameter,
    Preset,
    Program,
    Record,
    Routine,
    Row,
    Trigger,
)
from rulewright.checker.types import Type
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Span
from rulewright.sheets.fixed import VARIES, fixed_json, fixed_value
from rulewright.sheets.keys import members
from rulewright.syntax import nodes
from rulewright.values.entities import fields_in
from rulewright.values.export import Exported

Data = dict[str, Any]


def describe(machine: Machine) -> Data:
    program, say = machine.program, _Describer(machine)
    enums, routines = program.all(Enum), program.all(Routine)
    return {
        "title": program.title,
        "documentation": program.documentation,
        "details": dict(program.details),
        "periods": [
            _heading(period) | {"covers": [p for p in program.periods if p in period.covers]}
            for period in program.periods.values()
        ],
        "options": [say.option(o) for o in program.all(Option) if o.word == "option"],
        "constants": [say.option(o) for o in program.all(Option) if o.word != "option"],
        "enums": [say.enum(enum) for enum in enums if not enum.lookup],
        "bands": [say.enum(enum) for enum in enums if enum.lookup],
        "tables": [say.table(table) for table in routines if table.word == "table"],
        "records": [
            _heading(record) | {"fields": say.parameters(record.parameters)}
            for record in program.all(Record)
        ],
        "decks": [say.deck(deck) for deck in program.all(Deck)],
        "fields": [say.field(member) for member in program.table_members.values()],
        "kinds": [say.kind(kind) for kind in program.all(Kind)],
        "presets": [say.preset(preset) for preset in program.all(Preset)],
        "actions": [say.routine(routine) for routine in routines if routine.word == "action"],
        "functions": [say.routine(routine) for routine in routines if routine.word == "function"],
        "abilities": [say.ability(ability) for ability in program.all(Ability)],
        "charts": list(map(_chart, (c.node for c in program.charts.values()), charts(machine))),
        "assumptions": list(_assumptions(program)),
    }


def _chart(node: nodes.Chart, chart: Chart) -> Data:
    written = node.span._replace(start=node.heading.span.end)
    cases = [case._asdict() for case in chart.cases]
    text = _text(written).strip(": ")
    return {"name": node.heading.name.text} | chart._asdict() | {"text": text, "cases": cases}


def _heading(declared: Declared) -> Data:
    return {
        "name": declared.name,
        "label": declared.label,
        "documentation": declared.documentation,
        "assumed": declared.assumed,
    }


def _typed(of: Type) -> Data:
    return {"type": str(of), "shape": shape_of(of)}


def _text(span: Span) -> str:
    return " ".join(line.strip() for line in span.text.split("\n"))


def _name(declared: Declared | None) -> str | None:
    return declared.name if declared else None


class _Describer:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine

    def formula(self, expression: checked.Expression | None) -> Data | None:
        if expression is None:
            return None
        value = fixed_json(self._machine, expression.type, fixed_value(self._machine, expression))
        return {"text": _text(expression.span)} | ({} if value is VARIES else {"value": value})

    def _value(self, option: Option) -> Exported:
        value = fixed_json(self._machine, option.type, self._machine.constants[option])
        return _text(option.value.span) if value is VARIES else value

    def option(self, option: Option) -> Data:
        assert isinstance(option.node, nodes.Option)
        return _heading(option) | {
            **_typed(option.type),
            "value": self._value(option),
            "text": _text(option.node.value.span),
        }

    def enum(self, enum: Enum) -> Data:
        data = _heading(enum) | {"labels": [_heading(label) for label in enum.labels.values()]}
        if enum.face:
            dice = enum.face.dice.items()
            sides = {name: [die.faces[n] for n in die.sides] for name, die in dice}
            data["symbols"] = enum.face.symbols.name
            data["faces"] = {
                name: [{"symbols": list(face.symbols), "number": face.number} for face in faces]
                for name, faces in sides.items()
            }
        return data | ({"rows": list(map(self._row, enum.lookup.rows))} if enum.lookup else {})

    def _row(self, row: Row) -> Data:
        keys = [{"low": self.formula(low), "high": self.formula(high)} for low, high in row.bounds]
        return {"keys": keys, "result": self.formula(row.value)}

    def table(self, table: Routine) -> Data:
        rows = list(map(self._row, table.rows))
        return self.routine(table) | {"dice": self.formula(table.dice), "rows": rows}

    def deck(self, deck: Deck) -> Data:
        return _heading(deck) | {**_typed(deck.card_type), "cards": self._value(deck.cards)}

    def parameters(self, parameters: Iterable[Parameter]) -> list[Data]:
        return [
            _heading(p) | {**_typed(p.type), "default": self.formula(p.default)} | self._lawful(p)
            for p in parameters
        ]

    def _lawful(self, parameter: Parameter) -> Data:
        low, high = ends = range_ends(parameter.values) or (None, None)
        values = None if any(ends) else self.formula(parameter.values)
        return {"minimum": self.formula(low), "maximum": self.formula(high), "values": values}

    def field(self, member: Field | Family, kind: Kind | None = None) -> Data:
        fields = [field.as_in(kind) for field in fields_in(member)]
        field = fields[0]

        def shared(formulas: Iterable[checked.Expression | None]) -> Data | None:
            first, *others = map(self.formula, formulas)
            return {"text": first["text"]} if first and any(o != first for o in others) else first

        return _heading(member) | {
            "form": field.form,
            **_typed(field.type),
            "each": member.enum.name if isinstance(member, Family) else None,
            "secret": field.secret,
            "minimum": shared(field.low for field in fields),
            "maximum": shared(field.high for field in fields),
            "rungs": self._value(field.rungs) if field.rungs else None,
            "default": shared(field.value for field in fields),
            "resets": _name(field.resets),
        }

    def _requirements(self, lines: Iterable[checked.Statement]) -> list[Data]:
        return [
            {
                "strength": line.strength,
                "condition": _text(line.condition.span),
                "message": None if line.message.span == line.span else _quoted(line.message.span),
            }
            for line in lines
            if isinstance(line, checked.Require)
        ]

    def _guards(self, lines: checked.Block) -> Data:
        costs = [
            {"amount": self.formula(line.amount), "place": _text(line.place.span)}
            for line in lines
            if isinstance(line, checked.Cost)
        ]
        return {"costs": costs, "requirements": self._requirements(lines)}

    def kind(self, kind: Kind) -> Data:
        lineage = kind.lineage
        return _heading(kind) | {
            "parent": _name(kind.parent),
            "fields": [self.field(member, kind) for member in members(kind)],
            "has": [a.name for k in lineage for a in k.abilities if a.word != "rule"],
            "gets": [line for k in lineage for line in self._conferrals(k)],
            "requirements": self._requirements(line for k in lineage for line in k.requirements),
        }

    def _conferrals(self, source: Kind | Ability) -> list[str]:
        lines = (line for line in self._machine.program.conferrals if line.source is source)
        return [_text(line.span).split(maxsplit=1)[-1] for line in lines]

    def preset(self, preset: Preset) -> Data:
        return _heading(preset) | {
            "kind": preset.kind.name,
            "values": {field.name: self.formula(value) for field, value in preset.values.items()},
            "has": [ability.name for ability in preset.abilities],
            "exempt": preset.exempt,
        }

    def _signature(self, routine: Routine) -> Data:
        returns = str(routine.returns)
        return {
            "parameters": self.parameters(routine.parameters[1 if routine.ability else 0 :]),
            "returns": None if returns == "nothing" else returns,
            "returns_shape": None if returns == "nothing" else shape_of(routine.returns),
            "access": routine.access,
        } | self._guards(routine.guards[sum(bool(p.values) for p in routine.parameters) :])

    def routine(self, routine: Routine) -> Data:
        return _heading(routine) | self._signature(routine)

    def ability(self, ability: Ability) -> Data:
        assert isinstance(ability.node, nodes.Ability)
        return _heading(ability) | {
            "form": ability.word,
            "owner": _name(ability.owner),
            "parameters": self.parameters(ability.parameters),
            "uses": self.formula(ability.uses),
            "per": _name(ability.per),
            "stacks": ability.stacks,
            "modifies": [
                _text(clause.span).removeprefix("modifies").strip()
                for clause in ability.node.clauses
                if isinstance(clause, nodes.Modifies)
            ],
            "brings": self._conferrals(ability),
            "triggers": [self._trigger(trigger) for trigger in ability.triggers],
            "use": self._signature(ability.routine) if ability.routine else None,
        }

    def _trigger(self, trigger: Trigger) -> Data:
        return {
            "timing": trigger.timing,
            "subject": trigger.subject.name,
            "when": _text(trigger.condition.span) if trigger.condition else None,
            "optional": trigger.optional is not None,
            "priority": trigger.priority,
        } | self._guards(trigger.guards)


def _quoted(span: Span) -> str:
    return _text(span)[1:-1].strip()


def _assumptions(program: Program) -> Iterator[Data]:
    """Each `assumed` line in force, in the order written: what is overridden assumes nothing."""
    in_force = [*program.names.values(), *program.replaced, *program.fields]
    standing = {d.node.heading for d in in_force if isinstance(d.node, nodes.Named)}
    standing.update(chart.node.heading for chart in program.charts.values())
    for file in program.files:
        pending: list[tuple[nodes.Tree, tuple[str, ...]]] = [(file, ())]
        while pending:
            node, owners = pending.pop()
            is_named = isinstance(node, nodes.Named | nodes.Chart)
            heading = getattr(node, "heading", node)
            if is_named and heading not in standing and not getattr(node, "extends", False):
                continue
            if isinstance(heading, nodes.Heading):
                owners = (*owners, heading.name.text)
            if reason := getattr(heading, "assumed", None):
                assert isinstance(heading, nodes.Node)
                subject = ".".join(owners)
                if not isinstance(heading, nodes.Heading):
                    subject += f" ({heading.span.text.partition(chr(10))[0].strip()})"
                place = {"path": heading.span.source.path, "line": heading.span.line}
                yield {"subject": subject, "reason": reason} | place
            pending += [(part, owners) for part in node.children()[::-1] if part is not heading]
