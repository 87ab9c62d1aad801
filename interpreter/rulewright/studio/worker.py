"""The Python side of a browser's worker: the protocol and the language server, without pipes."""

import json
import shutil
from collections.abc import Callable
from functools import cached_property, partial
from io import StringIO
from pathlib import Path
from typing import TYPE_CHECKING

from rulewright.limits import DEFAULT_LIMITS
from rulewright.rpc.methods import Session
from rulewright.rpc.server import replies

if TYPE_CHECKING:
    from rulewright.lsp.server import Server


class Worker:
    """The ruleset's files are in the working folder. `post` takes a channel and a message."""

    def __init__(self, post: Callable[[str, str], None], language: str) -> None:
        self._post = post
        self._session = Session(DEFAULT_LIMITS, str(Path.cwd()), language)

    def clear(self) -> None:
        for path in Path.cwd().iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def rpc(self, line: str) -> None:
        send = partial(self._post, "rpc")
        for reply in replies(self._session, StringIO(line), DEFAULT_LIMITS, send):
            send(reply)

    def lsp(self, message: str) -> None:
        protocol = self._server.protocol
        protocol.handle_message(json.loads(message, object_hook=protocol.structure_message))

    @cached_property
    def _server(self) -> "Server":
        from rulewright.lsp.server import new_server

        server = new_server()
        server.protocol.set_writer(_Writer(self._post))
        return server


class _Writer:
    def __init__(self, post: Callable[[str, str], None]) -> None:
        self._post = post

    def write(self, data: bytes) -> None:
        self._post("lsp", data.partition(b"\r\n\r\n")[2].decode())

    def close(self) -> None:
        """A worker is ended from outside."""
