"""Reads what follows `advice`: a goal, then perhaps `with` some allies and `against` some foes."""

import re
from typing import NamedTuple

from rulewright.languages import Term as Keyword
from rulewright.table import keywords
from rulewright.table.phrases import statement_for
from rulewright.table.terms import QUOTED
from rulewright.table.vocabulary import Vocabulary

_WITH, _AGAINST = Keyword("advice", "with"), Keyword("advice", "against")
_RESULT = Keyword("advice", "result")
_WORDS = re.compile(rf"{QUOTED}|(?<![\w.])\w+")


class Goal(NamedTuple):
    #: As it was typed, and in the rules' language.
    words: str
    query: str
    allies: list[str]
    opponents: list[str]


def read_goal(vocabulary: Vocabulary, line: str) -> Goal:
    language, sides = vocabulary.language, {_WITH: list[str](), _AGAINST: list[str]()}
    for word in reversed(list(_WORDS.finditer(line))[1:]):
        for side, names in sides.items():
            if keywords.is_word(language, word[0], side) and not names:
                names += _names(vocabulary, line[word.end() :], is_sure=side is _AGAINST)
                line = line[: word.start()].rstrip() if names else line

    def in_english(word: re.Match[str]) -> str:
        is_result = word[0].isidentifier() and keywords.is_word(language, word[0], _RESULT)
        return "result" if is_result and word[0] not in vocabulary.program.names else word[0]

    query = statement_for(vocabulary, _WORDS.sub(in_english, line))
    if query in vocabulary.program.labels:
        query = f"result == {query}"
    return Goal(line, query, sides[_WITH], sides[_AGAINST])


def _names(vocabulary: Vocabulary, text: str, *, is_sure: bool) -> list[str]:
    """Unless `is_sure`, a text that is no list of names gives none, and stays part of the goal."""
    language, names = vocabulary.language, []
    joints = "|".join(map(re.escape, keywords.spellings(language, keywords.AND)))
    parts = [text] if vocabulary.entities.matches(text) else re.split(rf",|\s(?:{joints})\s", text)
    for part in map(str.strip, parts):
        is_someone = bool(vocabulary.entities.matches(part))
        if not is_someone and keywords.is_word(language, part, keywords.GM):
            names.append("gm")
        elif is_someone or (is_sure and re.fullmatch(r"[\w '’-]+", part)):
            names.append(vocabulary.someone(part).name)
        else:
            return []
    return names
