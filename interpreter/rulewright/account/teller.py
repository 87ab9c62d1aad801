"""Picks the lines of one viewer's account, and puts them in order.

The whole step is told each time, and the lines from before the last answer are then dropped. Where
a question came between a roll and what became of it, that is told in a line of its own.
"""

from collections import Counter
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

from rulewright.account import heads, rolls
from rulewright.account.events import line_for, named_entity
from rulewright.account.facts import Call, Meeting, Noted, Rank, Rolled
from rulewright.account.lines import Line, Named, Outcome, Target
from rulewright.account.reader import Reader, reads_result
from rulewright.account.witness import Witness
from rulewright.account.wording import speaking
from rulewright.checker.program import Ability, Enum, Routine, Trigger
from rulewright.checker.types import BOOL, INT, NOTHING, NUMBER, ROLL, present
from rulewright.errors import RulewrightError
from rulewright.ir import notes
from rulewright.languages import Language
from rulewright.runtime.events import Story
from rulewright.runtime.play import Waiting
from rulewright.runtime.secrecy.expressions import Traced
from rulewright.runtime.secrecy.origin import Origin, Owners, may_see
from rulewright.runtime.secrecy.traces import PLAIN

#: The last step that was run again, as a host asks for one viewer's account after another's.
#: One only, since it is large. It is taken out while in use, so no two threads share it.
_LATEST: WeakKeyDictionary[Story, tuple[Witness, Traced | None] | None] = WeakKeyDictionary()


def account(story: Story, start: int, viewers: Owners | None) -> list[Line]:
    """From note number `start` on. With no viewers, it holds the secrets too."""
    origin = story.origin
    if start and start >= len(story.notes):
        return []
    if origin is None:
        return _bare(story, start, viewers, Language("en"))
    machine = origin.play.machine
    language = speaking(machine)
    with machine.request():
        try:
            witness, result = _LATEST.pop(story, None) or _run_again(origin, language)
        except (RulewrightError, RecursionError):
            # Following a step can pass a limit that playing it kept within.
            return _bare(story, start, viewers, language)
        lines = _Teller(Reader(witness, viewers, language), story, start).lines(result)
    _LATEST.clear()
    _LATEST[story] = witness, result
    return lines


def _run_again(origin: Origin, language: Language) -> tuple[Witness, Traced | None]:
    witness = Witness(origin, language)
    try:
        return witness, witness.run(origin.procedure, [Traced(v, PLAIN) for v in origin.arguments])
    except Waiting:
        return witness, None


def _sight(story: Story, number: int, viewers: Owners | None) -> list[int] | None:
    """The places of a note's secret arguments, or None if all of it is secret."""
    if viewers is None:
        return []
    whole, parts = story.secrecy.secrets[number]
    withheld = [place for place, owners in enumerate(parts) if not may_see(viewers, owners)]
    return withheld if may_see(viewers, whole) else None


def _bare(story: Story, start: int, viewers: Owners | None, language: Language) -> list[Line]:
    return [
        line_for(note, story.state, withheld, language)
        for number, note in enumerate(story.notes)
        if number >= start and not isinstance(note, notes.Audience | notes.Answer)
        if not (isinstance(note, notes.Action) and note.action.access == "internal")
        if (withheld := _sight(story, number, viewers)) is not None
    ]


@dataclass(eq=False)
class _Entry:
    line: Line
    call: Call
    time: int


