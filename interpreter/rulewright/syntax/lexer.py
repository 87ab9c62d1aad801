"""Cuts a text into the grammar's terminals, in one pass.

Mistakes become "ERROR" tokens, so the parser meets them in order and the pass goes on. Tokens
come in runs, one for each top-level declaration, each closed by "$END". Layout tokens are empty
and sit where the last real token ended, so that no span takes in a comment or a blank line.
"""

import re
import unicodedata
from functools import cache
from typing import Literal, NamedTuple

from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.limits import Limits
from rulewright.rolling.modifiers import NEEDS_A_COUNT
from rulewright.syntax.grammar import grammar
from rulewright.syntax.tokens import (
    CLOSERS,
    ENDS_A_VALUE,
    PLAIN_SIGNS,
    SPACES,
    Token,
    ascii_end,
    brief,
    continues_name,
    name_end,
    over_limit,
    too_many_mistakes,
)

_WORDS = re.compile(r'\[\s*[^\W\d][^#"]*')
Mode = Literal["file", "statement", "query", "hole"]

_MOST_ERRORS = 10_000
_INFIX_WORDS = frozenset(
    {"and", "or", "if", "else", "for", "in", "not", "is", "has", "mod", "where"}
    | {"sorted", "by", "descending", "from", "default", "of"}
)


class _Patterns(NamedTuple):
    token: re.Pattern[str]
    modifier: re.Pattern[str]
    label: re.Pattern[str]


@cache
def _patterns() -> _Patterns:
    terminals = grammar().patterns
    signs = sorted(grammar().signs, key=len, reverse=True)

    def named(*names: str) -> str:
        return "|".join(f"(?P<{name}>{terminals[name]})" for name in names)

    # The commonest come first. A word that starts with a `d` may be dice.
    token = (
        f"[{SPACES}]*(?:(?P<word>(?!{terminals['DIE']}|{terminals['DIE_OF']})[A-Za-z_]\\w*)"
        f"|(?P<sign>(?!//|/\\*|/=|\\*\\*|=[<>]|[=!]==|<>)(?:{'|'.join(map(re.escape, signs))}))"
        f"|(?P<newline>\\n)|{named('DIE', 'DIE_OF', 'NUMBER', 'TEXT')}"
        r"|(?P<comment>#.*)|(?P<other>.)|(?P<end>\Z))"
    )
    return _Patterns(
        re.compile(token, re.ASCII),
        re.compile(named("MODIFIER_OF", "MODIFIER"), re.ASCII),
        re.compile(f"[{SPACES}]*({grammar().patterns['LABEL']})"),
    )


class _Bracket(NamedTuple):
    token: Token
    in_dice: bool
    errors_before: int


