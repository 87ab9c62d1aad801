"""Gathers the catalogues of all a ruleset's files into the language that it is shown in."""

from collections.abc import Hashable, Iterable

from rulewright.checker.program import Program
from rulewright.errors import RulewrightError
from rulewright.languages import Language
from rulewright.languages.language import Template, Texts
from rulewright.languages.locales import fallbacks, product_languages
from rulewright.limits import Limits
from rulewright.syntax import nodes
from rulewright.translations.catalogues import Shelf, language_of, required_code
from rulewright.translations.texts import Hole, originals, pieces, rule_files


def language_for(program: Program, wanted: object, limits: Limits) -> Language:
    code, shelf = required_code(wanted), Shelf(program, limits)
    known = {*product_languages(), *filter(None, map(language_of, program.files))}
    known.update(each for file in program.files for each in shelf.codes(file))
    if known.isdisjoint(fallbacks(code)):
        hint = f"Choose from: {', '.join(sorted(known))}."
        if program.paths:
            hint += f" To begin one, run `rulewright translate RULESET --lang {code}`."
        message = f"there is no translation into `{code}`"
        raise RulewrightError(message, hint, code="unknown-language")
    texts = translations(shelf, program.files, fallbacks(code))
    templates: dict[Hashable, Template] = {
        _key(original.template): _template(original.template, original.text, translation)
        for file in (rule_files(program) if texts else ())
        for original in originals(program, file)
        if original.template and (translation := texts.get((None, original.text)))
    }
    declared = {**program.periods, **program.names}
    labelling = Language(code, texts, declared)
    templates |= {key: template(labelling) for key, template in program.messages.items()}
    return Language(code, texts, declared, templates)


def translations(shelf: Shelf, files: Iterable[nodes.File], codes: list[str]) -> Texts:
    """A later file's entry wins over an earlier one's, and an earlier code's over a later one's."""
    found = (shelf.read(file, code) for file in files for code in reversed(codes))
    entries = (entry for catalogue in found if catalogue for entry in catalogue.entries)
    return {(e.context, e.original): e.translation for e in entries if e.is_usable}


def _key(node: nodes.Text) -> Hashable:
    """Its words count too, as several texts may share one cell of a file."""
    return node.span, tuple(part if isinstance(part, str) else None for part in node.parts)


def _template(node: nodes.Text, original: str, translation: str) -> Template:
    """A translation only places the values that the original has worked out."""
    written = (piece for piece in pieces(original) if isinstance(piece, Hole))
    places = (place for place, part in enumerate(node.parts) if not isinstance(part, str))
    found: dict[Hole, list[int]] = {}
    for hole, place in zip(written, places, strict=False):
        found.setdefault(hole, []).append(place)
    if sum(map(len, found.values())) != sum(isinstance(p, Hole) for p in pieces(original)):
        return Template(tuple(range(len(node.parts))))
    parts = (found[p].pop(0) if isinstance(p, Hole) else p for p in pieces(translation))
    return Template(tuple(parts))
