"""Checks what names stand for: bare names, `x.field`, `x[label]` and the places they make."""

from collections.abc import Iterable

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Place, Variable, literal, local, operation
from rulewright.checker.conversion import convert, excerpt, typed
from rulewright.checker.narrowing import narrowed, widened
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
    Record,
    Routine,
)
from rulewright.checker.scope import Problem, Scope, Skipped, article, checks
from rulewright.checker.symbols import face_attribute
from rulewright.checker.types import (
    ANYONE,
    BOXES,
    DICE,
    INT,
    ROLL,
    TEXT,
    ListOf,
    Maybe,
    PresetOf,
    Type,
    present,
)
from rulewright.diagnostics import Diagnostic, Span, closest
from rulewright.syntax import nodes

#: The game master is entity 0, which also holds the table's own fields.
GM = 0

NEEDS_A_RULESET = "A ruleset's names need that ruleset: give it with `-r RULESET`."

PARTS: dict[Type, dict[str, Type]] = {
    ROLL: {"total": INT, "natural": INT, "dice": ListOf(INT), "all_dice": ListOf(INT)},
    BOXES: {"free": ListOf(INT), "ticked": ListOf(INT), "boxes": ListOf(INT)},
}
#: What dice have as well as rolls, so that reading it rolls nothing.
INSIDE: dict[Type, dict[str, Type]] = {
    of: {"terms": ListOf(of), "each_die": ListOf(of), "sides": INT, "top_face": INT, "label": TEXT}
    for of in (DICE, ROLL)
}
_EVERYDAY_WORDS = {"yes": "true", "no": "false", "none": "none", "nothing": "none", "null": "none"}
_ONLY_SOMETIMES = {
    "self": "`self` is the owner, inside a kind or an ability `for` a kind.",
    "it": "`it` is each item in turn, after `where` or `sorted by`.",
    "result": "`result` is seen by `after` triggers of an action that gives a value.",
    "replaced": "An overriding constant or option reads `replaced`, and an overriding action, "
    "function or table calls it. A field's formula is written out again.",
}


@checks(nodes.Name)
def _name(scope: Scope, node: nodes.Name, expected: Type | None) -> Expression:
    wanted = expected and present(expected)
    meaning = _meaning(scope, node.text)
    if (
        isinstance(wanted, Enum)
        and node.text in wanted.labels
        and not _may_be(scope, meaning, wanted)
    ):
        return _label(scope, node, wanted)
    if isinstance(meaning, Expression):
        return type(meaning)(**{**vars(meaning), "span": node.span})
    if isinstance(meaning, Variable):
        if meaning in scope.checker.broken:
            raise Skipped
        scope.checker.references[node.span] = meaning
        return narrowed(scope, node, local(meaning, node.span))
    is_value = isinstance(meaning, Field | Option | Preset | Enum)
    if meaning is None or (not is_value and node.text in scope.program.labels):
        return _bare_label(scope, node, wanted)
    if (abilities := scope.program.ability_type) and abilities.labels.get(node.text) is meaning:
        return _label(scope, node, abilities)
    return _declared_value(scope, node, scope.checker.use(node, meaning), wanted)


def _meaning(scope: Scope, name: str) -> Variable | Expression | Declared | None:
    if name in scope.names:
        return scope.names[name]
    return (scope.kind and scope.kind.member(name)) or scope.program.names.get(name)


def _may_be(scope: Scope, meaning: Variable | Expression | Declared | None, enum: Enum) -> bool:
    if isinstance(meaning, Field | Option):
        meaning = scope.checker.resolve(meaning)
    typed_meanings = Variable | Expression | Field | Option
    return isinstance(meaning, typed_meanings) and present(meaning.type) is enum


def is_bare_label(scope: Scope, node: nodes.Expression) -> bool:
    """Whether the node needs an expected type to be understood."""
    return isinstance(node, nodes.Name) and _meaning(scope, node.text) is None


def named_declaration(scope: Scope, node: nodes.Expression) -> Declared | None:
    """The declaration that a node names, unless a local hides it."""
    meaning = _meaning(scope, node.text) if isinstance(node, nodes.Name) else None
    return meaning if isinstance(meaning, Declared) else None


def _label(scope: Scope, name: nodes.Name, enum: Enum) -> Expression:
    if name.text not in enum.labels:
        scope.checker.unknown(name, f"`{enum}` has no label `{name.text}`", enum.labels)
    scope.checker.references[name.span] = enum.labels[name.text]
    return literal(name.span, name.text, enum)


