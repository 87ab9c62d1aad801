"""The account of play: what it makes of rolls, authors' wording, and secrets."""

import re
from random import Random

import pytest
from pydantic import TypeAdapter

import rulewright
from api.playing import GAMES, Player
from api.test_generated_secrets import Writer
from rulewright.models.account import Line

BASE = """
periods round
kind Hero:
  stat might "Might" = 2
  stat guard "Guard" = 7
  secret stat code "Code" = 5
  track health "Health": 0..9 = 9
  stat steps_taken: int = 0, resets each round
preset Ada is Hero
preset Bob "Big Bob" is Hero
bands Blow:
  -1 or less: miss "Miss"
  0 or more: hit "Hit"
bands Move:
  6 or less: weak "Weak"
  7 or more: strong "Strong"
enum Stance: low "Crouched", high "Upright"
action throw(actor: Hero) -> int:
  return roll 2d6 + actor.might
"""


def started(text, **options):
    game = rulewright.loads(BASE + text, **options).new_game(seed=1)
    game.add("Ada"), game.add("Bob")
    return game


def played(game, statement, *dice):
    with game.dice(dice):
        return game.run(statement)


def texts(result):
    return [line.text for line in result.account]


@pytest.mark.parametrize(
    ("returns", "value", "told"),
    [
        ("bool", "throw(a) >= b.guard", "+ 2 = 9 against Guard 7, success"),
        ("bool", "b.guard + 3 <= throw(a) + 1", "+ 3 = 10 against 10, success"),
        ("bool", "throw(a) - b.guard >= 0", "+ 2 = 9 against Guard 7, success"),
        ("bool", "roll 2d6 <= a.might", "= 7 against Might 2 or less, failure"),
        ("Blow", "Blow(throw(a) - b.guard)", "+ 2 = 9 against Guard 7, Hit"),
        ("Blow", "Blow(roll 2d6 + a.might - b.guard)", "+ 2 = 9 against Guard 7, Hit"),
        ("Move", "Move(roll 2d6 - a.might)", "- 2 = 5, Weak"),
        ("Stance", "high if throw(a) > 9 else low", "+ 2 = 9 against 9, Crouched"),
    ],
)
def test_labels_alone_give_the_target_and_the_outcome(returns, value, told):
    game = started(f"action try_it(a: Hero, b: Hero) -> {returns}:\n  return {value}")
    said = texts(played(game, "try_it(Ada, Bob)", 3, 4))
    assert said == [f"Ada — try it (Big Bob): 2d6 [3, 4] {told}"]


def test_a_contest_a_second_roll_and_a_reroll():
    game = started("""
action duel(a: Hero, b: Hero) -> bool:
  return (roll d6 + a.might) > (roll d6 + b.might)
action stab(a: Hero, b: Hero):
  if roll d8 >= b.guard:
    let damage = roll d4
    b.health -= damage
action spot(a: Hero) -> bool:
  return roll d8 >= a.guard
rule again:
  trigger after spot when not result
  effect:
    redo
""")
    assert texts(played(game, "duel(Ada, Bob)", 4, 1)) == [
        "Ada — duel (Big Bob): d6 [4] + 2 = 6 against 3, success",
        "Big Bob — duel: d6 [1] + 2 = 3",
    ]
    assert texts(played(game, "stab(Ada, Bob)", 7, 1))[:2] == [
        "Ada — stab (Big Bob): d8 [7] against Guard 7, reached",
        "Ada — damage: d4 [1]",
    ]
    first, *_, last = texts(played(game, "spot(Ada)", 1, 8))
    assert (first.split(", ")[-1], last.split(", ")[-1]) == ("not reached", "success")


