"""Each guess looks for one mistake that people really make. The first that fits is reported."""

import re
from collections.abc import Callable

from rulewright.diagnostics import Diagnostic, Span, closest
from rulewright.syntax.grammar import grammar
from rulewright.syntax.mistakes.samples import FOREIGN_WORDS, SAMPLES
from rulewright.syntax.mistakes.site import COMPARISONS, Site
from rulewright.syntax.tokens import TO_PLAIN_SIGNS, Token, brief

_DICE = ("DIE", "DIE_OF", "MODIFIER")
_MAY_OPEN_BLOCKS = ("ruleset", "kind", "preset", "ability", "condition", "rule")


def _is_word(token: Token) -> bool:
    return token.kind == "NAME" or token.kind in grammar().soft


def _layout(site: Site) -> Diagnostic | None:
    if site.token.kind == "_INDENT":
        if site.on_second_line and site.opening in _MAY_OPEN_BLOCKS:
            return _missing_colon(site, site.span(site.previous))
        if site.above and site.above[0].kind == ",":
            message = "a line cannot go on after a comma, outside brackets"
            hint = "Join the two lines."
            if site.opening == "enum":
                hint = "Put all the labels after the `:`, or all on lines below it, indented alike."
            return site.report(message, hint, site.span(site.above[0]), code="indentation")
        hint = "Line it up with the line above, or end that line with `:` if it opens a block."
        message = "this line is indented, but the line above opens no block"
        return site.report(message, hint, site.span(site.following), code="indentation")
    if site.expects("_INDENT") and site.above:
        message = "nothing is indented under this `:`"
        hint = "Indent the lines that belong to it by two more spaces."
        return site.report(message, hint, site.span(site.above[0]), code="indentation")
    needs_block = site.opens_block or site.first.kind in ("if", "else", "for", "while")
    if site.at_end and needs_block and site.expects(":"):
        return _missing_colon(site, site.span())
    if site.token.kind == "{" and site.expects(":"):
        hint = "End the line with `:`, and indent the lines that belong to it."
        return site.report("a block takes no braces", hint, code="missing-colon")
    return None


def _missing_colon(site: Site, place: Span) -> Diagnostic:
    message = "a `:` is missing at the end of this line"
    hint = "A line that opens a block ends with `:`."
    return site.report(message, hint, place, ":", "missing-colon")


def _row(site: Site) -> Diagnostic | None:
    """`15+`, `6-8` and `>= 15` where a band or a row starts."""
    if not site.in_rows or not site.line:
        return None
    commas = [place for place, token in enumerate(site.before) if token.kind == ","]
    tokens = site.line[commas[-1] + 1 if commas else 0 :]
    length = next((n for n, token in enumerate(tokens) if token.kind in (":", ",")), len(tokens))
    if not length:
        return None
    span = site.span(tokens[0], tokens[length - 1])
    written = " ".join(brief(span.text).translate(TO_PLAIN_SIGNS).split())
    number = r" ?(-?[0-9]+) ?"
    spellings = {
        rf"{number}(?:\+|\.\.|and (?:higher|above|over|up|greater|better))": "{} or more",
        rf"{number}(?:-|and (?:lower|below|under|fewer|worse))": "{} or less",
        rf"{number}(?:-|to|\.\.\.){number}": "{}..{}",
        rf">={number}": "{} or more",
        rf"(?:<=|\.\.){number}": "{} or less",
        r"else|default|\*|_": "otherwise",
    }
    message = f"`{written}` is not how a band or a row is written"
    for pattern, spelling in spellings.items():
        if found := re.fullmatch(pattern, written):
            return site.respell(message, span, spelling.format(*found.groups()), "bad-range")
    if found := re.fullmatch(f"([<>]){number}", written):
        value = int(found[2])
        mended = f"{value + 1} or more" if found[1] == ">" else f"{value - 1} or less"
        return site.respell(message, span, mended, "bad-range")
    hint = "Start the line with `7:`, `7..9:`, `10 or more:`, `6 or less:` or `otherwise:`."
    if site.token.kind == ",":
        message = "a comma cannot list several values for one band or row"
        hint = "Give each value its own line, or write a range from the first to the last: `a..b:`."
        return site.report(message, hint, code="bad-range")
    if site.at_end or site.expects(":"):
        return site.report("a `:` is missing after the range", hint, code="missing-colon")
    return site.report(message, hint, span, code="bad-range")


