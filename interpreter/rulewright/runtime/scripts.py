"""Play as a test runs it: every die and card comes from the test's own lines."""

from collections import deque
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from rulewright.checker.program import Enum, Kind
from rulewright.checker.types import ANYONE, INT, ROLL, TEXT, ListOf, Maybe, Type, present
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Span
from rulewright.errors import RulewrightError
from rulewright.ir.host import Choice
from rulewright.rolling import Dice, Throw, Thrower
from rulewright.runtime.play import Measure, Play
from rulewright.runtime.questions import answer_type, check_answer, wrong_answer
from rulewright.values.display import show
from rulewright.values.equality import as_held, holds_rolls
from rulewright.values.state import State, Value


class Scripted(NamedTuple):
    value: Value
    type: Type
    span: Span


def _fits(written: Type, wanted: Type) -> bool:
    """Whether a scripted value can be compared with those on offer."""
    if isinstance(written, ListOf) and isinstance(listed := present(wanted), ListOf):
        return _fits(written.item, listed.item)
    if isinstance(written, Maybe) or written is ANYONE:
        return present(written).accepts(present(wanted))
    if isinstance(written, Kind) and isinstance(present(wanted), Kind):
        return True
    if written is INT and present(wanted) is ROLL:
        return True
    return wanted.accepts(written) or (written is TEXT and isinstance(present(wanted), Enum))


class ScriptedPlay(Play):
    """Dice and cards share one queue, in the order they are drawn; answers have their own."""

    def __init__(self, machine: Machine, measure: Measure) -> None:
        super().__init__(machine, None, measure)
        self.draws: deque[Scripted] = deque()
        self.answers: deque[Scripted] = deque()

    def script(self, word: str, value: Value, of: Type, span: Span) -> None:
        if word == "seed":
            self.thrower = Thrower(Random(value), self.limits)
        else:
            (self.answers if word == "answers" else self.draws).append(Scripted(value, of, span))

    def _throw(self, dice: Dice, bonus: int) -> Throw:
        script = self.thrower.script
        faces: list[Value] = [d.value if d.type in (INT, TEXT) else d.span.text for d in self.draws]
        script.extend(faces)
        offered = len(script)
        try:
            throw = super()._throw(dice, bonus)
        except RulewrightError as error:
            if error.code == "impossible-die":
                error.span = self.draws[offered - len(script) - 1].span
            elif error.code == "unscripted-roll":
                error.hint = (
                    "Add its face to a `dice` line above, or write `seed 1` to roll freely."
                )
            raise
        for _ in range(offered - len(script)):
            self.draws.popleft()
        script.clear()
        return throw

    def pick(self, items: Sequence[Value], of: Type) -> Value:
        if not self.draws:
            try:
                return super().pick(items, of)
            except RulewrightError as error:
                error.hint = "Name the card in a `cards` line above, or write `seed 1`."
                raise
        card = self.draws.popleft()
        if holds_rolls(of):
            card = card._replace(value=as_held([card.value], items)[0])
        if not _fits(card.type, of) or card.value not in items:
            message = f"`{card.span.text}` is not among the cards or items that can be drawn here"
            hint = "Script dice and cards in the order they are drawn. A drawn card is out."
            raise RulewrightError(message, hint, card.span, code="impossible-die")
        return card.value

    def answer(self, state: State, choice: Choice, default: Value) -> Value:
        if not self.answers:
            return default
        answer = self.answers.popleft()
        try:
            if not _fits(answer.type, answer_type(choice)):
                raise wrong_answer(state, choice, show(state, answer.type, answer.value))
            if holds_rolls(choice.type):
                is_one = choice.form == "one"
                offered = as_held([answer.value] if is_one else answer.value, choice.options)
                answer = answer._replace(value=offered[0] if is_one else offered)
            check_answer(state, choice, answer.value)
        except RulewrightError as error:
            error.span = answer.span
            raise
        return answer.value

    def check_nothing_is_left(self) -> None:
        for queue, noun in ((self.draws, "die or card"), (self.answers, "answer")):
            if queue:
                message = f"this scripted {noun} was never used"
                hint = "Remove it, or see why the rules did not call for it."
                raise RulewrightError(message, hint, queue[0].span, code="test-failed")
