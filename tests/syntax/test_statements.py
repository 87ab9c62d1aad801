import pytest

from rulewright.syntax import keywords, reserved_words
from syntax.trees import declarations, file_problems, in_action, shape, statement


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("let a: list of int or none = b", "Let(a OptionalType(ListType(TypeName(int))) b _)"),
        ("let a: list of (roll or none) = b", "Let(a ListType(OptionalType(TypeName(roll))) b _)"),
        ("let a: preset of Hero = b", "Let(a PresetType(Hero) b _)"),
        ("Ada.grit += 1", "Assign(Attribute(Ada grit) '+=' 1)"),
        (
            "if a: b\nelse if c: e\nelse: f",
            "If([Branch(a [Evaluate(b)]) Branch(c [Evaluate(e)])] [Evaluate(f)])",
        ),
        ("while a:\n  break\n  continue", "While(a [Jump('break' _) Jump('continue' _)])"),
        ("for a in b: redo", "For(a b [Jump('redo' _)])"),
        ("repeat 3 times: return", "Repeat(3 [Jump('return' _)])"),
        ("repeat times: cancel with 0", "Repeat(times [Jump('cancel' 0)])"),
        ('require always a else "b"', "Require('always' a Text(['b']))"),
        ("require a if b else c", "Require('require' Conditional(a b c) _)"),
        ("advise a", "Require('advise' a _)"),
        ("cost 1 from a", "Cost(1 a)"),
        ("cost(a) from b", "Cost(a b)"),
        ("say draw to a", "Say(draw a)"),
        ("secretly to a: say b", "Secretly(a [Say(b _)])"),
        (
            "grant a(1) to b until end of next turn of b, or after any c when e",
            "Grant(a [Argument(_ 1 _)] b "
            "[PeriodMoment('end' turn True b _) ActionMoment('after' c True e)])",
        ),
        (
            "grant a to b until before any when c",
            "Grant(a [] b [ActionMoment('before' any False c)])",
        ),
        ("grant a to b until change of c", "Grant(a [] b [ChangeMoment(c _)])"),
        ("revoke a from b", "Revoke(a [] b _)"),
        ("revoke 2 a from b", "Revoke(a [] b 2)"),
        ("grant a to b for c turns of e", "Grant(a [] b [Duration(c turns e)])"),
        ("end scene", "Period('end' scene _ [])"),
        ("during turn of a: b", "Period('during' turn a [Evaluate(b)])"),
        ("step down down by 2", "Step(down 'down' 2)"),
        ("add a to b", "Add(a b)"),
        ("remove a", "Remove(a _)"),
        ("remove a from b", "Remove(a b)"),
        ("discard a to b", "Discard(a b)"),
        ("shuffle a", "Shuffle(a)"),
        ("clear a", "Clear(a _)"),
        ("clear 2 from a", "Clear(a 2)"),
        ("reset (a).b", "Reset(Attribute(a b))"),
        ("reset(a)", "Evaluate(Call(reset [Argument(_ a _)]))"),
        ("dice -1, 0", "Script('dice' [Negate(1) 0])"),
        ("dice - 1", "Evaluate(Arithmetic([dice 1] ['-']))"),
        ("answers [3]", "Script('answers' [ListOf([3])])"),
        ("cards [1] = 2", "Assign(Index(cards 1) '=' 2)"),
        ("expect refused", "Expect(refused)"),
        ('expect refused a with "b"', "ExpectRefused(a Text(['b']))"),
        ("/r 2 [fire]", "Evaluate(Labelled(2 'fire'))"),
    ],
)
def test_trees(text, expected):
    assert shape(statement(text)) == expected


EVERY_USE_OF_A_NAME = """\
enum E: WORD, other
kind K:
  stat WORD: 0..WORD = WORD
  derived other = WORD + 1
  has WORD
preset P is K:
  WORD = 1
record R:
  WORD: int
condition WORD
action WORD(WORD: int):
  let WORD = WORD - 1
  WORD = [WORD, WORD[1], WORD.WORD]
  WORD += self.WORD
  WORD.other = new K(WORD = WORD)
  WORD[1] = WORD(WORD)
  WORD(other)
  if WORD > 1 and not WORD: say WORD to WORD
  for WORD in WORD: cost WORD from WORD
  grant WORD to WORD until after WORD when WORD
  return WORD
"""


@pytest.mark.parametrize("word", sorted(keywords() - reserved_words()))
def test_a_keyword_that_is_not_reserved_is_a_name_like_any_other(word):
    plain = shape(declarations(EVERY_USE_OF_A_NAME))
    assert shape(declarations(EVERY_USE_OF_A_NAME.replace("WORD", word))) == plain.replace(
        "WORD", word
    )


@pytest.mark.parametrize("word", sorted(reserved_words()))
@pytest.mark.parametrize("text", [in_action("let WORD = 1"), in_action("WORD = 1"), "stat WORD"])
def test_a_reserved_word_is_refused_as_a_name(word, text):
    [problem] = file_problems(text.replace("WORD", word))
    assert (problem.code, problem.span.text) == ("reserved-word", word)
