"""What each method does. Rulesets and games are known to the client by number."""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from itertools import count
from typing import TypeVar

import rulewright
from rulewright import metering, work
from rulewright.api.charts import Chart
from rulewright.api.loading import load, loads
from rulewright.api.moves import move_json
from rulewright.api.plain_dice import no_rules
from rulewright.api.queries import DEFAULT_RUNS
from rulewright.api.results import Result
from rulewright.api.ruleset import Game, Ruleset, machine_of, session_of, warnings_of
from rulewright.diagnostics import Diagnostic, problem_json, suggestion
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import Limits
from rulewright.models import rpc
from rulewright.values.text import brief

T = TypeVar("T")
Reply = Mapping[str, object]
_NAME_OR_TEXT = "give either `name` or `text`"


class Session:
    """Has a method for each of `rpc.METHODS`, with `_` for the dot."""

    def __init__(
        self, limits: Limits, root: str | None = None, language: str | None = None
    ) -> None:
        self._limits = limits
        self._root = root
        self._language = language
        self._numbers = count(1)
        self._rulesets: dict[int, Ruleset] = {}
        self._games: dict[int, Game] = {}

    def _rules(self, number: int | None) -> Ruleset:
        if number is None:
            return no_rules(self._limits)
        rules = _held(self._rulesets, number, "ruleset")
        metering.allow_for(machine_of(rules).size)
        return rules

    def _game(self, given: rpc.OfGame) -> Game:
        return _held(self._games, given.game, "game")

    def _opened(self, game: Game) -> Reply:
        self._games[number := next(self._numbers)] = game
        question = game.question and game.question.to_json()
        return {"game": number, "losses": list(game.losses), "question": question}

    def _step(self, given: rpc.Told, step: Callable[[Game], object]) -> Reply:
        game = self._game(given)
        newcomer = given.name if isinstance(given, rpc.Add) else None
        # A wrong name must be found while the step can still be left untaken.
        for viewer in given.viewers or ():
            if viewer != newcomer:
                session_of(game).index(viewer, absent_too=True)
        with game.dice(given.dice if isinstance(given, rpc.Step) else ()):
            step(game)
        with work.unwatched():
            return _told(game.latest, given)

    def roll(self, given: rpc.Roll) -> Reply:
        rules = self._rules(given.ruleset)
        return _result(rules.roll(given.query, seed=given.seed, dice=given.dice), given.account)

    def odds(self, given: rpc.Odds) -> Reply:
        rules, tolerance = self._rules(given.ruleset), _tolerance(given.tolerance)
        odds = rules.odds(given.query, tolerance=tolerance, then=given.then, count=given.count)
        return odds.to_json()

    def _allow_runs(self, runs: int) -> None:
        if runs > (most := self._limits.rpc_runs):
            message = f"one request may ask for at most {most:,} runs"
            raise LimitError("rpc_runs", message, "Ask for fewer, and add up several answers.")
        # It stands in for exact odds, so it has their time too.
        metering.allow_seconds(self._limits.odds_seconds)

    def simulate(self, given: rpc.Simulate) -> Reply:
        rules = self._rules(given.ruleset)
        self._allow_runs(given.runs)
        query = rules.query(given.query, then=given.then, count=given.count)
        return query.simulate(given.runs, seed=given.seed, jobs=1).to_json()

    def study(self, given: rpc.Study) -> Reply:
        if (given.queries is None) == (given.chart is None):
            raise RulewrightError("give either `queries` or `chart`", code="wrong-arguments")
        rulesets: Ruleset | dict[str, Ruleset]
        if isinstance(given.ruleset, dict):
            rulesets = {name: self._rules(number) for name, number in given.ruleset.items()}
            first = self._rules(next(iter(given.ruleset.values()), None))
        else:
            rulesets = first = self._rules(given.ruleset)
        self._allow_runs(given.runs or 0)
        found = rulewright.study(
            (given.queries or []) if given.chart is None else _chart(first, given.chart),
            rulesets,
            vary=given.vary,
            vary_preset=given.vary_preset,
            then=given.then,
            count=given.count,
            tolerance=_tolerance(given.tolerance),
            runs=given.runs,
            seed=given.seed,
            jobs=1,
        )
        return {
            "cases": found.to_json(),
            "svg": found.svg(given.running),
            "csv": found.csv(given.running),
            "warnings": [warning.to_json() for warning in found.warnings],
        }

    def tune(self, given: rpc.Tune) -> Reply:
        from rulewright.studies.plots import tuning_plot

        self._allow_runs(runs := DEFAULT_RUNS if given.runs is None else given.runs)
        found = rulewright.tune(
            given.query,
            self._rules(given.ruleset),
            vary=given.vary,
            target=given.target,
            then=given.then,
            count=given.count,
            runs=runs,
            seed=given.seed,
            jobs=1,
        )
        return found.to_json() | {"svg": tuning_plot(found, given.query)}

    def check(self, given: rpc.Load) -> list[Reply]:
        options, limits = given.options, self._limits
        # On a meter of its own, a limit that is passed is one more problem.
        with metering.using(None):
            if given.name is not None and given.text is None:
                found = rulewright.check(
                    given.name, options=options, limits=limits, root=self._root
                )
            elif given.text is not None and given.name is None:
                found = rulewright.check_text(given.text, options=options, limits=limits)
            else:
                raise RulewrightError(_NAME_OR_TEXT, code="wrong-arguments")
        return [problem.to_json() for problem in found]

    def format(self, given: rpc.Format) -> str:
        return rulewright.format_text(given.text, limits=self._limits)

    def cancel(self, given: rpc.Cancel) -> None:
        """The request that it names has met it already, by reading ahead, or has ended."""

    def ruleset_load(self, given: rpc.Load) -> Reply:
        if given.name is not None and given.text is None:
            rules = load(
                given.name,
                options=given.options,
                limits=self._limits,
                root=self._root,
                language=self._language,
            )
        elif given.text is not None and given.name is None:
            rules = loads(
                given.text, options=given.options, limits=self._limits, language=self._language
            )
        else:
            raise RulewrightError(_NAME_OR_TEXT, code="wrong-arguments")
        self._rulesets[number := next(self._numbers)] = rules
        return {"ruleset": number, "title": rules.title, "warnings": problems(warnings_of(rules))}

    def ruleset_describe(self, given: rpc.OfRuleset) -> Reply:
        return self._rules(given.ruleset).describe()

    def ruleset_test(self, given: rpc.Test) -> Reply:
        rules = self._rules(given.ruleset)
        metering.allow_seconds(self._limits.odds_seconds)
        return rules.test(*given.titles, coverage=given.coverage).to_json()

    def ruleset_book(self, given: rpc.OfRuleset) -> str:
        return rulewright.rulebook(self._rules(given.ruleset))

    def ruleset_best(self, given: rpc.BestPlay) -> Reply:
        found = self._rules(given.ruleset).best(
            given.query,
            players=given.players,
            opponents=given.opponents,
            least=given.least,
            then=given.then,
            count=given.count,
        )
        return found.to_json()

    def ruleset_close(self, given: rpc.OfRuleset) -> None:
        self._rules(given.ruleset)
        del self._rulesets[given.ruleset]

    def game_new(self, given: rpc.New) -> Reply:
        return self._opened(self._rules(given.ruleset).new_game(seed=given.seed, log=given.log))

    def game_restore(self, given: rpc.Restore) -> Reply:
        rules = self._rules(given.ruleset)
        return self._opened(rules.restore(given.save, allow_loss=given.allow_loss))

    def game_replay(self, given: rpc.Replay) -> Reply:
        return self._opened(self._rules(given.ruleset).replay(given.log))

    def game_close(self, given: rpc.OfGame) -> None:
        self._game(given)
        del self._games[given.game]

    def game_add(self, given: rpc.Add) -> Reply:
        return self._step(given, lambda game: game.add(given.source, name=given.name))

    def game_remove(self, given: rpc.Remove) -> Reply:
        return self._step(given, lambda game: game.remove(given.entity))

    def game_do(self, given: rpc.Do) -> Reply:
        return self._step(given, lambda game: game.do(given.action, **given.arguments))

    def game_use(self, given: rpc.Use) -> Reply:
        return self._step(given, lambda g: g.use(given.entity, given.ability, **given.arguments))

    def game_run(self, given: rpc.Run) -> Reply:
        return self._step(given, lambda game: game.run(given.statement))

    def game_correct(self, given: rpc.Correct) -> Reply:
        return self._step(given, lambda game: game.correct(given.entity, given.field, given.value))

    def game_grant(self, given: rpc.Grant) -> Reply:
        if "until" in given.arguments:
            raise RulewrightError("`until` goes beside `arguments`", code="wrong-arguments")
        arguments = given.arguments | {"until": given.until}
        return self._step(given, lambda game: game.grant(given.entity, given.ability, **arguments))

    def game_revoke(self, given: rpc.Revoke) -> Reply:
        return self._step(given, lambda game: game.revoke(given.entity, given.ability))

    def game_start(self, given: rpc.Pass) -> Reply:
        return self._step(given, lambda game: game.start(given.period, of=given.of))

    def game_end(self, given: rpc.Pass) -> Reply:
        return self._step(given, lambda game: game.end(given.period, of=given.of))

    def game_answer(self, given: rpc.Answer) -> Reply:
        return self._step(given, lambda game: game.answer(given.answer, keep_open=given.keep_open))

    def game_finish(self, given: rpc.Step) -> Reply:
        return self._step(given, Game.finish)

    def game_undo(self, given: rpc.OfGame) -> None:
        self._game(given).undo()

    def game_latest(self, given: rpc.Latest) -> Reply:
        return _result(self._game(given).latest.seen_by(*given.viewers), given.account)

    def game_view(self, given: rpc.Look) -> Reply:
        return self._game(given).view(*given.viewers)

    def game_moves(self, given: rpc.OfEntity) -> list[Reply]:
        return list(map(move_json, self._game(given).moves(given.entity)))

    def game_table_moves(self, given: rpc.OfGame) -> list[Reply]:
        return list(map(move_json, self._game(given).table_moves()))

    def game_why_not(self, given: rpc.WhyNot) -> str | None:
        return self._game(given).why_not(given.action, **given.arguments)

    def game_roll(self, given: rpc.GameRoll) -> Reply:
        return _told(self._game(given).roll(given.query, seed=given.seed, dice=given.dice), given)

    def game_odds(self, given: rpc.GameOdds) -> Reply:
        return self._game(given).odds(given.query, **given.arguments).to_json()

    def game_simulate(self, given: rpc.GameSimulate) -> Reply:
        game = self._game(given)
        self._allow_runs(given.runs)
        return game.simulate(given.query, given.runs, seed=given.seed).to_json()

    def game_advice(self, given: rpc.GameAdvice) -> Reply:
        found = self._game(given).advice(
            given.goal,
            players=given.players,
            opponents=given.opponents,
            least=given.least,
            viewers=given.viewers,
            seconds=given.seconds,
        )
        return found.to_json()

    def game_sheet(self, given: rpc.OfEntity) -> Reply:
        return self._game(given).entity(given.entity).sheet()

    def game_save(self, given: rpc.OfGame) -> str:
        return self._game(given).save()

    def game_log(self, given: rpc.OfGame) -> str:
        return self._game(given).log()


def problems(diagnostics: Iterable[Diagnostic]) -> list[Reply]:
    return list(map(problem_json, diagnostics))


def _tolerance(given: float | None) -> Fraction | None:
    if given is not None and not 0 < given < 1:
        raise RulewrightError("`tolerance` must be between 0 and 1", code="wrong-arguments")
    return None if given is None else Fraction(repr(given))


def _chart(rules: Ruleset, title: str) -> Chart:
    charts = {chart.title: chart for chart in rules.charts()}
    if title not in charts:
        message = f"there is no chart {brief(title)}"
        raise RulewrightError(message, suggestion(title[:200], charts), code="unknown-name")
    return charts[title]


def _told(result: Result, given: rpc.Told) -> Reply:
    seen = result if given.viewers is None else result.seen_by(*given.viewers)
    return _result(seen, given.account)


def _result(result: Result, account: bool) -> Reply:
    return {"question": None} | result.to_json(account=account)


def _held(known: dict[int, T], number: int, noun: str) -> T:
    if number not in known:
        hint = "Numbers last until they are closed, or the process ends."
        raise RulewrightError(f"no {noun} has that number", hint, code="unknown-name")
    return known[number]
