"""Numbers, truths and lists, as people and spreadsheets write them in a cell."""

import re
from fractions import Fraction

from rulewright.content.documents import exact_number
from rulewright.content.spellings import brief
from rulewright.limits import Limits

DASHES = ("-", "–", "—")
TRUTH = {
    **dict.fromkeys(("true", "vrai", "yes", "oui", "y", "x", "1"), True),
    **dict.fromkeys(("false", "faux", "no", "non", "n", "0"), False),
}
_SIGNS = str.maketrans("−–\u00a0\u202f\u2009’", "--   '")
_NUMBER = re.compile(
    r"(?P<whole>[-+]?(?:[1-9]\d{0,2}(?P<gap>[ ',.])\d{3}(?:(?P=gap)\d{3})*|\d+))"
    r"(?:(?P<point>[.,])(?P<decimals>\d+))?(?P<power>[eE][-+]?\d{1,4})?(?P<percent> ?%)?",
    re.ASCII,
)
_THOUSANDS_OR_DECIMALS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}", re.ASCII)


class Unclear(Exception):
    """A cell that could mean two things, or none. Its arguments are the problem and a hint."""


def number_in(text: str, limits: Limits, *, fractions: bool, separator: str) -> int | float | str:
    """As `exact_number` gives it, or the text itself if it spells no number."""
    plain = text.translate(_SIGNS).removeprefix("'")
    if mark := _THOUSANDS_OR_DECIMALS.fullmatch(plain):
        # A file that parts its cells with commas was saved with points for decimals.
        if fractions and mark[1] == "." and separator == ",":
            return exact_number(plain, limits)
        whole, decimal = plain.replace(mark[1], ""), plain.rstrip("0").rstrip(".,")
        clear = f"{plain}0" if decimal == plain else decimal
        problem = f"{brief(text)} could have thousands or decimals"
        raise Unclear(problem, f"Write {whole} or {clear}.")
    parts = _NUMBER.fullmatch(plain)
    if not parts or (parts["gap"] and parts["gap"] == parts["point"]):
        return text
    whole, gap, decimals = parts["whole"], parts["gap"] or " ", parts["decimals"]
    if gap in ".," and whole.count(gap) == 1 and not decimals:
        whole, decimals = whole.split(gap)  # As in 1.250E+03 or 1,250%.
    digits = f"{whole.replace(gap, '')}.{decimals or 0}{parts['power'] or ''}"
    number = exact_number(digits, limits)
    if not parts["percent"]:
        return number
    if not fractions or isinstance(number, str):
        return text
    share = Fraction(str(number)) / 100
    return int(share) if share.denominator == 1 else str(share)


def items(text: str, *, fractions: bool = False) -> list[str]:
    """A list's items, parted by semicolons, bars or line breaks if it has any, else by commas."""
    if fractions and re.search(r"\d,\d", text) and not re.search("[;|\n]", text):
        problem = f"the commas of {brief(text)} could part numbers or mark decimals"
        raise Unclear(problem, "Put `;` after each number.")
    if text.startswith("[") and text.endswith("]"):
        text = text[1:-1]
    parts = re.split("[;|\n]" if re.search("[;|\n]", text) else ",", text)
    return [part.strip() for part in parts if part.strip()]
