"""Operations that look inside dice and rolls, and those on symbol dice."""

from itertools import groupby

from rulewright.checker.program import FaceRecord
from rulewright.checker.types import BOOL, DICE, INT, ROLL, TEXT, ListOf
from rulewright.errors import LimitError, RulewrightError
from rulewright.ir.host import Host
from rulewright.ir.signatures import operation
from rulewright.ir.types import DATA, DYNAMIC, LIST
from rulewright.rolling import Dice, Roll, inside
from rulewright.rolling.constructors import symbol_pools
from rulewright.values.faces import held_face, real_face
from rulewright.values.state import Value

#: The operations that need a roll to know its terms.
LOOKING_INSIDE = frozenset(
    {
        "roll_terms",
        "roll_each_die",
        "roll_sides",
        "roll_top_face",
        "roll_label",
        "roll_called",
        "faces_shown",
    }
)

operation([DICE], ListOf(DICE), "dice_terms")(inside.dice_terms)
operation([DICE], INT, "dice_sides")(lambda dice: inside.largest(inside.outlines(dice)).sides)
operation([DICE], INT, "dice_top_face")(lambda dice: inside.largest(inside.outlines(dice)).top_face)
operation([DICE], TEXT, "dice_label")(lambda dice: inside.first_label(inside.outlines(dice)))
operation([DICE, DYNAMIC, BOOL], DICE, "dice_called")(inside.dice_called)
operation([DICE, DYNAMIC], DICE, "labelled", fails=True)(inside.all_labelled)
operation([DICE, INT], DICE, "maximised", fails=True)(inside.maximised)
operation([ROLL], ListOf(ROLL), "roll_terms")(inside.roll_terms)
operation([ROLL], INT, "roll_sides")(lambda roll: inside.largest(roll.parts).sides)
operation([ROLL], INT, "roll_top_face")(lambda roll: inside.largest(roll.parts).top_face)
operation([ROLL], TEXT, "roll_label")(lambda roll: inside.first_label(roll.parts))


def _listing(host: Host, count: int) -> None:
    if count > host.limits.list_items:
        message = f"a list would have more than {host.limits.list_items:,} dice"
        raise LimitError("list_items", message, "Use fewer dice.")
    host.charge(count)


@operation([DICE], ListOf(DICE), host=True)
def dice_each_die(host: Host, dice: Dice) -> tuple[Dice, ...]:
    _listing(host, dice.size)
    return inside.single_dice(dice)


@operation([ROLL], ListOf(ROLL), host=True)
def roll_each_die(host: Host, roll: Roll) -> tuple[Roll, ...]:
    _listing(host, len(roll.dice))
    return inside.rolled_dice(roll)


@operation([ROLL, DYNAMIC, BOOL], ROLL, host=True)
def roll_called(host: Host, roll: Roll, label: str, keeps: bool) -> Roll:
    host.charge(len(roll.all_dice) + len(roll.parts))
    return inside.roll_called(roll, label, keeps)


@operation([LIST, INT], LIST, host=True, fails=True)
def dice_times(host: Host, dice: tuple[str, ...], times: int) -> tuple[str, ...]:
    if times < 0:
        hint = "The number of dice must be 0 or more: write `max(n, 0)` for `n`."
        raise RulewrightError(f"there is no way to take {times} dice", hint, code="bad-dice")
    _listing(host, len(dice) * times)
    return tuple(die for die in dice for _ in range(times))


@operation([ListOf(DYNAMIC), DATA], DICE, host=True)
def symbol_pool(host: Host, pool: tuple[str, ...], of: FaceRecord) -> Dice:
    host.charge(4 + len(pool))
    runs = tuple((of.dice[name], len(list(run))) for name, run in groupby(pool))
    return symbol_pools(runs or ((next(iter(of.dice.values())), 0),), host.limits)


@operation([ROLL, DATA], DYNAMIC)
def faces_shown(roll: Roll, of: FaceRecord) -> tuple[Value, ...]:
    return tuple(held_face(of, part.label, n) for part in roll.parts for n in reversed(part.dice))


operation([DYNAMIC, DATA], DYNAMIC, "real_face", fails=True)(real_face)
