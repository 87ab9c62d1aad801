"""The facts on the cards of actions, abilities, conditions and rules.

What a rule does is for its author's text to say. A card adds only what the rule declares.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import assert_never

from rulewright.book.formulas import formula, or_varies, place, tests
from rulewright.book.markup import escaped, facts, items, tag
from rulewright.book.naming import Names
from rulewright.checker import checked
from rulewright.checker.moves import range_ends
from rulewright.checker.program import (
    Ability,
    Declared,
    Family,
    Field,
    Kind,
    Modifier,
    Parameter,
    Routine,
    Trigger,
)
from rulewright.languages import Message, Plural, Term
from rulewright.sheets.fixed import VARIES, fixed_value
from rulewright.syntax import nodes

Facts = Iterator[tuple[str, str]]

_TRIGGER, _COST = Term("book", "Trigger"), Term("book", "Cost")
_SOMETIMES = Message("in some cases")
_HEARD = {
    "result": Term("book", "result"),
    "value": Term("book", "new value"),
    "old": Term("book", "old value"),
}


class Cards:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._modifiers: dict[Ability, list[tuple[Field, Modifier]]] = {}
        for field in names.program.fields:
            for modifier in field.modifiers:
                self._modifiers.setdefault(modifier.ability, []).append((field, modifier))

    def of_routine(self, routine: Routine) -> str:
        listeners = dict.fromkeys(t.ability for t in routine.triggers)
        shown = [self._names.link(a) for a in listeners if a in self._names.anchors]
        return self._facts(
            [
                *self._parameters(routine.parameters),
                (_COST, self._costs(routine.body)),
                (Term("book", "See also"), ", ".join(shown)),
            ]
        )

    def of_ability(self, ability: Ability) -> str:
        names, routine = self._names, ability.routine
        said = [*self._parameters(routine.parameters[1:] if routine else ability.parameters)]
        moments = [(self._moment(t), self._costs(t.guards)) for t in ability.triggers]
        if routine:
            moments.append((names.words(Message("When you choose")), self._costs(routine.body)))
        if not all(moment for moment, _ in moments):
            moments = [("", cost) for _, cost in moments]
        for cost in dict.fromkeys(cost for _, cost in moments):
            said += [(_TRIGGER, _lines(m for m, its in moments if its == cost)), (_COST, cost)]
        stacks = names.words(Message("Each time it is gained counts apart"))
        return self._facts(
            [
                *said,
                (Term("book", "Uses"), uses(names, ability)),
                (Term("book", "Modifiers"), _lines(self._changes(ability))),
                (Term("book", "Brings"), conferred(names, ability)),
                (Term("book", "Stacks"), stacks if ability.stacks else ""),
            ]
        )

    def _facts(self, pairs: Iterable[tuple[str, str]]) -> str:
        return facts((self._names.words(term), said) for term, said in pairs)

    def _parameters(self, parameters: Sequence[Parameter]) -> Facts:
        """Only those of which there is something to say."""
        names, lines = self._names, []
        for parameter in parameters:
            if ends := range_ends(parameter.values):
                values = names.between(*(or_varies(names, end) for end in ends))
            else:
                listed = formula(names, parameter.values)
                values = listed and names.words(Message("picked from {values}", values=listed))
            if said := " · ".join(filter(None, (values, names.inline(parameter.documentation)))):
                lines.append(names.pair(names.title(parameter), said))
        yield Term("book", "With"), _lines(lines)

    def _costs(self, lines: checked.Block) -> str:
        names = self._names
        costs = (line for line in lines if isinstance(line, checked.Cost))
        return _lines(names.pair(place(names, c.place), or_varies(names, c.amount)) for c in costs)

    def _moment(self, trigger: Trigger) -> str:
        """Empty if it would name an internal step."""
        names = self._names
        what = names.link(trigger.subject)
        moments = {
            "before": Message("Before “{what}”", what=what),
            "after": Message("After “{what}”", what=what),
            "start": Message("At the start of each “{what}”", what=what),
            "end": Message("At the end of each “{what}”", what=what),
            "change": Message("When “{what}” changes", what=what),
        }
        if trigger.subject in names.left_out or trigger.subject.name.startswith("_"):
            return ""
        condition = trigger.condition
        is_all = isinstance(condition, checked.Logic) and condition.operator == "and"
        parts = (
            condition.operands if isinstance(condition, checked.Logic) and is_all else [condition]
        )
        guards = (line.condition for line in trigger.guards if isinstance(line, checked.Require))
        own = trigger.heard[len(getattr(trigger.subject, "parameters", ())) :]
        labels = {variable: names.words(_HEARD[variable.name]) for variable in own}
        notes, is_coded = [], False
        for test in filter(None, (*parts, *guards)):
            if role := self._role(trigger, test):
                notes.append(names.pair(role, names.words(Term("book", "you"))))
            elif (found := tests(names, test, labels)) is not None:
                notes += found
            else:
                is_coded = True
        if is_coded:
            notes.append(names.words(_SOMETIMES))
        if trigger.optional:
            notes.append(names.words(Message("if you wish")))
        return names.words(moments[trigger.timing]) + _aside(notes)

    def _role(self, trigger: Trigger, test: checked.Expression) -> str:
        """The parameter that the test holds to be the ability's owner, if it does only that."""
        if isinstance(test, checked.Operation) and test.name == "==":
            compared = {a.variable for a in test.arguments if isinstance(a, checked.Local)}
            for parameter, heard in zip(
                getattr(trigger.subject, "parameters", ()), trigger.heard, strict=False
            ):
                if compared == {heard, trigger.self_variable}:
                    return escaped(self._names.label(parameter))
        return ""

    def _changes(self, ability: Ability) -> Iterator[str]:
        """One for each `modifies` line, though that may stand for several fields."""
        names, lines = self._names, dict[object, list[tuple[Field, Modifier]]]()
        for field, modifier in self._modifiers.get(ability, ()):
            lines.setdefault(modifier.value.span, []).append((field, modifier))
        clauses = checked.every(nodes.Modifies, ability.node)
        for changed in sorted(lines.values(), key=lambda each: each[0][1].value.span.start):
            first, modifier = changed[0]
            start = modifier.value.span.start
            clause = next((c for c in clauses if c.span.start <= start < c.span.end), None)
            fields = list(dict.fromkeys(field for field, _ in changed))
            family = first.known_by[0] if first.known_by else None
            is_whole = isinstance(family, Family) and set(fields) == set(family.fields.values())
            subjects: Sequence[Declared] = [family] if family and is_whole else fields
            written = clause.fields if clause else ()
            is_chosen = len(written) == 1 and isinstance(written[0], nodes.Index)
            shown = names.language.listed(map(names.link, subjects), "or" if is_chosen else "and")
            notes = list(dict.fromkeys(names.link(m.label) for _, m in changed if m.label))
            notes = [names.language.listed(notes, "or")] if notes else []
            notes += _cases(names, clause and clause.condition)
            yield names.pair(shown, self._change(modifier)) + _aside(notes)

    def _change(self, modifier: Modifier) -> str:
        names = self._names
        if not (value := formula(names, modifier.value)):
            return or_varies(names, modifier.value)
        match modifier.word:
            case "by":
                return value if value.startswith("−") else f"+{value}"
            case "times":
                is_fixed = fixed_value(names.machine, modifier.value) is not VARIES
                return f"× {value}" if is_fixed else f"× ({value})"
            case "to":
                return names.words(Message("becomes {value}", value=value))
            case "least":
                return names.words(Message("at least {low}", low=value))
            case "most":
                return names.words(Message("at most {high}", high=value))
            case _:
                assert_never(modifier.word)


