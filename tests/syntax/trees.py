"""Short ways to parse a text and to write down the tree."""

from pathlib import Path

from rulewright.limits import DEFAULT_LIMITS
from rulewright.syntax import nodes, parse_file, parse_query, parse_statement, text_source

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted((ROOT / "tests" / "examples").glob("*.rules"))


def shape(value):
    """A tree as text, with names and numbers bare: `Arithmetic([a 1] ['+'])`."""
    if isinstance(value, nodes.Name):
        return value.text
    if isinstance(value, nodes.Number):
        return str(value.value)
    if isinstance(value, nodes.Tree):
        parts = [shape(getattr(value, name)) for name in value.field_names[1:]]
        return f"{type(value).__name__}({' '.join(parts)})"
    if isinstance(value, tuple):
        return f"[{' '.join(map(shape, value))}]"
    return "_" if value is None else repr(value)


def _sound(parse, text):
    tree, problems = parse(text_source(text, "test"))
    assert not problems, "\n".join(map(str, problems))
    return tree


def query(text):
    return _sound(parse_query, text)


def statement(text):
    return _sound(parse_statement, text)


def declarations(text):
    return _sound(parse_file, text).declarations


def file_problems(text, limits=DEFAULT_LIMITS):
    return parse_file(text_source(text, "test"), limits)[1]


def query_problems(text, limits=DEFAULT_LIMITS):
    return parse_query(text_source(text, "test"), limits)[1]


def in_action(lines):
    return "action act:\n" + "".join(f"  {line}\n" for line in lines.split("\n"))
