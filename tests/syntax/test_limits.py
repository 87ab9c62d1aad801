import sys

import pytest

from rulewright.limits import Limits
from rulewright.syntax import parse_file, text_source
from syntax.trees import file_problems, in_action, query_problems


def option(value):
    return f"option a = {value}"


def nested_ifs(depth):
    return in_action("".join(f"{' ' * level}if a:\n" for level in range(depth)) + " " * depth + "b")


@pytest.mark.parametrize(
    ("limit", "most", "text"),
    [
        ("nested_blocks", 16, nested_ifs),
        ("nested_blocks", 16, lambda n: option(f"[a{' for a in b' * n}]")),
        ("nested_brackets", 50, lambda n: option("(1 + 2 * " * n + "3" + ")" * n)),
        ("nested_brackets", 50, lambda n: option("[" * n + "]" * n)),
        ("nested_brackets", 50, lambda n: option("9d6" + "kh" * n)),
        ("terms", 2000, lambda n: option("+".join("1" * n))),
        ("terms", 2000, lambda n: option("*".join("1" * n))),
        ("terms", 2000, lambda n: option(" or ".join("a" * n))),
        ("terms", 2000, lambda n: in_action("\nelse ".join(["if a: b"] * n))),
        ("digits", 1000, lambda n: option("9" * n)),
        ("digits", 1000, lambda n: option("0." + "9" * (n - 1))),
        ("digits", 1000, lambda n: option("1d" + "9" * n)),
    ],
)
def test_each_limit_holds_exactly_and_is_named(limit, most, text):
    assert not file_problems(text(most))
    [problem] = file_problems(text(most + 1))
    assert problem.code == "limit"
    assert f"Limits.{limit}" in problem.hint
    assert not file_problems(text(most + 1), Limits(**{limit: most + 1}))


def test_query_length():
    assert not query_problems("a" * 10_000)
    [problem] = query_problems("a" * 10_001)
    assert "Limits.query_characters" in problem.hint


def test_a_host_can_allow_more_digits_than_python_converts():
    tree, _ = parse_file(text_source(option("1" + "0" * 5000), "test"), Limits(digits=6000))
    assert tree.declarations[0].value.value == 10**5000


@pytest.mark.parametrize(
    "text",
    [
        option("not " * 1500 + "a"),
        option("-" * 1500 + "a"),
        option("a" + ".b" * 1500),
        option("a" + "()" * 1500),
        option("a" + "[1]" * 1500),
        option("a" + " where b" * 1500),
        option("a if b else " * 1500 + "c"),
        option("-" * 100 + '"{' + "-" * 100 + 'a}"'),
        option("all if all else " * 1500 + "c"),
        "stat a: " + "list of " * 1500 + "int",
    ],
    ids=lambda text: text[:24],
)
def test_no_chain_makes_a_deep_tree(text):
    assert [problem.code for problem in file_problems(text)] == ["limit"]


def calls_made(text):
    count = 0

    def counter(*_):
        nonlocal count
        count += 1

    sys.setprofile(counter)
    try:
        file_problems(text)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "text",
    [
        lambda n: in_action("cost = draw + 1\n" * n),
        lambda n: option(f"[{'draw where all, ' * n}]"),
        lambda n: option(f"[{'draw mod -1, ' * n} = ]"),
        lambda n: "stat a\n" * n,
    ],
)
def test_work_grows_in_step_with_the_text(text):
    calls_made(text(1))
    assert calls_made(text(400)) < 11 * calls_made(text(40))


def test_a_flood_of_mistakes_is_cut_short():
    problems = file_problems("option = 1\n" * 1000)
    assert len(problems) == 201
    assert "too many" in problems[-1].message
    assert "too many" in file_problems(")" * 20_000)[-1].message


def test_separate_sums_are_counted_apart():
    three = "1 + -f(1 + 1 - 1) - 1"
    text = in_action(f"a = [{three}, {three} < {three} or {three}]\n{three}\n{three}")
    assert not file_problems(text, Limits(terms=3))
