"""A question's situation in a designer's words: what tells it from the others that are asked."""

import re
from collections.abc import Hashable, Iterable, Iterator

from rulewright.checker.program import Enum, Field, Kind, Preset
from rulewright.checker.types import BOOL, ListOf, Type, present
from rulewright.codegen.machine import Machine
from rulewright.ir.host import Choice
from rulewright.ir.operations.forgetting import Thinned
from rulewright.ir.planning.fallen import answer_name
from rulewright.languages.language import AS_WRITTEN
from rulewright.probability.best.graph import Node
from rulewright.runtime.questions import answer_type
from rulewright.values.display import show
from rulewright.values.entities import fields_of, kind_of
from rulewright.values.state import NAME, PRESENT, PRESET, STARTS, Frozen, Value

_MOST_FACTS = 14
_NUMBERED = re.compile(r"(.+) (-?[0-9]{1,18})")
_label = AS_WRITTEN.label


class Situations:
    def __init__(self, machine: Machine, sample: Iterable[Node]) -> None:
        """A fact is worth telling if it differs within the sample."""
        self._machine = machine
        seen: dict[Hashable, set[str]] = {}
        for node in sample:
            for key, _, fact in self._facts(node):
                seen.setdefault(key, set()).add(fact)
        self._telling = {key for key, facts in seen.items() if len(facts) > 1}

    def of(self, nodes: list[Node]) -> list[str]:
        """Each as in `Ann: score 12; Bob: score 80; points 21`, or empty if nothing differs.

        If they differ only in one number, all are worded alike, as in `points 21, 22 or 23`.
        """
        told = [{key: (owner, fact) for key, owner, fact in self._told(node)} for node in nodes]
        varied = {
            key for each in told for key in each if any(o.get(key) != each[key] for o in told)
        }
        if len(varied) == 1:
            (key,) = varied
            if fact := _any_of({each.get(key, ("", ""))[1] for each in told}):
                told = [each | {key: (each[key][0], fact)} for each in told]
        return [self._worded(list(each.values())) for each in told]

    def _told(self, node: Node) -> Iterator[tuple[Hashable, str, str]]:
        return (each for each in self._facts(node) if each[2] and each[0] in self._telling)

    def _worded(self, facts: list[tuple[str, str]]) -> str:
        by_owner: dict[str, list[str]] = {}
        for owner, fact in list(dict.fromkeys(facts))[:_MOST_FACTS]:
            by_owner.setdefault(owner, []).append(fact)
        parts = [f"{owner}: " * bool(owner) + ", ".join(own) for owner, own in by_owner.items()]
        return "; ".join(parts + ["..."] * (len(facts) > _MOST_FACTS))

    def answer(self, state: Frozen, choice: Choice, answer: Value) -> str:
        return self.value(state, answer_type(choice), answer)

    def value(self, state: Frozen, of: Type, value: Value) -> str:
        of = present(of)
        if value is None:
            return "none"
        if of is BOOL:
            return "yes" if value else "no"
        if isinstance(of, Enum):
            return _label(of.labels[value])
        if isinstance(of, Kind):
            return self.name(state, value)
        if isinstance(of, ListOf):
            return f"[{', '.join(self.value(state, of.item, item) for item in value)}]"
        return str(show(state, of, value))

    def name(self, state: Frozen, entity: int) -> str:
        name: str = state[entity][NAME]
        preset = self._machine.program.names.get(state[entity][PRESET])
        if isinstance(preset, Preset) and preset.label and name.startswith(preset.name):
            return preset.label + name.removeprefix(preset.name)
        return name

    def _facts(self, node: Node) -> Iterator[tuple[Hashable, str, str]]:
        """Each with a key and its owner's name. An empty one says that something is not so."""
        (stop, state, live, (choice, *_)), frames = node
        if choice.form == "several" and not isinstance(choice.options, range):
            offered = self.value(state, ListOf(choice.type), choice.options)
            yield (stop, "options"), "", f"{offered} on offer"
        for entity in (*range(1, len(state)), 0):
            owner = self.name(state, entity) if entity else ""
            for key, fact in self._row_facts(state, entity):
                yield (entity, key), owner, fact
        for at, values in ((stop, live), *(frame[:2] for frame in reversed(frames))):
            for local, value in zip(at.carried, values, strict=True):
                is_chooser = isinstance(local.type, Kind) and value == choice.who
                if local.name and not (value is None or is_chooser or isinstance(value, Thinned)):
                    shown = self.value(state, local.type, value)
                    yield (stop, local), "", f"{local.name.replace('_', ' ')} {shown}"

    def _row_facts(self, state: Frozen, entity: int) -> Iterator[tuple[Hashable, str]]:
        row, layout = state[entity], self._machine.layout
        is_out = not row[PRESENT] or answer_name("") in dict(row[STARTS])
        yield "out", "out of the fight" * is_out
        if is_out:
            return
        for field in fields_of(layout.program, row):
            value = row[layout.fields[field]] if field in layout.fields else None
            if value is not None and not isinstance(value, Thinned):
                yield field, f"{_label(field)} {self._stored(state, field, value)}"
        kind = kind_of(layout.program, row)
        for ability, grants, spent, _ in layout.abilities.values():
            if ability.owner in (kind.lineage if kind else [None]):
                stacks, uses = len(row[grants] or ()), row[spent] or 0
                held = f"has {_label(ability)}" + f" ({stacks} times)" * (stacks > 1)
                yield (ability, "held"), held * bool(stacks)
                used = f"has used {_label(ability)}" + f" {uses} times" * (uses > 1)
                yield (ability, "used"), used * bool(uses)
        for deck, pile, _ in () if kind else layout.decks.values():
            if (cards := row[pile]) is not None:
                yield deck, f"{len(cards)} left in {_label(deck)}"

    def _stored(self, state: Frozen, field: Field, value: Value) -> str:
        held = self._machine.constants[field.rungs][value] if field.rungs else value
        return self.value(state, field.type, held)


def _any_of(facts: set[str]) -> str | None:
    """One fact for several that end in different whole numbers."""
    found = [match for fact in facts if (match := _NUMBERED.fullmatch(fact))]
    if len(found) < len(facts) or len({match[1] for match in found}) > 1:
        return None
    numbers = sorted(int(match[2]) for match in found)
    if numbers[2:] and numbers[-1] - numbers[0] < len(numbers):
        return f"{found[0][1]} {numbers[0]} to {numbers[-1]}"
    return f"{found[0][1]} {AS_WRITTEN.listed(map(str, numbers), 'or')}"
