"""Explains why a line does not parse, in a game designer's words.

Each guess looks for one mistake that people really make; the first that fits is reported. Where
none does, the message says what could have come next, and the hint shows a sound line of that kind.
"""

import re
from collections.abc import Callable

from rulewright.diagnostics import Diagnostic, Source, Span, closest
from rulewright.syntax.driver import Failure
from rulewright.syntax.grammar import grammar
from rulewright.syntax.samples import FOREIGN_WORDS, SAMPLES
from rulewright.syntax.tokens import LAYOUT, TO_PLAIN_SIGNS, Token, brief

_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")
_ARITHMETIC = ("+", "-", "*", "/", "mod")
_DICE = ("DIE", "DIE_OF", "MODIFIER")
_NOTHING = Token("", "", 0, 0)


class _Scene:
    """The token that does not fit, and what stands around it."""

    def __init__(self, source: Source, failure: Failure, start: str) -> None:
        tokens, position = failure.tokens, failure.position
        self.source = source
        self.is_query = start == "query"
        self.expects = failure.expects
        self.line_expects = failure.line_expects
        self.token = tokens[position]
        self.before = tokens[failure.line : position]
        self.previous = tokens[position - 1] if position else _NOTHING
        self.following = tokens[min(position + 1, len(tokens) - 1)]
        self.first = tokens[failure.line]
        end = position
        while tokens[end].kind not in LAYOUT:
            end += 1
        self.line = tokens[failure.line : end]
        self.opens_block = [token.kind for token in tokens[end : end + 2]][1:] == ["_INDENT"]
        self.above = tokens[max(0, failure.line - 2) : failure.line]
        self.at_end = self.token.kind in LAYOUT
        self.in_rows = self.line_expects("otherwise") and not self.has(":")

    def has(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self.before)

    def span(self, first: Token | None = None, last: Token | None = None) -> Span:
        first = first or self.token
        return Span(self.source, first.start, (last or first).end)

    def report(
        self,
        message: str,
        hint: str,
        span: Span | None = None,
        replacement: str | None = None,
        code: str = "syntax",
    ) -> Diagnostic:
        return Diagnostic(code, message, span or self.span(), hint, "error", replacement)

    def respell(self, message: str, span: Span, mended: str, code: str = "syntax") -> Diagnostic:
        return self.report(message, f"Write `{brief(mended)}`.", span, mended, code)


def explain(source: Source, failure: Failure, start: str) -> Diagnostic:
    scene = _Scene(source, failure, start)
    if scene.token.problem:
        return scene.token.problem
    for guess in _GUESSES:
        if found := guess(scene):
            return found
    return _what_was_expected(scene)


def _is_word(token: Token) -> bool:
    return token.kind == "NAME" or token.kind in grammar().soft


def _layout(scene: _Scene) -> Diagnostic | None:
    if scene.token.kind == "_INDENT":
        hint = "Line it up with the line above, or end that line with `:` if it opens a block."
        message = "This line is indented, but the line above opens no block."
        return scene.report(message, hint, scene.span(scene.following), code="indentation")
    if scene.expects("_INDENT") and scene.above:
        message = "Nothing is indented under this `:`."
        hint = "Indent the lines that belong to it by two more spaces."
        return scene.report(message, hint, scene.span(scene.above[0]), code="indentation")
    if scene.at_end and scene.before and scene.expects(":") and not scene.expects("_NEWLINE"):
        if scene.opens_block or not (scene.in_rows or scene.expects("=") or scene.has("let")):
            if scene.opens_block or scene.first.kind in ("if", "else", "for", "while"):
                return scene.report(
                    "A `:` is missing at the end of this line.",
                    "A line that opens a block ends with `:`.",
                    replacement=":",
                    code="missing-colon",
                )
    return None


