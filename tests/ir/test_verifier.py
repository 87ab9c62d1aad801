"""The verifier, which runs after every pass in every test, finds each sort of fault."""

import pytest

import rulewright
from rulewright.checker.types import INT, TEXT
from rulewright.diagnostics import Source, Span
from rulewright.ir import layout, passes
from rulewright.ir import nodes as ir
from rulewright.ir.nodes import TABLE, TRUE, Const, Procedure, Var, op
from rulewright.ir.verifier import MalformedError, verify

AT = Span(Source("<test>", ""), 0, 0)
N = Var(INT, name="n")
SET = ir.Assign(AT, N, Const(1))
CALLEE = Procedure(2, AT, TEXT, None)

FAULTS = {
    "may not be set": [ir.If(AT, TRUE, (SET,), ()), ir.Return(AT, N)],
    "`n` may not": [ir.Loop(AT, (ir.If(AT, TRUE, (ir.Break(AT),), ()), SET)), ir.Return(AT, N)],
    "the value returned is `text`": [ir.Return(AT, Const("one"))],
    "does not take": [ir.Do(AT, op("+", Const(1), Const("one")))],
    "the result of `count`": [ir.Do(AT, op("count", ir.EMPTY, type=TEXT))],
    "the value of `present`": [ir.Store(AT, TABLE, layout.PRESENT, Const(1))],
    "the owner of a slot": [ir.Do(AT, ir.Load(Const(1), layout.PRESENT))],
    "what is thrown": [ir.Draw(AT, N, "total", Const(6), Const(0))],
    "what is given to p2": [ir.Call(AT, Var(TEXT), CALLEE, (TRUE,))],
    "the value of the local `n`": [ir.Call(AT, N, CALLEE, ())],
    "outside any loop": [ir.Break(AT)],
    "is nested": [ir.Do(AT, op("not", op("mark_unchecked", TABLE)))],
    "its footprint": [ir.Do(AT, op("refuse", Const("no")))],
    "a carried local": [ir.Goto(AT, region := ir.Region(1, AT))],
}
region.carried = [N]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named(fault):
    with pytest.raises(MalformedError, match=fault):
        verify(Procedure(1, AT, INT, None), FAULTS[fault])


def test_a_local_set_on_every_path_may_be_read():
    either = ir.If(AT, TRUE, (SET,), (ir.Return(AT, Const(0)),))
    assert verify(Procedure(1, AT, INT, None), [either, ir.Return(AT, N)]) is None


def test_a_pass_that_breaks_the_code_is_caught(monkeypatch):
    monkeypatch.setitem(passes.PASSES, "play", (lambda body, context: body[1:],))
    with pytest.raises(MalformedError):
        rulewright.loads("function f() -> int:\n  let n = 1\n  return n\n").roll("f()")
