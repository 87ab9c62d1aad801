"""The lints on fields, presets, triggers and names."""

import pytest

HERO = """
option grit_max = 3
enum Mood: calm, angry
kind Hero:
  stat might: 0..5 = 1
  stat wits: 0..5 = 1
  stat mood: Mood
  track health: 0..(5 + might) = 5
  track grit: 0..grit_max = 1
  track luck: ladder [d4, d6]
  require might + wits <= 7 else "At most 7 points"
  advise wits > 0 else "Too dim"
kind Door
action wound(target: Hero, amount: int):
  target.health -= amount
"""


@pytest.mark.parametrize(
    ("members", "expected", "words"),
    [
        ("might = 6", ["broken-preset!"], "outside its range of 0..5"),
        ("grit = 4", ["broken-preset!"], "outside its range of 0..3"),
        ("health = 7", ["broken-preset!"], "outside its range of 0..6"),
        ("luck = d8", ["broken-preset!"], "not on its ladder"),
        ("might = 4\n  wits = 4", ["broken-preset!"], "cannot be made: At most 7 points"),
        ("might = roll d6 + 5", ["broken-preset!"], "outside its range"),
        ("might = roll d20", ["broken-preset"], "on some rolls"),
        ("wits = 0", ["advice"], "Too dim"),
        ("might = 9\n  wits = 9", ["broken-preset!"] * 2, "`might` starts at 9"),
    ],
)
def test_a_preset_that_does_not_fit(problems, codes, members, expected, words):
    preset = f"preset Ada is Hero:\n  {members}"
    assert codes(HERO, preset) == expected
    assert words in problems(HERO, preset)[0].message


@pytest.mark.parametrize(
    "members",
    [
        "might = 2\n  health = 7",
        "might = roll d4",
        "wits = roll d2 - 1",
        "might = choose from 1..3",
        'wits = 0\n  exempt "A golem."',
    ],
)
def test_a_preset_that_fits(codes, members):
    assert codes(HERO, f"preset Ada is Hero:\n  {members}") == []


def test_one_bad_value_is_reported_once(codes):
    assert codes(HERO, "preset A is Hero:\n  might = 9\npreset B is A") == ["broken-preset!"]
    assert codes("kind K:\n  stat n: 0..5 = 9\npreset A is K\npreset B is K") == ["bad-start!"]
    assert codes("enum E: a, b\nkind K:\n  stat n[E]: 0..5 = 9") == ["bad-start"]
    assert codes("kind K:\n  stat n: 5..0 = 2\npreset A is K") == ["empty-range!"]


def test_a_start_that_never_ends_is_an_error(codes):
    spin = "function spin() -> int:\n  while true:\n    continue\nkind K:\n  stat n = spin()\n"
    assert codes(spin, *(f"preset P{n} is K" for n in range(50))) == ["broken-preset!"]


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("track t: ladder 5..1", ["empty-range"]),
        ("option n = 0\ntrack t: ladder 1..n", ["empty-range!"]),
        ("track t: ladder [1, 2] = 3", ["bad-start!"]),
        ("track t: 0..2 = 3", ["bad-start"]),
        ("action a():\n  for n in 3..1:\n    say n", ["empty-range"]),
        ("action a():\n  repeat 0 times:\n    say 1", []),
        ("constant c = 1 / 0", ["run-time!"]),
        ("stat s: int = floor(1 / 0)", ["run-time!"]),
    ],
)
def test_ranges_and_fixed_values(codes, rules, expected):
    assert codes(rules) == expected


@pytest.mark.parametrize(
    ("cost", "expected"),
    [
        ("4 from hero.grit", ["unpayable-cost"]),
        ("3 from hero.grit", []),
        ("11 from hero.health", ["unpayable-cost"]),
        ("10 from hero.health", []),
        ("n from hero.grit", []),
        ("4 + hero.might from hero.grit", ["unpayable-cost"]),
    ],
)
def test_a_cost_is_compared_with_the_highest_maximum(codes, cost, expected):
    assert codes(HERO, f"action spend(hero: Hero, n: int):\n  cost {cost}") == expected


