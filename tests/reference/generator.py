"""Makes up well-typed rulesets. One seed always gives the same one."""

import re
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import NamedTuple

import rulewright
from reference import templates

#: The rulesets that the suite runs.
SEEDS = range(30)
LIMITS = rulewright.Limits(steps=200_000, odds_states=200, odds_seconds=0.05)

PURE, READING, ROLLING, CHANGING = range(4)
TABLES = [templates.PURE, templates.READING, templates.ROLLING, templates.CHANGING]
WRITTEN = {"ints": "list of int", "maybe": "int or none", "trait": "Trait", "outcome": "Outcome"}
WRITTEN |= {"card": "Card", "unit": "Unit"}
WRITTEN |= {name: name for name in ("int", "number", "bool", "text", "roll")}


class Generated(NamedTuple):
    text: str
    #: Each names the presets Ann and Bob. They run alone, or in turn in a game that has both.
    queries: list[str]


@dataclass(frozen=True)
class Scope:
    power: int
    #: The code in sight that has no holes, by type.
    names: dict
    #: The lines that may end a block.
    exits: tuple = ()

    def seeing(self, **more):
        names = {of: self.names.get(of, []) + more.get(of, []) for of in self.names | more}
        return replace(self, names=names)


@cache
def forms(text):
    return [form.strip() for form in re.split("[;\n]", text) if form.strip()]


#: The forms whose values the reference can show.
SAYABLE = [
    form
    for table in TABLES
    for of, text in table.items()
    for form in forms(text) * (of not in ("pool", "faces"))
]


def indented(lines):
    return [f"  {line}" for line in lines]


