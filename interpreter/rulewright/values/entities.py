"""What an entity's row holds: its kind, its fields and its inborn abilities."""

from rulewright.checker.program import Ability, Family, Field, Kind, Preset, Program
from rulewright.values.state import KIND, Row

LONGEST_NAME = 200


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
