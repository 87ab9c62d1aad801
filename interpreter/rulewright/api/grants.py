"""A host's grant or revoke as the statement that says it, which is how a log keeps it."""

import re
from collections.abc import Mapping
from fractions import Fraction

from rulewright.api.names import ability_named, named, spellings
from rulewright.api.session import Session
from rulewright.checker.program import Ability, Enum, Record
from rulewright.checker.types import ANYONE, NUMBER, TEXT, ListOf, Type, present, takes_entity
from rulewright.errors import RulewrightError
from rulewright.values.display import fraction_text, show
from rulewright.values.state import Value
from rulewright.values.text import normal

_ESCAPES = str.maketrans({'"': '\\"', "\\": "\\\\", "\n": "\\n", "{": "{{", "}": "}}"})


def granting(
    session: Session, entity: object, name: object, arguments: Mapping[str, object], until: object
) -> str:
    ability, holder = _ability_and_holder(session, entity, name)
    parameters, given = {p.name: p for p in ability.parameters}, []
    for key, value in arguments.items():
        parameter = named(parameters, key, f"parameter of `{ability}`")
        value = session.importer().value(parameter.type, value, f"`{parameter}` of `{ability}`")
        given.append(f"{parameter.name} = {_literal(session, parameter.type, value)}")
    for parameter in ability.parameters:
        if not parameter.default and parameter.name not in map(normal, arguments):
            message = f"`{parameter}` of `{ability}` needs a value"
            hint = f"Give {parameter.type.phrase()}."
            raise RulewrightError(message, hint, code="wrong-arguments")
    listed = f"({', '.join(given)})" if given else ""
    text = f"grant {ability.name}{listed} to {holder}"
    if until is None:
        return text
    return f"{text} until end of {named(session.machine.program.periods, until, 'period').name}"


def revoking(session: Session, entity: object, name: object) -> str:
    ability, holder = _ability_and_holder(session, entity, name)
    return f"revoke {ability.name} from {holder}"


def _ability_and_holder(session: Session, entity: object, name: object) -> tuple[Ability, str]:
    ability = ability_named(session.machine.program, name)
    of = ability.owner or ANYONE
    holder = session.next_step().value(of, entity, f"the holder of `{ability}`")
    return ability, _literal(session, of, holder)


def _literal(session: Session, of: Type, value: Value) -> str:
    of = present(of)
    if value is None:
        return "none"
    if takes_entity(of):
        words = spellings(session.machine.program, session.visible)
        return next((word for word, index in words.items() if index == value), "gm")
    if isinstance(of, ListOf):
        return f"[{', '.join(_literal(session, of.item, item) for item in value)}]"
    if isinstance(of, Record):
        parts = zip(of.parameters, value, strict=True)
        return f"{of.name}({', '.join(_literal(session, p.type, part) for p, part in parts)})"
    if isinstance(of, Enum):
        return f"{of.name}.{value}" if value in session.machine.program.names else str(value)
    if of is TEXT:
        # The language has one way to end a line, and a browser's form another.
        return '"' + re.sub("\r\n?", "\n", value).translate(_ESCAPES) + '"'
    return fraction_text(Fraction(value)) if of is NUMBER else show(session.visible, of, value)
