import os
from pathlib import Path
from textwrap import dedent

import pytest

from rulewright.diagnostics import Source
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lints import diagnose


@pytest.fixture
def problems():
    def run(*texts):
        source = Source("game.rules", "\n".join(map(dedent, texts)))
        return diagnose(source, None, DEFAULT_LIMITS)[1]

    return run


@pytest.fixture
def codes(problems):
    """Each problem's code, with `!` after that of an error."""
    return lambda *texts: [p.code + "!" * (p.severity == "error") for p in problems(*texts)]


@pytest.fixture
def snapshot():
    """Compares a text with a recorded one. `UPDATE_SNAPSHOTS=1` records it anew."""

    def compare(name, text):
        path = Path(__file__).with_name("snapshots") / name
        if os.environ.get("UPDATE_SNAPSHOTS"):
            path.write_text(text, encoding="utf-8")
        assert text == path.read_text(encoding="utf-8")

    return compare
