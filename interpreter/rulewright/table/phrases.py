"""Reads loose words, such as `ada flare brute`, as a call in the ruleset's language.

Each parameter in turn takes the words that name a value of its type, the longest name first, or is
passed over if it has a default. If the rest then does not fit, a shorter name is tried: so
`wound thug 2` is 2 points to Thug. Where nothing fits, the error names the furthest word reached.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from rulewright.checker.checked import Constant
from rulewright.checker.moves import range_ends
from rulewright.checker.program import Declared, Parameter, Record, Routine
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
from rulewright.languages import Language, Message
from rulewright.syntax import keywords, nodes, parse_statement
from rulewright.table.keywords import AND, FILLERS, is_word, with_points, without_fillers
from rulewright.table.spelling import respelt
from rulewright.table.terms import QUOTED, Terms, ambiguous, joined, key, words_of
from rulewright.table.vocabulary import Vocabulary, not_in_play

_NUMBER = re.compile(r"[-−+]?\d+(\.\d+|/\d+|%)?")
_DICE = re.compile(r"\d*[dD][\dF%]\S*")
_AND = ("and", "et", "&")
_AGAINST = ("vs", "against", "contre")
_SORTS: dict[Type, str] = {
    INT: Message("a whole number"),
    NUMBER: Message("a number"),
    ROLL: Message("a roll"),
    DICE: Message("dice"),
    TEXT: Message("a text"),
}
_MOST_WORDS, _MOST_READINGS = 200, 8

Reading = dict[Parameter, str]


class Misfit(RulewrightError):
    """The words do not fit the move. `reached` counts those that did."""

    reached = 0


def placeholder(language: Language, parameter: Parameter) -> str:
    word = "-".join(language.name(parameter).upper().split())
    if parameter.name == "self":
        word = language.say("WHO")
    elif word == "NAME":  # A record's `name` is called so in every ruleset.
        word = language.say("NAME")
    return word + "..." * isinstance(present(parameter.type), ListOf)


def usage(language: Language, routine: Routine, role: str | None = None) -> str:
    """How a move is typed: `check ACTOR TRAIT [EDGE]`. The parameter `role` is left out."""
    parameters = [parameter for parameter in routine.parameters if parameter.name != role]
    optional = [p for p in parameters if p.has_default or routine.dice]
    name, words = (
        language.name(routine.ability or routine),
        {p: placeholder(language, p) for p in parameters},
    )
    if len(optional) > 1:
        return " ".join([name, *(words[p] for p in parameters if p not in optional), "[...]"])
    return " ".join([name, *(f"[{words[p]}]" if p in optional else words[p] for p in parameters)])


def choices(vocabulary: Vocabulary, of: Type, *, in_list: bool = False) -> str:
    """What may be typed for a value of this type."""
    language, plain = vocabulary.language, present(of)
    if isinstance(plain, ListOf):
        items = choices(vocabulary, plain.item, in_list=True)
        return language.say("one or more of: {options}", options=items)
    if plain is BOOL:
        return language.say("yes or no")
    names = list(dict.fromkeys(term.shown for term in vocabulary.values(of).all))
    listed = ", ".join(names[:12]) + ", ..." * (len(names) > 12)
    if isinstance(plain, Record):
        parts = ", ".join(placeholder(language, part) for part in plain.parameters)
        written = f"{language.name(plain)}({parts})"
        if not names:
            return language.say("any `{record}`", record=written)
        return language.say(
            "any `{record}`, or one that is already in play: {options}",
            record=written,
            options=listed,
        )
    if not names or plain in _SORTS:
        sort = of.phrase()
        if language.code:
            sort = language.label(plain) if isinstance(plain, Declared) else _SORTS.get(plain, sort)
        if takes_entity(of):
            return language.say("{kind}, of which none is in play", kind=sort)
        return language.text(sort)
    return language.say("one of {options}", options=listed) if names[1:] and not in_list else listed


def lawful_choices(vocabulary: Vocabulary, parameter: Parameter) -> str:
    if not parameter.values:
        return choices(vocabulary, parameter.type)
    language, ends = vocabulary.language, range_ends(parameter.values)
    sort = _SORTS.get(parameter.type) or parameter.type.phrase()
    if language.code and not (ends and all(isinstance(end, Constant) for end in ends)):
        return language.say("one of the values that `can` lists")
    if ends:
        return language.say(
            "{sort} from {low} to {high}", sort=sort, low=ends[0].span.text, high=ends[1].span.text
        )
    return f"{sort} from `{parameter.values.span.text}`"


def statement_for(vocabulary: Vocabulary, line: str) -> str:
    """A typed move, whether in loose words or already a statement."""
    line = with_points(vocabulary.language, line)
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
        named = list(vocabulary.moves.runs(words, start))
        if subject and not (named or any(vocabulary.fields(subject.meaning).runs(words, start))):
            named = list(vocabulary.verbs.runs(words, start))
        for terms, end in named:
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
        self._language = vocabulary.language
        self._routine = routine
        self._move = routine.ability or routine
        self._words = words
        self._named = Terms(map(vocabulary.term, routine.parameters))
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
            raise self._misfit(Message("`{move}` is not done by anyone", move=self._move))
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
                message = Message(
                    "it is not clear where `{first}` ends and `{second}` begins",
                    first=wide[0],
                    second=wide[1],
                )
                hint = Message("Put `vs` between them, or each in [brackets].")
                is_text = present(wide[0].type) is TEXT
                raise RulewrightError(
                    message, Message('Put each in "quotes".') if is_text else hint
                )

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
            if is_dead and self._is_filler(start):
                for reading in self._readings(open_, start + 1):
                    is_dead = False
                    yield reading
            if is_dead:
                self._dead_ends.add((open_, start))

    def _is_filler(self, place: int) -> bool:
        """As in `attaquer le capitaine avec la hallebarde`."""
        language, words = self._language, self._words[place : place + 2]
        return bool(language.code and words[1:]) and is_word(language, words[0], FILLERS)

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
        if not named and (bare := without_fillers(self._language, [word])) != [word]:
            elided = [*words[:start], *bare, *words[start + 1 :]]
            named = list(self._vocabulary.values(of).leading(elided, start))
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
            start += start < len(words) and (
                key(words[start]) in (",", *_AND) or is_word(self._language, words[start], AND)
            )
        yield from reversed(found)

    def _failure(self) -> Misfit:
        move, vocabulary = self._move, self._vocabulary
        word = "".join(self._words[self._furthest : self._furthest + 1])
        if not self._wanted:
            return self._misfit(Message("`{move}` has no use for `{word}`", move=move, word=word))
        wanted = self._wanted[0] if word else self._wanted[-1]
        what = Message("user") if wanted.name == "self" else Message("`{role}`", role=wanted)
        allowed = Message(
            "For its {role}, give {choices}.", role=what, choices=lawful_choices(vocabulary, wanted)
        )
        if not word:
            return self._misfit(Message("`{move}` needs its {role}", move=move, role=what), allowed)
        absent = vocabulary.sources.matches(word) and not vocabulary.entities.matches(word)
        of = present(wanted.type)
        if absent and takes_entity(of.item if isinstance(of, ListOf) else of):
            return self._misfit(*not_in_play(word))
        return self._misfit(
            Message("`{word}` cannot be the {role} of `{move}`", word=word, role=what, move=move),
            allowed,
        )

    def _misfit(self, message: str, advice: str = "") -> Misfit:
        language = self._language
        typed = language.say("It is typed as `{usage}`.", usage=usage(language, self._routine))
        misfit = Misfit(message, f"{language.text(advice)} {typed}".lstrip())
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
    table = Terms(map(vocabulary.term, vocabulary.program.table_members.values()))
    fields = vocabulary.fields(subject.meaning) if subject else table
    for terms, end in fields.runs(words, start):
        if "".join(words[end:]).lstrip("-").isdigit():
            place, amount = " ".join(words[:end]), words[end].lstrip("-")
            hint = Message(
                "Type `{place} = {n}`, `{place} += {n}` or `{place} -= {n}`.", place=place, n=amount
            )
            return RulewrightError(
                Message("it is not clear what to do to `{field}`", field=terms[0].shown), hint
            )
        return None
    known = [term.shown for term in vocabulary.offered]
    if subject and (terms := vocabulary.declarations.matches(word)):
        holes = {"name": terms[0].shown, "who": subject.shown}
        message = Message("`{name}` is not something that {who} does on purpose", **holes)
        return RulewrightError(message, Message("Type `help {name}`, or `can {who}`.", **holes))
    if subject:
        known += [term.shown for term in fields.all]
        message = Message("{who} has no action or field `{name}`", who=subject.shown, name=word)
        hint = Message("Type `can {who}`.", who=subject.shown)
    elif vocabulary.sources.matches(word):
        return RulewrightError(*not_in_play(word))
    elif vocabulary.declarations.matches(word):
        return None
    else:
        known += [*commands, *(term.shown for term in vocabulary.entities.all)]
        message = Message("there is no command, action or character called `{name}`", name=word)
        hint = Message("Type `help`.")
    match = closest(word, known)
    return RulewrightError(
        message, Message("Did you mean `{name}`?", name=match) if match else hint
    )
