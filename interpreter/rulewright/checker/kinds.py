"""Checks fields, kinds and presets."""

from copy import copy
from functools import partial

from rulewright import metering
from rulewright.checker.calls import settable, starting_value
from rulewright.checker.checked import Variable, literal
from rulewright.checker.conferrals import declare_conferral
from rulewright.checker.conversion import listed, typed
from rulewright.checker.operators import held_by
from rulewright.checker.program import Enum, Family, Field, Kind, Option, Preset, flattened
from rulewright.checker.scope import Checker, Power, Problem, Scope
from rulewright.checker.signatures import type_of
from rulewright.checker.statements import inferred_type, requirement
from rulewright.checker.types import (
    BOOL,
    BOXES,
    INT,
    NEVER,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    Maybe,
    Type,
)
from rulewright.checker.variants import add_variant, hold_to_shape
from rulewright.syntax import nodes

#: What one field of a family takes, once it is checked and laid out.
_BYTES_PER_FIELD = 2_000


def declare_field(checker: Checker, node: nodes.Field, kind: Kind | None) -> Field | Family:
    word = {"stat": "stat", "derived": "derived value"}.get(node.form, "track")

    def declared() -> Field:
        field = Field(word, node.heading, node)
        field.form, field.kind, field.secret = node.form, kind, node.secret
        return checker.defer(field, _type_field, node)

    if node.each is None:
        return declared()
    family = Family(word, node.heading, node)
    with checker.reporting(node.span, family):
        family.enum = checker.find(node.each, Enum, "enum", resolved=False)
        metering.hold(len(family.enum.labels) * _BYTES_PER_FIELD)
        for label in family.enum.labels:
            field = family.fields[label] = declared()
            field.family, field.name = (family.name, label), f"{family}[{label}]"
            field.known_by = (family, family.enum.labels[label])
    return family


def _kind_scope(checker: Checker, kind: Kind | None, where: str, power: Power) -> Scope:
    return Scope(checker, where, power, kind=kind).seeing(kind.self_variable if kind else None)


def _field_scope(checker: Checker, field: Field, where: str, power: Power = "read") -> Scope:
    scope = _kind_scope(checker, field.kind, where, power)
    if field.family:
        name, label = field.family
        family = field.kind.member(name) if field.kind else checker.program.names[name]
        assert isinstance(family, Family)
        scope.names["it"] = literal(field.span, label, family.enum)
    return scope


def _value_scope(checker: Checker, field: Field) -> Scope:
    if field.form == "derived":
        return _field_scope(checker, field, "a derived value")
    return _field_scope(checker, field, "a starting value", "roll")


def _type_field(checker: Checker, field: Field, node: nodes.Field) -> None:
    if node.type:
        field.type = type_of(checker, node.type)
    elif node.form == "boxes":
        field.type = BOXES
    elif node.form == "ladder":
        assert node.items
        hint = "List them, as in `ladder [d4, d6, d8]`."
        field.rungs, field.type = fixed_list(checker, node, node.items, "ladder", "rungs", hint)
    elif node.value and not node.bounds:
        value = _value_scope(checker, field).value(node.value)
        declaration = f"{'derived' if node.form == 'derived' else 'stat'} {field}"
        field.type = INT if value.type is ROLL else inferred_type(value, declaration)
    checker.later.append((node.span, partial(_finish_field, checker, field, node)))


def fixed_list(
    checker: Checker, node: nodes.Named, written: nodes.Expression, word: str, noun: str, hint: str
) -> tuple[Option, Type]:
    """A ladder's rungs or a deck's cards, and the type of one."""
    items, item_type = listed(Scope(checker, f"a {word}", "read"), written)
    if item_type is NEVER:
        raise Problem("missing-value", written.span, f"a {word} needs {noun}", hint)
    option = Option(word, node.heading, node)
    option.type, option.value, option.has_value = items.type, items, True
    return option, item_type


def _finish_field(checker: Checker, field: Field, node: nodes.Field) -> None:
    with checker.reporting(node.span):
        if node.resets:
            field.resets = checker.period(node.resets)
    with checker.reporting(node.span):
        if node.bounds:
            scope = _field_scope(checker, field, "a range")
            low, high = node.bounds.low, node.bounds.high
            field.low = typed(scope, low, INT) if low else None
            field.high = typed(scope, high, INT) if high else None
    written = node.value
    if node.form == "boxes":
        if node.value:
            message, hint = "boxes always start unticked", "Leave out the `=` and this value."
            raise Problem("type-mismatch", node.value.span, message, hint)
        written = node.items
    if written:
        field.value = starting_value(_value_scope(checker, field), field, written)
    elif not field.kind and not field.rungs and not _has_a_blank(field.type):
        hint = f"Write `= VALUE` after it, or let it be `{field.type} or none`."
        raise Problem("missing-value", field.span, f"`{field}` needs a starting value", hint)


def _has_a_blank(of: Type) -> bool:
    return of in (INT, NUMBER, BOOL, TEXT) or isinstance(of, ListOf | Maybe | Enum)


def declare_kind(checker: Checker, kind: Kind, parts: list[nodes.Kind]) -> None:
    """Gives a kind its members: those of its declaration, then those of each `extend`."""
    kind.self_variable = Variable("self", kind, kind.span)
    fields: dict[str, nodes.Field] = {}
    for part in parts:
        for member in part.members:
            if isinstance(member, nodes.Field):
                is_own = member.heading.name.text in fields
                if member.heading.override and parts[0].parent and not is_own:
                    checker.later.append((member.span, partial(_override, checker, kind, member)))
                    continue
                with checker.reporting(member.span):
                    _add_field(kind, fields, member)
            elif isinstance(member, nodes.Confers):
                scope = _kind_scope(checker, kind, "a `gets` line", "read")
                checker.later.append((member.span, partial(declare_conferral, scope, kind, member)))
            elif isinstance(member, nodes.StartsAsGiven):
                kind.starts_as_given = True
            elif isinstance(member, nodes.Holds):
                checker.later.append((member.span, partial(_hold, checker, kind, kind, member)))
            else:
                checker.later.append((member.span, partial(_require, checker, kind, member)))
    kind.members = {name: declare_field(checker, node, kind) for name, node in fields.items()}


