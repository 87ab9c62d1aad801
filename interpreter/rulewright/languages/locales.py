"""The product's catalogues, and how each language writes numbers. Babel is imported only here."""

from functools import lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).resolve().parent


class Conventions(NamedTuple):
    decimal: str = "."
    group: str = ","
    percent: str = "{}%"


def fallbacks(code: str) -> list[str]:
    """`fr_CA`, then `fr`."""
    parts = code.split("_")
    return ["_".join(parts[:length]) for length in range(len(parts), 0, -1)]


def product_languages() -> list[str]:
    return sorted({"en", *(path.parent.name for path in _FOLDER.glob("*/*.po"))})


def catalogue_paths(code: str) -> list[Path]:
    return [path for each in fallbacks(code) for path in sorted((_FOLDER / each).glob("*.po"))]


@lru_cache(32)
def messages_in(code: str) -> NullTranslations:
    messages = NullTranslations()
    for path in catalogue_paths(code):
        from babel.messages.mofile import write_mo
        from babel.messages.pofile import read_po

        compiled = BytesIO()
        write_mo(compiled, read_po(BytesIO(path.read_bytes()), locale=path.parent.name))
        messages.add_fallback(GNUTranslations(BytesIO(compiled.getvalue())))
    return messages


@lru_cache(32)
def conventions_of(code: str) -> Conventions:
    """English ones, for a language that Babel does not know."""
    from babel import Locale, localedata, numbers

    known = next(filter(localedata.exists, fallbacks(code)), None)
    if known is None:
        return Conventions()
    locale = Locale.parse(known)
    pattern = locale.percent_formats[None]
    found = (
        numbers.get_decimal_symbol(locale),
        numbers.get_group_symbol(locale),
        f"{pattern.prefix[0]}{{}}{pattern.suffix[0]}",
    )
    # Ordinary spaces can be typed and searched for, and every terminal's font has them.
    return Conventions(*("".join(" " if c.isspace() else c for c in text) for text in found))
