"""The grammar's LALR table, loaded on first use from the user's cache folder.

Generating it takes Lark a second or more, so it is kept as JSON behind a checksum. The file's name
depends on the grammar, the generator and the versions of Lark and Python. A cache that is missing,
damaged or unwritable costs time and nothing else.
"""

import json
import os
import struct
import sys
from contextlib import suppress
from functools import cache
from importlib.util import find_spec, source_hash
from pathlib import Path
from typing import Any

from rulewright.resources import GRAMMAR


class Moves(dict[int, dict[str, int]]):
    """For each state and symbol: the state to shift to or, as `~number`, the rule to reduce by.

    A state is unpacked when first reached, as a query visits few of them.
    """

    def __init__(self, expected: list[list[str]], packed: list[tuple[int, int | str]]) -> None:
        self._expected = expected
        self._packed = packed
        self._alike: dict[int, dict[str, int]] = {}

    def __missing__(self, state: int) -> dict[str, int]:
        number, packed = self._packed[state]
        symbols = self._expected[number]
        if isinstance(packed, int):
            # The keys of an earlier row come with their hashes, and at the right size.
            row = dict.fromkeys(self._alike.get(number, symbols), packed)
        else:
            moves = struct.unpack(f"<{len(symbols)}h", bytes.fromhex(packed))
            row = dict(zip(symbols, moves, strict=True))
        self[state] = self._alike[number] = row
        return row


class Grammar:
    def __init__(self, table: dict[str, Any]) -> None:
        self.moves = Moves(table["expected"], table["states"])
        self.rules: list[tuple[str, int, list[int], str]] = table["rules"]
        #: The symbol that each move gives, if its rule only hands on its single child.
        self.passes_up = {
            ~number: symbol
            for number, (symbol, length, _, builder) in enumerate(self.rules)
            if length == 1 and not builder
        }
        self.starts: dict[str, tuple[int, int]] = table["starts"]
        self.patterns: dict[str, str] = table["patterns"]
        self.keywords = frozenset(word for word in table["literals"] if word.isalpha())
        self.signs = frozenset(table["literals"]) - self.keywords
        self.reserved: frozenset[str] = frozenset(table["reserved"])
        self.soft = self.keywords - self.reserved
        self.declaration_words = self.keywords.intersection(
            self.moves[self.starts["declaration"][0]]
        )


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
        checksum, _, body = path.read_bytes().partition(b"\n")
        if checksum == _checksum(body):
            cached: dict[str, Any] = json.loads(body)
            return cached

    from rulewright.syntax.generator import generate

    table = generate(definition.decode())
    if path:
        with suppress(OSError, ValueError):
            _store(path, json.dumps(table, separators=(",", ":")).encode())
    return table


def _checksum(data: bytes) -> bytes:
    return source_hash(data).hex().encode()


def _cache_key(definition: bytes) -> str:
    # Lark's `__init__.py` holds its version, and reading it is far quicker than importing it.
    lark = find_spec("lark")
    version = Path(lark.origin).read_bytes() if lark and lark.origin else b""
    generator = Path(__file__).with_name("generator.py").read_bytes()
    return _checksum(definition + generator + version + sys.version.encode()).decode()


def _cache_folder() -> Path:
    for variable in ("XDG_CACHE_HOME", "LOCALAPPDATA"):
        if os.path.isabs(folder := os.environ.get(variable, "")):
            return Path(folder, "rulewright")
    return Path.home() / ("Library/Caches" if sys.platform == "darwin" else ".cache") / "rulewright"


def _store(path: Path, body: bytes) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    draft = path.with_suffix(f".{os.urandom(8).hex()}")
    try:
        draft.write_bytes(_checksum(body) + b"\n" + body)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
