import re
from collections import defaultdict
from importlib import import_module
from pathlib import Path

import pytest

from rulewright.cli import COMMANDS, main

SHARED = ["--json", "--set", "--root", "--limit", "--seed", "--then", "--count", "--jobs", "--plot"]


def test_a_shared_flag_has_one_help(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    helps = defaultdict(list)
    for name in COMMANDS:
        with pytest.raises(SystemExit) as stop:
            main([name, "--help"])
        assert stop.value.code == 0
        for flag, text in re.findall(r"(?m)^  (--[\w-]+)(.*)", capsys.readouterr().out):
            helps[flag].append(" ".join(text.split()))
    for flag in SHARED:
        assert len(helps[flag]) > 1 and len(set(helps[flag])) == 1, helps[flag]


def test_the_manual_lists_the_commands_as_the_overview_does():
    page = (Path(__file__).parents[2] / "docs/commands.md").read_text(encoding="utf-8")
    assert re.findall(r"(?m)^\| `([a-z]+)[ `]", page) == list(COMMANDS)


def test_the_studio_reads_the_root_of_the_project(tmp_path, monkeypatch):
    (tmp_path / "game").mkdir()
    (tmp_path / "rulewright.toml").write_text("")
    (tmp_path / "base.rules").write_text("option luck = 1\n")
    (tmp_path / "game/main.rules").write_text('use "../base.rules"\n')
    monkeypatch.chdir(tmp_path / "game")
    served = []
    monkeypatch.setattr(import_module("rulewright.cli.commands.studio"), "_serve", served.append)
    assert main(["studio", "main.rules"]) == main(["studio", "main.rules", "--root", "."]) == 0
    assert [set(each.read()) for each in served] == [
        {"base.rules", "game/main.rules"},
        {"main.rules"},
    ]
