"""Who may see each event of a step.

An event is secret if it stands in a `secretly` block, if it changes a secret field, or if `flows`
finds that it shows what came from such a field or goes into one. Notes mark where a call begins
but not where it ends, so the calls under way are followed on a stack that may hold too many: a call
is dropped only when a later one must have come from further out. In doubt, an event is secret.
"""

from collections.abc import Sequence
from typing import NamedTuple

from rulewright.checker.program import Ability, Family, Field, Kind, Parameter, Routine
from rulewright.checker.types import ANYONE, present
from rulewright.ir.notes import Action, Answer, Audience, Cast, Change, Effect, Grant, Note, Time
from rulewright.runtime.flows import NOBODY, UNKNOWN, Flow, Flows, Given, Owners
from rulewright.values.entities import fields_in
from rulewright.values.state import KIND, Row, Value

_SHOWN_BY = {"roll": "roll", "band": "lookup", "table": "lookup", "draw": "draw"}


class Origin(NamedTuple):
    """What a step began with. It has no routine if no rule's code describes it."""

    flows: Flows
    routine: Routine | None
    arguments: tuple[Value, ...]


class Secret(NamedTuple):
    """`whole` owns the event itself, and `parts` each of its arguments."""

    whole: Owners = NOBODY
    parts: tuple[Owners, ...] = ()


def may_see(viewers: Owners, owners: Owners) -> bool:
    return 0 in viewers or owners <= viewers


class _Call(NamedTuple):
    code: Routine | Ability
    given: tuple[Given, ...]
    into: Owners
    flow: Flow


