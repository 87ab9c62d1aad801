"""What all the games of one ruleset share: its machine, and the code compiled for hosts so far."""

from collections.abc import Hashable, Sequence
from functools import cached_property

from rulewright import resources
from rulewright.api.names import as_name
from rulewright.api.queries import Query, code_of
from rulewright.api.steps import Call, call_named
from rulewright.api.typed_text import entities_in, require_no_stranger, statement_in
from rulewright.codegen.machine import Machine
from rulewright.errors import RulewrightError
from rulewright.values.state import Row
from rulewright.values.text import brief, normal

#: Compiled queries stay in their machine, so a long-lived host gets a new one after this many.
_QUERIES_KEPT = 512


class Engine:
    def __init__(self, machine: Machine) -> None:
        self.machine = self._query_machine = machine
        self._calls: dict[str, Call] = {}
        self._queries: dict[Hashable, Query] = {}
        self._compiled = 0

    @cached_property
    def is_revised(self) -> bool:
        """Whether its rules include a bundled game that has a first edition."""
        return any(map(resources.first_edition, self.machine.program.paths.values()))

    def call(self, name: object) -> Call:
        if type(name) is str and (call := self._calls.get(name)):
            return call
        name = as_name(name, "action")
        return self._calls.setdefault(name, call_named(self.machine, name))

    def _machine_for_query(self) -> Machine:
        self._compiled += 1
        if self._compiled % _QUERIES_KEPT == 0:
            self._query_machine = Machine(self.machine.program, self.machine.limits)
            self._queries = {}
        return self._query_machine

    def query(self, text: str) -> Query:
        known = self._queries.get(text) if isinstance(text, str) else None
        if known is None:
            with self.machine.request():
                known = self._queries[text] = Query(self._machine_for_query(), [text])
        return known

    def typed_query(self, state: Sequence[Row], text: object) -> Query:
        """A statement or an expression, in which the entities in play go by their spellings."""
        if not isinstance(text, str):
            message = f'a statement is a text, such as "2d6", not {brief(text)}'
            raise RulewrightError(message, code="wrong-arguments")
        entities, written = entities_in(self.machine.program, state), normal(text)
        key = (text, *((word, entity) for word, entity in entities.items() if word in written))
        if (query := self._queries.get(key)) is None:
            tree, found = statement_in(text, entities, self.machine.limits)
            query = Query(self._machine_for_query(), [tree], entities=entities)
            query.warnings[:0] = found
            self._queries[key] = query
        require_no_stranger(code_of(query)[1], state)
        return query
