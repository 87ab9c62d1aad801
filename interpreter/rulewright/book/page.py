"""Puts the book together: title, contents, the ruleset's sections, then the appendices."""

from collections.abc import Iterator
from importlib.resources import files
from pathlib import PurePath

from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.book import characters, sheets, tables
from rulewright.book.abilities import ability_card, routine_card
from rulewright.book.markup import capitalised, escaped, facts, items, series, table, tag
from rulewright.book.naming import Names, words
from rulewright.book.odds import Charts
from rulewright.book.outline import access_of, sections
from rulewright.book.steps import Steps
from rulewright.checker.program import (
    Ability,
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
from rulewright.syntax import nodes

_PAGE = """<!doctype html>
<html lang="en">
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

_SORTS = {"enum": "", "record": "", "kind": "", "constant": "", "function": "", "bands": "Results"}
_ACCESS = {None: "", "gm": "Game master only", "internal": "A step of other rules"}


def page(rules: Ruleset) -> str:
    book = _Book(rules)
    style = files(__package__).joinpath("style.css").read_text(encoding="utf-8")
    return _PAGE.format(title=book.title, style=style, body=book.body())


class _Book:
    def __init__(self, rules: Ruleset) -> None:
        self._rules, self._program = rules, machine_of(rules).program
        self._names = Names(machine_of(rules))
        self._say = Steps(self._names)
        self._charts = Charts(self._say)
        self._headers = [
            node
            for file in self._program.files
            for node in file.declarations
            if isinstance(node, nodes.Header)
        ]
        self.title = escaped(rules.title or PurePath(self._program.span.source.path).stem)

    def body(self) -> str:
        contents, chapters = [], []
        for position, (title, inside, entries) in enumerate(self._chapters(), 1):
            anchor = f"section-{position}"
            contents.append(tag("a", title, href=f"#{anchor}") + tag("small", ", ".join(entries)))
            chapters.append(tag("section", f"{tag('h2', title)}\n{inside}", id=anchor))
        listed = contents and tag("h2", "Contents") + items(contents, "ol")
        navigation = tag("nav", listed or "", id="the-contents")
        back = tag("a", "Contents" if contents else "", "back", href="#the-contents")
        return "\n".join([self._header(), navigation, tag("main", "\n".join(chapters)), back])

    def _header(self) -> str:
        program, names = self._program, self._names
        details = [(capitalised(words(n)), escaped(text)) for n, text in program.details.items()]
        for header in self._headers:
            if header.span.source is not program.span.source:
                notes = "".join(
                    f" · {words(d.name.text)}: {escaped(d.value)}" for d in header.details
                )
                details.append(("Based on", escaped(header.title) + notes))
        changed = [o for o in program.all(Option) if o.name in program.settings]
        settings = [f"{names.link(o)}: {names.setting(o)}" for o in changed]
        for name, (preset, field) in set_starts(program).items():
            settings.append(escaped(f"{name}: {preset.values[field].span.text}"))
        details.append(("Played with", series(settings)))
        inside = tag("h1", self.title) + names.prose(program.documentation) + facts(details)
        return tag("header", inside)

    def _chapters(self) -> Iterator[tuple[str, str, list[str]]]:
        """Each one's title, its body, and links to its main entries."""
        names, say = self._names, self._say
        for section in sections(self._program):
            entries = "\n".join(map(self._entry, section.entries))
            main = [d for d in section.entries if d.word not in ("function", "option", "constant")]
            main = [d for d in main if access_of(d) != "internal"]
            inside = names.prose(section.introduction) + tag("div", entries, "entries")
            yield escaped(section.title), inside, [names.link(d) for d in main]
        appendices = {
            "Time": self._time(),
            "Options": self._options(),
            "Assumptions": self._assumptions(),
        }
        yield from ((title, inside, []) for title, inside in appendices.items() if inside)
        kinds = self._program.all(Kind)
        blanks = [sheets.kind_sheet(say, self._rules, kind) for kind in kinds]
        if inside := "\n".join([*blanks, sheets.table_sheet(say)]).strip():
            links = [tag("a", words(kind.name), href=f"#sheet-of-{kind}") for kind in kinds]
            yield "Blank sheets", inside, links

    def _entry(self, declared: Declared) -> str:
        names, inside = self._names, self._inside(declared)
        title, css = names.title(declared), declared.word
        if isinstance(declared, Option) and not inside:
            title += ": " + tag("span", names.setting(declared), "value")
        sort = _SORTS.get(declared.word, declared.word.capitalize())
        if isinstance(declared, Preset):
            sort = names.link(declared.kind)
        elif isinstance(declared, Ability) and declared.owner:
            sort += f" · {names.link(declared.owner)}"
        elif isinstance(declared, Field | Family):
            sort, css = "Shared by the table", "shared"
        tags = [sort, _ACCESS[access_of(declared)], "House rule" if _is_override(declared) else ""]
        heading = tag("h3", title) + "".join(tag("span", text, "tag") for text in tags)
        note = declared.assumed and f"Assumed: {names.inline(declared.assumed)}"
        parts = [tag("header", heading), names.prose(declared.documentation), inside]
        parts.append(tag("p", note or "", "note"))
        return tag("article", "".join(parts), css, id=names.anchors[declared])

    def _inside(self, declared: Declared) -> str:
        say = self._say
        match declared:
            case Option():
                return tables.option_entry(self._names, declared)
            case Enum():
                return tables.enum_entry(say, self._charts, declared)
            case Record():
                return tables.record_entry(say, declared)
            case Deck():
                return tables.deck_entry(self._names, declared)
            case Routine(word="table"):
                return tables.table_entry(say, self._charts, declared)
            case Routine():
                return routine_card(say, declared) + self._charts.of_action(declared)
            case Ability():
                return ability_card(say, declared)
            case Kind():
                return characters.kind_entry(say, declared)
            case Preset():
                return characters.stat_block(say, self._rules, declared)
        assert isinstance(declared, Field | Family)
        return tag("p", characters.field_rules(say, declared))

    def _time(self) -> str:
        names, periods, rows = self._names, self._program.periods, []
        for name, period in periods.items():
            shorter = series(words(other) for other in periods if other in period.covers - {name})
            rows.append([names.title(period), shorter, names.inline(period.documentation)])
        headings = ["Period", "Its end also ends what lasts for a", "Notes"]
        return tag("div", table(headings, rows), id="of-time")

    def _options(self) -> str:
        names = self._names
        rows = [
            [names.title(option, linked=True), names.setting(option)]
            for option in self._program.all(Option)
            if option.word == "option"
        ]
        about = tag("p", "A group may agree to change these. This book uses the values shown.")
        return about + table(["Option", "Value"], rows) if rows else ""

    def _assumptions(self) -> str:
        names, rows = self._names, []
        for assumption in self._rules.describe()["assumptions"]:
            whole, *parts = assumption["subject"].partition(" (")[0].split(".")
            declared = self._program.names.get(whole) or self._program.periods.get(whole)
            subject = names.title(declared, linked=True) if declared else words(whole)
            rows.append(
                [": ".join([subject, *map(words, parts)]), names.inline(assumption["reason"])]
            )
        about = tag("p", "Here the game’s own text is silent, so these rules fill the gap.")
        return about + table(["Rule", "Why"], rows, "fields") if rows else ""


def _is_override(declared: Declared) -> bool:
    return isinstance(declared.node, nodes.Named) and declared.node.heading.override
