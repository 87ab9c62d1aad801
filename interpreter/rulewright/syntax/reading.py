"""Files as people save them, turned into a `Source`."""

import codecs
import os
import stat
from pathlib import Path

from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import CheckError, LimitError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS, Limits

_SAVE_AS = "Save it as plain text, in the UTF-8 encoding."
# UTF-32 comes first, as one of its marks starts with one of UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "UTF-32-LE"),
    (codecs.BOM_UTF32_BE, "UTF-32-BE"),
    (codecs.BOM_UTF8, "UTF-8"),
    (codecs.BOM_UTF16_LE, "UTF-16-LE"),
    (codecs.BOM_UTF16_BE, "UTF-16-BE"),
)
_FORMATS = {
    b"{\\rtf": "an RTF document",
    b"%PDF-": "a PDF document",
    b"PK\x03\x04": "a Word (docx) or OpenDocument file, or a zip archive",
    b"\xd0\xcf\x11\xe0": "an old Word (doc) or Excel file",
    b"\x1f\x8b": "a gzip archive",
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
}


def read_source(path: Path, limits: Limits = DEFAULT_LIMITS, name: str | None = None) -> Source:
    """Reads an ordinary file. `name` is what messages call it, by default its path."""
    name = str(path) if name is None else name
    try:
        # Opening a pipe would wait for ever, and a device may never end.
        status = os.stat(path)
        if stat.S_ISDIR(status.st_mode):
            hint = "Name a `.rules` file inside it."
            raise RulewrightError(f"`{name}` is a folder, not a file", hint, code="file")
        if not stat.S_ISREG(status.st_mode):
            message = f"`{name}` is a pipe or a device, not an ordinary file"
            raise RulewrightError(message, "Save the rules in a `.rules` file.", code="file")
        _check_size(status.st_size, name, limits)
        with open(path, "rb") as file:
            data = file.read(limits.file_bytes + 1)
    except (FileNotFoundError, NotADirectoryError):
        hint = "Check its spelling and its folder."
        raise RulewrightError(f"there is no file `{name}`", hint, code="file") from None
    except (OSError, ValueError) as error:
        message = f"`{name}` cannot be read: {getattr(error, 'strerror', None) or error}"
        raise RulewrightError(message, "Check its name and permissions.", code="file") from None
    return decode_source(data, name, limits)


def decode_source(data: bytes, name: str, limits: Limits = DEFAULT_LIMITS) -> Source:
    """Decodes UTF-8, or what a byte order mark announces. Nothing is guessed."""
    _check_size(len(data), name, limits)
    for signature, description in _FORMATS.items():
        if data.startswith(signature):
            raise _unreadable(name, f"This is {description}, not plain text.")
    mark, encoding = next((pair for pair in _MARKS if data.startswith(pair[0])), (b"", "UTF-8"))
    head = data[:200]
    if not mark and max(head[::2].count(0), head[1::2].count(0)) > len(head) // 8:
        raise _unreadable(name, "This looks like UTF-16 with no byte order mark (BOM).")
    body = data[len(mark) :]
    try:
        return _source(body.decode(encoding), name)
    except UnicodeDecodeError as error:
        offset = len(_source(body[: error.start].decode(encoding), name).text)
        source = _source(body.decode(encoding, "replace"), name)
        span = Span(source, offset, offset + 1)
        message = (
            f"byte 0x{body[error.start]:02X} on line {span.line} "
            f"(byte {len(mark) + error.start + 1} of the file) is not {encoding}"
        )
        if encoding == "UTF-8":
            message += " The file may have been saved as Windows-1252 (ANSI)."
        raise CheckError([Diagnostic("encoding", message, span, _SAVE_AS)]) from None


def text_source(text: str, name: str, limits: Limits = DEFAULT_LIMITS) -> Source:
    """Takes a text that is already decoded."""
    _check_size(len(text), name, limits)
    try:
        _check_size(len(text.encode()), name, limits)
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


def _check_size(size: int, name: str, limits: Limits) -> None:
    if size > limits.file_bytes:
        message = f"`{name}` is larger than {limits.file_bytes:,} bytes"
        hint = "Split it into files, joined with `use`."
        raise LimitError("file_bytes", message, hint, Span(Source(name, ""), 0, 0))
