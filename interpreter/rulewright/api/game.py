"""A game under way."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from rulewright.analysis.program import Family, Field, Kind, Preset, Routine
from rulewright.analysis.types import ANYONE, Type
from rulewright.api.queries import Seed, generator_for, measure
from rulewright.api.results import Question, Result
from rulewright.compiler import lowering
from rulewright.compiler.ir import Procedure
from rulewright.compiler.layout import KIND, NAME, State
from rulewright.compiler.showing import show
from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.runtime.play import Play, Tape, Waiting
from rulewright.runtime.questions import answer_type, check_answer
from rulewright.runtime.values import Importer, entity_named, exported, normal

if TYPE_CHECKING:
    from rulewright.api.ruleset import Ruleset


class Entity:
    """A character or thing in a game. `entity["grit"]` reads a field as the rules would."""

    def __init__(self, game: Game, index: int) -> None:
        self._game = game
        self._index = index
        self.name: str = game._visible[index][NAME]

    def __getitem__(self, name: str) -> Any:
        game = self._game
        kind = game._machine.program.names[game._visible[self._index][KIND]]
        assert isinstance(kind, Kind)
        member = kind.member(normal(name))
        if member is None:
            hint = suggestion(name, (field.name for field in kind.fields))
            raise RulewrightError(f"`{kind}` has no field `{name}`", hint, code="unknown-name")
        if isinstance(member, Family):
            return {label: game._read(field, self._index) for label, field in member.fields.items()}
        return game._read(member, self._index)

    def __repr__(self) -> str:
        return f"<Entity {self.name}>"


class _Pending(NamedTuple):
    procedure: Procedure
    arguments: tuple[Any, ...]
    returns: Type
    tape: Tape
    waiting: Waiting
    delivered: int


class Game:
    def __init__(self, ruleset: Ruleset, seed: Seed) -> None:
        self._machine = machine = ruleset._machine
        self._generator = generator_for(seed)
        self._state: State = [machine.layout.blank_table]
        self._pending: _Pending | None = None
        self._at_once(machine.procedure(lowering.table_setting), ())

    @property
    def _visible(self) -> State:
        return self._pending.waiting.state if self._pending else self._state

    def _read(self, field: Field, entity: int) -> Any:
        reader = self._machine.procedure(lowering.reader, field, "value")
        return self._exported(field.type, self._machine.inspect(reader, self._visible, entity))

    def _exported(self, of: Type, value: Any) -> Any:
        return exported(self._visible, of, value, entity=lambda index: Entity(self, index))

    def _importer(self) -> Importer:
        def index_of(value: Any) -> int | None:
            return entity_named(self._visible, value.name) if isinstance(value, Entity) else None

        return Importer(self._machine, self._visible, index_of)

    def _require_no_question(self) -> None:
        if self._pending:
            message = f'a question is waiting: "{self._pending.waiting.choice.prompt}"'
            raise RulewrightError(message, "Answer it first.", code="question-waiting")

    def _at_once(self, procedure: Procedure, *arguments: Any) -> Any:
        self._require_no_question()
        state = self._state[:]
        value = Play(self._machine, self._generator, measure).run(procedure, state, arguments)
        self._state = state
        return value

    def add(self, preset: str) -> Entity:
        program = self._machine.program
        declared = program.names.get(normal(preset))
        if not isinstance(declared, Preset | Kind):
            hint = suggestion(preset, map(str, [*program.all(Preset), *program.all(Kind)]))
            raise RulewrightError(
                f"there is no preset called `{preset}`", hint, code="unknown-name"
            )
        kind, name = (
            (declared, None) if isinstance(declared, Kind) else (declared.kind, declared.name)
        )
        maker = self._machine.procedure(lowering.maker, kind)
        return Entity(self, self._at_once(maker, name, (), (), (), None))

    def entity(self, name: str) -> Entity:
        return Entity(self, entity_named(self._visible, name))

    def do(self, action: str, /, **arguments: Any) -> Result:
        self._require_no_question()
        program = self._machine.program
        routine = program.names.get(normal(action))
        if not isinstance(routine, Routine):
            hint = suggestion(action, map(str, program.actions))
            raise RulewrightError(
                f"there is no action called `{action}`", hint, code="unknown-name"
            )
        procedure = self._machine.procedure(lowering.procedure_of, routine)
        return self._play(procedure, self._bound(routine, arguments), routine.returns, Tape(), 0)

    def _bound(self, routine: Routine, given: Mapping[str, Any]) -> tuple[Any, ...]:
        importer, values = self._importer(), []
        given = {normal(name): value for name, value in given.items()}
        names = [parameter.name for parameter in routine.parameters]
        for name in given.keys() - set(names):
            message = f"`{routine}` has no parameter `{name}`"
            raise RulewrightError(message, suggestion(name, names), code="wrong-arguments")
        for parameter in routine.parameters:
            what = f"`{parameter}` of `{routine}`"
            if parameter.name in given:
                values.append(importer.value(parameter.type, given[parameter.name], what))
            elif parameter.default:
                values.append(self._machine.evaluate(parameter.default, self._state))
            else:
                raise RulewrightError(f"{what} needs a value", code="wrong-arguments")
        return tuple(values)

    def answer(self, answer: Any) -> Result:
        if not (pending := self._pending):
            raise RulewrightError("no question is waiting", code="no-question")
        choice = pending.waiting.choice
        value = self._importer().value(answer_type(choice), answer, "the answer")
        check_answer(self._visible, choice, value)
        tape = pending.tape._replace(answers=(*pending.tape.answers, value))
        return self._play(
            pending.procedure, pending.arguments, pending.returns, tape, pending.delivered
        )

    def _play(
        self,
        procedure: Procedure,
        arguments: tuple[Any, ...],
        returns: Type,
        tape: Tape,
        start: int,
    ) -> Result:
        play, state = (
            Play(self._machine, self._generator, measure, tape, patient=True),
            self._state[:],
        )
        self._pending = None
        try:
            value = play.run(procedure, state, arguments)
        except Waiting as waiting:
            self._pending = _Pending(
                procedure, arguments, returns, play.tape, waiting, len(play.notes)
            )
            return Result(None, play.notes, waiting.state, start, self._question(waiting))
        self._state = state
        return Result(self._exported(returns, value), play.notes, state, start)

    def _question(self, waiting: Waiting) -> Question:
        form, who, prompt, of, options, least, most = waiting.choice
        if not isinstance(options, range):
            options = [exported(waiting.state, of, option) for option in options]
        default = exported(waiting.state, answer_type(waiting.choice), waiting.default)
        return Question(
            form, show(waiting.state, ANYONE, who), prompt, options, default, least, most
        )
