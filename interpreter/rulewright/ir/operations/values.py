"""Operations on numbers, labels, texts and dice."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import singledispatch
from operator import add, mul, sub
from typing import NoReturn, cast

from rulewright import rolling
from rulewright.checker.types import BOOL, DICE, INT, NEVER, NUMBER, ROLL, TEXT, ListOf, Type
from rulewright.errors import LimitError, Refused, RulewrightError
from rulewright.ir.host import Host
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import DATA, DYNAMIC, LIST, N, T
from rulewright.rolling import Dice, Roll
from rulewright.values import display
from rulewright.values.sizes import written_size
from rulewright.values.state import State, Value
from rulewright.values.text import normal

Number = int | Fraction

#: `written_size` counts parts that a text leaves out, such as the names of fields.
_ROUGHLY = 50

operation([N], N, "min", repeats=True)(min)
operation([N], N, "max", repeats=True)(max)
operation([N], N, "abs")(abs)
operation([NUMBER], INT, "floor")(math.floor)
operation([NUMBER], INT, "ceil")(math.ceil)
operation([INT], DICE, "flat_dice")(rolling.constant)
operation([DICE], DICE, "negate_dice")(rolling.negate)
operation([DICE, TEXT], DICE, "label_dice", folds=True)(rolling.labelled)
operation([DICE], DICE, "dice_only")(rolling.dice_only)
operation([DICE], INT, "min_roll", folds=True)(rolling.min_roll)
operation([DICE], INT, "max_roll", folds=True)(rolling.max_roll)


@operation([TEXT], NEVER, refuses=True)
def refuse(reason: str) -> NoReturn:
    raise Refused(reason)


@operation([TEXT, TEXT], NEVER, fails=True)
def fail(message: str, hint: str | None) -> NoReturn:
    raise RulewrightError(message, hint)


@operation([INT], INT, host=True)
def whole(host: Host, number: int) -> int:
    """Holds a number to the limit on digits. The odds may give one that stands for many."""
    return number if type(number) is not int or abs(number) < host.ceiling else host.overflow()


@operation([N], N, host=True)
def fitting(host: Host, number: Number) -> Number:
    if type(number) is int and abs(number) < host.ceiling:
        host.steps -= 4
        return number
    # A test's figure with bounds is a subclass, and must keep them.
    if type(number) is Fraction and number.denominator == 1:
        number = number.numerator
    if abs(number.numerator) >= host.ceiling or number.denominator >= host.ceiling:
        host.overflow()
    host.steps -= 4 + number.denominator.bit_length() // 32
    return number


def _exact(apply: Callable[[Number, Number], Number]) -> Callable[[Host, Number, Number], Number]:
    def exact(host: Host, left: Number, right: Number) -> Number:
        result = apply(left, right)
        is_plain = type(result) is int and -host.ceiling < result < host.ceiling
        return result if is_plain else fitting(host, result)

    return exact


for _sign, _apply in (("+", add), ("-", sub), ("*", mul)):
    operation([N, N], N, f"exact{_sign}", host=True)(_exact(_apply))


def _divisor(number: Number) -> Number:
    if number == 0:
        fail("this divides by zero", "Test the divisor first, or write `max(1, ...)` around it.")
    return number


@operation([NUMBER, NUMBER], NUMBER, "/", host=True, fails=True)
def _divide(host: Host, left: Number, right: Number) -> Number:
    if isinstance(left, int) and isinstance(right, int):
        return fitting(host, Fraction(left, _divisor(right)))
    return fitting(host, cast(Fraction, left / _divisor(right)))


@operation([N, N], N, host=True, fails=True)
def mod(host: Host, left: Number, right: Number) -> Number:
    remainder = left % _divisor(right)
    return remainder if isinstance(remainder, int) else fitting(host, remainder)


@operation([NUMBER], INT, "round")
def _round(number: Number) -> int:
    """Halves go away from zero, as players round them."""
    half = Fraction(1, 2)
    return math.floor(number + half) if number >= 0 else math.ceil(number - half)


@operation([N, N, N], N)
def clamp(value: Number, low: Number, high: Number) -> Number:
    return low if value < low or high < low else high if value > high else value


@operation([NUMBER, DYNAMIC, DYNAMIC], BOOL)
@singledispatch
def about(value: Number, target: Number, precision: Number) -> bool:
    return abs(Fraction(value - target)) * 2 <= precision


@operation([NUMBER], TEXT)
@singledispatch
def decimal(value: Number) -> str:
    return f"{float(value):.10g}" if abs(int(value)) < 10**300 else display.digits(int(value))


@operation([LIST, T, INT], T)
def shift(labels: tuple[str, ...], label: str, steps: int) -> str:
    return labels[max(0, min(len(labels) - 1, labels.index(label) + steps))]


def _too_long(host: Host) -> LimitError:
    message = f"a text would have more than {host.limits.text_characters:,} characters"
    return LimitError("text_characters", message, "Use a shorter text.")


@operation([TEXT], TEXT, repeats=True, host=True)
def text(host: Host, *parts: str) -> str:
    size = sum(map(len, parts))
    if size > host.limits.text_characters:
        raise _too_long(host)
    host.charge(size // 16)
    # An accent may have been joined to its letter.
    return normal("".join(parts))


@operation([DATA, DYNAMIC], TEXT, host=True, reads=Part.CAST)
def show(state: State, host: Host, of: Type, value: Value) -> str:
    # A list may hold one long part many times, so its text is sized before it is made.
    most = _ROUGHLY * host.limits.text_characters
    if type(value) is tuple and written_size(of, value, most) > most:
        raise _too_long(host)
    return text(host, display.show(state, of, value))


@operation([INT, DYNAMIC], DICE, host=True, fails=True)
def pool(host: Host, count: int, faces: Value) -> Dice:
    host.charge(len(faces) if isinstance(faces, tuple) else 2)
    return rolling.pool(count, faces, host.limits)


@operation([ListOf(DICE)], DICE, host=True, fails=True)
def group_dice(host: Host, members: tuple[Dice, ...]) -> Dice:
    return _charged(host, rolling.group(members, host.limits))


@operation([DICE, TEXT, TEXT, INT], DICE, host=True, fails=True)
def modify_dice(host: Host, dice: Dice, kind: Value, comparison: Value, amount: int | None) -> Dice:
    return _charged(host, rolling.modified(dice, kind, comparison, amount, host.limits))


@operation([DICE, DICE], DICE, host=True)
def add_dice(host: Host, left: Dice, right: Dice) -> Dice:
    return _charged(host, rolling.add(left, right, host.limits))


@operation([DICE, INT], DICE, host=True)
def with_bonus(host: Host, dice: Dice, bonus: int) -> Dice:
    return add_dice(host, dice, rolling.constant(bonus))


@operation([ListOf(DICE)], DICE, host=True)
def sum_dice(host: Host, terms: tuple[Dice, ...]) -> Dice:
    total = terms[0] if terms else rolling.constant(0)
    for term in terms[1:]:
        total = add_dice(host, total, term)
    return total


@operation([DICE, INT], DICE, host=True)
def scale_dice(host: Host, dice: Dice, factor: int) -> Dice:
    scaled = _charged(host, rolling.scale(dice, factor))
    fitting(host, rolling.max_roll(scaled))
    fitting(host, rolling.min_roll(scaled))
    return scaled


def _charged(host: Host, dice: Dice) -> Dice:
    host.charge(4 + dice.size)
    return dice


@operation([INT], ROLL)
def flat_roll(total: int) -> Roll:
    return Roll(total, (), (), 0)


@operation([ROLL, INT], ROLL)
def with_total(roll: Roll, total: int) -> Roll:
    return roll.plus(total - roll.total)
