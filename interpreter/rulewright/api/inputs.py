"""What must be filled in to take a move."""

from collections.abc import Sequence

from rulewright.api.lawful_values import candidates, is_few
from rulewright.api.session import Session
from rulewright.api.shapes import shape_of
from rulewright.checker.checked import Constant
from rulewright.checker.program import Declared, Enum, Parameter, Preset, Record
from rulewright.checker.types import ListOf, Maybe, PresetOf, Type, present
from rulewright.documents.shapes import Input
from rulewright.values.display import show
from rulewright.values.export import Exported, as_json, exported, json_form


def input_for(
    session: Session,
    name: str,
    of: Type,
    options: Sequence[Exported] | None = None,
    *,
    required: bool = True,
) -> Input:
    """`options` are its lawful values. Without them, it offers all that the type allows."""
    item = present(of)
    item = present(item.item) if isinstance(item, ListOf) else item
    declared = _declared(session, item)
    if options is None and declared is not None:
        options = list(declared)
    elif options is None and is_few(item):
        everyone = [*range(1, len(session.visible)), 0]
        options = [exported(session.visible, item, v) for v in candidates(session, item, everyone)]
    listed = None if options is None or isinstance(options, range) else as_json(list(options))
    labels = None
    if declared is not None and listed is not None and None not in listed:
        labels = [session.language.label(declared[each]) for each in listed]
    elif isinstance(item, Record) and listed:
        labels = _record_labels(session, item, listed)
    return {
        "name": name,
        "label": name,
        "shape": shape_of(of),
        "required": required,
        "argument": False,
        "options": listed,
        "labels": labels,
        "between": [options.start, options.stop - 1] if isinstance(options, range) else None,
    }


def argument_for(
    session: Session, parameter: Parameter, lawful: Sequence[Exported] | None
) -> Input:
    found = input_for(
        session, parameter.name, parameter.type, lawful, required=not parameter.default
    )
    found["label"], found["argument"] = session.language.label(parameter), True
    if isinstance(parameter.default, Constant):
        found["default"] = json_form(session.visible, parameter.type, parameter.default.value)
    return found


def _record_labels(session: Session, of: Record, records: Sequence[object]) -> list[str]:
    importer = session.importer(absent_too=True)
    values = (importer.value(Maybe(of), record, of.name) for record in records)
    return [show(session.visible, of, value, session.language) for value in values]


def _declared(session: Session, of: Type) -> dict[str, Declared] | None:
    if isinstance(of, PresetOf):
        return {p.name: p for p in session.machine.program.all(Preset) if of.item.accepts(p.kind)}
    return of.labels if isinstance(of, Enum) else None
