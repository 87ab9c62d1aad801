"""Runs a step again, and follows each roll to the comparison, bands or table that it meets.

A roll's total is held as a `Number`, which goes wherever the plain one would: through locals, calls
and records. Sums keep the rolls behind them. A field keeps none, so damage meets nothing there.
"""

from itertools import count

from rulewright.account.facts import Amount, Call, Margin, Meeting, Noted, Number, Rank, Rolled
from rulewright.checker.checked import Constant
from rulewright.checker.program import Declared, Field, Routine, Trigger
from rulewright.checker.types import INT
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.nodes import Expr, Procedure, Var
from rulewright.languages import Language
from rulewright.languages.messages import Translated
from rulewright.rolling import Roll
from rulewright.runtime.play import Play
from rulewright.runtime.secrecy.expressions import Traced
from rulewright.runtime.secrecy.origin import Origin
from rulewright.runtime.secrecy.tracer import Tracer
from rulewright.runtime.secrecy.traces import Trace, joined
from rulewright.values.display import show
from rulewright.values.state import State, Value, store

_MIRRORED = {">=": "<=", ">": "<", "<=": ">=", "<": ">", "==": "==", "!=": "!="}
_SIGNS = {"+": 1, "-": -1, "exact+": 1, "exact-": -1}
#: These hand their arguments on as they are. Any other is given plain numbers, as it may keep them.
_CARRIERS = frozenset({"tuple", "list", "min", "max", "clamp", "drafted", "with_part", "weighed"})


class _Replay(Play):
    witness: "Witness"

    def note(self, note: notes.Note) -> None:
        super().note(note)
        self.witness.hear(note)


