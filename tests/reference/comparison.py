"""Plays the same statements in a game and in the reference evaluator, and compares the two."""

import rulewright
from reference.evaluator import Evaluator
from reference.operations import LIMITS, Failure, Refusal
from rulewright.checker import check_query
from rulewright.checker.program import Ability, Deck
from rulewright.checker.types import ListOf
from rulewright.syntax import parse_statement, text_source
from rulewright.values.export import as_json


class Comparison:
    def __init__(self, rules, seed, presets):
        self.program = rules._program
        self.game = rules.new_game(seed=seed)
        self.reference = Evaluator(self.program, seed)
        self.cast = {}
        for name in presets:
            preset, spelling = self.program.names[name], self.game.add(name).spelling
            self.cast[spelling] = preset.kind, self.reference.join(preset.kind, preset, {})
        assert self.state_in_play() == self.expected_state()

    def step(self, text):
        """Gives "value", "refused" or "error", once both sides have agreed on all of it."""
        expected = self.expected_outcome(text)
        assert self.outcome_in_play(text) == expected
        assert self.state_in_play() == self.expected_state()
        return expected[0]

    def expected_outcome(self, text):
        reference = self.reference
        tree, _ = parse_statement(text_source(text, "<typed>", LIMITS), LIMITS)
        query, problems = check_query(self.program, [tree], LIMITS, entities=self.cast)
        assert not problems
        reference.questions, reference.said, reference.heard = [], [], 0
        reference.thrower.faces.clear()
        snapshot = reference.snapshot()
        try:
            value = reference.call(query, ())
            reference.check_requirements()
        except (Refusal, Failure, rulewright.RulewrightError) as stop:
            reference.go_back(snapshot)
            return "refused" if isinstance(stop, Refusal) else "error", len(reference.questions)
        value = reference.exported(query.returns, value)
        return "value", len(reference.questions), value, reference.said, reference.thrower.faces

    def outcome_in_play(self, text):
        asked, said, faces = 0, [], []
        try:
            result = self.game.run(text)
            while True:
                said += [event.text for event in result.events if event.kind == "say"]
                faces += [n for e in result.events if e.kind == "roll" for n in e.data["faces"]]
                if not (question := result.question):
                    return "value", asked, as_json(result.value), said, faces
                assert asked < len(self.reference.questions), question
                who, prompt, default, answer = self.reference.questions[asked]
                assert (question.who, question.prompt) == (who, prompt or question.prompt)
                assert question.to_json()["default"] == default
                asked += 1
                result = self.game.answer(answer)
        except rulewright.RulewrightError as error:
            return "refused" if isinstance(error, rulewright.Refused) else "error", asked

    def state_in_play(self):
        view, state = self.game.view("gm"), {}
        for entity in [view["table"], *view["entities"]]:
            name = entity["name"]
            state |= {(name, field): data["value"] for field, data in entity["fields"].items()}
            for grant in entity["abilities"]:
                held = list(grant["arguments"].values()), grant["uses"] and grant["uses"]["left"]
                state.setdefault((name, "has", grant["name"]), []).append(held)
        return state | {name: (d["cards"], d["discards"]) for name, d in view["decks"].items()}

    def expected_state(self):
        world, state = self.reference, {}
        for who in world.in_play():
            name = world.entities[who]["name"]
            for field in world.fields_of(who):
                try:
                    state[name, field.name] = world.exported(field.type, world.read(who, field))
                except Failure:
                    state[name, field.name] = None
            abilities = self.program.all(Ability)
            for grant in [each for ability in abilities for each in world.grants(who, ability)]:
                ability = grant["ability"]
                if ability.word != "rule" or ability.uses:
                    given = zip(ability.parameters, grant["given"], strict=True)
                    arguments = [world.exported(part.type, value) for part, value in given]
                    held = arguments, ability.uses and world.uses_left(who, ability)
                    state.setdefault((name, "has", ability.name), []).append(held)
        for deck in self.program.all(Deck):
            piles = world.piles(deck).values()
            state[deck.name] = tuple(world.exported(ListOf(deck.card_type), p) for p in piles)
        return state
