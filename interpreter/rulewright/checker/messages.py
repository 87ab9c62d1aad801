"""Texts whose holes a rule works out as it runs: the engine's own, and the translation of any."""

import re

from rulewright.checker.checked import Constant, Expression, Operation
from rulewright.checker.conversion import as_text
from rulewright.checker.expressions import text_of
from rulewright.checker.scope import Scope
from rulewright.diagnostics import Span
from rulewright.languages import Language, Message
from rulewright.languages.language import Template


def message_text(scope: Scope, span: Span, message: Message, **values: Expression) -> Expression:
    """The values take the place of the message's holes of the same names."""
    marked = message.with_holes(**{name: f"\0{name}\0" for name in values})
    marks = f"\0({'|'.join(values)})\0"
    pieces = re.split(marks, marked)
    places = {name: place for place, name in enumerate(pieces) if place % 2}

    def template(language: Language) -> Template:
        translated = enumerate(re.split(marks, language.text(marked)))
        return Template(tuple(places[piece] if n % 2 else piece for n, piece in translated))

    shape = tuple(None if place % 2 else piece for place, piece in enumerate(pieces))
    scope.program.messages[span, shape] = template
    parts = (as_text(scope, values[p]) if place % 2 else p for place, p in enumerate(pieces))
    return text_of(span, *parts)


def template_of(text: Expression, language: Language) -> Template | None:
    if not (isinstance(text, Operation) and text.name == "text"):
        return None
    shape = tuple(part.value if isinstance(part, Constant) else None for part in text.arguments)
    return language.templates.get((text.span, shape))