class Writer:
    def __init__(self, seed):
        self.seed, self.random = seed, Random(seed)
        self.locals = 0

    def chance(self, probability):
        return self.random.random() < probability

    def filled(self, form, scope, depth=2):
        who = self.random.choice(scope.names.get("unit", [None]))

        def hole(match):
            return who if match[1] == "who" else self.code(match[1], scope, depth)

        return re.sub(r"\$(\w+)", hole, form)

    def one_of(self, text, scope, depth=2):
        return self.filled(self.random.choice(forms(text)), scope, depth)

    def code(self, of, scope, depth):
        if of == "ending":
            return self.one_of(templates.ENDINGS, scope)
        names = scope.names.get(of, [])
        leaves = forms(templates.LEAVES.get(of, "")) + names * 2
        tables = [table[of] for table in TABLES[: scope.power + 1] if of in table]
        stops = depth <= 0 or not tables or self.chance(0.8 if of == "unit" else 0.25)
        if leaves and stops:
            return self.random.choice(leaves)
        if of in ("dice", "roll"):
            # A roll inside a recipe would make a number of it.
            scope = replace(scope, power=min(scope.power, READING))
        sizes = [len(forms(table)) for table in tables]
        return self.one_of(self.random.choices(tables, sizes)[0], scope, depth - 1)

    def share_of(self, every):
        """Those that fall to this seed, so that none is left to luck."""
        return every[self.seed % len(SEEDS) :: len(SEEDS)]

    def featured_values(self, scope):
        lines = []
        for form in self.share_of(SAYABLE):
            name = self.fresh_name()
            lines += [f"let {name} = {self.filled(form, scope, 0)}", f'say "{{{name}}}"']
        return lines

    def fresh_name(self):
        self.locals += 1
        return f"v{self.locals}"

    def block(self, scope, size, depth):
        lines = []
        for _ in range(size):
            if self.chance(0.15):
                of = self.random.choice([t for t in WRITTEN if t != "roll" or scope.power > 1])
                name = self.fresh_name()
                lines.append(self.filled(f"let {name}: {WRITTEN[of]} = ${of}", scope))
                scope = scope.seeing(**{of: [name]})
            elif depth and self.chance(0.3):
                lines += self.compound(scope, depth - 1)
            else:
                changes = scope.power == CHANGING and self.chance(0.7)
                lines.append(self.one_of(templates.CHANGES if changes else templates.LINES, scope))
        return lines

    def compound(self, scope, depth):
        def body(head, inner, first=()):
            lines = [*first, *self.block(inner, self.random.randint(1, 2), depth)]
            if inner.exits and self.chance(0.4):
                leaving = self.filled(self.random.choice(inner.exits), inner, 1)
                lines += [self.filled("if $bool:", inner, 1), f"  {leaving}", "y += 1"]
            return [self.filled(head, scope), *indented(lines)]

        name = self.fresh_name()
        loop = replace(scope, exits=(*scope.exits, "break", "continue"))
        match self.random.randrange(12 if scope.power == CHANGING else 8):
            case 0 | 1:
                return body("if $bool:", scope)
            case 2:
                heads = ["if $bool:", "else if $bool:", "else:"]
                return [line for head in heads for line in body(head, scope)]
            case 3:
                return body(f"for {name} in take($ints, 3):", loop.seeing(int=[name]))
            case 4:
                return body(f"for {name} in take(all Unit, 3):", loop.seeing(unit=[name]))
            case 5:
                head = f"while {name} < 2 and $bool:"
                return [f"let {name} = 0", *body(head, loop, [f"{name} += 1"])]
            case 6:
                return body("repeat $small times:", loop)
            case 7:
                return body(self.random.choice(["secretly:", "secretly to $unit:"]), scope)
            case 8:
                return self.wearing(scope, name)
        return body(self.random.choice(["during $period:", "during turn of $unit:"]), scope)

    def wearing(self, scope, item):
        """A loop that changes the items of a list."""
        who = self.random.choice(scope.names["unit"])
        inner = Scope(PURE, {"unit": [who], "item": [item]})
        which = self.random.choice(["", " where it.rank < 3", " sorted by -it.rank"])
        last = self.one_of(templates.WEARING, inner, 0)
        return [f"for {item} in {who}.kit{which}:", *indented([f"{item}.rank += 1", last])]

    def body(self, scope, size, depth, *last):
        """Every body has the locals that the templates' statements change."""
        scope = scope.seeing(int=["x", "y"], ints=["xs"])
        lines = ['let x "X" = 1', "let y = 0", "let xs = [2, 1]", *self.block(scope, size, depth)]
        return indented(lines + [self.filled(line, scope, 1) for line in last])

    def effect(self, owned=True, about=""):
        """A trigger with its clauses and its effect."""
        triggers = [t for t in templates.TRIGGERS if owned or t.startswith(("before a", "after a"))]
        trigger = self.random.choice([t for t in triggers if about in t])
        heard, own_lines = templates.TRIGGERS[trigger]
        own_lines = [line for line in forms(own_lines) if owned or "self" not in line]
        scope = Scope(CHANGING, heard, ("return",))
        scope = scope.seeing(unit=["self" if owned else "somebody"])
        chosen = self.random.sample(templates.CLAUSES, self.random.randrange(3) if owned else 0)
        clauses = {clause.split()[0]: clause for clause in chosen}.values()
        first = [] if owned else ["  let somebody = first(all Unit)"]
        last = ["tally[Trait.wits] = (tally[Trait.wits] * 3 + $choice) mod 101"]
        last.append(self.random.choice(own_lines))
        scope = scope.seeing(choice=[str(self.random.randrange(50))])
        body = self.body(scope, self.random.randrange(2), 1, *last)
        return [f"trigger {trigger}", *clauses, "effect:", *first, *body]

    def abilities(self):
        def uses():
            return self.random.choice(
                [[], [], ["uses 2"], ["uses 1 per turn"], ["uses 2 per round"]]
            )

        plain = Scope(PURE, {"int": ["pot", "self.grit"]})
        stacks = ["stacks"] * self.chance(0.7)
        user = Scope(CHANGING, {"unit": ["self", "target"]}, ("return x",))
        declared = {
            "ability first_gift for Unit": [*uses(), *self.effect(), *self.effect(about="probe")],
            "ability second_gift for Unit": [*uses(), *self.effect()],
            "condition dazed for Unit": [
                *stacks,
                self.filled("modifies guard by $int when $bool", plain, 1),
                *self.effect(),
            ],
            "condition marked for Unit": [
                *uses(),
                self.one_of(
                    "modifies guard to $int; modifies hp by 1; modifies might to 0", plain, 1
                ),
                *self.effect(),
            ],
            "condition drained(trait: Trait) for Unit": [*stacks, "modifies self[trait] by -1"],
            "rule custom for Unit": [*uses(), *self.effect()],
            "rule habit for Unit": self.effect(about=self.random.choice(["", "after any probe"])),
            "rule law": [*uses(), *self.effect(owned=False)],
        }
        lines = [
            line for head, parts in declared.items() for line in [f"{head}:", *indented(parts)]
        ]
        flare = ["uses 3 per round", "require target.hp > 0", "effect:"]
        # It is called from anywhere, so it must not call itself.
        body = self.body(replace(user, power=ROLLING), 1, 1, "target.hp -= $small", "return x")
        return [*lines, "ability flare(target: Unit) -> int for Unit:", *indented(flare + body)]

    def actions(self):
        probing = Scope(ROLLING, {"unit": ["who"], "int": ["edge"]}, ("return x",))
        hurting = Scope(ROLLING, {"unit": ["who"], "int": ["n"]}, ("return",))
        probe = self.body(probing, self.random.randrange(2), 0, "return roll d3 + edge")
        lines = [
            "action probe(who: Unit, edge: int = 0) -> int:",
            '  shown as "{who} probes for {result}" against who.guard when edge >= 0',
            # The checker takes `can` for a change, which `redo` may not repeat.
            *(line for line in probe if "(can " not in line),
            "action hurt(who: Unit, n: int):",
            '  require n < 6 else "too much"',
            *self.body(hurting, self.random.randrange(2), 0, "who.hp -= n"),
        ]
        scope = Scope(CHANGING, {"unit": ["a", "b"]}, ("return [x, y]",))
        for number in range(2):
            lines.append(f"action scene{number}(a: Unit, b: Unit) -> list of int:")
            inner = scope
            if self.chance(0.25):
                lines.append(f"  let c = {self.one_of(templates.MAKING, scope)}")
                inner = scope.seeing(unit=["c"])
            leaving = ["remove c"] * (inner is not scope and self.chance(0.6))
            featured = self.share_of(forms(templates.CHANGES))[number::2]
            last = [*featured, *leaving, "return [x, y] + xs"]
            lines += self.body(inner, self.random.randint(1, 4), 2, *last)
        shown = self.filled("return shown($int, $number, $bool, $ints, $card) + $text", scope, 2)
        body = indented([*self.featured_values(scope), shown])
        return [*lines, "action values(a: Unit, b: Unit) -> text:", *body]

    def drill(self):
        scope = Scope(PURE, {"unit": ["a", "b"]})
        lines = ["let x = 1", "let seen = holdings()"]
        for table in [templates.GRANTS] * 4 + [templates.MOMENTS] * 4:
            lines += [self.one_of(table, scope, 0), "seen += holdings()"]
        lines.append("if a has shaken: grants(a, shaken)[-1].level += 1")
        lines.append("for g in grants(a, shaken) where it.level < 3: g.level += 1")
        lines.append("return reversed(seen) + [x, probe(a)]")
        return ["action drill(a: Unit, b: Unit) -> list of int:", *indented(lines)]

    def frame(self):
        stats = Scope(PURE, {"int": ["might", "wits", "pot"]})
        names = {"choice": ["1", "2"], "start": ["1", "2", "roll d2"]}
        scope = Scope(PURE, names | {"formula": [self.filled("might + $int", stats, 1)]})
        return self.filled(templates.FRAME, scope).splitlines()

    def queries(self):
        pairs = ["Ann, Bob", "Bob, Ann"]
        names = ["scene0", "scene1", "drill", "values"]
        return [f"{name}({self.random.choice(pairs)})" for name in names]


def ruleset(seed):
    writer = Writer(seed)
    lines = [*writer.frame(), *writer.abilities(), *writer.actions(), *writer.drill()]
    return Generated("\n".join(lines) + "\n", writer.queries())


@cache
def loaded(seed):
    return rulewright.loads(ruleset(seed).text, limits=LIMITS)
