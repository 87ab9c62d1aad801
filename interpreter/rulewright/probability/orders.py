"""The order of some items, each with a key that is drawn on its own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import itemgetter

from rulewright.rolling import Budget
from rulewright.values.state import Value

_BYTES_AN_ORDER = 250


def orders(
    keys: Sequence[Mapping[Value, int]], descending: bool, budget: Budget
) -> dict[tuple[int, ...], int]:
    """The weight of each order of the items' places. Of equal keys, the earlier item is first.

    It sweeps the keys from the first in order to the last, keeping who has been placed so far.
    """
    placed: Counter[tuple[int, ...]] = Counter({(): 1})
    chances = [(key, item) for item, weights in enumerate(keys) for key in weights]
    left = [len(weights) for weights in keys]
    for key, item in sorted(chances, key=itemgetter(0), reverse=descending):
        budget.hold(2 * len(placed), _BYTES_AN_ORDER + 8 * len(keys))
        left[item] -= 1
        for order in [order for order in placed if item not in order]:
            # An order that lets the item's last key go by can never be finished.
            ways = placed[order] if left[item] else placed.pop(order)
            placed[(*order, item)] += ways * keys[item][key]
    return placed if all(keys) else {}
