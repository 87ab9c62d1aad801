"""`rulewright charts`: draws the charts that a ruleset declares."""

import argparse
import sys

from rulewright.api.charts import Chart
from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.checker.program import Program
from rulewright.cli import terminal
from rulewright.cli.charts import print_results
from rulewright.cli.parser import Parser
from rulewright.cli.rulesets import RULESET_HELP, add_language, add_settings, loaded
from rulewright.diagnostics import closest
from rulewright.errors import RulewrightError
from rulewright.languages import Message
from rulewright.languages.messages import Heading
from rulewright.probability.odds import outcome_type
from rulewright.studies.cases import Case
from rulewright.studies.distributions import Distribution


def configure(parser: Parser) -> None:
    parser.add_argument("ruleset", metavar="RULESET", help=RULESET_HELP)
    about = "draw only the charts whose title holds these words"
    parser.add_argument("titles", metavar="TITLE", nargs="*", help=about)
    add_settings(parser)
    add_language(parser)


def run(arguments: argparse.Namespace) -> int:
    rules = loaded(arguments.ruleset, arguments)
    if not (charts := rules.charts()):
        hint = 'Add a line such as `chart "A check": roll 2d6 + bonus >= 9 for bonus in 0..3`.'
        raise RulewrightError("this ruleset declares no chart", hint)
    wanted = [chart for words in arguments.titles for chart in _titled(charts, words)]
    is_whole = True
    for number, chart in enumerate(chart for chart in charts if chart in (wanted or charts)):
        if number:
            print()
        is_whole &= _draw(rules, chart)
    return 0 if is_whole else 1


def _titled(charts: list[Chart], words: str) -> list[Chart]:
    found = [chart for chart in charts if chart.title == words]
    found = found or [chart for chart in charts if words.casefold() in chart.title.casefold()]
    if not found:
        meant = closest(words, [chart.title for chart in charts])
        hint = f'Did you mean "{meant}"?' if meant else "Leave the title out to draw them all."
        raise RulewrightError(f'there is no chart "{words}"', hint, code="unknown-name")
    return found


def _varied(program: Program, values: dict[str, str]) -> tuple[tuple[str, str], ...]:
    """Each `for` name with its item, by their labels if a language was asked for."""
    language = program.language

    def labelled(item: str) -> str:
        if item in program.names:
            return language.named(item)
        enums = program.labels.get(item)
        return language.name(enums[0].labels[item]) if enums else language.text(item)

    return tuple((language.name(Heading(n, None)), labelled(item)) for n, item in values.items())


def _draw(rules: Ruleset, chart: Chart) -> bool:
    """Whether every case was answered. Once one is too large, the rest are not waited for."""
    terminal.print_line(chart.title, "bold")
    for line in (chart.documentation or "").splitlines():
        terminal.print_line(f"  {line}".rstrip(), "dim")
    sys.stdout.flush()
    results, failures = [], []
    for case in chart.cases:
        try:
            odds = rules.odds(case.query)
        except RulewrightError as error:
            failures.append((case.query, error))
            if error.code == "limit":
                break
        else:
            shown = Case("", vary=_varied(machine_of(rules).program, case.values))
            results.append(Distribution(shown, odds, outcome_type(odds), terminal.language))
    print_results(results, running=None)
    if chart.error:
        terminal.print_line(Message("not drawn: {reason}", reason=chart.error), "yellow", "  ")
    for query, failure in failures:
        reason = Message("{name}: {text}", name=query, text=failure.message)
        terminal.print_line(Message("not drawn: {reason}", reason=reason), "yellow", "  ")
        if failure.code == "limit":
            left = len(chart.cases) - len(results) - len(failures)
            notes = [Message("`rulewright simulate` can estimate it.")]
            notes += [Message("The {count:,} after it were not tried.", count=left)] * bool(left)
            terminal.print_line(" ".join(map(terminal.worded, notes)), "dim", "  ")
    return not (failures or chart.error)