def _add_field(kind: Kind, fields: dict[str, nodes.Field], node: nodes.Field) -> None:
    name = node.heading.name
    if name.text in fields and not node.heading.override:
        hint = "Choose another name or, in `extend kind`, write `override` before it."
        raise Problem("duplicate-name", name.span, f"`{kind}` already has `{name.text}`", hint)
    if node.heading.override and name.text not in fields:
        raise _nothing_to_override(kind, name)
    fields[name.text] = node


def _nothing_to_override(kind: Kind, name: nodes.Name) -> Problem:
    message = f"`{kind}` declares no `{name.text}` to override"
    hint = "Leave out `override`, or extend the kind that declares it."
    return Problem("bad-override", name.span, message, hint)


def _override(checker: Checker, kind: Kind, node: nodes.Field) -> None:
    inherited = checker.resolve(kind).member(node.heading.name.text)
    if inherited is None:
        raise _nothing_to_override(kind, node.heading.name)
    hold_to_shape(checker.use(node.heading.name, inherited), node)
    for field in flattened({inherited.name: inherited}):
        # Resolving queues the rest of the field's own checking, which must come first.
        work = partial(_check_variant, checker, checker.resolve(field), kind, node)
        checker.later.append((node.span, work))


def _check_variant(checker: Checker, field: Field, kind: Kind, node: nodes.Field) -> None:
    variant = copy(field)
    variant.kind, variant.node, variant.span = kind, node, node.heading.name.span
    variant.label = node.heading.label or field.label
    variant.documentation = node.heading.documentation or field.documentation
    variant.low = variant.high = variant.value = None
    _finish_field(checker, variant, node)
    add_variant(field, kind, variant)


def link_parent(checker: Checker, kind: Kind, node: nodes.Kind) -> None:
    if node.parent is None:
        return
    parent = checker.find(node.parent, Kind, "kind")
    if len(parent.lineage) >= checker.limits.depth:
        message = f"kinds may descend at most {checker.limits.depth} deep"
        raise Problem("limit", kind.span, message, "Base it on a more general kind.")
    kind.parent = parent
    for name, member in kind.members.items():
        if parent.member(name):
            hint = "Choose another name, or write `override` before it."
            message = f"`{kind}` already has `{name}`, from `{parent}`"
            raise Problem("duplicate-name", member.span, message, hint)


def _require(checker: Checker, kind: Kind, node: nodes.Require) -> None:
    kind.requirements.append(requirement(_kind_scope(checker, kind, "a requirement", "read"), node))


def _hold(checker: Checker, holder: Kind | Preset, kind: Kind, node: nodes.Holds) -> None:
    for name in node.abilities:
        with checker.reporting(name.span):
            ability = held_by(checker, name, kind)
            if ability.owner not in kind.lineage:
                message = f"`{ability}` is for `{ability.owner}`, and not every `{kind}` is one"
                raise Problem("type-mismatch", name.span, message, f"Declare it `for {kind}`.")
            if ability.parameters:
                hint = f"Give it in an action: `grant {ability}(...) to ...`."
                raise Problem("wrong-arguments", name.span, f"`{ability}` needs values", hint)
            if ability not in holder.abilities:
                holder.abilities.append(ability)


def link_preset(checker: Checker, preset: Preset, node: nodes.Preset) -> None:
    if node.cells:
        from rulewright.checker.content.presets import spelt_preset

        node = preset.node = spelt_preset(checker, node)
    base = checker.program.names.get(node.base.text)
    if isinstance(base, Preset):
        preset.kind = checker.use(node.base, base).kind
    else:
        preset.kind = checker.find(node.base, Kind, "kind")
    # A base's work was queued when it was resolved above, so it is done before this.
    checker.later.append((node.span, partial(_fill_preset, checker, preset, node)))


def _fill_preset(checker: Checker, preset: Preset, node: nodes.Preset) -> None:
    base = checker.program.names[node.base.text]
    if isinstance(base, Preset):
        preset.values.update(base.values)
        preset.abilities += base.abilities
        preset.exempt = base.exempt
    scope = _kind_scope(checker, preset.kind, "a preset", "roll")
    seen: set[tuple[str, str | None]] = set()
    for member in node.members:
        with checker.reporting(member.span):
            if isinstance(member, nodes.Exempt):
                preset.exempt = member.reason
            elif isinstance(member, nodes.Holds):
                _hold(checker, preset, preset.kind, member)
            elif member.current:
                for field in settable(scope, preset.kind, member.field, member.key):
                    value = scope.value(member.value, field.type)
                    if value.type is not field.type:
                        value = starting_value(scope, field, member.value)
                    preset.current[field] = value
            else:
                _set(scope, preset, member, seen)


def _set(
    scope: Scope, preset: Preset, node: nodes.Setting, seen: set[tuple[str, str | None]]
) -> None:
    key = (node.field.text, node.key.text if node.key else None)
    if key in seen:
        message = f"`{node.field.text}` is set twice"
        raise Problem("duplicate-name", node.field.span, message, "Remove one of the two lines.")
    seen.add(key)
    for field in settable(scope, preset.kind, node.field, node.key):
        if node.key or not field.family or field.family not in seen:
            preset.values[field] = starting_value(scope, field, node.value)
