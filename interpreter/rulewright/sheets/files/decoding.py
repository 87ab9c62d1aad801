"""A sheet's file as text."""

from pathlib import Path

from rulewright.content.decoding import text_of, unreadable
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import LimitError
from rulewright.limits import Limits


def decoded(name: str, limits: Limits, western: list[Diagnostic] | None = None) -> Source:
    return text_of(_bytes_of(name, limits), name, western)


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
