"""Each thing that a host can make happen in a game, as a procedure and its arguments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from rulewright.api.names import as_name, kind_of, member_named, named, spellings
from rulewright.api.queries import Query
from rulewright.checker import checked, has_errors
from rulewright.checker.program import Ability, Family, Field, Kind, Routine
from rulewright.checker.types import ANYONE, BOXES, NOTHING, Type
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import suggestion
from rulewright.errors import CheckError, RulewrightError
from rulewright.ir import lower
from rulewright.ir.nodes import Procedure
from rulewright.runtime.importer import Importer, other_boxes
from rulewright.syntax import parse_statement, text_source
from rulewright.values.state import NAME, PRESENT, Row
from rulewright.values.text import brief, normal

if TYPE_CHECKING:
    from rulewright.api.ruleset import Ruleset

Word = Literal["begin", "add", "do", "correct", "start", "end", "run"]
_NO_CONSTANT = object()


class Call(NamedTuple):
    """`word` and `name` say what is called in a way that a save can hold."""

    word: Word
    name: str
    machine: Machine
    procedure: Procedure
    parameters: Mapping[str, Type]
    returns: Type = NOTHING
    routine: Routine | None = None
    #: For "do": each parameter's place, type and name in messages; the constant defaults; and the
    #: places that have none.
    places: Mapping[str, tuple[int, Type, str]] = {}
    defaults: tuple[Any, ...] = ()
    open_places: tuple[int, ...] = ()


@dataclass(slots=True)
class Step:
    call: Call
    arguments: tuple[Any, ...]


def beginning(machine: Machine) -> Step:
    return Step(Call("begin", "", machine, machine.procedure(lower.table_setting), {}), ((),))


def adding(machine: Machine, kind: Kind, arguments: tuple[Any, ...]) -> Step:
    """`arguments` are those of `lower.maker`."""
    inner = machine.procedure(lower.maker_for, kind, arguments[3])
    maker = machine.procedure(lower.checked_after, inner, len(arguments))
    return Step(Call("add", kind.name, machine, maker, {}, kind), arguments)


def routine_named(machine: Machine, name: str) -> Routine | None:
    declared = machine.program.names.get(name)
    routine = declared.routine if isinstance(declared, Ability) else declared
    return routine if isinstance(routine, Routine) else None


def call_named(ruleset: Ruleset, name: object) -> Call:
    """An action, a function, a table, or an ability that is used on purpose."""
    if type(name) is str and (call := ruleset._calls.get(name)):
        return call
    name = as_name(name, "action")
    machine, program = ruleset._machine, ruleset._program
    if isinstance(ability := program.names.get(name), Ability) and not ability.routine:
        message = f"`{name}` is not used on purpose"
        hint = "It takes effect by itself, when its trigger is heard."
        raise RulewrightError(message, hint, code="wrong-arguments")
    usable = [*program.actions, *(a.routine for a in program.all(Ability) if a.routine)]
    routine = routine_named(machine, name) or named({r.name: r for r in usable}, name, "action")
    procedure = machine.procedure(lower.procedure_of, routine)
    parameters = {parameter.name: parameter.type for parameter in routine.parameters}
    defaults = tuple(
        p.default.value if isinstance(p.default, checked.Constant) else _NO_CONSTANT
        for p in routine.parameters
    )
    call = Call("do", name, machine, procedure, parameters, routine.returns, routine)._replace(
        places={
            parameter: (place, of, f"`{parameter}` of `{name}`")
            for place, (parameter, of) in enumerate(parameters.items())
        },
        defaults=defaults,
        open_places=tuple(n for n, default in enumerate(defaults) if default is _NO_CONSTANT),
    )
    return ruleset._calls.setdefault(name, call)


def doing(call: Call, importer: Importer, given: Mapping[str, Any]) -> Step:
    values, places = list(call.defaults), call.places
    for name, value in given.items():
        place, of, what = places.get(name) or _place_of(call, name)
        values[place] = importer.value(of, value, what)
    assert call.routine
    for place in call.open_places:
        if values[place] is not _NO_CONSTANT:
            continue
        parameter = call.routine.parameters[place]
        if not parameter.default:
            message = f"`{parameter}` of `{call.name}` needs a value"
            hint = f"Give {parameter.type.phrase()}."
            raise RulewrightError(message, hint, code="wrong-arguments")
        values[place] = call.machine.evaluate(parameter.default, list(importer.state))
    return Step(call, tuple(values))


def _place_of(call: Call, name: str) -> tuple[int, Type, str]:
    if (name := normal(name)) not in call.places:
        message = f"`{call.name}` has no parameter `{name}`"
        raise RulewrightError(message, suggestion(name, call.places), code="wrong-arguments")
    return call.places[name]


def correcting(importer: Importer, entity: Any, name: object, value: Any) -> Step:
    machine = importer.machine
    index = importer.value(ANYONE, entity, "the entity to correct")
    field = member_named(machine.program, importer.state[index], name)
    if isinstance(field, Family):
        message = f"`{field}` has a value for each `{field.enum}`"
        hint = f"Name one, as in `{next(iter(field.fields.values()))}`."
        raise RulewrightError(message, hint, code="wrong-arguments")
    if field.form == "derived":
        message = f"`{field}` is worked out from other fields"
        raise RulewrightError(message, "Correct one of those.", code="wrong-arguments")
    value = importer.value(field.type, value, f"`{field}`")
    held = importer.state[index][machine.layout.fields[field]]
    if field.type is BOXES and (fault := other_boxes(value, held, f"`{field}`")):
        raise RulewrightError(*fault, code="wrong-arguments")
    return Step(_correction(machine, field), (index, value))


def _correction(machine: Machine, field: Field) -> Call:
    procedure = machine.procedure(lower.correction, field)
    return Call("correct", field.name, machine, procedure, {"entity": ANYONE, "value": field.type})


def passing(importer: Importer, timing: Literal["start", "end"], name: object, of: Any) -> Step:
    machine = importer.machine
    period = named(machine.program.periods, name, "period")
    index = 0 if of is None else importer.value(ANYONE, of, "`of`")
    if of is not None and not index:
        hint = "Leave `of` out for everyone's."
        raise RulewrightError("`of` must be an entity", hint, code="wrong-arguments")
    who: dict[str, Type] = {"of": ANYONE} if index else {}
    inner = machine.procedure(lower.passing, timing, period, bool(index))
    procedure = machine.procedure(lower.checked_after, inner, len(who))
    return Step(Call(timing, period.name, machine, procedure, who), (index,) if index else ())


def typed_query(ruleset: Ruleset, state: Sequence[Row], text: object) -> Query:
    """A statement or an expression, in which the entities in play go by their spellings."""
    if not isinstance(text, str):
        message = f'a statement is a text, such as "2d6", not {brief(text)}'
        raise RulewrightError(message, code="wrong-arguments")
    program, limits = ruleset._program, ruleset._machine.limits
    entities = {
        word: (kind, index)
        for word, index in spellings(program, state).items()
        if state[index][PRESENT] and (kind := kind_of(program, state[index]))
    }
    written = normal(text)
    key = (text, *((word, entity) for word, entity in entities.items() if word in written))
    if (query := ruleset._queries.get(key)) is None:
        tree, found = parse_statement(text_source(text, "<typed>", limits), limits)
        if tree is None or has_errors(found):
            raise _with_spelling(CheckError(found), text, entities)
        query = Query(ruleset._machine_for_query(), [tree], entities=entities)
        query.warnings[:0] = found
        ruleset._queries[key] = query
    _require_no_stranger(query._routine, state)
    return query


def _require_no_stranger(query: Routine, state: Sequence[Row]) -> None:
    """A query would make an entity of a preset that it names. In a game, that is a slip."""
    first = query.body[0]
    if isinstance(first, checked.Set) and first.variable.span == first.value.span:
        name = first.variable.name
        has_left = any(row[NAME] == name and not row[PRESENT] for row in state[1:])
        message = (
            f"{name} has left the game" if has_left else f"nobody in this game is called `{name}`"
        )
        hint = f"Add `{name}` first, or write `new {name}`."
        if has_left:
            hint = f"For another like it, write `new {name}`."
        raise RulewrightError(message, hint, first.span, code="unknown-name")


def _with_spelling(error: CheckError, text: str, words: Mapping[str, Any]) -> RulewrightError:
    for word in words:
        if "_" in word and (name := word.replace("_", " ").strip()) != word and name in text:
            message = f"the name `{name}` cannot be typed as it stands"
            return RulewrightError(message, f"Write `{word}`.", error.span, code=error.code)
    return error


def running(ruleset: Ruleset, state: Sequence[Row], text: str) -> Step:
    query = typed_query(ruleset, state, text)
    routine = query._routine
    procedure = query._machine.procedure(lower.procedure_of, routine)
    return Step(Call("run", text, query._machine, procedure, {}, routine.returns, routine), ())
