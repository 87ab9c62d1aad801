"""Serves the studio on this computer alone, and lets its page save one ruleset's files.

Any page in the browser can send requests to loopback. So a request must name this server as its
Host, and one for the ruleset must also bring the token, and no other site's Origin.
"""

import errno
import json
import secrets
from base64 import b64decode, b64encode
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Lock

from rulewright.errors import RulewrightError
from rulewright.files import write_whole
from rulewright.limits import DEFAULT_LIMITS
from rulewright.studio.cache import Files, digest
from rulewright.studio.own_files import files_from, folder_of
from rulewright.studio.site import POLICY

#: A browser keeps its storage by port, so the same one is used whenever it is free.
PORT = 8737
_MOST_BYTES = 2 * DEFAULT_LIMITS.ruleset_bytes
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".txt": "text/plain; charset=utf-8",
    ".svg": "image/svg+xml",
}


class ChangedOnDisk(Exception):
    """The page has not seen the files as they are."""


class Folder:
    """One ruleset on disk."""

    def __init__(self, main: Path, root: Path | None = None) -> None:
        self.path = folder_of(main, root)
        self.main = main.resolve().relative_to(self.path).as_posix()
        self.id = digest(bytes(self.path / self.main))
        self._lock = Lock()

    def read(self) -> dict[str, bytes]:
        with self._lock:
            return files_from(self.path, self.main, {})

    def save(self, revision: str, changed: Files) -> None:
        """Writes those of `changed` that are the ruleset's own once it is saved."""
        with self._lock:
            before = files_from(self.path, self.main, {})
            if digest(before) != revision:
                raise ChangedOnDisk
            after = files_from(self.path, self.main, changed)
            # A file that has just been dropped from the ruleset keeps its last edits.
            names = [name for name in changed if name in after or name in before]
            for name in names:
                path = self.path / name
                if name not in before and path.exists() and path.read_bytes() != changed[name]:
                    message = f"`{name}` is on disk already, and is not this ruleset's"
                    raise RulewrightError(message, "Give yours another name.", code="file")
            # The first file goes last, so that it never names one that is missing.
            for name in sorted(names, key=lambda name: name == self.main):
                (self.path / name).parent.mkdir(parents=True, exist_ok=True)
                write_whole(self.path / name, changed[name])


class Server(ThreadingHTTPServer):
    def __init__(self, site: Files, folder: Folder | None, port: int) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.site, self.folder = site, folder
        self.token = secrets.token_urlsafe(32)
        self.hosts = [f"{name}:{self.server_port}" for name in ("127.0.0.1", "localhost")]

    @property
    def address(self) -> str:
        """The token is in the fragment, which a browser sends nowhere."""
        return f"http://{self.hosts[0]}/" + (f"#token={self.token}" if self.folder else "")


def listening(site: Files, folder: Folder | None) -> Server:
    try:
        return Server(site, folder, PORT)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
        return Server(site, folder, 0)


class _Handler(BaseHTTPRequestHandler):
    server: Server
    timeout = 30

    def do_GET(self) -> None:
        name = self.path.partition("?")[0].removeprefix("/") or "index.html"
        if self.headers["Host"] not in self.server.hosts:
            self._refuse(HTTPStatus.FORBIDDEN, "this is not the studio's address")
        elif name in self.server.site:
            sort = _TYPES.get(Path(name).suffix, "application/octet-stream")
            self._send(HTTPStatus.OK, self.server.site[name], sort, name.startswith("assets/"))
        else:
            self._serve_ruleset()

    def do_PUT(self) -> None:
        self._serve_ruleset()

    def _serve_ruleset(self) -> None:
        folder = self.server.folder
        if not folder or self.path != "/ruleset":
            return self._refuse(HTTPStatus.NOT_FOUND, "there is nothing at this address")
        if not self._is_trusted():
            return self._refuse(HTTPStatus.FORBIDDEN, "open the address that the terminal shows")
        try:
            if self.command == "PUT":
                folder.save(*self._changes(folder))
            files = folder.read()
        except ChangedOnDisk:
            return self._refuse(HTTPStatus.CONFLICT, "the files have changed on disk")
        except (RulewrightError, OSError) as error:
            return self._refuse(HTTPStatus.UNPROCESSABLE_ENTITY, str(error))
        reply: dict[str, object] = {"id": folder.id, "main": folder.main, "revision": digest(files)}
        if self.headers["Known-Revision"] != reply["revision"]:
            reply["files"] = {name: b64encode(data).decode() for name, data in files.items()}
        self._send(HTTPStatus.OK, json.dumps(reply).encode(), "application/json")

    def _is_trusted(self) -> bool:
        host, origin = self.headers["Host"], self.headers["Origin"]
        token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        return (
            host in self.server.hosts
            # A browser leaves Origin out when a page reads from its own site.
            and (origin == f"http://{host}" or (origin is None and self.command == "GET"))
            and secrets.compare_digest(token.encode(), self.server.token.encode())
        )

    def _changes(self, folder: Folder) -> tuple[str, Files]:
        try:
            if not 0 <= (length := int(self.headers["Content-Length"])) <= _MOST_BYTES:
                raise RulewrightError(f"a ruleset has at most {_MOST_BYTES // 2:,} bytes")
            body = json.loads(self.rfile.read(length))
            if body["id"] != folder.id:
                raise RulewrightError("the studio is serving another ruleset")
            files = {name: b64decode(data, validate=True) for name, data in body["files"].items()}
            return body["revision"], files
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            raise RulewrightError("these are not a ruleset's files") from None

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        self._send(status, reason.encode(errors="replace"), _TYPES[".txt"])

    def _send(self, status: HTTPStatus, body: bytes, sort: str, lasts: bool = False) -> None:
        self.send_response(status)
        self.send_header("Content-Type", sort)
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Cache-Control", "max-age=31536000, immutable" if lasts else "no-store")
        self.send_header("Content-Security-Policy", f"{POLICY}; frame-ancestors 'none'")
        self.send_header("X-Content-Type-Options", "nosniff")
        self.end_headers()
        self.wfile.write(body)

    def handle(self) -> None:
        # A tab may be closed in the middle of a download.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, format: str, *arguments: object) -> None:
        """The page asks about the disk every second or two, which would fill the terminal."""
