"""Texts that read as English, or as a ruleset wrote them, and can be translated later."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Self

from rulewright.languages.language import Language, Translatable


class Message(Translatable):
    template: str
    holes: Mapping[str, object]

    def __new__(cls, template: str, /, **holes: object) -> Self:
        self = str.__new__(cls, template.format_map(holes))
        self.template, self.holes = template, holes
        return self

    def with_holes(self, **holes: object) -> Self:
        return type(self)(self.template, **{**self.holes, **holes})

    def translated(self, language: Language) -> str:
        return language.filled(language.messages.gettext(self.template), self.holes)


class Plural(Translatable):
    """The count is the hole `count`."""

    forms: tuple[str, str, int]
    holes: Mapping[str, object]

    def __new__(cls, one: str, many: str, count: int, /, **holes: object) -> Self:
        holes["count"] = count
        self = str.__new__(cls, (one if count == 1 else many).format_map(holes))
        self.forms, self.holes = (one, many, abs(count)), holes
        return self

    def translated(self, language: Language) -> str:
        return language.filled(language.messages.ngettext(*self.forms), self.holes)


class Term(Translatable):
    """A word or two with no holes, and a context that says in which sense."""

    context: str

    def __new__(cls, context: str, text: str, /) -> Self:
        self = str.__new__(cls, text)
        self.context = context
        return self

    def translated(self, language: Language) -> str:
        return language.messages.pgettext(self.context, str(self))


class Figures(Translatable):
    """Numbers that are already written the English way, such as `43.5%`."""

    def translated(self, language: Language) -> str:
        return language.figures(str(self))


class Deferred(Translatable):
    """A text, and the way to write it in any language."""

    write: Callable[[Language], str]

    def __new__(cls, text: str, write: Callable[[Language], str], /) -> Self:
        self = str.__new__(cls, text)
        self.write = write
        return self

    def translated(self, language: Language) -> str:
        return self.write(language)


class Translated(Translatable):
    """A text that a rule has made, with its translation into its ruleset's language."""

    translation: str

    def __new__(cls, text: str, translation: str, /) -> Self:
        self = str.__new__(cls, text)
        self.translation = translation
        return self

    def translated(self, language: Language) -> str:
        return self.translation


class Heading(NamedTuple):
    """Stands for a declaration, where only its name and its label are at hand."""

    name: str
    label: str | None
    known_by: None = None
