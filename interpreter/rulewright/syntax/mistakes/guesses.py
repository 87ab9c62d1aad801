"""Each guess looks for one mistake that people really make. The first that fits is reported."""

import re
from collections.abc import Callable

from rulewright.diagnostics import Diagnostic, Span, closest
from rulewright.syntax.grammar import grammar
from rulewright.syntax.mistakes.samples import FOREIGN_WORDS, SAMPLES
from rulewright.syntax.mistakes.scene import COMPARISONS, Scene
from rulewright.syntax.tokens import TO_PLAIN_SIGNS, Token, brief

_DICE = ("DIE", "DIE_OF", "MODIFIER")
_MAY_OPEN_BLOCKS = ("ruleset", "kind", "preset", "ability", "condition", "rule")


def _is_word(token: Token) -> bool:
    return token.kind == "NAME" or token.kind in grammar().soft


def _layout(scene: Scene) -> Diagnostic | None:
    if scene.token.kind == "_INDENT":
        if scene.on_second_line and scene.opening in _MAY_OPEN_BLOCKS:
            return _missing_colon(scene, scene.span(scene.previous))
        hint = "Line it up with the line above, or end that line with `:` if it opens a block."
        message = "this line is indented, but the line above opens no block"
        return scene.report(message, hint, scene.span(scene.following), code="indentation")
    if scene.expects("_INDENT") and scene.above:
        message = "nothing is indented under this `:`"
        hint = "Indent the lines that belong to it by two more spaces."
        return scene.report(message, hint, scene.span(scene.above[0]), code="indentation")
    needs_block = scene.opens_block or scene.first.kind in ("if", "else", "for", "while")
    if scene.at_end and needs_block and scene.expects(":"):
        return _missing_colon(scene, scene.span())
    if scene.token.kind == "{" and scene.expects(":"):
        hint = "End the line with `:`, and indent the lines that belong to it."
        return scene.report("a block takes no braces", hint, code="missing-colon")
    return None


def _missing_colon(scene: Scene, place: Span) -> Diagnostic:
    message = "a `:` is missing at the end of this line"
    hint = "A line that opens a block ends with `:`."
    return scene.report(message, hint, place, ":", "missing-colon")


def _row(scene: Scene) -> Diagnostic | None:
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
    message = f"`{written}` is not how a band or a row is written"
    for pattern, spelling in spellings.items():
        if found := re.fullmatch(pattern, written):
            return scene.respell(message, span, spelling.format(*found.groups()), "bad-range")
    if found := re.fullmatch(f"([<>]){number}", written):
        value = int(found[2])
        mended = f"{value + 1} or more" if found[1] == ">" else f"{value - 1} or less"
        return scene.respell(message, span, mended, "bad-range")
    hint = "Start the line with `7:`, `7..9:`, `10 or more:`, `6 or less:` or `otherwise:`."
    if scene.at_end or scene.expects(":"):
        return scene.report("a `:` is missing after the range", hint, code="missing-colon")
    return scene.report(message, hint, span, code="bad-range")


def _else(scene: Scene) -> Diagnostic | None:
    if scene.token.kind == "else" and not scene.before and scene.following.kind in (":", "if"):
        hint = "Put it right after the block of its `if`, indented as far as that `if`."
        return scene.report("this `else` has no `if`", hint)
    if scene.previous.kind == "else" and scene.expects("if") and scene.expects(":"):
        return scene.report("`else` takes no condition", "Write `else:` or `else if CONDITION:`.")
    stops = scene.at_end or scene.token.kind in (")", "]", ",")
    if stops and scene.has("if") and scene.expects("else"):
        hint = "Write `a if CONDITION else b`, or put `if CONDITION:` before the statement."
        return scene.report("this `if` needs an `else`", hint)
    return None


def _reserved_word(scene: Scene) -> Diagnostic | None:
    reserved, token, previous = grammar().reserved, scene.token, scene.previous
    word = None
    after_names = ("=", ".", "+=", "-=", "*=")
    is_named = not scene.expects("NUMBER") or scene.following.kind in after_names
    if token.kind in reserved and scene.expects("NAME") and is_named:
        word = token
    elif previous.kind in reserved and token.kind in after_names and not scene.expects("=="):
        word = previous
    elif previous.kind == "roll" and scene.expects("NUMBER") and not token.text.isalpha():
        hint = "Write `roll 2d6`. It cannot be a name: use another, such as `rolled`."
        message = "`roll` is a reserved word, and needs dice after it"
        return scene.report(message, hint, scene.span(previous), code="reserved-word")
    if word:
        message = f"`{word.text}` is a reserved word, so it cannot be a name"
        hint = f"Choose another name, such as `{word.text}_value` or `{word.text.title()}`."
        return scene.report(message, hint, scene.span(word), code="reserved-word")
    if token.kind in ("DIE", "DIE_OF") and scene.expects("NAME") and token.text[0] in "dD":
        message = f"`{brief(token.text)}` reads as dice, so it cannot be a name"
        hint = f"Choose another name, such as `{brief(token.text)}_die`."
        return scene.report(message, hint, code="reserved-word")
    return None


