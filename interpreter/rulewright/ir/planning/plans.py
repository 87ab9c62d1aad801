"""Fits a procedure, and all that it calls, to a question about its odds."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from rulewright.checker.program import Option
from rulewright.graphs import ancestors, reachable
from rulewright.ir import nodes as ir
from rulewright.ir.lower.code import Lowering
from rulewright.ir.nodes import Body, Procedure
from rulewright.ir.planning import slicing
from rulewright.ir.planning.decks import blind_draws, with_first_cards
from rulewright.ir.planning.fallen import Survey
from rulewright.ir.planning.skipping import EntityLoop
from rulewright.ir.planning.sorting import Sort, chance_sorts, with_sorts_apart
from rulewright.ir.planning.variants import variants
from rulewright.syntax.tree import walk
from rulewright.values.state import Value


@dataclass
class Plan:
    root: Procedure
    sorts: Mapping[Procedure, Sort] = field(default_factory=dict)
    #: None if there is no fight, and so nobody to forget.
    survey: Survey | None = None
    judges: dict[Procedure, list[list[EntityLoop]]] = field(default_factory=dict)
    #: The procedures that give out a fight's turns, between which its states merge.
    rounds: set[Procedure] = field(default_factory=set)
    #: The procedures whose ends follow from the slots that they are seen to read.
    traceable: set[Procedure] = field(default_factory=set)


class Planner:
    def __init__(self, lowering: Lowering, constants: Mapping[Option, Value]) -> None:
        self._lowering = lowering
        self._constants = constants
        self._sorts: dict[Procedure, Sort] = {}
        self._plans: dict[Procedure, Plan] = {}

    def plan(self, root: Procedure) -> Plan:
        """The root must be linked."""
        if root not in self._plans:
            plan = self._plans[root] = Plan(root)
            if root.footprint.draws and not slicing.is_opaque(root):
                for step in STEPS:
                    step(self, plan)
        return self._plans[root]

    def slice(self, plan: Plan) -> None:
        plan.root = slicing.sliced(self._lowering, plan.root)

    def count_decks(self, plan: Plan) -> None:
        decks = self._lowering.layout.decks.values()
        if decks and (draws := blind_draws(_graph(plan.root), decks)):
            plan.root = variants(
                self._lowering,
                plan.root,
                lambda procedure: frozenset(draws.intersection(walk(*procedure.body))) or None,
                lambda procedure, redirect: redirect(with_first_cards(procedure.body, draws)),
            )[plan.root]

    def part_sorts(self, plan: Plan) -> None:
        def rewrite(procedure: Procedure, redirect: Callable[[Body], Body]) -> Body:
            return with_sorts_apart(self._lowering, procedure, redirect, self._sorts)

        made = variants(
            self._lowering, plan.root, lambda p: "sorts" if chance_sorts(p) else None, rewrite
        )
        plan.root, plan.sorts = made[plan.root], self._sorts

    def ready_to_forget(self, plan: Plan) -> None:
        drawing = (p for p in _graph(plan.root) if p.footprint.draws and p.footprint.writes)
        if not any(isinstance(node, ir.Loop) for p in drawing for node in walk(*p.body)):
            return
        survey = Survey(plan.root, self._constants)
        if survey.judges:
            made = variants(
                self._lowering, plan.root, survey.plan, lambda p, to: to(survey.rewritten(p))
            )
            plan.root, plan.survey = made[plan.root], survey
            plan.judges = {made[p]: groups for p, groups in survey.judges.items()}
            loops = (loop for groups in survey.judges.values() for g in groups for loop in g)
            owners = {made[loop.procedure] for loop in loops}
            plan.rounds = {p for p in owners if p.footprint.writes and p not in plan.judges}
            plan.sorts = {
                made[p]: sort._replace(key=made[sort.key])
                for p, sort in plan.sorts.items()
                if p in made
            }

    def find_traceable(self, plan: Plan) -> None:
        graph = _graph(plan.root)
        plan.traceable = set(graph) - ancestors(graph, lambda p: p.recursive or p in plan.judges)


def _graph(root: Procedure) -> dict[Procedure, list[Procedure]]:
    return reachable([root], lambda procedure: procedure.callees)


#: Without any of them, the odds are the same.
STEPS = [
    Planner.slice,
    Planner.count_decks,
    Planner.part_sorts,
    Planner.ready_to_forget,
    Planner.find_traceable,
]
