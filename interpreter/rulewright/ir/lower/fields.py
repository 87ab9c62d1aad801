"""Lowers reading and writing fields: modifiers, ranges, costs, starting values and what follows."""

from collections.abc import Callable

from rulewright.checker import checked
from rulewright.checker.checked import Place
from rulewright.checker.program import Ability, Enum, Field
from rulewright.checker.types import BOXES, INT, Maybe, is_compound
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.layout import PRESENT, PRESET, STARTS
from rulewright.ir.lower import conferrals, triggers
from rulewright.ir.lower.code import Code, Head, lowers, procedure
from rulewright.ir.lower.equality import as_held
from rulewright.ir.lower.modifiers import apply_modifiers
from rulewright.ir.lower.parts import Path
from rulewright.ir.nodes import TABLE, Const, Expr, Load, Var, op, packed
from rulewright.ir.types import DYNAMIC, ENTITY
from rulewright.languages import Message
from rulewright.values.equality import holds_rolls
from rulewright.values.state import blank_value

#: Up to this many fields, a label is compared with each; past it, it is looked up.
_LONGEST_CHAIN = 8


class Located:
    """A place whose entity and key have been worked out."""

    def __init__(self, code: Code, place: Place) -> None:
        self.code = code
        self.place = place
        self.entity = code.held(code.value(place.entity)) if place.entity else TABLE
        self.key = code.held(code.value(place.key)) if place.key else None

    def select(self, lower: Callable[[Field], Expr]) -> Expr:
        """The value that `lower` gives for whichever field the place names."""
        code, place = self.code, self.place
        if self.key is None:
            return lower(place.fields[0])
        options = []
        for label, field in zip(place.labels, place.fields, strict=True):
            with code.apart() as statements:
                options.append(
                    (op("==", self.key, Const(label, self.key.type)), statements, lower(field))
                )
        of = options[0][2].type
        if any(statements for _, statements, _ in options):
            result = code.assign(Var(of), ir.NONE)
            for named, statements, value in options:
                with code.when(named):
                    code.statements += statements
                    code.assign(result, value)
            return result
        if len(options) > _LONGEST_CHAIN:
            rank = op("lookup", Const({label: n for n, label in enumerate(place.labels)}), self.key)
            return op("at", op("list", *(value for _, _, value in options)), rank)
        chosen = options[-1][2]
        for named, _, value in reversed(options[:-1]):
            chosen = ir.IfElse(named, value, chosen, of)
        return chosen

    def apply(self, lower: Callable[[Field], None]) -> None:
        key, labels = self.key, self.place.labels
        for position, field in enumerate(self.place.fields):
            named = op("==", key, Const(labels[position], key.type)) if key else ir.TRUE
            with self.code.when(named):
                lower(field)

    def stored(self) -> Expr:
        return self.select(lambda field: stored(self.code, field, self.entity))

    def write(self, value: Expr) -> None:
        value = self.code.held(value.value if isinstance(value, ir.Late) else value)
        self.apply(lambda field: write(self.code, field, self.entity, value))


def stored(code: Code, field: Field, entity: Expr) -> Expr:
    return _as_value(code, field, Load(entity, code.layout.value(field)))


def _as_value(code: Code, field: Field, raw: Expr) -> Expr:
    return op("at", code.fixed(field.rungs), raw) if field.rungs else raw


def _owner(code: Code, field: Field) -> Var:
    return code.parameter(field.kind.self_variable if field.kind else ENTITY)


@procedure(lambda field, formula: Head(formula.span, formula.type, f"{field.word} {field}"))
def formula_of(code: Code, field: Field, formula: checked.Expression) -> None:
    _owner(code, field)
    code.give(code.value(formula))


def _worked_out(code: Code, field: Field, formula: checked.Expression | None, entity: Expr) -> Expr:
    assert formula
    # A secret value stays a call, which is how the tracing of secrets knows it.
    is_secret = field.secret and field.form == "derived"
    if isinstance(formula, checked.Constant | checked.Shared) and not is_secret:
        return code.value(formula)
    return code.call(formula_of(code.lowering, field, formula), entity)


