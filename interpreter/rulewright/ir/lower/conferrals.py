"""Lowers `gets` and `brings`, by keeping ordinary grants in step with what the lines say.

Where one line reads what another confers, they are worked out from nothing conferred until they
settle. The result therefore depends on the game as it stands, and not on how it came about.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from rulewright.checker import checked
from rulewright.checker.checked import Variable
from rulewright.checker.program import Ability, Conferral, Field, Kind
from rulewright.checker.types import NOTHING, ListOf
from rulewright.diagnostics import Source, Span
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.lower import triggers
from rulewright.ir.lower.code import Code, Head, lowers, procedure
from rulewright.ir.nodes import EMPTY, Const, Expr, Var, op, packed, part
from rulewright.ir.operations.conferrals import CONFERRAL
from rulewright.ir.types import ENTITIES

_MOST_ROUNDS = 100
_CHANGES = ListOf(CONFERRAL)
#: What a `Confer` adds to, and for whom.
_WANTED, _HOLDER = (Variable(name, NOTHING, Span(Source("", ""), 0, 0)) for name in ("all", "self"))


@lowers(checked.Confer)
def _confer(code: Code, node: checked.Confer) -> None:
    name, *arguments = code.values((node.name, *node.arguments))
    wanted = code.names[_WANTED]
    assert isinstance(wanted, Var)
    entry = op("conferral", code.names[_HOLDER], name, packed(*arguments))
    code.assign(wanted, op("joined", wanted, op("list", entry)))


def _wanted(code: Code, lines: Sequence[Conferral], entities: Expr) -> Expr:
    wanted = code.names[_WANTED] = code.variable(EMPTY, _CHANGES)
    with code.each(entities) as entity:
        code.names[_HOLDER] = entity
        for source, _, body, _ in lines:
            with ExitStack() as holding:
                if isinstance(source, Kind):
                    code.names.update({kind.self_variable: entity for kind in source.lineage})
                    holding.enter_context(code.when(code.of_kind(entity, source)))
                else:
                    holding.enter_context(triggers.each_grant(code, source, entity, None))
                code.block(body)
    return wanted


@procedure(lambda lines: Head(lines[0].span))
def settling(code: Code, lines: tuple[Conferral, ...]) -> None:
    """Gives a list of entities what the lines confer. It tells nobody, and follows nothing up."""
    entities, inputs = code.parameter(ENTITIES), code.lowering.watchers.conferral_inputs
    given = frozenset[Ability]().union(*(line.abilities for line in lines))
    if all(given.isdisjoint(inputs[line]) for line in lines):
        code.do("confer", entities, _wanted(code, lines, entities))
        return
    code.do("confer", entities, EMPTY)
    with code.each(op("span", Const(1), Const(_MOST_ROUNDS))):
        is_changed = code.held(op("confer", entities, _wanted(code, lines, entities)))
        with code.when(op("not", is_changed)):
            code.give()
    code.do("unsettled")


def settle_before(code: Code, field: Field | None, entity: Expr, unset: Sequence[Field]) -> None:
    """While an entity is made: confers what a field may need, by the lines that can be read yet."""
    watchers = code.lowering.watchers
    if field is None or watchers.conferrals_behind(field):
        inputs = watchers.conferral_inputs
        if lines := tuple(line for line in inputs if inputs[line].isdisjoint(unset)):
            code.call(settling(code.lowering, lines), op("list", entity))


@procedure(lambda: Head(None, _CHANGES))
def resettling(code: Code) -> None:
    """Settles a list of entities in play, and gives each grant that was gained or lost."""
    entities = code.parameter(ENTITIES)
    before = code.held(op("conferred", entities))
    code.call(settling(code.lowering, tuple(code.program.conferrals)), entities)
    after = code.held(op("conferred", entities))
    lost, gained = code.held(op("missing", before, after)), code.held(op("missing", after, before))
    with _telling(code, lost) as (entity, name, _):
        code.note(notes.Revoke, entity, name)
    with _telling(code, gained) as (entity, name, arguments):
        by_name = Const({ability.name: ability for ability in code.program.all(Ability)})
        code.note(notes.Grant, entity, op("lookup", by_name, name), arguments)
    code.give(op("joined", lost, gained))


@contextmanager
def _telling(code: Code, changes: Expr) -> Iterator[list[Expr]]:
    """What may come from a secret field is told to its holder alone."""
    secret = frozenset(ability.name for ability in code.lowering.watchers.secretly_conferred)
    with code.each(changes) as change:
        parts = [code.held(part(change, place)) for place in range(3)]
        is_secret = code.held(op("in", parts[1], Const(secret))) if secret else ir.FALSE
        with code.when(is_secret):
            code.note(notes.Audience, parts[0])
        yield parts
        with code.when(is_secret):
            code.note(notes.Audience, ir.NONE)
