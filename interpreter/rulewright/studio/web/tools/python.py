"""The parts of a build that the browser's own Python must do. python.mjs runs this file."""

import gc
import py_compile
import sys
from pathlib import Path
from zipfile import ZipFile

# The parser's table is many small objects that all last.
gc.set_threshold(100_000)


def run(job: str) -> None:
    if job == "table":
        sys.path += ["/1", "/2"]
        from rulewright.syntax.grammar import load_parser

        load_parser()
        return
    optimize = int(job.removeprefix("compile"))
    unchecked = py_compile.PycInvalidationMode.UNCHECKED_HASH
    with ZipFile("/0/sources.zip") as sources, ZipFile("/0/bytecode.zip", "w") as bytecode:
        for name in sources.namelist():
            Path("source").write_bytes(sources.read(name))
            py_compile.compile("source", "bytecode", name, True, optimize, unchecked)
            bytecode.writestr(name, Path("bytecode").read_bytes())
