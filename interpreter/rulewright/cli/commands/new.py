"""`rulewright new`"""

import argparse
import os
import re
import shlex
import unicodedata
from pathlib import Path

from rulewright.cli.parser import Parser
from rulewright.cli.terminal import print_line
from rulewright.content.files import is_workbook
from rulewright.diagnostics import folded, printable
from rulewright.errors import RulewrightError
from rulewright.starters import Starter, house_rule, new_game


def configure(parser: Parser) -> None:
    parser.add_argument(
        "name", metavar="NAME", help="the game's name and its folder's, in quotes if it has spaces"
    )
    about = "start a house rule on this bundled ruleset or .rules file"
    parser.add_flag("--from", "GAME", about, dest="game")


def run(arguments: argparse.Namespace) -> int:
    name = arguments.name.strip().removesuffix(".rules")
    if not name or printable(name) != name:
        arguments.usage_error('NAME must be one line of text, such as "My Game"')
    title = Path(os.path.abspath(name)).name
    folder = Path(re.sub(r'[<>"|?*]|(?<!^.):', "", name) if os.name == "nt" else name)
    path = folder / f"{_stem(title)}.rules"
    _refuse_existing(path)
    starter = new_game(title) if arguments.game is None else house_rule(title, arguments.game, path)
    copies = starter.copies
    _refuse_existing(*copies)
    saved = {
        copy: Path(source.path).read_bytes() if is_workbook(source.path) else source.text.encode()
        for copy, source in copies.items()
    }
    for file, data in {**saved, path: starter.text.encode()}.items():
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("xb") as stream:
            stream.write(data)
    for copy, source in copies.items():
        print_line(f"Copied {source.path} to {copy}, where `use` can reach it.")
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


def _print_next_steps(path: Path, starter: Starter) -> None:
    file = _typed(os.path.join(".", path) if str(path).startswith("-") else str(path))
    steps = {"Look for mistakes": f"check {file}", "Run its tests": f"test {file}"}
    if starter.query:
        steps["Roll once"] = f"roll -r {file} {_typed(starter.query)}"
        steps["See the exact odds"] = f"odds -r {file} {_typed(starter.query)}"
    steps["List all its rules"] = f"describe {file}"
    print_line(f"Created {path}. Open it in a text editor, and try these:")
    for purpose, command in steps.items():
        print(f"\n  # {purpose}\n  rulewright {printable(command)}")


def _typed(word: str) -> str:
    """As it is typed at a prompt. Double quotes, where they will do, work in every shell."""
    if re.fullmatch(r"[\w./-]+", word):
        return word
    return f'"{word}"' if os.name == "nt" or not re.search(r'["$`\\!]', word) else shlex.quote(word)
