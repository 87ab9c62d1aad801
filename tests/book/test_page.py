import re

import pytest

import rulewright
from book.reading import Book, book_of
from rulewright import resources
from rulewright.book import page
from rulewright.translations.problems import catalogue_problems


@pytest.mark.parametrize("name", sorted(resources.bundled_rulesets()))
def test_bundled_books_are_whole(name):
    # The games' charts are drawn in their own tests, so here they get next to no time.
    rules = rulewright.load(name, limits=rulewright.Limits(odds_seconds=0.05))
    book = Book(page(rules))
    anchors = book.all("id")
    assert len(anchors) == len(set(anchors))
    described = rules.describe()
    moves = [action for action in described["actions"] if action["access"] != "internal"]
    for entry in (*moves, *described["kinds"], *described["presets"], *described["bands"]):
        assert entry["name"] in anchors
    said = " ".join(assumption["reason"] for assumption in described["assumptions"])
    assert set(re.findall(r"\w+_\w+", book.text())) <= set(re.findall(r"\w+", said))
    assert set(book.all("href")) <= {f"#{anchor}" for anchor in anchors}
    assert not book.all("src")
    assert not re.search(r"url\(|@import|<script|<link", book.html)
    for assumption in described["assumptions"]:
        assert " ".join(assumption["reason"].partition("`")[0].split()) in book.text()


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
## TEXT
chart "TEXT": t(roll d6 + n) for n in 0..1
chart "By text": u(1) == word for word in ["TEXT", "b"]
"""
    markup, short = "'><x y='&lt;</style></title>", "</svg><x>&lt;"
    tame = book_of(rules.replace("TEXT", "W" * len(markup)).replace("SHORT", "W" * len(short)))
    wild = book_of(rules.replace("TEXT", markup).replace("SHORT", short))
    assert [(t, list(a)) for t, a in wild.elements] == [(t, list(a)) for t, a in tame.elements]
    assert wild.text().count(markup) == tame.text().count("W" * len(markup)) > 25
    assert markup in wild.all("aria-label")
    assert "&lt;/svg&gt;&lt;x&gt;&amp;lt;</text>" in wild.html


def test_a_quote_in_a_title_stays_in_its_attribute():
    book = book_of('chart "a\\" onclick=\\"b": roll d100')
    assert set(book.all("aria-label")) == {'a" onclick="b'}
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
## One.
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
    assert book.text("section-2") == "Combat How to fight. B: 2 C One."


def test_a_house_rule_takes_the_originals_place(tmp_path):
    (tmp_path / "base.rules").write_text(
        'ruleset "Base"\n# Heroes\n## The most.\noption cap "Danger max" = 3\n'
        "option hand_size = 2\nkind Hero\n## Rest.\naction rest():\n  say 1\n"
    )
    (tmp_path / "house.rules").write_text(
        'use "base.rules"\noverride option cap = 5\nextend kind Hero:\n  stat luck = 1\n'
        "constant extra = 1\n## Twice.\noverride action rest():\n  replaced()\n  replaced()\n"
    )
    book = Book(page(rulewright.load(tmp_path / "house.rules", options={"hand_size": 7})))
    assert book.text("section-1").startswith("Heroes Danger max: 5 OptionHouse rule The most.")
    assert book.text("rest").endswith("House rule Rest. Twice.")
    assert "Luck House rule" in book.text("Hero")
    assert "House rules Extra: 1" in book.text()
    assert "Based on Base" in book.text()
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
    assert "Might 3d6 Wits 2 Will 3 Guard might + 1 Broken 1 ÷ (wits − 2), " in book.text("P")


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


def test_steps_helpers_and_tactics_are_left_out_and_the_game_master_is_set_apart():
    book = book_of("""# Fighting
## Storm text.
gm action storm "Storm"():
  tire()
## Strike text.
action strike "Strike"():
  say choose from order()
  say choose from 1..reach() default instinct()
## Hidden text.
assumed "Nobody says."
internal action tire "Tire"():
  say half(2)
## Hidden text.
function half(n: int) -> number:
  return n / 2
## Hidden text.
stat _tally = 0
## Reach text.
function reach "Reach"() -> int:
  return 3
# Tactics
## Hidden text.
function order "Order"() -> list of int:
  return [2, 1]
