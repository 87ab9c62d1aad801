"""Builds the graph of a game, nearest nodes first.

A call that asks is first tried as a stage. That is traced, as the odds trace a call, so one stage
serves every state that agrees on the slots that it touches: in Pig, one for each score, and not one
for each pair of scores. A procedure is stepped into instead once a call of it has a cycle, has both
sides choosing or is large, or once its stages are seldom used again.
"""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from math import lcm

from rulewright.codegen.regions import RETURN, Point
from rulewright.errors import LimitError, RulewrightError
from rulewright.graphs import components
from rulewright.ir.nodes import Procedure
from rulewright.probability.best.graph import Amount, Asked, Call, Frame, Graph, Node
from rulewright.probability.best.sides import Side
from rulewright.probability.best.stages import Stage, Step
from rulewright.probability.best.walking import Moves, Walker
from rulewright.probability.ends import FAILED, LOST, REFUSED, TOO_DEEP, Ends
from rulewright.values.state import Frozen, Value

_LARGEST_STAGE = 2_000
#: The steps that may be spent on a procedure's stages beyond those that they have saved.
_CREDIT = 4_000
_MOST_REMEMBERED = 100_000
_BYTES_AN_EDGE, _BYTES_A_STEP_EDGE, _BYTES_SOLVED = 10, 80, 250


class Miscounted(Exception):
    """A mean leaves refusals out, and so must take back the counts that were paid before one."""


class _Unfit(Exception):
    """A call cannot be a stage."""


