"""Everything that the library raises."""

from collections.abc import Iterable
from typing import Any

from rulewright.diagnostics import Diagnostic, Span, printable
from rulewright.languages import Language


class RulewrightError(Exception):
    """The root of all errors. `span` is the place in a rule file or query, where there is one."""

    code = "run-time"
    _is_translated = False

    def __init__(
        self,
        message: str,
        hint: str | None = None,
        span: Span | None = None,
        *,
        code: str | None = None,
    ) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.span = span
        #: The actions and abilities that led here, innermost first.
        self.chain: tuple[str, ...] = ()
        if code:
            self.code = code

    def _translate(self, language: Language) -> None:
        """Once, as it leaves the library: a translation may look like another original."""
        if language.code and not self._is_translated:
            self.message, self._is_translated = language.text(self.message), True
            self.hint = self.hint and language.text(self.hint)
            self.args = (self.message,)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        if self.span is None:
            return ()
        says_no_more = (
            len(self.chain) == 1 and f"{self.span.source.path}:{self.span.line}:" in self.chain[0]
        )
        notes = () if says_no_more else self.chain
        return (Diagnostic(self.code, self.message, self.span, self.hint, notes=notes),)

    def __str__(self) -> str:
        if found := self.diagnostics:
            return "\n\n".join(map(str, found))
        hint = f"\n  hint: {printable(self.hint)}" if self.hint else ""
        return printable(self.message) + hint

    def __reduce__(self) -> tuple[object, ...]:
        # Pickle would call the class with `args`, but subclasses have signatures of their own.
        return _unpickled, (type(self), self.args), vars(self)


def translated(error: RulewrightError, language: Language) -> RulewrightError:
    """The same error, with its message and hint in the language."""
    error._translate(language)
    return error


def _unpickled(kind: type[RulewrightError], args: tuple[object, ...]) -> RulewrightError:
    """An error whose attributes pickle has yet to restore."""
    return kind.__new__(kind, *args)


class CheckError(RulewrightError):
    """A ruleset, query or sheet has problems; `diagnostics` lists them all."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._found = tuple(diagnostics)
        first = next((d for d in self._found if d.severity == "error"), self._found[0])
        super().__init__(first.message, first.hint, first.span, code=first.code)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self._found


class Refused(RulewrightError):
    """The rules do not allow the action. The game is as it was."""

    code = "refused"


class Cancelled(RulewrightError):
    """The host stopped a `Work`. The code is "timeout" if its time ran out."""

    code = "cancelled"


class LimitError(RulewrightError):
    """The work passed one of the host's `Limits`; `limit` is that field's name."""

    code = "limit"
    #: None, or the `Odds` that had been reached, whose `remainder` was not followed.
    partial: Any = None

    def __init__(
        self, limit: str, message: str, hint: str | None = None, span: Span | None = None
    ) -> None:
        hint = f"{hint or 'Ask for less.'} A host program can raise `Limits.{limit}`."
        super().__init__(message, hint, span)
        self.limit = limit
