"""A roll made in a branch and read after it has the odds, and the cost, of one made outside."""

import pytest

import rulewright

RULES = """
stat taken = 0

action hurt(amount: int):
  taken += amount

action blow(d: dice) -> int:
  let is_critical = roll d4 == 4
{rolling}
  hurt(only(damage, "fire"))
  if damage > 9:
    hurt(roll d2)
  return taken + floor(without(damage, "fire") / 2)
"""
OUTSIDE = "  let damage = roll (d + dice_only(d) if is_critical else d)"
INSIDE = [
    "  let damage = roll d + dice_only(d) if is_critical else roll d",
    """  let damage: roll = 0
  if taken == 0:
    if is_critical:
      damage = roll d + dice_only(d)
    else:
      damage = roll d
    say "rolled" """,
]
QUERY = "blow(2d10 [piercing] + d6 [fire] + 6)"


@pytest.mark.parametrize("rolling", INSIDE)
def test_only_what_is_read_of_it_is_told_apart(rolling):
    # Die by die, the critical hit alone falls in 108,900 ways.
    limits = rulewright.Limits(odds_states=20_000)
    inside, outside = (
        rulewright.loads(RULES.format(rolling=lines), limits=limits).odds(QUERY)
        for lines in (rolling, OUTSIDE)
    )
    assert inside.outcomes == outside.outcomes
    assert sum(inside.outcomes.values()) == 1
