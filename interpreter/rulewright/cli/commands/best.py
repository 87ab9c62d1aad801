"""`rulewright best`"""

import argparse
import sys
from contextlib import closing
from fractions import Fraction

from rulewright.api.argument_names import as_flags
from rulewright.api.best import best
from rulewright.cli import flags, rulesets, terminal
from rulewright.cli.parser import Parser
from rulewright.cli.progress import ProgressLine
from rulewright.cli.terminal import print_line
from rulewright.errors import LimitError
from rulewright.languages.language import AS_WRITTEN
from rulewright.probability.best.report import Best, Interrupted, notes_on
from rulewright.probability.best.review import Mistake
from rulewright.probability.figures import chance_or_mean, figure_text, percent_between
from rulewright.values.display import fraction_text

_LONGEST_FRACTION, _MOST_OPTIONS = 30, 10


def _names(text: str) -> list[str]:
    if not all(names := [name.strip() for name in text.split(",")]):
        raise argparse.ArgumentTypeError(f"write names such as Ann or Ann,Bo, not {text!r}")
    return names


def configure(parser: Parser) -> None:
    parser.add_queries("what to make true, or a number to make high, such as an action")
    rulesets.add_ruleset(parser)
    ours = "who chooses as well as they can: presets, kinds or gm"
    parser.add_repeatable("--for", "NAMES", ours, type=_names, dest="players", required=True)
    theirs = "who chooses as well as they can against them; all others take defaults"
    parser.add_repeatable("--against", "NAMES", theirs, type=_names, dest="opponents")
    parser.add_switch("--least", "make the chance or the mean as low as it can be")
    flags.add_measure(parser)
    parser.add_json()


@as_flags()
def run(arguments: argparse.Namespace) -> int:
    if arguments.queries[1:]:
        arguments.usage_error("give one query, in quotes if it has spaces")
    if arguments.ruleset is None:
        arguments.usage_error("plain dice ask no questions: name a ruleset with -r")
    rules = rulesets.loaded(arguments.ruleset, arguments)
    query = rules.query(arguments.queries[0], then=arguments.then, count=arguments.count)
    for warning in query.warnings:
        terminal.print_diagnostic(warning, sys.stderr)
    players, opponents = (
        [name for names in side for name in names]
        for side in (arguments.players, arguments.opponents)
    )
    title = f"{arguments.then} after " * bool(arguments.then)
    title += f"count of {arguments.count} in " * bool(arguments.count)
    title += f"{arguments.queries[0]}, for {AS_WRITTEN.listed(players)}"
    title += f" against {AS_WRITTEN.listed(opponents)}" * bool(opponents)
    title += ", as low as can be" * arguments.least
    line = ProgressLine(work="best play")
    try:
        with closing(line):
            found = best(query, players, opponents, arguments.least, line.states)
    except Interrupted as stop:
        _print_unfinished(stop.partial, title, arguments.json)
        print("Stopped early: these are the bounds so far.", file=sys.stderr)
        raise
    except LimitError as error:
        # A program that reads JSON could take part of an answer for the whole.
        if error.partial and not arguments.json:
            print_line("Not finished. These are the bounds reached, which are sure:", "bold")
            _print_unfinished(error.partial, title, as_json=False)
        raise
    if not arguments.json:
        _print_figures(found, title)
        _print_review(found)
        sys.stdout.flush()
    line.work = "what each ability is worth"
    try:
        with closing(line):
            abilities = found.abilities
    except KeyboardInterrupt:
        if arguments.json:
            _print_unfinished(found, title, as_json=True)
        raise
    if arguments.json:
        terminal.print_json(found.to_json())
    elif abilities:
        _print_abilities(found)
    return 0


def _print_unfinished(found: Best, title: str, as_json: bool) -> None:
    found.abilities = []
    if as_json:
        terminal.print_json(found.to_json())
    else:
        _print_figures(found, title)
    sys.stdout.flush()


