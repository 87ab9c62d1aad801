"""The points of a loop as a Markov chain: how far to explore it, and where its mass ends up."""

from collections import deque
from collections.abc import Callable, Iterator
from fractions import Fraction
from math import lcm

from rulewright.codegen.regions import Point, Stop
from rulewright.errors import LimitError, RulewrightError
from rulewright.probability import chains
from rulewright.probability.ends import LOST, Ends, merged
from rulewright.probability.ledger import Ledger
from rulewright.rolling import Weights
from rulewright.values.state import Value

#: The calls that a chain has stepped into, the outermost first: where each was made, and the
#: caller's live locals.
Frames = tuple[tuple[Stop, tuple[Value, ...]], ...]
#: A state of the chain. One whose point is an end has no frames.
Node = tuple[Point, Frames]
#: Given a node and a way to number nodes, it gives the successors' numbers and weights, perhaps
#: with repeats, and the weights' denominator.
Step = Callable[[Node, Callable[[Node], int]], tuple[list[tuple[int, int]], int]]

#: A loop is explored this far in the hope that it closes, however little mass is left in it.
PATIENCE = 2048
#: One that comes back to a point is counting no rounds, so there is more hope for it.
_PATIENCE_WITH_CYCLES = 16_384
_FIRST_LOOK = 32
_BYTES_A_STATE, _BYTES_AN_EDGE = 200, 50
#: Mass that is pushed is counted in units this many bits finer than the tolerance.
_SPARE_BITS = 32
#: Mass that has gone through each node this often may be going round for ever.
_MOST_VISITS = 200


