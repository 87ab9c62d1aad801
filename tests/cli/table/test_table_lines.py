import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright.cli.table.commands import COMMANDS
from rulewright.cli.table.console import Console
from rulewright.cli.table.lines import run_line
from rulewright.cli.table.sheets import gauge

MANUAL = (Path(__file__).parents[3] / "docs" / "play.md").read_text(encoding="utf-8")


def test_the_manuals_transcript_is_what_happens(play, examples):
    transcript = re.search(r"```text\n(.*?)```", MANUAL, re.S)[1].splitlines()
    typed = [line[2:] for line in transcript if line[:2] in ("> ", "? ")]
    shown = [line for line in transcript if line[:2] not in ("> ", "? ")]
    run = play(examples / "lantern.rules", *typed)
    assert (run.code, run.err, run.out.splitlines()) == (0, "", shown)


def test_the_manuals_lines_all_work(play, examples, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    cells = re.findall(r"^\| (`.*?) \|", MANUAL, re.M)
    lines = [line for cell in cells for line in re.findall("`(.*?)`", cell)]
    assert {line.split()[0] for line in lines} >= COMMANDS.keys() - {"help", "defaults"}
    piped = [line for line in lines if line.split()[0] not in ("trace", "give", "lift")]
    for flags, typed in (["--account"], lines), ([], piped):
        (tmp_path / "game.json").unlink(missing_ok=True)
        asking = {"advice": ("ada.grit = 1", "dice 1 1", "check ada might")}
        asked = {line: asking.get(line.split()[0], ()) for line in typed}
        script = (each for line in typed for each in (*asked[line], line, "defaults"))
        run = play(examples / "lantern.rules", "add ada brute", *script, flags=flags)
        assert (run.code, run.err) == (0, "")


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("hurt eloise 3", "Eloise's health: 40 -> 37"),
        ("ÉLOÏSE blesser 3", "40 -> 37"),
        ("Blesser(éloïse, 3)", "40 -> 37"),
        ("hurt (eloise, AMOUNT = 3)", "40 -> 37"),
        ("hurt eloise twice", "40 -> 38"),
        ("hurt eloise twice=oui amount=4", "40 -> 32"),
        ("hurt eloise waiter.health", "40 -> 10"),
        ("hurt eloise 2d1", "40 -> 38"),
        ("hurt waiter 2 5", "Waiter 2's health: 30 -> 25"),
        ("hurt waiter, 2", "Waiter's health: 30 -> 28"),
        ("hurt waiter -2", "Waiter's health: 30 -> 32"),
        ("hurt garçon de café 2 5", "Waiter 2's health: 30 -> 25"),
        ("waiter 2.points de vie -= 4", "Waiter 2's health: 30 -> 26"),
        ("eloise health += 1", "40 -> 41"),
        ("eloise.mood = colere", "calm -> cross"),
        ("eloise s’emouvoir COLERE", "calm -> cross"),
        ("brawl eloise waiter vs waiter 2", "\n21\n"),
        ("brawl [eloise] [waiter, waiter 2]", "\n12\n"),
        ("brawl eloise waiter", "\n11\n"),
        ('shout eloise a {b} "c" \\ d, e', "  a {b} c \\ d, e\n"),
        ('introduce "Old Jo" a fence', "Old Jo is a fence"),
        ("introduce Old Jo, a fence", "Old Jo is a fence"),
        ("show eloise 5", "\n5\n"),
        ("show eloise 3 epees", "Card(3, swords)"),
        ("end tour de jeu of éloïse", "Eloise's turn ends"),
        ("End SCÈNE", "the scene ends"),
        ("add invite as Jean-Luc le Brave\nhurt jean-luc", "Jean-Luc le Brave's health: 50 -> 49"),
        ("add card(1, coupes) to eloise.hand", "Card(1, cups)]"),
        ("remove waiter 2", "Waiter 2 leaves"),
        ("2D1 + 1", "\n3\n"),
        ("help points de vie", "0..50"),
        ("help colere", "calm (Sérénité)"),
        ("can eloise blesser", "\nyes\n"),
        ("help blesser", "hurt TARGET [...]"),
    ],
)
def test_ways_to_type_a_move(cafe, line, shown):
    run = cafe(line)
    assert (run.code, run.err) == (0, "")
    assert shown in run.out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("saluer eloise", "`saluer` could mean `greet` or `bow`"),
        ("saluer(eloise)", "`saluer` could mean `greet` or `bow`"),
        ("show eloise 3", "`3` could mean `3 cups` or `3 swords`"),
        ("add guest as zoé\nadd guest as Zoe\nhurt ZOE", "`ZOE` could mean `zoé` or `Zoe`"),
        ("brawl eloise waiter waiter 2", "where `ours` ends and `theirs` begins"),
        ("introduce Old Jo fence", 'Put each in "quotes"'),
        ("feel eloise", "give one of calm, cross, help"),
        ("feel eloise glad", "`glad` cannot be the `mood` of `feel`"),
        ("greet eloise now", "`greet` has no use for `now`"),
        ("remove eloise\nhurt eloise", "Type `add eloise` first"),
        ("hrt eloise", "Did you mean `hurt`?"),
        ("eloise gret", "Did you mean `greet`?"),
        ("eloise health 3", "`eloise health += 3`"),
        ("add nobody", "no preset or kind called `nobody`"),
        ("end week", "no period called `week`"),
        ("dice 2d6", "not a list of faces"),
        ("odds greet eloise", "gives no result"),
        ("/hurt", "no command called `hurt`"),
    ],
)
def test_a_line_that_fails_says_why(cafe, line, message):
    run = cafe(line)
    assert run.code == 1
    assert message in run.err


