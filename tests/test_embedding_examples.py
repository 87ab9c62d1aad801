import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import rulewright

FOLDER = Path(__file__).parent.parent / "examples"


def output(*command, typed="", **environment):
    done = subprocess.run(
        [str(word) for word in command],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=60,
        env={**os.environ, "PYTHONIOENCODING": "utf-8", **environment},
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def seed_that_misses(lantern):
    for seed in range(100):
        game = lantern.new_game(seed=seed)
        if game.do("check", actor=game.add("Ada"), trait="might").question:
            return seed
    raise AssertionError


def test_the_bot_asks_the_right_player_and_survives_a_restart(examples, lantern, tmp_path):
    script = (FOLDER / "table_bot.py", examples / "lantern.rules", tmp_path / "games.db")
    bot = (sys.executable, *script, seed_that_misses(lantern))
    first = "den bob: join Brute\nden ann: join Ada\nden ann: check trait=might actor=Brute\n"
    said = output(*bot, typed=first)
    assert "[den] check(Ada, might)" in said
    assert said[-1] == "[den, to ann] Ada: Use second_wind? (one of true, false)"
    later = [
        "inn ann: join Thug",
        "den bob: answer yes",
        "den ann: answer perhaps",
        'den ann: answer "yes',
        "den ann: answer yes",
        "den ann: moves",
        "den bob: undo",
        "den ann: sheet",
    ]
    said = output(*bot, typed="\n".join(later))
    assert said[0] == "[inn] Thug joins"
    assert "[den, to bob] That question is not for you." in said
    assert any("'perhaps' is not an answer" in line for line in said)
    assert "[den] Ada's grit: 1 -> 0" in said
    assert "[den, to ann] train: it costs 1, and Ada's grit is 0" in said
    assert "[den, to ann] grit: 1" in said


def test_the_bot_whispers_secrets(tmp_path):
    rules = tmp_path / "spies.rules"
    rules.write_text(
        "kind Spy:\n  secret stat code = 0\naction note(spy: Spy, code: int):\n  spy.code = code\n"
    )
    typed = "c gm: join Spy\nc ann: join Spy\nc bob: join Spy\nc ann: note code=4711\n"
    said = output(sys.executable, FOLDER / "table_bot.py", rules, tmp_path / "db", typed=typed)
    assert "[c] note(Spy 2, ?)" in said
    assert {line.partition("]")[0] for line in said if "4711" in line} == {
        "[c, to gm",
        "[c, to ann",
    }


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node")
def test_the_node_script_plays_the_round_that_python_does():
    rules = rulewright.load("jdr-express")
    for seed in map(str, range(100)):
        game = rules.new_game(seed=seed)
        order = game.do("initiative", fighters=[game.add("Assassin"), game.add("Capitaine")]).value
        result = game.do("attack", attacker=order[0], target=order[1])
        if result.question:
            break
    while result.question:
        result = game.answer(result.question.default)
    command = shutil.which("rulewright", path=Path(sys.executable).parent) or "rulewright"
    said = output("node", FOLDER / "round.mjs", seed, RULEWRIGHT=command)
    assert f"{order[0]} attacks {order[1]}: {result.value}" in said
    assert any(" answers " in line for line in said)
    assert said[-1].startswith("Capitaine ends the round with Defence")
