import pytest

import rulewright

RULES = """
enum Skill: climb, swim

record Blade:
  name: text
  die: dice

constant blades = [Blade("Knife", d4), Blade("Sword", d8)]

kind Hero:
  stat skill[Skill] = 1
  stat guard = 4

preset Ada is Hero

preset Orc is Hero:
  guard = 6

constant foes = [Ada, Orc]

function _hits(target: Hero, bonus: int = 0) -> bool:
  return roll d6 + bonus >= target.guard

action rest(who: Hero):
  say who
"""


def cases(line):
    rules = rulewright.loads(f'{RULES}chart "T": {line}')
    [chart] = rules.charts()
    return {case.label: str(rules.odds(case.query).mean) for case in chart.cases}


@pytest.mark.parametrize(
    ("line", "means"),
    [
        ("2d6", {"T": "7"}),
        ("_hits(foe) for foe in [Ada, new Orc]", {"Ada": "1/2", "new Orc": "1/6"}),
        ("_hits(new foe) for foe in foes", {"Ada": "1/2", "Orc": "1/6"}),
        ("roll blade.die for blade in blades", {"Knife": "5/2", "Sword": "9/2"}),
        ("Ada.skill[skill] for skill in Skill", {"climb": "1", "swim": "1"}),
        ("_hits(Orc, bonus = bonus) for bonus in -1..1", {"-1": "0", "0": "1/6", "1": "1/3"}),
        ("2 * n for n in [1 + 1, 1/2]", {"1 + 1": "4", "1/2": "1"}),
        ("(a)d4 + b for a in 1..2 for b in a..2", {"1, 1": "7/2", "1, 2": "9/2", "2, 2": "7"}),
        ("d6 given result > n for n in 4..5", {"4": "11/2", "5": "6"}),
        ("d6 for n in 4..5 given result > n", {"4": "11/2", "5": "6"}),
        ("\n  max(n,  # the least\n    d2) for n in [2]", {"2": "2"}),
        ('"{word}!" == "b!" for word in ["a", "b"]', {"a": "0", "b": "1"}),
        ("(d4 + 1) * (n) for n in [2]", {"2": "7"}),
    ],
)
def test_each_case_is_a_query(line, means):
    assert cases(line) == means


def test_what_a_chart_names_is_used(cli):
    text = 'action a:\n  say 1\nconstant n = 2\nchart "T": d6 + n\n'
    assert cli("check", "-", "--strict", stdin=text).code == 0


def test_house_rules_override_charts_and_may_leave_them_behind(tmp_path):
    base = RULES + 'chart "Hits": _hits(Ada)\n## Plain.\nchart "Die": d6\nchart "Other": d4\n'
    (tmp_path / "base.rules").write_text(base, encoding="utf-8")
    (tmp_path / "house.rules").write_text(
        'use "base.rules"\noverride chart "Other": d8\n'
        "override function _hits(target: int) -> bool:\n  return true\n",
        encoding="utf-8",
    )
    rules = rulewright.load(tmp_path / "house.rules")
    hits, die, other = rules.charts()
    assert not hits.cases
    assert "does not fit" in hits.error
    assert (die.documentation, other.cases[0].query) == ("Plain.", "d8")
    assert rules.describe()["charts"][2]["text"] == "d8"
    assert rules.describe()["charts"][2]["name"] == "Other"


def test_a_chart_that_is_too_large_stops_no_other(cli, tmp_path):
    path = tmp_path / "game.rules"
    path.write_text(
        'chart "Wide": d6 + n for n in 1..5000\nchart "Vast": count(1..(roll d2) * 99999999)\n'
        'chart "Small": d6 >= n for n in 2..3\n',
        encoding="utf-8",
    )
    result = cli("charts", str(path))
    assert (result.code, result.out.count("not drawn")) == (1, 2)
    assert "83.33%" in result.out
    assert cli("charts", str(path), "small").code == 0
    assert "more than 1,000 cases" in cli("check", str(path)).out


def test_cases_go_by_their_labels_in_a_language(cli, tmp_path):
    path = tmp_path / "game.rules"
    path.write_text(
        'enum Trait: might "Force", wits "Esprit"\nkind Hero:\n  stat might = 1\n  stat wits = 2\n'
        'preset Knight "Chevalier" is Hero\npreset Thief "Voleur" is Hero\n'
        'chart "Traits": d2 > Knight[trait] for trait in Trait\n'
        'chart "Heroes": d2 > hero.might for hero in [Knight, Thief]\n',
        encoding="utf-8",
    )
    (tmp_path / "game.fr.po").write_text('msgid "hero"\nmsgstr "personnage"\n', encoding="utf-8")
    labels = {"Force", "Esprit", "personnage", "Chevalier", "Voleur"}
    assert labels <= set(cli("charts", str(path), "--lang", "fr").out.split())
    assert {"might", "wits", "hero", "Knight", "Thief"} <= set(cli("charts", str(path)).out.split())
