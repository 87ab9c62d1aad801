"""What a replay cannot see, read from the IR: code that has not run, and the steps before this one.

Both analyses ignore the order of statements, and so err towards hiding.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary, proxy

from rulewright.checker import checked
from rulewright.checker.program import Ability
from rulewright.codegen.machine import Machine
from rulewright.graphs import components, reachable
from rulewright.ir import lower
from rulewright.ir import nodes as ir
from rulewright.ir.layout import Slot
from rulewright.ir.lower.watchers import Watchers
from rulewright.ir.nodes import Body, Const, Expr, Procedure, Var
from rulewright.ir.signatures import Part
from rulewright.runtime.secrecy.origin import until
from rulewright.syntax.tree import Tree, walk


class Stores(NamedTuple):
    """Where the locals of some code may go."""

    #: Each local that may go into a secret field, with the local that names the field's owner.
    secret: set[tuple[Var, Var | None]]
    returned: set[Var]


def kept_by(node: ir.Op) -> tuple[str, int] | None:
    """If an operation keeps values in a grant: their name, and their place among its arguments."""
    match node:
        case ir.Op(name="grant", arguments=(_, Const(value=slots), _, _)):
            return (slots.ability.name, 2) if slots.ability.parameters else None
        case ir.Op(name="amend", arguments=(_, Const(value=slots), _, _, _)):
            return slots.ability.name, 2
        case ir.Op(name="conferral", arguments=(_, Const(value=name), ir.Op(arguments=(_, *_)))):
            return name, 2
        case ir.Op(name="ending", arguments=(_, Const(value=subject), _, _)):
            return until(subject), 2
    return None


class Forecast:
    """What is known of a ruleset's secrets without playing. Threads that race only repeat work."""

    def __init__(self, machine: Machine) -> None:
        self._machine: Machine = proxy(machine)
        program, layout = machine.program, machine.layout
        secret = [field for field in program.fields if field.secret]
        self.has_secret_fields = bool(secret)
        self.secret_slots = {
            *(layout.value(field) for field in secret if field in layout.fields),
            *(layout.start(field) for field in secret if field in layout.rolled_starts),
        }
        self.granted: dict[Slot, Ability] = {
            layout.grants(each): each for each in program.all(Ability) if each.parameters
        }
        self._stores: dict[Procedure, Stores] = {}
        self._branches: dict[ir.Stmt, Stores] = {}

    @cached_property
    def readers(self) -> dict[Procedure, bool]:
        """The procedures that work out a field of their argument, and whether it is secret."""
        make, found = self._machine.procedure, {}
        for field in self._machine.program.fields:
            formulas = (field.value if field.form == "derived" else None, field.low, field.high)
            readers = [make(lower.formula_of, field, formula) for formula in formulas if formula]
            readers += [make(lower.modified, field)] if field.modifiers else []
            readers += [make(lower.starting, field)] if field.secret else []
            found.update(dict.fromkeys(readers, field.secret))
        return found

    @cached_property
    def tables(self) -> set[Procedure]:
        tables = (r for r in self._machine.program.routines if r.word == "table")
        return {self._machine.procedure(lower.procedure_of, table) for table in tables}

    @cached_property
    def secretly_conferred(self) -> set[Ability]:
        return Watchers(self._machine.program, self._machine.dependencies).secretly_conferred

    def is_secret_pile(self, slot: Slot) -> bool:
        """The cards that are left tell which are held."""
        return slot.part is Part.DECKS and self.has_secret_fields

    # Code that has not run

    def stores(self, procedure: Procedure) -> Stores:
        def unknown(caller: Procedure) -> list[Procedure]:
            return [callee for callee in caller.callees if callee not in self._stores]

        for group in components([] if procedure in self._stores else [procedure], unknown):
            found, before = {each: Stores(set(), set()) for each in group}, None
            while found != before:
                before = found
                found = {each: self._follow(each.body, before) for each in group}
            self._stores.update(found)
        return self._stores[procedure]

    def stores_in(self, branch: Body) -> Stores:
        if branch[0] not in self._branches:
            self._branches[branch[0]] = self._follow(branch, {})
        return self._branches[branch[0]]

    def _follow(self, body: Body, so_far: dict[Procedure, Stores]) -> Stores:
        inputs: dict[Var, list[Var]] = defaultdict(list)
        values: dict[Var, list[Tree]] = defaultdict(list)
        stored: list[tuple[Expr, Expr | None]] = []
        returned: list[Var] = []
        for node in walk(*body):
            if isinstance(node, ir.Call):
                inner = so_far.get(node.procedure) or self.stores(node.procedure)
                given: dict[Var | None, Expr] = dict(
                    zip(node.procedure.parameters, node.arguments, strict=True)
                )
                stored += ((given[v], given.get(who)) for v, who in inner.secret if v in given)
                passed = (given[local] for local in inner.returned if local in given)
                inputs[node.target] += _data(*passed)
                values[node.target].append(node)
            elif isinstance(node, ir.Store) and node.slot in self.secret_slots:
                stored.append((node.value, node.entity))
            elif isinstance(node, ir.Return):
                returned += _data(node.value)
            elif isinstance(node, ir.Stmt) and (target := ir.target_of(node)):
                is_asked = isinstance(node, ir.Ask)
                inputs[target] += () if is_asked else _data(*ir.operands(node))
                values[target].append(node.value if isinstance(node, ir.Assign) else node)

        def named(owner: Tree | None) -> Var | None:
            """The local that a copy was made from."""
            while isinstance(owner, Var) and owner.fixed and len(values[owner]) == 1:
                if not isinstance(values[owner][0], Var):
                    break
                owner = values[owner][0]
            return owner if isinstance(owner, Var) else None

        secret = {
            (local, named(owner))
            for value, owner in stored
            for local in reachable(list(_data(value)), inputs.__getitem__)
        }
        return Stores(secret, set(reachable(returned, inputs.__getitem__)))

    # The steps before this one

    @cached_property
    def kept_secrets(self) -> frozenset[str]:
        """The names of the values in grants that some rule may work out from a secret."""
        machine, program = self._machine, self._machine.program
        abilities = program.all(Ability)
        routines = [*program.routines, *(a.routine for a in abilities if a.routine)]
        code = [part for routine in routines for part in routine.body]
        code += (part for a in abilities for trigger in a.triggers for part in trigger.body)
        nodes = list(walk(*code))
        grants = (node for node in nodes if isinstance(node, checked.Grant))
        may_keep = program.conferrals or any(ability.is_amended for ability in abilities)
        if not (may_keep or any(grant.arguments or grant.endings for grant in grants)) or not (
            self.has_secret_fields or any(isinstance(node, checked.Secretly) for node in nodes)
        ):
            return frozenset()
        roots = [machine.procedure(lower.procedure_of, routine) for routine in routines]
        roots += (machine.procedure(lower.correction, f) for f in program.fields if f.triggers)
        if program.conferrals:
            roots.append(machine.procedure(lower.settling, tuple(program.conferrals)))
        for period in program.periods.values():
            roots += (machine.procedure(lower.passing, t, period, False) for t in ("start", "end"))
        for root in roots:
            machine.body(root, "play")
        flows = _Flows(self)
        for procedure in reachable(roots, lambda caller: caller.callees):
            flows.add(procedure)
        return frozenset(name for name in flows.secret() if isinstance(name, str))


