"""Lowers what a host asks to list a parameter's lawful values."""

from rulewright.checker.checked import Expression
from rulewright.checker.program import Routine
from rulewright.ir.lower.code import Code, Head, procedure


@procedure(lambda _, expression: Head(expression.span, expression.type))
def on_parameters(code: Code, routine: Routine, expression: Expression) -> None:
    """Takes the routine's arguments, and works out an expression that reads them."""
    for parameter in routine.parameters:
        code.parameter(parameter.variable)
    code.give(code.value(expression))