def _else(site: Site) -> Diagnostic | None:
    if site.token.kind == "else" and not site.before and site.following.kind in (":", "if"):
        hint = "Put it right after the block of its `if`, indented as far as that `if`."
        return site.report("this `else` has no `if`", hint)
    if site.previous.kind == "else" and site.expects("if") and site.expects(":"):
        return site.report("`else` takes no condition", "Write `else:` or `else if CONDITION:`.")
    stops = site.at_end or site.token.kind in (")", "]", ",")
    if stops and site.has("if") and site.expects("else"):
        hint = "Write `a if CONDITION else b`, or put `if CONDITION:` before the statement."
        return site.report("this `if` needs an `else`", hint)
    return None


def _reserved_word(site: Site) -> Diagnostic | None:
    reserved, token, previous = grammar().reserved, site.token, site.previous
    word = None
    after_names = ("=", ".", "+=", "-=", "*=")
    is_named = not site.expects("NUMBER") or site.following.kind in after_names
    is_named |= site.expects_type and not site.has("stat")
    if token.kind in reserved and site.expects("NAME") and is_named:
        word = token
    elif previous.kind in reserved and token.kind in after_names and not site.expects("=="):
        word = previous
    elif previous.kind == "roll" and site.expects("NUMBER") and not token.text.isalpha():
        hint = "Write `roll 2d6`. It cannot be a name: use another, such as `rolled`."
        message = "`roll` is a reserved word, and needs dice after it"
        return site.report(message, hint, site.span(previous), code="reserved-word")
    if word:
        message = f"`{word.text}` is a reserved word, so it cannot be a name"
        hint = f"Choose another name, such as `{word.text}_value` or `{word.text.title()}`."
        return site.report(message, hint, site.span(word), code="reserved-word")
    if token.kind in ("DIE", "DIE_OF") and site.expects("NAME") and token.text[0] in "dD":
        message = f"`{brief(token.text)}` reads as dice, so it cannot be a name"
        hint = f"Choose another name, such as `{brief(token.text)}_die`."
        return site.report(message, hint, code="reserved-word")
    return None


def _brackets_needed(site: Site) -> Diagnostic | None:
    token = site.token
    if token.kind not in ("roll", "choose", "not") or not site.expects("NUMBER"):
        return None
    hint = {
        "roll": "Write `might - (roll d20)` or `(roll d6) + (roll d8)`; `roll d6 + d8` rolls both.",
        "choose": "Write `(choose from ...)`, or name it first: `let pick = choose from ...`.",
        "not": "Write `(not x)`, or `!=` for a difference.",
    }[token.kind]
    message = f"`{token.text}` needs brackets here, to show how far it reaches"
    return site.report(message, hint, code="needs-brackets")


def _spaced_dice(site: Site) -> Diagnostic | None:
    token, previous, following = site.token, site.previous, site.following
    message = "dice are written with no spaces"
    last = None
    is_die = token.kind in ("DIE", "DIE_OF") and token.text[0] in "dD"
    is_modifier = re.fullmatch(r"(?i)(k[hl]?|d[hl]|ro|rr|cs)[0-9]*", token.text)
    if previous.kind == following.kind == "NUMBER" and token.text in ("d", "D"):
        last = following
    elif (
        (previous.kind == "NUMBER" and is_die)
        or (previous.text in ("d", "D") and token.kind == "NUMBER")
        or (previous.kind in _DICE and is_modifier)
    ):
        last = token
    if last:
        span = site.span(previous, last)
        return site.respell(message, span, "".join(span.text.split()), "dice-notation")
    if is_die and previous.kind in (")", "NAME") and site.expects("*"):
        hint = "Put the count in brackets that touch the dice: `(size)d6`."
        return site.report("these dice stand apart from their count", hint, code="dice-notation")
    return None


