"""`Advice`: the answers to a game's waiting question, ranked by what they are worth."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

from rulewright.account.wording import speaking
from rulewright.api.best import check_least, is_chance, sides_of
from rulewright.api.names import as_names
from rulewright.api.results import choice_of
from rulewright.api.session import Pending, Reference, Session
from rulewright.api.typed_text import goal_in
from rulewright.checker.checked import Variable
from rulewright.checker.given import UNMET
from rulewright.checker.program import Routine
from rulewright.codegen.machine import Machine
from rulewright.errors import Refused, RulewrightError, translated
from rulewright.ir import lower
from rulewright.ir.nodes import Procedure
from rulewright.languages import Message
from rulewright.probability.advice.exposure import Exposure
from rulewright.probability.advice.ranking import Asking, Ranking, ranking
from rulewright.probability.best.sides import Side, Sides
from rulewright.probability.best.solving import Problem
from rulewright.runtime.questions import answer_type
from rulewright.runtime.secrecy.origin import Owners, may_see
from rulewright.values.display import fraction_text, show
from rulewright.values.export import Exported, as_json, exported
from rulewright.values.text import brief

#: The share of `odds_seconds` that advice takes at most.
_SHARE = 2 / 3

Names = Iterable[Reference | str]


class RankedAnswer(NamedTuple):
    #: As `Game.answer` takes it.
    answer: Exported
    #: The goal's chance or mean. None if there is no mean, or the goal's condition is not met.
    worth: Fraction | None
    #: For an estimate, the ends that the truth lies between 95 times in 100.
    margins: tuple[Fraction, Fraction] | None
    #: How often it was played out. 0 if it was solved.
    runs: int
    #: What players call it.
    label: str
    is_default: bool

    def to_json(self) -> dict[str, Any]:
        return self._asdict() | {
            "answer": as_json(self.answer),
            "worth": None if self.worth is None else fraction_text(self.worth),
            "margins": self.margins and list(map(fraction_text, self.margins)),
        }


@dataclass
class Advice:
    """It can be read as the list of its `answers`, which has the best first."""

    #: Who is asked, and who is taken to choose as well as they can from here on.
    who: str
    players: list[str]
    opponents: list[str]
    #: Whether the worths are chances, and not means.
    is_chance: bool
    #: Whether they may rest on something that a chooser cannot see.
    sees_secrets: bool
    #: Empty only where they would show a secret to the viewers.
    answers: list[RankedAnswer] = field(default_factory=list)
    is_exact: bool = False
    #: Whether the game was played out, with default answers from here on, and not solved.
    is_estimate: bool = False
    #: Whether every answer was tried.
    is_complete: bool = False

    def __iter__(self) -> Iterator[RankedAnswer]:
        return iter(self.answers)

    def __len__(self) -> int:
        return len(self.answers)

    def __getitem__(self, place: int) -> RankedAnswer:
        return self.answers[place]

    def to_json(self) -> dict[str, Any]:
        """As the result of `game.advice` in `schemas/rpc-response.schema.json`."""
        return vars(self) | {"answers": [answer.to_json() for answer in self.answers]}


def advice(
    session: Session,
    goal: str,
    players: Names = (),
    opponents: Names = (),
    least: bool = False,
    viewers: Names | None = None,
    seconds: float | None = None,
    progress: Callable[[int], object] | None = None,
) -> Advice:
    try:
        seen_by = frozenset({0}) if viewers is None else _indexes(session, viewers)
        pending = session.pending
        if not (pending and may_see(seen_by, frozenset({pending.choice.who}))):
            message = Message("no question is waiting")
            message = Message("the question is for someone else") if pending else message
            raise RulewrightError(message, code="no-question")
        check_least(least)
        seconds = _allowed(seconds, session.machine.limits.odds_seconds * _SHARE)
        state, choice, default = choice_of(pending.question)
        named = _names(players), _names(opponents)
        sides = sides_of(session.machine.program, *named, state, state[choice.who])
        machine, procedure, routine = _compiled(session, pending, goal)
        exposure = Exposure(machine, procedure, state, session.kept_secrets)
        found = Advice(
            pending.question.who,
            _on(sides, Side.PLAYERS),
            _on(sides, Side.OPPONENTS),
            is_chance(routine),
            _is_peeking(exposure, sides, pending),
        )
        if exposure.is_hidden_from(seen_by):
            return found
        # Real dice that wait for a later roll are not yet part of the game.
        tape = pending.tape
        tape = tape._replace(faces=tape.faces[: len(tape.faces) - pending.spare])
        start, arguments = tuple(session.state), pending.step.arguments
        is_plain = found.is_chance and not routine.given
        problem = Problem(machine, procedure, start, arguments, is_plain, sides, least, tape)
        sign = 1 if (sides.of(state[choice.who]) is Side.PLAYERS) != least else -1
        asking = Asking(problem, choice, default, found.is_chance, sign)
        _fill(found, asking, _ranked(asking, routine, seconds, progress), pending)
        return found
    except RulewrightError as error:
        raise translated(error, session.language) from None


def _indexes(session: Session, viewers: Names) -> Owners:
    listed = as_names(viewers, "viewers")
    return frozenset(session.index(viewer, absent_too=True) for viewer in listed)


def _names(given: Names) -> Iterable[str]:
    """Anything but a list is left for `sides_of` to refuse."""
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        return given
    return [each.name if isinstance(each, Reference) else each for each in given]


def _allowed(seconds: object, most: float) -> float:
    if seconds is None:
        return most
    if isinstance(seconds, bool) or not (isinstance(seconds, int | float) and seconds > 0):
        message = f"`seconds` must be a number above 0, not {brief(seconds)}"
        raise RulewrightError(message, code="wrong-arguments")
    return min(seconds, most)


def _on(sides: Sides, side: Side) -> list[str]:
    return [name for name, its in sides.named.items() if its is side]


def _is_peeking(exposure: Exposure, sides: Sides, pending: Pending) -> bool:
    """Any other chooser is taken to see none of the secrets."""
    others = set(sides.named) - {pending.question.who, "gm"}
    return exposure.is_hidden_from(frozenset(() if others else {pending.choice.who}))


def _compiled(session: Session, pending: Pending, goal: str) -> tuple[Machine, Procedure, Routine]:
    """The waiting step from its start, and then the goal."""
    call = pending.step.call
    machine, step = call.machine, call.procedure
    result = Variable("result", call.returns, step.span)
    routine = goal_in(machine, pending.state, goal, result)
    if call.routine:
        # A machine keeps what it has compiled, and a host may ask for ever.
        machine = Machine(machine.program, machine.limits)
        step = machine.procedure(lower.procedure_of, call.routine)
    return machine, machine.procedure(lower.goal_after, step, routine, result), routine


def _ranked(
    asking: Asking, goal: Routine, seconds: float, progress: Callable[[int], object] | None
) -> Ranking:
    try:
        return ranking(asking, seconds, progress)
    except Refused as refusal:
        if goal.given and refusal.message == UNMET:
            message = Message("the condition after `given` cannot hold, whatever the answer")
            span = goal.given.condition.span
            raise RulewrightError(message, None, span, code="impossible-condition") from None
        raise
    except RulewrightError as error:
        error.span = error.span or goal.span
        raise


def _fill(found: Advice, asking: Asking, ranked: Ranking, pending: Pending) -> None:
    state, of, language = (
        pending.state,
        answer_type(asking.choice),
        speaking(asking.problem.machine),
    )
    worths, found.is_exact, found.is_estimate, found.is_complete = ranked
    found.answers = [
        RankedAnswer(
            exported(state, of, answer),
            *worth,
            show(state, of, answer, language),
            answer == asking.default,
        )
        for answer, worth in worths.items()
    ]
