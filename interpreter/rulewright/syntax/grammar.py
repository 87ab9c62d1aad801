# mypy: allow-untyped-calls
"""Lark's parser for `dsl/grammar.lark`, and the words and signs that the grammar knows.

Lark takes a second or more to make the parser, so it is saved in the user's own cache folder: a
pickle is never read from a shared one. A missing, damaged or unwritable copy costs only time.
"""

import zlib
from contextlib import suppress
from functools import cache
from importlib.util import source_hash
from io import BytesIO
from typing import Any

import lark
from lark.parsers.lalr_interactive_parser import InteractiveParser

from rulewright.resources import GRAMMAR, cache_folder
from rulewright.syntax.builders import Phrase

OPTIONS: dict[str, Any] = {
    "parser": "lalr",
    "lexer": "basic",  # The quickest to load. It never runs: the tokens come from our own.
    "start": ["declaration", "statement", "query", "reserved"],
    "keep_all_tokens": True,
    "tree_class": Phrase,
}


class Grammar:
    def __init__(self, parser: lark.Lark) -> None:
        self.parser = parser
        literals = [terminal for terminal in parser.terminals if terminal.pattern.type == "str"]
        #: Lark's name for each keyword and sign. Other terminals go by the grammar's names.
        self.terminals = {terminal.pattern.value: terminal.name for terminal in literals}
        self.patterns = {t.name: t.pattern.to_regexp() for t in parser.terminals}
        self.keywords = frozenset(filter(str.isalpha, self.terminals))
        self.signs = frozenset(self.terminals) - self.keywords
        self.reserved = self._first_words("reserved")
        self.soft = self.keywords - self.reserved
        self.declaration_words = self._first_words("declaration")

    def start(self, rule: str) -> InteractiveParser:
        return self.parser.parse_interactive(start=rule)

    def _first_words(self, rule: str) -> frozenset[str]:
        choices = self.start(rule).choices()
        return frozenset(word for word in self.keywords if self.terminals[word] in choices)


@cache
def grammar() -> Grammar:
    return Grammar(load_parser())


def keywords() -> frozenset[str]:
    """Every word that the grammar gives a meaning somewhere."""
    return grammar().keywords


def reserved_words() -> frozenset[str]:
    """The keywords that cannot be names."""
    return grammar().reserved


def load_parser() -> lark.Lark:
    """Lark's `cache` option has no checksum. zlib's catches what a crash or a race spoilt."""
    definition = GRAMMAR.read_text(encoding="utf-8")
    name = source_hash(f"{definition}{OPTIONS}{lark.__version__}".encode()).hex() + ".lark"
    with suppress(OSError, RuntimeError, zlib.error):
        return lark.Lark.load(BytesIO(zlib.decompress((cache_folder() / name).read_bytes())))
    parser, saved = lark.Lark(definition, **OPTIONS), BytesIO()
    parser.save(saved)
    with suppress(OSError, RuntimeError):
        cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        (cache_folder() / name).write_bytes(zlib.compress(saved.getvalue()))
    return parser
