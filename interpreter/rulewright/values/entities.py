"""What an entity's row holds: its kind, its fields and its inborn abilities."""

from rulewright.checker.program import Ability, Family, Field, Kind, Preset, Program
from rulewright.diagnostics import printable
from rulewright.values.state import KIND, Row
from rulewright.values.text import normal

LONGEST_NAME = 200
ON_NAMES = f"A name is one line of up to {LONGEST_NAME} characters, and is not `gm`."


def as_entity_name(text: str) -> str | None:
    name = normal(text).strip()
    is_fit = 0 < len(name) <= LONGEST_NAME and name != "gm" and printable(name) == name
    return name if is_fit else None


def kind_of(program: Program, row: Row) -> Kind | None:
    """None for the table."""
    kind = program.names.get(row[KIND])
    return kind if isinstance(kind, Kind) else None


def fields_of(program: Program, row: Row) -> list[Field]:
    kind = kind_of(program, row)
    return kind.fields if kind else program.table_fields


def fields_in(member: Field | Family) -> list[Field]:
    return list(member.fields.values()) if isinstance(member, Family) else [member]


def born_with(source: Kind | Preset) -> list[Ability]:
    kind, own = (source.kind, source.abilities) if isinstance(source, Preset) else (source, [])
    return list(dict.fromkeys([*(a for k in kind.lineage for a in k.abilities), *own]))
