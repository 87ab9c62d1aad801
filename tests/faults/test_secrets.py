"""Routes by which Bob could read Ann's secret, and what must stay in his sight all the same."""

import json

import pytest

import rulewright

SPIES = """
periods day
enum Trait: might, wits
deck pile: [1, 2, 3]
kind Spy:
  secret stat code = 0
  secret stat nerve = 0
  secret stat mark: Spy or none
  secret stat best: Trait
  secret stat turned = false
  stat might = 3
  stat wits = 8
action ping(who: Spy, n: int):
  return
action plain(who: Spy) -> int:
  return 0
action probe(target: Spy) -> int:
  return roll d1 + target.code
"""
FIRST = {"code": 4, "mark": "Ann", "best": "might", "turned": False}
SECOND = {"code": 7, "mark": "Bob", "best": "wits", "turned": True}


def trick(trigger, *effect):
    lines = "".join(f"    {line}\n" for line in effect or ["return"])
    return f"ability trick for Spy:\n  trigger {trigger}\n  effect:\n{lines}"


def go(*lines):
    return "action go(ann: Spy, bob: Spy) -> int:\n" + "".join(f"  {line}\n" for line in lines)


CHARGED = """condition charged(power: int) for Spy:
  trigger before ping when who == self
  effect:
    let x = roll d1 + power
"""
GO, PING = "go(Ann, Bob)", "ping(Ann, 0)"
ROUTES = {
    "when": (trick("after ping when roll d1 + self.code > 0"), PING),
    "optional": (
        trick('after ping when who == self\n  optional "Now?" default roll d1 + self.code > 0'),
        PING,
    ),
    "until": (
        "condition wary for Spy\n"
        + go("grant wary to ann until after ping when roll d1 + holder.code < 0", "return 0"),
        GO,
        PING,
    ),
    "captured": (
        "condition wary for Spy\n"
        + go(
            "let x = ann.code",
            "grant wary to bob until after ping when roll d1 + x < 0",
            "return 0",
        ),
        GO,
        PING,
    ),
    "whose period": (
        "condition wary for Spy\n"
        + go(
            "let mark = ann.mark",
            "if mark != none:",
            "  grant wary to bob until end of day of mark",
            "return 0",
        ),
        GO,
    ),
    "can": (
        'action dare(who: Spy):\n  require roll d1 + who.code > 0 else "No"\n',
        "can dare(Ann)",
    ),
    "new target": (trick("before probe when target != self", "target = self"), "probe(Bob)"),
    "assigned target": (go("bob = ann", "return roll d1 + bob.code"), GO),
    "result": (
        trick("after plain when who == self", "result += self.code"),
        "ping(Ann, plain(Ann))",
    ),
    "cancel": (
        trick("before plain when who == self", "cancel with self.code"),
        "ping(Ann, plain(Ann))",
    ),
    "argument": (CHARGED + go("grant charged(ann.code) to ann", "return 0"), GO, PING),
    "typed argument": (CHARGED, "grant charged(Ann.code) to Ann", PING),
    "passed argument": (
        CHARGED + "action charge(who: Spy, n: int):\n  grant charged(n) to who\n",
        "charge(Ann, Ann.code)",
        PING,
    ),
    "repeat": (go("let n = 0", "repeat ann.code times:", "  n += 1", "return n"), GO),
    "no pass": (go("let n = 0", "repeat ann.code - 4 times:", "  n += 1", "return n"), GO),
    "events": (
        go("repeat ann.code times:", '  say "tick"', "  ping(ann, roll d1)", "return 0"),
        GO,
    ),
    "while": (go("let n = 0", "while n < ann.code:", "  n += 1", "  ping(ann, 0)", "return n"), GO),
    "search": (go("for i in 1..9:", "  if i == ann.code:", "    ping(ann, i)", "return 0"), GO),
    "search of entities": (
        go("for s in all Spy:", "  if s == ann.mark:", "    ping(s, 0)", "return 0"),
        GO,
    ),
    "countdown": (
        go("let n = 0", "while ann.code > 0:", "  ann.code -= 1", "  n += 1", "return n"),
        GO,
    ),
    "recursion": ("action tick(n: int):\n  if n > 0:\n    tick(n - 1)\n", "tick(Ann.code)"),
    "label": ("", "Bob[Ann.best]"),
    "place": ("", "[1, 2, 3, 4, 5, 6, 7][Ann.code]"),
    "table": ("table rank(key: int):\n  4: 40\n  otherwise: 70\n", "rank(Ann.code)"),
    "undone": (trick("after ping when who == self", 'require false else "{self.code}"'), PING),
    "default": (
        "rule ask for Spy:\n  trigger after ping when who != self\n"
        '  optional "Now?" default who.turned\n  effect:\n    return\n',
        PING,
    ),
    "secretly": (go("secretly to bob:", "  ping(bob, roll d1 + ann.code)", "return 0"), GO),
    "measure": ("", "mean(probe(Ann))"),
}


