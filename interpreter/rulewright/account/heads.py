"""How a line names a move: in its author's words, or else by its label and its arguments."""

from rulewright.account.events import named_entity, sentence
from rulewright.account.facts import Call
from rulewright.account.lines import Named, Target
from rulewright.account.reader import Reader
from rulewright.checker.checked import Constant, Shared
from rulewright.checker.program import Parameter, Routine, Trigger
from rulewright.checker.types import BOOL, DICE, INT, NUMBER, ROLL, ListOf, present, takes_entity
from rulewright.values.display import show
from rulewright.values.state import Value


def entities_of(reader: Reader, call: Call) -> list[int]:
    """Those that it is given. The first is who makes it."""
    if isinstance(call.subject, Trigger):
        return [call.given[0].value] if call.given[0].value else []
    return [call.given[place].value for place in _entity_places(reader, call)]


def _entity_places(reader: Reader, call: Call) -> list[int]:
    parameters = call.subject.parameters if isinstance(call.subject, Routine) else []
    return [
        place
        for place, parameter in enumerate(parameters)
        if takes_entity(parameter.type) and call.given[place].value
        if reader.knows_argument(call, place)
    ]


def _doer_place(reader: Reader, call: Call) -> int | None:
    """Where the first entity is secret, the second must not pass for it."""
    if not isinstance(call.subject, Routine):
        return 0 if call.subject and call.given[0].value else None
    places = (
        n for n, parameter in enumerate(call.subject.parameters) if takes_entity(parameter.type)
    )
    first = next(places, None)
    return first if first in _entity_places(reader, call) else None


def doer(reader: Reader, call: Call) -> Named | None:
    place = _doer_place(reader, call)
    entity = None if place is None else call.given[place].value
    return named_entity(call.state, entity, reader.language)


def move_of(reader: Reader, call: Call) -> Named:
    assert call.declared
    return Named(call.declared.name, reader.language.label(call.declared))


def titled(reader: Reader, who: Named | None, what: str) -> str:
    language = reader.language
    return language.say("{who} — {move}", who=who.label, move=what) if who else sentence(what)


def head_of(reader: Reader, call: Call, target: Target | None = None) -> str:
    """A number that the line gives as its target is not given twice."""
    if (found := reader.wording(call, "text")) and found[1].text:
        return found[1].text
    text, first = move_of(reader, call).label, _doer_place(reader, call)
    details = []
    for place, parameter in enumerate(getattr(call.subject, "parameters", ())):
        value = call.given[place].value
        if not reader.knows_argument(call, place):
            details.append("?")
        elif place != first and not _is_usual(reader, parameter, value):
            is_target = target and parameter.type in (INT, NUMBER) and value == target.value
            details += [] if is_target else [_detail(reader, call, parameter, value)]
    if details:
        has_list = any(isinstance(p.type, ListOf) for p in getattr(call.subject, "parameters", ()))
        joint = " / " if has_list else ", "
        text = reader.language.say("{move} ({details})", move=text, details=joint.join(details))
    return titled(reader, doer(reader, call), text)


def _is_usual(reader: Reader, parameter: Parameter, value: Value) -> bool:
    default = parameter.default
    if isinstance(default, Shared):
        return bool(reader.machine.constants[default.option] == value)
    if isinstance(default, Constant):
        return bool(default.value == value)
    return value is None or value is False or value == ()


def _detail(reader: Reader, call: Call, parameter: Parameter, value: Value) -> str:
    language, of = reader.language, present(parameter.type)
    if value is True:
        return language.label(parameter)
    if isinstance(of, ListOf) and value:
        return language.listed(show(call.state, of.item, item, language) for item in value)
    text = show(call.state, of, value, language)
    if of in (BOOL, INT, NUMBER, ROLL, DICE) or not value:
        return language.say("{label} {amount}", label=parameter, amount=text)
    return text
