"""The word by which rules and queries write a name that holds spaces or signs."""

import re
from functools import lru_cache

from rulewright.limits import DEFAULT_LIMITS
from rulewright.syntax import nodes
from rulewright.syntax.parser import parse_query
from rulewright.syntax.sources import text_source


@lru_cache(maxsize=4096)
def as_word(name: str) -> str:
    word = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in name)
    # A crowd of numbered entities need not each go through the parser.
    if word.isidentifier() and re.search(r"_[0-9]+$", word):
        return word
    tree, problems = parse_query(text_source(word, "<name>", DEFAULT_LIMITS))
    is_name = isinstance(tree, nodes.Name) and tree.text == word and not problems
    return word if is_name and word not in ("gm", "it", "self") else f"_{word}"
