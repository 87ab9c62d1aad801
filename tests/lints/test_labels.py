import pytest

GAME = """
enum Element: fire, cold

action burn(element: Element) -> int:
  return only(roll {dice}, {label})
"""


@pytest.mark.parametrize(
    ("dice", "label", "is_warned"),
    [
        ("2d6 + 3 [fire]", '"fire"', True),
        ("2d6 - 1 [Fire]", "element", True),
        ("d4 [cold] + 2d6 + 3 [fire]", "element", True),
        ("2d6 [fire] + 3 [fire]", "element", False),
        ("2d6 + d4 [fire]", "element", False),
        ("2d6 + 1 + 3 [fire]", "element", False),
        ("d20 + 2 [strength]", "element", False),
    ],
)
def test_a_label_that_misses_its_dice(codes, dice, label, is_warned):
    assert ("unlabelled-dice" in codes(GAME.format(dice=dice, label=label))) == is_warned
