"""What a beginner types, and the spelling that the hint must lead to."""

import pytest

import rulewright
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lints import diagnose
from rulewright.syntax import text_source

GAME = """
## How a deal goes.
bands Deal:
  3 or less: fleeced
  4 or more: fair
kind Witch:
  stat guile = 2
condition out for Witch
action haggle(witch: Witch) -> int:
  return roll d6
action banish(witch: Witch):
  grant out to witch
"""


def doing(*lines):
    return "action go(witch: Witch):\n" + "".join(f"  {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("text", "spelling"),
    [
        ("preset Agnes is a Witch\n", "`Witch`"),
        ("track hex: boxes 3\n", "[1, 1, 1]"),
        ("table sky on d2:\n  1..2: clear\n", '"clear"'),
        ('test "t":\n  answers yes\n', "`true`"),
        (doing("if true:", "  say 1", "otherwise:", "  say 2"), "`else`"),
        (doing("say witch is not out"), "not (witch has out)"),
        (doing("say highest([1, 2])"), "max(list)"),
        (doing("say highest(roll 2d6, 1)"), "(roll 2d6).dice"),
        (doing("say haggle(witch) == fleeced"), "Deal(number)"),
        (doing("say (roll 2d6).dice == 6"), "where it == 6"),
        (doing("grant out to witch until after haggle"), "when witch == holder"),
        ("override preset Agnes:\n  guile = 1\n", "extend preset Agnes:"),
        (doing("say witch has not out"), "not (x has out)"),
        (doing("say witch has out(2)"), "grants(x, out)[1]"),
        (doing("grant out 2 to witch"), "`out(2)`"),
        ("condition hexed for Witch:\n  modifies guile and luck by -1\n", "guard, speed"),
        ("condition hexed for Witch:\n  modifies guile, guile by -1\n", "Name it once"),
        (doing("new 1d4 Witch"), "`(roll 1d4)`"),
        ("action pay(coins: 1 or more):\n  say coins\n", "`1..99`"),
        ("stat seats: list of (Witch or none)\n" + doing("say last(seats).guile"), "with `let`"),
        ("condition hexed for Witch:\n  stacks\n" + doing("revoke n hexed from witch"), "`(n)`"),
        (doing("grant out to witch for 2 rounds or until end of day"), "rounds, or until"),
        (doing("grant out to witch until end of day, or for 2 rounds"), "rounds, or until"),
        ("extend kind Witch:\n  override stat guile = replaced + 1\n", "A field's"),
        (doing("say (roll 2d6)dice_"), "Write it like"),
        (doing("say roll 3 red"), "roll 3 * red"),
        (doing("say roll (witch.guile)green"), "roll 3 * green"),
        (doing("say sum(n for n in [1])"), "sum([item"),
        (doing('say choose yes or no by witch "Fly?"'), "[true, false]"),
        (doing("say choose any from [1, 2]"), "0..count(xs)"),
        (doing("new 2 row.monster"), "let sort = row.monster"),
        (doing("say witch.out"), "x has out"),
        ("condition hexed(level: int) for Witch\n" + doing("say witch.hexed"), "[1].level"),
        ("action go():\n  say all Witch where witch.guile > 1\n", "`it`"),
        (
            "enum Mark: hit\ndice Combat of Mark:\n  red: blank, hit\n"
            + doing("say hit in roll 2 * red"),
            "count(faces, hit) > 0",
        ),
        (
            'stat chosen: Witch or none\ntest "t":\n  expect chosen.guile == 2\n',
            "expect chosen != none",
        ),
    ],
)
def test_the_hint_shows_what_works(text, spelling):
    source = text_source(GAME + text, "game.rules", DEFAULT_LIMITS)
    (problem,) = diagnose(source, None, DEFAULT_LIMITS)[1]
    assert spelling in problem.hint


def test_a_call_with_no_ruleset_asks_for_one():
    with pytest.raises(rulewright.CheckError, match="-r RULESET"):
        rulewright.odds("haggle(Agnes)")


def test_commands_catch_the_wrong_sort_of_file(cli, examples, tmp_path):
    (tmp_path / "bestiary.csv").write_text("name\nAda\n")
    checked = cli("check", tmp_path / "bestiary.csv")
    assert checked.code == 2 and "-r" in checked.err
    assert cli("book", examples / "lantern.rules", "-o", tmp_path / "book.pdf").code == 2
    assert not (tmp_path / "book.pdf").exists()
    assert cli("check", "--json", examples).out.strip() == "[]"


def test_values_after_a_newcomers_name_are_not_taken_for_part_of_it(cli, examples):
    played = cli("play", examples / "lantern.rules", stdin="add hero as Ann might=3\nsheet\n")
    assert played.code == 1 and "no values" in played.out + played.err
    assert "Ann" not in played.out
