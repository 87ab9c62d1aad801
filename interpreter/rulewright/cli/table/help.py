"""What a ruleset offers, what one of its names means, and what someone can do."""

import re

from rulewright.checker.checked import Constant, Shared
from rulewright.checker.program import Ability, Declared, Enum, Kind, Parameter, Preset, Routine
from rulewright.cli.table.output import print_flowing, print_pairs, print_paragraph
from rulewright.cli.terminal import print_line, worded
from rulewright.languages import Message, Term
from rulewright.table.phrases import lawful_choices, placeholder, usage
from rulewright.table.vocabulary import Vocabulary
from rulewright.values.display import show

_MOST_SOURCE_LINES = 30
_SORTS: dict[str, str] = {
    sort: sort
    for sort in (
        Term("declaration", "ability"),
        Term("declaration", "action"),
        Term("declaration", "bands"),
        Term("declaration", "condition"),
        Term("declaration", "constant"),
        Term("declaration", "deck"),
        Term("declaration", "derived value"),
        Term("declaration", "enum"),
        Term("declaration", "function"),
        Term("declaration", "gm action"),
        Term("declaration", "internal action"),
        Term("declaration", "kind"),
        Term("declaration", "option"),
        Term("declaration", "preset"),
        Term("declaration", "record"),
        Term("declaration", "rule"),
        Term("declaration", "stat"),
        Term("declaration", "table"),
        Term("declaration", "track"),
    )
}
_YES_OR_NO = {"true": "yes", "false": "no"}


def print_sources(vocabulary: Vocabulary) -> None:
    program = vocabulary.program
    print_line(Message("You can add"), "bold")
    print_flowing(map(vocabulary.titled, program.all(Preset)))
    print_flowing(
        worded(Message("blank {kind}", kind=vocabulary.titled(kind))) for kind in program.all(Kind)
    )
    if not program.all(Kind):
        print_line(Message("nobody: this ruleset declares no kind"), indent="  ")


def print_actions(vocabulary: Vocabulary) -> None:
    offered = (vocabulary.routines[term.name] for term in vocabulary.offered)
    moves = [routine for routine in offered if routine.word == "action" or routine.ability]
    if not moves:
        print_line(Message("This ruleset has no actions."), "bold")
    for access, title in (
        (None, Message("Actions and abilities")),
        ("gm", Message("The game master's")),
    ):
        if routines := [routine for routine in moves if routine.access == access]:
            print_line(title, "bold")
            print_pairs([_listed(vocabulary, routine) for routine in routines], "dim")


def _listed(vocabulary: Vocabulary, routine: Routine, role: str | None = None) -> tuple[str, str]:
    """How it is typed, and its label unless it is typed by that."""
    language = vocabulary.language
    label = None if language.code else (routine.ability or routine).label
    return usage(language, routine, role), label or ""


def topics(vocabulary: Vocabulary, text: str) -> list[Declared]:
    """What a name means. For an enum's label, that is its enum."""
    program = vocabulary.program
    fields = {term.name for term in vocabulary.fields().matches(text)}
    found = [program.names[term.name] for term in vocabulary.declarations.matches(text)]
    found += [m for kind in program.all(Kind) for m in kind.members.values() if m.name in fields]
    return found or [e for t in vocabulary.labels.matches(text) for e in program.labels[t.name]]


def _takes(vocabulary: Vocabulary, parameter: Parameter) -> str:
    language, text = vocabulary.language, lawful_choices(vocabulary, parameter)
    if default := parameter.default:
        written = _YES_OR_NO.get(default.span.text, default.span.text)
        if language.code:
            written = language.say("what the rules give")
            if isinstance(default, Constant):
                written = show((), parameter.type, default.value, language)
            elif isinstance(default, Shared):
                written = vocabulary.term(default.option).shown
        text = language.say("{choices}; {default} if left out", choices=text, default=written)
    return f"{parameter.label}: {text}" if parameter.label and not language.code else text


def _print_text(vocabulary: Vocabulary, documentation: str) -> None:
    """In a language, it keeps its paragraphs and lists, and a `name` is given by its label."""
    text = vocabulary.language.text(documentation)
    if not vocabulary.language.code:
        return print_paragraph(text)
    groups = (vocabulary.fields(), vocabulary.labels, vocabulary.periods, vocabulary.declarations)
    labels = {term.name: term.shown for terms in groups for term in terms.all}
    text = re.sub(r"`(\w+)`", lambda cited: labels.get(cited[1], cited[0]), text)
    for paragraph in re.split(r"\n\s*\n|\n(?=[-*] )", text):
        print_paragraph(paragraph)
    return None


def print_declaration(vocabulary: Vocabulary, declared: Declared) -> None:
    routine = declared.routine if isinstance(declared, Ability) else declared
    access = routine.access if isinstance(routine, Routine) else None
    language, word = vocabulary.language, f"{access or ''} {declared.word}".lstrip()
    heading = Message(
        "{sort} {name}", sort=_SORTS.get(word, word), name=vocabulary.titled(declared)
    )
    print_line(heading, "bold")
    _print_text(vocabulary, declared.documentation or "")
    if declared.assumed:
        print_paragraph(Message("Assumed: {reason}", reason=language.text(declared.assumed)))
    if access == "internal":
        print_line(Message("Other rules take this step. It is nobody's move."), "dim", "  ")
    elif isinstance(routine, Routine):
        print_line("  " + language.say("Type: {usage}", usage=usage(language, routine)), "cyan")
        print_pairs([(placeholder(language, p), _takes(vocabulary, p)) for p in routine.parameters])
        if optional := [p for p in routine.parameters if p.has_default][1:]:
            print_line(
                "  "
                + language.say("Give any of them by name, as in `{name}=...`.", name=optional[-1]),
                "dim",
            )
    elif isinstance(declared, Enum):
        print_flowing(map(vocabulary.titled, declared.labels.values()))
    elif language.code and not declared.documentation:
        print_paragraph(Message("The rules say no more about it."))
    elif not declared.documentation and (span := declared.node.span).source.path.endswith(".rules"):
        for line in span.source.text[span.start : span.end].splitlines()[:_MOST_SOURCE_LINES]:
            print_line(f"  {line}".rstrip(), "dim")


def print_moves(vocabulary: Vocabulary, name: str) -> None:
    moves, who = vocabulary.game.moves(name), vocabulary.called(name)
    allowed = [move for move in moves if move.allowed]
    if allowed or not moves:
        idle = Message("These rules give {who} nothing to do.", who=who)
        print_line(Message("{who} can", who=who) if moves else idle, "bold")
    language, lines = vocabulary.language, []
    for move in allowed:
        routine = vocabulary.routines[move.name]
        notes = [
            language.say(
                "{name}: {text}",
                name=placeholder(language, p),
                text=vocabulary.lawful_text(p, move.values[p.name]),
            )
            for p in routine.parameters
            if p.name in move.values
        ]
        typed, label = _listed(vocabulary, routine, move.role)
        lines.append((typed, "; ".join(filter(None, [label, *notes]))))
    print_pairs(lines, "dim")
    if refused := [
        (vocabulary.language.named(m.name), m.reason or "") for m in moves if not m.allowed
    ]:
        print_line(Message("{who} cannot", who=who), "bold")
        print_pairs(refused, "yellow")