class Lexer:
    def __init__(self, span: Span, limits: Limits, mode: Mode) -> None:
        self.source: Source = span.source
        self.runs: list[list[Token]] = []
        self.comments: list[Span] = []
        #: The `##` lines above a token, by where the token starts.
        self.documentation: dict[int, str] = {}
        #: Mistakes that spoil no declaration.
        self.problems: list[Diagnostic] = []

        self._text = span.source.text
        self._end = span.end
        self.limits = limits
        self._mode = mode
        self._keywords = grammar().keywords
        self._tokens: list[Token] = []
        self._brackets: list[_Bracket] = []
        self._indents: list[int] = []
        self._indent_with_tabs: bool | None = None
        self._mixed_indents: Diagnostic | None = None
        self._fenced = False
        self._errors = 0
        #: For each depth of brackets, the signs so far in the sum being read.
        self._sums: dict[int, int] = {}
        self._scan(span.start)

    def _scan(self, position: int) -> None:
        text, end, match = self._text, self._end, _patterns().token.match
        line_start: int | None = position
        documentation: list[str] = []
        while found := match(text, position, end):
            kind = found.lastgroup or "end"
            start, position = found.span(kind)
            if kind == "end":
                break
            if self._errors > _MOST_ERRORS:
                self.problems.append(too_many_mistakes(self._span(start, position)))
                break
            if kind == "newline":
                line_start = position
                continue
            if kind == "comment":
                self.comments.append(Span(self.source, start, position))
                comment = found[kind]
                if line_start is not None and comment[:2] == "##" and comment[2:3] != "#":
                    documentation.append(comment[2:].strip())
                continue
            if line_start is not None:
                if self._mode == "file" and text.startswith(("```", "~~~"), start):
                    position = self._fence(start)
                    continue
                if self._mode in ("file", "statement"):
                    self._begin_line(line_start, start)
                if documentation:
                    self.documentation[start] = "\n".join(documentation)
                    documentation = []
                line_start = None

            if kind == "word":
                position = self._word(start, position)
            elif kind == "sign":
                position = self._sign(found[kind], start, position)
            elif kind == "TEXT":
                self._add(kind, start, position)
            elif kind == "NUMBER":
                position = self._number(start, position)
            elif kind == "other":
                position = self._other(start)
            else:
                position = self._die(kind, start, position)
        self._end_run()

    def _add(self, kind: str, start: int, end: int) -> None:
        self._tokens.append(Token(kind, self._text[start:end], start, end))

    def _fail(self, problem: Diagnostic) -> int:
        self._errors += 1
        self._tokens.append(Token("ERROR", "", problem.span.start, problem.span.end, problem))
        return problem.span.end

    def _span(self, start: int, end: int) -> Span:
        return Span(self.source, start, end)

    def _peek(self, position: int) -> str:
        return self._text[position] if position < self._end else ""

    def _line_end(self, position: int) -> int:
        end = self._text.find("\n", position, self._end)
        return end if end >= 0 else self._end

    def _follows(self, *kinds: str) -> bool:
        return bool(self._tokens) and self._tokens[-1].kind in kinds

    # Words, numbers and signs

    def _word(self, start: int, end: int) -> int:
        """Reads the word at `start`, whose ASCII letters run as far as `end`."""
        text = self._text
        kind, word = "NAME", text[start:end]
        if text[end : end + 1] > "\x7f":
            end = name_end(text, end, self._end)
            word = unicodedata.normalize("NFC", text[start:end])
        if word in self._keywords:
            if not self._follows("."):
                kind = word
                self._sums[len(self._brackets)] = 0
        elif word in ("True", "False", "TRUE", "FALSE") and not self._follows("."):
            message, mended = "keywords are written in lower case", word.lower()
            span, hint = self._span(start, end), f"Write `{mended}`."
            return self._fail(Diagnostic("keyword", message, span, hint, replacement=mended))
        self._tokens.append(Token(kind, word, start, end))
        return end

    def _number(self, start: int, end: int) -> int:
        if continues_name(self._peek(end)) and self._text[end - 1] != "%":
            from rulewright.syntax.mistakes.characters import glued_number

            return self._fail(glued_number(self._span(start, name_end(self._text, end, self._end))))
        self._add("NUMBER", start, end)
        return self._label(end)

    def _other(self, start: int) -> int:
        character = self._text[start]
        if sign := PLAIN_SIGNS.get(character):
            if (longer := sign + self._peek(start + 1)) in ("-=", "*=", "->"):
                return self._sign(longer, start, start + 2)
            return self._sign(sign, start, start + 1)
        if character.isidentifier() and continues_name(character):
            return self._word(start, start)
        from rulewright.syntax.mistakes.characters import stray_character

        return self._fail(stray_character(self.source, start, self._end))

    def _sign(self, sign: str, start: int, end: int) -> int:
        if sign in ")]}":
            return self._close(sign, start)
        token = Token(sign, sign, start, end)
        if sign in CLOSERS:
            in_dice = sign == "{" or self._follows("DIE_OF", "MODIFIER_OF")
            self._brackets.append(_Bracket(token, in_dice, self._errors))
            if len(self._brackets) == (most := self.limits.nested_brackets) + 1:
                message = f"brackets are nested more than {most} deep here"
                hint = "Work out a part first, with `let`."
                self._fail(over_limit("nested_brackets", message, hint, self._span(start, end)))
                return self._line_end(start)
        if self._lengthens_sum(sign) >= (most := self.limits.terms):
            message, hint = f"this has more than {most:,} terms", "Work it out in parts."
            self._fail(over_limit("terms", message, hint, self._span(start, end)))
            return self._line_end(start)
        self._tokens.append(token)
        return end

    def _lengthens_sum(self, sign: str) -> int:
        """Counts here what the parser would, so that a sum of megabytes is refused at once."""
        depth = len(self._brackets)
        if sign in ("+", "-"):
            self._sums[depth] = self._sums.get(depth, 0) + self._follows(*ENDS_A_VALUE)
        elif sign not in ("*", "/", "."):
            self._sums[depth] = 0
        return self._sums.get(depth, 0)

    def _close(self, sign: str, start: int) -> int:
        end = start + 1
        if not self._brackets:
            message = f"this `{sign}` closes nothing"
            hint = "Remove it, or add the bracket that opens it."
            return self._fail(Diagnostic("unclosed-bracket", message, self._span(start, end), hint))
        opener, in_dice, _ = self._brackets.pop()
        if (wanted := CLOSERS[opener.kind]) != sign:
            message = f"a `{opener.kind}` is still open here, and `{sign}` does not close it"
            hint = f"Close it with `{wanted}`."
            return self._fail(Diagnostic("unclosed-bracket", message, self._span(start, end), hint))
        self._add(sign, start, end)
        if in_dice:
            return self._modifiers(end)
        return self._after_group(end) if sign == ")" else end

    def _abandon_brackets(self) -> None:
        opener, _, errors_before = self._brackets[-1]
        # A mistake inside the brackets, such as an unclosed quote, may have hidden their end.
        if errors_before == self._errors:
            opener.problem = Diagnostic(
                "unclosed-bracket",
                f"this `{opener.kind}` is never closed",
                self._span(opener.start, opener.end),
                f"Add the `{CLOSERS[opener.kind]}` that ends it.",
            )
            opener.kind = "ERROR"
        self._brackets.clear()

    # Dice

    def _die(self, kind: str, start: int, end: int) -> int:
        counted = self._follows("_TOUCHING")
        if self._text[start] in "dD" and (
            self._follows(".") or self._runs_into_name(start, end, counted)
        ):
            return self._word(start, ascii_end(self._text, start, self._end))
        self._add(kind, start, end)
        return self._modifiers(end) if kind == "DIE" else end

    def _runs_into_name(self, start: int, position: int, counted: bool) -> bool:
        """Whether what starts like dice, or like their modifiers, is a name such as `d6_bonus`."""
        word_end = name_end(self._text, start, self._end)
        while position < word_end:
            found = _patterns().modifier.match(self._text, position, self._end)
            if not found or (not counted and NEEDS_A_COUNT.match(found[0])):
                return True
            position = found.end()
        return False

    def _after_group(self, position: int) -> int:
        """Reads the `d6` of `(n)d6` or the `!` of `(hero.die)!`."""
        following = self._peek(position)
        if not (following.isalpha() or following == "!"):
            return position
        found = _patterns().token.match(self._text, position, self._end)
        if found and found.lastgroup in ("DIE", "DIE_OF"):
            self._add("_TOUCHING", position, position)
            return position
        if self._text.startswith("!=", position) or self._runs_into_name(position, position, True):
            return position
        return self._modifiers(position)

    def _modifiers(self, position: int) -> int:
        while found := _patterns().modifier.match(self._text, position, self._end):
            if found[0] == "!" and self._peek(position + 1) == "=":
                break
            self._add(found.lastgroup or "", position, found.end())
            position = found.end()
            if found.lastgroup == "MODIFIER_OF":
                return position
        if continues_name(self._peek(position)):
            span = self._span(position, name_end(self._text, position, self._end))
            hint = (
                "Dice take `kh`, `kl`, `dh`, `dl`, `!`, `!!`, `!p`, `xo`, `ro`, `rr`, `min`, "
                "`max`, `cs` and `df`. Put a space before anything else."
            )
            message = f"`{brief(span.text)}` is not something that dice can do"
            return self._fail(Diagnostic("dice-notation", message, span, hint))
        return self._label(position)

    def _label(self, position: int) -> int:
        found = _patterns().label.match(self._text, position, self._end)
        # In a file, `3d6[1]` is a slip for one of the dice, and must not pass for a label.
        if found and (self._mode in ("query", "statement") or _WORDS.fullmatch(found[1])):
            self._add("LABEL", *found.span(1))
            return found.end()
        return position

    # Layout

    def _layout(self, kind: str) -> None:
        place = self._tokens[-1].end if self._tokens else self._end
        self._tokens.append(Token(kind, "", place, place))
        self._sums.clear()

    def _begin_line(self, line_start: int, start: int) -> None:
        width = start - line_start
        if not self._indents:
            self._indents.append(width)
            if width and self._mode == "file":
                message = "the first line is indented, as if the text was pasted with a margin"
                hint = "Move the text left, so that each declaration starts its line."
                span = self._span(line_start, start)
                self.problems.append(Diagnostic("indentation", message, span, hint))
            return
        at_margin = width <= self._indents[0] and self._mode == "file"
        if self._brackets and not (at_margin and self._opens_declaration(start)):
            return
        if not at_margin:
            self._layout("_NEWLINE")
            self._indent(self._span(line_start, start))
        elif len(self._tokens) == 2 and self._tokens[0].kind == "assumed" and not self._brackets:
            self._layout("_NEWLINE")
        else:
            self._end_run()
            self._indents[0] = width

    def _opens_declaration(self, start: int) -> bool:
        """Whether a line inside brackets is the next declaration, not an item such as `rule,`."""
        titled = r'(?:ruleset|use|test|assumed) +["“«]'
        found = re.compile(rf"{titled}|([a-zA-Z]+) +([^\W\d]\w*)").match(self._text, start)
        continuing = grammar().keywords - grammar().declaration_words
        return bool(found and found[1] not in continuing and found[2] not in _INFIX_WORDS)

    def _indent(self, margin: Span) -> None:
        indents, width = self._indents, margin.end - margin.start
        if self._mixes_tabs(margin.text[indents[0] :]):
            # One report stands for the whole file, as one command in an editor mends it.
            self._mixed_indents = self._mixed_indents or Diagnostic(
                "indentation",
                "tabs and spaces are mixed in the indentation",
                margin,
                "Indent the whole file with spaces, or the whole file with tabs.",
            )
            self._fail(self._mixed_indents)
        elif width > indents[-1]:
            indents.append(width)
            self._layout("_INDENT")
            # A declaration's own body is not nested in anything.
            if len(indents) - 2 == (most := self.limits.nested_blocks) + 1:
                message = f"blocks are nested more than {most} deep here"
                hint = "Move the inner part to a function or an action."
                self._fail(over_limit("nested_blocks", message, hint, margin))
        elif width in indents:
            while width < indents[-1]:
                indents.pop()
                self._layout("_DEDENT")
        else:
            message = "this line does not line up with any block above it"
            hint = "Indent it exactly as far as the other lines of its block."
            self._fail(Diagnostic("indentation", message, margin, hint))

    def _mixes_tabs(self, margin: str) -> bool:
        if margin and self._indent_with_tabs is None:
            self._indent_with_tabs = margin[0] == "\t"
        return margin.count("\t") != (len(margin) if self._indent_with_tabs else 0)

    def _fence(self, start: int) -> int:
        span = self._span(start, self._line_end(start))
        if not self._fenced:
            message = "this line is a Markdown fence, which is not part of the rules"
            hint = f"Remove the lines that start with {span.text[:3]}."
            self.problems.append(Diagnostic("markdown-fence", message, span, hint, replacement=""))
        self._fenced = not self._fenced
        return span.end

    def _end_run(self) -> None:
        if self._brackets:
            self._abandon_brackets()
        if self._mode == "file" and not self._tokens:
            return
        if self._mode in ("file", "statement"):
            self._layout("_NEWLINE")
        while len(self._indents) > 1:
            self._indents.pop()
            self._layout("_DEDENT")
        self._layout("$END")
        self.runs.append(self._tokens)
        self._tokens = []