class Witness(Tracer):
    def __init__(self, origin: Origin, language: Language) -> None:
        first = origin.play
        play = _Replay(first.machine, None, origin.measure, first.tape, patient=True)
        given = len(first.tape.answers) if origin.answered is None else origin.answered
        super().__init__(play, origin.state[:], origin.kept_secrets, given)
        play.witness, self._language = self, language
        self.call = Call(None, None, [], origin.state)
        self.calls: list[Call] = []
        #: These two are by the `id` of the note.
        self.noted: dict[int, Noted] = {}
        self.rolled: dict[int, Rolled] = {}
        self._is_watching = True
        self._time = count(1).__next__
        self._totals: dict[int, tuple[Roll, Number]] = {}
        machine = first.machine
        self._fields = {machine.layout.value(f): f for f in machine.layout.fields if not f.rungs}

    def hear(self, note: notes.Note) -> None:
        titled = (f.procedure for f in reversed(self.frames))
        inner = next((p for p in titled if p.title or p.subject in ("start", "end")), None)
        is_reset = bool(inner and not inner.title)
        state = self.state[:] if isinstance(note, notes.Grant) else []
        self.noted[id(note)] = Noted(note, self.call, self._time(), is_reset, state)

    def aside(self, procedure: Procedure, given: list[Traced], state: State) -> Traced:
        """Works out wording after the step, in the game as it stood at some point."""
        self._is_watching, self._work, self.state = False, 0, state[:]
        self.play.steps, self.play.reserve = self.play.limits.steps, 0
        self.play.pace()
        return self.run(procedure, given)

    def number(self, value: Value) -> Number | None:
        """What is known of a whole number, or of a roll's total."""
        if isinstance(value, Roll):
            return self._totals.get(id(value), (value, Number(value.total)))[1]
        return value if type(value) is Number else Number(value) if type(value) is int else None

    def rolls_in(self, value: Value) -> list[Rolled]:
        numbers = map(self.number, value if type(value) is tuple else (value,))
        return [roll for number in numbers if number is not None for roll in number.rolls]

    def _marked(self, value: Value, number: Number) -> Value:
        if not isinstance(value, Roll):
            return number
        own = value.plus(0)
        self._totals[id(own)] = own, number
        return own

    def _named(self, value: Value, name: Declared, holder: int = 0) -> Value:
        if (number := self.number(value)) is None:
            return value
        named = Number(number, (), name)
        named.holder = holder
        return self._marked(value, named)

    # Where numbers come from

    def run(self, procedure: Procedure, given: list[Traced], target: Var | None = None) -> Traced:
        subject, outer = procedure.subject, self.call
        if not (isinstance(subject, Routine | Trigger) and procedure.title) or procedure.is_tried:
            value, trace = super().run(procedure, given, target)
            if isinstance(subject, Field) and procedure.returns is INT:
                value = self._named(value, subject, given[0].value)
            return Traced(value, trace)
        if isinstance(subject, Routine):
            given = [
                each._replace(value=self._named(each.value, parameter))
                if parameter.label and type(each.value) is int and parameter.type is INT
                else each
                for parameter, each in zip(subject.parameters, given, strict=True)
            ]
        self.call = call = Call(subject, outer, given, self.state[:])
        pairs = zip(procedure.parameters, given, strict=True)
        call.values.update((local.variable, each) for local, each in pairs if local.variable)
        try:
            call.result = super().run(procedure, given, target)
        finally:
            self.call = outer
        call.last_state, call.time = self.state[:], self._time()
        if self._is_watching:
            self.calls.append(call)
            if isinstance(subject, Routine) and subject.word in ("bands", "table"):
                self._look_up(subject, call)
        return call.result

    def assign(self, target: Var, value: Value, trace: Trace) -> None:
        variable = target.variable
        number = self.number(value) if variable else None
        if variable and self._is_watching and (variable.label or number is not None):
            for roll in self.rolls_in(value):
                if not roll.name or (variable.label and not roll.name.label):
                    roll.name = variable
        if variable and variable.label and number is not None:
            value = self._marked(value, Number(number, number.rolls, variable, number.margin))
        super().assign(target, value, trace)
        if variable:
            self.call.values[variable] = self.frames[-1].locals[target]

    def value(self, node: Expr) -> Traced:
        found = super().value(node)
        if node.type is INT and type(node) is ir.Load and node.slot in self._fields:
            holder = self.frames[-1].locals.get(node.entity) if type(node.entity) is Var else None
            named = self._named(found.value, self._fields[node.slot], holder.value if holder else 0)
            return found._replace(value=named)
        if node.type is INT and type(node) is ir.Global and node.option.label:
            return found._replace(value=self._named(found.value, node.option))
        return found

    def _store(self, node: ir.Store) -> None:
        super()._store(node)
        entity, place = self.value(node.entity).value, node.slot.place
        if type(held := self.state[entity][place]) is Number:
            store(self.state, entity, place, int(held))

    def _draw(self, node: ir.Draw) -> None:
        if node.how == "pick":
            return super()._draw(node)
        bonus = self.value(node.detail).value
        super()._draw(node)
        note, (value, trace) = self.play.notes[-1], self.frames[-1].locals[node.target]
        assert isinstance(note, notes.Roll)
        roll = self.rolled[id(note)] = Rolled(note, self.call, self._control)
        roll.holder = bonus.holder if type(bonus) is Number else 0
        for call in self.call.upwards():
            if not call.has_rolled:
                call.has_rolled, call.state = True, self.state[:]
        margin = bonus.margin if type(bonus) is Number and not bonus.rolls else None
        margin = margin and margin._replace(score=margin.score + note.throw.total)
        total = Number(note.throw.total + note.bonus, (roll,), None, margin)
        return self.assign(node.target, self._marked(value, total), trace)

    def apply(self, node: ir.Op, given: list[Traced]) -> Traced:
        name = node.name.removeprefix("translated_")
        if name in _CARRIERS:
            return super().apply(node, given)
        plain = [
            Traced(int(v), trace) if type(v) is Number else Traced(v, trace) for v, trace in given
        ]
        value, trace = super().apply(node, plain)
        if name in ("show", "text"):
            return Traced(self._worded(node, given, value), trace)
        numbers = [n for each in given if (n := self.number(each.value)) is not None]
        if len(numbers) == len(given) > 0:
            # The late value is a field's own, in `+=` or `-=`.
            if name in _SIGNS and type(value) is int and type(node.arguments[0]) is not ir.Late:
                value = self._sum(value, _SIGNS[name], numbers, given)
            elif name in _MIRRORED and self._is_written(node):
                self._compare(node, numbers, given, value)
            elif name in ("total", "with_total", "flat_roll"):
                value = self._marked(value, numbers[-1])
            elif name == "negate" and numbers[0].name and not numbers[0].rolls:
                target = Amount(int(numbers[0]), numbers[0].name, given[0].trace)
                value = Number(value, margin=Margin(0, target, 1, True))
        return Traced(value, trace)

    def _worded(self, node: ir.Op, given: list[Traced], text: str) -> str:
        """A rule's text gets display names, though no language was asked for."""
        if node.name == "show":
            return Translated(
                text, show(self.state, given[0].value, given[1].value, self._language)
            )
        if node.name == "text":
            return Translated(text, "".join(self._language.text(each.value) for each in given))
        return text

    def _sum(self, value: int, sign: int, numbers: list[Number], given: list[Traced]) -> Number:
        left, right = numbers
        rolls, margin = tuple(dict.fromkeys(left.rolls + right.rolls)), None
        if sign < 0 and right.rolls and not left.rolls:
            margin = Margin(int(right), Amount(int(left), left.name, given[0].trace), -1)
        elif sign < 0 and not (left.margin and left.rolls and not right.name):
            target = Amount(int(right), right.name, given[1].trace)
            margin = Margin(int(left), target, 1, not left.rolls)
            rolls = left.rolls
        elif earlier := left.margin or (right.margin if sign > 0 else None):
            step = sign * right if left.margin else int(left)
            margin = earlier._replace(score=earlier.score + earlier.sign * step)
        total = Number(value, rolls, None, margin)
        field = margin.target.name if sign < 0 and margin else None
        # What is taken from a track is damage, and no test.
        if isinstance(field, Field) and (left.rolls or field.form != "counter"):
            self._meet(Rank.DIFFERENCE, total, joined(*(each.trace for each in given)), margin)
        return total

    # What they meet

    def _is_written(self, node: ir.Op) -> bool:
        """Whether it is written in the running rule, and not in a table or a listener's test."""
        subject, span = self.call.subject, node.span
        if span is None or subject is None:
            return False
        if isinstance(subject, Trigger):
            return True
        if subject.word in ("query", "test"):
            return True
        own = subject.node.span
        is_inside = span.source is own.source and own.start <= span.start < own.end
        return is_inside and subject.word not in ("table", "bands")

    def _compare(
        self, node: ir.Op, numbers: list[Number], given: list[Traced], holds: bool
    ) -> None:
        side = 0 if numbers[0].rolls else 1
        number, other, trace = numbers[side], numbers[1 - side], given[side].trace
        for roll in other.rolls if self._is_watching else ():
            roll.opposes = True
        comparison = _MIRRORED[node.name] if side else node.name
        is_zero = other == 0 and isinstance(node.arguments[1 - side], ir.Const)
        margin = number.margin
        if margin and other == 0 and (is_zero or not margin.is_bonus):
            comparison = comparison if margin.sign > 0 else _MIRRORED[comparison]
            meeting = self._meet(Rank.MARGIN, number, trace, margin)
        elif not is_zero and not (margin and margin.sign < 0):
            rank = Rank.EQUALITY if comparison in ("==", "!=") else Rank.COMPARISON
            if meeting := self._meet(rank, number, trace):
                meeting.target = Amount(int(other), other.name, given[1 - side].trace)
        else:
            return
        if meeting:
            meeting.comparison, meeting.holds = comparison, holds

    def _look_up(self, table: Routine, call: Call) -> None:
        for place, (value, trace) in enumerate(call.given):
            if (number := self.number(value)) is not None and number.rolls:
                ends = (end for row in table.rows for end in row.bounds[place])
                # Rows that go down to zero are about a margin, and others about a total.
                is_margin = any(isinstance(end, Constant) and end.value <= 0 for end in ends)
                margin = number.margin if is_margin and not table.dice else None
                if meeting := self._meet(Rank.TABLE, number, trace, margin):
                    meeting.lookup = call

    def _meet(
        self, rank: Rank, number: Number, trace: Trace, margin: Margin | None = None
    ) -> Meeting | None:
        """The last roll of a sum stands for it. What a listener makes of a roll does not count."""
        if not number.rolls or not self._is_watching:
            return None
        *earlier, last = number.rolls
        effect = next((c for c in self.call.upwards() if isinstance(c.subject, Trigger)), None)
        if effect and effect not in last.call.upwards():
            return None
        score = Amount(margin.score if margin else int(number), None, trace)
        facts = self.call, self._time(), score, (self._control, *self._audience())
        for roll in earlier if rank < Rank.PART else ():
            roll.meetings.append(Meeting(Rank.PART, *facts))
        meeting = Meeting(rank, *facts, margin and margin.target, is_sum=bool(earlier))
        last.meetings.append(meeting)
        return meeting
