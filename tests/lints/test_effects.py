"""Lints treat alike the nodes that have the same effects."""

import pytest

HERO = """
deck omens: [1, 2]
kind Hero:
  track grit: 0..3
  track armour: boxes [1, 1]
ability rest -> int:
  effect:
    self.grit = 3
    return 1
"""


@pytest.mark.parametrize(
    ("between", "expected"),
    [
        ("hero.rest()", []),
        ("say hero.rest()", []),
        ("let _rested = hero.rest()", []),
        ("hero.grit = 3", []),
        ('say "again"', ["unpayable-cost"]),
        ("let _card = draw omens", ["unpayable-cost"]),
    ],
)
def test_an_ability_may_refill_a_track_between_two_costs(codes, between, expected):
    lines = ["cost 2 from hero.grit", between, "cost 2 from hero.grit"]
    assert codes(HERO, "\n  ".join(["action push(hero: Hero):", *lines])) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [("draw omens", []), ("absorb(Ada.armour, 1)", []), ("Ada.grit", ["unused"])],
)
def test_a_test_may_name_the_result_of_any_change(codes, value, expected):
    test = f'test "it":\n  let result = {value}\n  expect Ada.grit == 3'
    assert codes(HERO, "preset Ada is Hero", test) == expected


@pytest.mark.parametrize(
    ("line", "expected"), [("say roll d6", []), ("say draw omens", []), ("say 1", ["unused"])]
)
def test_a_function_that_leads_to_chance_is_not_unused(codes, line, expected):
    rules = f"action deal:\n  {line}\nfunction ready() -> bool:\n  return can deal()"
    assert codes(HERO, rules) == expected
