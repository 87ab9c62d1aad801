"""Checks abilities, conditions and rules.

Clauses fall into parts: one or more `trigger` lines and their `effect`, or an `effect` alone, which
is used on purpose. `optional`, `priority`, `cost` and `require` belong to the part they stand in,
or to every part when they come before the first.
"""

from functools import partial
from math import inf

from rulewright.checker import checked
from rulewright.checker.changes import observed_action
from rulewright.checker.checked import Variable, literal
from rulewright.checker.conferrals import declare_conferral
from rulewright.checker.conversion import typed
from rulewright.checker.modifiers import declare_modifier
from rulewright.checker.names import member_of
from rulewright.checker.narrowing import assuming
from rulewright.checker.program import Ability, Family, Field, Kind, Routine, Trigger
from rulewright.checker.scope import Checker, Problem, Scope
from rulewright.checker.signatures import implied_parameter, parameters_of, type_of
from rulewright.checker.statements import block, routine_body, statement
from rulewright.checker.types import BOOL, INT, TEXT
from rulewright.checker.wording import check_wording
from rulewright.languages.messages import Deferred
from rulewright.syntax import nodes


class Part:
    def __init__(self, clauses: list[nodes.Clause]) -> None:
        self.moments: list[nodes.Moment] = []
        self.effect: nodes.Effect | None = None
        self.clauses = clauses
        self.wording: list[nodes.Shown] = []

    @property
    def start(self) -> float:
        return min((line.span.start for line in (*self.moments, self.effect) if line), default=inf)


def parts_of(node: nodes.Ability) -> list[Part]:
    shared: list[nodes.Clause] = []
    parts: list[Part] = []
    for clause in node.clauses:
        if isinstance(clause, nodes.Trigger | nodes.Effect) and (not parts or parts[-1].effect):
            parts.append(Part(list(shared)))
        if isinstance(clause, nodes.Trigger):
            parts[-1].moments.append(clause.moment)
        elif isinstance(clause, nodes.Effect):
            parts[-1].effect = clause
        elif isinstance(clause, nodes.Optional | nodes.Priority | nodes.Cost | nodes.Require):
            (parts[-1].clauses if parts else shared).append(clause)
    if len(parts) == 2 and not parts[0].moments and not parts[1].effect:
        # The one effect was written above its trigger.
        parts[0].moments = parts[1].moments
        parts[0].clauses += parts.pop().clauses[len(shared) :]
    limited = shared or any(isinstance(c, nodes.Uses) for c in node.clauses) or node.parameters
    if not parts and limited and node.word == "ability":
        return [Part(shared)]
    return parts


def declare_ability(checker: Checker, ability: Ability, node: nodes.Ability) -> None:
    ability.owner = _owner(checker, ability, node)
    if ability.owner:
        ability.self_variable = Variable("self", ability.owner, ability.span)
        if node.word == "rule":
            ability.owner.abilities.append(ability)
    ability.stacks = any(isinstance(clause, nodes.Stacks) for clause in node.clauses)
    parts = parts_of(node)
    if _only_modifies(checker, node):
        parts = []
    deliberate = [part for part in parts if not part.moments]
    if deliberate and (len(deliberate) > 1 or node.word == "rule"):
        effect = deliberate[-1].effect or node
        hint = "Put a line such as `trigger after check` above it."
        raise Problem("missing-trigger", effect.span, "this effect has no trigger", hint)
    parameters = parameters_of(checker, node.parameters, assignable=bool(deliberate))
    if deliberate:
        assert ability.self_variable
        routine = ability.routine = Routine("ability", node.heading, node)
        routine.ability = ability
        routine.parameters = [implied_parameter(ability.self_variable), *parameters]
        if node.returns:
            routine.returns = type_of(checker, node.returns)
    elif node.returns or (parameters and node.word == "rule"):
        message = "only an ability that is used on purpose takes values and gives a result"
        hint = "A trigger sees its action's parameters by name."
        raise Problem("not-allowed-here", (node.returns or parameters[0]).span, message, hint)
    else:
        ability.parameters = parameters
    checker.later.append((node.span, partial(_fill, checker, ability, node, parts)))


