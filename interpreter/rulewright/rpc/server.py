"""JSON-RPC 2.0, one message a line. No request, however malformed, ends the process."""

import json
import math
from collections.abc import Iterator
from typing import IO, NoReturn

from pydantic import ValidationError

from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.models.rpc import METHODS
from rulewright.rpc.methods import Session, problems

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
INTERNAL_ERROR = -32603
#: Any `RulewrightError`. Its own code is in the error's `data`.
RULEWRIGHT_ERROR = 1

Message = dict[str, object]


def replies(session: Session, stream: IO[str] | IO[bytes], limits: Limits) -> Iterator[str]:
    """A line of ASCII for each line that calls for one."""
    # Escaping can double a save or a ruleset's text.
    longest = 2 * max(limits.document_bytes, limits.file_bytes) + 65_536
    while line := stream.readline(longest):
        reply: Message | list[Message] | None
        if len(line) == longest and not _is_whole(line):
            while line and not _is_whole(line):
                line = stream.readline(longest)
            reply = _error(None, INVALID_REQUEST, f"a message has at most {longest:,} bytes")
        else:
            reply = _reply(session, line) if line.strip() else None
        if reply:
            yield json.dumps(reply, separators=(",", ":"))


def _is_whole(line: str | bytes) -> bool:
    return line[-1:] in ("\n", b"\n")


def _not_json(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


def _reply(session: Session, line: str | bytes) -> Message | list[Message] | None:
    try:
        text = line.decode() if isinstance(line, bytes) else line
        request = json.loads(text.removeprefix("\ufeff"), parse_constant=_not_json)
    except (ValueError, RecursionError) as error:
        problem = error if isinstance(error, ValueError) else "it is nested too deeply"
        return _error(None, PARSE_ERROR, f"this line is not JSON in UTF-8: {problem}")
    if isinstance(request, list) and request:
        return [reply for each in request if (reply := _answer(session, each))]
    return _answer(session, request)


def _answer(session: Session, request: object) -> Message | None:
    if not isinstance(request, dict):
        return _error(None, INVALID_REQUEST, "a request is an object")
    number = request.get("id")
    is_finite = type(number) is float and math.isfinite(number)
    if type(number) not in (int, str, type(None)) and not is_finite:
        return _error(None, INVALID_REQUEST, "`id` is a number or a text")
    if request.get("jsonrpc") != "2.0" or not isinstance(request.get("method"), str):
        return _error(number, INVALID_REQUEST, 'a request has `"jsonrpc": "2.0"` and a `method`')
    reply = _call(session, number, request["method"], request.get("params", {}))
    return reply if "id" in request else None


def _call(session: Session, number: object, method: str, parameters: object) -> Message:
    if method not in METHODS:
        message = f"there is no method `{method[:100]}`. {suggestion(method[:100], METHODS)}"
        return _error(number, NO_METHOD, message)
    if not isinstance(parameters, dict):
        return _error(number, INVALID_PARAMS, "`params` is an object: parameters go by name")
    try:
        given = METHODS[method][0].model_validate(parameters)
    except ValidationError as error:
        faults = {
            str(f["loc"][0] if f["loc"] else "params")[:100]: f["msg"] for f in error.errors()
        }
        message = "; ".join(f"`{name}`: {fault}" for name, fault in list(faults.items())[:5])
        return _error(number, INVALID_PARAMS, message)
    try:
        result = getattr(session, method.replace(".", "_"))(given)
    except RulewrightError as error:
        data = {
            "code": error.code,
            "hint": error.hint,
            "problems": problems(error.diagnostics),
            "losses": list(getattr(error, "losses", ())),
        }
        return _error(number, RULEWRIGHT_ERROR, error.message, data=data)
    except Exception as error:
        # One table's trouble must not end the games of all the others.
        return _error(number, INTERNAL_ERROR, f"a fault in Rulewright: {error!r}")
    return {"jsonrpc": "2.0", "id": number, "result": result}


def _error(number: object, code: int, message: str, **more: object) -> Message:
    return {"jsonrpc": "2.0", "id": number, "error": {"code": code, "message": message, **more}}
