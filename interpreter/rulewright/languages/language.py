"""One language, as one ruleset speaks it. It is immutable, so threads may share it."""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, runtime_checkable

if TYPE_CHECKING:
    from gettext import NullTranslations

    from rulewright.languages.locales import Conventions

_HOLE = r"\{\{|\}\}|\{(\w+)(?::([^{}]*))?\}"
_NUMERAL = r"(\d+(?:,\d{3}(?!\d))*(?:\.\d+)?(?:e[-+]?\d+)?)(%?)"


class Translatable(str):
    """It compares, hashes and is saved as the plain text."""

    def translated(self, language: Language) -> str:
        raise NotImplementedError

    def __reduce__(self) -> tuple[type[str], tuple[str]]:
        # Its parts may lead to a whole ruleset, which is no use to another process.
        return str, (str(self),)


@runtime_checkable
class Labelled(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def label(self) -> str | None: ...

    @property
    def known_by(self) -> tuple[Labelled, Labelled] | None: ...


class Template(NamedTuple):
    """The translation of a text with holes: its words, and places among the original's parts."""

    pieces: tuple[str | int, ...]


#: A ruleset's translations, by their context (or None) and their original.
Texts = Mapping[tuple[str | None, str], str]


class Language:
    """`templates` is for texts that have holes. `checker.messages.template_of` looks in it."""

    #: Given a state, a record's type and its value: its author's words for it, if there are any.
    record_text: Callable[..., str | None] | None = None

    def __init__(
        self,
        code: str | None = None,
        texts: Texts | None = None,
        declared: Mapping[str, Labelled] | None = None,
        templates: Mapping[Hashable, Template] | None = None,
    ) -> None:
        #: Such as `fr` or `fr_CA`. None where no language was asked for.
        self.code = code
        self.texts = texts or {}
        self.templates = templates or {}
        self._declared = declared or {}

    @property
    def messages(self) -> NullTranslations:
        from rulewright.languages.locales import messages_in

        return messages_in(self.code or "en")

    @property
    def conventions(self) -> Conventions:
        from rulewright.languages.locales import conventions_of

        return conventions_of(self.code or "en")

    def say(self, template: str, /, **holes: object) -> str:
        if self.code is None:
            return template.format_map(holes)
        return self.filled(self.messages.gettext(template), holes)

    def text(self, text: str) -> str:
        """A message, or one of the ruleset's texts. What has no translation stays as it is."""
        if self.code is None:
            return str(text)
        if isinstance(text, Translatable):
            return text.translated(self)
        return self.texts.get((None, text), text)

    def label(self, declared: Labelled) -> str:
        """What players call it. A name that stands for a label has spaces for its underscores."""
        if declared.known_by:
            return " ".join(map(self.label, declared.known_by))
        original = declared.label or declared.name
        found = self.texts.get((declared.name, original)) or self.texts.get((None, original))
        return found or declared.label or declared.name.replace("_", " ").strip() or original

    def name(self, declared: Labelled) -> str:
        """Its label if a language was asked for, else the name that rules know it by."""
        return self.label(declared) if self.code else declared.name

    def label_or_none(self, declared: Labelled) -> str | None:
        """For a host's `label`, which is as written unless a language was asked for."""
        return self.label(declared) if self.code else declared.label

    def named(self, name: str) -> str:
        """As `name`, for where only the name of a top-level declaration is at hand."""
        return self.name(self._declared[name]) if name in self._declared else name

    def filled(self, template: str, holes: Mapping[str, object]) -> str:
        def fill(hole: re.Match[str]) -> str:
            return self._hole(holes[hole[1]], hole[2] or "") if hole[1] else hole[0][0]

        return re.sub(_HOLE, fill, template)

    def _hole(self, value: object, form: str) -> str:
        if isinstance(value, Translatable):
            return value.translated(self)
        if isinstance(value, Fraction) and not form and 10**4 % value.denominator == 0:
            return self.number(value)
        if isinstance(value, int | float | Fraction):
            return self.figures(format(value, form))
        return self.label(value) if isinstance(value, Labelled) else format(value, form)

    def number(self, number: int | float | Fraction, places: int = 4) -> str:
        """As a decimal, with no zeros at the end."""
        whole, part = divmod(int(abs(Fraction(number)) * 10**places + Fraction(1, 2)), 10**places)
        sign = "-" if number < 0 and (whole or part) else ""
        return self.figures(f"{sign}{whole}.{part:0{places}}".rstrip("0").rstrip("."))

    def figures(self, text: str) -> str:
        """Rewrites the English numerals in a text that holds nothing of the ruleset's."""
        if self.code is None:
            return text
        decimal, group, percent = self.conventions[:3]
        separators = {ord("."): decimal, ord(","): group}

        def rewritten(numeral: re.Match[str]) -> str:
            digits = numeral[1].translate(separators)
            return percent.format(digits) if numeral[2] else digits

        return re.sub(_NUMERAL, rewritten, text)

    def listed(self, items: Iterable[str], word: Literal["and", "or"] = "and") -> str:
        """`a, b and c`. The items are translated as holes are."""
        texts = [self._hole(item, "") if self.code else item for item in items]
        if len(texts) < 2:
            return "".join(texts)
        first, last = ", ".join(texts[:-1]), texts[-1]
        if word == "or":
            return self.say("{first} or {last}", first=first, last=last)
        return self.say("{first} and {last}", first=first, last=last)

    def __repr__(self) -> str:
        return f"<Language {self.code or 'as written'}>"


AS_WRITTEN = Language()
