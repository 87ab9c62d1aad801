"""The small words of typed lines. A catalogue may give several for each, with commas between.

The English ones work in every language.
"""

import re
from collections.abc import Sequence

from rulewright.languages import Language, Term
from rulewright.table.terms import QUOTED, key

YES = Term("typed", "y, yes")
NO = Term("typed", "n, no")
NONE = Term("typed", "none")
AND = Term("typed", "and")
AS = Term("typed", "as")
TO = Term("typed", "to, from")
ANYWAY = Term("typed", "anyway")
GM = Term("typed", "gm")
TABLE = Term("typed", "table")
#: Articles and prepositions, which may stand before a name and mean nothing.
FILLERS = Term("typed", "the, of, with, on, at")
#: How a label's verb changes after someone's name: its ending, `>`, and what replaces that.
_ENDINGS = Term("typed", ">s, >es, y>ies")

_DECIMAL = re.compile(
    rf"{QUOTED}|[][(){{}}]|(?<![\w.,])([0-9]+),([0-9]+)(?![\w.,])|(?<=[0-9])\s%(?!\s*[0-9(])"
)


def spellings(language: Language, word: Term) -> list[str]:
    """The language's own come first."""
    found = f"{language.text(word)},{word}".split(",")
    return list(dict.fromkeys(each.strip() for each in found))


def is_word(language: Language, text: str, word: Term) -> bool:
    return key(text) in map(key, spellings(language, word))


def verb_forms(language: Language, label: str) -> list[str]:
    """`Lancer un sort` is also `lance un sort`, `lance` and `lancer`."""
    words, forms = key(label).split(), []
    endings = [pair.strip().split(">") for pair in language.text(_ENDINGS).split(",")]
    # The verb may follow a pronoun, as in `se reposer`.
    for count in range(1, 3 if words[1:] and len(words[0]) < 3 else 2):
        verb = " ".join(words[:count])
        forms.append(verb)
        for old, new in endings:
            if verb.endswith(old):
                forms += [said := verb.removesuffix(old) + new, " ".join([said, *words[count:]])]
    return [form for form in forms if len(form) > 2]


def without_fillers(language: Language, words: Sequence[str]) -> list[str]:
    """`de la scène` and `d'Ada` are `scène` and `Ada`. The last word always stays."""
    left = list(words)
    while language.code and left:
        elided, *rest = re.split("['’]", left[0], maxsplit=1)
        rest = [word for word in (*rest, *left[1:]) if word]
        if not (rest and is_word(language, elided, FILLERS)):
            break
        left = rest
    return left


def with_points(language: Language, line: str) -> str:
    """`1,5` as `1.5`, where the language has decimal commas. In brackets, commas part values."""
    if not language.code or language.conventions.decimal != ",":
        return line
    depth = 0

    def rewritten(found: re.Match[str]) -> str:
        nonlocal depth
        depth += (found[0] in "([{") - (found[0] in ")]}")
        if found[0].strip() == "%":
            return "%"
        return f"{found[1]}.{found[2]}" if found[1] and depth <= 0 else found[0]

    return _DECIMAL.sub(rewritten, line)