def _brackets_needed(scene: Scene) -> Diagnostic | None:
    token = scene.token
    if token.kind not in ("roll", "choose", "not") or not scene.expects("NUMBER"):
        return None
    hint = {
        "roll": "Write `might - (roll d20)` or `(roll d6) + (roll d8)`; `roll d6 + d8` rolls both.",
        "choose": "Write `(choose from ...)`, or name it first: `let pick = choose from ...`.",
        "not": "Write `(not x)`, or `!=` for a difference.",
    }[token.kind]
    message = f"`{token.text}` needs brackets here, to show how far it reaches"
    return scene.report(message, hint, code="needs-brackets")


def _spaced_dice(scene: Scene) -> Diagnostic | None:
    token, previous, following = scene.token, scene.previous, scene.following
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
        span = scene.span(previous, last)
        return scene.respell(message, span, "".join(span.text.split()), "dice-notation")
    if is_die and previous.kind in (")", "NAME") and scene.expects("*"):
        hint = "Put the count in brackets that touch the dice: `(size)d6`."
        return scene.report("these dice stand apart from their count", hint, code="dice-notation")
    return None


def _sign(scene: Scene) -> Diagnostic | None:
    token, previous, following = scene.token, scene.previous, scene.following
    touches = previous.end == token.start and token.end == following.start
    if token.kind == "," and previous.kind == following.kind == "NUMBER" and touches:
        span = scene.span(previous, following)
        message = "a number takes a decimal point, and no comma"
        decimal = span.text.replace(",", ".")
        if len(following.text) == 3:
            hint = f"Write `{brief(span.text.replace(',', ''))}` or `{brief(decimal)}`."
            return scene.report(message, hint, span)
        return scene.respell(message, span, decimal)
    if token.kind == "." and previous.kind == "..":
        return scene.respell("a range has two dots", scene.span(previous, token), "..", "bad-range")
    if token.kind == "." and following.kind == "NUMBER":
        span = scene.span(token, following)
        return scene.respell("a number starts with a digit", span, f"0{span.text}")
    if previous.kind == "NUMBER" and previous.text.endswith("%") and token.kind == "NUMBER":
        return scene.report("`%` marks a percentage", "For a remainder, write `a mod b`.")
    if token.kind == "=" and scene.expects("=="):
        if previous.kind in _DICE and previous.end == token.start:
            hint = "Write `==` to compare the total, or `cs=` to count dice: `6d6cs=6`."
            return scene.report("`=` gives a value, and cannot follow dice", hint)
        return scene.respell("`=` gives a value; `==` compares two", scene.span(), "==")
    if token.kind in ("==", ":") and scene.expects("=") and not scene.expects("=="):
        mended = " =" if previous.end == token.start else "="
        return scene.report("a value is given with `=`", "Write `=`.", replacement=mended)
    if token.kind in COMPARISONS and scene.has(*COMPARISONS) and scene.expects("and"):
        hint = "Write `1 < x and x < 5`, or `x in 2..4`."
        return scene.report("comparisons cannot be chained", hint)
    if previous.kind == "is" and scene.expects("about"):
        hint = "To compare values, write `==`. `is` takes a kind, `none` or `about`."
        return scene.report("`is` does not compare values", hint, scene.span(previous))
    if scene.at_end and [t.kind for t in scene.before[-2:]] in (["+", "+"], ["-", "-"]):
        span = scene.span(scene.before[-2], previous)
        hint = f"Write `x {previous.kind}= 1`."
        return scene.report(f"`{span.text}` has no meaning here", hint, span)
    times = re.fullmatch("[xX]([0-9]*)", token.text)
    if times and scene.expects("*") and (times[1] or following.kind in ("NUMBER", "DIE")):
        mended = f"* {times[1]}".strip()
        return scene.respell("multiplying is written with `*`", scene.span(), mended)
    return None


