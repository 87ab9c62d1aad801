"""`rulewright explain`"""

import argparse
from itertools import groupby
from textwrap import fill, indent

from rulewright.cli.terminal import styled
from rulewright.diagnostics import closest
from rulewright.errors import RulewrightError
from rulewright.lints.catalogue import entries

_WIDTH = 88


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("code", metavar="CODE", nargs="?", help="leave it out to list every code")


def run(arguments: argparse.Namespace) -> int:
    if arguments.code is None:
        _list()
        return 0
    # People paste `error[gap]:` as they see it.
    code = arguments.code.lower().rpartition("[")[2].strip("]: ")
    if (entry := entries().get(code)) is None:
        near = closest(code, entries())
        hint = f"Did you mean `{near}`?" if near else "`rulewright explain` lists them all."
        raise RulewrightError(f"there is no code `{arguments.code}`", hint, code="unknown-name")
    print(f"{styled(code, 'bold')}: {entry.summary}\n\n{fill(entry.explanation, _WIDTH)}")
    examples = {
        "With this in game.rules:": entry.given,
        "Wrong:": entry.wrong,
        "Right:": entry.right,
    }
    for title, example in examples.items():
        if example:
            print(f"\n{styled(title, 'bold')}\n\n{indent(example.rstrip(), '    ')}")
    if entry.allowable:
        print(f"\nWhere it is meant, write `# allow: {code}` on the line or just above it.")
    return 0


def _list() -> None:
    width = max(map(len, entries()))
    for group, members in groupby(entries().items(), lambda item: item[1].group):
        print(styled(group, "bold"))
        for code, entry in sorted(members):
            print(f"  {code:<{width}}  {entry.summary}")
        print()
    print("`rulewright explain CODE` shows a wrong and a right example.")
