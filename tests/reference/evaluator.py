"""A slow and obvious evaluator of the checked program, to hold play to.

It shares the checker and the dice with the product, and nothing that comes after them.
"""

from itertools import combinations, product
from random import Random

from reference.moments import Jump, Moments
from reference.operations import (
    LIMITS,
    OPERATIONS,
    Boxes,
    add_dice,
    as_held,
    fail,
    need,
    ordered,
    plain,
    removed,
    shift,
    without,
)
from reference.world import TABLE
from rulewright import rolling
from rulewright.checker import checked as c
from rulewright.checker.program import Kind
from rulewright.checker.types import INT, ListOf


def part_of(whole, keys):
    for name, key in keys:
        whole = OPERATIONS[name](whole, key)
    return whole


def replaced(whole, keys, value):
    if not keys:
        return value
    (name, key), parts = keys[0], list(whole)
    inner = replaced(part_of(whole, keys[:1]), keys[1:], value)
    parts[key - 1 if name == "item" and key > 0 else key] = inner
    return tuple(parts)


class Evaluator(Moments):
    """Draws as a game with the same seed does, and answers half of its questions at random."""

    def __init__(self, program, seed):
        self.thrower = rolling.Thrower(Random(seed), LIMITS)
        self.player = Random(seed)
        self.draws = 0
        #: Who was asked, the prompt, the default and the answer.
        self.questions = []
        #: How much of `said` came before the latest question.
        self.heard = 0
        super().__init__(program)

    def pick(self, items):
        self.draws += 1
        return items[self.thrower.below(len(items))] if items else fail("nothing to pick")

    def ask(self, who, prompt, of, default, answers):
        answer = self.player.choice([default, self.player.choice(answers)])
        told = [self.exported(of, value) for value in (default, answer)]
        self.questions.append((self.entities[who]["name"], prompt, *told))
        self.heard = len(self.said)
        return answer

    def plus(self, left, right):
        return add_dice(left, right) if isinstance(left, rolling.Dice) else left + right

    def values(self, nodes, names):
        return tuple(self.value(node, names) for node in nodes)

    def place(self, place, names):
        who = self.value(place.entity, names) if place.entity else TABLE
        which = place.labels.index(self.value(place.key, names)) if place.key else 0
        return who, place.fields[which]

    def value(self, node, names):
        def value(part):
            return self.value(part, names)

        match node:
            case c.Constant():
                return node.value
            case c.Local():
                return names[node.variable]
            case c.Shared():
                return value(node.option.value)
            case c.Operation():
                return self.operate(node.name, self.values(node.arguments, names))
            case c.Logic():
                return (all if node.operator == "and" else any)(map(value, node.operands))
            case c.Conditional():
                return value(node.then if value(node.condition) else node.otherwise)
            case c.Each():
                items = []
                for item in value(node.values):
                    names[node.variable] = item
                    if not node.condition or value(node.condition):
                        items.append(value(node.item))
                return tuple(items)
            case c.Bind():
                for variable, part in zip(node.variables, node.values, strict=True):
                    names[variable] = value(part)
                return value(node.body)
            case c.Changed():
                keys = self.keys(node.path, names)
                part = self.updated(
                    node.value, node.current, names, lambda: part_of(value(node.whole), keys)
                )
                return replaced(value(node.whole), keys, part)
            case c.Invoke():
                return self.call(node.routine, self.values(node.arguments, names))
            case c.Can():
                return self.can(node.call.routine, self.values(node.call.arguments, names))
            case c.Read(aspect="minimum" | "maximum"):
                return self.bounds(*self.place(node.place, names))[node.aspect == "maximum"]
            case c.Read():
                ways = {"value": self.read, "unmodified": self.unmodified, "initial": self.initial}
                return ways[node.aspect](*self.place(node.place, names))
            case c.Throw():
                dice = value(node.dice)
                self.draws += 1
                return self.thrower.throw(dice).roll_with_terms
            case c.Pick(every=False):
                return self.pick(value(node.values))
            case c.Pick():
                items, picked = value(node.values), []
                while left := without(items, picked):
                    picked.append(self.pick(left))
                return tuple(picked)
            case c.DrawCard():
                return self.draw(node.deck)
            case c.Pile():
                return self.piles(node.deck)["discards" if node.discards else "cards"]
            case c.Ask():
                return self.choose(node, names)
            case c.Spawn():
                preset = self.program.names.get(value(node.preset))
                early = self.values(node.values[: node.name_place], names)
                name = node.name and value(node.name)
                values = early + self.values(node.values[node.name_place :], names)
                given = dict(zip(node.fields, values, strict=True))
                return self.join(preset.kind if preset else node.kind, preset, given, name)
            case c.Members():
                return tuple(who for who in self.in_play() if self.is_kind(who, node.kind))
            case c.Holding(aspect="uses_left"):
                return self.uses_left(value(node.entity), node.ability)
            case c.Holding(aspect="grants"):
                return tuple(g["given"] for g in self.grants(value(node.entity), node.ability))
            case c.Holding():
                held = len(self.grants(value(node.entity), node.ability))
                return held > 0 if node.aspect == "has" else held
            case c.Absorb():
                return self.absorb([self.place(p, names) for p in node.places], value(node.amount))
            case c.Advice():
                return self.advice(value(node.entity))
        raise NotImplementedError(node)

    def operate(self, name, arguments):
        match name, arguments:
            case "show", (of, value):
                return self.shown(of, value)
            case "is_kind", (who, kind):
                return self.is_kind(who, kind)
            case "still", (value, of):
                holds = self.is_kind(value, of) if isinstance(of, Kind) else value is not None
                return value if holds else fail("it has changed since it was tested")
        return OPERATIONS[name](*arguments)

    def can(self, routine, arguments):
        return self.passes(lambda: self.begin(routine, arguments))

    def advice(self, who):
        names, kinds = self.as_self(who), self.entities[who]["kind"].lineage
        lines = [line for kind in kinds for line in kind.requirements if line.strength == "advise"]
        broken = [line for line in lines if not self.value(line.condition, names)]
        return self.values([line.message for line in broken], names)

    def choose(self, node, names):
        least = self.value(node.least, names) if node.least else 1
        most = self.value(node.most, names) if node.most else least
        options = self.value(node.options, names)
        need(len(options) >= least)
        sizes = range(max(0, least), most + 1) or fail("no such count")
        ways = [way for size in sizes for way in combinations(options, size)]
        answers = ways if node.least else options
        if len(set(ways)) == 1:
            return answers[0]
        default = self.value(node.default, names) if node.default else answers[0]
        who, prompt = self.values([node.chooser, node.prompt], names)
        chosen = as_held(default if node.least else (default,), options)
        default = chosen if node.least else chosen[0]
        if len(chosen) not in sizes or without(chosen, options):
            fail("the default is no answer")
        return self.ask(who, prompt, node.type, default, answers)

    def absorb(self, places, amount):
        rows = [self.unmodified(*place) for place in places]
        free = [box for row in rows for box in row.free]
        if amount <= 0 or sum(free) < amount:
            return amount <= 0

        def subsets(boxes):
            return [way for size in range(len(boxes) + 1) for way in combinations(boxes, size)]

        def rank(way):
            boxes = sum(way, ())
            return [sum(part) for part in way[:0:-1]], sum(boxes), len(boxes)

        ways = sorted(product(*(subsets(row.free) for row in rows)), key=rank)
        answers = [sum(way, ()) for way in ways if sum(map(sum, way)) >= amount]
        chosen = answers[0]
        if len(answers) > 1 and len(set(free)) > 1:
            chosen = self.ask(places[0][0], None, ListOf(INT), chosen, answers)
        for place, row in zip(places, rows, strict=True):
            left = without(row.free, chosen)
            ticked = without(row.free, left)
            chosen = without(chosen, ticked)
            self.write(*place, Boxes(left, ordered(row.ticked + ticked)))
        return True

    # Decks

    def piles(self, deck):
        return self.entities[TABLE]["decks"][deck]

    def put(self, deck, pile, cards):
        whole = self.value(deck.cards.value, {})[::-1]
        piles = self.piles(deck)
        piles[pile] = tuple(sorted(piles[pile] + cards, key=lambda card: -whole.index(card)))

    def reshuffle(self, deck):
        self.put(deck, "cards", self.piles(deck)["discards"])
        self.piles(deck)["discards"] = ()

    def draw(self, deck):
        piles = self.piles(deck)
        if not piles["cards"]:
            self.reshuffle(deck)
        need(piles["cards"])
        card = self.pick(piles["cards"])
        piles["cards"] = removed(piles["cards"], card)
        if deck.discards_itself:
            self.put(deck, "discards", (card,))
        return card

    def discard(self, deck, card):
        piles = self.piles(deck)
        whole = self.value(deck.cards.value, {})
        (card,) = as_held([card], whole)
        need(card in without(whole, piles["cards"] + piles["discards"]))
        self.put(deck, "discards", (card,))

    # Statements

    def run(self, block, names):
        for statement in block:
            self.execute(statement, names)

    def goes_on(self, body, names):
        """Runs one pass of a loop."""
        try:
            self.run(body, names)
        except Jump as jump:
            if jump.word not in ("break", "continue"):
                raise
            return jump.word == "continue"
        return True

    def ending(self, node, names):
        if isinstance(node, c.ActionEnding):
            return {"node": node, "names": dict(names)}
        if isinstance(node, c.Duration):
            left = self.value(node.count, names)
            return {"node": node, "left": left, "who": node.who and self.value(node.who, names)}
        return {"node": node, "who": node.who and self.value(node.who, names), "waits": node.next}

    def execute(self, node, names):
        def value(part):
            return self.value(part, names)

        match node:
            case c.Set():
                names[node.variable] = value(node.value)
            case c.Write():
                self.assign(node, names)
            case c.Reset():
                who, field = self.place(node.place, names)
                self.write(who, field, self.start(who, field))
            case c.Step():
                (who, field), by = self.place(node.place, names), value(node.rungs)
                self.write(who, field, shift(self.rungs(field), self.unmodified(who, field), by))
            case c.Cost():
                self.write(*(self.part_paid if node.path else self.after_paying)(node, names))
                self.run(node.then, names)
            case c.Require():
                if not value(node.condition):
                    value(node.message)
                    need(node.strength == "advise")
            case c.Evaluate():
                value(node.value)
            case c.If():
                bodies = (branch.body for branch in node.branches if value(branch.condition))
                self.run(next(bodies, node.otherwise), names)
            case c.While():
                while value(node.condition) and self.goes_on(node.body, names):
                    pass
            case c.For():
                for item in value(node.values):
                    names[node.variable] = item
                    if not self.goes_on(node.body, names):
                        break
            case c.Jump():
                raise Jump(node.word, node.value and value(node.value))
            case c.Say():
                text = value(node.text)
                self.said.append(text)
            case c.Secretly():
                value(node.audience)
                self.run(node.body, names)
            case c.Grant():
                given, who = self.values(node.arguments, names), value(node.target)
                endings = [self.ending(ending, names) for ending in node.endings]
                if all(ending.get("left", 1) > 0 for ending in endings):
                    self.grant(who, node.ability, given, endings)
                self.keep_counters_in_bounds()
            case c.Revoke():
                count = node.count and max(0, value(node.count))
                given = node.arguments and self.values(node.arguments, names)
                who = value(node.target)
                held = self.own_grants(who, node.ability)
                taken = [g for g in held if plain(given) in (None, plain(g["given"]))][:count]
                self.revoke(who, lambda grant: grant in taken)
            case c.Amend(ability=ability):
                self.execute(node.change, names)
                for grant in self.own_grants(names[ability.self_variable], ability):
                    if grant["id"] == names[ability.position]:
                        grant["given"] = tuple(names[p.variable] for p in ability.parameters)
            case c.AmendListed(grants=listed):
                held = self.grants(value(listed.entity), listed.ability)
                grant = OPERATIONS["item"](held, value(node.place))
                names[node.current] = grant["given"]
                grant["given"] = value(node.value)
            case c.Confer():
                names["conferred"].append((value(node.name), self.values(node.arguments, names)))
            case c.Pass():
                self.pass_time(node, names)
            case c.Leave():
                who = value(node.entity)
                self.entities[who]["in play"] = False
            case c.Discard():
                self.discard(node.deck, value(node.card))
            case c.Reshuffle():
                self.reshuffle(node.deck)
            case _:
                raise NotImplementedError(node)

    def part_paid(self, cost, names):
        amount, (who, field) = self.value(cost.amount, names), self.place(cost.place, names)
        keys, whole = self.keys(cost.path, names), self.unmodified(who, field)
        need(part_of(whole, keys) >= amount)
        return who, field, replaced(whole, keys, part_of(whole, keys) - amount)

    def assign(self, node, names):
        who, field = self.place(node.place, names)
        value = self.updated(node.value, node.current, names, lambda: self.unmodified(who, field))
        self.write(who, field, value)

    def updated(self, code, current, names, read):
        if isinstance(code, c.Changed):
            names[current] = read()
            keys = self.keys(code.path, names)
            part = self.updated(code.value, code.current, names, lambda: part_of(read(), keys))
            return replaced(read(), keys, part)
        if isinstance(code, c.Operation) and self.reads_current(code, current):
            # `+=` works out its right side first.
            rest = self.values(code.arguments[1:], names)
            names[current] = read()
            return self.operate(code.name, (self.value(code.arguments[0], names), *rest))
        if any(each.variable is current for each in c.every(c.Local, code)):
            names[current] = read()
        return self.value(code, names)

    def keys(self, path, names):
        steps = [step for step in path if step.name != "still"]
        return [(step.name, self.value(step.arguments[0], names)) for step in steps]

    def reads_current(self, code, current):
        while isinstance(code, c.Operation) and code.arguments:
            code = code.arguments[0]
        return isinstance(code, c.Local) and code.variable is current

    def pass_time(self, node, names):
        about = node.who and self.value(node.who, names)
        if node.word != "end":
            self.start_period(node.period, about)
        try:
            self.run(node.body, names)
        except Jump:
            self.end_period(node.period, about)
            raise
        if node.word != "start":
            self.end_period(node.period, about)
