"""What a new version of a ruleset takes away from house rules and saves made for the old one."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulewright.checker.program import (
    Ability,
    Deck,
    Declared,
    Enum,
    Family,
    Field,
    Kind,
    Option,
    Parameter,
    Preset,
    Record,
    Routine,
)
from rulewright.checker.types import Type, Wrapper
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import closest
from rulewright.sheets.fixed import fixed_bounds, needs_value
from rulewright.values.display import show
from rulewright.values.entities import fields_in

_FORMS = {"counter": "track", "derived": "derived value"}


class Break(NamedTuple):
    """`house_rules` that name the subject may stop loading, and `saves` may lose it."""

    subject: str
    change: str
    house_rules: bool = True
    saves: bool = False


def breaks(old: Machine, new: Machine) -> list[Break]:
    return list(_Comparison(old, new).everything())


def _held_types(machine: Machine) -> set[Type]:
    """The types of all that a save can hold."""
    program = machine.program
    pending = [field.type for field in program.fields if field.form != "derived"]
    pending += [deck.card_type for deck in program.all(Deck)]
    pending += [p.type for ability in program.all(Ability) for p in ability.parameters]
    pending += [option.type for option in program.all(Option) if option.word == "option"]
    pending += [f.enum for k in program.all(Kind) for f in k.members.values() if type(f) is Family]
    pending += [family.enum for family in program.all(Family)]
    found: set[Type] = set()
    while pending:
        if (each := pending.pop()) not in found:
            found.add(each)
            pending += [each.item] if isinstance(each, Wrapper) else []
            pending += [p.type for p in each.parameters] if isinstance(each, Record) else []
    return found


def _gone(name: str, before: Sequence[str], after: Sequence[str]) -> str:
    renamed = closest(name, [other for other in after if other not in before])
    return f"is gone (perhaps renamed `{renamed}`)" if renamed else "is gone"


class _Comparison:
    def __init__(self, old: Machine, new: Machine) -> None:
        self._old, self._new = old, new
        self._held = _held_types(old)

    def _is_saved(self, declared: Declared) -> bool:
        match declared:
            case Field() | Family():
                return any(field.form != "derived" for field in fields_in(declared))
            case Ability():
                return declared.word != "rule" or declared.uses is not None
            case Enum() | Record():
                return declared in self._held
        return isinstance(declared, Kind | Preset | Deck) or declared.word in ("option", "period")

    def everything(self) -> Iterator[Break]:
        old, new = self._old.program, self._new.program
        for before, after in ((old.names, new.names), (old.periods, new.periods)):
            for name, declared in before.items():
                subject = f"the {declared.word} `{name}`"
                if name in after:
                    yield from self._declaration(subject, declared, after[name])
                else:
                    change = _gone(name, list(before), list(after))
                    yield Break(subject, change, saves=self._is_saved(declared))

    def _declaration(self, subject: str, old: Declared, new: Declared) -> Iterator[Break]:
        is_saved = self._is_saved(old)
        if type(old) is not type(new) or (old.word != new.word and not isinstance(old, Field)):
            # Whatever could be done with a constant can be done with an option.
            if (old.word, new.word) != ("constant", "option"):
                yield Break(subject, f"has become a `{new.word}`", saves=is_saved)
            return
        match old, new:
            case Field(), Field():
                yield from self._field(subject, old, new)
            case Family(), Family():
                yield from self._family(subject, old, new)
            case Kind(), Kind():
                yield from self._kind(subject, old, new)
            case Deck(), Deck():
                yield from self._items(subject, "cards", old.cards, new.cards)
            case Enum(), Enum():
                for label in (label for label in old.labels if label not in new.labels):
                    change = _gone(label, list(old.labels), list(new.labels))
                    yield Break(f"the label `{label}` of `{old}`", change, saves=is_saved)
            case _:
                yield from (Break(subject, c, saves=is_saved) for c in _signature_changes(old, new))

    def _kind(self, subject: str, old: Kind, new: Kind) -> Iterator[Break]:
        for ancestor in {kind.name for kind in old.lineage} - {kind.name for kind in new.lineage}:
            yield Break(subject, f"is no longer a `{ancestor}`", saves=True)
        names = [name for kind in new.lineage for name in kind.members]
        for name, member in old.members.items():
            field = f"the field `{name}` of `{old}`"
            if found := new.member(name):
                yield from self._declaration(field, member, found)
            else:
                change = _gone(name, list(old.members), names)
                yield Break(field, change, saves=self._is_saved(member))
        for name, member in new.members.items():
            if not old.member(name) and any(map(needs_value, fields_in(member))):
                yield Break(
                    f"the new field `{name}` of `{new}`", "has no starting value", saves=True
                )
        known = [line.condition.span.text for line in old.requirements]
        for line in new.requirements:
            if line.strength != "advise" and (text := line.condition.span.text) not in known:
                yield Break(subject, f"requires `{text}`", saves=line.strength == "always")

    def _family(self, subject: str, old: Family, new: Family) -> Iterator[Break]:
        if old.enum.name != new.enum.name:
            yield Break(subject, f"is by `{new.enum}`, not by `{old.enum}`", saves=True)
        pairs = [(f, new.fields[label]) for label, f in old.fields.items() if label in new.fields]
        yield from dict.fromkeys(found for pair in pairs for found in self._field(subject, *pair))

    def _field(self, subject: str, old: Field, new: Field) -> Iterator[Break]:
        is_saved = old.form != "derived"
        if str(old.type) != str(new.type):
            yield Break(subject, f"is `{new.type}`, and was `{old.type}`", saves=is_saved)
        elif old.form != new.form and {old.form, new.form} != {"stat", "counter"}:
            change = f"has become a {_FORMS.get(new.form, new.form)}"
            yield Break(subject, change, is_saved, is_saved and new.form in ("derived", "ladder"))
        elif old.rungs and new.rungs:
            yield from self._items(subject, "rungs", old.rungs, new.rungs)
        else:
            before, after = fixed_bounds(self._old, old), fixed_bounds(self._new, new)
            for was, now, sign, word in zip(before, after, (1, -1), ("under", "over"), strict=True):
                if now is not None and (was is None or sign * now > sign * was):
                    change = f"can no longer be {word} {now}"
                    yield Break(subject, change, house_rules=old.form == "stat", saves=True)

    def _items(self, subject: str, noun: str, old: Option, new: Option) -> Iterator[Break]:
        def texts(machine: Machine, items: Option) -> Counter[str]:
            assert isinstance(items.type, Wrapper)
            table = [machine.layout.blank_table]
            return Counter(show(table, items.type.item, v) for v in machine.constants[items])

        if lost := list(texts(self._old, old) - texts(self._new, new)):
            listed = ", ".join(lost[:5]) + ", ..." * (len(lost) > 5)
            yield Break(subject, f"has lost {noun}: {listed}", house_rules=False, saves=True)


def _signature_changes(old: Declared, new: Declared) -> Iterator[str]:
    match old, new:
        case Option(), Option() if str(old.type) != str(new.type):
            yield f"is `{new.type}`, and was `{old.type}`"
        case Preset(), Preset() if old.kind.name != new.kind.name:
            yield f"is a `{new.kind}`, and was a `{old.kind}`"
        case Routine(), Routine():
            if str(old.returns) not in (str(new.returns), "nothing"):
                yield f"gives `{new.returns}`, and gave `{old.returns}`"
            yield from _parameter_changes(old.parameters, new.parameters)
        case Record(), Record():
            yield from _parameter_changes(old.parameters, new.parameters)
        case Ability(), Ability():
            if new.owner and new.owner.name not in map(str, old.owner.lineage if old.owner else []):
                yield f"is only for `{new.owner}`"
            if old.routine and not new.routine:
                yield "can no longer be used on purpose"
            yield from _parameter_changes(*((a.routine or a).parameters for a in (old, new)))


def _parameter_changes(old: list[Parameter], new: list[Parameter]) -> Iterator[str]:
    names, known = [parameter.name for parameter in new], [parameter.name for parameter in old]
    for place, before in enumerate(old):
        if before.name not in names:
            yield f"has lost `{before}`"
            continue
        after = new[names.index(before.name)]
        if str(before.type) != str(after.type):
            yield f"takes `{before}` as `{after.type}`, and took it as `{before.type}`"
        elif before.has_default and not after.has_default:
            yield f"has no default for `{before}`"
        elif set(known) <= set(names) and new[place] is not after:
            yield f"takes `{before}` in another place"
    for after in new:
        if after.name not in known and not after.has_default:
            yield f"needs `{after}` too"
