"""Checks `gets` and `brings`: what an entity holds for as long as something is so."""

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
    scope.program.conferrals.append(Conferral(source, body, frozenset(found)))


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
    value, of = scope.value(named), scope.program.ability_type
    is_list = isinstance(value.type, ListOf)
    item_type = value.type.item if isinstance(value.type, ListOf) else value.type
    if of is None or present(item_type) is not of:
        message = f"`{excerpt(named)}` is {value.type.phrase()}, but an ability is needed here"
        hint = "Name an ability or a condition, or a field whose type is `ability or none`."
        raise Problem("type-mismatch", named.span, message, hint)
    name = Variable("ability", item_type, node.span)
    values = value if is_list else operation(node.span, ListOf(item_type), "list", value)
    abilities = [a for a in of.labels.values() if isinstance(a, Ability) and _fits(scope, a, kind)]
    found.update(abilities)
    body = _whichever(scope, node, checked.local(name, node.span), abilities, arguments)
    return (checked.For(node.span, name, values, body),)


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


def _whichever(
    scope: Scope, node: nodes.Node, name: Expression, abilities: list[Ability], given: Arguments
) -> Block:
    """Each ability takes as many of the arguments as it has room for."""
    span, branches, problems = node.span, [], []
    for ability in (each for each in abilities if each.parameters):
        names = [parameter.name for parameter in ability.parameters]
        taken = tuple(
            argument
            for place, argument in enumerate(given)
            if (argument.name.text in names if argument.name else place < len(names))
        )
        try:
            line = _confer(scope, node, ability, taken)
        except Problem as problem:
            # It is a mistake only once something names this ability.
            problems.append(problem)
            why = f"`{excerpt(node)}` cannot give `{ability}`: {problem.diagnostic.message}"
            line = checked.Require(span, "require", literal(span, False, BOOL), text_of(span, why))
        is_named = operation(span, BOOL, "==", name, literal(span, ability.name, name.type))
        branches.append(checked.Branch(span, is_named, (line,)))
    if given and problems and len(problems) == len(branches):
        raise problems[0]
    plain = (checked.Confer(span, name, ()),)
    return (checked.If(span, tuple(branches), plain),) if branches else plain
