"""The passes that make a linked procedure ready for one way of running it.

Each takes a body and gives another. The procedure itself keeps the body that it was lowered to.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

from rulewright.ir.nodes import Body, Procedure, footprint
from rulewright.ir.passes import (
    charges,
    fast_paths,
    inlining,
    modes,
    pools,
    searches,
    shortcuts,
    texts,
    tidying,
    trials,
)
from rulewright.ir.passes.rewriting import Context

#: "play" asks and records events; "silent" takes default answers and records nothing;
#: "simulation" is silent, and throws plain dice itself.
Mode = Literal["play", "silent", "simulation"]
Pass = Callable[[Body, Context], Body]

_FIRST = (charges.charge_loops, charges.limit_digits)
_SHORTCUTS = (
    shortcuts.count_without_lists,
    shortcuts.fold_constants,
    shortcuts.use_types,
    shortcuts.skip_undoing,
)
PASSES: dict[Mode, tuple[Pass, ...]] = {
    "play": (*_FIRST, *_SHORTCUTS, fast_paths.inline_checks, modes.build_in_place),
    "silent": (
        *_FIRST,
        modes.silence,
        trials.answer_trials,
        *_SHORTCUTS,
        texts.shorten_texts,
        pools.mark_pools,
    ),
    "simulation": (
        *_FIRST,
        modes.silence,
        trials.answer_trials,
        *_SHORTCUTS,
        trials.skip_trying,
        modes.build_in_place,
        searches.unfold_comprehensions,
        fast_paths.check_sums_once,
        fast_paths.inline_checks,
        modes.inline_dice,
        inlining.inline_calls,
        tidying.tidy,
        fast_paths.charge_ahead,
        searches.search_lists,
        fast_paths.shorten_conditions,
    ),
}

#: Each is shown a procedure and its body after every pass that changes it.
#: The tests put the verifier here.
observers: list[Callable[[Procedure, Body], None]] = []


def observed(procedure: Procedure, body: Body) -> Body:
    for observe in observers:
        observe(procedure, body)
    return body


def prepared(context: Context, mode: Mode) -> Body:
    procedure = context.procedure
    if mode in procedure.prepared:
        return procedure.prepared[mode]
    body = observed(procedure, procedure.body)
    for run in PASSES[mode]:
        if (changed := run(body, context)) != body:
            body = observed(procedure, changed)
    procedure.prepared[mode] = body
    if mode == "simulation":
        # All that it records is lists of its own, which no caller sees being built.
        procedure.simulated = replace(footprint(body, simulated=True), records=False)
    return body
