"""The steps of a build, each kept in a folder named after all that went into it."""

import os
import shutil
from collections.abc import Callable, Mapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from time import time

from filelock import FileLock

from rulewright import resources

#: Contents by path, with `/` between folders.
Files = Mapping[str, bytes]
#: Told of each step that is not in the cache, as it begins.
Progress = Callable[[str], None]

_UNUSED_SECONDS = 30 * 24 * 3600


def digest(*inputs: bytes | str | Files) -> str:
    total = sha256()
    for each in inputs:
        if isinstance(each, Mapping):
            each = "".join(digest(name, each[name]) for name in sorted(each))
        total.update(sha256(each.encode() if isinstance(each, str) else each).digest())
    return total.hexdigest()[:20]


def cached(step: str, key: str, make: Callable[[Path], object]) -> Path:
    """`make` fills an empty folder, unless some process has done so. No one sees it half full."""
    folder = resources.cache_folder() / "studio" / f"{step}-{key}"
    resources.cache_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        if not folder.is_dir():
            draft = folder.with_suffix(".part")
            shutil.rmtree(draft, ignore_errors=True)
            draft.mkdir()
            make(draft)
            draft.rename(folder)
    os.utime(folder)
    return folder


def drop_unused() -> None:
    for path in (resources.cache_folder() / "studio").iterdir():
        with suppress(OSError):
            if path.is_dir() and path.stat().st_mtime < time() - _UNUSED_SECONDS:
                shutil.rmtree(path.rename(path.with_suffix(".part")))
                path.with_suffix(".lock").unlink()


def files_in(folder: Path, pattern: str = "**/*") -> dict[str, bytes]:
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.glob(pattern))
        if path.is_file() and "__pycache__" not in path.parts
    }


def write_files(folder: Path, files: Files) -> None:
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