def _row(scene: _Scene) -> Diagnostic | None:
    """`15+`, `6-8` and `>= 15` where a band or a row starts."""
    if not scene.in_rows or not scene.line:
        return None
    commas = [place for place, token in enumerate(scene.before) if token.kind == ","]
    tokens = scene.line[commas[-1] + 1 if commas else 0 :]
    length = next((n for n, token in enumerate(tokens) if token.kind in (":", ",")), len(tokens))
    if not length:
        return None
    span = scene.span(tokens[0], tokens[length - 1])
    written = " ".join(brief(span.text).translate(TO_PLAIN_SIGNS).split())
    number = r" ?(-?[0-9]+) ?"
    spellings = {
        rf"{number}(?:\+|\.\.|(?:or|and) (?:higher|above|over|up|greater|better))": "{} or more",
        rf"{number}(?:-|(?:or|and) (?:lower|below|under|fewer|worse))": "{} or less",
        rf"{number}(?:-|to|\.\.\.){number}": "{}..{}",
        rf">={number}": "{} or more",
        rf"(?:<=|\.\.){number}": "{} or less",
        r"else|default|\*|_": "otherwise",
    }
    message = f"`{written}` is not how a band or a row is written."
    for pattern, spelling in spellings.items():
        if found := re.fullmatch(pattern, written):
            return scene.respell(message, span, spelling.format(*found.groups()), "bad-range")
    if found := re.fullmatch(f"([<>]){number}", written):
        value = int(found[2])
        mended = f"{value + 1} or more" if found[1] == ">" else f"{value - 1} or less"
        return scene.respell(message, span, mended, "bad-range")
    hint = "Start the line with `7:`, `7..9:`, `10 or more:`, `6 or less:` or `otherwise:`."
    if scene.at_end or scene.expects(":"):
        return scene.report("A `:` is missing after the range.", hint, code="missing-colon")
    return scene.report(message, hint, span, code="bad-range")


def _else(scene: _Scene) -> Diagnostic | None:
    if scene.token.kind == "else" and not scene.before and not scene.is_query:
        hint = "Put it right after the block of its `if`, indented as far as that `if`."
        return scene.report("This `else` has no `if`.", hint)
    if scene.previous.kind == "else" and scene.expects("if") and scene.expects(":"):
        return scene.report("`else` takes no condition.", "Write `else:` or `else if CONDITION:`.")
    if scene.token.kind == ":" and scene.expects("else") and scene.has("if"):
        return None
    if scene.expects("else") and not scene.expects("_NEWLINE") and scene.has("if"):
        if scene.at_end or scene.token.kind in (")", ","):
            hint = "Write `a if CONDITION else b`, or put `if CONDITION:` before the statement."
            return scene.report("This `if` needs an `else`.", hint)
    return None


def _reserved_word(scene: _Scene) -> Diagnostic | None:
    reserved, token, previous = grammar().reserved, scene.token, scene.previous
    word = None
    if token.kind in reserved and scene.expects("NAME"):
        if not scene.expects("NUMBER") or scene.following.kind in ("=", ".", "+=", "-=", ":"):
            word = token
    if previous.kind in reserved and token.kind in ("=", ".", "+=", "-=", "*="):
        word = previous
    if previous.kind == "roll" and not scene.expects("_NEWLINE") and scene.expects("NUMBER"):
        if scene.at_end or token.kind in (*_COMPARISONS, "+", "*", "/", ")", ","):
            hint = "Write `roll 2d6`. It cannot be a name: use another, such as `rolled`."
            message = "`roll` is a reserved word, and needs dice after it."
            return scene.report(message, hint, scene.span(previous), code="reserved-word")
    if word:
        message = f"`{word.text}` is a reserved word, so it cannot be a name."
        hint = f"Choose another name, such as `{word.text}_value` or `{word.text.title()}`."
        return scene.report(message, hint, scene.span(word), code="reserved-word")
    if token.kind in ("DIE", "DIE_OF") and scene.expects("NAME") and token.text[0] in "dD":
        message = f"`{brief(token.text)}` reads as dice, so it cannot be a name."
        hint = f"Choose another name, such as `{brief(token.text)}_die`."
        return scene.report(message, hint, code="reserved-word")
    return None


