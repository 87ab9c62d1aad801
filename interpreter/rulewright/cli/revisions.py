"""Reads a ruleset as it stood at a git revision."""

import os
import subprocess
from io import BytesIO
from pathlib import Path, PurePosixPath

from rulewright.content.files import CONTENT_SUFFIXES
from rulewright.errors import RulewrightError

_SUFFIXES = (".rules", *CONTENT_SUFFIXES)


def _git(folder: Path, *words: str, given: bytes = b"") -> bytes | None:
    try:
        done = subprocess.run(["git", *words], cwd=folder, input=given, capture_output=True)
    except FileNotFoundError:
        hint = "Install it, or compare two files."
        raise RulewrightError("reading a revision needs git, which was not found", hint) from None
    return None if done.returncode else done.stdout


class Revision:
    """A commit of the repository that holds `path`, which need not exist today."""

    def __init__(self, name: str, path: Path) -> None:
        path = path.resolve()
        folder = next(parent for parent in path.parents if parent.is_dir())
        if not (top := _git(folder, "rev-parse", "--show-toplevel")):
            message = f"`{name}` is no file or bundled ruleset, and there is no git repository here"
            raise RulewrightError(message, "Check the name.", code="unknown-name")
        self.top = Path(os.fsdecode(top.rstrip(b"\n"))).resolve()
        tree = _git(self.top, "rev-parse", "--verify", "--end-of-options", f"{name}^{{tree}}")
        if not tree:
            message = f"`{name}` is no file, bundled ruleset or git revision"
            hint = "Check the name. A shallow clone may need `git fetch` first."
            raise RulewrightError(message, hint, code="unknown-name")
        self._tree = tree.decode().strip()

    def earlier_path(self, path: Path) -> Path:
        """Where a file of today stood then, if git can tell that it has moved."""
        words = (
            "diff-index",
            "-z",
            "--name-status",
            "--find-renames",
            "--diff-filter=R",
            self._tree,
        )
        parts = [os.fsdecode(part) for part in (_git(self.top, *words) or b"").split(b"\0")]
        moves = zip(parts[1::3], parts[2::3], strict=True)
        return next(
            (self.top / old for old, new in moves if self.top / new == path.resolve()), path
        )

    def copy_to(self, folder: Path) -> None:
        """Links are left out, as they could lead anywhere."""
        files = []
        for entry in (_git(self.top, "ls-tree", "-rz", self._tree) or b"").split(b"\0")[:-1]:
            details, _, written = entry.partition(b"\t")
            (mode, _, blob), name = details.split(), PurePosixPath(os.fsdecode(written))
            is_file = mode.startswith(b"100") and ".." not in name.parts
            if is_file and name.suffix.lower() in _SUFFIXES:
                files.append((folder / name, blob + b"\n"))
        wanted = b"".join(blob for _, blob in files)
        contents = BytesIO(_git(self.top, "cat-file", "--batch=%(objectsize)", given=wanted) or b"")
        for path, _ in files:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(contents.read(int(contents.readline()) + 1)[:-1])
