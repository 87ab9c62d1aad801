"""JSON-RPC 2.0, one message a line. No request, however malformed, ends the process."""

import json
import math
from collections.abc import Iterator
from typing import IO, NoReturn

from pydantic import ValidationError

from rulewright import metering
from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.models.rpc import METHODS
from rulewright.nesting import shallow_json
from rulewright.rpc.methods import Session, problems

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
INTERNAL_ERROR = -32603
#: Any `RulewrightError`. Its own code is in the error's `data`.
RULEWRIGHT_ERROR = 1


def replies(session: Session, stream: IO[str] | IO[bytes], limits: Limits) -> Iterator[str]:
    """A line of ASCII for each line that calls for one. A batch's comes in pieces."""
    # Escaping can double a save or a ruleset's text.
    longest = 2 * max(limits.document_bytes, limits.file_bytes) + 65_536
    while line := stream.readline(longest):
        if len(line) == longest and not _is_whole(line):
            while line and not _is_whole(line):
                line = stream.readline(longest)
            yield _error(None, INVALID_REQUEST, f"a message has at most {longest:,} bytes") + "\n"
        elif line.strip():
            yield from _reply(session, line, limits)


def _is_whole(line: str | bytes) -> bool:
    return line[-1:] in ("\n", b"\n")


def _not_json(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


def _reply(session: Session, line: str | bytes, limits: Limits) -> Iterator[str]:
    try:
        text = line.decode() if isinstance(line, bytes) else line
        text = shallow_json(text.removeprefix("\ufeff"), limits)
        request = json.loads(text, parse_constant=_not_json)
    except (ValueError, RecursionError) as error:
        problem = error if isinstance(error, ValueError) else "it is nested too deeply"
        yield _error(None, PARSE_ERROR, f"this line is not JSON in UTF-8: {problem}") + "\n"
    except MemoryError:
        yield _error(None, INVALID_REQUEST, "this line needs more memory than there is") + "\n"
    else:
        if isinstance(request, list) and request:
            yield from _batch(_answer(session, each, limits) for each in request)
        elif reply := _answer(session, request, limits):
            yield reply + "\n"


def _batch(answers: Iterator[str | None]) -> Iterator[str]:
    """Each answer is written before the next is made, so that they do not add up in memory."""
    before = "["
    for answer in filter(None, answers):
        yield before + answer
        before = ","
    if before == ",":
        yield "]\n"


def _answer(session: Session, request: object, limits: Limits) -> str | None:
    if not isinstance(request, dict):
        return _error(None, INVALID_REQUEST, "a request is an object")
    number = request.get("id")
    is_finite = type(number) is float and math.isfinite(number)
    if type(number) not in (int, str, type(None)) and not is_finite:
        return _error(None, INVALID_REQUEST, "`id` is a number or a text")
    if request.get("jsonrpc") != "2.0" or not isinstance(request.get("method"), str):
        return _error(number, INVALID_REQUEST, 'a request has `"jsonrpc": "2.0"` and a `method`')
    if not isinstance(parameters := request.get("params", {}), dict | list):
        return _error(number, INVALID_REQUEST, "`params` is an object: parameters go by name")
    reply = _call(session, number, request["method"], parameters, limits)
    return reply if "id" in request else None


def _call(session: Session, number: object, method: str, parameters: object, limits: Limits) -> str:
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
    except MemoryError:
        return _error(number, INVALID_PARAMS, "`params` needs more memory than there is")
    try:
        with metering.request(limits):
            result = getattr(session, method.replace(".", "_"))(given)
            return _written(number, result=result)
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


def _error(number: object, code: int, message: str, **more: object) -> str:
    return _written(number, error={"code": code, "message": message, **more})


def _written(number: object, **outcome: object) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": number, **outcome}, separators=(",", ":"))
