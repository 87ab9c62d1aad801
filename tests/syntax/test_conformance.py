"""Runs dsl/conformance/syntax: a line's comment names the problem expected on it."""

import re

import pytest

from rulewright.syntax import parse_file, read_source
from syntax.trees import ROOT

CASES = sorted((ROOT / "dsl/conformance/syntax").glob("*.rules"))


def expected_problems(text):
    return [
        (number, severity, code)
        for number, line in enumerate(text.split("\n"), 1)
        for severity, code in re.findall(r"# (error|warning): ([a-z-]+)", line)
    ]


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.stem)
def test_case(path):
    source = read_source(path)
    found = [(problem.line, problem.severity, problem.code) for problem in parse_file(source)[1]]
    assert found == expected_problems(source.text)


def test_the_cases_show_every_documented_code_that_a_readable_file_can_have():
    shown = {code for path in CASES for *_, code in expected_problems(read_source(path).text)}
    page = (ROOT / "docs/files.md").read_text(encoding="utf-8").partition("## Messages")[2]
    documented = set(re.findall(r"(?m)^\| `([a-z-]+)` \|", page.partition("\n## ")[0]))
    assert shown == documented - {"encoding", "file"}