@pytest.mark.parametrize(
    ("trigger", "expected"),
    [
        ("before wound", ["missing-self"]),
        ("after wound when amount > 1", ["missing-self"]),
        ("before any wound", []),
        ("before wound when target != self", []),
        ("before any wound when amount > 3 and amount < 4", ["never-fires"]),
        ("before any wound when amount > 3 and 5 > amount", []),
        ("before wound when self.mood == calm and self.mood == angry", ["never-fires"]),
        ("before wound when self.mood == calm and target.mood == angry", []),
        ("before wound when self.might > 5", ["never-fires"]),
        ("before wound when self.might > 5 or amount > 0", []),
        ("before wound when self.mood > angry", ["never-fires"]),
        ("before wound when self == first(all Door)", ["never-fires"]),
        ("before any wound when false", ["never-fires"]),
        ("before any wound when grit_max > 3", []),
        ("before any wound when roll d6 > 3 and roll d6 < 3", []),
        ("before any wound when roll d6 == roll d6", []),
        ("change of health when value < 0", ["never-fires"]),
        ("change of health when value == 0", []),
        ("change of health when value == old", ["never-fires"]),
        ("before wound when self != self", ["self-comparison"]),
        ("before wound when self.might == self.might", ["self-comparison"]),
    ],
)
def test_triggers(codes, trigger, expected):
    ability = f"ability ward for Hero:\n  trigger {trigger}\n  effect:\n    say 1"
    assert codes(HERO, ability) == expected


def test_two_draws_are_not_one_value(codes):
    assert codes('deck omens: [1, 2]\ntest "t":\n  expect draw omens != draw omens') == []


def test_a_rule_with_no_owner_hears_everyone(codes):
    assert codes(HERO, "rule r:\n  trigger before wound\n  effect:\n    say 1") == []


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("option spare = 1", ["unused"]),
        ("constant spare = 1", ["unused"]),
        ("constant _spare = 1", []),
        ("## Prices, for the game master.\nconstant spare = 1", []),
        ("enum Spare: x, y", ["unused"]),
        ("enum Spare: x, y\naction a():\n  say x", []),
        ("function f(n: int) -> int:\n  return f(n - 1) if n > 0 else 0", ["unused"]),
        ("function f() -> int:\n  return roll d6", []),
        ("function f(n: int) -> int:\n  return roll d6", ["unused"]),
        ('function f() -> int:\n  return 1\ntest "t":\n  expect f() == 1', []),
        ("table t on d2:\n  1..2: 0", []),
        ("action a(n: int):\n  let spare = 1", ["unused"]),
        ("ability spare for Hero\npreset Spare is Hero\ndeck cards: [1]", []),
        ("condition c for Hero", ["never-granted"]),
        ("condition c for Hero\npreset P is Hero:\n  has c", []),
        ("condition c for Hero\naction a(h: Hero):\n  revoke c from h", ["never-granted"]),
    ],
)
def test_unused_names(codes, rules, expected):
    assert codes(HERO, rules) == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("cost 2 from a.grit; cost 2 from a.grit", ["unpayable-cost"]),
        ('cost 2 from a.grit; say "x"; cost 1 from a.grit; cost 1 from a.grit', ["unpayable-cost"]),
        ("if a != b:;   cost 2 from a.grit;   cost 2 from a.grit", ["unpayable-cost"]),
        ("cost 2 from a.grit; cost 1 from a.grit", []),
        ("cost 2 from a.grit; cost 2 from b.grit", []),
        ("cost 2 from a.grit; a.grit += 2; cost 2 from a.grit", []),
        ("let c = a; cost 2 from c.grit; c = b; cost 2 from c.grit", []),
        ('say "{new Hero(might = 9)}"', ["bad-start"]),
        ('say "{new Hero(luck = d8)}"', ["bad-start"]),
        ('say "{new Hero(might = 5, health = 10)}"', []),
    ],
)
def test_costs_add_up_and_new_keeps_to_ranges(codes, lines, expected):
    found = codes(HERO, "action act(a: Hero, b: Hero):\n  " + lines.replace("; ", "\n  "))
    assert [code for code in found if not code.startswith("unused")] == expected


@pytest.mark.parametrize(
    ("lines", "blamed"),
    [
        ("return f(n)", ["f"]),
        ("return 1 + g(n)", ["f"]),
        ("if n > 0:;   return f(n - 1); return g(n)", ["f"]),
        ("return f(1) if n > 0 else f(2)", ["f"]),
        ("if f(n) > 0:;   return 1; return 2", ["f"]),
        ("if n > 0:;   return f(n - 1); return 0", []),
        ("for i in 1..n:;   return i; return f(n)", []),
        ("return g(n - 1) if n > 0 else 0", []),
        ("return 1 if n < 1 or f(n - 1) > 0 else 0", []),
        ("return position([1], n) or f(n - 1)", []),
        ("return sum([f(i) for i in 1..(n - 1)])", []),
    ],
)
def test_a_call_that_can_never_finish(problems, lines, blamed):
    found = problems(
        "function outer(n: int) -> int:\n  return f(outer(n - 1) if n > 0 else 0)",
        "function f(n: int) -> int:\n  " + lines.replace("; ", "\n  "),
        "function g(n: int) -> int:\n  return f(n)",
    )
    assert not [problem for problem in found if problem.severity == "error"]
    assert [p.message.split("`")[1] for p in found if p.code == "calls-itself"] == blamed
