"""Finds the modifiers of other dice rollers in a dice term."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulewright.rolling.modifiers import Modifier, ModifierKind
from rulewright.rolling.recipes import Pool
from rulewright.rolling.respellings import as_one, operator_for, selection_across
from rulewright.syntax.dialects.patterns import DIE, HAS_DICE, MODIFIER, TERM, Fault, fault

_SELECTIONS = {
    **dict.fromkeys(("k", "kh"), "keep_highest"),
    **dict.fromkeys(("d", "dl", "pl"), "drop_lowest"),
    **dict.fromkeys(("dh", "ph"), "drop_highest"),
    "kl": "keep_lowest",
}
_REROLLS: dict[str, ModifierKind] = {"rr": "reroll", "ro": "reroll_once"}
_DICE = {"df.1": "d[-1,0,0,0,0,1]", "df.2": "dF", "dc": "d[0,1]"}


class _Written(NamedTuple):
    """One modifier, and the text of its term on either side."""

    word: str
    sign: str
    amount: str
    before: str
    after: str

    @property
    def target(self) -> str:
        return self.sign + self.amount

    @property
    def test(self) -> str:
        return f"{operator_for(self.sign)} {self.amount}"

    def as_(self, text: str) -> str:
        return self.before + text + self.after


def term_faults(text: str) -> Iterator[Fault]:
    position = 0
    while found := TERM.search(text, position):
        before, after = text[: found.start()], text[found.end() :]
        if wrong := _fault_in(found["head"], found["tail"]):
            if before.strip().lower() not in ("", "/r", "/roll") or after:
                ways = [(f"({way})" if _is_loose(way) else way, what) for way, what in wrong.ways]
                wrong = wrong._replace(ways=ways)
            yield wrong.within(before, after)
        # The brackets of a term may hold other terms.
        position = found.start() + 1


def _is_loose(spelling: str) -> bool:
    """Whether a sign beside it could take a part of it."""
    outside = re.sub(r"[({\[].*[)}\]]", "", spelling)
    return " + " in outside or " - " in outside


def _fault_in(head: str, tail: str) -> Fault | None:
    for foreign, die in _DICE.items():
        if head.lower().endswith(foreign):
            message = f"`{head[-len(foreign) :]}` is not a die here"
            return fault(message, head[: -len(foreign)] + die + tail)
    modifiers = [
        _Written(
            found["word"].lower(),
            found["sign"] or "",
            found["target"] or found["number"] or "",
            head + tail[: found.start()],
            tail[found.end() :],
        )
        for found in MODIFIER.finditer(tail)
    ]
    if modifiers and (wrong := _highlights(modifiers) or _of_group(head, modifiers[0])):
        return wrong
    for place, modifier in enumerate(modifiers):
        later = modifiers[place + 1 :]
        if wrong := _rerolls(head, modifier, later) or _drawing(modifier):
            return wrong
        if wrong := _counting(head, modifier, modifiers[:place], later) or _filter(modifier):
            return wrong
    return None


def _highlights(modifiers: list[_Written]) -> Fault | None:
    """`cs` and `cf` only colour a die in Roll20 and rpg-dice-roller."""
    marks = [m for m in modifiers if m.word in ("cs", "cf")]
    is_pool = not re.match("(?i)1?d", modifiers[0].before)
    if not marks or (len(marks) == 1 and marks[0].word == "cs" and (marks[0].amount or is_pool)):
        return None
    plain = modifiers[0].before + "".join(m.word + m.target for m in modifiers if m not in marks)
    ways = [(plain, "for the total")]
    if (first := marks[0]).amount and not marks[1:]:
        ways.insert(0, (first.as_(f"cs{first.target}"), "to count those dice"))
    elif [m.word for m in marks] == ["cs", "cf"] and first.amount and marks[1].amount:
        both = f"{plain}cs{first.target}df{marks[1].target}"
        ways.append((both, "for successes less failures"))
    message = f"`{marks[-1].word}` marks dice in some dice rollers; here only one `cs` counts them"
    return fault(message, *ways)


def _of_group(head: str, first: _Written) -> Fault | None:
    inner, tail = head[1:-1].strip(), first.word + first.target + first.after
    if head[0] != "{":
        return None
    if "," in re.sub(r"[({\[].*[)}\]]", "", inner):
        if not re.fullmatch("!.*|xo?|e|r[or]?", first.word):
            return None
        moved = TERM.sub(lambda term: term[0] + first.word + first.target, inner)
        return fault(None, (f"{{{moved}}}{first.after}", "to put it on each roll"))
    is_term = bool(TERM.fullmatch(inner))
    kind = _SELECTIONS.get(first.word)
    if kind and not first.sign and not is_term:
        terms = re.split(r"\s*(?=[-+])", inner)
        dice = "".join(term for term in terms if HAS_DICE.search(term)).removeprefix("+").strip()
        flats = (term for term in terms if term and not HAS_DICE.search(term))
        flat = "".join(f" {'-' if t[0] == '-' else '+'} {t.lstrip('+- ')}" for t in flats)
        each = selection_across(dice, kind, first.amount or 1) + flat + first.after
        members = ", ".join(term.removeprefix("+").strip() for term in terms if term)
        return fault(None, (each, "to look at each die"), (f"{{{members}}}{tail}", "for totals"))
    if first.word in ("", "cs") and first.amount and (first.word or first.after):
        pools = list(re.finditer(rf"{DIE}[\w!]*", inner, re.IGNORECASE))
        ways = [(f"{inner} {first.test}", "to compare the total")] if not first.after else []
        if is_term:
            ways.insert(0, (f"{inner}cs{first.target}{first.after}", "to count the dice"))
        elif len(pools) == 1:
            value = inner.replace(pools[0][0], "it", 1)
            counted = f"count((roll {pools[0][0]}).dice where {value} {first.test})"
            if failure := re.fullmatch(r"d?f([<>=]*)(\d+)", first.after):
                failed = f"{value} {operator_for(failure[1])} {failure[2]}"
                counts = f"count(d where {value} {first.test}) - count(d where {failed})"
                counted = f"first([{counts} for d in [(roll {pools[0][0]}).dice]])"
            ways.append((counted, "to count the dice"))
        return fault(None, *ways) if ways else None
    return fault(None, (inner + tail, "for each die")) if is_term and first.word else None


def _rerolls(head: str, first: _Written, later: list[_Written]) -> Fault | None:
    if first.word not in ("r", *_REROLLS) or first.sign == "!=":
        return None
    run = [first]
    while later[len(run) - 1 :] and later[len(run) - 1].word == first.word:
        run.append(later[len(run) - 1])
    lowest = "=-1" if head.lower().endswith("df") else "1"
    if first.word == "r" and not _is_capped(first):
        ways = [
            (first.before + "".join(word + (m.target or lowest) for m in run) + run[-1].after, what)
            for word, what in (("rr", "to keep rerolling"), ("ro", "to reroll once"))
        ]
        return fault(None, *ways)
    if not first.amount:
        return fault(None, (first.as_(first.word + lowest), "for the lowest face"))
    if not run[1:]:
        return None
    in_turn = first.before + "dl0".join(m.word + m.target for m in run) + run[-1].after
    if together := _together(first, run):
        return fault(None, (together + run[-1].after, "to reroll any of those faces"))
    return fault(None, (in_turn, "for one reroll after the other (dl0 only parts them)"))


def _is_capped(modifier: _Written) -> bool:
    """Foundry's `r2<3` rerolls at most two dice; Roll20's `r2>3` rerolls twos and then counts."""
    signs = {"x": "<=>", "xo": "<=>", "r": "<=", "rr": "<="}.get(modifier.word, "")
    return bool(modifier.amount) and not modifier.sign and modifier.after.startswith(tuple(signs))


def _together(first: _Written, run: list[_Written]) -> str | None:
    plain = re.fullmatch(r"(\d{0,4})d(\d{1,3})", first.before, re.IGNORECASE)
    if not plain or not all(re.fullmatch(r"\d{1,9}", m.amount) for m in run):
        return None
    kind, alike = _REROLLS[first.word], []
    for _, sign, amount, _, _ in run:
        if sign.startswith("<") and sign != "<>":
            alike.append(Modifier(kind, "<=", int(amount) - (sign == "<")))
        elif sign.startswith(">"):
            alike.append(Modifier(kind, ">=", int(amount) + (sign == ">")))
        else:
            alike.append(Modifier(kind, "<>" if sign == "<>" else "=", int(amount)))
    merged = as_one(Pool(int(plain[1] or 1), range(1, max(1, int(plain[2])) + 1)), alike)
    # A die with fewer faces would explode and be rerolled in another way.
    draws_later = re.search("[!xeru]", run[-1].after, re.IGNORECASE)
    if merged is None or (draws_later and not merged.modifiers):
        return None
    return merged.notation


def _drawing(modifier: _Written) -> Fault | None:
    word, sign, amount, before, _ = modifier
    if _is_capped(modifier):
        rest = modifier.after
        again, once = ("x", "xo") if word[0] == "x" else ("rr", "ro")
        return fault(
            f"in some dice rollers, the {amount} of `{word}{amount}` caps how often it happens; "
            "there is no such cap here",
            (before + again + rest, "with no cap"),
            (before + once + rest, "for once on each die"),
        )
    if word == "x" and amount and not sign:
        times = f"{before}{modifier.after} * {amount}"
        return fault(None, (times, "to multiply"), (modifier.as_(f"x={amount}"), "to explode"))
    if word == "!" and sign == "=":
        compared = (f"{before} != {amount}", "to compare")
        return fault(None, (modifier.as_(f"!{amount}"), "to explode"), compared)
    if sign == "!=" and word:
        return fault("in a modifier, `!=` is written `<>`", modifier.as_(f"{word}<>{amount}"))
    if word == "!!p":
        way = modifier.as_(f"!p{modifier.target}"), "for the same total, with each die shown apart"
        return fault("dice cannot both compound and penetrate", way)
    if word == "ra":
        way = modifier.as_(f"xo{modifier.target}"), "to add a die for each one that matches"
        return fault("`ra`, which adds one die at most, is not a modifier here", way)
    if word in ("rrl", "rrh"):
        way = modifier.as_(f"ro{word[2]}{amount}"), "to reroll once"
        return fault(f"`{word}` would never stop: some die is always at that end", way)
    if word in ("ral", "rah", "el", "eh") and (plain := re.fullmatch(r"\d*(d\d+)", before)):
        extra = amount if word[0] == "e" else 1
        way = f"{before} + {extra}{plain[1]}", "to add dice whatever comes up"
        return fault(f"`{word}` is not a modifier here: dice explode on faces, not by rank", way)
    return None


def _counting(
    head: str, modifier: _Written, earlier: list[_Written], later: list[_Written]
) -> Fault | None:
    word, sign, amount, before, after = modifier
    counted = any(m.word in ("cs", "even", "odd") for m in earlier)
    if not word and not counted:
        ways = [(modifier.as_(f"cs{modifier.target}"), "to count")]
        if after:
            if sign in ("<", ">"):
                wider = re.sub("([<>])(?!=)", r"\1=", modifier.target + after)
                ways.append((f"{before}cs{wider}", f"if {amount} itself counts, as in Roll20"))
            return fault("successes are counted with `cs`, and failures deducted with `df`", *ways)
        if sign in ("=", "<>") or (head[0] != "{" and _shows(head, amount)):
            return fault(None, *ways, (f"{before} {modifier.test}", "for the total"))
    if word == "f" and amount:
        if counted:
            return fault(
                "failures are deducted with `df`", modifier.as_(f"df{sign or '='}{amount}")
            )
        return fault("dice are counted with `cs`", modifier.as_(f"cs{sign or '='}{amount}"))
    if word in ("sf", "df") and amount and not counted:
        worth = "-face" if word == "sf" else "-1"
        summed = (
            f"sum([{worth} if face {modifier.test} else face for face in (roll {before}).dice])"
        )
        does = "to subtract the dice that match" if word == "sf" else "for -1 on each that matches"
        return fault(f"`{word}` on a total is not a modifier here", (summed, does))
    if word == "ms" and amount:
        margin = f"{amount} - {before}" if sign in ("<", "<=") else f"{before} - {amount}"
        return fault("a margin of success is a subtraction here", margin + after)
    if word == "m":
        rest = "" if later and not later[0].word else after
        way = f"{before}s{rest}", "to list them in order"
        return fault("`m` marks matching dice, and is not a modifier here", way)
    if word == "mt":
        size, test = ("", modifier) if sign else (amount, later[0] if later else None)
        dice = f"(roll {before}).dice" + (f" where it {test.test}" if test else "")
        way = f"count(sets({dice}) where it >= {size or 2})", "to count the sets"
        return fault("`mt` is not a modifier here", way)
    return None


def _shows(head: str, face: str) -> bool:
    """Whether it is several dice, and one could show that face."""
    plain = re.fullmatch(r"(\d{0,9})d(\d{1,9})", head, re.IGNORECASE)
    if not plain or not re.fullmatch(r"\d{1,9}", face):
        return True
    return int(plain[1] or 1) > 1 and int(face) <= int(plain[2])


def _filter(modifier: _Written) -> Fault | None:
    """`k>3` and `p1` pick dice by their faces in d20."""
    word, sign, amount, before, after = modifier
    if not (amount and (word == "p" or (sign and word in ("k", "d")))):
        return None
    test = f"it {modifier.test}" if word == "k" else f"not (it {modifier.test})"
    if more := re.fullmatch(rf"(?i){word}([<>=]*)(\d+)", after):
        other = f"it {operator_for(more[1])} {more[2]}"
        test, after = f"{test} or {other}" if word == "k" else f"{test} and not ({other})", ""
    verb = "keep" if word == "k" else "drop"
    ways = [(f"sum((roll {before}).dice where {test}){after}", f"to {verb} by face")]
    if not sign and not more:
        ways.append((modifier.as_(f"dl{amount}"), f"to drop the lowest {amount}"))
    message = f"`{word}{modifier.target}` picks dice by their faces, which no modifier does"
    return fault(message, *ways)
