"""Files as people save them, turned into a `Source`."""

import math
import os
import re
import stat
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import CheckError, LimitError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS, Limits

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_SAVE_AS = "Save it as plain text, in the UTF-8 encoding."
_UNICODE = ["utf_8", "utf_16", "utf_32"]
WINDOWS_1252 = "cp1252"
_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|\xe2\x80[\x80-\xbf]")
_FORMATS = {
    b"{\\rtf": "an RTF document",
    b"%PDF-": "a PDF document",
    b"PK\x03\x04": "a Word (docx) or OpenDocument file, or a zip archive",
    b"\xd0\xcf\x11\xe0": "an old Word (doc) or Excel file",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
}


class Decoded(NamedTuple):
    """A file's text, and how it was saved."""

    source: Source
    encoding: str
    has_mark: bool
    #: The commoner line ending.
    newline: str


def read_source(path: Path, limits: Limits = DEFAULT_LIMITS, name: str | None = None) -> Source:
    """Reads an ordinary file. `name` is what messages call it, by default its path."""
    name = str(path) if name is None else name
    return decode(read_bytes(path, limits, name), name).source


def read_bytes(path: Path, limits: Limits, name: str) -> bytes:
    try:
        # Opening a pipe would wait for ever, and a device may never end.
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            hint = "Name a `.rules` file inside it."
            raise RulewrightError(f"`{name}` is a folder, not a file", hint, code="file")
        if not stat.S_ISREG(status.st_mode):
            message = f"`{name}` is a pipe or a device, not an ordinary file"
            raise RulewrightError(message, "Save the rules in a `.rules` file.", code="file")
        check_size(status.st_size, name, limits)
        with open(path, "rb") as file:
            data = file.read(limits.file_bytes + 1)
    except (FileNotFoundError, NotADirectoryError):
        hint = "Check its spelling and its folder."
        raise RulewrightError(f"there is no file `{name}`", hint, code="file") from None
    except (OSError, ValueError) as error:
        message = f"`{name}` cannot be read: {getattr(error, 'strerror', None) or error}"
        raise RulewrightError(message, "Check its name and permissions.", code="file") from None
    check_size(len(data), name, limits)
    return data


def decode_source(data: bytes, name: str, limits: Limits = DEFAULT_LIMITS) -> Source:
    check_size(len(data), name, limits)
    return decode(data, name).source


def decode(data: bytes, name: str, *, windows_1252: bool = False) -> Decoded:
    """The one place where a file's bytes become text: UTF-8, or what a byte order mark says."""
    for signature, description in _FORMATS.items():
        if data.startswith(signature):
            raise _unreadable(name, f"This is {description}, not plain text.")
    # In a file that is partly UTF-8, either reading would garble some names.
    windows_1252 = windows_1252 and b"\0" not in data and not _UTF8_LETTER.search(data)
    match = _match(data, [*_UNICODE, WINDOWS_1252] if windows_1252 else _UNICODE)
    # The start of a damaged file still shows what its message should call it.
    start = match or _match(data[:4], _UNICODE)
    encoding, has_mark = (start.encoding, start.bom) if start else ("utf_8", False)
    if encoding in ("utf_16", "utf_32"):
        encoding += "_le" if data[0] == 0xFF else "_be"  # The library leaves out the byte order.
    head = data[:200]
    if not has_mark and max(head[::2].count(0), head[1::2].count(0)) > len(head) // 8:
        raise _unreadable(name, "This looks like UTF-16 with no byte order mark (BOM).")
    if match is None:
        raise _bad_byte(data, name, encoding.upper().replace("_", "-"))
    return Decoded(_source(str(match), name), encoding, has_mark, commoner_newline(str(match)))


def _match(data: bytes, encodings: list[str]) -> "CharsetMatch | None":
    """The first encoding that fits. It is right however odd the text looks, so none is judged."""
    from charset_normalizer import from_bytes

    matches = from_bytes(
        data, chunk_size=4, threshold=math.inf, cp_isolation=encodings, preemptive_behaviour=False
    )
    return min(matches, key=lambda match: encodings.index(match.encoding), default=None)


def commoner_newline(text: str) -> str:
    return "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"


def _bad_byte(data: bytes, name: str, encoding: str) -> CheckError:
    place = 0
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        place = error.start
    offset = len(_source(data[:place].decode(encoding), name).text)
    span = Span(_source(data.decode(encoding, "replace"), name), offset, offset + 1)
    message = f"byte 0x{data[place]:02X} on line {span.line} (byte {place + 1} of the file)"
    message += f" is not {encoding}"
    if encoding == "UTF-8":
        message += " The file may have been saved as Windows-1252 (ANSI)."
    return CheckError([Diagnostic("encoding", message, span, _SAVE_AS)])


def text_source(text: str, name: str, limits: Limits = DEFAULT_LIMITS) -> Source:
    """Takes a text that is already decoded."""
    check_size(len(text), name, limits)
    try:
        check_size(len(text.encode()), name, limits)
    except UnicodeEncodeError as error:
        offset = len(_source(text[: error.start], name).text)
        source = _source(text.encode(errors="replace").decode(), name)
        span = Span(source, offset, offset + 1)
        message = f"this is not a character (U+{ord(text[error.start]):04X}): it was badly decoded"
        raise CheckError([Diagnostic("encoding", message, span, "Use UTF-8.")]) from None
    return _source(text, name)


def _source(text: str, name: str) -> Source:
    # Tools that add a carriage return to each line feed leave two on Windows lines.
    lines = text.lstrip("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n")
    return Source(name, lines.replace("\r", "\n"))


def _unreadable(name: str, message: str) -> CheckError:
    return CheckError([Diagnostic("encoding", message, Span(Source(name, ""), 0, 0), _SAVE_AS)])


def check_size(size: int, name: str, limits: Limits) -> None:
    if size > limits.file_bytes:
        message = f"`{name}` is larger than {limits.file_bytes:,} bytes"
        hint = "Split it into files, joined with `use`."
        raise LimitError("file_bytes", message, hint, Span(Source(name, ""), 0, 0))