def _bare_label(scope: Scope, node: nodes.Name, wanted: Type | None) -> Expression:
    name = node.text
    if name == "gm":
        return literal(node.span, GM, ANYONE)
    enums = scope.program.labels.get(name, [])
    if len(enums) == 1:
        return _label(scope, node, enums[0])
    if enums:
        forms = " or ".join(f"`{enum}.{name}`" for enum in enums)
        message = f"`{name}` is a label of more than one enum"
        raise Problem("ambiguous-label", node.span, message, f"Write {forms}.")
    if isinstance(wanted, Enum) and closest(name, wanted.labels):
        return _label(scope, node, wanted)
    message = f"nothing is called `{name}` here"
    if meant := _EVERYDAY_WORDS.get(name.lower()):
        raise Problem("unknown-name", node.span, message, f"Write `{meant}`.", meant)
    if name in _ONLY_SOMETIMES:
        raise Problem("unknown-name", node.span, message, _ONLY_SOMETIMES[name])
    for owner, held in scope.names.items():
        if isinstance(held.type, Kind) and held.type.member(name):
            spelling = f"{owner}.{name}"
            raise Problem("unknown-name", node.span, message, f"Write `{spelling}`.", spelling)
    item = scope.names.get("it")
    if item and name == str(item.type).lower():
        hint = _ONLY_SOMETIMES["it"]
        raise Problem("unknown-name", node.span, message, hint, replacement="it")
    fields = [field.name for field in scope.kind.fields] if scope.kind else []
    known = [*scope.names, *fields, *scope.program.names, *scope.program.labels]
    if closest(name, known) or scope.checker.incomplete or name in scope.checker.broken_names:
        scope.checker.unknown(node, message, known)
    hint = f'A text needs quotes, as in "{name}", and a new name needs `let {name} = ...`.'
    if name == "any" and "choose any" in node.span.source.line_text(node.span.line):
        hint = "To choose any number of items, write `choose 0..count(xs) from xs`."
    if not scope.program.files:
        hint = NEEDS_A_RULESET
    raise Problem("unknown-name", node.span, message, hint)


def _declared_value(
    scope: Scope, node: nodes.Name, declared: Declared, wanted: Type | None
) -> Expression:
    span = node.span
    match declared:
        case Option():
            return checked.Shared(span, declared.type, declared)
        case Field():
            place = Place(span, declared.type, _implied_owner(declared, span), (declared,))
            return narrowed(scope, node, checked.Read(span, declared.type, place))
        case Enum():
            return literal(span, tuple(declared.labels), ListOf(declared))
        case Preset() if scope.cast is None or isinstance(wanted, PresetOf):
            return literal(span, declared.name, PresetOf(declared.kind))
        case Preset() if scope.cast is not None:
            member = scope.cast.setdefault(declared, Variable(declared.name, declared.kind, span))
            if scope.rank(span) < scope.rank(member.span):
                member.span = span
            return local(member, span)
    message = f"`{declared}` is {article(declared.word)}, which is not a value"
    raise Problem("type-mismatch", span, message, _how_to_use(declared))


def warn_of_twins(scope: Scope, items: Iterable[Expression]) -> None:
    """In a query, `[Orc, Orc]` reads like two orcs and is one."""
    cast = set(scope.cast.values()) if scope.cast and not scope.in_test else set()
    seen: set[Variable] = set()
    for item in items:
        if isinstance(item, checked.Local) and item.variable in cast:
            if item.variable in seen:
                name = item.variable.name
                message = f"`{name}` is one entity, and it is listed twice"
                hint = f"For another one like it, write `new {name}`."
                twin = Diagnostic("listed-twice", message, item.span, hint, "warning")
                scope.checker.diagnostics.append(twin)
            seen.add(item.variable)


def _implied_owner(field: Field, span: Span) -> Expression | None:
    return local(field.kind.self_variable, span) if field.kind else None


def _how_to_use(declared: Declared) -> str:
    match declared:
        case Routine() if declared.dice:
            return f"Write `roll {declared}`."
        case Routine(word="action"):
            return f"Call it with brackets: `{declared}(...)`. To offer a choice, use an `enum`."
        case Routine() | Record():
            return f"Call it with brackets: `{declared}(...)`."
        case Deck():
            return f"Write `draw {declared}`, `{declared}.cards` or `{declared}.discards`."
        case Kind():
            return f"Write `new {declared}` for a new one, or `all {declared}` for those in play."
        case Family():
            return f"Say which one: `{declared}[{next(iter(declared.fields))}]`."
    return f"Write `hero has {declared}` to test for it, or `hero.{declared}()` to use it."


