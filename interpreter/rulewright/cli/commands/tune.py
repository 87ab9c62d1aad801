"""`rulewright tune`"""

import argparse
import re
import sys
from collections.abc import Iterator
from contextlib import closing
from fractions import Fraction

from rulewright.api.argument_names import as_flags
from rulewright.cli import flags, rulesets, terminal
from rulewright.cli.parser import Parser
from rulewright.cli.progress import ProgressLine
from rulewright.cli.studies import plot_file, varied
from rulewright.cli.terminal import print_line
from rulewright.files import write_whole
from rulewright.languages import AS_WRITTEN
from rulewright.probability.figures import chance_or_mean
from rulewright.studies.tuning import Trial, Tuner, Tuning

_TARGET = re.compile(r"\s*([-+]?(?:\d{1,20}(?:/0*[1-9]\d{0,19})?|\d{0,20}[.,]\d{1,20}))\s*(%?)\s*")
_NEIGHBOURS, _MOST_LISTED = 3, 8
_TRENDS = {
    "rises": "It rises from {first} to {last}.",
    "falls": "It falls from {first} to {last}.",
    "flat": "It stays the same, as far as can be told, so `{name}` may not bear on it.",
    "mixed": "It goes both up and down, so more is not always better.",
}


def _target(text: str) -> Fraction:
    if not (found := _TARGET.fullmatch(text)) or re.fullmatch(r"[1-9]\d{0,2},\d{3}", found[1]):
        raise argparse.ArgumentTypeError(f"write a figure such as 70%, 2/3 or 4.5, not {text!r}")
    return Fraction(found[1].replace(",", ".")) / (100 if found[2] else 1)


def configure(parser: Parser) -> None:
    parser.add_queries("a test whose chance is tuned, or a number whose mean is")
    rulesets.add_ruleset(parser)
    vary = "try each value (or a,b,c) for an option, a preset's field or a name in the query"
    parser.add_repeatable("--vary", "NAME=5..60", vary, type=varied, required=True)
    parser.add_flag(
        "--target",
        "FIGURE",
        "the chance or the mean wanted, such as 70%% or 4.5",
        type=_target,
        required=True,
    )
    flags.add_measure(parser)
    flags.add_simulation(parser, "where odds are too large, the most runs for one value")
    parser.add_json()
    parser.add_flag("--plot", "FILE.svg", "also draw a chart in this file", type=plot_file)


@as_flags()
def run(arguments: argparse.Namespace) -> int:
    (query, *more), (vary, *others) = arguments.queries, arguments.vary
    if more:
        arguments.usage_error("give one query, in quotes if it has spaces")
    if others or vary[0] in dict(arguments.set):
        arguments.usage_error("vary one name, and fix any other with --set")
    rules = rulesets.loaded(arguments.ruleset, arguments)
    tuner = Tuner(rules, query, vary, arguments.target, then=arguments.then, count=arguments.count)
    result, line = tuner.result, ProgressLine()

    def progress(value: str) -> None:
        line.work = f"{result.name}={value} ({len(result.found)} of {len(result.values)} tried)"
        line.states(0)

    try:
        with closing(line):
            tuner.run(arguments.runs, arguments.seed, arguments.jobs, progress)
    except KeyboardInterrupt:
        if result.found and not arguments.json:
            _print(result, query)
            sys.stdout.flush()
            print("Stopped early: this is the nearest of those tried.", file=sys.stderr)
        raise
    for warning in result.warnings.values():
        terminal.print_diagnostic(warning, sys.stderr)
    if arguments.json:
        terminal.print_json(result.to_json())
    else:
        _print(result, query)
    if arguments.plot:
        from rulewright.studies.plots import tuning_plot

        write_whole(arguments.plot, tuning_plot(result, query).encode())
    return 0


def _row(result: Tuning, trial: Trial) -> str:
    text = chance_or_mean(trial.figure, result.is_chance)
    if not trial.runs:
        return text
    low, high = (chance_or_mean(end, result.is_chance) for end in trial.margins)
    return f"about {text} ({low} to {high}, from {trial.runs:,} runs)"


def _print(result: Tuning, query: str) -> None:
    nearest, trials = result.nearest, result.trials
    print_line(f"{query}, aiming at {chance_or_mean(result.target, result.is_chance)}", "bold")
    print_line(f"{result.name} = {nearest.value} gives {_row(result, nearest)}")
    print()
    place = trials.index(nearest)
    shown = trials[max(0, place - _NEIGHBOURS) : place + _NEIGHBOURS + 1]
    width = max(len(trial.value) for trial in shown)
    for trial in shown:
        text = f"{'>' if trial is nearest else ' '} {trial.value:>{width}}  {_row(result, trial)}"
        print_line(text, "bold" if trial is nearest else None)
    print()
    for note in _notes(result):
        print_line(note)


def _some(items: list[str]) -> str:
    rest = len(items) - _MOST_LISTED
    return AS_WRITTEN.listed(items[:_MOST_LISTED] + [f"{rest} more"] * (rest > 0))


def _notes(result: Tuning) -> Iterator[str]:
    trials = result.trials
    estimates = sum(bool(trial.runs) for trial in trials)
    way = f"{estimates} of them by simulation, with seed {result.seed}"
    yield f"Values tried: {len(trials)}, {way if estimates else 'with exact odds'}."
    if trials[1:]:
        ends = (trials[0], trials[-1])
        first, last = (f"{chance_or_mean(t.figure, result.is_chance)} at {t.value}" for t in ends)
        yield _TRENDS[result.trend].format(name=result.name, first=first, last=last)
    if result.trend == "mixed" and result.crossings[1:]:
        places = [f"from {before.value} to {after.value}" for before, after in result.crossings]
        yield f"It passes the target {_some(places)}."
    if result.is_out_of_reach:
        yield "None of them reaches the target: try other values, or another name."
    if rivals := result.rivals:
        is_unsure = any(trial.runs for trial in [result.nearest, *rivals])
        verb = "Within the margins, and so perhaps as near" if is_unsure else "Just as near"
        yield f"{verb}: {_some([trial.value for trial in rivals])}."
    if result.failures:
        value, error = next(iter(result.failures.items()))
        yield f"No figure for {_some(list(result.failures))}. At {value}, {error.message}."
