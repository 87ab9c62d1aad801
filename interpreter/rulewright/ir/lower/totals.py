"""Finds the locals that hold a roll but are read for its total alone, and so can hold only that."""

from collections.abc import Iterable

from rulewright.checker import checked
from rulewright.checker.checked import Variable
from rulewright.checker.types import ROLL
from rulewright.syntax.nodes import walk


def read_as_totals(body: Iterable[checked.Checked]) -> set[Variable]:
    declared: set[Variable] = set()
    read_whole: set[Variable] = set()
    for node in walk(*body):
        if isinstance(node, checked.Set) and node.variable.type is ROLL:
            place = node.variable.span
            if node.span.source is place.source and node.span.start < place.start < node.span.end:
                declared.add(node.variable)
        elif isinstance(node, checked.ActionEnding):
            read_whole.update(node.captured)
        is_total = isinstance(node, checked.Operation) and node.name in ("total", "with_total")
        if declared and not is_total:
            read_whole.update(n.variable for n in node.children() if isinstance(n, checked.Local))
    return declared - read_whole
