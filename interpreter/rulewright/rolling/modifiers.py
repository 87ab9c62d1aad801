"""What can follow a pool or a group. Each modifier acts on the values of the dice still kept."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

ModifierKind = Literal[
    "keep_highest",
    "keep_lowest",
    "drop_highest",
    "drop_lowest",
    "explode",
    "explode_once",
    "compound",
    "penetrate",
    "reroll_once",
    "reroll",
    "reroll_lowest",
    "reroll_highest",
    "unique",
    "unique_once",
    "minimum",
    "maximum",
    "count_successes",
    "count_even",
    "count_odd",
    "deduct_failures",
]
#: How the account of a throw lists the dice. It changes no value, so it is no `Modifier`.
Order = Literal["sort_ascending", "sort_descending"]
Comparison = Literal["=", "<>", "<", "<=", ">", ">="]

SPELLING: dict[ModifierKind, str] = {
    "keep_highest": "kh",
    "keep_lowest": "kl",
    "drop_highest": "dh",
    "drop_lowest": "dl",
    "explode": "!",
    "explode_once": "xo",
    "compound": "!!",
    "penetrate": "!p",
    "reroll_once": "ro",
    "reroll": "rr",
    "reroll_lowest": "rol",
    "reroll_highest": "roh",
    "unique": "u",
    "unique_once": "uo",
    "minimum": "min",
    "maximum": "max",
    "count_successes": "cs",
    "count_even": "even",
    "count_odd": "odd",
    "deduct_failures": "df",
}
ORDER_SPELLING: dict[Order | None, str] = {None: "", "sort_ascending": "s", "sort_descending": "sd"}
#: The modifiers that leave a word such as `d6s` a name, unless a count stands before it.
NEEDS_A_COUNT = re.compile("s|u|even|odd|ro[hl]", re.IGNORECASE)

KEEPING = frozenset({"keep_highest", "keep_lowest"})
SELECTING = KEEPING | {"drop_highest", "drop_lowest"}
ADDING = frozenset({"explode", "explode_once", "penetrate"})
EXPLODING = ADDING | {"compound"}
REROLLING = frozenset({"reroll_once", "reroll"})
CLAMPING = frozenset({"minimum", "maximum"})
PARITY = frozenset({"count_even", "count_odd"})
COUNTING = PARITY | {"count_successes", "deduct_failures"}
REROLLING_BY_RANK = frozenset({"reroll_lowest", "reroll_highest"})
UNIQUE = frozenset({"unique", "unique_once"})
#: The kinds that reroll a die for what the other dice show.
COMPARING = REROLLING_BY_RANK | UNIQUE
#: The kinds that go on for as long as new faces match.
REPEATING = frozenset({"explode", "compound", "penetrate", "reroll"})


class Modifier(NamedTuple):
    """Strict comparisons are stored as inclusive ones, so `ro<2` equals `ro<=1`.

    The comparison `%` matches a value that leaves `amount` when it is divided by two.
    """

    kind: ModifierKind
    comparison: Literal["=", "<>", "<=", ">=", "%"]
    amount: int

    def matches(self, value: int) -> bool:
        if self.comparison == "=":
            return value == self.amount
        if self.comparison == ">=":
            return value >= self.amount
        if self.comparison == "<=":
            return value <= self.amount
        return value % 2 == self.amount if self.comparison == "%" else value != self.amount

    def clamp(self, value: int) -> int:
        return max(value, self.amount) if self.kind == "minimum" else min(value, self.amount)

    def __str__(self) -> str:
        if self.kind in PARITY:
            return SPELLING[self.kind]
        # `!=6` would read as "not equal", so only counting spells out its equals sign.
        sign = "" if self.comparison == "=" and self.kind not in COUNTING else self.comparison
        amount = f"({self.amount})" if self.amount < 0 else self.amount
        return f"{SPELLING[self.kind]}{sign}{amount}"


def kept_ranks(modifiers: Iterable[Modifier], count: int) -> tuple[int, int]:
    """The slice of `count` dice, sorted highest first, that the keeps and drops leave."""
    start, stop = 0, count
    for kind, _, amount in modifiers:
        if kind == "keep_highest":
            stop = min(stop, start + amount)
        elif kind == "keep_lowest":
            start = max(start, stop - amount)
        elif kind == "drop_highest":
            start = min(stop, start + amount)
        elif kind == "drop_lowest":
            stop = max(start, stop - amount)
    return start, stop


def dropping(reroll: Modifier) -> Modifier:
    """The drop that takes the same dice as a reroll by rank."""
    return reroll._replace(kind="drop_lowest" if reroll.kind == "reroll_lowest" else "drop_highest")


def score(counting: tuple[Modifier, ...], value: int) -> int:
    """What a kept die adds to the total: its value, unless successes are counted."""
    if not counting:
        return value
    return counting[0].matches(value) - (len(counting) > 1 and counting[1].matches(value))
