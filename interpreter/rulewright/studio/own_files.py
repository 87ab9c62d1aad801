"""Which files are a ruleset's own: its first, all that those name, and their translations."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from rulewright.content.files import CONTENT_SUFFIXES
from rulewright.limits import DEFAULT_LIMITS
from rulewright.studio.cache import Files
from rulewright.syntax.sources import check_size

SUFFIXES = (".rules", ".po", *CONTENT_SUFFIXES)
#: Read from the text, as a file that is being edited may not parse.
_NAMED = re.compile(r"""^[^#\n]*?\b(?:use|from)\s*["“„«]\s*([^"”“»#\n]+?)\s*["”“»#]""", re.M)


def own_files(main: Path, root: Path | None = None) -> tuple[str, dict[str, bytes]]:
    """The first file's name, and every file, from the nearest folder that holds them all."""
    folder = folder_of(main, root)
    name = main.resolve().relative_to(folder).as_posix()
    return name, files_from(folder, name, {})


def folder_of(main: Path, root: Path | None = None) -> Path:
    """As for `use`, nothing is sought above `root` or the working folder, else the file's own."""
    main, here = main.resolve(), (root or Path.cwd()).resolve()
    root = here if main.is_relative_to(here) else main.parent
    names = files_from(root, main.relative_to(root).as_posix(), {})
    return Path(os.path.commonpath([main.parent, *((root / name).parent for name in names)]))


def files_from(folder: Path, main: str, unsaved: Files) -> dict[str, bytes]:
    """The files under `folder` that `main` leads to. `unsaved` stand in for those on disk."""
    found: dict[str, bytes] = {}
    pending = [main]
    while pending:
        name = pending.pop(0)
        if name in found or (name not in unsaved and not os.path.isfile(folder / name)):
            continue
        if name not in unsaved:
            check_size((folder / name).stat().st_size, name, DEFAULT_LIMITS)
        found[name] = unsaved[name] if name in unsaved else (folder / name).read_bytes()
        if name == main or name.endswith(".rules"):
            targets = [*_named_in(found[name]), *_translations(folder, name, unsaved)]
            pending += _within(folder, (folder / name).parent, targets)
    return found


def _named_in(data: bytes) -> list[str]:
    text = data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8", "replace")
    return [target.replace("\\", "/") for target in _NAMED.findall(text) if "\0" not in target]


def _translations(folder: Path, name: str, unsaved: Files) -> list[str]:
    """`game.fr.po`, beside `game.rules`."""
    path = folder / name
    others = [*path.parent.glob("*.po"), *(folder / other for other in unsaved)]
    pattern = re.compile(rf"{re.escape(path.stem)}\.\w+\.po")
    return sorted(o.name for o in others if o.parent == path.parent and pattern.fullmatch(o.name))


def _within(folder: Path, start: Path, targets: list[str]) -> Iterator[str]:
    for target in targets:
        # A link may lead out of the folder, or to another sort of file.
        real = Path(os.path.realpath(start / target))
        if real.is_relative_to(folder) and real.suffix.lower() in SUFFIXES:
            yield real.relative_to(folder).as_posix()
