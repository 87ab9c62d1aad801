"""Reading a pool of independent dice face by face, and never roll by roll.

Go through the faces in order and decide how many dice show each. The dice then come out sorted,
so a die's rank says whether it is kept, and a state needs only how many dice are left and what has
been read so far. (After Liu, "Icepool: Efficient Computation of Dice Pool Probabilities".) Each
state carries one witness: some dice that lead to it, which become its representative roll.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import factorial, perm, prod
from sys import maxsize

from rulewright.rolling.budget import Budget
from rulewright.rolling.listing import listed
from rulewright.rolling.modifiers import score
from rulewright.rolling.reading import Reader
from rulewright.rolling.roll import Roll
from rulewright.rolling.sources import Source, shares
from rulewright.rolling.weights import Weights, merged

_Values = tuple[int, ...]
#: The dice left in each source, the tally, the values read, the sizes of the finished sets, the
#: size of the set being made, and the dice dropped.
_State = tuple[_Values, int, _Values, _Values, int, _Values]
#: Dice as a linked list of (earlier dice, value, how many).
_Witness = tuple["_Witness", int, int] | None


@dataclass(slots=True)
class _Mass:
    weight: int
    witness: _Witness


_States = dict[_State, _Mass]


def swept(sources: Sequence[Source], reader: Reader, budget: Budget) -> Weights[Roll]:
    """The rolls of a sum of sources."""
    reading = reader.reading
    if len(sources) > 1 or reading.all_dice:
        return _Sweep(sources, reader, budget).run()
    source = sources[0]
    kept = source.stop - source.start
    if not kept:
        return Weights({Roll(0, (), (), 0): 1}, 1)
    reads_all = reading.dice or max(reading.highest, reading.lowest) >= kept
    by_rank_only = not (reading.total or reading.tests or reading.dice)
    if by_rank_only and reading.sets:
        fair = len(set(source.die.outcomes.values())) == 1
        if fair and source.keeps_all and not (reading.highest or reading.lowest):
            return _fair_sets(source, budget)
    elif by_rank_only and not (reading.highest and reading.lowest):
        # Only one end is read, so the other dice may as well equal the last one read.
        unread = max(0, kept - max(reading.highest, reading.lowest, 1))
        if reading.lowest:
            source = source._replace(start=source.start + unread)
        else:
            source = source._replace(stop=source.stop - unread)
        reaches_end = source.stop == source.size if reading.lowest else not source.start
        if reaches_end and (reading.highest or reading.lowest):
            return listed(source, budget, unread)
        return _Sweep([source], reader, budget, unread).run()
    elif reads_all and (not source.start or source.stop == source.size):
        return listed(source, budget)
    return _Sweep([source], reader, budget).run()


class _Sweep:
    def __init__(
        self, sources: Sequence[Source], reader: Reader, budget: Budget, padding: int = 0
    ) -> None:
        self.reader, self.budget, self.padding = reader, budget, padding
        reading = reader.reading
        self.kept = sum(source.stop - source.start for source in sources)
        self.first, self.last = reading.highest, reading.lowest
        # Start from the end that is nearer to the kept dice: the dice after them cost nothing.
        self.ascending = all(s.start > s.size - s.stop for s in sources)
        if self.ascending:
            self.first, self.last = self.last, self.first
            sources = [s._replace(start=s.size - s.stop, stop=s.size - s.start) for s in sources]
        if reading.dice or reading.all_dice:
            self.first = maxsize
        self.sources = sources
        self.weight_bytes = 40 + sum(s.weight_bits for s in sources) // 8
        shown = sum(s.size for s in sources) if reading.all_dice else self.kept
        self.roll_bytes = 400 + self.weight_bytes + 8 * (shown + padding)
        self.state_bytes = 600 + self.weight_bytes + 8 * min(shown, self.first + self.last)
        self.finished: _States = {}

    def run(self) -> Weights[Roll]:
        sources = self.sources
        faces = [self._faces(source) for source in sources]
        unseen = [sum(weights.values()) for weights in faces]
        states: _States = {(tuple(s.size for s in sources), 0, (), (), 0, ()): _Mass(1, None)}
        for value in sorted(set().union(*faces), reverse=not self.ascending):
            showing = [index for index, weights in enumerate(faces) if value in weights]
            for index in showing:
                weight = faces[index][value]
                unseen[index] -= weight
                closing = index == showing[-1]
                states = self._step(states, index, value, weight, unseen[index], closing)
        self.budget.hold(len(self.finished), self.roll_bytes)
        rolls = Weights(
            {self._roll(state, m.witness): m.weight for state, m in self.finished.items()},
            prod(source.die.denominator**source.size for source in sources),
        )
        return merged(rolls, self.reader.key) if self.reader.reading.all_dice else rolls

    def _tally(self, source: Source, value: int) -> int:
        if source.start == source.stop or not (
            self.reader.reading.total or self.reader.reading.tests
        ):
            return 0
        return self.reader.tally(value, source.factor * score(source.counting, value))

    def _faces(self, source: Source) -> dict[int, int]:
        """The die's faces, where one stands for its neighbours that read alike."""
        if not self.reader.tally_is_enough:
            return source.die.outcomes
        faces: dict[int, int] = {}
        standing_for: dict[int, int] = {}
        for value, weight in sorted(source.die.outcomes.items()):
            self.budget.check()
            tally = self._tally(source, value)
            if tally not in standing_for:
                standing_for.clear()
            value = standing_for.setdefault(tally, value)
            faces[value] = faces.get(value, 0) + weight
        return faces

    def _moves(self, source: Source, left: int, on: int, later: int) -> list[tuple[int, int, int]]:
        """Each (dice that show this face, how many of them are kept, weight)."""
        rank = source.size - left
        skipped, wanted = max(0, source.start - rank), max(0, source.stop - rank)
        if not (later and left):
            return [(left, max(0, wanted - skipped), on**left)]
        # Once the kept dice are all placed, the rest are settled in the same move.
        enough = left if self.reader.reading.all_dice else wanted
        self.budget.hold(enough, self.weight_bytes)
        *fewer, ways = shares(left, enough, on, later)
        moves = [(n, max(0, min(n, wanted) - skipped), weight) for n, weight in enumerate(fewer)]
        return [*moves, (left, max(0, wanted - skipped), ways)]

    def _step(
        self, states: _States, index: int, value: int, on: int, later: int, closing: bool
    ) -> _States:
        """Decide how many dice of one source show `value`. `closing` ends the set of that value."""
        source, finished, reading = self.sources[index], self.finished, self.reader.reading
        points = self._tally(source, value)
        reads_values, reads_sets = self.first or self.last, reading.sets
        by_left: dict[_Values, list[tuple[_State, _Mass]]] = {}
        for item in states.items():
            by_left.setdefault(item[0][0], []).append(item)
        moved: _States = {}
        for lefts, items in by_left.items():
            rank = self._kept_so_far(lefts) if reads_values else 0
            for shown, kept, ways in self._moves(source, lefts[index], on, later):
                self.budget.hold(len(moved) + len(finished), self.state_bytes)
                new_lefts = (*lefts[:index], lefts[index] - shown, *lefts[index + 1 :])
                going_on = any(new_lefts)
                target = moved if going_on else finished
                gain = points * kept
                read = (value,) * self._read_among(rank, kept) if reads_values else ()
                lost = (value,) * (shown - kept) if reading.all_dice else ()
                for (_, tally, values, sets, run, dropped), mass in items:
                    if reads_sets:
                        run += kept
                        if run and (closing or not going_on):
                            sets, run = tuple(sorted((*sets, run))), 0
                    state = (new_lefts, tally + gain, values + read, sets, run, dropped + lost)
                    if known := target.get(state):
                        known.weight += mass.weight * ways
                    else:
                        witness = (mass.witness, value, kept) if kept else mass.witness
                        target[state] = _Mass(mass.weight * ways, witness)
        return moved

    def _kept_so_far(self, lefts: _Values) -> int:
        pairs = zip(self.sources, lefts, strict=True)
        return sum(max(0, min(s.size - left, s.stop) - s.start) for s, left in pairs)

    def _read_among(self, rank: int, kept: int) -> int:
        """How many of the next `kept` dice lie at an end that is read."""
        unread = min(rank + kept, self.kept - self.last) - max(rank, self.first)
        return kept - max(0, unread)

    def _roll(self, state: _State, link: _Witness) -> Roll:
        dice: _Values = ()
        while link:
            link, value, count = link
            dice += (value,) * count
        if not self.ascending:
            dice = dice[::-1]
        if self.reader.reading.lowest:
            dice = dice[:1] * self.padding + dice
        else:
            dice += dice[-1:] * self.padding
        every = tuple(sorted(dice + state[5], reverse=True)) if state[5] else dice
        total = self.reader.total(state[1])
        return Roll(total, dice, every, total)


