"""Checks calls of what the ruleset declares, `can` and `new`."""

from collections.abc import Sequence

from rulewright.checker import checked
from rulewright.checker.builtins import BUILTINS, call_builtin
from rulewright.checker.checked import Effect, Expression, Variable, literal, local, operation
from rulewright.checker.conversion import convert, entity, excerpt, typed
from rulewright.checker.expansions import replaced_at
from rulewright.checker.names import NEEDS_A_RULESET, member_of, warn_of_twins
from rulewright.checker.operators import held_by
from rulewright.checker.program import (
    Ability,
    Declared,
    Enum,
    Family,
    Field,
    Kind,
    Parameter,
    Preset,
    Record,
    Routine,
)
from rulewright.checker.scope import Problem, Scope, Skipped, article, checks
from rulewright.checker.types import BOOL, BOXES, INT, TEXT, ListOf, PresetOf, Type
from rulewright.diagnostics import Span, closest
from rulewright.syntax import keywords, nodes

#: Functions that people expect, for which the nearest built-in's name would mean something else.
_NOT_BUILT_IN = {
    "median": "Ask for the odds of the dice alone, and find where `at least` passes 50%. "
    "The middle of a list is `sorted(xs)[ceil(count(xs) / 2)]`.",
    "mode": "Ask for the odds of the dice alone, and find the likeliest outcome.",
}


@checks(nodes.Call)
def _call(scope: Scope, node: nodes.Call, expected: Type | None) -> Expression:
    callee = node.callee
    if isinstance(callee, nodes.Attribute):
        return _use_ability(scope, node, callee)
    if not isinstance(callee, nodes.Name):
        hint = "To multiply, write `*` before the bracket."
        raise Problem("type-mismatch", callee.span, f"`{excerpt(callee)}` cannot be called", hint)
    declared = scope.program.names.get(callee.text) or replaced_at(scope.checker, callee)
    if isinstance(declared, Enum) and (face := declared.face):
        scope.checker.use(callee, declared)
        parts = bind_arguments(scope, node.span, declared, face.parameters, node.arguments)
        made = operation(node.span, face, "list", *parts)
        return operation(node.span, face, "real_face", made, literal(node.span, face))
    if isinstance(declared, Enum) and declared.lookup:
        declared = scope.checker.use(callee, declared).lookup
    elif isinstance(declared, Routine) and declared.is_replaced:
        # This word is no use of the name, for an editor to rename.
        scope.checker.resolve(declared)
    elif isinstance(declared, Routine | Record):
        scope.checker.use(callee, declared)
    if isinstance(declared, Record):
        parts = bind_arguments(scope, node.span, declared, declared.parameters, node.arguments)
        return operation(node.span, declared, "list", *parts)
    if isinstance(declared, Routine):
        if declared.word == "action" and node is not scope.tried:
            scope.allow("change", node.span, f"call the action `{declared}`")
        arguments = bind_arguments(scope, node.span, declared, declared.parameters, node.arguments)
        return checked.Invoke(node.span, declared.returns, declared, arguments)
    if callee.text in scope.checker.broken_names:
        raise Skipped
    if callee.text in BUILTINS:
        return call_builtin(scope, node, callee.text, expected)
    if declared:
        message = f"`{declared}` is {article(declared.word)}, which cannot be called"
        raise Problem("type-mismatch", callee.span, message, _instead_of_calling(declared))
    if callee.text in keywords():
        hint = f"Put a space after it and leave out the brackets: `{callee.text} ...`."
        raise Problem("syntax", callee.span, f"`{callee.text}` is not called with brackets", hint)
    known = [d.name for d in scope.program.names.values() if isinstance(d, Routine | Record | Enum)]
    message = f"there is no action, function or table called `{callee.text}`"
    if callee.text in _NOT_BUILT_IN and not scope.checker.incomplete:
        raise Problem("unknown-name", callee.span, message, _NOT_BUILT_IN[callee.text])
    if not scope.program.files and not closest(callee.text, BUILTINS):
        raise Problem("unknown-name", callee.span, message, NEEDS_A_RULESET)
    scope.checker.unknown(callee, message, [*known, *BUILTINS])


