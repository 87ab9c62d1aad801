"""Has Lark turn the grammar into an LALR table, as plain data. Runs only when no cache has it."""

from array import array
from typing import Any

from lark.common import ParserConf
from lark.grammar import Rule
from lark.load_grammar import load_grammar
from lark.parsers.lalr_analysis import LALR_Analyzer, Shift

STARTS = ["file", "declaration", "statement", "query"]


def generate(grammar: str) -> dict[str, Any]:
    """The table that `Grammar` reads. Raises `lark.GrammarError` on any conflict."""
    loaded, _ = load_grammar(grammar, "grammar.lark", [], False)  # type: ignore[no-untyped-call]
    terminals, rules, _ = loaded.compile([*STARTS, "reserved"], set())
    literals = {t.name: t.pattern.value for t in terminals if t.pattern.type == "str"}
    reserved = [rule for rule in rules if rule.origin.name == "reserved"]
    rules = [rule for rule in rules if rule.origin.name != "reserved"]

    analyzer = LALR_Analyzer(ParserConf(rules, {}, STARTS), strict=True)
    analyzer.compute_lalr()  # type: ignore[no-untyped-call]
    table: Any = analyzer.parse_table

    # A keyword or sign is known by its spelling; rules get a mark that keeps `list` from "list".
    symbols = literals | {rule.origin.name: f"<{rule.origin.name}>" for rule in rules}
    numbers = {rule: number for number, rule in enumerate(rules)}
    # States count from 1, which leaves 0 to mean that there is no move.
    columns: dict[str, array[int]] = {}
    blank = array("h", [0] * (len(table.states) + 1))
    for state, row in table.states.items():
        for symbol, (move, target) in row.items():
            if (name := symbols.get(symbol, symbol)) not in columns:
                columns[name] = blank[:]
            columns[name][state + 1] = target + 1 if move is Shift else ~numbers[target]
    return {
        "literals": sorted(literals.values()),
        "reserved": sorted(literals[rule.expansion[0].name] for rule in reserved),
        "patterns": {t.name: t.pattern.to_regexp() for t in terminals if t.name not in literals},
        "starts": {s: [table.start_states[s] + 1, table.end_states[s] + 1] for s in STARTS},
        "rules": [_production(rule) for rule in rules],
        "symbols": list(columns),
        "moves": b"".join(columns.values()),
    }


def _production(rule: Rule) -> list[Any]:
    """A rule's symbol, its length, the places of the children it keeps, and its builder's name."""
    origin = str(rule.origin.name)
    places = iter(enumerate(rule.expansion))
    kept = []
    for left_out in rule.options.empty_indices or [False] * len(rule.expansion):
        if left_out:
            kept.append(-1)
            continue
        place, symbol = next(places)
        if rule.options.keep_all_tokens or not getattr(symbol, "filter_out", False):
            kept.append(place)

    if rule.alias:
        builder = str(rule.alias)
    elif origin.startswith("_"):
        builder = "splice"
    elif rule.options.keep_all_tokens:
        builder = "spelling"
    else:
        builder = "" if rule.options.expand1 and len(kept) == 1 else origin
    return [f"<{origin}>", len(rule.expansion), kept, builder]