def test_an_action_and_a_command_of_one_name_are_both_in_reach(cafe, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    run = cafe("save eloise", "save(waiter)", "undo", "/undo", "save a.json", "/save b.json")
    assert run.code == 0
    for shown in ("\n40\n", "\n30\n", "\nthe action\n", "Took back `undo`"):
        assert shown in run.out
    assert cafe("save elose").code == 1
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.json", "b.json", "cafe.rules"]


@pytest.mark.parametrize(
    ("action", "answer", "result"),
    [
        ("ponder", "", "cross (Colère)"),
        ("ponder", "1", "calm (Sérénité)"),
        ("ponder", "SERENITE", "calm (Sérénité)"),
        ("ponder", "help", "help (Aide)"),
        ("ponder", "/help\nsheet eloise\ncalm", "calm (Sérénité)"),
        ("order", "1", "1"),
        ("order", "7", "7"),
        ("deal", "1 3", "8"),
        ("deal", "5 swords, cups", "8"),
        ("deal", "none", "0"),
        ("chat waiter", "5\ndefaults", "11"),
        ("chat waiter", "defaults eloise\n9\n", "15"),
    ],
)
def test_answers(cafe, action, answer, result):
    run = cafe(f"eloise {action}", answer)
    assert (run.code, run.err, run.out.splitlines()[-1]) == (0, "", result)


@pytest.mark.parametrize(("action", "wrong"), [("order", "3"), ("ponder", "4"), ("deal", "1 1")])
def test_a_wrong_answer_leaves_the_question_open(cafe, action, wrong):
    run = cafe(f"{action} eloise", wrong, "1")
    assert run.code == 1
    assert run.err.count("error") == 1
    assert f"line 3: error: `{wrong}` is not an answer" in run.err
    assert "Eloise answers" in run.out


def test_a_question_left_unanswered_fails(cafe):
    run = cafe("ponder eloise")
    assert run.code == 1
    assert 'before "How?" was answered' in run.err


def test_real_dice_outlast_a_slip_and_serve_an_answer(ada):
    run = ada("dice 1 1", "check ada mihgt", "check ada might", "dice 6 5", "y")
    assert "2d6 [1, 1] + 2" in run.out
    assert "2d6 [6, 5] + 2" in run.out


@pytest.mark.parametrize("faces", ["7 1", "4 3 2"])
def test_wrong_dice_do_nothing_and_are_put_away(ada, faces):
    run = ada(f"dice {faces}", "strike ada brute", "undo")
    assert "put away" in run.err
    assert "Took back `add Brute`" in run.out


def test_looking_is_not_a_step(ada):
    run = ada("ada.grit += 1", "ada grit", "odds strike ada brute", "can ada", "undo", "ada.grit")
    assert run.out.endswith("Took back `ada.grit += 1`.\n1\n")


def test_odds_start_from_the_game_as_it_stands(ada):
    run = ada("ada flare brute", "odds strike ada brute")
    assert "mean 2.0833" in run.out  # 2d6 - 4: 3 for 21 throws in 36, and 1 for 12.


def test_can_gives_reasons(ada):
    run = ada("wound brute 6", "can brute", "can strike brute ada", "can ada strike brute")
    assert re.search(r"Brute cannot\n  strike +Brute is down", run.out)
    assert run.out.endswith("no: Brute is down\nyes\n")


@pytest.mark.parametrize(("value", "full"), [(0, 0), (1, 1), (50, 10), (99, 19), (100, 20)])
def test_a_long_gauge_is_empty_or_full_only_if_its_track_is(value, full):
    assert gauge(value, 0, 100) == "■" * full + "□" * (20 - full)


def test_a_pipe_takes_comments_a_mark_and_bad_bytes(cli, examples):
    data = b'\xef\xbb\xbfadd ada\r\n# a note\n\n\xff\nsay "\x1b[2J"\n\x1b[2J\nquit\nadd brute\n'
    run = cli("play", examples / "lantern.rules", stdin=data)
    assert run.code == 1
    assert "line 4: error: this line is not UTF-8" in run.err
    assert "Ada joins" in run.out
    assert "Brute" not in run.out
    assert "\x1b" not in run.out + run.err


@pytest.mark.parametrize(
    ("game", "scene"),
    [
        ("jdr-express", "add bretteuse coupe-jarret; combat bretteuse contre coupe-jarret"),
        ("tout-explose", "add rex nova; rex tirer une carte; action_scene rex et nova"),
        ("sharp", "add maud malfrat; conflit maud malfrat"),
        ("inter-bandes", "add amyl ogre; rencontre amyl vs ogre"),
        ("jdrh", "add mike zombie; fonder la ville mike; mike affronter zombie"),
    ],
)
def test_a_scene_of_each_bundled_game(play, game, scene):
    first = scene.split()[1]
    run = play(
        game, *scene.split("; "), "defaults", f"sheet {first}", f"can {first}", "sheet", "can"
    )
    assert (run.code, run.err) == (0, "")
    assert " answers " in run.out


WORDS = [*sorted(COMMANDS.keys() - {"save"}), "ada", "Brute", "thug", "check", "flare", "train"]
WORDS += ["might", "wound", "weather", "grit", "edge", "as", "to", "of", "none", "y", "1", "-2"]
WORDS += [*'()[],.=/"«»!?\\\0é²', "+=", "1/0", "d6", "new", "absorb(ada.strain, 2)", "gm"]


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(WORDS), max_size=5), max_size=6), st.sampled_from([" ", ""])
)
def test_a_line_that_fails_changes_nothing(lantern, lines, gap):
    console = Console(lantern.new_game(seed=1), lambda: lantern, None)
    assert run_line(console, "add ada brute")
    for words in lines:
        before = console.game.view("gm")
        if not run_line(console, " ".join(words[:2]) + " " + gap.join(words[2:])):
            assert before["waiting"] or console.game.view("gm") == before
