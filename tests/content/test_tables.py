"""Tables from files, as books and wikis print them."""

from fractions import Fraction as F

import pytest

ABC = {"A": F(1, 2), "B": F(1, 3), "C": F(1, 6)}
EVEN = dict.fromkeys("ABC", F(1, 3))
PERCENT = {"A": F(1, 20), "B": F(9, 10), "C": F(1, 20)}


def piped(*rows):
    head, *body = (f"| {row} |" for row in rows)
    return "\n".join([head, "|" + "---|" * (head.count("|") - 1), *body, ""])


@pytest.mark.parametrize(
    ("dice", "name", "text", "odds"),
    [
        ("on d100", "t.md", piped("d100 | Omen", "01-05 | A", "06—95 | B", "96–00 | C"), PERCENT),
        ("", "t.md", piped("D% | Omen", "01 - 05 | A", "6 to 95 | B", "96+ | C"), PERCENT),
        ("", "t.md", piped("d100 | Omen", "00-04 | A", "05-94 | B", "95-99 | C"), PERCENT),
        ("", "t.md", piped("d10 | x", "1-9 | A", "0 | B"), {"A": F(9, 10), "B": F(1, 10)}),
        ("", "t.md", piped("Roll (2d6) | x", "6- | A", "7+ | B"), {"A": F(5, 12), "B": F(7, 12)}),
        ("on d66", "t.md", piped("d66 | x", "11-36 | A", "41-56 | B", "61-66 | C"), ABC),
        ("", "t.md", piped("Roll | x", "11-36 | A", "41-56 | B", "61-66 | C"), ABC),
        ("on d66", "t.md", piped("d66 | x", "1-33 | A", "34-55 | B", "56-66 | C"), ABC),
        ("", "t.md", piped("d6 | x", "1, 3, 5 | A", "2 or 4 | B", "otherwise | C"), ABC),
        ("", "t.md", piped("Omen | Weight", "A | 3", "B | 2", "C | 1", "D | 0"), ABC),
        ("on d12", "t.md", piped("Weight | Omen", "3 | A", "2 | B", "1 | C"), ABC),
        ("", "t.csv", "Chance;Omen\n5%;A\n90 %;B\n5%;C\n", PERCENT),
        ("", "t.csv", "Omen;Weight\nA;1,5\nB;1\nC;0,5\n", ABC),
        ("", "t.md", piped("Sign", "A", "B", "C"), EVEN),
        ("on 2d2", "t.md", piped("Sign", "A", "B", "A"), {"A": F(1, 2), "B": F(1, 2)}),
        ("", "t.md", piped("d6 | x | d6 | x", "1-2 | A | 4-5 | B", "3 | A | 6 | C"), ABC),
        ("", "t.csv", "1-3,A,,6,C\n4-5,B,,,\n", ABC),
        (
            "",
            "t.md",
            piped("**d6** | x", "**1–3** | **A**", "_4-5_ | [B](b.md)", "6 | [[c|C]]"),
            ABC,
        ),
        ("", "t.md", piped(" | ", "1-3 | A", "4-5 | B", "6 | C"), ABC),
        (
            "",
            "t.md",
            piped("d6 | x | Chance", "1-3 | A | 50%", "4-5 | B | 33%", "6 | C | 17%"),
            ABC,
        ),
        ("", "t.md", "> d6 | x\n> --|--\n> 1-3 | A\n> 4-5 | B\n> 6 | C\n", ABC),
        ("", "t.md", "d6 | x\n1-3 | A\n4-5 | B\n6 | C\n", ABC),
        (
            "",
            "t.md",
            "---\ntitle: x\n---\nRoll at dusk.\n\n1. A\n2. B\n\n3. C\n\n---\nEnd.\n",
            EVEN,
        ),
        ("", "t.md", "1. A\n1. B\n1. C\n", EVEN),
        ("", "t.md", "- A\n- B\n- C\n", EVEN),
        ("", "t.md", "- **1-3:** A\n- **4-5:** B\n- **6:** C\n", ABC),
        ("", "t.txt", "OMENS\nd100 Omen\n01-05 A\n06-95 B\n96-00 C\n", PERCENT),
        ("", "t.txt", "1-3) A\n4-5) B\n  6) C\n", ABC),
        ("", "t.txt", "1. A for\n10 days\n2. B\n", {"A for 10 days": F(1, 2), "B": F(1, 2)}),
        ("", "t.txt", "A\nB\nC\n", EVEN),
        ("", "t.txt", "d6\tx\n1-3\tA\n4-5\tB\n6\tC\n".encode("utf-16"), ABC),
        ("", "t.csv", "Omens of the deep,\n,\nd6,x\n1-3,A\nd6,x\n4-5,B\n# rare\n6,C\n", ABC),
        ("", "t.csv", "Omen\nA\nB\nC\n", EVEN),
        ("on d3", "t.csv", "A\nB\nC\n", EVEN),
        ("on d3", "t.csv", "Sign\nA\nB\nC\n", EVEN),
        ("", "t.json", '["A", "B", "C"]', EVEN),
        ("", "t.toml", '"1-3" = "A"\n"4-5" = "B"\n6 = "C"\n', ABC),
        ("", "t.csv", "d2,Gold\n1,-5\n2,+10\n", {-5: F(1, 2), 10: F(1, 2)}),
    ],
)
def test_a_table_has_the_odds_that_its_file_shows(folder, dice, name, text, odds):
    rules = f'table omen {dice} from "{name}"\n'
    assert folder.problems(rules, {name: text}) == []
    assert folder.load(rules, {}).odds("roll omen").outcomes == odds