## Hidden text.
function instinct "Instinct"() -> int:
  return min(reach(), nerve())
## Hidden text.
function nerve "Nerve"() -> int:
  return 2
""")
    assert book.text("section-1") == (
        "Fighting Strike Action Strike text. Reach Reach text."
        " The game master’s moves Storm Action Storm text."
    )
    assert "Fighting Nobody says." in book.text("section-2")
    assert not re.search("Hidden|Tire|half|Instinct|Nerve", book.text())


def test_a_french_book_is_french_throughout(tmp_path):
    (tmp_path / "g.rules").write_text("""# Fighting
# How to fight.
bands Outcome:
  6 or less: miss
  7 or more: clean_hit
## Half a pace.
option short_step = 1/2
table loot on d6:
  1..2: "nothing"
  otherwise: "{roll 2d6} gold coins"
chart "A check": Outcome(roll 2d6 + to_hit) for to_hit in 0..1
""")
    french = {
        "Fighting": "Le combat",
        "How to fight.": "En garde : frappez !",
        "Outcome": "Issue",
        "miss": "Raté",
        "clean_hit": "Touché",
        "Half a pace.": "Un demi-pas.",
        "short_step": "Petit pas",
        "loot": "Butin",
        "nothing": "rien",
        "{roll 2d6} gold coins": "pièces d'or : {roll 2d6}",
        "A check": "Un test",
        "to_hit": "bonus",
    }
    entries = (f'msgid "{text}"\nmsgstr "{said}"\n' for text, said in french.items())
    (tmp_path / "g.fr.po").write_text("\n".join(entries), encoding="utf-8")
    rules = rulewright.load(tmp_path / "g.rules", language="fr")
    assert catalogue_problems(rules._program, rulewright.Limits()) == []
    book = Book(page(rules))
    assert book.all("lang") == ["fr"]
    assert book.text("section-1") == (
        "Le combat En garde : frappez ! Issue Total Résultat 6 ou moins Raté 7 ou plus Touché"
        " Petit pas : 0,5 Option Un demi-pas. Butin d6 Résultat Chances 1 à 2 rien 33,3 %"
        " sinon pièces d'or : 2d6 66,7 % Un test Probabilités Bonus Raté Touché"
        " 0 41,7 % 58,3 % 1 27,8 % 72,2 %"
    )
    assert "En garde\N{NO-BREAK SPACE}: frappez\N{NO-BREAK SPACE}!" in book.html
    assert not re.search("clean.hit|to.hit|Contents", book.html)


def test_a_ruleset_written_in_french_has_a_french_book():
    book = book_of('ruleset "T":\n  language "fr"\noption seuil = 1')
    assert (book.all("lang"), book.text("the-contents")[:8]) == (["fr"], "Sommaire")


def test_line_breaks_in_texts_are_kept():
    assert "a <br>&lt;b&gt;" in book_of('table t on d2:\n  otherwise: "a\\n<b>"').html


def test_an_assumption_is_linked_to_what_it_is_about():
    book = book_of("""kind K:
  assumed "Of the field."
  stat m "Might" = 1
assumed "Of the chart."
chart "K": roll d2
assumed "Dotted."
chart "Mr. K": roll d2
""")
    assert "K › Might Of the field. K Of the chart. Mr. K Dotted." in book.text()
    assert {"#assumed-K", "#assumed-chart-1"} <= set(book.all("href"))
    assert {"assumed-K", "assumed-chart-1"} <= set(book.all("id"))


def test_a_title_is_not_said_twice(tmp_path):
    (tmp_path / "base.rules").write_text(
        '# Alarms\ntrack alarm: 0..3 = 0\n\n# Cards\n# Shuffle.\ndeck pile "Deck": [1]\n'
    )
    (tmp_path / "house.rules").write_text('use "base.rules"\n\n# Cards\n# Cut.\ndeck spare: [2]\n')
    book = Book(page(rulewright.load(tmp_path / "house.rules")))
    assert re.findall("<h2>(.*?)</h2>", book.html)[:4] == [
        "Contents",
        "Alarms",
        "Cards",
        "Blank sheets",
    ]
    assert book.text("the-contents").startswith("Contents Alarms Cards")
    assert "shared again" in book.all("class")
    assert book.text("section-2").startswith("Cards Shuffle. Cut. Deck 1 card.")
