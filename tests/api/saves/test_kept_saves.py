"""Saves from earlier releases, which every later one must open. Never write one of them again.

To add one for a new game or a new format, run this file from `tests/`:

    python -m api.saves.test_kept_saves
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import rulewright
from api.playing import GAMES, Player
from rulewright.api.saves import VERSION

KEPT = Path(__file__).parent / "kept"
TESTS = Path(__file__).parents[2]


def play(game, steps):
    """Gives what the players were told."""
    told = []
    for number in range(steps):
        try:
            Player(game, number).step()(game)
            told.append(game.latest.to_json())
        except rulewright.RulewrightError as error:
            told.append(error.message)
    return told


def test_every_bundled_game_has_a_save_in_this_format():
    assert set(GAMES) <= {path.stem for path in (KEPT / str(VERSION)).glob("*.json")}


@pytest.mark.parametrize(
    "path",
    [path for path in sorted(KEPT.glob("*/*.json")) if path.stem != "lantern"],
    ids=lambda path: f"{path.parent.name}/{path.stem}",
)
def test_a_kept_save_opens_whole_and_plays_on(path):
    text = path.read_text(encoding="utf-8")
    game = rulewright.load(path.stem).restore(text)
    kept, again = (json.loads(save)["position"]["entities"] for save in (text, game.save()))
    for old, new in zip(kept, again, strict=True):
        assert old["fields"].keys() <= new["fields"].keys()
        assert old.get("has", {}).keys() <= new.get("has", {}).keys()
        plain = {name: v for name, v in old["fields"].items() if isinstance(v, int | str)}
        assert plain.items() <= new["fields"].items()
    assert any(isinstance(told, dict) for told in play(game, 10))


def test_a_kept_question_and_its_log_go_on_as_they_did(lantern):
    game = lantern.restore((KEPT / "1" / "lantern.json").read_bytes())
    for table in (lantern.replay(game.log()), game):
        assert table.question.prompt == "Use second_wind?"
        rolls = [e.data["faces"] for e in table.answer(True).events if e.kind == "roll"]
        assert (rolls, table.run("draw omens").value) == ([[4, 5]], 4)
        assert table.entity("Brute").has("dazzled")


def test_another_process_goes_on_in_the_same_way():
    script = """
import json, sys, rulewright
from api.saves.test_kept_saves import play
game = rulewright.load(sys.argv[1]).restore(sys.stdin.read())
print(json.dumps([play(game, 30), game.save()]))
"""
    game = rulewright.load(GAMES[-1]).new_game(seed="épée")
    play(game, 20)
    save = game.save()
    expected = [play(game, 30), game.save()]
    for hash_seed in ("1", "2"):
        done = subprocess.run(
            [sys.executable, "-c", script, GAMES[-1]],
            input=save,
            capture_output=True,
            check=True,
            cwd=TESTS,
            env={**os.environ, "PYTHONHASHSEED": hash_seed},
            text=True,
        )
        assert json.loads(done.stdout) == expected


if __name__ == "__main__":
    for name in GAMES:
        if not (file := KEPT / str(VERSION) / f"{name}.json").exists():
            played = rulewright.load(name).new_game(seed=1)
            play(played, 120)
            # A question is tied to the wording of its rule, which may be improved.
            if played.question:
                played.undo()
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(played.save() + "\n", encoding="utf-8")
