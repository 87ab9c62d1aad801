"""Makes sense of a line that is still being typed.

A stand-in name takes the place of the word at the cursor. The grammar says which keywords could
stand there. Then endings are tried until the declaration parses, so that the tree shows what sort
of name is wanted, and the checker itself says what is in scope.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from inspect import get_annotations
from itertools import pairwise
from typing import NamedTuple

from rulewright.checker import check_files
from rulewright.checker.checked import Expression, Variable
from rulewright.checker.names import named_declaration
from rulewright.checker.program import Deck, Enum, Kind, Program
from rulewright.checker.scope import Scope, Skipped, checks
from rulewright.checker.types import Type
from rulewright.diagnostics import Source, Span
from rulewright.limits import DEFAULT_LIMITS
from rulewright.syntax import keywords, nodes
from rulewright.syntax.driver import Driver, Failure
from rulewright.syntax.lexer import Lexer
from rulewright.syntax.tokens import CLOSERS, Token

STAND_IN = "_at_the_cursor_"
_ENDINGS = (
    *("", ":", ": return", " to _", " from _", " else _", " = _", " by 1", " up", ": _"),
    *(" in _: return", ":\n  0: _", ":\n  _: _", ":\n  has _", " = _: return", '}"'),
)


class Reading(NamedTuple):
    #: The keywords that could stand at the cursor.
    keywords: list[str]
    takes_name: bool
    #: The whole text, with the stand-in, and mended if that could be done.
    text: str


def read(word: Span) -> Reading:
    source, start, end = word
    starts = [run[0].start for run in _runs(source.text[:start] + STAND_IN)]
    top = source.text.rfind("\n", 0, max(starts, default=0)) + 1
    typed = _without_broken_lines(source.text[top:start] + STAND_IN)
    line_end = source.text.find("\n", end) if "\n" in source.text[end:] else len(source.text)
    next_one = re.compile(r"\n[^\s#)\]}]").search(source.text, line_end)
    bottom = next_one.start() if next_one else len(source.text)

    closed = typed + _closers(typed)
    below = source.text[line_end:bottom]
    attempts = [
        typed + source.text[end:bottom],
        *(closed + ending + rest for rest in (below, "") for ending in _ENDINGS),
    ]
    mended = next((text for text in attempts if not any(_failures(text))), attempts[0])
    failure = _stopped_at_stand_in(closed)
    return Reading(
        sorted(filter(failure.expects, keywords())) if failure else [],
        bool(failure and failure.expects("NAME")),
        source.text[:top] + mended + source.text[bottom:],
    )


def _without_broken_lines(text: str) -> str:
    """A mistake further up the declaration goes, with its block, unless the cursor is in that."""
    closed = text + _closers(text)
    starts = {f.tokens[f.line].start for f in _failures(closed) if f.tokens[f.line].text}
    for start in sorted(starts, reverse=True):
        margin = text.rfind("\n", 0, start) + 1
        after = re.compile(rf"\n[ \t]{{0,{start - margin}}}[^\s#)\]}}]").search(text, start)
        if margin and after:
            text = text[:margin] + text[after.start() + 1 :]
    return text


def _runs(text: str) -> list[list[Token]]:
    return Lexer(Span(Source("", text), 0, len(text)), DEFAULT_LIMITS, "file").runs


def _closers(text: str) -> str:
    waiting: list[str] = []
    for token in (token for run in _runs(text) for token in run):
        if token.text in CLOSERS:
            waiting.append(CLOSERS[token.text])
        elif waiting and token.text == waiting[-1]:
            waiting.pop()
    return "".join(reversed(waiting))


def _failures(text: str, runs: list[list[Token]] | None = None) -> Iterator[Failure]:
    for run in runs or _runs(text):
        yield from Driver(Source("", text), run, "declaration", lambda *_: None).failures()


def _stopped_at_stand_in(text: str) -> Failure | None:
    """None in a comment or a text, or after a mistake on the same line."""
    runs = _runs(text)
    for token in (token for run in runs for token in run if token.text == STAND_IN):
        token.kind = "ERROR"
        return next((f for f in _failures(text, runs) if f.tokens[f.position] is token), None)
    return None


def path_to_stand_in(node: nodes.Tree) -> list[nodes.Tree]:
    """The nodes from this one down to the stand-in, or none if it is not in the tree."""
    pending = [[node]]
    while pending:
        path = pending.pop()
        if isinstance(last := path[-1], nodes.Name) and last.text == STAND_IN:
            return path
        pending += [[*path, child] for child in last.children()]
    return []


def place_in(parent: nodes.Tree, child: nodes.Tree) -> str:
    """The name of the parent's field that holds the child."""
    values = ((name, getattr(parent, name)) for name in parent.field_names)
    return next(name for name, v in values if v is child or (type(v) is tuple and child in v))


def holds_expressions(parent: nodes.Tree, place: str) -> bool:
    """Whether the field takes any expression, where others take a name alone."""
    declared = map(get_annotations, type(parent).__mro__)
    return any("Expression" in annotations.get(place, "") for annotations in declared)


class Sight(NamedTuple):
    """What the checker knew when it came to the cursor."""

    locals: dict[str, Variable | Expression]
    kind: Kind | None
    expected: Type | None
    #: What stands before the dot.
    owner: Enum | Deck | Type | None


class _Cursor(nodes.Expression):
    owner: nodes.Expression | None
    sights: list[Sight]


@checks(_Cursor)
def _look_around(scope: Scope, node: _Cursor, expected: Type | None) -> Expression:
    owner: Enum | Deck | Type | None = None
    if node.owner:
        named = named_declaration(scope, node.owner)
        owner = named if isinstance(named, Enum | Deck) else scope.value(node.owner).type
        if owner is not named and isinstance(owner, Enum):
            raise Skipped  # A label has no parts.
    node.sights.append(Sight(dict(scope.names), scope.kind, expected, owner))
    raise Skipped


def look_from(files: list[nodes.File], path: list[nodes.Tree]) -> tuple[Program, Sight | None]:
    """Checks the files, which it changes, with a cursor where the stand-in's expression was."""
    owner = None
    if isinstance(dotted := path[-2], nodes.Attribute) and dotted.name is path[-1]:
        owner, path = dotted.owner, path[:-1]
    span = files[-1].span
    exact, nearby = _Cursor(span, owner, []), _Cursor(span, owner, [])
    _replace(path[-2], path[-1], exact)
    # The checker may give up on an unfinished statement before it comes to the cursor.
    for parent, child in reversed(list(pairwise(path))):
        if isinstance(child, nodes.Statement):
            _replace(parent, child, nodes.Require(span, "require", nearby, None), child)
            break
    program = check_files(files, {}, DEFAULT_LIMITS)[0]
    return program, next(iter(exact.sights + nearby.sights), None)


def _replace(parent: nodes.Tree, old: nodes.Tree, *new: nodes.Tree) -> None:
    name = place_in(parent, old)
    if type(held := getattr(parent, name)) is tuple:
        position = held.index(old)
        setattr(parent, name, (*held[:position], *new, *held[position + 1 :]))
    else:
        setattr(parent, name, new[-1])
