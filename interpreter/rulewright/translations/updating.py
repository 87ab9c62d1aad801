"""Brings a catalogue into line with its rule file, and keeps all that translators wrote."""

from collections.abc import Iterable
from difflib import get_close_matches
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel.messages import Catalog, Message
from babel.messages.pofile import write_po

from rulewright.checker.program import Program
from rulewright.limits import Limits
from rulewright.syntax import nodes
from rulewright.translations.catalogues import Shelf
from rulewright.translations.problems import covered, in_use
from rulewright.translations.texts import Original, originals

#: Babel guesses these from `%` and `{`, and translators' tools would then refuse good entries.
_GUESSED_FLAGS = {"python-format", "python-brace-format"}
_MOST_ROLES, _MOST_GUESSES = 3, 200
_ALIKE = 0.75

Key = tuple[str | None, str]


class Update(NamedTuple):
    data: bytes
    translated: int
    fuzzy: int
    missing: int
    #: The translations that have just lost their text.
    set_aside: int


def updated(program: Program, code: str, limits: Limits) -> Update:
    shelf, file = Shelf(program, limits), program.files[-1]
    name = Path(file.span.source.path).with_suffix(".rules").name
    found = shelf.read(file, code)
    catalog = found.messages if found else _blank(program, name, code)
    live = _by_key(message for message in catalog if message.id)
    old = {**_by_key(catalog.obsolete.values()), **live}
    for message in live.values():
        catalog.delete(message.id, message.context)
    places: dict[Key, list[Original]] = {}
    spare = covered(program, shelf, code)
    for original in originals(program, file):
        key = (original.name, original.text)
        places.setdefault(key if key in live else (None, original.text), []).append(original)
    wanted = in_use(program)
    places |= {key: [] for key in live if key in wanted and key not in places}
    lost = {key: m for key, m in old.items() if key not in places and (m.string or m.user_comments)}
    # Comparing each new text with each lost one is slow where there are very many.
    sources = {text: m for (_, text), m in list(lost.items())[:_MOST_GUESSES] if m.string}
    for key, each in places.items():
        message = old.get(key) or _new(key, {} if key[1] in spare else sources)
        message.locations = [_location(original, file, name) for original in each[:_MOST_ROLES]]
        message.auto_comments = list(dict.fromkeys(o.role for o in each))[:_MOST_ROLES]
        if key[1] in spare:
            message.auto_comments.append(
                "It may be left empty: it is in this language, or translated."
            )
        catalog[message.id] = message
    catalog.obsolete = {(text, context or ""): m for (context, text), m in lost.items()}
    messages = [message for message in catalog if message.id]
    for message in messages:
        message.flags -= _GUESSED_FLAGS
    catalog.charset = "utf-8"
    written = BytesIO()
    write_po(written, catalog, width=100)
    fuzzy = sum(bool(message.string) and message.fuzzy for message in messages)
    missing = sum(not message.string and message.id not in spare for message in messages)
    data = written.getvalue().rstrip(b"\n") + b"\n"
    return Update(data, len(messages) - fuzzy - missing, fuzzy, missing, len(lost.keys() & live))


def _location(original: Original, file: nodes.File, name: str) -> tuple[str, int]:
    source = original.span.source
    return name if source is file.span.source else Path(source.path).name, original.span.line


def _by_key(messages: Iterable[Message]) -> dict[Key, Message]:
    return {(message.context, str(message.id)): message for message in messages}


def _blank(program: Program, name: str, code: str) -> Catalog:
    return Catalog(
        code,
        header_comment=f"# The texts of {' '.join(name.split())}. A translation follows msgstr.",
        project=" ".join((program.title or name).split()),
        version=" ".join(program.details.get("version", "1").split()),
        fuzzy=False,
    )


def _new(key: Key, sources: dict[str, Message]) -> Message:
    """A text that has only been reworded starts from its old translation, marked fuzzy."""
    context, text = key
    for like in get_close_matches(text, sources, n=1, cutoff=_ALIKE):
        before = sources[like]
        return Message(text, before.string, flags=["fuzzy"], user_comments=before.user_comments)
    return Message(text, "", context=context)
