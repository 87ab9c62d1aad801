"""Python for the browser, as packs: archives that the page fetches and a worker unpacks.

Source would have to be compiled at every start, so packs hold bytecode alone. It is made by the
Python that will run it: Pyodide, under Node.
"""

import json
import lzma
import re
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile, ZipInfo

from rulewright import resources
from rulewright.studio.browser_python import BrowserPython
from rulewright.studio.cache import Files, Progress, cached, digest, files_in, write_files

_PACKAGE = Path(__file__).parent.parent
_RECIPE = digest(Path(__file__).read_bytes())

_UNUSED_STANDARD = re.compile(
    r"(_pyrepl|_pydecimal|_pydatetime|_pyio|_aix_support|_android_support|_apple_support"
    r"|_ios_support|_osx_support|bdb|cProfile|dbm|doctest|ftplib|imaplib|mailbox|modulefinder"
    r"|optparse|pdb|pickletools|poplib|profile|pstats|pydoc|pydoc_data|smtplib|sqlite3|trace"
    r"|unittest|wave|wsgiref|xmlrpc|multiprocessing|tarfile|plistlib|xml/dom"
    r"|http/(server|cookiejar|cookies)|logging/(config|handlers)|asyncio/windows_\w+)(/|\.py$)"
)
#: Scripts, types, pydantic's first version, compiled speed-ups, and all locales but ours.
_UNUSED_IN_WHEELS = re.compile(
    r"bin/|.*\.(pyi|pyx|pxd|typed)$|.*\.dist-info/(?!METADATA$)|pydantic/(v1/|mypy)|lark/tools/"
    r"|charset_normalizer/.*\.so$|babel/locale-data/(?!(root|en|en_US|fr|fr_FR)\.dat$)"
)
_UNUSED_IN_ENGINE = re.compile(r"_data/|cli/|studio/(?!__init__\.py$|worker\.py$)")


def pack(files: Files) -> bytes:
    """A zip archive inside xz, which is a fifth smaller than gzip and asks nothing of the host."""
    return lzma.compress(_archive(files), check=lzma.CHECK_CRC32, preset=2)


def runtime_pack(python: BrowserPython, progress: Progress) -> Path:
    """Pyodide, and Python's standard library."""
    pyodide = python.pyodide

    def make(folder: Path) -> None:
        progress("Compiling Python's library")
        with ZipFile(pyodide / "python_stdlib.zip") as archive:
            names = [name for name in archive.namelist() if not name.endswith("/")]
            sources = {n: archive.read(n) for n in names if not _UNUSED_STANDARD.match(n)}
        files = {"python_stdlib.zip": _archive(_compiled(python, sources, optimize=2))}
        lock = json.loads((pyodide / "pyodide-lock.json").read_bytes())
        files["pyodide-lock.json"] = json.dumps(lock | {"packages": {}}).encode()
        (folder / "pack").write_bytes(pack(files | files_in(pyodide, "pyodide.asm.wasm")))

    return cached("runtime", digest(_RECIPE, python.version), make) / "pack"


def libraries_pack(python: BrowserPython, wheels: Path, progress: Progress) -> Path:
    def make(folder: Path) -> None:
        progress("Compiling the engine's libraries")
        kept = {n: data for n, data in files_in(wheels).items() if not _UNUSED_IN_WHEELS.match(n)}
        # A package's description follows the first blank line, and no program reads it.
        kept |= {n: data.split(b"\n\n")[0] for n, data in kept.items() if n.endswith("METADATA")}
        # Few rulesets have a workbook, and source is smaller.
        rare = {name: kept.pop(name) for name in list(kept) if name.startswith("openpyxl/")}
        (folder / "pack").write_bytes(pack(rare | _compiled(python, kept, optimize=2)))

    return cached("libraries", digest(_RECIPE, python.version, wheels.name), make) / "pack"


def engine_pack(python: BrowserPython, wheels: Path, progress: Progress) -> Path:
    """This package as a wheel lays it out, and its parser's table."""
    own = files_in(_PACKAGE, "*") | {
        f"{folder.name}/{name}": data
        for folder in _PACKAGE.iterdir()
        for name, data in files_in(folder, "*.py" if folder.name == "studio" else "**/*").items()
    }
    own = {name: data for name, data in own.items() if not _UNUSED_IN_ENGINE.match(name)}
    own["_data/dsl/grammar.lark"] = resources.GRAMMAR.read_bytes()
    own |= {f"_data/rulesets/{n}": data for n, data in files_in(resources.RULESETS).items()}
    sources = {f"rulewright/{name}": data for name, data in own.items()}

    def make_table(compiled: Files, folder: Path) -> None:
        progress("Making the parser's table")
        with TemporaryDirectory() as work:
            write_files(Path(work), compiled)
            python.run("table", folder, work, wheels)

    def make(folder: Path) -> None:
        progress("Compiling the engine")
        files = _compiled(python, sources, optimize=0)
        grammar = digest(own["_data/dsl/grammar.lark"], own["syntax/grammar.py"])
        key = digest(python.version, wheels.name, grammar)
        table = cached("table", key, partial(make_table, files))
        files |= {f"cache/{name}": data for name, data in files_in(table).items()}
        (folder / "pack").write_bytes(pack(files))

    key = digest(_RECIPE, python.version, wheels.name, sources)
    return cached("engine", key, make) / "pack"


def _compiled(python: BrowserPython, files: Files, optimize: int) -> dict[str, bytes]:
    """The files, with bytecode for each source. Only those not seen before are compiled."""
    store = cached("bytecode", python.version, lambda _: None)
    places = {
        name: store / digest(name, data, str(optimize))
        for name, data in files.items()
        if name.endswith(".py")
    }
    if missing := [name for name, place in places.items() if not place.exists()]:
        with TemporaryDirectory(dir=store) as work:
            Path(work, "sources.zip").write_bytes(_archive({n: files[n] for n in missing}))
            python.run(f"compile{optimize}", work)
            with ZipFile(Path(work, "bytecode.zip")) as archive:
                for name in missing:
                    Path(work, "draft").write_bytes(archive.read(name))
                    Path(work, "draft").replace(places[name])
    others = {name: data for name, data in files.items() if name not in places}
    return others | {f"{name}c": place.read_bytes() for name, place in places.items()}


def _archive(files: Files) -> bytes:
    data = BytesIO()
    with ZipFile(data, "w") as archive:
        for name in sorted(files):
            archive.writestr(ZipInfo(name), files[name])
    return data.getvalue()
