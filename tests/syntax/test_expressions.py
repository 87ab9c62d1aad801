from fractions import Fraction

import pytest

from syntax.trees import query, shape


@pytest.mark.parametrize(
    ("text", "bracketed"),
    [
        ("-a.b * c", "(-(a.b)) * c"),
        ("a + b mod c", "a + (b mod c)"),
        ("roll 2d6 + a", "roll (2d6 + a)"),
        ("x == roll d6", "x == (roll d6)"),
        ("roll d6 > roll d8", "(roll d6) > (roll d8)"),
        ("i in 1..n + 1", "i in (1..(n + 1))"),
        ("-2..-1", "(-2)..(-1)"),
        ("not a has b and c", "(not (a has b)) and c"),
        ("can hit(a) or b and c", "(can hit(a)) or (b and c)"),
        ("xs where a or b sorted by c where d", "((xs where (a or b)) sorted by c) where d"),
        ("a if b else c if e else f", "a if b else (c if e else f)"),
        ("xs where a if b else c", "(xs where a) if b else c"),
        ("choose from a if b else c", "choose from (a if b else c)"),
        ("draw omens + draw omens", "(draw omens) + (draw omens)"),
        ("draw omens.rank", "(draw omens).rank"),
        ("all Hero where it.up", "(all Hero) where it.up"),
        ("f(roll d6, choose from xs,)", "f((roll d6), (choose from xs))"),
        ("[roll d6, choose from xs,]", "[(roll d6), (choose from xs)]"),
        ("[x for x in xs where it > 1]", "[x for x in (xs where it > 1)]"),
        ("+2", "2"),
    ],
)
def test_precedence(text, bracketed):
    assert shape(query(text)) == shape(query(bracketed))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a - b + 1", "Arithmetic([a b 1] ['-' '+'])"),
        ("a - (b + 1)", "Arithmetic([a Arithmetic([b 1] ['+'])] ['-'])"),
        ("a or b or c", "Logic('or' [a b c])"),
        ("a not in b", "Compare(a 'not in' b)"),
        ("a is not Hero", "Is(a Hero True)"),
        ("a is none", "Is(a _ False)"),
        ("a is about -1.5", "About(a -3/2)"),
        ("[true, none]", "ListOf([Constant(True) Constant(_)])"),
        ("[a for a in b for c in e if f]", "ListFor(a [Source(a b) Source(c e)] f)"),
        ("xs sorted by it descending", "SortedBy(xs it True)"),
        ("new Ada", "New(Ada [] _)"),
        ("new Ada(a = 1, die[b] = 2)", "New(Ada [Argument(a 1 _) Argument(die 2 b)] _)"),
        ("a.b(1)[c]", "Index(Call(Attribute(a b) [Argument(_ 1 _)]) c)"),
        ("x.if.roll.d6", "Attribute(Attribute(Attribute(x if) roll) d6)"),
        (
            'choose 0..3 from xs by gm "Which?" default []',
            "Choose(Range(0 3) xs gm Text(['Which?']) ListOf([]))",
        ),
        ("d20 + mod mod 2", "Arithmetic([DiceTerm(_ 20 []) Arithmetic([mod 2] ['mod'])] ['+'])"),
        ("[win, draw, new, all, can]", "ListOf([win draw new all can])"),
        ("all(xs)", "Call(all [Argument(_ xs _)])"),
        ("FOR + d6_bonus + d20s", "Arithmetic([FOR d6_bonus d20s] ['+' '+'])"),
        (r'"{a.b} {{is}} \"up\"\\\n"', r"""Text([Attribute(a b) ' {is} "up"\\\n'])"""),
        ('"{ {a, b} }"', "Text([DiceGroup([a b] [])])"),
        ('"“a” «b»\xa0#"', r"Text(['“a” «b»\xa0#'])"),
    ],
)
def test_trees(text, expected):
    assert shape(query(text)) == expected


@pytest.mark.parametrize(
    ("text", "value", "precision"),
    [
        ("007", 7, 1),
        ("3.590", Fraction(359, 100), Fraction(1, 1000)),
        ("17%", Fraction(17, 100), Fraction(1, 100)),
        ("44.825%", Fraction(44825, 100_000), Fraction(1, 100_000)),
    ],
)
def test_numbers_keep_their_precision(text, value, precision):
    number = query(text)
    assert (number.value, number.precision) == (value, precision)


def test_spans_point_into_the_text_as_typed():
    product = query('  (a − 1) × f("x {hé.b} y") ')
    assert product.span.text == '(a − 1) × f("x {hé.b} y")'
    assert product.terms[0].span.text == "a − 1"
    assert product.terms[1].arguments[0].value.parts[1].span.text == "hé.b"
