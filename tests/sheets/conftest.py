from pathlib import Path

import pytest

import rulewright
from rulewright.sheets.checker import SheetChecker

GUILD = Path(__file__).parent / "guild.rules"


@pytest.fixture(scope="session")
def guild():
    return rulewright.load(GUILD)


@pytest.fixture
def guild_path():
    return GUILD


@pytest.fixture
def write(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return name

    return write


@pytest.fixture
def read(guild, write):
    """Gives each sound character's values by name, and the file's problems."""

    def read(name, content, rules=guild, kind=None):
        checker = SheetChecker(rules._machine, kind)
        characters = {
            c.name: {
                "kind": c.sheet.kind.name,
                **{field.name: entry.value for field, entry in c.sheet.starts.items()},
                **{f"current {field}": entry.value for field, entry in c.sheet.current.items()},
                **({"has": c.sheet.abilities} if c.sheet.abilities else {}),
            }
            for c in checker.characters(write(name, content))
        }
        return characters, checker.found

    return read


@pytest.fixture
def problems(read):
    """Gives each problem's code and the text that it underlines."""
    return lambda *given, **named: [(d.code, d.span.text) for d in read(*given, **named)[1]]
