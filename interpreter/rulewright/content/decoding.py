"""A file of sheets or of content as text."""

import re

from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import RulewrightError
from rulewright.syntax.sources import WINDOWS_1252, decode

_WORD_WITH_ACCENT = re.compile(r"[A-Za-z]{0,20}+[^\x00-\x7f]\w{0,20}")
_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def unreadable(name: str, message: str, hint: str, code: str = "file") -> RulewrightError:
    return RulewrightError(message, hint, Span(Source(name, ""), 0, 0), code=code)


def text_of(data: bytes, name: str, western: list[Diagnostic] | None) -> Source:
    """Given `western`, Windows-1252 is read too, and a warning is added to that list."""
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


def refuse_fence(source: Source) -> None:
    """Data copied from a chat or a wiki often comes with one."""
    if fence := re.match(r"\s*(```|~~~)", source.text):
        message, hint = "this is a Markdown fence", "Remove this line and the one that closes it."
        raise RulewrightError(message, hint, Span(source, *fence.span(1)), code="sheet-file")
