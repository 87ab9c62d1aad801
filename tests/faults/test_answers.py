"""Tables on d100, the order of outcomes, moves, and messages that must not mislead."""

from fractions import Fraction

import pytest

import rulewright


@pytest.fixture
def file(tmp_path):
    def write(text):
        (path := tmp_path / "game.rules").write_text(text, encoding="utf-8")
        return path

    return write


@pytest.mark.parametrize(
    ("dice", "rows", "chance"),
    [
        ("d100", ("01..75", "76..00"), "25/100"),
        ("d%", ("01..99", "00"), "1/100"),
        ("d1000", ("001..900", "901..000"), "1/10"),
        ("d100 - 1", ("01..99", "00"), "1/100"),
        ("d100", ("06..100", "00..05"), "5/100"),
    ],
)
def test_zeros_are_the_highest_face_unless_they_can_mean_zero(cli, file, dice, rows, chance):
    path = file(f"table t on {dice}:\n  {rows[0]}: false\n  {rows[1]}: true\n")
    assert rulewright.load(path).odds("roll t").outcomes[True] == Fraction(chance)
    assert "empty-range" not in cli("check", path).out


def test_an_empty_row_hides_no_gap(cli, file):
    out = cli("check", file("table t on d6:\n  1..3: 1\n  6..4: 2\n")).out
    assert "empty-range" in out
    assert "covers 4..6" in out
    out = cli("check", file("bands B:\n  1..3: a\n  6..5: b\n  7..9: c\n")).out
    assert "covers 4..6" in out


def test_records_and_lists_of_labels_go_in_the_enums_order():
    rules = rulewright.loads("enum Size: small, big\nrecord Box:\n  size: Size\n  n: int")
    boxes = rules.odds("Box(pick(Size), pick([10, 9]))").outcomes
    assert [tuple(box.values()) for box in boxes] == [
        (size, n) for size in ("small", "big") for n in (9, 10)
    ]
    assert [*rules.odds("[pick(Size)]").outcomes] == [("small",), ("big",)]


def test_a_move_is_not_allowed_just_because_the_trials_ran_out():
    rules = "kind K:\n  stat a = 1\naction go(x: K, y: K, z: K):\n  require x.a + y.a + z.a < 0"
    game = rulewright.loads(rules).new_game()
    first, *_ = [game.add("K") for _ in range(45)]
    (move,) = game.moves(first)
    assert not move.allowed
    assert "not known" in move.reason


def test_say_prints_its_lines_and_no_other_control_character(cli, file):
    out = cli("roll", "go()", "-r", file('action go():\n  say "one\\ntwo\u202e"')).out
    assert out.splitlines()[-2:] == ["  one", "  two<U+202E>"]


ITEM = "record Item:\n  usage: int\n  cost: int\nkind Mouse:\n  stat item: Item or none\n"
SKILLS = "enum Skill: dodge, brawl, rifle\ntable base(s: Skill):\n"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (f"{ITEM}action use(item: Item):\n  item.usage += 1", "`item` is a copy"),
        (f'{ITEM}preset Pip is Mouse:\n  name = "Pip"', "is given when it is made"),
        (f'{ITEM}action go(m: Mouse):\n  m.name = "Pip"', "a rule cannot set it"),
        ("action go(xs: list of int):\n  xs[1] = 2", "`xs` is a copy"),
        ("enum Skill: dodge,\n  brawl", "cannot go on after a comma"),
        (f"{SKILLS}  dodge, brawl, rifle: 25", "Give each value its own line"),
        (f"{SKILLS}  brawl, rifle: 25", "For either value, write `a or b:`"),
        ('test "t":\n  expect median(d7) == 4', "passes 50%"),
    ],
)
def test_a_message_says_what_is_really_wrong(cli, file, text, said):
    assert said in cli("check", file(f"{text}\n")).out


def test_the_table_says_how_to_write_any_record(cli, file):
    path = file(
        "record Square:\n  x: int\n  y: int\nkind Piece:\n  stat at = Square(1, 1)\n"
        "preset Knight is Piece\naction move(who: Piece, to: Square):\n  who.at = to\n"
    )
    run = cli("play", path, stdin="add knight\nmove knight 2 2\n")
    assert "any `Square(X, Y)`" in run.out + run.err
    run = cli("play", path, stdin="add knight\nmove knight Square(2, 2)\n")
    assert "-> Square(2, 2)" in run.out
