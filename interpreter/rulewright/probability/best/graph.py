"""A game with free answers: nodes, each a stage whose exits lead to other nodes."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from rulewright.codegen.regions import Point, Stop
from rulewright.ir.host import Choice
from rulewright.probability.best.stages import Stage
from rulewright.values.state import Frozen, Value

#: A call under way: its stop, the caller's locals, and the state to go back to if it may be undone.
Frame = tuple[Stop, tuple[Value, ...], Frozen]
Node = tuple[Point, tuple[Frame, ...]]
Amount = int | Fraction


class Asked(NamedTuple):
    node: Node
    #: In the order of the step's places, so the default is the first.
    answers: list[Value]

    @property
    def choice(self) -> Choice:
        choice: Choice = self.node[0].payload[0]
        return choice


class Call(NamedTuple):
    """The questions in a call's stage, by place, as they were met from one state."""

    state: Frozen
    asked: dict[int, Asked]


@dataclass
class Graph:
    """Play begins at node 0. Those past the last that has `targets` have not been followed."""

    nodes: list[Node] = field(default_factory=list)
    #: None for an end.
    stages: list[Stage | None] = field(default_factory=list)
    targets: list[tuple[int, ...]] = field(default_factory=list)
    #: What is added to the result on the way to each target, where anything is.
    gains: dict[int, tuple[Amount, ...]] = field(default_factory=dict)
    #: An end that has none was not followed further.
    results: dict[int, Amount] = field(default_factory=dict)
    #: The answers of each node that is one question.
    answers: dict[int, list[Value]] = field(default_factory=dict)
    calls: dict[Stage, Call] = field(default_factory=dict)

    def questions(self, number: int) -> Iterator[tuple[int, Asked]]:
        """Those of a node's stage, by place. Inside a call, `whole` gives their true states."""
        if stage := self.stages[number]:
            if number in self.answers:
                yield stage.exits, Asked(self.nodes[number], self.answers[number])
            elif stage in self.calls:
                yield from self.calls[stage].asked.items()

    def whole(self, number: int, asked: Asked) -> Node:
        """A question as it stands when it is come to from a node. Its rows are plain."""
        (outer, frames), stage = self.nodes[number], self.stages[number]
        point, inner = asked.node
        if stage not in self.calls:
            return point._replace(state=tuple(map(tuple, point.state))), frames
        first = self.calls[stage].state
        rows = [
            tuple([old if was == new else new for old, was, new in zip(*three, strict=True)])
            for three in zip(outer.state, first, point.state, strict=False)
        ]
        state = (*rows, *map(tuple, point.state[len(rows) :]))
        return point._replace(state=state), (*frames, (outer.stop, outer.live, ()), *inner)
