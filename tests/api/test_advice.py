from fractions import Fraction

import pytest

import rulewright
from rulewright import Limits, RulewrightError

RULES = """
periods day
enum Card: ace, two, three
deck cards: [ace, two, three]
kind Player:
  track gold: 0..100 = 5
  track stress: boxes [1, 2, 3]
preset Ann is Player
preset Bob is Player

action bet(who: Player) -> bool:
  let stake = choose from 0..3 by who "Stake?"
  let wins = roll d6 >= 3
  who.gold += stake if wins else -stake
  return wins
action spend(who: Player):
  who.gold -= choose from 1..3 by who "How much?"
action dare(who: Player) -> int:
  let risk = choose from 1..7 by who "Risk?"
  require (roll d6) >= risk else "Too daring"
  return risk
action haggle(one: Player, other: Player) -> int:
  let way = choose from 1..2 by one "Way?"
  return 3 if way == 1 else (choose from [4, 0, 9] by other "Price?")
action aim(who: Player, most: int) -> int:
  let shot = choose from 1..most by who "Where?"
  return -abs(shot - floor(most / 8) * 3 - (roll d3))
action pack(who: Player, most: int) -> int:
  return sum(choose 0..3 from 1..most by who "Which?") mod 7
action queue(who: Player) -> int:
  let order = choose 2 from [1, 2, 3] by who "Order?"
  return order[1] * 10 + order[2]
action hurt(who: Player):
  absorb(who.stress, 3)
action idle(who: Player) -> bool:
  while choose from [true, false] by who "Wait?":
    who.gold += 0
  return roll d2 == 2
action roam(who: Player) -> int:
  let place = 10 * (choose from 0..2 by who "Start?")
  repeat 6 times:
    place += (roll d20) * (choose from 1..2 by who "Pace?")
  return place * place
action deal(who: Player) -> bool:
  let held = draw cards
  return (choose from Card by who "Next?") == (draw cards)
rule tax for Player:
  trigger end of day
  optional
  effect:
    self.gold += 1
"""
SECRETS = """
kind Spy:
  secret stat code = 2
  stat fame = 0
kind Clerk:
  stat fame = 0
action guess(who: Spy, target: Spy) -> bool:
  return (choose from 1..3 by who "Code?") == target.code
action boast(who: Spy):
  who.fame += choose from 1..3 by who "How loud?"
action doors(who: Spy) -> bool:
  let prize = 0
  secretly:
    prize = pick(1..3)
  return prize == (choose from 1..3 by who "Door?")
"""


@pytest.fixture(scope="module")
def rules():
    return rulewright.loads(RULES)


def waiting(rules, statement):
    game = rules.new_game(seed=1, log=True)
    game.add("Ann"), game.add("Bob")
    game.run(statement)
    return game


def worths(advice):
    return [(each.answer, each.worth) for each in advice]


def test_a_goal_may_be_a_number_read_the_result_or_call_an_action(rules):
    game = waiting(rules, "bet(Ann)")
    assert worths(game.advice("Ann.gold")) == [(n, 5 + Fraction(n, 3)) for n in (3, 2, 1, 0)]
    assert game.advice("Ann.gold", least=True)[0].answer == 0
    assert {each.worth for each in game.advice("result")} == {Fraction(2, 3)}
    # Whoever loses 1 can still stake 3 and come to 7.
    again = game.advice("(bet(Ann) or true) and Ann.gold >= 7")
    assert dict(worths(again)) == {
        0: Fraction(2, 3),
        1: Fraction(2, 3) * Fraction(2, 3) + Fraction(1, 3) * Fraction(2, 3),
        2: Fraction(2, 3),
        3: Fraction(2, 3),
    }
    assert (again.is_exact, again.is_complete, again.is_chance) == (True, True, True)
    assert not (again.is_estimate or again.sees_secrets)


@pytest.mark.parametrize("seconds", [None, 1e-6])
def test_the_game_and_its_dice_are_untouched(rules, seconds):
    game, twin = (waiting(rules, "bet(Ann)") for _ in range(2))
    before = game.save(), game.log(), game.view("gm")
    game.advice("bet(Bob)", seconds=seconds)
    assert (game.save(), game.log(), game.view("gm")) == before
    assert game.answer(3).to_json() == twin.answer(3).to_json()
    assert game.run("9d20").value == twin.run("9d20").value


def test_real_dice_for_a_later_roll_are_not_read(rules):
    game = rules.new_game(seed=1)
    ann = game.add("Ann")
    with game.dice([1]):
        game.do("bet", who=ann)
    assert game.advice("result")[0].worth == Fraction(2, 3)


def test_who_plays_well_afterwards(rules):
    game = waiting(rules, "haggle(Ann, Bob)")
    assert worths(game.advice("result")) == [(2, 4), (1, 3)]
    assert worths(game.advice("result", players=["Bob"])) == [(2, 9), (1, 3)]
    assert worths(game.advice("result", opponents=[game.entity("Bob")])) == [(1, 3), (2, 0)]
    turned = game.advice("result", players=["Bob"], opponents=["Ann"])
    assert (worths(turned), turned.opponents) == ([(1, 3), (2, 9)], ["Ann"])


