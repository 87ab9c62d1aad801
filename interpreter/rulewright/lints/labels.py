"""Finds `2d6 + 3 [fire]`, where the label is meant for the dice and names the 3 alone."""

from collections.abc import Iterator

from rulewright.checker import checked
from rulewright.checker.checked import Expression
from rulewright.checker.conversion import excerpt
from rulewright.checker.program import Enum
from rulewright.diagnostics import Diagnostic
from rulewright.lints.estimates import Estimator
from rulewright.lints.survey import Survey, is_operation, warning
from rulewright.rolling import Dice
from rulewright.rolling.inside import is_called


def lint(survey: Survey, estimate: Estimator) -> Iterator[Diagnostic]:
    operations = survey.every(checked.Operation)
    # A label that no rule asks for is only a note, as in `d20 + 2 [strength]`.
    asked = {
        label
        for node in operations
        if node.name in ("dice_called", "roll_called")
        for label in _labels(node.arguments[1], estimate)
    }
    for node in operations if asked else ():
        if node.name != "add_dice":
            continue
        dice, bonus = _last_term(node.arguments[0]), node.arguments[1]
        if isinstance(bonus, checked.Operation) and bonus.name == "negate_dice":
            bonus = bonus.arguments[0]
        if not (
            isinstance(bonus, checked.Operation)
            and bonus.name == "label_dice"
            and _is_bare_dice(dice)
        ):
            continue
        number, label = bonus.arguments[0], estimate.constant_value(bonus.arguments[1])
        if is_operation(number, "flat_dice") and any(is_called(label, a) for a in asked):
            written = excerpt(dice)
            message = f"`[{label}]` labels only the number, so `{written}` has no label"
            hint = f"Give the dice their own label, as in `{written} [{label}]`."
            yield warning("unlabelled-dice", bonus.span, message, hint)


def _labels(asked: Expression, estimate: Estimator) -> list[str]:
    if isinstance(label := estimate.constant_value(asked), str):
        return [label]
    return list(asked.type.labels) if isinstance(asked.type, Enum) else []


def _last_term(dice: Expression) -> Expression:
    return (
        dice.arguments[1]
        if isinstance(dice, checked.Operation) and dice.name == "add_dice"
        else dice
    )


def _is_bare_dice(term: Expression) -> bool:
    return isinstance(term, checked.Constant) and isinstance(term.value, Dice)
