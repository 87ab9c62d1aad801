"""The published schemas are those of the models, and real output fits them."""

import json

import pytest
from jsonschema import Draft202012Validator

from rulewright import resources
from rulewright.models.publishing import publish, schema_files

PUBLISHED = {path.name: path.read_text(encoding="utf-8") for path in resources.SCHEMAS.iterdir()}


def validator(stem):
    return Draft202012Validator(json.loads(PUBLISHED[f"{stem}.schema.json"]))


def test_the_files_are_not_stale():
    assert schema_files() == PUBLISHED, "run `python -m rulewright.models`"


def test_each_is_a_valid_schema_that_the_manual_lists():
    manual = (resources.SCHEMAS.parent / "docs" / "commands.md").read_text(encoding="utf-8")
    for name, text in PUBLISHED.items():
        Draft202012Validator.check_schema(json.loads(text))
        assert f"schemas/{name}" in manual


def test_publishing_removes_only_schemas_without_a_model(tmp_path):
    for name in ("old.schema.json", "notes.txt"):
        (tmp_path / name).touch()
    publish(tmp_path)
    assert {path.name for path in tmp_path.iterdir()} == {"notes.txt", *PUBLISHED}


@pytest.mark.parametrize(
    "words",
    [
        ["roll", "4d6kh3 + {1d8!, 1d6}kh1 [fire]", "--seed", "1"],
        ["roll", "duel(Ada, Brute)", "-r", "lantern.rules", "--seed", "1"],
        ["roll", "[draw omens, push_luck(Ada)]", "-r", "lantern.rules", "--seed", "1"],
        ["roll", "check(Ada, might)", "-r", "lantern.rules", "--dice", "1,1,1,1"],
        ["odds", "2d6!"],
        ["odds", "d4", "d6 / 4"],
        ["odds", "check(Ada, might)", "-r", "lantern.rules", "--vary", "grit_max=0..1"],
        ["odds", "strike(Ada, Thug)", "-r", "lantern.rules", "--then", "Thug.strain"],
        ["simulate", "2d6", "-n", "50"],
        ["simulate", "d6 > 3", "d2", "-n", "1"],
        ["simulate", "duel(Ada, Brute)", "-r", "lantern.rules", "-n", "20", "--count", "round"],
        ["describe", "lantern-gritty.rules"],
        *(["describe", name] for name in resources.bundled_rulesets()),
    ],
    ids=" ".join,
)
def test_printed_documents_fit(cli, examples, monkeypatch, words):
    monkeypatch.chdir(examples)
    run = cli(*words, "--json")
    assert run.code == 0, run.err
    document = json.loads(run.out)
    validator(words[0]).validate(document)
    (document[0] if isinstance(document, list) else document)["surprise"] = 1
    assert not validator(words[0]).is_valid(document)


def test_the_bundled_list_fits(cli):
    listed = json.loads(cli("describe", "--json").out)
    assert all(entry["title"] for entry in listed if "/" not in entry["name"])
    validator("describe-bundled").validate(listed)


def test_problems_fit(cli, tmp_path):
    (tmp_path / "a.rules").write_text("option cap = 3\noption other = cpa\n")
    problems = json.loads(cli("check", tmp_path, "gone.rules", "--format", "json").out)
    assert len(problems) >= 2
    validator("check").validate(problems)


def test_sheet_files_fit(lantern):
    game = lantern.new_game()
    brute = game.add("Brute")
    game.do("wound", target=brute, amount=9)
    sheet, sheets = brute.sheet(), validator("sheets")
    for document in (sheet, [sheet], {"#": "Ours", "characters": [sheet]}):
        sheets.validate(document)
    for document in ([], {"has": "ward"}, {"characters": [sheet], "kind": "Hero"}):
        assert not sheets.is_valid(document)