def _instead_of_calling(declared: Declared) -> str:
    if isinstance(declared, Ability):
        return f"An ability is used by its owner: `hero.{declared}(...)`."
    if isinstance(declared, Kind | Preset):
        return f"Write `new {declared}(...)`."
    return "Leave out the brackets."


def _use_ability(scope: Scope, node: nodes.Call, callee: nodes.Attribute) -> Expression:
    owner, kind = entity(scope, callee.owner)
    action = scope.program.names.get(callee.name.text)
    if isinstance(action, Routine):
        message = f"`{action}` is {article(action.word)}, not an ability"
        hint = f"Write `{action}({excerpt(owner)}, ...)`."
        raise Problem("type-mismatch", callee.name.span, message, hint)
    ability = held_by(scope.checker, callee.name, kind)
    routine = ability.routine
    if routine is None:
        hint = "Only an `effect` with no `trigger` before it is used on purpose."
        raise Problem("type-mismatch", node.span, f"`{ability}` cannot be used on purpose", hint)
    if node is not scope.tried:
        scope.allow("change", node.span, f"use the ability `{ability}`")
    arguments = bind_arguments(scope, node.span, ability, routine.parameters[1:], node.arguments)
    return checked.Invoke(node.span, routine.returns, routine, (owner, *arguments))


def bind_arguments(
    scope: Scope,
    span: Span,
    callee: Declared,
    parameters: Sequence[Parameter],
    arguments: Sequence[nodes.Argument],
) -> tuple[Expression, ...]:
    """One expression for each parameter, in order."""
    by_name = {parameter.name: parameter for parameter in parameters}
    usage = f"It is written `{callee}({', '.join(f'{p}: {p.type}' for p in parameters)})`."
    given: dict[Parameter, Expression] = {}
    for position, argument in enumerate(arguments):
        if argument.name:
            if argument.name.text not in by_name or argument.key:
                message = f"`{callee}` has no parameter `{argument.name.text}`"
                scope.checker.unknown(argument.name, message, by_name)
            parameter = by_name[argument.name.text]
            scope.checker.references[argument.name.span] = parameter
        elif position < len(parameters):
            parameter = parameters[position]
        else:
            message = f"`{callee}` takes {len(parameters)} values, and this is one more"
            raise Problem("wrong-arguments", argument.span, message, usage)
        if parameter in given:
            raise Problem("wrong-arguments", argument.span, f"`{parameter}` is given twice", usage)
        given[parameter] = typed(scope, argument.value, parameter.type)
    lists = (v for v in given.values() if isinstance(v, checked.Operation) and v.name == "list")
    warn_of_twins(scope, (item for values in lists for item in values.arguments))
    for parameter in parameters:
        if parameter in given:
            continue
        if not parameter.has_default:
            message = f"`{callee}` needs a value for `{parameter}`"
            raise Problem("wrong-arguments", span, message, usage)
        default = scope.checker.resolve(parameter).default
        assert default
        given[parameter] = default
    if list(given) != list(parameters) and _order_matters(list(given.values())):
        held = {p: Variable(p.name, value.type, value.span) for p, value in given.items()}
        first, *rest = (local(held[parameter], span) for parameter in parameters)
        as_written = tuple(held.values()), tuple(given.values())
        return checked.Bind(span, first.type, *as_written, first), *rest
    return tuple(given[parameter] for parameter in parameters)


def _order_matters(values: list[Expression]) -> bool:
    moving = [value for value in values if not isinstance(value, checked.Constant | checked.Local)]
    acting = Effect.CHANCE | Effect.ASKS | Effect.CALLS | Effect.CHANGE
    return len(moving) > 1 and checked.involves(acting, *moving)


@checks(nodes.Can)
def _can(scope: Scope, node: nodes.Can, expected: Type | None) -> Expression:
    scope.allow("roll", node.span, "ask whether an action can be done")
    call = scope.inner(tried=node.call).check(node.call)
    if not isinstance(call, checked.Invoke) or call.routine.word not in ("action", "ability"):
        hint = "Write `can attack(a, b)` or `can hero.flare(b)`."
        raise Problem("type-mismatch", node.span, "`can` asks about an action or an ability", hint)
    return checked.Can(node.span, BOOL, call)


