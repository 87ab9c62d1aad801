"""The wheel holds all that a ruleset needs, under one import name."""

import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parent.parent


def test_the_wheel_runs_a_bundled_game_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    with zipfile.ZipFile(wheel) as archive:
        names = archive.namelist()
        archive.extractall(tmp_path / "site")
    assert {name.split("/")[0] for name in names if ".dist-info/" not in name} == {"rulewright"}
    assert "rulewright/py.typed" in names
    assert any(name.startswith("rulewright/_data/schemas/") for name in names)
    catalogues = [*ROOT.glob("rulesets/**/*.po"), *ROOT.glob("interpreter/**/*.po")]
    shipped = [name.rpartition("/")[2] for name in names if name.endswith(".po")]
    assert sorted(shipped) == sorted(path.name for path in catalogues) != []
    program = (
        "import rulewright, rulewright.resources as resources;"
        "assert '_data' in resources.GRAMMAR.parts;"
        "odds = rulewright.load('jdr-express').odds('attack(Assassin, Capitaine)');"
        "print(sum(odds.outcomes.values()))"
    )
    run = subprocess.run(
        [sys.executable, "-c", program], cwd=tmp_path / "site", capture_output=True, text=True
    )
    assert (run.stdout, run.stderr) == ("1\n", "")
