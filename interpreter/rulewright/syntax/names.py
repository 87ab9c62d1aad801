"""Finds where a name is used in a tree, before any is resolved."""

from collections.abc import Iterator

from rulewright.syntax import nodes

#: The names in these fields are not values: `hero.luck` does not use the name `luck`.
_NOT_VALUES = {
    nodes.Attribute: ("name",),
    nodes.Argument: ("name", "key"),
    nodes.Source: ("name",),
}


def value_fields(node: nodes.Tree) -> list[str]:
    return [name for name in node.field_names[1:] if name not in _NOT_VALUES.get(type(node), ())]


def uses(node: object, name: str) -> Iterator[nodes.Name]:
    """Where a name stands for a value."""
    if isinstance(node, nodes.Name):
        yield from [node] * (node.text == name)
    elif isinstance(node, nodes.Tree):
        for field in value_fields(node):
            yield from uses(getattr(node, field), name)
    elif isinstance(node, tuple):
        for part in node:
            yield from uses(part, name)
