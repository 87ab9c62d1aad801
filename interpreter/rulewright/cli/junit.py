"""Test results as JUnit XML, which most CI services can show."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal, NamedTuple
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from rulewright.diagnostics import printable


class Case(NamedTuple):
    """A test, or a file that could not be loaded, whose verdict is "error"."""

    title: str
    line: int
    seconds: float
    verdict: Literal["passed", "failure", "error"] = "passed"
    message: str = ""
    details: str = ""


def write_report(path: Path, by_file: Mapping[str, Sequence[Case]]) -> None:
    root = Element("testsuites", _totals([case for cases in by_file.values() for case in cases]))
    for name, cases in by_file.items():
        file = _legal(name)
        suite = SubElement(root, "testsuite", {"name": file, **_totals(cases)})
        for case in cases:
            about = {"name": _legal(case.title), "classname": file, "file": file}
            about |= {"line": str(case.line), "time": f"{case.seconds:.3f}"}
            element = SubElement(suite, "testcase", about)
            if case.verdict != "passed":
                fault = SubElement(element, case.verdict, message=_legal(case.message))
                fault.text = "\n".join(map(_legal, case.details.split("\n")))
    indent(root)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(tostring(root, encoding="utf-8", xml_declaration=True) + b"\n")


def _totals(cases: Sequence[Case]) -> dict[str, str]:
    return {
        "tests": str(len(cases)),
        "failures": str(sum(case.verdict == "failure" for case in cases)),
        "errors": str(sum(case.verdict == "error" for case in cases)),
        "time": f"{sum(case.seconds for case in cases):.3f}",
    }


def _legal(text: str) -> str:
    """XML cannot hold control characters, nor the last two code points of the first plane."""
    return printable(text).replace("\ufffe", "<U+FFFE>").replace("\uffff", "<U+FFFF>")
