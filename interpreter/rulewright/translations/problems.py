"""What `check` says of the catalogues beside a rule file."""

from collections.abc import Iterator

from rulewright.checker import in_order
from rulewright.checker.program import Program
from rulewright.diagnostics import Diagnostic, Span, shortened
from rulewright.errors import RulewrightError
from rulewright.languages.locales import fallbacks
from rulewright.limits import Limits
from rulewright.translations.catalogues import Catalogue, Entry, Shelf, language_of
from rulewright.translations.loading import translations
from rulewright.translations.texts import holes, originals, rule_files


def catalogue_problems(program: Program, limits: Limits) -> list[Diagnostic]:
    shelf, found = Shelf(program, limits), list[Diagnostic]()
    for code in shelf.codes(program.files[-1]):
        try:
            if catalogue := shelf.read(program.files[-1], code):
                found += _problems(program, catalogue, code, covered(program, shelf, code))
        except RulewrightError as error:
            at_top = Diagnostic(error.code, error.message, program.span, error.hint)
            found += error.diagnostics or [at_top]
    return in_order(found)


def in_use(program: Program) -> set[tuple[str | None, str]]:
    """The context and text of each entry that would translate something, in any of its files."""
    found = [original for file in rule_files(program) for original in originals(program, file)]
    return {(context, original.text) for original in found for context in (None, original.name)}


def covered(program: Program, shelf: Shelf, code: str) -> set[str]:
    """What its catalogue may leave out: it is in a used file's, or in `fr` for `fr_CA`."""
    *used, own = program.files
    codes = fallbacks(code)
    texts = {**translations(shelf, used, codes), **translations(shelf, [own], codes[1:])}
    found = {text for context, text in texts if context is None}
    return found | {each.text for each in originals(program, own) if language_of(own) in codes}


def _problems(
    program: Program, catalogue: Catalogue, code: str, spare: set[str]
) -> Iterator[Diagnostic]:
    update = f"Run `rulewright translate {program.span.source.path} --lang {code}`"
    wanted = in_use(program)
    for entry in catalogue.entries:
        quoted = f'"{shortened(entry.original)}"'
        if (entry.context, entry.original) not in wanted:
            message = f"the rules do not have the text {quoted}"
            yield _warning("stale-translation", entry.span, message, f"{update}.")
        elif not entry.translation.strip():
            if entry.original not in spare:
                hint = "Write it after `msgstr`. If it needs no change, copy it there."
                yield _warning(
                    "missing-translation", entry.span, f"{quoted} has no translation", hint
                )
        elif entry.is_fuzzy:
            message = f"the translation of {quoted} is marked fuzzy, so it is not used"
            hint = "Read it over, then remove `fuzzy` from the `#,` line above it."
            yield _warning("fuzzy-translation", entry.span, message, hint)
        elif not entry.keeps_holes:
            hint = "Copy each `{...}` of the original as it is, in any order."
            yield Diagnostic("bad-translation", _mismatch(entry), entry.span, hint)
    listed = {(entry.context, entry.original) for entry in catalogue.entries}
    for original in originals(program, program.files[-1]):
        keys = {(None, original.text), (original.name, original.text)}
        if original.text not in spare and listed.isdisjoint(keys):
            listed.add((None, original.text))
            message = f'"{shortened(original.text)}" has no entry in {catalogue.source.path}'
            hint = f"{update}, then translate it."
            yield _warning("missing-translation", original.span, message, hint)


def _mismatch(entry: Entry) -> str:
    wanted, given = holes(entry.original), holes(entry.translation)
    if added := next((hole for hole in given if hole not in wanted), None):
        return f"this translation has `{shortened(added)}`, which its original has not"
    if lost := next((hole for hole in wanted if hole not in given), None):
        return f"this translation lacks `{shortened(lost)}`"
    return f"this translation has `{next(iter(given - wanted))}` more often than its original"


def _warning(code: str, span: Span, message: str, hint: str) -> Diagnostic:
    return Diagnostic(code, message, span, hint, "warning")
