"""Finds what every player can read, but is worked out from a secret field."""

from collections.abc import Iterator

from rulewright.checker.checked import Expression
from rulewright.checker.dependencies import Dependencies, Source, direct_sources
from rulewright.checker.program import Ability, Field, Program
from rulewright.diagnostics import Diagnostic
from rulewright.graphs import reachable
from rulewright.lints.estimates import Estimator
from rulewright.lints.survey import Survey


def lint(survey: Survey, estimator: Estimator) -> Iterator[Diagnostic]:
    if not survey.machine or not any(field.secret for field in survey.program.fields):
        return
    for what, formula, remedy in _public_formulas(survey.program):
        if secret := _secret_read_by(formula, survey.machine.dependencies):
            message = f"every player sees {what}, which reads the secret `{secret}`"
            hint = f"{remedy}, or write `# allow: shows-secret` if that is meant."
            yield Diagnostic("shows-secret", message, formula.span, hint, "warning")


def _public_formulas(program: Program) -> Iterator[tuple[str, Expression, str]]:
    for field in program.fields:
        if field.secret:
            continue
        formulas = [(f"`{field}`", field.value)] if field.form == "derived" else []
        formulas += ((f"this bound of `{field}`", end) for end in (field.low, field.high))
        for modifier in field.modifiers:
            parts = (modifier.value, modifier.condition)
            formulas += ((f"this change to `{field}`", part) for part in parts)
        yield from ((what, part, f"Make `{field}` secret too") for what, part in formulas if part)
    for ability in program.all(Ability):
        if ability.uses:
            yield f"the uses of `{ability}`", ability.uses, "Count them in a secret track"


def _secret_read_by(formula: Expression, dependencies: Dependencies) -> Field | None:
    """Another public field has its own warning, so the search stops there."""

    def inputs(source: Source) -> list[Source]:
        is_shown = isinstance(source.declared, Field | Ability) and source.aspect != "initial"
        return [] if is_shown else direct_sources(dependencies.code(source))

    read = (source.declared for source in reachable(direct_sources([formula]), inputs))
    return next((field for field in read if isinstance(field, Field) and field.secret), None)
