"""How a book names things: by their labels, in its language, and linked to their entries."""

import re
from fractions import Fraction

from rulewright.account.wording import speaking
from rulewright.book.markup import capitalised, escaped, tag, verbatim, with_breaks
from rulewright.book.outline import headings_of, left_out
from rulewright.checker import types
from rulewright.checker.program import (
    Ability,
    Declared,
    Enum,
    FaceRecord,
    Family,
    Kind,
    Option,
    Record,
)
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Span
from rulewright.languages import Message, Plural, Term
from rulewright.languages.language import Labelled
from rulewright.languages.messages import Heading
from rulewright.values.display import show
from rulewright.values.order import is_run, size
from rulewright.values.state import Value

#: A longer list is cut short, with a count of the rest.
_LONGEST_LIST = 24
#: More numbers in a row than this are given by their ends.
_LONGEST_RUN = 4
NOTHING = "—"


class Names:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.program = program = machine.program
        self.language = speaking(machine)
        self.left_out = left_out(program)
        #: The id of the element that explains each name. Other ids have a hyphen, as no name can.
        self.anchors = {d: name for name, d in program.names.items() if d not in self.left_out}
        self.anchors |= {c: f"chart-{n}" for n, c in enumerate(program.charts.values(), 1)}
        for kind in program.all(Kind):
            self.anchors |= {member: f"{kind}.{name}" for name, member in kind.members.items()}
        for whole, anchor in list(self.anchors.items()):
            if isinstance(whole, Family | Enum):
                parts = whole.fields if isinstance(whole, Family) else whole.labels
                self.anchors |= dict.fromkeys(parts.values(), anchor)
        inner = [d for d in self.anchors if d.word != "chart"]
        users = [d.routine or d if isinstance(d, Ability) else d for d in inner]
        inner += [parameter for d in users for parameter in getattr(d, "parameters", ())]
        self._by_name = {d.name: d for d in inner[::-1]} | program.periods | program.names

    def words(self, message: str) -> str:
        """One of the book's own messages, whose holes hold markup."""
        return self.language.text(message)

    def pair(self, term: str, said: str) -> str:
        return self.words(Message("{term}: {said}", term=term, said=said))

    def written(self, text: str) -> str:
        """One of the ruleset's texts."""
        return with_breaks(self.language.text(text))

    def label(self, named: Labelled) -> str:
        """As plain text. An override with no label keeps the original's."""
        if isinstance(named, Declared) and named.overrides and not named.known_by:
            labels = (heading.label for heading in headings_of(self.program, named))
            named = Heading(named.name, next(filter(None, labels), named.label))
        text = self.language.label(named)
        is_name = text == named.name and not named.label
        return re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", text) if is_name else text

    def called(self, name: str) -> Declared | None:
        """A declaration, or else a field, a label or a parameter."""
        return self._by_name.get(name)

    def link(self, declared: Declared, shown: str = "") -> str:
        shown, anchor = shown or escaped(self.label(declared)), self.anchors.get(declared)
        return tag("a", shown, href=f"#{anchor}") if anchor else shown

    def title(self, declared: Declared, *, linked: bool = False) -> str:
        shown = escaped(capitalised(self.label(declared)))
        return self.link(declared, shown) if linked else shown

    def prose(self, text: str | None) -> str:
        """Documentation as paragraphs and lists, in which a `name` links to its entry."""
        blocks = []
        for paragraph in re.split(r"\n\s*\n", self.language.text(text or "")):
            opening, *points = re.split(r"(?m)^[-*] +", paragraph)
            blocks.append(tag("p", self._line(opening)))
            blocks.append(tag("ul", "".join(tag("li", self._line(point)) for point in points)))
        return "".join(blocks)

    def inline(self, text: str | None) -> str:
        return self._line(self.language.text(text or ""))

    def _line(self, text: str) -> str:
        pieces = re.split(r"`([^`]+)`", re.sub(r"[ \t\r\n]+", " ", text).strip())
        return "".join(self._cited(p) if n % 2 else escaped(p) for n, p in enumerate(pieces))

    def _cited(self, text: str) -> str:
        declared = self.called(text)
        return self.link(declared) if declared else tag("code", escaped(text))

    def source(self, *spans: Span) -> str:
        """Folded away, as it is the one place where a book shows code."""
        text = "\n".join(" " * (span.column - 1) + span.text.rstrip() for span in spans)
        summary = tag("summary", self.words(Message("The rule as it is coded")))
        return tag("details", summary + verbatim(text)) if spans else ""

    def number(self, value: int | Fraction) -> str:
        return "−" * (value < 0) + show((), types.NUMBER, abs(value), self.language)

    def between(self, low: str, high: str) -> str:
        """Either end may be empty, for one that is open."""
        if low and high:
            return (
                low if low == high else self.words(Message("{low} to {high}", low=low, high=high))
            )
        if low:
            return self.words(Message("{low} or more", low=low))
        return self.words(Message("{low} or less", low=high) if high else Message("otherwise"))

    def value(self, of: types.Type, value: Value) -> str:
        """A value as a game holds it."""
        of = types.present(of)
        if value is None:
            return NOTHING
        if of in (types.INT, types.NUMBER):
            return self.number(value)
        if isinstance(of, Enum):
            return self.link(of.labels[value])
        if isinstance(of, types.PresetOf):
            return self.link(self.program.names[value])
        if isinstance(of, types.ListOf):
            return self._list(of.item, value)
        if isinstance(of, Record) and not isinstance(of, FaceRecord):
            return self._record(of, value)
        if types.takes_entity(of):
            return self.words(Term("value", "someone") if value else Term("value", "GM"))
        if of is types.BOXES:
            sizes = sorted((*value.free, *value.ticked))
            return self._listed([self.number(n) for n in sizes[:_LONGEST_LIST]], len(sizes))
        if of is types.TEXT:
            return self.written(value) or NOTHING
        shown = escaped(show((), of, value, self.language))
        return self.dice(shown) if of is types.DICE else shown

    def dice(self, notation: str) -> str:
        """The commonest signs of dice notation are spelt out."""

        def spelt(pool: re.Match[str]) -> str:
            dice, count = pool[1], int(pool[3] or 1)
            meanings = {
                "kh": Plural(
                    "{dice} (keep the highest)",
                    "{dice} (keep the highest {count})",
                    count,
                    dice=dice,
                ),
                "kl": Plural(
                    "{dice} (keep the lowest)", "{dice} (keep the lowest {count})", count, dice=dice
                ),
                "!": Message("{dice} (exploding)", dice=dice),
            }
            return self.words(meanings[pool[2]])

        return re.sub(r"(\d*d\d+)(kh|kl|!)(\d*)(?= |$)", spelt, notation).replace(" - ", " − ")

    def _list(self, item: types.Type, values: Value) -> str:
        count = size(values)
        if count > _LONGEST_RUN and item is types.INT and is_run(values):
            return self.between(self.number(values[0]), self.number(values[-1]))
        shown = [self.value(item, value) for value in values[:_LONGEST_LIST]]
        if isinstance(item, types.ListOf):
            shown = [f"({part})" for part in shown]
        return self._listed(shown, count)

    def _listed(self, shown: list[str], count: int) -> str:
        if rest := count - len(shown):
            more = self.words(Plural("{count:,} more", "{count:,} more", rest))
            return self.language.listed([*shown, more])
        return ", ".join(shown) or NOTHING

    def _record(self, record: Record, values: Value) -> str:
        """In its author's words, or by its name, or else by its parts."""
        worded, table = self.language.record_text, [self.machine.layout.blank_table]
        if worded and (text := worded(table, record, values)):
            return escaped(text)
        details = []
        for part, value in zip(record.parameters, values, strict=True):
            if part.name == "name" and part.type is types.TEXT and value:
                return self.written(value)
            if value is True:
                details.append(escaped(self.label(part)))
            elif value is not False and value is not None:
                details.append(f"{escaped(self.label(part))} {self.value(part.type, value)}")
        return self.link(record) + (f" ({', '.join(details)})" if details else "")

    def setting(self, option: Option) -> str:
        return self.value(option.type, self.machine.constants[option])
