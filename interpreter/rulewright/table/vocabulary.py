"""Everything that can be named at the table, as the game stands."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any

from rulewright.api.ruleset import Game, machine_of, session_of
from rulewright.checker import checked
from rulewright.checker.program import (
    Ability,
    Declared,
    Enum,
    Family,
    Kind,
    Option,
    Parameter,
    Preset,
    Record,
    Routine,
)
from rulewright.checker.types import (
    ANYONE,
    BOOL,
    TEXT,
    ListOf,
    Maybe,
    PresetOf,
    Type,
    present,
    takes_entity,
)
from rulewright.diagnostics import printable
from rulewright.errors import RulewrightError
from rulewright.languages import Message
from rulewright.languages import Term as Keyword
from rulewright.table import keywords
from rulewright.table.terms import NO, YES, Term, Terms, key, unquoted
from rulewright.values.display import Wording, entity_name, record_words, written, written_in
from rulewright.values.export import Exported, Handle, json_form
from rulewright.values.faces import face_text, is_face

#: A part of `Game.view`, which is JSON data.
Data = dict[str, Any]

_RECORD_PARTS = 4
_MOST_LISTED, _MOST_OFFERED = 12, 200
_AS_TYPED = Wording("no", "yes", printable, records="words", no_items="none")


def as_typed(value: object) -> str:
    """An exported value in the words by which it can be typed."""
    text = written(value, wording=_AS_TYPED)
    return text[1:-1] if isinstance(value, list | tuple) else text


def not_in_play(name: str) -> tuple[str, str]:
    """A message and its hint."""
    return Message("`{name}` is not in play", name=name), Message(
        "Type `add {name}` first.", name=name
    )


class Vocabulary:
    """Good until the game next changes."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.program = machine_of(game.ruleset).program
        self.language = self.program.language
        self._constants = machine_of(game.ruleset).constants
        self._values: dict[Type, Terms] = {}

    def term(self, declared: Declared) -> Term:
        term = Term(declared.name, declared.name, (declared.label,))
        if not self.language.code:
            return term
        title = self.language.label(declared)
        if isinstance(declared, Option) and (name := self._record_name(declared)):
            labels = (declared.label, title, name)
            return term._replace(labels=labels, title=self.language.text(name))
        return term._replace(title=title)

    def _record_name(self, option: Option) -> str | None:
        """A constant that holds a weapon goes by the weapon's own name."""
        parts = option.type.parameters if isinstance(option.type, Record) else ()
        names = (n for n, part in enumerate(parts) if (part.name, part.type) == ("name", TEXT))
        return next((self._constants[option][place] for place in names), None)

    def titled(self, declared: Declared) -> str:
        """Its name, with its label where that says something more. In a language, its label."""
        label = declared.label
        is_plain = self.language.code or not label or label.casefold() == declared.name.casefold()
        return self.language.name(declared) if is_plain else f"{declared.name} ({label})"

    def called(self, name: str) -> str:
        """What an entity in play, or the game master, is called at this table."""
        if name == "gm":
            return entity_name(machine_of(self.game.ruleset).layout.blank_table, self.language)
        return next((term.shown for term in self.entities.all if term.name == name), name)

    def typed(self, value: object, of: Type | None = None) -> str:
        """An exported value in the words by which it can be typed, in the table's language."""
        language, of = self.language, of and present(of)
        if not language.code:
            return as_typed(value)
        if isinstance(value, list | tuple):
            item = of.item if isinstance(of, ListOf) else None
            return ", ".join(self.typed(part, item) for part in value) or self.typed(None)
        if isinstance(value, dict) and is_face(value, of):
            symbols = [self.typed(symbol) for symbol in value["symbols"]]
            return f"{self.typed(value['die'])} {face_text(symbols, value['number'])}"
        if isinstance(value, dict):
            if isinstance(of, Record) and (text := self._worded(value, of)):
                return printable(text)
            if isinstance(name := value.get("name"), str):
                return printable(language.text(name))
            types = {p.name: p.type for p in of.parameters} if isinstance(of, Record) else {}
            return " ".join(self.typed(v, types.get(n)) for n, v in value.items() if v is not None)
        if value is not None and (isinstance(value, Handle) or (of and takes_entity(of))):
            return printable(self.called(str(value)))
        if isinstance(value, str) and not of:
            return printable(self.label_of(value) or language.text(value))
        return printable(written_in(language, value, of))

    def _worded(self, record: object, of: Record) -> str | None:
        """In the words of its `shown as` lines."""
        if of not in self.program.wordings or not self.language.record_text:
            return None
        importer = session_of(self.game).importer(absent_too=True)
        return self.language.record_text(importer.state, of, importer.value(of, record, of.name))

    @cached_property
    def view(self) -> Data:
        return dict(self.game.view("gm"))

    @cached_property
    def sheets(self) -> dict[str, Data]:
        """The view of each entity in play, by its spelling."""
        return {self.game.entity(s["name"]).spelling: s for s in self.view["entities"]}

    def kind(self, spelling: str) -> Kind:
        kind = self.program.names[self.sheets[spelling]["kind"]]
        assert isinstance(kind, Kind)
        return kind

    @cached_property
    def entities(self) -> Terms:
        return Terms(self._entity(spelling, sheet) for spelling, sheet in self.sheets.items())

    def someone(self, text: str) -> Term:
        if self.language.code and not self.entities.matches(unquoted(text)):
            text = " ".join(keywords.without_fillers(self.language, text.split()))
        if not self.entities.matches(unquoted(text)) and self.sources.matches(text):
            raise RulewrightError(*not_in_play(text))
        return self.entities.require(
            text, Message("there is no one in play called `{name}`", name=text)
        )

    def _entity(self, spelling: str, sheet: Data) -> Term:
        name: str = sheet["name"]
        stem = name.rstrip("0123456789").rstrip()
        origin = self.program.names.get(sheet["preset"] or sheet["kind"])
        names = [name]
        if origin and origin.label and origin.name == stem:
            names.append(origin.label + name[len(stem) :])
        title = name if self.language.code else None
        if origin and title and origin.name == stem:
            names.append(title := self.language.label(origin) + name[len(stem) :])
        short = tuple(word for each in names if stem == name for word in each.split()[:1])
        return Term(spelling, name, (spelling, *names), short, title)

    @cached_property
    def routines(self) -> dict[str, Routine]:
        """Actions, abilities that are used on purpose, functions and tables."""
        used = [ability.routine for ability in self.program.all(Ability) if ability.routine]
        return {routine.name: routine for routine in [*self.program.all(Routine), *used]}

    @cached_property
    def moves(self) -> Terms:
        return Terms(self.term(routine.ability or routine) for routine in self.routines.values())

    @cached_property
    def verbs(self) -> Terms:
        """The moves as they are said after someone's name, where no command can be meant."""
        offered = self.offered if self.language.code else ()
        return Terms(
            term._replace(nicknames=tuple(keywords.verb_forms(self.language, term.shown)))
            for term in offered
            if self.routines[term.name].word != "function"
        )

    @property
    def offered(self) -> list[Term]:
        """The moves that menus and completion show. An internal step can only be typed in full."""
        return [term for term in self.moves.all if self.routines[term.name].access != "internal"]

    def lawful_terms(self, parameter: Parameter, values: Sequence[Exported]) -> list[Term]:
        """The first of a move's lawful values, in the words by which they can be typed."""
        of = present(parameter.type)
        of = of.item if isinstance(of, ListOf) else of
        known = {term.name: term for term in self.values(of).all}
        names = [
            self.record_term("", value, of).name if isinstance(value, dict) else as_typed(value)
            for value in values[:_MOST_OFFERED]
        ]
        titles = (self.typed(value, of) if self.language.code else None for value in values)
        pairs = zip(names, titles, strict=False)
        return [known.get(name) or Term(name, name, title=title) for name, title in pairs]

    def lawful_text(self, parameter: Parameter, values: Sequence[Exported]) -> str:
        if isinstance(values, range) and values[1:]:
            return self.language.say("{low} to {high}", low=values[0], high=values[-1])
        names = [term.shown for term in self.lawful_terms(parameter, values[:_MOST_LISTED])]
        return ", ".join(names + ["..."] * bool(values[_MOST_LISTED:])) or self.typed(None)

    @cached_property
    def sources(self) -> Terms:
        """What `add` takes. A kind that has a preset's label for its name is `blank KIND`."""
        presets = self.program.all(Preset)
        labels = [self.language.label_or_none(preset) or "" for preset in presets]
        terms = [
            self.term(preset)._replace(nicknames=tuple(label.split()[:1]))
            for preset, label in zip(presets, labels, strict=True)
        ]
        taken = set(map(key, labels))
        for kind in self.program.all(Kind):
            blanks = [f"blank {name}" for name in (kind.name, kind.label) if name]
            name = blanks[0] if key(kind.name) in taken else kind.name
            label, title = self.language.label_or_none(kind) or kind.name, None
            if self.language.code:
                blanks.append(blank := self.language.say("blank {kind}", kind=kind))
                title = blank if key(label) in taken else label
            terms.append(Term(kind.name, name, tuple(blanks), (label,), title))
        return Terms(terms)

    @cached_property
    def periods(self) -> Terms:
        return Terms(map(self.term, self.program.periods.values()))

    @cached_property
    def declarations(self) -> Terms:
        return Terms(map(self.term, self.program.names.values()))

    @cached_property
    def labels(self) -> Terms:
        enums = self.program.all(Enum)
        return Terms(self.term(label) for enum in enums for label in enum.labels.values())

    def fields(self, spelling: str | None = None) -> Terms:
        """Those of one entity, else those of every kind and record."""
        kinds = self.kind(spelling).lineage if spelling else self.program.all(Kind)
        members: list[Declared] = [member for kind in kinds for member in kind.members.values()]
        if not spelling:
            members += [part for record in self.program.all(Record) for part in record.parameters]
        terms = list(map(self.term, members))
        for family in (m for m in members if isinstance(m, Family) and self.language.code):
            for label, field in family.fields.items():
                short = (self.language.label(family.enum.labels[label]),)
                terms.append(Term(field.name, field.name, (), short, self.language.label(field)))
        return Terms(terms)

    def values(self, of: Type) -> Terms:
        """The values of a type that go by a name."""
        if of not in self._values:
            self._values[of] = Terms(self._named_values(of))
        return self._values[of]

    def _named_values(self, of: Type) -> Iterator[Term]:
        if isinstance(of, Maybe):
            yield from self._named_values(of.item)
            yield self._word("none", "none", ("nobody", "nothing"), keywords.NONE)
        elif isinstance(of, Kind) or of is ANYONE:
            yield from (term for term in self.entities.all if of.accepts(self.kind(term.meaning)))
            yield from [self._word("gm", "gm", (), keywords.GM)] * (of is ANYONE)
        elif isinstance(of, Enum):
            yield from map(self.term, of.labels.values())
        elif isinstance(of, PresetOf):
            yield from (self.term(p) for p in self.program.all(Preset) if of.item.accepts(p.kind))
        elif of is BOOL:
            yield self._word("true", "yes", YES, keywords.YES, self.typed(True))
            yield self._word("false", "no", NO, keywords.NO, self.typed(False))
        else:
            held = list(self._held_records(of)) if isinstance(of, Record) else []
            names = {key(term.name) for term in held}
            options = [o for o in self.program.all(Option) if o.type == of]
            titles = {term.title for term in held} - {None}
            spare = (self.term(option) for option in options if key(option.name) not in names)
            yield from (*held, *(term for term in spare if term.title not in titles))

    def _word(
        self, meaning: str, name: str, labels: tuple[str, ...], word: Keyword, title: str = ""
    ) -> Term:
        if not self.language.code:
            return Term(meaning, name, labels)
        spellings = keywords.spellings(self.language, word)
        return Term(meaning, name, (*labels, *spellings), title=title or spellings[0])

    def _held_records(self, of: Record) -> Iterable[Term]:
        """The cards in people's hands, the spells on their sheets, and those that moves list."""
        held: dict[str, Term] = {}
        for spelling, sheet in self.sheets.items():
            for field in self.kind(spelling).fields:
                value, place = sheet["fields"][field.name]["value"], f"{spelling}.{field.name}"
                found = [(place, value)] if present(field.type) is of else []
                if field.type == ListOf(of):
                    found = [(f"{place}[{n}]", item) for n, item in enumerate(value or (), 1)]
                for meaning, record in found:
                    if record is not None:
                        held.setdefault(repr(record), self.record_term(meaning, record, of))
        machine = machine_of(self.game.ruleset)
        lawful = (p.values for routine in self.routines.values() for p in routine.parameters)
        for option in (use.option for use in checked.every(checked.Shared, *lawful)):
            for n, item in enumerate(
                machine.constants[option] if option.type == ListOf(of) else (), 1
            ):
                record = json_form([machine.layout.blank_table], of, item)
                held.setdefault(repr(record), self.record_term(f"{option}[{n}]", record, of))
        return held.values()

    def record_term(self, meaning: str, record: dict[str, object], of: Type) -> Term:
        """A record without a name goes by any of its parts, in order: `6 spades`."""
        title = self.typed(record, of) if self.language.code else None
        if isinstance(name := record.get("name"), str):
            # `Sword (broken)` can be typed without its brackets.
            words = " ".join(re.findall(r"\w+", title)) if title else None
            return Term(meaning, name, (words,), title=title)
        parts = record_words(record)
        labelled = [self.label_of(part) or part for part in parts]
        aliases = [
            " ".join(some)
            for words in (parts[:_RECORD_PARTS], labelled[:_RECORD_PARTS])
            for count in range(1, len(words) + 1)
            for some in combinations(words, count)
        ]
        return Term(meaning, " ".join(parts), tuple(aliases), title=title)

    def label_of(self, name: str, among: Iterable[object] = ()) -> str | None:
        """The display name of an enum's label, from the enum that also has those `among`."""
        others = [other for other in among if isinstance(other, str)]
        enums = self.program.labels.get(name, [])
        fitting = [enum for enum in enums if all(other in enum.labels for other in others)]
        labels = {self.language.label_or_none(enum.labels[name]) for enum in fitting}
        return labels.pop() if len(labels) == 1 else None

    def result_text(self, value: object) -> str:
        if self.language.code:
            return self.typed(value)
        text = as_typed(value) if isinstance(value, bool | list) else printable(written(value))
        # A band's label is a whole sentence, which an event has given already.
        is_told = any(enum.lookup for enum in self.program.labels.get(text, ()))
        label = None if is_told else self.label_of(text)
        return f"{text} ({label})" if label and label.casefold() != text.casefold() else text
