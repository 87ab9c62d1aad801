"""Rolls, odds and simulations from a game as it stands. They change nothing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

from rulewright.api import steps
from rulewright.api.generators import HostGenerator
from rulewright.api.names import as_name
from rulewright.api.queries import Seed, odds_from, roll_from, simulate_from
from rulewright.api.results import Result
from rulewright.api.session import Session
from rulewright.errors import RulewrightError
from rulewright.ir.signatures import Part
from rulewright.rolling import Budget
from rulewright.runtime.real_dice import HostFace
from rulewright.values.state import RUNNING, State, store

if TYPE_CHECKING:
    from rulewright.probability.odds import Odds
    from rulewright.probability.simulation import Simulation


def at_rest(session: Session) -> State:
    """The game as it shows, without the action that may be under way."""
    state = session.visible[:]
    store(state, 0, RUNNING, ())
    return state


def roll(session: Session, text: str, seed: Seed, dice: Iterable[HostFace] | None) -> Result:
    """The game's own generator is left alone, or a player could use it to change the next dice."""
    with session.machine.request():
        state = at_rest(session)
        query = session.engine.typed_query(state, text)
        call = steps.run(query, text).call
        call.machine.resolver(call.procedure, "play")  # Its footprint is known once it is compiled.
        if call.procedure.footprint.writes & ~Part.AGENDA:
            message, hint = (
                "this may change the game, so it is no plain roll",
                "Play it with `run`.",
            )
            raise RulewrightError(message, hint, code="wrong-arguments")
        drawn = session.generator
        is_hosts = seed is None and dice is None
        own = drawn.source if isinstance(drawn, HostGenerator) and is_hosts else None
        return roll_from(state, query, seed, dice, own, session.kept_secrets)


def odds(session: Session, query: str, arguments: Mapping[str, object]) -> Odds:
    from rulewright.probability.questions import odds_of_call

    with session.machine.request():
        engine, state = session.engine, at_rest(session)
        routine = steps.routine_named(engine.machine, as_name(query, "query"))
        if not arguments and (not routine or routine.dice):
            return odds_from(state, engine.typed_query(state, query))
        call = engine.call(query)
        values = steps.do(session.importer(), call, arguments).arguments
        budget = Budget(call.machine.limits, None)
        return odds_of_call(call.machine, call.procedure, state, values, call.returns, budget)


def simulate(
    session: Session,
    text: str,
    runs: int,
    seed: Seed,
    progress: Callable[[Simulation], object] | None,
) -> Simulation:
    with session.machine.request():
        state = at_rest(session)
        query = session.engine.typed_query(state, text)
    return simulate_from(state, query, runs, seed, progress)
