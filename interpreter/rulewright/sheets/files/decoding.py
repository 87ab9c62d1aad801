"""A sheet's file as text."""

import re
from dataclasses import replace
from pathlib import Path

from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import CheckError, LimitError, RulewrightError
from rulewright.limits import Limits
from rulewright.syntax import decode_source

_UTF8_LETTER = re.compile(rb"[\xc2-\xdf][\x80-\xbf]|\xe2\x80[\x80-\xbf]")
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
    try:
        return decode_source(data, name, replace(limits, file_bytes=len(data)))
    except CheckError as error:
        is_bad_byte = bool(error.span and error.span.source.text)
        # In a file that is partly UTF-8, either reading would garble some names.
        if western is None or not is_bad_byte or b"\0" in data or _UTF8_LETTER.search(data):
            raise
        try:
            data = data.decode("cp1252").encode()
        except UnicodeDecodeError:
            raise error from None
    source = decode_source(data, name, replace(limits, file_bytes=len(data)))
    word = _WORD_WITH_ACCENT.search(source.text)
    assert word
    message = f'this file is not UTF-8, so it is read as Windows-1252, which gives "{word[0]}"'
    hint = 'Save it as "CSV UTF-8" to leave no doubt.'
    western.append(Diagnostic("encoding", message, Span(source, *word.span()), hint, "warning"))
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
