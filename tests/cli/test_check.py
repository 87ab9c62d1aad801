import json
from pathlib import Path

import pytest

GAP = "bands B:\n  6 or less: low\n  8 or more: high\n"
WARNED = "constant omen = d66\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def found(cli, *words, stdin=""):
    problems = json.loads(cli("check", "--format", "json", *words, stdin=stdin).out)
    return [(problem["path"], problem["code"]) for problem in problems]


def test_errors_fail_and_warnings_fail_only_when_strict(cli):
    assert cli("check", "-", stdin=GAP)[::2] == (1, "1 error, 0 warnings in 1 file.\n")
    assert cli("check", "-", stdin=WARNED).code == 0
    assert cli("check", "-", "--strict", stdin=WARNED).code == 1


def test_json_counts_from_one(cli):
    [problem] = json.loads(cli("check", "-", "--format", "json", stdin=GAP).out)
    place = [problem[key] for key in ("path", "line", "column", "end_line", "end_column")]
    assert place == ["<stdin>", 3, 3, 3, 18]
    assert (problem["severity"], problem["message"]) == ("error", "no band of `B` covers 7")
    assert cli("check", "-", "--format", "json", stdin="").out == "[]\n"


def test_folders_are_searched_but_not_hidden_ones(cli):
    for name in ("a/deep/one.rules", "a/.venv/two.rules", "a/notes.txt"):
        write(name, GAP)
    assert found(cli, "a", "a/deep/../deep/one.rules") == [("a/deep/one.rules", "gap")]


def test_a_file_used_by_several_is_reported_once(cli):
    write("base.rules", GAP + WARNED)
    write("a/one.rules", 'use "../base.rules"')
    write("b/two.rules", 'use "../base.rules"')
    assert sorted(code for _, code in found(cli, ".")) == ["digit-dice", "gap"]
    write("base.rules", "option x = nothing")
    assert [code for _, code in found(cli, ".")] == ["unknown-name"]


def test_standard_input_uses_files_from_the_current_folder(cli):
    write("base.rules", "option x = 1")
    assert found(cli, "-", stdin='use "base.rules"\nconstant y = x'.encode("utf-16")) == []


def test_what_cannot_be_read_is_one_problem_among_the_others(cli):
    write("gap.rules", GAP)
    Path("empty").mkdir()
    Path("word.rules").write_bytes(b"PK\x03\x04")
    assert found(cli, "lost.rules", "empty", "word.rules", "gap.rules") == [
        ("lost.rules", "file"),
        ("empty", "missing-file"),
        ("word.rules", "encoding"),
        ("gap.rules", "gap"),
    ]
    assert cli("check", "empty").code == 1


def test_options_are_set_before_the_checks(cli):
    write("g.rules", "option top = 7\n" + GAP.replace("6", "top"))
    assert found(cli, "g.rules") == []
    assert found(cli, "g.rules", "--set", "top=5") == [("g.rules", "gap")]
    assert found(cli, "g.rules", "--set", "tip=5") == [("g.rules", "unknown-name")]


def test_users_text_cannot_break_out_of_a_github_annotation(cli):
    kind = 'kind K:\n  require false else "100%\\n::error::forged"\npreset P is K'
    write("a,b: c.rules", kind)
    [line] = cli("check", ".", "--format", "github").out.splitlines()
    assert line.startswith(
        "::error file=a%2Cb%3A c.rules,line=3,col=8,endColumn=8,title=broken-preset::"
        "`P` cannot be made: 100%25%0A::error::forged%0A"
    )


def test_sarif_ties_each_result_to_its_rule_and_file(cli):
    write("é 1.rules", GAP + WARNED)
    log = json.loads(cli("check", Path.cwd(), "lost.rules", "--format", "sarif").out)
    [run] = log["runs"]
    rules, results = run["tool"]["driver"]["rules"], run["results"]
    assert log["version"] == "2.1.0"
    assert [rules[r["ruleIndex"]]["id"] for r in results] == ["gap", "digit-dice", "file"]
    assert [r["level"] for r in results] == ["error", "warning", "error"]
    assert results[0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "%C3%A9%201.rules"},
        "region": {"startLine": 3, "startColumn": 3, "endLine": 3, "endColumn": 18},
    }


def test_sheets_are_checked_against_their_ruleset(cli, examples):
    lantern = examples / "lantern.rules"
    write("party/ada.json", '{"might": 2}')
    write("party/ogre.toml", "might = 9")
    assert found(cli, "-r", lantern, "party") == [("party/ogre.toml", "sheet-range")]
    assert cli("check", "-r", lantern, "--kind", "Hero", "party/ada.json").code == 0
    assert found(cli, "-r", "lost.rules", "party") == [("lost.rules", "file")]
    assert cli("check", "--kind", "Hero", "party").code == 2


def test_a_wrong_kind_is_blamed_on_the_flag(cli, examples, tmp_path):
    (sheet := tmp_path / "ada.json").write_text("{}")
    done = cli("check", "-r", examples / "lantern.rules", "--kind", "hero", sheet)
    assert done.code == 1
    assert done.out.startswith("<--kind>:1:1: error[unknown-name]: there is no kind called `hero`")