def _only_modifies(checker: Checker, node: nodes.Ability) -> bool:
    """Whether it has no effect, and parameters that its other lines need: a grant gives those."""
    if not all(isinstance(c, nodes.Modifies | nodes.Confers | nodes.Stacks) for c in node.clauses):
        return False
    fields: set[nodes.Tree] = {each.name for each in checked.every(nodes.Attribute, *node.clauses)}
    fields.update(*(clause.fields for clause in node.clauses if isinstance(clause, nodes.Modifies)))
    read = {name.text for name in checked.every(nodes.Name, *node.clauses) if name not in fields}
    read -= {*checker.program.names, *checker.program.labels}
    return any(parameter.heading.name.text in read for parameter in node.parameters)


def _owner(checker: Checker, ability: Ability, node: nodes.Ability) -> Kind | None:
    if node.owner:
        return checker.find(node.owner, Kind, "kind")
    if node.word == "rule":
        return None
    roots = [kind for kind in checker.program.all(Kind) if not checker.resolve(kind).parent]
    if len(roots) == 1:
        return roots[0]
    hint = f"Write `{node.word} {ability} for {roots[0] if roots else 'KIND'}`."
    raise Problem("missing-value", ability.span, f"say which kind `{ability}` is for", hint)


def _fill(checker: Checker, ability: Ability, node: nodes.Ability, parts: list[Part]) -> None:
    reading = Scope(checker, "this clause", "read").seeing(ability.self_variable)
    scope = reading.seeing(*(parameter.variable for parameter in ability.parameters))
    for clause in node.clauses:
        with checker.reporting(clause.span):
            if isinstance(clause, nodes.Modifies):
                declare_modifier(scope, ability, clause)
            elif isinstance(clause, nodes.Confers):
                declare_conferral(scope, ability, clause)
            elif isinstance(clause, nodes.Uses):
                if ability.uses:
                    hint = "Keep one `uses` line: all its triggers share it."
                    raise Problem("duplicate-name", clause.span, "uses are already given", hint)
                ability.uses = typed(reading, clause.count, INT)
                ability.per = checker.period(clause.period) if clause.period else None
    _word_grant(scope, ability, node, parts)
    acting = scope.inner(where="an effect", power="change", title=ability.name)
    for part in parts:
        for moment in part.moments:
            with checker.reporting(moment.span):
                _fill_trigger(acting, ability, moment, part)
        if not part.moments:
            with checker.reporting(node.span):
                _fill_routine(acting, ability, part)


def _word_grant(scope: Scope, ability: Ability, node: nodes.Ability, parts: list[Part]) -> None:
    """Hands each `shown` line to the part that it stands in. Those that come first are for every
    part, except in a condition or where there is none: there they word the grant."""
    first: list[nodes.Shown] = []
    for line in (clause for clause in node.clauses if isinstance(clause, nodes.Shown)):
        above = [part for part in parts if part.start < line.span.start]
        (above[-1].wording if above else first).append(line)
    if ability.word == "condition" or not parts:
        check_wording(scope, ability, first)
    else:
        for part in parts:
            part.wording += first


def _fill_routine(scope: Scope, ability: Ability, part: Part) -> None:
    routine = ability.routine
    assert routine
    guards = tuple(c for c in part.clauses if isinstance(c, nodes.Cost | nodes.Require))
    scope = scope.seeing(*(parameter.variable for parameter in routine.parameters))
    routine.body = routine_body(scope, routine, guards + (part.effect.body if part.effect else ()))
    check_wording(scope, routine, part.wording, routine.body)
    if not ability.triggers and len(guards) < len(part.clauses):
        clause = next(c for c in part.clauses if c not in guards)
        hint = "Add a `trigger` line above it, or remove it."
        raise Problem("missing-trigger", clause.span, "this needs a trigger", hint)


