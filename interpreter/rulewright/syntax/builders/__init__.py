"""Makes the tree's nodes as Lark recognises the grammar's rules.

A rule is built by the function that bears its name or alias, called with the context, the span and
the children, less keywords and signs. With no such function, the node class of that name takes the
children as its fields. Any other rule stands for its one child or, if it has none, its last word.
A builder that gives a list gives several children.
"""

from collections.abc import Callable

import lark

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders import (
    declarations,
    dice,
    expressions,
    fields,
    origins,
    statements,
    texts,
)
from rulewright.syntax.builders.context import Context
from rulewright.syntax.tokens import Token

#: By the name of the rule, without its underscores. A base class of nodes is never built.
BUILDERS: dict[str, Callable[..., object]] = {
    name.lower(): fields.filler(node)
    for name, node in vars(nodes).items()
    if isinstance(node, type) and issubclass(node, nodes.Node) and not node.__subclasses__()
} | {
    name.removeprefix("build_").replace("_", ""): function
    for module in (declarations, statements, texts, dice, expressions, fields, origins)
    for name, function in vars(module).items()
    if name.startswith("build_")
}
#: The terminals that reach a builder, as spans.
_KEPT = frozenset({"DIE", "DIE_OF", "MODIFIER", "MODIFIER_OF", "LABEL"})


class Terminal(lark.Token):
    """A token on Lark's stack. It carries the context, as every parse shares one `Lark`."""

    def place(self, token: Token, context: Context) -> None:
        context.height += 1
        self.kind, self.start, self.stop = token.kind, token.start, token.end
        self.context, self.height = context, context.height


class Phrase:
    """What Lark makes of a rule, in place of its own tree: the value built, and where it lies."""

    __slots__ = ("context", "height", "helper", "start", "stop", "value")

    def __init__(self, rule: str, parts: "list[Phrase | Terminal | None]") -> None:
        present = [part for part in parts if part is not None]
        first, last = present[0], present[-1]
        self.context: Context = first.context
        self.start: int = first.start
        self.stop: int = last.stop
        self.height: int = first.height
        self.context.height = self.height
        #: Where the context keeps a helper rule's parts. They count as its user's.
        self.helper = len(self.context.helpers) if rule[0] == "_" else None
        if self.helper is not None:
            self.context.helpers.append(parts)
            return
        children = _children(parts)
        if builder := BUILDERS.get(rule.replace("_", "")):
            span = Span(self.context.source, self.start, self.stop)
            self.value = builder(self.context, span, *children)
        else:
            self.value = last.kind if isinstance(last, Terminal) and not children else children[0]

    @property
    def children(self) -> "list[Phrase]":
        """Lark extends a helper's list in place, which would spoil the copies of its parser."""
        return [self]


def _children(parts: list[Phrase | Terminal | None]) -> list[object]:
    children: list[object] = []
    pending = parts[::-1]
    while pending:
        part = pending.pop()
        if isinstance(part, Terminal):
            if part.type in _KEPT:
                children.append(Span(part.context.source, part.start, part.stop))
        elif part and part.helper is not None:
            pending += reversed(part.context.helpers[part.helper])
        elif part and isinstance(part.value, list):
            children += part.value
        else:
            children.append(part and part.value)
    return children
