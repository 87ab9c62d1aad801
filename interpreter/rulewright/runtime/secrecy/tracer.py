"""Runs a step's IR again from its tape, and keeps the trace of every value and event.

Control counts as well as data. After a branch, whatever either side could have set depends on the
test, and so do the events within it. That alone hides nothing, as one test's outcome is no secret.
It comes to matter where tests add up to a count or a search: for a test that ends a loop, for
whatever leaves a loop, for a test against a loop's counter, and for a rule that calls itself.
"""

from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple, assert_never
from weakref import WeakKeyDictionary

from rulewright.checker.types import INT
from rulewright.errors import Refused
from rulewright.ir import nodes as ir
from rulewright.ir.host import Declined
from rulewright.ir.nodes import Body, Procedure, Var
from rulewright.ir.notes import Audience, Cast, Change, Note
from rulewright.ir.signatures import Part
from rulewright.runtime.play import Play, Waiting
from rulewright.runtime.secrecy.expressions import Evaluator, Frame, Traced, is_entity
from rulewright.runtime.secrecy.forecast import Stores
from rulewright.runtime.secrecy.traces import (
    PLAIN,
    Ownership,
    Trace,
    behind_tests,
    copied,
    is_count,
    joined,
    next_serial,
    source,
    tested,
)
from rulewright.syntax.tree import walk
from rulewright.values.state import State, store

#: How a body was left early: by a jump, or by returning this.
_Exit = ir.Break | ir.Continue | Traced | None
_NOTHING = Traced(None, PLAIN)


class Record(NamedTuple):
    """What led to an event, and what it shows, in the order of its note's parts."""

    note: Note
    control: Trace
    shown: tuple[Trace, ...]


class _Outline(NamedTuple):
    """What a branch or a loop holds."""

    sets: frozenset[Var]
    jumps: frozenset[type]
    refuses: bool


_OUTLINES: WeakKeyDictionary[Procedure, dict[ir.Stmt, _Outline]] = WeakKeyDictionary()


def _jumps(body: Body) -> set[type]:
    found: set[type] = set()
    for node in body:
        if isinstance(node, ir.If):
            found |= _jumps(node.then + node.otherwise)
        elif isinstance(node, ir.Loop | ir.ForEach):
            found |= _jumps(node.body) & {ir.Return}
        elif isinstance(node, ir.Break | ir.Continue | ir.Return):
            found.add(type(node))
    return found


@dataclass(slots=True)
class _Loop:
    frame: Frame
    #: The tests that its own code has made, and those of them that could end it.
    tests: list[Trace] = field(default_factory=list)
    ends: list[Trace] = field(default_factory=list)
    #: It has changed what every view shows, so its passes cannot be hidden.
    is_seen: bool = False
    began: int = field(default_factory=next_serial)


