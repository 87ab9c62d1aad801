import json

import pytest

import rulewright

RULES = rulewright.loads("""
periods day
deck pile: [701, 702, 703]
secret stat trap = 0
secret stat fate = roll d[811, 812]

kind Spy:
  secret stat hand: list of int
  secret stat skill = 431
  secret stat nerve = 900
  secret stat mark: Spy or none
  secret derived double = skill * 2
  secret track strain: boxes [557, 558]
  derived held = count(hand)
  secret track rank: ladder [1, 2, 3]
  stat seen = 0

kind Mole is Spy:
  secret stat code = roll d[661, 662], resets each day

preset Ada is Spy:
  skill = 431
preset Bob is Spy:
  skill = 5

condition cursed(amount: int) for Spy
condition tired(amount: int) for Spy

function skill_of(spy: Spy) -> int:
  return spy.skill

action take(spy: Spy) -> int:
  let card = draw pile
  add card to spy.hand
  return card
action flip() -> int:
  return draw pile
action receive(spy: Spy, card: int):
  add card to spy.hand
action hand_over(spy: Spy, other: Spy):
  let card = choose from spy.hand by spy "Which?"
  remove card from spy.hand
  receive(other, card)
action set_trap(difficulty: int):
  trap = difficulty
action pick_mark(spy: Spy, target: Spy):
  spy.mark = target
action throw(spy: Spy, bonus: int) -> int:
  return roll d6 + bonus
action sneak(spy: Spy) -> int:
  return throw(spy, skill_of(spy))
action contest(first: Spy, second: Spy):
  sneak(first)
  sneak(second)
action hit(target: Spy) -> int:
  let damage = roll d6
  target.nerve -= damage
  return damage
action bribe(spy: Spy, amount: int):
  cost amount from spy.nerve
action bid(spy: Spy):
  let amount = choose from [345, 346] by spy "Bid?"
  spy.nerve -= amount
action splurge(spy: Spy):
  bribe(spy, roll d[771, 772])
action promote(spy: Spy, rungs: int):
  step spy.rank up by rungs
action soak(spy: Spy, amount: int):
  absorb(spy.strain, amount)
action blind() -> int:
  let total = 0
  secretly:
    total = roll d[991, 992]
  return total
action whisper(spy: Spy):
  say "psst" to spy
action curse(spy: Spy, other: Spy):
  grant cursed(spy.skill) to other
  grant tired(2) to other
action strain_of(spy: Spy):
  absorb(spy.strain, 500)
action guess(spy: Spy, other: Spy) -> bool:
  return (choose from 1..999 by spy "Guess?" default other.skill) > 0
action publish(spy: Spy):
  spy.seen = spy.skill

ability knack for Spy:
  trigger before throw when spy == self
  effect:
    bonus += self.nerve

ability overreach for Spy:
  trigger after hit when target == self
  effect:
    sneak(self)
    cost 5000 from self.nerve
""")


@pytest.fixture
def game():
    game = RULES.new_game(seed=1)
    game.add("Ada")
    game.add("Bob")
    return game


def seen(game, *viewers):
    return json.dumps([game.latest.seen_by(*viewers).to_json(), game.view(*viewers)])


@pytest.mark.parametrize(
    ("statement", "secret", "known_to"),
    [
        ("take(Ada)", "70", "Ada"),
        ("receive(Ada, 765)", "765", "Ada"),
        ("set_trap(876)", "876", "gm"),
        ("sneak(Ada)", "431", "Ada"),
        ("Ada.double", "862", "Ada"),
        ("blind()", "99", "gm"),
        ("whisper(Ada)", "psst", "Ada"),
        ("curse(Ada, Bob)", "431", "Ada"),
        ("strain_of(Ada)", "557", "Ada"),
        ("Ada.nerve += roll d[771, 772]", "77", "Ada"),
        ("Ada.nerve -= roll d[771, 772]", "77", "Ada"),
        ("bribe(Ada, 765)", "765", "Ada"),
        ("bid(Ada)", "345", "Ada"),
        ("promote(Ada, 765)", "765", "Ada"),
        ("soak(Ada, 765)", "765", "Ada"),
        ("splurge(Ada)", "77", "Ada"),
        ("Ada.nerve = roll d[771, 772]", "77", "Ada"),
    ],
)
def test_a_secret_reaches_only_its_owner(game, statement, secret, known_to):
    result = game.run(statement)
    assert secret in json.dumps(result.seen_by(known_to).to_json())
    while True:
        assert secret not in seen(game)
        others = {**game.view("Bob"), "entities": game.view("Bob")["entities"][0]}
        assert secret not in json.dumps([game.latest.seen_by("Bob").to_json(), others])
        if not game.question:
            break
        game.answer(game.question.default)


