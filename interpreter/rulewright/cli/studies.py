"""What `odds` and `simulate` share: their flags, and showing a study's results."""

import argparse
import os
import sys
from collections.abc import Callable
from contextlib import closing, nullcontext

from rulewright import metering
from rulewright.api.argument_names import as_flags
from rulewright.cli import flags, rulesets, terminal
from rulewright.cli.charts import print_results
from rulewright.cli.limits import limits_of
from rulewright.cli.parser import JSON_HELP, Parser
from rulewright.cli.progress import ProgressLine
from rulewright.diagnostics import printable
from rulewright.errors import RulewrightError
from rulewright.files import write_whole
from rulewright.studies import Study
from rulewright.studies.cases import Legend
from rulewright.studies.distributions import Distribution
from rulewright.studies.variations import variation


def varied(text: str) -> tuple[str, list[str]]:
    try:
        return variation(text)
    except RulewrightError as error:
        raise argparse.ArgumentTypeError(error.message) from None


def plot_file(name: str) -> str:
    """Checked before the work, which may be long."""
    if not name.lower().endswith(".svg"):
        raise argparse.ArgumentTypeError(f"a plot is an SVG file, so {name!r} must end in .svg")
    if os.path.isdir(name) or not os.path.isdir(os.path.dirname(name) or "."):
        problem = "is a folder" if os.path.isdir(name) else "is in a folder that does not exist"
        raise argparse.ArgumentTypeError(f"{name!r} {problem}")
    return name


def configure(parser: Parser) -> None:
    parser.add_queries('dice such as "4d6kh3", or an action')
    rulesets.add_ruleset(parser, several=True)
    rulesets.add_language(parser)
    vary = "try each value (or a,b,c) for an option, a field or a name in the query"
    parser.add_repeatable("--vary", "NAME=1..5", vary, type=varied)
    starts = "try each starting value for a preset's field, in every copy of it"
    parser.add_repeatable("--vary-preset", "Orc.health=1..5", starts, type=varied)
    parser.add_repeatable("--then", "VALUE", flags.THEN_HELP)
    parser.add_repeatable("--count", "NAME", flags.COUNT_HELP)
    sums = parser.add_mutually_exclusive_group()
    for word, others in (("least", "more"), ("most", "less")):
        about = f"compare the chances of each outcome or {others}"
        sums.add_argument(
            f"--at-{word}", action="store_const", const=f"at {word}", dest="running", help=about
        )
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help=JSON_HELP)
    formats.add_argument("--csv", action="store_true", help="print a table for a spreadsheet")
    parser.add_flag("--plot", "FILE.svg", "also draw a chart in this file", type=plot_file)


def _show(results: list[Distribution], arguments: argparse.Namespace) -> None:
    if arguments.json:
        documents = [result.to_json() for result in results]
        lists = (arguments.queries, arguments.ruleset or [], arguments.then + arguments.count)
        is_several = arguments.vary or arguments.vary_preset or max(map(len, lists)) > 1
        terminal.print_json(documents if is_several else documents[0])
    elif arguments.csv:
        from rulewright.studies.spreadsheet import csv_text

        terminal.use_utf8()
        print(csv_text(results, at_most=arguments.running == "at most"), end="")
    else:
        print_results(results, running=arguments.running)


def _study(arguments: argparse.Namespace) -> Study:
    varied = arguments.vary + arguments.vary_preset
    names = [name for name, _ in varied] + list(dict(arguments.set))
    for name in names:
        if names.count(name) > 1:
            arguments.usage_error(f"{name!r} is given twice, by --vary or --set")
    loaded = {name: rulesets.loaded(name, arguments) for name in arguments.ruleset or [None]}
    starts = dict(arguments.vary_preset)
    return Study(arguments.queries, loaded, dict(varied), arguments.then, arguments.count, starts)


@as_flags()
def run(
    arguments: argparse.Namespace,
    answer: Callable[[Study, ProgressLine], list[Distribution]],
    instead: Callable[[Study, RulewrightError], None] = lambda study, error: None,
) -> int:
    """What is answered is shown even if the rest fails. `instead` may then show more."""
    study = _study(arguments)
    try:
        cases = [case for case, _ in study.cases]
    finally:
        for warning in study.warnings:
            terminal.print_diagnostic(warning, sys.stderr)
    # Many cases are as many requests, and a simulation is as long as its user wants.
    is_one_request = not cases[1:] and "runs" not in arguments
    with metering.request(limits_of(arguments)) if is_one_request else nullcontext():
        return _answer(study, arguments, answer, instead)


def _answer(
    study: Study,
    arguments: argparse.Namespace,
    answer: Callable[[Study, ProgressLine], list[Distribution]],
    instead: Callable[[Study, RulewrightError], None],
) -> int:
    cases = [case for case, _ in study.cases]
    try:
        with closing(ProgressLine(study)) as line:
            results = answer(study, line)
    except KeyboardInterrupt:
        if results := study.results:
            _show(results, arguments)
            sys.stdout.flush()
            print(
                terminal.language.say("Stopped early: this is what was done so far."),
                file=sys.stderr,
            )
        raise
    except RulewrightError as error:
        # A program that reads JSON or CSV could take part of an answer for the whole.
        if not (arguments.json or arguments.csv):
            print_results(study.results, running=arguments.running)
            # The request is over, and may have no time left.
            with metering.using(None):
                instead(study, error)
            sys.stdout.flush()
        if cases[1:]:
            case = cases[study.current]
            name = ", ".join(filter(None, (Legend(cases).name(case), case.measure)))
            stopped = terminal.language.say("Stopped at {case}:", case=name or case.query)
            print(printable(stopped), file=sys.stderr)
        raise
    try:
        if arguments.plot:
            from rulewright.studies.plots import plot

            write_whole(arguments.plot, plot(results, running=arguments.running).encode())
    finally:
        _show(results, arguments)
    return 0
