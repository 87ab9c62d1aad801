"""Puts the book together: title, contents, the ruleset's sections, then the appendices."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import PurePath

from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.book import characters, sheets, tables
from rulewright.book.abilities import Cards
from rulewright.book.charts import chart_entry
from rulewright.book.formulas import or_varies
from rulewright.book.markup import capitalised, escaped, facts, items, plain, table, tag
from rulewright.book.naming import Names
from rulewright.book.odds import Solver
from rulewright.book.outline import GAME_MASTER, Section, access_of, headings_of, sections
from rulewright.checker.program import (
    Ability,
    Chart,
    Deck,
    Declared,
    Enum,
    Family,
    Field,
    Kind,
    Option,
    Preset,
    Record,
    Routine,
)
from rulewright.checker.starts import set_starts
from rulewright.languages import Message, Term
from rulewright.languages.messages import Heading
from rulewright.syntax import nodes

_PAGE = """<!doctype html>
<html lang="{language}">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
{style}</style>
</head>
<body>
{body}
</body>
</html>
"""

#: The declarations that only a text can explain.
_RULES = ("action", "function", "ability", "condition", "rule")
_SORTS = {
    "action": Term("book", "Action"),
    "ability": Term("book", "Ability"),
    "condition": Term("book", "Condition"),
    "rule": Term("book", "Rule"),
    "option": Term("book", "Option"),
    "deck": Term("book", "Deck"),
    "chart": Term("book", "Odds"),
}
_CONTENTS = Term("book", "Contents")

#: A title, a body, and links to its main entries.
Chapter = tuple[str, str, list[str]]


def page(rules: Ruleset) -> str:
    return Book(rules).page()


class Book:
    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._program = rules, machine_of(rules).program
        self._names = Names(machine_of(rules))
        self._cards, self._solver = Cards(self._names), Solver(machine_of(rules))
        self._sections = sections(self._program)
        self._charts = dict(zip(self._program.charts.values(), rules.charts(), strict=True))
        #: What the author has assumed of each declaration, with the names of the part concerned.
        self._assumed: dict[Declared, list[tuple[list[str], str]]] = {}
        named = self._program.periods | self._program.names
        charts = {(c.span.source.path, c.span.line): c for c in self._charts}
        for assumption in rules.describe()["assumptions"]:
            name, *parts = assumption["subject"].split(".")
            chart = charts.get((assumption["path"], assumption["line"]))
            said = [] if chart else parts, assumption["reason"]
            self._assumed.setdefault(chart or named[name], []).append(said)

    def without_text(self) -> list[Declared]:
        """The rules that are printed as their source, for want of a `##` line."""
        found: list[Declared] = []
        for declared in (d for section in self._sections for d in self._printed(section)):
            kind = declared if isinstance(declared, Kind) else None
            for each in kind.members.values() if kind else [declared]:
                if isinstance(each, Field | Family):
                    found += [each] * characters.is_unexplained(self._names, each, kind)
                elif each.word in _RULES and not each.documentation:
                    found.append(each)
        return found

    def page(self) -> str:
        names = self._names
        contents, chapters = [], []
        for position, (title, inside, entries) in enumerate(self._chapters(), 1):
            anchor = f"section-{position}"
            contents.append(tag("a", title, href=f"#{anchor}") + tag("small", ", ".join(entries)))
            chapters.append(tag("section", f"{tag('h2', title)}\n{inside}", id=anchor))
        heading = names.words(_CONTENTS) if contents else ""
        navigation = tag("nav", tag("h2", heading) + items(contents, "ol"), id="the-contents")
        back = tag("a", heading, "back", href="#the-contents")
        title = escaped(self._rules.title or PurePath(self._program.span.source.path).stem)
        body = [self._header(title), navigation, tag("main", "\n".join(chapters)), back]
        return _PAGE.format(
            language=escaped((names.language.code or "").replace("_", "-")),
            title=title,
            style=files(__package__).joinpath("style.css").read_text(encoding="utf-8"),
            body="\n".join(body),
        )

    def _printed(self, section: Section) -> list[Declared]:
        return [declared for declared in section.entries if declared in self._names.anchors]

    def _detail(self, name: str, text: str) -> tuple[str, str]:
        known = {"version": Term("book", "Version"), "credit": Term("book", "Credit")}
        term = self._names.words(known.get(name) or "") or self._names.label(Heading(name, None))
        return escaped(capitalised(term)), "" if name == "language" else self._names.written(text)

    def _header(self, title: str) -> str:
        program, names = self._program, self._names
        details = [self._detail(name, text) for name, text in program.details.items()]
        for header in (node for file in program.files[:-1] for node in file.declarations):
            if isinstance(header, nodes.Header):
                notes = (self._detail(d.name.text, d.value) for d in header.details)
                said = [names.written(header.title), *(names.pair(*n) for n in notes if n[1])]
                details.append((names.words(Term("book", "Based on")), " · ".join(said)))
        changed = [o for o in program.all(Option) if o.name in program.settings]
        settings = [names.pair(names.link(o), names.setting(o)) for o in changed]
        for preset, field in set_starts(program).values():
            subject = f"{names.link(field)} ({names.link(preset)})"
            settings.append(names.pair(subject, or_varies(names, preset.values[field])))
        details.append((names.words(Term("book", "Played with")), " · ".join(settings)))
        return tag("header", tag("h1", title) + names.prose(program.documentation) + facts(details))

    def _chapters(self) -> Iterator[Chapter]:
        names = self._names
        yield from (self._chapter(section) for section in self._sections if self._printed(section))
        appendices = {
            Term("book", "Time"): self._time(),
            Term("heading", "Options"): self._options(),
            Term("heading", "Assumptions"): self._assumptions(),
        }
        yield from ((names.words(title), text, []) for title, text in appendices.items() if text)
        kinds = sheets.played_kinds(names)
        blanks = [sheets.kind_sheet(names, self._rules, kind) for kind in kinds]
        if inside := "\n".join([*blanks, sheets.table_sheet(names)]).strip():
            links = [tag("a", names.title(kind), href=f"#sheet-of-{kind}") for kind in kinds]
            yield names.words(Term("book", "Blank sheets")), inside, links

    def _chapter(self, section: Section) -> Chapter:
        names, printed = self._names, self._printed(section)
        apart = [d for d in printed if access_of(d) == "gm" and section.title is not GAME_MASTER]
        first = printed[0]
        is_plain = first.word not in (*_RULES, "preset", "option", "constant")
        repeats = is_plain and not section.introduction and self._repeats(first, section)
        entries = [
            self._entry(d, is_again=repeats and d is first) for d in printed if d not in apart
        ]
        if apart:
            heading = tag("p", names.words(GAME_MASTER), "heading")
            entries.append(tag("aside", "\n".join([heading, *map(self._entry, apart)]), "master"))
        main = [d for d in printed if d.word not in ("function", "option", "constant", "chart")]
        main = [d for d in main if not self._repeats(d, section)]
        opening = "".join(map(names.prose, (section.introduction, *section.later)))
        inside = opening + "\n".join(entries)
        return names.written(section.title), inside, [names.title(d, linked=True) for d in main]

    def _repeats(self, declared: Declared, section: Section) -> bool:
        """Whether its title is its section's, in the singular or the plural."""
        titles = self._title(declared), self._names.written(section.title)
        return len({title.casefold().removesuffix("s") for title in titles}) == 1

    def _entry(self, declared: Declared, *, is_again: bool = False) -> str:
        names, inside = self._names, self._inside(declared)
        title, css = self._title(declared), declared.word
        if isinstance(declared, Option) and not inside and not isinstance(declared.type, Record):
            title = names.pair(title, tag("span", names.setting(declared), "value"))
        tags = [names.words(_SORTS.get(declared.word, ""))]
        if isinstance(declared, Preset):
            tags = [names.link(declared.kind)]
        elif isinstance(declared, Ability) and declared.owner:
            tags.append(names.link(declared.owner))
        elif isinstance(declared, Field | Family):
            tags, css = [names.words(Term("book", "Shared"))], "shared"
        if declared.overrides:
            tags.append(names.words(characters.HOUSE_RULE))
        anchor = names.anchors[declared]
        if declared in self._assumed:
            tags.append(tag("a", names.words(Term("book", "Assumed")), href=f"#assumed-{anchor}"))
        tags = [text for text in tags if plain(text) != plain(title)]
        heading = tag("h3", title) + "".join(tag("span", text, "tag") for text in tags)
        if declared.word in _RULES and not declared.documentation:
            inside += names.source(declared.node.span)
        parts = tag("header", heading) + self._text(declared) + inside
        return tag("article", parts, css + " again" * is_again, id=anchor)

    def _title(self, declared: Declared) -> str:
        is_chart = isinstance(declared, Chart)
        return self._names.written(declared.name) if is_chart else self._names.title(declared)

    def _text(self, declared: Declared) -> str:
        """An override that builds on the original keeps its text, as does a mere new value."""
        names = self._names
        if isinstance(declared, Option):
            texts = (heading.documentation for heading in headings_of(self._program, declared))
            return names.prose(next(filter(None, texts), None))
        before = self._text(declared.replaces) if declared.replaces else ""
        return before + names.prose(declared.documentation)

    def _inside(self, declared: Declared) -> str:
        names = self._names
        match declared:
            case Option():
                return tables.option_entry(names, declared)
            case Enum():
                return tables.enum_entry(names, declared)
            case Record():
                return tables.record_entry(names, declared)
            case Deck():
                return tables.deck_entry(names, declared)
            case Routine(word="table"):
                return tables.table_entry(names, self._solver, declared)
            case Routine():
                return self._cards.of_routine(declared)
            case Ability():
                return self._cards.of_ability(declared)
            case Kind():
                return characters.kind_entry(names, declared)
            case Preset():
                return characters.stat_block(names, self._rules, declared)
            case Chart():
                return chart_entry(names, self._solver, declared.node, self._charts[declared])
        assert isinstance(declared, Field | Family)
        return characters.field_entry(names, declared)

    def _time(self) -> str:
        names, periods, rows = self._names, self._program.periods, []
        for name, period in periods.items():
            shorter = [names.link(periods[p]) for p in periods if p in period.covers - {name}]
            rows.append([names.title(period), ", ".join(shorter)])
        texts = dict.fromkeys(period.documentation for period in periods.values())
        about = "".join(map(names.prose, texts))
        headings = (Term("book", "Period"), Message("Its end is also the end of"))
        has_chain = any(shorter for _, shorter in rows)
        return about + (table([*map(names.words, headings)], rows) if has_chain else "")

    def _options(self) -> str:
        names = self._names
        options = (option for option in self._program.all(Option) if option.word == "option")
        rows = [[names.title(option, linked=True), names.setting(option)] for option in options]
        about = Message("A group may agree to change these. This book uses the values shown.")
        headings = [*map(names.words, (_SORTS["option"], Term("book", "Value")))]
        return tag("p", names.words(about)) + table(headings, rows) if rows else ""

    def _assumptions(self) -> str:
        """One about a step or a helper that is left out goes by the title of its section."""
        names, rows = self._names, []
        homes = {d: section.title for section in self._sections for d in section.entries}
        for declared, assumed in self._assumed.items():
            anchor = names.anchors.get(declared)
            for position, (parts, reason) in enumerate(assumed):
                if declared in names.left_out:
                    subject = names.written(homes[declared])
                else:
                    inner = [self._part(declared, part) for part in parts]
                    subject = " › ".join([names.link(declared, self._title(declared)), *inner])
                mark = f"assumed-{anchor}" if anchor and not position else None
                rows.append((tag("span", subject, id=mark), names.inline(reason)))
        about = Message("Here the game’s own text is silent, so these rules fill the gap.")
        headings = [*map(names.words, (_SORTS["rule"], Term("book", "Why")))]
        return (
            tag("p", names.words(about)) + table(headings, dict.fromkeys(rows), "fields")
            if rows
            else ""
        )

    def _part(self, whole: Declared, name: str) -> str:
        """The label of a kind's field, an enum's label or a parameter."""
        known = {part.name: part for part in getattr(whole, "parameters", ())}
        known |= getattr(whole, "labels", {})
        part = whole.member(name) if isinstance(whole, Kind) else known.get(name)
        return escaped(self._names.label(part or Heading(name, None)))
