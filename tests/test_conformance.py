"""Runs dsl/conformance: `meaning` holds tests that pass, and `checks` mistakes that are found."""

from pathlib import Path

import pytest

import rulewright
from rulewright.api.runner import run_test
from syntax.test_conformance import expected_problems

CASES = Path(__file__).parent.parent / "dsl" / "conformance"


def cases(folder):
    paths = sorted((CASES / folder).glob("*.rules"))
    return pytest.mark.parametrize("path", paths, ids=lambda path: path.stem)


@cases("meaning")
def test_meaning(path):
    rules = rulewright.load(path)
    outcomes = [run_test(rules._machine, test) for test in rules._program.tests]
    assert outcomes
    assert not "\n\n".join(str(outcome.failure) for outcome in outcomes if outcome.failure)


@cases("checks")
def test_checks(path):
    with pytest.raises(rulewright.CheckError) as caught:
        rulewright.load(path)
    found = [(problem.line, problem.severity, problem.code) for problem in caught.value.diagnostics]
    assert found == expected_problems(path.read_text(encoding="utf-8"))
    assert all(problem.hint for problem in caught.value.diagnostics)
