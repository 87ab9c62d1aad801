"""Operations on numbers, labels, texts and dice."""

import math
from fractions import Fraction
from typing import Any, NoReturn

from rulewright import rolling
from rulewright.checker.types import Type
from rulewright.errors import LimitError, Refused, RulewrightError
from rulewright.ir.host import Host
from rulewright.ir.operations.registry import operation
from rulewright.rolling import Dice, Roll
from rulewright.values import display
from rulewright.values.state import State

Number = int | Fraction

operation("min")(min)
operation("max")(max)
operation("abs")(abs)
operation("floor")(math.floor)
operation("ceil")(math.ceil)
operation("flat_dice")(rolling.constant)
operation("negate_dice")(rolling.negate)
operation("label_dice")(rolling.labelled)
operation("dice_only")(rolling.dice_only)
operation("min_roll")(rolling.min_roll)


@operation(refuses=True)
def refuse(reason: str) -> NoReturn:
    raise Refused(reason)


@operation()
def fail(message: str, hint: str | None) -> NoReturn:
    raise RulewrightError(message, hint)


def fitting(host: Host, number: Number) -> Number:
    if number.denominator == 1:
        number = number.numerator
    if abs(number.numerator) >= host.ceiling or number.denominator >= host.ceiling:
        host.overflow()
    host.steps -= 4 + number.denominator.bit_length() // 32
    return number


@operation("exact+", host=True)
def _add(host: Host, left: Number, right: Number) -> Number:
    return fitting(host, left + right)


@operation("exact-", host=True)
def _subtract(host: Host, left: Number, right: Number) -> Number:
    return fitting(host, left - right)


@operation("exact*", host=True)
def _multiply(host: Host, left: Number, right: Number) -> Number:
    return fitting(host, left * right)


def _divisor(number: Number) -> Number:
    if number == 0:
        fail("this divides by zero", "Test the divisor first, or write `max(1, ...)` around it.")
    return number


@operation("/", host=True)
def _divide(host: Host, left: Number, right: Number) -> Number:
    return fitting(host, Fraction(left, _divisor(right)))


@operation(host=True)
def mod(host: Host, left: Number, right: Number) -> Number:
    remainder = left % _divisor(right)
    return remainder if isinstance(remainder, int) else fitting(host, remainder)


@operation("round")
def _round(number: Number) -> int:
    """Halves go away from zero, as players round them."""
    size = math.floor(abs(Fraction(number)) + Fraction(1, 2))
    return size if number >= 0 else -size


@operation()
def clamp(value: Number, low: Number, high: Number) -> Number:
    return low if value < low or high < low else high if value > high else value


@operation()
def about(value: Number, target: Number, precision: Number) -> bool:
    return abs(Fraction(value - target)) * 2 <= precision


@operation()
def decimal(value: Number) -> str:
    return f"{float(value):.10g}" if abs(int(value)) < 10**300 else display.digits(int(value))


@operation()
def shift(labels: tuple[str, ...], label: str, steps: int) -> str:
    return labels[max(0, min(len(labels) - 1, labels.index(label) + steps))]


@operation(host=True)
def text(host: Host, *parts: str) -> str:
    size = sum(map(len, parts))
    if size > host.limits.text_characters:
        message = f"a text would have more than {host.limits.text_characters:,} characters"
        raise LimitError("text_characters", message, "Use a shorter text.")
    host.charge(size // 16)
    return "".join(parts)


@operation(state="reads", host=True)
def show(state: State, host: Host, of: Type, value: Any) -> str:
    return text(host, display.show(state, of, value))


@operation(host=True)
def pool(host: Host, count: int, faces: Any) -> Dice:
    host.charge(len(faces) if isinstance(faces, tuple) else 2)
    return rolling.pool(count, faces, host.limits)


@operation(host=True)
def group_dice(host: Host, members: tuple[Dice, ...]) -> Dice:
    return _charged(host, rolling.group(members, host.limits))


@operation(host=True)
def modify_dice(host: Host, dice: Dice, kind: Any, comparison: Any, amount: int | None) -> Dice:
    return _charged(host, rolling.modified(dice, kind, comparison, amount, host.limits))


@operation(host=True)
def add_dice(host: Host, left: Dice, right: Dice) -> Dice:
    return _charged(host, rolling.add(left, right, host.limits))


@operation(host=True)
def with_bonus(host: Host, dice: Dice, bonus: int) -> Dice:
    return add_dice(host, dice, rolling.constant(bonus))


@operation(host=True)
def sum_dice(host: Host, terms: tuple[Dice, ...]) -> Dice:
    total = terms[0] if terms else rolling.constant(0)
    for term in terms[1:]:
        total = add_dice(host, total, term)
    return total


@operation(host=True)
def scale_dice(host: Host, dice: Dice, factor: int) -> Dice:
    scaled = _charged(host, rolling.scale(dice, factor))
    fitting(host, rolling.max_roll(scaled))
    fitting(host, rolling.min_roll(scaled))
    return scaled


operation("max_roll")(rolling.max_roll)


def _charged(host: Host, dice: Dice) -> Dice:
    host.charge(4 + dice.size)
    return dice


@operation()
def flat_roll(total: int) -> Roll:
    return Roll(total, (), (), 0)


@operation()
def with_total(roll: Roll, total: int) -> Roll:
    return roll.plus(total - roll.total)
