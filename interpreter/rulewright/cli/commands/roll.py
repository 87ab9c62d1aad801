"""`rulewright roll`"""

import argparse
import re

from rulewright.analysis.types import NOTHING
from rulewright.cli import rulesets, terminal
from rulewright.cli.minus import allow_leading_minus
from rulewright.cli.telling import print_events, value_text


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


def run(arguments: argparse.Namespace) -> int:
    # People type `roll 2d6 + 3` without quotes.
    text = " ".join(arguments.words)
    query = rulesets.warned(rulesets.loaded(arguments.ruleset, arguments).query(text))
    result = query.roll(seed=arguments.seed, dice=arguments.dice)
    if arguments.json:
        terminal.print_json(result.to_json())
        return 0
    print_events(result.events)
    if query._routine.returns is not NOTHING:
        print(terminal.styled(value_text(result.value), "bold"))
    return 0
