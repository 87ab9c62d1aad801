"""Each thing that a host can make happen in a game, as a procedure and its arguments."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from rulewright.api.names import fit_name, member_named, named
from rulewright.api.queries import Query, code_of, require_playable
from rulewright.checker import checked
from rulewright.checker.program import Ability, Family, Kind, Preset, Routine
from rulewright.checker.types import ANYONE, BOXES, NOTHING, Type
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.ir import lower
from rulewright.ir.nodes import Procedure
from rulewright.runtime.importer import Importer, other_boxes
from rulewright.values.state import Value
from rulewright.values.text import normal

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
    defaults: tuple[Value, ...] = ()
    open_places: tuple[int, ...] = ()


@dataclass(slots=True)
class Step:
    call: Call
    arguments: tuple[Value, ...]


def begin(machine: Machine) -> Step:
    return Step(Call("begin", "", machine, machine.procedure(lower.table_setting), {}), ((),))


def add(machine: Machine, kind: Kind, arguments: tuple[Value, ...]) -> Step:
    """`arguments` are those of `lower.maker`."""
    inner = machine.procedure(lower.maker_for, kind, arguments[3])
    maker = machine.procedure(lower.checked_after, inner)
    return Step(Call("add", kind.name, machine, maker, {}, kind), arguments)


def add_from(importer: Importer, source: object, name: object) -> Step:
    """`source` is a character sheet, or the name of a preset or of a kind."""
    machine, program = importer.machine, importer.machine.program
    if isinstance(source, Mapping):
        from rulewright.sheets.trial import maker_arguments

        kind, arguments = maker_arguments(machine, importer.state, source)
    else:
        sources: list[Preset | Kind] = [*program.all(Preset), *program.all(Kind)]
        found = named({each.name: each for each in sources}, source, "preset or kind")
        kind, preset = (found, None) if isinstance(found, Kind) else (found.kind, found.name)
        arguments = (preset, (), (), (), None)
    name = arguments[-1] if name is None else name
    return add(machine, kind, (*arguments[:-1], None if name is None else fit_name(name)))


def routine_named(machine: Machine, name: str) -> Routine | None:
    declared = machine.program.names.get(name)
    routine = declared.routine if isinstance(declared, Ability) else declared
    return routine if isinstance(routine, Routine) else None


def call_named(machine: Machine, name: str) -> Call:
    """An action, a function, a table, or an ability that is used on purpose."""
    program = machine.program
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
    places = {
        parameter: (place, of, f"`{parameter}` of `{name}`")
        for place, (parameter, of) in enumerate(parameters.items())
    }
    open_places = tuple(n for n, default in enumerate(defaults) if default is _NO_CONSTANT)
    call = Call("do", name, machine, procedure, parameters, routine.returns, routine)
    return call._replace(places=places, defaults=defaults, open_places=open_places)


def do(importer: Importer, call: Call, given: Mapping[str, object]) -> Step:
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


def correct(importer: Importer, entity: object, name: object, value: object) -> Step:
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
    procedure = machine.procedure(lower.correction, field)
    call = Call("correct", field.name, machine, procedure, {"entity": ANYONE, "value": field.type})
    return Step(call, (index, value))


def pass_time(
    importer: Importer, timing: Literal["start", "end"], name: object, of: object
) -> Step:
    machine = importer.machine
    period = named(machine.program.periods, name, "period")
    index = 0 if of is None else importer.value(ANYONE, of, "`of`")
    if of is not None and not index:
        hint = "Leave `of` out for everyone's."
        raise RulewrightError("`of` must be an entity", hint, code="wrong-arguments")
    who: dict[str, Type] = {"of": ANYONE} if index else {}
    inner = machine.procedure(lower.passing, timing, period, bool(index))
    procedure = machine.procedure(lower.checked_after, inner)
    return Step(Call(timing, period.name, machine, procedure, who), (index,) if index else ())


def run(query: Query, text: str) -> Step:
    machine, routine = code_of(query)
    require_playable(routine)
    procedure = machine.procedure(lower.procedure_of, routine)
    return Step(Call("run", text, machine, procedure, {}, routine.returns, routine), ())
