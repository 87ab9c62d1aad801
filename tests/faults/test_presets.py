"""Varying and setting the fields of presets."""

import json

import pytest

import rulewright

RULES = """
enum Trait: might, wits

kind Fighter:
  stat attack = 1
  stat max_health = 10
  track health: 0..max_health = max_health
  stat skill[Trait] = 1

preset Orc is Fighter:
  skill[wits] = 2
preset Grunt is Orc
preset Chief is Orc:
  max_health = 30
preset Elf is Fighter:
  attack = 5

action horde(xs: list of Fighter) -> int:
  return sum([c.attack for c in all Fighter])

action summon(what: preset of Fighter) -> int:
  return (new what).attack + count(all Fighter) * 100

action ambush() -> int:
  return horde([new Grunt])
"""


@pytest.fixture
def path(tmp_path):
    (path := tmp_path / "game.rules").write_text(RULES)
    return path


@pytest.fixture
def values(cli, path):
    def ask(query, *flags, warns=None):
        run = cli("odds", query, "-r", path, "--json", *flags)
        assert run.code == 0, run.err
        assert warns in run.err if warns else not run.err
        cases = json.loads(run.out)
        cases = cases if isinstance(cases, list) else [cases]
        return [outcome["value"] for case in cases for outcome in case["outcomes"]]

    return ask


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("horde([new Orc, new Orc])", [2, 20]),
        ("summon(Orc)", [101, 110]),
        ("ambush()", [1, 10]),
        ("horde([Orc, new Orc])", [2, 11]),
    ],
)
def test_a_preset_that_is_only_copied_is_varied_itself(values, query, expected):
    assert values(query, "--vary", "Orc.attack=1,10") == expected
    assert values(query) == expected[:1]


def test_varying_a_field_brings_nobody_in_and_moves_nobody(values):
    assert values("horde([Elf])", "--vary", "Orc.attack=1", warns="makes no `Orc`") == [5]
    first = ("--then", "Elf.attack * 0 + Orc.attack * 0 + first(all Fighter).attack")
    assert values("1", *first, "--vary", "Orc.attack=1") == values("1", *first) == [5]


def test_what_started_from_a_varied_field_is_pointed_out(values):
    assert values("Orc.health", "--vary", "Orc.max_health=40", warns="--vary-preset") == [10]


@pytest.mark.parametrize("query", ["horde([Orc, Orc])", "count([Orc, Elf, Orc])"])
def test_an_entity_listed_twice_is_pointed_out(values, query):
    assert values(query, warns="`new Orc`")


@pytest.mark.parametrize("flag", ["--set", "--vary-preset"])
def test_a_starting_value_reaches_every_copy_and_what_depends_on_it(values, flag):
    query = "[Orc.health, (new Orc).health, Grunt.health, Chief.health, Elf.health]"
    assert values(query, flag, "Orc.max_health=40") == [[40, 40, 40, 30, 10]]
    skills = "[Grunt.skill[might], Grunt.skill[wits]]"
    assert values(skills, flag, "Orc.skill=7") == [[7, 7]]
    assert values(skills, flag, "Orc.skill[might]=4", flag, "Orc.skill=7") == [[4, 7]]
    assert values("Orc.health", flag, "Orc.max_health=roll d2") == [1, 2]


@pytest.mark.parametrize("flag", ["--set", "--vary-preset"])
def test_sheets_are_presets_too(values, tmp_path, flag):
    sheets = [{"name": "Ugg", "preset": "Grunt"}, {"name": "Big", "preset": "Chief"}]
    (file := tmp_path / "party.json").write_text(json.dumps(sheets))
    query = ("[Ugg.health, Big.health]", "--sheet", file, flag)
    assert values(*query, "Orc.max_health=40") == [[40, 30]]
    assert values(*query, "Big.max_health=40") == [[10, 40]]


@pytest.mark.parametrize("flag", ["--set", "--vary-preset"])
@pytest.mark.parametrize(
    ("setting", "said"),
    [
        ("Orcs.attack=1", "Did you mean `Orc`?"),
        ("Orc.atack=1", "Did you mean `attack`?"),
        ("Orc.skill[wit]=1", "Did you mean `wits`?"),
        ("Orc.attack=true", "is needed here"),
        ("Orc.health=11", "cannot start at 11"),
    ],
)
def test_a_wrong_setting_is_refused(cli, path, flag, setting, said):
    run = cli("odds", "Orc.health", "-r", path, flag, setting)
    assert run.code and said in run.err


@pytest.mark.parametrize("command", ["check", "test", "describe", "schema", "book -o book.html"])
def test_every_command_takes_a_presets_field(cli, path, monkeypatch, command):
    monkeypatch.chdir(path.parent)
    path.write_text(f'{RULES}\ntest "set":\n  expect Orc.health == 12\n')
    run = cli(*command.split(), path, "--set", "Orc.max_health=12")
    assert run.code == 0, run.out + run.err


def test_a_save_remembers_the_starting_values_that_were_set():
    def under(**settings):
        return rulewright.loads(RULES, options={f"Orc.{k}": v for k, v in settings.items()})

    save = under(max_health=12, skill=3).new_game().save()
    assert json.loads(save)["options"]["Orc.max_health"] == "12"
    assert not under(max_health=12, skill=3, attack=1).restore(save).losses
    for other in (under(skill=3), under(max_health=12), under(max_health=12, skill=3, attack=2)):
        with pytest.raises(rulewright.LossError, match=r"starting value Orc\."):
            other.restore(save)


def test_a_presets_field_goes_to_the_files_that_have_the_preset(cli, path):
    (path.parent / "other.rules").write_text("option cap = 1\n")
    assert cli("check", path.parent, "--set", "Orc.attack=2").code == 0
