import re

import pytest

from rulewright.errors import CheckError
from rulewright.syntax import read_source, text_source
from rulewright.syntax.formatter import format_source
from syntax.trees import EXAMPLES, ROOT


def formatted(text):
    return format_source(text_source(text, "test"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.name)
def test_the_examples_are_already_formatted(path):
    source = read_source(path)
    assert format_source(source) == source.text


@pytest.mark.parametrize(
    ("typed", "tidy"),
    [
        ("a+b*-c", "a + b * -c"),
        ("f ( a , b=1 ) [ 1 ] . c", "f(a, b = 1)[1].c"),
        ("1 … 3×a≥−2", "1..3 * a >= -2"),
        ("(n)D6KH(m)CS≥4+4df", "(n)d6kh(m)cs>=4 + 4dF"),
        ("{ d8! , d[ 1,2 ] }kh1", "{d8!, d[1, 2]}kh1"),
        ("1/2*3 / 4", "1/2 * 3/4"),
        ("7 / 12+a/2+a/3/2", "7/12 + a / 2 + a / 3 / 2"),
        ("not(a)and[b]==roll(c)d6", "not (a) and [b] == roll (c)d6"),
        ("mod-1+(a)mod-1", "mod - 1 + (a) mod -1"),
        ("d (1)", "d (1)"),
        ('[“a”, « b "c" », "“e”  −"]', '["a", "b \\"c\\"", "“e”  −"]'),
    ],
)
def test_spacing_and_typography(typed, tidy):
    assert formatted(f"option x={typed}") == f"option x = {tidy}\n"


def test_layout():
    typed = (
        "\n\nstat a\nstat b#one \n## Two.\naction c( e:int )->int :\n"
        "\n\tif e:\n\t\tcost(e) from b\n"
        "\t\t# three\n\n\n\n# four\n\treset( [\n1,  # five\n  [2,\n3],\n# six\n     ] )\n"
        "\t# seven\n# eight\nstat f"
    )
    assert formatted(typed) == (
        "stat a\nstat b  #one\n\n## Two.\naction c(e: int) -> int:\n  if e:\n    cost (e) from b\n"
        "    # three\n\n  # four\n  reset([\n    1,  # five\n    [2,\n      3],\n    # six\n  ])\n"
        "  # seven\n\n# eight\nstat f\n"
    )


def test_an_empty_file_stays_empty():
    assert formatted("\n \n") == ""


def test_errors_stop_it_and_warnings_do_not():
    assert formatted("option a=d66") == "option a = d66\n"
    with pytest.raises(CheckError, match="never closed"):
        formatted("option a = (1")


def test_the_example_in_the_manual():
    page = (ROOT / "docs/files.md").read_text(encoding="utf-8")
    before, after = re.findall(r"(?s)```text\n(.*?)```", page)
    assert formatted(before) == after
