"""Says of one roll whose move it is, what it was against and how it came out."""

from fractions import Fraction
from itertools import takewhile
from typing import NamedTuple

from rulewright.account.facts import Call, Meeting, Number, Rank, Rolled
from rulewright.account.lines import Outcome, Target, Thrown
from rulewright.account.reader import Reader
from rulewright.checker.program import Declared, Enum, Routine
from rulewright.checker.tree import Variable
from rulewright.checker.types import BOOL, INT, NUMBER, ROLL, Type
from rulewright.ir import notes
from rulewright.languages import Language, Term
from rulewright.rolling.breakdown import explain_terms
from rulewright.rolling.thrower import SymbolThrow
from rulewright.values.display import show
from rulewright.values.export import json_form
from rulewright.values.state import Value


class Verdict(NamedTuple):
    outcome: Outcome
    time: int


def best_meeting(reader: Reader, roll: Rolled) -> Meeting | None:
    """Of several thresholds, a named one says most, and then the easiest."""

    def order(meeting: Meeting) -> tuple[Rank, bool, int]:
        target = meeting.target
        if not target or meeting.rank is not Rank.COMPARISON:
            return meeting.rank, False, 0
        return (
            meeting.rank,
            not target.name,
            target.value * (-1 if meeting.comparison == "<=" else 1),
        )

    def is_seen(meeting: Meeting) -> bool:
        if meeting.target and not reader.knows(meeting.target.trace):
            return False
        found = None if meeting.call.has_rolled else reader.wording(meeting.call, "against")
        if found and found[1].against is None:
            return False
        score, is_plain = meeting.score, meeting.score.value == total_of(roll.note)
        context = (trace for trace in meeting.context if trace is not roll.control)
        return (reader.sees if is_plain else reader.knows)(score.trace) and reader.knows(*context)

    return min(filter(is_seen, roll.meetings), key=order, default=None)


def total_of(note: notes.Roll) -> int:
    return note.throw.total + int(note.bonus)


def owner_of(reader: Reader, roll: Rolled, meeting: Meeting | None) -> Call | None:
    """The move that makes use of it. One that only hands the number on is a helper."""
    moves = list(roll.call.moves())
    around = set(meeting.call.upwards()) if meeting and meeting.rank < Rank.EQUALITY else None
    for move in moves[:-1]:
        if not isinstance(move.subject, Routine) or move.subject.ability:
            return move
        if reader.lines_of(move.subject) or (around and move in around):
            return move
        if move.result:
            is_helper = bool(around or reader.witness.rolls_in(move.result.value))
        else:
            is_helper = move.subject.returns in (INT, ROLL)
        if not is_helper:
            return move
    return moves[-1] if moves else None


def purpose_of(
    reader: Reader, roll: Rolled, meeting: Meeting | None, *, is_only: bool, is_first: bool
) -> str | None:
    """A function's label is needless for the only roll of a move."""
    language = reader.language
    if roll.name and roll.name.label:
        return label_of(language, roll.name)
    functions = list(takewhile(lambda call: not call.is_move, roll.call.upwards()))[::-1]
    for call in functions:
        if found := reader.wording(call, "text"):
            return found[1].text
    table = meeting.lookup.subject if meeting and meeting.lookup else None
    if isinstance(table, Routine) and table.dice:
        return language.label(table)
    named = (call.subject for call in functions if isinstance(call.subject, Routine))
    is_alone = not any(roll.call.moves())
    for routine in named:
        if routine.word in ("function", "table") and (is_alone or (routine.label and not is_only)):
            return language.label(routine)
    # No catalogue translates the name of a local, so it serves only in the rules' own language.
    own = reader.machine.program.details.get("language", "en")
    is_readable = (language.code or "")[:2] == own[:2]
    return language.label(roll.name) if roll.name and is_readable and not is_first else None


def label_of(language: Language, name: Declared | Variable | None) -> str | None:
    if isinstance(name, Variable):
        return name.label and language.label(name)
    return language.label(name) if name else None


