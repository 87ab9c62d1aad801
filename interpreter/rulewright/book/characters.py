"""The entries of kinds and their fields, and the stat blocks of presets."""

from collections.abc import Iterator

from rulewright.api.entity import Entity, held_value
from rulewright.api.ruleset import Ruleset
from rulewright.book import rolls
from rulewright.book.abilities import uses
from rulewright.book.markup import capitalised, facts, items, sentence, series, table, tag
from rulewright.book.naming import words
from rulewright.book.steps import Steps
from rulewright.checker import checked, types
from rulewright.checker.program import Family, Field, Kind, Preset
from rulewright.errors import LimitError, RulewrightError
from rulewright.sheets.fixed import VARIES
from rulewright.sheets.keys import members
from rulewright.syntax import nodes
from rulewright.values.entities import born_with, fields_in
from rulewright.values.state import Value

#: A value of more characters than this takes a whole line of a stat block.
_LONGEST_STAT = 60


def written(member: Field | Family) -> nodes.Field:
    node = fields_in(member)[0].node
    assert isinstance(node, nodes.Field)
    return node


class Newcomer:
    """An entity as it enters a new game. Whatever dice or choices decide about it `VARIES`."""

    def __init__(self, rules: Ruleset, source: Kind | Preset) -> None:
        self._values = source.values if isinstance(source, Preset) else {}
        self._held = born_with(source)
        #: Fields that passed a limit. Those that read them would only pass it again, as slowly.
        self._too_costly: set[Field] = set()
        try:
            self._entity: Entity | None = rules.new_game(seed=0).add(source.name)
        except RulewrightError:
            self._entity = None  # `rulewright check` says why it cannot be made.

    def _formulas(self, field: Field) -> Iterator[checked.Expression | None]:
        yield from (self._values.get(field, field.value), field.low, field.high)
        for modifier in field.modifiers:
            if modifier.ability in self._held or modifier.ability.word == "rule":
                yield from (modifier.value, modifier.condition)

    def read(self, field: Field, aspect: checked.Aspect = "value") -> Value:
        formulas = filter(None, self._formulas(field))
        code = [node for formula in formulas for node in rolls.reached(formula, self._formulas)]
        read = (used for node in code if isinstance(node, checked.Place) for used in node.fields)
        if rolls.is_chancy(code) or not self._too_costly.isdisjoint(read) or not self._entity:
            return VARIES
        try:
            return held_value(self._entity, field, aspect)
        except RulewrightError as error:
            if isinstance(error, LimitError):
                self._too_costly.add(field)
            return VARIES


def _own_voice(kind: Kind | None) -> dict[str, str]:
    return {"self": f"the {words(kind.name)}" if kind else "the table", "it": "that one"}


def formula(say: Steps, member: Field | Family, node: nodes.Expression) -> str:
    with say.calling(_own_voice(fields_in(member)[0].kind)):
        return say.phrase(node)


def field_rules(say: Steps, member: Field | Family) -> str:
    """What a field holds, how it starts and when it resets."""
    node, field = written(member), fields_in(member)[0]
    said = []
    if isinstance(member, Family):
        said.append(f"one for each {say.names.link(member.enum)}")
    if node.form == "derived" and node.value:
        opening = "" if field.type is types.BOOL else "equal to "
        said.append(opening + formula(say, member, node.value))
    elif isinstance(node.bounds, nodes.Range):
        said.append(f"from {formula(say, member, node.bounds)}")
    elif node.items and node.form == "boxes":
        said.append(f"boxes to tick, worth {formula(say, member, node.items)}")
    elif field.rungs:
        said.append(f"a ladder of steps: {say.names.setting(field.rungs)}")
    else:
        said.append(say.names.noun(field.type))
    if node.value and node.form != "derived":
        said.append(f"starts at {formula(say, member, node.value)}")
    if field.resets:
        said.append(f"resets each {say.names.link(field.resets)}")
    if field.secret:
        said.append(f"known only to {'its owner and ' if field.kind else ''}the game master")
    return " ".join(sentence(part) for part in said if part)


def kind_entry(say: Steps, kind: Kind) -> str:
    names, rows = say.names, []
    for member in kind.members.values():
        name = tag("span", names.title(member), id=names.anchors[member])
        if member.span.source is not kind.span.source:
            name += " " + tag("span", "House rule", "tag")
        rows.append([name, names.prose(member.documentation) + field_rules(say, member)])
    parts = (
        node
        for file in names.program.files
        for node in file.declarations
        if isinstance(node, nodes.Kind) and node.heading.name.text == kind.name
    )
    standing = {line.span for line in kind.requirements}
    lines = [m for p in parts for m in p.members if isinstance(m, nodes.Require)]
    said = [("Has", series(names.link(a) for a in kind.abilities))]
    with say.calling(_own_voice(kind)):
        for term, strength in (("At first", "require"), ("Always", "always"), ("Advice", "advise")):
            tests = [line for line in lines if line.strength == strength and line.span in standing]
            said.append((term, items(_requirement(say, line) for line in tests)))
    parent = f"Has all that {names.noun(kind.parent)} has." if kind.parent else ""
    return tag("p", parent) + table(["Name", "Rules"], rows, "fields") + facts(said)


def _requirement(say: Steps, line: nodes.Require) -> str:
    message = tag("span", f" ({say.phrase(line.message)})", "given") if line.message else ""
    return sentence(say.test(line.condition) + message)


def _setting(say: Steps, preset: Preset, member: Field | Family, field: Field) -> str:
    """The words for a starting value that has no one figure."""
    code = preset.values.get(field, field.value)
    for owner in (*say.names.program.all(Preset), member):
        for node in nodes.walk(owner.node):
            if code and isinstance(node, nodes.Expression) and node.span == code.span:
                return formula(say, member, node)
    return "varies"


def stat_block(say: Steps, rules: Ruleset, preset: Preset) -> str:
    names, entity = say.names, Newcomer(rules, preset)
    short: list[tuple[str, str]] = []
    long: list[tuple[str, str]] = []
    for member in members(preset.kind):
        for field in fields_in(member):
            value = entity.read(field)
            if _goes_without_saying(preset, field, value):
                continue
            if value is VARIES:
                shown = _setting(say, preset, member, field)
            else:
                shown = names.value(field.type, value)
                most = (
                    entity.read(field, "maximum")
                    if field.form == "counter" and field.high
                    else VARIES
                )
                shown += (
                    "" if most is VARIES else tag("small", f" / {names.value(types.INT, most)}")
                )
            term = names.title(member, linked=True)
            if isinstance(member, Family) and field.family:
                label = member.enum.labels[field.family[1]]
                term = f"{capitalised(names.link(label))} {names.link(member)}"
                term += " " + tag("span", names.label(label), "label")
            is_wide = field.type is types.TEXT or types.is_compound(types.present(field.type))
            is_wide |= value is VARIES and len(shown) > _LONGEST_STAT
            (long if is_wide else short).append((term, shown))
    abilities = [
        names.title(a, linked=True) + (f" ({limit})" if (limit := uses(say, a)) else "")
        for a in born_with(preset)
        if a.word != "rule"
    ]
    long += [("Abilities", ", ".join(abilities)), ("Exception", names.inline(preset.exempt))]
    return facts(short, "stats") + facts(long)


def _goes_without_saying(preset: Preset, field: Field, value: Value) -> bool:
    """Empty lists, and the marks that are kept only while a turn or a scene lasts."""
    if field in preset.values or value is VARIES:
        return False
    is_empty = value is None or value is False or value in ((), "")
    return is_empty or (field.form == "stat" and field.resets is not None and not value)