BOOK = """# The wilds

- A note.
- Another.

## Weather (d2)
1. Rain
2. Sun

## Gems
| d2 | Gem | Worth |
|----|-----|------:|
| 1  | Opal | 10 |
| 2  | Ruby | 50 |

## Giant's loot
| d2 | Loot |
|---|---|
| 1 | {1d4} coins in {weather} |
| 2 | Roll on the Weather table |

```
1. Not a table
2. Nor this
```
"""


def test_a_table_is_picked_by_its_heading_and_a_result_by_its_column(folder):
    rules = folder.load(
        'record Gem:\n  gem: text\n  value "Worth": int\n'
        'table sky from "book.md#weather"\n'
        'table weather from "book.md"\n'
        'table worth from "book.md#Gems" column "worth"\n'
        'table gem -> Gem from "book.md#Gems"\n',
        {"book.md": BOOK},
    )
    assert set(rules.odds("roll sky").outcomes) == {"Rain", "Sun"}
    assert rules.roll("[weather(2), gem(2).gem]").value == ["Sun", "Ruby"]
    assert rules.roll("worth(1) + gem(2).value").value == 60


def test_use_declares_every_table_of_a_file(folder):
    assert folder.problems('use "book.md"\n', {"book.md": BOOK}) == []
    rules = folder.load('use "book.md"\n', {})
    tables = {table["name"]: table["label"] for table in rules.describe()["tables"]}
    assert list(tables) == ["weather", "gems_gem", "gems_worth", "giants_loot"]
    assert tables["giants_loot"] == "Giant's loot"
    odds = rules.odds("roll giants_loot").outcomes
    assert (odds["3 coins in Rain"], odds["Sun"], len(odds)) == (F(1, 16), F(1, 4), 10)


def test_use_names_a_table_after_its_heading_or_its_caption(folder):
    text = "## Table 4-2: Trinkets (d2)\n1. Key\n2. Cup\n\n**Moods (2d2)**\n\n2-3. Wary\n4. Kind\n"
    tables = folder.load('use "t.md"\n', {"t.md": text}).describe()["tables"]
    assert [(t["name"], t["dice"]["text"]) for t in tables] == [
        ("trinkets", "d2"),
        ("moods", "2d2"),
    ]


def test_a_sheet_may_hold_tables_below_and_beside_each_other(folder):
    text = (
        "Sky,,,,\nd2,Sign,,d3,Wind\n1,A,,1,N\n2,B,,2,S\n,,,3,E\n\nSea,,,,\nd4,Sign,,,\n1-4,C,,,\n"
    )
    rules = folder.load(
        'table wind from "t.csv#Sky" column "Wind"\ntable sky from "t.csv" column "Sign"\n'
        'table sea from "t.csv"\n',
        {"t.csv": text},
    )
    assert rules.odds("roll wind").outcomes == dict.fromkeys("NSE", F(1, 3))
    assert rules.odds("roll sky").outcomes == dict.fromkeys("AB", F(1, 2))
    assert rules.odds("roll sea").outcomes == {"C": 1}


def test_dice_in_a_text_are_rolled_where_they_are_marked_or_asked_for(folder):
    rules = folder.load(
        'table plain from "t.md"\ntable rolled from "t.md" rolling dice\n',
        {"t.md": "1. 1d2 x 10 rats, [[d1+1]] bats and {nobody}\n2. B\n"},
    )
    assert rules.roll("plain(1)").value == "1d2 x 10 rats, 2 bats and {nobody}"
    assert set(rules.odds("rolled(1)").outcomes) == {
        f"{n} rats, 2 bats and {{nobody}}" for n in (10, 20)
    }


