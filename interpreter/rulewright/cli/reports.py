"""Problems in the formats that people, programs, GitHub and code scanners read."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from urllib.parse import quote

from rulewright import __version__
from rulewright.cli import terminal
from rulewright.diagnostics import Diagnostic, printable
from rulewright.lints.catalogue import entries

_SARIF_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)


def _end(problem: Diagnostic) -> tuple[int, int]:
    """The line and column just after it."""
    return problem.span.source.position(problem.span.end)


def _lines(problem: Diagnostic) -> list[str]:
    return [problem.message, *problem.notes, *([f"hint: {problem.hint}"] if problem.hint else [])]


def _from_here(name: str) -> Path:
    """Services match a problem to a file by its path from the top of the repository."""
    path = Path(os.path.abspath(name))
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _print_text(problems: Sequence[Diagnostic]) -> None:
    for problem in problems:
        terminal.print_diagnostic(problem, sys.stdout)


def _print_github(problems: Sequence[Diagnostic]) -> None:
    terminal.use_utf8()
    for problem in problems:
        end_line, end_column = _end(problem)
        place = {"file": _from_here(problem.path).as_posix(), "line": problem.line}
        if end_line == problem.line:
            place |= {"col": problem.column, "endColumn": max(problem.column, end_column - 1)}
        else:
            place |= {"endLine": end_line}
        properties = ",".join(
            f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
            for name, value in {**place, "title": problem.code}.items()
        )
        print(f"::{problem.severity} {properties}::{'%0A'.join(map(_escaped, _lines(problem)))}")


def _escaped(text: str) -> str:
    """Users' text must not end a workflow command, or start another."""
    return printable(text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A"))


def _print_sarif(problems: Sequence[Diagnostic]) -> None:
    codes = sorted({problem.code for problem in problems})
    driver = {
        "name": "Rulewright",
        "version": __version__,
        "rules": list(map(_sarif_rule, codes)),
    }
    run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "results": [_sarif_result(problem, codes.index(problem.code)) for problem in problems],
    }
    terminal.print_json({"$schema": _SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


def _sarif_rule(code: str) -> dict[str, object]:
    if (entry := entries().get(code)) is None:
        return {"id": code}
    explanation = " ".join(entry.explanation.split())
    return {
        "id": code,
        "shortDescription": {"text": entry.summary},
        "fullDescription": {"text": explanation},
        "help": {"text": f"{explanation} For examples, run `rulewright explain {code}`."},
    }


def _sarif_result(problem: Diagnostic, rule_index: int) -> dict[str, object]:
    path = _from_here(problem.path)
    end_line, end_column = _end(problem)
    location = {
        "artifactLocation": {
            "uri": path.as_uri() if path.is_absolute() else quote(os.fsencode(path.as_posix()))
        },
        "region": {
            "startLine": problem.line,
            "startColumn": problem.column,
            "endLine": end_line,
            "endColumn": end_column,
        },
    }
    # In a SARIF message, square brackets make a link and braces a placeholder.
    plain = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
    return {
        "ruleId": problem.code,
        "ruleIndex": rule_index,
        "level": problem.severity,
        "message": {"text": "\n".join(map(printable, _lines(problem))).translate(plain)},
        "locations": [{"physicalLocation": location}],
    }


#: These mark a line of a repository.
ANNOTATIONS = ("github", "sarif")
FORMATS: dict[str, Callable[[Sequence[Diagnostic]], None]] = {
    "text": _print_text,
    "json": lambda problems: terminal.print_json([each.to_json() for each in problems]),
    "github": _print_github,
    "sarif": _print_sarif,
}
