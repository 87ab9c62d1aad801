"""How the observed values use the draws: which are interchangeable, and which must go together."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field

from rulewright.probability.pools import lists
from rulewright.probability.pools.lists import Bag, Ranked
from rulewright.probability.pools.schedule import as_lookup
from rulewright.probability.pools.sources import Source, Throw
from rulewright.probability.pools.terms import Linear, Symbol, Table, Term, key_of
from rulewright.values.state import Value

#: These read a whole bag.
OF_BAGS = (lists.rank, lists.kept, lists.sets, lists.duel)
#: Draws that meet at this many faces, one by one, are swept together.
_FACES_SHARED = 3

#: The sums that a leaf is in, each with its factor there.
Role = frozenset[tuple[Hashable, int]]


@dataclass(eq=False)
class Group:
    """Sources that are used alike. The leaves of the first count for them all."""

    sources: list[Source]

    @property
    def first(self) -> Source:
        return self.sources[0]


@dataclass(eq=False)
class Component:
    """Draws that are solved together, for the `cuts`: all that anything else needs from them."""

    groups: list[Group] = field(default_factory=list)
    throws: list[Throw] = field(default_factory=list)
    cuts: dict[Hashable, Value] = field(default_factory=dict)

    @property
    def is_plain(self) -> bool:
        """Whether it can be swept by face."""
        return all(t.is_plain and set(t.wholes) <= {"total"} for t in self.throws)


def bags_of(term: Term) -> list[Bag]:
    return [p.bag if type(p) is Ranked else p for p in term.arguments if type(p) in (Ranked, Bag)]


def parts_of(value: Symbol) -> list[Symbol]:
    parts: Iterable[Value] = ()
    if isinstance(value, Table):
        parts = as_lookup(value)[1:]
    elif isinstance(value, Linear):
        parts = value.parts
    elif isinstance(value, Term) and value.function in OF_BAGS:
        parts = [count for bag in bags_of(value) for count in bag.counts.values()]
    elif isinstance(value, Term):
        parts = value.arguments
    return [part for part in parts if isinstance(part, Symbol)]


def reached(roots: Iterable[Value], *, into_bags: bool = True) -> dict[Hashable, Symbol]:
    """Each symbol under the roots, after its parts."""
    found: dict[Hashable, Symbol] = {}
    bags: set[Hashable] = set()

    def visit(value: Symbol) -> None:
        if (key := key_of(value)) in found:
            return
        if isinstance(value, Term) and value.function in OF_BAGS:
            read = tuple(bags_of(value))
            parts = parts_of(value) if into_bags and read not in bags else []
            bags.add(read)
        else:
            parts = parts_of(value)
        for part in parts:
            visit(part)
        found[key] = value

    for root in roots:
        if isinstance(root, Symbol):
            visit(root)
    return found


class Uses:
    def __init__(self, drawn: Sequence[Source | Throw], outputs: Sequence[Value]) -> None:
        self._symbols = reached(outputs)
        self._outputs = outputs
        self._roles: dict[Term, set[tuple[Hashable, int]]] = {}
        for number, value in enumerate(self._symbols.values()):
            for term, factor in value.parts.items() if isinstance(value, Linear) else ():
                self._roles.setdefault(term, set()).add((number, factor))
        #: Each sum that spans components, as its share in each and then the rest.
        self.sums: dict[Hashable, list[Linear]] = {}
        self.components = self._apart(drawn)
        while len(self.components) > 1 and self._join_some():
            pass
        if len(self.components) == 1:
            self.components[0].cuts = dict(enumerate(outputs))

    def role(self, leaf: Term) -> Role:
        return frozenset(self._roles.get(leaf, ()))

    def _apart(self, drawn: Sequence[Source | Throw]) -> list[Component]:
        found: dict[Hashable, Component] = {}
        groups: dict[Hashable, Group] = {}
        for draw in drawn:
            if isinstance(draw, Throw):
                found[draw] = Component([Group([source]) for source in draw.sources], [draw])
                continue
            die = draw.pool.die
            roles = tuple(map(self.role, draw.counts.values()))
            key = (draw.urn, tuple(die.outcomes.items()), die.denominator, roles)
            if key not in groups:
                groups[key] = Group([])
                found.setdefault(draw.urn or key, Component()).groups.append(groups[key])
            groups[key].sources.append(draw)
        return list(found.values())

    def _find_owners(self) -> None:
        """The components that each symbol depends on, and the faces while there is only one."""
        self._owners: dict[Hashable, frozenset[Component]] = {}
        faces: dict[Hashable, frozenset[Value]] = {}
        for component in self.components:
            own = frozenset([component])
            for throw in component.throws:
                self._owners |= dict.fromkeys(map(key_of, throw.wholes.values()), own)
            for group in component.groups:
                for source in group.sources:
                    for face, leaf in source.counts.items():
                        self._owners[key_of(leaf)], faces[key_of(leaf)] = own, frozenset([face])
        by_bags: dict[Hashable, list[Hashable]] = {}
        for key, value in self._symbols.items():
            if key in self._owners:
                continue
            if isinstance(value, Term) and value.function in OF_BAGS:
                if (read := tuple(bags_of(value))) not in by_bags:
                    by_bags[read] = list(map(key_of, parts_of(value)))
                parts = by_bags[read]
            else:
                parts = list(map(key_of, parts_of(value)))
            self._owners[key] = frozenset().union(*[self._owners[part] for part in parts])
            faces[key] = frozenset().union(*[faces.get(part, ()) for part in parts])
        self._faces = faces

    def _join_some(self) -> bool:
        """Finds the cuts, or joins components that would have too many."""
        self._find_owners()
        for component in self.components:
            component.cuts = {}
        self.sums.clear()
        meetings: dict[frozenset[Component], set[frozenset[Value]]] = {}
        for key, value in self._symbols.items():
            if len(owners := self._owners[key]) < 2:
                continue
            reads_bags = isinstance(value, Term) and value.function in OF_BAGS
            if len(self._faces[key]) == 1:
                meetings.setdefault(owners, set()).add(self._faces[key])
            is_close = reads_bags or len(meetings.get(owners, ())) >= _FACES_SHARED
            if is_close and all(owner.is_plain for owner in owners):
                first, *others = [each for each in self.components if each in owners]
                for other in others:
                    first.groups += other.groups
                    first.throws += other.throws
                    self.components.remove(other)
                return True
            if isinstance(value, Linear):
                self._split(key, value)
            else:
                for part in parts_of(value):
                    self._cut(part)
        for output in self._outputs:
            self._cut(output)
        return False

    def _cut(self, value: Symbol) -> None:
        if len(owners := self._owners[key := key_of(value)]) == 1:
            next(iter(owners)).cuts[key] = value

    def _split(self, key: Hashable, linear: Linear) -> None:
        shares: dict[Component, Linear] = {}
        rest = Linear({}, linear.constant)
        for term, factor in linear.parts.items():
            owners = self._owners[key_of(term)]
            share = (
                shares.setdefault(next(iter(owners)), Linear({}, 0)) if len(owners) == 1 else rest
            )
            share.parts[term] = factor
        for owner, share in shares.items():
            owner.cuts[key_of(share)] = share
        if shares:
            self.sums[key] = [*shares.values(), rest]
