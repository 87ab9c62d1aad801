from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright.lints.grids import Grid

HERO = "kind Hero:\n  stat might: 0..5\n  stat wits: 0..5\n"


def rows(heading, *patterns):
    named = "label{}" if heading.startswith("bands") else "{}"
    return f"{heading}:\n" + "".join(f"  {p}: {named.format(n)}\n" for n, p in enumerate(patterns))


@pytest.mark.parametrize(
    ("table", "severity", "missing"),
    [
        (rows("bands B", "6 or less", "8..9", "13 or more"), "error", "7, 10..12"),
        (rows("bands B", "10 or more", "1..5"), "error", "6..9"),
        (rows("bands B", "1", "3", "5"), "error", "2, 4"),
        (rows("bands B", "1..1000000000", "2000000000 or more"), "error", "1000000001..1999999999"),
        (rows("table t(n: int)", "-1 or less", "1..2"), "error", "0"),
        (rows("table t(n: int)", "1", "2", "4"), "warning", "3"),
        (rows("table t(e: E)", "a", "c"), "error", "b"),
        (rows("table t(b: bool)", "true"), "error", "false"),
        (rows("table t(e: E, b: bool)", "a..c, true", "a, false"), "error", "(b..c, false)"),
        (rows("table t(n: int, b: bool)", "1..4, true", "1..2, false"), "warning", "(3..4, false)"),
        (rows("table t on 2d6", "3..6", "8..11"), "error", "2, 7, 12, which `2d6` can roll"),
        (rows("table t on d1000000000", "1..5"), "error", "6..1000000000"),
        (rows("table t on 4d6kh3", "4..18"), "error", "3,"),
        (rows("table t on d6 * 10 + d2", "11..42", "61..62"), "error", "51..52,"),
        (rows("table t on d6!", "1..6"), "error", "7 or more"),
        (rows("table t on 2d6!", "2..12"), "error", "13"),
        (rows("table t on 40d6kh20", "20..119"), "error", "120"),
        ("option top = 5\n" + rows("bands B", "top or less", "7 or more"), "error", "6"),
    ],
)
def test_a_gap_names_the_missing_values(problems, table, severity, missing):
    [gap] = problems("enum E: a, b, c", table)
    assert (gap.code, gap.severity) == ("gap", severity)
    assert f"covers {missing}" in gap.message


@pytest.mark.parametrize(
    "table",
    [
        rows("bands B", "1..3", "7..9", "otherwise"),
        rows("table t(sides: int)", "4", "6", "8", "10", "12"),
        rows("table t(name: text)", '"axe"', '"bow"'),
        rows("table t(n: number)", "0..0.5", "0.75..1"),
        rows("table t on d6 * 10 + d6", *(f"{n}1..{n}6" for n in range(1, 7))),
        rows("table t on 2 * d3", "2", "4", "6"),
        rows("table t on d6!", "1..5", "7 or more"),
        rows("table t on 4dF", "-4..-1", "0", "1..4"),
        rows("table t(n: int, b: bool)", "20, true", "1..20, true", "1..20, false"),
    ],
)
def test_sound_tables_raise_no_alarm(codes, table):
    assert codes(table) == []


@pytest.mark.parametrize(
    ("table", "severity", "shared"),
    [
        (rows("bands B", "8 or less", "7..9"), "error", "7..8"),
        (rows("bands B", "1 or more", "7..9"), "error", "7..9"),
        (rows("bands B", "20", "1 or more"), "warning", "20"),
        (rows("table t(name: text)", '"axe"', '"axe"'), "error", '"axe"'),
        (rows("table t(n: number)", "0..0.5", "0.5..1"), "error", "1/2"),
        (rows("table t(b: bool)", "true", "false", "true"), "error", "true"),
        (rows("table t(m: int, n: int)", "1..2, 1", "2..3, 1"), "warning", "(2, 1)"),
    ],
)
def test_an_overlap_names_the_shared_values(problems, table, severity, shared):
    [overlap] = problems(table)
    assert (overlap.code, overlap.severity) == ("overlap", severity)
    assert overlap.message.endswith(f"both cover {shared}")


def test_a_backwards_row_is_not_also_a_gap(codes):
    assert codes(rows("bands B", "6 or less", "9..7", "10 or more")) == ["empty-range"]


def test_a_row_is_reached_by_its_dice_or_by_a_bonus(problems, codes):
    table = rows("table t on d6", "1..6", "7 or more")
    [row] = problems(table, "action look() -> int:\n  return roll t")
    assert (row.code, row.span.text) == ("unreachable", "7 or more: 1")
    assert codes(table, "action look() -> int:\n  return roll t + 1") == []
    assert codes(table, "action look(luck: int) -> int:\n  return roll t + luck") == []
    assert codes(rows("table t on 2 * d2", "2", "3", "4")) == ["unreachable"]


