"""Measures Rulewright against its peers, and prints the table of docs/performance.md.

Run it with a Python that has Rulewright installed. It exits with 1 if a goal is missed, or if the
two sides of a case disagree.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import time
import venv
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

from cases import CASES, MEANS, chance

HERE = Path(__file__).resolve().parent
RELEASE = "dc02437"
#: Each has an environment of its own: d20 needs an old Lark, which would overwrite ours.
PEERS = {
    "icepool": "icepool==2.1.3",
    "d20": "d20==1.1.2",
    "storm": "stormpy==2.0.0",
    "release": f"git+{HERE.parent.as_uri()}@{RELEASE}",
}


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    answer: Any


def interpreter(environment, folder):
    if environment not in PEERS:
        return sys.executable
    home = folder / (RELEASE if environment == "release" else PEERS[environment].replace("==", "-"))
    python, ready = home / "bin" / "python", home / "installed"
    if not ready.exists():
        print(f"installing {PEERS[environment]} in {home}", file=sys.stderr)
        venv.create(home, clear=True, symlinks=True, with_pip=True)
        subprocess.run([python, "-I", "-m", "pip", "install", "-q", PEERS[environment]], check=True)
        ready.touch()
    return python


def run_once(side, folder):
    # Both sides keep their bytecode, as an installed package does, and outside the source tree.
    variables = {**os.environ, "PYTHONPYCACHEPREFIX": str(folder / "bytecode")}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)
    if side.environment in PEERS:
        variables.pop("PYTHONPATH", None)
    script = [HERE / "sides" / side.script] if side.script else []
    command = [interpreter(side.environment, folder), *script, *map(str, side.arguments)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, env=variables) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    if side.script:
        return Measurement(**json.loads(output))
    # The system's figure for a child's memory starts from that of this process, so it is no use.
    return Measurement(usage.ru_utime + usage.ru_stime, 0, None)


def measure(case, runs, folder):
    """The best run of each side. They take turns, so that a busy spell falls on both."""
    found = {side: [] for side in (case.ours, case.peer) if side}
    for _ in range(runs):
        for side, so_far in found.items():
            if sum(run.seconds for run in so_far) < case.enough_seconds:
                so_far.append(run_once(side, folder))
    return [min(so_far, key=lambda run: run.seconds) for so_far in found.values()]


def rounded(number):
    return f"{number:,.0f}" if number >= 100 else f"{number:#.3g}".rstrip(".")


def duration(seconds):
    return f"{rounded(seconds)} s" if seconds >= 1 else f"{rounded(seconds * 1000)} ms"


def judge(case, ours, peer=None):
    """The case's cells in the table, and whether it meets its goal."""
    if case.most_bytes:
        size, goal = f"{ours.answer / 1e6:.2f} MB", f"at most {case.most_bytes / 1e6:g} MB"
        return [case.work, size, "", "", goal, ""], ours.answer <= case.most_bytes
    if peer is None and not ours.megabytes:
        return [case.work, duration(ours.seconds), "", "", "none", ""], True
    met = ours.megabytes <= case.megabytes
    if case.chance and abs(chance(ours.answer, "1") - case.chance) > 1e-10:
        return [case.work, "", "", "**the answer is wrong**", "", ""], False
    if peer is None:
        against, ratio, goal, memory = "", "", f"{case.megabytes} MB", f"{ours.megabytes:.0f}"
    else:
        against = f"{case.peer.title}: {duration(peer.seconds)}"
        memory = f"{ours.megabytes:.0f} / {peer.megabytes:.0f}" if ours.megabytes else ""
        faster = peer.seconds / ours.seconds
        if case.times_faster:
            ratio, goal = f"{rounded(faster)}x as fast", f"{case.times_faster:g}x"
            met &= faster >= case.times_faster
        elif case.times_as_long:
            ratio, goal = f"{rounded(1 / faster)}x the time", f"at most {case.times_as_long:g}x"
            met &= 1 / faster <= case.times_as_long or ours.seconds <= case.free_seconds
            goal += f", or {case.free_seconds * 1000:g} ms" if case.free_seconds else ""
        elif case.peer_only_checks:
            ratio, goal = "they agree", f"{case.megabytes} MB"
        else:
            as_long = f"{rounded(1 / faster)}x the time"
            ratio, goal = f"{rounded(faster)}x as fast" if faster >= 1 else as_long, "none"
        if case.agree and not case.agree(ours.answer, peer.answer):
            ratio, met = "**the answers differ**", False
    return [case.work, duration(ours.seconds), against, ratio, goal, memory], met


def judge_mean(mean, pairs):
    ratios = [peer / ours for ours, peer in pairs if peer > mean.least_seconds]
    faster = geometric_mean(ratios)
    cells = [f"{mean.work} ({len(ratios)})", "", "", f"{rounded(faster)}x as fast"]
    return [*cells, f"{mean.times_faster:g}x", ""], faster >= mean.times_faster


def print_row(cells, met=True):
    if not met:
        cells[4] += ", **missed**"
    print(f"| {' | '.join(cells)} |", flush=True)


def parse_arguments():
    groups = dict.fromkeys(case.group for case in CASES if case.group)
    names = [*groups, *(case.name for case in CASES)]
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CASE", help=f"any of: {' '.join(names)}")
    parser.add_argument("--runs", type=int, default=7, help="take the best of this many (7)")
    parser.add_argument(
        "--peers",
        type=Path,
        default=cache / "rulewright-benchmarks",
        metavar="FOLDER",
        help="where the peers are installed (%(default)s)",
    )
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in names]:
        parser.error(f"there is no case {unknown[0]}; choose from: {' '.join(names)}")
    if arguments.runs < 1:
        parser.error("--runs must be 1 or more")
    return arguments


def main():
    arguments = parse_arguments()
    folder = arguments.peers.resolve()
    chosen = [
        case
        for case in CASES
        if {case.name, case.group} & {*arguments.names} or not arguments.names
    ]
    for environment in {case.peer.environment for case in chosen if case.peer}:
        interpreter(environment, folder)
    print(f"Python {platform.python_version()}, {platform.machine()}, {time.strftime('%F')}\n")
    print_row(["Work", "Rulewright", "Peer", "Ratio", "Goal", "Peak MB, ours / peer"])
    print("|---" * 6 + "|")
    verdicts, timed = [], {group: [] for group in MEANS}
    for case in chosen:
        try:
            measured = measure(case, arguments.runs, folder)
            cells, met = judge(case, *measured)
            timed.get(case.group, []).append([side.seconds for side in measured])
        except subprocess.CalledProcessError:
            cells, met = [case.work, "", "", "**it failed**", "", ""], False
        print_row(cells, met)
        verdicts.append(met)
        # A mean stands only when its whole group has been measured.
        if case.group in MEANS and len(timed[case.group]) == sum(
            c.group == case.group for c in CASES
        ):
            cells, met = judge_mean(MEANS[case.group], timed[case.group])
            print_row(cells, met)
            verdicts.append(met)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
