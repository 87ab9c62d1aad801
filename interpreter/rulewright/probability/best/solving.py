"""Solves one question of best play within the limits, or says what bounds it reached."""

from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context
from fractions import Fraction
from math import fabs, inf, nextafter
from typing import NamedTuple

from rulewright import metering
from rulewright.codegen.machine import Machine, locate
from rulewright.errors import LimitError, Refused, RulewrightError
from rulewright.graphs import ancestors, reachable
from rulewright.ir.nodes import Procedure
from rulewright.ir.operations.forgetting import Recalled
from rulewright.ir.planning.plans import Plan
from rulewright.ir.planning.slicing import is_opaque
from rulewright.limits import Limits
from rulewright.probability.best.equations import Closed
from rulewright.probability.best.graph import Graph
from rulewright.probability.best.iteration import Aim, Layers, TooDear, Worths
from rulewright.probability.best.mapping import Mapper, Miscounted
from rulewright.probability.best.secrets import Secrets
from rulewright.probability.best.sides import Side, Sides
from rulewright.probability.best.stages import Worth
from rulewright.probability.best.variants import with_open_questions
from rulewright.probability.best.walking import Method
from rulewright.probability.causes import SAMPLE, add_cause
from rulewright.probability.collector import collector_paused
from rulewright.probability.forgetting import EVERYTHING
from rulewright.rolling import Budget
from rulewright.rolling.budget import is_over_budget
from rulewright.runtime.play import Tape
from rulewright.values.state import Frozen, Value

#: What one draw or call may leave unfollowed, for a chance and for a mean.
_TOLERANCES = {True: Fraction(1, 10**14), False: Fraction(1, 10**18)}
_FIRST_REACH = 16
#: Bounds this close, as a share of the figure or of 1, are an answer.
_CLOSE = 1e-10
#: The terms that may be spent on making an answer exact: a few seconds.
_EXACT_EFFORT = 2_000_000
#: A game this deep and this large may have no end of states, so its bounds are looked at.
_DEEP, _FIRST_LOOK, _GROWTH = 40, 4_000, 4
#: A mean has settled if results this many times the largest would not move it.
_HUGE = 1_000
#: Once a limit is passed, this share of the time limit is spent on bounds, and at most so long.
_OVERTIME, _LONGEST_OVERTIME = 0.1, 2.0
_DIGITS = 14
_UNBOUNDED = "has no bound, as a count can be kept growing for ever"


class Problem(NamedTuple):
    machine: Machine
    #: It gives true or false if `is_chance`, and otherwise a number.
    procedure: Procedure
    state: Frozen
    arguments: tuple[Value, ...]
    is_chance: bool
    sides: Sides
    least: bool = False
    #: The draws and answers so far. Play is solved from the first question that it leaves open.
    tape: Tape | None = None
    #: Whether it is solved from the tape's last answer instead.
    is_answered: bool = False


@dataclass
class Solution:
    problem: Problem
    #: None where no bound is known.
    low: Fraction | None
    high: Fraction | None
    #: None unless the bounds are close, or a mean has settled without them.
    value: Fraction | None
    worths: Worths

    def ranking(self, budget: Budget) -> list[tuple[Value, Fraction | None]]:
        """Each answer to the question that the tape stops at, with its worth, the best first.

        Whoever is asked must be on a side. None is for a worth that this solution leaves open.
        """
        worths, layers = self.worths, self.worths.layers
        given, (chosen,), stage = worths.given(0), worths.policy(0), layers.stages[0]
        most = given
        if not layers.is_whole:
            unknown = 1 if worths.aim.is_chance else _huge(layers)
            most = Worths(layers, worths.aim, budget, 1, unknown, worths).given(0)
        found = [
            _decimal(worths.aim.sign * low, ROUND_HALF_EVEN)
            if low == high or high - low <= _CLOSE * max(1, fabs(low))
            else None
            for low, high in zip(given, most, strict=True)
        ]
        turn = -1 if stage.side is worths.aim.ender else 1
        order = sorted(range(len(given)), key=lambda n: (n != chosen, turn * given[n]))
        return [(layers.graph.answers[0][n], found[n]) for n in order]


class Unfinished(Exception):
    """The cause of a `LimitError` or of a `KeyboardInterrupt`: the bounds that had been reached."""

    def __init__(self, solution: Solution) -> None:
        super().__init__("part of the game had been solved")
        self.solution = solution


class Endless(RulewrightError):
    """A mean has no value."""


