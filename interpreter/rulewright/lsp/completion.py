"""What could be typed at the cursor, the likeliest first."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsprotocol.types import CompletionItemKind as Icon

from rulewright import resources
from rulewright.checker import check_files
from rulewright.checker.builtins import BUILTINS
from rulewright.checker.expansions import REPLACED, Extension
from rulewright.checker.names import INSIDE, PARTS
from rulewright.checker.program import (
    Ability,
    Deck,
    Declared,
    Enum,
    FaceRecord,
    Family,
    Field,
    Kind,
    Option,
    Preset,
    Program,
    Record,
    Routine,
)
from rulewright.checker.types import DICE, NAMED_TYPES, ROLL, ListOf, PresetOf, Type, present
from rulewright.diagnostics import Source, Span
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lsp import cursor
from rulewright.lsp.cursor import CursorScope
from rulewright.lsp.documents import Document, Documents
from rulewright.lsp.hover import signature
from rulewright.syntax import nodes
from rulewright.syntax.tokens import continues_name, name_end

_ICONS: dict[type, Icon] = {
    Declared: Icon.EnumMember,
    Enum: Icon.Enum,
    Field: Icon.Field,
    Family: Icon.Field,
    Kind: Icon.Class,
    Record: Icon.Struct,
    Option: Icon.Constant,
    Routine: Icon.Function,
    Ability: Icon.Event,
}
#: The sorts of declaration that each place in the tree names, by node and field.
_WORDS = {
    ("ability", "condition"): "Has.ability Grant.ability Revoke.ability Holds.abilities",
    ("period",): "PeriodMoment.period Duration.period Period.period Uses.period Field.resets",
    ("action",): "ActionMoment.action",
    ("kind",): "All.name Is.kind Kind.parent Ability.owner PresetType.kind",
    ("kind", "preset"): "New.name Preset.base",
    ("deck",): "Draw.deck Discard.deck",
    ("enum", "bands"): "Field.each",
    ("enum",): "FaceType.dice Enum.symbols",
    ("label",): "Setting.key Argument.key",
    ("kind", "enum", "bands", "record"): "TypeName.name",
}
_WANTED = {place: words for words, places in _WORDS.items() for place in places.split()}


class Item(NamedTuple):
    text: str
    icon: Icon
    detail: str | None = None
    documentation: str | None = None


def complete(documents: Documents, document: Document, offset: int) -> tuple[Span, list[Item]]:
    """The part of a word typed so far, and what could take its place."""
    source, text = document.source, document.source.text
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    if target := re.fullmatch(r'use +"([^"]*)', line):
        return Span(source, offset - len(target[1]), offset), list(_usable(document))
    start = offset
    while start and continues_name(text[start - 1]):
        start -= 1
    typed = Span(source, start, offset)
    if document.refusal or typed.text[:1].isdigit():
        return typed, []

    repair = cursor.repair(typed._replace(end=name_end(text, offset, len(text))))
    items: list[Item] = []
    if repair.takes_name or not repair.keywords:
        files = documents.parsed(document, Source(source.path, repair.text))
        if path := cursor.path_to_placeholder(files[-1]):
            items += _names(files, path)
        elif repair.takes_name and not line[: len(line) - len(typed.text)].endswith("."):
            items += _in_scope(_checked(files), None)
    items += [Item(word, Icon.Keyword) for word in repair.keywords]
    once: dict[str, Item] = {}
    for item in items:
        once.setdefault(item.text, item)
    return typed, [item for item in once.values() if item.text != cursor.PLACEHOLDER]


def _usable(document: Document) -> Iterator[Item]:
    if document.path:
        beside = sorted(set(document.path.parent.glob("*.rules")) - {document.path})
        yield from (Item(path.name, Icon.File) for path in beside)
    yield from (Item(name, Icon.Module, "bundled") for name in resources.bundled_rulesets())


def _checked(files: list[nodes.File]) -> Program:
    return check_files(files, {}, DEFAULT_LIMITS)[0]


def _items(declarations: Iterable[Declared]) -> list[Item]:
    return [
        Item(d.name, _ICONS.get(type(d), Icon.Value), signature(d), d.documentation)
        for d in declarations
    ]


def _labels(program: Program) -> list[Declared]:
    return [label for enum in program.all(Enum) for label in enum.labels.values()]


def _members(kind: Kind) -> list[Declared]:
    return [member for part in reversed(kind.lineage) for member in part.members.values()]


def _names(files: list[nodes.File], path: list[nodes.Tree]) -> list[Item]:
    declaration, parent = path[1], path[-2]
    field = cursor.field_holding(parent, path[-1])
    place = f"{type(parent).__name__}.{field}"
    if place in _WANTED:
        program = _checked(files)
        known = [*program.names.values(), *program.periods.values(), *_labels(program)]
        items = _items(declared for declared in known if declared.word in _WANTED[place])
        plain = NAMED_TYPES if place == "TypeName.name" else ()
        return items + [Item(name, Icon.TypeParameter) for name in plain]
    if isinstance(parent, nodes.Heading):
        return _items(_replaceable(files, path[-3])) if len(files) > 1 else []
    if place in ("Setting.field", "Modifies.fields", "ChangeMoment.field"):
        return _items(_fields_for(_checked(files), declaration))
    if place != "Attribute.name" and not cursor.holds_expressions(parent, field):
        return []  # The name is a new one.
    program, scope = cursor.scope_at(files, path)
    if place == "Attribute.name":
        return _parts(program, scope.owner) if scope and scope.owner else []
    if (
        isinstance(declaration, nodes.Routine | nodes.Table | nodes.Option)
        and declaration.heading.override
    ):
        return [*_in_scope(program, scope), Item(REPLACED, Icon.Function, "what this overrides")]
    return _in_scope(program, scope)


def _replaceable(files: list[nodes.File], node: nodes.Tree) -> list[Declared]:
    """What the used files declare, after `override` or `extend`."""
    extends = isinstance(node, nodes.Kind | Extension) and node.extends
    if not isinstance(node, nodes.Named) or not (node.heading.override or extends):
        return []
    used = _checked(files[:-1])
    return [d for d in [*used.names.values(), *used.fields] if type(d.node) is type(node)]


def _fields_for(program: Program, declaration: nodes.Tree) -> list[Declared]:
    """What a test, a preset or an ability may set or watch."""
    if isinstance(declaration, nodes.Test):
        return [option for option in program.all(Option) if option.word == "option"]
    name = declaration.base if isinstance(declaration, nodes.Preset) else None
    name = declaration.owner if isinstance(declaration, nodes.Ability) else name
    owner = program.names.get(name.text) if name else None
    kind = getattr(owner, "kind", None) if isinstance(owner, Preset) else owner
    kinds = [kind] if isinstance(kind, Kind) else program.all(Kind)
    shared = [] if isinstance(declaration, nodes.Preset) else program.table_members.values()
    return [*(member for kind in kinds for member in _members(kind)), *shared]


def _parts(program: Program, owner: Deck | Type) -> list[Item]:
    if isinstance(owner, Deck):
        return [Item("cards", Icon.Field), Item("discards", Icon.Field)]
    owner = present(owner)
    owner = owner.item if isinstance(owner, PresetOf) else owner
    if isinstance(owner, Enum):
        return _items(owner.labels.values())
    if isinstance(owner, FaceRecord):
        return [*_items(owner.parameters), Item("blank", Icon.Field, "bool")]
    if isinstance(owner, ListOf) and isinstance(owner.item, FaceRecord):
        return [Item("symbols", Icon.Field), Item("total", Icon.Field, "int")]
    if isinstance(owner, Record):
        return _items(owner.parameters)
    if isinstance(owner, Kind):
        usable = [a for a in program.all(Ability) if a.routine and a.owner in owner.lineage]
        return [*_items([*_members(owner), *usable]), Item("name", Icon.Field, "text")]
    parts = PARTS.get(ROLL if owner is DICE else owner, {}) | INSIDE.get(owner, {})
    return [Item(name, Icon.Field, str(part)) for name, part in parts.items()]


def _in_scope(program: Program, scope: CursorScope | None) -> list[Item]:
    items: list[Item] = []
    if scope:
        if scope.expected and isinstance(wanted := present(scope.expected), Enum):
            items += _items(wanted.labels.values())
        items += [Item(name, Icon.Variable, str(v.type)) for name, v in scope.locals.items()]
        items += _items(_members(scope.kind) if scope.kind else ())
    items += _items(d for d in [*program.names.values(), *_labels(program)] if d.word != "rule")
    items += [Item(n, Icon.Function, f"{n}({b.parameters})") for n, b in BUILTINS.items()]
    return [*items, Item("gm", Icon.Constant, "the game master")]
