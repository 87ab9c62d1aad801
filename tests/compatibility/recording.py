"""A recording is a line of JSON for each case: a probe, its arguments and the release's result."""

import json
import lzma
import traceback
import zipfile
from contextlib import chdir, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from compatibility import probes, surface
from compatibility.differences import Difference, changes

SAMPLE = Path(__file__).with_name("sample")
RULE_FILES = "rule-files.zip"
PARTS = ("surface", "rulesets", "queries", "commands", "games", "saves", "sheets", "bundled")


@contextmanager
def among_rule_files(folder):
    """Works in a fresh copy of the release's rule files, so that every path is a relative one."""
    with TemporaryDirectory() as scratch, chdir(scratch):
        with zipfile.ZipFile(folder / RULE_FILES) as archive:
            archive.extractall()
        yield


def observe(case):
    probe = getattr(
        surface if case["probe"] in ("public_name", "schema") else probes, case["probe"]
    )
    return json.loads(json.dumps(probes.attempt(probe, **case["given"])))


def read(folder, part):
    (path,) = folder.glob(f"{part}.jsonl*")
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def line_of(case):
    return json.dumps(case, ensure_ascii=False, separators=(",", ":")) + "\n"


def differences_in(folder, part):
    """Runs a recording's cases on the code at hand. Gives their number, and the differences."""
    count, found = 0, []
    with among_rule_files(folder):
        for case in read(folder, part):
            count += 1
            try:
                today = observe(case)
            except Exception as error:
                place = traceback.extract_tb(error.__traceback__)[-1]
                crash = f"{error!r} at {Path(place.filename).name}:{place.lineno}"
                found.append(Difference(case["name"], "(crash)", "(a result)", crash))
            else:
                found += [Difference(case["name"], *c) for c in changes(case["result"], today)]
    return count, found
