"""Finds what other dice rollers allow around dice terms: signs, commands, labels and words."""

import re
from collections.abc import Callable, Iterator

from rulewright.syntax.dialects.patterns import BRACKETS, HAS_DICE, TERM, Fault, fault

_OPERAND = rf"(?:\w*{BRACKETS}|\{{[^{{}}]*\}}|\d*d%|[\w.])(?:[\w.!]|{BRACKETS})*+"
_PRODUCT = rf"{_OPERAND}(?:\s*[*/]\s*{_OPERAND})*"
_WORDS = r"[^\W\d_][^\W\d]*+(?:[ '’][^\W\d]++)*"
_HIGHEST_POWER = 8

_Rule = Callable[[re.Match[str]], Fault | None]
_RULES: list[tuple[re.Pattern[str], _Rule]] = []


def _finds(pattern: str) -> Callable[[_Rule], None]:
    """The rule respells what the pattern matches. Rules are tried in the order written."""
    return lambda rule: _RULES.append((re.compile(pattern, re.IGNORECASE), rule))


def query_faults(text: str) -> Iterator[Fault]:
    for pattern, rule in _RULES:
        for found in pattern.finditer(text):
            if wrong := rule(found):
                yield wrong.within(text[: found.start()], text[found.end() :])


@_finds(r"^[/!](?!r\b|roll\b)([a-z]+)\s+")
def _command(found: re.Match[str]) -> Fault:
    message = f"`{found[0].strip()}` is another program's command: a query says only what to roll"
    return fault(message, "")


@_finds(r"\[\[\s*(?:/[a-z]+ )?([^\[\]]*(?:\[[^\[\]]*\][^\[\]]*)*?)\s*\]\]")
def _inline_roll(found: re.Match[str]) -> Fault:
    is_whole = found[0] == found.string
    return fault("`[[...]]` makes a list in a list here", found[1] if is_whole else f"({found[1]})")


@_finds(r"\?\{[^{}|]*(?:\|(?:[^{}|,]*,)?\s*(-?\d+)[^{}]*)?\}|@\{[^{}]*\}|@[\w.]+")
def _attribute(found: re.Match[str]) -> Fault:
    message = f"`{found[0]}` asks another program for a number"
    number = found[1] or "1"
    return fault(message, (number, f"with your own number for the {number}"))


@_finds(r"(?<![\w.)])d\d+(?:[a-z]+\d+)*(?:s|u|even|odd|ro[hl])\w*")
def _uncounted(found: re.Match[str]) -> Fault:
    return fault(f"`{found[0]}` is a name: dice with that modifier need a count", f"1{found[0]}")


@_finds(r"(?<![\w\])])\(((?:[^(),]|\([^()]*\))*,(?:[^()]|\([^()]*\))*)\)")
def _set(found: re.Match[str]) -> Fault:
    return fault("a group of rolls goes in braces", f"{{{found[1].strip().rstrip(',')}}}")


@_finds(rf"(?<![\w.])({_OPERAND})\s*(?:\*\*|\^)\s*(\d)(?![\w.])|\bpow\(([^,]+),\s*(\d)\)")
def _power(found: re.Match[str]) -> Fault | None:
    base, times = found[1] or f"({found[3]})", int(found[2] or found[4])
    if not 0 < times <= _HIGHEST_POWER:
        return None
    # Written out, dice would be thrown again for each factor.
    spelling = f"({' * '.join([base] * times)})"
    if HAS_DICE.search(base):
        spelling = f"first([{' * '.join('n' * times)} for n in [{base}]])"
    return fault("there is no sign or function for a power", spelling)


@_finds(rf"(?<![\w.])({_PRODUCT})\s*//\s*(-?(?=[\d({{]|d[\d%]){_OPERAND})")
def _floor_division(found: re.Match[str]) -> Fault:
    return fault("`//` does not divide", (f"floor({found[1]} / {found[2]})", "to round down"))


@_finds(r"(?<=[\d)}%!\]])\s*%\s*(?=[\d(]|d\d)")
def _remainder(found: re.Match[str]) -> Fault:
    return fault("`%` does not give a remainder", " mod ")


