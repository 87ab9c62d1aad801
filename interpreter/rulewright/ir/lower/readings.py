"""Finds what a body reads from each roll, so that the odds need not tell other rolls apart.

A roll is followed to its uses through locals and into functions. A use that is not understood
reads everything. A test on each die, as in `count(pool.dice where it >= target)`, is passed on as
data, which needs all its other inputs to be known when the dice are thrown and not to change.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

from rulewright import metering
from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable, changes_state
from rulewright.checker.program import Routine
from rulewright.checker.types import BOOL, INT, NUMBER, ROLL
from rulewright.ir.operations.primitives import COMPARISONS
from rulewright.ir.signatures import OPERATIONS, PURE
from rulewright.ir.types import N
from rulewright.rolling.modifiers import ADDING, kept_ranks
from rulewright.rolling.recipes import Pool
from rulewright.syntax.nodes import Tree, walk

_FROM_AN_END = {"max_of": "highest", "first": "highest", "min_of": "lowest", "last": "lowest"}
_DEEPEST_CALL = 4
_LOOPS = (checked.Each, checked.For)

#: The variables that stand for a die, and a condition or a score to be summed over the dice.
Test = tuple[tuple[Variable, ...], Expression]


def _is_arithmetic(name: str) -> bool:
    """Whether a test on a die may use an operation: it only works on numbers and truth values."""
    if not (found := OPERATIONS.get(name)) or found.host or found.footprint != PURE:
        return False
    types = {*found.signature.takes, found.signature.gives}
    return name in ("==", "!=", "not") or types <= {INT, NUMBER, N, BOOL}


class Demand:
    def __init__(self, is_known: Callable[[Variable], bool]) -> None:
        self.is_known = is_known
        #: Values for the fields of `rolling.Reading`, apart from its tests.
        self.fields: dict[str, int] = {}
        self.tests: list[Test] = []
        #: The roll is in a local that is set again, so a later pass of a loop may read it.
        self.may_be_carried = False

    def read(self, *names: str, count: int = 1) -> None:
        for name in names:
            self.fields[name] = max(count, self.fields.get(name, 0))


class Readings:
    def __init__(self, body: Iterable[checked.Checked], depth: int = 0) -> None:
        self._depth = depth
        self._nodes: list[Tree] = list(body)
        self._parents: dict[Tree, list[Tree]] = {}
        self._uses: dict[Variable, list[Tree]] = {}
        self._sets: dict[Variable, int] = {}
        #: What each local is last set to, and what each loop's variable runs through.
        self._values: dict[Variable, Expression] = {}
        self._runs_through: dict[Variable, Expression | None] = {}
        self._index()
        endings = [node for node in self._nodes if isinstance(node, checked.ActionEnding)]
        #: Locals that hold a roll but are read for its total alone: they hold the total instead.
        self.totals = {
            variable
            for variable in self._sets
            if variable.type is ROLL and variable not in self._given
            if not any(variable in ending.captured for ending in endings)
            if all(self._is_total(use) for use in self._uses.get(variable, ()))
        }

    def _index(self) -> None:
        """Walks the body, adding each node's children to the list as it goes."""
        for node in self._nodes:
            for child in node.children():
                self._parents.setdefault(child, []).append(node)
                self._nodes.append(child)
            if isinstance(node, checked.Local):
                self._uses.setdefault(node.variable, []).append(node)
            elif isinstance(node, checked.Set):
                self._sets[node.variable] = self._sets.get(node.variable, 0) + 1
                self._values[node.variable] = node.value
            elif isinstance(node, _LOOPS):
                is_shared = node.variable in self._runs_through
                self._runs_through[node.variable] = None if is_shared else node.values

    @cached_property
    def _given(self) -> set[Variable]:
        """Parameters and the like: set here, but declared elsewhere."""
        declared = {
            node.variable
            for node in self._nodes
            if isinstance(node, checked.Set)
            and node.span.start < node.variable.span.start < node.span.end
            and node.span.source is node.variable.span.source
        }
        return set(self._sets) - declared

    @cached_property
    def _per_pass(self) -> set[Variable]:
        """The variables that each pass of a loop gives a new value."""
        loops = [node for node in self._nodes if isinstance(node, checked.For | checked.While)]
        binders = checked.For | checked.Set
        return {node.variable for node in walk(*loops) if isinstance(node, binders)}

    @cached_property
    def _state_is_still(self) -> bool:
        return not any(
            changes_state(node)
            or (isinstance(node, checked.Invoke) and node.routine.word == "action")
            for node in self._nodes
        )

    def _is_total(self, use: Tree) -> bool:
        return all(
            isinstance(parent, checked.Operation) and parent.name in ("total", "with_total")
            for parent in self._parents.get(use, [use])
        )

    def _bound(self, number: Tree, extreme: Callable[[Iterable[int]], int]) -> int | None:
        """The `min` or the `max` of a constant, or of a variable that runs through constants."""
        if isinstance(number, checked.Constant):
            return int(number.value)
        if not isinstance(number, checked.Local) or number.variable in self._sets:
            return None
        values = self._runs_through.get(number.variable)
        if isinstance(values, checked.Constant) and set(map(type, values.value)) == {int}:
            return extreme(values.value)
        if isinstance(values, checked.Operation) and values.name == "range":
            return self._bound(values.arguments[extreme is max], extreme)
        return None

    def _bounds(self, number: Tree) -> tuple[int, int] | None:
        least, most = self._bound(number, min), self._bound(number, max)
        return None if least is None or most is None else (least, most)

    def surely_has(self, dice: Expression, place: Expression) -> bool:
        """Whether a list is a roll's dice, and reaches this place whatever comes up."""
        if not isinstance(dice, checked.Operation) or dice.name != "dice":
            return False
        roll = dice.arguments[0]
        if isinstance(roll, checked.Local) and self._sets.get(roll.variable) == 1:
            roll = roll if roll.variable in self._given else self._values[roll.variable]
        if not isinstance(roll, checked.Throw) or not isinstance(roll.dice, checked.Constant):
            return False
        pool, bounds = roll.dice.value, self._bounds(place)
        if not (bounds and isinstance(pool, Pool)) or any(s.kind in ADDING for s in pool.steps):
            return False
        start, stop = kept_ranks(pool.steps, pool.count)
        return bounds[0] >= 1 and bounds[1] <= stop - start

    def demand(self, throw: checked.Throw, is_known: Callable[[Variable], bool]) -> Demand:
        demand = Demand(is_known)
        self._follow(throw, demand, set())
        return demand

    def _follow(self, node: Tree, demand: Demand, seen: set[Tree]) -> None:
        """Adds what is read from a node that holds the roll or its `.dice`."""
        if node in seen:
            return
        seen.add(node)
        assert isinstance(node, Expression)
        for parent in self._parents.get(node, [node]):
            if isinstance(parent, checked.Set) and parent.variable not in self._given:
                demand.may_be_carried |= self._sets[parent.variable] > 1
                for use in self._uses.get(parent.variable, ()):
                    self._follow(use, demand, seen)
            elif isinstance(parent, checked.Invoke) and self._may_enter(parent.routine):
                self._enter(parent, node, demand)
            elif node.type is not ROLL:
                self._read_dice(node, parent, demand)
            elif not isinstance(parent, checked.Operation) or parent is node:
                demand.read("total", "natural", "dice", "all_dice")
            elif parent.name in ("dice", "with_total"):
                demand.read(*(["total"] if parent.name == "with_total" else []))
                self._follow(parent, demand, seen)
            elif parent.name in ("total", "natural", "all_dice"):
                demand.read(parent.name)
            else:
                demand.read("total", "natural", "dice", "all_dice")

    def _may_enter(self, routine: Routine) -> bool:
        return routine.word == "function" and self._depth < _DEEPEST_CALL

    def _enter(self, call: checked.Invoke, argument: Tree, demand: Demand) -> None:
        metering.check()
        inside = Readings(call.routine.body, self._depth + 1)
        for parameter, given in zip(call.routine.parameters, call.arguments, strict=True):
            if given is argument:
                for use in inside._uses.get(parameter.variable, ()):
                    inside._follow(use, demand, set())

    def _read_dice(self, dice: Tree, parent: Tree, demand: Demand) -> None:
        if isinstance(parent, _LOOPS) and parent.values is dice:
            if isinstance(parent, checked.Each) and self._counts(parent, dice, demand):
                self._add_count(parent, demand)
            elif (tests := self._tallies(parent, demand)) is not None:
                demand.tests += tests
            elif (tests := self._thresholds(parent.variable, demand)) is not None:
                demand.tests += tests
                demand.read("size")
            else:
                demand.read("dice")
            return
        if not isinstance(parent, checked.Operation) or parent is dice:
            demand.read("dice")
            return
        other = next((part for part in parent.arguments if part is not dice), None)
        count = other.value if isinstance(other, checked.Constant) else None
        if parent.name in ("count", "sets"):
            demand.read("size" if parent.name == "count" else "sets")
        elif parent.name == "unique" and self._operations_on(parent) == {"count"}:
            demand.read("sets")
        elif parent.name == "sum":
            die = Variable("it", INT, parent.span)
            demand.tests.append(((die,), checked.Local(parent.span, INT, die)))
        elif parent.name in _FROM_AN_END:
            demand.read(_FROM_AN_END[parent.name])
        elif parent.name in ("highest", "lowest", "take") and type(count) is int:
            demand.read("lowest" if parent.name == "lowest" else "highest", count=abs(count))
        elif parent.name == "item" and other and (bounds := self._bounds(other)):
            demand.read("lowest", count=max(0, -bounds[0]))
            demand.read("highest", count=max(0, bounds[1]))
        elif parent.name == "contains" and self._is_test(parent.arguments[0], None, demand):
            other = parent.arguments[0]
            die = Variable("it", other.type, parent.span)
            sides = (checked.Local(parent.span, die.type, die), other)
            demand.tests.append(((die,), checked.Operation(parent.span, BOOL, "==", sides)))
        else:
            demand.read("dice")

    def _operations_on(self, values: Tree) -> set[str | None]:
        """What is done with a list, followed through locals. None is anything but an operation."""
        names: set[str | None] = set()
        holders = [values]
        for holder in holders:
            for user in self._parents.get(holder, [None]):
                if isinstance(user, checked.Set) and user.variable not in self._given:
                    holders += [u for u in self._uses.get(user.variable, ()) if u not in holders]
                else:
                    names.add(user.name if isinstance(user, checked.Operation) else None)
        return names

    def _tallies(self, each: checked.Each | checked.For, demand: Demand) -> list[Test] | None:
        """For `dice where test`, if what passes is only counted or added up."""
        match each:
            case checked.Each(item=checked.Local() as die, condition=Expression() as test):
                names = self._operations_on(each)
                is_filter = die.variable is each.variable and names <= {"count", "sum"}
                if is_filter and self._is_test(test, each.variable, demand):
                    score = checked.Operation(each.span, INT, "*", (test, die))
                    read = {"count": test, "sum": score}
                    return [((each.variable,), read[name]) for name in read if name in names]
        return None

    def _thresholds(self, die: Variable, demand: Demand) -> list[Test] | None:
        """For a loop that only compares each die.

        The dice come sorted, so how many lie past each threshold fixes every answer, in order.
        """
        tests: list[Test] = []
        for use in self._uses.get(die, ()):
            for user in self._parents.get(use, [use]):
                if not isinstance(user, checked.Operation) or user.name not in COMPARISONS:
                    return None
                other = user.arguments[user.arguments[0] is use]
                if other.type is not INT or not self._is_test(other, None, demand):
                    return None
                for name in ("<", ">") if user.name in ("==", "!=") else (user.name,):
                    tests.append(((die,), checked.Operation(user.span, BOOL, name, user.arguments)))
        return None if die in self._sets else tests

    def _add_count(self, each: checked.Each, demand: Demand) -> None:
        """Two counts of one pool that are only added or subtracted are read as one score."""
        assert each.condition
        users = [
            user for count in self._parents[each] for user in self._parents.get(count, [count])
        ]
        match users:
            case [checked.Operation(name="+" | "-", arguments=(left, right)) as joint]:
                first, second = self._count_in(left, demand), self._count_in(right, demand)
                if first and second and first[0] is second[0]:
                    if each is first[1]:
                        dice = first[1].variable, second[1].variable
                        score = checked.Operation(
                            joint.span, INT, joint.name, (first[2], second[2])
                        )
                        demand.tests.append((dice, score))
                    return
        demand.tests.append(((each.variable,), each.condition))

    def _count_in(
        self, node: Tree, demand: Demand
    ) -> tuple[Variable, checked.Each, Expression] | None:
        """The pool, the filter and the test of `count(pool.dice where test)`."""
        match node:
            case checked.Operation(name="count", arguments=(checked.Each() as each,)):
                match each.values:
                    case checked.Operation(name="dice", arguments=(checked.Local() as pool,)):
                        if each.condition and self._counts(each, each.values, demand):
                            return pool.variable, each, each.condition
        return None

    def _counts(self, each: checked.Each, dice: Tree, demand: Demand) -> bool:
        counted = all(
            isinstance(parent, checked.Operation) and parent.name == "count"
            for parent in self._parents.get(each, [each])
        )
        if not counted or each.values is not dice or not isinstance(each.item, checked.Local):
            return False
        return each.condition is not None and self._is_test(each.condition, each.variable, demand)

    def _is_test(self, node: Tree, die: Variable | None, demand: Demand) -> bool:
        match node:
            case checked.Constant() | checked.Shared():
                return True
            case checked.Local(variable=variable):
                changes = self._sets.get(variable, 0) > (variable not in self._given)
                changes |= demand.may_be_carried and variable in self._per_pass
                steady = not self._depth and not changes and demand.is_known(variable)
                return variable is die or steady
            case checked.Read(place=place):
                plain = all(f.form != "derived" and not f.modifiers for f in place.fields)
                owners = [self._is_test(part, None, demand) for part in place.children()]
                steady = not self._depth and self._state_is_still
                return node.aspect == "value" and plain and steady and all(owners)
            case checked.Operation(name="mod", arguments=(left, checked.Constant(value=divisor))):
                return bool(divisor) and self._is_test(left, die, demand)
            case checked.Operation(name=name) if not _is_arithmetic(name):
                return False
            case checked.Operation() | checked.Logic():
                return all(self._is_test(part, die, demand) for part in node.children())
        return False
