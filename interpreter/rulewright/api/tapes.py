"""A step with its draws and answers, as JSON data and back.

A tape holds bare values and places in lists. Their types are known only as the step runs, so it is
run again to write them down, and they are read as it asks for them.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, assert_never

from rulewright.api import steps
from rulewright.api.engine import Engine
from rulewright.api.names import fit_name, named
from rulewright.api.queries import measure
from rulewright.api.steps import Step
from rulewright.checker.program import Kind, Record
from rulewright.checker.types import (
    ANYONE,
    NONE,
    ROLL,
    TEXT,
    ListOf,
    Maybe,
    PresetOf,
    Type,
    Wrapper,
)
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Span
from rulewright.errors import RulewrightError
from rulewright.ir.host import Choice
from rulewright.ir.nodes import Procedure
from rulewright.rolling import Roll
from rulewright.rolling.roll import Part
from rulewright.runtime.importer import Importer
from rulewright.runtime.play import Play, Tape, Waiting
from rulewright.runtime.questions import answer_type, check_answer
from rulewright.values.equality import holds_rolls, without_terms
from rulewright.values.export import ROLL_PARTS, TERM_PARTS, saved_form
from rulewright.values.order import size
from rulewright.values.state import NAME, PLAYED, Row, State, Value

if TYPE_CHECKING:
    from rulewright.models import saves


def filled(**parts: object) -> dict[str, object]:
    """Leaves out what is empty."""
    return {name: part for name, part in parts.items() if part}


def saved_forms(
    state: Sequence[Row], parts: Iterable[tuple[str, Type]], values: Sequence[Value]
) -> dict[str, object]:
    return {name: saved_form(state, of, v) for (name, of), v in zip(parts, values, strict=True)}


class SaveImporter(Importer):
    """Reads what `saved_form` gave. Entities that have left can be named too."""

    def __init__(self, machine: Machine, state: Sequence[Row]) -> None:
        super().__init__(machine, state, self._named)
        self._indexes = {row[NAME]: index for index, row in enumerate(state)}
        #: The last entity to have joined, of those that a value has named.
        self.furthest = 0

    def _named(self, name: object) -> int | None:
        index = self._indexes.get(name) if isinstance(name, str) else None
        self.furthest = max(self.furthest, index or 0)
        return index

    def value(self, of: Type, given: object, what: str) -> Value:
        if of is NONE and given is None:
            return None
        if of is ROLL and isinstance(given, Mapping) and set(given) - {"terms"} == set(ROLL_PARTS):
            return self._roll(given, what)
        value = super().value(of, given, what)
        # Joining two texts can leave one that is not in normal form.
        return given if of is TEXT else value

    def _roll(self, given: Mapping[str, object], what: str) -> Roll:
        terms = given.get("terms", [])
        if not isinstance(terms, list) or not all(isinstance(term, Mapping) for term in terms):
            raise RulewrightError(f"the terms of {what} are not a list of terms")
        whole = Roll(*(self.value(part, given[name], what) for name, part in ROLL_PARTS.items()))
        return replace(whole, parts=tuple(Part(*self.values(TERM_PARTS.items(), t)) for t in terms))

    def values(
        self, parts: Iterable[tuple[str, Type]], given: Mapping[str, object]
    ) -> tuple[Value, ...]:
        values = []
        for name, of in parts:
            if name not in given:
                raise RulewrightError(f"`{name}` has no saved value")
            values.append(self.value(of, given[name], f"`{name}`"))
        return tuple(values)


def _holds_entities(of: Type, seen: frozenset[Type] = frozenset()) -> bool:
    if isinstance(of, Record):
        return of not in seen and any(_holds_entities(p.type, seen | {of}) for p in of.parameters)
    if isinstance(of, Wrapper):
        return not isinstance(of, PresetOf) and _holds_entities(of.item, seen)
    return isinstance(of, Kind) or of is ANYONE


def _asked(state: State, choice: Choice) -> dict[str, object]:
    return {"who": state[choice.who][NAME], "prompt": choice.prompt}


class _Recorder(Play):
    def __init__(self, machine: Machine, tape: Tape) -> None:
        super().__init__(machine, None, measure, tape, patient=True)
        self.draws: list[dict[str, object]] = []
        self.answers: list[dict[str, object]] = []

    def pick(self, items: Sequence[Value], of: Type) -> Value:
        item = super().pick(items, of)
        value = None if _holds_entities(of) else saved_form((), of, item)
        self.draws.append({"value": value, "place": self._picks[-1]})
        return item

    def answer(self, state: State, choice: Choice, default: Value) -> Value:
        answer = super().answer(state, choice, default)
        value = saved_form(state, answer_type(choice), answer)
        self.answers.append({**_asked(state, choice), "value": value})
        return answer


def written_step(state: State, step: Step, tape: Tape) -> dict[str, object]:
    """`state` is the one that the step began from."""
    call, asked = step.call, None
    recorder = _Recorder(call.machine, tape)
    try:
        recorder.run(call.procedure, state[:], step.arguments)
    except Waiting as waiting:
        asked = _asked(*waiting.args[:2])
    return filled(
        step=call.word,
        name=call.name,
        arguments=_written_arguments(state, step),
        dice=recorder.thrower.faces,
        draws=recorder.draws,
        answers=recorder.answers,
        asked=asked,
        spare_dice=list(recorder.thrower.script),
    )


def _written_arguments(state: State, step: Step) -> dict[str, object]:
    call = step.call
    if call.word == "begin":
        return {}
    if call.word != "add":
        return saved_forms(state, call.parameters.items(), step.arguments)
    assert isinstance(call.returns, Kind)
    types = {field.name: field.type for field in call.returns.fields}
    preset, *values, has, name = step.arguments
    current, starts = (
        {field: saved_form(state, types[field], value) for field, value in pairs if field in types}
        for pairs in values
    )
    played = PLAYED in values[0]
    return filled(
        preset=preset, current=current, starts=starts, has=list(has), name=name, played=played
    )


def _with_terms(saved: Sequence[Value], options: Sequence[Value]) -> tuple[Value, ...]:
    """Each saved item as a different option, if it is one but for the terms of its rolls."""
    left, found = list(options), []
    for item in saved:
        place = next((n for n, o in enumerate(left) if item in (o, without_terms(o))), None)
        found.append(item if place is None else left.pop(place))
    return tuple(found)


def _not_asked(choice: Choice) -> RulewrightError:
    return RulewrightError(f'it asks "{choice.prompt}", which it did not')


class _Replayer(Play):
    def __init__(self, machine: Machine, saved: saves.Step) -> None:
        super().__init__(machine, None, measure, Tape((*saved.dice, *saved.spare_dice)))
        self._saved = saved
        self._draws = deque(saved.draws)
        self._replies = deque(saved.answers)
        self._declined: Choice | None = None

    def run(self, procedure: Procedure, state: State, arguments: Iterable[Value] = ()) -> Value:
        try:
            return super().run(procedure, state, arguments)
        except RulewrightError as error:
            # A reworded question is declined too, and is then the cause of what goes wrong.
            if self._declined and error.code != "limit":
                raise _not_asked(self._declined) from None
            raise

    def pick(self, items: Sequence[Value], of: Type) -> Value:
        if not self._draws:
            raise RulewrightError("it draws more than it did")
        draw = self._draws.popleft()
        place = draw.place
        if not _holds_entities(of):
            item = SaveImporter(self.machine, ()).value(of, draw.value, "what it drew")
            if place >= size(items) or item not in (items[place], without_terms(items[place])):
                place = items.index(item) if item in items else size(items)
        if place >= size(items):
            raise RulewrightError("what it drew cannot be drawn")
        self._picks.append(place)
        return items[place]

    def answer(self, state: State, choice: Choice, default: Value) -> Value:
        asked = self._replies[0] if self._replies else self._saved.asked
        if not asked or _asked(state, choice) != {"who": asked.who, "prompt": asked.prompt}:
            return self._decline(choice)
        if not self._replies:
            self._check_all_is_used()
            raise Waiting(state[:], choice, default)
        reply = self._replies.popleft()
        answer = SaveImporter(self.machine, state).value(
            answer_type(choice), reply.value, "an answer"
        )
        if holds_rolls(choice.type):
            is_one = choice.form == "one"
            offered = _with_terms([answer] if is_one else answer, choice.options)
            answer = offered[0] if is_one else offered
        check_answer(state, choice, answer)
        return answer

    def _decline(self, choice: Choice) -> Value:
        """Nobody took up an offer that the rules have gained since."""
        self._declined = self._declined or choice
        if choice.form == "confirm":
            return False
        if choice.form == "several" and choice.least <= 0:
            return ()
        raise _not_asked(self._declined)

    def check_dice_are_used(self, span: Span | None = None) -> None:
        if self._replies or self._saved.asked:
            if self._declined:
                raise _not_asked(self._declined)
            raise RulewrightError("it no longer asks the same questions")
        self._check_all_is_used()

    def _check_all_is_used(self) -> None:
        if self._draws or len(self.thrower.faces) != len(self._saved.dice):
            raise RulewrightError("it no longer rolls and draws as it did")


def replay(engine: Engine, state: State, saved: saves.Step) -> tuple[Step, Play]:
    """The step, and a play of it that raises unless it goes just as it did."""
    machine, given = engine.machine, saved.arguments
    reader = SaveImporter(machine, state)
    match saved.step:
        case "begin":
            step = steps.begin(machine)
        case "add":
            kinds = {kind.name: kind for kind in machine.program.all(Kind)}
            step = _addition(reader, named(kinds, saved.name, "kind"), given)
        case "do":
            step = steps.do(reader, engine.call(saved.name), given)
        case "correct":
            step = steps.correct(reader, given.get("entity"), saved.name, given.get("value"))
        case "run":
            step = steps.run(engine.typed_query(state, saved.name), saved.name)
        case "start" | "end":
            step = steps.pass_time(reader, saved.step, saved.name, given.get("of"))
        case _:
            assert_never(saved.step)
    return step, _Replayer(step.call.machine, saved)


def _addition(reader: SaveImporter, kind: Kind, given: Mapping[str, object]) -> Step:
    fields = {field.name: field.type for field in kind.fields if field.form != "derived"}

    def pairs(key: str) -> tuple[tuple[str, Value], ...]:
        if not isinstance(values := given.get(key, {}), dict):
            raise RulewrightError(f"`{key}` must give fields their values")
        return tuple(
            (name, reader.value(named(fields, name, "field"), value, f"`{name}`"))
            for name, value in values.items()
        )

    preset = reader.value(Maybe(PresetOf(kind)), given.get("preset"), "its preset")
    holdable = {
        name: name
        for name, (ability, *_) in reader.machine.layout.abilities.items()
        if ability.owner and ability.owner.accepts(kind) and not ability.parameters
    }
    has = reader.value(ListOf(TEXT), given.get("has", []), "`has`")
    held = tuple(named(holdable, name, "ability") for name in has)
    name = fit_name(given["name"]) if "name" in given else None
    current = pairs("current") + ((PLAYED,) if given.get("played") else ())
    return steps.add(reader.machine, kind, (preset, current, pairs("starts"), held, name))
