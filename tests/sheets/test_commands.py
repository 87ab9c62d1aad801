"""`--sheet`, and `check -r`."""

import json
import subprocess
import sys

import pytest


@pytest.fixture
def ask(cli, guild_path, write):
    def ask(query, *sheets, command="roll", more=()):
        flags = []
        for number, sheet in enumerate(sheets):
            flags += ["--sheet", write(f"{number}.json", json.dumps(sheet))]
        return cli(command, query, "-r", guild_path, "--json", *flags, *more)

    return ask


def value(run):
    assert run.code == 0, run.err
    return json.loads(run.out)["value"]


def test_characters_from_several_files_act_like_presets(ask):
    zoe = {"name": "Zoé", "might": 3, "has": ["second_wind"], "pack": [{"title": "rope"}]}
    bob = {"name": "Big Bob", "preset": "Veteran", "skill": {"climb": 2}, "strain": [3]}
    query = (
        '"{Zoé.guard} {Zoé has second_wind} {Zoé.pack[1].weight} {Big_Bob.wits} {Big_Bob has ward}"'
    )
    assert value(ask(query, zoe, [bob])) == "10 true 1 4 true"
    query = "[Big_Bob.skill[climb], Big_Bob.skill[haggle], sum(Big_Bob.strain.free)]"
    assert value(ask(query, bob)) == [2, 3, 3]


def test_current_values_stay_apart_from_starting_ones(ask):
    current = {"health": 2, "strain": {"free": [1], "ticked": [2]}}
    sheet = {"name": "A", "kind": "Hero", "health": 5, "current": current}
    assert value(ask("[A.health, initial(A.health), sum(A.strain.ticked)]", sheet)) == [2, 5, 2]


def test_odds_and_simulate_take_sheets(ask):
    sheet = {"name": "A", "weapon": "2d6"}
    odds = json.loads(ask("roll A.weapon == 7", sheet, command="odds").out)
    assert {"value": True, "probability": "1/6"} in odds["outcomes"]
    runs = json.loads(ask("roll A.weapon", sheet, command="simulate", more=["--seed", 1]).out)
    assert [outcome["value"] for outcome in runs["outcomes"]] == list(range(2, 13))


def test_a_sheets_field_can_be_varied(ask):
    run = ask("A.guard", {"name": "A", "might": 4}, command="odds", more=["--vary", "A.might=1..2"])
    assert [case["mean"] for case in json.loads(run.out)] == ["8", "9"]


@pytest.mark.parametrize(
    ("name", "spelt"),
    [
        ("Jean-Luc d'Arc", "Jean_Luc_d_Arc"),
        ("अर्जुन", "अर्जुन"),
        ("Thug #2", "Thug__2"),
        ("3 Eyes", "_3_Eyes"),
        ("D20", "_D20"),
        ("none", "_none"),
        ("self", "_self"),
        ("✅", "_"),
    ],
)
def test_any_name_has_a_spelling(ask, guild, name, spelt):
    assert guild.new_game().add({"name": name, "wits": 4}).spelling == spelt
    assert value(ask(f"{spelt}.wits", {"name": name, "wits": 4})) == 4


def test_a_character_replaces_the_preset_of_its_name(ask):
    sheets = [{"name": "Ada", "preset": "Ada", "wits": 3}, {"name": "Twin", "preset": "Ada"}]
    run = ask("[Ada.might, Ada.wits, Twin.wits]", sheets)
    assert value(run) == [2, 3, 1]
    assert "takes the place of the ruleset's own preset" in run.err


@pytest.mark.parametrize("name", ["wound", "scout", "Hero"])
def test_another_declared_name_is_left_alone(ask, name):
    run = ask(f"{name}_.wits", {"name": name, "wits": 3})
    assert value(run) == 3
    assert f"write `{name}_`" in run.err


def test_two_characters_with_one_spelling_are_refused(ask):
    run = ask("1", {"name": "A B", "wits": 1}, {"name": "A-B", "wits": 1})
    assert (run.code, run.out) == (1, "")
    assert "1.json:1:10: error[duplicate-name]" in run.err


def test_a_faulty_sheet_stops_the_command(ask):
    run = ask("1", {"might": 9})
    assert run.code == 1 and "0.json:1:11: error[sheet-range]" in run.err


def test_flags_that_need_others(cli):
    assert "needs a ruleset" in cli("roll", "1", "--sheet", "a.json").err
    assert cli("roll", "1", "--kind", "Hero").code == 2


def test_check_reads_sheets(cli, guild_path, write):
    path = write("a.csv", "name,health\nA,99")
    run = cli("check", "-r", guild_path, path, "--kind", "Hero", "--format", "json")
    (problem,) = json.loads(run.out)
    assert (run.code, problem["line"], problem["column"]) == (1, 2, 3)


def test_a_folder_may_hold_the_schema_of_its_sheets(cli, guild_path, write):
    write("hero.schema.json", cli("schema", guild_path, "Hero").out)
    write("a.json", '{"$schema": "hero.schema.json", "wits": 2}')
    assert cli("check", "--strict", "-r", guild_path, ".").code == 0


def test_plain_dice_import_nothing_of_sheets():
    script = (
        "import sys; from rulewright.cli import main; main(['roll', '2d6']);"
        "print([m for m in sys.modules if 'sheet' in m or m in ('jsonschema', 'pydantic')])"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert run.stdout.splitlines()[-1] == "[]"
