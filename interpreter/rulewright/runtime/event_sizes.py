"""Holds the events of one action to their limit on size, without putting them into words."""

from collections.abc import Iterable, Sequence
from typing import assert_never

from rulewright.checker.program import Enum, Parameter
from rulewright.checker.types import is_compound
from rulewright.diagnostics import Span
from rulewright.errors import LimitError
from rulewright.ir import notes
from rulewright.ir.notes import Action, Change, Effect, Lookup, Note, Roll
from rulewright.values.sizes import written_size
from rulewright.values.state import Value

#: This many notes of names, numbers and labels need no count.
_FEW = 32
_SMALL = frozenset({Roll, Effect, notes.Cast, notes.Time, notes.Revoke, notes.Audience})
_CHARACTERS_PER_DIE = 8


def check_size(recorded: Sequence[Note], most: int, span: Span) -> None:
    if len(recorded) <= _FEW and _are_small(recorded):
        return
    left = most
    for note in recorded:
        left -= _size(note, left)
        if left < 0:
            message = f"the events of one action take more than {most:,} characters"
            hint = "Look for a long text or list that is said, stored or passed many times."
            raise LimitError("event_characters", message, hint, span)


def _are_small(recorded: Sequence[Note]) -> bool:
    """Every action passes through here, so it takes the commonest notes first."""
    for note in recorded:
        if type(note) is Action:
            if note.action.takes_compound:
                return False
        elif type(note) is Lookup:
            if note.kind != "band":
                return False
        elif type(note) is Change:
            if type(note.new) is not int and is_compound(note.field.type):
                return False
        elif type(note) not in _SMALL:
            return False
    return True


def _size(note: Note, most: int) -> int:
    match note:
        case notes.Action(action, arguments):
            return len(action.name) + _of_arguments(action.parameters, arguments, most)
        case notes.Roll(throw):
            return len(str(throw.dice)) + _CHARACTERS_PER_DIE * len(throw.faces)
        case notes.Change(_, field, old, new):
            values = written_size(field.type, old, most) + written_size(field.type, new, most)
            return len(field.name) + values
        case notes.Lookup(kind, table, _, value):
            of = table.returns
            label = of.labels[value].label if kind == "band" and isinstance(of, Enum) else None
            return len(table.name) + len(label or "") + written_size(of, value, most)
        case notes.Effect(_, _, ability):
            return len(ability.name) + len(ability.label or "")
        case notes.Grant(_, ability, arguments):
            return len(ability.name) + _of_arguments(ability.parameters, arguments, most)
        case notes.Say(text) | notes.Advice(text) | notes.Undone(text) | notes.Revoke(_, text):
            return len(text)
        case notes.Time(_, period):
            return len(period.name)
        case notes.Cards(_, deck, card):
            return len(deck.name) + written_size(deck.card_type, card, most)
        case notes.Answer(_, prompt, of, value):
            return len(prompt) + written_size(of, value, most)
        case notes.Cast() | notes.Audience():
            return 0
        case _:
            assert_never(note)


def _of_arguments(parameters: Iterable[Parameter], values: Iterable[Value], most: int) -> int:
    total = 0
    for parameter, value in zip(parameters, values, strict=True):
        total += len(parameter.name) + written_size(parameter.type, value, most - total)
    return total
