"""A sheet's file as text."""

import re
from pathlib import Path

from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import Limits
from rulewright.syntax.sources import WINDOWS_1252, decode

_WORD_WITH_ACCENT = re.compile(r"[A-Za-z]{0,20}+[^\x00-\x7f]\w{0,20}")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def unreadable(name: str, message: str, hint: str, code: str = "file") -> RulewrightError:
    return RulewrightError(message, hint, Span(Source(name, ""), 0, 0), code=code)


def decoded(name: str, limits: Limits, western: list[Diagnostic] | None = None) -> Source:
    """Given `western`, Windows-1252 is read too, and a warning is added to that list."""
    data = _bytes_of(name, limits)
    if data.startswith(_WORKBOOKS):
        message = "this is a workbook or an archive, not plain text"
        raise unreadable(name, message, "Export it as CSV: renaming is not enough.", "encoding")
    source, encoding, _, _ = decode(data, name, windows_1252=western is not None)
    if western is not None and encoding == WINDOWS_1252:
        word = _WORD_WITH_ACCENT.search(source.text)
        assert word
        message = f'this file is not UTF-8, so it is read as Windows-1252, which gives "{word[0]}"'
        span, hint = Span(source, *word.span()), 'Save it as "CSV UTF-8" to leave no doubt.'
        western.append(Diagnostic("encoding", message, span, hint, "warning"))
    return source


def _bytes_of(name: str, limits: Limits) -> bytes:
    path = Path(name)
    try:
        # Opening a pipe would wait for ever, and a device may never end.
        if path.exists() and not path.is_file():
            raise unreadable(name, "this is not an ordinary file", "Name a file of sheets.")
        with path.open("rb") as file:
            data = file.read(limits.document_bytes + 1)
    except (OSError, ValueError) as error:
        message = f"this file cannot be read: {getattr(error, 'strerror', None) or error}"
        raise unreadable(name, message, "Check its spelling and its folder.") from None
    if len(data) > limits.document_bytes:
        message = f"this file is larger than {limits.document_bytes:,} bytes"
        span = Span(Source(name, ""), 0, 0)
        raise LimitError("document_bytes", message, "Split it into several files.", span)
    return data
