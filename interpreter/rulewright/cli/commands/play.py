"""`rulewright play`"""

import argparse
import sys
from contextlib import ExitStack, closing
from functools import partial

from rulewright.api.ruleset import machine_of
from rulewright.checker.program import Preset
from rulewright.cli import rulesets, terminal
from rulewright.cli.parser import Parser
from rulewright.cli.table import help
from rulewright.cli.table.console import Console
from rulewright.cli.table.lines import run_pipe
from rulewright.cli.table.output import print_paragraph
from rulewright.cli.table.save_file import SaveFile
from rulewright.cli.terminal import print_line
from rulewright.languages import Message
from rulewright.translations.catalogues import code_of


def configure(parser: Parser) -> None:
    parser.add_argument("ruleset", metavar="RULESET", help=rulesets.RULESET_HELP)
    parser.add_flag(
        "--save", "FILE", "resume from this file if it exists, and save each step to it"
    )
    parser.add_switch(
        "--allow-loss", "with --save, resume even if part of the game no longer fits the rules"
    )
    parser.add_seed()
    parser.add_switch("--trace", "show every event in full, and not the account of play")
    parser.add_switch("--account", "show the account of play, even when reading from a pipe")
    rulesets.add_settings(parser)
    rulesets.add_sheets(parser, "who join a new game")
    rulesets.add_language(parser)


def run(arguments: argparse.Namespace) -> int:
    if arguments.allow_loss and arguments.save is None:
        arguments.usage_error("--allow-loss is for a saved game: name its file with --save")
    if arguments.trace and arguments.account:
        arguments.usage_error("give --trace or --account, not both")
    terminal.no_colour = is_piped = not (sys.stdin and sys.stdin.isatty())
    with ExitStack() as stack:
        name = arguments.save
        file = None if name is None else stack.enter_context(closing(SaveFile(name)))
        console = stack.enter_context(closing(_set_up(arguments, file, is_piped)))
        if is_piped:
            return 0 if run_pipe(console) else 1

        from rulewright.cli.table.prompt import run_prompt

        _greet(console, arguments.ruleset)
        run_prompt(console)
    return 0


def _set_up(arguments: argparse.Namespace, file: SaveFile | None, is_piped: bool) -> Console:
    load = partial(rulesets.loaded, arguments.ruleset, arguments)
    rules = load()
    has_account = arguments.account or not is_piped
    if arguments.lang is None and has_account:
        # A program may be reading a pipe, so only a person gets the ruleset's own language unasked.
        arguments.lang = code_of(machine_of(rules).program.details.get("language"))
        # Questions and sheets must use the display names that the account does.
        arguments.lang = arguments.lang or (None if arguments.trace else "en")
        rules = load() if arguments.lang else rules
    resumed = file.resume(rules, allow_loss=arguments.allow_loss) if file else None
    console = Console(resumed or rules.new_game(seed=arguments.seed), load, None)
    console.has_account, console.shows_trace = has_account, arguments.trace
    if resumed:
        print_line(Message("Resumed from {file}.", file=arguments.save))
        console.print_losses()
    else:
        program = console.vocabulary.program
        written = [each.span.source for each in program.files]
        for preset in program.all(Preset):
            if preset.span.source not in written:
                console.show(console.add(preset.name, preset.label))
    console.file = file
    console.save()
    return console


def _greet(console: Console, name: str) -> None:
    print_line(console.game.ruleset.title or name, "bold")
    print_line(Message("Type `help` for what you can type, and `quit` to leave."))
    if not console.file:
        print_line(Message("To keep this game, type `/save game.json`."))
    if names := [term.shown for term in console.vocabulary.entities.all]:
        print_paragraph(Message("In play: {names}.", names=", ".join(names)), "")
    elif console.vocabulary.sources.all:
        help.print_sources(console.vocabulary)
    console.ask()
