"""Ranges that hold nothing, starting values outside them, and costs that nobody can pay."""

from collections.abc import Iterator
from dataclasses import replace

from rulewright.checker import checked
from rulewright.checker.checked import Effect, Expression, does, every
from rulewright.checker.conversion import excerpt
from rulewright.checker.program import Ability, Field, Preset, Routine, Trigger
from rulewright.diagnostics import Diagnostic
from rulewright.lints.estimates import Estimator, is_steady
from rulewright.lints.intervals import End, range_text
from rulewright.lints.survey import Survey, inside, warning
from rulewright.syntax.nodes import walk

_TURN_ROUND = "Write the lower end first."


def lint(survey: Survey, estimate: Estimator) -> Iterator[Diagnostic]:
    yield from _written_ranges(survey)
    program = survey.program
    presets = [preset for preset in program.all(Preset) if preset not in program.broken]
    for field in program.fields:
        for problem in _of_field(field, estimate):
            # A counter is brought into its range. Anything else stops whoever starts with it.
            stops = field.form != "counter" and (
                field.kind is None
                or any(field.kind.accepts(p.kind) and field not in p.values for p in presets)
            )
            yield replace(problem, severity="error") if stops else problem
    for made in survey.every(checked.Spawn):
        for field, value in zip(made.fields, made.values, strict=True):
            if reason := start_problem(field, value, estimate):
                hint = "Change the value, or what the field can hold."
                yield warning("bad-start", value.span, reason, hint)
    for block in _blocks(survey):
        yield from _unpayable_in(block, estimate)


def _of_field(field: Field, estimate: Estimator) -> Iterator[Diagnostic]:
    if field.low and field.high and is_empty(field, estimate):
        span = field.low.span._replace(end=field.high.span.end)
        message = f"`{_name(field)}` can hold nothing: its low end passes its high end"
        yield warning("empty-range", span, message, _TURN_ROUND)
    elif field.rungs and not _is_written_range(field.rungs.value) and is_empty(field, estimate):
        message = f"the ladder `{_name(field)}` has no rungs"
        yield warning("empty-range", field.rungs.value.span, message, _TURN_ROUND)
    elif field.value and (reason := start_problem(field, field.value, estimate)):
        hint = "Change the starting value, or what the field can hold."
        yield warning("bad-start", field.value.span, reason, hint)


def _name(field: Field) -> str:
    return field.family[0] if field.family else field.name


def _is_written_range(node: Expression) -> bool:
    """Whether it is `A..B` with two plain numbers. `repeat` makes ranges that nobody wrote."""
    return (
        isinstance(node, checked.Operation)
        and node.name == "range"
        and all(isinstance(e, checked.Constant) and e.span != node.span for e in node.arguments)
    )


def _written_ranges(survey: Survey) -> Iterator[Diagnostic]:
    for node in filter(_is_written_range, survey.every(checked.Operation)):
        low, high = (end.value for end in node.arguments if isinstance(end, checked.Constant))
        if low > high:
            message = f"`{excerpt(node)}` holds nothing: its low end passes its high end"
            hint = f"Write `{high}..{low}`, or `reversed({high}..{low})` to count down."
            yield warning("empty-range", node.span, message, hint)


def is_empty(field: Field, estimate: Estimator) -> bool:
    if field.low and field.high:
        return estimate(field.low).low > estimate(field.high).high
    rungs = estimate.fixed(field.rungs) if field.rungs else None
    return rungs is not None and not rungs


def start_problem(field: Field, value: Expression, estimate: Estimator) -> str | None:
    """Why the field can never start at this value."""
    if is_empty(field, estimate):
        return None
    start = f"`{_name(field)}` starts at {excerpt(value)}"
    if field.rungs:
        rungs, rung = estimate.fixed(field.rungs), estimate.constant_value(value)
        is_off = rungs and rung is not None and rung not in rungs
        return f"{start}, which is not on its ladder" if is_off else None
    if field.low:
        given, allowed = estimate(value), estimate.stored(field)
        if given.high < allowed.low or given.low > allowed.high:
            return f"{start}, outside its range of {range_text(allowed.low, allowed.high)}"
    return None


def _blocks(survey: Survey) -> Iterator[checked.Block]:
    for unit in [unit for unit in survey.units if not unit.is_test]:
        match unit.owner:
            case Trigger() as trigger:
                yield trigger.guards + trigger.body
            case (Routine() as routine) | Ability(routine=Routine() as routine):
                yield routine.body
        yield from map(checked.block_of, unit.nodes)


def _may_refill(statement: checked.Statement) -> bool:
    """Whether it could give a track something back, or make a name stand for someone else."""
    if isinstance(statement, checked.Set):
        is_quiet = inside(statement.variable.span, statement.span)
    elif statement.effects and not checked.block_of(statement):
        is_quiet = statement.is_guard or not does(statement, Effect.CHANGE)
    else:
        is_quiet = False  # Control flow is not followed.
    return not is_quiet or any(
        (isinstance(node, checked.Invoke) and node.routine.word in ("action", "ability"))
        or (isinstance(node, checked.Place) and any(field.triggers for field in node.fields))
        for node in walk(statement)
    )


def _unpayable_in(block: checked.Block, estimate: Estimator) -> Iterator[Diagnostic]:
    #: The least that costs have taken from each place, as it is written.
    paid: dict[str, End] = {}
    for statement in block:
        if paid and _may_refill(statement):
            paid.clear()
        if not isinstance(statement, checked.Cost):
            continue
        parts = statement.place.entity, statement.place.key
        name = "".join(statement.place.span.text.split())
        before = paid.pop(name, 0)
        if problems := list(_unpayable(statement, before, estimate)):
            yield from problems
        elif all(map(is_steady, filter(None, parts))) and not _may_refill(statement):
            paid[name] = max(0, before + estimate(statement.amount).low)


def _unpayable(cost: checked.Cost, paid: End, estimate: Estimator) -> Iterator[Diagnostic]:
    fields = cost.place.fields
    spare = max(held.high - held.low for held in map(estimate.stored, fields))
    # An option that leaves a track no room is how a rule is switched off.
    switched_off = spare == 0 and every(checked.Shared, *(f.high for f in fields if f.high))
    if paid + estimate(cost.amount).low > spare and not switched_off:
        message = (
            f"this cost can never be paid: `{excerpt(cost.place)}` has at most {spare} to spend"
        )
        message += f", and earlier costs take {paid}" if paid else ""
        hint = f"Lower the cost, or raise the maximum of `{_name(fields[0])}`."
        yield warning("unpayable-cost", cost.span, message, hint)
