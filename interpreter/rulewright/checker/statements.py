"""Checks blocks: locals, assignment, control flow and speech."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from rulewright.checker import checked
from rulewright.checker.checked import (
    Block,
    Effect,
    Expression,
    Statement,
    Variable,
    literal,
    local,
    operation,
)
from rulewright.checker.conversion import as_text, convert, excerpt, listed, typed
from rulewright.checker.homes import Lodged, home_in, lodged
from rulewright.checker.names import GM, is_bare_label, stored_place
from rulewright.checker.narrowing import assuming, facts, path_of
from rulewright.checker.operators import arithmetic
from rulewright.checker.parts import NewValue, Target, amendment, changed, target_of, unassignable
from rulewright.checker.program import Routine
from rulewright.checker.scope import N, Problem, Scope, Skipped
from rulewright.checker.signatures import type_of
from rulewright.checker.types import (
    ANYONE,
    BOOL,
    BOXES,
    INT,
    NOTHING,
    ROLL,
    TEXT,
    ListOf,
    Type,
    is_open,
)
from rulewright.languages import Message
from rulewright.syntax import nodes

StatementRule = Callable[[Scope, N], Statement]
STATEMENT_RULES: dict[type, StatementRule[Any]] = {}


def checks_statement(node_type: type[N]) -> Callable[[StatementRule[N]], StatementRule[N]]:
    return partial(STATEMENT_RULES.setdefault, node_type)


def statement(scope: Scope, node: nodes.Statement) -> Statement:
    return STATEMENT_RULES[type(node)](scope, node)


def block(scope: Scope, body: nodes.Block) -> Block:
    scope = scope.inner()
    statements = []
    for node in body:
        with scope.checker.reporting(node.span):
            statements.append(statement(scope, node))
    return tuple(statements)


def always_leaves(body: nodes.Block) -> bool:
    """Whether no path reaches the end of the block."""
    for node in body:
        match node:
            case nodes.Jump():
                return True
            case nodes.Require(strength="require", condition=nodes.Constant(value=False)):
                return True
            case nodes.If():
                if all(map(always_leaves, [*(b.body for b in node.branches), node.otherwise])):
                    return True
            case nodes.While(condition=nodes.Constant(value=True)) if not _breaks(node.body):
                return True
            case nodes.Period() | nodes.Secretly() if always_leaves(node.body):
                return True
    return False


def _breaks(body: Iterable[nodes.Tree]) -> bool:
    return any(
        node.word == "break" if isinstance(node, nodes.Jump) else _breaks(node.children())
        for node in body
        if isinstance(node, nodes.Statement | nodes.Branch)
        and not isinstance(node, nodes.While | nodes.For | nodes.Repeat)
    )


def routine_body(scope: Scope, routine: Routine, body: nodes.Block) -> Block:
    homes = {
        parameter.variable: home_in(scope, parameter.node.values)
        for parameter in routine.parameters
        if isinstance(parameter.node, nodes.Parameter) and parameter.node.values
    }
    statements = block(scope.inner(returns=routine.returns, title=routine.name, homes=homes), body)
    if routine.returns is not NOTHING and not always_leaves(body):
        message = f"`{routine}` can reach its end without giving {routine.returns.phrase()}"
        raise Problem("missing-return", routine.span, message, "End it with a `return` line.")
    return statements


def _condition(scope: Scope, node: nodes.Expression) -> Expression:
    """A condition whose mistake does not hide those in the block below it."""
    with scope.checker.reporting(node.span):
        return typed(scope, node, BOOL)
    return literal(node.span, True, BOOL)


@checks_statement(nodes.Let)
def _let(scope: Scope, node: nodes.Let) -> Statement:
    name = node.name
    if name.text in scope.names.maps[0]:
        hint = f"To change it, leave out `let`: `{name.text} = ...`."
        raise Problem("duplicate-name", name.span, f"`{name.text}` already has a value", hint)
    variable = Variable(name.text, NOTHING, name.span, assignable=True)
    variable.label = node.label
    with scope.checker.reporting(node.span, variable):
        if node.type:
            variable.type = type_of(scope.checker, node.type)
            value = typed(scope, node.value, variable.type)
        else:
            value = scope.value(node.value)
            variable.type = inferred_type(value, f"let {name.text}")
        return checked.Set(node.span, scope.declare(variable), value)
    scope.declare(variable)
    raise Skipped


def inferred_type(value: Expression, declaration: str) -> Type:
    """The value's type, which a declaration is about to take as its own."""
    if is_open(value.type):
        example = "list of int" if isinstance(value.type, ListOf) else "int or none"
        hint = f"Give the type, as in `{declaration}: {example} = {excerpt(value)}`."
        raise Problem("needs-type", value.span, "this does not show what it may hold later", hint)
    return value.type


