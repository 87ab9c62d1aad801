"""`rulewright roll`"""

import argparse
import re
import sys
from itertools import takewhile

from rulewright import metering
from rulewright.api.queries import parsed, result_type
from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.checker.types import NOTHING
from rulewright.cli import rulesets, terminal
from rulewright.cli.limits import limits_of
from rulewright.cli.parser import Parser
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS
from rulewright.runtime.real_dice import symbol_spellings, typed_faces
from rulewright.values.display import written_in


def _faces(arguments: argparse.Namespace, rules: Ruleset) -> list[int | str] | None:
    if (text := arguments.dice) is None:
        return None
    spellings = symbol_spellings(machine_of(rules).program)
    if (faces := typed_faces(text, spellings)) is None:
        wanted = "symbols, as in hit+hit,blank" if spellings else "whole numbers, as in 4,3"
        arguments.usage_error(f"argument --dice: write {wanted}, not {text!r}")
    return faces


def configure(parser: Parser) -> None:
    parser.add_queries('dice such as "4d6kh3", or an action')
    rulesets.add_ruleset(parser)
    rulesets.add_language(parser)
    parser.add_seed()
    parser.add_flag("--dice", "4,3", "the faces rolled at the table")
    parser.add_json()


def _is_query(words: list[str]) -> bool:
    try:
        parsed(" ".join(words), "<query>", DEFAULT_LIMITS)
    except RulewrightError:
        return False
    return True


def _holds_stray_faces(words: list[str]) -> bool:
    """Whether the words make a query only without some numbers at one end."""
    is_face = re.compile(r"[-−–]?\d[-−–\d,]*").fullmatch
    leading, trailing = (len(list(takewhile(is_face, side))) for side in (words, words[::-1]))
    # The innermost number may be the query's own, as in `2d6 + 3`.
    shorter = [words[n:] for n in (leading, leading - 1) if n > 0]
    shorter += [words[:-n] for n in (trailing, trailing - 1) if n > 0]
    return any(map(_is_query, shorter)) and not _is_query(words)


def run(arguments: argparse.Namespace) -> int:
    # People type `roll 2d6 + 3` without quotes.
    text = " ".join(arguments.queries)
    if arguments.dice is not None and _holds_stray_faces(arguments.queries):
        arguments.usage_error("--dice takes its faces with commas and no spaces, as in --dice 4,3")
    with metering.request(limits_of(arguments)):
        rules = rulesets.loaded(arguments.ruleset, arguments)
        faces, query = _faces(arguments, rules), rules.query(text)
        for warning in query.warnings:
            terminal.print_diagnostic(warning, sys.stderr)
        result = query.roll(seed=arguments.seed, dice=faces)
        if arguments.json:
            terminal.print_json(result.to_json())
            return 0
        terminal.print_events(result.events)
        if (of := result_type(query)) is not NOTHING:
            terminal.print_line(written_in(terminal.language, result.value, of), "bold")
    return 0