def _unmodified(code: Code, field: Field, entity: Expr) -> Expr:
    if field.form == "derived":
        return _worked_out(code, field, field.value, entity)
    return stored(code, field, entity)


@procedure(lambda field: Head(field.span, field.type))
def modified(code: Code, field: Field) -> None:
    entity = _owner(code, field)
    total = code.variable(_unmodified(code, field, entity), field.type)
    apply_modifiers(code, field, entity, total)
    code.give(total)


def read(code: Code, field: Field, entity: Expr, aspect: checked.Aspect = "value") -> Expr:
    if aspect == "value" and field.modifiers:
        return code.call(modified(code.lowering, field), entity)
    if aspect in ("value", "unmodified"):
        return _unmodified(code, field, entity)
    if aspect == "initial":
        if field in code.layout.rolled_starts:
            return Load(entity, code.layout.start(field))
        return code.call(starting(code.lowering, field), entity)
    if field.rungs:
        return op("first" if aspect == "minimum" else "last", code.fixed(field.rungs))
    return _worked_out(code, field, field.low if aspect == "minimum" else field.high, entity)


@lowers(checked.Read)
def _read(code: Code, node: checked.Read) -> Expr:
    at = Located(code, node.place)
    return at.select(lambda field: read(code, field, at.entity, node.aspect))


def fitted(code: Code, field: Field, entity: Expr, value: Expr) -> Expr:
    """What is stored for a value: a counter's is clamped, and a ladder's is its rung's index."""
    if field.rungs:
        rungs = code.fixed(field.rungs)
        return code.held(op("rung", rungs, as_held(value, rungs, field.type), Const(field), entity))
    value = code.held(value)
    if field.low is None:
        return value
    if field.form == "counter":
        return code.held(_clamped(code, field, entity, value))
    low, high = _ends(code, field, entity)
    below = op("<", value, low)
    with code.when(ir.Logic("or", (below, op(">", value, high))) if high else below):
        code.do("out_of_range", Const(field), entity, value, low, high or ir.NONE)
    return value


def _ends(code: Code, field: Field, entity: Expr) -> tuple[Expr, Expr | None]:
    low = code.held(read(code, field, entity, "minimum"))
    return low, code.held(read(code, field, entity, "maximum")) if field.high else None


def _clamped(code: Code, field: Field, entity: Expr, value: Expr) -> Expr:
    low, high = _ends(code, field, entity)
    return op("clamp", value, low, high) if high else op("max", value, low)


def write(code: Code, field: Field, entity: Expr, value: Expr) -> None:
    _replace(code, field, entity, fitted(code, field, entity, value))


def _replace(code: Code, field: Field, entity: Expr, new: Expr) -> None:
    slot = code.layout.value(field)
    old = code.held(Load(entity, slot))
    with code.when(op("!=", op("weighed", new) if is_compound(field.type) else new, old)):
        code.store(entity, slot, new)
        before, after = _as_value(code, field, old), _as_value(code, field, new)
        changed: Expr = ir.TRUE
        if holds_rolls(field.type):
            # Other dice with the same total are no change, though a bound may read them.
            changed = code.held(op("!=", op("by_total", before), op("by_total", after)))
            with code.when(op("not", changed)):
                follow_up(code, field, entity)
        with code.when(changed):
            code.note(notes.Change, entity, Const(field), before, after)
            if field.triggers or code.lowering.watchers.watch(field):
                code.call(_aftermath(code.lowering, field), entity, before, after)


@procedure(lambda field: Head(field.span))
def _aftermath(code: Code, field: Field) -> None:
    entity, old, new = map(code.parameter, (ENTITY, field.type, field.type))
    follow_up(code, field, entity)
    heard: list[Expr] = [old, new, Const(field.family[1], DYNAMIC) if field.family else ir.NONE]
    triggers.fire(code, field.triggers, heard, entity if field.kind else None, field.kind)


