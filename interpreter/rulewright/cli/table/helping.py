"""What a ruleset offers, what one of its names means, and what someone can do."""

from rulewright.analysis.program import Ability, Declared, Enum, Kind, Preset, Routine
from rulewright.cli.table.output import print_flowing, print_line, print_pairs, print_paragraph
from rulewright.cli.table.phrases import choices, usage
from rulewright.cli.table.vocabulary import Vocabulary, titled

_MOST_SOURCE_LINES = 30


def print_sources(vocabulary: Vocabulary) -> None:
    program = vocabulary.program
    print_line("You can add", "bold")
    print_flowing(map(titled, program.all(Preset)))
    print_flowing(f"a blank {titled(kind)}" for kind in program.all(Kind))
    if not program.all(Kind):
        print_line("  nobody: this ruleset declares no kind")


def print_actions(vocabulary: Vocabulary) -> None:
    routines = [r for r in vocabulary.routines.values() if r.word == "action" or r.ability]
    print_line("Actions and abilities" if routines else "This ruleset has no actions.", "bold")
    print_pairs([(usage(r), (r.ability or r).label or "") for r in routines], "dim")


def print_declaration(vocabulary: Vocabulary, declared: Declared) -> None:
    print_line(f"{declared.word} {titled(declared)}", "bold")
    print_paragraph(declared.documentation or "")
    if declared.assumed:
        print_paragraph(f"Assumed: {declared.assumed}")
    routine = declared.routine if isinstance(declared, Ability) else declared
    if isinstance(routine, Routine):
        print_line(f"  Type: {usage(routine)}", "cyan")
        print_pairs(
            [
                ("WHO" if p.name == "self" else p.name.upper(), choices(vocabulary, p.type))
                for p in routine.parameters
            ]
        )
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
