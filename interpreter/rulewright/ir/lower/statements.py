"""Lowers control flow, and the statements that belong to no other part."""

from collections.abc import Iterator
from contextlib import contextmanager

from rulewright.checker import checked
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.lower.code import Code, lowers
from rulewright.ir.lower.equality import as_held
from rulewright.ir.lower.expressions import iterable, total_of
from rulewright.ir.lower.fields import clamp_foreign_counters
from rulewright.ir.nodes import Const, Var, op

#: A longer chain of `else if` is laid flat, as Python's compiler recurses on nested ones.
_DEEPEST_ELSE = 8


@lowers(checked.Set)
def _set(code: Code, node: checked.Set) -> None:
    as_total = node.variable in code.totals
    value = total_of(code, node.value) if as_total else code.value(node.value)
    target = code.names.get(node.variable) or code.local(node.variable)
    assert isinstance(target, Var)
    last = code.statements[-1] if code.statements else None
    if isinstance(node.value, checked.Throw) and isinstance(last, ir.Draw) and last.target is value:
        last.target = target
    else:
        code.assign(target, value)


@lowers(checked.Evaluate)
def _evaluate(code: Code, node: checked.Evaluate) -> None:
    code.held(code.value(node.value))


@contextmanager
def _nested(code: Code) -> Iterator[None]:
    """A block whose locals end with it."""
    outer, code.names = code.names, dict(code.names)
    yield
    code.names = outer


def _body(code: Code, body: checked.Block) -> ir.Body:
    with code.apart() as statements, _nested(code):
        code.block(body)
    return tuple(statements)


@lowers(checked.If)
def _if(code: Code, node: checked.If) -> None:
    first, *others = node.branches
    if len(others) < _DEEPEST_ELSE:
        condition = code.value(first.condition)
        rest = (checked.If(node.span, tuple(others), node.otherwise),) if others else node.otherwise
        code.add(ir.If(first.span, condition, _body(code, first.body), _body(code, rest)))
        return
    undecided = code.variable(ir.TRUE)
    for branch in node.branches:
        with code.when(undecided), code.when(code.value(branch.condition)):
            code.assign(undecided, ir.FALSE)
            code.statements += _body(code, branch.body)
    code.add(ir.If(node.span, undecided, _body(code, node.otherwise), ()))


def _loop_body(code: Code, body: checked.Block) -> ir.Body:
    outer, code.loop_base = code.loop_base, len(code.finishers)
    statements = _body(code, body)
    code.loop_base = outer
    return statements


@lowers(checked.While)
def _while(code: Code, node: checked.While) -> None:
    with code.apart() as test, code.when(op("not", code.value(node.condition))):
        code.add(ir.Break(node.span))
    code.add(ir.Loop(node.span, (*test, *_loop_body(code, node.body))))


@lowers(checked.For)
def _for(code: Code, node: checked.For) -> None:
    with _nested(code), code.each(iterable(code, node.values), node.variable):
        code.statements += _loop_body(code, node.body)


@lowers(checked.Jump)
def _jump(code: Code, node: checked.Jump) -> None:
    if node.word in ("break", "continue"):
        code.finish(code.loop_base)
        code.add(ir.Break(node.span) if node.word == "break" else ir.Continue(node.span))
    else:
        code.give(code.exit_value(node.word, code.value(node.value) if node.value else ir.NONE))


@lowers(checked.Require)
def _require(code: Code, node: checked.Require) -> None:
    with code.when(op("not", code.value(node.condition))):
        message = code.held(code.value(node.message))
        if node.strength == "advise":
            code.note(notes.Advice, message, Const(node.span))
        else:
            code.do("refuse", message)


@lowers(checked.Say)
def _say(code: Code, node: checked.Say) -> None:
    # Held, so that an error in the text is one in the odds too.
    code.note(notes.Say, code.held(code.value(node.text)))


@lowers(checked.Secretly)
def _secretly(code: Code, node: checked.Secretly) -> None:
    code.note(notes.Audience, code.held(code.value(node.audience)))
    with code.then(lambda: code.note(notes.Audience, ir.NONE)):
        code.block(node.body)


@lowers(checked.Discard)
def _discard(code: Code, node: checked.Discard) -> None:
    whole = code.fixed(node.deck.cards)
    card = code.held(as_held(code.value(node.card), whole, node.deck.card_type))
    code.do("discard", Const(code.layout.decks[node.deck.name]), whole, card)
    code.note(notes.Cards, Const("discard"), Const(node.deck), card)
    clamp_foreign_counters(code)


@lowers(checked.Reshuffle)
def _reshuffle(code: Code, node: checked.Reshuffle) -> None:
    code.do("reshuffle", Const(code.layout.decks[node.deck.name]), code.fixed(node.deck.cards))
    code.note(notes.Cards, Const("shuffle"), Const(node.deck), ir.NONE)
    clamp_foreign_counters(code)


@lowers(checked.Script)
def _script(code: Code, node: checked.Script) -> None:
    for written, value in zip(node.values, code.values(node.values), strict=True):
        code.do("script", Const(node.word), value, Const(written.type), Const(written.span))


@lowers(checked.Expect)
def _expect(code: Code, node: checked.Expect) -> None:
    with code.when(op("not", code.value(node.condition))):
        code.do("unexpected", code.value(node.account))


@lowers(checked.ExpectRefused)
def _expect_refused(code: Code, node: checked.ExpectRefused) -> None:
    procedure, arguments = code.closure(node.attempt)
    outcome = code.call(procedure, *arguments, mode="attempt")
    code.do("expect_refused", outcome, code.value(node.reason))