def solve(
    problem: Problem, budget: Budget, *, exact: bool = True, overtime: bool = True
) -> Solution:
    """With `exact`, the bounds are made equal where that takes no more than a few seconds.

    With `overtime`, a limit or Ctrl-C has `Unfinished` for its cause.
    """
    machine = problem.machine
    plan = _plan(problem)
    # Who has fallen could itself be a secret.
    kept = frozenset([EVERYTHING] if Secrets(problem.machine, problem.procedure) else [])
    reach = min(_FIRST_REACH, machine.limits.depth)
    method = Method(not problem.is_chance, kept, reach, _TOLERANCES[problem.is_chance])
    while True:
        mapper = Mapper(machine, plan, problem.sides, method, budget)
        try:
            with collector_paused():
                solution = _solved(problem, mapper, budget)
            if solution.value is not None:
                break
            if not mapper.is_too_deep or method.reach == machine.limits.depth:
                raise _shortfall(problem, mapper) from Unfinished(solution)
            method = method._replace(reach=min(2 * method.reach, machine.limits.depth))
        except Recalled as recalled:
            method = method._replace(kept=method.kept | {recalled.what})
        except Miscounted:
            method = method._replace(counts=False)
        except RecursionError as error:
            raise locate(error) from None
        except Closed:
            raise _endless(_UNBOUNDED) from None
        except OverflowError:
            raise _endless("takes in results too large to weigh") from None
        except (LimitError, KeyboardInterrupt) as stop:
            if not overtime or (isinstance(stop, LimitError) and not is_over_budget(stop)):
                raise
            raise _explained(stop, problem, mapper.graph) from _in_overtime(problem, mapper.graph)
        finally:
            mapper.ledger.close()
    return _made_exact(solution, budget) if exact else solution


def _made_exact(solution: Solution, budget: Budget) -> Solution:
    under, layers = solution.worths, solution.worths.layers
    if not layers.is_whole or sum(s.size for s in layers.stages.values()) > _EXACT_EFFORT / 4:
        return solution
    try:
        with collector_paused():
            worths = Worths(layers, under.aim, budget, 0, guide=under, effort=_EXACT_EFFORT)
    except (TooDear, LimitError):
        return solution
    except Closed:
        raise _endless(_UNBOUNDED) from None
    except KeyboardInterrupt as stop:
        raise stop from Unfinished(solution)
    value = Fraction(under.aim.sign * worths.of[0])
    return Solution(solution.problem, value, value, value, worths)


def _plan(problem: Problem) -> Plan:
    machine = problem.machine
    with machine.request(problem.procedure.span):
        root = machine.procedure(with_open_questions, problem.procedure)
    if problem.tape is None:
        return machine.plan(root)
    # A tape holds every draw, so none may be sliced away.
    calls = reachable([root], lambda procedure: procedure.callees)
    traceable = set() if is_opaque(root) else set(calls) - ancestors(calls, lambda p: p.recursive)
    return Plan(root, traceable=traceable)


def _solved(problem: Problem, mapper: Mapper, budget: Budget) -> Solution:
    start = mapper.start(problem.state, problem.arguments, problem.tape, problem.is_answered)
    mapper.begin(start, is_chance=problem.is_chance)
    graph, depth, next_look, has_settled = mapper.graph, 0, _FIRST_LOOK, False
    while (found := len(graph.nodes)) > len(graph.targets):
        if (depth := depth + 1) > _DEEP and found > next_look:
            next_look = found * _GROWTH
            solution = _bounded(problem, Layers(graph, len(graph.targets), budget), budget)
            # A mean's proven bounds close later than its figure settles, so they get one more look.
            if solution.value is not None and (has_settled or not _may_close(solution)):
                return solution
            has_settled = solution.value is not None
        while len(graph.targets) < found:
            mapper.expand()
            budget.check(len(graph.nodes))
    layers = Layers(graph, len(graph.targets), budget)
    if mapper.refusal is not None and not mapper.returns and layers.is_whole:
        raise Refused(mapper.refusal)
    return _bounded(problem, layers, budget)


def _may_close(solution: Solution) -> bool:
    low, high = solution.low, solution.high
    return low is not None and high is not None and high - low > _CLOSE * max(1, fabs(low))


def _bounded(problem: Problem, layers: Layers, budget: Budget) -> Solution:
    """For a mean it is up to the players to end play or, if they cannot, to the opponents."""
    high: Side = Side.OPPONENTS if problem.least else Side.PLAYERS
    if problem.is_chance:
        return _bounded_for(problem, layers, Aim(high, 1, is_chance=True), budget)
    choosing = {stage.side for stage in layers.stages.values()}
    enders = [side for side in Side if side in choosing - {Side.NOBODY}] or [high]
    *first, last = (Aim(side, 1 if side is high else -1, is_chance=False) for side in enders)
    for aim in first:
        with suppress(Endless, Closed):
            return _bounded_for(problem, layers, aim, budget)
    return _bounded_for(problem, layers, last, budget)