def test_symbol_dice_go_by_their_labels():
    game = started("""
enum Mark: crit "Critical hit", evade
dice Combat of Mark:
  red "Attack die": blank, crit
action fire(a: Hero) -> bool:
  return count(roll 2 * red, crit) > 0
""")
    (text,) = texts(played(game, "fire(Ada)", "crit", "blank"))
    assert text.endswith("Attack die [Critical hit, blank] = 1 Critical hit, success")


def test_a_line_has_its_parts_in_french():
    rules = rulewright.load("jdr-express", language="fr")
    game = rules.new_game()
    knight, captain = game.add("Knight"), game.add("Capitaine")
    with game.dice([4, 5]):
        result = game.do("attack", attacker=knight, target=captain)
    line = result.account[0]
    assert line.text.endswith(" : 2d6 [4, 5] + 5 = 14 contre Défense 11, Blessure Grave")
    assert (line.who.name, line.who.label, line.move.name) == ("Knight", "Chevalier", "attack")
    assert (line.dice.faces, line.target.value, line.outcome.value) == ([4, 5], 11, "grave")
    assert result.to_json(account=True)["question"]["labels"] == ["Mental", "Physique", "Social"]
    assert "account" not in result.to_json()


def test_inner_steps_and_bookkeeping_are_left_out_but_not_their_rolls_and_changes():
    game = started("""
internal action hurt(target: Hero):
  let damage "Damage" = roll d4
  target.health -= damage
action strike "Strike" (a: Hero, b: Hero, stance: Stance):
  a.steps_taken += 1
  say "{a} is {stance}"
  hurt(b)
""")
    assert texts(played(game, "strike(Ada, Bob, low)", 3)) == [
        "Ada — Strike (Big Bob, Crouched)",
        "Ada is Crouched",
        "Big Bob — Damage: d4 [3]",
        "Big Bob: Health 9 → 6",
    ]
    assert texts(game.end("round")) == ["The round ends"]
    assert texts(game.correct("Ada", "steps_taken", 2)) == ["Ada: steps taken 0 → 2"]


def test_what_a_question_holds_up_is_told_after_the_answer():
    game = started("""
action leap(a: Hero) -> bool:
  shown as "{a} lands" when result
  shown as "{a} leaps"
  let total = throw(a)
  let extra = choose from [0, 1] by a "Push?"
  return total + extra >= 10
""")
    assert texts(played(game, "leap(Ada)", 3, 4)) == ["Ada leaps: 2d6 [3, 4] + 2 = 9"]
    game = game.ruleset.restore(game.save())
    assert game.latest.account == []
    assert texts(game.answer(1)) == ["Ada lands: 2d6 [3, 4] + 3 = 10 against 10"]


def test_triggers_conditions_and_functions_are_worded():
    game = started("""
function wind() -> int:
  shown as "The wind"
  return roll d6
action gust(a: Hero):
  shown as "{a} waits {1 / (a.might - 2)}"
  grant chilled(wind()) to a
condition chilled(level: int) for Hero:
  shown as "{self} shivers ({level})"
  trigger before gust when a == self
  shown as "{self} is too cold"
  effect:
    cancel
""")
    assert texts(played(game, "gust(Ada)", 4)) == [
        "Ada — gust, The wind: d6 [4]",
        "Ada shivers (4)",
    ]
    assert texts(game.run("gust(Ada)"))[1] == "Ada is too cold"


def test_wording_is_translated(tmp_path):
    action = 'action wave(a: Hero, b: Hero):\n  shown as "{a} greets {b}"\n  say "ho"\n'
    (tmp_path / "game.rules").write_text(BASE + action, "utf-8")
    entry = 'msgid "{a} greets {b}"\nmsgstr "{b} reçoit le salut de {a}"\n'
    (tmp_path / "game.fr.po").write_text(entry, "utf-8")
    rules = rulewright.load(tmp_path / "game.rules", language="fr")
    assert texts(rules.roll("wave(Ada, Bob)"))[2] == "Big Bob reçoit le salut de Ada"


