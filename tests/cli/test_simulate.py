import csv
import io
import json

import pytest


def test_json_fields(cli):
    document = json.loads(cli("simulate", "1d2", "-n", "1e3", "--seed", "7", "--json").out)
    assert (document["runs"], document["seed"], document["refused"]) == (1000, 7, 0)
    assert [outcome["value"] for outcome in document["outcomes"]] == [1, 2]
    assert sum(outcome["count"] for outcome in document["outcomes"]) == 1000


def test_the_printed_seed_gives_the_table_again(cli):
    words = ("simulate", "1d20 + n > 10", "--vary", "n=0..2", "-n", "1,000")
    first = cli(*words).out
    seed = first.partition("seed ")[2].partition(";")[0]
    assert cli(*words, "--seed", seed, "--jobs", "1").out == first


def test_the_chart_has_margins(cli):
    lines = cli("simulate", "3", "-n", "100").out.splitlines()
    assert lines[2].split()[:4] == ["3", "100.00%", "3.70%", "100.00%"]
    assert lines[3] == "  mean 3 ± 0"


def test_questions_as_csv(cli, examples):
    words = ("duel(Ada, Thug)", "-r", examples / "lantern.rules", "--count", "round", "-n", "500")
    rows = list(csv.DictReader(io.StringIO(cli("simulate", *words, "--csv").out)))
    assert (rows[0]["measure"], rows[0]["value"]) == ("count of round", "1")
    assert sum(int(row["count"]) for row in rows) == 500
    assert all(float(r["low"]) < float(r["probability"]) < float(r["high"]) for r in rows)


def test_one_run_is_enough(cli):
    assert "mean 3\n" in cli("simulate", "3", "-n", "1").out


@pytest.mark.parametrize("flag", ["-n", "--jobs"])
@pytest.mark.parametrize("count", ["0", "-3", "1.5", "1,5", "many", "9" * 30])
def test_wrong_counts(cli, flag, count):
    assert cli("simulate", "2d6", flag, count).code == 2


def test_one_run_is_singular(cli):
    assert "  1 run, seed 1" in cli("simulate", "d6", "--runs", "1", "--seed", "1").out
