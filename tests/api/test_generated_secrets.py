"""Two games that differ only in Ann's secrets look the same to everyone else.

The generated rules pass secrets around in every way but those that docs/embedding.md lists as
telling: they say nothing secret, put nothing secret in a public field, and make no single test
whose outcome differs. Dice have one face, so that a longer loop does not shift the later rolls.
"""

from random import Random

import pytest

import rulewright

PRELUDE = """
periods day
enum Trait: might, wits
record Pair:
  left: int
  right: int
kind Spy:
  secret stat code = 0
  secret stat nerve = 0
  secret stat hand: list of int
  secret stat mark: Spy or none
  secret stat best: Trait
  secret derived double = code * 2
  stat might = 3
  stat wits = 8
  stat fame = 0
table worth(key: int):
  0: 11
  1: 22
  2: 33
  otherwise: 44
function ann() -> Spy:
  return first(all Spy)
function depth(n: int) -> int:
  return 0 if n <= 0 else 1 + depth(n - 1)
function search() -> int:
  for i in 0..5:
    if i == ann().code:
      return i
  return 9
action look(target: Spy or none) -> int:
  return 0 if target == none else roll d1 + target.fame
action afford(n: int):
  require n <= ann().code else "No"
action stash(n: int):
  ann().nerve = n
action tried(n: int):
  require roll d1 + n > 0 else "No"
"""
SECRETS = [
    *("ann().code", "ann().double", "ann().nerve", "sum(ann().hand)", "ann()[ann().best]"),
    *("worth(ann().code)", "depth(ann().code)", "search()", "[5, 6, 7, 8][ann().code + 1]"),
    "count([i for i in 1..4 if i <= ann().code])",
]
VALUES = [
    *("({} + {})", "max({}, {})", "(roll d1 + {})", "Pair({}, {}).left", "sum([{}, {}])"),
    "({} if who.fame > 1 else {})",
]
LOOPS = [
    "repeat ann().code times:",
    "for card{0} in ann().hand:",
    "let k{0} = 0\nwhile k{0} < ann().code:\n  k{0} += 1",
    "for i{0} in 0..3:\n  if i{0} >= ann().code:\n    break",
    "for i{0} in 1..3:\n  if i{0} > ann().code:\n    continue",
    "for i{0} in 1..3:\n  if not can afford(i{0}):\n    continue",
]
ACTIONS = 3


def indented(text):
    return "".join(f"  {line}\n" for line in text.splitlines())


class Writer:
    """Code at one level calls only the actions below it, so that every step ends."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.names = 0

    def value(self, names, depth=2):
        choice = self.random.choice
        if depth and self.random.random() < 0.5:
            return choice(VALUES).format(*(self.value(names, depth - 1) for _ in range(2)))
        return choice(choice([SECRETS, names, names, ["1", "who.fame"]]))

    def statement(self, names, level, depth, quiet):
        """`quiet` code may run a secret number of times, so it asks nobody."""
        self.names += 1
        value, target = self.value(names), self.random.choice(names)
        forms = [f"{target} = {value}", f"{target} += 1", f"{target} += roll d1 + {value}"]
        forms += [f"stash({value})", 'say "tick"', f"{target} += look(ann().mark)"]
        forms += [f"if can tried({value}):\n  {target} += 1"]
        forms += (
            [f"{target} = act{self.random.randrange(level)}(who, {value})"] * 3 if level else []
        )
        if depth:
            heads = [
                *LOOPS,
                "secretly:",
                "secretly to ann():",
                "if who.fame > 1:",
                "repeat 2 times:",
            ]
            head = self.random.choice(heads)
            inner = self.block(names, level, depth - 1, quiet or head in LOOPS)
            forms += [f"{head.format(self.names)}\n{indented(inner)}"] * 4
        if not quiet:
            forms += [f'{target} += choose from [1, 2] by who "Which?" default min(2, 1 + {value})']
        return self.random.choice(forms)

    def block(self, names, level, depth=1, quiet=False):
        count = self.random.randint(1, 2)
        return "\n".join(self.statement(names, level, depth, quiet).rstrip() for _ in range(count))

    def trigger(self, names):
        level, timing = self.random.randrange(ACTIONS), self.random.choice(["before", "after"])
        names = [*names, "n", *["result"] * (timing == "after")]
        test = self.random.choice(["true", "who != self", f"roll d1 + {self.value(names)} > 0"])
        ends = ["who = self", f"cancel with {self.value(names)}"] if timing == "before" else []
        ends += ["return", f'require false else "{{{self.value(names)}}}"']
        body = f"{names[-1]} += {self.value(names)}"
        end = self.random.choice(ends)
        return indented(
            f"trigger {timing} act{level} when {test}\neffect:\n{indented(body)}  {end}"
        )

    def ruleset(self):
        parts = [PRELUDE]
        for level in range(ACTIONS):
            names = ["n", "x"]
            body = f"let x = 0\n{self.block(names, level, quiet=True)}\nreturn {self.value(names)}"
            parts.append(f"action act{level}(who: Spy, n: int) -> int:\n{indented(body)}")
        parts += (f"ability knack{n} for Spy:\n{self.trigger([])}" for n in range(3))
        parts.append(f"condition charged(power: int) for Spy:\n{self.trigger(['power'])}")
        ending = self.random.choice(["end of day", "after act0 when roll d1 + x < 0"])
        body = f"let x = {self.value(['n'])}\n{self.block(['n', 'x'], ACTIONS)}\n"
        body += f"grant charged({self.value(['n', 'x'])}) to who until {ending}\n"
        body += f"{self.block(['n', 'x'], ACTIONS)}\nreturn x"
        parts.append(f"action lead(who: Spy, n: int) -> int:\n{indented(body)}")
        return "\n".join(parts)


def seen_by_others(rules, seed, secrets, stashed):
    random, game, seen = Random(seed), rules.new_game(seed=1), []
    for name, fame in (("Ann", 1), ("Bob", 2), ("Eve", 3)):
        has = [f"knack{n}" for n in range(3) if random.random() < 0.4]
        game.add({"name": name, "kind": "Spy", "fame": fame, "has": has})
    for field, value in secrets.items():
        game.correct("Ann", field, value)

    def look(result):
        seen.append([result.seen_by("Bob", "Eve").to_json(), game.view("Bob", "Eve")])

    look(game.do("stash", n=stashed))
    for action in ("lead", "act2", "act0", "lead", "act1"):
        look(game.do(action, who=random.choice(["Ann", "Bob"]), n=random.randrange(3)))
        while game.question:
            look(game.answer(1))
        if action == "act2":
            game = rules.restore(game.save())
    return seen


@pytest.mark.parametrize("seed", range(25))
def test_games_that_differ_in_a_secret_look_the_same(seed):
    text = Writer(seed).ruleset()
    rules = rulewright.loads(text)
    first = {"code": 1 + seed % 2, "hand": [], "mark": "Bob", "best": "might"}
    second = {"code": 3, "hand": [4, 5], "mark": "Eve", "best": "wits"}
    assert seen_by_others(rules, seed, first, 0) == seen_by_others(rules, seed, second, 7), text
