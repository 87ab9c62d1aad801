"""Writing to a terminal or a pipe."""

import io
import os
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, TextIO

from rulewright.diagnostics import Diagnostic, printable
from rulewright.errors import Refused, RulewrightError, translated
from rulewright.languages import AS_WRITTEN, Translatable

if TYPE_CHECKING:
    from rulewright.runtime.events import Event

Style = Literal["bold", "dim", "red", "green", "yellow", "cyan"]
_CODES = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}
_EVENT_STYLES: dict[str, Style] = {
    "roll": "cyan",
    "ability": "yellow",
    "advice": "yellow",
    "change": "green",
    "undone": "red",
    "join": "dim",
    "start": "dim",
    "end": "dim",
}
#: A command may set these for its own run.
no_colour = False
language = AS_WRITTEN


def prepare_streams() -> None:
    """A name that the terminal's encoding lacks is spelt out, and stops nothing."""
    global no_colour, language
    no_colour, language = False, AS_WRITTEN
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def use_utf8() -> None:
    """What a program reads must not depend on the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")


def styled(text: str, style: Style, stream: TextIO | None = None) -> str:
    is_plain = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb" or no_colour
    is_plain = is_plain or not (stream or sys.stdout).isatty()
    return text if is_plain else f"\x1b[{_CODES[style]}m{text}\x1b[0m"


def can_print(characters: str) -> bool:
    try:
        characters.encode(sys.stdout.encoding or "ascii")
    except UnicodeEncodeError:
        return False
    return True


def worded(text: str) -> str:
    """A message in the command's language. Any other text is ready as it is."""
    return language.text(text) if isinstance(text, Translatable) else text


def print_line(text: str, style: Style | None = None, indent: str = "") -> None:
    """For any line that may hold users' text."""
    text = worded(text)
    print(indent + (styled(printable(text), style) if style else printable(text)))


def print_step(step: str) -> None:
    """In one write, as the steps of a build run side by side."""
    sys.stderr.write(f"{step}...\n")
    sys.stderr.flush()


def event_lines(event: "Event") -> list[str]:
    """Only what a rule says may break its line: an argument must not pass for another event."""
    return event.text.split("\n") if event.kind == "say" else [event.text]


def print_events(events: Iterable["Event"]) -> None:
    for event in events:
        for line in event_lines(event):
            print_line(line, _EVENT_STYLES.get(event.kind), "  ")


def print_json(document: object) -> None:
    import json

    use_utf8()
    print(json.dumps(document, indent=2, ensure_ascii=False))


def print_diagnostic(diagnostic: Diagnostic, stream: TextIO) -> None:
    colour: Style = "red" if diagnostic.severity == "error" else "yellow"
    title, *lines = str(diagnostic).split("\n")
    if len(lines) > 1 and lines[1].endswith("^"):
        lines[1] = styled(lines[1], colour, stream)
    print(styled(title, "bold", stream), *lines, "", sep="\n", file=stream)


def report_refusal(refusal: Refused) -> None:
    word = styled(language.say("refused:"), "red", sys.stderr)
    print(word, printable(translated(refusal, language).message), file=sys.stderr)


def report(error: RulewrightError) -> None:
    if isinstance(error, Refused) and language.code:
        return report_refusal(error)
    for diagnostic in translated(error, language).diagnostics:
        print_diagnostic(diagnostic, sys.stderr)
    if not error.diagnostics:
        word = styled(language.say("error:"), "red", sys.stderr)
        print(word, printable(error.message), file=sys.stderr)
        if error.hint:
            print(" ", language.say("hint:"), printable(error.hint), file=sys.stderr)
