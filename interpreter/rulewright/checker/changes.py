"""Checks the statements that change a game: costs, tracks, lists, cards, conditions and time."""

from dataclasses import replace

from rulewright.checker import checked
from rulewright.checker.calls import bind_arguments
from rulewright.checker.checked import (
    Effect,
    Expression,
    Statement,
    Variable,
    literal,
    local,
    operation,
)
from rulewright.checker.conferrals import each_named
from rulewright.checker.conversion import convert, entity, item_type_of, typed
from rulewright.checker.homes import leave_home, lodged
from rulewright.checker.names import named_declaration, stored_place
from rulewright.checker.operators import arithmetic, held_by
from rulewright.checker.parts import changed, target_of
from rulewright.checker.program import Ability, Deck, Kind, Routine
from rulewright.checker.scope import Problem, Scope
from rulewright.checker.statements import assignment, block, checks_statement
from rulewright.checker.types import BOOL, BOXES, INT, NOTHING, NUMBER, ListOf, Type
from rulewright.syntax import nodes


@checks_statement(nodes.Cost)
def _cost(scope: Scope, node: nodes.Cost) -> Statement:
    target = target_of(scope, node.place)
    parts: list[tuple[Variable, tuple[checked.Operation, ...]]] = []
    there = scope
    while (held := lodged(there, target)) and not checked.involves(Effect.CHANCE, *target.path):
        parts.insert(0, (held.item, target.path))
        there, step = held.scope, held.step(held.scope.value(held.home.node), held.item)
        target = held.target._replace(path=(*held.target.path, step, *target.path))
    place = replace(stored_place(there, target.node), span=node.place.span)
    paid = target.path[-1].type if target.path else place.type
    if paid not in (INT, NUMBER) or any(f.form == "ladder" for f in place.fields):
        hint = "Pay from a counter such as `track grit: 0..3`."
        raise Problem("type-mismatch", node.place.span, "a cost is paid from a number", hint)
    span, amount = node.span, typed(scope, node.amount, paid)
    if not parts:
        return checked.Cost(span, amount, place, target.path)
    price = Variable("price", paid, span)

    def less(current: Expression) -> Expression:
        return arithmetic(scope, span, current, "-", local(price, span))

    then = tuple(checked.Set(span, item, changed(item, path, less, span)) for item, path in parts)
    amount = checked.Bind(amount.span, paid, (price,), (amount,), local(price, span))
    return checked.Cost(span, amount, place, target.path, then)


@checks_statement(nodes.Step)
def _step(scope: Scope, node: nodes.Step) -> Statement:
    place = stored_place(scope, node.place, "ladder")
    rungs = typed(scope, node.count, INT) if node.count else literal(node.span, 1, INT)
    if node.direction == "down":
        rungs = operation(node.span, INT, "negate", rungs)
    return checked.Step(node.span, place, rungs)


@checks_statement(nodes.Reset)
def _reset(scope: Scope, node: nodes.Reset) -> Statement:
    return checked.Reset(node.span, stored_place(scope, node.place))


def _items(scope: Scope, values: Expression) -> Type:
    if values.type in (INT, NUMBER):
        hint = "Change a number with `=`, `+=` or `-=`."
        raise Problem("type-mismatch", values.span, "this is a number, not a list", hint)
    return item_type_of(scope, values)


@checks_statement(nodes.Add)
def _add(scope: Scope, node: nodes.Add) -> Statement:
    def longer(values: Expression) -> Expression:
        item = typed(scope, node.value, _items(scope, values))
        added = operation(node.span, values.type, "list", item)
        return operation(node.span, values.type, "joined", values, added)

    return assignment(scope, node, node.place, longer)


@checks_statement(nodes.Remove)
def _remove(scope: Scope, node: nodes.Remove) -> Statement:
    def shorter(values: Expression) -> Expression:
        item_type = _items(scope, values)
        item = typed(scope, node.value, item_type)
        of = literal(node.span, item_type)
        return operation(node.span, values.type, "removed", values, item, of)

    if node.place:
        removal = assignment(scope, node, node.place, shorter)
        leave_home(scope, node.value)
        return removal
    scope.allow("change", node.span, "remove an entity")
    return checked.Leave(node.span, entity(scope, node.value)[0])


@checks_statement(nodes.Clear)
def _clear(scope: Scope, node: nodes.Clear) -> Statement:
    def cleared(current: Expression) -> Expression:
        if node.box:
            box = typed(scope, node.box, INT)
            return operation(node.span, BOXES, "untick", convert(scope, current, BOXES), box)
        if current.type is BOXES:
            return operation(node.span, BOXES, "untick_all", current)
        return literal(node.span, (), ListOf(_items(scope, current)))

    return assignment(scope, node, node.place, cleared)


@checks_statement(nodes.Shuffle)
def _shuffle(scope: Scope, node: nodes.Shuffle) -> Statement:
    def shuffled(values: Expression) -> Expression:
        return checked.Pick(node.span, ListOf(_items(scope, values)), values, True)

    deck = named_declaration(scope, node.place)
    if isinstance(deck, Deck) and isinstance(node.place, nodes.Name):
        scope.allow("change", node.span, "shuffle a deck")
        return checked.Reshuffle(node.span, scope.checker.use(node.place, deck))
    return assignment(scope, node, node.place, shuffled)


@checks_statement(nodes.Discard)
def _discard(scope: Scope, node: nodes.Discard) -> Statement:
    scope.allow("change", node.span, "discard a card")
    deck = scope.checker.find(node.deck, Deck, "deck")
    if scope.cast is None:
        deck.discards_itself = False
    return checked.Discard(node.span, typed(scope, node.card, deck.card_type), deck)


