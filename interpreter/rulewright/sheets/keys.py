"""The keys of a sheet that are not fields, and how a sheet's kind is found.

Each such key has two spellings: `name`, and `$name` for a kind that has a field called `name`.
"""

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple

from rulewright.checker.content.columns import OWN_WORDS as OWN_WORDS
from rulewright.checker.content.columns import key_for as key_for
from rulewright.checker.content.columns import members as members
from rulewright.checker.program import Family, Field, Kind, Preset, Program
from rulewright.content.places import Trail as Trail
from rulewright.content.spellings import brief as brief
from rulewright.content.spellings import either as either
from rulewright.content.spellings import is_remark as is_remark
from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.values.text import key_text, normal


class Fault(NamedTuple):
    """A problem with a sheet. It lies in the last key of `trail` if `in_key`, else in its value."""

    trail: Trail
    code: str
    message: str
    hint: str | None = None
    in_key: bool = False
    is_warning: bool = False


def own_word(kind: Kind, key: str) -> str | None:
    word = key.removeprefix("$")
    return word if word in OWN_WORDS and not kind.member(key) else None


def member_for(kind: Kind, key: str) -> Field | Family | None:
    """What `might`, `die` or `die[wits]` names."""
    name, bracket, label = key.partition("[")
    member = kind.member(name)
    if not bracket:
        return member
    if isinstance(member, Family) and label.endswith("]"):
        return member.fields.get(label[:-1])
    return None


def presets_of(program: Program, kind: Kind) -> list[Preset]:
    return [preset for preset in program.all(Preset) if preset.kind is kind]


def kind_named(program: Program, name: str) -> Kind:
    declared = program.names.get(normal(name))
    if isinstance(declared, Kind):
        return declared
    hint = suggestion(name, map(str, program.all(Kind)))
    if isinstance(declared, Preset):
        hint = f"`{declared}` is a preset, and its kind is `{declared.kind}`."
    raise RulewrightError(f"there is no kind called `{name}`", hint, code="unknown-name")


def kind_of(program: Program, sheet: Mapping[str, object], default: Kind | None) -> Kind | Fault:
    """The kind that the sheet or its preset names, else the default, else the one that fits."""

    def knows(kind: Kind, key: str) -> bool:
        return bool(is_remark(key) or member_for(kind, normal(key)) or own_word(kind, key))

    return named_kind(program, sheet) or default or only_fit(program, sheet, knows)


def named_kind(program: Program, sheet: Mapping[str, object]) -> Kind | Fault | None:
    kinds = program.all(Kind)
    for word, sort in (("kind", Kind), ("preset", Preset)):
        key = f"${word}" if f"${word}" in sheet else word
        value = sheet.get(key)
        if value is None:
            continue
        declared = program.names.get(normal(value)) if isinstance(value, str) else None
        if isinstance(declared, Kind | Preset) and isinstance(declared, sort):
            kind = declared.kind if isinstance(declared, Preset) else declared
            if not kind.member(key):
                return kind
        elif not any(kind.member(key) for kind in kinds):
            hint = suggestion(key_text(value), map(str, program.all(sort)))
            if isinstance(declared, Kind | Preset):
                hint = f"`{declared}` is a {declared.word}: give it under `{declared.word}`."
            return Fault((key,), "unknown-name", f"there is no {word} called {brief(value)}", hint)
    return None


def only_fit(
    program: Program, keys: Collection[str], knows: Callable[[Kind, str], bool]
) -> Kind | Fault:
    kinds = program.all(Kind)
    if not kinds:
        hint = "A sheet gives values to the fields of a `kind`: declare one."
        return Fault((), "sheet-kind", "this ruleset has no kind of character", hint)
    strange = {kind: sum(not knows(kind, key) for key in keys) for kind in kinds}
    fewest = min(strange.values())
    nearest = [kind for kind in kinds if strange[kind] == fewest]
    # With strange keys the sheet is refused anyway, and the nearest kind gives the best message.
    if len(nearest) == 1 or fewest:
        return nearest[0]
    key = "$kind" if any(kind.member("kind") for kind in nearest) else "kind"
    message = f"this could be {either(f'a `{kind}`' for kind in nearest)}"
    return Fault(
        (), "sheet-kind", message, f"Say which under `{key}`, or with `--kind` in a command."
    )
