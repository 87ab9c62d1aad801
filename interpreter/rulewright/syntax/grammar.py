"""The grammar's LALR table, loaded on first use from the user's cache folder.

Generating it takes Lark a second or more, so it is kept in a file: a line for the checksum, a line
of JSON, and then the moves as 16-bit numbers, which are read where they lie. The file's name
depends on the grammar, the generator and the versions of Lark and Python. A cache that is missing,
damaged or unwritable costs time and nothing else.
"""

import json
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, source_hash
from pathlib import Path
from typing import Any

from rulewright.resources import GRAMMAR

#: For each state, the state to shift to or, as `~number`, the rule to reduce by, or else 0.
Column = Sequence[int]


class Grammar:
    def __init__(self, table: dict[str, Any]) -> None:
        cells = memoryview(table["moves"]).cast("h")
        height = len(cells) // len(table["symbols"])
        self.moves: dict[str, Column] = {
            symbol: cells[place * height : (place + 1) * height]
            for place, symbol in enumerate(table["symbols"])
        }
        self.no_moves: Column = bytes(height)
        #: For each rule: the column of its symbol, its length, the children kept, and its builder.
        self.rules: list[tuple[Column, int, list[int], str]] = [
            (self.moves.get(symbol, self.no_moves), length, kept, builder)
            for symbol, length, kept, builder in table["rules"]
        ]
        #: The column of the symbol that each move gives, if its rule only hands on its one child.
        self.passes_up = {
            ~number: column
            for number, (column, length, _, builder) in enumerate(self.rules)
            if length == 1 and not builder
        }
        self.starts: dict[str, tuple[int, int]] = table["starts"]
        self.patterns: dict[str, str] = table["patterns"]
        self.keywords = frozenset(word for word in table["literals"] if word.isalpha())
        self.signs = frozenset(table["literals"]) - self.keywords
        self.reserved: frozenset[str] = frozenset(table["reserved"])
        self.soft = self.keywords - self.reserved
        margin = self.starts["declaration"][0]
        self.declaration_words = frozenset(w for w in self.keywords if self.moves[w][margin])


@cache
def grammar() -> Grammar:
    return Grammar(load_table())


def keywords() -> frozenset[str]:
    """Every word that the grammar gives a meaning somewhere."""
    return grammar().keywords


def reserved_words() -> frozenset[str]:
    """The keywords that cannot be names."""
    return grammar().reserved


def load_table() -> dict[str, Any]:
    definition = GRAMMAR.read_bytes()
    path = None
    with suppress(OSError, ValueError, RuntimeError):
        path = _cache_folder() / f"grammar-{_cache_key(definition)}.table"
        with path.open("rb") as file:
            checksum, header, moves = file.readline(), file.readline(), file.read()
        if checksum == _seal(header, moves):
            return {**json.loads(header), "moves": moves}

    from rulewright.syntax.generator import generate

    table = generate(definition.decode())
    if path:
        with suppress(OSError, ValueError):
            _store(path, table)
    return table


def _checksum(data: bytes) -> bytes:
    return source_hash(data).hex().encode()


def _seal(header: bytes, moves: bytes) -> bytes:
    return _checksum(header) + _checksum(moves) + b"\n"


def _cache_key(definition: bytes) -> str:
    # Lark's `__init__.py` holds its version, and reading it is far quicker than importing it.
    lark = find_spec("lark")
    version = Path(lark.origin).read_bytes() if lark and lark.origin else b""
    generator = Path(__file__).with_name("generator.py").read_bytes()
    python = f"{sys.version} {sys.byteorder}".encode()
    return _checksum(definition + generator + version + python).decode()


def _cache_folder() -> Path:
    for variable in ("XDG_CACHE_HOME", "LOCALAPPDATA"):
        if os.path.isabs(folder := os.environ.get(variable, "")):
            return Path(folder, "rulewright")
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "rulewright"


def _store(path: Path, table: dict[str, Any]) -> None:
    described = {name: part for name, part in table.items() if name != "moves"}
    header = json.dumps(described, separators=(",", ":")).encode() + b"\n"
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.urandom(8).hex()}")
    try:
        draft.write_bytes(_seal(header, table["moves"]) + header + table["moves"])
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