def thrown(
    language: Language, note: notes.Roll, meeting: Meeting | None, label: str | None
) -> Thrown:
    throw, total = note.throw, total_of(note)
    score = meeting.score.value if meeting and meeting.rank is not Rank.PART else total
    is_sum = bool(meeting and meeting.is_sum)
    bonus = (total if is_sum else score) - throw.total
    if isinstance(throw, SymbolThrow):
        text = throw.explain(language).replace(" * ", " × ")
    else:
        text = explain_terms(throw.terms, language, plainly=True)
    if bonus or len(throw.faces) != 1 or throw.faces[0] != total or isinstance(throw, SymbolThrow):
        text += f" {'+' if bonus > 0 else '-'} {abs(bonus)}" if bonus else ""
        text += f" = {throw.outcome(bonus, language)}"
    if is_sum:
        text = language.say("{dice}, {total} in all", dice=text, total=score)
    return Thrown(text, list(throw.script), score, label or throw.comment)


def target_met(language: Language, meeting: Meeting | None) -> Target | None:
    if not (meeting and meeting.target):
        return None
    value, name, _ = meeting.target
    return Target(value, label_of(language, name), meeting.comparison)


def target_given(language: Language, against: Value) -> Target | None:
    """From an author's `against`."""
    if against is None:
        return None
    name = against.name if isinstance(against, Number) else None
    value = json_form((), NUMBER, int(against) if isinstance(against, int) else against)
    return Target(value, label_of(language, name), None)


def against(language: Language, dice: str, target: Target) -> str:
    amount = show((), NUMBER, Fraction(str(target.value)), language)
    if target.label:
        amount = language.say("{label} {amount}", label=target.label, amount=amount)
    holes = {"dice": dice, "target": amount}
    match target.comparison:
        case "<=":
            return language.say("{dice} against {target} or less", **holes)
        case "==":
            return language.say("{dice}, looking for {target}", **holes)
        case "!=":
            return language.say("{dice}, avoiding {target}", **holes)
    return language.say("{dice} against {target}", **holes)


def outcome_of(reader: Reader, call: Call, of: Type, value: Value) -> Outcome:
    state = call.last_state
    return Outcome(json_form(state, of, plain(value)), show(state, of, value, reader.language))


def success(language: Language, holds: bool) -> Outcome:
    word = Term("outcome", "success") if holds else Term("outcome", "failure")
    return Outcome(holds, language.text(word))


def plain(value: Value) -> Value:
    if type(value) is tuple:
        return tuple(map(plain, value))
    return int(value) if type(value) is Number else value


def verdict_on(
    reader: Reader, roll: Rolled, meeting: Meeting | None, owner: Call | None, *, decides: bool
) -> Verdict | None:
    """With `decides`, the result of its move is put down to this roll."""
    language = reader.language
    if meeting and meeting.rank is Rank.PART:
        return None
    if meeting and (lookup := meeting.lookup):
        table = lookup.subject
        assert isinstance(table, Routine)
        assert lookup.result
        has_event = table.word == "bands" or table.dice
        if (reader.sees if has_event else reader.knows)(lookup.result.trace):
            return Verdict(
                outcome_of(reader, lookup, table.returns, lookup.result.value), lookup.time
            )
    inner = takewhile(lambda call: call is not owner, (meeting or roll).call.upwards())
    calls = [*(inner if meeting or not owner else ()), *([owner] if owner and decides else [])]
    results = [
        (call, call.subject.returns, call.result.value)
        for call in calls
        if isinstance(call.subject, Routine) and call.subject.word != "query"
        if call.result and reader.knows_result(call)
    ]
    for call, of, value in reversed(results):
        if isinstance(of, Enum):
            return Verdict(outcome_of(reader, call, of, value), call.time)
    for call, of, value in results:
        if of is BOOL:
            return Verdict(success(language, value), call.time)
    if meeting and (fact := _bare_fact(meeting)):
        return Verdict(Outcome(fact[0], language.text(fact[1])), meeting.time)
    return None


def _bare_fact(meeting: Meeting) -> tuple[bool, Term] | None:
    """With no result to go by, it is not known whether the roller wanted it."""
    match meeting.comparison, meeting.holds:
        case (">=", True) | ("<", False):
            return True, Term("outcome", "reached")
        case (">=", False) | ("<", True):
            return False, Term("outcome", "not reached")
        case ">", True:
            return True, Term("outcome", "beaten")
        case ">", False:
            return False, Term("outcome", "not beaten")
        case "<=", True:
            return True, Term("outcome", "within it")
        case "<=", False:
            return False, Term("outcome", "over it")
    return None
