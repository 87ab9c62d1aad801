"""A query that gives something other than its own value: a value read afterwards, or a count."""

from rulewright.api import trees
from rulewright.api.argument_names import worded
from rulewright.api.names import as_name
from rulewright.api.queries import Query, parsed, result_type
from rulewright.checker.program import Routine
from rulewright.checker.types import INT, NOTHING
from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.syntax import nodes


def measured(machine: Machine, query: str, then: str | None, count: str | None) -> Query:
    if then is not None and count is not None:
        hint = "Ask twice, or give both to `study`."
        raise RulewrightError("give `then` or `count`, not both", hint, code="wrong-arguments")
    with machine.request():
        asked, warnings = parsed(query, "<query>", machine.limits)
        after = None if then is None else parsed(then, "<then>", machine.limits)[0]
        # A machine keeps what it has compiled, and a host may ask for ever.
        own = (
            Machine(machine.program, machine.limits)
            if count is None
            else trees.variant(machine, {}, as_name(count, "count"))
        )
        found = Query(own, measuring(own, asked, after, is_counted=count is not None))
        found.warnings[:0] = warnings
        return found


def measuring(
    machine: Machine, asked: nodes.Expression, then: nodes.Expression | None, *, is_counted: bool
) -> list[nodes.Expression | nodes.Statement]:
    """The steps of a `Query`. To count, the machine is a `trees.variant` with a tally."""
    if is_counted:
        return [asked, nodes.Name(asked.span, trees.COUNTER)]
    if then is None:
        return [asked]
    return [_as_result(machine, asked) if "result" in trees.free_names(then) else asked, then]


def _as_result(machine: Machine, asked: nodes.Expression) -> nodes.Statement:
    if isinstance(asked, nodes.Given):
        return nodes.Evaluate(asked.span, asked)  # It names its result itself.
    span, returns = asked.span, result_type(Query(machine, [asked]))
    if returns is NOTHING:
        example = worded('then="Hero.health"', '--then "Hero.health"')
        hint = f"Ask about the game instead, as in `{example}`."
        raise RulewrightError("this gives no value, so there is no `result`", hint, span)
    table = machine.program.names.get(asked.text) if isinstance(asked, nodes.Name) else None
    if isinstance(table, Routine) and table.dice:
        asked = nodes.Roll(span, asked)
    # Without the type, dice would be kept as they are and rolled afresh at each use.
    whole = nodes.TypeName(span, nodes.Name(span, "int")) if returns is INT else None
    return nodes.Let(span, nodes.Name(span, "result"), whole, asked)
