import pytest

import rulewright


@pytest.fixture
def write(tmp_path, monkeypatch):
    (tmp_path / "project").mkdir()
    monkeypatch.chdir(tmp_path / "project")

    def write(name, text):
        path = tmp_path / "project" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write


def problem(*arguments, load=rulewright.load, **named):
    with pytest.raises(rulewright.CheckError) as caught:
        load(*arguments, **named)
    (found,) = caught.value.diagnostics
    return found


def test_a_file_used_twice_counts_once_and_the_later_override_wins(write):
    write("base.rules", 'option size = 1\ntest "not run":\n  expect false\n')
    write("more/a.rules", 'use "../base.rules"\noverride option size = 2\n')
    write("more/b.rules", 'use "../base.rules"\noverride option size = 3\n')
    write("game.rules", 'use "more/a.rules"\nuse "more\\\\b.rules"\n')
    rules = rulewright.load("game.rules")
    assert rules.roll("size").value == 3
    assert not rules._program.tests


def test_redeclaring_needs_override_of_the_same_sort(write):
    write("base.rules", "option size = 1\n")
    write("again.rules", 'use "base.rules"\noption size = 2\n')
    write("other.rules", 'use "base.rules"\noverride enum size: big\n')
    assert "`override`" in problem("again.rules").hint
    assert problem("other.rules").code == "bad-override"


def test_a_cycle_of_files_is_shown(write):
    write("a.rules", 'use "b.rules"\n')
    write("b.rules", 'use "a.rules"\n')
    assert "a.rules -> b.rules -> a.rules" in problem("a.rules").message


def test_a_missing_file_is_one_problem_at_its_line(write):
    write("game.rules", '\nuse "lost.rules"\noverride option size = other + 1\n')
    found = problem("game.rules")
    assert (found.code, found.line) == ("bad-use", 2)


def test_use_stays_under_the_root_even_through_a_link(write, tmp_path):
    outside = write("../outside.rules", "option size = 1\n")
    write("up.rules", 'use "../outside.rules"\n')
    write("linked.rules", 'use "link.rules"\n')
    write("link.rules", "").unlink()
    (tmp_path / "project" / "link.rules").symlink_to(outside)
    for name in ("up.rules", "linked.rules"):
        assert problem(name).code == "bad-use"
        assert rulewright.load(name, root=tmp_path).roll("size").value == 1


def test_use_reads_only_rule_files(write):
    write("link.rules", "").unlink()
    write("notes.txt", "option size = 1\n").with_name("link.rules").symlink_to("notes.txt")
    for target in ("notes.txt", "link.rules"):
        assert problem(write("game.rules", f'use "{target}"\n')).code == "bad-use"


def test_a_file_outside_the_current_folder_has_its_own_folder_as_root(write):
    write("../elsewhere/base.rules", "option size = 1\n")
    assert (
        rulewright.load(write("../elsewhere/game.rules", 'use "base.rules"\n')).roll("size").value
    )


def test_a_text_uses_bundled_rulesets_only(write):
    write("base.rules", "option size = 1\n")
    assert problem('use "base.rules"\n', load=rulewright.loads).code == "bad-use"
    assert rulewright.loads('use "jdr-express"\n').roll("defence_cap").value == 16


def test_all_files_together_have_a_limit(write):
    write("base.rules", "# " + "x" * 100 + "\n")
    write("game.rules", 'use "base.rules"\n')
    found = problem("game.rules", limits=rulewright.Limits(ruleset_bytes=110))
    assert "Limits.ruleset_bytes" in found.hint


@pytest.mark.parametrize(
    ("name", "given", "value"),
    [
        ("size", "2 + 3", 5),
        ("size", 7, 7),
        ("motto", "all for one", "all for one"),
        ("motto", '"quoted"', "quoted"),
        ("mood", "wild", "wild"),
        ("De\u0301fense", [1, 2], [1, 2]),
    ],
)
def test_options_are_set_from_outside(name, given, value):
    text = 'option size = 1\noption motto = ""\noption Défense = [0]\n'
    text += "enum Mood: calm, wild\noption mood = calm\n"
    assert rulewright.loads(text, options={name: given}).roll(name).value == value


@pytest.mark.parametrize("options", [{"size": "big"}, {"size": 1.5}, {"sise": 2}, {"fixed": 2}])
def test_a_wrong_setting_is_refused(options):
    with pytest.raises(rulewright.RulewrightError, match=next(iter(options))):
        rulewright.loads("option size = 1\nconstant fixed = 1\n", options=options)
