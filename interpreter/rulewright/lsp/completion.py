"""What could be typed at the cursor, the likeliest first."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from lsprotocol.types import CompletionItemKind as Icon

from rulewright import resources
from rulewright.checker import check_files
from rulewright.checker.builtins import BUILTINS
from rulewright.checker.names import PARTS
from rulewright.checker.program import (
    Ability,
    Deck,
    Declared,
    Enum,
    Family,
    Field,
    Kind,
    Option,
    Preset,
    Program,
    Record,
    Routine,
)
from rulewright.checker.types import DICE, NAMED_TYPES, ROLL, PresetOf, Type, present
from rulewright.diagnostics import Source, Span
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lsp import half_typed
from rulewright.lsp.documents import Document, Documents
from rulewright.lsp.half_typed import Sight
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
    ("period",): "PeriodMoment.period Period.period Uses.period Field.resets",
    ("action",): "ActionMoment.action",
    ("kind",): "All.name Is.kind Kind.parent Ability.owner PresetType.kind",
    ("kind", "preset"): "New.name Preset.base",
    ("deck",): "Draw.deck Discard.deck",
    ("enum", "bands"): "Field.each",
    ("label",): "Setting.key Argument.key",
    ("kind", "enum", "bands", "record"): "TypeName.name",
}
_WANTED = {place: words for words, places in _WORDS.items() for place in places.split()}


class Offer(NamedTuple):
    text: str
    icon: Icon
    detail: str | None = None
    documentation: str | None = None


def complete(documents: Documents, document: Document, offset: int) -> tuple[Span, list[Offer]]:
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

    reading = half_typed.read(typed._replace(end=name_end(text, offset, len(text))))
    offers: list[Offer] = []
    if reading.takes_name or not reading.keywords:
        files = documents.parsed(document, Source(source.path, reading.text))
        if path := half_typed.path_to_stand_in(files[-1]):
            offers += _names(files, path)
        elif reading.takes_name and not line[: len(line) - len(typed.text)].endswith("."):
            offers += _in_scope(_checked(files), None)
    offers += [Offer(word, Icon.Keyword) for word in reading.keywords]
    once: dict[str, Offer] = {}
    for offer in offers:
        once.setdefault(offer.text, offer)
    return typed, [offer for offer in once.values() if offer.text != half_typed.STAND_IN]


def _usable(document: Document) -> Iterator[Offer]:
    if document.path:
        beside = sorted(set(document.path.parent.glob("*.rules")) - {document.path})
        yield from (Offer(path.name, Icon.File) for path in beside)
    yield from (Offer(name, Icon.Module, "bundled") for name in resources.bundled_rulesets())


def _checked(files: list[nodes.File]) -> Program:
    return check_files(files, {}, DEFAULT_LIMITS)[0]


def _offers(declarations: Iterable[Declared]) -> list[Offer]:
    return [
        Offer(d.name, _ICONS.get(type(d), Icon.Value), signature(d), d.documentation)
        for d in declarations
    ]


def _labels(program: Program) -> list[Declared]:
    return [label for enum in program.all(Enum) for label in enum.labels.values()]


def _members(kind: Kind) -> list[Declared]:
    return [member for part in reversed(kind.lineage) for member in part.members.values()]


def _names(files: list[nodes.File], path: list[nodes.Tree]) -> list[Offer]:
    declaration, parent = path[1], path[-2]
    field = half_typed.place_in(parent, path[-1])
    place = f"{type(parent).__name__}.{field}"
    if place in _WANTED:
        program = _checked(files)
        known = [*program.names.values(), *program.periods.values(), *_labels(program)]
        offers = _offers(declared for declared in known if declared.word in _WANTED[place])
        plain = NAMED_TYPES if place == "TypeName.name" else ()
        return offers + [Offer(name, Icon.TypeParameter) for name in plain]
    if isinstance(parent, nodes.Heading):
        return _offers(_replaceable(files, path[-3])) if len(files) > 1 else []
    if place in ("Setting.field", "Modifies.field", "ChangeMoment.field"):
        return _offers(_fields_for(_checked(files), declaration))
    if place != "Attribute.name" and not half_typed.holds_expressions(parent, field):
        return []  # The name is a new one.
    program, sight = half_typed.look_from(files, path)
    if place == "Attribute.name":
        return _parts(program, sight.owner) if sight and sight.owner else []
    return _in_scope(program, sight)


def _replaceable(files: list[nodes.File], node: nodes.Tree) -> list[Declared]:
    """What the used files declare, after `override` or `extend`."""
    extends = isinstance(node, nodes.Kind) and node.extends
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


def _parts(program: Program, owner: Deck | Type) -> list[Offer]:
    if isinstance(owner, Deck):
        return [Offer("cards", Icon.Field), Offer("discards", Icon.Field)]
    owner = present(owner)
    owner = owner.item if isinstance(owner, PresetOf) else owner
    if isinstance(owner, Enum):
        return _offers(owner.labels.values())
    if isinstance(owner, Record):
        return _offers(owner.parameters)
    if isinstance(owner, Kind):
        usable = [a for a in program.all(Ability) if a.routine and a.owner in owner.lineage]
        return [*_offers([*_members(owner), *usable]), Offer("name", Icon.Field, "text")]
    parts = PARTS.get(ROLL if owner is DICE else owner, {})
    return [Offer(name, Icon.Field, str(part)) for name, part in parts.items()]


def _in_scope(program: Program, sight: Sight | None) -> list[Offer]:
    offers: list[Offer] = []
    if sight:
        if sight.expected and isinstance(wanted := present(sight.expected), Enum):
            offers += _offers(wanted.labels.values())
        offers += [Offer(name, Icon.Variable, str(v.type)) for name, v in sight.locals.items()]
        offers += _offers(_members(sight.kind) if sight.kind else ())
    offers += _offers(d for d in [*program.names.values(), *_labels(program)] if d.word != "rule")
    offers += [Offer(n, Icon.Function, f"{n}({b.parameters})") for n, b in BUILTINS.items()]
    return [*offers, Offer("gm", Icon.Constant, "the game master")]
