"""Makes up steps and queries for any ruleset from its description. Only the release runs this.

The steps are recorded, so today's code takes the same ones whatever it would have chosen.
"""

import json
from collections import Counter
from random import Random

from compatibility.probes import attempt

PLAIN = {
    "bool": [True, False],
    "int": [0, 1, 1, 2, 2, 3, 4, 6, 8],
    "number": [1, 2, 5, 10, 20],
    "text": ["rope", "épée"],
    "dice": ["d6", "2d4 + 1"],
}
CROWD = 5


def by_name(items):
    return {item["name"]: item for item in items}


def step(method, *arguments, faces=None, named=None):
    return [method, list(arguments), named or {}, faces]


class Player:
    def __init__(self, rules, seed, reached=None):
        self.random = Random(seed)
        self.about = about = rules.describe()
        self.kinds, self.records = by_name(about["kinds"]), by_name(about["records"])
        self.labels = {
            group["name"]: list(by_name(group["labels"]))
            for group in about["enums"] + about["bands"]
        }
        #: How often each action and ability has been seen, in this game and earlier ones.
        self.reached = Counter() if reached is None else reached
        self.tried = Counter()
        self.game = None

    def is_a(self, kind, wanted):
        return kind is not None and (
            kind == wanted or self.is_a(self.kinds[kind]["parent"], wanted)
        )

    def presets(self, kind):
        return [each["name"] for each in self.about["presets"] if self.is_a(each["kind"], kind)]

    # Typed queries

    def typed(self, of):
        choose = self.random.choice
        of = of.removesuffix(" or none")
        if of.startswith("list of "):
            items = dict.fromkeys(self.typed(of.removeprefix("list of ")) for _ in range(2))
            return f"[{', '.join(items)}]"
        if of in self.kinds:
            return choose(self.presets(of) or [f"new {of}"])
        if of in self.records:
            return self.call(of, self.records[of]["fields"])
        if of in self.labels:
            return choose(self.labels[of])
        value = choose(PLAIN.get(of, [1]))
        return value if of == "dice" else json.dumps(value, ensure_ascii=False)

    def call(self, name, parameters):
        given = [
            f"{each['name']} = {self.typed(each['type'])}"
            for each in parameters
            if not each["default"] or self.random.random() < 0.3
        ]
        return f"{name}({', '.join(given)})"

    # Arguments in a game

    def value(self, of, named):
        """A value of a type. Entities already `named` are avoided, and their things preferred."""
        choose = self.random.choice
        of = of.removesuffix(" or none")
        if of.startswith("list of "):
            items = [self.value(of.removeprefix("list of "), named) for _ in range(choose([1, 2]))]
            return [item for n, item in enumerate(items) if item not in items[:n]]
        if of in self.kinds:
            fit = [each for each in self.game.entities if self.is_a(each.kind, of)]
            if not fit:
                return "nobody"
            named.append(choose([each for each in fit if each not in named] or fit))
            return named[-1].name
        held = [value for entity in named[:1] for value in self.held(entity, of)]
        if held and of not in PLAIN and (of in self.records or self.random.random() < 0.5):
            return json.loads(json.dumps(choose(held), default=str))
        if of in self.records:
            return {
                part["name"]: self.value(part["type"], []) for part in self.records[of]["fields"]
            }
        return choose(self.labels.get(of) or PLAIN.get(of, [1]))

    def held(self, entity, of):
        for field in self.kinds[entity.kind]["fields"]:
            if not field["each"] and field["type"] in (of, f"list of {of}"):
                value = entity[field["name"]]
                yield from value if isinstance(value, list) else [value]

    def arguments(self, parameters, named):
        return {
            each["name"]: self.value(each["type"], named)
            for each in parameters
            if not each["default"] or self.random.random() < 0.3
        }

    # Steps

    def rarest(self, items):
        """One of the least seen, so that play spreads over the whole ruleset."""

        def score(item):
            seen = min(self.reached[item["name"]], 3)
            return seen + self.tried[item["name"]] + 3 * self.random.random()

        item = min(items, key=score)
        self.tried[item["name"]] += 1
        return item

    def action(self):
        if not self.about["actions"]:
            return self.chore()
        # An action that is refused is sometimes played all the same.
        for _ in range(self.random.choice([1, 6, 6, 6])):
            action = self.rarest(self.about["actions"])
            for _ in range(8):
                named = self.arguments(action["parameters"], [])
                if not attempt(self.game.why_not, action["name"], **named):
                    faces = [self.random.randint(1, 4)] if self.random.random() < 0.08 else None
                    return step("do", action["name"], named=named, faces=faces)
        return step("do", action["name"], named=named)

    def ability(self):
        """Grants an ability or a condition, often for a time, or uses one that is held."""
        abilities = [each for each in self.about["abilities"] if each["form"] != "rule"]
        if not abilities or not self.game.entities:
            return self.action()
        usable = [
            (entity, each)
            for each in abilities
            for entity in self.game.entities
            if each["use"] and entity.has(each["name"])
        ]
        if usable and self.random.random() < 0.5:
            ability = self.rarest([each for _, each in usable])
            entity = self.random.choice([entity for entity, each in usable if each is ability])
            named = self.arguments(ability["use"]["parameters"], [entity])
            return step("use", entity.name, ability["name"], named=named)
        ability = self.rarest(abilities)
        owners = [each for each in self.game.entities if self.is_a(each.kind, ability["owner"])]
        entity, name = self.random.choice(owners or self.game.entities), ability["name"]
        granted = self.call(name, ability["parameters"]) if ability["parameters"] else name
        text = f"grant {granted} to {entity.spelling}"
        if self.about["periods"] and self.random.random() < 0.6:
            timing = self.random.choice(["start", "end", "end"])
            text += f" until {timing} of {self.random.choice(self.about['periods'])['name']}"
        return step("run", text)

    def addition(self):
        sources = self.about["presets"] or self.about["kinds"]
        if not sources:
            return step("run", "roll 2d6")
        present = Counter(entity.kind for entity in self.game.entities)
        source = min(sources, key=lambda s: present[s.get("kind")] + 2.5 * self.random.random())
        return step("add", source["name"])

    def chore(self):
        """What a game master does between actions."""
        choose = self.random.choice
        entity = choose([*self.game.entities, self.game.table])
        chores = [step("undo")] * 2
        fields = (self.kinds[entity.kind] if entity.kind else self.about)["fields"]
        if counters := [f["name"] for f in fields if f["form"] == "counter" and not f["each"]]:
            chores += [step("correct", entity.name, choose(counters), choose([-1, 1, 3, 50]))] * 2
        if self.about["periods"]:
            period = choose(self.about["periods"])["name"]
            named = {"of": choose([None, entity.kind and entity.name])}
            chores += [step(method, period, named=named) for method in ("start", "end", "end")]
        if entity.kind:
            chores.append(step("remove", entity.name))
        return choose(chores)

    def answer(self):
        question, luck = self.game.question, self.random.random()
        if luck < 0.2:
            others = [step("undo"), step("answer", "no such answer"), step("run", "1")]
            return step("finish") if luck < 0.14 else self.random.choice(others)
        answer, options = question.default, list(question.options[:50])
        if luck < 0.6 and question.form == "several":
            size = self.random.randint(max(0, question.least), min(question.most, len(options)))
            answer = self.random.sample(options, size)
        elif luck < 0.6:
            answer = options if question.form == "boxes" else self.random.choice(options)
        return step("answer", json.loads(json.dumps(answer, default=str)))

    def next_step(self, game):
        self.game = game
        if game.question:
            return self.answer()
        missing = CROWD - len(game.entities) if self.kinds else 0
        if missing > 2 or (missing > 0 and self.random.random() < 0.25):
            return self.addition()
        return self.random.choices([self.action, self.ability, self.chore], [6, 2, 2])[0]()
