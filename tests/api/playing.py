"""Makes up steps for any ruleset. A step is a function of a game, so twins can both take it."""

from random import Random

from rulewright import resources
from rulewright.checker.program import Enum, Kind, Preset, Record
from rulewright.checker.types import ANYONE, BOOL, DICE, TEXT, ListOf, Maybe, PresetOf

GAMES = sorted(name for name in resources.bundled_rulesets() if "/" not in name)


class Player:
    def __init__(self, game, seed):
        self.game = game
        self.program = game.ruleset._program
        self.random = Random(seed)

    def value(self, of):
        choose = self.random.choice
        if isinstance(of, Maybe):
            return choose([None, self.value(of.item)])
        if isinstance(of, Kind) or of is ANYONE:
            kinds = self.program.names
            fit = [e.name for e in self.game.entities if of.accepts(kinds[e.kind])]
            return choose(fit or ["nobody"])
        if isinstance(of, PresetOf):
            return choose([p.name for p in self.program.all(Preset) if of.item.accepts(p.kind)])
        if isinstance(of, ListOf):
            items = [self.value(of.item) for _ in range(choose([1, 2, 3]))]
            return [item for n, item in enumerate(items) if item not in items[:n]]
        if isinstance(of, Record):
            return {part.name: self.value(part.type) for part in of.parameters}
        if isinstance(of, Enum):
            return choose(list(of.labels))
        plain = {BOOL: [True, False], TEXT: ["", "épée"], DICE: ["d6", "2d4 + 1"]}
        return choose(plain.get(of, [0, 1, 2, 3, 8]))

    def _call(self, name, parameters, given):
        for parameter in parameters:
            if parameter.name not in given and (
                not parameter.default or self.random.random() < 0.2
            ):
                given[parameter.name] = self.value(parameter.type)
        return lambda game: game.do(name, **given)

    def action(self):
        action = self.random.choice(self.program.actions)
        return self._call(action.name, action.parameters, {})

    def move(self):
        entities = self.game.entities
        entity = self.random.choice(entities) if entities else None
        moves = [move for move in self.game.moves(entity) if move.allowed] if entity else []
        if not moves:
            return self.addition()
        abilities = [move for move in moves if move.role == "self"]
        move = self.random.choice(self.random.choice([moves, abilities or moves]))
        declared = self.program.names[move.name]
        routine = getattr(declared, "routine", declared)
        return self._call(move.name, routine.parameters, {move.role: entity.name})

    def addition(self):
        source = self.random.choice(self.program.all(Preset) or self.program.all(Kind)).name
        return lambda game: game.add(source)

    def chore(self):
        """What a game master does between actions."""
        choose = self.random.choice
        entity = choose([*self.game.entities, self.game.table])
        name, kind = entity.name, self.program.names.get(entity.kind)
        chores = [self.addition(), lambda game: game.undo()]
        fields = kind.fields if kind else self.program.table_fields
        if counters := [field.name for field in fields if field.form == "counter"]:
            field, value = choose(counters), choose([-5, 0, 1, 3, 500])
            chores.append(lambda game: game.correct(name, field, value))
        if self.program.periods:
            period, of = choose(list(self.program.periods)), choose([None, kind and name])
            chores += [lambda g: g.start(period, of=of), lambda g: g.end(period, of=of)]
        if kind and self.random.random() < 0.3:
            chores.append(lambda game: game.remove(name))
        return choose(chores)

    def answer(self):
        question = self.game.question
        answer = question.default
        if self.random.random() < 0.5:
            options = list(question.options[:50])
            if question.form == "several":
                size = self.random.randint(max(0, question.least), min(question.most, len(options)))
                answer = self.random.sample(options, size)
            else:
                answer = options if question.form == "boxes" else self.random.choice(options)
        return lambda game: game.answer(answer)

    def step(self):
        if self.game.question:
            return self.answer()
        return self.random.choice([self.action, self.move, self.move, self.chore])()