@_finds(r"^(\d+)\s*[x×]\s*(?=\d*d[\d%f(]|\{)(.*)")
def _repeat(found: re.Match[str]) -> Fault | None:
    if re.match(r"\d+x\s", found[0], re.IGNORECASE):
        return None
    return fault(
        "this `x` could repeat the roll or multiply it",
        (f"{found[1]}x {found[2]}", "for a list of rolls"),
        (f"{found[1]} * {found[2]}", "to multiply"),
    )


@_finds(r"(?<![\w.])1?d20\b(.*?)(?:\s+with)?\s+(adv|advantage|dis|disadv|disadvantage)$")
def _advantage(found: re.Match[str]) -> Fault:
    keep = "kh1" if found[2].lower().startswith("a") else "kl1"
    message = f"`{found[2]}` changes the roll in some dice rollers, and would be a comment here"
    return fault(message, f"2d20{keep}{found[1]}")


@_finds(r"(?<=[\w!}])(\s*\[[^\[\]]*\])((?:[a-z!][\w!<>=]*))")
def _label_inside(found: re.Match[str]) -> Fault:
    return fault("a label goes after the modifiers", found[2] + found[1])


@_finds(r"(?<=[^\W\d])\]\s*\[(?=[^\W\d])")
def _two_labels(found: re.Match[str]) -> Fault:
    return fault("a term takes one label", ", ")


@_finds(rf"(?<!\w)({BRACKETS})\s*\[({_WORDS})\]")
def _labelled_brackets(found: re.Match[str]) -> Fault:
    return fault("a label goes on a dice term or a number", f"{{{found[1][1:-1]}}} [{found[2]}]")


@_finds(rf"^(?:\[({_WORDS})\]|({_WORDS}):)\s*(.+)")
def _title(found: re.Match[str]) -> Fault | None:
    spelling = f"{found[3]} # {found[1] or found[2]}"
    return fault("a comment goes after the roll", spelling) if HAS_DICE.search(found[3]) else None


@_finds(r"\s*/\*(.*?)\*/(.*)")
def _block_comment(found: re.Match[str]) -> Fault:
    return fault(None, f"{found[2].rstrip()} # {found[1].strip()}")


@_finds(r"(?<=[\w!%)}])\s+([a-z!][\w!<>=]*)")
def _spaced_modifier(found: re.Match[str]) -> Fault | None:
    closed = found.string[: found.start()] + found[1]
    ends = any(term.end() == len(closed) and term["tail"] for term in TERM.finditer(closed))
    is_modifier = re.fullmatch(r"(?i)!.*|k[hl]|.*\d", found[1]) and not HAS_DICE.match(found[1])
    return fault(None, found[1]) if ends and is_modifier and found[1][0] not in "xX" else None


@_finds(rf"(?<=[\d!%])\s+(?!(?:mod|and|or|if|else|in|is|x|d)\b)({_WORDS})(?=\s*[-+]\s*\w)")
def _bare_label(found: re.Match[str]) -> Fault | None:
    if not HAS_DICE.search(found.string[: found.start()]) or "#" in found.string[: found.start()]:
        return None
    return fault("words between the terms of a roll go in square brackets", f" [{found[1]}]")


@_finds(r"^(/r(?:oll)? )?([^,;()\[\]{}#]+(?:[,;][^,;()\[\]{}#]+)+)$")
def _several(found: re.Match[str]) -> Fault | None:
    rolls = [roll.strip() for roll in re.split("[,;]", found[2])]
    if not all(map(HAS_DICE.search, rolls)):
        return None
    return fault("several rolls go in a list", f"[{', '.join(rolls)}]")


@_finds(r"(?<![\w)\]}])\+\s*(?=\d*d[\d%f]|[(+-])")
def _plus(found: re.Match[str]) -> Fault | None:
    if found.string[: found.start()].rstrip()[-1:] not in ("", *"+-*/("):
        return None
    return fault("this `+` has nothing before it", "")
