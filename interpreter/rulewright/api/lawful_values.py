"""The arguments that a move can be given as the game stands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from rulewright.api.session import Session
from rulewright.checker import checked
from rulewright.checker.checked import Checked, Effect, Variable
from rulewright.checker.moves import range_ends
from rulewright.checker.program import Enum, Kind, Parameter, Routine
from rulewright.checker.types import BOOL, ListOf, Maybe, Type, present, takes_entity
from rulewright.errors import RulewrightError
from rulewright.ir.lower.lawful import on_parameters
from rulewright.syntax.nodes import walk
from rulewright.values.export import Exported, exported
from rulewright.values.state import KIND, PRESENT, Value

MOST_TRIALS = 2000
#: Who is in play and what they hold is open. Piles, and the values in grants, are not.
_OPEN = checked.Members | checked.Holding


def parameters_read(routine: Routine, *code: Checked) -> set[Parameter]:
    read = {node.variable for node in walk(*code) if isinstance(node, checked.Local)}
    return {parameter for parameter in routine.parameters if parameter.variable in read}


def is_few(of: Type) -> bool:
    return takes_entity(of) or isinstance(present(of), Enum) or present(of) is BOOL


def _takes_several(parameter: Parameter) -> bool:
    """Whether it is a list of some of its lawful values."""
    values, of = parameter.values, present(parameter.type)
    return values is not None and isinstance(of, ListOf) and values.type == of


def _is_known(routine: Routine, parameter: Parameter) -> bool:
    """Whether it has lawful values, and all that they depend on can be tried."""
    if not parameter.values:
        return False
    return all(can_be_listed(routine, p) for p in parameters_read(routine, parameter.values))


def can_be_listed(routine: Routine, parameter: Parameter) -> bool:
    is_limited = not _takes_several(parameter) and _is_known(routine, parameter)
    return is_limited or is_few(parameter.type)


def candidates(session: Session, of: Type, entities: Sequence[int]) -> list[Value]:
    if isinstance(of, Maybe):
        return [*candidates(session, of.item, entities), None]
    if isinstance(of, Kind):
        kinds, state = session.machine.layout.families[of], session.visible
        return [e for e in entities if state[e][KIND] in kinds and state[e][PRESENT]]
    if isinstance(of, Enum):
        return list(of.labels)
    return [True, False] if of is BOOL else [e for e in entities if session.visible[e][PRESENT]]


class Arguments:
    """For one move, in which `entity` is the parameter `role`. The game master has no role."""

    def __init__(
        self, session: Session, routine: Routine, role: Parameter | None, entity: int
    ) -> None:
        self._session, self._routine, self._role, self._entity = session, routine, role, entity
        # The entity itself comes last: "cannot attack itself" is seldom the reason that matters.
        others = [*range(1, entity), *range(entity + 1, len(session.visible))]
        self._everyone = [*others, *sorted({0, entity})]
        #: Why the first parameter that could take no value could not.
        self.lack: str | None = None

    def trials(self, varied: set[Parameter], given: tuple[Value, ...] = ()) -> Iterator[Value]:
        """Whole sets of arguments, with each value of those `varied`, and one of the others.

        None stands for a set that cannot be completed, so that the search can be cut short.
        """
        if len(given) == len(self._routine.parameters):
            yield given
            return
        parameter = self._routine.parameters[len(given)]
        choices = self._choices(parameter, given)
        if not choices:
            yield None
        for value in choices if parameter in varied else choices[:1]:
            yield from self.trials(varied, (*given, value))

    def _choices(self, parameter: Parameter, given: tuple[Value, ...]) -> Sequence[Value]:
        if parameter is self._role:
            return [self._entity]
        if not can_be_listed(self._routine, parameter):
            return [None]
        if parameter.values and _is_known(self._routine, parameter):
            found = self._lawful(parameter, given)
            if isinstance(parameter.type, Maybe):
                found = [*found[:MOST_TRIALS], None]
            lack = self._session.language.say(
                "there is nothing that can be its `{role}`", role=parameter
            )
        else:
            found = candidates(self._session, parameter.type, self._everyone)
            lack = self._session.language.say(
                "there is no `{kind}` in play to be its `{role}`",
                kind=parameter.type,
                role=parameter,
            )
        self.lack = self.lack or (None if found else lack)
        return found

    def _lawful(self, parameter: Parameter, given: tuple[Value, ...]) -> Sequence[Value]:
        """Empty where they cannot be worked out, as the move would then fail too."""
        assert parameter.values
        machine, routine = self._session.machine, self._routine
        arguments = (*given, *[None] * (len(routine.parameters) - len(given)))

        def value_of(expression: checked.Expression) -> Value:
            procedure = machine.procedure(on_parameters, routine, expression)
            return machine.inspect(procedure, self._session.visible, *arguments)

        with suppress(RulewrightError):
            if ends := range_ends(parameter.values):
                return range(value_of(ends[0]), value_of(ends[1]) + 1)
            return tuple(value_of(parameter.values))
        return ()

    def may_tell_secrets(self) -> bool:
        """Whether a refusal may read what is secret from the entity."""
        lists = [p.values for p in self._routine.parameters if p.values]
        own = frozenset([self._role.variable] if self._role else [])
        return bool(self._entity) and _tells_secret([*lists, *self._routine.guards], own, set())

    def shown(self) -> dict[str, Sequence[Exported]]:
        """Each parameter's lawful values, for any earlier arguments, unless they tell a secret."""
        found = {}
        for parameter in self._routine.parameters:
            if parameter is self._role or not _is_known(self._routine, parameter):
                continue
            needed = self._needed(parameter)
            lists = (p.values for p in (parameter, *needed) if p.values)
            own = frozenset([self._role.variable] if self._role else [])
            if self._entity and any(_tells_secret([values], own, set()) for values in lists):
                continue
            if (values := self._all_lawful(parameter, needed)) is not None:
                found[parameter.name] = values
        return found

    def _needed(self, parameter: Parameter) -> set[Parameter]:
        read = parameters_read(self._routine, parameter.values) if parameter.values else set()
        read -= {self._role}
        return read.union(*map(self._needed, read))

    def _all_lawful(
        self, parameter: Parameter, needed: set[Parameter]
    ) -> Sequence[Exported] | None:
        assert parameter.values
        assert isinstance(parameter.values.type, ListOf)
        parameters = self._routine.parameters
        earlier: list[tuple[Value, ...]] = [()]
        for other in parameters[: parameters.index(parameter)]:
            is_read = other in needed or other is self._role
            longer = (
                (*given, value)
                for given in earlier
                for value in (self._choices(other, given) if is_read else [None])
            )
            if len(earlier := list(islice(longer, MOST_TRIALS + 1))) > MOST_TRIALS:
                return None
        lists = [values for given in earlier if (values := self._lawful(parameter, given))]
        if ranges := [values for values in lists if isinstance(values, range)]:
            return _joined(ranges)
        held: Counter[Value] = Counter()
        for values in lists:
            held |= Counter(values)
        each = held.elements() if _takes_several(parameter) else held
        return [exported(self._session.visible, parameter.values.type.item, v) for v in each]


