"""The general method: right for any chain of modifiers, and behind all the fast ones.

The dice flow through the modifiers one at a time. No modifier cares about the order of its dice,
so a state needs only:

- for each keep or drop, the dice that it holds: the best so far, or the worst;
- for `u`, the faces seen so far;
- what is read from the dice that came out at the end;
- the dice thrown away, if `.all_dice` is read.

A drop passes on whatever it no longer holds. A keep passes its dice on when the pool has run out.
A reroll by rank is a drop that then feeds a fresh die for each one that it held.
An explosion is a loop. Where its dice can change a state only so many times (`5d10!k3`), the loop
is summed exactly; otherwise it is followed until its chance is negligible.
"""

from collections.abc import Callable, Iterable
from sys import maxsize

from rulewright.rolling.modifiers import (
    ADDING,
    KEEPING,
    REROLLING,
    REROLLING_BY_RANK,
    SELECTING,
    UNIQUE,
    score,
)
from rulewright.rolling.roll import Roll
from rulewright.rolling.subproblems import Subproblem
from rulewright.rolling.weights import (
    Weights,
    entry_bytes,
    mapped,
    merged,
    missing,
    mix,
    reduced,
    split,
    trimmed,
)

_HOLDING = SELECTING | REROLLING_BY_RANK

_Values = tuple[int, ...]
#: The tally, the highest dice and the lowest dice.
_Read = tuple[int, _Values, _Values]
#: What each step holds, what is read, and the dice thrown away.
_State = tuple[tuple[_Values, ...], _Read, _Values]
_States = Weights[_State]
#: Dice as a linked list of (earlier dice, value).
_Witness = tuple["_Witness", int] | None


def stream_rolls(problem: Subproblem, dice: Iterable[Weights[int]]) -> Weights[Roll]:
    """The rolls of a term, given the odds of each die or member that it starts with."""
    return _Stream(problem).run(dice)


def _with(values: _Values, value: int) -> _Values:
    return tuple(sorted((*values, value), reverse=True))


def _holding(state: _State, index: int, values: _Values) -> _State:
    held, read, discards = state
    return (*held[:index], values, *held[index + 1 :]), read, discards


def _by_held(states: _States, index: int) -> dict[_Values, _States]:
    parts: dict[_Values, _States] = {}
    for state, weight in states.outcomes.items():
        parts.setdefault(state[0][index], Weights({}, states.denominator)).outcomes[state] = weight
    return parts


def _now_holding(states: _States, index: int, values: _Values) -> _States:
    return mapped(states, lambda state: _holding(state, index, values))


