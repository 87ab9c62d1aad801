"""The reference evaluator's game: entities, their fields and grants, and how values are shown.

An entity is its place in `World.entities`, where the table comes first.
"""

from fractions import Fraction
from math import floor, inf, prod

from reference.operations import Boxes, clamp, fail, need, ordered, plain, position
from rulewright.checker import checked
from rulewright.checker.program import Ability, Deck, Enum, Kind, Record
from rulewright.checker.types import (
    ANYONE,
    BOOL,
    BOXES,
    DICE,
    INT,
    NUMBER,
    ROLL,
    TEXT,
    ListOf,
    present,
)

TABLE = 0


def copied(data):
    """Lists and dicts are the game's own. Values are immutable."""
    if isinstance(data, dict):
        return {key: copied(value) for key, value in data.items()}
    return [copied(value) for value in data] if isinstance(data, list) else data


def blank(of):
    if isinstance(of, Enum):
        return next(iter(of.labels))
    return () if isinstance(of, ListOf) else {INT: 0, NUMBER: 0, BOOL: False, TEXT: ""}.get(of)


def counted(modifiers, neutral):
    amounts = [amount for label, amount in modifiers if not label]
    for label in {label for label, _ in modifiers if label}:
        alike = [neutral, *(amount for other, amount in modifiers if other is label)]
        amounts += [max(alike), min(alike)]
    return amounts