def _gap(amount: float, is_chance: bool) -> str:
    """A difference, in points of a chance or in the mean's own unit."""
    amount *= 100 if is_chance else 1
    number = f"{amount:.2f}" if abs(amount) >= 0.1 or not amount else f"{amount:.2g}"
    return f"{number} points" if is_chance else number


def _bounds(found: Best, is_chance: bool) -> str:
    low, high, value = found.low, found.high, found.value
    if value is None:
        if is_chance:
            between = percent_between(float(low or 0), float(1 if high is None else high))
            return between.replace("any", "0..100%")
        return "unknown" if low is None and high is None else figure_text(Fraction(0), (low, high))
    figure = chance_or_mean(value, is_chance)
    if low is None or high is None:
        sure = (
            "" if low is None and high is None else f"; {figure_text(value, (low, high))} is sure"
        )
        return f"about {figure} (outcomes have no end{sure})"
    if low < high:
        return f"{figure} (within {float(high - low):.0e})"
    exact = fraction_text(value)
    is_news = exact != figure and len(exact) <= _LONGEST_FRACTION
    return f"{figure} (exactly {exact})" if is_news else f"{figure} (exact)"


def _print_figures(found: Best, title: str) -> None:
    is_chance, is_raised, is_lowered, may_not_end = notes_on(found)
    print_line(title, "bold")
    print_line(f"  best play  {_bounds(found, is_chance)}")
    if found.default is not None:
        text = f"  defaults   {chance_or_mean(found.default, is_chance)}"
        if found.value is not None and (gap := round(float(found.default - found.value), 10)):
            text += f" ({_gap(abs(gap), is_chance)} {'more' if gap > 0 else 'less'})"
        print_line(text)
    elif found.value is not None:
        print_line("  defaults   no figure: they are always refused, or do not come to an end")
    if found.sees_secrets:
        bound = "an upper bound" if is_raised else "a lower bound"
        bound = "a bound for neither side" if is_raised and is_lowered else bound
        message = "The best answers may depend on secrets that the chooser cannot see"
        print_line(f"{message}, so this figure is {bound}.", "yellow")
    if may_not_end:
        print_line("Play may go on for ever, which counts as false.", "yellow")
    for name in found.unasked:
        print_line(f"{name} is asked nothing that bears on the result.", "yellow")


def _mistake_lines(mistake: Mistake, is_chance: bool) -> list[str]:
    loss = "may never end" if mistake.loss is None else f"loses {_gap(mistake.loss, is_chance)}"
    times = f"{mistake.met:.3g}"
    met = "once a play" if times == "1" else f"{times} times a play"
    return [
        f'  {mistake.who}: "{mistake.prompt}" ({mistake.place})',
        *[f"    with {mistake.situation}"] * bool(mistake.situation),
        f"    answer {mistake.better}: the default, {mistake.default}, {loss} (met {met})",
    ]


def _print_review(found: Best) -> None:
    if found.mistakes:
        print()
        print_line("Where the defaults lose most", "bold")
    for mistake in found.mistakes:
        for text in _mistake_lines(mistake, notes_on(found).is_chance):
            print_line(text)
    if found.never_best:
        print()
        print_line("Never worth taking", "bold")
    for never in found.never_best:
        more = len(never.options) - _MOST_OPTIONS
        listed = ", ".join(never.options[:_MOST_OPTIONS]) + f" and {more} more" * (more > 0)
        print_line(f'  {never.who}: "{never.prompt}" ({never.place})')
        print_line(f"    {listed}")


def _print_abilities(found: Best) -> None:
    print()
    print_line("What each ability is worth", "bold")
    names = [f"{each.who}: {each.ability}" for each in found.abilities]
    for name, each in zip(names, found.abilities, strict=True):
        worth = f"not solved: {each.reason}"
        worth = worth if each.worth is None else _gap(each.worth, notes_on(found).is_chance)
        print_line(f"  {name:<{max(map(len, names))}}  {worth}")
