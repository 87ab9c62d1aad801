"""Compares the working tree with the release. See docs/compatibility.md."""

import argparse
import hashlib
import io
import json
import lzma
import os
import shutil
import subprocess
import sys
import time
import venv
import zipfile
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
sys.path[:1] = [str(ROOT / "interpreter"), str(ROOT / "tests")]

from compatibility import recording  # noqa: E402
from compatibility.differences import judge, read_accepted  # noqa: E402

RELEASE = "dc02437"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rulewright-releases"
SECRETS = HERE / "secrets.rules"
#: A part of the sample that is longer than this is compressed.
READABLE_BYTES = 70_000
CASES_SHOWN, PLACES_SHOWN = 10, 2


def release_files():
    archive = subprocess.check_output(["git", "archive", "--format=zip", RELEASE], cwd=ROOT)
    return zipfile.ZipFile(io.BytesIO(archive))


def without_our_code():
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def installed_release():
    """The Python of a virtual environment that holds the release."""
    folder = CACHE / RELEASE / f"python{sys.version_info.major}.{sys.version_info.minor}"
    python = folder / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (folder / "complete").exists():
        print(f"Installing {RELEASE} in {folder}", flush=True)
        with TemporaryDirectory() as source:
            release_files().extractall(source)
            venv.create(folder, clear=True, with_pip=True)
            install = [python, "-m", "pip", "install", "--quiet", source]
            subprocess.run(install, check=True, env=without_our_code())
        (folder / "complete").touch()
    return python


def recorded_release():
    """The folder of the release's recordings, which last until the recorder's code changes."""
    sources = sorted(set(HERE.glob("*.py")) - {HERE / "compare.py", *HERE.glob("test_*.py")})
    digest = hashlib.sha256(b"".join(map(Path.read_bytes, [*sources, SECRETS]))).hexdigest()
    folder = CACHE / RELEASE / f"recording-{digest[:12]}"
    if not folder.exists():
        python = installed_release()
        print(f"Recording {RELEASE}, which takes a few minutes, once", flush=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            fresh = Path(scratch) / "recording"
            fresh.mkdir()
            with (
                release_files() as release,
                zipfile.ZipFile(fresh / recording.RULE_FILES, "w") as kept,
            ):
                for name in release.namelist():
                    if name.endswith(".rules"):
                        kept.writestr(zipfile.ZipInfo(name), release.read(name), zipfile.ZIP_LZMA)
                kept.writestr(zipfile.ZipInfo(SECRETS.name), SECRETS.read_bytes())
            environment = without_our_code() | {"PYTHONPATH": str(ROOT / "tests")}
            record = [python, "-P", "-m", "compatibility.recorder", fresh]
            subprocess.run(record, check=True, env=environment)
            # Another run may have finished first.
            if not folder.exists():
                fresh.rename(folder)
    return folder


def write_sample(folder):
    shutil.rmtree(recording.SAMPLE, ignore_errors=True)
    recording.SAMPLE.mkdir()
    shutil.copy(folder / recording.RULE_FILES, recording.SAMPLE)
    for part in recording.PARTS:
        cases = (case for case in recording.read(folder, part) if case.pop("sample"))
        data = "".join(map(recording.line_of, cases)).encode()
        if len(data) > READABLE_BYTES:
            (recording.SAMPLE / f"{part}.jsonl.xz").write_bytes(lzma.compress(data))
        else:
            (recording.SAMPLE / f"{part}.jsonl").write_bytes(data)
    size = sum(path.stat().st_size for path in recording.SAMPLE.iterdir())
    print(f"Wrote {size // 1000} KB to {recording.SAMPLE}")


def compare(folder, part, accepted, everything):
    """Prints how a part went, and says whether it passed."""
    started = time.process_time()
    count, found = recording.differences_in(folder, part)
    unexpected, stale = judge(part, found, accepted)
    cases = [list(group) for _, group in groupby(unexpected, lambda each: each.case)]
    print(
        f"{part}: {count} cases, {len(cases)} differ, {len(found) - len(unexpected)} differences"
        f" accepted ({time.process_time() - started:.0f} s of CPU)",
        flush=True,
    )
    shown = [each for case in cases[:CASES_SHOWN] for each in case[:PLACES_SHOWN]]
    for difference in unexpected if everything else shown:
        print(difference)
    if not everything and len(shown) < len(unexpected):
        print(f"... and {len(unexpected) - len(shown)} more, which --all prints")
    for entry in stale:
        print(f"accepted.toml: `{entry.case}` no longer differs at `{entry.at}`; remove the entry")
    return not unexpected and not stale


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(recording.PARTS))
    parser.add_argument("--all", action="store_true", help="print every difference")
    parser.add_argument("--show", metavar="CASE", help="print a case as the release recorded it")
    parser.add_argument("--write-sample", action="store_true", help="write the fixtures for CI")
    arguments = parser.parse_args()
    parts = arguments.parts or recording.PARTS
    if unknown := set(parts) - set(recording.PARTS):
        parser.error(f"there is no part `{min(unknown)}`; choose from {', '.join(recording.PARTS)}")
    try:
        accepted = read_accepted(recording.PARTS)
        folder = recorded_release()
    except ValueError as error:
        parser.error(str(error))
    except subprocess.CalledProcessError as error:
        parser.error(f"{error} The guard needs {RELEASE} in git's history, and a package index.")
    if arguments.write_sample:
        write_sample(folder)
        return 0
    if arguments.show:
        for part in parts:
            for case in recording.read(folder, part):
                if case["name"] == arguments.show:
                    print(json.dumps(case, ensure_ascii=False, indent=1))
                    return 0
        parser.error(f"there is no case `{arguments.show}`")
    passed = [compare(folder, part, accepted, arguments.all) for part in parts]
    if {"games", "saves"} & set(parts):
        print((folder / "reach.txt").read_text(encoding="utf-8"), end="")
    print(f"No unexpected difference from {RELEASE}." if all(passed) else "FAILED")
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main())
