"""The checks that need the whole program: what calls may do, and what depends on itself.

What a piece of code does directly is checked where it stands, by `Scope.allow`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property

from rulewright.checker import checked
from rulewright.checker.checked import Checked
from rulewright.checker.dependencies import Dependencies, Source, sources
from rulewright.checker.program import (
    Ability,
    Deck,
    Declared,
    Enum,
    Field,
    Kind,
    Option,
    Record,
    Routine,
)
from rulewright.checker.scope import Checker, Problem, cycle_problem
from rulewright.graphs import components, spread
from rulewright.syntax.nodes import Tree, walk

_CHANCE = checked.Throw | checked.Pick | checked.Ask | checked.Can | checked.Advice
_STATE = checked.Read | checked.Members | checked.Holding | checked.Pile
_CHANGE = (
    checked.Write
    | checked.Reset
    | checked.Step
    | checked.Cost
    | checked.Grant
    | checked.Revoke
    | checked.Pass
    | checked.Leave
    | checked.Discard
    | checked.Reshuffle
    | checked.DrawCard
    | checked.Spawn
    | checked.Absorb
)


def changes_state(node: Tree) -> bool:
    uses_ability = isinstance(node, checked.Invoke) and node.routine.ability is not None
    return uses_ability or isinstance(node, _CHANGE)


def _is_only_called(declared: Declared) -> bool:
    """Whether it holds no value that is worked out on being read, and no trigger."""
    return isinstance(declared, Routine) and not any(p.default for p in declared.parameters)


class Effects:
    def __init__(self, checker: Checker) -> None:
        self.checker = checker
        self.program = checker.program
        self.dependencies = Dependencies(self.program)

    @cached_property
    def constants(self) -> list[Option]:
        rungs = [field.rungs for field in self.program.fields if field.rungs]
        broken = self.checker.broken
        cards = [deck.cards for deck in self.program.all(Deck) if deck not in broken]
        return (
            [option for option in self.program.all(Option) if option not in broken] + rungs + cards
        )

    def _readings(self) -> Iterator[Checked]:
        """Code that may read the game and no more."""
        program = self.program
        found: list[Checked | None] = [ability.uses for ability in program.all(Ability)]
        for field in program.fields:
            found += [field.low, field.high, *self.dependencies.code(Source(field))]
        for kind in program.all(Kind):
            found += kind.requirements
        abilities = program.all(Ability)
        lookups = [enum.lookup for enum in program.all(Enum) if enum.lookup]
        used = [ability.routine for ability in abilities if ability.routine]
        owners: list[Routine | Record | Ability] = [*program.all(Routine), *program.all(Record)]
        for owner in [*owners, *abilities, *used]:
            found += [parameter.default for parameter in owner.parameters]
        found += [statement for lookup in lookups for statement in lookup.body]
        return filter(None, found)

    def check(self) -> None:
        if all(map(_is_only_called, self.program.names.values())):
            return
        readings = list(self._readings())
        constants = [option.value for option in self.constants]
        redone = [t for a in self.program.all(Ability) for t in a.triggers if t.redoes]
        bodies = [
            t.subject.body[len(t.subject.guards) :]
            for t in redone
            if isinstance(t.subject, Routine)
        ]
        starts = [start for values in self.dependencies.starts.values() for start in values]
        roots = [*readings, *constants, *starts, *(s for body in bodies for s in body)]
        self.graph = self.dependencies.graph(roots)
        self._forbid(
            readings + constants,
            lambda node: isinstance(node, _CHANCE),
            "rolls or asks, and here a value is only read",
            "Roll in an action, and keep the result in a stat.",
        )
        self._forbid(
            constants,
            lambda node: isinstance(node, _STATE),
            "reads the game, and this value is fixed when the ruleset loads",
            "Use `derived` for a value that follows the game.",
        )
        changing = self._doing(changes_state)
        for trigger, body in zip(redone, bodies, strict=True):
            if culprit := self._culprit(list(body), changes_state, changing):
                redo = next(n for n in walk(*trigger.body) if getattr(n, "word", "") == "redo")
                assert isinstance(redo, checked.Jump)
                message = f"`redo` would repeat the change that is made at {culprit.span}"
                hint = "Move the roll into an action of its own, and listen to that one."
                self._report(Problem("not-allowed-here", redo.span, message, hint))
        self._check_cycles()

    def _report(self, problem: Problem) -> None:
        self.checker.diagnostics.append(problem.diagnostic)

    def _doing(self, does: Callable[[Tree], bool]) -> set[Source]:
        code = self.dependencies.code
        # A starting value that was rolled is kept, so reading it again rolls nothing.
        graph = {s: used if s.aspect != "initial" else [] for s, used in self.graph.items()}
        return spread(graph, lambda s: s.aspect != "initial" and any(map(does, walk(*code(s)))))

    def _culprit(
        self, roots: list[Checked], does: Callable[[Tree], bool], doing: set[Source]
    ) -> Checked | None:
        for node in walk(*roots):
            calls = isinstance(node, checked.Invoke) and not doing.isdisjoint(sources(node))
            if isinstance(node, Checked) and (calls or does(node)):
                return node
        return None

    def _forbid(
        self, roots: Sequence[Checked], does: Callable[[Tree], bool], reason: str, hint: str
    ) -> None:
        doing = self._doing(does)
        for root in roots:
            if culprit := self._culprit([root], does, doing):
                self._report(Problem("not-allowed-here", culprit.span, f"this {reason}", hint))

    def _check_cycles(self) -> None:
        """Functions may call themselves; a value may not be needed to work itself out."""
        starts = self.dependencies.starts
        graph: dict[Source, list[Source]] = {}
        pending = [*self.graph, *(Source(field, "initial") for field in starts)]
        while pending:
            if (source := pending.pop()) in graph:
                continue
            graph[source] = self._own_sources(source)
            # While an entity is being made, reading a stored field needs its starting value.
            if source.declared in starts and source.aspect in ("value", "unmodified"):
                graph[source].append(Source(source.declared, "initial"))
            pending += graph[source]
        self._report_cycles(graph)

    def _own_sources(self, source: Source) -> list[Source]:
        """Another entity's field is another value, so reading it makes no cycle.

        A function that is handed `self` is a source of its own, named for the parameter.
        """

        def is_own(entity: Checked) -> bool:
            own = source.aspect if isinstance(source.declared, Routine) else "as self"
            return isinstance(entity, checked.Local) and f"as {entity.variable}" == own

        found: list[Source] = []
        for node in walk(*self.dependencies.code(source)):
            owner = node.place.entity if isinstance(node, checked.Read) else None
            if not owner or is_own(owner):
                found += sources(node)
            if isinstance(node, checked.Invoke):
                given = zip(node.routine.parameters, node.arguments, strict=True)
                found += [Source(node.routine, f"as {p}") for p, value in given if is_own(value)]
        return found

    def _report_cycles(self, graph: dict[Source, list[Source]]) -> None:
        for component in components(graph, lambda source: graph.get(source, ())):
            if len(component) == 1 and component[0] not in graph.get(component[0], ()):
                continue
            if any(isinstance(source.declared, Field | Option | Ability) for source in component):
                cycle = list(dict.fromkeys(source.declared for source in component))
                self._report(cycle_problem(cycle))
