"""Checks written types and parameter lists."""

from collections.abc import Sequence
from itertools import islice

from rulewright.checker.checked import Variable
from rulewright.checker.conversion import typed
from rulewright.checker.program import Enum, Kind, Parameter, Program
from rulewright.checker.scope import Checker, Problem, Scope, article
from rulewright.checker.types import NAMED_TYPES, ListOf, PresetOf, Type, maybe
from rulewright.errors import LimitError
from rulewright.syntax import nodes

_OTHER_SPELLINGS = {
    "integer": "int",
    "float": "number",
    "boolean": "bool",
    "string": "text",
    "str": "text",
    "die": "dice",
}


def type_of(checker: Checker, node: nodes.TypeSyntax) -> Type:
    match node:
        case nodes.ListType():
            return ListOf(type_of(checker, node.item))
        case nodes.OptionalType():
            return maybe(type_of(checker, node.present))
        case nodes.FaceType():
            if face := (dice := checker.find(node.dice, Enum, "set of dice")).face:
                return face
            hint = f"Name what a line such as `dice Combat of {dice}:` declares."
            raise Problem("type-mismatch", node.dice.span, f"`{dice}` is not a set of dice", hint)
        case nodes.PresetType():
            return PresetOf(checker.find(node.kind, Kind, "kind"))
    name = node.name
    declared = checker.program.names.get(name.text)
    if isinstance(declared, Type):
        return checker.use(name, declared)
    if name.text in NAMED_TYPES:
        return NAMED_TYPES[name.text]
    if name.text in ("ability", "condition"):
        if (abilities := _ability_type(checker.program)).labels:
            return abilities
        hint = "Declare one, such as `ability flaming for Hero`."
        raise Problem("missing-value", name.span, "there is no ability or condition to name", hint)
    message = f"there is no type called `{name.text}`"
    if meant := _OTHER_SPELLINGS.get(name.text.lower()):
        raise Problem("unknown-name", name.span, message, f"Write `{meant}`.", meant)
    known = [d.name for d in checker.program.names.values() if isinstance(d, Type)]
    if declared:
        message = f"`{declared}` is {article(declared.word)}, not a type"
    checker.unknown(name, message, [*NAMED_TYPES, *known])


def _ability_type(program: Program) -> Enum:
    if program.ability_type is None:
        heading = nodes.Heading(program.span, nodes.Name(program.span, "ability"))
        program.ability_type = Enum("enum", heading)
        for name, declared in program.names.items():
            if declared.word in ("ability", "condition"):
                program.ability_type.labels[name] = declared
    return program.ability_type


def parameters_of(
    checker: Checker, written: Sequence[nodes.Parameter], *, assignable: bool = False
) -> list[Parameter]:
    parameters: dict[str, Parameter] = {}
    for node in written:
        parameter = Parameter("parameter", node.heading, node)
        if parameter.name in parameters or parameter.name == "self":
            message = f"`{parameter}` is already a name here"
            raise Problem("duplicate-name", parameter.span, message, "Choose another name.")
        of = type_of(checker, node.type)
        parameter.variable = Variable(parameter.name, of, parameter.span, assignable=assignable)
        if node.default:
            parameter.has_default = True
            checker.defer(parameter, _default, node.default)
        parameters[parameter.name] = parameter
    return list(parameters.values())


def implied_parameter(variable: Variable) -> Parameter:
    """One that nobody wrote, such as `self`."""
    span = variable.span
    parameter = Parameter("parameter", nodes.Heading(span, nodes.Name(span, variable.name)))
    parameter.variable = variable
    return parameter


def _default(checker: Checker, parameter: Parameter, node: nodes.Expression) -> None:
    parameter.default = typed(Scope(checker, "a default value", "read"), node, parameter.type)
    # A call takes in the defaults that it leaves out, so defaults that use others can double.
    most = checker.limits.list_items
    written = node.span.end - node.span.start
    if next(islice(nodes.walk(parameter.default), 2 * (most + written), None), None):
        message = f"with the defaults that it uses, this default has more than {most:,} parts"
        hint = "Nest fewer records or calls, or let the default be `none`."
        error = LimitError("list_items", message, hint)
        raise Problem(error.code, node.span, message, error.hint)
