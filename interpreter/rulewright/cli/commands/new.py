"""`rulewright new`"""

import argparse
import os
import re
import shlex
import unicodedata
from pathlib import Path

from rulewright import resources
from rulewright.api.ruleset import located
from rulewright.checker import has_errors
from rulewright.checker.program import Program
from rulewright.cli.starters import Starter, new_game
from rulewright.cli.starters.house_rule import house_rule
from rulewright.diagnostics import Source, folded, printable
from rulewright.errors import CheckError, RulewrightError
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lints import diagnose
from rulewright.syntax import read_source


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", metavar="NAME", help="the game's name and its folder's, in quotes if it has spaces"
    )
    parser.add_argument(
        "--from",
        dest="game",
        metavar="GAME",
        help="start a house rule on this bundled ruleset or .rules file",
    )


def run(arguments: argparse.Namespace) -> int:
    name = arguments.name.strip().removesuffix(".rules")
    if not name or printable(name) != name:
        arguments.usage_error('NAME must be one line of text, such as "My Game"')
    title = Path(os.path.abspath(name)).name
    folder = Path(re.sub(r'[<>"|?*]|(?<!^.):', "", name) if os.name == "nt" else name)
    path = folder / f"{_stem(title)}.rules"
    _refuse_existing(path)

    copies: dict[Path, Source] = {}
    if arguments.game is None:
        starter = new_game(title)
    else:
        game = _checked(arguments.game)
        target, copies = _reach(arguments.game, game, folder)
        resolved = {copy.resolve(): source for copy, source in copies.items()}
        starter = house_rule(title, target, game, path, resolved)

    _refuse_existing(*copies)
    for file, text in {**{p: s.text for p, s in copies.items()}, path: starter.text}.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("x", encoding="utf-8", newline="\n") as stream:
            stream.write(text)
    for copy, source in copies.items():
        print(printable(f"Copied {source.path} to {copy}, where `use` can reach it."))
    _print_next_steps(path, starter)
    return 0


def _stem(title: str) -> str:
    """Latin letters lose their accents. In other scripts, a mark is part of the spelling."""
    kept = " "
    for character in unicodedata.normalize("NFKC", title).lower():
        if unicodedata.category(character).startswith("M"):
            kept += "" if kept[-1].isascii() else character
        elif character.isalnum():
            kept += plain if (plain := folded(character)).isascii() else character
        else:
            kept += " "
    return "-".join(kept.split())[:60] or "game"


def _refuse_existing(*paths: Path) -> None:
    for path in paths:
        in_the_way = [p for p in path.parents if os.path.lexists(p) and not p.is_dir()]
        if in_the_way or os.path.lexists(path):
            message = f"`{[*in_the_way, path][0]}` already exists, so nothing was written"
            raise RulewrightError(message, "Choose another name.", code="file")


def _checked(game: str) -> Program:
    path, name = located(game)
    program, found = diagnose(read_source(path, name=name), path, DEFAULT_LIMITS)
    if has_errors(found):
        raise CheckError(problem for problem in found if problem.severity == "error")
    if path.resolve().suffix != ".rules":
        hint = "Rename it so that its name ends in `.rules`."
        raise RulewrightError(f"`{name}` cannot be used by another file", hint, code="bad-use")
    return program


def _reach(game: str, program: Program, folder: Path) -> tuple[str, dict[Path, Source]]:
    """What to write after `use`, and the files to copy: `use` reads only under one folder."""
    main = located(game)[0].resolve()
    for name, bundled in resources.bundled_rulesets().items():
        if bundled.resolve() == main:
            return name, {}
    here, home = Path.cwd().resolve(), folder.resolve()
    if main.is_relative_to(home) or (main.is_relative_to(here) and home.is_relative_to(here)):
        return Path(os.path.relpath(main, home)).as_posix(), {}
    sources = (file.span.source for file in program.files)
    files = {Path(s.path).resolve(): s for s in sources if os.path.isfile(s.path)}
    top = os.path.commonpath([path.parent for path in files])
    copies = {folder / "original" / path.relative_to(top): s for path, s in files.items()}
    return f"original/{main.relative_to(top).as_posix()}", copies


def _print_next_steps(path: Path, starter: Starter) -> None:
    file = _typed(os.path.join(".", path) if str(path).startswith("-") else str(path))
    steps = {"Look for mistakes": f"check {file}", "Run its tests": f"test {file}"}
    if starter.query:
        steps["Roll once"] = f"roll -r {file} {_typed(starter.query)}"
        steps["See the exact odds"] = f"odds -r {file} {_typed(starter.query)}"
    steps["List all its rules"] = f"describe {file}"
    print(printable(f"Created {path}. Open it in a text editor, and try these:"))
    for purpose, command in steps.items():
        print(f"\n  # {purpose}\n  rulewright {printable(command)}")


def _typed(word: str) -> str:
    """As it is typed at a prompt. Double quotes, where they will do, work in every shell."""
    if re.fullmatch(r"[\w./-]+", word):
        return word
    return f'"{word}"' if os.name == "nt" or not re.search(r'["$`\\!]', word) else shlex.quote(word)
