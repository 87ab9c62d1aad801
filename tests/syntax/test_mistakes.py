import pytest

from rulewright.syntax.mistakes.samples import SAMPLES
from syntax.trees import file_problems, in_action, query_problems


def in_bands(row):
    return f"bands B:\n  {row}: a\n"


@pytest.mark.parametrize(
    ("text", "wrong", "right"),
    [
        (in_bands("15+"), "15+", "15 or more"),
        (in_bands("6-8"), "6-8", "6..8"),
        (in_bands("6–8"), "6–8", "6..8"),
        (in_bands("6-"), "6-", "6 or less"),
        (in_bands("> 9"), "> 9", "10 or more"),
        (in_bands("3 or higher"), "3 or higher", "3 or more"),
        ("table t(a: int, b: int):\n  1, 6 - 8: 0", "6 - 8", "6..8"),
        ("option a = 1,5", "1,5", "1.5"),
        ("option a = .5", ".5", "0.5"),
        ("option a = 'it's'", "'it's'", '"it\'s"'),
        ("// comment", "// comment", "# comment"),
        ("option a = True", "True", "true"),
        ("option a = 2 d 6", "2 d 6", "2d6"),
        ("option a = 4d6 kh3", "4d6 kh3", "4d6kh3"),
        ("option a = 2W6", "2W6", "2d6"),
        ("option a = 3d6 x10", "x10", "* 10"),
        ("option a = b&&c", "&&", " and "),
        ("option a = 1...3", "...", ".."),
        ("option a\u200b = 1", "\u200b", ""),
        ("option a = \u202e1", "\u202e", ""),
        ("\x1b[32moption a = 1", "\x1b[32m", ""),
        ("option a： int = 1", "：", ":"),
        ("option hit points = 1", "hit points", "hit_points"),
        ("condition off-guard", "off-guard", "off_guard"),
        ("action a(b int): c", "b int", "b: int"),
        ("knd Hero", "knd", "kind"),
        ("kind Hero\n  stat a", "", ":"),
        ("preset A is B:\n  might: 3", ":", " ="),
        ("rule a:\n  trigger befor b", "befor", "before"),
        (in_action("if a\n  b"), "", ":"),
        (in_action("if a = 1: b"), "=", "=="),
        (in_action("If a: b"), "If", "if"),
        (in_action("if a: b\nElse: c"), "Else", "else"),
        (in_action("if a: b\nelif c: e"), "elif", "else if"),
        (in_action("retrun 1"), "retrun", "return"),
        (in_action("let a = Roll d6"), "Roll", "roll"),
        (in_action('say "a\\b"'), "\\b", "\\\\b"),
    ],
)
def test_the_replacement_mends_the_mistake(text, wrong, right):
    [problem] = file_problems(text)
    assert (problem.span.text, problem.replacement) == (wrong, right)
    assert not file_problems(text[: problem.span.start] + right + text[problem.span.end :])


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("might - roll d20", "`might - (roll d20)`"),
        ("roll d6 + roll d8", "`(roll d6) + (roll d8)`"),
        ("1 < a < 3", "cannot be chained"),
        ("a % 2", "`a mod b`"),
        ("7%2", "`a mod b`"),
        ("d6²", "superscript two (U+00B2)"),
        ("a\u200bb", "zero width space (U+200B)"),
        ("a：", "fullwidth colon (U+FF1A)"),
        ("1.5d6", "whole numbers"),
        ("n d6", "`(size)d6`"),
        ("2(a + 1)", "`2 * (a + b)`"),
        ("a if b", "needs an `else`"),
        ("a is 3", "`==`"),
        ("2d6 +", "expected a value"),
        ("choose xs", "expected `from`"),
        ("", "nothing here"),
    ],
)
def test_what_is_said_about_a_query(text, said):
    [problem] = query_problems(text)
    assert said in f"{problem.message} {problem.hint}"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("```rules\nkind A:\n  stat b\n```\n", "markdown-fence"),
        ("    kind A:\n      stat b\n    stat c\n", "indentation"),
        ("kind A:\n\tstat b\n  stat c\nkind B:\n  stat e\n", "indentation"),
        ("kind A:\n \tstat b\n \tstat c\n", "indentation"),
        ("action a:\nlet b = 1\nreturn b\n", "indentation"),
        (in_action("if a = 1:\n  b\nelse if c:\n  e\nelse:\n  f"), "syntax"),
        (in_action("f(a, g(b)\nlet c = 1") + "stat e\n", "unclosed-bracket"),
        (in_action('f("a)\nlet c = 1') + "stat e\n", "unclosed-text"),
        ("/* one\ntwo */\nstat a\n", "syntax"),
    ],
)
def test_one_mistake_gives_one_message(text, code):
    assert [problem.code for problem in file_problems(text)] == [code]


@pytest.mark.parametrize("sample", SAMPLES.values())
def test_the_lines_shown_in_hints_parse(sample):
    bodies = ["a", "1: a", "a: int", "a = 1", "stacks", "stat a"] if sample[-1] == ":" else [""]
    places = ["{}", "{}\nstat z", "action z:\n  {}", "rule z:\n  {}", "preset Y is Z:\n  {}"]
    texts = [place.format(f"{sample}\n    {body}") for place in places for body in bodies]
    assert any(not file_problems(text) for text in texts)
