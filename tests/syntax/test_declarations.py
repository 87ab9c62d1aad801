import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from rulewright.syntax import comments, nodes, parse_file, read_source, text_source
from syntax.trees import EXAMPLES, declarations, shape


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('ruleset "A {b}":\n  version "1"', "Header('A {b}' _ [Detail(version '1')])"),
        ('use "a.rules"', "Use('a.rules' _ False)"),
        ('periods turn "Tour" < round', "Periods([<turn 'Tour'> <round>])"),
        ("constant a: int = 1", "Option(<a> False TypeName(int) 1)"),
        ('enum E:\n  a "A", b,\n  c', "Enum(<E> [<a 'A'> <b> <c>] False _ [])"),
        (
            'bands B:\n  -1 or less: a "A"\n  0..max: b\n  otherwise: c',
            "Bands(<B> [Band(Pattern(_ -1) <a 'A'>) Band(Pattern(0 max) <b>) "
            "Band(Pattern(_ _) <c>)])",
        ),
        (
            "table t on a -> int:\n  E.b, +2 or more: 1",
            "Table(<t> [] a TypeName(int) "
            "[Row([Pattern(Attribute(E b) Attribute(E b)) Pattern(2 _)] 1)] False _)",
        ),
        ("deck k: [\n1,\nrule,\n]", "Deck(<k> ListOf([1 rule]))"),
        ('record R:\n  a "A": int = 1', "Record(<R> [Parameter(<a 'A'> TypeName(int) 1 _)] [])"),
        ("secret stat a: (b)..c", "Field(<a> 'stat' True _ Range(b c) _ _ _ _)"),
        ("stat a = 1, resets each day", "Field(<a> 'stat' False _ _ _ _ 1 day)"),
        ("stat a: b", "Field(<a> 'stat' False _ _ TypeName(b) _ _ _)"),
        ('track a[E] "A": ladder b = c', "Field(<a 'A'> 'ladder' False E _ _ b c _)"),
        ('track a "A" [E]: boxes..3', "Field(<a 'A'> 'counter' False E Range(boxes 3) _ _ _ _)"),
        ("derived a: int = 1", "Field(<a> 'derived' False _ _ TypeName(int) _ 1 _)"),
        ("kind A is B", "Kind(<A> False B [])"),
        ("extend kind A:\n  has b, c", "Kind(<A> True _ [Holds([b c])])"),
        (
            'preset A is B:\n  c[e] = 1\n  exempt "why"',
            "Preset(<A> B [Setting(c e 1 False) Exempt('why')] [] [] False)",
        ),
        (
            'function f() "F" -> int: g',
            "Routine(<f 'F'> 'function' [] TypeName(int) [Evaluate(g)] _)",
        ),
        ("ability a -> int for K", "Ability(<a> 'ability' [] TypeName(int) K [] _)"),
        ("ability a for K -> int", "Ability(<a> 'ability' [] TypeName(int) K [] _)"),
        (
            'rule a:\n  stacks\n  priority -1\n  uses 2\n  optional "b" default c\n'
            "  modifies e[f] to 1 when g",
            "Ability(<a> 'rule' [] _ _ [Stacks() Priority(-1) Uses(2 _) Optional(Text(['b']) c) "
            "Modifies([Index(e f)] 'to' 1 _ g)] _)",
        ),
    ],
)
def test_trees(text, expected):
    [declaration] = declarations(text)
    assert re.sub(r"Heading\((.*?)( _)+ False\)", r"<\1>", shape(declaration)) == expected


def test_what_stands_above_a_declaration_goes_to_its_heading():
    text = (
        '### A banner\n## One.\n# aside\nassumed "why"\n## Two.\noverride kind A:\n'
        '  ## Three.\n  assumed "so"\n  stat b  ## not documentation\n  stat c\n'
        "bands B:\n  ## Four.\n  1: e\nenum E:\n  ## Five.\n  f, g\n"
    )
    found = [shape(node) for node in nodes.walk(*declarations(text)) if type(node) is nodes.Heading]
    assert found == [
        r"Heading(A _ 'One.\nTwo.' 'why' True)",
        "Heading(b _ 'Three.' 'so' False)",
        "Heading(c _ _ _ False)",
        "Heading(B _ _ _ False)",
        "Heading(e _ 'Four.' _ False)",
        "Heading(E _ _ _ False)",
        "Heading(f _ 'Five.' _ False)",
        "Heading(g _ _ _ False)",
    ]


def test_a_span_stops_at_the_last_word():
    first, second = declarations("action a:\n  if b:\n    c  # note\n\n# next\nstat e\n")
    assert (first.span.text, second.span.text) == ("action a:\n  if b:\n    c", "stat e")


def test_each_broken_declaration_is_reported_and_keeps_its_name():
    text = (
        "option a = (1\n"
        'assumed "x"\noverride action b(:\n  c\n'
        "knd C:\n  stat e\n"
        "secret stat f = = 1\n"
        "option g = 1\n"
    )
    tree, problems = parse_file(text_source(text, "test"))
    assert [problem.line for problem in problems] == [1, 3, 5, 7]
    assert [shape(declaration) for declaration in tree.declarations[:4]] == [
        "Broken('option' a)",
        "Broken('action' b)",
        "Broken('kind' C)",
        "Broken('stat' f)",
    ]
    assert isinstance(tree.declarations[4], nodes.Option)


@pytest.mark.parametrize("text", ["", "\n\n", "# only a comment", "   "])
def test_a_file_may_be_empty(text):
    assert declarations(text) == ()


def test_comments_are_found_outside_texts_even_in_a_broken_file():
    source = text_source('## a\noption = "# no"  # allow: b\n', "test")
    assert [(span.line, span.text) for span in comments(source)] == [(1, "## a"), (2, "# allow: b")]


def test_threads_do_not_disturb_each_other():
    sources = [read_source(path) for path in EXAMPLES] * 8
    alone = [repr(parse_file(source)) for source in sources]
    with ThreadPoolExecutor(8) as pool:
        assert [repr(parsed) for parsed in pool.map(parse_file, sources)] == alone
