from fractions import Fraction

import pytest

import rulewright
from rulewright import Refused, RulewrightError

ODD = rulewright.loads("""
kind Thing:
  stat size: 0..9 = roll d6
  stat notes: list of int
action odd(dice: int, action: int = 2, name: text = "") -> int:
  return dice * action
action risky(thing: Thing) -> int:
  thing.size = 0
  let divisor = choose from [1, 0, 10] by thing "Divide by?"
  thing.size = divisor
  return floor(6 / divisor)
action best(thing: Thing) -> list of int:
  let rolls: list of roll = [roll 2d6, roll 2d6]
  return (choose from rolls by thing "Which roll?").dice
action number() -> int:
  return choose from 1..1000000000
""")


@pytest.fixture
def game(lantern):
    game = lantern.new_game(seed=7)
    game.add("Ada")
    game.add("Brute")
    return game


def missed_check(game):
    with game.dice([1, 1]):
        return game.do("check", actor="Ada", trait="might")


def test_a_waiting_game_is_restored_and_its_old_handles_still_serve(lantern, game):
    ada = game.entity("Ada")
    result = missed_check(game)
    question = result.question
    assert (question.who, question.options, result.value) == ("Ada", [True, False], None)
    game = lantern.restore(game.save())
    assert game.question == question
    assert game.latest.events == []
    with game.dice([6, 5]):
        answered = game.answer(question.default)
    assert answered.value == "success"
    assert [event.kind for event in result.events] == ["action", "roll", "band"]
    assert answered.events[0].kind == "answer"
    assert game.entity("Ada")["grit"] == 0
    assert game.entity("Ada") == ada
    game.do("wound", target=ada, amount=1)


def test_an_entity_of_another_game_is_refused(lantern, game):
    stranger = lantern.new_game(seed=8).add("Ada")
    with pytest.raises(RulewrightError, match="another game"):
        game.do("wound", target=stranger, amount=1)


@pytest.mark.parametrize("answer", ["maybe", 1, None, [True], object()])
def test_a_wrong_answer_leaves_the_question_open(game, answer):
    question = missed_check(game).question
    with pytest.raises(RulewrightError, match="one of true, false") as raised:
        game.answer(answer)
    assert raised.value.code == "wrong-answer"
    assert game.question == question
    assert game.answer(False).value == "miss"


def test_other_steps_wait_for_the_answer(game):
    missed_check(game)
    for step in (lambda: game.add("Thug"), lambda: game.end("day"), lambda: game.run("doom = 1")):
        with pytest.raises(RulewrightError, match="question is waiting"):
            step()


@pytest.mark.parametrize(("answer", "error"), [(0, RulewrightError), (10, Refused)])
def test_a_failure_after_an_answer_takes_the_whole_action_back(answer, error):
    game = ODD.new_game(seed=1)
    thing = game.add("Thing")
    before, size = game.save(), thing["size"]
    game.do("risky", thing=thing)
    assert thing["size"] == 0
    with pytest.raises(error):
        game.answer(answer)
    assert (game.save(), thing["size"], game.question) == (before, size, None)
    game.do("risky", thing=thing)
    assert game.answer(1).value == 6


def test_a_parameter_may_be_called_anything():
    assert ODD.new_game().do("odd", dice=3, action=4, name="x").value == 12


def test_a_roll_is_chosen_by_its_total():
    game = ODD.new_game()
    with game.dice([3]):
        thing = game.add("Thing")
    assert thing["size"] == 3
    assert [event.kind for event in game.latest.events] == ["roll", "join"]
    with game.dice([1, 2, 6, 4]):
        assert game.do("best", thing=thing).question.options == [3, 10]
    assert game.answer(10).value == [6, 4]


