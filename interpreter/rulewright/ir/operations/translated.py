"""What `text` and `show` become once a language is asked for.

Each gives the very text that the plain operation would, so no rule can tell the difference. The
translation only rides along, until the text is shown.
"""

from rulewright.checker.types import TEXT, Type
from rulewright.ir.host import Host
from rulewright.ir.operations.values import show, text
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import DATA, DYNAMIC
from rulewright.languages import Language
from rulewright.languages.language import Template
from rulewright.languages.messages import Translated
from rulewright.values import display
from rulewright.values.state import State, Value


@operation([DATA, DATA, TEXT], TEXT, repeats=True, host=True)
def translated_text(host: Host, language: Language, template: Template, *parts: str) -> str:
    original = text(host, *parts)
    pieces = [p if isinstance(p, str) else language.text(parts[p]) for p in template.pieces]
    if sum(map(len, pieces)) > host.limits.text_characters:
        return original
    return Translated(original, "".join(pieces))


@operation([DATA, DATA, DYNAMIC], TEXT, host=True, reads=Part.CAST)
def translated_show(state: State, host: Host, language: Language, of: Type, value: Value) -> str:
    return Translated(show(state, host, of, value), display.show(state, of, value, language))
