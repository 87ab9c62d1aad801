"""The checks that need the whole program: what calls may do, and what depends on itself.

What a piece of code does directly is checked where it stands, by `Scope.allow`.
"""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain

from rulewright.checker import checked
from rulewright.checker.checked import Checked, Effect, changes_state, does
from rulewright.checker.dependencies import Dependencies, Source, sources
from rulewright.checker.program import Ability, Deck, Field, Kind, Option, Program, Record, Routine
from rulewright.checker.scope import Problem, cycle_problem
from rulewright.graphs import ancestors, components, reachable
from rulewright.syntax.nodes import Tree, walk
from rulewright.syntax.tree import unseen

_Graph = dict[Source, list[Source]]
_is_uncertain = partial(does, effects=Effect.CHANCE | Effect.ASKS | Effect.TRIES)


def whole_program_problems(program: Program) -> Iterator[Problem]:
    dependencies = Dependencies(program)
    readings, constants = _readings(program, dependencies), _constants(program)
    repeated = {
        trigger: trigger.subject.body[len(trigger.subject.guards) :]
        for ability in program.all(Ability)
        for trigger in ability.triggers
        if trigger.redoes and isinstance(trigger.subject, Routine)
    }
    starts = dependencies.starts.values()
    graph = dependencies.graph(chain(readings, constants, *starts, *repeated.values()))
    uncertain = _finder(dependencies, graph, _is_uncertain)
    for node in filter(None, map(uncertain, [*readings, *constants])):
        message = "this rolls or asks, and here a value is only read"
        hint = "Roll in an action, and keep the result in a stat."
        yield Problem("not-allowed-here", node.span, message, hint)
    reading = _finder(dependencies, graph, partial(does, effects=Effect.READS))
    for node in filter(None, map(reading, constants)):
        message = "this reads the game, and this value is fixed when the ruleset loads"
        hint = "Use `derived` for a value that follows the game."
        yield Problem("not-allowed-here", node.span, message, hint)
    for node in filter(None, map(reading, _wording(program, Record))):
        message = "this reads the game, and a record is shown by its own fields alone"
        hint = "Keep what is to be shown in a field of the record."
        yield Problem("not-allowed-here", node.span, message, hint)
    changing = _finder(dependencies, graph, changes_state)
    for trigger, body in repeated.items():
        if change := next(filter(None, map(changing, body)), None):
            redo = next(j for j in checked.every(checked.Jump, *trigger.body) if j.word == "redo")
            message = f"`redo` would repeat the change that is made at {change.span}"
            hint = "Move the roll into an action of its own, and listen to that one."
            yield Problem("not-allowed-here", redo.span, message, hint)
    yield from _cycles(dependencies, graph)


def _constants(program: Program) -> list[Checked]:
    """Code that runs once, when the ruleset loads."""
    options = [option for option in program.all(Option) if option not in program.broken]
    options += [field.rungs for field in program.fields if field.rungs]
    options += [deck.cards for deck in program.all(Deck) if deck not in program.broken]
    return [option.value for option in options]


def _wording(program: Program, sort: type = object) -> list[Checked]:
    worded = (lines for subject, lines in program.wordings.items() if isinstance(subject, sort))
    return [part for lines in worded for line in lines for part in line.code]


def _readings(program: Program, dependencies: Dependencies) -> list[Checked]:
    """Code that may read the game and no more."""
    abilities = program.all(Ability)
    found: list[Checked | None] = [ability.uses for ability in abilities]
    for field in program.fields:
        found += [field.low, field.high, *dependencies.code(Source(field))]
    found += [line for kind in program.all(Kind) for line in kind.requirements]
    found += [line for conferral in program.conferrals for line in conferral.body]
    used = [ability.routine for ability in abilities if ability.routine]
    owners: list[Routine | Record | Ability] = [*program.routines, *program.all(Record)]
    found += [p.default for owner in [*owners, *abilities, *used] for p in owner.parameters]
    found += [p.values for owner in [*program.routines, *used] for p in owner.parameters]
    found += [line for lookup in program.lookups for line in lookup.body]
    return [part for part in found if part] + _wording(program)


def _finder(
    dependencies: Dependencies, graph: _Graph, offends: Callable[[Tree], bool]
) -> Callable[[Checked], Checked | None]:
    """Finds, under a root, the first node that offends or calls something that does."""
    # A starting value that was rolled is kept, so reading it again rolls nothing.
    run = {source: used for source, used in graph.items() if source.aspect != "initial"}
    offending = ancestors(run, lambda source: any(map(offends, walk(*dependencies.code(source)))))

    def first(root: Checked) -> Checked | None:
        for node in unseen([root], set()):
            calls = isinstance(node, checked.Invoke) and Source(node.routine) in offending
            if isinstance(node, Checked) and (calls or offends(node)):
                return node
        return None

    return first


def _cycles(dependencies: Dependencies, read: _Graph) -> Iterator[Problem]:
    """Functions may call themselves; a value may not be needed to work itself out."""
    roots = [*read, *(Source(field, "initial") for field in dependencies.starts)]
    graph = reachable(roots, partial(_own_sources, dependencies))
    for component in components(graph, graph.__getitem__):
        is_circle = len(component) > 1 or component[0] in graph[component[0]]
        if is_circle and any(isinstance(s.declared, Field | Option | Ability) for s in component):
            yield cycle_problem(list(dict.fromkeys(source.declared for source in component)))


def _own_sources(dependencies: Dependencies, source: Source) -> list[Source]:
    """Another entity's field is another value, so reading it makes no cycle.

    A function that is handed `self` is a source of its own, named for the parameter.
    """

    def is_own(entity: Checked) -> bool:
        own = source.aspect if isinstance(source.declared, Routine) else "as self"
        return isinstance(entity, checked.Local) and f"as {entity.variable}" == own

    found: list[Source] = []
    for node in walk(*dependencies.code(source)):
        owner = node.place.entity if isinstance(node, checked.Read) else None
        if not owner or is_own(owner):
            found += sources(node)
        if isinstance(node, checked.Invoke):
            given = zip(node.routine.parameters, node.arguments, strict=True)
            found += [Source(node.routine, f"as {p}") for p, value in given if is_own(value)]
    # While an entity is being made, reading a stored field needs its starting value.
    if source.declared in dependencies.starts and source.aspect in ("value", "unmodified"):
        found.append(Source(source.declared, "initial"))
    return found
