"""The face of a symbol die as a game holds it: a record of its die, its symbols and its number."""

from rulewright.checker.program import FaceRecord
from rulewright.checker.types import Type
from rulewright.errors import RulewrightError
from rulewright.rolling.symbols import Face, face_of
from rulewright.values.state import Value


def held_face(of: FaceRecord, die: str, place: int) -> Value:
    return (die, *of.dice[die].faces[place])


def real_face(given: Value, of: FaceRecord) -> Value:
    """The face in its one form, if its die has it."""
    die, symbols, number = given
    face, faces = face_of(symbols, number, list(of.symbols.labels)), of.dice[die].faces
    if face not in faces:
        hint = f"Its faces are {', '.join(map(str, faces))}."
        raise RulewrightError(f"`{die}` cannot show {face}", hint, code="impossible-die")
    return (die, *face)


def face_text(symbols: Value, number: int) -> str:
    return str(Face(tuple(symbols), number))


def is_face(record: dict[str, object], of: Type | None) -> bool:
    """Whether an exported record is a face. A view gives no types, so then its fields tell."""
    if of:
        return isinstance(of, FaceRecord)
    sorts = [(name, type(value)) for name, value in record.items()]
    return sorts == [("die", str), ("symbols", list), ("number", int)]
