"""Where the symbols come from: some like dice, one draw of a value, or a card from a pile."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from rulewright.probability.pools.terms import Case, Symbol, Table, Term
from rulewright.rolling import Budget, Dice, Reading, Weights
from rulewright.rolling.modifiers import CLAMPING
from rulewright.rolling.ranked_pools import RankedPool
from rulewright.rolling.reading import Reader
from rulewright.rolling.recipes import Pool, as_sum
from rulewright.rolling.subproblems import Subproblem
from rulewright.rolling.total_odds import as_ranked_pool
from rulewright.values.state import Value

#: Dice with more faces than this are not followed face by face.
MOST_FACES = 20_000


class Urn:
    """Cards that are drawn and not put back."""

    def __init__(self, cards: tuple[Value, ...]) -> None:
        self.copies = Weights(dict(Counter(cards)), len(cards))
        self.drawn: list[Source] = []


class Source:
    """Like draws. Its leaves count how many of those that are kept show each face."""

    def __init__(self, pool: RankedPool, throw: "Throw | None" = None) -> None:
        self.pool = pool
        self.throw = throw
        self.urn: Urn | None = None
        kept = pool.stop - pool.start
        sort = Term if throw else Case
        self.counts: dict[Value, Term] = {face: sort(None, (), kept) for face in pool.die.outcomes}
        cases = tuple(self.counts.values())
        for case in cases:
            if isinstance(case, Case):
                case.among = cases
        #: The value of a single draw.
        self.value = Table(cases, tuple(self.counts))
        #: If it stands for several draws, some values of theirs that give each face.
        self.parts: dict[Value, tuple[Value, ...]] = {}

    def taped(self, face: Value) -> tuple[Value, ...]:
        return self.parts.get(face, (face,))


def single(die: Weights[Value]) -> Source:
    return Source(RankedPool(1, die, 0, 1, ()))


@dataclass(eq=False)
class Rest(Symbol):
    """What is left in an urn after its first few draws."""

    urn: Urn
    drawn: int


@dataclass(eq=False)
class Throw(Symbol):
    """A whole roll."""

    dice: Dice
    bonus: int
    #: The leaves for "total", "natural", "dice" and "all_dice", where those are read whole.
    wholes: dict[str, Term] = field(default_factory=dict)
    sources: list[Source] = field(default_factory=list)
    #: Whether its sources are all there is to it: independent dice, of which some ranks are kept.
    is_plain: bool = False
    #: If it is one term of a roll: the dice, the bonus and the throws of that.
    among: "tuple[Dice, int, list[Throw]] | None" = None

    @property
    def flat(self) -> int:
        return self.bonus + as_sum(self.dice).bonus

    def whole(self, name: str) -> Term:
        return self.wholes.setdefault(name, Term(None, ()))

    def split(self, tolerance: Fraction, budget: Budget) -> list[Source]:
        """The sources of its dice, or none if their faces cannot be listed."""
        whole = as_sum(self.dice)
        pools = [term for term in whole.terms if isinstance(term, Pool)]
        if self.sources or any(len(pool.faces) > MOST_FACES for pool in pools):
            return self.sources
        reader, slack = Reader(Reading(dice=True)), tolerance / max(1, whole.size)
        ranked = [as_ranked_pool(Subproblem(term, reader, slack, budget)) for term in whole.terms]
        self.is_plain = None not in ranked
        if self.is_plain:
            pairs = zip(filter(None, ranked), whole.factors, strict=True)
            self.sources = [Source(pool._replace(factor=n), self) for pool, n in pairs]
        elif len(pools) == len(ranked) and (faces := _faces(pools)):
            die = Weights(dict.fromkeys(faces, 1), len(faces))
            self.sources = [Source(RankedPool(0, die, 0, budget.limits.draws, ()), self)]
        return self.sources


def _faces(pools: list[Pool]) -> set[int]:
    """Every value that a die may have, and perhaps more. It is empty if they have no end."""
    faces: set[int] = set()
    for pool in pools:
        faces.update(pool.faces)
        for step in pool.steps:
            if step.kind == "compound":
                return set()
            if step.kind == "penetrate":
                faces.update(face - 1 for face in pool.faces)
            elif step.kind in CLAMPING:
                faces.add(step.amount)
    return faces
