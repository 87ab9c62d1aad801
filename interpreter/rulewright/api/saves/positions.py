"""Fits a saved position to a ruleset that may have been edited since.

Rows are made first, so that any value can name any entity. Then come the saved values, each
checked against its type; then the fields that the save lacks, at their starting values; and last
the bounds and the `require always` lines, which may read all of those. Whatever does not fit is
listed as a loss, and left out where it can be.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from random import Random
from typing import TypeVar

from rulewright.api.queries import measure
from rulewright.api.saves import damaged
from rulewright.api.saves.writer import clauses_of, inborn_of
from rulewright.api.tapes import SaveImporter
from rulewright.api.views import read_field, slots_of
from rulewright.checker.checked import Aspect
from rulewright.checker.dependencies import Dependencies
from rulewright.checker.program import Ability, Field, Kind, Preset
from rulewright.checker.types import ANYONE
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import printable
from rulewright.errors import LimitError, RulewrightError
from rulewright.graphs import components
from rulewright.ir import lower
from rulewright.ir.lower.watchers import Watchers
from rulewright.models import saves
from rulewright.runtime.play import Play
from rulewright.values.display import owned
from rulewright.values.entities import LONGEST_NAME, fields_of
from rulewright.values.state import (
    FOR_GOOD,
    KIND,
    MADE,
    NAME,
    PRESENT,
    STARTS,
    TIMED,
    Ending,
    Grant,
    State,
    Value,
    store,
)
from rulewright.values.text import brief, normal

T = TypeVar("T")
_ENDS: tuple[Aspect, ...] = ("maximum", "minimum")


class Fitter:
    """Leaves the result in `state` and `losses`. New fields roll with the generator, if given."""

    def __init__(
        self,
        machine: Machine,
        generator: Random | None,
        position: saves.Position,
        entities: Sequence[saves.Entity],
        later: "Fitter | None" = None,
    ) -> None:
        self._machine, self._program, self._layout = machine, machine.program, machine.layout
        self._dependencies = machine.dependencies
        self._play = Play(machine, generator, measure)
        self.state: State = [machine.layout.blank_table]
        self.losses: list[str] = []
        kept = self._make_rows(entities)
        self._reader = SaveImporter(machine, self.state)
        self._count_names(position.made)
        self._decks(position.decks)
        self._saved: list[saves.Holder] = [position.table, *kept]
        same = self._reuse(later) if later else set()
        lacking = {
            n: self._fields(n, saved) for n, saved in enumerate(self._saved) if n not in same
        }
        for index, entity in enumerate(kept, 1):
            if index not in same:
                self._abilities(index, entity)
        self._list_holders()
        for index, fields in lacking.items():
            self._start(index, fields)
        self._confer()
        self._keep_in_bounds(lacking)
        self._hold_to_requirements(lacking)

    def _reuse(self, later: "Fitter") -> set[int]:
        """Takes the rows of entities that have not changed, if all whom they name are here too."""
        size = len(self.state)
        names, later_names = ([row[NAME] for row in s[:size]] for s in (self.state, later.state))
        if names != later_names or later._reader.furthest >= size:
            return set()
        self._reader.furthest = later._reader.furthest
        same = {index for index in range(1, size) if self._saved[index] is later._saved[index]}
        for index in same:
            self.state[index] = later.state[index]
        return same

    def _list_holders(self) -> None:
        """Builds at once the indexes that `set_grants` would keep, one grant at a time."""
        timed = []
        for name, (ability, grants, _, holders) in self._layout.abilities.items():
            kinds = self._layout.families[ability.owner] if ability.owner else frozenset()
            held = [n for n, row in enumerate(self.state) if row[KIND] in kinds and row[grants]]
            if held:
                store(self.state, 0, holders, tuple(held))
                timed += [(n, name) for n in held if any(g.endings for g in self.state[n][grants])]
        store(self.state, 0, TIMED, tuple(sorted(timed)))

    @contextmanager
    def _or_lose(self, what: str) -> Iterator[None]:
        try:
            yield
        except LimitError:
            raise
        except RulewrightError as error:
            self._lose(what, error.message)

    def _lose(self, what: str, why: str) -> None:
        self.losses.append(f"{what[: 3 * LONGEST_NAME]} ({why})")

    def _whose(self, index: int, name: str) -> str:
        return f"{self.state[index][NAME]}'s {name}" if index else name

    def _make_rows(self, entities: Sequence[saves.Entity]) -> list[saves.Entity]:
        if len(entities) > (most := self._machine.limits.entities):
            raise LimitError("entities", f"this save holds more than {most:,} entities")
        kept, names = [], {"gm"}
        for entity in entities:
            name = entity.name
            if name in names or not name.strip() or printable(normal(name)) != name:
                raise damaged(f"an entity cannot be called {brief(name)}")
            names.add(name)
            kind = self._program.names.get(entity.kind)
            if not isinstance(kind, Kind):
                if entity.in_play:
                    self._lose(name, f"there is no kind called {brief(entity.kind)}")
                continue
            preset = self._program.names.get(entity.preset or "")
            if entity.preset and not (isinstance(preset, Preset) and preset.kind is kind):
                self._lose(f"{name}'s preset", f"no `{kind}` is called {brief(entity.preset)}")
                preset = None
            blank = self._layout.blank_rows[kind][PRESENT + 1 :]
            self.state.append((kind.name, name, preset and preset.name, (), entity.in_play, *blank))
            kept.append(entity)
        return kept

    def _count_names(self, saved: dict[str, int]) -> None:
        """Raises a count that is too low, which would give a newcomer a name already taken."""
        made = {name: count for name, count in saved.items() if 0 < count < 10**9}
        for row in self.state[1:]:
            base, _, number = row[NAME].rpartition(" ")
            is_numbered = number.isascii() and number.isdigit() and len(number) < 10
            if not (is_numbered and made.get(base, 0) >= int(number) > 1):
                made.setdefault(row[NAME], 1)
        store(self.state, 0, MADE, tuple(sorted(made.items())))

    def _decks(self, saved: dict[str, saves.Deck]) -> None:
        for name in saved:
            if name not in self._layout.decks:
                self._lose(f"what was drawn from {name}", "there is no such deck")
        for name, (deck, pile, discards) in self._layout.decks.items():
            whole = self._machine.constants[deck.cards]
            left, discarded = Counter[Value](whole), Counter[Value]()
            piles = saved.get(name) or saves.Deck()
            for number, data in enumerate([*piles.discards, *piles.drawn]):
                with self._or_lose(f"the card {brief(data)} of {name}"):
                    card = self._reader.value(deck.card_type, data, "it")
                    if not left[card]:
                        raise RulewrightError("the deck has no such card")
                    left[card] -= 1
                    discarded[card] += number < len(piles.discards)
            rank = {card: place for place, card in enumerate(whole)}
            for slot, cards in ((pile, left), (discards, discarded)):
                store(self.state, 0, slot, tuple(sorted(cards.elements(), key=rank.__getitem__)))

    def _fields(self, index: int, saved: saves.Holder) -> list[Field]:
        """Gives the fields that are left without a value."""
        row, layout = list(self.state[index]), self._layout
        stored = {f.name: f for f in fields_of(self._program, tuple(row)) if f.form != "derived"}
        lacking = dict(stored)
        for name, data in saved.fields.items():
            try:
                field = _known(stored, name, "stat or track")
                value = self._reader.value(field.type, data, "it")
                row[layout.fields[field]] = self._held(field, value, saved.repeats.get(name, 0))
            except RulewrightError as error:
                self._lose(f"{self._whose(index, name)} of {brief(data)}", error.message)
                continue
            del lacking[field.name]
            if field in layout.rolled_starts:
                with suppress(RulewrightError):
                    value = self._reader.value(field.type, saved.rolled.get(name, data), "it")
                row[layout.rolled_starts[field]] = value
        starts = []
        for name, data in saved.starts.items() if isinstance(saved, saves.Entity) else ():
            if name in stored:
                with self._or_lose(f"the starting value of {self._whose(index, name)}"):
                    value = self._reader.value(stored[name].type, data, "it")
                    self._held(stored[name], value)
                    starts.append((name, value))
        row[STARTS] = tuple(starts)
        for slots in slots_of(self._machine, tuple(row)) if saved.spent else ():
            row[slots.spent] = saved.spent.get(slots.ability.name, 0) if slots.ability.uses else 0
        self.state[index] = tuple(row)
        return list(lacking.values())

    def _held(self, field: Field, value: Value, equal_below: int = 0) -> Value:
        if not field.rungs:
            return value
        places = [n for n, rung in enumerate(self._machine.constants[field.rungs]) if rung == value]
        if not places:
            raise RulewrightError("its ladder has no such rung")
        return places[min(equal_below, len(places) - 1)]

    def _abilities(self, index: int, saved: saves.Entity) -> None:
        if not saved.in_play:
            return
        room = {slots.ability.name: slots for slots in slots_of(self._machine, self.state[index])}
        for ability in inborn_of(self._program, self.state[index]):
            if ability.name not in saved.has and ability.name not in saved.revoked:
                store(self.state, index, room[ability.name].grants, FOR_GOOD)
        for name, grants in saved.has.items():
            held: list[Grant] = []
            arguments = set()
            for grant in grants:
                with self._or_lose(self._whose(index, name)):
                    ability = _known(room, name, f"ability for a `{saved.kind}`").ability
                    fitted = self._grant(ability, grant)
                    if not (ability.stacks or ability.is_amended) and fitted.arguments in arguments:
                        raise RulewrightError("it is held more than once, and does not stack")
                    held.append(fitted)
                    arguments.add(fitted.arguments)
            if held:
                store(self.state, index, room[name].grants, tuple(held))

    def _grant(self, ability: Ability, saved: saves.Grant) -> Grant:
        known = {parameter.name: parameter for parameter in ability.parameters}
        for name in saved.arguments:
            _known(known, name, "parameter")
        arguments = [
            self._machine.evaluate(parameter.default, self.state)
            if parameter.default and name not in saved.arguments
            else self._reader.values([(name, parameter.type)], saved.arguments)[0]
            for name, parameter in known.items()
        ]
        return Grant(tuple(arguments), tuple(map(self._ending, saved.until)))

    def _ending(self, saved: saves.PeriodEnding | saves.ActionEnding) -> Ending:
        if isinstance(saved, saves.PeriodEnding):
            period = _known(self._program.periods, saved.period, "period")
            who = None if saved.of is None else self._reader.value(ANYONE, saved.of, "its ending")
            if saved.left:
                return Ending("for", period.name, who, saved.left)
            return Ending(saved.timing, period.name, who, int(saved.next))
        clause = _known(clauses_of(self._program), saved.clause, "`until` clause")
        values = self._reader.values(((v.name, v.type) for v in clause.captured), saved.values)
        return Ending(clause.timing, clause.name, values, 0)

    def _start(self, index: int, fields: list[Field]) -> None:
        for field in _in_starting_order(self._dependencies, fields):
            try:
                start = self._machine.procedure(lower.starting, field)
                value = self._play.run(start, self.state, (index,))
                store(self.state, index, self._layout.fields[field], self._held(field, value))
            except RulewrightError as error:
                message = f"{owned(self.state, field, index)} cannot be given a starting value"
                hint = "The save has no value for it: give it one in the ruleset."
                raise RulewrightError(
                    f"{message}: {error.message}", hint, field.span, code="bad-save"
                ) from None
            if field in self._layout.rolled_starts:
                store(self.state, index, self._layout.rolled_starts[field], value)

    def _confer(self) -> None:
        if lines := tuple(self._program.conferrals):
            in_play = tuple(n for n, row in enumerate(self.state) if n and row[PRESENT])
            settling = self._machine.procedure(lower.settling, lines)
            with self._or_lose("what the `gets` and `brings` lines give"):
                self._play.run(settling, self.state, (in_play,))

    def _keep_in_bounds(self, started: dict[int, list[Field]]) -> None:
        """A stat may lawfully lie outside bounds that have moved since it was written."""
        bounded: dict[str | None, list[Field]] = {}
        for index in started:
            row = self.state[index]
            if row[KIND] not in bounded:
                fields = [f for f in fields_of(self._program, row) if f.low]
                bounded[row[KIND]] = _in_starting_order(self._dependencies, fields, values=False)
            for field in bounded[row[KIND]] if row[PRESENT] else ():
                with suppress(RulewrightError):
                    self._clamp(index, field, is_new=field in started[index])

    def _hold_to_requirements(self, changed: Iterable[int]) -> None:
        """Nothing says which value to change, so an entity that breaks a line stays as it is."""
        machine, watchers = self._machine, Watchers(self._program, self._dependencies)
        for index in range(len(self.state)) if watchers.check_everyone else changed:
            row = self.state[index]
            for kind, lines in watchers.invariants.items():
                if not (index and row[PRESENT] and row[KIND] in self._layout.families[kind]):
                    continue
                with self._or_lose(f"{row[NAME]} as a lawful `{kind}`"):
                    for line in lines:
                        judge = machine.procedure(lower.objection, kind, line)
                        reason = Play(machine, None, measure).run(judge, self.state, (index,))
                        if reason is not None:
                            raise RulewrightError(f"it breaks `require always`: {reason}")

    def _clamp(self, index: int, field: Field, *, is_new: bool) -> None:
        machine, slot = self._machine, self._layout.fields[field]
        value = fitted = self.state[index][slot]
        for aspect in _ENDS:
            bound, within = (field.high, min) if aspect == "maximum" else (field.low, max)
            if bound is None:
                continue
            moved = within(fitted, read_field(machine, self.state, index, field, aspect))
            if moved != fitted and (
                is_new or field.form == "counter" or not any(self._dependencies.footprint([bound]))
            ):
                fitted = moved
        if fitted != value:
            store(self.state, index, slot, fitted)
            if not is_new:
                what = f"{owned(self.state, field, index)} of {value}"
                self._lose(what, f"it is out of range, and would be {fitted}")


def _known(declared: Mapping[str, T], name: str, noun: str) -> T:
    if name not in declared:
        raise RulewrightError(f"there is no {noun} called {brief(name)}")
    return declared[name]


def _in_starting_order(
    dependencies: Dependencies, fields: list[Field], *, values: bool = True
) -> list[Field]:
    """Each field after those that its starting value reads, or else its bounds."""

    def inputs(field: Field) -> list[Field]:
        roots = dependencies.starts[field] if values else []
        bounds = [field.low, field.high] if not (values and field.value) else []
        read = dependencies.footprint([*roots, *filter(None, bounds)]).fields
        return [other for other in fields if other in read] if read else []

    return [field for group in components(fields, inputs) for field in group]
