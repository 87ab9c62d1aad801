"""Finds what a host names, or says what it may have meant."""

from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from rulewright.checker.program import Ability, Family, Field, Kind, Preset, Program
from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.syntax.words import as_word
from rulewright.values.entities import LONGEST_NAME, ON_NAMES, as_entity_name, fields_of, kind_of
from rulewright.values.state import NAME, PRESENT, Row
from rulewright.values.text import brief, normal

T = TypeVar("T")


def as_name(name: object, noun: str) -> str:
    if not isinstance(name, str):
        message = f"the {noun} must be given by name, not as {brief(name)}"
        raise RulewrightError(message, code="wrong-arguments")
    return normal(name)


def fit_name(name: object) -> str:
    fitted = as_entity_name(name) if isinstance(name, str) else None
    if fitted is None:
        raise RulewrightError(f"{brief(name)} cannot be a name", ON_NAMES, code="wrong-arguments")
    return fitted


def named(known: Mapping[str, T], name: object, noun: str) -> T:
    name = as_name(name, noun)
    if name not in known:
        name = name[:LONGEST_NAME]
        message = f"there is no {noun} called `{name}`"
        raise RulewrightError(message, suggestion(name, known), code="unknown-name")
    return known[name]


def ability_named(program: Program, name: object) -> Ability:
    return named({ability.name: ability for ability in program.all(Ability)}, name, "ability")


def member_named(program: Program, row: Row, name: object) -> Field | Family:
    """A field, a family of fields, or one of a family, as in `die[wits]`."""
    name, kind = as_name(name, "field"), kind_of(program, row)
    member = kind.member(name) if kind else program.names.get(name)
    if isinstance(member, Field | Family):
        return member
    fields = {field.name: field for field in fields_of(program, row)}
    if name in fields:
        return fields[name]
    name = name[:LONGEST_NAME]
    message = f"{f'`{kind}`' if kind else 'the table'} has no field `{name}`"
    raise RulewrightError(message, suggestion(name, fields), code="unknown-name")


def spellings(program: Program, state: Sequence[Row]) -> dict[str, int]:
    """The word for each entity in typed text. Earlier entities keep theirs as others join."""
    spelled: dict[str, int] = {}
    for index in range(1, len(state)):
        word = as_word(state[index][NAME])
        # An entity may hide the preset or kind that it is named after, and nothing else.
        while word in spelled or _means_something(program, word):
            word += "_"
        spelled[word] = index
    return spelled


def _means_something(program: Program, word: str) -> bool:
    declared = program.names.get(word)
    return word in program.labels or not isinstance(declared, Preset | Kind | None)


def names_in_play(state: Sequence[Row]) -> list[str]:
    return [row[NAME] for row in state[1:] if row[PRESENT]]


def as_names(given: Iterable[T], argument: str) -> Iterable[T]:
    """A text is refused, as it would be taken letter by letter."""
    if isinstance(given, str | bytes) or not isinstance(given, Iterable):
        message = f'`{argument}` is a list of names, such as ["Ann"], not {brief(given)}'
        raise RulewrightError(message, code="wrong-arguments")
    return given