def test_a_huge_range_of_options_is_never_listed():
    game = ODD.new_game()
    question = game.do("number").question.to_json()
    assert (question["options"], question["between"]) == ([], [1, 10**9])
    assert ODD.restore(game.save()).answer(10**9).value == 10**9


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda g: g.do("chek"), "Did you mean `check`"),
        (lambda g: g.do(["check"]), "action must be given by name"),
        (lambda g: g.do("ward"), "not used on purpose"),
        (lambda g: g.do("check", actor="Ada"), "`trait` of `check` needs a value"),
        (lambda g: g.do("check", actor="Ada", trat="wits"), "Did you mean `trait`"),
        (lambda g: g.do("check", actor="Ada", trait="mite"), "`trait` of `check`"),
        (lambda g: g.do("check", actor="Eve", trait="wits"), "`actor` of `check`"),
        (lambda g: g.do("check", actor=g.table, trait="wits"), "gm is no entity"),
        (lambda g: g.do("wound", target="Ada", amount=True), "`amount` of `wound`"),
        (lambda g: g.do("wound", target="Ada", amount=10**5000), "`amount` of `wound`"),
        (lambda g: g.use("Ada", "flair", target="Ada"), "Did you mean `flare`"),
        (lambda g: g.add("Adda"), "Did you mean `Ada`"),
        (lambda g: g.add(None), "by name"),
        (lambda g: g.add("Thug", name="gm"), "cannot be a name"),
        (lambda g: g.add("Thug", name="a\nb"), "cannot be a name"),
        (lambda g: g.add({"kind": "Hero", "might": 9}), "`might`"),
        (lambda g: g.entity(3), "by name"),
        (lambda g: g.entity("Ada")["grt"], "Did you mean `grit`"),
        (lambda g: g.entity("Ada")[0], "by name"),
        (lambda g: g.correct("Ada", "guard", 1), "worked out from other fields"),
        (lambda g: g.correct("Ada", "grit", "lots"), "`grit` must be a whole number"),
        (lambda g: g.end("rund"), "Did you mean `round`"),
        (lambda g: g.run(7), "a statement is a text"),
        (lambda g: g.run("Thug.grit += 1"), "Add `Thug` first"),
        (lambda g: g.odds("check"), "`actor` of `check` needs a value"),
        (lambda g: g.dice("43").__enter__(), "whole numbers"),
        (lambda g: g.answer(True), "no question is waiting"),
        (lambda g: g.log(), "log=True"),
    ],
)
def test_wrong_arguments_are_named(game, call, named):
    before = game.save()
    with pytest.raises(RulewrightError, match=named):
        call(game)
    assert game.save() == before


def test_abilities_corrections_and_periods(game):
    ada, brute = game.entities
    game.use(ada, "flare", target=brute)
    assert (brute["guard"], brute.has("dazzled")) == (6, True)
    game.end("round", of=ada)
    assert brute.has("dazzled")
    game.end("round")
    assert not brute.has("dazzled")
    with pytest.raises(Refused, match="does not have `flare`"):
        game.use(brute, "flare", target=ada)
    game.correct(brute, "health", -4)
    assert (brute["health"], brute.has("down")) == (0, True)
    with pytest.raises(Refused, match="at most 7 points"):
        game.correct(ada, "might", 5)
    game.correct(game.table, "doom", 2)
    assert game.table["doom"] == 2
    game.run("grant mend to Brute")
    game.start("turn", of=brute)
    assert brute["health"] == 1


def test_supplied_dice_must_be_possible_and_all_used(game):
    for faces, code in (([7, 1], "impossible-die"), ([6, 6, 6], "unused-dice")):
        with pytest.raises(RulewrightError) as raised, game.dice(faces):
            game.do("check", actor="Ada", trait="might")
        assert raised.value.code == code
    missed_check(game)
    with pytest.raises(RulewrightError, match="cannot show 9"), game.dice([9, 1]):
        game.answer(True)
    with game.dice([3, 3]):
        assert game.answer(True).value == "partial"


def test_undo_goes_back_ten_steps_and_survives_a_restore(lantern, game):
    for number in range(1, 13):
        game.correct("Brute", "health", number % 6)
    game = lantern.restore(game.save())
    for number in range(11, 1, -1):
        game.undo()
        assert game.entity("Brute")["health"] == number % 6
    with pytest.raises(RulewrightError, match="nothing to undo"):
        game.undo()


def test_undo_drops_a_waiting_action_or_a_newcomer(game):
    thug = game.add("Thug")
    game.do("train", hero=thug)
    game.undo()
    assert (game.question, thug["grit"]) == (None, 1)
    game.undo()
    game.add("Brute")
    assert not thug.in_play
    with pytest.raises(RulewrightError, match="nobody in this game is called `Thug`"):
        game.do("train", hero=thug)


@pytest.mark.parametrize(
    ("name", "spelling"),
    [
        ("Thug 2", "Thug_2"),
        ("Zoé d'Arc", "Zoé_d_Arc"),
        ("d6", "_d6"),
        ("if", "_if"),
        ("7", "_7"),
        ("check", "check_"),
        ("might", "might_"),
    ],
)
def test_any_name_can_be_typed(game, name, spelling):
    entity = game.add("Thug", name=name)
    assert entity.spelling == spelling
    game.run(f"{spelling}.grit += 1")
    assert entity["grit"] == 2
    assert game.run(f"check({spelling}, might)").value in ("miss", "partial", "success")
    game.remove(entity)
    assert not entity.in_play
    assert entity["grit"] == 2


