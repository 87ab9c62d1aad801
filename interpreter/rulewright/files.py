"""Writing a file so that a crash or a full disk leaves the old one whole."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from rulewright.errors import RulewrightError


def write_whole(name: str | os.PathLike[str], data: bytes) -> None:
    """Creates or replaces a file in one step. Links to it, its permissions and its owner stay."""
    path = Path(os.path.realpath(name))
    draft = path.with_name(f".{os.urandom(8).hex()}.part")
    try:
        old = path.stat() if os.path.lexists(path) else None
        if old and not stat.S_ISREG(old.st_mode):
            raise _unwritable(name, "it is not an ordinary file")
        # Renaming needs leave from the folder only, and would pass over the file's own lock.
        if old and not (old.st_mode & 0o222 and os.access(path, os.W_OK)):
            raise _unwritable(name, "it is read-only")
        with draft.open("xb") as file:
            if old:
                _take_over(draft, old)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        raise _unwritable(name, error.strerror or str(error)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _take_over(draft: Path, old: os.stat_result) -> None:
    if hasattr(os, "chown"):
        with suppress(OSError):
            os.chown(draft, old.st_uid, old.st_gid)
    draft.chmod(stat.S_IMODE(old.st_mode))


def _unwritable(name: str | os.PathLike[str], reason: str) -> RulewrightError:
    hint = "Check its name, its permissions and its folder's, and that the disk has room."
    return RulewrightError(f"`{os.fspath(name)}` cannot be written: {reason}", hint, code="file")
