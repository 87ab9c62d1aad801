import csv
import io
import json
from fractions import Fraction
from xml.etree import ElementTree

import pytest

LANTERN = ("-r", "lantern.rules")
DUEL = "duel(Ada, Brute)"


@pytest.fixture(autouse=True)
def in_examples(monkeypatch, examples):
    monkeypatch.chdir(examples)


@pytest.fixture
def table(cli):
    """The words of each line, without the bars."""

    def run(*words):
        code, out, err = cli("odds", *words)
        assert (code, err) == (0, "")
        return [" ".join(line.rstrip("█▏▎▍▌▋▊▉").split()) for line in out.splitlines()]

    return run


@pytest.fixture
def chances(cli):
    """Each case's outcomes."""

    def run(*words):
        found = json.loads(cli("odds", *words, "--json").out)
        return [
            {outcome["value"]: Fraction(outcome["probability"]) for outcome in case["outcomes"]}
            for case in (found if isinstance(found, list) else [found])
        ]

    return run


def test_chart(cli):
    assert cli("odds", "2d2").out.splitlines() == [
        "2d2",
        "      chance  at least",
        "  2   25.00%   100.00%  " + "█" * 18,
        "  3   50.00%    75.00%  " + "█" * 36,
        "  4   25.00%    25.00%  " + "█" * 18,
        "  mean 3",
        "  median 3, quartiles 2 and 3, standard deviation 0.7071",
    ]


def test_json_fields(cli):
    document = json.loads(cli("odds", "check(Brute, might)", *LANTERN, "--json").out)
    assert document["outcomes"][-1] == {"value": "success", "probability": "7/12"}
    assert (document["remainder"], document["refused"]) == ("0", "0")


def test_fractions_past_pythons_limit_on_digits(cli):
    sure, rare = json.loads(cli("odds", "5600d6 == 5600", "--json").out)["outcomes"]
    assert rare["probability"].startswith("1/")
    assert len(rare["probability"]) == 4360
    assert rare["probability"].endswith(f"{6**5600 % 10**9:09}")
    assert sure["value"] is False


def test_the_possible_never_looks_impossible_nor_the_unsure_sure(table):
    assert table("500d6 == 500")[2:] == ["false >99.99%", "true <0.01%"]


def test_a_long_chart_gathers_rows_and_loses_nothing(table):
    assert table("1d1000")[2:4] == ["1..20 2.00% 100.00%", "21..40 2.00% 98.00%"]
    lines = table("100d6")[2:-2]
    assert (lines[0][:5], lines[-1].split()[0][-5:]) == ("100..", "..600")
    assert len(lines) < 60
    assert sum(float(line.split()[1].strip("<%")) for line in lines) == pytest.approx(100, abs=0.1)
    assert table("(roll 6d6).dice")[-1].startswith("(402 others)")


def test_remainder_and_refusals_are_shown(table):
    assert table("1d6!")[-1].startswith("outcomes not followed")
    lines = table("strike(new Ada(health = 1d2 - 1), Thug)", *LANTERN)
    assert "(refused) 50.00%" in lines
    assert lines[-1] == "refused because: Ada is down"


def test_a_query_with_no_value(table, chances):
    assert table("wound(Ada, 1)", *LANTERN)[2] == "(done) 100.00%"
    assert "--then" in table("wound(Ada, 1)", *LANTERN)[3]
    assert chances("wound(Ada, 1)", *LANTERN) == [{None: 1}]


def test_queries_side_by_side(table):
    assert table("1d2", "-1d2+3", "2") == [
        "1d2 -1d2+3 2",
        "1 50.00% 50.00% -",
        "2 50.00% 50.00% 100.00%",
        "mean 1.50 1.50 2.00",
        "median quartiles standard deviation",
        "1d2 1 1 and 2 0.5",
        "-1d2+3 1 1 and 2 0.5",
        "2 2 2 and 2 0",
    ]
    assert table("1d4", "2", "--at-least")[2:5] == [
        "1 100.00% 100.00%",
        "2 75.00% 100.00%",
        "3 50.00% -",
    ]


def test_a_house_rule_compared(table):
    assert table("check(Brute, might)", *LANTERN, "-r", "lantern-gritty.rules")[1:] == [
        "lantern.rules lantern-gritty.rules change",
        "miss 8.33% 16.67% +8.33",
        "partial 33.33% 41.67% +8.33",
        "success 58.33% 41.67% -16.67",
    ]


@pytest.mark.parametrize(
    ("query", "vary", "written"),
    [
        ("2d6 + n", "n=-1..1", ["2d6 - 1", "2d6", "2d6 + 1"]),
        ("n * 2", "n=1 + 2,max(1, 4)", ["6", "8"]),
        ("(n)d6kh(n - 1)", "n=3..2", ["3d6kh2", "2d6kh1"]),
        ("pool", "pool=2d6,d[1,1,2]", ["2d6", "d[1,1,2]"]),
        ("check(Ada, trait)", "trait=Trait", ["check(Ada, might)", "check(Ada, wits)"]),
        ("check(Thug, wits, edge = edge)", "edge=1", ["check(Thug, wits, 1)"]),
        ("Thug.might + might", "might=3", ["4"]),
        ("strike(Thug, who)", "who=Brute", ["strike(Thug, Brute)"]),
        ("check(Ada, might)", "Ada.might=4", ["check(new Ada(might = 4), might)"]),
        ("maximum(Ada.grit)", "grit_max=1,5", ["1", "5"]),
        ("doom", "doom=2,4", ["2", "4"]),
    ],
)
def test_vary_is_like_writing_each_value(chances, query, vary, written):
    assert chances(query, *LANTERN, "--vary", vary) == chances(*written, *LANTERN)


