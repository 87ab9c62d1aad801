"""Random rule files, derived from the grammar itself."""

import math
from collections import defaultdict
from functools import cache

from rulewright.syntax.grammar import grammar

SPELLINGS = {
    "NAME": ["hero", "x", "Défense", "शक्ति", "d6_bonus", "FOR", "d"],
    "NUMBER": ["0", "7", "01", "3.5", "17%"],
    "TEXT": ['""', '"a # b"', "“{x} hit”", '« dit "non" »', '"\\n{{}}"'],
    "DIE": ["d6", "D20", "dF", "d%"],
    "DIE_OF": ["d"],
    "MODIFIER": ["kh1", "KL", "min2", "!≥1"],
    "MODIFIER_OF": ["kh", "max"],
    "_TOUCHING": [""],
}
TOUCH_THE_LAST = ("_TOUCHING", "MODIFIER", "MODIFIER_OF")
TOUCH_THE_NEXT = ("_TOUCHING", "DIE_OF", "MODIFIER_OF")


@cache
def _productions():
    terminals, rules = grammar().parser.terminals, grammar().parser.rules
    spellings = {t.name: [t.pattern.value] for t in terminals} | SPELLINGS
    choices = defaultdict(list)
    for rule in rules:
        if "LABEL" not in (symbols := [symbol.name for symbol in rule.expansion]):
            choices[rule.origin.name].append(symbols)
    sizes = dict.fromkeys(choices, math.inf) | {"NAME": 0.5}
    for _ in choices:
        for name, options in choices.items():
            sizes[name] = min(sum(sizes.get(s, 1) + 0.01 for s in option) for option in options)
    shortest = {
        name: min(options, key=lambda option: sum(sizes.get(s, 1) + 0.01 for s in option))
        for name, options in choices.items()
    }
    return spellings, dict(choices), shortest


def _terminals(random, symbol, boldness):
    _, choices, shortest = _productions()
    if symbol not in choices:
        return [symbol]
    # Expressions pass through a dozen rules, so each must seldom branch.
    is_operator = any(len(option) == 1 and option[0] in choices for option in choices[symbol])
    chance = boldness * (0.12 if is_operator and len(choices[symbol]) < 9 else 1)
    option = random.choice(choices[symbol]) if random.random() < chance else shortest[symbol]
    if len(option) > 1:
        boldness *= 0.8
    return [terminal for part in option for terminal in _terminals(random, part, boldness)]


def random_file(random, names=SPELLINGS["NAME"]):
    """A file in a ragged layout, with comments and with line breaks inside brackets."""
    spellings = _productions()[0] | {"NAME": names}
    indent = random.choice([" ", "    ", "\t"])
    text, level, brackets, previous = [], 0, 0, "_NEWLINE"
    for kind in [k for _ in range(3) for k in _terminals(random, "declaration", 2.5)]:
        if kind in ("_INDENT", "_DEDENT"):
            level += 1 if kind == "_INDENT" else -1
            continue
        line_ends = ["\n", "\n", " # note \n", "\n\n\n", "\n# aside\n", "\n   ## about\n"]
        if kind == "_NEWLINE":
            text.append(random.choice(line_ends))
        else:
            if previous == "_NEWLINE":
                text.append(indent * level)
            elif kind not in TOUCH_THE_LAST and previous not in TOUCH_THE_NEXT:
                breaks = brackets and random.random() < 0.1
                text.append(random.choice(line_ends) + " " if breaks else random.choice(" \xa0"))
            text.append(random.choice(spellings[kind]))
            brackets += (text[-1] in ("(", "[", "{")) - (text[-1] in (")", "]", "}"))
        previous = kind
    return "".join(text)
