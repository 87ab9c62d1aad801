import re
from itertools import product

import rulewright
from book.reading import Book, book_of
from rulewright.book import page

BANDS = "bands Outcome:\n  6 or less: miss\n  7..9: partial\n  10 or more: success\n"
TWO_DICE = [a + b for a, b in product(range(1, 7), repeat=2)]


def chart(text):
    return book_of(text).text("chart-1")


def test_nothing_is_charted_that_the_author_did_not_ask_for():
    book = book_of(BANDS + "## Roll.\naction check() -> Outcome:\n  return Outcome(roll 2d6)")
    assert "%" not in book.text()


def test_labels_are_charted_for_each_case():
    text = chart(BANDS + '## Why.\nchart "A check": Outcome(roll 2d6 + bonus) for bonus in [1, 3]')
    assert text.startswith("A check Odds Why. Bonus Miss Partial Success 1 ")
    for bonus in (1, 3):
        ends = ((0, 6), (7, 9), (10, 99))
        counts = [sum(low <= t + bonus <= high for t in TWO_DICE) for low, high in ends]
        assert " ".join([str(bonus), *(f"{count / 36:.1%}" for count in counts)]) in text


def test_two_varied_names_make_a_grid():
    text = chart('chart "C": (roll 2d6 + n) >= goal for goal in [9, 11] for n in 1..2')
    assert text == "C Odds N Goal: 9 Goal: 11 1 41.7% 16.7% 2 58.3% 27.8%"


def test_numbers_have_their_average_and_cases_their_labels():
    text = chart("""kind K:
  stat might = 1
preset Old_Tom "Tom the Old" is K:
  might = 3
chart "C": roll d6 + who.might for who in [Old_Tom, new K(might = 2)]
""")
    assert text == "C Odds Who Average Tom the Old 6.5 K(might = 2) 5.5"
    assert chart('chart "C": roll d2') == "C Odds Result Chance 1 50.0% 2 50.0% Average: 1.5"


def test_refusals_are_shown():
    rules = "action go(n: int) -> bool:\n  require (roll d4) > n\n  return true\n"
    assert chart(rules + 'chart "C": go(n) for n in 1..2').endswith(
        "1 – 75.0% 25.0% 2 – 50.0% 50.0%"
    )


WALK = """
action walk() -> bool:
  let total = 0
  repeat 12 times:
    total = total * 7 + (roll d6)
  return total mod 2 == 0
chart "C": walk()
"""


def test_a_chart_that_is_too_large_is_a_labelled_estimate():
    rules = rulewright.loads(WALK, limits=rulewright.Limits(odds_states=500))
    text = Book(page(rules)).text("chart-1")
    assert abs(float(re.search(r"≈ ([\d.]+)%", text)[1]) - 50) < 4
    assert "An estimate from 2,000 trials" in text


def test_a_chart_that_cannot_be_worked_out_is_a_note():
    assert "too large" in chart('chart "C": roll d6 + n for n in 1..900')
    assert "cannot be worked out" in chart('chart "C": (roll d6) / n for n in 0..1')


def test_a_chart_stands_in_its_section():
    book = book_of('# Dice\nconstant a = 1\nchart "C": roll d2\n# More\nconstant b = 2')
    assert book.text("chart-1") in book.text("section-1")


def test_a_rolled_table_shows_the_chance_of_each_row():
    text = book_of('table t on 2d6:\n  2..6: "a"\n  6..8: "b"\n  12: "c"').text("t")
    assert text.endswith("2 to 6 a 41.7% 6 to 8 b 30.6% 12 c 2.8% otherwise — 25.0%")
    text = book_of('table t on 2d6:\n  otherwise: "b"\n  2: "a"').text("t")
    assert text.endswith("otherwise b 97.2% 2 a 2.8%")


def test_a_table_whose_dice_move_shows_no_chances():
    rules = 'stat luck = 0\ntable t on d6 + luck:\n  3 or less: "a"\n  otherwise: "b"'
    assert (
        book_of(rules)
        .text("t")
        .startswith("T d6 + luck Result 3 or less a otherwise b No odds are shown")
    )
    text = book_of("table t on d1000000000:\n  otherwise: 1").text("t")
    assert "No odds are shown" in text and "%" not in text


def test_a_far_row_of_endless_dice_is_not_shown_as_impossible():
    text = book_of('table t on d6!:\n  499 or less: "a"\n  500 or more: "b"').text("t")
    assert text.endswith("a >99.9% 500 or more b <0.1%")