def _brackets_needed(scene: _Scene) -> Diagnostic | None:
    token = scene.token
    if token.kind not in ("roll", "choose", "not") or not scene.expects("("):
        return None
    if not scene.expects("NUMBER"):
        return None
    hint = {
        "roll": "Write `might - (roll d20)` or `(roll d6) + (roll d8)`, or roll once: `roll d6 + d8`.",
        "choose": "Write `(choose from ...)`, or name it first: `let pick = choose from ...`.",
        "not": "Write `(not x)`, or `!=` for a difference.",
    }[token.kind]
    message = f"`{token.text}` needs brackets here, to show how far it reaches."
    return scene.report(message, hint, code="needs-brackets")


def _spaced_dice(scene: _Scene) -> Diagnostic | None:
    token, previous, following = scene.token, scene.previous, scene.following
    message = "Dice are written with no spaces."
    last = None
    if previous.kind == "NUMBER":
        if token.text in ("d", "D") and following.kind == "NUMBER":
            last = following
        elif token.kind in ("DIE", "DIE_OF") and token.text[0] in "dD":
            last = token
    elif previous.text in ("d", "D") and token.kind == "NUMBER":
        last = token
    elif previous.kind in _DICE and token.kind == "NAME":
        if re.fullmatch(r"(?i)(k[hl]?|d[hlf]|ro|rr|cs|min|max)[0-9]*", token.text):
            last = token
    if last:
        span = scene.span(previous, last)
        return scene.respell(message, span, "".join(span.text.split()), "dice-notation")
    if token.kind in ("DIE", "DIE_OF") and token.text[0] in "dD":
        if previous.kind == ")" or _is_word(previous):
            hint = "Put the count in brackets that touch the dice: `(size)d6`."
            return scene.report("These dice have a count apart from them.", hint, code="dice-notation")
    return None


def _sign(scene: _Scene) -> Diagnostic | None:
    token, previous, following = scene.token, scene.previous, scene.following
    touches = previous.end == token.start and token.end == following.start
    if token.kind == "," and previous.kind == following.kind == "NUMBER" and touches:
        span = scene.span(previous, following)
        message = "A number takes a decimal point, and no comma."
        if len(following.text) == 3:
            hint = f"Write `{brief(span.text).replace(',', '')}` or `{brief(span.text).replace(',', '.')}`."
            return scene.report(message, hint, span)
        return scene.respell(message, span, span.text.replace(",", "."))
    if token.kind == "." and previous.kind == "..":
        return scene.respell("A range has two dots.", scene.span(previous, token), "..", "bad-range")
    if token.kind == "." and following.kind == "NUMBER":
        span = scene.span(token, following)
        return scene.respell("A number starts with a digit.", span, f"0{span.text}")
    if previous.kind == "NUMBER" and previous.text.endswith("%") and token.kind == "NUMBER":
        return scene.report("`%` marks a percentage.", "For a remainder, write `a mod b`.")
    if token.kind == "=" and scene.expects("==") and not scene.expects("..") | scene.has("let"):
        return scene.respell("`=` gives a value; `==` compares two.", scene.span(), "==")
    if token.kind == "=" and scene.expects("==") and scene.first.kind not in ("stat", "track"):
        if scene.has(*_DICE) and previous.end == token.start:
            hint = "Write `==` to compare the total, or `cs=` to count dice: `6d6cs=6`."
            return scene.report("`=` gives a value, and cannot follow dice.", hint)
        return scene.respell("`=` gives a value; `==` compares two.", scene.span(), "==")
    if token.kind in ("==", ":") and scene.expects("=") and not scene.expects("=="):
        return scene.respell("A value is given with `=`.", scene.span(), "=" if token.kind == "==" else " =")
    if token.kind in _COMPARISONS and scene.has(*_COMPARISONS) and scene.expects("and"):
        hint = "Write `1 < x and x < 5`, or `x in 2..4`."
        return scene.report("Comparisons cannot be chained.", hint)
    if previous.kind == "is" and scene.expects("about"):
        hint = "To compare values, write `==`. `is` takes a kind, `none` or `about`."
        return scene.report("`is` does not compare values.", hint, scene.span(previous))
    if previous.kind in ("+", "-") and token.kind in LAYOUT | {"+"} and len(scene.before) > 1:
        if token.kind == "+" or scene.before[-2].kind == "-":
            return scene.report("A sign is doubled.", "Write `x += 1` or `x -= 1`.")
    if token.kind == "+" and scene.expects("NUMBER") and following.kind == "NUMBER":
        return scene.report("A number above zero takes no sign.", "Remove the `+`.", replacement="")
    if token.text in ("x", "X") and scene.expects("*") and following.kind in ("NUMBER", "DIE"):
        return scene.respell("Multiplying is written with `*`.", scene.span(), "*")
    return None


