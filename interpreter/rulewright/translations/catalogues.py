"""Finds and reads the catalogues of a ruleset's files: `game.fr.po` beside `game.rules`."""

from __future__ import annotations

import os
import re
import unicodedata
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rulewright import metering, resources
from rulewright.checker import size_of
from rulewright.checker.program import Program
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import CheckError, LimitError, RulewrightError
from rulewright.limits import Limits
from rulewright.syntax import nodes, read_source
from rulewright.translations.texts import holes
from rulewright.values.text import brief

if TYPE_CHECKING:
    from babel.messages import Catalog, Message

_CODE = re.compile(r"([a-z]{2,3})(?:[-_]([a-z]{4}))?(?:[-_]([a-z]{2}|[0-9]{3}))?", re.I | re.A)
#: Babel would drop the last letter of a text that lacks its closing quote.
_LINE = re.compile(r'#.*|(?:(?:msgctxt|msgid|msgstr)\s+)?"(?:[^"\\]|\\["\\nrt])*+"|')
_FOLLOWERS = {"msgctxt": ["msgid"], "msgid": ["msgstr"], "msgstr": ["msgctxt", "msgid"]}
_SHAPE = 'An entry is `msgid "..."`, then `msgstr "..."`. In a text, write a quote as `\\"`.'


def code_of(language: object) -> str | None:
    """`fr_CA` for `fr-ca`. None for what is no language's code."""
    if not isinstance(language, str) or not (found := _CODE.fullmatch(language)):
        return None
    name, script, region = found.groups("")
    return "_".join(filter(None, (name.lower(), script.title(), region.upper())))


def required_code(language: object) -> str:
    if code := code_of(language):
        return code
    hint = "Give a code such as `fr`, `en` or `fr_CA`."
    raise RulewrightError(f"{brief(language)} is not a language", hint, code="unknown-language")


def language_of(file: nodes.File) -> str | None:
    """What its header gives as its `language`."""
    headers = (node for node in file.declarations if isinstance(node, nodes.Header))
    details = (detail for header in headers for detail in header.details)
    return next((code_of(d.value) for d in details if d.name.text == "language"), None)


class Entry(NamedTuple):
    context: str | None
    original: str
    translation: str
    is_fuzzy: bool
    span: Span

    @property
    def keeps_holes(self) -> bool:
        """None may come more often, or a text that holds itself could grow without end."""
        wanted, given = holes(self.original), holes(self.translation)
        return wanted.keys() == given.keys() and given <= wanted

    @property
    def is_usable(self) -> bool:
        return bool(self.translation.strip()) and not self.is_fuzzy and self.keeps_holes


class Catalogue(NamedTuple):
    source: Source
    messages: Catalog
    entries: list[Entry]


class Shelf:
    """The catalogues of one program, read under the root and the limits that `use` keeps to."""

    def __init__(self, program: Program, limits: Limits) -> None:
        self._program, self._limits = program, limits
        self._sizes: dict[str, int] = {}

    def path(self, file: nodes.File, code: str) -> Path | None:
        """Where its catalogue would be. A ruleset given as text has none, nor has content."""
        rules = None if file.named_at else self._program.paths.get(file.span.source)
        return rules and rules.with_name(f"{rules.stem}.{code}.po")

    def codes(self, file: nodes.File) -> list[str]:
        if file.named_at or not (rules := self._program.paths.get(file.span.source)):
            return []
        stems = (path.stem.rpartition(".") for path in rules.parent.glob("*.po"))
        return sorted(c for stem, _, c in stems if stem == rules.stem and code_of(c) == c)

    def name(self, file: nodes.File, path: Path) -> str:
        """What messages call a catalogue."""
        given = Path(file.span.source.path)
        is_beside = Path(os.path.realpath(given.parent)) == path.parent
        return str(given.with_name(path.name) if is_beside else path)

    def read(self, file: nodes.File, code: str) -> Catalogue | None:
        path = self.path(file, code)
        if path is None or not os.path.lexists(path):
            return None
        name, real, root = self.name(file, path), Path(os.path.realpath(path)), self._program.root
        folders = [resources.RULESETS.resolve(), *([root] if root else [])]
        if real.suffix != ".po" or not any(map(real.is_relative_to, folders)):
            hint = "Move it inside, or give a wider folder with `--root`, or `root=` in Python."
            raise RulewrightError(f"`{name}` is not a catalogue under {root}", hint, code="bad-use")
        source = read_source(real, self._limits, name)
        self._sizes[code] = self._sizes.get(code, size_of(self._program)) + len(source.text)
        if self._sizes[code] > (most := self._limits.ruleset_bytes):
            message = f"the ruleset's files and catalogues pass {most:,} bytes in all"
            raise LimitError("ruleset_bytes", message, "Use fewer files.", Span(source, 0, 0))
        metering.allow_for(len(source.text))
        return _parsed(source)


def _line(source: Source, number: int) -> Span:
    number = max(1, min(number, len(source.line_starts)))
    start = source.line_starts[number - 1]
    return Span(source, start, start + len(source.line_text(number)))


def _unreadable(source: Source, line: int, message: str, hint: str = _SHAPE) -> CheckError:
    return CheckError([Diagnostic("bad-translation", message, _line(source, line), hint)])


def _parsed(source: Source) -> Catalogue:
    from babel.messages.pofile import PoFileError, read_po

    lines = [line.strip() for line in unicodedata.normalize("NFC", source.text).split("\n")]
    for number, line in enumerate(lines, 1):
        if not _LINE.fullmatch(line):
            raise _unreadable(source, number, "this line is no part of a catalogue")
    _require_whole_entries(source, lines)
    try:
        catalog = read_po(lines, abort_invalid=True)
    except PoFileError as error:
        raise _unreadable(source, error.lineno + 1, "this line is out of place") from None
    except (ValueError, LookupError) as error:
        hint = 'Mend the entry whose `msgid` is "", or remove it.'
        raise _unreadable(source, 1, f"the header cannot be read: {error}", hint) from None
    _require_each_once(source, lines, catalog)
    return Catalogue(source, catalog, [_entry(source, each) for each in catalog if each.id])


def _require_whole_entries(source: Source, lines: list[str]) -> None:
    keywords = [(n, line.split()[0]) for n, line in enumerate(lines, 1) if line.startswith("msg")]
    for (before, last), (number, word) in pairwise([(0, "msgstr"), *keywords, (0, "msgid")]):
        if word not in _FOLLOWERS[last]:
            if last == "msgstr":
                raise _unreadable(source, number, "this `msgstr` has no `msgid` above it")
            raise _unreadable(source, before, f"this needs a `{_FOLLOWERS[last][0]}` below it")


def _require_each_once(source: Source, lines: list[str], catalog: Catalog) -> None:
    """Babel keeps the first of two entries for one text, and says nothing."""
    kept = {message.lineno for message in catalog if message.id}
    for number, line in enumerate(lines, 1):
        is_header = line.endswith(' ""') and "".join(lines[number : number + 1])[:6] == "msgstr"
        if line.startswith("msgid") and number not in kept and not is_header:
            message = "this text already has an entry"
            raise _unreadable(source, number, message, "Keep one of the two.")


def _entry(source: Source, message: Message) -> Entry:
    span = _line(source, message.lineno or 1)
    return Entry(message.context, str(message.id), str(message.string or ""), message.fuzzy, span)