def _bounded_for(problem: Problem, layers: Layers, aim: Aim, budget: Budget) -> Solution:
    under = Worths(layers, aim, budget, -1, 0 if aim.is_chance else -inf)
    worths, bounds = under, [under.of[0], inf]
    if aim.is_chance or layers.is_whole:
        near = bounds = [under.of[0], Worths(layers, aim, budget, 1, 1, under).of[0]]
    else:
        huge = _huge(layers)
        worths = Worths(layers, aim, budget, -1, -huge)
        near = [worths.of[0], Worths(layers, aim, budget, 1, huge, worths).of[0]]
        if near[1] - near[0] <= _CLOSE * max(1, fabs(near[0])):
            margin = _unfollowed_part(problem, layers, budget)
            bounds = [
                max(bounds[0], nextafter(near[0] - margin, -inf)),
                nextafter(near[1] + margin, inf),
            ]
    if near[0] == -inf:
        raise _endless("has no value, as play may go on for ever")
    is_close = layers.is_whole or near[1] - near[0] <= _CLOSE * max(1, fabs(near[0]))
    low, high = sorted(aim.sign * bound for bound in bounds)
    middle = _decimal(aim.sign * (near[0] + near[1]) / 2, ROUND_HALF_EVEN) if is_close else None
    least, most = _decimal(low, ROUND_FLOOR), _decimal(high, ROUND_CEILING)
    if middle is not None:
        middle = max(middle, middle if least is None else least)
        middle = min(middle, middle if most is None else most)
    return Solution(problem, least, most, middle, worths)


def _huge(layers: Layers) -> float:
    return _HUGE * (max(map(fabs, layers.graph.results.values()), default=1) + len(layers.stages))


def _unfollowed_part(problem: Problem, layers: Layers, budget: Budget) -> float:
    """The most that what was not followed can move a mean, whatever the answers are."""
    from rulewright.probability.abstract_run import proved

    graph = layers.graph
    is_refused = any(graph.nodes[node][0].stop.is_end for node in layers.stages)
    may_pay_again = graph.gains and any(map(layers.is_cycle, layers.components))
    if problem.tape is not None or is_refused or may_pay_again:
        return inf
    unpaid = copy(layers)
    unpaid.graph = replace(graph, gains={}, results=dict.fromkeys(graph.results, 0))
    chance = Fraction(Worths(unpaid, Aim(None, 1, is_chance=True), budget, 1, 1).of[0])
    root = problem.machine.procedure(with_open_questions, problem.procedure)
    proof = proved(problem.machine, root, list(problem.state), problem.arguments)
    paid = sum(max(map(fabs, gains)) for gains in graph.gains.values())
    # Twice as much, to be well clear of rounding.
    return 2 * float(proof.result.part_of_mean(chance) + paid * chance)


def _decimal(worth: Worth, rounding: str) -> Fraction | None:
    """A float as a short fraction, or None if it is endless."""
    if not isinstance(worth, float):
        return Fraction(worth)
    if abs(worth) == inf:
        return None
    return Fraction(Context(_DIGITS, rounding, Emin=-30).create_decimal_from_float(worth))


def spare_time(limits: Limits) -> Budget:
    """To be used outside the request, which has no time left."""
    seconds = min(_LONGEST_OVERTIME, _OVERTIME * limits.odds_seconds)
    return Budget(replace(limits, odds_seconds=seconds))


def _in_overtime(problem: Problem, graph: Graph) -> Unfinished | None:
    """The bounds from as many of the nearest nodes as can be solved in a short time."""
    reached, size = None, 0
    with metering.using(None), collector_paused(), suppress(RulewrightError, Closed, OverflowError):
        budget = spare_time(problem.machine.limits)
        while size < len(graph.targets):
            size = min(len(graph.targets), _GROWTH * size or 250)
            reached = Unfinished(_bounded(problem, Layers(graph, size, budget), budget))
    return reached


def _explained(stop: BaseException, problem: Problem, graph: Graph) -> BaseException:
    """A limit on the odds, in the words of best play and with what multiplied the states."""
    limits = problem.machine.limits
    if not (isinstance(stop, LimitError) and stop.limit.startswith("odds_")):
        return stop
    message = f"best play would need more than {limits.odds_states:,} states, or their memory"
    if stop.limit == "odds_seconds":
        message = f"best play would take more than {limits.odds_seconds:g} seconds"
    hint = "Ask about a smaller case, name fewer choosers, or keep a count in a local."
    error = LimitError(stop.limit, message, hint)
    sample = graph.nodes[:: 1 + len(graph.nodes) // SAMPLE]
    add_cause(error, [point for point, _ in sample], problem.machine.layout)
    return error


def _shortfall(problem: Problem, mapper: Mapper) -> RulewrightError:
    """Why bounds are wide, though all was followed that could be."""
    if mapper.overrun_error:
        return mapper.overrun_error
    if mapper.is_too_deep:
        message = f"calls go more than {problem.machine.limits.depth} deep"
        return LimitError("depth", message, "Write the repetition as a `while` loop.")
    message = "best play turns on outcomes too rare to follow, so it has no sure value"
    return RulewrightError(message, "Keep exploding dice and long loops in bounds with `min`.")


def _endless(what: str) -> Endless:
    hint = "Give the loop an end that no answer can put off, or ask for a chance."
    return Endless(f"this mean {what}", hint)
