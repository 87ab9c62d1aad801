"""What other programs expect: LSP, UTF-8, annotations, pre-commit, packaging and line ends."""

import ast
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

import rulewright

DOCUMENT = {"textDocument": {"uri": "untitled:a"}}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def command(*words, stdin=b"", **environment):
    return subprocess.run(
        [sys.executable, "-m", "rulewright", *words],
        input=stdin,
        capture_output=True,
        env={**os.environ, **environment},
        timeout=60,
    )


def served(*messages):
    """Each message is an id or None, a method and its parameters."""
    bodies = [
        json.dumps(
            {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": n} if n else {})
        )
        for n, method, params in messages
    ]
    framed = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    run = command("lsp", stdin=framed.encode())
    replies = map(json.loads, re.split(rb"Content-Length.*?\r\n\r\n", run.stdout, flags=re.S)[1:])
    return run, {reply["id"]: reply for reply in replies if "id" in reply}


def test_the_language_server_keeps_to_the_protocol():
    text = "option luck = 1\nconstant more = lukc\nkind Hero:\n  stat might = 1\n"
    opened = {"uri": "untitled:a", "languageId": "rulewright", "version": 1, "text": text}
    whole = {"start": {"line": 0, "character": 0}, "end": {"line": 3, "character": 0}}

    def actions(only):
        params = {**DOCUMENT, "range": whole, "context": {"diagnostics": [], "only": [only]}}
        return only, "textDocument/codeAction", params

    run, replies = served(
        ("early", "textDocument/documentSymbol", DOCUMENT),
        (None, "textDocument/didOpen", {"textDocument": opened}),
        ("start", "initialize", {"capabilities": {}}),
        ("again", "initialize", {"capabilities": {}}),
        (None, "initialized", {}),
        ("unopened", "textDocument/documentSymbol", DOCUMENT),
        (None, "textDocument/didOpen", {"textDocument": opened}),
        ("symbols", "textDocument/documentSymbol", DOCUMENT),
        *map(actions, ["quickfix", "refactor"]),
        ("stop", "shutdown", None),
        ("late", "textDocument/documentSymbol", DOCUMENT),
        (None, "exit", None),
    )
    assert (run.returncode, run.stderr) == (0, b"")
    errors = {name: reply["error"]["code"] for name, reply in replies.items() if "error" in reply}
    assert errors == {"early": -32002, "again": -32600, "late": -32600}
    assert replies["unopened"]["result"] == replies["refactor"]["result"] == []
    assert [fix["kind"] for fix in replies["quickfix"]["result"]] == ["quickfix"]
    might = replies["symbols"]["result"][-1]
    assert (might["name"], might["containerName"]) == ("might", "Hero")
    assert might["location"]["range"]["start"]["line"] == 3


def test_wrong_parameters_get_a_reply_and_exit_without_shutdown_fails():
    run, replies = served(
        (1, "initialize", {"capabilities": {}}), (2, "textDocument/hover", {}), (None, "exit", None)
    )
    assert (run.returncode, replies[2]["error"]["code"]) == (1, -32602)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
@pytest.mark.parametrize(
    "words",
    [
        "check wrong.rules --format sarif",
        "check wrong.rules --format github",
        "schema right.rules",
        'odds "é" --csv',
        "rpc",
    ],
)
def test_machine_output_is_utf8(cli, words, encoding):
    Path("right.rules").write_text('kind Héros:\n  stat force "→" = 1\n', encoding="utf-8")
    Path("wrong.rules").write_text("constant arme = épée\n", encoding="utf-8")
    request = '{"jsonrpc": "2.0", "id": "é", "method": "roll", "params": {"query": "1"}}'.encode()
    expected = cli(*words.split(), stdin=request).out
    assert "é" in expected or "\\u00e9" in expected
    run = command(*words.split(), stdin=request, PYTHONIOENCODING=encoding)
    assert run.stdout.decode() == expected


@pytest.mark.parametrize("named", [["top.rules"], ["-r", "top.rules", "."]])
def test_an_error_in_a_bundled_game_is_marked_at_the_house_rule(cli, named):
    Path("top.rules").write_text('use "house.rules"\n')
    Path("house.rules").write_text(
        'use "jdr-express"\n\noverride option trait_cap = 9\noverride option defence_cap = "high"\n'
    )
    lines = cli("check", *named, "--format", "github").out.splitlines()
    assert lines
    for line in lines:
        assert re.match(r"::error file=house.rules,line=4,.*::jdr-express:\d+:\d+: ", line)
    (run,) = json.loads(cli("check", *named, "--format", "sarif").out)["runs"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert (place["artifactLocation"]["uri"], place["region"]["startLine"]) == ("house.rules", 4)


def test_the_whole_repository_recipe_runs_when_a_file_is_only_deleted():
    page = (Path(rulewright.__file__).parents[2] / "docs/ci.md").read_text(encoding="utf-8")
    assert page.count("always_run: true") == page.count("pass_filenames: false") > 0


def test_type_checkers_can_read_the_public_names():
    tree = ast.parse(Path(rulewright.__file__).read_text(encoding="utf-8"))
    assigned = {ast.unparse(n.targets[0]): n.value for n in tree.body if isinstance(n, ast.Assign)}
    listed = ast.literal_eval(assigned["__all__"])
    assert set(listed) == {n.asname for n in ast.walk(tree) if isinstance(n, ast.alias)} - {None}
    assert all(hasattr(rulewright, name) for name in listed)


def test_the_version(cli):
    assert cli("--version").out == f"rulewright {rulewright.__version__}\n"


@pytest.mark.parametrize("end", ["\r", "\r\n", "\r\r\n"])
def test_a_piped_script_may_end_its_lines_in_any_way(cli, examples, end):
    lines = ["add ada", "dice 1 2", "check ada might", "nonsense", "", "# done", ""]
    words = ("play", examples / "lantern.rules", "--seed", 1)
    run = cli(*words, stdin=end.join(lines))
    assert run == cli(*words, stdin="\n".join(lines))
    assert run.err.startswith("line 4: ")