def _joined(ranges: list[range]) -> Sequence[int] | None:
    ranges = sorted(ranges, key=lambda each: each.start)
    whole = ranges[0]
    for other in ranges:
        if other.start > whole.stop:
            is_short = not any(each[MOST_TRIALS:] for each in ranges)
            return sorted(set().union(*ranges)) if is_short else None
        whole = range(whole.start, max(whole.stop, other.stop))
    return whole


def _tells_secret(
    code: Sequence[Checked], own: frozenset[Variable], seen: set[tuple[Routine, object]]
) -> bool:
    """Whether the code may read what a view hides from the entity that the `own` names hold."""
    own -= {line.variable for line in checked.every(checked.Set, *code)}

    def is_own(entity: Checked | None) -> bool:
        return isinstance(entity, checked.Local) and entity.variable in own

    for node in walk(*code):
        if isinstance(node, checked.Read | checked.Cost):
            is_secret = any(field.secret for field in node.place.fields)
            if is_secret and not is_own(node.place.entity):
                return True
        elif isinstance(node, checked.Invoke):
            pairs = zip(node.routine.parameters, node.arguments, strict=True)
            passed = frozenset(parameter.variable for parameter, value in pairs if is_own(value))
            if (node.routine, passed) not in seen:
                seen.add((node.routine, passed))
                if _tells_secret(node.routine.body, passed, seen):
                    return True
        elif checked.does(node, Effect.READS) and not isinstance(node, _OPEN):
            return True
    return False
