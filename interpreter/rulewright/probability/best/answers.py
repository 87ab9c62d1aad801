"""Every answer that a question allows."""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import assert_never

from rulewright.ir.host import Choice
from rulewright.rolling import Budget
from rulewright.values.order import size
from rulewright.values.state import Value

_BYTES_AN_ANSWER = 150
_MOST_COMBINED = 200


def answers_to(choice: Choice, default: Value, budget: Budget, *, ordered: bool) -> list[Value]:
    """Each once, the default first. Unless `ordered`, a list stands for all its orders."""
    budget.hold(size(choice.options), _BYTES_AN_ANSWER)
    found = {default: None}
    for answer in _answers(choice, default, ordered):
        found[answer] = None
        if not len(found) % 1024:
            budget.hold(len(found), _BYTES_AN_ANSWER)
    return list(found)


def few_answers(choice: Choice, default: Value, most: int, *, ordered: bool) -> list[Value] | None:
    """As `answers_to`, or None if there are more than `most`."""
    if size(choice.options) > (most if choice.form in ("confirm", "one") else _MOST_COMBINED):
        return None
    found = list(dict.fromkeys([default, *islice(_answers(choice, default, ordered), most + 1)]))
    return found if len(found) <= most else None


def _answers(choice: Choice, default: Value, ordered: bool) -> Iterator[Value]:
    match choice.form:
        case "confirm" | "one":
            options = choice.options
            yield from options if isinstance(options, range) else dict.fromkeys(options)
        case "several":
            lists = _lists(choice.options, choice.least, choice.most, ordered)
            yield from lists if ordered else _other_than(default, lists)
        case "boxes":
            lists = _lists(choice.options, 1, choice.most, ordered=False)
            yield from _other_than(default, (b for b in lists if sum(b) >= choice.least))
        case _:
            assert_never(choice.form)


def _other_than(default: Value, lists: Iterator[tuple[Value, ...]]) -> Iterator[Value]:
    for items in lists:
        if len(items) != len(default) or any(items.count(i) != default.count(i) for i in items):
            yield items


def _lists(
    options: Sequence[Value], least: int, most: int, ordered: bool
) -> Iterator[tuple[Value, ...]]:
    """Equal options are not told apart."""
    first = {item: place for place, item in reversed(list(enumerate(options)))}

    def longer(taken: tuple[Value, ...], left: tuple[Value, ...]) -> Iterator[tuple[Value, ...]]:
        if len(taken) >= least:
            yield taken
        for place, item in enumerate(left if len(taken) < most else ()):
            if not place or item != left[place - 1]:
                rest = left[:place] * ordered + left[place + 1 :]
                if len(taken) + 1 + len(rest) >= least:
                    yield from longer((*taken, item), rest)

    return longer((), tuple(sorted(options, key=first.__getitem__)))
