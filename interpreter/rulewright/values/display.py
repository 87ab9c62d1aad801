"""Values as text, for `{...}` in a ruleset's texts, for events and for messages."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import Literal, NamedTuple

from rulewright.checker.checked import Constant
from rulewright.checker.program import Enum, FaceRecord, Field, Record
from rulewright.checker.types import (
    ANYONE,
    BOOL,
    BOXES,
    NUMBER,
    ROLL,
    TEXT,
    EntityType,
    ListOf,
    PresetOf,
    Type,
    present,
    takes_entity,
)
from rulewright.diagnostics import printable
from rulewright.languages import AS_WRITTEN, Language, Message, Term
from rulewright.languages.messages import Deferred
from rulewright.rolling.symbols import Face
from rulewright.values.faces import face_text, is_face
from rulewright.values.state import KIND, NAME, PRESET, Row, Value

#: Python refuses to print an integer of over 4,300 digits in one piece.
_PIECE_DIGITS = 4000
_PIECE = 10**_PIECE_DIGITS


def digits(number: int) -> str:
    if number < 0:
        return "-" + digits(-number)
    pieces = []
    while number >= _PIECE:
        number, low = divmod(number, _PIECE)
        pieces.append(str(low).zfill(_PIECE_DIGITS))
    return str(number) + "".join(reversed(pieces))


def fraction_text(number: Value) -> str:
    """`7/12`, or `3` for a whole number."""
    whole = digits(number.numerator)
    return whole if number.denominator == 1 else f"{whole}/{digits(number.denominator)}"


def decimal_text(number: Fraction, places: int = 4) -> str:
    """Rounded half up, with no zeros at the end."""
    whole, part = divmod(int(abs(number) * 10**places + Fraction(1, 2)), 10**places)
    sign = "-" if number < 0 and (whole or part) else ""
    return f"{sign}{digits(whole)}.{part:0{places}}".rstrip("0").rstrip(".")


def _record(state: Sequence[Row], of: Record, value: tuple[Value, ...], language: Language) -> str:
    """In its author's words, or by its name if it has one, else as a rule would write it."""
    if language.record_text and (text := language.record_text(state, of, value)):
        return text
    parts = list(zip(of.parameters, value, strict=True))
    for part, item in parts:
        if part.name == "name" and part.type is TEXT:
            return language.text(item)
    while parts and isinstance(default := parts[-1][0].default, Constant):
        if default.value != parts[-1][1]:
            break
        parts.pop()
    items = ", ".join(show(state, part.type, item, language) for part, item in parts)
    return f"{language.name(of)}({items})"


def _list(items: list[str], item: Type | None, language: Language) -> str:
    """In words, if a language was asked for."""
    if not language.code:
        return f"[{', '.join(items)}]"
    if item and isinstance(present(item), ListOf):
        items = [f"({text})" for text in items]
    return language.listed(items) if items else language.text(Term("value", "none"))


def entity_name(row: Row, language: Language) -> str:
    """One that goes by its preset or its kind, such as `Thug 2`, is translated with that."""
    name: str = row[NAME]
    if language.code is None:
        return name
    if row[KIND] is None:
        return language.text(Term("value", "GM"))
    source = row[PRESET] or row[KIND]
    rest = name.removeprefix(source)
    is_default = name.startswith(source) and (not rest or (rest[0] == " " and rest[1:].isdigit()))
    return language.named(source) + rest if is_default else name


def show(state: Sequence[Row], of: Type, value: Value, language: Language = AS_WRITTEN) -> str:
    of = present(of)
    if value is None:
        return language.text(Term("value", "none"))
    if of is BOOL and language.code:
        return language.text(Term("value", "yes") if value else Term("value", "no"))
    if of is BOOL:
        return "true" if value else "false"
    if isinstance(of, EntityType) or of is ANYONE:
        if value >= len(state):
            return language.text(Term("value", "someone"))
        return entity_name(state[value], language)
    if isinstance(of, ListOf):
        return _list([show(state, of.item, item, language) for item in value], of.item, language)
    if isinstance(of, FaceRecord):
        return of.dice[value[0]].face_title(Face(tuple(value[1]), value[2]), language)
    if isinstance(of, Record):
        return _record(state, of, value, language)
    if of is BOXES:
        boxes = sorted([(size, "") for size in value.free] + [(size, "x") for size in value.ticked])
        return "".join(f"[{size}{mark}]" for size, mark in boxes) or "[]"
    if of is ROLL:
        return str(value.total)
    if language.code:
        if isinstance(of, Enum):
            return language.label(of.labels[value])
        if isinstance(of, PresetOf):
            return language.named(value)
        if of is TEXT:
            return language.text(value)
        if of is NUMBER and 10**4 % value.denominator == 0:
            return language.figures(decimal_text(value))
    return fraction_text(value) if of is NUMBER else str(value)


