"""A deck whose cards are never looked at is only counted, so any card will do for a draw."""

from collections import Counter
from collections.abc import Iterable

from rulewright.ir import nodes as ir
from rulewright.ir.layout import DeckSlots, Slot
from rulewright.ir.nodes import Body, Const, Procedure, Stmt, op
from rulewright.ir.passes.rewriting import with_statements
from rulewright.ir.signatures import Part
from rulewright.syntax.tree import Tree, walk

#: What these do to the sizes of the piles follows from the sizes alone.
_BLIND = ("take_card", "reshuffle")


def _pile(node: Tree) -> Slot | None:
    return node.slot if isinstance(node, ir.Load) and node.slot.part is Part.DECKS else None


def blind_draws(procedures: Iterable[Procedure], decks: Iterable[DeckSlots]) -> set[Stmt]:
    """The draws from decks of which the procedures read only the sizes."""
    nodes = list(walk(*(node for procedure in procedures for node in procedure.body)))
    uses = Counter(nodes)
    #: How often each place is loaded, less the loads that only count it.
    looks = Counter(slot.place for node in nodes if (slot := _pile(node)))
    taken = {n.arguments[-1] for n in nodes if isinstance(n, ir.Op) and n.name == "take_card"}
    draws: dict[Stmt, int] = {}
    for node in nodes:
        match node:
            case ir.Op(name="not" | "count", arguments=(only,)) if slot := _pile(only):
                looks[slot.place] -= 1
            case ir.Op() if Part.DECKS in node.operation.footprint.reads:
                if node.name not in (*_BLIND, "blank"):
                    return set()
            # Its card stands in the draw, and where it is taken from the pile.
            case ir.Draw(how="pick") if node.target in taken and uses[node.target] == 2:
                if slot := _pile(node.source):
                    looks[slot.place] -= 1
                    draws[node] = slot.place
    blind = {deck.pile for deck in decks if not looks[deck.pile] + looks[deck.discards]}
    return {draw for draw, place in draws.items() if place in blind}


def with_first_cards(body: Body, draws: set[Stmt]) -> Body:
    def first(node: Stmt) -> Body:
        if isinstance(node, ir.Draw) and node in draws:
            return (ir.Assign(node.span, node.target, op("at", node.source, Const(0))),)
        return (node,)

    return with_statements(body, first)
