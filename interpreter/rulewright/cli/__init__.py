"""The command line. Exit codes: 0 fine, 1 the input has a problem, 2 wrong usage.

Each command is a module of `cli.commands` with `configure(parser)` and `run(arguments)`. Only the
one asked for is imported.
"""

import atexit
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from rulewright import __version__
from rulewright.cli import terminal
from rulewright.cli.parser import Parser
from rulewright.diagnostics import suggestion
from rulewright.errors import LimitError, RulewrightError

COMMANDS = {
    "new": "start a ruleset, or a house rule on a bundled game",
    "studio": "write, chart and play a ruleset in a browser",
    "check": "find the problems in rule files or character sheets",
    "test": "run the tests written in rule files",
    "explain": "show what a problem's code means, with examples",
    "fmt": "lay out rule files in the standard way",
    "describe": "list what a ruleset declares, or the bundled rulesets",
    "roll": "roll dice or play an action once, and explain what happened",
    "odds": "give the exact odds of dice or of an action",
    "simulate": "estimate odds by playing many times",
    "charts": "draw the charts that a ruleset declares",
    "best": "find what best play is worth, and where the defaults fall short of it",
    "tune": "find the setting that brings a chance or a mean nearest a target",
    "diff": "show what a change to the rules does to the odds, to house rules and to saves",
    "play": "play a ruleset at a table in the terminal",
    "book": "write a ruleset as a rulebook page",
    "publish": "write a ruleset as one file for players: its book, a table and dice",
    "translate": "write or update the catalogue that translates a ruleset's texts",
    "schema": "print the JSON Schema of a kind's character sheets",
    "rpc": "serve games as JSON-RPC over standard input and output",
    "lsp": "serve an editor through the Language Server Protocol",
}

_INTERRUPTED, _PIPE_CLOSED = 130, 141
_ALLOCATIONS_PER_SWEEP = 100_000


def main(words: Sequence[str] | None = None) -> int:
    terminal.prepare_streams()
    # Trees and states live long, and sweeping them often makes large inputs slower than linear.
    gc.set_threshold(_ALLOCATIONS_PER_SWEEP)
    # Nor is there any point in sweeping as the process ends.
    atexit.register(gc.freeze)
    try:
        try:
            return _run(list(sys.argv[1:] if words is None else words))
        except RulewrightError as error:
            terminal.report(error)
            return 1
        finally:
            sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except MemoryError:
        terminal.report(RulewrightError("this needs more memory than there is", code="limit"))
        return 1
    except BrokenPipeError:
        # Python flushes again as it exits, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _PIPE_CLOSED
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        terminal.report(RulewrightError(f"{where}{error.strerror or error}"))
        return 1


def _run(words: list[str]) -> int:
    if not words or words[0] not in COMMANDS:
        return _overview(words)
    name, summary = words[0], COMMANDS[words[0]]
    command = import_module(f"rulewright.cli.commands.{name}")
    description = f"{summary[0].upper()}{summary[1:]}."
    parser = Parser(f"rulewright {name}", description=description, allow_abbrev=False)
    command.configure(parser)
    arguments = parser.parse(words[1:])
    try:
        status: int = command.run(arguments)
    except LimitError as error:
        if "limit" in arguments:
            error.hint = f"{error.hint} Here, add `--limit {error.limit}=VALUE`."
        raise
    return status


def _overview(words: list[str]) -> int:
    if words[:1] == ["--version"]:
        print(f"rulewright {__version__}")
        return 0
    lines = ["usage: rulewright COMMAND [--help] ...", "", "A rules engine for tabletop games.", ""]
    lines += [f"  {name:<10}{summary}" for name, summary in COMMANDS.items()]
    if words[:1] in (["-h"], ["--help"], ["help"]):
        print("\n".join(lines))
        return 0
    if words:
        message = f"there is no command `{words[0]}`"
        terminal.report(RulewrightError(message, suggestion(words[0], COMMANDS)))
    else:
        print("\n".join(lines), file=sys.stderr)
    return 2
