"""The odds of one die under the modifiers that leave it one die: clamps, rerolls and compounding.

A compounding die has no highest value. But where nothing later tells the values past some horizon
apart (`cs>=10`, `max12`), they are lumped at the horizon and the answer is exact.
"""

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from rulewright.errors import LimitError
from rulewright.rolling.budget import Budget
from rulewright.rolling.convolution import convolve
from rulewright.rolling.modifiers import (
    CLAMPING,
    PARITY,
    REROLLING,
    REROLLING_BY_RANK,
    SELECTING,
    Modifier,
)
from rulewright.rolling.reading import Reader
from rulewright.rolling.recipes import Group, Pool
from rulewright.rolling.weights import Weights, entry_bytes, mapped, mix, reduced, split


@dataclass
class Subproblem:
    """One term, and what is wanted of it.

    An endless chain of draws may be left once its chance is down to `slack`. With a `ceiling`,
    only the total is read, no die lowers it, and totals from the ceiling up need not be told apart.
    """

    term: Pool | Group
    reader: Reader
    slack: Fraction
    budget: Budget
    ceiling: int | None = None

    @cached_property
    def fresh(self) -> Weights[int]:
        """One of the pool's dice, as it is drawn."""
        assert isinstance(self.term, Pool)
        faces = self.term.faces
        self.budget.check(len(faces))
        if isinstance(faces, range):
            return Weights(dict.fromkeys(faces, 1), len(faces))
        return reduced(Weights(dict(Counter(faces)), len(faces)))

    def after(self, index: int, die: Weights[int]) -> Weights[int]:
        """The die after the step at `index`."""
        step = self.term.steps[index]
        if step.kind in CLAMPING:
            return mapped(die, step.clamp)
        matching, others = split(die, step.matches)
        if not matching.outcomes:
            return die
        if step.kind == "compound":
            return reduced(mix([others, *self._compounded(index, matching)]))
        faces = self.fresh.outcomes
        if step.kind == "reroll":
            faces = split(self.fresh, step.matches)[1].outcomes
        share = sum(matching.outcomes.values())
        rerolled = {face: weight * share for face, weight in faces.items()}
        return reduced(mix([others, Weights(rerolled, die.denominator * sum(faces.values()))]))

    def is_negligible(self, weight: int, denominator: int) -> bool:
        if weight and not self.slack:
            raise LimitError(
                "odds_states",
                f"`{self.term.notation}` has endlessly many outcomes, so some must be left out",
                "Allow a remainder above 0, or use `simulate`.",
            )
        return weight * self.slack.denominator <= denominator * self.slack.numerator

    def horizon(self, index: int, sign: int = 1) -> int | None:
        """A value from which on, upwards or downwards, the steps from `index` treat all alike."""
        reading = self.reader.reading
        if reading.all_dice:
            return None
        # `edge` is mirrored by `sign`, so that it is always a ceiling.
        edge: int | None = None
        by_parity = reading.total and any(m.kind in PARITY for m in self.term.counting)
        if not (self.reader.reads_values or by_parity):
            if self.term.counting or not reading.total:
                edge = max((sign * m.amount + 1 for m in self.term.counting), default=0)
            elif sign > 0:
                edge = self.ceiling
        cap, beyond = ("maximum", ">=") if sign > 0 else ("minimum", "<=")
        for kind, comparison, amount in reversed(self.term.steps[index:]):
            amount *= sign
            if kind == cap:
                edge = amount if edge is None else min(edge, amount)
            elif kind in REROLLING and comparison == beyond:
                edge = amount
            elif kind == "compound" and any(sign * face < 0 for face in self.fresh.outcomes):
                edge = None
            elif kind not in SELECTING | REROLLING_BY_RANK and edge is not None:
                edge = max(edge, amount + 1)
        return None if edge is None else sign * edge

    def _compounded(self, index: int, pending: Weights[int]) -> list[Weights[int]]:
        again, last = _compounding_faces(self.fresh, self.term.steps[index])
        sign = -1 if any(face < 0 for face in again.outcomes) else 1
        one_way = all(sign * face > 0 for face in again.outcomes)
        horizon = self.horizon(index + 1, sign) if one_way else None
        # The last face may take back some of the way.
        setback = min(0, *(sign * face for face in last.outcomes))
        parts: list[Weights[int]] = []
        held = 0
        while pending.outcomes:
            if horizon is not None:
                far = sign * horizon - setback
                past, pending = split(pending, lambda value: sign * value >= far)  # noqa: B023
                parts.append(mapped(past, lambda _: horizon))
            elif again.outcomes and self.is_negligible(
                sum(pending.outcomes.values()), pending.denominator
            ):
                break
            parts.append(convolve(pending, last, self.budget))
            held += len(parts[-1].outcomes)
            self.budget.hold(held, 2 * entry_bytes(pending.denominator))
            pending = convolve(pending, again, self.budget)
        return parts


def _compounding_faces(die: Weights[int], step: Modifier) -> tuple[Weights[int], Weights[int]]:
    """The faces that go on and those that stop, less a 0 that goes on: it changes nothing."""
    again, last = split(die, step.matches)
    denominator = die.denominator - again.outcomes.pop(0, 0)
    return Weights(again.outcomes, denominator), Weights(last.outcomes, denominator)
