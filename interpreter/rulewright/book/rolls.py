"""Finds the rolls that the rules look up in bands or in a table.

The value passed is unfolded, through `let` lines and through rules that end in their only `return`,
into a sum. It is a roll if some terms are dice that are the same in every game, and no other term
is left to chance. Whatever cannot be shown to have that form is not reported.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from rulewright.checker import checked, types
from rulewright.checker.checked import Effect, does
from rulewright.checker.program import Ability, Declared, Field, Program, Routine
from rulewright.syntax import nodes

_MOST_WORK = 2_000

Term = tuple[int, nodes.Expression]


class Lookup(NamedTuple):
    """`user` looks up the sum of `dice` and `modifiers`, each with its sign."""

    user: Declared
    dice: list[Term]
    modifiers: list[Term]
    #: The parameters that the dice depend on, taken at their defaults.
    defaults: dict[str, nodes.Expression]


class _UnknownError(Exception):
    """The value does not have the form of a roll."""


def reached(
    root: nodes.Tree, formulas: Callable[[Field], Iterable[checked.Expression | None]] | None = None
) -> Iterator[nodes.Tree]:
    """All checked code that may run for the root, with the `formulas` of the fields it reads."""
    pending, seen = [root], set[Declared]()
    while pending:
        for node in nodes.walk(pending.pop()):
            yield node
            if isinstance(node, checked.Invoke) and node.routine not in seen:
                seen.add(node.routine)
                pending += node.routine.body
            elif isinstance(node, checked.Place) and formulas:
                fresh = [field for field in node.fields if field not in seen]
                seen.update(fresh)
                pending += [code for field in fresh for code in formulas(field) if code]


def is_chancy(code: Iterable[nodes.Tree]) -> bool:
    return any(does(node, Effect.CHANCE | Effect.ASKS) for node in code)


def is_rolled(routine: Routine) -> bool:
    """Whether dice or cards may come into it, and not only choices."""
    return any(does(node, Effect.CHANCE) for line in routine.body for node in reached(line))


def reads_game(code: nodes.Tree) -> bool:
    return any(does(node, Effect.READS) for node in reached(code))


def calls(program: Program, looked_up: Declared) -> Iterator[tuple[Declared, nodes.Call]]:
    for user in program.names.values():
        if isinstance(user, Routine | Ability) and user is not looked_up:
            for node in nodes.walk(user.node):
                if isinstance(node, nodes.Call) and (
                    program.references.get(node.callee.span) is looked_up
                ):
                    yield user, node


def lookups(program: Program, looked_up: Declared) -> Iterator[Lookup]:
    for user, call in calls(program, looked_up):
        lookup = Lookup(user, [], [], {})
        try:
            _Unfolder(program, lookup).add(1, call.arguments[0].value, _Frame(program, user))
        except (_UnknownError, RecursionError):
            continue
        if lookup.dice:
            yield lookup


def _terms(sign: int, node: nodes.Expression) -> Iterator[Term]:
    if isinstance(node, nodes.Arithmetic) and node.operators[0] in "+-":
        for operator, term in zip(("+", *node.operators), node.terms, strict=True):
            yield from _terms(sign if operator == "+" else -sign, term)
    elif isinstance(node, nodes.Negate):
        yield from _terms(-sign, node.operand)
    else:
        yield sign, node


class _Frame:
    """A rule being unfolded, with the values that its caller gave."""

    def __init__(self, program: Program, user: Declared) -> None:
        self.user = user
        self.given: dict[checked.Variable, tuple[nodes.Expression, _Frame]] = {}
        inside = list(nodes.walk(user.node))
        self.lets = {n.name.span: n.value for n in inside if isinstance(n, nodes.Let)}
        places = [getattr(n, "target", None) for n in inside if isinstance(n, nodes.Assign)]
        places += [getattr(n, "place", None) for n in inside]
        self.changed = {program.references.get(place.span) for place in places if place}
        self.mentions = [
            meaning
            for node in inside
            if isinstance(node, nodes.Name)
            and (meaning := program.references.get(node.span))
            and meaning.span != node.span
        ]

    def source(self, variable: checked.Variable) -> tuple[nodes.Expression, "_Frame"] | None:
        """Where a variable's value comes from, if that is within sight."""
        if variable in self.changed:
            raise _UnknownError
        return (
            (self.lets[variable.span], self)
            if variable.span in self.lets
            else self.given.get(variable)
        )