def test_names_stay_apart(game):
    assert [game.add("Thug").name for _ in range(2)] == ["Thug", "Thug 2"]
    with pytest.raises(RulewrightError, match="already called `Thug 2`"):
        game.add("Brute", name="Thug 2")
    with pytest.raises(RulewrightError, match="Write `Thug_2`"):
        game.run("Thug 2.grit += 1")
    assert game.run("new Thug").value == game.entity("Thug 3")


def test_a_typed_statement_asks_questions_too(lantern, game):
    assert game.run("train(Ada)").question.options == ["might", "wits"]
    game = lantern.restore(game.save())
    game.answer("wits")
    assert game.entity("Ada")["wits"] == 4


def test_odds_start_from_the_game_as_it_stands(game):
    assert game.odds("check(Ada, might)").outcomes["miss"] == Fraction(1, 36)
    game.correct("Ada", "grit", 0)
    before = game.save()
    assert game.odds("check(Ada, might)").outcomes["miss"] == Fraction(1, 6)
    assert game.odds("check", actor="Ada", trait="might").outcomes["miss"] == Fraction(1, 6)
    assert game.odds("train", hero="Ada").refused == 1
    assert game.save() == before


def test_moves_say_why_not(game):
    game.run("wound(Brute, 6)")
    game.correct("Ada", "grit", 0)
    for _ in range(2):
        game.use("Ada", "flare", target="Brute")
    before = game.save()
    reasons = {move.name: move.reason for move in game.moves("Ada") if not move.allowed}
    assert reasons == {
        "train": "it costs 1, and Ada's grit is 0",
        "flare": "Ada has no use of `flare` left this scene",
    }
    assert "flare" not in [move.name for move in game.moves("Brute")]
    assert game.why_not("strike", attacker="Brute", target="Ada") == "Brute is down"
    assert game.why_not("strike", attacker="Ada", target="Brute") is None
    assert game.save() == before


def test_a_move_is_allowed_if_some_arguments_would_do():
    game = rulewright.loads("""
kind Hero:
  stat up = true
action hit(hero: Hero, target: Hero, force: int):
  require force > 0 else "Hit harder"
  require target != hero and target.up else "{target} is no target"
""").new_game()
    hero, first, second = (game.add("Hero") for _ in range(3))
    game.correct(first, "up", False)
    assert game.moves(hero) == [
        rulewright.Move("hit", None, "hero", ("target", "force"), True, None)
    ]
    game.correct(second, "up", False)
    assert game.moves(hero)[0].reason == "Hero 2 is no target"


def test_a_view_has_bounds_conditions_and_uses(game):
    game.use("Ada", "flare", target="Brute")
    ada, brute = game.view()["entities"]
    assert [ada["fields"]["grit"][key] for key in ("minimum", "value", "maximum")] == [0, 1, 3]
    assert (brute["fields"]["guard"]["value"], brute["fields"]["guard"]["unmodified"]) == (6, 8)
    held = {ability["name"]: ability for ability in ada["abilities"] + brute["abilities"]}
    assert held["flare"]["uses"] == {"left": 1, "maximum": 2, "per": "scene"}
    assert held["dazzled"]["until"] == ["end of round"]


def test_a_sheet_goes_from_one_game_to_another(lantern, game):
    game.correct("Ada", "health", 2)
    copy = lantern.new_game().add(game.entity("Ada").sheet())
    assert (copy.name, copy["health"], copy.has("flare")) == ("Ada", 2, True)


def test_an_action_is_told_without_its_defaults(game):
    told = [game.do("check", actor="Brute", trait="wits", edge=edge).events[0] for edge in (0, 1)]
    assert [event.text for event in told] == ["check(Brute, wits)", "check(Brute, wits, edge = 1)"]
    assert told[0].data["arguments"] == {"actor": "Brute", "trait": "wits", "edge": 0}


def test_finishing_is_answering_each_question_with_its_default(lantern):
    first, second = (lantern.new_game(seed=3, log=True) for _ in range(2))
    for game in (first, second):
        game.correct(game.add("Ada"), "grit", 3)
        game.run("repeat 2 times: train(Ada)")
    events = first.answer("might").events + first.answer("might").events
    assert second.finish().events == events
    assert second.save() == first.save()
