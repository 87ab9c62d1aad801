"""Names that nothing uses, and conditions that nothing grants.

Whatever a host, a sheet or a query may be the one to use is left alone: actions, kinds, fields,
presets, abilities, periods, decks, whatever rolls, and whatever has documentation.
"""

from collections.abc import Iterator, Sequence

from rulewright.checker import checked
from rulewright.checker.checked import Effect, does
from rulewright.checker.program import (
    Ability,
    Declared,
    Enum,
    Kind,
    Option,
    Preset,
    Record,
    Routine,
)
from rulewright.diagnostics import Diagnostic
from rulewright.graphs import ancestors
from rulewright.lints.survey import Survey, inside, warning
from rulewright.syntax.tree import Tree


def lint(survey: Survey) -> Iterator[Diagnostic]:
    if not survey.machine:
        return  # A part that failed to check may hold the one use.
    yield from _declarations(survey)
    yield from _locals(survey)
    for unit in (unit for unit in survey.units if isinstance(unit.owner, Routine)):
        yield from _changed_copies(unit.nodes)
    program = survey.program
    given = {grant.ability for grant in survey.every(checked.Grant, in_tests=True)}
    holders: list[Kind | Preset] = [*program.all(Kind), *program.all(Preset)]
    given.update(ability for holder in holders for ability in holder.abilities)
    given.update(ability for line in program.conferrals for ability in line.abilities)
    for ability in program.all(Ability):
        if ability.word == "condition" and ability not in given:
            hint = f"Write `grant {ability} to ...` in an action or an effect, or remove it."
            message = f"nothing grants the condition `{ability}`"
            yield warning("never-granted", ability.span, message, hint)


def _declarations(survey: Survey) -> Iterator[Diagnostic]:
    program = survey.program
    if not program.actions:
        return  # With nothing to play, the file is there for queries or for other files.
    used = {
        named
        for span, named in program.references.items()
        if isinstance(named, Declared) and not inside(span, named.node.span)
    }
    used |= _rolling(survey)
    for declared in program.names.values():
        if declared in used or not _is_helper(declared):
            continue
        if isinstance(declared, Enum) and not used.isdisjoint(declared.labels.values()):
            continue
        if not declared.name.startswith("_"):
            hint = "Use it or remove it. If it is there for people to look up, give it a `##` line."
            if declared.word == "option":
                hint = "Setting it changes nothing. Use it in a rule, or remove it."
            message = f"nothing uses the {declared.word} `{declared}`"
            yield warning("unused", declared.span, message, hint)


def _rolling(survey: Survey) -> set[Routine]:
    """The routines that roll or ask, themselves or through others."""
    code = {unit.owner: unit.nodes for unit in survey.units if isinstance(unit.owner, Routine)}
    calls = {r: [n.routine for n in code[r] if isinstance(n, checked.Invoke)] for r in code}
    uncertain = Effect.CHANCE | Effect.ASKS
    return ancestors(calls, lambda r: bool(r.dice) or any(does(n, uncertain) for n in code[r]))


def _is_helper(declared: Declared) -> bool:
    if isinstance(declared, Option) and declared.word == "option":
        return True
    if not isinstance(declared, Option | Enum | Record | Routine) or declared.documentation:
        return False
    return declared.word != "action"


def _locals(survey: Survey) -> Iterator[Diagnostic]:
    # By place: an effect under several triggers is checked once for each.
    read = {node.variable.span for node in survey.every(checked.Local, in_tests=True)}
    shown = (part for lines in survey.program.wordings.values() for s in lines for part in s.code)
    read |= {node.variable.span for node in checked.every(checked.Local, *shown)}
    for unit in survey.units:
        for node in unit.nodes:
            if not isinstance(node, checked.Set) or node.variable.span in read:
                continue
            variable = node.variable
            # A test may name an entity or a result only so that its lines read well.
            acts = does(node.value, Effect.CALLS | Effect.CHANGE)
            if inside(variable.span, node.span) and not (unit.is_test and acts):
                yield from _unread(variable, "Use it, or remove this `let`.")
        owner = unit.owner
        if isinstance(owner, Routine) and owner.word == "function" and not owner.overrides:
            for parameter in owner.parameters:
                if parameter.variable.span not in read:
                    yield from _unread(parameter.variable, "Use it, or remove this parameter.")


def _changed_copies(code: Sequence[Tree]) -> Iterator[Diagnostic]:
    """`item.wear += 1` looks as if it changed the item where it lies, and may not."""
    for node in code:
        if not (isinstance(node, checked.Set) and isinstance(node.value, checked.Changed)):
            continue
        variable, start = node.variable, node.span.end
        others = [each for each in code if isinstance(each, checked.Statement) and each is not node]
        for loop in (each for each in others if isinstance(each, checked.While | checked.For)):
            if inside(node.span, loop.span) and not inside(variable.span, loop.span):
                start = min(start, loop.span.start)
        reads = (n.span for n in code if isinstance(n, checked.Local) and n.variable is variable)
        is_read = any(span.start >= start and not inside(span, node.span) for span in reads)
        # A line that also changes the list that the item came from is several statements.
        if not is_read and all(each.span != node.span for each in others):
            message = f"`{variable}` is a copy, and nothing reads it after this change"
            hint = "Write `hero.pack[1].wear += 1`, or take a parameter `from hero.pack`."
            yield warning("unused", node.span, message, hint)


def _unread(variable: checked.Variable, hint: str) -> Iterator[Diagnostic]:
    if not variable.name.startswith("_"):
        hint += " A name that starts with `_` may go unused."
        yield warning("unused", variable.span, f"nothing reads `{variable}`", hint)