class _Unfolder:
    def __init__(self, program: Program, lookup: Lookup) -> None:
        self._program, self._lookup = program, lookup
        self._work = 0

    def _spend(self) -> None:
        self._work += 1
        if self._work > _MOST_WORK:
            raise _UnknownError

    def _checked(self, node: nodes.Expression) -> checked.Expression:
        if node.span not in self._program.expressions:
            raise _UnknownError
        return self._program.expressions[node.span]

    def _variable(self, node: nodes.Tree) -> checked.Variable | None:
        meaning = self._program.references.get(node.span) if isinstance(node, nodes.Name) else None
        return meaning if isinstance(meaning, checked.Variable) else None

    def _is_random(self, node: nodes.Expression, frame: _Frame) -> bool:
        self._spend()
        code = self._checked(node)
        if code.type is types.DICE or is_chancy(reached(code)):
            return True
        variables = filter(None, map(self._variable, nodes.walk(node)))
        return any(self._is_random(*found) for found in map(frame.source, variables) if found)

    def add(self, sign: int, node: nodes.Expression, frame: _Frame) -> None:
        if not self._is_random(node, frame):
            self._lookup.modifiers.extend(_terms(sign, self._rewritten(node, frame, fixed=False)))
        elif isinstance(node, nodes.Arithmetic) and node.operators[0] in "+-":
            for term in _terms(sign, node):
                self.add(*term, frame)
        elif isinstance(node, nodes.Negate):
            self.add(-sign, node.operand, frame)
        elif self._checked(node).type is types.DICE:
            self._lookup.dice.append((sign, self._rewritten(node, frame, fixed=True)))
        elif isinstance(node, nodes.Roll):
            self.add(sign, node.dice, frame)
        elif (variable := self._variable(node)) and frame.mentions.count(variable) == 1:
            # A roll that is mentioned twice may be tested first, or count double.
            source = frame.source(variable)
            assert source
            self.add(sign, *source)
        elif isinstance(node, nodes.Call):
            self.add(sign, *self._entered(node, frame))
        else:
            raise _UnknownError

    def _entered(self, call: nodes.Call, frame: _Frame) -> tuple[nodes.Expression, _Frame]:
        routine = self._program.references.get(call.callee.span)
        if not isinstance(routine, Routine) or not isinstance(routine.node, nodes.Routine):
            raise _UnknownError
        last = routine.node.body[-1]
        jumps = [n for n in nodes.walk(routine.node) if isinstance(n, nodes.Jump)]
        if jumps != [last] or not jumps[0].value:
            raise _UnknownError
        inner = _Frame(self._program, routine)
        for position, parameter in enumerate(routine.parameters):
            value = getattr(parameter.node, "default", None)
            source = (value, inner) if value else None
            for place, argument in enumerate(call.arguments):
                if argument.name.text == parameter.name if argument.name else place == position:
                    source = argument.value, frame
            if source:
                inner.given[parameter.variable] = source
        return jumps[0].value, inner

    def _rewritten(self, node: nodes.Expression, frame: _Frame, *, fixed: bool) -> nodes.Expression:
        """The expression in the terms of the first rule or, if `fixed`, with no variable at all."""

        def copied(part: object) -> object:
            if isinstance(part, tuple) and type(part) is tuple:
                return tuple(map(copied, part))
            if not isinstance(part, nodes.Tree):
                return part
            self._spend()
            if not (variable := self._variable(part)):
                return type(part)(**{name: copied(value) for name, value in vars(part).items()})
            source = frame.source(variable)
            if source and (fixed or frame.user is not self._lookup.user):
                return self._rewritten(*source, fixed=fixed)
            return self._default(variable, frame) if fixed else part

        code = self._checked(node)
        if fixed and (reads_game(code) or is_chancy(reached(code))):
            raise _UnknownError
        rewritten = copied(node)
        assert isinstance(rewritten, nodes.Expression)
        return rewritten

    def _default(self, variable: checked.Variable, frame: _Frame) -> nodes.Expression:
        owner = frame.user.routine if isinstance(frame.user, Ability) else frame.user
        for parameter in owner.parameters if isinstance(owner, Routine) else ():
            default = getattr(parameter.node, "default", None)
            if parameter.variable is variable and default:
                self._lookup.defaults[parameter.name] = default
                return self._rewritten(default, frame, fixed=True)
        raise _UnknownError