def follow_up(code: Code, changed: Field | Ability, entity: Expr) -> None:
    """Brings up to date all that depends on a field or on an ability's grants."""
    if changed in code.lowering.watchers.unsettling:
        code.call(_reconferring(code.lowering), entity)
    _follow_bounds(code, changed, entity)


@procedure(Head)
def _reconferring(code: Code) -> None:
    entity, watchers = code.parameter(ENTITY), code.lowering.watchers
    if watchers.settle_everyone:
        entities = op("members", Const(frozenset(kind.name for kind in code.layout.families)))
    else:
        entities = op("list", entity)
    with (
        code.when(ir.TRUE if watchers.settle_everyone else Load(entity, PRESENT)),
        code.each(code.call(conferrals.resettling(code.lowering), entities)) as change,
    ):
        for ability in code.program.all(Ability):
            if ability in watchers.counters or ability in watchers.invariant_inputs:
                with code.when(op("==", ir.part(change, 1), Const(ability.name))):
                    _follow_bounds(code, ability, code.held(ir.part(change, 0)))


def _follow_bounds(code: Code, changed: Field | Ability, entity: Expr) -> None:
    """Keeps counters within bounds that have moved, and marks `require always` lines as due."""
    watchers = code.lowering.watchers
    if changed in watchers.invariant_inputs and not watchers.check_everyone:
        code.do("mark_unchecked", entity)
    known = changed.kind if isinstance(changed, Field) else changed.owner
    for counter, foreign in watchers.counters.get(changed, ()):
        if foreign or not counter.kind:
            clamp_everywhere(code, counter)
        else:
            with code.when(code.of_kind(entity, counter.kind, known)):
                write(code, counter, entity, stored(code, counter, entity))


def clamp_everywhere(code: Code, counter: Field) -> None:
    owners = code.members(counter.kind) if counter.kind else op("list", TABLE)
    with triggers.over(code, owners) as owner:
        write(code, counter, owner, stored(code, counter, owner))


def clamp_foreign_counters(code: Code) -> None:
    """For when the cast or a deck changes, which a counter's bounds or a `gets` may count."""
    if code.lowering.watchers.settle_everyone:
        code.call(_reconferring(code.lowering), TABLE)
    for counter in code.lowering.watchers.foreign_counters:
        clamp_everywhere(code, counter)


@lowers(checked.Write)
def _write(code: Code, node: checked.Write) -> None:
    at = Located(code, node.place)
    if node.current:
        code.names[node.current] = ir.Late(at.stored(), node.place.type)
    at.write(code.value(node.value))


@lowers(checked.Step)
def _step(code: Code, node: checked.Step) -> None:
    at = Located(code, node.place)
    rungs = code.held(code.value(node.rungs))

    def step(field: Field) -> None:
        assert field.rungs
        top = op("-", op("count", code.fixed(field.rungs)), Const(1))
        moved = op("+", Load(at.entity, code.layout.value(field)), rungs)
        _replace(code, field, at.entity, code.held(op("clamp", moved, Const(0), top)))

    at.apply(step)


class Price:
    """A cost whose amount is known. It is paid from the unmodified value, down to its minimum."""

    def __init__(self, code: Code, node: checked.Cost) -> None:
        self.code = code
        self.amount = code.held(op("price", code.value(node.amount)))
        self.at, self._path = Located(code, node.place), Path(code, node.path)

    def source(self) -> Expr:
        """Tells what pays from all else that the entity has."""
        field = self.at.select(Const)
        return op("tuple", field, *self._path.keys, type=DYNAMIC) if self._path.steps else field

    def _held(self) -> Expr:
        return self._path.part_of(self.at.stored())

    def _less(self, amount: Expr) -> Expr:
        held = self._held()
        return op("-" if held.type is INT else "exact-", held, amount)

    def spare(self) -> Expr:
        code, entity = self.code, self.at.entity
        floor = self.at.select(lambda f: read(code, f, entity, "minimum") if f.low else Const(0))
        return self._less(floor)

    def too_high(self) -> Expr:
        return op(">", self.amount, self.spare())

    def pay(self) -> None:
        code, at = self.code, self.at
        with code.when(self.too_high()):
            if steps := self._path.steps:
                code.do("part_unaffordable", Const(steps[-1].span.text), self.amount, self._held())
            else:
                code.do("unaffordable", at.select(Const), at.entity, self.amount, at.stored())
        left = self._less(self.amount)
        at.write(self._path.replaced(at.stored(), left) if self._path.steps else left)