def _sign(site: Site) -> Diagnostic | None:
    token, previous, following = site.token, site.previous, site.following
    touches = previous.end == token.start and token.end == following.start
    if token.kind == "," and previous.kind == following.kind == "NUMBER" and touches:
        span = site.span(previous, following)
        message = "a number takes a decimal point, and no comma"
        decimal = span.text.replace(",", ".")
        if len(following.text) == 3:
            hint = f"Write `{brief(span.text.replace(',', ''))}` or `{brief(decimal)}`."
            return site.report(message, hint, span)
        return site.respell(message, span, decimal)
    if token.kind == "." and previous.kind == "..":
        return site.respell("a range has two dots", site.span(previous, token), "..", "bad-range")
    if token.kind == "." and following.kind == "NUMBER":
        span = site.span(token, following)
        return site.respell("a number starts with a digit", span, f"0{span.text}")
    if previous.kind == "NUMBER" and previous.text.endswith("%") and token.kind == "NUMBER":
        return site.report("`%` marks a percentage", "For a remainder, write `a mod b`.")
    if token.kind == "=" and site.expects("=="):
        if previous.kind in _DICE and previous.end == token.start:
            hint = "Write `==` to compare the total, or `cs=` to count dice: `6d6cs=6`."
            return site.report("`=` gives a value, and cannot follow dice", hint)
        return site.respell("`=` gives a value; `==` compares two", site.span(), "==")
    if token.kind in ("==", ":") and site.expects("=") and not site.expects("=="):
        mended = " =" if previous.end == token.start else "="
        return site.report("a value is given with `=`", "Write `=`.", replacement=mended)
    if token.kind in COMPARISONS and site.has(*COMPARISONS) and site.expects("and"):
        hint = "Write `1 < x and x < 5`, or `x in 2..4`."
        return site.report("comparisons cannot be chained", hint)
    if previous.kind == "is" and site.expects("about"):
        hint = "To compare values, write `==`. `is` takes a kind, `none` or `about`."
        return site.report("`is` does not compare values", hint, site.span(previous))
    if site.at_end and [t.kind for t in site.before[-2:]] in (["+", "+"], ["-", "-"]):
        span = site.span(site.before[-2], previous)
        hint = f"Write `x {previous.kind}= 1`."
        return site.report(f"`{span.text}` has no meaning here", hint, span)
    times = re.fullmatch("[xX]([0-9]*)", token.text)
    if times and site.expects("*") and (times[1] or following.kind in ("NUMBER", "DIE")):
        mended = f"* {times[1]}".strip()
        return site.respell("multiplying is written with `*`", site.span(), mended)
    return None


def _bare_count(site: Site) -> Diagnostic | None:
    before = [token.kind for token in site.before[-2:]]
    is_revoked = before == ["revoke", "NAME"] and site.following.text == "from"
    if not (before == ["new", "NAME"] or is_revoked) or site.token.kind != "NAME":
        return None
    span, message = site.span(site.previous), "a count that is not a plain number needs brackets"
    return site.respell(message, span, f"({span.text})")


def _range(site: Site) -> Diagnostic | None:
    is_field = site.line_expects("stat") and site.has("stat", "track") and site.has(":")
    if (
        not is_field
        or site.has("=", "(", "[")
        or not site.expects("..")
        or site.expects("_NEWLINE")
    ):
        return None
    colon = next(place for place, token in enumerate(site.before) if token.kind == ":")
    span = site.span(site.before[colon + 1], site.previous)
    hint = f"Write it like `{SAMPLES['track' if site.has('track') else 'stat']}`."
    return site.report("a range is written `LOW..HIGH`", hint, span, code="bad-range")


