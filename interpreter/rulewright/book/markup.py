"""Small pieces of HTML.

Throughout this package a `str` is markup, unless it is called `text` or `name`. Whatever a
ruleset's author wrote becomes markup only through `escaped`, and attributes only through `tag`.
"""

import re
from collections.abc import Iterable, Sequence
from html import unescape

from rulewright.charts import shapes

#: Where French puts a space beside a sign, the line must not break.
_KEPT_SPACE = re.compile(r" (?=[:;!?»](?!\w))|(?<=«) |(?<=\d) (?=%)")


def escaped(text: str) -> str:
    """On one line, as a title, a label or an attribute must be."""
    line = re.sub(r"\r?\n|\t", " ", text)
    return "\N{NO-BREAK SPACE}".join(map(shapes.escaped, _KEPT_SPACE.split(line)))


def plain(markup: str) -> str:
    """Its text."""
    return unescape(re.sub(r"<[^>]*>", "", markup))


def verbatim(text: str) -> str:
    lines = map(shapes.escaped, text.expandtabs(2).splitlines())
    return tag("pre", "\n".join(lines), translate="no")


def with_breaks(text: str) -> str:
    # The space keeps the lines apart where the tags are taken out again.
    return " <br>".join(map(escaped, re.split(r"\r?\n", text)))


def tag(name: str, inside: str, css: str = "", **attributes: str | None) -> str:
    """An element, or nothing if there is nothing to put in it."""
    given = {"class": css, **attributes}
    written = "".join(f' {key}="{escaped(text)}"' for key, text in given.items() if text)
    return f"<{name}{written}>{inside}</{name}>" if inside else ""


def capitalised(text: str) -> str:
    """Dice such as `d6` keep their small letter."""
    return text if re.match(r"d[\d%F\[(]", text) else text[:1].upper() + text[1:]


def items(lines: Iterable[str], name: str = "ul", css: str = "") -> str:
    return tag(name, "".join(tag("li", line) for line in lines), css)


def facts(pairs: Iterable[tuple[str, str]], css: str = "facts") -> str:
    """Terms and what is said of them. Terms with nothing to say are left out."""
    lines = (tag("div", tag("dt", term) + tag("dd", said)) for term, said in pairs if said)
    return tag("dl", "".join(lines), css)


def table(headings: Sequence[str], rows: Iterable[Sequence[str]], css: str = "") -> str:
    """Empty columns are left out."""
    rows = list(rows)
    used = [n for n in range(len(headings)) if any(row[n] for row in rows)]
    head = "".join(f'<th scope="col">{headings[n]}</th>' for n in used)
    body = "\n".join(tag("tr", "".join(f"<td>{row[n]}</td>" for n in used)) for row in rows)
    whole = tag("table", tag("thead", tag("tr", head)) + tag("tbody", body), css)
    return tag("div", whole, "scrolls")
