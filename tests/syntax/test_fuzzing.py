"""Any text gives a tree or diagnostics, and whatever parses is formatted without loss."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright.diagnostics import Span
from rulewright.errors import RulewrightError
from rulewright.limits import DEFAULT_LIMITS
from rulewright.syntax import (
    comments,
    decode_source,
    keywords,
    nodes,
    parse_file,
    parse_query,
    parse_statement,
    reserved_words,
    text_source,
)
from rulewright.syntax.formatter import format_source
from rulewright.syntax.lexer import Lexer
from rulewright.syntax.parser import feed
from syntax.sentences import random_file
from syntax.trees import EXAMPLES, shape

PARAGRAPHS = [part for path in EXAMPLES for part in path.read_text("utf-8").split("\n\n")]
PIECES = [
    *sorted(keywords()),
    *"()[]{}\"'“”«»#:,.=<>!+-*/%\\\n\t \xa0\u200b²−…≥é\0",
    *["\n  ", "\n    ", "##", "..", "->", "```", "//", "/*", "/r ", "1", "2.5", "x", "True"],
    *["d", "d6", "4dF", "d%", "kh", "r", "ro", "cs", "df", ">=", "e"],
]
quick = settings(derandomize=True, deadline=None, max_examples=300, database=None)
seeds = st.integers(0, 2**32).map(Random)


def check_any_text(text):
    source = text_source(text, "test")
    for parse in (parse_query, parse_statement, parse_file):
        tree, problems = parse(source)
        for problem in problems:
            assert 0 <= problem.span.start <= problem.span.end <= len(source.text)
            assert problem.hint
            assert not any(name in str(problem) for name in ("_NEWLINE", "$END", "NUMBER"))
        failed = any(problem.severity == "error" for problem in problems)
        assert failed or tree
        for node in nodes.walk(tree) if tree else ():
            assert set(vars(node)) == set(node.field_names)
            assert failed or not isinstance(node, nodes.Broken)
    if not failed:
        check_formatting(source, tree)


def check_derived(text):
    """The builders refuse a few things that the grammar lets by, so they are left out at first."""
    source = text_source(text, "test")
    lexer = Lexer(Span(source, 0, len(text)), DEFAULT_LIMITS, "file")
    for tokens in lexer.runs:
        assert not any(feed(lexer, tokens, "declaration").failures())
    check_any_text(text)


def check_formatting(source, tree):
    tidy = text_source(format_source(source), "tidy")
    assert format_source(tidy) == tidy.text
    assert shape(parse_file(tidy)[0]) == shape(tree)
    assert [span.text for span in comments(tidy)] == [s.text.rstrip() for s in comments(source)]


def mutated(random, text):
    for _ in range(random.randint(1, 3)):
        start = random.randrange(len(text) + 1)
        piece = random.choice([random.choice(PIECES), f" {random.choice(PIECES)} ", ""])
        text = text[:start] + piece + text[start + random.choice([0, 0, 1, 2, 9]) :]
    return text


@quick
@given(seeds)
def test_what_the_grammar_derives_is_parsed(random):
    check_derived(random_file(random))


@quick
@given(seeds)
def test_keywords_used_as_names(random):
    check_derived(random_file(random, sorted(keywords() - reserved_words())))


@quick
@given(seeds)
def test_mutated_examples(random):
    check_any_text(mutated(random, "\n".join(random.sample(PARAGRAPHS, 2))))


@quick
@given(seeds, st.text(max_size=2))
def test_scraps(random, anything):
    text = "".join(random.choices([*PIECES, *[anything] * 9], k=random.randrange(12)))
    check_any_text(text)
    check_any_text(f"action a:\n  let b = {text}")


@quick
@given(st.sampled_from([b"", b"\xff\xfe", b"\xef\xbb\xbf", b"\xff\xfe\0\0"]), st.binary())
def test_any_bytes(mark, data):
    try:
        check_any_text(decode_source(mark + data, "test").text)
    except RulewrightError as error:
        assert error.code == "encoding"
        assert "UTF-8" in str(error)
