"""Spellings that a rulebook or another language suggests, each with the one that works here."""

import re

from rulewright.diagnostics import Diagnostic
from rulewright.syntax.mistakes.site import Site


def _kinds_before(site: Site, count: int) -> list[str]:
    return [token.kind for token in site.before[-count:]]


def after_has(site: Site) -> Diagnostic | None:
    if site.first.kind == "has":
        return None
    if site.previous.kind == "has" and site.token.kind == "not":
        hint = f"Write `not (x has {site.following.text.strip() or 'ward'})`."
        return site.report("`not` goes before the whole test", hint)
    if site.token.kind == "(" and _kinds_before(site, 2) == ["has", "NAME"]:
        name = site.previous.text
        hint = f"Write `x has {name}`, and read a value from `grants(x, {name})[1]`."
        return site.report("`has` takes a name with no values", hint)
    return None


def _granted_value(site: Site) -> Diagnostic | None:
    if site.token.kind != "NUMBER" or _kinds_before(site, 2) != ["grant", "NAME"]:
        return None
    span, mended = site.span(site.previous, site.token), f"{site.previous.text}({site.token.text})"
    return site.respell("a condition's value goes in brackets", span, mended)


def _several_fields(site: Site) -> Diagnostic | None:
    if site.first.kind != "modifies" or site.token.kind != "and" or not site.expects("by"):
        return None
    hint = "Write it like `modifies guard, speed by -1`."
    return site.report("commas go between the fields of `modifies`", hint)


def _duration_and_ending(site: Site) -> Diagnostic | None:
    words = [token.text for token in site.line]
    if site.first.kind != "grant" or not {"for", "until", "or"} <= set(words):
        return None
    if site.token.kind not in ("for", "or", "until"):
        return None
    hint = "Write it like `grant dazzled to target for 2 rounds, or until end of scene`."
    return site.report("a duration comes first, and then a comma and `or until`", hint)


def _rolled_count(site: Site) -> Diagnostic | None:
    if site.previous.kind != "new" or site.token.kind != "DIE":
        return None
    message = "a count that is rolled needs `roll` and brackets"
    return site.respell(message, site.span(), f"(roll {site.token.text})")


def _open_range(site: Site) -> Diagnostic | None:
    """`amount: 1 or more`, in a list of parameters or in a record."""
    if site.token.kind != "or" or not site.expects("..") or site.first.kind in ("stat", "track"):
        return None
    if site.following.text.strip() not in ("more", "less") or site.previous.kind != "NUMBER":
        return None
    hint = "Give it both, as in `1..99`, or write `int` and test it with a `require` line."
    return site.report("this range needs two ends", hint)


def _count_of_dice(site: Site) -> Diagnostic | None:
    """`roll 3 red` and `roll (size)green`."""
    before = " ".join(token.kind for token in site.before)
    if site.token.kind != "NAME" or not re.search(r"\broll (NUMBER|\([^()]*\))$", before):
        return None
    name = site.token.text
    hint = f"For symbol dice, write `roll 3 * {name}`. For a table, write `roll 3 on {name}`."
    return site.report(f"a sign or a word is missing between the count and `{name}`", hint)


def _bare_list(site: Site) -> Diagnostic | None:
    if site.token.kind != "for" or not site.expects(")") or site.following.kind != "NAME":
        return None
    hint = "Write it like `sum([item.slots for item in pack])`."
    return site.report("a list made with `for` needs square brackets", hint)


def _yes_or_no(site: Site) -> Diagnostic | None:
    if not site.has("choose") or site.has("from") or not site.expects("from"):
        return None
    if not {token.text for token in site.line} & {"yes", "true", "whether"}:
        return None
    hint = 'For a yes or a no, write `choose from [true, false] by hero "Spend it?"`.'
    return site.report("`choose` needs a list to choose from", hint)


def _made_from_field(site: Site) -> Diagnostic | None:
    """`new 3 row.monster`."""
    if site.token.kind != "." or not site.has("new") or site.expects("."):
        return None
    if _kinds_before(site, 2) not in (["new", "NAME"], ["NUMBER", "NAME"], [")", "NAME"]):
        return None
    path = f"{site.previous.text}.{site.following.text.strip()}"
    hint = f"Write `let sort = {path}` above, and give `sort` to `new`."
    return site.report("`new` takes a single name", hint)


def _changed_preset(site: Site) -> Diagnostic | None:
    if _kinds_before(site, 3) != ["override", "preset", "NAME"] or site.token.kind != ":":
        return None
    name = site.previous.text
    hint = f"To change some lines, write `extend preset {name}:`. To replace all, add `is KIND`."
    return site.report("an overriding preset starts afresh, so it needs its kind", hint)


HABITS = (
    _changed_preset,
    _granted_value,
    _several_fields,
    _duration_and_ending,
    _rolled_count,
    _open_range,
    _count_of_dice,
    _bare_list,
    _yes_or_no,
    _made_from_field,
)