def test_a_second_copy_of_the_one_asked_takes_defaults(rules):
    game = rules.new_game()
    game.do("haggle", one=game.add("Ann"), other=game.add("Ann"))
    assert worths(game.advice("result")) == [(2, 4), (1, 3)]


def test_a_refusal_is_false_and_is_left_out_of_a_mean(rules):
    game = waiting(rules, "dare(Ann)")
    assert worths(game.advice("result")) == [*((n, n) for n in range(6, 0, -1)), (7, None)]
    assert worths(game.advice("result >= 5"))[:2] == [(5, Fraction(1, 3)), (6, Fraction(1, 6))]


def test_a_condition_holds_for_each_answer_apart(rules):
    game = waiting(rules, "bet(Ann)")
    assert worths(game.advice("Ann.gold given not result")) == [(n, 5 - n) for n in range(4)]
    found = game.advice("result given Ann.gold != 5 and Ann.gold < 8")
    assert worths(found) == [(1, Fraction(2, 3)), (2, Fraction(2, 3)), (3, 0), (0, None)]
    with pytest.raises(RulewrightError, match="cannot hold, whatever the answer"):
        game.advice("result given Ann.gold > 50")


def test_every_form_of_question(rules):
    assert worths(waiting(rules, "queue(Ann)").advice("result"))[:2] == [([3, 2], 32), ([3, 1], 31)]
    boxes = waiting(rules, "hurt(Ann)").advice("count(Ann.stress.free)")
    assert worths(boxes)[0] == ([3], 2)
    assert sorted(each.answer for each in boxes) == [[1, 2], [1, 2, 3], [1, 3], [2, 3], [3]]
    game = waiting(rules, "0")
    game.end("day")
    assert worths(game.advice("Ann.gold")) == [(True, 6), (False, 5)]
    cards = waiting(rules, "deal(Ann)").advice("result")
    assert [each.worth for each in cards] == [Fraction(1, 2), Fraction(1, 2), 0]


def test_an_answer_that_ends_play_comes_before_one_that_waits(rules):
    assert worths(waiting(rules, "idle(Ann)").advice("result")) == [(False, 0.5), (True, 0.5)]


def test_a_huge_range_is_searched(rules):
    found = waiting(rules, "aim(Ann, 8000000000)").advice("result")
    assert worths(found)[0] == (3_000_000_002, Fraction(-2, 3))
    assert not (found.is_complete or found.is_estimate)
    assert [each.answer for each in found if each.is_default] == [1]
    game = waiting(rules, "pack(Ann, 1000000000)")
    assert game.answer(game.advice("result")[0].answer).value == 6


def test_a_game_too_large_is_played_out_with_defaults(monkeypatch):
    monkeypatch.setattr("rulewright.probability.advice.playouts.MOST_RUNS", 400)
    game = waiting(rulewright.loads(RULES, limits=Limits(odds_states=50)), "roam(Ann)")
    found = game.advice("result")
    assert (found.is_estimate, found.is_exact) == (True, False)
    assert [each.answer for each in found] == [2, 1, 0]
    for each in found:
        truth = (10 * each.answer + 63) ** 2 + 6 * Fraction(399, 12)
        low, high = each.margins
        assert low < truth < high < low + truth / 5


def test_figures_that_rest_on_secrets_say_so_and_are_kept_from_viewers():
    game = rulewright.loads(SECRETS).new_game(seed=1)
    ann, bob = game.add("Spy", name="Ann"), game.add("Spy", name="Bob")
    game.do("guess", who=ann, target=bob)
    assert game.advice("result").sees_secrets
    assert game.advice("result", viewers=["gm"])[0][:2] == (2, 1)
    seen = game.advice("result", viewers=[ann]).to_json()
    assert (seen["answers"], seen["sees_secrets"]) == ([], True)
    with pytest.raises(RulewrightError, match="for someone else"):
        game.advice("result", viewers=[bob])
    game.undo()
    game.do("doors", who=ann)
    assert not game.advice("result", viewers=[ann]).answers
    game.undo()
    game.do("boast", who=ann)
    open_goal = game.advice("Ann.fame", viewers=[ann])
    assert (open_goal[0].answer, open_goal.sees_secrets) == (3, False)
    for goal in ("Bob.code", "1 / (Bob.code - 2)", "chance(d6 > Bob.code)"):
        assert not game.advice(goal, viewers=[ann]).answers


@pytest.mark.parametrize(
    ("goal", "more", "message"),
    [
        ("result", {}, "gives no value, so there is no `result`"),
        ("Ann", {}, "true, false or a number"),
        ("Ann.gld", {}, "gld"),
        (5, {}, "a goal is a text"),
        ("Ann.gold", {"opponents": ["Cy"]}, "Cy"),
        ("Ann.gold", {"players": "Bob"}, "list of names"),
        ("Ann.gold", {"viewers": "Ann"}, "list of names"),
        ("Ann.gold", {"seconds": 0}, "above 0"),
    ],
)
def test_a_wrong_request_is_explained(rules, goal, more, message):
    with pytest.raises(RulewrightError, match=message):
        waiting(rules, "spend(Ann)").advice(goal, **more)


def test_there_must_be_a_question(rules):
    with pytest.raises(RulewrightError, match="no question is waiting"):
        rules.new_game().advice("true")
