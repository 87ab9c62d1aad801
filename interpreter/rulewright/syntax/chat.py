"""What players type around a roll: `/r 6x 4d6kh3 for my new hero`."""

import re

from rulewright.diagnostics import Diagnostic, Span, printable
from rulewright.syntax import nodes
from rulewright.syntax.tokens import ENDS_A_VALUE, Token

_OPENING = re.compile(
    r"(?:\s*[/!]r(?:oll)?(?![a-z]))?(?:\s*(?P<times>[0-9]{1,9})x\s+(?=.*d[0-9%f(\[]))?",
    re.IGNORECASE,
)
#: Words that open a phrase, and so are no slip for a name or for part of a rule.
_OPENS_A_PHRASE = re.compile(r"(?:to|for|vs|versus|against|with|at|on)\.?\s+\S", re.IGNORECASE)
#: Some dice rollers throw a second d20 for this.
_ADVANTAGE = re.compile(
    r"(?<!\w)1?d20(?![\w!]).*\s(?:(?:dis)?adv(?:antage)?|dis)\s*$", re.IGNORECASE
)
#: More dice, a bonus, a modifier set apart, or a word that would change the roll.
_PART_OF_THE_ROLL = re.compile(
    r"(?<!\w)[0-9]*d(?:[0-9]|%|f\b|\()|[-+*/−–×÷]\s*[0-9(]|[<>=≤≥]"
    r"|^(?:[a-z]{1,3}[0-9]|(?:k[hl]?|d[hl]?|r[or]?|xo?|cs|s[ad]?|uo?|even|odd|min|max)\b(?!\s+\D)"
    r"|(?:plus|minus|times|mod|keep|drop|reroll|explode|exploding|twice|best|worst)\b)",
    re.IGNORECASE,
)
_DIVISOR = re.compile(r"\s*(?:[-0-9({]|d[0-9%])")
_JOINING = ("and", "or", "if", "else", "in", "is", "not", "has", "where", "sorted")
_PLAIN_WORDS = re.compile(r"\w+(?:[ '’,]+[^\W\d]+)+[.!?]?\s*")
_LONGEST_COMMENT = 500
_DICE = ("DIE", "DIE_OF")


def opening(span: Span) -> tuple[Span, Span | None]:
    """What follows the chat command and the `6x`, and the number of the latter."""
    found = _OPENING.match(span.source.text, span.start, span.end)
    assert found
    times = Span(span.source, *found.span("times")) if found["times"] else None
    return span._replace(start=found.end()), times


def repeated(roll: nodes.Node, times: Span) -> nodes.Node | None:
    """`6x 3d6` is `[3d6 for _ in 1..6]`, with a name that no text can spell."""
    if isinstance(roll, nodes.Evaluate):
        rolls = repeated(roll.value, times)
        return nodes.Evaluate(rolls.span, rolls) if isinstance(rolls, nodes.Expression) else None
    if not isinstance(roll, nodes.Expression):
        return None
    numbers = nodes.Range(times, nodes.Number(times, 1, 1), nodes.Number(times, int(times.text), 1))
    source = nodes.Source(times, nodes.Name(times, f"{times.text}x"), numbers)
    return nodes.ListFor(times._replace(end=roll.span.end), roll, (source,), None)


def comment_start(text: str, tokens: list[Token], any_words: bool) -> int | None:
    """Where a comment with no `#` may start, in a query that does not parse as a whole.

    Bare words may follow only dice and numbers. Unless `any_words`, they must open as a phrase.
    """
    last_line = max(text.rstrip().rfind("\n"), len(text) - _LONGEST_COMMENT, -1)
    depth, has_dice, has_names = 0, False, False
    for previous, token, following in zip([None, *tokens], tokens, tokens[1:], strict=False):
        may_end = previous and (previous.kind in ENDS_A_VALUE or previous.kind == "LABEL")
        if previous and may_end and not depth and token.start >= last_line:
            rest = text[token.start :]
            if rest.startswith("//"):
                return None if _DIVISOR.match(rest, 2) else token.start
            if rest.startswith("/*") and rest.find("*/") == len(rest.rstrip()) - 2:
                return token.start
            is_words = rest[0].isalpha() and token.kind not in _DICE and token.text != "mod"
            if is_words and previous.end < token.start and has_dice and not has_names:
                is_phrase = any_words or _OPENS_A_PHRASE.match(rest)
                goes_on = token.kind in _JOINING and not _PLAIN_WORDS.fullmatch(rest)
                is_roll = _PART_OF_THE_ROLL.search(rest) or _ADVANTAGE.search(text[last_line + 1 :])
                if is_phrase and not goes_on and not is_roll:
                    return token.start
        depth += (token.kind in ("(", "[", "{")) - (token.kind in (")", "]", "}"))
        has_dice |= token.kind in _DICE
        has_names |= token.kind == "NAME" and following.kind != "("
    return None


def with_comment_marked(mistake: Span) -> str | None:
    """The query with a `#` before the words at which it stops parsing, if dice come before them."""
    text = mistake.source.text
    roll, rest = text[: mistake.start], text[mistake.start :].strip()
    is_words = roll[-1:] == " " and re.search(r"[^\W\d]{2}|[^\0-\u2fff]", rest)
    if is_words and len(text) <= _LONGEST_COMMENT and re.search(r"(?i)\b[0-9]*d[0-9%f]", roll):
        return f"{roll.strip()} # {rest}"
    return None


def comment_text(written: str) -> str | None:
    """A comment without its marks, on one line."""
    words = re.sub(r"^(?:#+|//+)|^/\*(.*)\*/$", r"\1", written.strip(), flags=re.DOTALL)
    return printable(" ".join(words.split())) or None


def inline_rolls(query: nodes.Node) -> list[Diagnostic]:
    """Warns of `[[1d20]]`, which is a roll in Roll20 and Foundry."""
    warnings = []
    for node in nodes.walk(query):
        match node:
            case nodes.ListOf(items=(nodes.ListOf(items=(item,)),)) if node.span.text.startswith(
                "[["
            ) and any(isinstance(part, nodes.DiceTerm) for part in nodes.walk(item)):
                message = "`[[...]]` makes a list in a list here, not an inline roll"
                hint = f"For the roll itself, write `{item.span.text}`."
                warnings.append(Diagnostic("inline-roll", message, node.span, hint, "warning"))
    return warnings
