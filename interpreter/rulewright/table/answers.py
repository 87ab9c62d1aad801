"""Reads a typed answer to the question that waits."""

import re
from collections.abc import Sequence
from fractions import Fraction

from rulewright.api.results import Question, choice_of
from rulewright.checker.types import NUMBER, ListOf
from rulewright.diagnostics import closest
from rulewright.errors import RulewrightError
from rulewright.languages import Message
from rulewright.languages import Term as Keyword
from rulewright.table import keywords
from rulewright.table.terms import NO, YES, Term, Terms, joined, key, unquoted, words_of
from rulewright.table.vocabulary import Vocabulary, as_typed
from rulewright.values.export import Exported

_NUMBER = re.compile(r"-?[0-9]{1,100}(\.[0-9]{1,100}|/[1-9][0-9]{0,99})?")
_NOTHING = ("none", "nothing", "[]", "aucun", "aucune", "rien")


class AnswerReader:
    """Options that are numbers are answered by their value; others by name or by their place."""

    def __init__(self, vocabulary: Vocabulary, question: Question) -> None:
        self._vocabulary = vocabulary
        self._language = vocabulary.language
        self.question = question
        self._type = choice_of(question)[1].type
        options = question.options
        self._is_list = question.form in ("several", "boxes")
        self._is_numbers = isinstance(options, range) or all(
            type(option) in (int, Fraction) or option is None for option in options
        )
        #: One thing, to take or leave.
        self._is_offer = (question.form, question.least) == ("several", 0) and not options[1:]
        listed = () if self._is_numbers else options
        # Equal options share a meaning, so that legend one of them is not ambiguous.
        self.terms = Terms(self._term(str(options.index(option)), option) for option in listed)

    def _term(self, meaning: str, option: Exported) -> Term:
        term = self._as_written(meaning, option)
        return term._replace(title=self.typed(option)) if self._language.code else term

    def typed(self, answer: object) -> str:
        """An option, or a list of them."""
        is_several = isinstance(answer, list) and not isinstance(self._type, ListOf)
        return self._vocabulary.typed(answer, ListOf(self._type) if is_several else self._type)

    def default(self) -> str:
        """What an empty line answers."""
        answer = self.question.default
        is_yes_or_no = self._is_offer and self._language.code
        return self._vocabulary.typed(bool(answer)) if is_yes_or_no else self.typed(answer)

    def _says(self, text: str, english: Sequence[str], word: Keyword) -> bool:
        return key(text) in english or keywords.is_word(self._language, text, word)

    def _as_written(self, meaning: str, option: Exported) -> Term:
        vocabulary = self._vocabulary
        if isinstance(option, bool):
            words = keywords.spellings(self._language, keywords.YES if option else keywords.NO)
            return Term(meaning, as_typed(option), (*(YES if option else NO), *words))
        if isinstance(option, dict):
            return vocabulary.record_term(meaning, option, self._type)
        name = as_typed(option)
        if label := vocabulary.label_of(name, self.question.options):
            return Term(meaning, name, (label,))
        entity = next((term for term in vocabulary.entities.all if term.name == name), None)
        return entity._replace(meaning=meaning) if entity else Term(meaning, name)

    def listed(self) -> list[str]:
        """The options that can be answered by their place, with labels that say something more."""
        lines = []
        for term in self.terms.all if self.question.form != "confirm" else ():
            label = self._vocabulary.label_of(term.name, self.question.options)
            is_news = label and key(label) != key(term.name) and not term.title
            lines.append(f"{term.name} ({label})" if is_news else term.shown)
        return lines

    def allowed(self) -> str:
        return self._language.text(self._allowed())

    def _allowed(self) -> str:
        question, options = self.question, self.question.options
        if question.form == "confirm":
            return Message("y or n")
        if isinstance(options, range):
            listed: str = Message("{low} to {high}", low=options.start, high=options.stop - 1)
        else:
            listed = self.typed(list(options))
        if question.form == "boxes":
            return Message(
                "boxes from {options} that add up to {least} or more",
                options=listed,
                least=question.least,
            )
        if question.form == "one" and isinstance(options, range):
            return Message("a number from {range}", range=listed)
        if question.form == "one" and self._is_numbers:
            return Message("one of {options}", options=listed)
        if question.form == "one":
            return Message("a number or a name")
        if self._is_offer:
            return Message("y to take it, or n")
        least, most = question.least, question.most
        some = Message("{low} to {high}", low=least, high=most)
        count = least if least == most else some if least else Message("up to {most}", most=most)
        how = Message("{count} of these, by number or name", count=count)
        if self._is_numbers:
            how = Message("{count} from {options}", count=count, options=listed)
        return how if least else Message("{allowed}, or `none`", allowed=how)

    def wrong(self, line: str) -> RulewrightError:
        hint = Message(
            "Answer with {allowed}. `undo` takes the action back.", allowed=self._allowed()
        )
        match = closest(line, (term.shown for term in self.terms.all))
        if match and self._language.code:
            hint = Message("Did you mean `{name}`?", name=match)
        return RulewrightError(
            Message(
                '`{line}` is not an answer to "{prompt}"', line=line, prompt=self.question.prompt
            ),
            hint,
        )

    def read(self, line: str) -> list[Exported]:
        """The answer as the one item of a list, which is empty if the line is no answer."""
        if not line:
            return [self.question.default]
        if self._is_list and not self.terms.matches(line):
            if self._says(line, _NOTHING, keywords.NONE) or self._says(line, NO, keywords.NO):
                return [[]]
            if self._is_offer and self._says(line, YES, keywords.YES):
                return [list(self.question.options)]
        if self._is_numbers and (not self._is_list or self._type is NUMBER):
            line = keywords.with_points(self._language, line)
        if not self._is_list:
            return self._option(unquoted(line))
        words = words_of(line[1:-1] if line[0] + line[-1] == "[]" else line)
        items = self._items(words)
        return [] if items is None else [items]

    def _items(self, words: Sequence[str]) -> list[Exported] | None:
        items: list[Exported] = []
        start = 0
        while start < len(words):
            # `1 2` is two places, even where a record could go by those two words.
            is_place = words[start].isdigit() and all(w.isdigit() or w == "," for w in words)
            run = None if is_place else next(self.terms.leading(words, start), None)
            end = run[1] if run else start + 1
            found = self._option(joined(words[start:end]))
            if not found and not self._says(words[start], (",", "et"), keywords.AND):
                return None
            items, start = items + found, end
        return items

    def _option(self, text: str) -> list[Exported]:
        options, text = self.question.options, text.replace("−", "-")
        number = Fraction(text) if _NUMBER.fullmatch(text) else None
        whole = int(number) if number is not None and number.denominator == 1 else None
        if self._is_numbers and number is not None:
            return [number if whole is None else whole]
        if self._is_numbers:
            return [None] * (
                self._says(text, _NOTHING, keywords.NONE) and not isinstance(options, range)
            )
        if whole and 1 <= whole <= len(options):
            return [options[whole - 1]]
        term = self.terms.find(text)
        return [options[int(term.meaning)]] if term else []
