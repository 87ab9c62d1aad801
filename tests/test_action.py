"""Runs the script of the GitHub action as a runner would."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest

ACTION = (Path(__file__).parent.parent / "action.yml").read_text(encoding="utf-8")
SCRIPT = dedent(ACTION.rpartition("run: |\n")[2])

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="the action runs in bash")


@pytest.fixture
def action(tmp_path):
    def run(**inputs):
        environment = {
            **os.environ,
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "RUNNER_TEMP": str(tmp_path),
            **{"PATHS": ".", "STRICT": "false", "TEST": "true", "JUNIT": "", "SARIF": ""},
            **{"DIFF": "", "GITHUB_STEP_SUMMARY": str(tmp_path / "summary")},
            **inputs,
        }
        command = ["bash", "-eo", "pipefail", "-c", SCRIPT]
        return subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )

    return run


def test_no_input_is_part_of_a_script():
    assert "${{" not in SCRIPT


def test_any_file_name_stays_a_name(action, tmp_path):
    name = "-my $(game).rules"
    (tmp_path / name).write_text('test "t":\n  expect max_roll(d66) == 66')
    result = action(PATHS=f"{name}\n\n", JUNIT="a b.xml", SARIF="out/a b.sarif")
    assert result.returncode == 0, result.stderr
    assert f"::warning file={name},line=2" in result.stdout
    assert "1 passed, 0 failed" in result.stdout
    assert (tmp_path / "a b.xml").is_file()
    assert json.loads((tmp_path / "out/a b.sarif").read_text())["runs"][0]["results"]


def test_strict_fails_on_a_warning(action, tmp_path):
    (tmp_path / "game.rules").write_text("constant omen = d66")
    assert action(STRICT="true", TEST="false").returncode == 1
    assert action(STRICT="yes").returncode == 2


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_a_pull_request_gets_its_odds_and_its_failed_tests_marked(action, tmp_path):
    rules = 'chart "A roll": roll d6 > 3\ntest "::error::sure":\n  expect 3 < 4\n'
    (tmp_path / "game.rules").write_text(rules)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for words in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "first"]):
        subprocess.run(["git", *words], cwd=tmp_path, check=True, capture_output=True)
    (tmp_path / "game.rules").write_text(rules.replace("3", "5"))
    result = action(DIFF="HEAD")
    assert result.returncode == 1
    marks = [line for line in result.stdout.splitlines() if line.startswith("::error")]
    assert len(marks) == 1 and marks[0].startswith("::error file=game.rules,line=3,")
    assert "| 50.00% | 16.67% |" in (tmp_path / "summary").read_text()
