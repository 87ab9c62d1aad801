"""Turns checked characters into presets, so that a query can name them.

A character takes the place of a preset with its name. So none is based on a preset: each copies
the lines of the one it names, which may be the very one that it replaces.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from rulewright.checker.checked import Expression, literal
from rulewright.checker.program import Family, Field, Preset, Program
from rulewright.checker.scope import Scope, checks
from rulewright.checker.types import BOXES, Type
from rulewright.diagnostics import Diagnostic
from rulewright.sheets.checker import Character
from rulewright.syntax import nodes
from rulewright.values.state import Value


class Held(nodes.Expression):
    """A sheet's value, already checked, as a game holds it."""

    value: Value


@checks(Held)
def _held(scope: Scope, node: Held, expected: Type | None) -> Expression:
    assert expected
    return literal(node.span, node.value, expected)


def preset_nodes(
    program: Program,
    characters: Iterable[Character],
    spell: Callable[[str], str],
    found: list[Diagnostic],
) -> list[nodes.Preset]:
    """`spell` gives the word that a query writes for a name."""
    presets = []
    seen: dict[str, Character] = {}
    for character in characters:
        name = _free_name(program, character, spell(character.name), found)
        if (first := seen.setdefault(name, character)) is character:
            presets.append(_preset(program, character, name))
            found += _lost_stacks(character)
        else:
            message = (
                f"a query would write `{name}` for this character and for that at {first.span}"
            )
            found.append(Diagnostic("duplicate-name", message, character.span, "Rename one."))
    return presets


def _lost_stacks(character: Character) -> Iterator[Diagnostic]:
    for name, times in Counter(character.sheet.abilities).items():
        if times > 1:
            message = f"{character.name} holds `{name}` once here, not {times} times"
            hint = "Only a game keeps stacks: `grant` the others, or add the sheet to a game."
            yield Diagnostic("sheet-skipped", message, character.span, hint, "warning")


def _free_name(program: Program, character: Character, wanted: str, found: list[Diagnostic]) -> str:
    name = wanted
    declared = program.names.get(name)
    if isinstance(declared, Preset) and declared.kind is character.sheet.kind:
        message = f"`{name}` takes the place of the ruleset's own preset"
        hint = "To have both, give this character another name."
    else:
        while name in program.names or name in program.labels:
            name += "_"
        if name == wanted:
            return name
        message = f"the ruleset already uses the name `{wanted}`"
        hint = f"In a query, write `{name}` for this character."
    found.append(Diagnostic("duplicate-name", message, character.span, hint, "warning"))
    return name


def _preset(program: Program, character: Character, name: str) -> nodes.Preset:
    sheet, base = character.sheet, character.sheet.preset
    span = character.span
    values = dict(_lines_of(program, base)) if base else {}
    for field, (value, _) in sheet.starts.items():
        values[field] = Held(span, value.free if field.type is BOXES else value)

    def setting(field: Field, value: nodes.Expression, *, current: bool) -> nodes.Setting:
        member, label = field.family or (field.name, None)
        key = nodes.Name(span, label) if label else None
        return nodes.Setting(span, nodes.Name(span, member), key, value, current)

    members: list[nodes.Setting | nodes.Holds | nodes.Exempt] = [
        *(setting(field, value, current=False) for field, value in values.items()),
        *(setting(f, Held(span, entry.value), current=True) for f, entry in sheet.current.items()),
    ]
    abilities = [*map(str, base.abilities if base else ()), *dict.fromkeys(sheet.abilities)]
    members.append(nodes.Holds(span, tuple(nodes.Name(span, ability) for ability in abilities)))
    if exempt := sheet.exempt or (base and base.exempt):
        members.append(nodes.Exempt(span, exempt))
    heading = nodes.Heading(
        span, nodes.Name(span, name), character.name, override=name in program.names
    )
    taken = [field for field in sheet.kind.fields if field not in sheet.starts]
    follows = tuple(_followed(program, base, taken)) if base else ()
    return nodes.Preset(span, heading, nodes.Name(span, sheet.kind.name), tuple(members), follows)


def _followed(
    program: Program, preset: Preset, fields: list[Field]
) -> Iterator[tuple[str, str, str | None]]:
    """Where a setting would reach these fields: in the preset, or in one that it leaves them to."""
    assert isinstance(preset.node, nodes.Preset)
    if isinstance(base := program.names[preset.node.base.text], Preset):
        inherited = [f for f in fields if preset.values.get(f) is base.values.get(f)]
        yield from _followed(program, base, inherited)
    for field in fields:
        member, label = field.family or (field.name, None)
        yield preset.name, member, label


def _lines_of(program: Program, preset: Preset) -> Iterator[tuple[Field, nodes.Expression]]:
    """What a preset writes for each field. A later line for a field replaces an earlier one."""
    assert isinstance(preset.node, nodes.Preset)
    if isinstance(base := program.names[preset.node.base.text], Preset):
        yield from _lines_of(program, base)
    settings = [member for member in preset.node.members if isinstance(member, nodes.Setting)]
    for setting in sorted(settings, key=lambda setting: setting.key is not None):
        member = preset.kind.member(setting.field.text)
        if isinstance(member, Family):
            labels = [setting.key.text] if setting.key else member.fields
            yield from ((member.fields[label], setting.value) for label in labels)
        elif member:
            yield member, setting.value
