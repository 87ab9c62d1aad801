"""Text that is typed at a game, in which the entities in play go by their spellings."""

from collections.abc import Iterable, Sequence

from rulewright.api.names import spellings
from rulewright.checker import check_query, checked, has_errors
from rulewright.checker.program import Kind, Program, Routine
from rulewright.codegen.machine import Machine
from rulewright.diagnostics import Diagnostic
from rulewright.errors import CheckError, RulewrightError
from rulewright.limits import Limits
from rulewright.syntax import nodes, parse_statement, text_source
from rulewright.values.entities import kind_of
from rulewright.values.state import NAME, PRESENT, Row
from rulewright.values.text import brief


def entities_in(program: Program, state: Sequence[Row]) -> dict[str, tuple[Kind, int]]:
    return {
        word: (kind, index)
        for word, index in spellings(program, state).items()
        if state[index][PRESENT] and (kind := kind_of(program, state[index]))
    }


def statement_in(
    text: str, words: Iterable[str], limits: Limits
) -> tuple[nodes.Expression | nodes.Statement, list[Diagnostic]]:
    """With its warnings. `words` are the spellings of the entities."""
    tree, found = parse_statement(text_source(text, "<typed>", limits), limits)
    if tree is None or has_errors(found):
        raise _with_spelling(CheckError(found), text, words)
    return tree, found


def goal_in(
    machine: Machine, state: Sequence[Row], text: object, result: checked.Variable
) -> Routine:
    """A query that is to follow an action, and may read its `result`."""
    if not isinstance(text, str):
        message = f'a goal is a text, such as "Ada.health > 0", not {brief(text)}'
        raise RulewrightError(message, code="wrong-arguments")
    program, limits = machine.program, machine.limits
    entities = entities_in(program, state)
    tree, _ = statement_in(text, entities, limits)
    goal, found = check_query(program, [tree], limits, entities=entities, result=result)
    if has_errors(found):
        raise CheckError(found)
    require_no_stranger(goal, state)
    return goal


def require_no_stranger(query: Routine, state: Sequence[Row]) -> None:
    """A query would make an entity of a preset that it names. In a game, that is a slip."""
    first = query.body[0]
    if isinstance(first, checked.Set) and first.variable.span == first.value.span:
        name = first.variable.name
        message = f"nobody in this game is called `{name}`"
        hint = f"Add `{name}` first, or write `new {name}`."
        if any(row[NAME] == name and not row[PRESENT] for row in state[1:]):
            message, hint = f"{name} has left the game", f"For another like it, write `new {name}`."
        raise RulewrightError(message, hint, first.span, code="unknown-name")


def _with_spelling(error: CheckError, text: str, words: Iterable[str]) -> RulewrightError:
    for word in words:
        if "_" in word and (name := word.replace("_", " ").strip()) != word and name in text:
            message = f"the name `{name}` cannot be typed as it stands"
            return RulewrightError(message, f"Write `{word}`.", error.span, code=error.code)
    return error
