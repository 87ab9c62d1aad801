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
from rulewright.rolling.modifiers import score
from rulewright.rolling.ranked_pools import RankedPool, shares, sorted_rolls
from rulewright.rolling.reading import Reader
from rulewright.rolling.roll import Roll
from rulewright.rolling.weights import Weights, merged

_Values = tuple[int, ...]
#: The dice left in each pool, the tally, the values read, the sizes of the finished sets, the
#: size of the set being made, and the dice dropped.
_State = tuple[_Values, int, _Values, _Values, int, _Values]
#: Dice as a linked list of (earlier dice, value, how many).
_Witness = tuple["_Witness", int, int] | None


@dataclass(slots=True)
class _Mass:
    weight: int
    witness: _Witness


_States = dict[_State, _Mass]


def sweep_rolls(pools: Sequence[RankedPool], reader: Reader, budget: Budget) -> Weights[Roll]:
    """The rolls of a sum of pools."""
    reading = reader.reading
    if len(pools) > 1 or reading.all_dice:
        return _Sweep(pools, reader, budget).run()
    pool = pools[0]
    kept = pool.stop - pool.start
    if not kept:
        return Weights({Roll(0, (), (), 0): 1}, 1)
    reads_all = reading.dice or max(reading.highest, reading.lowest) >= kept
    by_rank_only = not (reading.total or reading.tests or reading.dice)
    if by_rank_only and reading.sets:
        fair = len(set(pool.die.outcomes.values())) == 1
        if fair and pool.keeps_all and not (reading.highest or reading.lowest):
            return _fair_sets(pool, budget)
    elif by_rank_only and not (reading.highest and reading.lowest):
        # Only one end is read, so the other dice may as well equal the last one read.
        unread = max(0, kept - max(reading.highest, reading.lowest, 1))
        if reading.lowest:
            pool = pool._replace(start=pool.start + unread)
        else:
            pool = pool._replace(stop=pool.stop - unread)
        reaches_end = pool.stop == pool.size if reading.lowest else not pool.start
        if reaches_end and (reading.highest or reading.lowest):
            return sorted_rolls(pool, budget, unread)
        return _Sweep([pool], reader, budget, unread).run()
    elif reads_all and (not pool.start or pool.stop == pool.size):
        return sorted_rolls(pool, budget)
    return _Sweep([pool], reader, budget).run()


class _Sweep:
    def __init__(
        self, pools: Sequence[RankedPool], reader: Reader, budget: Budget, padding: int = 0
    ) -> None:
        self.reader, self.budget, self.padding = reader, budget, padding
        reading = reader.reading
        self.kept = sum(pool.stop - pool.start for pool in pools)
        self.first, self.last = reading.highest, reading.lowest
        # Start from the end that is nearer to the kept dice: the dice after them cost nothing.
        self.ascending = all(s.start > s.size - s.stop for s in pools)
        if self.ascending:
            self.first, self.last = self.last, self.first
            pools = [s._replace(start=s.size - s.stop, stop=s.size - s.start) for s in pools]
        if reading.dice or reading.all_dice:
            self.first = maxsize
        self.pools = pools
        self.weight_bytes = 40 + sum(s.weight_bits for s in pools) // 8
        shown = sum(s.size for s in pools) if reading.all_dice else self.kept
        self.roll_bytes = 400 + self.weight_bytes + 8 * (shown + padding)
        self.state_bytes = 600 + self.weight_bytes + 8 * min(shown, self.first + self.last)
        self.finished: _States = {}

    def run(self) -> Weights[Roll]:
        pools = self.pools
        faces = [self._faces(pool) for pool in pools]
        unseen = [sum(weights.values()) for weights in faces]
        states: _States = {(tuple(s.size for s in pools), 0, (), (), 0, ()): _Mass(1, None)}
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
            prod(pool.die.denominator**pool.size for pool in pools),
        )
        return merged(rolls, self.reader.key) if self.reader.reading.all_dice else rolls

    def _tally(self, pool: RankedPool, value: int) -> int:
        if pool.start == pool.stop or not (self.reader.reading.total or self.reader.reading.tests):
            return 0
        return self.reader.tally(value, pool.factor * score(pool.counting, value))

    def _faces(self, pool: RankedPool) -> dict[int, int]:
        """The die's faces, where one stands for its neighbours that read alike."""
        if not self.reader.tally_is_enough:
            return pool.die.outcomes
        faces: dict[int, int] = {}
        standing_for: dict[int, int] = {}
        for value, weight in sorted(pool.die.outcomes.items()):
            self.budget.check()
            tally = self._tally(pool, value)
            if tally not in standing_for:
                standing_for.clear()
            value = standing_for.setdefault(tally, value)
            faces[value] = faces.get(value, 0) + weight
        return faces

    def _moves(
        self, pool: RankedPool, left: int, on: int, later: int
    ) -> list[tuple[int, int, int]]:
        """Each (dice that show this face, how many of them are kept, weight)."""
        rank = pool.size - left
        skipped, wanted = max(0, pool.start - rank), max(0, pool.stop - rank)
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
        """Decide how many dice of one pool show `value`. `closing` ends the set of that value."""
        pool, finished, reading = self.pools[index], self.finished, self.reader.reading
        points = self._tally(pool, value)
        reads_values, reads_sets = self.first or self.last, reading.sets
        by_left: dict[_Values, list[tuple[_State, _Mass]]] = {}
        for item in states.items():
            by_left.setdefault(item[0][0], []).append(item)
        moved: _States = {}
        for lefts, items in by_left.items():
            rank = self._kept_so_far(lefts) if reads_values else 0
            for shown, kept, ways in self._moves(pool, lefts[index], on, later):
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
        pairs = zip(self.pools, lefts, strict=True)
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


def _fair_sets(pool: RankedPool, budget: Budget) -> Weights[Roll]:
    """With equally likely faces, each partition of the dice into sets has a closed form."""
    count, faces = pool.size, sorted(pool.die.outcomes, reverse=True)
    # Count the partitions first, allowing one more set at a time, to refuse a huge pool at once.
    partitions = [1] + [0] * count
    size = 300 + 8 * count + count * pool.die.denominator.bit_length() // 8
    for most in range(1, min(count, len(faces)) + 1):
        for n in range(most, count + 1):
            partitions[n] += partitions[n - most]
        budget.hold(partitions[count], size)
    orders = factorial(count)
    each = next(iter(pool.die.outcomes.values())) ** count
    outcomes: dict[Roll, int] = {}
    for dice, sets, repeats in _partitions(count, faces):
        budget.check()
        outcomes[Roll(0, dice, dice, 0)] = each * orders * perm(len(faces), sets) // repeats
    return Weights(outcomes, pool.die.denominator**count)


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