def _fair_sets(source: Source, budget: Budget) -> Weights[Roll]:
    """With equally likely faces, each partition of the dice into sets has a closed form."""
    count, faces = source.size, sorted(source.die.outcomes, reverse=True)
    # Count the partitions first, allowing one more set at a time, to refuse a huge pool at once.
    partitions = [1] + [0] * count
    size = 300 + 8 * count + count * source.die.denominator.bit_length() // 8
    for most in range(1, min(count, len(faces)) + 1):
        for n in range(most, count + 1):
            partitions[n] += partitions[n - most]
        budget.hold(partitions[count], size)
    orders = factorial(count)
    each = next(iter(source.die.outcomes.values())) ** count
    outcomes: dict[Roll, int] = {}
    for dice, sets, repeats in _partitions(count, faces):
        budget.check()
        outcomes[Roll(0, dice, dice, 0)] = each * orders * perm(len(faces), sets) // repeats
    return Weights(outcomes, source.die.denominator**count)


def _partitions(count: int, faces: list[int]) -> Iterator[tuple[_Values, int, int]]:
    """Each way to form sets: some such dice, how many sets, and how often orderings repeat."""
    # (dice so far, sets so far, the last set's size, sets of that size, repeats)
    stack: list[tuple[_Values, int, int, int, int]] = [((), 0, count, 0, 1)]
    while stack:
        dice, sets, largest, alike, repeats = stack.pop()
        left = count - len(dice)
        if not left:
            yield dice, sets, repeats
            continue
        smallest = -(-left // (len(faces) - sets))
        for size in range(smallest, min(left, largest) + 1):
            same = alike + 1 if size == largest else 1
            more = dice + (faces[sets],) * size
            stack.append((more, sets + 1, size, same, repeats * same * factorial(size)))
