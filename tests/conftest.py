import io
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import rulewright
from rulewright.cli import main
from rulewright.ir import passes
from rulewright.ir.verifier import verify

EXAMPLES = Path(__file__).parent / "examples"

# Whatever any test compiles is verified after every pass.
passes.observers.append(verify)


class Run(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture(scope="session")
def examples():
    return EXAMPLES


@pytest.fixture(scope="session")
def lantern():
    return rulewright.load(EXAMPLES / "lantern.rules")


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs a command in this process."""

    def run(*words, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        capsys.readouterr()
        try:
            code = main([str(word) for word in words])
        except SystemExit as stop:
            code = stop.code
        return Run(code, *capsys.readouterr())

    return run
