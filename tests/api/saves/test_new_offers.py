"""A step that was played before the rules gained a question."""

import pytest

import rulewright

RULES = """
kind Hero:
  track luck: 0..9 = 5

action leap(hero: Hero):
  let face = roll d6
  # more
  hero.luck -= choose from 1..3 by hero "Spend how much?"
"""
SEVERAL = RULES.replace("# more", 'hero.luck += sum(choose 0..1 from [1, 2] "Add?" default [2])')
OPTIONAL = f"""{RULES}
rule lucky for Hero:
  trigger before leap when hero == self
  optional "Add?"
  effect:
    self.luck += 2
"""


@pytest.fixture
def game():
    game = rulewright.loads(RULES).new_game(seed=1, log=True)
    game.do("leap", hero=game.add("Hero", name="Ada"))
    return game


@pytest.mark.parametrize("text", [SEVERAL, OPTIONAL], ids=["several", "optional"])
def test_a_new_offer_counts_as_declined(game, text):
    rules = rulewright.loads(text)
    restored = rules.restore(rules.restore(game.save()).save())
    assert restored.question.prompt == "Spend how much?"
    restored.answer(3)
    game.answer(3)
    for opened in (restored, rules.replay(game.log()), rules.replay(restored.log())):
        assert opened.entity("Ada")["luck"] == 2


def test_a_new_question_that_needs_an_answer_is_a_loss(game):
    with pytest.raises(rulewright.LossError, match="Add"):
        rulewright.loads(SEVERAL.replace("0..1", "1")).restore(game.save())


def test_a_reworded_offer_is_a_loss():
    game = rulewright.loads(OPTIONAL).new_game(seed=1)
    game.do("leap", hero=game.add("Hero"))
    with pytest.raises(rulewright.LossError, match="Gain"):
        rulewright.loads(OPTIONAL.replace("Add?", "Gain?")).restore(game.save())