@checks(nodes.New)
def _new(scope: Scope, node: nodes.New, expected: Type | None) -> Expression:
    scope.allow("change", node.span, "make an entity")
    held = scope.names.get(node.name.text)
    is_hidden = held and isinstance(held.type, PresetOf)
    declared = None if is_hidden else scope.program.names.get(node.name.text)
    if isinstance(declared, Kind):
        kind = scope.checker.use(node.name, declared)
        preset: Expression = literal(node.span, None)
    elif isinstance(declared, Preset):
        kind = scope.checker.use(node.name, declared).kind
        preset = literal(node.name.span, declared.name, PresetOf(kind))
    else:
        preset = scope.value(node.name)
        if not isinstance(preset.type, PresetOf) or not isinstance(preset.type.item, Kind):
            message = f"`new` needs a kind or a preset, and this is {preset.type.phrase()}"
            raise Problem("type-mismatch", node.name.span, message, "Name a kind or a preset.")
        kind = preset.type.item
    given: dict[Field, Expression] = {}
    name, name_place = None, 0
    for argument in node.arguments:
        if argument.name is None:
            hint = f"Write `new {node.name.text}(field = value)`."
            raise Problem("wrong-arguments", argument.span, "say which field this sets", hint)
        if argument.name.text == "name" and not kind.member("name") and not argument.key:
            if name:
                message = "`name` is given twice"
                raise Problem("wrong-arguments", argument.span, message, "Remove one of them.")
            name, name_place = typed(scope, argument.value, TEXT), len(given)
            continue
        for field in settable(scope, kind, argument.name, argument.key):
            if field in given and not argument.key:
                message = f"`{field}` is given twice"
                raise Problem("wrong-arguments", argument.span, message, "Remove one of them.")
            given[field] = starting_value(scope, field, argument.value)
    fields, values = tuple(given), tuple(given.values())
    made = checked.Spawn(node.span, kind, kind, preset, fields, values, False, name, name_place)
    if node.count is None:
        return made
    ends = literal(node.span, 1, INT), typed(scope, node.count, INT)
    numbers = checked.operation(node.span, ListOf(INT), "range", *ends)
    number = Variable("number", INT, node.span)
    return checked.Each(node.span, ListOf(kind), number, numbers, None, made)


def settable(scope: Scope, kind: Kind, name: nodes.Name, key: nodes.Name | None) -> list[Field]:
    """The fields that `name = ...` or `name[key] = ...` sets."""
    if name.text == "name" and not scope.checker.resolve(kind).member("name"):
        message = "an entity's `name` is given when it is made"
        hint = (
            f'Write `new {kind}(name = "Ash")`. A preset is named by its own line, and a label '
            'after its name is what players see: `preset Ash "Old Ash" is ...`.'
        )
        raise Problem("not-changeable", name.span, message, hint)
    member = member_of(scope, kind, name)
    if isinstance(member.node, nodes.Field) and member.node.form == "derived":
        message = f"`{member}` is derived, so it cannot be set"
        raise Problem("not-changeable", name.span, message, "Set what it is worked out from.")
    if isinstance(member, Family):
        if key and key.text not in member.fields:
            scope.checker.unknown(key, f"`{member.enum}` has no label `{key.text}`", member.fields)
        fields = [member.fields[key.text]] if key else list(member.fields.values())
        return [scope.checker.resolve(field) for field in fields]
    if key:
        raise Problem("type-mismatch", key.span, f"`{member}` is one value", "Leave out `[...]`.")
    return [member]


def starting_value(scope: Scope, field: Field, node: nodes.Expression) -> Expression:
    wanted = ListOf(INT) if field.type is BOXES else field.type
    value = scope.value(node, wanted)
    if field.type is BOXES and value.type is INT:
        message = "boxes are listed by how much each can absorb"
        hint = "Three boxes of 1 are `[1, 1, 1]`. To count instead, write `track NAME: 0..3`."
        raise Problem("type-mismatch", node.span, message, hint)
    return convert(scope, value, wanted)
