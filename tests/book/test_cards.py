import pytest

import rulewright
from book.reading import Book, book_of
from rulewright.book import page

HERO = """
periods turn < scene
enum Bonus: cover
enum Skill: climb, swim
kind Hero:
  stat might "Force": 0..5 = 1
  stat skill[Skill] = 0
  track grit "Cran": 0..3 = 3
  stat _mark = 0
internal action bleed "Bleed"(target: Hero):
  target._mark += 1
## Hurts.
action wound "Blow"(target "victim": Hero, amount: int):
  target.grit -= amount
"""


def card(lines):
    text = book_of(f"{HERO}## Text.\ncondition it_is(level: int) for Hero:\n  {lines}\n")
    return text.text("it_is").partition("Text.")[2].strip()


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        ("modifies might by 2 as cover", "Modifiers Force: +2 (cover)"),
        ("modifies might by -level when level > 1", "Modifiers Force: −level (when level > 1)"),
        ("modifies might by 1 when count(all Hero) > 1", "Modifiers Force: +1 (in some cases)"),
        (
            "trigger after wound when target == self and amount > 2 and self.grit < 3\n"
            "  effect: say 1",
            "Trigger After “Blow” (victim: you · amount > 2 · Cran < 3)",
        ),
        (
            "trigger change of grit when value < old\n  effect: say 1",
            "Trigger When “Cran” changes (new value < old value)",
        ),
        (
            "trigger after wound when target != self\n  effect: say 1",
            "Trigger After “Blow” (in some cases)",
        ),
        ("trigger before bleed\n  effect: cancel", ""),
        (
            "trigger end of turn when self._mark == 1\n  effect: say 1",
            "Trigger At the end of each “turn” (in some cases)",
        ),
        (
            "trigger after wound when target == self\n  require count(all Hero) > 1\n"
            "  effect: say 1",
            "Trigger After “Blow” (victim: you · in some cases)",
        ),
        ("modifies might times 1/2", "Modifiers Force: × 0.5"),
        ("modifies might at most 1", "Modifiers Force: at most 1"),
        ("modifies skill to 0", "Modifiers skill: becomes 0"),
        ("modifies skill[swim] by count(all Hero)", "Modifiers skill swim: varies"),
        (
            "trigger before wound when target == self\n  uses 2 per scene\n"
            "  cost 1 from self.grit\n  optional\n  effect: cancel",
            "Trigger Before “Blow” (victim: you · if you wish) Cost Cran: 1 Uses twice per scene",
        ),
        (
            "trigger after wound when amount != 0\n  effect: say 1\n"
            "  trigger end of turn\n  cost level from self.grit\n  effect: say 2",
            "Trigger After “Blow” (amount ≠ 0) Trigger At the end of each “turn” Cost Cran: level",
        ),
    ],
)
def test_a_card_shows_what_is_declared(lines, shown):
    assert card(lines) == shown


def test_what_items_and_conditions_bring():
    book = book_of("""
record Item:
  name: text
  power: ability or none = none
kind Hero:
  stat pack "Sack": list of Item
  gets item.power for item in pack
  gets laden when count(pack) > 5
condition laden for Hero:
  brings slow
condition slow for Hero
constant boots = [Item("Lead boots", slow)]
""")
    assert "Gets what comes with “Sack” laden (in some cases)" in book.text("Hero")
    assert "Brings slow" in book.text("laden")
    assert book.text("boots") == "Boots Name Power Lead boots slow"


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("10 - (might - 1) * 2", "= 10 − (Force − 1) × 2"),
        ("10 - (might + grit)", "= 10 − (Force + Cran)"),
        ("min(16, might + 1)", "= Force + 1, at most 16"),
        ("max(0, might - 1/2)", "= Force − 0.5, at least 0"),
        ("1 + floor(might / 2)", "= 1 + (Force ÷ 2, rounded down)"),
        ("(might)d6 + 2", "= (Force)d6 + 2"),
        ("3d6kh2 + might", "= 3d6 (keep the highest 2) + Force"),
        ("grit >= 3", "when Cran ≥ 3"),
        ("1 if grit > 0 else might", "The rule as it is coded"),
    ],
)
def test_arithmetic_is_printed_with_labels(code, shown):
    book = book_of(f"{HERO}extend kind Hero:\n  derived guard = {code}\n")
    assert book.text("Hero").endswith(f"Guard {shown}")


def test_a_sub_kind_shows_its_own_range():
    book = book_of(f"{HERO}kind Giant is Hero:\n  override stat might: 4..9 = 6\npreset G is Giant")
    assert "Force 4 to 9 · starts at 6" in book.text("Giant")
    assert "Force 6" in book.text("G")


def test_symbol_dice_show_their_faces():
    book = book_of(
        'enum Sign: hit "Sword", surge\ndice Pool of Sign:\n  red: hit, hit, hit+surge, blank'
    )
    assert book.text("Pool") == "Pool Die Faces Red (d4) Sword × 2 Sword + surge blank"


def test_tables_from_files_and_rows_that_roll_again(tmp_path):
    (tmp_path / "omens.csv").write_text("d6,Omen\n1-2,Fog\n3-6,2d6 crows\n")
    (tmp_path / "g.rules").write_text("""table omen on d6 from "omens.csv" rolling dice
table loot on d6:
  1 or 3..4: "gold"
  2 or 5: "gem"
  6: roll 2 different on loot
""")
    book = Book(page(rulewright.load(tmp_path / "g.rules")))
    assert book.text("omen") == "Omen d6 Result Chance 1 to 2 Fog 33.3% 3 to 6 2d6 crows 66.7%"
    assert book.text("loot").endswith(
        "1 or 3 to 4 gold 50.0% 2 or 5 gem 33.3% 6 rolls on loot: 2, all different 16.7%"
    )


def test_a_record_constant_does_not_repeat_its_name():
    book = book_of("""record Weapon:
  name: text
  reach: int = 1
  piercing: bool = false
constant sword = Weapon("Sword")
constant fists = Weapon("Fists", 0)
""")
    assert (book.text("sword"), book.text("fists")) == ("Sword Reach 1", "Fists Reach 0")


def test_a_long_run_has_its_ends_and_a_short_list_its_items():
    book = book_of("constant a = 1..9\nconstant b = [1, 2, 3]\naction go(n: int from b):\n  say n")
    assert (book.text("a"), book.text("b")) == ("A: 1 to 9", "B: 1, 2, 3")
    assert "With N: picked from 1, 2, 3" in book.text("go")


def test_a_stat_block_names_a_family_once_and_gives_boxes_once():
    book = book_of("""\
enum Harm: fire "Fire", cold "Cold"
kind Beast:
  stat ward "Ward"[Harm] = 1
  stat sizes: list of int = [1, 2]
  track stress: boxes sizes
preset Wolf is Beast:
  ward[cold] = 3
  sizes = [4]
""")
    assert book.text("Wolf") == "Wolf Beast Ward Fire 1 Cold 3 Stress 4"
