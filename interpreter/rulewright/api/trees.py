"""Changes copies of a query's or a ruleset's trees, so that a question needs no file edited."""

from collections.abc import Callable, Mapping
from copy import copy
from typing import Any, TypeVar

from rulewright.api.argument_names import argument, source_name, worded
from rulewright.api.settings import with_settings
from rulewright.checker.program import Ability, Program
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.syntax import nodes, parse_file, parse_statement, text_source
from rulewright.values.text import normal

T = TypeVar("T", bound=nodes.Tree)

#: The table's stat in which `count` keeps its tally.
COUNTER = "rulewright_count"

_COUNTING_RULE = f"""
rule {COUNTER}_rule:
  trigger {{moment}}
  priority 1000000000
  effect:
    {COUNTER} += 1
"""


def _changed(tree: T, **fields: object) -> T:
    tree = copy(tree)
    vars(tree).update(fields)
    return tree


def _with_names(tree: Any, meaning: Callable[[nodes.Name], nodes.Expression]) -> Any:
    """Replaces the names that stand for values: not fields, nor the names of arguments."""
    if isinstance(tree, nodes.Name):
        return meaning(tree)
    if type(tree) is tuple:
        return tuple(_with_names(item, meaning) for item in tree)
    if not isinstance(tree, nodes.Tree):
        return tree
    declared = type(tree).__annotations__
    names = [name for name in tree.field_names if not declared.get(name, "").startswith("Name")]
    return _changed(tree, **{name: _with_names(getattr(tree, name), meaning) for name in names})


def free_names(tree: nodes.Expression) -> dict[str, nodes.Name]:
    """The first use of each name that the expression does not itself give a value."""
    found: dict[str, nodes.Name] = {}
    _with_names(tree, lambda name: found.setdefault(name.text, name))
    bound = bound_names(tree)
    return {text: name for text, name in found.items() if text not in bound}


def bound_names(tree: nodes.Expression) -> set[str]:
    """The names to which the expression itself gives a value somewhere."""
    return {
        node.name.text if isinstance(node, nodes.Source) else "it"
        for node in nodes.walk(tree)
        if isinstance(node, nodes.Source | nodes.Where | nodes.SortedBy)
    }


def substituted(tree: nodes.Expression, values: Mapping[str, nodes.Expression]) -> nodes.Expression:
    def meaning(name: nodes.Name) -> nodes.Expression:
        value = values.get(name.text, name)
        # A preset joins the game by the place of its mention, so it takes the free name's.
        return nodes.Name(name.span, value.text) if isinstance(value, nodes.Name) else value

    return _with_names(tree, meaning) if values else tree


def with_mentions(tree: nodes.Expression, mentions: Mapping[str, nodes.Name]) -> nodes.Expression:
    """Gives names the places of their mentions elsewhere."""
    moved: nodes.Expression = _with_names(tree, lambda name: mentions.get(name.text, name))
    return moved


def assignment(place: nodes.Expression, value: nodes.Expression) -> list[nodes.Statement]:
    """Sets a field, and refuses where a track would settle on another number in silence."""
    span = place.span
    steps: list[nodes.Statement] = [nodes.Assign(span, place, "=", value)]
    if isinstance(value.operand if isinstance(value, nodes.Negate) else value, nodes.Number):
        arguments = (nodes.Argument(span, None, place),)
        held = nodes.Call(span, nodes.Name(span, "unmodified"), arguments)
        reason = nodes.Text(span, (f"{span.text} cannot be {value.span.text}",))
        steps.append(nodes.Require(span, "require", nodes.Compare(span, held, "==", value), reason))
    return steps


def _counting_effects(declaration: nodes.Ability, limits: Limits) -> nodes.Ability:
    step, _ = parse_statement(text_source(f"{COUNTER} += 1", source_name("count"), limits), limits)
    clauses = tuple(
        _changed(clause, body=(step, *clause.body)) if isinstance(clause, nodes.Effect) else clause
        for clause in declaration.clauses
    )
    return _changed(declaration, clauses=clauses)


def _counting(program: Program, name: str, limits: Limits) -> list[nodes.File]:
    """The ruleset's files, with a tally of a period's starts, an action's calls or an effect."""
    abilities = {
        ability.name: ability.node
        for ability in program.all(Ability)
        if any(isinstance(part, nodes.Effect) for part in ability.node.children())
    }
    actions = [action.name for action in program.actions]
    files, added = program.files, f'stat {COUNTER} "count": int = 0\n'
    if name in program.periods:
        added += _COUNTING_RULE.format(moment=f"start of {name}")
    elif name in actions:
        added += _COUNTING_RULE.format(moment=f"before any {name}")
    elif isinstance(counted := abilities.get(name), nodes.Ability):
        counting = _counting_effects(counted, limits)
        files = [
            nodes.File(file.span, tuple(counting if d is counted else d for d in file.declarations))
            for file in files
        ]
    else:
        wanted = "a period, an action or an ability with an effect"
        message = f"`{argument('count')}` needs {wanted}, not `{name}`"
        hint = suggestion(name, [*program.periods, *actions, *abilities])
        lacking = worded("Ask it of a ruleset.", "Name a ruleset with `-r RULESET`.")
        raise RulewrightError(message, hint if files else lacking)
    extra, _ = parse_file(text_source(added, source_name("count"), limits), limits)
    *used, own = files
    return [*used, nodes.File(own.span, (*own.declarations, *extra.declarations))]


def variant(
    machine: Machine, settings: Mapping[str, nodes.Expression], counted: str | None
) -> Machine:
    """The same ruleset under other settings, and perhaps a tally."""
    if not settings and counted is None:
        return machine
    program, limits = machine.program, machine.limits
    files = program.files if counted is None else _counting(program, normal(counted), limits)
    return with_settings(machine, settings, files)
