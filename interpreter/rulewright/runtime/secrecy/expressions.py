"""Works out the IR's expressions, each with its trace."""

from dataclasses import dataclass, field
from typing import NamedTuple, assert_never

from rulewright.checker.program import Enum, Kind
from rulewright.checker.types import ANYONE, BOOL, present
from rulewright.errors import LimitError, Refused
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Expr, Procedure, Var
from rulewright.ir.signatures import Part
from rulewright.ir.types import PAIRS, TupleOf
from rulewright.runtime.play import Play
from rulewright.runtime.secrecy.forecast import forecast_of, kept_by
from rulewright.runtime.secrecy.origin import until
from rulewright.runtime.secrecy.traces import (
    PLAIN,
    Trace,
    behind_tests,
    copied,
    joined,
    next_serial,
    source,
    tested,
)
from rulewright.values.state import State, Value

#: Traces are kept to the end of the step, so this many expressions bound their memory.
_MOST_WORK = 500_000
#: These give a list as long as their first argument.
_SAME_LENGTH = frozenset({"bounded", "by_key", "charged", "reversed", "weighed"})


class Traced(NamedTuple):
    value: Value
    trace: Trace


@dataclass(slots=True)
class Frame:
    procedure: Procedure
    locals: dict[Var, Traced]
    #: Where the caller keeps the result.
    target: Var | None = None
    #: The tests that have led here from the start of the call.
    control: Trace = PLAIN
    #: The audience of each `secretly` block that this call has open.
    audiences: list[Trace] = field(default_factory=list)
    #: The constants that it has stored in secret fields, which triggers on the change then hear.
    stored: dict[Expr, Trace] = field(default_factory=dict)
    began: int = field(default_factory=next_serial)


def is_entity(local: Var) -> bool:
    of = present(local.type)
    return isinstance(of, Kind) or of is ANYONE