def test_a_record_that_shows_itself_comes_to_an_end():
    game = started('record Loop:\n  n: int\n  shown as "{Loop(n + 1)} {Loop(n + 2)}"')
    assert texts(game.run("Loop(1)")) == ["Loop(2) Loop(3)"]


@pytest.mark.parametrize(
    "body",
    [
        "return throw(a) >= b.code",
        "return throw(a) >= (4 if b.code > 3 else 6)",
        "return throw(a) + b.code >= 4",
        "shown against b.code\n  return throw(a) mod 2 == 0",
        'shown as "{a} guesses {b.code}"\n  return throw(a) mod 2 == 0',
        'shown as "{a} is close" when b.code > 3\n  return throw(a) mod 2 == 0',
        "let n = throw(a)\n  secretly to b:\n    if n > 4:\n      b.code += 1\n  return true",
    ],
)
def test_what_rests_on_a_secret_is_only_for_its_owner(body):
    game = started(f"action guess(a: Hero, b: Hero) -> bool:\n  {body}")
    result = played(game, "guess(Ada, Bob)", 3, 4)
    assert result.seen_by("Bob").account == result.seen_by("gm").account == result.account
    assert result.seen_by("Ada").account != result.account
    assert not any("against" in text or "close" in text for text in texts(result.seen_by("Ada")))
    assert not any("guesses" in text for text in texts(result.seen_by()))


@pytest.mark.parametrize("seed", range(8))
def test_games_that_differ_in_a_secret_have_one_account(seed):
    wording = '  shown as "{who.code}"\n  shown as "{who} {n}" against n\n'
    text = re.sub(r"(?m)^action act[01]\(.*\n", lambda m: m[0] + wording, Writer(seed).ruleset())
    rules = rulewright.loads(text)

    def accounts(code, hand):
        random, game, seen = Random(seed), rules.new_game(seed=1), []
        for name in ("Ann", "Bob", "Eve"):
            game.add({"name": name, "kind": "Spy", "has": [f"knack{random.randrange(3)}"]})
        game.correct("Ann", "code", code), game.correct("Ann", "hand", hand)
        for action in ("lead", "act2", "act0", "act1"):
            result = game.do(action, who=random.choice(["Ann", "Bob"]), n=random.randrange(3))
            seen += result.seen_by("Bob", "Eve").account
            while game.question:
                seen += game.answer(1).seen_by("Bob", "Eve").account
        return seen

    assert accounts(1, []) == accounts(3, [4, 5]) != [], text


def test_wording_changes_nothing_else():
    action = "action strike(a: Hero, b: Hero) -> bool:\n{}  cost 1 from a.health\n"
    action += "  let total{} = throw(a)\n  return total >= b.guard\n"
    plain, worded = action.format("", ""), action.format('  shown as "{a} {total}"\n', ' "Blow"')

    def facts(text):
        game = started(text)
        result = game.run("strike(Ada, Bob)")
        assert result.account
        odds = game.odds("strike(Ada, Bob)").outcomes
        game.correct("Ada", "health", 0)
        return result.to_json(), game.save(), odds, game.why_not("strike", a="Ada", b="Bob")

    assert facts(plain) == facts(worded)


@pytest.mark.parametrize("name", GAMES)
def test_a_bundled_game_tells_each_roll_that_a_viewer_sees(name):
    game = rulewright.load(name).new_game(seed=2)
    player, lines = Player(game, 2), TypeAdapter(list[Line])
    for _ in range(14):
        try:
            player.step()(game)
        except rulewright.RulewrightError:
            continue
        for result in (game.latest, game.latest.seen_by()):
            account = lines.validate_python([line.to_json() for line in result.account])
            told = [line.dice.faces for line in account if line.dice]
            rolled = [event.data["faces"] for event in result.events if event.kind == "roll"]
            assert all(told.count(faces) >= rolled.count(faces) for faces in rolled)