def test_tables_with_keys_are_read_down_or_across(folder):
    rules = folder.load(
        'enum Skill: climb "Climbing", swim, lore\n'
        'table fee(skill: Skill) from "fees.csv"\n'
        'table across(level: int, skill: Skill) -> dice from "across.md"\n'
        'table down(level: int, skill: Skill) from "down.csv"\n',
        {
            "fees.csv": "Skill,Fee\nClimbing or swim,1\nLORE,3\n",
            "across.md": piped("Level | Climbing | Swim, lore", "1-2 | d4 | d6", "3+ | d8 | 2d6+1"),
            "down.csv": "Skill,Level,Word\nclimb,1,low\notherwise,2+,high\n",
        },
    )
    assert rules.roll("[fee(climb), fee(swim), fee(lore)]").value == [1, 1, 3]
    assert rules.odds("roll across(9, lore)").mean == 8
    assert rules.roll("[down(1, climb), down(2, lore)]").value == ["low", "high"]


@pytest.mark.parametrize(
    ("words", "odds"),
    [
        ("Roll again", {"A": F(2, 3), "B": F(1, 3)}),
        ("Reroll, ignoring this result.", {"A": F(2, 3), "B": F(1, 3)}),
        (
            "**Roll twice**, ignoring duplicates",
            {"A": F(1, 2), "B": F(1, 4), "AB": F(1, 6), "BA": F(1, 12)},
        ),
        (
            "Roll two more times on this table, rerolling any 4",
            {
                "A": F(1, 2),
                "B": F(1, 4),
                "AA": F(1, 9),
                "AB": F(1, 18),
                "BA": F(1, 18),
                "BB": F(1, 36),
            },
        ),
    ],
)
def test_a_row_rolls_again(folder, words, odds):
    rules, text = 'table t from "t.md"\n', piped("d4 | x", "1-2 | A", "3 | B", f"4 | {words}")
    assert folder.problems(rules, {"t.md": text}) == []
    outcomes = folder.load(rules, {}).odds("roll t").outcomes
    assert {"".join(results): chance for results, chance in outcomes.items()} == odds


def test_a_second_roll_that_is_not_understood_is_a_text_with_a_warning(folder):
    text = "1. Roll twice and take the worse\n2. Roll a Strength save\n3. Roll on Gems\n"
    found = folder.problems('table t from "t.md"\n', {"t.md": text})
    assert [problem[1:3] for problem in found] == [(1, "content-skipped"), (3, "content-skipped")]
    assert folder.problems('table t from "t.md"  # allow: content-skipped\n', {}) == []


def test_every_mistake_is_reported_at_its_cell(folder):
    text = "d8,Gold\n1,5\n02-Mar,x\n4,\n5,1,5\n,7\n"
    found = folder.diagnostics('table t -> int from "t.csv"\n', {"t.csv": text})
    assert [(p.line, p.span.text) for p in found] == [
        *((3, "02-Mar"), (3, "x"), (4, "4"), (5, "5"), (6, "7")),
    ]
    assert all(problem.hint for problem in found)
    assert "date" in found[0].hint


def test_gaps_and_overlaps_are_reported_in_the_file(folder):
    text = piped("d10 | x", "1-3 | A", "3-5 | B", "7-10 | C", "11 | D")
    found = folder.problems('table t from "t.md"\n', {"t.md": text})
    assert [problem[:3] for problem in found] == [
        *(("t.md", 4, "overlap"), ("t.md", 5, "gap"), ("t.md", 6, "unreachable")),
    ]


@pytest.mark.parametrize(
    ("declared", "text", "words"),
    [
        ('t from "t.md"', BOOK, "holds 3 tables"),
        ('t from "t.md#Gem stones"', BOOK, "no table under"),
        ('t from "t.md#Gems"', BOOK, "2 columns of results"),
        ('t from "t.md#Gems" column "Price"', BOOK, "no columns called"),
        ('t from "t.md"', "", "holds no table"),
        ('t from "t.md"', piped("d6 | x"), "has no rows"),
        ('t from "t.md"', piped("Roll | x", "2-6 | A", "7-12 | B"), "which dice"),
        ('t on d6 from "t.md"', "- A\n- B\n", "2 rows, and `d6` has 6"),
        ('t on 2d6 from "t.md"', piped("Weight | x", "1 | A", "1 | B"), "cannot be rolled on"),
        ('t on 2d6kh1 from "t.md"', piped("Weight | x", "1 | A", "1 | B"), "cannot be rolled on"),
        ('t from "t.csv"', "```csv\nd1,x\n1,A\n```\n", "Markdown fence"),
        ('t on d6+d4 from "t.md"', piped("Weight | x", "1 | A", "1 | B"), "cannot be rolled on"),
        ('t from "t.md"', piped("d1 | x", "1 | A | B"), "no header"),
        ('t -> text from "t.md"', "1. A\n2. Roll twice\n", "several results"),
        ('t(a: int, b: bool) from "t.md"', piped("Level", "1"), "has no results"),
        ('t from "t.csv"', "Sign\nA\nB\n", "could be a header"),
    ],
)
def test_what_is_unclear_is_refused(folder, declared, text, words):
    [problem] = folder.diagnostics(f"table {declared}\n", {"t.md": text, "t.csv": text})
    assert words in problem.message
    assert problem.hint
