"""One viewer's sight of a step that has been run again.

An event shows just as it does in `Result.events`. The account also has what no event holds:
targets, inner results, an ability's arguments and wording. These are kept from anyone who does not
own every secret behind them, even one that was only tested.
"""

from collections.abc import Sequence
from functools import partial

from rulewright.account.facts import Call
from rulewright.account.witness import Witness
from rulewright.account.wording import Words, needs, worked_out
from rulewright.checker.program import Routine, Shown, Worded
from rulewright.checker.tree import Variable
from rulewright.checker.types import ROLL
from rulewright.ir.nodes import Procedure
from rulewright.ir.operations.values import flat_roll
from rulewright.languages import Language
from rulewright.runtime.secrecy.expressions import Traced
from rulewright.runtime.secrecy.origin import Owners, may_see
from rulewright.runtime.secrecy.traces import PLAIN, Ownership, Trace
from rulewright.values.state import State, Value


class Reader:
    """With no `viewers`, it sees everything."""

    def __init__(self, witness: Witness, viewers: Owners | None, language: Language) -> None:
        self.witness = witness
        self.machine = witness.play.machine
        self.language = language
        self.viewers = viewers
        #: The call whose result is the step's own, if the viewers are given that.
        self.answering: Call | None = None
        self._behind_tests = Ownership(through_tests=True)
        self._words: dict[tuple[Call, Shown], Words | None] = {}

    def owns(self, owners: Owners) -> bool:
        return self.viewers is None or may_see(self.viewers, owners)

    def sees(self, trace: Trace) -> bool:
        """As for a part of an event."""
        return self.viewers is None or self.owns(self.witness.ownership.of(trace))

    def knows(self, *traces: Trace) -> bool:
        return self.viewers is None or all(self.owns(self._behind_tests.of(t)) for t in traces)

    def knows_result(self, call: Call) -> bool:
        return bool(call.result and (call is self.answering or self.knows(call.result.trace)))

    def knows_argument(self, call: Call, place: int) -> bool:
        """An action's event shows its arguments, and an ability's only its user."""
        is_action = isinstance(call.subject, Routine) and call.subject.word == "action"
        is_shown = is_action or (call.is_move and place == 0)
        return (self.sees if is_shown else self.knows)(call.given[place].trace)

    def lines_of(self, subject: Worded | None) -> Sequence[Shown]:
        return self.machine.program.wordings.get(subject, ()) if subject else ()

    def wording(self, call: Call, part: str) -> tuple[Shown, Words] | None:
        """The first line that fits, of those that have a "text" or an "against"."""
        for shown in self.lines_of(call.subject):
            if getattr(shown, part):
                if (call, shown) not in self._words:
                    self._words[call, shown] = self._of_call(call, shown)
                if words := self._words[call, shown]:
                    return shown, words
        return None

    def _of_call(self, call: Call, shown: Shown) -> Words | None:
        values = dict(call.values)
        for place, parameter in enumerate(getattr(call.subject, "parameters", ())):
            latest = values[parameter.variable]
            is_as_given = latest.value == call.given[place].value and self.sees(latest.trace)
            if is_as_given and self.knows_argument(call, place):
                values[parameter.variable] = latest._replace(trace=PLAIN)
        if shown.result and call.result and self.knows_result(call):
            values[shown.result] = call.result._replace(trace=PLAIN)
        state = call.last_state if reads_result(shown) else call.state
        return self.words(shown, values, state)

    def words(self, shown: Shown, values: dict[Variable, Traced], state: State) -> Words | None:
        """None too if it reads what has no value yet, or what is secret from the viewers."""
        if not values.keys() >= set(needs(shown)):
            return None
        given = [_as_declared(variable, values[variable]) for variable in needs(shown)]
        run = partial(self._run, given, state)
        return worked_out(self.machine, shown, state, self.language, run)

    def _run(self, given: list[Traced], state: State, evaluator: Procedure) -> Value:
        value, trace = self.witness.aside(evaluator, given, state)
        return value if self.knows(trace) else None


def reads_result(shown: Shown) -> bool:
    return shown.result in needs(shown)


def _as_declared(variable: Variable, held: Traced) -> Traced:
    """A roll of which the rule reads only the total is held as that."""
    is_total = variable.type is ROLL and isinstance(held.value, int)
    return held._replace(value=flat_roll(held.value)) if is_total else held