def test_vary_tables(table):
    assert table("1d2 + n", "--vary", "n=0,1")[1:] == [
        "n mean 1 2 3",
        "0 1.50 50.00% 50.00% -",
        "1 2.50 - 50.00% 50.00%",
    ]
    assert table("1d20 + a >= b", "--vary", "a=0,5", "--vary", "b=10..12")[1:3] == [
        "b a=0 a=5",
        "10 55.00% 80.00%",
    ]
    assert table("(n)d6", "--vary", "n=1..9")[3] == "2 7.00 2 4 7 10 12"


def test_a_track_is_not_clamped_in_silence(table):
    lines = table("Ada.grit", *LANTERN, "--vary", "Ada.grit=3,4")
    assert lines[-2:] == ["4 - - 100.00%", "refused because: Ada.grit cannot be 4"]


def test_the_state_after_an_action(chances):
    (health,) = chances(DUEL, *LANTERN, "--then", "Brute.health")
    assert health[0] == chances(DUEL, *LANTERN)[0][True]
    assert chances("2d6", "--then", "result - result") == [{0: 1}]
    assert chances("weather", *LANTERN, "--then", "result") == chances("weather", *LANTERN)


def test_asking_does_not_change_who_joins_first(chances):
    asked = ("--then", "Brute == first(all Hero)", "--vary", "Brute.armour=1")
    assert chances("strike(Ada, Brute)", *LANTERN, *asked) == [{False: 1}]


def test_counting(chances, tmp_path):
    rules = tmp_path / "coins.rules"
    rules.write_text(
        "periods round\n"
        "action toss() -> bool:\n  return roll 1d2 == 1\n"
        "action until_heads():\n  while true:\n    during round:\n"
        "      if toss():\n        return\n"
        'rule groan:\n  trigger after toss when not result\n  effect:\n    say "oh"\n'
    )
    asked = ("--count", "round", "--count", "toss", "--count", "groan")
    rounds, tosses, groans = chances("until_heads()", "-r", rules, *asked)
    for n in range(1, 30):
        assert rounds[n] == tosses[n] == groans[n - 1] == Fraction(1, 2**n)


def test_a_cancelled_action_is_counted(chances):
    assert chances("wound(Ada, 1)", *LANTERN, "--count", "wound", "--count", "ward") == [{1: 1}] * 2


def test_json_names_each_case(cli):
    (case,) = json.loads(cli("odds", "n", "--vary", "n=1", "--then", "result", "--json").out)
    named = {"query": "n", "ruleset": None, "vary": {"n": "1"}, "then": "result", "count": None}
    assert named.items() <= case.items()


def test_csv(cli):
    assert cli("odds", "1d2 / 2 + n", "--vary", "n=-1", "--csv").out.splitlines() == [
        "query,ruleset,n,measure,value,probability,at_least",
        "1d2 / 2 + n,,-1,,-0.5,0.5,1",
        "1d2 / 2 + n,,-1,,0,0.5,0.5",
    ]


@pytest.mark.parametrize("text", ["=1+1", " +x", "-x", "@x", "1/2", "007"])
def test_text_stays_text_in_a_spreadsheet(cli, text):
    rows = list(csv.DictReader(io.StringIO(cli("odds", f'"{text}"', "-1d2", "--csv").out)))
    assert rows[0]["value"] == f"'{text}"
    assert (rows[1]["query"], rows[1]["value"]) == ("'-1d2", "-2")


def test_text_cannot_drive_the_terminal(cli, tmp_path):
    name = tmp_path / "a\x1b[2J.rules"
    name.write_text("constant c = 1")
    assert "a<U+001B>[2J" in cli("odds", "1d2", *LANTERN, "-r", name).out


@pytest.mark.parametrize(
    ("words", "label"),
    [
        (["2d6"], "16.7%"),
        (["3d6", "1d20", "--at-least"], "chance of at least"),
        (["(n)d6", "--vary", "n=1..9"], "mean"),
        (["1d20 > n", "--vary", "n=1,2,10"], "50.0%"),
        (["check(Ada, t)", *LANTERN, "--vary", "t=Trait"], "partial"),
        (["Ada.grit", *LANTERN, "--vary", "Ada.grit=8,9"], "Ada.grit"),
        (["wound(Ada, 1)", *LANTERN], "(done)"),
        ([f"1d200 * {10**400}"], "chance"),
        (['"<a>&"'], "<a>&"),
    ],
)
def test_plots(cli, tmp_path, words, label):
    plot = tmp_path / "plot.svg"
    assert cli("odds", *words, "--plot", plot) == cli("odds", *words)
    assert label in [text.text for text in ElementTree.parse(plot).findall(".//{*}text")]
    assert list(tmp_path.iterdir()) == [plot]


