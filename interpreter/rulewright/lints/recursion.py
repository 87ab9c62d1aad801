"""Functions and actions that call themselves whatever happens, alone or through one another.

At first no routine is known to finish. One does once some way through its body calls only routines
that finish, and its callers are then looked at again. Those left over can never finish.
"""

from collections.abc import Iterator
from typing import NamedTuple

from rulewright.checker import checked
from rulewright.checker.program import Routine
from rulewright.diagnostics import Diagnostic
from rulewright.graphs import components, predecessors
from rulewright.lints.estimates import Estimator
from rulewright.lints.survey import Survey, warning
from rulewright.syntax.nodes import Tree


class _Exits(NamedTuple):
    """Whether a block may run to its end, and whether it may jump out."""

    through: bool
    out: bool


def lint(survey: Survey, _: Estimator) -> Iterator[Diagnostic]:
    if not survey.machine:
        return  # A line that failed to check is missing, and may be the way out.
    # A trigger may cancel a call, so an action with one is taken to finish.
    calls = {
        routine: checked.every(checked.Invoke, *routine.body)
        for routine in survey.program.routines
        if not any(trigger.timing == "before" for trigger in routine.triggers)
    }
    callees = {routine: {call.routine for call in made} for routine, made in calls.items()}
    stuck = _never_finishing(callees)
    # Only a circle that leads to no other is to blame, and it is reported once.
    order = {routine: place for place, routine in enumerate(calls)}
    for circle in components(filter(stuck.__contains__, calls), lambda r: callees[r] & stuck):
        if stuck & set().union(*map(callees.__getitem__, circle)) == set(circle):
            routine = min(circle, key=order.__getitem__)
            call = next(call for call in calls[routine] if call.routine in stuck)
            through = "" if call.routine is routine else f" through `{call.routine}`"
            message = f"`{routine}` always calls itself{through}, so it can never finish"
            hint = "Give it a case, under `if`, that returns without the call."
            yield warning("calls-itself", call.span, message, hint)


def _never_finishing(callees: dict[Routine, set[Routine]]) -> set[Routine]:
    callers = predecessors(callees)
    stuck = {routine for routine, called in callees.items() if called and routine in callers}
    pending = dict.fromkeys(stuck)
    while pending:
        routine, _ = pending.popitem()
        if any(_exits(routine.body, stuck)):
            stuck.remove(routine)
            pending.update(dict.fromkeys(stuck.intersection(callers[routine])))
    return stuck


def _exits(block: checked.Block, stuck: set[Routine]) -> _Exits:
    out = False
    for statement in block:
        ways = _exits_of(statement, stuck)
        out |= ways.out
        if not ways.through:
            return _Exits(False, out)
    return _Exits(True, out)


def _exits_of(statement: checked.Statement, stuck: set[Routine]) -> _Exits:
    match statement:
        case checked.If() if _gives_value(statement.branches[0].condition, stuck):
            blocks = [*(branch.body for branch in statement.branches), statement.otherwise]
            return _Exits(*map(any, zip(*(_exits(block, stuck) for block in blocks), strict=True)))
        case checked.If():
            return _Exits(False, False)
        case checked.While(condition=first) | checked.For(values=first):
            starts = _gives_value(first, stuck)
            return _Exits(starts, starts and _exits(statement.body, stuck).out)
        case checked.Secretly() | checked.Pass():
            return _exits(statement.body, stuck)
        case checked.Jump():
            return _Exits(False, _gives_value(statement, stuck))
    return _Exits(_gives_value(statement, stuck), False)


def _gives_value(root: Tree, stuck: set[Routine]) -> bool:
    """Only the parts that are sure to be worked out can stand in the way."""
    pending = [root]
    while pending:
        match node := pending.pop():
            case checked.Invoke() if node.routine in stuck:
                return False
            case checked.Conditional():
                if not (_gives_value(node.then, stuck) or _gives_value(node.otherwise, stuck)):
                    return False
                pending.append(node.condition)
            case checked.Logic():
                pending.append(node.operands[0])
            case checked.Each():
                pending.append(node.values)
            case checked.Require():
                pending.append(node.condition)
            case checked.Can() | checked.Ask() | checked.Grant():
                pass
            case _:
                pending += node.children()
    return True
