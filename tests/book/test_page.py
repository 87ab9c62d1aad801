import re

import pytest

import rulewright
from book.reading import Book, book_of
from rulewright import resources
from rulewright.book import page


@pytest.mark.parametrize("name", sorted(resources.bundled_rulesets()))
def test_bundled_books_are_whole(name):
    rules = rulewright.load(name)
    book = Book(page(rules))
    anchors = book.all("id")
    assert len(anchors) == len(set(anchors))
    assert set(rules._program.names) <= set(anchors)
    assert set(book.all("href")) <= {f"#{anchor}" for anchor in anchors}
    assert not book.all("src")
    assert not re.search(r"url\(|@import|<script|<link", book.html)
    for assumption in rules.describe()["assumptions"]:
        assert assumption["reason"].partition("`")[0].strip() in book.text()


def test_users_text_stays_text():
    rules = """
## TEXT
ruleset "TEXT":
  credit "TEXT"
periods day "TEXT"
# A TEXT
# TEXT
## `TEXT`
## - TEXT
assumed "TEXT"
option o "TEXT" = "TEXT"
bands B "TEXT":
  3 or less: low "TEXT"
  otherwise: high
table t(n: int):
  3 or less: "SHORT"
  otherwise: "b"
table u on d6:
  otherwise: "TEXT"
record R:
  name "TEXT": text
deck cards: [R("TEXT")]
kind K "TEXT":
  stat s "TEXT" = "TEXT"
  stat b[B] = 1
  track l: ladder ["TEXT"]
  advise s == "TEXT" else "TEXT"
preset P "TEXT" is K:
  exempt "TEXT"
ability a "TEXT" for K:
  trigger start of day
  optional "TEXT"
  effect:
    say "TEXT {B(roll d6 + self.b[low])} {t(roll d6 + self.b[low])} {o}"
"""
    markup, short = "'><x y='&lt;</style></title>", "</svg><x>&lt;"
    tame = book_of(rules.replace("TEXT", "W" * len(markup)).replace("SHORT", "W" * len(short)))
    wild = book_of(rules.replace("TEXT", markup).replace("SHORT", short))
    assert [(t, list(a)) for t, a in wild.elements] == [(t, list(a)) for t, a in tame.elements]
    assert wild.text().count(markup) == tame.text().count("W" * len(markup)) > 30
    assert markup in wild.all("title")
    assert "&lt;/svg&gt;&lt;x&gt;&amp;lt;</text>" in wild.html


def test_a_quote_in_a_label_stays_in_its_attribute():
    book = book_of('option o "a\\" onclick=\\"b" = 1')
    assert set(book.all("title")) == {'a" onclick="b'}
    assert not book.all("onclick")


def test_sections_follow_the_files_headings():
    book = book_of("""# Not A Heading
ruleset "T"
constant a = 1
# --- Combat ---
# How to fight.

constant b = 2
# This is only a remark.
# constant old = 3
function c() -> int:
# Inside
  return 1
# Magic
constant d = 4
# Tests
test "t":
  expect a == 1
""")
    assert re.findall("<h2>(.*?)</h2>", book.html) == ["Contents", "Basics", "Combat", "Magic"]
    assert book.text("section-2") == "Combat How to fight. B: 2 C Rule The result is 1."


def test_a_house_rule_takes_the_originals_place():
    rules = 'use "tout-explose"\noverride option danger_max = 5\nextend kind Hero:\n  stat luck = 1'
    book = book_of(rules + "\nconstant extra = 1", hand_size=7)
    assert book.text("section-1").startswith("Heroes Danger max: 5")
    assert "House rule" in book.text("danger_max")
    assert "Luck House rule" in book.text("Hero")
    assert "House rules Extra: 1" in book.text()
    assert "Based on Tout Explose" in book.text()
    assert "Played with hand size: 7" in book.text()


def test_stat_blocks_and_sheets(lantern):
    book = Book(page(lantern))
    assert "Armour 1 Guard 8 Health 6 / 6" in book.text("Brute")
    sheet = book.text("sheet-of-Hero")
    assert all(marks in sheet for marks in ("Health0123456", "Strain123", "Luckd4d6d8"))
    assert "Doom012345" in book.text("table-sheet")


def test_a_stat_block_never_shows_one_throw_of_a_rolled_value():
    book = book_of("""
kind K:
  stat might = roll 3d6
  stat wits = 2
  derived guard = might + 1
  derived will = wits + 1
  derived broken = floor(1 / (wits - 2))
preset P is K
""")
    assert "Might a roll of 3d6 Wits 2 Guard might + 1 Will 3 Broken 1 ÷" in book.text("P")


def test_vast_things_are_cut_short():
    book = book_of("""
deck many: 1..90000
constant evens = [2 * n for n in 1..5000]
kind K:
  track gold: 0..1000000000000 = 5
  track rung: ladder 1..50000
  track marks: boxes 1..50000
kind Needy:
  stat boss: K
preset P is K
""")
    assert "48 and 4,976 more" in book.text("evens")
    assert "Gold 5 / 1000000000000" in book.text("P")
    assert len(book.html) < 20_000