def _data(*values: Tree) -> Iterator[Var]:
    """The locals that the values are worked out from."""
    for value in values:
        match value:
            case Var():
                yield value
            case ir.IfElse():
                yield from _data(value.then, value.otherwise)
            case ir.Load():
                pass
            case _:
                yield from _data(*value.children())


class _Hushed(NamedTuple):
    """A procedure as it is called from a `secretly` block."""

    procedure: Procedure


#: A procedure stands for its result, a name for the values in grants, and None for any secret.
_Point = Var | Procedure | _Hushed | str | None


class _Flows:
    """What may be worked out from what, over a whole ruleset."""

    def __init__(self, forecast: Forecast) -> None:
        self._forecast = forecast
        self._feeds: dict[_Point, list[_Point]] = defaultdict(list)

    def secret(self) -> Iterable[_Point]:
        return reachable([None], self._feeds.__getitem__)

    def add(self, procedure: Procedure) -> None:
        forecast = self._forecast
        self._feeds[None] += (local for local, _ in forecast.stores(procedure).secret)
        if procedure in forecast.readers:
            self._feeds[None] += [procedure] if forecast.readers[procedure] else []
            return
        repeats = procedure.recursive or procedure in forecast.tables
        self._body(procedure, procedure.body, self._tests(procedure.body) if repeats else [], 0)
        for node in walk(*procedure.body):
            if isinstance(node, ir.Op) and (kept := kept_by(node)):
                self._feed(self._reads(node.arguments[kept[1]]), kept[0])

    def _feed(self, points: Iterable[_Point], target: _Point) -> None:
        for point in points:
            self._feeds[point].append(target)

    def _reads(self, *values: Tree) -> list[_Point]:
        forecast, found = self._forecast, list[_Point]()
        for node in walk(*values):
            match node:
                case Var():
                    found.append(node)
                case ir.Load(slot=slot) if slot in forecast.granted:
                    found.append(forecast.granted[slot].name)
                case ir.Load(slot=slot):
                    found += [None] * (
                        slot in forecast.secret_slots or forecast.is_secret_pile(slot)
                    )
                case ir.Op(name="call_ends", arguments=(Const(value=clause), _)):
                    found.append(until(clause))
                case ir.Op():
                    found += [None] * (Part.FIELDS in node.operation.footprint.reads)
        return found

    def _tests(self, body: Body) -> list[_Point]:
        """One point for all that steers some code."""
        steering, point = (
            (n for n in walk(*body) if isinstance(n, ir.If | ir.ForEach)),
            Var(ir.TRUE.type),
        )
        self._feed(self._reads(*(part for node in steering for part in ir.operands(node))), point)
        return [point]

    def _body(self, procedure: Procedure, body: Body, control: list[_Point], blocks: int) -> None:
        """`blocks` counts the `secretly` blocks that are open."""
        for node in body:
            hushed: list[_Point] = [None] if blocks > 0 else [_Hushed(procedure)]
            given = ir.operands(node)
            match node:
                case ir.Note(value=ir.Op(name="Audience", arguments=(audience,))):
                    blocks += -1 if isinstance(audience, Const) and audience.value is None else 1
                case ir.If():
                    # Only a lookup by a label is written with no place.
                    test = node.condition
                    is_lookup = isinstance(test, ir.Op) and test.name == "==" and not test.span
                    inner = control + (self._reads(test) if is_lookup else [])
                    self._body(procedure, node.then, inner, blocks)
                    self._body(procedure, node.otherwise, inner, blocks)
                case ir.Loop() | ir.ForEach():
                    is_written = isinstance(node, ir.Loop) or node.target.name
                    inner = control + (self._tests((node,)) if is_written else [])
                    self._body(procedure, node.body, inner, blocks)
                case ir.Return():
                    self._feed([*self._reads(*given), *control, *hushed[:blocks]], procedure)
                case ir.Call():
                    for parameter, value in zip(node.procedure.parameters, given, strict=True):
                        self._feed(self._reads(value), parameter)
                    self._feed(hushed, _Hushed(node.procedure))
                    self._feed([node.procedure], node.target)
                    if node.mode == "trial":
                        self._feed(self._tests(node.procedure.body), node.target)
                    given = given if node.procedure in self._forecast.readers else []
                case ir.Draw(source=ir.Load(slot=slot)) if slot.part is Part.DECKS:
                    given = []
            if target := ir.target_of(node):
                self._feed([*self._reads(*given), *control, *hushed], target)


_FORECASTS: WeakKeyDictionary[Machine, Forecast] = WeakKeyDictionary()


def forecast_of(machine: Machine) -> Forecast:
    if machine not in _FORECASTS:
        _FORECASTS[machine] = Forecast(machine)
    return _FORECASTS[machine]
