"""Splits a typed line into words, and finds names in them whatever their case and accents."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rulewright.diagnostics import folded, suggestion
from rulewright.errors import RulewrightError
from rulewright.languages import Message

QUOTED = r'"(?:\\.|[^"\\])*"|«[^»]*»|“[^”]*”'
YES = ("y", "yes", "true", "o", "oui", "vrai")
NO = ("n", "no", "false", "non", "faux")
_LONGEST_NAME = 12
_LIGATURES = str.maketrans({"œ": "oe", "æ": "ae"})
_JOINS = re.compile(r"[_'’]|(?<=[^\W\d])[-/](?=\w)|(?<=[^\W\d])(?=\d)")


class Term(NamedTuple):
    """Something that can be typed. `meaning` is how a statement writes it."""

    meaning: str
    name: str
    labels: tuple[str | None, ...] = ()
    #: Short forms, which count only where no name or label matches.
    nicknames: tuple[str, ...] = ()
    #: What it is called in the language that was asked for.
    title: str | None = None

    @property
    def shown(self) -> str:
        return self.title or self.name


def key(text: str) -> str:
    """What is left of a name once case, accents and the signs that join words are set aside."""
    return " ".join(_JOINS.sub(" ", folded(text).translate(_LIGATURES)).rstrip(" !?").split())


def _squeezed(text: str) -> str:
    return re.sub("[ ‘ʼ`]", "", key(text))


def unquoted(word: str) -> str:
    if not re.fullmatch(QUOTED, word):
        return word
    return re.sub(r'\\(["\\])', r"\1", word[1:-1]) if word[0] == '"' else word[1:-1].strip()


def joined(words: Iterable[str]) -> str:
    return " ".join(map(unquoted, words)).replace(" ,", ",")


def words_of(line: str) -> list[str]:
    """A comma and `=` are words. What stands in quotes or brackets stays in one piece."""
    words, depth = [""], 0
    for piece in re.findall(f"{QUOTED}|[-+*<>=!]=|.", line):
        depth = max(0, depth + (piece in "([") - (piece in ")]"))
        if depth or not (piece.isspace() or piece in (",", "=")):
            words[-1] += piece
        else:
            words += [piece.strip(), ""]
    return [word for word in words if word]


def ambiguous(text: str, terms: Sequence[Term]) -> RulewrightError:
    uses = Counter(_squeezed(term.shown) for term in terms)

    def offered(term: Term) -> str:
        """A title that is shared cannot be typed, so the name follows it."""
        is_clear = uses[_squeezed(term.shown)] == 1 or term.shown == term.name
        return f"`{term.shown}`" if is_clear else f"{term.shown} (`{term.name}`)"

    *others, last = map(offered, terms)
    message = Message(
        "`{text}` could mean {first} or {last}", text=text, first=", ".join(others), last=last
    )
    return RulewrightError(message, Message("Type the one you mean as it is written here."))


class Terms:
    """A title wins, then a name as written, then one that only looks alike, then a label."""

    def __init__(self, terms: Iterable[Term]) -> None:
        self.all = list(terms)
        self._exact: dict[str, dict[str, Term]] = {}
        self._loose: list[dict[str, dict[str, Term]]] = [{}, {}, {}]
        self._titled: dict[str, dict[str, Term]] = {}
        for term in self.all:
            if term.title:
                self._titled.setdefault(_squeezed(term.title), {})[term.meaning] = term
            self._exact.setdefault(term.name, {})[term.meaning] = term
            ranks = ((term.name,), term.labels, term.nicknames)
            for index, texts in zip(self._loose, ranks, strict=True):
                for text in filter(None, texts):
                    index.setdefault(key(text), {})[term.meaning] = term

    def matches(self, text: str) -> list[Term]:
        if self._titled and (titled := list(self._titled.get(_squeezed(text), {}).values())):
            exact = [term for term in titled if term.title == text]
            return [term for term in titled if term.name == text] or exact or titled
        loose = key(text)
        ranks = [self._exact.get(text), *(index.get(loose) for index in self._loose)]
        return next((list(found.values()) for found in ranks if found), [])

    def find(self, text: str) -> Term | None:
        found = self.matches(text)
        if len(found) > 1:
            raise ambiguous(text, found)
        return found[0] if found else None

    def require(self, text: str, unknown: Message) -> Term:
        """`unknown` has a hole for the `name`."""
        if term := self.find(unquoted(text)):
            return term
        raise RulewrightError(unknown.with_holes(name=text), self.hint(text))

    def hint(self, text: str) -> str:
        return suggestion(text, dict.fromkeys(term.shown for term in self.all))

    def runs(self, words: Sequence[str], start: int = 0) -> Iterator[tuple[list[Term], int]]:
        """What the words from `start` on may name, and where that name ends; longest first."""
        for end in range(min(len(words), start + _LONGEST_NAME), start, -1):
            if found := self.matches(joined(words[start:end])):
                yield found, end

    def leading(self, words: Sequence[str], start: int = 0) -> Iterator[tuple[Term, int]]:
        """As `runs`, but the longest name must mean one thing."""
        for count, (found, end) in enumerate(self.runs(words, start)):
            if len(found) == 1:
                yield found[0], end
            elif not count:
                raise ambiguous(" ".join(words[start:end]), found)
