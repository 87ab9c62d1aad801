"""The copies of a query's procedures that best play runs."""

from collections.abc import Callable
from dataclasses import replace

from rulewright.checker.types import TEXT, ListOf
from rulewright.ir import nodes as ir
from rulewright.ir.layout import PRESET
from rulewright.ir.linker import link
from rulewright.ir.lower.code import Lowering
from rulewright.ir.nodes import Body, Const, Procedure, Stmt, op
from rulewright.ir.passes.rewriting import with_statements
from rulewright.ir.planning.variants import variants
from rulewright.syntax.tree import walk


def with_open_questions(lowering: Lowering, root: Procedure) -> Procedure:
    """Each question is a draw of an answer, so that no later pass takes its default for granted."""

    def opened(node: Stmt) -> Body:
        if isinstance(node, ir.Ask):
            node = ir.Draw(node.span, node.target, "answer", node.question, node.default)
        return (node,)

    return _rewritten(lowering, root, opened, "open")


def without_ability(lowering: Lowering, root: Procedure, preset: str, ability: str) -> Procedure:
    """Every copy of the preset is made without the ability."""

    def lacking(node: Stmt) -> Body:
        match node:
            case ir.Do(value=ir.Op(name="hold", arguments=(entity, held))):
                is_copy = op("==", ir.Load(entity, PRESET), Const(preset))
                others = op("without", held, Const((ability,), ListOf(TEXT)))
                kept = ir.IfElse(is_copy, others, held, ListOf(TEXT))
                return (replace(node, value=op("hold", entity, kept)),)
        return (node,)

    return _rewritten(lowering, root, lacking, (preset, ability))


def _rewritten(
    lowering: Lowering, root: Procedure, rule: Callable[[Stmt], Body], key: str | tuple[str, str]
) -> Procedure:
    def changes(procedure: Procedure) -> bool:
        statements = (node for node in walk(*procedure.body) if isinstance(node, Stmt))
        return any(rule(node)[0] is not node for node in statements)

    link(lowering, root)
    return variants(
        lowering,
        root,
        lambda procedure: key if changes(procedure) else None,
        lambda procedure, redirect: redirect(with_statements(procedure.body, rule)),
    )[root]
