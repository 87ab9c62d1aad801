"""The one layout of a rule file.

It works on the tokens of a file that parses, not on the tree, so every comment, bracket and line
break stays where the author put it. Only spaces, blank lines and typography change.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rulewright import metering
from rulewright.diagnostics import Source, Span
from rulewright.errors import CheckError
from rulewright.limits import DEFAULT_LIMITS, Limits
from rulewright.syntax.builders.texts import inside_quotes
from rulewright.syntax.lexer import Lexer
from rulewright.syntax.parser import parse_tokens
from rulewright.syntax.tokens import CLOSERS, ENDS_A_VALUE, LAYOUT, TO_PLAIN_SIGNS, Token

_INDENT = "  "
_NO_SPACE_AFTER = {".", "..", "_TOUCHING", "DIE_OF", "MODIFIER_OF", *"([{"}
_NO_SPACE_BEFORE = {".", "..", "_TOUCHING", "MODIFIER", "MODIFIER_OF", *",:)]}"}
_DIVIDES = ("/", "mod")


@dataclass
class _Line:
    """A line of code, or a comment on its own. `column` is where it used to start."""

    number: int
    column: int
    level: int = 0
    code: list[str] = field(default_factory=list)
    comment: str = ""
    starts_declaration: bool = False
    opens_block: bool = False
    in_brackets: bool = False
    closes_bracket: bool = False


def format_source(source: Source, limits: Limits = DEFAULT_LIMITS) -> str:
    """The file in its canonical layout. Raises `CheckError` if it has syntax errors."""
    with metering.request(limits, Span(source, 0, 0), len(source.text)):
        lexer = Lexer(Span(source, 0, len(source.text)), limits, "file")
        _, problems = parse_tokens(lexer)
        if errors := [problem for problem in problems if problem.severity == "error"]:
            raise CheckError(errors)

        by_number = {line.number: line for run in lexer.runs for line in _code_lines(source, run)}
        for comment in lexer.comments:
            line = by_number.setdefault(comment.line, _Line(comment.line, comment.column))
            line.comment = comment.text.rstrip()
        lines = [by_number[number] for number in sorted(by_number)]
        _indent_comments(lines)
        return "".join(_written(lines))


def _code_lines(source: Source, run: list[Token]) -> list[_Line]:
    lines: list[_Line] = []
    block_level = 0
    bracket_levels: list[int] = []
    previous = ""
    for position, token in enumerate(run):
        if token.kind in LAYOUT:
            block_level += (token.kind == "_INDENT") - (token.kind == "_DEDENT")
            lines[-1].opens_block |= token.kind == "_INDENT"
            previous = ""
            continue
        closes = token.kind in CLOSERS.values()
        number, column = source.position(token.start)
        if not lines or number != lines[-1].number:
            level = bracket_levels[-1] + (not closes) if bracket_levels else block_level
            line = _Line(number, column, level, starts_declaration=not lines)
            line.in_brackets, line.closes_bracket = bool(bracket_levels), closes
            lines.append(line)
        elif _takes_space(run, position, previous):
            lines[-1].code.append(" ")
        lines[-1].code.append(_spelling(source, token))

        if token.kind in CLOSERS:
            bracket_levels.append(lines[-1].level)
        elif closes:
            bracket_levels.pop()
        is_sign = token.kind in ("+", "-") and previous not in ENDS_A_VALUE
        is_value = token.is_name or token.kind == "LABEL"
        previous = "sign" if is_sign else "NAME" if is_value else token.kind
    return lines


def _takes_space(run: list[Token], position: int, previous: str) -> bool:
    kind = run[position].kind
    if previous == "sign" or previous in _NO_SPACE_AFTER or kind in _NO_SPACE_BEFORE:
        return False
    if kind in ("(", "["):
        # Closing up `d (x)` would make dice of it, and a label is not called.
        return previous not in ENDS_A_VALUE - {"TEXT"} or run[position - 1].text in ("d", "D")
    return not (_is_fraction_bar(run, position) or _is_fraction_bar(run, position - 1))


def _is_fraction_bar(run: list[Token], position: int) -> bool:
    """`7/12` reads as one number, unless another division would make that untrue."""
    return (
        run[position].kind == "/"
        and run[position - 1].text.isdigit()
        and run[position + 1].text.isdigit()
        and run[position - 2].kind not in _DIVIDES
        and run[position + 2].kind != "/"
    )


def _spelling(source: Source, token: Token) -> str:
    if token.kind in ("DIE", "DIE_OF"):
        return token.text.lower().replace("f", "F")
    if token.kind in ("MODIFIER", "MODIFIER_OF"):
        return token.text.lower().translate(TO_PLAIN_SIGNS)
    if token.kind == "LABEL":
        return f"[{token.text[1:-1].strip()}]"
    if token.kind != "TEXT" or token.text[0] == '"':
        return token.text
    inside = inside_quotes(Span(source, token.start, token.end)).text
    if '"' in inside and "{" in inside:
        return token.text  # A quote inside a hole has no plain spelling.
    return '"' + re.sub(r'(\\.)|"', lambda found: found[1] or '\\"', inside) + '"'


def _indent_comments(lines: list[_Line]) -> None:
    """A comment goes with the code below it, unless it is indented as the end of a block above."""
    columns: dict[int, int] = {}
    waiting: list[_Line] = []
    for line in [*lines, _Line(0, 1, code=[""])]:
        if not line.code:
            waiting.append(line)
            continue
        least = line.level + line.closes_bracket
        ceiling = max(columns, default=0)
        for comment in waiting:
            enclosing = [level for level, column in columns.items() if column <= comment.column]
            ends_block = comment.column > line.column and not line.in_brackets
            deepest = max(enclosing, default=0) if ends_block else 0
            comment.level = ceiling = max(least, min(deepest, ceiling))
        waiting = []
        if not line.in_brackets:
            columns = {level: column for level, column in columns.items() if level < line.level}
            columns[line.level] = line.column


def _written(lines: list[_Line]) -> Iterator[str]:
    set_apart = _lines_set_apart(lines)
    above = None
    for line in lines:
        had_blank = above and line.number > above.number + 1 and not above.opens_block
        if above and (had_blank or line.number in set_apart):
            yield "\n"
        parts = filter(None, ["".join(line.code), line.comment])
        yield f"{_INDENT * line.level}{'  '.join(parts)}\n"
        above = line


def _lines_set_apart(lines: list[_Line]) -> set[int]:
    """A declaration with a block has a blank line on each side, outside its comments."""
    firsts: list[int] = []
    has_block: list[bool] = []
    for position, line in enumerate(lines):
        if line.starts_declaration:
            first = position
            while first and not lines[first - 1].code and not lines[first - 1].level:
                first -= 1
            firsts.append(lines[first].number)
            has_block.append(False)
        if line.opens_block:
            has_block[-1] = True
    return {firsts[n] for n in range(1, len(firsts)) if has_block[n] or has_block[n - 1]}
