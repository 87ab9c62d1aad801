"""`rulewright roll`"""

import argparse

from rulewright.cli import rulesets, terminal
from rulewright.cli.telling import print_events, value_text


def faces(text: str) -> list[int]:
    try:
        return [int(face) for face in text.replace(",", " ").split()]
    except ValueError:
        raise argparse.ArgumentTypeError(f"write whole numbers, as in 4,3, not {text!r}") from None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "query", metavar="QUERY", help='dice such as "4d6kh3", or an action to play'
    )
    rulesets.add_ruleset(parser)
    parser.add_argument("--seed", metavar="N", type=int, help="make the roll repeatable")
    parser.add_argument("--dice", metavar="4,3", type=faces, help="the faces rolled at the table")
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(arguments: argparse.Namespace) -> int:
    query = rulesets.warned(rulesets.loaded(arguments.ruleset, arguments).query(arguments.query))
    result = query.roll(seed=arguments.seed, dice=arguments.dice)
    if arguments.json:
        terminal.print_json(result.to_json())
        return 0
    print_events(result.events)
    print(terminal.styled(value_text(result.value), "bold"))
    return 0