def _keyword(site: Site) -> Diagnostic | None:
    """A keyword in capitals, misspelt or from another language: the line's first word, or here."""
    suspects: list[tuple[Token, Callable[[str], bool]]] = [(site.token, site.expects)]
    # `total = 1 2` starts with a name that is meant; `retrun total` does not.
    if len(site.before) == 1 or (site.token.kind == ":" and not site.has("=")):
        suspects.insert(0, (site.first, site.line_expects))
    for token, expects in suspects:
        if not _is_word(token):
            continue
        span, word = site.span(token), token.text.lower()
        if word != token.text and word in grammar().keywords and expects(word):
            return site.respell("keywords are written in lower case", span, word, "keyword")
        known, hint = FOREIGN_WORDS.get(word, (None, ""))
        if known is not None and (not known or known == "else if" or expects(known)):
            message = f"`{token.text}` is not a keyword"
            return site.report(message, hint or f"Write `{known}`.", span, known or None, "keyword")
        match = closest(word, sorted(filter(expects, grammar().keywords)))
        if match and token.kind == "NAME" and word[0] == match[0]:
            message = f"`{brief(token.text)}` is not a keyword"
            return site.report(message, f"Did you mean `{match}`?", span, match, "keyword")
    previous = site.previous
    if previous.kind == "NAME" and previous.text.lower() in grammar().reserved:
        message = "keywords are written in lower case"
        return site.respell(message, site.span(previous), previous.text.lower(), "keyword")
    if previous.kind == "NAME" and closest(previous.text, ["roll"]) and site.token.kind in _DICE:
        message = f"`{previous.text}` is not a keyword"
        return site.report(message, "Did you mean `roll`?", site.span(previous), "roll", "keyword")
    return None


def _split_name(site: Site) -> Diagnostic | None:
    token, previous, following = site.token, site.previous, site.following
    # After a parameter's type, `*` could only go on with the low end of a range.
    after_type = site.expects("from") and site.expects(")") and not site.expects("and")
    in_value = site.expects("*") and not after_type
    if previous.kind != "NAME" or (in_value and following.kind not in ("=", "+=", "-=")):
        return None
    if token.kind == "-" and _is_word(following) and previous.end + 1 == following.start:
        what = "hyphens"
    elif token.kind == "NAME":
        what = "spaces"
    else:
        return None
    is_type = token.text in ("int", "number", "bool", "text") or token.text.istitle()
    if is_type and site.expects(":") and previous.text.islower():
        message = "a `:` is missing before the type"
        mended = f"{previous.text}: {token.text}"
        return site.respell(message, site.span(previous, token), mended, "missing-colon")
    words = [previous]
    for later in site.line[len(site.before) :]:
        if later.kind == "NAME" or (later is following and token.kind == "-"):
            words.append(later)
        elif later.kind != "-":
            break
    span = site.span(previous, words[-1])
    mended = "_".join(word.text for word in words)
    hint = f"Write `{brief(mended)}`."
    if site.expects("TEXT"):
        hint += f' A label can follow it: `{brief(mended)} "{brief(span.text)}"`.'
    message = f"a name cannot hold {what}"
    if what == "spaces" and site.expects(",") and not site.expects(":"):
        return site.report(
            message, f"{hint} Between two names, put a comma.", span, code="bad-name"
        )
    return site.report(message, hint, span, mended, "bad-name")


def _plain_english(site: Site) -> Diagnostic | None:
    previous = site.previous
    if previous.text in ("a", "an") and site.has("is") and site.token.kind == "NAME":
        span = site.span(previous, site.token)
        return site.respell(f"`is` takes no `{previous.text}`", span, site.token.text, "keyword")
    if site.first.text == "otherwise" and not site.in_rows:
        message = "`otherwise` is for bands and tables"
        return site.respell(message, site.span(site.first), "else", "keyword")
    return None


GUESSES = (
    _layout,
    _plain_english,
    _row,
    _else,
    _reserved_word,
    _brackets_needed,
    _keyword,
    _spaced_dice,
    _sign,
    _bare_count,
    _range,
    _split_name,
)
