"""Works out authors' `shown` lines, and gives the language that an account is told in."""

from collections.abc import Callable, Sequence
from contextvars import ContextVar
from functools import partial
from typing import NamedTuple

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Variable
from rulewright.checker.messages import template_of
from rulewright.checker.program import Record, Shown
from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.ir import nodes as ir
from rulewright.ir.lower.code import Code, Head, procedure
from rulewright.ir.types import DYNAMIC
from rulewright.languages import Language
from rulewright.translations.catalogues import code_of
from rulewright.values.display import show
from rulewright.values.state import Row, Value

#: The records whose wording is being worked out, which cannot use it themselves.
_UNDER_WAY = ContextVar[tuple[Record, ...]]("records", default=())


class Words(NamedTuple):
    text: str | None
    against: Value


def needs(shown: Shown) -> list[Variable]:
    """The parameters, fields and locals that a line reads."""
    bound = {node.variable for node in checked.every(checked.Each, *shown.code)}
    bound.update(v for node in checked.every(checked.Bind, *shown.code) for v in node.variables)
    read = (node.variable for node in checked.every(checked.Local, *shown.code))
    return [variable for variable in dict.fromkeys(read) if variable not in bound]


def _parts(shown: Shown) -> list[Expression]:
    """Its words and its holes, the latter as values, so that each can be given its display name."""

    def is_operation(node: Expression, name: str) -> tuple[Expression, ...]:
        return node.arguments if isinstance(node, checked.Operation) and node.name == name else ()

    pieces = (is_operation(shown.text, "text") or (shown.text,)) if shown.text else ()
    return [(is_operation(piece, "show") or (piece,))[-1] for piece in pieces]


@procedure(lambda shown: Head(shown.span, DYNAMIC))
def _evaluator(code: Code, shown: Shown) -> None:
    for variable in needs(shown):
        code.parameter(variable)
    if shown.condition:
        with code.when(ir.op("not", code.value(shown.condition))):
            code.give()
    against = shown.against or checked.literal(shown.span, None)
    code.give(ir.packed(*code.values([against, *_parts(shown)])))


def worked_out(
    machine: Machine,
    shown: Shown,
    state: Sequence[Row],
    language: Language,
    run: Callable[[ir.Procedure], Value],
) -> Words | None:
    """None if its `when` does not hold. So too if it fails, as wording must never stop a game."""
    try:
        evaluator = machine.procedure(_evaluator, shown)
        machine.resolver(evaluator, "silent")
        if (values := run(evaluator)) is None:
            return None
    except (RulewrightError, RecursionError):
        return None
    against, *holes = values
    if not shown.text:
        return Words(None, against)
    parts = zip(_parts(shown), holes, strict=True)
    texts = [show(state, part.type, value, language) for part, value in parts]
    if template := template_of(shown.text, language):
        texts = [piece if isinstance(piece, str) else texts[piece] for piece in template.pieces]
    return Words("".join(texts)[: machine.limits.text_characters], against)


def record_text(
    machine: Machine, language: Language, state: Sequence[Row], of: Record, value: Value
) -> str | None:
    if of not in machine.program.wordings or of in _UNDER_WAY.get():
        return None
    fields = {part.variable: item for part, item in zip(of.parameters, value, strict=True)}

    def run(shown: Shown, evaluator: ir.Procedure) -> Value:
        return machine.inspect(evaluator, list(state), *(fields[v] for v in needs(shown)))

    token = _UNDER_WAY.set((*_UNDER_WAY.get(), of))
    try:
        lines = machine.program.wordings[of]
        found = (worked_out(machine, s, state, language, partial(run, s)) for s in lines)
        return next((words.text for words in found if words), None)
    finally:
        _UNDER_WAY.reset(token)


def speaking(machine: Machine) -> Language:
    """The language asked for or else the ruleset's own, with the author's words for records."""
    program = machine.program
    asked = program.language
    code = asked.code or code_of(program.details.get("language")) or "en"
    language = Language(code, asked.texts, {**program.periods, **program.names}, asked.templates)
    language.record_text = partial(record_text, machine, language)
    return language
