"""Checks who may take a move, and the lawful values of its parameters.

A parameter's range or `from` becomes a `require` at the head of its routine, so `can`, `moves` and
the odds heed it as they do any other.
"""

from collections.abc import Iterator

from rulewright.checker import checked
from rulewright.checker.checked import Expression, literal, local, operation
from rulewright.checker.conversion import convert, excerpt, listed
from rulewright.checker.messages import message_text
from rulewright.checker.operators import comparison
from rulewright.checker.program import Ability, Declared, Parameter, Record, Routine
from rulewright.checker.scope import Checker, Problem, Scope, article
from rulewright.checker.types import BOOL, INT, NUMBER, ListOf, Maybe, present
from rulewright.languages import Message
from rulewright.syntax import nodes


def check_moves(checker: Checker) -> None:
    program = checker.program
    for declared in [*program.names.values(), *program.replaced]:
        if declared in checker.broken:
            continue
        with checker.reporting(declared.span):
            _mark_access(checker, declared)
        with checker.reporting(declared.span):
            if isinstance(declared, Record | Ability):
                _refuse_values(declared)
        routine = declared.routine if isinstance(declared, Ability) else declared
        if isinstance(routine, Routine):
            routine.body = (*_requirements(checker, routine), *routine.body)


def _mark_access(checker: Checker, declared: Declared) -> None:
    node: nodes.Node | None = declared.node
    routine = declared.routine if isinstance(declared, Ability) else declared
    if not isinstance(routine, Routine) or routine.word not in ("action", "ability"):
        if isinstance(node, nodes.Routine | nodes.Ability) and node.access:
            message = f"`{declared}` is not a move, so it cannot be `{node.access}`"
            hint = "Leave that word out. It is for actions, and abilities that are used on purpose."
            raise Problem("not-allowed-here", declared.span, message, hint)
        return
    # An override that says nothing keeps the word of what it replaces.
    while isinstance(node, nodes.Routine | nodes.Ability) and not routine.access:
        routine.access, node = node.access, checker.program.overridden.get(node.heading)


def _written_values(parameter: Parameter) -> nodes.Expression | None:
    return parameter.node.values if isinstance(parameter.node, nodes.Parameter) else None


def _refuse_values(declared: Record | Ability) -> None:
    for parameter in declared.parameters:
        if values := _written_values(parameter):
            message = f"the values of {article(declared.word)} cannot be limited here"
            hint = (
                f"Write `{parameter}: {parameter.type}`. Limit it where it is given or changed, "
                "with `clamp(value, low, high)` or a `require` line."
            )
            raise Problem("not-allowed-here", values.span, message, hint)


def _requirements(checker: Checker, routine: Routine) -> Iterator[checked.Require]:
    scope = Scope(checker, "a parameter's values", "read")
    for position, parameter in enumerate(routine.parameters):
        if written := _written_values(parameter):
            with checker.reporting(written.span):
                _refuse_later_names(scope, written, routine.parameters[position:])
                yield _requirement(scope, routine, parameter, written)
        scope.declare(parameter.variable)


def _refuse_later_names(scope: Scope, written: nodes.Expression, later: list[Parameter]) -> None:
    known = {*scope.program.names, *scope.program.labels}
    known.update(source.name.text for source in checked.every(nodes.Source, written))
    parts = [part.name for part in checked.every(nodes.Attribute, written)]
    parts += filter(None, (part.name for part in checked.every(nodes.Argument, written)))
    for name in checked.every(nodes.Name, written):
        if name not in parts and name.text not in known and name.text in map(str, later):
            message = f"`{name.text}` has no value yet: only earlier parameters can be read here"
            hint = "Change the order of the parameters, or use a `require` line."
            raise Problem("unknown-name", name.span, message, hint)


def _requirement(
    scope: Scope, routine: Routine, parameter: Parameter, written: nodes.Expression
) -> checked.Require:
    span, of = parameter.node.span, present(parameter.type)
    given: Expression = checked.Local(span, of, parameter.variable)
    if isinstance(parameter.type, Maybe):
        given = operation(span, of, "still", local(parameter.variable, span), literal(span, of))
    values, item = listed(scope, written, of.item if isinstance(of, ListOf) else of)
    holes = {"role": parameter, "move": routine, "source": excerpt(written), "value": ""}
    if isinstance(of, ListOf) and not of.accepts(item):
        values = convert(scope, values, of)
        extra = operation(span, of, "without", given, values)
        none_left = operation(span, INT, "count", extra), literal(span, 0, INT)
        test: Expression = operation(span, BOOL, "==", *none_left)
        words = Message(
            "`{role}` of `{move}` must come from `{source}`, which lacks {value}", **holes
        )
        message = message_text(scope, span, words, value=extra)
    elif ends := range_ends(values):
        if of not in (INT, NUMBER):
            convert(scope, values, ListOf(of))
        low, high = ends
        sides = (
            comparison(scope, span, given, ">=", low),
            comparison(scope, span, given, "<=", high),
        )
        test = checked.Logic(span, BOOL, "and", sides)
        words = Message(
            "`{role}` of `{move}` must be from {low} to {high}, not {value}",
            low="",
            high="",
            **holes,
        )
        message = message_text(scope, span, words, low=low, high=high, value=given)
    else:
        test = comparison(scope, span, given, "in", values)
        values = values if item.accepts(of) else convert(scope, values, ListOf(of))
        words = Message("`{role}` of `{move}` must be in `{source}`, and {value} is not", **holes)
        message = message_text(scope, span, words, value=given)
    if isinstance(parameter.type, Maybe):
        absent = operation(span, BOOL, "is_none", local(parameter.variable, span))
        test = checked.Logic(span, BOOL, "or", (absent, test))
    parameter.values = values
    _check_constants(scope.checker, parameter, values)
    return checked.Require(span, "require", test, message)


def range_ends(values: Expression | None) -> tuple[Expression, Expression] | None:
    if isinstance(values, checked.Operation) and values.name == "range":
        return values.arguments[0], values.arguments[1]
    return None


def _check_constants(checker: Checker, parameter: Parameter, values: Expression) -> None:
    ends = [end.value for end in range_ends(values) or () if isinstance(end, checked.Constant)]
    if len(ends) < 2:
        return
    low, high = ends
    if low > high:
        message = f"no number is in `{excerpt(values)}`"
        raise Problem("empty-range", values.span, message, f"Write `{high}..{low}`.")
    default = checker.resolve(parameter).default
    is_number = isinstance(default, checked.Constant) and default.value is not None
    if isinstance(default, checked.Constant) and is_number and not low <= default.value <= high:
        message = f"the default of `{parameter}` is outside `{excerpt(values)}`"
        raise Problem("bad-start", default.span, message, "Change it, or widen the range.")
