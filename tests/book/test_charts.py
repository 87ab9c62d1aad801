from itertools import product

import pytest

from book.reading import Book, book_of
from rulewright.book import page

BANDS = "bands Outcome:\n  6 or less: miss\n  7..9: partial\n  10 or more: success\n"


def row(totals):
    totals = list(totals)
    counts = [sum(low <= t <= high for t in totals) for low, high in ((-99, 6), (7, 9), (10, 99))]
    return " ".join(f"{count / len(totals):.1%}" if count else "–" for count in counts)


def test_bands_are_charted_for_each_modifier(lantern):
    book = Book(page(lantern))
    text = book.text("Outcome")
    assert "Check rolls 2d6 and adds a modifier: the actor’s score in the trait." in text
    assert "when the edge is 0" in text
    for bonus in range(5):
        totals = (a + b + bonus for a, b in product(range(1, 7), repeat=2))
        assert f"+{bonus} {row(totals)}" in text
    assert "2d6 + modifier" in book.all("aria-label")


def test_a_roll_is_followed_through_other_rules():
    rules = """
function throw(bonus: int, dice_used: dice = 3d6kh2) -> int:
  return roll dice_used + bonus
function attack(skill: int, defence: int) -> Outcome:
  let margin = throw(skill) - defence
  return Outcome(margin)
"""
    text = book_of(BANDS + rules).text("Outcome")
    assert "rolls 3d6 (keep the highest 2) and adds a modifier: the skill − the defence." in text
    assert f"+0 {row(sum(d) - min(d) for d in product(range(1, 7), repeat=3))}" in text


@pytest.mark.parametrize(
    ("body", "chances"),
    [
        ("let r = roll d6\n  return Outcome(r + r)", (50, 16.7, 33.3)),
        ("let r = roll d6\n  r += 4\n  return Outcome(r)", (33.3, 50, 16.7)),
        ("let r = roll d10\n  if r == 1: return success\n  return Outcome(r)", (50, 30, 20)),
        ("return Outcome(roll bonus)", (50, 0, 50)),
        ("return Outcome(max(roll d10, 7))", (0, 90, 10)),
    ],
)
def test_what_is_not_a_plain_roll_is_played_out(body, chances):
    rules = f"table bonus on d4:\n  1..2: 0\n  3..4: 12\nfunction f() -> Outcome:\n  {body}"
    text = book_of(BANDS + rules).text("Outcome")
    miss, partial, success = (f"{chance:.1f}%" if chance else "–" for chance in chances)
    assert "An example: the result of f" in text
    assert text.endswith(f"Miss {miss} Partial {partial} Success {success}")


@pytest.mark.parametrize(
    "rules",
    [
        "function f(total: int) -> Outcome:\n  return Outcome(total)",
        'stat size = 2\naction f():\n  say "{Outcome(roll (size)d6)}"',
        "function f() -> Outcome:\n  return Outcome(g())\n"
        "function g() -> int:\n  return g() + (roll d6)",
    ],
)
def test_an_unknown_roll_is_not_charted(rules):
    assert "%" not in book_of(BANDS + rules).text("Outcome")


def test_tables_show_each_rows_chance_and_their_gaps():
    text = book_of('table t on 2d6:\n  otherwise: "b"\n  2: "a"\ntable u on d6!:\n  1..5: 0')
    assert text.text("t").endswith("anything else b 97.2% 2 a 2.8%")
    assert text.text("u").endswith("1 to 5 0 83.3% anything else no result 16.7%")


@pytest.mark.parametrize("dice", ["d1000000000", "(size)d6"])
def test_odds_out_of_reach_are_said_to_be(dice):
    text = book_of(f"stat size = 1\ntable t on {dice}:\n  otherwise: 1").text("t")
    assert "No odds are shown" in text
    assert "%" not in text


def test_vast_bands_are_charted_near_their_threshold():
    rules = "bands B:\n  -1000000000000..0: low\n  1..1000000000000: high\n"
    rules += "function f(n: int) -> B:\n  return B(roll d6 + n)"
    assert "−3 50.0% 50.0%" in book_of(rules).text("B")


HEROES = """
kind Hero:
  stat might: 0..2 = 1
  stat score: 3..30 = 12
preset Al is Hero
preset Bo is Hero:
  might = 2
preset Cy is Hero:
  might = 0
"""


def text_of_lookup(total):
    rules = f"function f(hero: Hero) -> Outcome:\n  return Outcome({total})"
    return book_of(BANDS + HEROES + rules).text("Outcome")


def test_modifiers_keep_to_the_stats_range():
    text = text_of_lookup("roll d12 - hero.might")
    assert "rolls d12 and subtracts the hero’s might" in text
    rows = (f"{n:+} {row(range(1 + n, 13 + n))}".replace("-", "−") for n in (-2, -1, 0))
    assert text.endswith(f"Success {' '.join(rows)}")
    assert f"Success +3 {row(range(4, 16))} +4" in text_of_lookup("roll d12 + hero.score")


def test_a_roll_that_is_taken_away_is_said_to_be():
    text = text_of_lookup("hero.score - (roll d20)")
    assert "rolls d20 and subtracts it from a modifier: the hero’s score." in text
    assert f"+18 {row(range(-2, 18))}" in text
    text = text_of_lookup("12 - (roll d10)")
    assert "rolls d10 and subtracts it from 12." in text
    assert text.endswith("Miss 50.0% Partial 30.0% Success 20.0%")


def test_documented_actions_are_played_out_for_presets():
    rules = """
enum Fate: lost, won
## Shove.
action shove(hero: Hero, foe: Hero) -> bool:
  return roll d4 + hero.might > 2 + foe.might
## Bet.
action bet(hero: Hero) -> Fate:
  require hero.might > 0 else "Too weak"
  return won if roll d4 <= hero.might else lost
action hidden() -> bool:
  return roll d4 > 1
## Ask.
action ask(hero: Hero) -> bool:
  return choose from [true, false] by hero "Well?"
"""
    book = book_of(HEROES + rules)
    assert "for each hero shown, with Al as foe" in book.text("shove")
    assert book.text("shove").endswith("Hero Yes No Bo 75.0% 25.0% Cy 25.0% 75.0%")
    assert book.text("bet").endswith("Hero Lost Won Al 75.0% 25.0% Bo 50.0% 50.0%")
    assert "%" not in book.text("hidden") + book.text("ask")


def test_line_breaks_in_texts_are_kept():
    book = book_of('table t on d2:\n  otherwise: "a\\n<b>"\naction f():\n  say "c\\nd"')
    assert "a <br>&lt;b&gt;" in book.html
    assert "c <br>d" in book.html
