import json
from fractions import Fraction

import pytest

import rulewright
from rulewright import LossError, RulewrightError

TEXT = """
enum Mood: calm, wild
record Card:
  rank: int
  note: text
option bonus = 1
option die = 1d6
option share: number = 1/2
option mood: Mood = calm
option motto = "Onward"
option cards: list of Card = []
option run: list of int = 1..3
kind Hero:
  stat might = 3
  require always might <= 5 else "Too strong"
"""


def loaded(**options):
    return rulewright.loads(TEXT, options=options)


def losses(rules, save):
    with pytest.raises(LossError) as caught:
        rules.restore(save)
    assert rules.restore(save, allow_loss=True).losses == caught.value.losses
    return caught.value.losses


def test_a_save_knows_the_options_that_were_set():
    save = loaded(bonus=2).new_game().save()
    assert losses(loaded(), save) == ("the option bonus = 2 (it is now 1)",)
    assert losses(loaded(bonus=3), save) == ("the option bonus = 2 (it is now 3)",)
    assert losses(rulewright.loads(""), save) == ("the option bonus = 2 (there is no such option)",)
    assert losses(loaded(bonus=2, mood="wild"), save) == (
        "the ruleset's own value of the option mood (it is now set to wild)",
    )
    assert loaded(bonus="1 + 1", mood="calm").restore(save).losses == ()
    assert rulewright.loads(TEXT.replace("bonus = 1", "bonus = 2")).restore(save).losses == ()


def test_saved_options_can_be_set_again_as_they_are_written():
    motto = '"a" {b} \\ é\n\t!'
    rules = loaded(
        die="2d6+1", share=Fraction(-7, 2), motto=motto, cards='[Card(1, "x, y")]', run="1..10000"
    )
    save = rules.new_game().save()
    again = loaded(**json.loads(save)["options"])
    assert again.restore(save).losses == ()
    assert again.roll("motto").value == motto


def test_a_log_is_replayed_under_its_own_options():
    log = loaded(bonus=2).new_game(log=True).log()
    assert loaded(bonus=2).replay(log).log() == log
    with pytest.raises(RulewrightError, match="the option bonus = 2"):
        loaded().replay(log)


def test_play_says_what_to_set(cli, tmp_path):
    (file := tmp_path / "game.rules").write_text(TEXT)

    def play(name, *flags):
        return cli("play", file, "--save", tmp_path / name, *flags, stdin="")

    flags = ["--set", "bonus=2", "--set", "motto=To arms"]
    assert play("set.json", *flags).code == play("plain.json").code == 0
    assert """--set bonus=2 --set 'motto="To arms"'""" in play("set.json").err
    assert "saved with no `--set`" in play("plain.json", *flags).err
    assert play("set.json", "--set", "bonus=2", "--set", 'motto="To arms"').code == 0


@pytest.mark.parametrize("line", ["might <= 2", "sum([h.might for h in all Hero]) <= 2"])
def test_breaking_a_tightened_requirement_is_a_loss(line):
    game = loaded().new_game()
    game.remove(game.add("Hero", name="Gone"))
    game.add("Hero", name="Ada")
    tighter = rulewright.loads(TEXT.replace("might <= 5", line))
    assert losses(tighter, game.save()) == (
        "Ada as a lawful `Hero` (it breaks `require always`: Too strong)",
    )
    mended = tighter.restore(game.save(), allow_loss=True)
    assert mended.entity("Ada")["might"] == 3
    mended.correct("Ada", "might", 2)
    assert tighter.restore(mended.save()).losses == ()