@pytest.mark.parametrize(
    ("dice", "faces", "told"),
    [
        ("4d6kh2", (3, 6, 1, 4), "4d6 [(3), 6, (1), 4] = 10"),
        ("{d6, d6}kh1", (6, 3), "d6 [6], (d6 [3]) = 6"),
        ("d8 - {d6, 2d4dl1}kl1", (8, 3, 1, 4), "d8 [8] - {d6 [3], (2d4 [(1), 4])} = 5"),
    ],
)
def test_dropped_dice_need_no_modifier(dice, faces, told):
    game = started(f"action go(a: Hero):\n  a.might = roll {dice}\n")
    assert texts(played(game, "go(Ada)", *faces))[0] == f"Ada — go: {told}"


def test_a_bare_number_is_told_only_if_nothing_else_is():
    game = started(
        "action hurt(a: Hero) -> int:\n  a.health -= 2\n  return 2\n"
        "action peek(a: Hero) -> int:\n  return a.guard\n"
    )
    assert texts(played(game, "hurt(Ada)")) == ["Ada — hurt", "Ada: Health 9 → 7"]
    assert texts(played(game, "peek(Ada)"))[-1] == "Ada — peek: 7"


def test_a_face_that_a_rule_with_no_target_looks_at_is_no_target():
    game = started(
        "internal action burst(face: int) -> int:\n  shown against none\n"
        "  return face + (1 if face == 6 else 0)\n"
        "action go(a: Hero):\n  burst(roll d6)\n"
    )
    assert texts(played(game, "go(Ada)", 6)) == ["Ada — go: d6 [6]"]


def test_lists_are_kept_apart_and_an_empty_field_has_no_old_value():
    game = started("""
stat leader "Leader": Hero or none
action meet(ours: list of Hero, theirs: list of Hero):
  leader = first(ours)
""")
    assert texts(played(game, "meet([Ada, Bob], [Bob])")) == [
        "Meet (Ada and Big Bob / Big Bob)",
        "Leader → Ada",
    ]


def test_a_question_between_a_roll_and_its_end():
    game = started("""
record Try:
  total: int
function worth_it(total: int, goal: int) -> bool:
  shown against none
  return 0 >= goal - total
action lunge(a: Hero, b: Hero) -> bool:
  shown against parry.total
  let blow = roll d6
  let parry "Parry" = Try(roll d4)
  let is_safe = worth_it(blow, parry.total) and blow >= parry.total
  let boast = choose from [true, false] by a "Boast?" default is_safe
  let lands = blow > parry.total
  return boast
""")
    assert texts(played(game, "lunge(Ada, Bob)", 5, 2)) == [
        "Ada — lunge (Big Bob): d6 [5] against 2, reached",
        "Ada — Parry: d4 [2]",
    ]
    assert texts(game.answer(True)) == ["Ada — lunge: success"]


def test_symbol_dice_are_told_by_their_labels():
    game = started("""
enum Sign: hit "Sword", big_win
dice Pool of Sign:
  red_die "Red die": hit, hit + big_win
action swing(a: Hero):
  a.health -= count(roll 2 * red_die, hit)
""")
    assert texts(played(game, "swing(Ada)", "hit", "hit+big_win"))[0] == (
        "Ada — swing: 2 × Red die [Sword, Sword+big win] = 2 Sword, 1 big win"
    )


def test_an_account_does_not_depend_on_who_read_the_step_before():
    rules = rulewright.load("sharp")

    def accounts(*viewers):
        game = rules.new_game(seed=2)
        for name in ("Maud", "Ilan", "Thug"):
            game.add(name)
        game.run("conflict([Maud, Ilan, Thug])")
        result = game.finish()
        return [result.seen_by(viewer).account for viewer in viewers]

    whole, maud, ilan = accounts("gm", "Maud", "Ilan")
    assert whole != maud != ilan
    assert [maud, ilan] == accounts("Maud") + accounts("Ilan")
