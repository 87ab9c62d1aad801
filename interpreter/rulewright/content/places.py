"""Where the keys and values of a JSON or TOML text stand, which their parsers do not tell.

The text is known to be valid, and is scanned only when a place is asked for. One scanner serves
both: JSON is read as a TOML inline value with `:` for `=`.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from functools import cached_property

from rulewright.content.spellings import composed
from rulewright.diagnostics import Source, Span

#: The keys and list positions that lead to a value.
Trail = tuple[str | int, ...]

_QUOTED = r'"(?:[^"\\\n]++|\\.)*+"?'
#: A TOML text in any of its four kinds of quotes, or a comment. An unclosed one matches too, or
#: the search would start again at each quote inside it.
TOML_PROSE = (
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}'
    r"|'''(?:[^']++|'(?!''))*+'{0,5}"
    rf"|{_QUOTED}|'[^'\n]*+'?|#.*"
)
_JSON_TOKEN = re.compile(rf"{_QUOTED}|[\[\]{{}},:]|[^\s\[\]{{}},:]+")
_TOML_TOKEN = re.compile(rf"{TOML_PROSE}|[\[\]{{}},=.\n]|[^\s\[\]{{}},=.#]+")
#: Later items of a list inside a sheet are reported at the list.
_ITEMS_PLACED = 1000


class Places:
    def __init__(self, source: Source, *, is_json: bool) -> None:
        self._source = source
        self._is_json = is_json

    @cached_property
    def _scanner(self) -> "_Scanner":
        return _Scanner(self._source, self._is_json)

    def span(self, trail: Trail, in_key: bool = False) -> Span:
        keys, values = self._scanner.keys, self._scanner.values
        while trail and trail not in values and trail not in keys:
            trail, in_key = trail[:-1], False
        first, second = (keys, values) if in_key else (values, keys)
        return Span(self._source, *(first.get(trail) or second.get(trail) or (0, 1)))


class _Scanner:
    def __init__(self, source: Source, is_json: bool) -> None:
        self.keys: dict[Trail, tuple[int, int]] = {}
        self.values: dict[Trail, tuple[int, int]] = {}
        self._is_json = is_json
        matches = (_JSON_TOKEN if is_json else _TOML_TOKEN).finditer(source.text)
        self._tokens: Iterator[re.Match[str]] = (m for m in matches if m[0][0] != "#")
        self._text, self._start, self._end, self._last_end = "", 0, 0, 0
        self._advance()
        if is_json:
            self._value(())
        else:
            self._tables()

    def _advance(self) -> None:
        self._last_end = self._end
        token = next(self._tokens, None)
        self._text = token[0] if token else ""
        if token:
            self._start, self._end = token.span()

    def _skip(self, *texts: str) -> int:
        count = 0
        while self._text in texts:
            self._advance()
            count += 1
        return count

    def _tables(self) -> None:
        table: Trail = ()
        latest: dict[Trail, int] = {}
        while self._skip("\n") or self._text:
            start = self._start
            if depth := self._skip("["):
                table = self._key((), latest, is_list=depth == 2)
                self._skip("]")
                self.values[table] = (start, self._last_end)
            elif self._text:
                self._pair(table)

    def _key(self, trail: Trail, latest: dict[Trail, int], *, is_list: bool = False) -> Trail:
        """`latest` holds the position of the last table in each `[[list]]` so far."""
        while True:
            trail = (*trail, composed(self._unquoted(self._text)))
            self.keys[trail] = (self._start, self._end)
            self._advance()
            is_last = not self._skip(".")
            if is_last and is_list:
                latest[trail] = latest.get(trail, -1) + 1
            if trail in latest:
                trail = (*trail, latest[trail])
            if is_last:
                return trail

    def _unquoted(self, key: str) -> str:
        if "\\" in key:
            return str(json.loads(key) if self._is_json else tomllib.loads(f"k = {key}")["k"])
        return key[1:-1] if key.startswith(('"', "'")) else key

    def _pair(self, table: Trail) -> None:
        trail = self._key(table, {})
        self._advance()
        self._value(trail)

    def _value(self, trail: Trail) -> None:
        start = self._start
        if closer := {"[": "]", "{": "}"}.get(self._text):
            self._advance()
            position = 0
            while True:
                self._skip(",", "\n")
                if self._text in (closer, ""):
                    break
                if closer == "}":
                    self._pair(trail)
                else:
                    self._value((*trail, position))
                position += 1
        self._advance()
        # A TOML date or decimal is several tokens.
        while not closer and self._text not in (",", "]", "}", "\n", ""):
            self._advance()
        is_late_item = len(trail) > 2 and isinstance(trail[-1], int) and trail[-1] > _ITEMS_PLACED
        if not is_late_item:
            self.values[trail] = (start, self._last_end)
