# mypy: allow-untyped-calls
"""Feeds one run of tokens to Lark's interactive parser. Nothing recurses.

It goes back to a copy of the parser for two reasons. A word that may be a keyword or a name is
read one way, and the other if its line then fails; such retries are capped at a multiple of the
run's length, which keeps the time linear. And after a mistake it returns to the start of the line
and skips it, to find the next mistake.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lark import UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from rulewright.diagnostics import Span
from rulewright.syntax.builders import Terminal
from rulewright.syntax.builders.context import Context
from rulewright.syntax.grammar import grammar
from rulewright.syntax.tokens import LAYOUT, Token, deepest, too_deep

_RETRIES_PER_TOKEN = 8
_MOST_CHECKPOINTS = 1_000
_MOST_LINES_SKIPPED = 50


def _copy(parser: InteractiveParser) -> InteractiveParser:
    return parser.copy(deepcopy_values=False)  # type: ignore[no-any-return]


class Checkpoint(NamedTuple):
    """A parser that has read up to `position`, and the height of its stack. It is never fed."""

    parser: InteractiveParser
    position: int
    height: int


@dataclass
class Failure:
    """The token at `position` does not fit. The terminals `fed` lead to it from `checkpoint`."""

    tokens: list[Token]
    position: int
    line: Checkpoint
    checkpoint: Checkpoint
    fed: list[Terminal]

    def expects(self, kind: str) -> bool:
        return grammar().terminals.get(kind, kind) in self._expected

    def line_expects(self, kind: str) -> bool:
        return grammar().terminals.get(kind, kind) in self._expected_on_line

    @cached_property
    def _expected(self) -> set[str]:
        # The parser that failed is no guide: it may have reduced before it refused the token.
        parser = _copy(self.checkpoint.parser)
        for terminal in self.fed:
            parser.feed_token(terminal)
        return set(parser.accepts())

    @cached_property
    def _expected_on_line(self) -> set[str]:
        return set(self.line.parser.accepts())


class Feed:
    """After `failures` is exhausted, `tree` is whole if there were none."""

    def __init__(self, context: Context, tokens: list[Token], start: str) -> None:
        self.tree: object = None
        self.context = context
        self._tokens = tokens
        self._start = start
        self._retries = _RETRIES_PER_TOKEN * len(tokens)

    def failures(self) -> Iterator[Failure]:
        parser = grammar().start(self._start)
        if failure := self._run(Checkpoint(parser, 0, 0)):
            yield failure
        for _ in range(_MOST_LINES_SKIPPED):
            if not failure or not (position := self._next_line(failure)):
                return
            failure = self._run(failure.line._replace(position=position))
            if failure and not self._is_stranded(failure):
                yield failure

    def _is_stranded(self, failure: Failure) -> bool:
        """Whether skipping a line may be what left an `else` alone or a block empty."""
        kind = self._tokens[failure.position].kind
        return failure.position == failure.line.position and (kind == "else" or kind in LAYOUT)

    def _next_line(self, failure: Failure) -> int | None:
        """Where to go on after a broken line and its block, if the layout can still be trusted."""
        tokens, position = self._tokens, failure.line.position
        problem = tokens[failure.position].problem
        if (
            position == 0
            or tokens[position].kind in ("_INDENT", "_DEDENT", "$END")
            or (problem and problem.code in ("indentation", "limit"))
        ):
            return None
        depth = 0
        while (kind := tokens[position].kind) != "$END":
            depth += (kind == "_INDENT") - (kind == "_DEDENT")
            position += 1
            if not depth and kind in ("_NEWLINE", "_DEDENT") and tokens[position].kind != "_INDENT":
                return position
        return None

    def _run(self, line: Checkpoint) -> Failure | None:
        tokens, context, terminals = self._tokens, self.context, grammar().terminals
        alternatives: deque[tuple[Checkpoint, str | None]] = deque(
            [(line, None)], _MOST_CHECKPOINTS
        )
        furthest: Failure | None = None
        while True:
            checkpoint, forced = alternatives.pop()
            parser, position, context.height = checkpoint
            parser = _copy(parser)
            fed: list[Terminal] = []
            while True:
                token = tokens[position]
                kind, other = (forced, None) if forced else self._kinds(parser, position)
                if other:
                    checkpoint, fed = self._checkpoint(parser, position), []
                    # A copy costs the stack's height, which only a text that is too deep makes big.
                    if context.height > 20 * deepest(context.limits):
                        span = Span(context.source, token.start, token.end)
                        token.problem = too_deep(span, context.limits)
                        return Failure(tokens, position, line, checkpoint, fed)
                    alternatives.append((checkpoint, other))
                terminal = Terminal(terminals.get(kind, kind), "")
                try:
                    phrase = parser.feed_token(terminal)
                except UnexpectedToken:
                    break
                if kind == "$END":
                    self.tree = phrase.value
                    return None
                terminal.place(token, context)
                fed.append(terminal)
                token.is_name = kind == "NAME"
                position, forced = position + 1, None
                if kind in LAYOUT:
                    line = checkpoint = self._checkpoint(parser, position)
                    fed, furthest = [], None
                    alternatives.clear()

            if furthest is None or position > furthest.position:
                furthest = Failure(tokens, position, line, checkpoint, fed)
            if not alternatives or self._retries < 0:
                return furthest
            self._retries -= position - alternatives[-1][0].position

    def _checkpoint(self, parser: InteractiveParser, position: int) -> Checkpoint:
        return Checkpoint(_copy(parser), position, self.context.height)

    def _kinds(self, parser: InteractiveParser, position: int) -> tuple[str, str | None]:
        """What to read the token as, and what to try if that fails."""
        kind = self._tokens[position].kind
        if kind not in grammar().soft:
            return kind, None
        if grammar().terminals[kind] not in (choices := parser.choices()):
            return "NAME", None
        if "NAME" not in choices:
            return kind, None
        return ("NAME", kind) if self._looks_named(position) else (kind, "NAME")

    def _looks_named(self, position: int) -> bool:
        """`reset(hero)` and `dice - 1` use names; `reset (hero).grit` and `dice -1` do not."""
        word, following = self._tokens[position : position + 2]
        if following.kind in ("+", "-"):
            return following.end != self._tokens[position + 2].start
        return following.kind in ("(", "[") and following.start == word.end
