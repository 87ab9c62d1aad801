"""Gives each event of a step its owners: the entities whose secrets it shows."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from rulewright.errors import RulewrightError
from rulewright.ir import notes
from rulewright.ir.notes import Note
from rulewright.runtime.play import Play, Waiting
from rulewright.runtime.secrecy.expressions import Traced
from rulewright.runtime.secrecy.forecast import forecast_of
from rulewright.runtime.secrecy.origin import GM, NOBODY, Origin, Owners
from rulewright.runtime.secrecy.tracer import Record, Tracer
from rulewright.runtime.secrecy.traces import PLAIN, beyond


class Secret(NamedTuple):
    """`whole` owns the event itself, and `parts` each of its arguments."""

    whole: Owners = NOBODY
    parts: tuple[Owners, ...] = ()


class Secrecy:
    """`secrets` has one entry for each note. `value` and `default` own the result and the default
    answer of a question that waits, and `chooser` the name of whoever it is put to. `kept` names
    the secret values that went into grants."""

    def __init__(self, told: Sequence[Note], origin: Origin | None) -> None:
        self.value = self.default = self.chooser = NOBODY
        self.kept = frozenset[str]()
        traced = self._traced(told, origin) if origin and _may_hide(told, origin) else None
        self.secrets: list[Secret] = []
        audiences: list[int] = []
        for number, note in enumerate(told):
            if isinstance(note, notes.Audience):
                audiences = audiences[:-1] if note.entity is None else [*audiences, note.entity]
            whole, parts = traced[number] if traced else Secret()
            if isinstance(note, notes.Change) and note.field.secret:
                whole |= {note.entity}
            self.secrets.append(Secret(whole.union(audiences[-1:]), parts))
        self.chooser = self.chooser.union(audiences[-1:])

    def _traced(self, told: Sequence[Note], origin: Origin) -> list[Secret]:
        first = origin.play
        play = Play(first.machine, None, origin.measure, first.tape, patient=True)
        given = len(first.tape.answers) if origin.answered is None else origin.answered
        tracer = Tracer(play, origin.state[:], origin.kept_secrets, given)
        try:
            result = tracer.run(
                origin.procedure, [Traced(v, PLAIN) for v in origin.arguments]
            ).trace
        except Waiting:
            result = PLAIN
        except (RulewrightError, RecursionError):
            # A trace can pass a limit that play kept within. Nothing is then known to be public.
            self.value = self.default = self.chooser = GM
            self.kept = frozenset(tracer.kept)
            return [Secret(GM)] * len(told)
        owners = tracer.ownership.of
        self.value, self.default = owners(result), beyond(tracer.default, tracer.question)
        self.chooser = owners(tracer.chooser)
        self.kept = frozenset(
            name for name, kept in tracer.kept.items() if any(owners(each.trace) for each in kept)
        )
        records = (tracer.records.get(id(note)) for note in play.notes)
        return [_secret(tracer, r) if r else Secret() for r, _ in zip(records, told, strict=True)]


def _may_hide(told: Sequence[Note], origin: Origin) -> bool:
    forecast = forecast_of(origin.play.machine)
    return (
        forecast.has_secret_fields
        or bool(origin.kept_secrets or forecast.kept_secrets)
        or any(isinstance(note, notes.Audience) for note in told)
    )


def _secret(tracer: Tracer, record: Record) -> Secret:
    note, owners = record.note, tracer.ownership.of
    control, shown = owners(record.control), NOBODY.union(*map(owners, record.shown))
    match note:
        case notes.Action() | notes.Grant():
            return Secret(control, tuple(map(owners, record.shown[-1].parts or ())))
        case notes.Roll() | notes.Lookup() | notes.Effect() | notes.Time() | notes.Cards("draw"):
            return Secret(control | shown)
        case notes.Say() | notes.Change() | notes.Cards() | notes.Revoke() | notes.Cast():
            # The rules tell these. One that tells a secret need not hide how often it comes.
            return Secret(control - shown)
        case notes.Answer(who):
            _, question, default = record.shown
            taken = beyond(default, question)
            return Secret(taken | {who} if control or shown else NOBODY)
        case notes.Undone() | notes.Advice():
            # That there was a reason at all may tell of a secret field.
            return Secret(GM if tracer.forecast.has_secret_fields else control | shown)
        case notes.Audience():
            return Secret()
        case _:
            assert_never(note)