@checks_statement(nodes.Period)
def _period(scope: Scope, node: nodes.Period) -> Statement:
    body = block(scope, node.body)
    scope.allow("change", node.span, "start or end a period")
    who = entity(scope, node.who)[0] if node.who else None
    period = scope.checker.period(node.period)
    if who and scope.cast is None:
        period.is_personal = True
    return checked.Pass(node.span, node.word, period, who, body)


@checks_statement(nodes.Grant)
def _grant(scope: Scope, node: nodes.Grant) -> Statement:
    scope.allow("change", node.span, "grant anything")
    target, kind = entity(scope, node.target)
    name = node.ability
    if isinstance(name, nodes.Name) and not _holds_an_ability(scope, name):
        return _grant_of(scope, node, held_by(scope.checker, name, kind), target, kind)

    def grant(ability: Ability, arguments: tuple[nodes.Argument, ...]) -> Statement:
        return _grant_of(scope, replace(node, arguments=arguments), ability, target, kind)

    return each_named(scope, kind, name, node.arguments, grant)[0]


def _holds_an_ability(scope: Scope, name: nodes.Name) -> bool:
    is_declared = isinstance(scope.program.names.get(name.text), Ability)
    return bool(scope.program.ability_type) and name.text in scope.names and not is_declared


def _grant_of(
    scope: Scope, node: nodes.Grant, ability: Ability, target: Expression, kind: Kind
) -> Statement:
    assert ability.owner
    target = convert(scope, target, ability.owner)
    arguments = bind_arguments(scope, node.span, ability, ability.parameters, node.arguments)
    endings = tuple(
        _duration(scope, end)
        if isinstance(end, nodes.Duration)
        else _ending(scope, end, ability.name, kind)
        for end in node.until
    )
    return checked.Grant(node.span, ability, arguments, target, endings)


@checks_statement(nodes.Revoke)
def _revoke(scope: Scope, node: nodes.Revoke) -> Statement:
    scope.allow("change", node.span, "revoke anything")
    target, kind = entity(scope, node.target)
    ability = held_by(scope.checker, node.ability, kind)
    arguments = None
    if node.arguments:
        arguments = bind_arguments(scope, node.span, ability, ability.parameters, node.arguments)
    count = typed(scope, node.count, INT) if node.count else None
    if count and scope.cast is None:
        ability.is_thinned = True
    return checked.Revoke(node.span, ability, arguments, target, count)


def _duration(scope: Scope, node: nodes.Duration) -> checked.Duration:
    count, name = typed(scope, node.count, INT), node.period
    singular = name.text.removesuffix("s") or name.text
    forms = name.text, singular, name.text.removesuffix("es"), name.text.removesuffix("ies") + "y"
    name = nodes.Name(name.span, next((f for f in forms if f in scope.program.periods), singular))
    period = scope.checker.period(name)
    who = entity(scope, node.who)[0] if node.who else None
    return checked.Duration(node.span, count, period, who)


def _ending(
    scope: Scope, moment: nodes.Moment, granted: str, kind: Kind
) -> checked.PeriodEnding | checked.ActionEnding:
    if isinstance(moment, nodes.PeriodMoment) and not moment.condition:
        who = entity(scope, moment.who)[0] if moment.who else None
        period = scope.checker.period(moment.period)
        return checked.PeriodEnding(moment.span, moment.timing, period, moment.next, who)
    if scope.title is None and isinstance(moment, nodes.ActionMoment):
        message = "only the ruleset itself can make a grant wait for an action"
        hint = "Grant it until the start or the end of a period, or revoke it later."
        raise Problem("not-allowed-here", moment.span, message, hint)
    if not isinstance(moment, nodes.ActionMoment):
        hint = f"Give `{granted}` a trigger whose effect is `revoke {granted} from self`."
        raise Problem("not-allowed-here", moment.span, "`until` cannot wait for this", hint)
    action, heard = observed_action(scope, moment, assignable=False)
    holder = Variable("holder", kind, moment.span)
    inner = scope.seeing(None if holder.name in scope.names else holder, *heard)
    condition = typed(inner, moment.condition, BOOL) if moment.condition else None
    own = {holder, *heard, *(each.variable for each in checked.every(checked.Each, condition))}
    own.update(v for bind in checked.every(checked.Bind, condition) for v in bind.variables)
    read = dict.fromkeys(use.variable for use in checked.every(checked.Local, condition))
    captured = tuple(variable for variable in read if variable not in own)
    name = f"{granted} from {scope.title}, {moment.timing} {action}"
    count = scope.checker.ending_counts[name] = scope.checker.ending_counts.get(name, 0) + 1
    name += f" ({count})" if count > 1 else ""
    ending = checked.ActionEnding(
        moment.span, moment.timing, action, name, heard, holder, captured, condition
    )
    action.endings.append(ending)
    return ending


def observed_action(
    scope: Scope, moment: nodes.ActionMoment, *, assignable: bool
) -> tuple[Routine, tuple[Variable, ...]]:
    """The action that a moment names, and the variables through which it is heard."""
    action = scope.checker.find(moment.action, Routine, "action")
    if action.word != "action":
        message = f"`{action}` is a {action.word}, and only actions can be listened to"
        raise Problem("type-mismatch", moment.action.span, message, "Make it an `action`.")
    before = assignable and moment.timing == "before"
    heard = [Variable(p.name, p.type, p.span, assignable=before) for p in action.parameters]
    if moment.timing == "after" and action.returns is not NOTHING:
        heard.append(Variable("result", action.returns, action.span, assignable=assignable))
    return action, tuple(heard)
