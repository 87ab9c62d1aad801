"""The distribution of each draw, worked out once."""

import operator
from collections import Counter
from collections.abc import Hashable, Sequence
from fractions import Fraction
from itertools import product
from math import prod

from rulewright import rolling
from rulewright.probability.ledger import Ledger
from rulewright.rolling import Budget, Dice, Reading, Weights
from rulewright.rolling.distributions import capped_totals
from rulewright.rolling.inside import assembled
from rulewright.rolling.recipes import as_sum
from rulewright.rolling.weights import entry_bytes, mapped
from rulewright.values.order import size
from rulewright.values.state import Value

#: Under a cap, each die is followed as far as the cap, and not only until it is unlikely.
_DEAREST_CAP = 1500
_EVERYTHING = Reading(total=True, natural=True, dice=True, all_dice=True)


class Draws:
    def __init__(self, tolerance: Fraction, budget: Budget, ledger: Ledger) -> None:
        self.ledger = ledger
        self.tolerance = tolerance
        self.budget = budget
        #: Whether some rule looks at the terms of a roll.
        self.needs_terms = False
        self._known: dict[Hashable, Weights[Value]] = {}
        self._capped: dict[tuple[Dice, int], Weights[int] | None] = {}
        #: For a mark and its inputs, the odds of the draws after it.
        self.tapes: dict[Hashable, Weights[tuple[Value, ...]]] = {}

    def of(self, how: str, source: Value, detail: Value, _: Value) -> Weights[Value]:
        if how == "pick":
            return self._picks(source)
        key = (how, source, detail)
        if (known := self._known.get(key)) is None:
            known = self._known[key] = self._dice(how, source, detail)
            listed = 200 + 8 * source.size if how == "roll" else 0
            self.ledger.spare_bytes += len(known.outcomes) * (
                listed + entry_bytes(known.denominator)
            )
        return known

    def rolls(self, dice: Dice, bonus: int, reading: Reading) -> Weights[rolling.Roll]:
        found = rolling.rolls(dice, reading, self.tolerance, self.budget)
        return mapped(found, lambda roll: roll.plus(bonus)) if bonus else found

    def capped(self, dice: Dice, cap: int) -> Weights[int] | None:
        """As `capped_totals`, but None too where it would take long."""
        if (dice, cap) not in self._capped:
            is_cheap = dice.size * cap <= _DEAREST_CAP
            found = capped_totals(dice, cap, self.budget) if is_cheap else None
            self._capped[dice, cap] = found
            if found:
                self.ledger.spare_bytes += len(found.outcomes) * entry_bytes(found.denominator)
        return self._capped[dice, cap]

    def forget(self) -> None:
        self._known.clear()
        self._capped.clear()
        self.tapes.clear()

    def _picks(self, items: Sequence[Value]) -> Weights[Value]:
        self.budget.hold(size(items), entry_bytes(1))
        return Weights(Counter(items), size(items))

    def _dice(self, how: str, dice: Dice, bonus: int) -> Weights[Value]:
        if bonus:
            outcomes, denominator = self.of(how, dice, 0, None)
            self.budget.hold(len(outcomes), entry_bytes(1))
            plus = rolling.Roll.plus if how == "roll" else operator.add
            return Weights({plus(value, bonus): n for value, n in outcomes.items()}, denominator)
        if how == "total":
            return rolling.totals(dice, self.tolerance, self.budget)
        if self.needs_terms:
            return self._term_by_term(dice)
        return rolling.rolls(dice, _EVERYTHING, self.tolerance, self.budget)

    def _term_by_term(self, dice: Dice) -> Weights[rolling.Roll]:
        terms = as_sum(dice).terms
        share = self.tolerance / max(1, len(terms))
        each = [rolling.rolls(term, _EVERYTHING, share, self.budget) for term in terms]
        denominator = prod(part.denominator for part in each)
        size = 300 * (len(terms) + 1) + 24 * dice.size + entry_bytes(denominator)
        self.budget.hold(prod(len(part.outcomes) for part in each), size)
        outcomes: Counter[rolling.Roll] = Counter()
        for chosen in product(*(part.outcomes.items() for part in each)):
            self.budget.check()
            outcomes[assembled(dice, [roll for roll, _ in chosen])] += prod(n for _, n in chosen)
        return Weights(outcomes, denominator)
