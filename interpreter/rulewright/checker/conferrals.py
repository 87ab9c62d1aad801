"""Checks `gets` and `brings`: what an entity holds for as long as something is so."""

from collections.abc import Callable

from rulewright.checker import checked
from rulewright.checker.calls import bind_arguments
from rulewright.checker.checked import Block, Expression, Statement, Variable, literal, operation
from rulewright.checker.conversion import excerpt, listed, typed
from rulewright.checker.expressions import text_of
from rulewright.checker.names import named_declaration
from rulewright.checker.narrowing import assuming
from rulewright.checker.operators import held_by
from rulewright.checker.program import Ability, Conferral, Kind
from rulewright.checker.scope import Problem, Scope
from rulewright.checker.types import BOOL, TEXT, ListOf, present
from rulewright.syntax import nodes

Arguments = tuple[nodes.Argument, ...]


def declare_conferral(scope: Scope, source: Kind | Ability, node: nodes.Confers) -> None:
    kind = source if isinstance(source, Kind) else source.owner
    if kind is None:
        hint = f"Say whose: `rule {source} for KIND`."
        raise Problem("not-allowed-here", node.span, "this rule has no owner to hold it", hint)
    if node.source:
        values, item_type = listed(scope, node.source.values)
        item = Variable(node.source.name.text, item_type, node.source.name.span)
        scope = scope.seeing(item)
    condition = node.condition and typed(scope, node.condition, BOOL)
    scope = assuming(scope, node.condition) if node.condition else scope
    found: set[Ability] = set()
    body = tuple(line for each in node.abilities for line in _held(scope, kind, each, found))
    if condition:
        body = (_when(condition, body),)
    if node.source:
        body = (checked.For(node.span, item, values, body),)
    scope.program.conferrals.append(Conferral(source, node.span, body, frozenset(found)))


def _when(condition: Expression, body: Block, otherwise: Block = ()) -> Statement:
    span = condition.span
    return checked.If(span, (checked.Branch(span, condition, body),), otherwise)


def _held(scope: Scope, kind: Kind, node: nodes.Expression, found: set[Ability]) -> Block:
    """Adds to `found` each ability that the node may name."""
    named, arguments = node, Arguments()
    if isinstance(node, nodes.Call):
        callee = named_declaration(scope, node.callee)
        if callee is None or isinstance(callee, Ability) or callee in kind.fields:
            named, arguments = node.callee, node.arguments
    if isinstance(named, nodes.Name) and _is_ability(scope, named):
        ability = held_by(scope.checker, named, kind)
        found.add(ability)
        return (_confer(scope, node, ability, arguments),)

    def confer(ability: Ability, given: Arguments) -> Statement:
        return _confer(scope, node, ability, given)

    line, abilities = each_named(
        scope, kind, named, arguments, confer, lambda name: checked.Confer(node.span, name, ())
    )
    found.update(abilities)
    return (line,)


def each_named(
    scope: Scope,
    kind: Kind,
    named: nodes.Expression,
    given: Arguments,
    line_for: Callable[[Ability, Arguments], Statement],
    line_for_plain: Callable[[Expression], Statement] | None = None,
) -> tuple[Statement, list[Ability]]:
    """A line that runs for whichever abilities a value names, and all that it may name.

    Each takes as many of the arguments as it has room for. `line_for_plain` serves all that
    take none, given the name.
    """
    value, of, span = scope.value(named), scope.program.ability_type, named.span
    item_type = value.type.item if isinstance(value.type, ListOf) else value.type
    if of is None or present(item_type) is not of:
        message = f"`{excerpt(named)}` is {value.type.phrase()}, but an ability is needed here"
        hint = "Name an ability or a condition, or a field whose type is `ability or none`."
        raise Problem("type-mismatch", span, message, hint)
    if item_type is value.type:
        value = operation(span, ListOf(item_type), "list", value)
    variable = Variable("ability", item_type, span)
    name = checked.local(variable, span)
    abilities = [a for a in of.labels.values() if isinstance(a, Ability) and _fits(scope, a, kind)]
    branches, problems = [], []
    for ability in (each for each in abilities if each.parameters or not line_for_plain):
        try:
            line = line_for(ability, _taken(ability, given))
        except Problem as problem:
            # It is a mistake only once something names this ability.
            problems.append(problem)
            why = f"`{excerpt(named)}` cannot give `{ability}`: {problem.diagnostic.message}"
            line = checked.Require(span, "require", literal(span, False, BOOL), text_of(span, why))
        is_named = operation(span, BOOL, "==", name, literal(span, ability.name, item_type))
        branches.append(checked.Branch(span, is_named, (line,)))
    takers = [ability for ability in abilities if ability.parameters] if given else abilities
    if problems and len(problems) >= len(takers):
        raise problems[0]
    body: Block = (line_for_plain(name),) if line_for_plain else ()
    body = (checked.If(span, tuple(branches), body),) if branches else body
    return checked.For(span, variable, value, body), abilities


def _taken(ability: Ability, given: Arguments) -> Arguments:
    names = [parameter.name for parameter in ability.parameters]
    return tuple(
        argument
        for place, argument in enumerate(given)
        if (argument.name.text in names if argument.name else place < len(names))
    )


def _is_ability(scope: Scope, name: nodes.Name) -> bool:
    """A name that means nothing is reported as an unknown ability."""
    declared = named_declaration(scope, name)
    return isinstance(declared, Ability) or (declared is None and name.text not in scope.names)


def _fits(scope: Scope, ability: Ability, kind: Kind) -> bool:
    owner = scope.checker.resolve(ability).owner
    return owner is not None and (owner.accepts(kind) or kind.accepts(owner))


def _confer(scope: Scope, node: nodes.Node, ability: Ability, arguments: Arguments) -> Statement:
    given = bind_arguments(scope, node.span, ability, ability.parameters, arguments)
    return checked.Confer(node.span, literal(node.span, ability.name, TEXT), given)