def called(row: Row) -> str:
    """An entity's name, for a hole in a message."""
    return Deferred(row[NAME], lambda language: entity_name(row, language))


def shown(state: Sequence[Row], of: Type, value: Value) -> str:
    """A value for a hole in a message."""
    rows = tuple(state)
    return Deferred(show(rows, of, value), lambda language: show(rows, of, value, language))


def owned(state: Sequence[Row], field: Field, entity: int) -> str:
    """`Ada's grit`, or the bare name of one of the table's fields."""
    if not entity:
        return Deferred(field.name, lambda language: language.label(field))
    return Message("{who}'s {field}", who=called(state[entity]), field=field)


class Wording(NamedTuple):
    """Where the ways to write a value differ. The defaults are a ruleset's."""

    false: str = "false"
    true: str = "true"
    text: Callable[[str], str] = str
    #: `(rank = 6, suit = spades)`, `(6, spades)` or `6 spades`.
    records: Literal["fields", "values", "words"] = "fields"
    #: What stands between the brackets of an empty list.
    no_items: str = ""
    widest_list: int | None = None


_AS_IN_RULES = Wording()


def written(value: object, of: Type | None = None, wording: Wording = _AS_IN_RULES) -> str:
    """An exported value, or its JSON, as text. Given its type, a record goes by its name."""
    of = of and present(of)
    if value is None:
        return "none"
    if isinstance(value, bool):
        return wording.true if value else wording.false
    if isinstance(value, int | Fraction):
        return fraction_text(value)
    if isinstance(value, dict):
        if is_face(value, of):
            face = face_text(value["symbols"], value["number"])
            return f"{value['die']} {face}" if wording.records == "words" else face
        if wording.records == "words":
            name = value.get("name")
            return name if isinstance(name, str) else " ".join(record_words(value))
        parts = {p.name: p.type for p in of.parameters} if isinstance(of, Record) else {}
        if parts.get("name") is TEXT and value["name"]:
            return str(value["name"])
        form = "{} = {}" if wording.records == "fields" else "{1}"
        fields = (form.format(n, written(v, parts.get(n), wording)) for n, v in value.items())
        return f"({', '.join(fields)})"
    if isinstance(value, list | tuple):
        item = of.item if isinstance(of, ListOf) else None
        items = ", ".join(written(part, item, wording) for part in value) or wording.no_items
        shown = items[: wording.widest_list]
        return f"[{shown}]" if shown == items else f"[{shown}...]"
    return wording.text(str(value))


def record_words(record: dict[str, object]) -> list[str]:
    if is_face(record, None):
        return [str(record["die"]), written(record)]
    return [printable(written(part)) for part in record.values() if part is not None]


def told_apart(
    values: Iterable[object], of: Type, language: Language = AS_WRITTEN
) -> dict[object, str]:
    """Each outcome as written. Records that differ but share a name are written in full."""
    texts = {value: written_in(language, value, of) for value in values}
    uses = Counter(texts.values())
    return {value: text if uses[text] == 1 else written(value) for value, text in texts.items()}


def written_in(language: Language, value: object, of: Type | None) -> str:
    """An exported value as a player reads it. With no language asked for, it is as `written`."""
    of = of and present(of)
    if not language.code:
        return written(value, of)
    if isinstance(value, list | tuple):
        item = of.item if isinstance(of, ListOf) else None
        return _list([written_in(language, part, item) for part in value], item, language)
    if isinstance(value, dict) and isinstance(of, FaceRecord):
        return show((), of, tuple(value.values()), language)
    if isinstance(value, dict) and isinstance(of, Record):
        parts = {p.name: (p, written_in(language, value[p.name], p.type)) for p in of.parameters}
        if "name" in parts and parts["name"][0].type is TEXT and value["name"]:
            return parts["name"][1]
        return f"({', '.join(f'{language.label(p)} = {text}' for p, text in parts.values())})"
    if takes_entity(of or TEXT) and value is not None:
        source, _, number = str(value).rpartition(" ")
        is_numbered = source and number.isdigit()
        return f"{language.named(source)} {number}" if is_numbered else language.named(str(value))
    if isinstance(value, bool) or value is None:
        return show((), BOOL, value, language)
    if isinstance(value, int | Fraction):
        return show((), NUMBER, value, language)
    is_word = (
        of is TEXT or isinstance(of, PresetOf) or (isinstance(of, Enum) and value in of.labels)
    )
    return show((), of, value, language) if of and is_word else written(value, of)
