"""Texts and other things that come from a host, made fit to compare and to quote."""

import re
import reprlib
import unicodedata


def normal(name: str) -> str:
    return name if name.isascii() else unicodedata.normalize("NFC", name)


def is_writable(text: str) -> bool:
    """False for half of a surrogate pair, which no file or database would take."""
    return text.isascii() or not re.search("[\ud800-\udfff]", text)


def brief(given: object) -> str:
    if isinstance(given, int) and given.bit_length() > 200:
        return "a huge number"
    try:
        return reprlib.repr(given)
    except ValueError:
        return f"a {type(given).__name__} that holds a huge number"


def key_text(key: object) -> str:
    """A mapping's key, which a host may have given as anything."""
    return key if isinstance(key, str) else brief(key)