@checks_statement(nodes.Assign)
def _assign(scope: Scope, node: nodes.Assign) -> Statement:
    def new_value(current: Expression) -> Expression:
        if node.operator == "=":
            value = scope.value(node.value, current.type)
            if current.type is ROLL and value.type is INT:
                return operation(node.span, ROLL, "with_total", current, value)
            return value
        change = scope.value(node.value, current.type if isinstance(current.type, ListOf) else None)
        before = scope.check(node.target) if path_of(node.target) in scope.narrowed else current
        if isinstance(before, checked.Operation):
            before = operation(before.span, before.type, "still", current, before.arguments[1])
        value = arithmetic(scope, node.span, before, node.operator[0], change)
        if current.type is ROLL:
            return operation(node.span, ROLL, "with_total", current, convert(scope, value, INT))
        return value

    if is_bare_label(scope, node.target) and node.operator == "=":
        with scope.checker.reporting(node.span):
            return assignment(scope, node, node.target, new_value)
        # Most likely `let` was forgotten, so the later uses of the name are no new mistakes.
        assert isinstance(node.target, nodes.Name)
        forgotten = scope.declare(Variable(node.target.text, NOTHING, node.target.span))
        scope.checker.broken.add(forgotten)
        raise Skipped
    return assignment(scope, node, node.target, new_value)


def assignment(
    scope: Scope,
    node: nodes.Statement,
    target: nodes.Expression,
    new_value: Callable[[Expression], Expression],
) -> Statement:
    """Gives a local, a field or a part of one the value that `new_value` makes from its own."""
    found = target_of(scope, target)
    given: list[Expression] = []

    def noted(current: Expression) -> Expression:
        given.append(convert(scope, new_value(current), current.type))
        return given[0]

    if isinstance(found.whole, checked.Local):
        result = _set(scope, node, found.whole.variable, found, noted)
        if place_in_list := lodged(scope, found):
            result = _also_in_list(node, place_in_list, result)
    elif isinstance(found.whole, checked.Holding) and found.path:
        result = amendment(scope, node, found, noted)
    else:
        place = stored_place(scope, found.node)
        if place.type is BOXES and isinstance(node, nodes.Assign):
            hint = "Tick boxes with `absorb(...)`, and untick them with `clear`."
            raise Problem("not-changeable", target.span, "boxes cannot be assigned", hint)
        held = Variable("current", place.type, target.span)
        value = changed(held, found.path, noted, target.span)
        result = checked.Write(node.span, place, value, held)
    if (path := path_of(target)) and scope.narrowed.get(path) != given[0].type:
        scope.forget(*path)
    return result


def _set(
    scope: Scope, node: nodes.Statement, variable: Variable, target: Target, new_value: NewValue
) -> Statement:
    ability = scope.trigger.ability if scope.trigger else None
    if ability and any(parameter.variable is variable for parameter in ability.parameters):
        ability.is_amended = variable.assignable = True
    elif variable.assignable or lodged(scope, target) or _was_removed(scope, variable, target):
        ability = None
    else:
        raise unassignable(variable, target)
    value = changed(variable, target.path, new_value, target.node.span)
    change = checked.Set(node.span, variable, value)
    return checked.Amend(node.span, ability, change) if ability else change


