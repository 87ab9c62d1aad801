"""What each problem's code means, with a wrong and a right example. The entries are TOML files."""

from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple


class Entry(NamedTuple):
    group: str
    summary: str
    explanation: str
    wrong: str
    right: str
    #: What the examples are: rule files to check or to test, other files, commands or Python.
    form: Literal[
        "check", "test", "sheet", "content", "catalogue", "settings", "command", "python"
    ] = "check"
    #: The file `game.rules`, where the examples need one.
    given: str | None = None
    #: Whether `# allow: CODE` silences it.
    allowable: bool = False


_GROUPS = {
    "text": "Text and syntax",
    "meaning": "Names and types",
    "content": "Content from files",
    "games": "Game checks",
    "running": "Running and testing",
    "translations": "Translations",
}


@cache
def entries() -> dict[str, Entry]:
    import tomllib

    return {
        code: Entry(group, **fields)
        for name, group in _GROUPS.items()
        for code, fields in tomllib.loads(
            Path(__file__).with_name(f"{name}.toml").read_text(encoding="utf-8")
        ).items()
    }
