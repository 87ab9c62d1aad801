"""A list that is built only to ask whether it has an item becomes a search, which stops at one."""

from collections.abc import Iterator
from dataclasses import replace

from rulewright.checker.types import BOOL
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import Body, Const, Expr, Stmt, Var, op
from rulewright.ir.passes.rewriting import Context, with_expressions, with_statements
from rulewright.ir.passes.tidying import Locals, is_quiet
from rulewright.ir.types import DraftOf

#: Comparisons of a count with a number, and whether each says that there is an item.
_HAS_ITEM = {(">", 0): True, ("!=", 0): True, (">=", 1): True, ("==", 0): False, ("<", 1): False}


def asked_of(node: Expr) -> tuple[Expr, str, bool] | None:
    """The list, the item looked for ("any", "true" or "false"), and the answer if there is one."""
    match node:
        case ir.Op(name="any", arguments=(values,)):
            return values, "true", True
        case ir.Op(name="every", arguments=(values,)):
            return values, "false", False
        case ir.Op(arguments=(ir.Op(name="count", arguments=(values,)), Const(value=int(n)))):
            answer = _HAS_ITEM.get((node.name, n))
            return None if answer is None else (values, "any", answer)
    return None


def unfold_comprehensions(body: Body, context: Context) -> Body:
    """A loop starts sooner than a comprehension does, and can be left."""

    def unfolded(node: Stmt) -> Body:
        found = (each for operand in ir.operands(node) for each in _sure_comprehensions(operand))
        each = next(filter(is_quiet, found), None)
        if each is None:
            return (node,)
        assert isinstance(each.values, ir.Op)
        (values, steps), span = each.values.arguments, node.span
        assert isinstance(steps, Const)
        draft = Var(DraftOf(each.item.type), False)
        adding = ir.Do(span, op("append", draft, each.item))
        inner = (
            ir.Charge(span, "steps", steps.value),
            ir.If(span, each.condition or ir.TRUE, (adding,), ()),
        )
        loop = ir.ForEach(span, each.variable, values, with_statements(inner, unfolded))
        rest = with_expressions(node, lambda part: op("frozen", draft) if part is each else part)
        return ir.Assign(span, draft, op("new_draft")), *unfolded(loop), *unfolded(rest)

    return with_statements(body, unfolded)


def _sure_comprehensions(node: Expr) -> Iterator[ir.Comprehension]:
    """Those that are worked out whenever the expression is."""
    match node:
        case ir.Comprehension():
            yield node
        case ir.Op(arguments=parts):
            for part in parts:
                yield from _sure_comprehensions(part)
        case ir.Logic(operands=(first, *_)) | ir.IfElse(condition=first):
            yield from _sure_comprehensions(first)


def search_lists(body: Body, context: Context) -> Body:
    found = Locals(body, ())
    searches: dict[Var, tuple[Var, str]] = {}

    def answered(node: Expr) -> Expr:
        match asked_of(node):
            # A draft is read once to add to it, and once here.
            case ir.Op(name="frozen", arguments=(Var() as draft,)), wanted, answer if (
                found.reads[draft] == 2 and found.sets[draft] == 1
            ):
                searches[draft] = flag, _ = Var(BOOL, False), wanted
                return flag if answer else op("not", flag)
        return node

    def searched(node: Stmt) -> Body:
        match node:
            case ir.Assign() if node.target in searches:
                return (ir.Assign(node.span, searches[node.target][0], ir.FALSE),)
            case ir.ForEach() if (draft := _draft_of(node.body)) in searches:
                assert draft
                return (replace(node, body=_search(node.body, *searches[draft])),)
        return (node,)

    answers = tuple(with_expressions(node, answered) for node in body)
    return with_statements(answers, searched) if searches else body


def _draft_of(body: Body) -> Var | None:
    """What the last statement adds to, perhaps under tests."""
    match body[-1:]:
        case (ir.If(otherwise=()) as last,):
            return _draft_of(last.then)
        case (ir.Do(value=ir.Op(name="append", arguments=(Var() as draft, _))),):
            return draft
    return None


def _search(body: Body, flag: Var, wanted: str) -> Body:
    def ended(body: Body, *stop: Stmt) -> Body:
        *before, last = body
        if isinstance(last, ir.If):
            return (*before, replace(last, then=ended(last.then, *stop)))
        assert isinstance(last, ir.Do)
        assert isinstance(last.value, ir.Op)
        item, hit = last.value.arguments[1], (ir.Assign(last.span, flag, ir.TRUE), *stop)
        if wanted == "any":
            return (*before, *[ir.Do(last.span, item)] * (not is_quiet(item)), *hit)
        return (*before, ir.If(last.span, item if wanted == "true" else op("not", item), hit, ()))

    # The items that are left must be looked at if that could roll, or fail.
    whole = ended(body)
    return ended(body, ir.Break(body[-1].span)) if is_quiet(*whole) else whole
