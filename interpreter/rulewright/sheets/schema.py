"""The JSON Schema of one kind's sheets.

A range that moves with other fields, dice notation and `require` lines are beyond a schema: they
are told in descriptions, and checked by making the entity.
"""

from collections.abc import Sequence
from typing import Any
from urllib.parse import quote

from rulewright.checker.program import Declared, Enum, Family, Field, Kind, Preset, Record
from rulewright.checker.types import (
    BOOL,
    BOXES,
    DICE,
    INT,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    Maybe,
    PresetOf,
    Type,
)
from rulewright.codegen.machine import Machine
from rulewright.sheets import keys
from rulewright.sheets.fixed import (
    VARIES,
    fixed_bounds,
    fixed_json,
    fixed_value,
    needs_value,
    usual_start,
)
from rulewright.values.entities import LONGEST_NAME

Schema = dict[str, Any]

_SIZES: Schema = {"type": "array", "items": {"type": "integer", "minimum": 1}}
_SIMPLE: dict[Type, Schema] = {
    INT: {"type": "integer"},
    ROLL: {"type": "integer"},
    BOOL: {"type": "boolean"},
    TEXT: {"type": "string"},
    DICE: {"type": ["string", "integer"], "examples": ["2d6 + 1"]},
    NUMBER: {"type": ["number", "string"], "pattern": r"^[-+]?[0-9]+([./][0-9]+)?$"},
    BOXES: {
        **_SIZES,
        "type": ["array", "object"],
        "properties": {"free": _SIZES, "ticked": _SIZES},
        "minProperties": 1,
        "additionalProperties": False,
    },
}


def sheet_schema(machine: Machine, kind: Kind) -> Schema:
    builder = _Builder(machine)
    presets = keys.presets_of(machine.program, kind)
    own = {
        "name": {"type": "string", "pattern": r"\S", "maxLength": LONGEST_NAME},
        "kind": {"const": kind.name},
        "preset": _described(_choice(presets), "The preset whose values it starts from."),
        "has": {
            "description": "Its abilities, besides those of its kind and its preset. "
            "One that stacks is listed once for each time that it is held.",
            "type": "array",
            "items": _choice(machine.program.holdable(kind)),
        },
        "exempt": {
            "description": "Why it goes against the ruleset's advice.",
            "type": "string",
            "pattern": r"\S",
        },
        "current": {
            "description": "Values that play has moved from where they started.",
            **_closed(builder.fields(kind, starting=False)),
        },
    }
    properties = {word: own[word] for word in own if not kind.member(word)}
    properties |= builder.fields(kind, starting=True)
    properties |= {f"${word}": own[word] for word in own if kind.member(word)}
    schema: Schema = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": kind.label or kind.name,
        **_notes(kind, title=False),
        **_closed({**properties, "$schema": {"type": "string"}}),
    }
    for word in own:
        if not kind.member(word):
            schema["patternProperties"][rf"^\${word}$"] = {"$ref": f"#/properties/{word}"}
    if needed := [field.name for field in kind.fields if needs_value(field) and not field.family]:
        other_sources = dict.fromkeys([keys.key_for(kind, "preset"), "$preset"])
        schema["anyOf"] = [{"required": needed}, *({"required": [key]} for key in other_sources)]
    return schema | ({"$defs": builder.records} if builder.records else {})


def _closed(properties: Schema) -> Schema:
    return {
        "type": "object",
        "properties": properties,
        "patternProperties": {"^#": {}},
        "additionalProperties": False,
    }


def _notes(declared: Declared, *, title: bool = True) -> Schema:
    notes = {"title": title and declared.label, "description": declared.documentation}
    return {key: text for key, text in notes.items() if text}


def _described(schema: Schema, sentence: str) -> Schema:
    before = schema.get("description")
    return schema | {"description": f"{before}\n{sentence}" if before else sentence}


def _choice(options: Sequence[Declared]) -> Schema:
    schema: Schema = {"enum": [option.name for option in options]}
    if any(option.label or option.documentation for option in options):
        # Editors show these beside each choice.
        schema["enumDescriptions"] = [
            ": ".join(filter(None, (option.label, option.documentation))) for option in options
        ]
    return schema


class _Builder:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.records: dict[str, Schema] = {}

    def fields(self, kind: Kind, *, starting: bool) -> Schema:
        properties = {}
        for member in keys.members(kind):
            if isinstance(member, Family):
                each = {
                    label: self._field(field.as_in(kind), starting)
                    | _notes(member.enum.labels[label])
                    for label, field in member.fields.items()
                    if field.form != "derived"
                }
                if each:
                    properties[member.name] = _notes(member) | _closed(each)
                    properties |= {member.fields[label].name: each[label] for label in each}
            elif member.form != "derived":
                properties[member.name] = self._field(member.as_in(kind), starting)
        return properties

    def _field(self, field: Field, starting: bool) -> Schema:
        machine = self._machine
        schema = _notes(field) | (self._ladder(field) or self._type(field.type))
        if field.type is BOXES and starting:
            schema["properties"] = {"free": _SIZES, "ticked": {"const": []}}
        low, high = fixed_bounds(machine, field)
        schema |= {
            key: end for key, end in (("minimum", low), ("maximum", high)) if end is not None
        }
        if field.low and field.high and None in (low, high):
            schema = _described(schema, f"From {field.low.span.text} to {field.high.span.text}.")
        start = fixed_value(machine, field.value) if field.value else usual_start(machine, field)
        default = fixed_json(machine, field.value.type if field.value else field.type, start)
        return schema | ({"default": default} if starting and default is not VARIES else {})

    def _ladder(self, field: Field) -> Schema | None:
        if not field.rungs or field.type is NUMBER or isinstance(field.type, Record):
            return None  # Numbers and records can be spelt in too many ways to list.
        rungs = fixed_json(self._machine, field.rungs.type, self._machine.constants[field.rungs])
        if rungs is VARIES:
            return None
        if field.type is DICE:
            tight = [rung.replace(" ", "") for rung in rungs]
            rungs += tight + [f"1{rung}" for rung in rungs + tight if rung.startswith("d")]
            rungs = list(dict.fromkeys(rungs + [int(rung) for rung in tight if rung.isdigit()]))
        return {"enum": rungs}

    def _type(self, of: Type) -> Schema:
        if isinstance(of, Maybe):
            return {"anyOf": [self._type(of.item), {"type": "null"}]}
        if isinstance(of, ListOf):
            return {"type": "array", "items": self._type(of.item)}
        if isinstance(of, Enum):
            return _choice(list(of.labels.values()))
        if isinstance(of, PresetOf):
            presets = self._machine.program.all(Preset)
            return _choice([preset for preset in presets if of.item.accepts(preset.kind)])
        if isinstance(of, Record):
            return self._record(of)
        return dict(_SIMPLE.get(of, {"type": "string"}))  # An entity goes by its name.

    def _record(self, record: Record) -> Schema:
        if record.name not in self.records:
            schema = self.records[record.name] = _notes(record)
            schema |= {
                "type": "object",
                "properties": {p.name: _notes(p) | self._type(p.type) for p in record.parameters},
                "required": [p.name for p in record.parameters if not p.default],
                "additionalProperties": False,
            }
        return {"$ref": f"#/$defs/{quote(record.name)}"}
