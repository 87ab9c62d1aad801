"""The licences of other people's code in a built page."""

import json
from pathlib import Path

from rulewright.studio.cache import files_in

#: Pyodide's package has no licence file.
_PYODIDE = """\
Pyodide is under the Mozilla Public License 2.0: https://mozilla.org/MPL/2.0/
Its source is at https://github.com/pyodide/pyodide

It holds Python, Copyright (c) 2001 Python Software Foundation; All Rights Reserved. Python's
licence, and those of the libraries within it, are at https://docs.python.org/3.14/license.html
Here its standard library is compiled, and some modules are left out.

It is built with Emscripten, which is under the MIT licence:
https://github.com/emscripten-core/emscripten/blob/main/LICENSE
"""
_NAMES = ("LICEN", "COPYING", "NOTICE")


def licences(node_packages: list[Path], wheels: Path) -> str:
    sections = {"Pyodide and Python": _PYODIDE}
    for folder in node_packages:
        about = json.loads((folder / "package.json").read_bytes())
        sections[f"{about['name']} {about['version']}"] = _texts(folder, "*") or about["license"]
    for folder in sorted(wheels.glob("*.dist-info")):
        sections[folder.name.removesuffix(".dist-info")] = _texts(folder, "**/*")
    return "\n\n".join(f"{name}\n{'=' * len(name)}\n\n{text}" for name, text in sections.items())


def _texts(folder: Path, pattern: str) -> str:
    return "\n".join(
        data.decode(errors="replace")
        for name, data in files_in(folder, f"{pattern[:-1]}[LCNlcn]*").items()
        if Path(name).name.upper().startswith(_NAMES)
    )
