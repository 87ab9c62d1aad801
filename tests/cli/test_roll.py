import json

import pytest


@pytest.fixture(autouse=True)
def in_examples(monkeypatch, examples):
    monkeypatch.chdir(examples)


def test_shows_faces_and_dropped_dice(cli):
    assert cli("roll", "4d6kh3", "--dice", "6,1,4,3") == (
        0,
        "  4d6kh3 [6, (1), 4, 3] = 13\n13\n",
        "",
    )


def test_explains_bands_abilities_and_changes(cli):
    out = cli("roll", "check(Ada, might)", "-r", "lantern.rules", "--dice", "1,1,6,5").out
    for told in ("[1, 1]", "4 is miss", "second_wind", "grit: 1 -> 0", "[6, 5]"):
        assert told in out
    assert out.endswith("\nsuccess\n")


def test_json(cli):
    document = json.loads(cli("roll", "1d6 / 2", "--dice", "3", "--json").out)
    assert document["value"] == "3/2"
    assert [event["kind"] for event in document["events"]] == ["roll"]


def test_a_seed_repeats(cli):
    first = cli("roll", "20d100", "--seed", "-4")
    assert first == cli("roll", "20d100", "--seed", "-4") != cli("roll", "20d100", "--seed", "4")


@pytest.mark.parametrize(
    ("words", "value"),
    [
        (["-1d4", "--dice", "3"], "-3"),
        (["--dice", "3", "-d4+1"], "-2"),
        (["-(1d4)", "--dice", "3"], "-3"),
        (["--dice", "3", "-(roll 1d4)"], "-3"),
        (["--dice", "3", "-round(1d4 / 2)"], "-2"),
        (["-Ada.might", "-rlantern.rules"], "-2"),
        (["4dF", "--dice", "-1,-1,0,1"], "-1"),
        (["2dF", "--dice=−1,−1"], "-2"),
        (["2d6", "+", "3", "--dice", "1 2"], "6"),
        (["1d20", "-1", "--dice", "20"], "19"),
    ],
)
def test_minus_signs_and_unquoted_queries(cli, words, value):
    assert cli("roll", *words).out.splitlines()[-1] == value


def test_an_action_with_no_value_prints_only_what_happened(cli):
    words = ("roll", "wound(Brute, 2)", "-r", "lantern.rules")
    assert cli(*words).out.splitlines()[-1] == "  Brute's health: 6 -> 4"
    assert json.loads(cli(*words, "--json").out)["value"] is None


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        (["2d6", "--dice", "7,1"], 1, "7"),
        (["2d6", "--dice", "1"], 1, "more dice"),
        (["2d6", "--dice", "1,2,3"], 1, "not needed"),
        (["2d6", "--dice", "one"], 2, "whole numbers"),
        (["2d6", "-json"], 2, "-json"),
        (["2d6", "1d8"], 1, "<query>:1:"),
        (["train(new Ada(grit = 0))", "-r", "lantern.rules"], 1, "grit"),
        ([], 2, "QUERY"),
    ],
)
def test_mistakes(cli, words, code, said):
    run = cli("roll", *words)
    assert (run.code, run.out) == (code, "")
    assert said in run.err


@pytest.mark.parametrize("words", ["2d6 --dice 1 2", "--dice 1 2 3 3d6", "2d6 + 3 --dice 1, 2"])
def test_faces_with_spaces_are_pointed_out(cli, words):
    done = cli("roll", *words.split())
    assert done.code == 2
    assert "--dice takes its faces with commas" in done.err


def test_a_number_that_ends_the_query_is_no_face(cli):
    assert cli("roll", "2d6", "+", "3", "--dice", "1,2").out.endswith("\n6\n")
