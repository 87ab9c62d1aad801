"""Plays the bundled games at random, in a game that runs on and a twin restored at every step."""

import json
from functools import cache

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from pydantic import TypeAdapter

import rulewright
from api.playing import GAMES, Player
from rulewright.models import events

RESULT, VIEW = TypeAdapter(events.Result), TypeAdapter(events.View)
SEEDS = st.integers(0, 2**32)
rules_of = cache(rulewright.load)


def without_generator(save):
    return {**json.loads(save), "generator": None}


class Table(RuleBasedStateMachine):
    def __init__(self, rules):
        super().__init__()
        self.rules = rules

    @initialize(seed=SEEDS)
    def begin(self, seed):
        self.game = self.rules.new_game(seed=seed, log=True)
        for number in range(3):
            step = Player(self.game, seed + number).addition()
            try:
                step(self.game)
            except rulewright.Refused:
                continue
        self.save = self.game.save()

    def play(self, step):
        game, twin = self.game, self.rules.restore(self.save)
        assert twin._session.state == game._session.state
        assert twin._session.earlier == game._session.earlier
        assert twin.question == game.question
        outcomes = []
        for table in (game, twin):
            try:
                step(table)
                outcomes.append(table.latest.to_json())
            except rulewright.RulewrightError as error:
                outcomes.append((error.code, error.message))
        assert outcomes[0] == outcomes[1]
        earlier, self.save = self.save, game.save()
        assert twin.save() == self.save
        if isinstance(outcomes[0], tuple):
            before = without_generator(earlier)
            before.pop("waiting", None)
            assert without_generator(self.save) == before
        else:
            RESULT.validate_python(outcomes[0])
            seen = game.latest.seen_by().events
            assert all(event.secret_to is None for event in seen)
            assert game.latest.seen_by("gm").to_json() == outcomes[0]

    @precondition(lambda self: not self.game.question)
    @rule(seed=SEEDS)
    def act(self, seed):
        self.play(Player(self.game, seed).action())

    @precondition(lambda self: not self.game.question)
    @rule(seed=SEEDS)
    def act_as_allowed(self, seed):
        self.play(Player(self.game, seed).move())

    @precondition(lambda self: not self.game.question)
    @rule(seed=SEEDS)
    def run_the_table(self, seed):
        self.play(Player(self.game, seed).chore())

    @precondition(lambda self: self.game.question)
    @rule(seed=SEEDS)
    def answer(self, seed):
        self.play(Player(self.game, seed).answer())

    @invariant()
    def tracks_are_in_range(self):
        if self.game.question:
            return
        view = VIEW.validate_python(self.game.view("gm"))
        for holder in [view.table, *view.entities]:
            for field in holder.fields.values():
                value = field.value if field.unmodified is None else field.unmodified
                if field.form == "counter":
                    assert field.minimum <= value <= max(field.minimum, field.maximum)
                elif field.form == "ladder":
                    assert value in field.rungs

    def teardown(self):
        if hasattr(self, "game"):
            assert self.rules.replay(self.game.log())._session.visible == self.game._session.visible


@pytest.mark.parametrize("name", GAMES)
def test_a_game_goes_the_same_way_whether_or_not_it_is_restored(name):
    run_state_machine_as_test(
        lambda: Table(rules_of(name)),
        settings=settings(
            max_examples=12,
            stateful_step_count=20,
            derandomize=True,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