class _Teller:
    def __init__(self, reader: Reader, story: Story, start: int) -> None:
        self._reader, self._language, self._story = reader, reader.language, story
        witness = reader.witness
        noted = [witness.noted.get(id(note)) for note in witness.play.notes]
        first = noted[start] if start else None
        #: The time from which lines are new.
        self._since = first.time if first else 0
        self._seen = [
            (each, withheld)
            for number, each in enumerate(noted)
            if each and (withheld := _sight(story, number, reader.viewers)) is not None
        ]
        for again, note in zip(witness.play.notes, story.notes, strict=True):
            if isinstance(again, notes.Roll) and isinstance(note, notes.Roll):
                again.throw.comment = note.throw.comment
        #: The moves whose own event is there to be seen.
        self._begun = {each.call for each, _ in self._seen if _begins(each.note)}
        self._entries: list[_Entry] = []
        #: The first line of each move that has one.
        self._openings: dict[Call, _Entry] = {}
        #: The moves that have a line with their roll, and those whose `against` is spent.
        self._rolled: set[Call] = set()
        self._aimed: set[Call] = set()
        #: The moves whose wording has given their result in a new line.
        self._concluded: set[Call] = set()
        #: The moves in which somebody has made a choice.
        self._asked: set[Call | None] = set()
        self._agenda: list[tuple[int, partial[None]]] = []

    def lines(self, result: Traced | None) -> list[Line]:
        reader, origin = self._reader, self._story.origin
        assert origin
        outermost = [c for c in reader.witness.calls if c.is_move and not _above(c)]
        is_given = result is not None and reader.sees(result.trace)
        if result and is_given and outermost and (last := outermost[-1]).result:
            returns = getattr(last.subject, "returns", None)
            if returns == origin.procedure.returns and last.result.value == result.value:
                reader.answering = last
        self._plan()
        for _, tell in sorted(self._agenda, key=lambda item: item[0]):
            tell()
        if result and is_given and not reader.answering:
            self._value(result)
        return [entry.line for entry in self._entries if entry.time >= self._since]

    def _plan(self) -> None:
        reader, agenda = self._reader, self._agenda
        rolled = [
            (
                each,
                roll,
                meeting := rolls.best_meeting(reader, roll),
                rolls.owner_of(reader, roll, meeting),
            )
            for each, _ in self._seen
            if (roll := reader.witness.rolled.get(id(each.note)))
        ]
        made = Counter(owner for *_, owner in rolled)
        last = {owner: roll for _, roll, _, owner in rolled}
        first = {owner: roll for _, roll, _, owner in reversed(rolled)}
        redone = {_above(each.call) for each, _ in self._seen if each.note.kind == "redo"}
        met: set[Call | None] = set()
        for each, roll, meeting, owner in rolled:
            is_met = bool(meeting and meeting.rank is not Rank.PART)
            decides = made[owner] == 1 or (is_met and owner not in met)
            decides = roll is last[owner] if owner in redone else decides
            met.update([owner] * is_met)
            verdict = rolls.verdict_on(reader, roll, meeting, owner, decides=decides)
            purpose = rolls.purpose_of(
                reader, roll, meeting, is_only=made[owner] == 1, is_first=roll is first[owner]
            )
            tell = partial(self._roll, roll, meeting, owner, purpose, verdict)
            agenda.append((each.time, partial(tell, each.time, is_sequel=False)))
            # A move's result has a line of its own, which needs no dice.
            if meeting and is_met and each.time < self._since <= meeting.time:
                agenda.append((meeting.time, partial(tell, meeting.time, is_sequel=True)))
        agenda += [
            (each.time, partial(self._event, each, withheld)) for each, withheld in self._seen
        ]
        agenda += [
            (c.time, partial(self._close, c)) for c in reader.witness.calls if c in self._begun
        ]

    # Moves

    def _add(self, line: Line, call: Call, time: int, *, is_own: bool = False) -> _Entry:
        """`is_own` is for a line that names its move, and so does not stand under it."""
        told = [move for move in call.moves() if move in self._openings]
        depth = sum(not (is_own and move is call) for move in told)
        move = line.move or (heads.move_of(self._reader, told[0]) if told else None)
        self._entries.append(entry := _Entry(replace(line, depth=depth, move=move), call, time))
        return entry

    def _open(self, call: Call, time: int) -> None:
        reader = self._reader
        who, move = heads.doer(reader, call), heads.move_of(reader, call)
        line = Line("move", heads.head_of(reader, call), who=who, move=move)
        self._openings[call] = self._add(line, call, time, is_own=True)

    def _is_internal(self, call: Call) -> bool:
        is_marked = isinstance(call.subject, Routine) and call.subject.access == "internal"
        return is_marked and bool(_above(call)) and not self._reader.wording(call, "text")

    def _is_always_told(self, call: Call) -> bool:
        declared = call.declared
        if self._reader.wording(call, "text"):
            return True
        if isinstance(declared, Ability):
            return not self._is_internal(call) and (declared.word != "rule" or not call.parent)
        return not _above(call)

    def _introduce(self, call: Call, time: int) -> None:
        """An inner move is told once something comes of it, unless it only goes on with another.

        One that follows a choice is what was chosen.
        """
        move = next((move for move in call.moves() if not self._is_internal(move)), None)
        if not move or move in self._openings or move not in self._begun:
            return
        entities = partial(heads.entities_of, self._reader)
        outer = next((above for above in move.moves() if above in self._openings), None)
        if isinstance(move.subject, Trigger):
            is_news = bool(move.subject.ability.label)
        else:
            goes_on = outer and set(entities(move)[:1]) & set(entities(outer))
            is_news = not goes_on or _above(move) in self._asked
        if is_news:
            self._open(move, time)

    def _last_under(self, call: Call) -> list[Line]:
        """The lines of a move, the latest first."""
        began = self._openings[call].time if call in self._openings else 0
        found = []
        for entry in reversed(self._entries):
            if call in entry.call.upwards():
                found.append(entry.line)
            elif entry.time < began or found:
                break
        return found

    def _close(self, call: Call) -> None:
        reader, routine = self._reader, call.subject
        if not isinstance(routine, Routine) or call not in self._openings or not call.result:
            return
        of, value = routine.returns, call.result.value
        if of is NOTHING or value is None or not reader.knows_result(call):
            return
        outcome = rolls.outcome_of(reader, call, of, value)
        if of is BOOL and call.has_rolled:
            outcome = rolls.success(self._language, value)
        who, move = heads.doer(reader, call), heads.move_of(reader, call)
        if (found := reader.wording(call, "text")) and reads_result(found[0]):
            if self._openings[call].time >= self._since or call in self._concluded:
                return
            text = heads.head_of(reader, call)
        elif (_above(call) and not isinstance(of, Enum)) or self._is_said(call, outcome):
            return
        elif present(of) in (INT, NUMBER, ROLL) and self._has_news(call):
            # Nothing says what the number counts.
            return
        else:
            text = self._news(heads.titled(reader, who, move.label), outcome.label)
        line = Line("result", text, who=who, move=move, outcome=outcome)
        self._add(line, call, call.time, is_own=True)

    def _has_news(self, call: Call) -> bool:
        """Whether more has been told of a move than that it was made."""
        return any(line.kind != "move" for line in self._last_under(call))

    def _is_said(self, call: Call, outcome: Outcome) -> bool:
        lines = self._last_under(call)
        said = [line.outcome.value for line in lines if line.outcome]
        alike = next((value for value in said if type(value) is type(outcome.value)), None)
        total = next((line.dice.total for line in lines if line.dice), None)
        return alike == outcome.value or (type(outcome.value) is int and total == outcome.value)

    def _value(self, result: Traced) -> None:
        """What a query, a function or a table gives."""
        calls = self._reader.witness.calls
        step = calls[-1] if calls and isinstance(calls[-1].subject, Routine) else None
        of = getattr(step and step.subject, "returns", NOTHING)
        if step and step.result is result and of is not NOTHING and result.value is not None:
            outcome = rolls.outcome_of(self._reader, step, of, result.value)
            if not self._is_said(step, outcome):
                self._add(Line("result", outcome.label, outcome=outcome), step, step.time)

    def _news(self, what: str, news: str) -> str:
        return self._language.say("{what}: {news}", what=what, news=news)

    # Rolls

    def _teller_of(self, roll: Rolled, owner: Call | None) -> tuple[Call | None, Named | None]:
        """The move that a roll's line names, and who rolls."""
        reader = self._reader
        moves = [move for move in roll.call.moves() if move in self._begun]
        who = next(filter(None, (heads.doer(reader, move) for move in moves)), None)
        if owner not in self._begun:
            return None, who
        if roll.opposes and roll.holder in heads.entities_of(reader, moves[0])[1:]:
            return moves[0], named_entity(self._story.state, roll.holder, self._language)
        if (whose := heads.doer(reader, owner)) and who != whose:
            inner = moves[: moves.index(owner)]
            return [move for move in inner if heads.doer(reader, move) == who][-1], who
        if self._is_internal(owner):
            outer = next(move for move in owner.moves() if not self._is_internal(move))
            if outer in self._begun - self._rolled and heads.doer(reader, outer) == who:
                return outer, who
        return owner, who

    def _target(self, roll: Rolled, meeting: Meeting | None, *, is_sequel: bool) -> Target | None:
        """An author's `against` is for the first roll of a rule, apart from the target's own."""
        for call in () if is_sequel else roll.call.upwards():
            found = None if call in self._aimed else self._reader.wording(call, "against")
            if found and roll not in self._reader.witness.rolls_in(found[1].against):
                self._aimed.add(call)
                return rolls.target_given(self._language, found[1].against)
        if meeting and meeting.rank is Rank.EQUALITY:
            # A rule that has no target only looks at the face, as when it asks if a die explodes.
            found = self._reader.wording(meeting.call, "against")
            if found and found[1].against is None:
                return None
        return rolls.target_met(self._language, meeting)

    def _roll(
        self,
        roll: Rolled,
        meeting: Meeting | None,
        owner: Call | None,
        purpose: str | None,
        verdict: rolls.Verdict | None,
        time: int,
        *,
        is_sequel: bool,
    ) -> None:
        reader, language = self._reader, self._language
        call, who = self._teller_of(roll, owner)
        dice = rolls.thrown(language, roll.note, meeting, purpose)
        target = self._target(roll, meeting, is_sequel=is_sequel)
        is_told_later = verdict and time < self._since <= verdict.time
        outcome = verdict.outcome if verdict and not is_told_later else None
        is_first = bool(call and call not in self._rolled and who == heads.doer(reader, call))
        found = reader.wording(call, "text") if call else None
        is_headed = call and not self._is_internal(call) and (is_first or (is_sequel and found))
        text = rolls.against(language, dice.text, target) if target else dice.text
        if call and is_headed and found and reads_result(found[0]):
            self._concluded.update([call] * (time >= self._since))
        elif is_sequel and call in self._aimed and self._is_stale(roll, meeting, verdict):
            return
        elif outcome:
            text = language.say("{roll}, {outcome}", roll=text, outcome=outcome.label)
        move = heads.move_of(reader, call) if call else None
        if call and is_headed:
            head: str | None = heads.head_of(reader, call, target)
            if dice.label and move and dice.label != move.label:
                head = language.say("{move}, {purpose}", move=head, purpose=dice.label)
        elif what := dice.label or (move and move.label):
            head = heads.titled(reader, who, what)
        else:
            head = who.label if who else None
        text = self._news(head, text) if head else text
        line = Line("roll", text, 0, who, move, dice, target, outcome)
        if call and is_first:
            self._rolled.add(call)
            self._merge(line, call, time)
        else:
            self._add(line, call or roll.call, time, is_own=is_sequel)

    def _is_stale(
        self, roll: Rolled, meeting: Meeting | None, verdict: rolls.Verdict | None
    ) -> bool:
        """Whether the same total was compared before the question, and nothing more is known."""
        if not meeting or (verdict and verdict.time != meeting.time):
            return False
        earlier = (each for each in roll.meetings if each.time < self._since)
        return any(each.score.value == meeting.score.value for each in earlier)

    def _merge(self, line: Line, call: Call, time: int) -> None:
        """A move's first roll takes the place of its opening line, if little has come between."""
        opening, entries = self._openings.get(call), self._entries
        if opening and opening.time >= self._since:
            between = entries[entries.index(opening) + 1 :]
            if all(entry.line.kind in ("change", "cards") for entry in between):
                opening.line = replace(line, depth=opening.line.depth)
                return
            if all(entry.line.kind in ("change", "cards", "move") for entry in between):
                entries.remove(opening)
                for entry in between:
                    entry.line = replace(entry.line, depth=entry.line.depth - 1)
        self._openings[call] = self._add(line, call, time, is_own=True)

    # Other events

    def _event(self, each: Noted, withheld: list[int]) -> None:
        note, call = each.note, each.call
        if isinstance(note, notes.Answer):
            self._asked.add(next(call.moves(), None))
        if isinstance(note, notes.Audience | notes.Answer | notes.Roll | notes.Lookup):
            return
        if _begins(note):
            if self._is_always_told(call):
                self._open(call, each.time)
            return
        if _is_bookkeeping(each):
            return
        line = line_for(note, self._story.state, withheld, self._language)
        if isinstance(note, notes.Grant) and not withheld:
            line = replace(line, text=self._grant(note, each) or line.text)
        if line.kind != "time":
            self._introduce(call, each.time)
        self._add(line, call, each.time)

    def _grant(self, note: notes.Grant, each: Noted) -> str | None:
        ability = note.ability
        variables = [ability.self_variable, *(p.variable for p in ability.parameters)]
        pairs = zip(variables, (note.entity, *note.arguments), strict=True)
        values = {variable: Traced(value, PLAIN) for variable, value in pairs if variable}
        found = (self._reader.words(s, values, each.state) for s in self._reader.lines_of(ability))
        return next((words.text for words in found if words and words.text), None)


def _begins(note: notes.Note) -> bool:
    return note.kind in ("action", "ability")


def _above(call: Call) -> Call | None:
    return next(call.parent.moves(), None) if call.parent else None


def _is_bookkeeping(each: Noted) -> bool:
    """What the rules do to keep their place. The game master's own steps are always told."""
    note, is_in_move = each.note, any(each.call.moves())
    if isinstance(note, notes.Time):
        return is_in_move and (note.kind == "end" or bool(note.entity))
    if isinstance(note, notes.Change):
        field = note.field
        is_tally = field.form == "stat" and bool(field.resets)
        return (is_tally or field.name.startswith("_")) and (is_in_move or each.is_reset)
    return False
