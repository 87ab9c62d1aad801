"""Holds a client to the order of LSP: `initialize`, then work, then `shutdown` and `exit`."""

import json
from typing import Any, Literal

from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.protocol import LanguageServerProtocol
from pygls.protocol.json_rpc import RPCMessage

_TOO_EARLY = types.ErrorCodes.ServerNotInitialized, "send `initialize` first"
_TWICE = types.ErrorCodes.InvalidRequest, "`initialize` has been sent already"
_TOO_LATE = types.ErrorCodes.InvalidRequest, "after `shutdown`, send only `exit`"


class Lifecycle(LanguageServerProtocol):
    """Every request gets a reply. A notification that is out of turn is dropped."""

    stage: Literal["new", "running", "shut down"] = "new"

    def structure_message(self, data: dict[str, Any]) -> object:
        try:
            return super().structure_message(data)
        except JsonRpcException as error:
            if "id" in data and "method" in data:
                fault = self._out_of_turn(data["method"]) or (error.code, error.message)
                self._refuse(data["id"], *fault)
            raise

    def handle_message(self, message: RPCMessage) -> None:
        method = getattr(message, "method", None)
        if method and (fault := self._out_of_turn(method)):
            if hasattr(message, "id"):
                self._refuse(message.id, *fault)
            return
        if method == types.INITIALIZE:
            self.stage = "running"
        elif method == types.SHUTDOWN:
            self.stage = "shut down"
        super().handle_message(message)

    def _out_of_turn(self, method: object) -> tuple[int, str] | None:
        if method == types.EXIT:
            return None
        if self.stage == "shut down":
            return _TOO_LATE
        if method == types.INITIALIZE:
            return None if self.stage == "new" else _TWICE
        return _TOO_EARLY if self.stage == "new" else None

    def _refuse(self, request: object, code: int, message: str) -> None:
        """pygls has no public way to reply outside a handler."""
        assert self.writer
        error = {"code": code, "message": message}
        body = json.dumps({"jsonrpc": self.VERSION, "id": request, "error": error})
        self.writer.write(f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
