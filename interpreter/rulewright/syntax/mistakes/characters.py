"""Explains characters that make no token. The lexer goes on after each diagnostic's span."""

import re
import unicodedata

from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.syntax.tokens import brief, continues_name, describe_character

#: Signs from other languages, longest first: what to write, and what can replace the sign as is.
_FOREIGN_SIGNS = {
    "===": ("Write `==`.", "=="),
    "!==": ("Write `!=`.", "!="),
    "&&": ("Write `and`.", "and"),
    "||": ("Write `or`.", "or"),
    "<>": ("Write `!=`.", "!="),
    "=<": ("Write `<=`.", "<="),
    "=>": ("Write `>=` for at least, or `->` before the type of a result.", None),
    "/=": ("Write it out, and say how to round: `x = floor(x / 2)`.", None),
    "**": ("Multiply it out: `x * x`.", None),
    "^": ("Multiply it out: `x * x`.", None),
    "&": ("Write `and`.", "and"),
    "|": ("Write `or`.", "or"),
    "%": ("For a remainder, write `a mod b`. A percentage touches its number: `17%`.", None),
    "!": ("Write `not x`. To explode dice, write `d6!` or `(hero.die)!`, with no space.", None),
    "?": ("Write `a if condition else b`, or `Hero or none` for a value that may be absent.", None),
    ";": ("Put each statement on a line of its own, and commas between items.", None),
    "\\": ("To go on to the next line, put the value in brackets. To divide, write `/`.", None),
    "→": ("Write `->`.", "->"),
    "—": ("Write `-` to subtract, `..` for a range, or `#` before a comment.", None),
}


def stray_character(source: Source, start: int, end: int) -> Diagnostic:
    text, character = source.text, source.text[start]

    def rest_of_line() -> Span:
        line_end = text.find("\n", start, end)
        return Span(source, start, end if line_end < 0 else line_end)

    if character in '"“”„«':
        closer = "»" if character == "«" else '"'
        hint = f"End it with `{closer}` on the same line. Inside a text, `\\n` starts a new line."
        return Diagnostic("unclosed-text", "this text is never closed", rest_of_line(), hint)
    if character in "'‘’`":
        return _single_quote(source, start, end)
    if text.startswith(("//", "/*"), start):
        return _foreign_comment(rest_of_line(), end)
    if colour := re.compile("\x1b\\[[0-9;]*[A-Za-z]").match(text, start, end):
        message = "this is a terminal's colour code, copied along with the text"
        span = Span(source, *colour.span())
        return Diagnostic("bad-character", message, span, "Delete it.", replacement="")
    for sign, (hint, replacement) in _FOREIGN_SIGNS.items():
        if text.startswith(sign, start, end):
            span = Span(source, start, start + len(sign))
            if replacement and replacement.isalpha():
                before, after = text[start - 1 : start], text[span.end : span.end + 1]
                replacement = " " * (before != " ") + replacement + " " * (after != " ")
            message = f"`{sign}` has no meaning here"
            return Diagnostic("syntax", message, span, hint, replacement=replacement)
    return _unknown_character(Span(source, start, start + 1))


def _single_quote(source: Source, start: int, end: int) -> Diagnostic:
    if start and continues_name(source.text[start - 1]):
        hint = 'Use `_` in the name, and put the full wording in a label: `hunters_mark "..."`.'
        span = Span(source, start, start + 1)
        return Diagnostic("bad-name", "a name cannot hold an apostrophe", span, hint)
    message = "a text goes between double quotes"
    quoted = re.compile(r"['‘’`]((?:[^'’`\n]|(?<=\w)['’](?=\w))*)['’`]?")
    found = quoted.match(source.text, start, end)
    inside, span = (found[1], Span(source, *found.span())) if found else ("", Span(source, 0, 1))
    mended = None if '"' in inside or span.text.endswith(inside) else f'"{inside}"'
    hint = f"Write `{brief(mended)}`." if mended else 'Write it like `"this"`.'
    return Diagnostic("bad-text", message, span, hint, replacement=mended)


def _foreign_comment(line: Span, end: int) -> Diagnostic:
    source, start, _ = line
    message = f"`{line.text[:2]}` does not start a comment"
    hint = "Start each line of a comment with `#`."
    if line.text.startswith("/*"):
        close = source.text.find("*/", start, min(end, start + 5_000))
        return Diagnostic(
            "syntax", message, line if close < 0 else line._replace(end=close + 2), hint
        )
    if source.text[source.text.rfind("\n", 0, start) + 1 : start].strip():
        hint += " To divide and round down, write `floor(a / b)`."
        return Diagnostic("syntax", message, line, hint)
    return Diagnostic("syntax", message, line, hint, replacement=f"#{line.text[2:]}")


def _unknown_character(span: Span) -> Diagnostic:
    character = span.text
    described = describe_character(character)
    plain = unicodedata.normalize("NFKC", character)
    category = unicodedata.category(character)
    if character.isdecimal():
        plain = str(unicodedata.decimal(character))
    elif category == "Pd":
        plain = "-"
    elif category == "Zs":
        plain = " "

    if category in ("Cf", "Cc", "Mn", "Lo", "Zl", "Zp"):
        message = f"there is an invisible character here: {described}"
        return Diagnostic("bad-character", message, span, "Delete it.", replacement="")
    message = f"the character `{character}`, {described}, has no meaning outside a text"
    if plain != character and plain.isascii() and category != "No":
        hint = f"Write the plain `{plain}`."
        return Diagnostic("bad-character", message, span, hint, replacement=plain)
    return Diagnostic("bad-character", message, span, "Remove it, or put it between double quotes.")


def glued_number(span: Span) -> Diagnostic:
    """A number that runs into letters: `2W6`, `3x`, `1st_level`."""
    written = brief(span.text)
    if found := re.fullmatch(r"([0-9]+)[wWtTkKдДкК]([0-9]+)", written):
        mended = f"{found[1]}d{found[2]}"
        message = "dice are written with a `d`, in any language"
        return Diagnostic("dice-notation", message, span, f"Write `{mended}`.", replacement=mended)
    if re.fullmatch(r"[0-9]+\.[0-9]+[dD].*", written):
        hint = "Write a whole number, such as `2d6`."
        return Diagnostic("dice-notation", "dice are counted in whole numbers", span, hint)
    if found := re.fullmatch(r"([0-9]+)[dD](\w*)", written):
        hint = f"Write it like `{found[1]}d6`, or `{found[1]}d({found[2] or 'n'})`, with no space."
        return Diagnostic("dice-notation", "these dice have no number of sides", span, hint)
    if found := re.fullmatch(r"([0-9.]+)[xX]([0-9][\w.]*|)", written):
        hint = f"Write `{found[1]} * {found[2] or '...'}`."
        return Diagnostic("syntax", "multiplying is written with `*`", span, hint)
    if re.fullmatch(r"[0-9.]+([eE_][0-9_]+)", written):
        return Diagnostic("syntax", f"`{written}` is not a number", span, "Write plain digits.")
    hint = "Start a name with a letter. To multiply, write the sign: `2 * level`."
    return Diagnostic("bad-name", f"`{written}` is neither a number nor a name", span, hint)
