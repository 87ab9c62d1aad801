"""Blank sheets to print and fill in: one for each kind, and one for what the table shares."""

from collections.abc import Iterable, Sequence

from rulewright.api.ruleset import Ruleset
from rulewright.book.abilities import uses
from rulewright.book.characters import Newcomer, formula, written
from rulewright.book.markup import capitalised, items, tag
from rulewright.book.naming import number
from rulewright.book.steps import Steps
from rulewright.checker import types
from rulewright.checker.program import Ability, Enum, Family, Field, Kind
from rulewright.sheets.fixed import VARIES, fixed_bounds, fixed_value
from rulewright.sheets.keys import members
from rulewright.syntax import nodes
from rulewright.values import order
from rulewright.values.entities import born_with, fields_in

#: Past this many, boxes give way to a space to write in.
_MOST_BOXES, _MOST_CHOICES = 24, 8
#: Unnumbered marks, for a character who has more than is usual.
_SPARE = ["&nbsp;"] * 2
_BLANK, _LINE, _TICK = (f'<span class="{css}"></span>' for css in ("blank", "line", "tick"))


def _marks(labels: Iterable[str], css: str) -> str:
    return tag("span", "".join(tag("span", label) for label in labels), f"marks {css}")


def kind_sheet(say: Steps, rules: Ruleset, kind: Kind) -> str:
    names, newcomer = say.names, Newcomer(rules, kind)
    parts = [tag("div", tag("b", "Name") + _LINE, "slot wide")]
    parts += _slots(say, members(kind), newcomer)
    sheet = tag("div", "".join(parts), "slots")
    abilities = [a for a in names.program.all(Ability) if a.owner in kind.lineage]
    innate = born_with(kind)
    for word, title in (("ability", "Abilities"), ("condition", "Conditions")):
        lines = [_ability(say, a, a in innate) for a in abilities if a.word == word]
        sheet += tag("h4", title) + items(lines, css="ticks") if lines else ""
    return tag("article", tag("h3", names.title(kind)) + sheet, "sheet", id=f"sheet-of-{kind}")


def table_sheet(say: Steps) -> str:
    slots = "".join(_slots(say, list(say.names.program.table_members.values()), None))
    sheet = slots and tag("h3", "The table") + tag("div", slots, "slots")
    return tag("article", sheet, "sheet", id="table-sheet")


def _ability(say: Steps, ability: Ability, is_innate: bool) -> str:
    line = (tag("span", "✓", "tick") if is_innate else _TICK) + say.names.title(
        ability, linked=True
    )
    count = fixed_value(say.names.machine, ability.uses)
    boxes = _marks(["&nbsp;"] * count, "pips") if count in range(1, _MOST_CHOICES) else ""
    return line + tag("small", f"{uses(say, ability)} {boxes}".strip())


def _slots(say: Steps, shown: Sequence[Field | Family], newcomer: Newcomer | None) -> list[str]:
    names, slots = say.names, []
    for member in shown:
        spaces = [(field, *_space(say, field, newcomer)) for field in fields_in(member)]
        title = tag("b", names.title(member, linked=True))
        hint = tag("small", _hint(say, member))
        if isinstance(member, Family):
            labels = member.enum.labels.values()
            inner = "".join(
                tag("div", tag("b", names.title(label)) + space, f"slot {size}")
                for label, (_, space, size) in zip(labels, spaces, strict=True)
            )
            slots.append(tag("div", title + tag("div", inner, "slots") + hint, "slot wide"))
        else:
            _, space, size = spaces[0]
            slots.append(tag("div", title + space + hint, f"slot {size}"))
    return slots


def _hint(say: Steps, member: Field | Family) -> str:
    node, field = written(member), fields_in(member)[0]
    hints = [formula(say, member, node.bounds)] if isinstance(node.bounds, nodes.Range) else []
    if node.form == "boxes" and node.items:
        is_fixed = fixed_value(say.names.machine, field.value) is not VARIES
        hints += [] if is_fixed else [f"as given by {formula(say, member, node.items)}"]
    elif node.value and (node.form == "derived" or field.type is not types.BOOL):
        opening = "" if node.form == "derived" else "starts at "
        hints.append(opening + formula(say, member, node.value))
    hints += [f"resets each {say.names.link(field.resets)}"] if field.resets else []
    return capitalised("; ".join(hints))


def _space(say: Steps, field: Field, newcomer: Newcomer | None) -> tuple[str, str]:
    """Where a field's value is marked, and how much of a row that takes."""
    names, of = say.names, types.present(field.type)
    if field.rungs:
        rungs = names.machine.constants[field.rungs]
        if order.size(rungs) <= _MOST_BOXES:
            return _marks((names.value(field.type, rung) for rung in rungs), "ladder"), "half"
    elif field.form == "boxes":
        sizes = fixed_value(names.machine, field.value)
        if sizes is VARIES and newcomer and (usual := newcomer.read(field)) is not VARIES:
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
            usual = newcomer.read(field, "maximum") if newcomer and field.high else VARIES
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
