"""What a ruleset offers, what one of its names means, and what someone can do."""

from rulewright.checker.program import Ability, Declared, Enum, Kind, Parameter, Preset, Routine
from rulewright.cli.table.output import print_flowing, print_pairs, print_paragraph
from rulewright.cli.terminal import print_line
from rulewright.table.phrases import lawful_choices, placeholder, usage
from rulewright.table.vocabulary import Vocabulary, titled

_MOST_SOURCE_LINES = 30
_YES_OR_NO = {"true": "yes", "false": "no"}


def print_sources(vocabulary: Vocabulary) -> None:
    program = vocabulary.program
    print_line("You can add", "bold")
    print_flowing(map(titled, program.all(Preset)))
    print_flowing(f"blank {titled(kind)}" for kind in program.all(Kind))
    if not program.all(Kind):
        print_line("  nobody: this ruleset declares no kind")


def print_actions(vocabulary: Vocabulary) -> None:
    offered = (vocabulary.routines[term.name] for term in vocabulary.offered)
    moves = [routine for routine in offered if routine.word == "action" or routine.ability]
    if not moves:
        print_line("This ruleset has no actions.", "bold")
    for access, title in ((None, "Actions and abilities"), ("gm", "The game master's")):
        if routines := [routine for routine in moves if routine.access == access]:
            print_line(title, "bold")
            print_pairs([(usage(r), (r.ability or r).label or "") for r in routines], "dim")


def topics(vocabulary: Vocabulary, text: str) -> list[Declared]:
    """What a name means. For an enum's label, that is its enum."""
    program = vocabulary.program
    fields = {term.name for term in vocabulary.fields().matches(text)}
    found = [program.names[term.name] for term in vocabulary.declarations.matches(text)]
    found += [m for kind in program.all(Kind) for m in kind.members.values() if m.name in fields]
    return found or [e for t in vocabulary.labels.matches(text) for e in program.labels[t.name]]


def _takes(vocabulary: Vocabulary, parameter: Parameter) -> str:
    text = lawful_choices(vocabulary, parameter)
    if parameter.default:
        source, start, end = parameter.default.span
        written = source.text[start:end]
        text += f"; {_YES_OR_NO.get(written, written)} if left out"
    return f"{parameter.label}: {text}" if parameter.label else text


def print_declaration(vocabulary: Vocabulary, declared: Declared) -> None:
    routine = declared.routine if isinstance(declared, Ability) else declared
    access = routine.access if isinstance(routine, Routine) else None
    print_line(f"{access or ''} {declared.word} {titled(declared)}".lstrip(), "bold")
    print_paragraph(declared.documentation or "")
    if declared.assumed:
        print_paragraph(f"Assumed: {declared.assumed}")
    if access == "internal":
        print_line("  Other rules take this step. It is nobody's move.", "dim")
    elif isinstance(routine, Routine):
        print_line(f"  Type: {usage(routine)}", "cyan")
        print_pairs([(placeholder(p), _takes(vocabulary, p)) for p in routine.parameters])
        if optional := [p.name for p in routine.parameters if p.has_default][1:]:
            print_line(f"  Give any of them by name, as in `{optional[-1]}=...`.", "dim")
    elif isinstance(declared, Enum):
        print_flowing(map(titled, declared.labels.values()))
    elif not declared.documentation and (span := declared.node.span).source.path.endswith(".rules"):
        for line in span.source.text[span.start : span.end].splitlines()[:_MOST_SOURCE_LINES]:
            print_line(f"  {line}".rstrip(), "dim")


def print_moves(vocabulary: Vocabulary, name: str) -> None:
    moves = vocabulary.game.moves(name)
    allowed = [move for move in moves if move.allowed]
    if allowed or not moves:
        print_line(f"{name} can" if moves else f"These rules give {name} nothing to do.", "bold")
    lines = []
    for move in allowed:
        routine = vocabulary.routines[move.name]
        notes = [
            f"{placeholder(p)}: {vocabulary.lawful_text(p, move.values[p.name])}"
            for p in routine.parameters
            if p.name in move.values
        ]
        lines.append((usage(routine, move.role), "; ".join(filter(None, [move.label, *notes]))))
    print_pairs(lines, "dim")
    if refused := [(move.name, move.reason or "") for move in moves if not move.allowed]:
        print_line(f"{name} cannot", "bold")
        print_pairs(refused, "yellow")
