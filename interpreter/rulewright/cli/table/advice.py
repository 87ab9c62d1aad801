"""The table's `advice`: each answer to the waiting question, with its worth."""

from contextlib import closing
from fractions import Fraction

from rulewright.api.advice import Advice, RankedAnswer, advice
from rulewright.api.ruleset import session_of
from rulewright.cli.progress import ProgressLine
from rulewright.cli.table.console import Console
from rulewright.cli.table.output import print_pairs, print_paragraph
from rulewright.cli.terminal import print_line
from rulewright.errors import RulewrightError
from rulewright.languages import Figures, Language, Message
from rulewright.probability.figures import percent
from rulewright.table.goals import read_goal
from rulewright.values.display import decimal_text

_MOST_SHOWN = 10


def advise(console: Console, text: str) -> None:
    vocabulary, reader, text = console.vocabulary, console.reader, text or console.goal
    if not reader:
        hint = Message("Play an action first: `advice` ranks the answers to its question.")
        raise RulewrightError(Message("no question is waiting"), hint)
    if not text:
        hint = Message("Say what you want, as in `advice result` or `advice Ada.health > 0`.")
        raise RulewrightError(Message("`advice` needs a goal the first time"), hint)
    words, goal, allies, opponents = read_goal(vocabulary, text)
    with closing(ProgressLine(work=Message("the advice"))) as line:
        found = advice(session_of(console.game), goal, allies, opponents, progress=line.states)
    console.goal, language = text, vocabulary.language
    mean = Message("Mean of `{goal}` after each answer", goal=words)
    chance = Message("Chance of `{goal}` after each answer", goal=words)
    print_line(chance if found.is_chance else mean, "bold")
    shown = [each for n, each in enumerate(found) if n < _MOST_SHOWN or each.is_default]
    print_pairs([(reader.typed(each.answer), _worth(language, found, each)) for each in shown])
    if more := len(found) - len(shown):
        print_paragraph(Message("and {count:,} more, none of them better", count=more))
    for note in _notes(console, found):
        print_paragraph(note, "")
    console.ask()


def _worth(language: Language, found: Advice, each: RankedAnswer) -> str:
    def figure(value: Fraction) -> str:
        return percent(float(value)) if found.is_chance else Figures(decimal_text(value))

    text: str = Message("no figure") if each.worth is None else figure(each.worth)
    if each.margins:
        low, high = map(figure, each.margins)
        text = Message("about {figure} ({low} to {high})", figure=text, low=low, high=high)
    elif each.runs and each.worth is not None:
        text = Message("about {figure}, from too few plays for margins", figure=text)
    return language.text(Message("{figure}, the default", figure=text) if each.is_default else text)


def _notes(console: Console, found: Advice) -> list[str]:
    vocabulary, notes = console.vocabulary, list[str]()
    ours, theirs = (
        vocabulary.language.listed(map(vocabulary.called, names))
        for names in (found.players, found.opponents)
    )
    if found.is_estimate:
        estimate = Message(
            "The game is too large to solve, so these are estimates from {count:,} plays, with "
            "default answers from here on. The margins hold 95 times in 100.",
            count=sum(each.runs for each in found),
        )
        notes.append(estimate)
    elif theirs:
        both = Message(
            "This assumes best play by {who}, and by {opponents} against that. "
            "Anyone else takes defaults.",
            who=ours,
            opponents=theirs,
        )
        notes.append(both)
    else:
        notes.append(
            Message("This assumes best play by {who}. Anyone else takes defaults.", who=ours)
        )
    if not found.is_complete:
        notes.append(Message("There are too many answers to try them all, so a better may exist."))
    if found.sees_secrets:
        notes.append(Message("These figures may rest on secrets that the chooser cannot see."))
    return notes
