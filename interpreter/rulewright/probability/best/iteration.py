"""What each node of a graph is worth, by policy iteration on one component at a time.

Worths are turned so that one side, the *ender*, wants them high, and play that never ends is the
worst that can befall it. The ender starts from a policy that ends play whatever the other side
does, and changes an answer only for a better one. It therefore never takes to waiting for ever,
though waiting ties with the best move. The other side's best reply is found in the same way.

For a bound in floats, every step pays a little more, or less, than it should. The result is then
checked: worths that no step can reach, rounding included, are above the true ones, and worths that
every step passes are below them. A component that fails the check is solved in fractions.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from fractions import Fraction
from math import fabs, inf, nextafter
from operator import add
from typing import NamedTuple

from rulewright.graphs import components, predecessors
from rulewright.probability.best.equations import Closed, Equation, eliminated, swept
from rulewright.probability.best.graph import Graph
from rulewright.probability.best.sides import Side
from rulewright.probability.best.stages import DOOM, NOWHERE, OUT, Pick, Policy, Stage, Worth
from rulewright.rolling import Budget

#: Worths this near, as a share of either, are taken for a tie.
TIE = 1e-10
#: What each step pays, in rounding errors, at each try.
_NUDGES = (4, 16, 1024)
_MOST_ROUNDS = 200
#: The clock is read after this many short terms, and after any long one.
_TERMS_A_CHECK = 500
#: Above all that is lost where floats run out of exponent.
_TINY = 1e-290
#: A term with this many bits takes twice as long as a short one.
_LONG_BITS = 700
#: The terms that eliminating in floats may change, besides some for each node.
_MOST_TERMS, _TERMS_A_NODE = 200_000, 60


class Aim(NamedTuple):
    #: None if both sides want the same.
    ender: Side | None
    #: 1 if the ender wants the result high, else -1.
    sign: int
    #: Play that never ends is worth 0 for a chance. For a mean it is worth less than any result.
    is_chance: bool


class TooDear(Exception):
    """The work would take more than it was allowed."""


class Layers:
    """The first `size` nodes of a graph, as components, each after those that it leads to."""

    def __init__(self, graph: Graph, size: int, budget: Budget) -> None:
        def onward(node: int) -> Sequence[int]:
            if not node % 512:
                budget.check()
            return graph.targets[node] if node < size else ()

        self.graph, self.size = graph, size
        self.components: list[list[int]] = []
        self.stages: dict[int, Stage] = {}
        self.ends: list[int] = []
        for members in components([0], onward):
            stages = {n: stage for n in members if n < size and (stage := graph.stages[n])}
            self.stages |= stages
            if stages:
                self.components.append(members[::-1])
            else:
                self.ends += members
        #: Whether every way of playing was followed to its end.
        self.is_whole = all(end in graph.results for end in self.ends)

    def is_cycle(self, members: list[int]) -> bool:
        return len(members) > 1 or members[0] in self.graph.targets[members[0]]


class Worths:
    """With `direction` 0 they are exact. With -1 or 1 they are floats under or over the truth."""

    def __init__(
        self,
        layers: Layers,
        aim: Aim,
        budget: Budget,
        direction: int,
        unknown: Worth = 0,
        guide: "Worths | None" = None,
        effort: float = inf,
    ) -> None:
        """`unknown` is the worth of what was not followed, and `guide` gives the first policy."""
        self.layers, self.aim, self._budget = layers, aim, budget
        self._graph, self._stages = layers.graph, layers.stages
        self._direction, self._effort = direction, effort
        self._exact = not direction
        self._guide = guide.policies if guide else {}
        self._doubted = guide.delicate if guide else set()
        self._until_check = 0
        self.of: dict[int, Worth] = {}
        #: The policies inside cycles. Elsewhere, any answer that is worth the most will do.
        self.policies: dict[int, Policy] = {}
        #: The nodes where a tie may hide waiting for ever, and those where play may never end.
        self.delicate: set[int] = set()
        self.trapped: set[int] = set()
        self._is_knotted = False
        for end in layers.ends:
            result = self._graph.results.get(end)
            worth = unknown if result is None else aim.sign * result
            self.of[end] = Fraction(worth) if self._exact else self._outwards(worth)
        for members in layers.components:
            if layers.is_cycle(members):
                self._solve_cycle(members)
            else:
                self._solve_one(members[0])

    @property
    def is_exact(self) -> bool:
        return not self._direction

    def in_floats(self) -> "Worths":
        """The same, to be read quickly."""
        rounded = copy(self)
        rounded.of, rounded._exact = {node: float(worth) for node, worth in self.of.items()}, False
        return rounded

    def pick(self, stage: Stage) -> Pick:
        return max if self.aim.ender in (stage.side, None) else min

    def given(self, node: int) -> list[Worth]:
        """What each exit of a node's stage is worth."""
        worths = map(self.of.__getitem__, self._graph.targets[node])
        if gains := self._graph.gains.get(node):
            return list(map(add, worths, gains if self.aim.sign > 0 else [-g for g in gains]))
        return list(worths)

    def inside(self, node: int) -> list[Worth]:
        """What each place of a node's stage is worth."""
        stage = self._stages[node]
        work = stage.exact_worths if self._exact else stage.worths
        return work(self.given(node), self.pick(stage))

    def _looked_into(self, node: int) -> list[Worth]:
        worths = self.inside(node)
        self._spend(self._stages[node].size, worths[-1])
        return worths

    def policy(self, node: int) -> Policy:
        """A best policy, which ends play if that is best."""
        if node in self.delicate and node in self.policies:
            return self.policies[node]
        return self._stages[node].policy(self.inside(node))

    def _spend(self, terms: int, sample: Worth) -> None:
        self._pace(terms)
        if type(sample) is Fraction:
            self._effort -= terms * (1 + (sample.denominator.bit_length() / _LONG_BITS) ** 1.6)
            if self._effort < 0:
                raise TooDear
            self._pace(terms * sample.denominator.bit_length() // _LONG_BITS * _TERMS_A_CHECK)

    def _pace(self, terms: int) -> None:
        self._until_check -= terms + 1
        if self._until_check < 0:
            self._until_check = _TERMS_A_CHECK
            self._budget.check()

    def _outwards(self, worth: Worth) -> float:
        near = float(worth)
        return near if near == worth else nextafter(near, self._direction * inf)

    def _error(self, node: int, worths: list[Worth]) -> float:
        stage = self._stages[node]
        given = worths[: stage.exits]
        size: Worth = max(map(fabs, given))
        if size == inf or not self.layers.is_whole:
            # A huge worth that is seldom met is seldom rounded.
            size = stage.worths([fabs(worth) if worth != -inf else 0 for worth in given], max)[-1]
        if gains := self._graph.gains.get(node):
            size += max(map(fabs, gains))
        return stage.error * size + _TINY

    def _solve_one(self, node: int) -> None:
        worths = self._looked_into(node)
        if self._exact:
            self.of[node] = worths[-1]
        else:
            self._keep(node, worths[-1] + self._direction * self._error(node, worths))

    def _keep(self, node: int, worth: Worth) -> None:
        self.of[node] = min(1.0, max(0.0, worth)) if self.aim.is_chance else worth

    def _solve_cycle(self, members: list[int]) -> None:
        first = self._first_policies(members)
        if not first:
            return
        self._is_knotted = False
        if self._exact:
            self._iterate(first, 0)
        elif not self._bound(first):
            self._bound_exactly(first)

    def _first_policies(self, members: list[int]) -> dict[int, Policy]:
        """Policies that end play. The members that have none are given their worth."""
        if members[0] in self._guide and members[0] not in self._doubted:
            # The guide found that play leaves them whatever is answered.
            return {node: self._guide[node] for node in members}
        inside, targets = set(members), self._graph.targets
        users = predecessors({node: inside.intersection(targets[node]) for node in members})
        outside = set().union(*(targets[node] for node in members)) - inside
        grades = {node: DOOM if self.of[node] == -inf else OUT for node in outside}

        def leaving(nodes: Iterable[int], pick: Callable[[Stage], Pick]) -> dict[int, Policy]:
            pending = dict.fromkeys(nodes)
            grades.update(dict.fromkeys(pending, NOWHERE))
            found = {}
            while pending:
                self._budget.check()
                batch, pending = pending, {}
                for node in batch:
                    stage, exits = self._stages[node], tuple(map(grades.__getitem__, targets[node]))
                    if node not in found and (way := stage.way_out(exits, pick(stage))) is not None:
                        found[node], grades[node] = way, OUT
                        pending |= {user: None for user in users[node] if grades[user] == NOWHERE}
            return found

        if len(leaving(members, lambda _: min)) == len(members):
            return {node: self._guide.get(node) or self._stages[node].guess for node in members}
        self.delicate.update(members)
        left = members
        while len(found := leaving(left, self.pick)) < len(left) and not self.aim.is_chance:
            grades.update({node: DOOM for node in left if node not in found})
            left = [node for node in left if node in found]
        self.trapped |= (trapped := inside.difference(found))
        nothing: Worth = Fraction(0) if self._exact else 0.0
        self.of |= dict.fromkeys(trapped, nothing if self.aim.is_chance else -inf)
        return {node: found[node] for node in members if node in found}

    def _bound(self, first: dict[int, Policy]) -> bool:
        self.of |= dict.fromkeys(first, 0.0)
        policies = dict(first)
        error = max(self._error(node, self.given(node)) for node in first)
        try:
            for nudge in _NUDGES:
                latest = self._iterate(policies, self._direction * nudge * error)
                errors = {node: self._error(node, worths) for node, worths in latest.items()}
                gaps = {n: self._direction * (self.of[n] - latest[n][-1]) for n in latest}
                if all(gaps[node] > errors[node] for node in latest):
                    for node in first:
                        self._keep(node, self.of[node])
                    return True
                error = max(errors.values())
        except (Closed, TooDear):
            pass
        return False

    def _bound_exactly(self, first: dict[int, Policy]) -> None:
        floats, targets = self.of, self._graph.targets
        near = {target for node in first for target in targets[node] if target not in first}
        self.of = {n: floats[n] if floats[n] == -inf else Fraction(floats[n]) for n in near}
        self._exact = True
        self._iterate(dict(first), 0)
        floats |= {node: self._outwards(self.of[node]) for node in first}
        self.of, self._exact = floats, False

    def _iterate(self, policies: dict[int, Policy], nudge: float) -> dict[int, list[Worth]]:
        """Improves the policies in place. Gives the worths inside each stage at the last look."""
        enders = [node for node in policies if self.pick(self._stages[node]) is max]
        others = [node for node in policies if self.pick(self._stages[node]) is min]
        latest: dict[int, list[Worth]] = {}

        def improves(nodes: list[int], sign: int) -> bool:
            has_changed = False
            for node in nodes:
                stage, worths = self._stages[node], self._looked_into(node)
                latest[node] = worths
                if stage.questions and (
                    sign * (worths[-1] - self.of[node] + nudge) > abs(nudge) / 4
                ):
                    policy = stage.guess = stage.policy(worths)
                    has_changed |= policy != policies[node]
                    policies[node] = policy
            return has_changed

        rounds = 0
        while True:
            self._evaluate(policies, nudge)
            if not (improves(others, -1) or improves(enders, 1)):
                self.policies |= policies
                return latest
            if (rounds := rounds + 1) > _MOST_ROUNDS + len(policies) and not self._exact:
                raise TooDear

    def _evaluate(self, policies: dict[int, Policy], nudge: float) -> None:
        if self._exact:
            self.of |= eliminated(self._equations(policies, 0), self._spend)
            return
        terms = _MOST_TERMS + _TERMS_A_NODE * len(policies)

        def spend(more: int, _: Worth) -> None:
            nonlocal terms
            self._pace(more)
            if (terms := terms - more) < 0:
                raise TooDear

        if not self._is_knotted:
            try:
                self.of |= eliminated(self._equations(policies, nudge), spend)
                return
            except TooDear:
                self._is_knotted = True
        guess = {node: self.of[node] for node in policies}
        largest = max(map(fabs, guess.values()))
        within = max(abs(nudge) / 8, largest * 2.0**-50)
        self.of |= swept(self._equations(policies, nudge), guess, within, self._budget.check)

    def _equations(self, policies: dict[int, Policy], nudge: float) -> dict[int, Equation]:
        equations, worths, sign = {}, self.of, self.aim.sign
        for node, policy in policies.items():
            targets, gains = self._graph.targets[node], self._graph.gains.get(node)
            constant: Worth = nudge
            leaving: Worth = 0
            onward: dict[int, Worth] = {}
            for place, chance in self._stages[node].spread(policy, exact=self._exact):
                if gains:
                    constant += chance * sign * gains[place]
                if (target := targets[place]) not in policies:
                    constant += chance * worths[target]
                    leaving += chance
                elif target != node:
                    onward[target] = onward.get(target, 0) + chance
            equations[node] = Equation(constant, leaving, onward)
        return equations