class Secrecy:
    """`secrets` has one entry for each note. `value` and `default` own the result and the default
    answer of a question that waits."""

    def __init__(self, notes: Sequence[Note], state: Sequence[Row], origin: Origin | None) -> None:
        self.secrets: list[Secret] = []
        self.value = self.default = NOBODY
        self._notes, self._state = notes, state
        self._calls: list[_Call] = []
        hides = any(note.kind == "audience" for note in notes)
        has_secrets = hides or (origin and origin.flows.has_secret_fields)
        self._origin = origin if has_secrets else None
        self._lost_track = any(note.kind == "undone" for note in notes)
        #: A period has ended, so a roll may be a secret field's new starting value.
        self._may_reset = False
        if self._origin and self._origin.routine:
            self._enter(self._origin.routine, self._origin.arguments)
        audiences: list[int] = []
        for note in notes:
            if isinstance(note, Audience):
                audiences = audiences[:-1] if note.entity is None else [*audiences, note.entity]
            secret = self._follow(note) if self._origin else Secret()
            if audiences:
                # The innermost block says who sees it, even if it tells them another's secret.
                secret = Secret(frozenset(audiences[-1:]))
            if isinstance(note, Change) and note.field.secret:
                secret = Secret(secret.whole | {note.entity})
            self.secrets.append(secret)
        if self._origin:
            self._hide_starting_values()
            self.default = self._shown("default")
            if self._origin.routine:
                self.value |= self._calls[0].flow.returned

    def _shown(self, kind: str) -> Owners:
        return NOBODY.union(*(call.flow.shown.get(kind, NOBODY) for call in self._calls))

    def _follow(self, note: Note) -> Secret:
        kind = note.kind
        assert self._origin
        if isinstance(note, Action):
            action, arguments = note.action, note.arguments
            if len(self.secrets) or action is not self._origin.routine:
                self._enter(action, arguments)
            flow = self._calls[-1].flow
            return Secret(NOBODY, tuple(flow.owners(p.variable) for p in action.parameters))
        if isinstance(note, Effect) and kind == "ability":
            self._hear(note.owner, note.ability)
        elif kind in _SHOWN_BY:
            # The calls of an effect that was undone have left no notes, but their rolls have.
            lost = self._lost_track and any(call.flow.rolls_secretly for call in self._calls)
            return Secret(UNKNOWN if lost or self._may_reset else self._shown(_SHOWN_BY[kind]))
        elif isinstance(note, Answer) and self._shown("answer"):
            return Secret(frozenset({note.who}))
        elif isinstance(note, Time) and kind == "end":
            resets = (field.resets for field in self._origin.flows.left_to_chance)
            self._may_reset |= any(
                period and period.name in note.period.covers for period in resets
            )
        elif isinstance(note, Grant):
            owners = NOBODY.union(*(c.flow.grants.get(note.ability, NOBODY) for c in self._calls))
            return Secret(NOBODY, (owners,) * len(note.arguments))
        elif kind in ("undone", "advice") and self._origin.flows.has_secret_fields:
            return Secret(UNKNOWN)
        return Secret()

    def _push(self, code: Routine | Ability, given: tuple[Given, ...], into: Owners) -> None:
        assert self._origin
        self._calls.append(_Call(code, given, into, self._origin.flows.of(code, given, into)))

    def _enter(self, routine: Routine, arguments: Sequence[Value]) -> None:
        callers = [n for n, call in enumerate(self._calls) if routine in call.flow.calls]
        into, *owners = [NOBODY] * (len(arguments) + 1)
        if callers:
            del self._calls[callers[-1] + 1 :]
            passed = (self._calls[n].flow.calls[routine] for n in callers)
            into, *owners = (NOBODY.union(*each) for each in zip(*passed, strict=True))
        self._push(routine, tuple(map(_given, routine.parameters, arguments, owners)), into)

    def _hear(self, owner: int, ability: Ability) -> None:
        """Passes what an action knows to an ability's triggers, and what they assign back."""
        if not self.secrets and self._calls and self._calls[0].code is ability.routine:
            return
        given = [Given(t.self_variable, owner) for t in ability.triggers if t.self_variable]
        heard = []
        for trigger in ability.triggers:
            if places := [n for n, c in enumerate(self._calls) if c.code is trigger.subject]:
                call = self._calls[place := places[-1]]
                known = [(g.entity, call.flow.owners(g.variable)) for g in call.given]
                known.append((None, call.flow.returned))
                given += (Given(v, *pair) for v, pair in zip(trigger.heard, known, strict=False))
                heard.append((place, trigger.heard))
            elif trigger.timing == "change" and _is_secret(trigger.subject):
                given += (Given(v, None, frozenset({owner})) for v in trigger.heard[:2])
        if routine := ability.routine:
            passed = [c.flow.calls[routine][1:] for c in self._calls if routine in c.flow.calls]
            given.append(Given(routine.parameters[0].variable, owner))
            for parameter, *each in list(zip(routine.parameters, *passed, strict=True))[1:]:
                given.append(Given(parameter.variable, None, NOBODY.union(*each)))
        self._push(ability, tuple(given), NOBODY)
        flow = self._calls[-1].flow
        for place, variables in heard:
            self._assign(place, [flow.read.get(variable, NOBODY) for variable in variables])
        if self._calls.count(self._calls[-1]) > 1:
            self._calls.remove(self._calls[-1])

    def _assign(self, place: int, owners: list[Owners]) -> None:
        assert self._origin
        code, given, into, _ = self._calls[place]
        given = tuple(g._replace(owners=g.owners | o) for g, o in zip(given, owners, strict=False))
        self._calls[place] = _Call(code, given, into, self._origin.flows.of(code, given, into))
        self.value = self.value.union(*owners[len(given) :])

    def _hide_starting_values(self) -> None:
        """Hides what may have been rolled for a secret as an entity joined or the table was set."""
        assert self._origin
        fields, families = self._origin.flows.left_to_chance, self._origin.flows.layout.families
        setting = not self._origin.routine and self._origin.arguments == ((),)
        owners = UNKNOWN if setting and any(not field.kind for field in fields) else NOBODY
        for number in reversed(range(len(self._notes)) if fields else ()):
            note = self._notes[number]
            if isinstance(note, Cast) and note.kind == "join":
                row = self._state[note.entity] if note.entity < len(self._state) else None
                kinds = (families[field.kind] for field in fields if field.kind)
                has_one = any(row is None or row[KIND] in names for names in kinds)
                owners = frozenset({note.entity}) if has_one else NOBODY
            elif note.kind in _SHOWN_BY or note.kind == "answer":
                self.secrets[number] = Secret(self.secrets[number].whole | owners)
            else:
                owners = NOBODY


def _given(parameter: Parameter, value: Value, owners: Owners) -> Given:
    of = present(parameter.type)
    is_entity = isinstance(of, Kind) or of is ANYONE
    return Given(parameter.variable, value if is_entity else None, owners)


def _is_secret(subject: object) -> bool:
    return isinstance(subject, Field | Family) and any(f.secret for f in fields_in(subject))