class World:
    """A subclass gives it `value`, `run` and `changed`, and counts its `draws`."""

    def __init__(self, program):
        self.program = program
        self.entities = []
        self.said = []
        #: Goes up with each grant and call, to tell which came first.
        self.clock = 0
        self.join(None, None, {})
        self.entities[TABLE]["decks"] = {
            deck: {"cards": self.value(deck.cards.value, {}), "discards": ()}
            for deck in program.all(Deck)
        }

    def tick(self):
        self.clock += 1
        return self.clock

    def in_play(self):
        return [who for who, entity in enumerate(self.entities) if entity["in play"]]

    def is_kind(self, who, kind):
        return bool(who) and kind in self.entities[who]["kind"].lineage

    def fields_of(self, who):
        return self.entities[who]["kind"].fields if who else self.program.table_fields

    def join(self, kind, preset, given, name=None):
        who, base = len(self.entities), name or ((preset or kind).name if kind else "gm")
        number = 1 + sum(entity["base"] == base for entity in self.entities)
        entity = {"base": base, "name": base if number == 1 else f"{base} {number}"}
        entity |= {"kind": kind, "preset": preset, "in play": True}
        entity |= {"fields": {}, "rolled": {}, "grants": [], "spent": {}, "given": given}
        self.entities.append(entity)
        held = [ability for each in kind.lineage for ability in each.abilities] if kind else []
        held += preset.abilities if preset else []
        if not kind:
            held = [ability for ability in self.program.all(Ability) if not ability.owner]
        for ability in dict.fromkeys(held):
            self.grant(who, ability, (), [])
        for field in self.fields_of(who):
            if field.form != "derived":
                self.unmodified(who, field)
        for each in kind.lineage if kind else []:
            self.run(each.requirements, self.as_self(who))
        return who

    # Fields

    def as_self(self, who):
        return {kind.self_variable: who for kind in self.program.all(Kind)}

    def declared(self, who, field):
        """The field as the entity's own kind has it, which may override it."""
        return field.as_in(self.entities[who]["kind"])

    def initial(self, who, field):
        entity = self.entities[who]
        if field in entity["rolled"]:
            return entity["rolled"][field]
        return self.start(who, field)

    def start(self, who, field):
        """Works the starting value out."""
        entity, draws = self.entities[who], self.draws
        code = entity["preset"] and entity["preset"].values.get(field)
        code = code or self.declared(who, field).value
        if field in entity["given"] and any(k.starts_as_given for k in entity["kind"].lineage):
            value = entity["given"][field]
        elif code:
            value = self.value(code, self.as_self(who))
        elif field.rungs:
            value = self.rungs(field)[0]
        else:
            value = clamp(0, *self.bounds(who, field)) if field.low else blank(field.type)
        value = Boxes(ordered(value), ()) if field.type is BOXES else value
        if self.draws > draws:
            entity["rolled"][field] = value
        return value

    def rungs(self, field):
        return self.value(field.rungs.value, {})

    def bounds(self, who, field):
        if field.rungs:
            return self.rungs(field)[0], self.rungs(field)[-1]
        own, names = self.declared(who, field), self.as_self(who)
        return self.value(own.low, names), self.value(own.high, names) if own.high else inf

    def fitted(self, who, field, value):
        if field.rungs:
            need(place := position(self.rungs(field), value))
            value = self.rungs(field)[place - 1]
        elif field.low:
            low, high = self.bounds(who, field)
            need(field.form == "counter" or low <= value <= high)
            return clamp(value, low, high)
        return value

    def unmodified(self, who, field):
        if field.form == "derived":
            return self.value(self.declared(who, field).value, self.as_self(who))
        stored, given = self.entities[who]["fields"], self.entities[who]["given"]
        if field not in stored:
            value = given[field] if field in given else self.start(who, field)
            if field.type is BOXES and not isinstance(value, Boxes):
                value = Boxes(ordered(value), ())
            stored[field] = self.fitted(who, field, value)
        return stored[field]

    def read(self, who, field):
        value = self.unmodified(who, field)
        for _, amount in self.modifying(who, field, "to"):
            value = amount
        for amount in counted(self.modifying(who, field, "by"), 0):
            value = self.plus(value, amount)
        if factors := counted(self.modifying(who, field, "times"), 1):
            value = floor(value * prod(factors)) if field.type is INT else value * prod(factors)
        for word, bound in [("least", max), ("most", min)]:
            for _, amount in self.modifying(who, field, word):
                value = bound(value, amount)
        return value

    def modifying(self, who, field, word):
        """The label and the value of each modifier that applies."""
        found = []
        for modifier in field.modifiers:
            for owner in [who] if who else self.in_play():
                for grant in self.grants(owner, modifier.ability) if modifier.word == word else []:
                    names = self.names_in(owner, grant)
                    if not modifier.condition or self.value(modifier.condition, names):
                        found.append((modifier.label, self.value(modifier.value, names)))
        return found

    def write(self, who, field, value):
        old, value = self.unmodified(who, field), self.fitted(who, field, value)
        if value != old:
            self.entities[who]["fields"][field] = value
            self.keep_counters_in_bounds()
        if plain(value) != plain(old):
            self.changed(who, field, old, value)

    def keep_counters_in_bounds(self):
        for who in self.in_play():
            for field in self.fields_of(who):
                if field.form == "counter":
                    self.write(who, field, self.unmodified(who, field))

    # Grants

    def grants(self, who, ability):
        """Its own, then those that are conferred, which are worked out afresh each time."""
        held = self.own_grants(who, ability)
        for line in self.program.conferrals if self.entities[who]["in play"] else []:
            for given in self.conferred(who, line, ability) if ability in line.abilities else []:
                if ability.stacks or all(given != grant["given"] for grant in held):
                    held.append({"ability": ability, "given": given, "id": (given, len(held))})
        return held

    def own_grants(self, who, ability):
        return [grant for grant in self.entities[who]["grants"] if grant["ability"] is ability]

    def conferred(self, who, line, ability):
        if isinstance(line.source, Kind):
            scopes = [self.as_self(who)] * self.is_kind(who, line.source)
        else:
            scopes = [self.names_in(who, grant) for grant in self.grants(who, line.source)]
        found = []
        for names in scopes:
            self.run(line.body, names | {"conferred": found})
        return [given for name, given in found if name == ability.name]

    def names_in(self, who, grant):
        ability = grant["ability"]
        variables = [parameter.variable for parameter in ability.parameters]
        own = {ability.self_variable: who, ability.position: grant["id"]}
        return {**own, **dict(zip(variables, grant["given"], strict=True))}

    def grant(self, who, ability, given, endings):
        own = self.own_grants(who, ability)
        same = [held for held in own if plain(held["given"]) == plain(given)]
        if same and not ability.stacks:
            if ability.word == "condition" or same[0]["endings"]:
                self.entities[who]["grants"] = [
                    g for g in self.entities[who]["grants"] if g not in same
                ]
                fresh = {"given": given, "endings": endings, "since": self.tick()}
                self.entities[who]["grants"].append(same[0] | fresh)
        else:
            grant = {"ability": ability, "given": given, "endings": endings, "since": self.tick()}
            self.entities[who]["grants"].append(grant | {"id": self.clock})
        if ability.word == "condition":
            self.entities[who]["spent"].pop(ability, None)

    def revoke(self, who, ends):
        entity = self.entities[who]
        entity["grants"] = [grant for grant in entity["grants"] if not ends(grant)]
        self.keep_counters_in_bounds()

    def uses_left(self, who, ability):
        if not self.grants(who, ability):
            return 0
        most = self.value(ability.uses, {ability.self_variable: who})
        return max(0, most - self.entities[who]["spent"].get(ability, 0))

    def spend_a_use(self, who, ability):
        need(self.grants(who, ability))
        if ability.uses:
            need(self.uses_left(who, ability))
            spent = self.entities[who]["spent"]
            spent[ability] = spent.get(ability, 0) + 1

    # Values, as a host and as a text get them

    def exported(self, of, value):
        of = present(of)
        if value is None:
            return None
        if isinstance(of, Kind) or of is ANYONE:
            return self.entities[value]["name"]
        if isinstance(of, ListOf):
            return [self.exported(of.item, item) for item in value]
        if isinstance(of, Record):
            parts = zip(of.parameters, value, strict=True)
            return {part.name: self.exported(part.type, item) for part, item in parts}
        if of is BOXES:
            return {"free": list(value.free), "ticked": list(value.ticked)}
        if isinstance(value, Fraction):
            return int(value) if value.denominator == 1 else str(value)
        return value.total if of is ROLL else str(value) if of is DICE else value

    def shown(self, of, value):
        of = present(of)
        if value is None or of is BOOL:
            return str(value).lower()
        if isinstance(of, ListOf):
            return f"[{', '.join(self.shown(of.item, item) for item in value)}]"
        if isinstance(of, Record):
            parts = list(zip(of.parameters, value, strict=True))
            if names := [item for part, item in parts if part.name == "name" and part.type is TEXT]:
                return names[0]
            while parts and isinstance(default := parts[-1][0].default, checked.Constant):
                if default.value != parts[-1][1]:
                    break
                parts.pop()
            return f"{of.name}({', '.join(self.shown(part.type, item) for part, item in parts)})"
        if of is BOXES:
            fail("the reference does not show boxes")
        return str(self.exported(of, value))