def test_secret_to_marks_every_event_that_holds_a_secret(game):
    events = game.do("receive", spy="Ada", card=765).events
    assert [(event.kind, event.secret_to) for event in events] == [
        ("action", ("Ada",)),
        ("change", ("Ada",)),
    ]
    (public,) = game.latest.seen_by("Bob").events
    assert (public.text, public.data["arguments"]) == ("receive(Ada, ?)", {"spy": "Ada"})
    assert public.secret_to is None


def test_an_entity_can_be_the_secret(game):
    result = game.do("pick_mark", spy="Ada", target="Bob")
    assert [event.text for event in result.seen_by("Bob").events] == ["pick_mark(Ada, ?)"]


def test_a_question_and_its_answer_stay_with_whoever_is_asked(game):
    game.add("Bob", name="Eve")
    game.correct("Ada", "hand", [765, 766])
    result = game.do("hand_over", spy="Ada", other="Bob")
    assert result.seen_by("Ada").question.options == [765, 766]
    assert game.view("Bob")["waiting"]
    assert "765" not in seen(game, "Bob")
    game = RULES.restore(game.save())
    assert "765" not in seen(game, "Bob")
    game.answer(765)
    assert "765" in seen(game, "Bob")
    assert "766" not in seen(game, "Bob")
    assert "76" not in seen(game, "Eve")


def test_a_default_does_not_give_away_another_secret(game):
    result = game.do("guess", spy="Bob", other="Ada")
    assert result.question.default == 431
    assert result.seen_by("Bob").question.default == 1
    assert game.view("Bob")["question"]["default"] == 1


def test_each_side_of_a_contest_sees_its_own_roll(game):
    result = game.do("contest", first="Ada", second="Bob")
    assert [e.secret_to for e in result.events if e.kind == "roll"] == [("Ada",), ("Bob",)]


def test_a_trigger_can_bring_a_secret_into_a_roll(game):
    assert game.do("throw", spy="Ada", bonus=0).seen_by().value in range(1, 7)
    game.run("grant knack to Ada")
    result = game.do("throw", spy="Ada", bonus=0)
    assert result.seen_by("Ada").value > 900
    assert "90" not in json.dumps(result.seen_by("Bob").to_json())


def test_an_undone_effect_leaks_neither_its_roll_nor_its_reason(game):
    game.run("grant overreach to Ada")
    result = game.do("hit", target="Ada")
    assert "431" in json.dumps(result.to_json())
    told = json.dumps(result.seen_by("Bob").to_json())
    assert "431" not in told
    assert "89" not in told


def test_what_is_left_to_chance_for_a_secret_field_is_secret():
    game = RULES.new_game(seed=1)
    assert "81" in seen(game, "gm")
    assert "81" not in seen(game)
    game.add("Mole")
    assert "66" in seen(game, "Mole")
    assert "66" not in seen(game)
    for _ in range(6):
        game.end("day")
        assert "66" not in seen(game)


def test_the_amount_taken_from_a_secret_is_secret(game):
    hit = game.do("hit", target="Ada")
    assert ([event.kind for event in hit.seen_by().events], hit.seen_by().value) == (
        ["action"],
        None,
    )
    assert hit.seen_by("Ada").value == 900 - game.entity("Ada")["nerve"]


def test_what_the_rules_make_public_stays_public(game):
    assert game.do("flip").seen_by().value > 700
    told = game.run("Ada.seen += roll d6").seen_by()
    assert [event.kind for event in told.events] == ["roll", "change"]
    game.do("publish", spy="Ada")
    assert "431" in seen(game)
    game.do("curse", spy="Ada", other="Bob")
    cursed, tired = game.view()["entities"][1]["abilities"]
    assert (cursed["arguments"], tired["arguments"]) == ({}, {"amount": 2})


def test_a_view_has_no_secret_field_card_or_generator(game):
    game.do("take", spy="Ada")
    view = game.view("Bob")
    ada, bob = view["entities"]
    assert list(ada["fields"]) == ["held", "seen"]
    assert ada["fields"]["held"]["value"] == 1
    assert bob["fields"]["double"]["value"] == 10
    assert view["table"]["fields"] == {}
    assert view["decks"] == {"pile": {"left": 2, "discarded": 1}}
    assert list(view) == ["table", "entities", "decks", "waiting", "waiting_for", "question"]
    assert len(game.view("gm")["decks"]["pile"]["cards"]) == 2


def test_an_unknown_viewer_is_an_error(game):
    for look in (game.view, game.latest.seen_by):
        with pytest.raises(rulewright.RulewrightError, match="Adda"):
            look("Adda")


def test_a_step_too_long_to_follow_is_the_game_masters(game, monkeypatch):
    monkeypatch.setattr("rulewright.runtime.secrecy.expressions._MOST_WORK", 3)
    result = game.do("flip")
    assert (result.seen_by("Bob").events, result.seen_by("Bob").value) == ([], None)
    assert result.seen_by("gm").value > 700
