"""JSON-RPC 2.0, one message a line. No request, however malformed, ends the process."""

import json
import math
from collections.abc import Callable, Iterator
from typing import IO, NamedTuple, NoReturn

from pydantic import ValidationError

from rulewright import metering
from rulewright.diagnostics import suggestion
from rulewright.errors import RulewrightError
from rulewright.limits import Limits
from rulewright.models.rpc import METHODS, Call
from rulewright.nesting import shallow_json
from rulewright.rpc.inbox import Inbox
from rulewright.rpc.methods import Session, problems
from rulewright.work import Progress, Work

PARSE_ERROR, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32700, -32600, -32601, -32602
INTERNAL_ERROR = -32603
#: Any `RulewrightError`. Its own code is in the error's `data`.
RULEWRIGHT_ERROR = 1


class _Client(NamedTuple):
    session: Session
    limits: Limits
    inbox: Inbox
    notify: Callable[[str], object] | None


def replies(
    session: Session,
    stream: IO[str] | IO[bytes],
    limits: Limits,
    notify: Callable[[str], object] | None = None,
    *,
    reads_ahead: bool = False,
) -> Iterator[str]:
    """A line of ASCII for each line that calls for one. A batch's comes in pieces.

    `notify` is given each line of progress. With `reads_ahead`, a thread listens for `cancel`.
    """
    # Escaping can double a save or a ruleset's text.
    longest = 2 * max(limits.document_bytes, limits.file_bytes) + 65_536
    client = _Client(session, limits, Inbox(stream, longest, reads_ahead=reads_ahead), notify)
    for line in client.inbox:
        if line is None:
            yield _error(None, INVALID_REQUEST, f"a message has at most {longest:,} bytes") + "\n"
        else:
            yield from _reply(client, line)


def _not_json(word: str) -> NoReturn:
    raise ValueError(f"{word} is not a number")


def _reply(client: _Client, line: str | bytes) -> Iterator[str]:
    try:
        text = line.decode() if isinstance(line, bytes) else line
        text = shallow_json(text.removeprefix("\ufeff"), client.limits)
        request = json.loads(text, parse_constant=_not_json)
    except (ValueError, RecursionError) as error:
        problem = error if isinstance(error, ValueError) else "it is nested too deeply"
        yield _error(None, PARSE_ERROR, f"this line is not JSON in UTF-8: {problem}") + "\n"
    except MemoryError:
        yield _error(None, INVALID_REQUEST, "this line needs more memory than there is") + "\n"
    else:
        if isinstance(request, list) and request:
            # A batch is one line, which a notification would break.
            quiet = client._replace(notify=None)
            yield from _batch(_answer(quiet, each) for each in request)
        elif reply := _answer(client, request):
            yield reply + "\n"


def _batch(answers: Iterator[str | None]) -> Iterator[str]:
    """Each answer is written before the next is made, so that they do not add up in memory."""
    before = "["
    for answer in filter(None, answers):
        yield before + answer
        before = ","
    if before == ",":
        yield "]\n"


def _answer(client: _Client, request: object) -> str | None:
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
    reply = _call(client, number, request["method"], parameters)
    return reply if "id" in request else None


def _work(client: _Client, number: object, given: Call) -> Work:
    def report(progress: Progress) -> None:
        if client.inbox.cancels(number):
            work.cancel()
        elif given.progress and client.notify:
            told = {"id": number, **progress._replace(seconds=round(progress.seconds, 2))._asdict()}
            message = {"jsonrpc": "2.0", "method": "progress", "params": told}
            client.notify(json.dumps(message, separators=(",", ":")) + "\n")

    work = Work(timeout=given.timeout, progress=report)
    return work


def _call(client: _Client, number: object, method: str, parameters: object) -> str:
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
        with metering.request(client.limits):
            with _work(client, number, given):
                result = getattr(client.session, method.replace(".", "_"))(given)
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
