import pytest

import rulewright
from rulewright.table import Session
from rulewright.table.commands import additions, verdict
from rulewright.table.terms import words_of

GAME = """
enum Mood: calm, cross "Colère"
kind Guest:
  track health: 0..9 = 9
action hurt "Blesser" (target: Guest, amount: int):
  require target.health > 0 else "{target} is down"
  target.health -= amount
action ponder(guest: Guest) -> Mood:
  return choose from Mood by guest "How?"
"""


@pytest.fixture
def session(capsys):
    session = Session(rulewright.loads(GAME).new_game(seed=1))
    for source, name in additions(session.vocabulary, words_of("guest as Zoé")):
        session.add(source, name)
    yield session
    assert capsys.readouterr() == ("", "")


def test_loose_words_are_played_with_real_dice_and_taken_back(session):
    session.faces = [4]
    outcome = session.move("blesser zoe 1d6")
    assert outcome.events[-1].kind == "change"
    assert session.game.entity("Zoé")["health"] == 5
    assert session.undo() == "blesser zoe 1d6"
    assert session.game.entity("Zoé")["health"] == 9


def test_looking_a_value_up_is_no_step(session):
    assert session.move("zoe health") == ([], 9, True)
    assert session.undo() == "add Zoé"


def test_an_answer_is_read_by_its_label(session):
    session.move("zoe ponder")
    assert session.reader.listed() == ["calm", "cross (Colère)"]
    with pytest.raises(rulewright.RulewrightError, match="`maybe` is not an answer"):
        session.answer("maybe")
    assert session.answer("colere").value == "cross"


def test_a_move_that_is_not_allowed_has_a_reason(session):
    session.move("hurt zoe 9")
    assert verdict(session.vocabulary, "hurt zoe 1") == (False, "Zoé is down")


def test_a_slip_is_told_in_plain_words(session):
    with pytest.raises(rulewright.RulewrightError, match="Did you mean `ponder`"):
        session.move("pondr zoe")
