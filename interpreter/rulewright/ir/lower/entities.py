"""Lowers making and removing entities, setting the table, and a kind's requirements."""

from rulewright.checker import checked
from rulewright.checker.program import Deck, Field, Kind, Preset
from rulewright.checker.types import BOXES, TEXT, ListOf, Maybe
from rulewright.graphs import components
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.layout import PRESENT, UNCHECKED
from rulewright.ir.lower import fields
from rulewright.ir.lower.code import Code, Head, all_of, lowers, procedure
from rulewright.ir.lower.conferrals import settle_before
from rulewright.ir.nodes import EMPTY, TABLE, Const, Expr, Load, Var, op
from rulewright.ir.types import ENTITY, PAIRS
from rulewright.values.entities import born_with
from rulewright.values.state import PLAYED

_FIXED = checked.Constant | checked.Shared
MAKER_TAKES = (Maybe(TEXT), PAIRS, PAIRS, ListOf(TEXT), Maybe(TEXT))


def in_starting_order(code: Code, declared: list[Field]) -> list[Field]:
    """The stored fields, each after those that its starting value and its bounds read."""
    dependencies = code.lowering.dependencies
    stored = dict.fromkeys(field for field in declared if field.form != "derived")

    def inputs(field: Field, *, bounds: bool) -> list[Field]:
        roots = dependencies.starts[field] + ([field.low, field.high] if bounds else [])
        read = dependencies.footprint(filter(None, roots)).fields
        if bounds and (lines := code.lowering.watchers.conferrals_behind(field)):
            read.update(f for f in code.lowering.watchers.behind(lines) if isinstance(f, Field))
        return [other for other in stored if other in read] if read else []

    # Bounds may read each other; starting values may not, so within such a knot they decide.
    return [
        field
        for knot in components(stored, lambda field: inputs(field, bounds=True))
        for part in components(knot, lambda f: [g for g in inputs(f, bounds=False) if g in knot])  # noqa: B023
        for field in part
    ]


def _fill(code: Code, ordered: list[Field], entity: Expr, given: Expr) -> None:
    strays: dict[Field, Expr] = {}
    for place, field in enumerate(ordered):
        if field.kind:
            settle_before(code, field, entity, ordered[place:])
        value, start = Var(field.type, False), fields.starting(code.lowering, field)
        with code.apart() as otherwise:
            code.assign(value, code.call(start, entity))
        taken = ir.Assign(code.span, value, op("entry", given, Const(field.name)))
        code.add(ir.If(code.span, _has(given, field.name), (taken,), tuple(otherwise)))
        if field in code.layout.rolled_starts:
            code.store(entity, code.layout.start(field), value)
        if _is_checked_apart(code, field):
            strays[field] = _stray(code, field, entity, value)
        _put(code, field, entity, value)
    _hold_to_bounds(code, ordered, entity, strays)


def _is_checked_apart(code: Code, field: Field) -> bool:
    """A rolled stat's fixed range is checked without reading it, so that the odds can forget it."""
    is_fixed = all(isinstance(end, _FIXED) for end in (field.low, field.high))
    return is_fixed and field.form == "stat" and field in code.layout.rolled_starts


def _stray(code: Code, field: Field, entity: Expr, value: Expr) -> Expr:
    """The value if it is out of range, else the lowest."""
    low, high = (fields.read(code, field, entity, end) for end in ("minimum", "maximum"))
    return code.held(ir.IfElse(op("between", low, value, high), low, value, field.type))


def _overlay(code: Code, ordered: list[Field], entity: Expr, given: Expr) -> None:
    strays: dict[Field, Expr] = {}
    for field in ordered:
        settle_before(code, field, entity, ())
        value = op("entry", given, Const(field.name))
        with code.when(_has(given, field.name)):
            _put(code, field, entity, value)
        if _is_checked_apart(code, field):
            low = fields.read(code, field, entity, "minimum")
            strays[field] = ir.IfElse(_has(given, field.name), value, low, field.type)
    _hold_to_bounds(code, ordered, entity, strays)


def _has(given: Expr, name: str) -> Expr:
    return all_of(given, op("has_entry", given, Const(name)))


def _put(code: Code, field: Field, entity: Expr, value: Expr) -> None:
    """Stores without triggers. A stat's range is checked later, once every bound is known."""
    stored = value if field.form == "stat" else fields.fitted(code, field, entity, value)
    code.store(entity, code.layout.value(field), stored)


def _hold_to_bounds(
    code: Code, ordered: list[Field], entity: Expr, strays: dict[Field, Expr]
) -> None:
    if entity is not TABLE:
        settle_before(code, None, entity, ())
    outer = code.span
    for field in ordered:
        moving = not all(
            isinstance(end, checked.Constant | None) for end in (field.low, field.high)
        )
        if field.low and (field.form == "stat" or moving):
            code.span = field.span
            value = strays.get(field) or fields.stored(code, field, entity)
            stored = fields.fitted(code, field, entity, value)
            if field.form == "counter":
                code.store(entity, code.layout.value(field), stored)
    code.span = outer


@procedure(lambda kind: Head(kind.span))
def resumption(code: Code, kind: Kind) -> None:
    """Gives a new entity the values that it had reached in play."""
    entity, given = code.parameter(kind), code.parameter(PAIRS)
    _overlay(code, in_starting_order(code, kind.fields), entity, given)
    _require(code, kind, entity, "always")