class Evaluator:
    def __init__(self, play: Play, state: State, kept_secrets: frozenset[str]) -> None:
        self.play = play
        self.state = state
        self.forecast = forecast_of(play.machine)
        self.frames: list[Frame] = []
        #: The tests that could have refused, and the reason of the last refusal.
        self.hazards: list[Trace] = []
        self.reason = PLAIN
        #: What this step has put into grants, by the name of the values.
        self.kept: dict[str, list[Traced]] = {}
        #: The secret numbers that a loop under way counts with, and the serial number of its start.
        self.counters: dict[tuple[int, int], int] = {}
        self._owners_read: list[int] = []
        self._work = 0
        self._kept_secrets = kept_secrets
        self._first_state = state[:]

    def assign(self, target: Var, value: Value, trace: Trace) -> None:
        frame = self.frames[-1]
        if target.name or frame.audiences:
            trace = copied(trace, context=tuple(frame.audiences[-1:]))
        frame.locals[target] = Traced(value, trace)

    def value(self, node: Expr) -> Traced:
        self._work += 1
        if self._work > _MOST_WORK:
            raise LimitError("steps", "this step is too long to follow its secrets")
        match node:
            case Var():
                return self.frames[-1].locals[node]
            case ir.Const():
                return Traced(node.value, self.frames[-1].stored.get(node, PLAIN))
            case ir.Op():
                return self.apply(node, [self.value(part) for part in node.arguments])
            case ir.Load():
                return self._load(node)
            case ir.Global():
                value = self.play.machine.constants[node.option]
                return Traced(value, self.frames[-1].stored.get(node, PLAIN))
            case ir.Late():
                return self.value(node.value)
            case ir.Named():
                self.assign(node.target, *self.value(node.value))
                return self.value(node.target)
            case ir.IfElse():
                holds, test = self.value(node.condition)
                value, trace = self.value(node.then if holds else node.otherwise)
                return Traced(value, copied(trace, (tested(test),)))
            case ir.Logic():
                traces = []
                for operand in node.operands:
                    value, trace = self.value(operand)
                    traces.append(trace)
                    if bool(value) == (node.operator == "or"):
                        break
                return Traced(value, joined(*traces))
            case ir.Comprehension():
                return self._comprehension(node)
            case _:
                assert_never(node)

    def _load(self, node: ir.Load) -> Traced:
        (entity, whose), slot, forecast = self.value(node.entity), node.slot, self.forecast
        value = self.state[entity][slot.place]
        trace = PLAIN
        if slot in forecast.secret_slots:
            trace = Trace((source(entity),), varies=self.counters.get((entity, slot.place), 0))
            trace = trace if trace.varies else trace.data[0]
            self._owners_read.append(entity)
        elif forecast.is_secret_pile(slot):
            trace = source(0)
            trace.length = PLAIN
        elif ability := forecast.granted.get(slot):
            was_there = entity < len(self._first_state)
            earlier = (
                [g.arguments for g in self._first_state[entity][slot.place]] if was_there else []
            )
            given = (self._held(ability.name, g.arguments, g.arguments in earlier) for g in value)
            trace = Trace(parts=tuple(Trace(parts=(each, PLAIN)) for each in given))
        return Traced(value, trace if whose is PLAIN else copied(trace, context=(whose,)))

    def _held(self, name: str, values: Value, may_be_earlier: bool) -> Trace:
        """Values in a grant. Whose secret they were in an earlier step is not known."""
        if may_be_earlier and (name in self._kept_secrets or name in self.forecast.kept_secrets):
            return source(0)
        return joined(*(trace for given, trace in self.kept.get(name, ()) if given == values))

    def _comprehension(self, node: ir.Comprehension) -> Traced:
        values, whole = self.value(node.values)
        began, items, tests = next_serial(), list[Traced](), list[Trace]()
        for value in values:
            self.assign(node.variable, value, Trace((whole,), varies=began))
            first = len(self._owners_read)
            holds, test = self.value(node.condition or ir.TRUE)
            # To test each entity's own secret is to test each secret once.
            is_own = is_entity(node.variable) and set(self._owners_read[first:]) == {value}
            tests += (test,) if is_own else (test, *behind_tests([test], began))
            items += [self.value(node.item)] if holds else []
        data = (whole, *(item.trace for item in items))
        length = None if node.condition else whole.length or whole
        trace = Trace(data, context=tuple(tests), length=length)
        trace.varies = whole.varies
        return Traced(tuple(item.value for item in items), trace)

    def apply(self, node: ir.Op, given: list[Traced]) -> Traced:
        operation, traces = node.operation, [each.trace for each in given]
        footprint = operation.footprint
        first = [self.state] * footprint.touches_state, [self.play] * operation.host
        if footprint.refuses:
            self.hazards.append(tested(*traces))
        try:
            value = operation.function(*first[0], *first[1], *(each.value for each in given))
        except Refused:
            self.reason = joined(*traces)
            raise
        if kept := kept_by(node):
            self.kept.setdefault(kept[0], []).append(given[kept[1]])
        if footprint.reads & (Part.FIELDS | Part.DECKS) and self.forecast.has_secret_fields:
            traces.append(source(0))
        return Traced(value, self._result(node, given, traces, value))

    def _result(self, node: ir.Op, given: list[Traced], traces: list[Trace], value: Value) -> Trace:
        """Any operation tells of all its arguments. A few are known to tell less."""
        name, parts = node.name, traces[0].parts if traces else None
        if name in ("tuple", "list"):
            trace = Trace(tuple(traces))
            is_own = isinstance(node.type, TupleOf) or node.type == PAIRS
            trace.parts, trace.length = tuple(traces) if is_own else None, PLAIN
            return trace
        if name == "part" and parts:
            return parts[given[1].value]
        if name == "entry" and parts:
            return parts[[key for key, _ in given[0].value].index(given[1].value)]
        if name == "count":
            return traces[0].length or traces[0]
        if name == "call_ends":
            kept = (self._held(until(given[0].value), due[3], True) for due in value)
            return Trace(parts=tuple(Trace(parts=(PLAIN, PLAIN, PLAIN, each)) for each in kept))
        if name == "==" and not node.span and isinstance(node.arguments[1].type, Enum):
            # The lowering finds the field that a label names by trying each label.
            return Trace(context=tuple(traces), varies=next_serial())
        if node.operation.signature.gives is BOOL and name != "not":
            return tested(*traces)
        trace = joined(*traces)
        if name in _SAME_LENGTH and trace is not PLAIN:
            trace.length = traces[0].length or traces[0]
        return trace
