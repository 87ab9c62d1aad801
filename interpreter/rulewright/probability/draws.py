"""The distribution of each draw, worked out once for each thing that is read from it."""

import operator
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from fractions import Fraction

from rulewright import rolling
from rulewright.ir.signatures import OPERATIONS
from rulewright.probability.ledger import Ledger
from rulewright.rolling import Budget, Dice, Reading, Weights
from rulewright.rolling.distributions import capped_totals
from rulewright.rolling.weights import entry_bytes
from rulewright.values.order import size
from rulewright.values.state import Value

#: Under a cap, each die is followed as far as the cap, and not only until it is unlikely.
_DEAREST_CAP = 1500

#: What a test on a die may use besides plain operations. Its divisor is never zero.
_SPECIAL: dict[str, Callable[..., Value]] = {
    "mod": operator.mod,
    "and": lambda *parts: all(parts),
    "or": lambda *parts: any(parts),
}


def _as_function(test: tuple[Value, ...]) -> Callable[[int], Value]:
    """A test on a die, from the data in which the compiler has passed it on."""
    name, *parts = test
    if name == "die":
        return operator.pos
    if name == "value":
        return lambda _: parts[0]
    apply, inner = _SPECIAL.get(name) or OPERATIONS[name].function, list(map(_as_function, parts))
    if len(inner) == 2:
        left, right = inner
        return lambda die: apply(left(die), right(die))
    return lambda die: apply(*[part(die) for part in inner])


class Draws:
    def __init__(self, tolerance: Fraction, budget: Budget, ledger: Ledger) -> None:
        self.ledger = ledger
        self.tolerance = tolerance
        self.budget = budget
        self._known: dict[Hashable, Weights[Value]] = {}
        self._capped: dict[tuple[Dice, int], Weights[int] | None] = {}

    def of(self, how: str, source: Value, detail: Value, reading: Value) -> Weights[Value]:
        if how == "pick":
            return self._picks(source)
        key = (how, source, detail, reading)
        if (known := self._known.get(key)) is None:
            known = self._known[key] = self._dice(how, source, detail, reading)
            listed = 200 + 8 * source.size if how == "roll" else 0
            self.ledger.spare_bytes += len(known.outcomes) * (
                listed + entry_bytes(known.denominator)
            )
        return known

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

    def _picks(self, items: Sequence[Value]) -> Weights[Value]:
        self.budget.hold(size(items), entry_bytes(1))
        return Weights(Counter(items), size(items))

    def _dice(self, how: str, dice: Dice, bonus: int, reading: Value) -> Weights[Value]:
        if bonus:
            outcomes, denominator = self.of(how, dice, 0, reading)
            self.budget.hold(len(outcomes), entry_bytes(1))
            plus = rolling.Roll.plus if how == "roll" else operator.add
            return Weights({plus(value, bonus): n for value, n in outcomes.items()}, denominator)
        if how == "total":
            return rolling.totals(dice, self.tolerance, self.budget)
        fields, tests = reading
        read = Reading(**dict(fields), tests=tuple(map(_as_function, tests)))
        return rolling.rolls(dice, read, self.tolerance, self.budget)