def _require(code: Code, kind: Kind, entity: Expr, *strengths: str) -> None:
    for ancestor in kind.lineage:
        code.names[ancestor.self_variable] = entity
        code.block(tuple(line for line in ancestor.requirements if line.strength in strengths))


@procedure(Head)
def table_setting(code: Code) -> None:
    """Fills the decks and the table's fields. Its parameter gives current values, as pairs."""
    given = code.parameter(PAIRS)
    for deck in code.program.all(Deck):
        cards = code.fixed(deck.cards)
        code.store(TABLE, code.layout.pile(deck), op("in_deck_order", cards, cards))
    _fill(code, in_starting_order(code, code.program.table_fields), TABLE, given)


@procedure(lambda kind: Head(kind.span, kind))
def maker(code: Code, kind: Kind) -> None:
    """Makes an entity and gives it.

    Its parameters: a preset's name or none; current values and a sheet's starting values, both as
    (field name, value) pairs; further abilities' names; and a name or none.
    """
    preset, given, starts, further, name = map(code.parameter, MAKER_TAKES)
    presets = [other for other in code.program.all(Preset) if other.kind is kind]
    sources: dict[str | None, Kind | Preset] = {None: kind, **{p.name: p for p in presets}}
    held = {key: tuple(a.name for a in born_with(source)) for key, source in sources.items()}
    entity = code.held(op("enter", Const(kind), preset, starts, name))
    code.do("hold", entity, op("joined", op("lookup", Const(held), preset), further))
    played = code.held(_has(given, PLAYED[0]))
    early = code.held(ir.IfElse(played, EMPTY, given, PAIRS))
    _fill(code, in_starting_order(code, kind.fields), entity, early)
    code.store(entity, PRESENT, ir.TRUE)
    code.note(notes.Cast, Const("join"), entity)
    _require(code, kind, entity, "require", "always")
    exempt = frozenset(other.name for other in presets if other.exempt)
    with code.when(op("not", op("in", preset, Const(exempt)))):
        _require(code, kind, entity, "advise")
    with code.when(played):
        code.call(resumption(code.lowering, kind), entity, given)
    fields.clamp_foreign_counters(code)
    code.give(entity)


@lowers(checked.Spawn)
def _spawn(code: Code, node: checked.Spawn) -> Expr:
    named, place = (node.name,) if node.name else (), node.name_place
    preset, *values = code.values((node.preset, *node.values[:place], *named, *node.values[place:]))
    name = code.held(op("entity_name", values.pop(place))) if named else ir.NONE
    pairs = [
        op("tuple", Const(field.name), op("unticked", value) if sizes else value, type=PAIRS.item)
        for field, value, written in zip(node.fields, values, node.values, strict=True)
        for sizes in [field.type is BOXES and written.type is not BOXES]
    ] + [Const(PLAYED, PAIRS.item)] * node.played
    given = code.held(op("list", *pairs, type=PAIRS))

    def make(kind: Kind) -> Expr:
        as_given = not node.played and any(each.starts_as_given for each in kind.lineage)
        starts = given if as_given else EMPTY
        return code.call(maker(code.lowering, kind), preset, given, starts, EMPTY, name)

    if isinstance(preset, Const):
        return make(node.kind)
    preset, entity = code.held(preset), code.variable(ir.NONE, node.kind)
    for kind in filter(node.kind.accepts, code.program.all(Kind)):
        names = frozenset(other.name for other in code.program.all(Preset) if other.kind is kind)
        with code.when(op("in", preset, Const(names))):
            code.assign(entity, make(kind))
    return entity


@lowers(checked.Leave)
def _leave(code: Code, node: checked.Leave) -> None:
    entity = code.held(code.value(node.entity))
    with code.when(Load(entity, PRESENT)):
        code.do("leave", entity)
        code.note(notes.Cast, Const("leave"), entity)
        fields.clamp_foreign_counters(code)


@lowers(checked.Members)
def _members(code: Code, node: checked.Members) -> Expr:
    return code.members(node.kind)


@lowers(checked.Advice)
def _advice(code: Code, node: checked.Advice) -> Expr:
    return code.call(adviser(code.lowering), code.value(node.entity))


@procedure(lambda: Head(None, ListOf(TEXT)))
def adviser(code: Code) -> None:
    """Gives the message of each `advise` line that an entity goes against."""
    entity, messages = code.parameter(ENTITY), code.variable(EMPTY, ListOf(TEXT))
    for kind in code.program.all(Kind):
        code.names[kind.self_variable] = entity
        for line in kind.requirements:
            if line.strength == "advise":
                with (
                    code.when(code.of_kind(entity, kind)),
                    code.when(op("not", code.value(line.condition))),
                ):
                    found = op("list", code.value(line.message))
                    code.assign(messages, op("joined", messages, found))
    code.give(messages)


def check_invariants(code: Code) -> None:
    """Runs the `require always` lines that may have stopped holding."""
    watchers = code.lowering.watchers
    if watchers.invariants:
        with code.when(ir.TRUE if watchers.check_everyone else Load(TABLE, UNCHECKED)):
            code.call(_invariants(code.lowering))


@procedure(Head)
def _invariants(code: Code) -> None:
    watchers = code.lowering.watchers
    for kind, lines in watchers.invariants.items():
        due = code.members(kind) if watchers.check_everyone else Load(TABLE, UNCHECKED)
        with (
            code.each(due, kind.self_variable) as entity,
            code.when(all_of(Load(entity, PRESENT), code.of_kind(entity, kind))),
        ):
            code.block(tuple(lines))
    code.store(TABLE, UNCHECKED, EMPTY)