def _range(scene: _Scene) -> Diagnostic | None:
    if scene.first.kind in ("stat", "track", "secret") and scene.has(":") and not scene.has("="):
        if scene.expects("..") and not scene.expects("_NEWLINE"):
            hint = f"Write it like `{SAMPLES['track' if scene.has('track') else 'stat']}`."
            return scene.report("A range is written `LOW..HIGH`.", hint, code="bad-range")
    return None


def _keyword(scene: _Scene) -> Diagnostic | None:
    """A keyword in capitals, misspelt or from another language: the line's first word, or here."""
    suspects: list[tuple[Token, Callable[[str], bool]]] = [(scene.token, scene.expects)]
    if _is_word(scene.first) and (scene.first.kind == "NAME" or not scene.line_expects(scene.first.kind)):
        suspects.insert(0 if len(scene.before) == 1 else 1, (scene.first, scene.line_expects))
    for token, expects in suspects:
        if not _is_word(token):
            continue
        span, word = scene.span(token), token.text.lower()
        if word != token.text and word in grammar().keywords and expects(word):
            return scene.respell("Keywords are written in lower case.", span, word, "keyword")
        known, hint = FOREIGN_WORDS.get(word, (None, ""))
        if known is not None and (not known or known == "else if" or expects(known)):
            message = f"`{token.text}` is not a keyword."
            return scene.report(message, hint or f"Write `{known}`.", span, known or None, "keyword")
        if token.kind == "NAME" and len(word) > 1:
            if match := closest(word, sorted(filter(expects, grammar().keywords))):
                if token is scene.first or not _is_word(scene.previous) or len(match) > 3 or word[0] == match[0]:
                    message = f"`{brief(token.text)}` is not a keyword."
                    return scene.report(message, f"Did you mean `{match}`?", span, match, "keyword")
    previous = scene.previous
    if previous.kind == "NAME" and previous.text.lower() in grammar().reserved:
        message = "Keywords are written in lower case."
        return scene.respell(message, scene.span(previous), previous.text.lower(), "keyword")
    if previous.kind == "NAME" and closest(previous.text, ["roll"]) and scene.token.kind in _DICE:
        message = f"`{previous.text}` is not a keyword."
        return scene.report(message, "Did you mean `roll`?", scene.span(previous), "roll", "keyword")
    return None


def _split_name(scene: _Scene) -> Diagnostic | None:
    token, previous, following = scene.token, scene.previous, scene.following
    if not (_is_word(previous) and previous.is_name) or scene.expects("*"):
        return None
    if token.kind == "-" and _is_word(following) and previous.end + 1 == following.start:
        start, what = scene.line.index(previous), "hyphens"
    elif token.kind == "NAME" and (following.kind != "=" or not scene.expects(":") or scene.expects("=")):
        start, what = scene.line.index(previous), "spaces"
    else:
        return None
    words = [previous]
    for later in scene.line[start + 1 :]:
        if later.kind == "NAME" or later is following and token.kind == "-":
            words.append(later)
        elif later.kind != "-":
            break
    span = scene.span(previous, words[-1])
    mended = "_".join(word.text for word in words)
    hint = f"Write `{brief(mended)}`."
    if scene.expects("TEXT"):
        hint += f' A label can follow it: `{brief(mended)} "{brief(span.text)}"`.'
    if scene.expects(",") and what == "spaces":
        hint += " Between two names, put a comma."
    elif scene.expects(":") and what == "spaces":
        hint += " Before a type, put `:`."
    return scene.report(f"A name cannot hold {what}.", hint, span, mended, "bad-name")


