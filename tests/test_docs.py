"""Runs the examples of each page, in order, in a folder of its own.

A `rules` block joins the page's ruleset, which must check and pass its tests. A `python` block is
run. In a `console` block, each `$ rulewright` line must print what follows it, where `...` stands
for any lines. A block marked `file=NAME` is written to that file.
"""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from rulewright.checker.builtins import BUILTINS
from rulewright.syntax import keywords

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "README.fr.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: file=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def has_examples(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return any(language in ("rules", "python", "console") for language, _, _ in blocks)


def lines_of(text):
    return [line.rstrip() for line in text.split("\n") if line.strip()]


def check_session(cli, session):
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE):
        program, *words = shlex.split(command)
        assert program == "rulewright", "other commands belong in an `sh` block"
        run = cli(*words)
        parts = [
            "(?:.*\n)*" if s.strip() == "..." else re.escape(s + "\n") for s in lines_of(shown)
        ]
        printed = [
            "".join(f"{line}\n" for line in lines_of(text))
            for text in (run.out + run.err, run.err + run.out, run.out)
        ]
        assert any(re.fullmatch("".join(parts), text) for text in printed), (
            f"$ {command}\n{printed[0]}"
        )
        assert run.code == 0 or re.search("error|warning|FAILED", shown), command


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=name_of)
def test_examples(page, cli, examples, tmp_path, monkeypatch):
    for example in examples.glob("*.rules"):
        shutil.copy(example, tmp_path)
    monkeypatch.chdir(tmp_path)
    ruleset, namespace = [], {"__name__": "__main__"}
    for language, file, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(text, encoding="utf-8")
        elif language == "rules":
            ruleset.append(text)
        elif language == "python":
            exec(compile(text, name_of(page), "exec"), namespace)
        elif language == "console":
            check_session(cli, text)
    if ruleset:
        Path("page.rules").write_text("\n".join(ruleset), encoding="utf-8")
        for command in ["check", "test"] if "\ntest " in "\n".join(["", *ruleset]) else ["check"]:
            run = cli(command, "page.rules", *["--strict"] * (command == "check"))
            assert run.code == 0, run.out + run.err


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    prose = re.sub("`[^`]*`", "", BLOCK.sub("", page.read_text(encoding="utf-8")))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_reference_has_every_keyword_and_built_in():
    page = (ROOT / "docs" / "language.md").read_text(encoding="utf-8")
    code = " ".join(re.findall(r"`+([^`]*)`+", page))
    assert {*keywords(), *BUILTINS} <= set(re.findall(r"\w+", code))
