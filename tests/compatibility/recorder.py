"""Chooses the cases and records their results. The release's Python runs this."""

import lzma
import sys
import time
from pathlib import Path

from compatibility import cases, game_cases
from compatibility.recording import PARTS, among_rule_files, line_of, observe

CASES = {
    "surface": cases.surface,
    "rulesets": cases.rulesets,
    "queries": cases.queries,
    "commands": cases.commands,
    "games": game_cases.games,
    "saves": game_cases.saves,
    "sheets": game_cases.sheets,
    "bundled": game_cases.bundled,
}


def record(folder):
    for part in PARTS:
        started, names = time.process_time(), set()
        path = folder / f"{part}.jsonl.xz"
        with among_rule_files(folder), lzma.open(path, "wt", preset=1, encoding="utf-8") as file:
            for case in CASES[part]():
                if case["name"] not in names:
                    names.add(case["name"])
                    file.write(line_of(case | {"result": observe(case)}))
        print(f"  {part}: {len(names)} cases ({time.process_time() - started:.0f} s)", flush=True)
    (folder / "reach.txt").write_text(game_cases.reach(), encoding="utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
