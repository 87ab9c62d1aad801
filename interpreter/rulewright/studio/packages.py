"""Fetches other people's code, at pinned versions: npm's packages, and wheels for Pyodide."""

import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

from rulewright import resources
from rulewright.errors import RulewrightError
from rulewright.studio.cache import Progress, cached, digest, files_in, write_files

WEB = Path(__file__).with_name("web")
CONSTRAINTS = Path(__file__).with_name("constraints.txt")
_PLATFORM = ("--python-version", "3.14", "--platform", "pyemscripten_2026_0_wasm32")
#: These serve terminals and files on disk. jsonschema also needs a part that Pyodide lacks.
_NOT_IN_A_BROWSER = ("filelock", "jsonschema", "prompt_toolkit")
_NETWORK = "The first use needs the network. Check the connection, and run the command again."
_BUILD_FAILURE = (
    "the studio could not be built",
    "It needs Node.js 20 or later: see `node --version`.",
)


def node_packages(progress: Progress) -> Path:
    """A folder with `node_modules`, and the scripts that use them."""
    files = files_in(WEB, "package*.json") | files_in(WEB, "tools/*")

    def install(folder: Path) -> None:
        npm = program("npm")
        progress("Fetching the editor and Pyodide with npm")
        write_files(folder, files)
        flags = ("--omit=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--prefer-offline")
        run([npm, "ci", *flags], folder, "npm could not fetch the studio's packages", _NETWORK)

    return cached("npm", digest(files), install)


def wheels(progress: Progress) -> Path:
    """A folder with the engine's dependencies, unpacked."""
    wanted = requirements()

    def install(folder: Path) -> None:
        progress("Fetching the engine's libraries with pip")
        command = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile", "--target=."]
        command += ["--only-binary=:all:", *_PLATFORM, "--constraint", str(CONSTRAINTS), *wanted]
        hint = f"{_NETWORK} If there is no pip, run `python -m ensurepip` first."
        run(command, folder, "pip could not fetch the studio's packages", hint)

    return cached("wheels", digest(CONSTRAINTS.read_bytes(), *_PLATFORM, *wanted), install)


def requirements() -> list[str]:
    project = tomllib.loads(resources.PROJECT.read_text(encoding="utf-8"))["project"]
    listed = [*project["dependencies"], *project["optional-dependencies"]["lsp"]]
    return [each for each in listed if re.split(r"[^\w-]", each)[0] not in _NOT_IN_A_BROWSER]


def program(name: str) -> str:
    if path := shutil.which(name):
        return path
    message = f"the studio is built with Node.js and npm, and `{name}` is not installed"
    hint = "Install Node.js 20 or later from https://nodejs.org, and run the command again."
    raise RulewrightError(message, hint)


def run_tool(packages: Path, script: str, *arguments: str | Path) -> None:
    run([program("node"), f"tools/{script}", *map(str, arguments)], packages, *_BUILD_FAILURE)


def tool_failure(said: bytes) -> RulewrightError:
    return _failure(said, *_BUILD_FAILURE)


def run(command: list[str], folder: Path, failure: str, hint: str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, stdin=subprocess.DEVNULL)
    if done.returncode:
        raise _failure(done.stderr, failure, hint)


def _failure(said: bytes, failure: str, hint: str) -> RulewrightError:
    words = said.decode(errors="replace").split()
    return RulewrightError(f"{failure}: {' '.join(words)[-1500:]}", hint)