@checks(nodes.Attribute)
def _attribute(scope: Scope, node: nodes.Attribute, expected: Type | None) -> Expression:
    span, name = node.span, node.name
    declared = named_declaration(scope, node.owner)
    if isinstance(node.owner, nodes.Name) and isinstance(declared, Enum):
        return _label(scope, name, scope.checker.use(node.owner, declared))
    if isinstance(node.owner, nodes.Name) and isinstance(declared, Deck):
        deck = scope.checker.use(node.owner, declared)
        if name.text not in ("cards", "discards"):
            scope.checker.unknown(name, f"a deck has no `{name.text}`", ("cards", "discards"))
        return checked.Pile(span, ListOf(deck.card_type), deck, name.text == "discards")
    owner = scope.value(node.owner)
    if shown := face_attribute(scope, node, owner):
        return shown
    if name.text in (inside := INSIDE.get(owner.type, {})):
        return operation(span, inside[name.text], f"{owner.type}_{name.text}", owner)
    if owner.type is DICE or isinstance(owner.type, Maybe):
        owner = convert(scope, owner, ROLL if owner.type is DICE else present(owner.type))
    if isinstance(owner.type, PresetOf):
        owner = convert(scope, owner, owner.type.item)
    if isinstance(owner.type, Kind):
        if name.text == "name" and not owner.type.member("name"):
            return operation(span, TEXT, "show", literal(span, owner.type), owner)
        field = member_of(scope, owner.type, name)
        if isinstance(field, Family):
            return _declared_value(scope, name, field, None)
        place = Place(span, field.type, owner, (field,))
        return narrowed(scope, node, checked.Read(span, field.type, place))
    if isinstance(owner.type, Record):
        fields = scope.checker.resolve(owner.type).parameters
        for position, part in enumerate(fields):
            if part.name == name.text:
                scope.checker.references[name.span] = part
                item = operation(span, part.type, "part", owner, literal(span, position))
                return narrowed(scope, node, item)
        scope.checker.unknown(name, f"`{owner.type}` has no `{name.text}`", map(str, fields))
    parts = PARTS.get(owner.type, {})
    if name.text in parts:
        return operation(span, parts[name.text], name.text, owner)
    message = f"`{excerpt(owner)}` is {owner.type.phrase()}, which has no `{name.text}`"
    if parts:
        scope.checker.unknown(name, message, parts | INSIDE.get(owner.type, {}))
    hint = "Only entities, records, rolls and boxes have parts. To count a list, use `count(...)`."
    raise Problem("type-mismatch", name.span, message, hint)


def member_of(scope: Scope, kind: Kind, name: nodes.Name) -> Field | Family:
    if member := scope.checker.resolve(kind).member(name.text):
        return scope.checker.use(name, member)
    message = f"`{kind}` has no field `{name.text}`"
    for other in scope.program.all(Kind):
        if kind.accepts(other) and name.text in other.members:
            hint = f"`{other}` has one: test first with `if ... is {other}:`."
            raise Problem("unknown-name", name.span, message, hint)
    if isinstance(held := scope.program.names.get(name.text), Ability) and held.word == "condition":
        hint = f"It is a condition: test `x has {held}`"
        if values := scope.checker.resolve(held).parameters:
            hint += f", and read `grants(x, {held})[1].{values[0].name}`"
        raise Problem("unknown-name", name.span, message, f"{hint}.")
    scope.checker.unknown(name, message, [n for k in kind.lineage for n in k.members])


