"""`translate`, and what `check` says of catalogues."""

import json
from pathlib import Path

import pytest
from babel.messages.pofile import read_po

import rulewright


def read(name="keep.fr.po"):
    with open(name, "rb") as file:
        return read_po(file)


def problems(cli):
    found = json.loads(cli("check", "keep.rules", "--json").out)
    return sorted((problem["code"], problem["path"]) for problem in found)


def test_a_new_catalogue_lists_all_that_is_shown(keep, french, cli):
    assert cli("translate", keep, "--lang", "pt-br").code == 0
    assert {message.id for message in read("keep.pt_BR.po") if message.id} == french.keys()
    assert "python" not in Path("keep.pt_BR.po").read_text("utf-8")
    assert set(problems(cli)) == {("missing-translation", "keep.pt_BR.po")}


def test_updating_keeps_translators_work(keep, cli):
    po, rules = Path("keep.fr.po"), keep.read_text("utf-8")
    po.write_text("# Ask the author.\n" + po.read_text("utf-8"), encoding="utf-8")
    assert problems(cli) == []
    edited = rules.replace("Hits someone.", "Hits someone hard.").replace("calm", "joyful")
    keep.write_text(edited, encoding="utf-8")
    missing, stale = ("missing-translation", "keep.rules"), ("stale-translation", "keep.fr.po")
    assert problems(cli) == [missing, missing, stale, stale]

    told = cli("translate", keep, "--lang", "fr").out
    assert "1 to translate, 1 to read over (fuzzy), 2 set aside" in told
    assert read()["The Keep"].user_comments == ["Ask the author."]
    assert read()["Hits someone hard."].string == "Frappe quelqu'un."
    assert [code for code, _ in problems(cli)] == ["fuzzy-translation", "missing-translation"]
    strike = rulewright.load(keep, language="fr").describe()["actions"][0]
    assert strike["documentation"] == "Hits someone hard."
    before = po.read_bytes()
    cli("translate", keep, "--lang", "fr")
    assert po.read_bytes() == before

    keep.write_text(rules, encoding="utf-8")
    cli("translate", keep, "--lang", "fr")
    assert (read()["calm"].string, problems(cli)) == ("calme", [])


def test_quotes_braces_and_line_ends_come_through(tmp_path, cli, catalogue):
    path = tmp_path / "odd.rules"
    path.write_text('action a(n: int):\n  say "\\"{n}\\"\\n{{is}} {(n + 1) * 2}%"\n', "utf-8")
    cli("translate", path, "--lang", "fr")
    original = '"{n}"\n{{is}} {(n + 1) * 2}%'
    assert original in read(tmp_path / "odd.fr.po")
    catalogue(tmp_path / "odd.fr.po", {original: "{(n+1)*2} % {{de}} {n}"})
    assert rulewright.load(path, language="fr").roll("a(2)").events[-1].text == "6 % {de} 2"


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ('msgid "calm"\nmsgstr "calme\n', 2),
        ('msgid "calm"\nmsgstr "le "calme""\n', 2),
        ('msgid "calm"\nmsgstr « calme »\n', 2),
        ('"calme"\n', 1),
        ('msgid "calm"\nmsgstr "a"\n\nmsgid "calm"\nmsgstr "b"\n', 4),
        ('msgid "calm"\n\nmsgid "mood"\nmsgstr "b"\n', 1),
        ('msgid "calm"\nmsgstr "a"\nmsgstr "b"\n', 3),
        ('msgid ""\nmsgstr "POT-Creation-Date: soon\\n"\n', 1),
    ],
)
def test_a_broken_catalogue_is_named_at_its_line_and_left_alone(keep, cli, text, line):
    Path("keep.fr.po").write_text(text, encoding="utf-8")
    for words in (
        ["check", keep],
        ["translate", keep, "--lang", "fr"],
        ["play", keep, "--lang", "fr"],
    ):
        run = cli(*words)
        assert run.code == 1
        assert f"keep.fr.po:{line}:1: error[bad-translation]" in run.out + run.err
    assert Path("keep.fr.po").read_text("utf-8") == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_catalogue_as_windows_saves_it(keep, encoding):
    po = Path("keep.fr.po")
    po.write_text(po.read_text("utf-8"), encoding=encoding, newline="\r\n")
    assert rulewright.load(keep, language="fr").describe()["periods"][1]["label"] == "Scène"