class Chain:
    def __init__(self, start: Node, step: Step, ledger: Ledger) -> None:
        #: In the order that they were found.
        self.nodes = [start]
        #: What goes past this many is not followed.
        self.limit: int | None = None
        self._numbers = {start: 0}
        self._edges: chains.Edges = {}
        #: The least mass that reaches each node: that which comes with no step backwards.
        self._direct = [1.0]
        self._parent = start
        self._step = step
        self._ledger = ledger

    def _number(self, node: Node) -> int:
        found = self._numbers.setdefault(node, len(self.nodes))
        if found == len(self.nodes):
            self.nodes.append(node)
            self._direct.append(0.0)
            self._ledger.add(node, self._parent)
        return found

    def expand(self, number: int) -> None:
        ledger, node = self._ledger, self.nodes[number]
        if number in self._edges or node[0].stop.is_end:
            return
        ledger.check()
        self._parent = node
        successors, ways = self._step(node, self._number)
        onward: dict[int, int] = {}
        direct, mass = self._direct, self._direct[number]
        for found, weight in successors:
            onward[found] = onward[found] + weight if found in onward else weight
            if found > number:
                direct[found] += mass * (weight / ways)
        self._edges[number] = Weights(onward, ways)
        ledger.bytes += _BYTES_A_STATE + len(onward) * (_BYTES_AN_EDGE + ways.bit_length() // 7)

    def closes(self, within: int) -> bool:
        """Explores breadth first, and says whether no node is left."""
        for number, _ in enumerate(self.nodes):
            if number == within:
                return False
            self.expand(number)
        return True

    def breadth_first(self, tolerance: Fraction | None, *, is_hopeless: bool) -> Iterator[int]:
        """Each node to expand. Given a tolerance, it stops and sets `limit` once no more than that
        goes past some number of nodes."""
        next_look, limit = _FIRST_LOOK if is_hopeless else PATIENCE, None
        for number, _ in enumerate(self.nodes):
            if tolerance and number == next_look:
                is_settled = limit or is_hopeless
                if not (limit := limit or self._enough(number, tolerance)):
                    next_look += next_look // 2
                elif not is_settled and chains.has_cycle(self._edges, number, self._ledger.budget):
                    next_look = max(_PATIENCE_WITH_CYCLES, 3 * number)
                else:
                    self.limit = limit
                    return
            yield number

    def _enough(self, limit: int, tolerance: Fraction) -> int | None:
        """The fewest nodes, by halving, past which no more than the tolerance goes."""
        enough = None
        newest = zip(self.nodes[limit:], self._direct[limit:], strict=True)
        if sum(mass for (point, _), mass in newest if not point.stop.is_end) > tolerance:
            return None
        while limit >= _FIRST_LOOK:
            reached = chains.approximate_absorption(self._edges, limit, self._ledger.budget)
            beyond = sum(mass for n, mass in reached.items() if not self.nodes[n][0].stop.is_end)
            if beyond > tolerance:
                break
            enough, limit = limit, limit // 2
        return enough

    def absorbed(self, failure: Callable[[RulewrightError], Point]) -> Ends:
        """The exact ends, with all that goes past `limit` nodes as lost."""
        nodes, budget = self.nodes, self._ledger.budget
        absorbed, trapped = chains.absorption_probabilities(
            self._edges, self.limit or len(nodes), budget
        )
        reached = [(self._end(number), chance) for number, chance in absorbed.items()]
        for number, chance in trapped.items():
            hint = "Give it a way out, such as a limit on the rounds."
            site = nodes[number][0].stop.site
            error = RulewrightError("this never ends", hint, site and site.span, code="endless")
            reached.append((failure(error), chance))
        denominator = 1
        for below in {below for _, (_, below) in reached}:
            denominator = lcm(denominator, below)
            budget.hold(len(reached), denominator.bit_length() // 7)

        def scaled(above: int, below: int) -> int:
            budget.check()
            return above * (denominator // below)

        return merged(((end, scaled(*chance)) for end, chance in reached), denominator)

    def _end(self, number: int) -> Point:
        point = self.nodes[number][0]
        return point if point.stop.is_end else LOST

    def bounds(self, tolerance: Fraction, *, as_they_stand: bool = False) -> Ends | None:
        """The least chance of each end, found by pushing the heaviest masses on, rounded down.

        It stops once no more than the tolerance is left, and gives None if that seems never to
        come. With `as_they_stand` it gives what it has, even if the budget has run out.
        """
        whole = 1 << (_SPARE_BITS + (tolerance.denominator // tolerance.numerator).bit_length())
        ended: dict[int, int] = {}
        try:
            is_within = self._push(whole, int(whole * tolerance), ended, as_they_stand)
        except LimitError:
            if not as_they_stand:
                raise
            is_within = False
        if not (is_within or as_they_stand):
            return None
        weights = [(self._end(number), mass) for number, mass in ended.items() if mass]
        rest = whole - sum(ended.values())
        return merged(weights + [(LOST, rest)] * bool(rest), whole)

    def _push(self, whole: int, spare: int, ended: dict[int, int], may_skip: bool) -> bool:
        """With `may_skip`, it keeps to the nodes that it knows once there is no room for more."""
        nodes, edges, budget = self.nodes, self._edges, self._ledger.budget
        waiting, least, left, pushes, has_room = {0: whole}, whole, whole, 0, True
        while least and waiting:
            heavy = deque(number for number, mass in waiting.items() if mass >= least)
            while heavy:
                mass = waiting.pop(number := heavy.popleft())
                if number not in edges:
                    try:
                        if has_room:
                            self.expand(number)
                    except LimitError as error:
                        if not may_skip or error.limit != "odds_states":
                            raise
                        has_room = False
                    if not has_room:
                        continue
                outcomes, ways = edges[number]
                for target, weight in outcomes.items():
                    share = mass * weight // ways
                    if target not in edges and nodes[target][0].stop.is_end:
                        ended[target] = ended.get(target, 0) + share
                        left -= share
                        continue
                    before = waiting.get(target, 0)
                    waiting[target] = after = before + share
                    if before < least <= after:
                        heavy.append(target)
                if left <= spare:
                    return True
                if not (pushes := pushes + 1) % 1024:
                    budget.check()
                    if pushes > _MOST_VISITS * len(edges):
                        return False
            least //= 4
        return False
