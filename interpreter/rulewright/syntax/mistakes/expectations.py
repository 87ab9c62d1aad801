"""When no known mistake fits: what could have come next, and a sound line of the same kind."""

from rulewright.diagnostics import Diagnostic
from rulewright.syntax.grammar import grammar
from rulewright.syntax.mistakes.samples import SAMPLES
from rulewright.syntax.mistakes.site import COMPARISONS, Site
from rulewright.syntax.tokens import brief

_ARITHMETIC = ("+", "-", "*", "/", "mod")


def misplaced_line(site: Site) -> Diagnostic | None:
    word = site.first
    is_declaration = word.kind in grammar().declaration_words and len(site.before) < 2
    if is_declaration and not site.line_expects(word.kind) and len(site.line) > 1:
        hint = "Declare it in a rule file, at the start of a line with no indentation."
        return site.report(f"`{word.text}` cannot be declared here", hint, site.span(word))
    if site.before or site.at_end or site.line_expects("NUMBER"):
        return None
    message = f"a line here cannot start with `{brief(site.span().text)}`"
    words = ", ".join(f"`{w}`" for w in sorted(filter(site.line_expects, grammar().keywords)))
    if site.line_expects("ruleset"):
        hint = (
            "At the margin, a line declares something: `kind`, `action`, `ability`, `option`, "
            "`table`, `test`... Indent a line that belongs to a block, and start a note with `#`."
        )
    elif site.line_expects("effect"):
        hint = f"What an ability does goes under `effect:`. Its own lines start with {words}."
    elif site.line_expects("stat"):
        hint = f"Write it like `{SAMPLES['stat']}`. A kind's lines start with {words}."
    else:
        hint = "Start it with a name."
    return site.report(message, hint)


def what_was_expected(site: Site) -> Diagnostic:
    expects = site.expects
    if site.expects_type and not (expects("NUMBER") and site.has("stat")):
        wanted = ["a type, such as `int`"]
    elif expects("NUMBER"):
        wanted = ["a value" if expects("(") else "a number"]
    else:
        signs = sorted(filter(expects, grammar().keywords | grammar().signs))
        if expects("*") or expects("."):
            # Any operator could go on with the value, which is seldom what is missing.
            signs = [s for s in signs if s in (",", ":", ")", "]", "}", "to", "from", "up", "down")]
        wanted = ["a name"] * expects("NAME") + [f"`{sign}`" for sign in signs]
        wanted += ["a text in quotes"] * expects("TEXT")
        if expects("_NEWLINE") or expects("$END"):
            wanted.append("a new line" if site.previous.kind == ":" else "the end of the line")
    choices = " or ".join(filter(None, [", ".join(wanted[:-1]), *wanted[-1:]])) or "something else"

    if not site.line:
        message = "there is nothing here" if expects("NUMBER") else f"expected {choices} next"
    elif site.at_end:
        message = f"the line stops too soon: expected {choices}"
    else:
        message = f"`{brief(site.span().text)}` does not fit here: expected {choices}"

    words = [] if site.first.is_name and site.has("=") else [t.kind for t in site.before[:2]]
    if site.has("choose"):
        words.insert(0, "choose")
    if site.at_end and site.previous.kind in (*_ARITHMETIC, *COMPARISONS, "and", "or"):
        hint = "To go on to the next line, put the whole value in brackets."
    elif site.token.kind == "or" and site.has("until"):
        hint = "Put a comma before it: `until end of round, or after attack`."
    elif sample := next((SAMPLES[word] for word in words if word in SAMPLES), None):
        hint = f"Write it like `{sample}`."
    elif expects("*"):
        hint = "Put a sign or a comma between two values, `_` in a name, and quotes round a text."
    else:
        hint = "A value is a number, dice, a name or a text in quotes, such as `2d6 + might`."
    return site.report(message, hint)