def _was_removed(scope: Scope, variable: Variable, target: Target) -> bool:
    return bool(target.path) and variable in scope.homes and scope.homes[variable] is None


def _also_in_list(node: nodes.Statement, place: Lodged, change: Statement) -> Statement:
    """Makes the change to an item, then puts the item in the place of what it was."""
    span, item = node.span, place.item
    before = Variable("before", item.type, span)

    def exchanged(values: Expression) -> Expression:
        step = place.step(values, before)
        current = Variable("current", step.type, span)
        return checked.Changed(span, values.type, values, (step,), current, local(item, span))

    if isinstance(place.target.whole, checked.Holding) and not place.target.path:
        grant = place.target._replace(path=(place.step(place.target.whole, before),))
        stored = amendment(place.scope, node, grant, lambda _: local(item, span))
    else:
        stored = assignment(place.scope, node, place.home.node, exchanged)
    once = operation(span, ListOf(item.type), "list", local(item, span))
    return checked.For(span, before, once, (change, stored))


@checks_statement(nodes.Evaluate)
def _evaluate(scope: Scope, node: nodes.Evaluate) -> Statement:
    value = scope.check(node.value)
    acts = checked.involves(Effect.CALLS | Effect.CHANGE | Effect.ASKS | Effect.ROLLS, value)
    if isinstance(node.value, nodes.Compare) or not acts:
        hint = "Keep the value with `let`, or change something with `=`, `+=` or `-=`."
        if scope.in_test and value.type is BOOL:
            hint = f"To test it, write `expect {excerpt(node)}`."
        raise Problem("no-effect", node.span, "this line works out a value and drops it", hint)
    return checked.Evaluate(node.span, value)


def _forget_assigned(scope: Scope, node: nodes.Statement) -> None:
    for part in checked.every(nodes.Assign, node) if scope.narrowed else ():
        if part.operator == "=" and (path := path_of(part.target)):
            scope.forget(*path)


@checks_statement(nodes.If)
def _if(scope: Scope, node: nodes.If) -> Statement:
    rest = scope.inner()
    branches = []
    for branch in node.branches:
        condition = _condition(rest, branch.condition)
        body = block(assuming(rest, branch.condition), branch.body)
        branches.append(checked.Branch(branch.span, condition, body))
        rest.narrowed.update(facts(rest, branch.condition, False))
    otherwise = block(rest, node.otherwise)
    if all(always_leaves(branch.body) for branch in node.branches):
        scope.narrowed.update(rest.narrowed)
    _forget_assigned(scope, node)
    return checked.If(node.span, tuple(branches), otherwise)


@checks_statement(nodes.While)
def _while(scope: Scope, node: nodes.While) -> Statement:
    _forget_assigned(scope, node)
    condition = _condition(scope, node.condition)
    body = block(assuming(scope, node.condition).inner(in_loop=True), node.body)
    return checked.While(node.span, condition, body)


@checks_statement(nodes.For)
def _for(scope: Scope, node: nodes.For) -> Statement:
    variable = Variable(node.name.text, NOTHING, node.name.span)
    values: Expression = literal(node.span, ())
    with scope.checker.reporting(node.span, variable):
        values, variable.type = listed(scope, node.values)
    _forget_assigned(scope, node)
    span, home = node.values.span, home_in(scope, node.values)
    items, turn = home.loop = Variable("items", values.type, span), Variable("turn", INT, span)
    start = scope.checker.expressions.get(home.node.span, values)
    homes = scope.homes if variable in scope.checker.broken else {**scope.homes, variable: home}
    body = block(scope.seeing(variable).inner(in_loop=True, homes=homes), node.body)
    if not home.is_used:
        return checked.For(node.span, variable, values, body)
    size = operation(span, INT, "count", local(items, span))
    turns = operation(span, ListOf(INT), "range", literal(span, 1, INT), size)
    item = operation(span, variable.type, "item", local(items, span), local(turn, span))
    numbered = checked.Bind(span, turns.type, (items,), (values,), turns)
    if home.start:
        numbered = checked.Bind(span, turns.type, (home.start,), (start,), numbered)
    return checked.For(node.span, turn, numbered, (checked.Set(span, variable, item), *body))


