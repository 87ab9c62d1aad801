"""Writing a file so that a crash, a full disk or a second writer leaves the old one whole.

A file is written under a hidden name, its draft, which then takes its place. Only the holder of the
file's lock writes its draft, and the system frees a dead process's locks. So a draft whose lock can
be taken was left behind.
"""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path

from rulewright.errors import RulewrightError

_HIDDEN = ".rulewright-"
_KEY_DIGITS = 16
#: Long enough for another command to end its writing.
_WAIT_SECONDS = 2


def write_whole(name: str | os.PathLike[str], data: bytes) -> None:
    """Creates or replaces a file in one step. Links to it, its permissions and its owner stay."""
    path = Path(os.path.realpath(name))
    try:
        old = path.stat() if os.path.lexists(path) else None
        if old and not stat.S_ISREG(old.st_mode):
            raise _unwritable(name, "it is not an ordinary file")
        # Renaming needs leave from the folder only, and would pass over the file's own permissions.
        if old and not (old.st_mode & 0o222 and os.access(path, os.W_OK)):
            raise _unwritable(name, "it is read-only")
        with locked(name), _draft_of(path).open("xb") as file:
            if old:
                _take_over(_draft_of(path), old)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
            file.close()
            os.replace(_draft_of(path), path)
    except OSError as error:
        raise _unwritable(name, error.strerror or str(error)) from None


@contextmanager
def locked(name: str | os.PathLike[str]) -> Iterator[None]:
    """Keeps other processes from writing a file, and clears the drafts left in its folder.

    Raises `TimeoutError` if another holds the lock. Its holder may take it again.
    """
    path = Path(os.path.realpath(name))
    # A folder that is missing is a slip in the name, and the lock would make it.
    os.stat(os.path.join(path.parent, os.curdir))
    for hidden in list(path.parent.glob(f"{_HIDDEN}{'[0-9a-f]' * _KEY_DIGITS}.*")):
        if hidden.suffix in (".part", ".lock"):
            with suppress(OSError), _holding(hidden.with_suffix(".part"), 0):
                pass
    with _holding(_draft_of(path), _WAIT_SECONDS):
        yield


def _draft_of(path: Path) -> Path:
    key = sha256(os.fsencode(path.name)).hexdigest()[:_KEY_DIGITS]
    return path.with_name(f"{_HIDDEN}{key}.part")


@contextmanager
def _holding(draft: Path, seconds: float) -> Iterator[None]:
    """There is no draft before the block, nor after it."""
    from filelock import FileLock, Timeout

    lock = FileLock(draft.with_suffix(".lock"), is_singleton=True)
    try:
        lock.acquire(seconds)
    except Timeout:
        raise TimeoutError("another Rulewright is using it") from None
    try:
        draft.unlink(missing_ok=True)
        yield
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
            # While it is still held: filelock starts again if it wins a file that has been removed.
            if lock.lock_counter == 1:
                os.unlink(lock.lock_file)
        lock.release()


def _take_over(draft: Path, old: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, old.st_uid, old.st_gid)
    draft.chmod(stat.S_IMODE(old.st_mode))


def _unwritable(name: str | os.PathLike[str], reason: str) -> RulewrightError:
    hint = "Check its name, its permissions and its folder's, and that the disk has room."
    return RulewrightError(f"`{os.fspath(name)}` cannot be written: {reason}", hint, code="file")
