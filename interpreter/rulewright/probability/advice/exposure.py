"""Whether running a procedure in a game may touch what some viewers cannot see.

It is judged from the code and the cast alone, so the verdict itself gives nothing away.
"""

from collections.abc import Sequence

from rulewright.codegen.machine import Machine
from rulewright.graphs import reachable
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.nodes import Procedure
from rulewright.ir.signatures import Part
from rulewright.runtime.secrecy.forecast import forecast_of
from rulewright.runtime.secrecy.origin import Owners
from rulewright.syntax.tree import walk
from rulewright.values.entities import fields_of
from rulewright.values.state import Row


class Exposure:
    def __init__(
        self, machine: Machine, root: Procedure, state: Sequence[Row], kept_secrets: frozenset[str]
    ) -> None:
        """`kept_secrets` are those that typed statements have put in grants."""
        forecast, program = forecast_of(machine), machine.program
        procedures = list(reachable([root], lambda procedure: _called(machine, procedure)))
        nodes = [node for procedure in procedures for node in walk(*procedure.body)]
        operations = {node.name for node in nodes if isinstance(node, ir.Op)}
        read = Part.NONE
        for procedure in procedures:
            read |= ir.footprint(procedure.body).reads
        touches_fields = forecast.has_secret_fields and (
            any(forecast.readers.get(procedure) for procedure in procedures)
            or any(
                node.slot in forecast.secret_slots
                if isinstance(node, ir.Load | ir.Store)
                else isinstance(node, ir.Op) and Part.FIELDS in node.operation.footprint.reads
                for node in nodes
            )
        )
        #: Whose secrets they may be. 0 is for the game master's, and for any of unknown owner.
        self._owners = {
            entity
            for entity, row in enumerate(state)
            if touches_fields and any(field.secret for field in fields_of(program, row))
        }
        if (
            notes.Audience.__name__ in operations
            or (touches_fields and "enter" in operations)
            or (Part.DECKS in read and forecast.has_secret_fields)
            or (
                Part.GRANTS in read
                and (kept_secrets or forecast.kept_secrets or forecast.secretly_conferred)
            )
        ):
            self._owners.add(0)

    def is_hidden_from(self, viewers: Owners) -> bool:
        return 0 not in viewers and not self._owners <= viewers


def _called(machine: Machine, procedure: Procedure) -> list[Procedure]:
    """With those that `chance(...)` and `mean(...)` measure."""
    machine.body(procedure, "play")
    constants = (node.value for node in walk(*procedure.body) if isinstance(node, ir.Const))
    return [*procedure.callees, *(value for value in constants if isinstance(value, Procedure))]
