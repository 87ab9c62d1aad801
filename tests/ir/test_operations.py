"""What each operation declares is true of what it does."""

from pathlib import Path

import pytest

import rulewright
from rulewright import LimitError, Refused, RulewrightError
from rulewright.checker import checked
from rulewright.checker.types import BOOL, INT, NUMBER, TEXT, ListOf
from rulewright.ir.lower.code import RULES
from rulewright.ir.signatures import OPERATIONS, Part
from rulewright.values import state as slots

MEANING = sorted((Path(__file__).parents[2] / "dsl/conformance/meaning").glob("*.rules"))
UNREAD = object()


def parts_of(layout, row):
    """The part of the state to which each slot of a row belongs."""
    parts = [Part.CAST] * 5 + [Part.FIELDS] * (len(row) - 5)
    is_table = row[slots.KIND] is None
    if is_table:
        parts[slots.TIMED], parts[slots.MADE] = Part.GRANTS, Part.CAST
        parts[slots.RUNNING] = parts[slots.UNCHECKED] = Part.AGENDA
        for deck in layout.decks.values():
            parts[deck.pile] = parts[deck.discards] = Part.DECKS
    for held in layout.abilities.values():
        if is_table:
            parts[held.holders] = Part.GRANTS
        owner = held.ability.owner
        if row[slots.KIND] in (layout.families[owner] if owner else [None]):
            parts[held.grants], parts[held.spent] = Part.GRANTS, Part.USES
    return parts


def watched(operation, layout, ran):
    """Runs it on a state that holds only what it says that it reads."""
    footprint = operation.footprint

    def on_state(state, *arguments):
        parts = [parts_of(layout, row) for row in state]
        shown = [
            tuple(v if part in footprint.reads else UNREAD for v, part in zip(*pair, strict=True))
            for pair in zip(state, parts, strict=True)
        ]
        result = operation.function(after := shown[:], *arguments)
        for entity, (old, new) in enumerate(zip(shown, after, strict=False)):
            for place, (was, value) in enumerate(zip(old, new, strict=True)):
                if value is not was:
                    assert parts[entity][place] in footprint.writes, operation.name
                    slots.store(state, entity, place, value)
        if after[len(shown) :]:
            assert Part.CAST in footprint.writes, operation.name
            state += after[len(shown) :]
        return result

    def run(*arguments):
        ran.add(operation.name)
        try:
            return (on_state if footprint.touches_state else operation.function)(*arguments)
        except RulewrightError as error:
            declared = footprint.refuses if isinstance(error, Refused) else footprint.fails
            assert declared or isinstance(error, LimitError), operation.name
            raise

    return operation._replace(function=run)


def test_footprints_hold_throughout_the_conformance_cases(cli, monkeypatch):
    real, ran = dict(OPERATIONS), set()
    for path in MEANING:
        layout = rulewright.load(path)._machine.layout
        for name, operation in real.items():
            monkeypatch.setitem(OPERATIONS, name, watched(operation, layout, ran))
        run = cli("test", path)
        assert run.code == 0, run.out + run.err
    writers = {name for name, operation in real.items() if operation.footprint.writes}
    assert writers <= ran


@pytest.mark.parametrize(
    ("name", "given", "result"),
    [
        ("max", [INT, NUMBER, INT], NUMBER),
        ("max", [INT, INT], INT),
        ("max", [TEXT, TEXT], None),
        ("first", [ListOf(TEXT)], TEXT),
        ("first", [TEXT], None),
        ("contains", [INT, ListOf(TEXT)], None),
        ("contains", [INT, ListOf(NUMBER)], BOOL),
        ("+", [INT], None),
        ("text", [], TEXT),
    ],
)
def test_a_signature_gives_the_type_of_the_result(name, given, result):
    assert OPERATIONS[name].signature.result(given) == result


def test_every_checked_node_is_lowered():
    sorts = {*checked.Expression.__subclasses__(), *checked.Statement.__subclasses__()}
    assert len(sorts) > 40
    assert sorts <= set(RULES)