def test_a_failure_shows_what_was_done_and_spares_the_old_plot(cli, tmp_path):
    plot = tmp_path / "plot.svg"
    plot.write_text("old")
    run = cli("odds", "6 / n", "--vary", "n=2,0", "--plot", plot)
    assert (run.code, plot.read_text()) == (1, "old")
    assert "mean 3" in run.out
    assert "n=0" in run.err
    assert cli("odds", "6 / n", "--vary", "n=2,0", "--json").out == ""


def test_too_large_names_simulate(cli):
    run = cli("odds", "1d100 * 1d100", "--limit", "odds_states=100")
    assert run.code == 1
    assert "simulate" in run.err


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["2d6 + bonus", "--vary", "bonsu=1"], 1, "`bonus`"),
        (["2d6", "--vary", "n=1"], 1, "2d6 + n"),
        (["n", "--vary", "n=1-5"], 2, "1..5"),
        (["n", "--vary", "n"], 2, "NAME=1..5"),
        (["n", "--vary", "n=1,,2"], 2, "NAME=1..5"),
        (["n", "--vary", "n=1..999999999999"], 2, "1,000"),
        (["n + m", "--vary", "n=1..99", "--vary", "m=1..99"], 1, "9,801"),
        (["n", "--vary", "n=1", "--vary", "n=2"], 2, "twice"),
        (["1", *LANTERN, "--vary", "grit_max=true"], 1, "grit_max"),
        ([DUEL, *LANTERN, "--count", "rounds"], 1, "`round`"),
        ([DUEL, *LANTERN, "--then", "Ada.helth"], 1, "<--then>:1:5"),
        (["wound(Ada, 1)", *LANTERN, "--then", "result"], 1, "no value"),
        (["2d6", "--plot", "odds.png"], 2, ".svg"),
        (["2d6", "--plot", "nowhere/odds.svg"], 2, "folder"),
        (["2d6", "--csv", "--json"], 2, "--csv"),
    ],
)
def test_mistakes(cli, words, code, said):
    run = cli("odds", *words)
    assert (run.code, run.out) == (code, "")
    assert said in run.err


@pytest.mark.parametrize(
    "words",
    [
        ["count([1, 2] where it > 1)", "--vary", "it=5"],
        ["first([1, 2] sorted by it)", "--vary", "it=5"],
        ["n + sum([n for n in 1..2])", "--vary", "n=5"],
        ["1d2 + result", "--vary", "result=10", "--then", "result"],
    ],
)
def test_a_name_that_the_query_binds_is_not_varied(cli, words):
    done = cli("odds", *words)
    assert (done.code, done.out) == (1, "")
    assert "already has a meaning" in done.err


def test_csv_headings_differ(cli):
    lines = cli("odds", "value + result", "--vary", "value=1", "--vary", "result=2", "--csv").out
    assert lines.splitlines() == [
        "query,ruleset,value (varied),result,measure,value,probability,at_least",
        "value + result,,1,2,,3,1,1",
    ]


def test_csv_keeps_line_breaks_and_starts_no_formula_after_one(cli):
    assert ',"a\nb\n\'=1",1,' in cli("odds", r'"a\nb\n=1"', "--csv").out


@pytest.mark.parametrize(
    ("query", "name", "place"),
    [
        ("Bo.luck", "Guile", "Bo.Guile"),
        ("d6", "Guile", "Al.Guile"),
        ("Bo.skill[swim]", "swim", "Bo.skill[swim]"),
    ],
)
def test_a_varied_field_needs_its_owner(cli, tmp_path, query, name, place):
    (rules := tmp_path / "game.rules").write_text(
        "enum Skill: run, swim\nkind Hero:\n  stat Guile = 1\n  stat luck = 1\n"
        "  stat skill[Skill]: 0..4 = 0\npreset Al is Hero\npreset Bo is Hero\n"
    )
    assert f"Did you mean `{place}`?" in cli("odds", query, "-r", rules, f"--vary={name}=1..4").err


def test_records_go_by_names_that_tell_them_apart(cli, tmp_path):
    (rules := tmp_path / "game.rules").write_text(
        "record Item:\n  name: text\n  worth: int\nenum Who: al\nrecord Tag:\n  name: Who\n"
        'table loot on d3:\n  1: Item("Axe", 1)\n  2: Item("Gem", 2)\n  3: Item("Gem", 3)\n'
    )
    assert cli("roll", '[Item("Axe", 1)]', "-r", rules).out == "[Axe]\n"
    assert cli("roll", "Tag(al)", "-r", rules).out == "(name = al)\n"
    for flags in ([], ["--csv"]):
        out = cli("odds", "roll loot", "-r", rules, *flags).out
        assert "Axe" in out
        assert "worth = 1" not in out
        assert "(name = Gem, worth = 3)" in out