def _misplaced_line(scene: _Scene) -> Diagnostic | None:
    word = scene.first
    is_declaration = word.kind in grammar().declaration_words and len(scene.before) < 2
    if is_declaration and not scene.line_expects(word.kind) and len(scene.line) > 1:
        hint = "Declare it in a rule file, at the start of a line with no indentation."
        return scene.report(f"`{word.text}` cannot be declared here.", hint, scene.span(word))
    if scene.before or scene.at_end or scene.line_expects("NUMBER"):
        return None
    message = f"A line here cannot start with `{brief(scene.span().text)}`."
    words = ", ".join(f"`{w}`" for w in sorted(filter(scene.line_expects, grammar().keywords)))
    if scene.line_expects("ruleset"):
        hint = (
            "At the margin, a line declares something: `kind`, `action`, `ability`, `option`, "
            "`table`, `test`... Indent a line that belongs to a block, and start a note with `#`."
        )
    elif scene.line_expects("effect"):
        hint = f"What an ability does goes under `effect:`. Its own lines start with {words}."
    elif scene.line_expects("stat"):
        hint = f"Write it like `{SAMPLES['stat']}`. A kind's lines start with {words}."
    else:
        hint = "Start it with a name."
    return scene.report(message, hint)


def _what_was_expected(scene: _Scene) -> Diagnostic:
    expects = scene.expects
    if expects("NUMBER"):
        wanted = ["a value" if expects("(") else "a number"]
    elif expects("list") and expects("preset"):
        wanted = ["a type, such as `int`"]
    else:
        signs = sorted(filter(expects, grammar().keywords | grammar().signs))
        if expects("*") or expects("."):
            # Any operator could go on with the value, which is seldom what is missing.
            signs = [s for s in signs if s in (",", ":", ")", "]", "}", "to", "from", "up", "down")]
        wanted = ["a name"] * expects("NAME") + [f"`{sign}`" for sign in signs]
        wanted += ["a text in quotes"] * expects("TEXT")
        if expects("_NEWLINE") or expects("$END"):
            wanted.append("a new line" if scene.previous.kind == ":" else "the end of the line")
    choices = " or ".join(filter(None, [", ".join(wanted[:-1]), *wanted[-1:]])) or "something else"

    if not scene.line:
        message = "There is nothing here." if expects("NUMBER") else f"Expected {choices} next."
    elif scene.at_end:
        message = f"The line stops too soon: expected {choices}."
    else:
        message = f"`{brief(scene.span().text)}` does not fit here: expected {choices}."

    words = [token.kind for token in scene.before[:2] if not token.is_name]
    if scene.has("choose"):
        words.insert(0, "choose")
    if scene.at_end and scene.previous.kind in (*_ARITHMETIC, *_COMPARISONS, "and", "or"):
        hint = "To go on to the next line, put the whole value in brackets."
    elif scene.token.kind == "or" and scene.has("until"):
        hint = "Put a comma before it: `until end of round, or after attack`."
    elif sample := next((SAMPLES[word] for word in words if word in SAMPLES), None):
        hint = f"Write it like `{sample}`."
    elif expects("*"):
        hint = "Put a sign or a comma between two values, `_` in a name, and quotes round a text."
    else:
        hint = "A value is a number, dice, a name or a text in quotes, such as `2d6 + might`."
    return scene.report(message, hint)


_GUESSES = (
    _layout,
    _row,
    _spaced_dice,
    _reserved_word,
    _brackets_needed,
    _sign,
    _keyword,
    _else,
    _range,
    _split_name,
    _misplaced_line,
)
