import pytest

import rulewright
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lints import diagnose
from rulewright.syntax import read_source


class Folder:
    """A ruleset, `game.rules`, and the files beside it."""

    def __init__(self, path):
        self.path = path
        self.rules = path / "game.rules"

    def write(self, rules, files):
        for name, data in {"game.rules": rules, **files}.items():
            (self.path / name).write_bytes(data if isinstance(data, bytes) else data.encode())

    def load(self, rules, files, **arguments):
        self.write(rules, files)
        return rulewright.load("game.rules", **arguments)

    def diagnostics(self, rules, files):
        self.write(rules, files)
        source = read_source(self.rules, name="game.rules")
        return [p for p in diagnose(source, self.rules, DEFAULT_LIMITS)[1] if p.code != "unused"]

    def problems(self, rules, files):
        """Each one's file, line, code and underlined text."""
        return [(p.path, p.line, p.code, p.span.text) for p in self.diagnostics(rules, files)]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Folder(tmp_path)