def test_a_bonus_can_push_a_roll_off_its_table(codes):
    look = "action look() -> int:\n  return roll t + 1"
    assert codes(rows("table t on d6", "1..3", "4..6"), look) == ["uncovered-roll"]


def check(*lines):
    return "action check(hero: Hero, n: int) -> B:\n" + "".join(f"  {x}\n" for x in lines)


@pytest.mark.parametrize(
    ("rules", "highest"),
    [
        (check("return B(roll 2d6 + hero.might)"), 17),
        (check("let total = roll 2d6", "return B(total + 2 * hero.might)"), 22),
        (check("return B(roll 2d6 - hero.might)"), 12),
        (check("return B(min(n, 9))"), 9),
        (check("return B(floor((roll d20) / 3))"), 6),
        (check("return B(roll (d8 if n > 0 else d4))"), 8),
        (check("return B(count((roll 5d6).dice where it == 6))"), 5),
        (check("return B(roll (hero.might)d6)"), 30),
        (check("return B(roll {d8, d6}kh1)"), 8),
        ("function f() -> dice:\n  return 3d6kh2\n" + check("return B(roll f())"), 12),
        ("ability big:\n  modifies might by 2\n" + check("return B(hero.might)"), 7),
        ("ability big:\n  modifies might to 9\n" + check("return B(hero.might)"), 9),
    ],
)
def test_a_band_is_unreachable_just_past_the_highest_roll(codes, rules, highest):
    def bands(top):
        return rows("bands B", f"{top - 1} or less", f"{top} or more")

    assert codes(HERO, rules, bands(highest)) == []
    assert codes(HERO, rules, bands(highest + 1)) == ["unreachable"]


@pytest.mark.parametrize(
    "rules",
    [
        check("return B(roll 2d6 + n)"),
        check("return B(roll 2d6!)"),
        check("return B(roll {d8!, d6!}kh1)"),
        check("return B(roll 2d6) + 1"),
        check("if n > 0:", "  return label1", "return B(roll 2d6)"),
        check("let total = 0", "repeat n times:", "  total += roll d6", "return B(total)"),
        check("if n < 0:", "  n = 0", "return B(n)"),
        "ability big:\n  stacks\n  modifies might by 1\n" + check("return B(hero.might)"),
        "action base() -> int:\n  return 1\n"
        "rule r:\n  trigger after base\n  effect:\n    result = 99\n" + check("return B(base())"),
        'test "only":\n  expect B(1) == label0',
    ],
)
def test_a_band_that_may_be_reached_raises_no_alarm(codes, rules):
    assert codes(HERO, rules, rows("bands B", "49 or less", "50 or more")) == []


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        (check("return B(hero.might + 3)"), ["uncovered-roll"]),
        (check("return B(roll d6!)"), ["uncovered-roll"]),
        (check("return B(hero.might - 1)"), ["uncovered-roll"]),
        (check("return B(clamp(n, 0, 7))"), []),
        (check("return B(n)"), []),
        (check("let t = roll d8", "return B(t - floor(t / 2))"), []),
        ("  track hp: 0..might\n" + check("return B(hero.might - hero.hp)"), []),
        (check("let t = roll d20", "if t > 7:", "  return label0", "return B(t)"), []),
        (check("require hero.might < 5", "return B(hero.might + 3)"), []),
        ("  require might + wits <= 7\n" + check("return B(hero.might + hero.wits)"), []),
    ],
)
def test_a_roll_is_uncovered_only_where_it_surely_can_be(codes, rules, expected):
    assert codes(HERO + rules, rows("bands B", "0..3", "4..7")) == expected


stretches = st.tuples(st.integers(0, 5), st.integers(0, 5)).map(sorted).map(tuple)


@given(st.lists(st.tuples(stretches, stretches), max_size=6))
@settings(derandomize=True, deadline=None, max_examples=100)
def test_the_sweep_agrees_with_trying_every_value(boxes):
    swept = [
        (point, found)
        for cell, found in Grid(boxes, [[(1, 4)], [(0, 1), (3, 5)]]).cells()
        for point in product(*(range(low, high + 1) for low, high in cell))
    ]
    assert sorted(swept) == [
        ((x, y), [n for n, (a, b) in enumerate(boxes) if a[0] <= x <= a[1] and b[0] <= y <= b[1]])
        for x, y in product(range(1, 5), (0, 1, 3, 4, 5))
    ]


def test_the_sweep_stops_where_all_rows_overlap():
    grid = Grid([((n, 10_000 + n),) for n in range(5_000)], [[(0, 20_000)]])
    assert sum(len(found) for _, found in grid.cells()) < 100 * 5_000
    assert not grid.finished