@lowers(checked.Cost)
def _cost(code: Code, node: checked.Cost) -> None:
    Price(code, node).pay()
    code.block(node.then)


@procedure(lambda field: Head(field.span, field.type, f"the starting value of {field}"))
def starting(code: Code, field: Field) -> None:
    """Works out a field's starting value: the sheet's, else the preset's, else its own."""
    entity = _owner(code, field)

    def give(value: checked.Expression) -> None:
        made = code.value(value)
        code.give(op("unticked", made) if field.type is BOXES else made)

    starts, name = Load(entity, STARTS), Const(field.name)
    with code.when(ir.Logic("and", (starts, op("has_entry", starts, name)))):
        code.give(op("entry", starts, name))
    # A bestiary's plain values are looked up, so that its size costs nothing here.
    plain = {}
    for preset in code.lowering.presets_setting.get(field, ()):
        value = preset.values[field]
        if isinstance(value, checked.Constant) and field.type is not BOXES:
            plain[preset.name] = value.value
            continue
        for kind in preset.kind.lineage:
            code.names[kind.self_variable] = entity
        with code.when(op("==", Load(entity, PRESET), Const(preset.name))):
            give(value)
    with code.when(op("in", Load(entity, PRESET), Const(plain)) if plain else ir.FALSE):
        code.give(op("lookup", Const(plain), Load(entity, PRESET)))
    if field.value:
        give(field.value)
    else:
        code.give(_unwritten_start(code, field, entity))


def _unwritten_start(code: Code, field: Field, entity: Expr) -> Expr:
    if field.rungs:
        return read(code, field, entity, "minimum")
    if field.low:
        return _clamped(code, field, entity, Const(0))
    if isinstance(field.type, Enum):
        return Const(next(iter(field.type.labels)), field.type)
    if blank_value(field.type) is None and not isinstance(field.type, Maybe):
        reason = Message("{who} needs a value for `{field}`", who="", field=field)
        return op("refuse_for", entity, Const(reason))
    return Const(blank_value(field.type), field.type)


def reset(code: Code, field: Field, entity: Expr) -> None:
    value = code.call(starting(code.lowering, field), entity)
    if field in code.layout.rolled_starts:
        code.store(entity, code.layout.start(field), value)
    write(code, field, entity, value)


@lowers(checked.Reset)
def _reset(code: Code, node: checked.Reset) -> None:
    at = Located(code, node.place)
    at.apply(lambda field: reset(code, field, at.entity))


@lowers(checked.Absorb)
def _absorb(code: Code, node: checked.Absorb) -> Expr:
    places = [Located(code, place) for place in node.places]
    amount = code.held(code.value(node.amount))
    if len(places) > 1:
        code.do("all_different", *(packed(at.entity, at.select(Const)) for at in places))
    tracks = code.held(op("list", *(at.stored() for at in places)))
    free = code.held(op("free_boxes", tracks))
    enough = code.held(op(">=", op("sum", free), amount))
    with code.when(ir.Logic("and", (enough, op(">", amount, Const(0))))):
        chosen = code.variable(op("least_waste", tracks, amount))
        with code.when(op("spares_a_box", free, amount)):
            prompt = op("boxes_prompt", amount)
            owner, count = places[0].entity, op("count", free)
            question = op("choice", Const("boxes"), owner, prompt, Const(INT), free, amount, count)
            code.add(ir.Ask(code.span, chosen, question, chosen))
        ticked = code.held(op("tick", tracks, chosen))
        for position, at in enumerate(places):
            at.write(op("at", ticked, Const(position)))
    return enough
