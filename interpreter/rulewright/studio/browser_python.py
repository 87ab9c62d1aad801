"""The browser's own Python, under Node, for the parts of a build that no other can do."""

import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from threading import Lock

from rulewright.studio.cache import digest, files_in
from rulewright.studio.packages import program, tool_failure


class BrowserPython:
    """Starting costs as much as a job, so one process does all of a build's jobs, in turn."""

    def __init__(self, packages: Path, ending: ExitStack) -> None:
        self.pyodide = packages / "node_modules" / "pyodide"
        #: Changes whenever a job's result may.
        self.version = digest(
            (self.pyodide / "package.json").read_bytes(), files_in(packages, "tools/python.*")
        )
        self._packages, self._ending, self._turn = packages, ending, Lock()

    def run(self, job: str, *folders: str | Path) -> None:
        """A job of web/tools/python.py."""
        with self._turn:
            process, said = self._process, []
            assert process.stdin and process.stdout
            process.stdin.write(json.dumps([job, *map(str, folders)]).encode() + b"\n")
            for line in process.stdout:
                if line.strip() == b"done":
                    return
                said.append(line)
            del self._process
            raise tool_failure(b"".join(said))

    @cached_property
    def _process(self) -> Popen[bytes]:
        command = [program("node"), "tools/python.mjs"]
        process = Popen(command, 0, cwd=self._packages, stdin=PIPE, stdout=PIPE, stderr=STDOUT)
        return self._ending.enter_context(process)


@contextmanager
def browser_python(packages: Path) -> Iterator[BrowserPython]:
    """It starts with its first job, if there is one."""
    with ExitStack() as ending:
        yield BrowserPython(packages, ending)
