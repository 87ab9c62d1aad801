"""Runs the LALR table over one run of tokens, building the tree as it goes. Nothing recurses.

The stack is a linked list that is never changed in place, so going back is free. It goes back for
two reasons. A word that may be a keyword or a name is read one way, and the other if its line then
fails; such rereading is capped at a multiple of the run's length, which keeps the time linear.
And after a mistake it returns to the start of the line and skips it, to find the next mistake.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from rulewright.diagnostics import Source, Span
from rulewright.syntax.grammar import grammar
from rulewright.syntax.tokens import LAYOUT, Token

#: The state, the value, where the value starts and ends, and the stack below.
Stack = tuple[int, Any, int, int, Any]
Build = Callable[[str, Span, list[Any]], Any]

_REREADS_PER_TOKEN = 8
_MOST_LINES_SKIPPED = 50
_LONGEST_TRIAL = 1_000


class Failure(NamedTuple):
    """The token at `position` cannot follow `stack`. Its line starts at `line` on `line_stack`."""

    tokens: list[Token]
    position: int
    stack: Stack
    line: int
    line_stack: Stack

    def expects(self, kind: str) -> bool:
        return _accepts(self.stack, kind)

    def line_expects(self, kind: str) -> bool:
        return _accepts(self.line_stack, kind)


class _Splice(list[Any]):
    """The children of a helper rule, which count as children of the rule that uses it."""


def _flattened(children: list[Any]) -> list[Any]:
    flat, pending = [], children[::-1]
    while pending:
        child = pending.pop()
        if type(child) is _Splice:
            pending += reversed(child)
        else:
            flat.append(child)
    return flat


def _accepts(stack: Stack, kind: str) -> bool:
    """Whether a token of this kind could come next. Only messages depend on the answer."""
    moves, rules = grammar().moves, grammar().rules
    last_states = [last for _, last in grammar().starts.values()]
    column = moves.get(kind, grammar().no_moves)
    for _ in range(_LONGEST_TRIAL):
        if not (move := column[stack[0]]):
            return kind == "$END" and stack[0] in last_states
        if move > 0:
            return True
        onward, length, _, _ = rules[~move]
        for _ in range(length):
            stack = stack[4]
        stack = (onward[stack[0]], None, 0, 0, stack)
    return False


class Driver:
    """After `failures` is exhausted, `value` holds the tree if there were none."""

    def __init__(self, source: Source, tokens: list[Token], start: str, build: Build) -> None:
        self.value: Any = None
        self._source = source
        self._tokens = tokens
        self._build = build
        self._grammar = grammar()
        self._first_state, self._last_state = self._grammar.starts[start]
        self._rereads = _REREADS_PER_TOKEN * len(tokens)

    def failures(self) -> Iterator[Failure]:
        failure = self._run((self._first_state, None, 0, 0, None), 0)
        if failure:
            yield failure
        for _ in range(_MOST_LINES_SKIPPED):
            if not failure or not (position := self._next_line(failure)):
                return
            failure = self._run(failure.line_stack, position)
            if failure and not self._is_stranded(failure):
                yield failure

    def _is_stranded(self, failure: Failure) -> bool:
        """Whether skipping a line may be what left an `else` alone or a block empty."""
        kind = self._tokens[failure.position].kind
        return failure.position == failure.line and (kind == "else" or kind in LAYOUT)

    def _next_line(self, failure: Failure) -> int | None:
        """Where to go on after a broken line and its block, if the layout can still be trusted."""
        tokens, position = self._tokens, failure.line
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

    def _run(self, stack: Stack, position: int) -> Failure | None:
        tokens, moves, soft = self._tokens, self._grammar.moves, self._grammar.soft
        line, line_stack = position, stack
        other_readings: list[tuple[int, Stack, str]] = []
        furthest: Failure | None = None
        reading = None
        while True:
            token = tokens[position]
            kind = reading or token.kind
            if not reading and kind in soft:
                if not moves[kind][stack[0]]:
                    kind = "NAME"
                elif moves["NAME"][stack[0]]:
                    kind, other = ("NAME", kind) if self._looks_named(position) else (kind, "NAME")
                    other_readings.append((position, stack, other))
            reading = None

            if shifted := self._shift(stack, kind, token):
                if kind == "$END":
                    self.value = shifted[1]
                    return None
                token.is_name = kind == "NAME"
                stack = shifted
                position += 1
                if kind in ("_NEWLINE", "_INDENT", "_DEDENT"):
                    line, line_stack, furthest = position, stack, None
                    other_readings.clear()
                continue

            if furthest is None or position > furthest.position:
                furthest = Failure(tokens, position, stack, line, line_stack)
            if not other_readings or self._rereads < 0:
                return furthest
            self._rereads -= position - other_readings[-1][0]
            position, stack, reading = other_readings.pop()

    def _looks_named(self, position: int) -> bool:
        """`reset(hero)` and `dice - 1` use names; `reset (hero).grit` and `dice -1` do not."""
        word, following = self._tokens[position : position + 2]
        if following.kind in ("+", "-"):
            return following.end != self._tokens[position + 2].start
        return following.kind in ("(", "[") and following.start == word.end

    def _shift(self, stack: Stack, kind: str, token: Token) -> Stack | None:
        """Reduces as far as the token calls for, then pushes it."""
        moves, rules, passes_up = self._grammar.moves, self._grammar.rules, self._grammar.passes_up
        column = moves.get(kind, self._grammar.no_moves)
        while move := column[stack[0]]:
            if move > 0:
                return (move, token, token.start, token.end, stack)
            onward, length, kept, builder = rules[~move]
            _, value, start, end, stack = stack
            if length == 1 and kept == [0]:
                children = [value]
            else:
                values = [value, None]  # The extra one is for parts left out, at -1.
                while length := length - 1:
                    _, value, start, _, stack = stack
                    values.insert(0, value)
                children = list(map(values.__getitem__, kept))
            if not builder:
                value = children[0]
            elif builder == "splice":
                value = _Splice(children)
            else:
                if _Splice in map(type, children):
                    children = _flattened(children)
                # This skips the Python function behind a named tuple's constructor.
                span = tuple.__new__(Span, (self._source, start, end))
                value = self._build(builder, span, children)

            # Most reductions only lift a value through the levels of precedence.
            below = stack[0]
            state = onward[below]
            while lifted := passes_up.get(column[state]):
                state = lifted[below]
            stack = (state, value, start, end, stack)
            if kind == "$END" and state == self._last_state:
                return stack
        return None