@checks_statement(nodes.Repeat)
def _repeat(scope: Scope, node: nodes.Repeat) -> Statement:
    _forget_assigned(scope, node)
    body = block(scope.inner(in_loop=True), node.body)
    count = typed(scope, node.count, INT)
    values = operation(node.span, ListOf(INT), "range", literal(node.span, 1, INT), count)
    return checked.For(node.span, Variable("time", INT, node.span), values, body)


@checks_statement(nodes.Jump)
def _jump(scope: Scope, node: nodes.Jump) -> Statement:
    def misplaced(where: str, hint: str) -> Problem:
        return Problem("not-allowed-here", node.span, f"`{node.word}` works only {where}", hint)

    trigger, wanted = scope.trigger, scope.returns
    if node.word in ("break", "continue"):
        if not scope.in_loop:
            raise misplaced("inside a loop", "To stop here, write `return`.")
        return checked.Jump(node.span, node.word, None)
    if node.word == "redo":
        if not trigger or trigger.timing != "after":
            raise misplaced("in the effect of an `after` trigger", "Use `trigger after ACTION`.")
        trigger.redoes = True
        return checked.Jump(node.span, node.word, None)
    if node.word == "cancel":
        if not trigger or trigger.timing != "before":
            hint = "To refuse an action from inside it, use `require`."
            raise misplaced("in the effect of a `before` trigger", hint)
        assert isinstance(trigger.subject, Routine)
        wanted = trigger.subject.returns
    spelling = "cancel with" if node.word == "cancel" else "return"
    if node.value is None:
        if wanted is not NOTHING:
            message = f"`{node.word}` must give {wanted.phrase()} here"
            raise Problem("missing-return", node.span, message, f"Write `{spelling} VALUE`.")
        return checked.Jump(node.span, node.word, None)
    if wanted is NOTHING:
        found = scope.value(node.value).type
        hint = f"Add `-> {INT if found is ROLL else found}` after the parameters, before the colon."
        if trigger:
            hint = "Leave out the value. An `after` trigger changes a result with `result = ...`."
        raise Problem("type-mismatch", node.value.span, "no result is declared here", hint)
    return checked.Jump(node.span, node.word, typed(scope, node.value, wanted))


def requirement(scope: Scope, node: nodes.Require) -> checked.Require:
    condition = typed(scope, node.condition, BOOL)
    unexplained = Message("the rules require `{test}`", test=excerpt(node.condition))
    if node.strength == "advise":
        unexplained = Message("the rules advise `{test}`", test=excerpt(node.condition))
    message = scope.value(node.message) if node.message else literal(node.span, unexplained, TEXT)
    if node.strength != "advise":
        scope.narrowed.update(facts(scope, node.condition, True))
    return checked.Require(node.span, node.strength, condition, message)


@checks_statement(nodes.Require)
def _require(scope: Scope, node: nodes.Require) -> Statement:
    if node.strength == "always":
        message = "`require always` belongs in a kind"
        raise Problem("not-allowed-here", node.span, message, "Write `require` alone here.")
    return requirement(scope, node)


@checks_statement(nodes.Say)
def _say(scope: Scope, node: nodes.Say) -> Statement:
    said = checked.Say(node.span, as_text(scope, scope.value(node.value)))
    if node.audience is None:
        return said
    return checked.Secretly(node.span, typed(scope, node.audience, ANYONE), (said,))


@checks_statement(nodes.Secretly)
def _secretly(scope: Scope, node: nodes.Secretly) -> Statement:
    body = block(scope, node.body)
    _forget_assigned(scope, node)
    audience = (
        typed(scope, node.audience, ANYONE) if node.audience else literal(node.span, GM, ANYONE)
    )
    return checked.Secretly(node.span, audience, body)
