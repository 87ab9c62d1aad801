"""What a ruleset offers, what one of its names means, and what someone can do."""

from rulewright.checker.program import Ability, Declared, Enum, Kind, Parameter, Preset, Routine
from rulewright.cli.table.output import print_flowing, print_pairs, print_paragraph
from rulewright.cli.terminal import print_line
from rulewright.table.phrases import choices, placeholder, usage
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
    routines = [r for r in vocabulary.routines.values() if r.word == "action" or r.ability]
    print_line("Actions and abilities" if routines else "This ruleset has no actions.", "bold")
    print_pairs([(usage(r), (r.ability or r).label or "") for r in routines], "dim")


def topics(vocabulary: Vocabulary, text: str) -> list[Declared]:
    """What a name means. For an enum's label, that is its enum."""
    program = vocabulary.program
    fields = {term.name for term in vocabulary.fields().matches(text)}
    found = [program.names[term.name] for term in vocabulary.declarations.matches(text)]
    found += [m for kind in program.all(Kind) for m in kind.members.values() if m.name in fields]
    return found or [e for t in vocabulary.labels.matches(text) for e in program.labels[t.name]]


def _takes(vocabulary: Vocabulary, parameter: Parameter) -> str:
    text = choices(vocabulary, parameter.type)
    if parameter.default:
        source, start, end = parameter.default.span
        written = source.text[start:end]
        text += f"; {_YES_OR_NO.get(written, written)} if left out"
    return f"{parameter.label}: {text}" if parameter.label else text


def print_declaration(vocabulary: Vocabulary, declared: Declared) -> None:
    print_line(f"{declared.word} {titled(declared)}", "bold")
    print_paragraph(declared.documentation or "")
    if declared.assumed:
        print_paragraph(f"Assumed: {declared.assumed}")
    routine = declared.routine if isinstance(declared, Ability) else declared
    if isinstance(routine, Routine):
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
    print_pairs(
        [(usage(vocabulary.routines[m.name], m.role), m.label or "") for m in allowed], "dim"
    )
    if refused := [(move.name, move.reason or "") for move in moves if not move.allowed]:
        print_line(f"{name} cannot", "bold")
        print_pairs(refused, "yellow")
