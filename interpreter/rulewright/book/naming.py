"""How a book names things: in words, with their labels, and linked to their entries."""

import re
from fractions import Fraction

from rulewright.book.markup import capitalised, escaped, quoted, series, tag, with_breaks
from rulewright.checker import types
from rulewright.checker.program import Declared, Enum, Family, Kind, Option, Record
from rulewright.codegen.machine import Machine
from rulewright.values.display import fraction_text, show
from rulewright.values.order import is_run, size
from rulewright.values.state import Value

#: A longer list is cut short, with a count of the rest.
_LONGEST_LIST = 24
#: More numbers in a row than this are given by their ends.
_LONGEST_RUN = 4

_NOUNS: dict[types.Type, str] = {
    types.INT: "a whole number",
    types.NUMBER: "a number",
    types.BOOL: "yes or no",
    types.TEXT: "text",
    types.DICE: "dice",
    types.ROLL: "a roll",
    types.ANYONE: "anyone",
}


def words(name: str) -> str:
    """`second_wind` and `BodyPart` as separate words."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", name).replace("_", " ")
    return escaped(spaced.strip() or name)


def number(value: int | Fraction, *, signed: bool = False) -> str:
    return ("−" if value < 0 else "+" if signed else "") + fraction_text(abs(value))


def _plural(name: str) -> str:
    if re.search(r"[^aeiou]y$", name):
        return f"{name[:-1]}ies"
    if re.search(r"(ss|x|ch|sh|[^aeiou]o)$", name):
        return f"{name}es"
    return name.removesuffix("s") + "s"


class Names:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.program = program = machine.program
        #: The id of the element that explains each name. Other ids have a hyphen, as no name can.
        self.anchors: dict[Declared, str] = {d: name for name, d in program.names.items()}
        self.anchors |= dict.fromkeys(program.periods.values(), "of-time")
        for kind in program.all(Kind):
            self.anchors |= {member: f"{kind}.{name}" for name, member in kind.members.items()}
        for whole, anchor in list(self.anchors.items()):
            if isinstance(whole, Family | Enum):
                parts = whole.fields if isinstance(whole, Family) else whole.labels
                self.anchors |= dict.fromkeys(parts.values(), anchor)

    def link(self, declared: Declared, shown: str = "") -> str:
        shown, anchor = shown or words(declared.name), self.anchors.get(declared)
        return tag("a", shown, href=f"#{anchor}", title=declared.label) if anchor else shown

    def label(self, declared: Declared) -> str:
        """Its display label, unless that only repeats its name."""
        label = escaped(declared.label or "")
        return "" if label.casefold() == words(declared.name).casefold() else label

    def title(self, declared: Declared, *, linked: bool = False) -> str:
        name = capitalised(self.link(declared) if linked else words(declared.name))
        return f"{name} {tag('span', self.label(declared), 'label')}".rstrip()

    def prose(self, text: str | None) -> str:
        """Documentation as paragraphs and lists, in which a `name` links to its entry."""
        blocks = []
        for paragraph in re.split(r"\n\s*\n", text or ""):
            opening, *points = re.split(r"(?m)^[-*] +", paragraph)
            blocks.append(tag("p", self.inline(opening)))
            blocks.append(tag("ul", "".join(tag("li", self.inline(point)) for point in points)))
        return "".join(blocks)

    def inline(self, text: str | None) -> str:
        pieces = re.split(r"`([^`]+)`", " ".join((text or "").split()))
        return "".join(self._cited(p) if n % 2 else escaped(p) for n, p in enumerate(pieces))

    def _cited(self, text: str) -> str:
        declared = self.program.names.get(text)
        return self.link(declared) if declared else tag("code", escaped(text))

    def noun(self, of: types.Type) -> str:
        """What sort of value a type stands for."""
        if isinstance(of, types.ListOf):
            return self._list_noun(of.item)
        if isinstance(of, types.Maybe):
            return f"{self.noun(types.present(of))} or none"
        if isinstance(of, types.PresetOf):
            return f"a stat block for {self.noun(of.item)}"
        if isinstance(of, Declared):
            return f"{'an' if of.name[0] in 'AEIOUaeiou' else 'a'} {self.link(of)}"
        return _NOUNS.get(of, "")

    def _list_noun(self, item: types.Type) -> str:
        if isinstance(item, Declared):
            return f"a list of {self.link(item, words(_plural(item.name)))}"
        if item in (types.INT, types.NUMBER):
            return "a list of numbers"
        return f"a list, each {self.noun(item)}" if self.noun(item) else "a list"

    def value(self, of: types.Type, value: Value) -> str:
        """A value as a game holds it."""
        of = types.present(of)
        if value is None:
            return "none"
        if of is types.BOOL:
            return "yes" if value else "no"
        if of in (types.INT, types.NUMBER):
            return number(value)
        if isinstance(of, Enum):
            return self.link(of.labels[value])
        if isinstance(of, types.PresetOf):
            return self.link(self.program.names[value])
        if isinstance(of, types.ListOf):
            return self._list(of.item, value)
        if isinstance(of, Record):
            return self._record(of, value)
        if isinstance(of, Kind) or of is types.ANYONE:
            return self.noun(of) if value else "the game master"
        if of is types.BOXES:
            return self._list(types.INT, sorted((*value.free, *value.ticked)))
        if of is types.TEXT:
            return quoted(with_breaks(value)) if value else "blank"
        return escaped(show((), of, value))

    def _list(self, item: types.Type, values: Value) -> str:
        count = size(values)
        if count > _LONGEST_RUN and item is types.INT and is_run(values):
            return f"{number(values[0])} to {number(values[-1])}"
        shown = [self.value(item, value) for value in values[:_LONGEST_LIST]]
        if isinstance(item, types.ListOf):
            shown = [f"({part})" for part in shown]
        if count > _LONGEST_LIST:
            return series([*shown, f"{count - _LONGEST_LIST:,} more"])
        return ("; " if isinstance(item, Record) else ", ").join(shown) or "none"

    def _record(self, record: Record, values: Value) -> str:
        name, details = self.link(record), []
        for part, value in zip(record.parameters, values, strict=True):
            if part.name == "name" and part.type is types.TEXT:
                name = escaped(value)
            elif value is True:
                details.append(words(part.name))
            elif value is not False and value is not None:
                details.append(f"{words(part.name)} {self.value(part.type, value)}")
        return f"{name} ({', '.join(details)})" if details else name

    def setting(self, option: Option) -> str:
        return self.value(option.type, self.machine.constants[option])