def _aside(notes: Sequence[str]) -> str:
    return tag("span", f" ({' · '.join(notes)})", "aside") if notes else ""


def _cases(names: Names, condition: nodes.Node | None) -> list[str]:
    if not condition:
        return []
    code = names.program.expressions.get(condition.span)
    found = tests(names, code) if code else None
    if found is None:
        return [names.words(_SOMETIMES)]
    return found and [names.words(Message("when {test}", test=names.language.listed(found)))]


def _lines(lines: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, lines)))
    return items(distinct, css="plain") if distinct[1:] else "".join(distinct)


def uses(names: Names, ability: Ability) -> str:
    if not ability.uses:
        return ""
    count = fixed_value(names.machine, ability.uses)
    times = or_varies(names, ability.uses)
    if count is not VARIES:
        many = Plural("once", "{count} times", count)
        times = names.words(Message("twice") if count == 2 else many)
    if not ability.per:
        return names.words(Message("{times} in all", times=times))
    return names.words(Message("{times} per {period}", times=times, period=names.link(ability.per)))


def conferred(names: Names, source: Kind | Ability) -> str:
    """What its `gets` or `brings` lines give."""
    lines = []
    for line in (each for each in names.program.conferrals if each.source is source):
        node = next(n for n in _conferring(names) if n.span == line.span)
        shown = []
        for given in node.abilities:
            name = given.callee if isinstance(given, nodes.Call) else given
            meant = names.program.references.get(name.span)
            if isinstance(meant, Ability):
                shown.append(names.link(meant))
                continue
            holder = node.source.values if node.source else name
            read = checked.every(checked.Place, names.program.expressions.get(holder.span))
            what = place(names, read[0]) if read else names.link(source)
            shown.append(names.words(Message("what comes with “{what}”", what=what)))
        lines.append(", ".join(shown) + _aside(_cases(names, node.condition)))
    return _lines(lines)


def _conferring(names: Names) -> Iterator[nodes.Confers]:
    for node in (node for file in names.program.files for node in file.declarations):
        if isinstance(node, nodes.Kind | nodes.Ability):
            lines = node.members if isinstance(node, nodes.Kind) else node.clauses
            yield from (line for line in lines if isinstance(line, nodes.Confers))
