"""Moves from node to node: through draws and answers, and into and out of the calls that ask.

A call that asks cannot be solved apart from its caller, as its best answers depend on what comes
after. So it pushes a frame. Any other call is solved once by the odds, and acts as one draw.
"""

from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from rulewright.codegen.machine import Machine
from rulewright.codegen.regions import Point, Stop, new_point
from rulewright.errors import RulewrightError
from rulewright.ir.nodes import Procedure
from rulewright.ir.passes.pools import looks_inside_rolls
from rulewright.ir.planning.plans import Plan
from rulewright.probability.best import uses
from rulewright.probability.best.answers import answers_to
from rulewright.probability.best.graph import Amount, Frame, Node
from rulewright.probability.best.sides import Side, Sides
from rulewright.probability.calls import Traces
from rulewright.probability.ends import FAILED, TOO_DEEP
from rulewright.probability.forgetting import EVERYTHING, Forgetting
from rulewright.probability.measures import MeasuringExplorer, measure
from rulewright.rolling import Budget, Weights
from rulewright.runtime.play import Play, Tape
from rulewright.values.state import Frozen, Value

#: A run of calls and default answers may have no end, so after this many it leaves a node.
_MOST_HOPS = 24
#: Lowering adds calls of its own to those that count towards the depth.
_FRAMES_A_CALL = 4


class Method(NamedTuple):
    """What one attempt at a question assumes. Each is given up if it turns out not to hold."""

    #: Whether counts are paid out on edges.
    counts: bool
    #: What must not be forgotten about the fallen.
    kept: frozenset[Hashable]
    #: How deep a recursion that asks nothing is followed.
    reach: int
    #: What one draw or call may leave unfollowed.
    tolerance: Fraction


class Moves(NamedTuple):
    side: Side
    onward: list[Node]
    #: Empty for a free question, which has `answers`.
    weights: tuple[int, ...]
    answers: list[Value]


