"""`rulewright play`"""

import argparse
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rulewright.api.ruleset import Ruleset
from rulewright.checker.program import Preset
from rulewright.cli import rulesets
from rulewright.cli.table import helping
from rulewright.cli.table.commands import bring_in
from rulewright.cli.table.output import print_line, print_paragraph
from rulewright.cli.table.piping import follow
from rulewright.cli.table.saving import SaveFile
from rulewright.cli.table.sitting import Sitting


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "ruleset", metavar="RULESET", help="a .rules file, or a bundled ruleset's name"
    )
    parser.add_argument(
        "--save",
        metavar="FILE",
        help="resume from this file if it exists, and save each step to it",
    )
    parser.add_argument(
        "--allow-loss",
        action="store_true",
        help="with --save, resume even if part of the game no longer fits the rules",
    )
    parser.add_argument("--seed", metavar="N", type=int, help="make a new game's dice repeatable")
    rulesets.add_settings(parser)
    rulesets.add_sheets(parser, "who join a new game")


def run(arguments: argparse.Namespace) -> int:
    if arguments.allow_loss and arguments.save is None:
        arguments.usage_error("--allow-loss is for a saved game: name its file with --save")
    if not (sys.stdin and sys.stdin.isatty()):
        with _no_colour():
            sitting = _set_up(arguments)
            sitting.ask()
            return 0 if follow(sitting) else 1

    from rulewright.cli.table.prompting import converse

    sitting = _set_up(arguments)
    _greet(sitting, arguments.ruleset)
    converse(sitting)
    return 0


def _set_up(arguments: argparse.Namespace) -> Sitting:
    def load() -> Ruleset:
        return rulesets.loaded(arguments.ruleset, arguments)

    rules = load()
    file = None if arguments.save is None else SaveFile(arguments.save)
    resumed = file.resume(rules, allow_loss=arguments.allow_loss) if file else None
    sitting = Sitting(resumed or rules.new_game(seed=arguments.seed), load, None)
    if resumed:
        print_line(f"Resumed from {arguments.save}.")
        sitting.tell_losses()
    else:
        written = [each.span.source for each in rules._program.files]
        for preset in rules._program.all(Preset):
            if preset.span.source not in written:
                bring_in(sitting, preset.name, preset.label)
    sitting.file = file
    sitting.keep()
    return sitting


def _greet(sitting: Sitting, name: str) -> None:
    print_line(sitting.game.ruleset.title or name, "bold")
    print_line("Type `help` for what you can type, and `quit` to leave.")
    if not sitting.file:
        print_line("To keep this game, type `/save game.json`.")
    if names := [entity.name for entity in sitting.game.entities]:
        print_paragraph(f"In play: {', '.join(names)}.", "")
    elif sitting.vocabulary.sources.all:
        helping.print_sources(sitting.vocabulary)
    sitting.ask()


@contextmanager
def _no_colour() -> Iterator[None]:
    before = os.environ.get("NO_COLOR")
    os.environ["NO_COLOR"] = "1"
    try:
        yield
    finally:
        if before is None:
            del os.environ["NO_COLOR"]
        else:
            os.environ["NO_COLOR"] = before
