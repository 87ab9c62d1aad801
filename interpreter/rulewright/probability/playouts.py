"""Plays one procedure many times, with default answers and no events."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction
from random import Random
from typing import NamedTuple, NoReturn

from rulewright import metering
from rulewright.checker.types import BOOL, INT, Type
from rulewright.codegen.machine import Machine, locate
from rulewright.errors import Refused, RulewrightError
from rulewright.ir.host import Host
from rulewright.ir.nodes import Procedure
from rulewright.ir.passes.pools import looks_inside_rolls
from rulewright.probability.measures import measure
from rulewright.rolling import Dice, Roll, Thrower
from rulewright.rolling.thrower import out_of_draws
from rulewright.values.export import exported
from rulewright.values.order import size
from rulewright.values.state import State, Value


class Tally(NamedTuple):
    #: By exported value, with lists as tuples.
    outcomes: Counter[Value]
    #: By reason.
    refusals: Counter[str]


class _Player(Host):
    def __init__(self, machine: Machine, generator: Random, needs_terms: bool) -> None:
        super().__init__(machine.layout, machine.limits)
        self.needs_terms = needs_terms
        self.machine = machine
        self.thrower = Thrower(generator, machine.limits)
        self.bits = generator.getrandbits

    def overdraw(self) -> NoReturn:
        raise out_of_draws(self.limits)

    def total(self, dice: Dice, bonus: int) -> int:
        return self.thrower.total(dice) + bonus

    def roll(self, dice: Dice, bonus: int) -> Roll:
        self.thrower.faces.clear()
        throw = self.thrower.throw(dice)
        return (throw.roll_with_terms if self.needs_terms else throw.roll).plus(bonus)

    def pick(self, items: Sequence[Value], of: Type) -> Value:
        return items[self.thrower.below(size(items))]

    def measure(
        self, procedure: Procedure, state: State, arguments: tuple[Value, ...], is_chance: bool
    ) -> Fraction:
        with metering.using(self.meter()):
            return measure(self.machine, procedure, state, arguments, is_chance)


def playouts(
    machine: Machine,
    procedure: Procedure,
    returns: Type,
    state: State,
    batches: Sequence[tuple[Random, int]],
) -> Tally:
    """Plays each batch's runs with its generator: from `state`, with the limits of one action."""
    *set_up, last = machine.stages(procedure)
    player, limits = _Player(machine, batches[0][0], looks_inside_rolls(procedure)), machine.limits
    state, arguments = state[:], ()
    try:
        for stage in set_up:
            prepare = machine.resolver(stage.procedure, "simulation")
            arguments = prepare(state, player, limits.depth - stage.depth, *arguments)
    except Refused as refusal:
        return Tally(Counter(), Counter({refusal.message: sum(runs for _, runs in batches)}))
    except (RulewrightError, RecursionError) as error:
        raise locate(error) from None
    resolver, depth = machine.resolver(last.procedure, "simulation"), limits.depth - last.depth
    player.pace()
    steps, reserve, is_plain = player.steps, player.reserve, returns in (INT, BOOL)
    outcomes: dict[Value, int] = {}
    refusals: Counter[str] = Counter()
    for generator, runs in batches:
        player = _Player(machine, generator, player.needs_terms)
        player.reserve, thrower = reserve, player.thrower
        for _ in metering.checked(range(runs)):
            player.steps, thrower.draws_left = steps, limits.draws
            if player.used_meter:
                player.used_meter, player.reserve = None, reserve
            played = state[:]
            try:
                value = resolver(played, player, depth, *arguments)
            except Refused as refusal:
                refusals[refusal.message] += 1
            except (RulewrightError, RecursionError) as error:
                raise locate(error) from None
            else:
                if not is_plain:
                    value = exported(played, returns, value, sequence=tuple)
                outcomes[value] = outcomes.get(value, 0) + 1
    return Tally(Counter(outcomes), refusals)
