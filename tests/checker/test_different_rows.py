"""`roll N different` says so at once when the dice cannot reach that many results."""

import pytest

import rulewright

RULES = """
table beyond on d2:
  1: "a"
  2: "b"
  3: "c"
table covered on d3:
  1: "a"
  2: "b"
  3: "c"
extend table covered:
  3: "a"
table exploding on d2!:
  1: "a"
  3: "b"
  otherwise: "c"
"""


@pytest.mark.parametrize("table", ["beyond", "covered"])
def test_rows_that_no_roll_reaches_do_not_count(table):
    rules = rulewright.loads(RULES)
    assert sorted(rules.query(f"roll 2 different on {table}").roll(seed=1).value) == ["a", "b"]
    with pytest.raises(rulewright.RulewrightError, match="has 2 different results, not 3"):
        rules.query(f"roll 3 different on {table}").roll(seed=1)


def test_exploding_dice_reach_past_their_faces():
    query = rulewright.loads(RULES).query("roll 3 different on exploding")
    assert sorted(query.roll(seed=1).value) == ["a", "b", "c"]
