"""Words for players, in their language. It imports nothing else of Rulewright.

To add a message:

1. Write it in English as one whole template, with named holes. Never join pieces of a sentence.

       language.say("{who} attacks {target}", who=attacker, target=target)
       Message("{who} has left the game", who=name)
       Plural("{count} use left", "{count} uses left", count)
       Term("command", "save")

   `say` gives the translation at once. The other three are for code that does not know the
   language, and for holes: each is the English `str`, which `language.text(...)` translates later.
   A `Term` has a context, for a word with several meanings. Templates must be literals.
2. Add its French to a file of `languages/fr/`. There is one for each area, and all are read:

       msgid "{who} attacks {target}"
       msgstr "{who} attaque {target}"

   `tests/languages/test_messages.py` prints the entries that are missing, ready to paste.
   A translation has the same holes. It may leave out `{source}`, a piece of a rule's code.
   Keep clear of agreement and elision ("de Ada"), as a hole's gender and first letter are unknown.

Where a running rule works out a hole, see `checker/messages.py`.

In a hole, a number gets the language's separators, a declaration its label, and whatever is
`Translatable` its translation. A plain `str` stays as it is.

The language of a ruleset is `program.language`. It is `AS_WRITTEN` unless one was asked for, and
every method works on that too:

    language.label(declared)                # its label or else its name, translated
    language.text(declared.documentation)   # any text of the ruleset's, or a `Message`
    language.number(Fraction(3, 2))         # 1,5
    language.figures("43.5%")               # 43,5 %
    language.listed(["a", "b", "c"], "or")  # a, b ou c
    values.display.show(state, of, value, language)   # a value, an entity's name among them

Rules always run on their texts as written, and a text is translated only as it is shown.
"""

from rulewright.languages.language import AS_WRITTEN, Language, Translatable
from rulewright.languages.messages import Figures, Message, Plural, Term

__all__ = ["AS_WRITTEN", "Figures", "Language", "Message", "Plural", "Term", "Translatable"]
