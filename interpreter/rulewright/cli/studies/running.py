"""The flags of `odds` and `simulate`, and answering their cases one after another."""

from __future__ import annotations

import argparse
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

from rulewright.api.queries import Query
from rulewright.cli import rulesets, terminal
from rulewright.cli.charts import print_spreads
from rulewright.cli.minus import allow_leading_minus
from rulewright.cli.studies.cases import Case, cases_of
from rulewright.cli.studies.progress import ProgressLine
from rulewright.cli.studies.spreads import Naming, Spread
from rulewright.cli.studies.varying import varied
from rulewright.diagnostics import printable
from rulewright.errors import RulewrightError

if TYPE_CHECKING:
    from rulewright.probability.odds import Odds
    from rulewright.probability.simulation import Simulation

#: Where a case's answer is kept, so that an unfinished one outlives Ctrl-C.
Keep = Callable[["Odds | Simulation"], None]


def _plot_file(name: str) -> str:
    """Checked before the work, which may be long."""
    if not name.lower().endswith(".svg"):
        raise argparse.ArgumentTypeError(f"a plot is an SVG file, so {name!r} must end in .svg")
    if os.path.isdir(name) or not os.path.isdir(os.path.dirname(name) or "."):
        problem = "is a folder" if os.path.isdir(name) else "is in a folder that does not exist"
        raise argparse.ArgumentTypeError(f"{name!r} {problem}")
    return name


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("queries", metavar="QUERY", nargs="+", help='dice such as "4d6kh3", or an action')
    rulesets.add_ruleset(parser, several=True)
    add(
        "--vary",
        metavar="NAME=1..5",
        type=varied,
        action="append",
        default=[],
        help="try each value (or a,b,c) for an option, a field or a name in the query",
    )
    add(
        "--then",
        metavar="VALUE",
        action="append",
        default=[],
        help='measure this once the query has run, such as "Brute.health"',
    )
    add(
        "--count",
        metavar="NAME",
        action="append",
        default=[],
        help="measure how often a period starts, an action is done or an ability takes effect",
    )
    add("--at-least", action="store_true", help="compare the chances of each outcome or more")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="print JSON")
    formats.add_argument("--csv", action="store_true", help="print a table for a spreadsheet")
    add("--plot", metavar="FILE.svg", type=_plot_file, help="also draw a chart in this file")
    allow_leading_minus(parser)


def _show(spreads: list[Spread], arguments: argparse.Namespace) -> None:
    if arguments.json:
        documents = [{**s.case.to_json(), **s.answer.to_json()} for s in spreads]
        lists = (arguments.queries, arguments.ruleset or [], arguments.then + arguments.count)
        is_several = arguments.vary or max(map(len, lists)) > 1
        terminal.print_json(documents if is_several else documents[0])
    elif arguments.csv:
        from rulewright.cli.studies.spreadsheets import print_csv

        print_csv(spreads)
    else:
        print_spreads(spreads, at_least=arguments.at_least)


def run(arguments: argparse.Namespace, answer: Callable[[Query, ProgressLine, Keep], None]) -> int:
    """All cases are checked first. What is answered is shown even if the rest fails."""
    try:
        cases = list(cases_of(arguments))
    except RecursionError:
        message = "this query is nested too deeply to vary"
        raise RulewrightError(message, "Move part of it into a function.", code="limit") from None
    line = ProgressLine(len(cases))
    answers: dict[int, Odds | Simulation] = {}
    stop: RulewrightError | KeyboardInterrupt | None = None
    try:
        for line.case, (_, query) in enumerate(cases):
            answer(query, line, lambda found: answers.update({line.case: found}))
    except KeyboardInterrupt as interruption:
        stop = interruption
    except RulewrightError as error:
        stop = error
        answers.pop(line.case, None)
    finally:
        line.wipe()
    spreads = [Spread(cases[number][0], found) for number, found in answers.items()]
    try:
        if arguments.plot and not stop:
            from rulewright.cli.studies.plots import write_plot

            write_plot(arguments.plot, spreads, at_least=arguments.at_least)
    finally:
        # A program that reads JSON or CSV could take part of an answer for the whole.
        if spreads and not (
            isinstance(stop, RulewrightError) and (arguments.json or arguments.csv)
        ):
            _show(spreads, arguments)
    if stop:
        sys.stdout.flush()
        _tell_stop([case for case, _ in cases], line.case, stop, is_shown=bool(spreads))
        raise stop
    return 0


def _tell_stop(cases: list[Case], number: int, stop: BaseException, *, is_shown: bool) -> None:
    if isinstance(stop, KeyboardInterrupt):
        if is_shown:
            print("Stopped early: this is what was done so far.", file=sys.stderr)
    elif len(cases) > 1:
        name = ", ".join(filter(None, (Naming(cases).name(cases[number]), cases[number].measure)))
        print(f"Stopped at {printable(name or cases[number].query)}:", file=sys.stderr)