class Mapper(Walker):
    def begin(self, start: Node, *, is_chance: bool) -> None:
        self.graph = Graph()
        #: One reason for a refusal, and one limit that a rule passed, if any was met.
        self.refusal: str | None = None
        self.overrun_error: LimitError | None = None
        self.is_too_deep = self.returns = False
        self._is_chance = is_chance
        self._numbers: dict[Node, int] = {}
        self._plain: dict[Hashable, Stage] = {}
        self._stages: list[Stage] = []
        self._credit = Counter[Procedure]()
        #: Where each end of a call has led. Many states come to the same end.
        self._after: dict[Hashable, dict[Point, tuple[int, Amount]]] = {}
        self._returned: dict[tuple[Frame, ...], dict[Point, tuple[int, Amount]]] = {}
        self._remembered = 0
        self._parent: Node | None = None
        self._number(start)

    def expand(self) -> None:
        """Follows the first node that has not been followed."""
        graph = self.graph
        number = len(graph.targets)
        if self._remembered > _MOST_REMEMBERED:
            self._after.clear()
            self._returned.clear()
            self._remembered = 0
        node = self._parent = graph.nodes[number]
        stage: Stage | None = None
        edges: list[tuple[int, Amount]] = []
        if not node[0].stop.is_end:
            stage, edges = self._called_stage(node) or self._stepped(number, node)
        elif node[0].stop is REFUSED and not self._is_chance:
            # A mean is that of what is not refused, which is as if play began again.
            stage, edges = self._one_step(Side.NOBODY, 1, (1,)), [(0, 0)]
        targets, gains = zip(*edges, strict=True) if edges else ((), ())
        if any(gains):
            graph.gains[number] = gains
        if graph.gains and self.refusal is not None:
            raise Miscounted
        graph.stages.append(stage)
        graph.targets.append(targets)
        self.ledger.bytes += _BYTES_AN_EDGE * len(edges) * (1 + any(gains))

    def _edge(self, node: Node) -> tuple[int, Amount]:
        point, frames = node
        # Many ways through a call come to the same end, and all that follows is then the same.
        known = self._returned.setdefault(frames, {}) if point.stop.is_end and frames else None
        if known and (edge := known.get(point)):
            return edge
        node, gain = self._settled_node(node, in_stage=False)
        edge = self._number(node), gain
        if known is not None:
            known[point] = edge
            self._remembered += 1
        return edge

    def _number(self, node: Node) -> int:
        if node[0].stop.is_end:
            node = self._ending(node[0]), ()
        nodes = self.graph.nodes
        if (number := self._numbers.setdefault(node, len(nodes))) == len(nodes):
            nodes.append(node)
            if node[0].stop is RETURN:
                self.graph.results[number] = node[0].payload + 0
            elif node[0].stop is REFUSED and self._is_chance:
                self.graph.results[number] = 0
            self.ledger.add(node, self._parent, _BYTES_SOLVED)
        return number

    def _ending(self, end: Point) -> Point:
        """The end without what does not bear on its worth."""
        if end.stop is RETURN:
            self.returns = True
            return Point(RETURN, (), (), end.payload)
        if end.stop is REFUSED:
            self.refusal = self.refusal or end.payload
            return Point(REFUSED, (), (), None)
        if end.stop is FAILED:
            error: RulewrightError = end.payload
            if not isinstance(error, LimitError):
                error.message += ", after some answers" * bool(self._sides.asked)
                raise error
            self.overrun_error = self.overrun_error or error
        self.is_too_deep |= end.stop is TOO_DEEP.stop
        return LOST

    def _one_step(self, side: Side, exits: int, weights: tuple[int, ...]) -> Stage:
        if (stage := self._plain.get(key := (side, exits, weights))) is None:
            stage = self._plain[key] = Stage(side, exits, [Step(tuple(range(exits)), weights)])
            self.ledger.bytes += 1000 + _BYTES_A_STEP_EDGE * exits
        return stage

    def _stepped(self, number: int, node: Node) -> tuple[Stage, list[tuple[int, Amount]]]:
        stop = node[0].stop
        if stop.kind == "call" and not stop.call.procedure.footprint.asks:
            ends = [pair for pair in self._called(node[0], 0).weights if pair[1]]
            side, weights = Side.NOBODY, tuple([weight for _, weight in ends])
            edges = self._edges_after(node, ends)
        else:
            side, onward, weights, answers = self._moves(node)
            edges = list(map(self._edge, onward))
            if not weights:
                self.graph.answers[number] = answers
        if weights and len(set(edges)) < len(edges):
            merged = dict.fromkeys(edges, 0)
            for edge, weight in zip(edges, weights, strict=True):
                merged[edge] += weight
            edges, weights = list(merged), tuple(merged.values())
        return self._one_step(side, len(edges), weights), edges

    def _edges_after(self, node: Node, ends: list[tuple[Point, int]]) -> list[tuple[int, Amount]]:
        (stop, state, live, _), frames = node
        # An end holds the whole state, unless the caller goes on from its own.
        is_whole = stop.takes_state and stop.call.mode == "plain" and not stop.is_tail
        known = self._after.setdefault((stop, live, frames), {}) if is_whole else {}
        edges: list[tuple[int, Amount]] = []
        last = None
        for end, _ in ends:
            # An end that changed nothing is seldom come to from anywhere else.
            is_shared = is_whole and end.state is not state
            if not is_shared or (edge := known.get(end)) is None:
                # Neighbouring ends often lead to one point, and comparing is cheaper than hashing.
                point = self._resumed(stop, state, live, end)
                edge = edges[-1] if point == last else self._edge((point, frames))
                last = point
                if is_shared:
                    known[end] = edge
                    self._remembered += 1
            else:
                last = None
            edges.append(edge)
        return edges

    def _called_stage(self, node: Node) -> tuple[Stage, list[tuple[int, Amount]]] | None:
        stop, state, _, arguments = node[0]
        if stop.kind != "call":
            return None
        callee, built = stop.call.procedure, len(self._stages)
        if callee not in self._staged or not callee.footprint.asks:
            return None
        try:
            ends, number = self._traces.ends(
                callee, state, arguments, lambda traced: self._new_stage(callee, traced, arguments)
            )
        except _Unfit:
            self._staged.remove(callee)
            return None
        stage = self._stages[number]
        self._credit[callee] += len(stage.steps) * (1 if number < built else -1)
        if self._credit[callee] < -_CREDIT:
            self._staged.remove(callee)
        return stage, self._edges_after(node, ends)

    def _new_stage(self, procedure: Procedure, state: Frozen, arguments: tuple[Value, ...]) -> Ends:
        """Its exits, as `Traces` keeps ends, with the stage's number for their denominator."""
        nodes, moves, targets = self._inside((self._enter(procedure, state, arguments), ()))
        order = list(components([0], lambda number: targets.get(number, ())))
        if any(others or first in targets.get(first, ()) for first, *others in order):
            raise _Unfit
        exits = [number for (number,) in order if number not in moves]
        inner = [number for (number,) in order if number in moves]
        place = {number: at for at, number in enumerate(exits + inner)}
        steps = [Step(tuple([place[t] for t in targets[n]]), moves[n].weights) for n in inner]
        asked = {place[n]: Asked(nodes[n], moves[n].answers) for n in inner if moves[n].answers}
        side = next((moves[n].side for n in inner if moves[n].answers), Side.NOBODY)
        stage = Stage(side, len(exits), steps or [Step((0,), (1,))])
        if asked:
            self.graph.calls[stage] = Call(state, asked)
            self.ledger.bytes += _BYTES_A_STEP_EDGE * stage.size + 1000 * len(steps)
        else:
            chances = [Fraction(chance) for _, chance in stage.spread((), exact=True)]
            unit = lcm(*(chance.denominator for chance in chances))
            stage = self._one_step(side, len(exits), tuple([int(p * unit) for p in chances]))
        self._stages.append(stage)
        self.ledger.bytes += 500 * len(exits)
        return Ends([(nodes[number][0], 1) for number in exits], len(self._stages) - 1)

    def _inside(self, start: Node) -> tuple[list[Node], dict[int, Moves], dict[int, list[int]]]:
        """The nodes of one call, and the moves and targets of those that are not its ends."""
        nodes: list[Node] = []
        numbers: dict[Node, int] = {}

        def number_of(node: Node) -> int:
            node, _ = self._settled_node(node, in_stage=True)
            if (number := numbers.setdefault(node, len(nodes))) == len(nodes):
                nodes.append(node)
            return number

        number_of(start)
        moves, targets, sides = {}, {}, {Side.NOBODY}
        for number, node in enumerate(nodes):
            if not node[0].stop.is_end:
                found = self._moves(node)
                moves[number] = found._replace(onward=[])
                targets[number] = list(map(number_of, found.onward))
                sides.add(found.side)
                if len(nodes) > _LARGEST_STAGE or len(sides) == len(Side):
                    raise _Unfit
        return nodes, moves, targets
