"""What is shown under the pointer: a name's declaration and documentation, and the odds of dice."""

import re
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import NamedTuple

from rulewright import rolling
from rulewright.checker import checked, has_errors
from rulewright.checker.builtins import BUILTINS
from rulewright.checker.checked import Variable
from rulewright.checker.program import Declared, Program
from rulewright.checker.types import DICE, INT
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Source, Span, printable
from rulewright.errors import LimitError, RulewrightError
from rulewright.limits import Limits
from rulewright.lsp.documents import Analysis
from rulewright.lsp.navigation import symbol_at, touches
from rulewright.probability.figures import figure_text, percent
from rulewright.probability.intervals import Interval
from rulewright.probability.odds import odds_of_dice
from rulewright.studies.cases import Case
from rulewright.studies.distributions import Distribution, Row
from rulewright.syntax import nodes
from rulewright.syntax.tokens import brief

#: The editor waits for the answer.
_LIMITS = Limits(odds_seconds=0.5, odds_states=50_000)
_TOLERANCE = Fraction(1, 10**9)
_MOST_ROWS, _BAR_CELLS = 21, 20
_MARKDOWN_SIGNS = re.compile(r"[\\`*_\[\]<>&#|~$@]|^[-+=]|(?<=\d)[.)](?= |$)|:(?=//)|(?<=www)\.")


class Paragraph(NamedTuple):
    text: str
    #: What to colour it as, if it is set out like code.
    language: str | None = None


def rendered(paragraphs: Iterable[Paragraph], *, markdown: bool) -> str:
    """Nothing in the paragraphs can become a link, a picture or a tag."""
    blocks = []
    for text, language in paragraphs:
        lines = [printable(line) for line in text.split("\n")]
        if markdown and language:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            lines = [fence + language, *lines, fence]
        elif markdown:
            lines = [_MARKDOWN_SIGNS.sub(r"\\\g<0>", line.strip()) for line in lines]
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)


def hover(analysis: Analysis, source: Source, offset: int) -> tuple[Span, list[Paragraph]] | None:
    program = analysis.program
    found = symbol_at(program, source, offset)
    paragraphs = list(_described(found[1])) if found else _builtin(program, source, offset)
    for span, dice in _fixed_dice(analysis, source, offset):
        return found[0] if found else span, [*paragraphs, *_odds(dice)]
    if not paragraphs:
        return None
    return found[0] if found else Span(source, offset, offset), paragraphs


def signature(symbol: Declared | Variable) -> str:
    if isinstance(symbol, Variable):
        return f"{symbol.name}: {symbol.type}"
    span = symbol.span
    if symbol.word in ("label", "period"):
        label = f' "{symbol.label}"' if symbol.label else ""
        return f"{symbol.word} {symbol.name}{label}"
    if symbol.word == "parameter":
        return " ".join(symbol.node.span.text.split())
    start = span.start - span.column + 1
    written = span.source.text[start : max(span.end, symbol.node.span.end)]
    # A heading goes on over several lines while a bracket is open.
    heading = ""
    for line in map(str.strip, written.split("\n")[:12]):
        if line.startswith(")") or heading.endswith("("):
            heading = heading.removesuffix(",") + line
        elif not line.startswith("#"):
            heading = f"{heading} {line}".strip()
        if heading.count("(") <= heading.count(")"):
            break
    return heading.removesuffix(":")


def _described(symbol: Declared | Variable) -> Iterator[Paragraph]:
    yield Paragraph(signature(symbol), "rulewright")
    if isinstance(symbol, Declared):
        if symbol.documentation:
            yield Paragraph(symbol.documentation)
        if symbol.assumed:
            yield Paragraph(f"Assumed: {symbol.assumed}")


def _builtin(program: Program, source: Source, offset: int) -> list[Paragraph]:
    around = (n for f in program.files for n in f.declarations if touches(n.span, source, offset))
    return [
        Paragraph(f"{name.text}({BUILTINS[name.text].parameters})", "rulewright")
        for node in nodes.walk(*around)
        if isinstance(node, nodes.Call)
        and isinstance(name := node.callee, nodes.Name)
        and name.text in BUILTINS
        and touches(name.span, source, offset)
    ]


def _fixed_dice(
    analysis: Analysis, source: Source, offset: int
) -> Iterator[tuple[Span, rolling.Dice]]:
    """The dice around a place that depend on nothing in play, from the widest inwards."""
    program = analysis.program
    around = [(s, e) for s, e in program.expressions.items() if touches(s, source, offset)]
    for span, expression in sorted(around, key=lambda pair: pair[0].start - pair[0].end):
        parts = list(nodes.walk(expression))
        needs_options = any(isinstance(part, checked.Shared) for part in parts)
        if (
            expression.type is DICE
            and not any(map(_depends_on_play, parts))
            and not (needs_options and has_errors(analysis.problems))
        ):
            try:
                machine = Machine(program if needs_options else Program(), _LIMITS)
                yield span, machine.evaluate(expression)
            except RulewrightError:
                continue


def _depends_on_play(node: nodes.Tree) -> bool:
    """Each side of a conditional shows its own odds, so one counts even if it is fixed."""
    has_effects = checked.does(node, ~checked.Effect.NONE)
    return has_effects or isinstance(node, checked.Local | checked.Conditional)


def _odds(dice: rolling.Dice) -> list[Paragraph]:
    name = brief(str(dice))
    try:
        odds = odds_of_dice(dice, _TOLERANCE, rolling.Budget(_LIMITS))
    except LimitError:
        return [Paragraph(f"The odds of {name} take too long to show here. Try rulewright odds.")]
    except RulewrightError as error:
        return [Paragraph(error.message)]
    result = Distribution(Case(name), odds, INT)
    totals = list(result.chances)
    if result.mean is None or max(-totals[0], totals[-1]) > 10**15:
        return []
    lies = result.summary.tail.values if odds.remainder else Interval(totals[0], totals[-1])
    if lies.low < totals[0]:
        reach = "any total" if lies.high > totals[-1] else f"from {totals[-1]} down"
    else:
        reach = f"from {totals[0]} " + ("up" if lies.high > totals[-1] else f"to {totals[-1]}")
    return [
        Paragraph(f"{name}: {reach}, mean {figure_text(result.mean, result.mean_bounds, 2)}"),
        Paragraph(_chart(result), "text"),
    ]


def _chart(result: Distribution) -> str:
    """Where there are many totals, the rarest at each end go, and the rest share rows."""
    totals, chances = list(result.chances), list(result.chances.values())
    at_least = result.column([Row("", [total]) for total in totals], "at least")
    shown = list(range(len(totals)))
    if len(shown) > _MOST_ROWS:
        shown = [n for n in shown if at_least[n] > 0.001 and at_least[n] - chances[n] < 0.999]
    step = -(-len(shown) // _MOST_ROWS)
    groups = [shown[start : start + step] for start in range(0, len(shown), step)]
    shares = [sum(chances[n] for n in group) for group in groups]
    names = ["..".join(dict.fromkeys(str(totals[n]) for n in (g[0], g[-1]))) for g in groups]
    width = max(map(len, ["total", *names]))
    rows = [f"{'total':>{width}}   chance  at least"]
    for name, group, share in zip(names, groups, shares, strict=True):
        bar = "█" * round(_BAR_CELLS * share / max(shares))
        figures = f"{percent(share):>7}  {percent(at_least[group[0]]):>8}"
        rows.append(f"{name:>{width}}  {figures}  {bar}".rstrip())
    return "\n".join(rows)
