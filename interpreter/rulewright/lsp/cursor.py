"""Makes sense of a line that is still being typed.

A placeholder name takes the place of the word at the cursor. The grammar says which keywords could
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
from rulewright.syntax.feed import Failure
from rulewright.syntax.lexer import Lexer
from rulewright.syntax.parser import feed
from rulewright.syntax.tokens import CLOSERS

PLACEHOLDER = "_at_the_cursor_"
_ENDINGS = (
    *("", ":", ": return", " to _", " from _", " else _", " = _", " by 1", " up", ": _"),
    *(" in _: return", ":\n  0: _", ":\n  _: _", ":\n  has _", " = _: return", '}"'),
)


class Repair(NamedTuple):
    #: The keywords that could stand at the cursor.
    keywords: list[str]
    takes_name: bool
    #: The whole text, with the placeholder, and mended if that could be done.
    text: str


def repair(word: Span) -> Repair:
    source, start, end = word
    starts = [run[0].start for run in _lexer(source.text[:start] + PLACEHOLDER).runs]
    top = source.text.rfind("\n", 0, max(starts, default=0)) + 1
    typed = _without_broken_lines(source.text[top:start] + PLACEHOLDER)
    line_end = source.text.find("\n", end) if "\n" in source.text[end:] else len(source.text)
    next_one = re.compile(r"\n[^\s#)\]}]").search(source.text, line_end)
    bottom = next_one.start() if next_one else len(source.text)

    closed = typed + _closers(typed)
    below = source.text[line_end:bottom]
    attempts = [
        typed + source.text[end:bottom],
        *(closed + ending + rest for rest in (below, "") for ending in _ENDINGS),
    ]
    mended = next((text for text in attempts if not any(_failures(_lexer(text)))), attempts[0])
    failure = _failure_at_placeholder(closed)
    return Repair(
        sorted(filter(failure.expects, keywords())) if failure else [],
        bool(failure and failure.expects("NAME")),
        source.text[:top] + mended + source.text[bottom:],
    )


def _without_broken_lines(text: str) -> str:
    """A mistake further up the declaration goes, with its block, unless the cursor is in that."""
    firsts = [f.tokens[f.line.position] for f in _failures(_lexer(text + _closers(text)))]
    starts = {token.start for token in firsts if token.text}
    for start in sorted(starts, reverse=True):
        margin = text.rfind("\n", 0, start) + 1
        after = re.compile(rf"\n[ \t]{{0,{start - margin}}}[^\s#)\]}}]").search(text, start)
        if margin and after:
            text = text[:margin] + text[after.start() + 1 :]
    return text


def _lexer(text: str) -> Lexer:
    return Lexer(Span(Source("", text), 0, len(text)), DEFAULT_LIMITS, "file")


def _closers(text: str) -> str:
    waiting: list[str] = []
    for token in (token for run in _lexer(text).runs for token in run):
        if token.text in CLOSERS:
            waiting.append(CLOSERS[token.text])
        elif waiting and token.text == waiting[-1]:
            waiting.pop()
    return "".join(reversed(waiting))


def _failures(lexer: Lexer) -> Iterator[Failure]:
    for run in lexer.runs:
        yield from feed(lexer, run, "declaration").failures()


def _failure_at_placeholder(text: str) -> Failure | None:
    """None in a comment or a text, or after a mistake on the same line."""
    lexer = _lexer(text)
    for token in (token for run in lexer.runs for token in run if token.text == PLACEHOLDER):
        token.kind = "ERROR"
        return next((f for f in _failures(lexer) if f.tokens[f.position] is token), None)
    return None


def path_to_placeholder(node: nodes.Tree) -> list[nodes.Tree]:
    """The nodes from this one down to the placeholder, or none if it is not in the tree."""
    pending = [[node]]
    while pending:
        path = pending.pop()
        if isinstance(last := path[-1], nodes.Name) and last.text == PLACEHOLDER:
            return path
        pending += [[*path, child] for child in last.children()]
    return []


def field_holding(parent: nodes.Tree, child: nodes.Tree) -> str:
    """The name of the parent's field that holds the child."""
    values = ((name, getattr(parent, name)) for name in parent.field_names)
    return next(name for name, v in values if v is child or (type(v) is tuple and child in v))


def holds_expressions(parent: nodes.Tree, place: str) -> bool:
    """Whether the field takes any expression, where others take a name alone."""
    declared = map(get_annotations, type(parent).__mro__)
    return any("Expression" in annotations.get(place, "") for annotations in declared)


class CursorScope(NamedTuple):
    """What the checker knew when it came to the cursor."""

    locals: dict[str, Variable | Expression]
    kind: Kind | None
    expected: Type | None
    #: What stands before the dot.
    owner: Enum | Deck | Type | None


class _Cursor(nodes.Expression):
    owner: nodes.Expression | None
    scopes: list[CursorScope]


@checks(_Cursor)
def _record_scope(scope: Scope, node: _Cursor, expected: Type | None) -> Expression:
    owner: Enum | Deck | Type | None = None
    if node.owner:
        named = named_declaration(scope, node.owner)
        owner = named if isinstance(named, Enum | Deck) else scope.value(node.owner).type
        if owner is not named and isinstance(owner, Enum):
            raise Skipped  # A label has no parts.
    node.scopes.append(CursorScope(dict(scope.names), scope.kind, expected, owner))
    raise Skipped


def scope_at(files: list[nodes.File], path: list[nodes.Tree]) -> tuple[Program, CursorScope | None]:
    """Checks the files, which it changes, with a cursor where the placeholder's expression was."""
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
    return program, next(iter(exact.scopes + nearby.scopes), None)


def _replace(parent: nodes.Tree, old: nodes.Tree, *new: nodes.Tree) -> None:
    name = field_holding(parent, old)
    if type(held := getattr(parent, name)) is tuple:
        position = held.index(old)
        setattr(parent, name, (*held[:position], *new, *held[position + 1 :]))
    else:
        setattr(parent, name, new[-1])
