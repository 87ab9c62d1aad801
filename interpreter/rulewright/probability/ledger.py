"""Counts the points that the solver holds, and estimates their memory, to stop within the budget.

A point shares most of its rows with the one that it came from, and what it does not share may be a
number or a list of thousands. So now and then one point is weighed, and stands for the next few.
"""

from sys import getsizeof

from rulewright.rolling import Budget

#: A point's place in the dicts and lists that hold it, and in the search for cycles.
_OVERHEAD = 260
_FIRST_WEIGHING = 16
#: A prime, so that it does not fall in step with the faces of a die.
_BETWEEN_WEIGHINGS = 251
_BYTES_BETWEEN_WEIGHINGS = 2_000_000


def _bytes_not_in(seen: set[int], value: object) -> int:
    size, pending = 0, [value]
    for part in pending:
        if id(part) not in seen:
            seen.add(id(part))
            size += getsizeof(part)
            if isinstance(part, tuple):
                pending += part
    return size


class Ledger:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        #: What was held already, by a question that this one is asked inside.
        self._outer = budget.reserved
        self._until_weighing = _FIRST_WEIGHING
        self.bytes_each = 2 * _OVERHEAD
        #: Held by the calls being solved.
        self.points = self.bytes = 0
        #: Held by answers that are kept in case they are needed again.
        self.spare_points = self.spare_bytes = 0

    def add(self, point: object, parent: object, further_bytes: int = 0) -> None:
        self.points += 1
        self.bytes += self.bytes_each + further_bytes
        self._until_weighing -= 1
        if not self._until_weighing:
            seen: set[int] = set()
            _bytes_not_in(seen, parent)
            self.bytes_each = _OVERHEAD + _bytes_not_in(seen, point)
            few = _BYTES_BETWEEN_WEIGHINGS // (self.bytes_each + further_bytes)
            self._until_weighing = min(_BETWEEN_WEIGHINGS, 1 + few)
            self.check()

    def check(self) -> None:
        self.budget.reserved = self._outer + self.bytes + self.spare_bytes
        self.budget.hold(self.points, 0)

    def has_too_much_spare(self) -> bool:
        budget = self.budget
        return self.spare_points > budget.limits.odds_states or self.spare_bytes > budget.room // 4

    def close(self) -> None:
        self.budget.reserved = self._outer