def started(rules, secrets):
    game = rules.new_game(seed=1)
    game.add({"name": "Ann", "kind": "Spy", "has": ["trick"] * ("trick" in str(rules.describe()))})
    game.add("Spy", name="Bob")
    for field, value in secrets.items():
        game.correct("Ann", field, value)
    return game


def seen_by_bob(rules, secrets, statements):
    game, seen = started(rules, secrets), []
    for statement in statements:
        seen += [game.run(statement).seen_by("Bob").to_json(), game.view("Bob")]
        game = rules.restore(game.save())
        seen.append(game.view("Bob"))
    return seen


@pytest.mark.parametrize("route", ROUTES)
def test_bob_sees_the_same_whatever_anns_secret(route):
    text, *statements = ROUTES[route]
    rules = rulewright.loads(SPIES + text)
    assert seen_by_bob(rules, FIRST, statements) == seen_by_bob(rules, SECOND, statements)


@pytest.mark.parametrize(
    "lines",
    [
        ["let r = roll d[765, 765]", "if choose from [true, false] by bob:", "  ann.code = r"],
        ["let r = roll d[765, 765]", "ping(bob, r)", "ann.nerve = min(0, r)"],
        ["ann.code = 1 if roll d[765, 765] > 3 else 2"],
        ["ann.nerve = 765"],
        ["ann.nerve = 760 + 5"],
        ["let spy = new Spy(code = roll d[765, 765])"],
    ],
)
def test_what_goes_into_a_secret_is_hidden(lines):
    echo = trick("change of nerve", "ping(self, value)")
    game = started(rulewright.loads(SPIES + echo + go(*lines, "return 0")), FIRST)
    assert "765" in json.dumps(game.run(GO).to_json())
    assert "765" not in json.dumps(game.latest.seen_by("Bob").to_json())


def test_a_query_follows_secrets():
    rules = rulewright.loads(SPIES + "preset Ann is Spy:\n  code = 7000\nsecret derived key = 7000")
    for query in ("probe(Ann)", "key", "choose from 1..9999 by gm default Ann.code"):
        result = rules.query(query).roll(seed=1)
        assert "700" in json.dumps(result.seen_by("gm").to_json())
        assert "700" not in json.dumps(result.seen_by().to_json())


def test_the_cards_that_are_left_are_not_shown():
    game = started(rulewright.loads(SPIES), FIRST)
    assert game.run("pile.cards").seen_by("Bob").value is None
    assert game.run("count(pile.cards)").seen_by("Bob").value == 3


@pytest.mark.parametrize(
    ("lines", "texts", "value"),
    [
        (["return 1 if ann.code > 3 else 2"], [], 1),
        (["if ann.code > 3:", '  say "high"', "return roll d1"], ["high", "d1 [1] = 1"], 1),
        (["for i in 3..ann.code:", '  say "{i}"', "return 0"], ["3", "4"], 0),
        (
            ["for s in all Spy:", "  if s.code > 3:", "    ping(s, 1)", "return 0"],
            ["ping(Ann, 1)"],
            0,
        ),
        (["for s in all Spy sorted by it.code:", '  say "next"', "return 0"], ["next"] * 2, 0),
        (["repeat ann.code - 3 times:", "  bob.wits += 1", "return 0"], ["Bob's wits: 8 -> 9"], 0),
        (["repeat 2 times:", "  probe(ann)", "return 5"], ["probe(Ann)"] * 2, 5),
    ],
)
def test_what_the_rules_tell_is_shown(lines, texts, value):
    seen = started(rulewright.loads(SPIES + go(*lines)), FIRST).run(GO).seen_by("Bob")
    assert ([event.text for event in seen.events[1:]], seen.value) == (texts, value)


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ("  derived guard = 10 + code", True),
        ("  track luck: 0..code", True),
        (
            "  derived guard = twice(self)\nfunction twice(s: Spy) -> int:\n  return 2 * s.code",
            True,
        ),
        ("ability lucky for Spy:\n  uses self.code\n  effect:\n    return", True),
        ("rule sly for Spy:\n  modifies might by self.code", True),
        ("rule sly for Spy:\n  modifies might by 1 when self.code > 2", True),
        ("  secret derived guard = 10 + code", False),
        ("  derived guard = 10 + code  # allow: shows-secret", False),
    ],
)
def test_check_warns_of_a_public_formula_that_reads_a_secret(cli, tmp_path, text, warns):
    path = tmp_path / "spies.rules"
    path.write_text(f"kind Spy:\n  secret stat code = 1\n  stat might = 1\n{text}\n")
    code, out, err = cli("check", path)
    assert (code, "warning[shows-secret]" in out + err) == (0, warns)