class _Stream:
    def __init__(self, problem: Subproblem) -> None:
        self.problem = problem
        self.budget = problem.budget
        self.steps = problem.term.steps
        self.reader = problem.reader
        self.keeps_discards = self.reader.reading.all_dice
        # For each thing read, some dice that read so.
        self.witnesses: dict[_Read, _Witness] = {(0, (), ()): None}
        self.dice_fed = 0

    def run(self, dice: Iterable[Weights[int]]) -> Weights[Roll]:
        states: _States = Weights({(((),) * len(self.steps), (0, (), ()), ()): 1}, 1)
        if self._is_fair_subset():
            self.dice_fed = sum(1 for _ in dice)
            states = self._subsets(states, self.dice_fed)
        else:
            for die in dice:
                self.dice_fed += 1
                states = self._tidy(self._feed(0, states, die))
        for index, step in enumerate(self.steps):
            if step.kind in _HOLDING:
                states = self._release(index, states)
            elif step.kind in UNIQUE:
                states = _now_holding(states, index, ())
        self.budget.hold(len(states.outcomes), self._state_bytes(states) + 16 * self.dice_fed)
        rolls = mapped(states, self._roll)
        return merged(rolls, self.reader.key) if self.reader.reads_whole else rolls

    def _tidy(self, states: _States) -> _States:
        if len(states.outcomes) > 500 and missing(states):
            states = trimmed(states, self.problem.slack / 4)
        return reduced(states)

    def _roll(self, state: _State) -> Roll:
        _, read, discards = state
        values, link = [], self.witnesses.get(read)
        while link:
            link, value = link
            values.append(value)
        dice = read[1] if self.reader.reads_whole else tuple(sorted(values, reverse=True))
        every = tuple(sorted(dice + discards, reverse=True)) if discards else dice
        total = self.reader.total(read[0])
        return Roll(total, dice, every, total)

    def _state_bytes(self, states: _States) -> int:
        held, (_, high, low), discards = next(reversed(states.outcomes))
        length = sum(map(len, (held, *held, high, low, discards)))
        # Several generations of states are alive at once.
        return 2 * (entry_bytes(states.denominator) + 250 + 8 * length)

    def _feed(self, index: int, states: _States, die: Weights[int]) -> _States:
        """One more die reaches the step at `index`. `die` may cover only some of the cases."""
        if not (states.outcomes and die.outcomes):
            return Weights({}, 1)
        self.budget.check()
        if index == len(self.steps):
            return self._read(states, die)
        kind = self.steps[index].kind
        if kind in _HOLDING:
            return self._select(index, states, die)
        if kind in UNIQUE:
            return self._without_repeats(states, die)
        if kind in ADDING or (kind in REROLLING and self.keeps_discards):
            return self._draw_more(index, states, die)
        return self._feed(index + 1, states, self.problem.after(index, die))

    def _cross(
        self, states: _States, die: Weights[int], move: Callable[[_State, int], _State]
    ) -> _States:
        moved: dict[_State, int] = {}
        size = self._state_bytes(states)
        self.budget.hold(len(die.outcomes), size)
        for state, weight in states.outcomes.items():
            for value, chance in die.outcomes.items():
                new = move(state, value)
                moved[new] = moved.get(new, 0) + weight * chance
            self.budget.hold(len(moved), size)
        return Weights(moved, states.denominator * die.denominator)

    def _read(self, states: _States, die: Weights[int]) -> _States:
        reader, counting, ceiling = self.reader, self.problem.term.counting, self.problem.ceiling
        tallies = {value: reader.tally(value, score(counting, value)) for value in die.outcomes}
        if reader.tally_is_enough:
            die = merged(die, tallies.__getitem__)
        highest = maxsize if reader.reads_whole else reader.reading.highest
        lowest = 0 if reader.reads_whole else reader.reading.lowest
        witnesses = self.witnesses if reader.reads_dice and not reader.reads_whole else None

        def move(state: _State, value: int) -> _State:
            held, old, discards = state
            tally, high, low = old
            tally += tallies[value]
            read = (
                tally if ceiling is None else min(tally, ceiling),
                _with(high, value)[:highest] if highest else (),
                _with(low, value)[-lowest:] if lowest else (),
            )
            if witnesses and read not in witnesses:
                witnesses[read] = (witnesses[old], value)
            return held, read, discards

        self.budget.hold(len(self.witnesses), 300)
        return self._cross(states, die, move)

    def _select(self, index: int, states: _States, die: Weights[int]) -> _States:
        kind, _, amount = self.steps[index]
        holds_highest = kind.endswith("highest")
        discarding = kind in KEEPING

        # A drop holds the die that it passes on at the end of its list, until the next lines.
        def move(state: _State, value: int) -> _State:
            held, read, discards = state
            mine = sorted((*held[index], value), reverse=holds_highest)
            if discarding and len(mine) > amount:
                lost = mine.pop()
                if self.keeps_discards:
                    discards = _with(discards, lost)
            return (*held[:index], tuple(mine), *held[index + 1 :]), read, discards

        states = self._cross(states, die, move)
        return states if discarding else self._pass_on(index, states, amount)

    def _pass_on(self, index: int, states: _States, staying: int) -> _States:
        """Where the step holds more than `staying` dice, its last one goes to the next step."""
        unchanged: dict[_State, int] = {}
        by_value: dict[int, dict[_State, int]] = {}
        for state, weight in states.outcomes.items():
            held, read, discards = state
            if len(held[index]) > staying:
                rest = (*held[:index], held[index][:-1], *held[index + 1 :]), read, discards
                by_value.setdefault(held[index][-1], {})[rest] = weight
            else:
                unchanged[state] = weight
        parts = [Weights(unchanged, states.denominator)]
        count = len(unchanged)
        for value, some in by_value.items():
            parts.append(
                self._feed(index + 1, Weights(some, states.denominator), Weights({value: 1}, 1))
            )
            count += len(parts[-1].outcomes)
            self.budget.hold(count, self._state_bytes(states) // 2)
        return mix(parts)

    def _release(self, index: int, states: _States) -> _States:
        """The pool has run out: a keep passes on its dice, and a drop throws them away."""
        if self.steps[index].kind in KEEPING:
            while any(held[index] for held, _, _ in states.outcomes):
                states = self._tidy(self._pass_on(index, states, 0))
            return states

        def emptied(state: _State) -> _State:
            held, read, discards = state
            if self.keeps_discards:
                discards = tuple(sorted(discards + held[index], reverse=True))
            return _holding((held, read, discards), index, ())

        if self.steps[index].kind in SELECTING:
            return mapped(states, emptied)
        by_number: dict[int, list[_States]] = {}
        for values, some in _by_held(states, index).items():
            by_number.setdefault(len(values), []).append(mapped(some, emptied))
        parts = []
        for number, alike in by_number.items():
            some = mix(alike)
            for _ in range(number):
                some = self._tidy(self._feed(index + 1, some, self.problem.fresh))
            parts.append(some)
        return mix(parts)

    def _is_fair_subset(self) -> bool:
        """Whether the pool starts as some different faces, any set of them as likely as another."""
        if not self.steps or self.steps[0].kind != "unique":
            return False
        faces = self.problem.fresh.outcomes
        return len(set(faces.values())) == 1 and all(map(self.steps[0].matches, faces))

    def _subsets(self, start: _States, count: int) -> _States:
        """Takes or leaves each face in turn, so that no state need hold the faces seen."""
        faces = self.problem.fresh.outcomes
        by_wanted = {count: start}
        for left, face in zip(range(len(faces), 0, -1), faces, strict=True):
            parts: dict[int, list[_States]] = {}
            for wanted, states in by_wanted.items():
                if wanted:
                    taken = self._feed(1, states, Weights({face: wanted}, left))
                    parts.setdefault(wanted - 1, []).append(taken)
                if wanted < left:
                    weights = {s: w * (left - wanted) for s, w in states.outcomes.items()}
                    parts.setdefault(wanted, []).append(Weights(weights, states.denominator * left))
            by_wanted = {wanted: reduced(mix(some)) for wanted, some in parts.items()}
            held = sum(len(states.outcomes) for states in by_wanted.values())
            self.budget.hold(held, self._state_bytes(start))
        return by_wanted[0]

    def _without_repeats(self, states: _States, die: Weights[int]) -> _States:
        """The first step, `u` or `uo`, takes one more fresh die."""
        step, parts, count = self.steps[0], [], 0
        for seen, some in _by_held(states, 0).items():
            repeats, new = split(die, seen.__contains__)
            again = sum(repeats.outcomes.values())
            if step.kind == "unique":
                new = Weights(new.outcomes, die.denominator - again)
            elif again:
                rerolled = {face: weight * again for face, weight in die.outcomes.items()}
                new = mix([new, Weights(rerolled, die.denominator**2)])
            for face, weight in new.outcomes.items():
                now = _with(seen, face) if step.matches(face) and face not in seen else seen
                one = Weights({face: weight}, new.denominator)
                parts.append(self._feed(1, _now_holding(some, 0, now), one))
                count += len(parts[-1].outcomes)
                self.budget.hold(count, self._state_bytes(states))
        return mix(parts)

    def _draw_more(self, index: int, states: _States, die: Weights[int]) -> _States:
        """An explosion, or a reroll whose old dice are read."""
        step = self.steps[index]
        matching, others = split(die, step.matches)
        passed = self._feed(index + 1, states, others)
        if not matching.outcomes:
            return passed

        def use(states: _States, die: Weights[int]) -> _States:
            if step.kind in ADDING:
                return self._feed(index + 1, states, die)
            return self._cross(states, die, lambda s, value: (s[0], s[1], _with(s[2], value)))

        states, last = use(states, matching), self.problem.fresh
        if step.kind not in ("explode_once", "reroll_once"):
            again, last = split(last, step.matches)
            if step.kind == "penetrate":
                again, last = (mapped(part, lambda face: face - 1) for part in (again, last))
            if self._settles(index + 1, again):
                states = self._loop_exactly(states, lambda some: use(some, again))
            else:
                states = self._loop_enough(states, matching, again, use)
        return mix([passed, self._feed(index + 1, states, last)])

    def _settles(self, start: int, die: Weights[int]) -> bool:
        """Whether a state can change only so many times, however many such dice are fed."""
        if self.keeps_discards:
            return False
        values = set(die.outcomes)
        for index, step in enumerate(self.steps[start:], start):
            if step.kind in KEEPING:
                return True
            if step.kind in ADDING:
                if any(map(step.matches, values)):
                    less = step.kind == "penetrate"
                    values.update(face - less for face in self.problem.fresh.outcomes)
            elif step.kind not in _HOLDING:
                even = Weights(dict.fromkeys(values, 1), len(values))
                values = set(self.problem.after(index, even).outcomes)
        counting = self.problem.term.counting
        return self.problem.ceiling is not None or not (
            self.reader.reads_whole
            or any(self.reader.tally(value, score(counting, value)) for value in values)
        )

    def _loop_exactly(self, states: _States, step: Callable[[_States], _States]) -> _States:
        """The sum of 0, 1, 2... steps. The only cycles are steps that change nothing."""
        visits: list[_States] = []
        known: dict[_State, _States] = {}
        while states.outcomes:
            size = self._state_bytes(states)
            moved: list[_States] = []
            for state, weight in states.outcomes.items():
                self.budget.hold(len(visits), size)
                if state not in known:
                    known[state] = step(Weights({state: 1}, 1))
                moves, whole = known[state]
                # Staying put any number of times is a geometric series.
                denominator = states.denominator * (whole - moves.get(state, 0))
                visits.append(Weights({state: weight * whole}, denominator))
                onward = {new: weight * chance for new, chance in moves.items() if new != state}
                moved.append(Weights(onward, denominator))
            states = reduced(mix(moved))
        return mix(visits)

    def _loop_enough(
        self,
        states: _States,
        first: Weights[int],
        again: Weights[int],
        use: Callable[[_States, Weights[int]], _States],
    ) -> _States:
        """The sum of 0, 1, 2... steps, until the chance of one more is negligible."""
        visits, count = [states], 0
        going_on = sum(again.outcomes.values())
        weight = sum(first.outcomes.values()) * going_on
        denominator = first.denominator * again.denominator
        while states.outcomes and not self.problem.is_negligible(weight, denominator):
            count += len(states.outcomes)
            self.budget.hold(count, self._state_bytes(states) // 2)
            visits.append(states := use(states, again))
            weight, denominator = weight * going_on, denominator * again.denominator
        return mix(visits)