def _range(scene: Scene) -> Diagnostic | None:
    is_field = scene.line_expects("stat") and scene.has("stat", "track") and scene.has(":")
    if (
        not is_field
        or scene.has("=", "(", "[")
        or not scene.expects("..")
        or scene.expects("_NEWLINE")
    ):
        return None
    colon = next(place for place, token in enumerate(scene.before) if token.kind == ":")
    span = scene.span(scene.before[colon + 1], scene.previous)
    hint = f"Write it like `{SAMPLES['track' if scene.has('track') else 'stat']}`."
    return scene.report("a range is written `LOW..HIGH`", hint, span, code="bad-range")


def _keyword(scene: Scene) -> Diagnostic | None:
    """A keyword in capitals, misspelt or from another language: the line's first word, or here."""
    suspects: list[tuple[Token, Callable[[str], bool]]] = [(scene.token, scene.expects)]
    # `total = 1 2` starts with a name that is meant; `retrun total` does not.
    if len(scene.before) == 1 or (scene.token.kind == ":" and not scene.has("=")):
        suspects.insert(0, (scene.first, scene.line_expects))
    for token, expects in suspects:
        if not _is_word(token):
            continue
        span, word = scene.span(token), token.text.lower()
        if word != token.text and word in grammar().keywords and expects(word):
            return scene.respell("keywords are written in lower case", span, word, "keyword")
        known, hint = FOREIGN_WORDS.get(word, (None, ""))
        if known is not None and (not known or known == "else if" or expects(known)):
            message = f"`{token.text}` is not a keyword"
            return scene.report(
                message, hint or f"Write `{known}`.", span, known or None, "keyword"
            )
        match = closest(word, sorted(filter(expects, grammar().keywords)))
        if match and token.kind == "NAME" and word[0] == match[0]:
            message = f"`{brief(token.text)}` is not a keyword"
            return scene.report(message, f"Did you mean `{match}`?", span, match, "keyword")
    previous = scene.previous
    if previous.kind == "NAME" and previous.text.lower() in grammar().reserved:
        message = "keywords are written in lower case"
        return scene.respell(message, scene.span(previous), previous.text.lower(), "keyword")
    if previous.kind == "NAME" and closest(previous.text, ["roll"]) and scene.token.kind in _DICE:
        message = f"`{previous.text}` is not a keyword"
        return scene.report(
            message, "Did you mean `roll`?", scene.span(previous), "roll", "keyword"
        )
    return None


def _split_name(scene: Scene) -> Diagnostic | None:
    token, previous, following = scene.token, scene.previous, scene.following
    if previous.kind != "NAME" or (scene.expects("*") and following.kind not in ("=", "+=", "-=")):
        return None
    if token.kind == "-" and _is_word(following) and previous.end + 1 == following.start:
        what = "hyphens"
    elif token.kind == "NAME":
        what = "spaces"
    else:
        return None
    is_type = token.text in ("int", "number", "bool", "text") or token.text.istitle()
    if is_type and scene.expects(":") and previous.text.islower():
        message = "a `:` is missing before the type"
        mended = f"{previous.text}: {token.text}"
        return scene.respell(message, scene.span(previous, token), mended, "missing-colon")
    words = [previous]
    for later in scene.line[len(scene.before) :]:
        if later.kind == "NAME" or (later is following and token.kind == "-"):
            words.append(later)
        elif later.kind != "-":
            break
    span = scene.span(previous, words[-1])
    mended = "_".join(word.text for word in words)
    hint = f"Write `{brief(mended)}`."
    if scene.expects("TEXT"):
        hint += f' A label can follow it: `{brief(mended)} "{brief(span.text)}"`.'
    message = f"a name cannot hold {what}"
    if what == "spaces" and scene.expects(",") and not scene.expects(":"):
        return scene.report(
            message, f"{hint} Between two names, put a comma.", span, code="bad-name"
        )
    return scene.report(message, hint, span, mended, "bad-name")


def _plain_english(scene: Scene) -> Diagnostic | None:
    previous = scene.previous
    if previous.text in ("a", "an") and scene.has("is") and scene.token.kind == "NAME":
        span = scene.span(previous, scene.token)
        return scene.respell(f"`is` takes no `{previous.text}`", span, scene.token.text, "keyword")
    if scene.first.text == "otherwise" and not scene.in_rows:
        message = "`otherwise` is for bands and tables"
        return scene.respell(message, scene.span(scene.first), "else", "keyword")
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
    _range,
    _split_name,
)
