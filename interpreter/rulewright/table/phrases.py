"""Reads loose words, such as `ada flare brute`, as a call in the ruleset's language.

Each parameter in turn takes the words that name a value of its type, the longest name first, or is
passed over if it has a default. If the rest then does not fit, a shorter name is tried: so
`wound thug 2` is 2 points to Thug. Where nothing fits, the error names the furthest word reached.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rulewright.checker.moves import range_ends
from rulewright.checker.program import Parameter, Record, Routine
from rulewright.checker.types import (
    BOOL,
    DICE,
    INT,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    Type,
    present,
    takes_entity,
)
from rulewright.diagnostics import Source, closest
from rulewright.errors import RulewrightError
from rulewright.syntax import keywords, nodes, parse_statement
from rulewright.table.spelling import respelt
from rulewright.table.terms import QUOTED, Terms, ambiguous, joined, key, words_of
from rulewright.table.vocabulary import Vocabulary, term_of

_NUMBER = re.compile(r"[-−+]?\d+(\.\d+|/\d+|%)?")
_DICE = re.compile(r"\d*[dD][\dF%]\S*")
_AND = ("and", "et", "&")
_AGAINST = ("vs", "against", "contre")
_MOST_WORDS, _MOST_READINGS = 200, 8

Reading = dict[Parameter, str]


class Misfit(RulewrightError):
    """The words do not fit the move. `reached` counts those that did."""

    reached = 0


def placeholder(parameter: Parameter) -> str:
    word = "WHO" if parameter.name == "self" else parameter.name.upper()
    return word + "..." * isinstance(present(parameter.type), ListOf)


def usage(routine: Routine, role: str | None = None) -> str:
    """How a move is typed: `check ACTOR TRAIT [EDGE]`. The parameter `role` is left out."""
    parameters = [parameter for parameter in routine.parameters if parameter.name != role]
    optional = [p for p in parameters if p.has_default or routine.dice]
    if len(optional) > 1:
        return " ".join(
            [routine.name, *(placeholder(p) for p in parameters if p not in optional), "[...]"]
        )
    words = [f"[{placeholder(p)}]" if p in optional else placeholder(p) for p in parameters]
    return " ".join([routine.name, *words])


def choices(vocabulary: Vocabulary, of: Type) -> str:
    """What may be typed for a value of this type."""
    if isinstance(listed := present(of), ListOf):
        return f"one or more of: {choices(vocabulary, listed.item).removeprefix('one of ')}"
    if present(of) is BOOL:
        return "yes or no"
    names = list(dict.fromkeys(term.name for term in vocabulary.values(of).all))
    if isinstance(record := present(of), Record):
        written = f"`{record}({', '.join(map(placeholder, record.parameters))})`"
        held = ", ".join(names[:12]) + ", ..." * (len(names) > 12)
        return f"any {written}" + (f", or one that is already in play: {held}" if names else "")
    if not names or present(of) in (INT, NUMBER, ROLL, DICE, TEXT):
        return f"{of.phrase()}, of which none is in play" if takes_entity(of) else of.phrase()
    listed_names = ", ".join(names[:12]) + ", ..." * (len(names) > 12)
    return f"one of {listed_names}" if names[1:] else listed_names


def lawful_choices(vocabulary: Vocabulary, parameter: Parameter) -> str:
    if not parameter.values:
        return choices(vocabulary, parameter.type)
    if ends := range_ends(parameter.values):
        return f"{parameter.type.phrase()} from {ends[0].span.text} to {ends[1].span.text}"
    return f"{parameter.type.phrase()} from `{parameter.values.span.text}`"


def statement_for(vocabulary: Vocabulary, line: str) -> str:
    """A typed move, whether in loose words or already a statement."""
    words = words_of(line)
    try:
        call = _phrase(vocabulary, words) if len(words) <= _MOST_WORDS else None
    except Misfit:
        if not _is_statement(vocabulary, line):
            raise
        call = None
    return call or respelt(vocabulary, line)


def _is_statement(vocabulary: Vocabulary, line: str) -> bool:
    """Such as `check (Ada, might)`, but not `wound -1`."""
    if not re.search(r"[(=]|\b(has|is|in|to|from)\b", line):
        return False
    tree, _ = parse_statement(Source("<typed>", respelt(vocabulary, line)))
    return tree is not None and not isinstance(tree, nodes.Name)


def _phrase(vocabulary: Vocabulary, words: list[str]) -> str | None:
    misfits: list[Misfit] = []
    subjects = list(vocabulary.entities.leading(words))
    for subject, start in [*subjects, (None, 0)]:
        for terms, end in vocabulary.moves.runs(words, start):
            calls = {}
            for term in terms:
                reader = _Reader(vocabulary, vocabulary.routines[term.meaning], words[end:])
                try:
                    calls[term] = reader.call(subject.meaning if subject else None)
                except Misfit as misfit:
                    misfits.append(misfit)
            if len(calls) > 1:
                raise ambiguous(" ".join(words[start:end]), list(calls))
            if calls:
                return calls.popitem()[1]
    for subject, start in subjects:
        for field, end in vocabulary.fields(subject.meaning).leading(words, start):
            if not misfits or not "".join(words[end : end + 1]).isalpha():
                rest = respelt(vocabulary, " ".join(words[end:]))
                return f"{subject.meaning}.{field.meaning} {rest}".rstrip()
    if misfits:
        raise max(misfits, key=lambda misfit: misfit.reached)
    return None


def _text(words: Sequence[str]) -> str:
    escaped = re.sub(r'["\\]', r"\\\g<0>", joined(words)).replace("{", "{{").replace("}", "}}")
    return f'"{escaped}"'


class _Reader:
    def __init__(self, vocabulary: Vocabulary, routine: Routine, words: list[str]) -> None:
        self._vocabulary = vocabulary
        self._routine = routine
        self._words = words
        self._named = Terms(map(term_of, routine.parameters))
        self._dead_ends: set[tuple[tuple[Parameter, ...], int]] = set()
        self._furthest = 0
        #: The parameters that could not take the furthest word.
        self._wanted: list[Parameter] = []

    def call(self, subject: str | None) -> str:
        routine, given = self._routine, {}
        if routine.dice and not subject and not self._words:
            return f"roll {routine}"
        if subject and (
            role := next((p for p in routine.parameters if takes_entity(p.type)), None)
        ):
            given[role] = subject
        elif subject:
            raise self._misfit(f"`{routine}` is not done by anyone")
        open_ = tuple(p for p in routine.parameters if p not in given)
        readings = list(islice(self._readings(open_, 0), _MOST_READINGS))
        if not readings:
            raise self._failure()
        self._require_clear_split(readings)
        return self._written({**given, **readings[0]})

    def _require_clear_split(self, readings: list[Reading]) -> None:
        """Lists and texts take any number of words, so two of them may share the words out."""
        first = readings[0]
        for other in readings[1:]:
            moved = [p for p in first if other.keys() == first.keys() and first[p] != other[p]]
            wide = [
                p for p in moved if present(p.type) is TEXT or isinstance(present(p.type), ListOf)
            ]
            if wide[1:]:
                message = f"it is not clear where `{wide[0]}` ends and `{wide[1]}` begins"
                hint = "Put `vs` between them, or each in [brackets]."
                is_text = present(wide[0].type) is TEXT
                raise RulewrightError(message, 'Put each in "quotes".' if is_text else hint)

    def _written(self, given: Reading) -> str:
        routine = self._routine
        arguments: list[str] = []
        parameters = routine.parameters[bool(routine.ability) :]
        for count, parameter in enumerate(parameters):
            if parameter in given:
                name = f"{parameter} = " if len(arguments) < count else ""
                arguments.append(name + given[parameter])
        user = f"{given[routine.parameters[0]]}." if routine.ability else ""
        return f"{user}{routine}({', '.join(arguments)})"

    def _readings(self, open_: tuple[Parameter, ...], start: int) -> Iterator[Reading]:
        words = self._words
        while start < len(words) and key(words[start]) in (",", *_AGAINST):
            start += 1
        if start == len(words) and all(p.has_default for p in open_):
            yield {}
        elif (open_, start) not in self._dead_ends:
            if start > self._furthest:
                self._furthest, self._wanted = start, []
            is_dead = True
            for parameter, value, end, rest in self._next_arguments(open_, start):
                for reading in self._readings(rest, end):
                    is_dead = False
                    yield {parameter: value, **reading}
            if is_dead:
                self._dead_ends.add((open_, start))

    def _next_arguments(
        self, open_: tuple[Parameter, ...], start: int
    ) -> Iterator[tuple[Parameter, str, int, tuple[Parameter, ...]]]:
        """Each with the word after it, and the parameters that are then left."""
        by_name = {parameter.name: parameter for parameter in open_}
        named = [
            (parameter, end, tuple(p for p in open_ if p is not parameter))
            for term, end in self._named.leading(self._words, start)
            if (parameter := by_name.get(term.meaning))
        ]
        for parameter, end, rest in named:
            if self._words[end : end + 1] == ["="]:
                self._furthest, self._wanted = end + 1, [parameter]
                for value, stop in self._values(parameter.type, self._words, end + 1):
                    yield parameter, value, stop, rest
                return
        for count, parameter in enumerate(open_):
            if start == self._furthest:
                self._wanted.append(parameter)
            # A number cannot say which of several parameters it is meant for.
            if not count or parameter.type is not open_[count - 1].type:
                for value, end in self._values(parameter.type, self._words, start):
                    yield parameter, value, end, open_[count + 1 :]
            if not parameter.has_default:
                break
        for parameter, end, rest in named:
            for value, stop in self._values(parameter.type, self._words, end):
                yield parameter, value, stop, rest
            if parameter.type is BOOL:
                yield parameter, "true", end, rest

    def _values(self, of: Type, words: list[str], start: int) -> Iterator[tuple[str, int]]:
        if start >= len(words):
            return
        word, plain = words[start], present(of)
        if plain is TEXT and re.fullmatch(QUOTED, word):
            yield _text([word]), start + 1
            return
        if plain is TEXT:
            stop = next((n for n in range(start, len(words)) if words[n] == "="), len(words))
            ends = [end for end in range(start + 1, stop + 1) if words[end - 1] != ","]
            if sum(present(p.type) is TEXT for p in self._routine.parameters) > 1:
                ends = [end for end in ends if "," not in words[start:end]]
            yield from ((_text(words[start:end]), end) for end in ends)
            return
        named = list(self._vocabulary.values(of).leading(words, start))
        yield from ((term.meaning, end) for term, end in named)
        if isinstance(plain, ListOf):
            yield from self._lists(plain.item, words, start)
        elif _NUMBER.fullmatch(word):
            if plain in (INT, NUMBER, DICE, ROLL):
                yield word.removeprefix("+"), start + 1
            return
        elif _DICE.fullmatch(word) and plain in (INT, NUMBER, DICE, ROLL):
            yield word if plain is DICE else f"(roll {word})", start + 1
            return
        if not named and self._is_formula(word):
            yield respelt(self._vocabulary, word), start + 1

    def _is_formula(self, word: str) -> bool:
        """Such as `(2 + 3)`, `Card(3, cups)` or `ada.might`, but not `game.json`."""
        vocabulary, (owner, dot, _) = self._vocabulary, word.partition(".")
        is_known = vocabulary.entities.matches(owner) or vocabulary.declarations.matches(owner)
        return bool(re.match(r"\w+[(\[]|\([^,]*$", word) or (dot and is_known))

    def _lists(self, of: Type, words: list[str], start: int) -> Iterator[tuple[str, int]]:
        if (word := words[start]).startswith("[") and word.endswith("]"):
            inner = words_of(word[1:-1])
            whole = next(
                (text for text, end in self._lists(of, inner or [","], 0) if end == len(inner)),
                None,
            )
            yield whole or respelt(self._vocabulary, word), start + 1
            return
        items: list[str] = []
        found = []
        while item := next(self._values(of, words, start), None):
            items.append(item[0])
            found.append((f"[{', '.join(items)}]", start := item[1]))
            start += start < len(words) and key(words[start]) in (",", *_AND)
        yield from reversed(found)

    def _failure(self) -> Misfit:
        routine, vocabulary = self._routine, self._vocabulary
        word = "".join(self._words[self._furthest : self._furthest + 1])
        if not self._wanted:
            return self._misfit(f"`{routine}` has no use for `{word}`")
        wanted = self._wanted[0] if word else self._wanted[-1]
        what = "user" if wanted.name == "self" else f"`{wanted}`"
        allowed = f"For its {what}, give {lawful_choices(vocabulary, wanted)}."
        if not word:
            return self._misfit(f"`{routine}` needs its {what}", allowed)
        absent = vocabulary.sources.matches(word) and not vocabulary.entities.matches(word)
        of = present(wanted.type)
        if absent and takes_entity(of.item if isinstance(of, ListOf) else of):
            return self._misfit(f"`{word}` is not in play", f"Type `add {word}` first.")
        return self._misfit(f"`{word}` cannot be the {what} of `{routine}`", allowed)

    def _misfit(self, message: str, advice: str = "") -> Misfit:
        misfit = Misfit(message, f"{advice} It is typed as `{usage(self._routine)}`.".lstrip())
        misfit.reached = self._furthest
        return misfit


def in_plain_words(
    vocabulary: Vocabulary, line: str, commands: Iterable[str]
) -> RulewrightError | None:
    """What is wrong with a line. Someone who typed only words wants no lesson in syntax."""
    words = words_of(line)
    if not re.fullmatch(r"[^\W\d][\w\s,'’-]*", line) or re.match(r"[dD]\d", line):
        return None
    subject, start = next(vocabulary.entities.leading(words), (None, 0))
    word = "".join(words[start : start + 1])
    if not word or (key(word) in keywords() and words[1:]):
        return None
    table = Terms(map(term_of, vocabulary.program.table_members.values()))
    fields = vocabulary.fields(subject.meaning) if subject else table
    for terms, end in fields.runs(words, start):
        if "".join(words[end:]).lstrip("-").isdigit():
            place, amount = " ".join(words[:end]), words[end].lstrip("-")
            hint = f"Type `{place} = {amount}`, `{place} += {amount}` or `{place} -= {amount}`."
            return RulewrightError(f"it is not clear what to do to `{terms[0].name}`", hint)
        return None
    known = [term.name for term in vocabulary.offered]
    if subject and (terms := vocabulary.declarations.matches(word)):
        message = f"`{terms[0].name}` is not something that {subject.name} does on purpose"
        return RulewrightError(message, f"Type `help {terms[0].name}`, or `can {subject.name}`.")
    if subject:
        known += [term.name for term in fields.all]
        message, hint = f"{subject.name} has no action or field `{word}`", f"can {subject.name}"
    elif vocabulary.sources.matches(word):
        return RulewrightError(f"`{word}` is not in play", f"Type `add {word}` first.")
    elif vocabulary.declarations.matches(word):
        return None
    else:
        known += [*commands, *(term.name for term in vocabulary.entities.all)]
        message, hint = f"there is no command, action or character called `{word}`", "help"
    match = closest(word, known)
    return RulewrightError(message, f"Did you mean `{match}`?" if match else f"Type `{hint}`.")