class Tracer(Evaluator):
    def __init__(self, play: Play, state: State, kept_secrets: frozenset[str], given: int) -> None:
        """Answers past the first `given` are defaults."""
        super().__init__(play, state, kept_secrets)
        self.ownership = Ownership()
        #: By the `id` of the note.
        self.records: dict[int, Record] = {}
        #: The question that waits, its default answer, and who is asked.
        self.question = self.default = self.chooser = PLAIN
        self._given = given
        #: All that has led here, from the start of the step.
        self._control = PLAIN
        self._loops: list[_Loop] = []
        #: The frames from this one on have no triggered effect between them.
        self._effect = 0

    def run(self, procedure: Procedure, given: list[Traced], target: Var | None = None) -> Traced:
        fresh = (Traced(value, copied(trace)) for value, trace in given)
        frame = Frame(procedure, dict(zip(procedure.parameters, fresh, strict=True)), target)
        control, searched = self._control, tuple[Trace, ...]()
        callers = self.frames[self._effect :] if procedure.recursive else []
        if outer := next((each for each in callers if each.procedure is procedure), None):
            searched = behind_tests([control], outer.began)
            self._control = joined(control, *searched)
        self.frames.append(frame)
        try:
            left = self._body(procedure.body)
        except Refused:
            self._foresee(frame, self.forecast.stores(procedure))
            raise
        finally:
            self.frames.pop()
            self._control = control
        value, trace = left if isinstance(left, Traced) else _NOTHING
        if procedure.recursive and not procedure.footprint.writes:
            searched += behind_tests([trace], frame.began, deep=True)
        if procedure in self.forecast.tables:
            trace = joined(trace, *(each.trace for each in given))
        elif (is_secret := self.forecast.readers.get(procedure)) is not None:
            # A field that is not secret shows in every view, whatever it is worked out from.
            entity, whose = given[0]
            trace = copied(source(entity, trace) if is_secret else PLAIN, context=(whose,))
        return Traced(value, copied(trace, context=searched) if searched else trace)

    def _outline(self, node: ir.If | ir.Loop | ir.ForEach) -> _Outline:
        known = _OUTLINES.setdefault(self.frames[-1].procedure, {})
        if node not in known:
            body = node.then + node.otherwise if isinstance(node, ir.If) else node.body
            targets = (ir.target_of(each) for each in walk(*body) if isinstance(each, ir.Stmt))
            sets, jumps = frozenset(filter(None, targets)), frozenset(_jumps(body))
            known[node] = _Outline(sets, jumps, ir.footprint(body).refuses)
        return known[node]

    def _body(self, body: Body) -> _Exit:
        for node in body:
            if (left := self._statement(node)) is not None:
                return left
        return None

    def _statement(self, node: ir.Stmt) -> _Exit:
        match node:
            case ir.Assign():
                self.assign(node.target, *self.value(node.value))
            case ir.If():
                return self._branch(node)
            case ir.Store():
                self._store(node)
            case ir.Do():
                self.value(node.value)
            case ir.Note():
                self._note(node)
            case ir.Loop() | ir.ForEach():
                return self._loop(node)
            case ir.Break() | ir.Continue():
                return node
            case ir.Return():
                frame, (value, trace) = self.frames[-1], self.value(node.value)
                return Traced(value, copied(trace, (frame.control,), tuple(frame.audiences[-1:])))
            case ir.Draw():
                self._draw(node)
            case ir.Ask():
                self._ask(node)
            case ir.Call():
                self._call(node)
            case ir.Face() | ir.Charge() | ir.Goto():
                raise AssertionError("only passes make these, and a trace runs before any pass")
            case _:
                assert_never(node)
        return None

    def _store(self, node: ir.Store) -> None:
        frame, entity = self.frames[-1], self.value(node.entity).value
        value, trace = self.value(node.value)
        store(self.state, entity, node.slot.place, value)
        if node.slot not in self.forecast.secret_slots:
            return
        if not isinstance(node.value, Var):
            frame.stored[node.value] = source(entity)
        elif trace is PLAIN:
            frame.locals[node.value] = Traced(value, source(entity))
        self.ownership.store(trace, entity, surely=True)
        began = self._loops[-1].began if self._loops else 0
        counts = node.slot.type is INT and began and is_count(trace, began)
        self.counters[entity, node.slot.place] = began if counts else 0

    # Events, draws and questions

    def _record(self, *shown: Trace) -> None:
        note = self.play.notes[-1]
        self.records[id(note)] = Record(note, self._control, shown)

    def _audience(self) -> tuple[Trace, ...]:
        return tuple(audience for frame in self.frames for audience in frame.audiences)[-1:]

    def _note(self, node: ir.Note) -> None:
        assert isinstance(node.value, ir.Op)
        given = [self.value(part) for part in node.value.arguments]
        note, audiences = self.apply(node.value, given).value, self.frames[-1].audiences
        self.play.note(note)
        is_seen = isinstance(note, Cast) or (isinstance(note, Change) and not note.field.secret)
        for loop in self._loops if is_seen and not self._audience() else ():
            loop.is_seen = True
        if not isinstance(note, Audience):
            self._record(*(each.trace for each in given))
        elif note.entity is None:
            audiences.pop()
        else:
            audiences.append(source(note.entity))

    def _draw(self, node: ir.Draw) -> None:
        drawn, detail = self.value(node.source), self.value(node.detail)
        value = getattr(self.play, node.how)(drawn.value, detail.value)
        is_card = isinstance(node.source, ir.Load) and node.source.slot.part is Part.DECKS
        data = () if is_card else (drawn.trace, detail.trace)
        trace = Trace(data, (), self._audience(), "draw")
        if node.how != "pick":
            self._record(trace)
        self.assign(node.target, value, trace)

    def _ask(self, node: ir.Ask) -> None:
        assert isinstance(node.question, ir.Op)
        given = [self.value(part) for part in node.question.arguments]
        (choice, asked), default = self.apply(node.question, given), self.value(node.default)
        try:
            answer = self.play.ask(self.state, choice, default.value)
        except Waiting:
            self.question, self.default = asked, default.trace
            self.chooser = given[choice._fields.index("who")].trace
            self._foresee_all()
            raise
        self._given -= 1
        taken = default.trace if self._given < 0 else PLAIN
        options = given[choice._fields.index("options")].trace
        trace = Trace((options,), (), (taken, *self._audience()), "answer")
        self._record(trace, asked, taken)
        self.assign(node.target, answer, trace)

    def _call(self, node: ir.Call) -> None:
        given = [self.value(argument) for argument in node.arguments]
        if node.mode == "plain":
            self.assign(node.target, *self.run(node.procedure, given, node.target))
            return
        saved, mark, hazards = self.state[:], self.play.mark(), len(self.hazards)
        effect, self._effect = self._effect, len(self.frames)
        try:
            value, trace = self.run(node.procedure, given, node.target)
        except Refused as refusal:
            value, trace = Declined(refusal.message), PLAIN
        self._effect = effect
        if node.mode == "trial" or isinstance(value, Declined):
            self.state[:] = saved
            self.play.undo(mark, value if node.mode == "attempt" else None)
            if node.mode == "attempt":
                self._record(self.reason)
        # The lowering tests the outcome as a whole, which is to ask whether it took effect.
        outcome = Trace(tests=(*trace.tests, *self.hazards[hazards:]), parts=trace.parts)
        del self.hazards[hazards:]
        self.assign(node.target, value, outcome)

    # Control

    def _branch(self, node: ir.If) -> _Exit:
        frame, (holds, condition) = self.frames[-1], self.value(node.condition)
        taken, skipped = (node.then, node.otherwise) if holds else (node.otherwise, node.then)
        test = tested(condition)
        if test is PLAIN and not frame.audiences:
            return self._body(taken)
        outline, before = self._outline(node), (frame.control, self._control)
        frame.control, self._control = (Trace(tests=(control, test)) for control in before)
        if outline.refuses:
            self.hazards.append(test)
        if test.touches_secret and outline.jumps:
            self._foresee(frame, self.forecast.stores(frame.procedure))
        elif test.touches_secret and skipped:
            self._foresee(frame, self.forecast.stores_in(skipped))
        loops = [loop for loop in self._loops if loop.frame is frame]
        for loop in loops:
            loop.tests.append(test)
            if ir.Return in outline.jumps or (ir.Break in outline.jumps and loop is loops[-1]):
                loop.ends.append(frame.control)
        context = tuple(frame.audiences[-1:])
        left = self._body(taken)
        for local in outline.sets & frame.locals.keys():
            value, trace = frame.locals[local]
            frame.locals[local] = Traced(value, copied(trace, (frame.control,), context))
        if not outline.jumps:
            frame.control, self._control = before
        elif context and ir.Return in outline.jumps:
            frame.control = Trace(tests=(frame.control,), context=context)
        return left

    def _loop(self, node: ir.Loop | ir.ForEach) -> _Exit:
        frame, outline = self.frames[-1], self._outline(node)
        values, whole = self.value(node.values) if isinstance(node, ir.ForEach) else _NOTHING
        # The lowering's own loops, over those who hear a moment, search for nothing.
        is_written = isinstance(node, ir.Loop) or bool(node.target.name)
        counts = is_written and not (isinstance(node, ir.ForEach) and is_entity(node.target))
        carried = outline.sets & frame.locals.keys() if counts else set()
        loop, before = _Loop(frame), (frame.control, self._control)
        length, events = whole.length or whole, Trace()
        if length.touches_secret and node.body:
            self._foresee(frame, self.forecast.stores_in(node.body))
        self._control = Trace(context=(self._control, events))
        self._loops.append(loop)
        left: _Exit = None
        try:
            for number, value in enumerate(repeat(None) if values is None else values):
                if isinstance(node, ir.ForEach):
                    item = copied(whole.parts[number] if whole.parts else whole)
                    item.varies = loop.began * is_written
                    self.assign(node.target, value, item)
                for local in carried:
                    value, trace = frame.locals[local]
                    frame.locals[local] = Traced(value, Trace((trace,), varies=loop.began))
                if isinstance(left := self._body(node.body), ir.Break | Traced):
                    break
        finally:
            self._loops.pop()
            self.counters = self.counters if self._loops else {}
            ends = (*loop.ends, *behind_tests(loop.ends, loop.began)) if is_written else ()
            events.context = () if loop.is_seen else (length, *ends)
        searched = behind_tests(loop.tests, loop.began) if is_written else ()
        passes = Trace((), (length, frame.control), (*ends, *searched))

        def leaving(result: Traced) -> Traced:
            trace = copied(result.trace, (passes,))
            trace.varies = trace.varies if trace.varies < loop.began else 0
            return Traced(result.value, trace)

        for local in outline.sets & frame.locals.keys():
            frame.locals[local] = leaving(frame.locals[local])
        frame.control, self._control = before
        if ir.Return in outline.jumps:
            frame.control = passes
        return leaving(left) if isinstance(left, Traced) else None

    # Code that does not run, or not yet

    def _foresee(self, frame: Frame, stores: Stores) -> None:
        for local, whose in stores.secret:
            if local in frame.locals:
                self.ownership.store(frame.locals[local].trace, _owner(frame, whose))

    def _foresee_all(self) -> None:
        """Events are shown while a question waits, before the rest of the step has run."""
        owners: set[int] = set()
        for frame, inner in zip(self.frames, [*self.frames[1:], None], strict=True):
            stores, target = self.forecast.stores(frame.procedure), inner and inner.target
            self._foresee(frame, stores)
            for local in stores.returned & frame.locals.keys():
                for owner in owners:
                    self.ownership.store(frame.locals[local].trace, owner)
            owners = owners if target in stores.returned else set()
            owners |= {_owner(frame, whose) for local, whose in stores.secret if local is target}


def _owner(frame: Frame, whose: Var | None) -> int:
    return (frame.locals[whose].value or 0) if whose and whose in frame.locals else 0
