import pytest

import rulewright

BASE = """
enum Skill: climb, swim

table fee(skill: Skill):
  climb or swim: 1

kind Hero:
  stat rank[Skill] = 1
  stat best: Skill = swim

preset Ada is Hero

condition keen for Hero

action check(who: Hero) -> int:
  return roll d6

action train(who: Hero) -> int:
  grant keen to who until after check
  return 1
"""
MORE = """use "base.rules"
extend enum Skill: fly

extend table fee:
  fly: 5

override action train(who: Hero) -> int:
  if false:
    grant keen to who until after check when result > 9
  return replaced(who) + 10
"""
PLAIN = 'use "base.rules"\noverride action train(who: Hero) -> int:\n  return 7\n'


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in {"base": BASE, "more": MORE, "plain": PLAIN, "other": PLAIN}.items():
        (tmp_path / f"{name}.rules").write_text(text, encoding="utf-8")
    return tmp_path


def test_a_save_made_without_the_expansion_opens_with_it(folder):
    game = rulewright.load("base.rules").new_game(seed=1)
    game.add("Ada")
    game.do("train", who="Ada")
    game = rulewright.load("more.rules").restore(game.save())
    assert game.run("[Ada.rank[fly], fee(fly), fee(Ada.best)]").value == [1, 5, 1]
    game.do("check", who="Ada")
    assert game.run("Ada has keen").value is False


def test_a_chain_is_one_action(folder):
    text = 'use "more.rules"\noverride action train(who: Hero) -> int:\n  return 2 * replaced(who)'
    (folder / "top.rules").write_text(text, encoding="utf-8")
    result = rulewright.load("top.rules").roll("train(Ada)")
    assert result.value == 22
    assert [event.kind for event in result.events].count("action") == 1


@pytest.mark.parametrize(
    ("text", "clashes"),
    [
        ('use "plain.rules"\nuse "other.rules"\n', 1),
        ('use "more.rules"\nuse "plain.rules"\n', 1),
        ('use "plain.rules"\nuse "more.rules"\n', 0),
        ('use "plain.rules"\nuse "other.rules"\n' + PLAIN, 0),
    ],
)
def test_an_override_that_undoes_another_is_warned_of(folder, cli, text, clashes):
    (folder / "top.rules").write_text(text, encoding="utf-8")
    result = cli("check", "top.rules", "--strict")
    assert result.out.count("override-clash") == result.code == clashes


@pytest.mark.parametrize(
    ("rows", "problem"),
    [
        ("1 or 2:", "no row of `t` covers 3"),
        ("1 or 3..4 or 2..3:", "this row covers 3 twice"),
        ('1..2: "b"\n  2 or 3..4:', "Take 2 out of this row"),
        ("1..4 or 9:", "no roll reaches 9 in this row"),
    ],
)
def test_the_lints_see_each_value_of_a_row(cli, rows, problem):
    assert problem in cli("check", "-", stdin=f'table t on d4:\n  {rows} "a"\n').out


@pytest.mark.parametrize(
    ("key", "rows", "gap"),
    [("1..5", "1..3", "4..5"), ("E from [a, b]", "a", "b"), ("E from [a, b]", "a or b", None)],
)
def test_a_table_needs_rows_for_its_lawful_keys_only(cli, key, rows, gap):
    out = cli("check", "-", stdin=f"enum E: a, b, c\ntable t(k: {key}):\n  {rows}: 1\n").out
    assert f"covers {gap}\n" in out if gap else "gap" not in out


def test_a_row_of_a_file_is_extended_and_a_setting_still_wins(folder):
    (folder / "foes.csv").write_text("Name,Best,Rank\nOrc,climb,4\n", encoding="utf-8")
    text = 'use "base.rules"\nuse "foes.csv"\nextend preset Orc:\n  rank[swim] = 7\n'
    (folder / "top.rules").write_text(text, encoding="utf-8")
    query = "[Orc.rank[Orc.best], Orc.rank[swim]]"
    assert rulewright.load("top.rules").roll(query).value == [4, 7]
    assert rulewright.load("top.rules", options={"Orc.rank[swim]": 9}).roll(query).value == [4, 9]


@pytest.mark.parametrize(
    ("lines", "code"),
    [
        ("extend preset Bob:\n  best = swim", "unknown-name"),
        ("extend preset Hero:\n  best = swim", "bad-override"),
        ("extend preset Ada:\n  best = swim\n  best = climb", "duplicate-name"),
        ("extend preset Ada:\n  luck = 1", "unknown-name"),
    ],
)
def test_a_wrong_extension_of_a_preset_is_reported_in_its_own_file(folder, lines, code):
    (folder / "top.rules").write_text(f'use "base.rules"\n{lines}\n', encoding="utf-8")
    (problem,) = rulewright.check("top.rules")
    assert problem.code == code and problem.path.endswith("top.rules")