@checks(nodes.Index)
def _index(scope: Scope, node: nodes.Index, expected: Type | None) -> Expression:
    span = node.span
    declared = named_declaration(scope, node.owner)
    if isinstance(node.owner, nodes.Name) and isinstance(declared, Family):
        family = scope.checker.use(node.owner, declared)
        holder = _implied_owner(next(iter(family.fields.values())), span)
        return _selected(scope, span, holder, typed(scope, node.key, family.enum), family.fields)
    if isinstance(node.owner, nodes.Attribute) and (chosen := _of_family(scope, node, node.owner)):
        return chosen
    owner = scope.value(node.owner)
    if isinstance(owner.type, ListOf):
        return operation(span, owner.type.item, "item", owner, typed(scope, node.key, INT))
    if not isinstance(owner.type, Kind):
        message = f"`{excerpt(owner)}` is {owner.type.phrase()}, so `[...]` picks nothing from it"
        hint = "Only lists and entities take `[...]`."
        if owner.type is DICE and isinstance(node.key, nodes.Name):
            hint = f'To label these dice, write `labelled({excerpt(owner)}, "{node.key.text}")`.'
        raise Problem("type-mismatch", span, message, hint)
    key = (scope.inner(kind=None) if _names_field(scope, node.key) else scope).value(node.key)
    if not isinstance(key.type, Enum):
        message = f"`{excerpt(key)}` is {key.type.phrase()}, not a label that names a field"
        raise Problem("type-mismatch", key.span, message, "Use an enum whose labels are fields.")
    fields: dict[str, Field] = {}
    for label in [key.value] if isinstance(key, checked.Constant) else key.type.labels:
        field = owner.type.member(label)
        if not isinstance(field, Field):
            message = f"`{owner.type}` has no field for `{key.type}.{label}`"
            raise Problem("unknown-name", key.span, message, f"Add `stat {label}` to the kind.")
        fields[label] = field
    return _selected(scope, span, owner, key, fields)


def _names_field(scope: Scope, key: nodes.Expression) -> bool:
    """Whether the key of `self[might]` would read a number where it means the label."""
    field = named_declaration(scope, key)
    return isinstance(field, Field) and field.name in scope.program.labels


def _of_family(scope: Scope, node: nodes.Index, attribute: nodes.Attribute) -> Expression | None:
    kinds = scope.program.all(Kind)
    if not any(isinstance(kind.members.get(attribute.name.text), Family) for kind in kinds):
        return None
    if isinstance(named_declaration(scope, attribute.owner), Deck | Enum):
        return None
    owner = scope.value(attribute.owner)
    if not isinstance(owner.type, Kind):
        return None
    if not isinstance(family := owner.type.member(attribute.name.text), Family):
        return None
    scope.checker.use(attribute.name, family)
    return _selected(scope, node.span, owner, typed(scope, node.key, family.enum), family.fields)


def _selected(
    scope: Scope, span: Span, owner: Expression | None, key: Expression, fields: dict[str, Field]
) -> Expression:
    if isinstance(key, checked.Constant):
        field = scope.checker.resolve(fields[key.value])
        return checked.Read(span, field.type, Place(span, field.type, owner, (field,)))
    first, *others = (scope.checker.resolve(field) for field in fields.values())
    for other in others:
        if other.type != first.type:
            message = f"`{first}` is {first.type.phrase()} but `{other}` is {other.type.phrase()}"
            hint = "The fields that one enum names must have one type."
            raise Problem("type-mismatch", span, message, hint)
    place = Place(span, first.type, owner, (first, *others), key, tuple(fields))
    return checked.Read(span, first.type, place)


def place_of(scope: Scope, node: nodes.Expression) -> Place:
    """The field that an expression names."""
    value = widened(scope.value(node))
    if isinstance(value, checked.Read) and value.aspect == "value":
        return value.place
    hint = "Name a stat or a track, such as `hero.health`."
    raise Problem("not-changeable", node.span, f"`{excerpt(node)}` is not a field", hint)


def _refuse_fixed_part(scope: Scope, node: nodes.Expression) -> None:
    """Some things are read as fields are, but are no stat or track."""
    if not isinstance(node, nodes.Attribute | nodes.Index):
        return
    match widened(scope.value(node)):
        case checked.Operation(name="part" | "item"):
            message = f"`{excerpt(node)}` is part of a value, and this works on a stat or a track"
            hint = "Change it with `=`, `+=` or `-=`, after a `require` if there must be enough."
        case checked.Operation(name="show"):
            message = "an entity's `name` can be read, but a rule cannot set it"
            hint = "Give its kind a field of your own: `stat name: text`."
        case _:
            return
    raise Problem("not-changeable", node.span, message, hint)


def stored_place(scope: Scope, node: nodes.Expression, *forms: str) -> Place:
    """A field that this code may change, of one of the given forms."""
    _refuse_fixed_part(scope, node)
    place = place_of(scope, node)
    scope.allow("change", node.span, "change the game")
    for field in place.fields:
        if field.form == "derived":
            hint = "Change what it is worked out from, or grant a condition that `modifies` it."
            message = f"`{field}` is derived, so it cannot be changed"
            raise Problem("not-changeable", node.span, message, hint)
        if forms and field.form not in forms:
            hint = f"Declare it as `track {field}: {forms[0]} [...]`."
            message = f"`{field}` is {article(field.form)}, and this works on {article(forms[0])}"
            raise Problem("type-mismatch", node.span, message, hint)
    return place