class Walker(MeasuringExplorer):
    def __init__(
        self, machine: Machine, plan: Plan, sides: Sides, method: Method, budget: Budget
    ) -> None:
        super().__init__(machine, budget, method.tolerance, method.reach)
        self._plan, self._traces, self._forgetting = plan, Traces(plan.traceable), None
        if plan.survey and EVERYTHING not in method.kept:
            self._forgetting = Forgetting(machine, plan.survey, set(method.kept))
        self._wide.update(plan.rounds)
        self._draws.needs_terms = looks_inside_rolls(plan.root)
        # Every loop that the odds solve is inside this one, so none may settle for bounds.
        self._open_chains = 1
        self._sides = sides
        #: The procedures whose calls are tried as stages.
        self._staged = set(plan.traceable)
        self._counts = uses.counts() if method.counts else None
        self._orders = uses.orders()
        self._counted: dict[Stop, list[tuple[int, int]]] = {}
        self._answers: dict[Hashable, list[Value]] = {}

    def results(self, procedure: Procedure, given: tuple[Value, ...]) -> Weights[Value] | None:
        return None if procedure.footprint.asks else super().results(procedure, given)

    def _moves(self, node: Node) -> Moves:
        """Where one step leads. The nodes have yet to be settled."""
        point, frames = node
        stop, state, live, payload = point
        if stop.kind == "answer":
            choice, default, _ = payload
            side = self._sides.of(state[choice.who])
            if side is Side.NOBODY:
                return Moves(side, [(self._run(stop, state, live, default), frames)], (1,), [])
            ordered = self._orders.of(stop.region, stop.region.receives) is None
            key = choice._replace(who=0, prompt=""), default, ordered
            if (answers := self._answers.get(key)) is None:
                answers = answers_to(choice, default, self.budget, ordered=ordered)
                self._answers[key] = answers
            onward = [(self._run(stop, state, live, answer), frames) for answer in answers]
            return Moves(side, onward, (), answers)
        if stop.kind == "call" and stop.call.procedure.footprint.asks:
            return Moves(Side.NOBODY, [self._entered(point, frames)], (1,), [])
        weighted = [pair for pair in self._successors(point, 0)[0] if pair[1]]
        weights = tuple([weight for _, weight in weighted])
        return Moves(Side.NOBODY, [(to, frames) for to, _ in weighted], weights, [])

    def _entered(self, point: Point, frames: tuple[Frame, ...]) -> Node:
        stop, state, live, payload = point
        callee, mode = stop.call.procedure, stop.call.mode
        if not stop.is_tail:
            if len(frames) > _FRAMES_A_CALL * self.limits.depth:
                return TOO_DEEP, ()
            may_undo = mode == "trial" or (mode == "attempt" and callee.footprint.refuses)
            frames = (*frames, (stop, live, state if may_undo else ()))
        return self._enter(callee, state, payload), frames

    def _left(self, end: Point, frames: tuple[Frame, ...]) -> Node:
        stop, live, saved = frames[-1]
        return self._resumed(stop, saved or end.state, live, end), frames[:-1]

    def _settled_node(self, node: Node, *, in_stage: bool) -> tuple[Node, Amount]:
        """Runs on to a draw, a free question, a stage or the end. Also gives the counts paid."""
        point, frames = node
        gain: Amount = 0
        hops = 0
        while True:
            stop = point.stop
            if stop.is_end:
                if not frames:
                    return (point, ()), gain
                point, frames = self._left(point, frames)
                continue
            if self._counts and not in_stage:
                point, paid = self._paid(point, frames, self._counts)
                gain += paid
            if self._forgetting and not in_stage:
                point, frames = self._forgotten(point, frames, self._forgetting)
            if (hops := hops + 1) > _MOST_HOPS:
                return (point, frames), gain
            if stop.kind == "call":
                callee = stop.call.procedure
                if not callee.footprint.asks or (callee in self._staged and not in_stage):
                    return (point, frames), gain
                point, frames = self._entered(point, frames)
            elif (
                stop.kind == "answer"
                and self._sides.of(point.state[point.payload[0].who]) is Side.NOBODY
            ):
                point = self._run(stop, point.state, point.live, point.payload[1])
            else:
                return (point, frames), gain

    def _paid(
        self, point: Point, frames: Sequence[Frame], counts: uses.Usage
    ) -> tuple[Point, Amount]:
        """Empties the counts at a point, and gives what they add to the query's result."""
        stop, state, live, payload = point
        if (counted := self._counted.get(stop)) is None:
            found = enumerate(counts.of(stop.region, local) for local in stop.carried)
            counted = self._counted[stop] = [(place, use) for place, use in found if use]
        if not (held := [(place, use) for place, use in counted if live[place]]):
            return point, 0
        scale = 1
        for caller, *_ in frames:
            use = counts.of(caller.region, caller.region.receives)
            if not use or caller.call.mode != "plain":
                return point, 0
            scale *= use
        emptied = {stop.carried[place] for place, _ in held}
        if stop.kind == "pick" and payload[2] is not None:
            stretch, *given = payload[2]
            inputs = zip(stretch.inputs, given, strict=True)
            payload = (*payload[:2], (stretch, *(0 if v in emptied else x for v, x in inputs)))
        rest = tuple([0 if v in emptied else x for v, x in zip(stop.carried, live, strict=True)])
        paid = scale * sum(use * live[place] for place, use in held)
        return new_point((stop, state, rest, payload)), paid

    def _forgotten(self, point: Point, frames: tuple[Frame, ...], forgetting: Forgetting) -> Node:
        """Only between a fight's turns, as inside one the fallen may yet be saved."""
        plan, here = self._plan, point.stop.procedure
        if (here not in plan.judges and here not in plan.rounds) or any(f[2] for f in frames):
            return point, frames
        for procedure in (here, *(stop.procedure for stop, *_ in reversed(frames))):
            if judges := plan.judges.get(procedure):
                point, calls = forgetting.node((point, tuple([f[:2] for f in frames])), judges)
                return point, tuple([(stop, live, ()) for stop, live in calls])
        return point, frames

    def start(
        self, state: Frozen, arguments: tuple[Value, ...], tape: Tape | None, is_answered: bool
    ) -> Node:
        """With a tape, the first question that it leaves open, or just past its last answer."""
        node: Node = self._enter(self._plan.root, state, arguments), ()
        if tape is None:
            return node
        play = Play(self.machine, None, measure, tape)
        answers: Iterator[Value] = iter(tape.answers)
        left = len(tape.answers)
        while node[1] or not node[0].stop.is_end:
            (stop, state, live, payload), frames = node
            if is_answered and not left and not stop.is_end:
                return node
            if stop.is_end or stop.kind == "call":
                node = self._left(*node) if stop.is_end else self._entered(*node)
                continue
            if stop.kind == "answer":
                if (left := left - 1) < 0:
                    return node
                value = next(answers)
            elif payload[2] is not None:
                value = None
            else:
                value = getattr(play, stop.kind)(*payload[:2])
            node = self._run(stop, state, live, value), frames
        if is_answered and not left:
            return node
        raise node[0].payload if node[0].stop is FAILED else RulewrightError("no question waits")
