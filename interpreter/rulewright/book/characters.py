"""The entries of kinds and their fields, and the stat blocks of presets."""

from collections.abc import Iterator

from rulewright.api.entity import Entity, held_value
from rulewright.api.ruleset import Ruleset
from rulewright.book.abilities import conferred, uses
from rulewright.book.formulas import formula, or_varies
from rulewright.book.markup import facts, items, table, tag
from rulewright.book.naming import Names
from rulewright.checker import checked, types
from rulewright.checker.checked import Effect
from rulewright.checker.program import Declared, Enum, Family, Field, Kind, Preset, Record
from rulewright.errors import LimitError, RulewrightError
from rulewright.languages import Message, Term
from rulewright.sheets.fixed import VARIES
from rulewright.sheets.keys import members
from rulewright.syntax import nodes
from rulewright.values.entities import born_with, fields_in
from rulewright.values.state import Value

ABILITIES, HOUSE_RULE = Term("heading", "Abilities"), Term("book", "House rule")
_RULES = Term("heading", "Rules")


class Newcomer:
    """An entity as it enters a new game. Whatever dice or choices decide about it `VARIES`."""

    def __init__(self, rules: Ruleset, source: Kind | Preset) -> None:
        self._kind = source.kind if isinstance(source, Preset) else source
        self._values = source.values if isinstance(source, Preset) else {}
        self._held = born_with(source)
        #: Fields that passed a limit. Those that read them would only pass it again, as slowly.
        self._too_costly: set[Field] = set()
        try:
            self._entity: Entity | None = rules.new_game(seed=0).add(source.name)
        except RulewrightError:
            self._entity = None  # `rulewright check` says why it cannot be made.

    def start(self, field: Field) -> checked.Expression | None:
        return self._values.get(field, field.as_in(self._kind).value)

    def _formulas(self, field: Field) -> Iterator[checked.Expression | None]:
        own = field.as_in(self._kind)
        yield from (self.start(field), own.low, own.high)
        for modifier in field.modifiers:
            if modifier.ability in self._held or modifier.ability.word == "rule":
                yield from (modifier.value, modifier.condition)

    def _reached(self, field: Field) -> tuple[list[nodes.Tree], set[Declared]]:
        """All the code that may run to read it, and the fields and routines on the way."""
        pending: list[nodes.Tree | None] = [*self._formulas(field)]
        code, seen = [], set[Declared]()
        while pending:
            for node in nodes.walk(*filter(None, [pending.pop()])):
                code.append(node)
                if isinstance(node, checked.Invoke) and node.routine not in seen:
                    seen.add(node.routine)
                    pending += node.routine.body
                elif isinstance(node, checked.Place):
                    fresh = [read for read in node.fields if read not in seen]
                    seen.update(fresh)
                    pending += [part for read in fresh for part in self._formulas(read)]
        return code, seen

    def read(self, field: Field, aspect: checked.Aspect = "value") -> Value:
        code, used = self._reached(field)
        is_chancy = any(checked.does(node, Effect.CHANCE | Effect.ASKS) for node in code)
        if is_chancy or not self._too_costly.isdisjoint(used) or not self._entity:
            return VARIES
        try:
            return held_value(self._entity, field, aspect)
        except RulewrightError as error:
            if isinstance(error, LimitError):
                self._too_costly.add(field)
            return VARIES


def start_of(names: Names, member: Field | Family, kind: Kind | None) -> str:
    """Its starting value or its formula, if that is the same for all of a family."""
    first, *others = {formula(names, field.as_in(kind).value) for field in fields_in(member)}
    return "" if others else first


def bounds_of(names: Names, field: Field) -> str:
    ends = [or_varies(names, end) if end else "" for end in (field.low, field.high)]
    return names.between(*ends) if any(ends) else ""


def field_facts(names: Names, member: Field | Family, kind: Kind | None = None) -> str:
    """What a field holds, how it starts and when it resets."""
    field, start = fields_in(member)[0].as_in(kind), start_of(names, member, kind)
    said: list[str] = []
    if isinstance(member, Family):
        said.append(Message("one for each “{what}”", what=names.link(member.enum)))
    of = types.present(field.type)
    held = of.item if isinstance(of, types.ListOf) else of
    if field.form == "derived":
        is_test = field.type is types.BOOL
        said.append(start and (Message("when {test}", test=start) if is_test else f"= {start}"))
    elif field.form == "boxes":
        said.append(Message("boxes to tick: {sizes}", sizes=start or or_varies(names, None)))
    else:
        said.append(names.setting(field.rungs) if field.rungs else bounds_of(names, field))
        if isinstance(held, Enum | Record) and held in names.anchors:
            is_same = names.label(held) == names.label(member)
            said.append("" if is_same else Message("see “{what}”", what=names.link(held)))
        is_full = isinstance(field.value, checked.Read) and field.value.aspect == "maximum"
        if field.form == "counter" and (is_full or (start and start == formula(names, field.high))):
            said.append(Message("starts full"))
        elif start and not (field.type is types.BOOL and _is_false(field.value)):
            said.append(Message("starts at {value}", value=start))
    if field.resets:
        said.append(Message("reset each “{period}”", period=names.link(field.resets)))
    if field.secret:
        said.append(Message("secret"))
    return " · ".join(map(names.words, filter(None, said)))


