import pytest

import rulewright
from rulewright import LossError

TEXT = """
periods turn < round
enum Mood: calm, wild
record Card:
  rank: int
deck pile: [Card(1), Card(2), Card(3)]
stat weather = "clear"

kind Hero:
  stat might: 0..5 = 1
  stat mood: Mood
  stat hand: list of Card
  stat rival: Hero or none
  track health: 0..(5 + might) = maximum(health), resets each round
  track luck: ladder [d4, d6, d6, d8]
  has ward

kind Pet:
  stat tricks = 0

preset Ada is Hero:
  might = 4
  has flare

ability ward for Hero
ability flare for Hero:
  uses 2 per round
  effect:
    let victim = self
    grant dazzled(2) to self until end of next turn of self, or after rest when hero == victim

condition dazzled(amount: int) for Hero

action rest(hero: Hero):
  hero.health += 1

action take(hero: Hero) -> int:
  let card = draw pile
  let total = roll 2d6
  let first = choose from Mood by hero "Feel how?"
  if choose from [true, false] by hero "Keep it?":
    add card to hero.hand
  return card.rank * 100 + total
"""
RULES = rulewright.loads(TEXT)


def edited(*changes):
    text = TEXT
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return rulewright.loads(text)


@pytest.fixture
def game():
    game = RULES.new_game(seed=3)
    ada = game.add("Ada")
    game.add("Pet")
    game.correct(ada, "rival", game.add("Hero"))
    game.remove("Hero")
    game.use(ada, "flare")
    for statement in ("step Ada.luck up by 2", "Ada.mood = wild", "add draw pile to Ada.hand"):
        game.run(statement)
    game.run("revoke ward from Ada")
    return game


def test_the_same_rules_give_the_same_state(game):
    restored = RULES.restore(game.save())
    assert (restored._session.state, restored._session.earlier) == (
        game._session.state,
        game._session.earlier,
    )
    assert restored.save() == game.save()


def test_additions_lose_nothing(game):
    rules = edited(
        "  stat might:",
        "  stat reach = grit + 1\n  stat grit = might * 2\n  stat born = roll d6\n  stat might:",
        "[d4, d6, d6, d8]",
        "[d2, d4, d6, d6, d8]",
        "enum Mood: calm, wild",
        "enum Mood: sad, wild, calm",
        "[Card(1), Card(2), Card(3)]",
        "[Card(9), Card(3), Card(2), Card(1)]",
        "  rank: int",
        "  rank: int\n  marked: bool = false",
        "ability ward for Hero",
        "ability ward for Hero\nability knack for Hero",
        "has flare",
        "has flare, knack",
        "dazzled(amount: int)",
        "dazzled(amount: int, hard: bool = true)",
    )
    restored = rules.restore(game.save())
    ada = restored.entity("Ada")
    assert (ada["grit"], ada["reach"], ada["mood"], ada["luck"]) == (8, 9, "wild", "d6")
    assert ada["born"] in range(1, 7)
    assert (ada["rival"].name, ada["rival"].in_play) == ("Hero", False)
    assert ada["hand"] == [{**game.entity("Ada")["hand"][0], "marked": False}]
    assert (ada.has("knack"), ada.has("ward")) == (True, False)
    view = restored.view("gm")
    assert len(view["decks"]["pile"]["cards"]) == 3
    assert view["entities"][0]["abilities"][-2]["uses"]["left"] == 1
    restored.run("step Ada.luck up")
    assert ada["luck"] == "d8"
    restored.do("rest", hero=ada)
    assert not ada.has("dazzled")
    assert restored.add("Hero").name == "Hero 2"


@pytest.mark.parametrize(
    ("changes", "loss"),
    [
        (("  stat mood: Mood\n", ""), "Ada's mood of 'wild'"),
        (("calm, wild", "calm, fierce"), "Ada's mood of 'wild'"),
        (('stat weather = "clear"', "stat weather = 0"), "weather of 'clear'"),
        (("might: 0..5", "might: 0..3", "might = 4", "might = 3"), "Ada's might of 4"),
        (("(5 + might)", "(1 + might)"), "Ada's health of 9"),
        (("d6, d6, ", ""), "Ada's luck of 'd6'"),
        (("kind Pet", "kind Beast"), "Pet (there is no kind"),
        (("preset Ada", "preset Eve"), "Ada's preset"),
        (("flare", "blaze"), "Ada's flare"),
        ((" turn", " go"), "Ada's dazzled (there is no period"),
        (("after rest", "before rest"), "Ada's dazzled (there is no `until` clause"),
        (("pile", "stack"), "what was drawn from pile"),
    ],
)
def test_a_loss_is_refused_with_its_list_unless_allowed(game, changes, loss):
    rules = edited(*changes)
    with pytest.raises(LossError) as raised:
        rules.restore(game.save())
    assert loss in str(raised.value)
    restored = rules.restore(game.save(), allow_loss=True)
    assert restored.losses == raised.value.losses
    restored.do("rest", hero="Ada")
    assert rules.restore(restored.save()).losses == ()


def test_a_waiting_question_keeps_its_card_dice_and_answers_under_edited_rules(game):
    game.do("take", hero="Ada")
    game.answer("wild")
    rules = edited("[Card(1), Card(2), Card(3)]", "[Card(9), Card(3), Card(2), Card(1)]")
    restored = rules.restore(game.save())
    assert restored.answer(True).value == game.answer(True).value


@pytest.mark.parametrize(
    "changes",
    [
        ("Keep it?", "Burn it?"),
        ("roll 2d6", "roll 3d6"),
        ("roll 2d6", "roll 1d6"),
        ("action take", "action seize"),
        ("from Mood", "from [calm, calm]"),
    ],
)
def test_a_question_that_no_longer_fits_is_a_loss(game, changes):
    game.do("take", hero="Ada")
    game.answer("wild")
    rules = edited(*changes)
    with pytest.raises(LossError, match="the question that waits in 'take'"):
        rules.restore(game.save())
    restored = rules.restore(game.save(), allow_loss=True)
    assert restored.question is None
    assert restored.view("gm")["decks"]["pile"]["left"] == 2
