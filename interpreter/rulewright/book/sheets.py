"""Blank sheets to print and fill in: one for each kind, and one for what the table shares."""

from collections.abc import Iterable, Sequence

from rulewright.api.ruleset import Ruleset
from rulewright.book.abilities import uses
from rulewright.book.characters import ABILITIES, Newcomer, field_facts
from rulewright.book.markup import items, tag
from rulewright.book.naming import Names
from rulewright.book.outline import SHARED
from rulewright.checker import types
from rulewright.checker.program import Ability, Enum, Family, Field, Kind, Preset
from rulewright.languages import Term
from rulewright.sheets.fixed import VARIES, fixed_bounds, fixed_value
from rulewright.sheets.keys import members
from rulewright.values import order
from rulewright.values.entities import born_with, fields_in

#: Past this many, boxes give way to a space to write in.
_MOST_BOXES, _MOST_CHOICES = 24, 8
#: Unnumbered marks, for a character who has more than is usual.
_SPARE = ["&nbsp;"] * 2
_BLANK, _LINE, _TICK = (f'<span class="{css}"></span>' for css in ("blank", "line", "tick"))


def _marks(labels: Iterable[str], css: str) -> str:
    return tag("span", "".join(tag("span", label) for label in labels), f"marks {css}")


def played_kinds(names: Names) -> list[Kind]:
    """Not those that only serve as the base of others, nor those that add nothing to a sheet."""
    kinds = names.program.all(Kind)
    bases = {kind.parent for kind in kinds} - {preset.kind for preset in names.program.all(Preset)}
    owners = {ability.owner for ability in names.program.all(Ability)}
    owners |= {kind for field in names.program.fields for kind in field.variants}
    return [
        kind
        for kind in kinds
        if kind not in bases
        if not kind.parent or kind.parent in bases or kind.members or kind in owners
    ]


def kind_sheet(names: Names, rules: Ruleset, kind: Kind) -> str:
    parts = [tag("div", tag("b", names.words(Term("book", "Name"))) + _LINE, "slot wide")]
    parts += _slots(names, members(kind), kind, Newcomer(rules, kind))
    sheet = tag("div", "".join(parts), "slots")
    abilities = [a for a in names.program.all(Ability) if a.owner in kind.lineage]
    innate = born_with(kind)
    for word, title in (("ability", ABILITIES), ("condition", Term("heading", "Conditions"))):
        shown = (a for a in abilities if a.word == word and a in names.anchors)
        lines = [_ability(names, ability, ability in innate) for ability in shown]
        sheet += tag("h4", names.words(title)) + items(lines, css="ticks") if lines else ""
    return tag("article", tag("h3", names.title(kind)) + sheet, "sheet", id=f"sheet-of-{kind}")


def table_sheet(names: Names) -> str:
    slots = "".join(_slots(names, list(names.program.table_members.values()), None, None))
    sheet = slots and tag("h3", names.words(SHARED)) + tag("div", slots, "slots")
    return tag("article", sheet, "sheet", id="table-sheet")


def _ability(names: Names, ability: Ability, is_innate: bool) -> str:
    line = (tag("span", "✓", "tick") if is_innate else _TICK) + names.title(ability, linked=True)
    count = fixed_value(names.machine, ability.uses)
    boxes = _marks(["&nbsp;"] * count, "pips") if count in range(1, _MOST_CHOICES) else ""
    return line + tag("small", f"{uses(names, ability)} {boxes}".strip())


def _slots(
    names: Names, shown: Sequence[Field | Family], kind: Kind | None, newcomer: Newcomer | None
) -> list[str]:
    slots = []
    for member in (each for each in shown if not each.name.startswith("_")):
        spaces = [_space(names, field, kind, newcomer) for field in fields_in(member)]
        title = tag("b", names.title(member, linked=True))
        hint = tag("small", field_facts(names, member, kind))
        if isinstance(member, Family):
            labels = member.enum.labels.values()
            inner = "".join(
                tag("div", tag("b", names.title(label)) + space, f"slot {size}")
                for label, (space, size) in zip(labels, spaces, strict=True)
            )
            slots.append(tag("div", title + tag("div", inner, "slots") + hint, "slot wide"))
        else:
            space, size = spaces[0]
            slots.append(tag("div", title + space + hint, f"slot {size}"))
    return slots


def _space(
    names: Names, declared: Field, kind: Kind | None, newcomer: Newcomer | None
) -> tuple[str, str]:
    """Where a field's value is marked, and how much of a row that takes."""
    field, number, of = declared.as_in(kind), names.number, types.present(declared.type)
    if field.rungs:
        rungs = names.machine.constants[field.rungs]
        if order.size(rungs) <= _MOST_BOXES:
            return _marks((names.value(field.type, rung) for rung in rungs), "ladder"), "half"
    elif field.form == "boxes":
        sizes = fixed_value(names.machine, field.value)
        if sizes is VARIES and newcomer and (usual := newcomer.read(declared)) is not VARIES:
            sizes = sorted((*usual.free, *usual.ticked))
            spare = _SPARE
        else:
            spare = []
        is_known = sizes is not VARIES and order.size(sizes) <= _MOST_BOXES
        return _marks(
            [*map(number, sizes), *spare] if is_known else ["&nbsp;"] * 6, "boxes"
        ), "half"
    elif field.form == "counter":
        low, high = fixed_bounds(names.machine, field)
        if low is None or high is None or high - low > _MOST_BOXES:
            most = _BLANK if high is None else number(high)
            fraction = tag("span", f"{_BLANK} / {most}")
            usual = newcomer.read(declared, "maximum") if newcomer and field.high else VARIES
            if low is None or usual is VARIES or usual - low > _MOST_BOXES / 2:
                return fraction, "small"
            marks = [*map(number, range(low, usual + 1)), *_SPARE]
            return fraction + _marks(marks, "gauge"), "half"
        size = "half" if high - low < _MOST_BOXES / 2 else "wide"
        return _marks(map(number, range(low, high + 1)), "gauge"), size
    elif of is types.BOOL:
        return _TICK, "small"
    elif isinstance(of, Enum) and len(of.labels) <= _MOST_CHOICES:
        return items((_TICK + names.title(x) for x in of.labels.values()), css="choices"), "half"
    elif isinstance(of, types.ListOf):
        return _LINE * (1 if of.item is types.INT else 3), "half"
    elif of not in (types.INT, types.NUMBER, types.DICE):
        return _LINE, "half"
    return _BLANK, "small"