def _is_false(code: checked.Expression | None) -> bool:
    return isinstance(code, checked.Constant) and not code.value


def is_unexplained(names: Names, member: Field | Family, kind: Kind | None) -> bool:
    """Whether it has a formula that cannot be printed, and no text to stand for that."""
    field = fields_in(member)[0].as_in(kind)
    has_text = member.documentation or field.documentation
    return bool(field.value and not has_text and not start_of(names, member, kind))


def field_entry(names: Names, member: Field | Family, kind: Kind | None = None) -> str:
    span = fields_in(member)[0].as_in(kind).node.span
    source = names.source(span) if is_unexplained(names, member, kind) else ""
    return tag("p", field_facts(names, member, kind), "aside") + source


def kind_entry(names: Names, kind: Kind) -> str:
    rows = []
    for member in members(kind):
        field, is_own = fields_in(member)[0], member.name in kind.members
        if (is_own or kind in field.variants) and not member.name.startswith("_"):
            anchor = names.anchors[member] if is_own else None
            name = tag("span", names.title(member), id=anchor)
            if is_own and member.span.source is not kind.span.source:
                name += " " + tag("span", names.words(HOUSE_RULE), "tag")
            text = (member if is_own else field.as_in(kind)).documentation
            rows.append([name, names.prose(text) + field_entry(names, member, kind)])
    held = [ability for ability in kind.abilities if ability in names.anchors]
    said = [(ABILITIES, ", ".join(names.link(a) for a in held if a.word != "rule"))]
    said.append((_RULES, ", ".join(names.link(a) for a in held if a.word == "rule")))
    said.append((Term("book", "Gets"), conferred(names, kind)))
    worded = [line for line in kind.requirements if line.message.span != line.span]
    for term, is_advice in ((Term("book", "Limits"), False), (Term("book", "Warnings"), True)):
        lines = (line for line in worded if (line.strength == "advise") == is_advice)
        said.append((term, items(formula(names, line.message) for line in lines)))
    bare = [line.span for line in kind.requirements if line not in worded]
    parent = kind.parent and Message("Has all that “{what}” has.", what=names.link(kind.parent))
    headings = [names.words(term) for term in (Term("book", "Name"), _RULES)]
    return (
        tag("p", names.words(parent or ""))
        + (table(headings, rows, "fields") if rows else "")
        + facts((names.words(term), text) for term, text in said)
        + names.source(*bare)
    )


def stat_block(names: Names, rules: Ruleset, preset: Preset) -> str:
    entity = Newcomer(rules, preset)
    short: list[tuple[str, str]] = []
    long: list[tuple[str, str]] = []
    families: dict[Declared, list[tuple[str, str]]] = {}
    unsaid = []
    for field, value in _starts(preset, entity):
        start = entity.start(field)
        if _goes_without_saying(preset, field, value):
            continue
        if value is VARIES:
            is_full = isinstance(start, checked.Read) and start.aspect == "maximum"
            start = field.as_in(preset.kind).high if is_full else start
            shown = or_varies(names, start)
            if field in preset.values and start and not formula(names, start):
                unsaid.append(field)
        else:
            shown = names.value(field.type, value)
            has_most = field.form == "counter" and field.high
            if has_most and (most := entity.read(field, "maximum")) not in (VARIES, None):
                shown += tag("small", f" / {names.number(most)}")
        is_wide = types.is_compound(field.type) or (value is VARIES and "<a" in shown)
        if field.known_by and not is_wide:
            family, label = field.known_by
            families.setdefault(family, []).append((names.title(label), shown))
        else:
            (long if is_wide else short).append((names.title(field, linked=True), shown))
    abilities = [
        names.title(ability, linked=True) + tag("span", limit and f" ({limit})", "aside")
        for ability in born_with(preset)
        if ability.word != "rule" and ability in names.anchors
        for limit in [uses(names, ability)]
    ]
    long.append((names.words(ABILITIES), ", ".join(abilities)))
    long.append((names.words(Term("book", "Exception")), names.inline(preset.exempt)))
    source = names.source(preset.node.span) if unsaid else ""
    grouped = "".join(
        tag("p", names.title(family, linked=True), "family") + facts(cells, "stats")
        for family, cells in families.items()
    )
    return facts(short, "stats") + grouped + facts(long) + source


def _starts(preset: Preset, entity: Newcomer) -> Iterator[tuple[Field, Value]]:
    """Without a family that the preset leaves at 0 throughout, or a list that boxes repeat."""
    held = members(preset.kind)
    sizes = (entity.start(f) for member in held for f in fields_in(member) if f.form == "boxes")
    repeated = [size.place.fields for size in sizes if isinstance(size, checked.Read)]
    for member in held:
        fields = (field for field in fields_in(member) if (field,) not in repeated)
        found = [(field, entity.read(field)) for field in fields]
        is_untouched = all(value == 0 and field not in preset.values for field, value in found)
        yield from () if isinstance(member, Family) and is_untouched else found


def _goes_without_saying(preset: Preset, field: Field, value: Value) -> bool:
    """Empty lists, states of play, and the marks that are kept only while a period lasts."""
    if field in preset.values:
        return False
    if field.form == "derived" and field.type is types.BOOL:
        return True
    is_empty = value is None or value is False or value in ((), "")
    return is_empty or (field.form == "stat" and field.resets is not None and not value)
