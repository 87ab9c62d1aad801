"""What the cards of actions, functions, abilities, conditions and rules say."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from rulewright.book.markup import escaped, facts, items, sentence, tag
from rulewright.book.naming import number, words
from rulewright.book.steps import Steps
from rulewright.checker import types
from rulewright.checker.abilities import Part, parts_of
from rulewright.checker.program import Ability, Declared, Parameter, Routine
from rulewright.checker.wording import without_wording
from rulewright.syntax import nodes

#: Documented rules of more statements than this fold their steps away on a screen.
_MOST_UNFOLDED = 8

Facts = Iterator[tuple[str, str]]


def routine_card(say: Steps, routine: Routine) -> str:
    node = routine.node
    assert isinstance(node, nodes.Routine)
    is_guard = nodes.Require | nodes.Cost
    lines = without_wording(node.body)
    guards = list(takewhile(lambda line: isinstance(line, is_guard), lines))
    body = lines[len(guards) :]
    steps = say.block(body) if body else ""
    size = sum(isinstance(part, nodes.Statement) for part in nodes.walk(*body))
    if size > _MOST_UNFOLDED and routine.documentation:
        steps = tag("details", tag("summary", "Step by step") + steps)
    changers = dict.fromkeys(trigger.ability for trigger in routine.triggers)
    return facts(
        [
            ("Given", parameters(say, routine.parameters)),
            *_guards(say, guards),
            ("Steps" if size > 1 else "Rule", steps),
            ("See also", ", ".join(map(say.names.link, changers))),
        ]
    )


def parameters(say: Steps, given: Sequence[Parameter]) -> str:
    parts = []
    for parameter in given:
        of = parameter.type
        is_evident = of is types.INT or str(of).casefold() == parameter.name
        notes = [say.names.label(parameter), "" if is_evident else say.names.noun(of)]
        if parameter.values:
            notes.append(f"from {escaped(parameter.values.span.text)}")
        if default := getattr(parameter.node, "default", None):
            notes.append(f"usually {say.phrase(default)}")
        notes.append(say.names.inline(parameter.documentation))
        note, name = "; ".join(filter(None, notes)), tag("var", words(parameter.name))
        name = say.names.link(of, name) if is_evident and isinstance(of, Declared) else name
        parts.append(f"{name} {tag('span', f'({note})', 'given')}" if note else name)
    return ", ".join(parts)


def _sentences(lines: Sequence[str]) -> str:
    return sentence(lines[0]) if len(lines) == 1 else items(map(sentence, lines))


def _guards(say: Steps, lines: Sequence[nodes.Node]) -> Facts:
    tests = [line for line in lines if isinstance(line, nodes.Require)]
    for term, is_advice in (("Only if", False), ("Best if", True)):
        said = [say.test(t.condition) for t in tests if (t.strength == "advise") == is_advice]
        yield term, _sentences(said)
    yield "Cost", _sentences([say.cost(line) for line in lines if isinstance(line, nodes.Cost)])


def uses(say: Steps, ability: Ability) -> str:
    assert isinstance(ability.node, nodes.Ability)
    for clause in ability.node.clauses:
        if isinstance(clause, nodes.Uses):
            count = say.listed(clause.count)
            count = {"1": "once", "2": "twice"}.get(count, f"{count} times")
            return f"{count} per {say.term(clause.period)}" if clause.period else f"{count} in all"
    return ""


def ability_card(say: Steps, ability: Ability) -> str:
    node = ability.node
    assert isinstance(node, nodes.Ability)
    given = ability.routine.parameters[1:] if ability.routine else ability.parameters
    modifiers = [_modifier(say, c) for c in node.clauses if isinstance(c, nodes.Modifies)]
    limit = uses(say, ability)
    general = [
        ("Given", parameters(say, given)),
        ("Uses", limit and sentence(limit)),
        ("While held" if node.word != "rule" else "Always", _sentences(modifiers)),
        ("Stacks", "Each time it is gained counts apart." if ability.stacks else ""),
    ]
    parts = [_part(say, ability, part) for part in parts_of(node)]
    if len(parts) == 1:
        *conditions, effect = parts[0]
        return facts([*general[:1], *conditions, *general[1:], effect])
    return "".join(map(facts, [general, *parts]))


def _modifier(say: Steps, node: nodes.Modifies) -> str:
    field = say.phrase(node.field)
    if not field.startswith("your "):
        field = f"your {field}"
    if node.word == "to":
        change = f"counts as {say.listed(node.value)}"
    elif node.word != "by":
        how = "multiplied by" if node.word == "times" else f"at {node.word}"
        change = f"is {how} {say.listed(node.value)}"
    elif isinstance(node.value, nodes.Negate):
        change = f"is lowered by {say.listed(node.value.operand)}"
    elif isinstance(node.value, nodes.Number) and node.value.value < 0:
        change = f"is lowered by {number(-node.value.value)}"
    else:
        change = f"is raised by {say.listed(node.value)}"
    return f"{field} {change}" + (f" while {say.test(node.condition)}" if node.condition else "")


def _part(say: Steps, ability: Ability, part: Part) -> list[tuple[str, str]]:
    is_change = any(isinstance(moment, nodes.ChangeMoment) for moment in part.moments)
    heard = {"old": "the old value", "value": "the new value", "it": "the one that changed"}
    holder = (
        nodes.Name(ability.span._replace(end=ability.span.start), "self") if ability.owner else None
    )
    with say.calling(heard if is_change else {}):
        moments = [say.moment(moment, holder) for moment in part.moments]
        said = [("Trigger", _sentences(moments) or "When you choose to use it.")]
        said += _guards(say, part.clauses)
        for clause in part.clauses:
            if isinstance(clause, nodes.Optional):
                asked = f": {say.phrase(clause.prompt)}" if clause.prompt else ""
                who = "you choose" if ability.owner else "the game master chooses"
                said.append(("Optional", sentence(who + (asked or " whether to use it"))))
            elif isinstance(clause, nodes.Priority):
                order = f"{number(clause.value)}: higher goes first, and most have 0."
                said.append(("Priority", order))
        return [*said, ("Effect", say.block(part.effect.body) if part.effect else "")]
