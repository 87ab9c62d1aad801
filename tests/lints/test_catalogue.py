"""Every code has an entry, and every entry's examples do what it says."""

import ast
import json
import re
import shlex
from pathlib import Path

import pytest

import rulewright
from rulewright.cli import terminal
from rulewright.lints.catalogue import entries

PACKAGE = Path(rulewright.__file__).parent


def _texts(node):
    """The constant texts that an expression may give."""
    if isinstance(node, ast.IfExp):
        return _texts(node.body) + _texts(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def _parameters(function):
    return [argument.arg for argument in function.args.args]


def _code_positions(trees):
    """For each function or class that takes a code and a message, where the code stands."""
    positions = {}
    for node in (node for tree in trees for node in ast.walk(tree)):
        names = []
        if isinstance(node, ast.FunctionDef) and node.name != "__init__":
            names = _parameters(node)
        elif isinstance(node, ast.ClassDef):
            names = [ast.unparse(n.target) for n in node.body if isinstance(n, ast.AnnAssign)]
            for method in node.body:
                if getattr(method, "name", "") == "__init__":
                    names = _parameters(method)
        if {"code", "message"} <= set(names):
            positions.setdefault(node.name, set()).add(names.index("code") - ("self" in names))
    return positions


def codes_in(sources):
    trees = [ast.parse(source) for source in sources]
    positions, found = _code_positions(trees), set()
    for node in (node for tree in trees for node in ast.walk(tree)):
        if isinstance(node, ast.Call):
            name = getattr(node.func, "id", None) or getattr(node.func, "attr", None)
            given = [keyword.value for keyword in node.keywords if keyword.arg == "code"]
            given += [node.args[n] for n in positions.get(name, ()) if n < len(node.args)]
            found.update(text for value in given for text in _texts(value))
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).endswith("code"):
            found.update(_texts(node.value))
    return {code for code in found if re.fullmatch("[a-z]+(-[a-z]+)*", code)}


def test_the_search_finds_codes_however_they_are_passed():
    source = (
        "class Fault:\n  code: str\n  message: str\n"
        "def report(self, message, code): ...\n"
        "Fault('one'); x.report('no', 'two' if a else 'three'); f(code='four'); e.code = 'five'"
    )
    assert codes_in([source]) == {"one", "two", "three", "four", "five"}


def test_every_code_in_the_source_has_an_entry():
    codes = codes_in(path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py"))
    assert sorted(entries().keys() - codes) == [], "these entries are for codes that are gone"
    assert sorted(codes - entries().keys()) == []


@pytest.fixture
def reported(cli, tmp_path, monkeypatch):
    """Runs one example, and gives the codes that it brings about."""
    monkeypatch.chdir(tmp_path)

    def checked(*words):
        return {problem["code"] for problem in json.loads(cli(*words, "--format", "json").out)}

    def run(entry, example):
        Path("game.rules").write_text(entry.given or "", encoding="utf-8")
        Path("example.rules").write_text(example, encoding="utf-8")
        if entry.form == "check":
            return checked("check", "example.rules")
        if entry.form == "sheet":
            name = "sheet.json" if example.startswith("{") else "sheet.csv"
            Path(name).write_text(example, encoding="utf-8")
            return checked("check", "-r", "game.rules", name)
        if entry.form == "catalogue":
            Path("game.fr.po").write_text(example, encoding="utf-8")
            return checked("check", "game.rules")
        if entry.form == "settings":
            Path("rulewright.toml").write_text(example, encoding="utf-8")
            return checked("check", "game.rules")
        if entry.form == "content":
            Path("content.csv").write_text(example, encoding="utf-8")
            return checked("check", "game.rules")
        if entry.form == "python":
            try:
                exec(example, {"rulewright": rulewright})
            except rulewright.RulewrightError as error:
                return {error.code}
            return set()
        codes = set()
        monkeypatch.setattr(terminal, "report", lambda error: codes.add(error.code))
        words = ["test", "example.rules"] if entry.form == "test" else shlex.split(example)[1:]
        result = cli(*words)
        codes.update(re.findall(r"error\[(.+?)\]", result.out))
        assert result.code == bool(codes)
        return codes | set(re.findall(r"warning\[(.+?)\]", result.err))

    return run


@pytest.mark.parametrize("code", entries())
def test_the_wrong_example_gives_its_code_and_the_right_one_none(code, reported):
    entry = entries()[code]
    expected = {code, "digit-dice"} if code == "bad-allow" else {code}
    assert reported(entry, entry.wrong) == expected
    assert reported(entry, entry.right) == set()


# Standard input can use no file, so tests/content silences the warning about one.
@pytest.mark.parametrize(
    "code", [code for code, e in entries().items() if e.allowable and e.form != "content"]
)
def test_an_allowable_code_can_be_silenced(code, cli):
    lines = entries()[code].wrong.split("\n")
    found = json.loads(cli("check", "-", "--format", "json", stdin="\n".join(lines)).out)
    for line in {problem["line"] for problem in found}:
        lines[line - 1] += f"  # allow: {code}"
    assert found
    assert cli("check", "-", "--strict", stdin="\n".join(lines))[:2] == (0, "")


def test_the_messages_for_the_wrong_examples_are_as_recorded(cli, snapshot):
    examples = [e.wrong for e in entries().values() if e.form == "check" and not e.given]
    snapshot("messages.txt", "".join(cli("check", "-", stdin=text).out for text in examples))


def test_explain_shows_both_examples(cli):
    result = cli("explain", "error[gap]:")
    assert result.code == 0
    assert re.search(r"Wrong:.*8\.\.9.*Right:.*7\.\.9.*# allow: gap", result.out, re.DOTALL)


def test_explain_alone_lists_every_code(cli):
    assert set(re.findall(r"^  (\S+)", cli("explain").out, re.MULTILINE)) == entries().keys()


def test_explain_suggests_a_code(cli):
    result = cli("explain", "overlapp")
    assert (result.code, result.out) == (1, "")
    assert "Did you mean `overlap`?" in result.err
