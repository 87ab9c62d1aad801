"""`rulewright roll`"""

import argparse
import re
from itertools import takewhile

from rulewright.api.queries import parsed
from rulewright.checker.types import NOTHING
from rulewright.cli import rulesets, terminal
from rulewright.cli.minus import allow_leading_minus
from rulewright.cli.telling import print_events, value_text
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS


def faces(text: str) -> list[int]:
    try:
        return [int(face) for face in re.sub("[−–]", "-", text).replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError(f"write whole numbers, as in 4,3, not {text!r}") from None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "words", metavar="QUERY", nargs="+", help='dice such as "4d6kh3", or an action to play'
    )
    rulesets.add_ruleset(parser)
    parser.add_argument("--seed", metavar="N", type=int, help="make the roll repeatable")
    parser.add_argument("--dice", metavar="4,3", type=faces, help="the faces rolled at the table")
    parser.add_argument("--json", action="store_true", help="print JSON")
    allow_leading_minus(parser)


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
    text = " ".join(arguments.words)
    if arguments.dice is not None and _holds_stray_faces(arguments.words):
        arguments.usage_error("--dice takes its faces with commas and no spaces, as in --dice 4,3")
    query = rulesets.warned(rulesets.loaded(arguments.ruleset, arguments).query(text))
    result = query.roll(seed=arguments.seed, dice=arguments.dice)
    if arguments.json:
        terminal.print_json(result.to_json())
        return 0
    print_events(result.events)
    if query._routine.returns is not NOTHING:
        print(terminal.styled(value_text(result.value, query._routine.returns), "bold"))
    return 0
