import json

import pytest

from syntax.trees import ROOT, declarations, file_problems, query, query_problems, shape

CASES = json.loads((ROOT / "tests/examples/dice-cases.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("text", sorted({case["query"] for case in CASES["odds"] + CASES["rolls"]}))
def test_every_reference_query_parses(text):
    expected = ["strict-comparison"] if text == "2d6ro<2" else []
    assert [problem.code for problem in query_problems(text)] == expected


@pytest.mark.parametrize(
    ("spellings", "expected"),
    [
        ("kh k", "'keep_highest' _ _"),
        ("kl2", "'keep_lowest' _ 2"),
        ("dh1 ph1", "'drop_highest' _ 1"),
        ("dl1 pl1 d1", "'drop_lowest' _ 1"),
        ("! x", "'explode' _ _"),
        ("!6 x=6 e6", "'explode' '=' 6"),
        ("!>=5 !≥5", "'explode' '>=' 5"),
        ("xo6", "'explode_once' '=' 6"),
        ("!!", "'compound' _ _"),
        ("!p", "'penetrate' _ _"),
        ("ro<=2", "'reroll_once' '<=' 2"),
        ("rr1 rr=1", "'reroll' '=' 1"),
        ("min2 mi2", "'minimum' _ 2"),
        ("max4 ma4", "'maximum' _ 4"),
        ("cs>=(n)", "'count_successes' '>=' n"),
        ("df1 df=1", "'deduct_failures' '=' 1"),
        ("kh(n)", "'keep_highest' _ n"),
    ],
)
def test_modifiers(spellings, expected):
    for spelling in spellings.split():
        for text in (f"4d6{spelling}", f"4d6{spelling}".upper().replace("(N)", "(n)")):
            assert shape(query(text)) == f"DiceTerm(4 6 [DiceModifier({expected})])"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("d%", "DiceTerm(_ '%' [])"),
        ("4df", "DiceTerm(4 'F' [])"),
        ("0d6", "DiceTerm(0 6 [])"),
        ("d(66)", "DiceTerm(_ 66 [])"),
        ("(n)d(m)", "DiceTerm(n m [])"),
        ("d[1,2]d1", "DiceTerm(_ ListOf([1 2]) [DiceModifier('drop_lowest' _ 1)])"),
        ("4dFcs=-1", "DiceTerm(4 'F' [DiceModifier('count_successes' '=' -1)])"),
        ("1d6!-1", "Arithmetic([DiceTerm(1 6 [DiceModifier('explode' _ _)]) 1] ['-'])"),
        ("(a.b)!", "DiceModified(Attribute(a b) [DiceModifier('explode' _ _)])"),
        ("{a, b}kh", "DiceGroup([a b] [DiceModifier('keep_highest' _ _)])"),
        ("(a)!=6", "Compare(a '!=' 6)"),
        ("(a)mod 2", "Arithmetic([a 2] ['mod'])"),
        (
            "/r 1d8 [fire] + 2[ cold ]",
            "Arithmetic([Labelled(DiceTerm(1 8 []) 'fire') Labelled(2 'cold')] ['+'])",
        ),
        ("/ROLL d6[l'épée #1]", 'Labelled(DiceTerm(_ 6 []) "l\'épée #1")'),
    ],
)
def test_terms(text, expected):
    assert shape(query(text)) == expected


def test_exploding_then_dropping_is_not_penetrating():
    assert [m.kind for m in query("4d6!pl1").modifiers] == ["explode", "drop_lowest"]


@pytest.mark.parametrize(
    "text",
    ["1d20>=15", "d20>=15", "3d6>=10", "10d10 >= 8", "2d20kh1>=15", "5d10cs>=8>=2", "2d6 != 6"],
)
def test_a_comparison_that_can_only_mean_the_total(text):
    assert shape(query(text)).startswith("Compare(DiceTerm(")


@pytest.mark.parametrize(
    ("text", "spellings"),
    [
        ("2d6r1", ["2d6rr1", "2d6ro1"]),
        ("2d6r<=2", ["2d6rr<=2", "2d6ro<=2"]),
        ("10d10>=8", ["10d10cs>=8", "10d10 >= 8"]),
        ("(n)d10≥8", ["(n)d10cs>=8", "(n)d10 >= 8"]),
        ("3d6x10", ["3d6 * 10", "3d6x=10"]),
        ("2d6!=6", ["2d6!6", "2d6 != 6"]),
        ("6d10!>= 8", ["6d10!>=8", "6d10! >= 8"]),
        ("5d10cs>=8x>=9", ["5d10x>=9cs>=8"]),
        ("4d6rr1rr2", ["4d6rr<=2"]),
        ("{4d6}kh3", ["4d6kh3"]),
    ],
)
def test_what_dice_rollers_disagree_on_is_refused_with_the_spellings_that_work(text, spellings):
    [problem] = query_problems(text)
    assert (problem.severity, problem.code) == ("error", "ambiguous-dice")
    for spelling in spellings:
        assert f"`{spelling}`" in problem.hint
        assert all(other.severity == "warning" for other in query_problems(spelling))


@pytest.mark.parametrize(
    ("text", "code", "advice"),
    [
        ("2d6ro<2", "strict-comparison", "ro<=2"),
        ("5d10cs>7", "strict-comparison", "cs>=7"),
        ("6d6!>=8", "no-face-matches", "space"),
        ("2d[1,3]rr2", "no-face-matches", "space"),
        ("d66", "digit-dice", "d6 * 10 + d6"),
    ],
)
def test_warnings(text, code, advice):
    [problem] = query_problems(text)
    assert (problem.severity, problem.code) == ("warning", code)
    assert advice in problem.hint


def test_a_label_in_a_file_is_words_and_never_an_index():
    assert not file_problems("option a = 1d8 [fire damage] + 2 [cold] - 1")
    assert "Index(DiceTerm" in shape(declarations("option a = 3d6[1]"))
    assert "Labelled" not in shape(declarations("option a = 3d6[1] + xs[n] + (xs)[n] + xs[1][n]"))
