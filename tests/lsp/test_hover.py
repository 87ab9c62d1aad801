import pytest


def rolled(editor, dice):
    text = f"option size = 3\nfunction f(n: int) -> int:\n  return roll {dice}\n"
    return editor.type(text).hover()


def test_a_name_shows_its_heading_documentation_and_assumption(editor):
    editor.type(
        '## Frappe à l\'épée.\nassumed "Lost."\naction hit(\n  n: int,\n) -> int:\n  return n\n'
        'test "t":\n  expect h‸it(1) == 1\n'
    )
    assert editor.hover() == (
        "```rulewright\naction hit(n: int) -> int\n```\n\nFrappe à l'épée.\n\nAssumed: Lost."
    )


def test_locals_built_ins_and_nothing(editor):
    assert "n: int" in rolled(editor, "2d6 + ‸n")
    assert "clamp(value, low, high)" in rolled(editor, "2d6 + cl‸amp(n, 1, 2)")
    assert editor.type("# no‸thing\n").hover() is None


@pytest.mark.parametrize(
    ("dice", "shown"),
    [
        ("2‸d6", "2d6: from 2 to 12, mean 7\n"),
        ("2‸d6", "\n    7   16.67%    58.33%  ████████████████████\n"),
        ("2‸d6 + 3", "from 5 to 15, mean 10\n"),
        ("2‸d6 + n", "from 2 to 12, mean 7\n"),
        ("(size)‸d6kh1", "from 1 to 6, mean 4.96\n"),
        ("1‸d6!", "from 1 up, mean 4.2\n"),
        ("4‸dF", "from -4 to 4, mean 0\n"),
        ("‸d100", "96..100    5.00%     5.00%"),
        ("9000‸d1000kh4000", "take too long"),
    ],
)
def test_dice_show_their_odds(editor, dice, shown):
    assert shown in rolled(editor, dice)


def test_dice_that_depend_on_play_show_no_odds(editor):
    assert rolled(editor, "(n)d‸6") is None


def test_users_text_stays_text(editor):
    editor.type(
        "## ![x](x.png) <b>&amp; `a` \x1b\n## # One\n## - www.a.test https://a.test\n"
        'option ‸x "```" = 1\n'
    )
    assert editor.hover().split("\n") == [
        *["````rulewright", 'option x "```" = 1', "````", ""],
        r"!\[x\](x.png) \<b\>\&amp; \`a\` \<U+001B\>",
        r"\# One",
        r"\- www\.a.test https\://a.test",
    ]