def _fill_trigger(scope: Scope, ability: Ability, moment: nodes.Moment, part: Part) -> None:
    trigger = _trigger(scope, ability, moment)
    own = [parameter.variable for parameter in ability.parameters]
    for variable in trigger.heard:
        if clash := next((v for v in own if v.name == variable.name), None):
            message = f"`{clash}` is also a name that `{trigger.subject}` gives this trigger"
            raise Problem("duplicate-name", clash.span, message, "Rename this parameter.")
    scope = scope.seeing(trigger.self_variable, *trigger.heard).inner(trigger=trigger)
    if moment.condition:
        with scope.checker.reporting(moment.span):
            asking = scope.inner(where="a `when`", power="roll")
            trigger.condition = typed(asking, moment.condition, BOOL)
        scope = assuming(scope, moment.condition)
    for clause in part.clauses:
        with scope.checker.reporting(clause.span):
            if isinstance(clause, nodes.Priority):
                trigger.priority = clause.value
            elif isinstance(clause, nodes.Optional):
                asking = scope.inner(where="a question", power="roll")
                prompt = literal(clause.span, _offer(ability), TEXT)
                default = clause.default and typed(asking, clause.default, BOOL)
                trigger.optional = (
                    asking.value(clause.prompt) if clause.prompt else prompt,
                    default or literal(clause.span, True, BOOL),
                )
            elif isinstance(clause, nodes.Cost | nodes.Require):
                trigger.guards += (statement(scope, clause),)
    trigger.body = block(scope, part.effect.body) if part.effect else ()
    check_wording(scope, trigger, part.wording, trigger.body)
    ability.triggers.append(trigger)
    subject = trigger.subject
    for heard in subject.fields.values() if isinstance(subject, Family) else [subject]:
        if isinstance(heard, Routine | Field):
            heard.triggers.append(trigger)


def _trigger(scope: Scope, ability: Ability, moment: nodes.Moment) -> Trigger:
    if isinstance(moment, nodes.ActionMoment):
        return Trigger(
            ability, moment, moment.timing, *observed_action(scope, moment, assignable=True)
        )
    if isinstance(moment, nodes.PeriodMoment):
        if moment.next or (moment.who and moment.who.span.text != "self"):
            hint = f"Write `{moment.timing} of {moment.period.text}`: it concerns the owner."
            message = "a trigger cannot say whose or which"
            raise Problem("not-allowed-here", moment.span, message, hint)
        return Trigger(ability, moment, moment.timing, scope.checker.period(moment.period), ())
    subject = _watched_field(scope, ability, moment.field)
    field = next(iter(subject.fields.values())) if isinstance(subject, Family) else subject
    if scope.checker.resolve(field).form == "derived":
        hint = "Listen to the stat or track that it is worked out from."
        message = f"`{subject}` is derived, so it is never written"
        raise Problem("type-mismatch", moment.field.span, message, hint)
    heard = [Variable(name, field.type, moment.field.span) for name in ("old", "value")]
    if isinstance(subject, Family):
        heard.append(Variable("it", subject.enum, moment.field.span))
    trigger = Trigger(ability, moment, "change", subject, tuple(heard))
    if field.kind and not ability.owner:
        trigger.self_variable = Variable("self", field.kind, moment.field.span)
    return trigger


def _watched_field(scope: Scope, ability: Ability, name: nodes.Name) -> Field | Family:
    program = scope.program
    shared = program.names.get(name.text)
    is_own = ability.owner and ability.owner.member(name.text)
    if isinstance(shared, Field | Family) and not is_own:
        return scope.checker.use(name, shared)
    if ability.owner:
        return member_of(scope, ability.owner, name)
    kinds = [kind for kind in program.all(Kind) if name.text in kind.members]
    if len(kinds) > 1:
        hint = f"Say whose: `rule {ability} for {kinds[0]}`."
        raise Problem("ambiguous-label", name.span, f"several kinds have `{name.text}`", hint)
    if not kinds:
        known = [field.name for field in program.fields]
        scope.checker.unknown(name, f"there is no field called `{name.text}`", known)
    return member_of(scope, kinds[0], name)


def _offer(ability: Ability) -> str:
    text = f"Use {ability.label or ability.name}?"
    return Deferred(text, lambda language: language.say("Use {ability}?", ability=ability))
