"""What `rulewright studio` lets a page do to the disk."""

import json
from base64 import b64decode, b64encode
from http.client import HTTPConnection

import pytest

from rulewright.studio.cache import files_in, write_files
from rulewright.studio.server import Folder, Server
from studio.driver import serving

FILES = {
    "game/main.rules": b'use "parts/a.rules"\n# use "other.rules"\nuse "link.csv"\n',
    "game/main.fr.po": b"",
    "game/parts/a.rules": b'table t on d6 from "../t.md#Omens"\nuse "../../outside.rules"\n',
    "game/t.md": b"# Omens\n",
    "game/other.rules": b"# someone else's\n",
    "outside.rules": b"# outside\n",
    "private.csv": b"private\n",
}


@pytest.fixture
def server(tmp_path):
    write_files(tmp_path, FILES)
    (tmp_path / "game/link.csv").symlink_to(tmp_path / "private.csv")
    site = {"index.html": b"page"}
    with serving(Server(site, Folder(tmp_path / "game/main.rules"), 0)) as started:
        yield started


def ask(server, method="GET", path="/ruleset", body=None, **changes):
    headers = {"Authorization": f"Bearer {server.token}", "Origin": f"http://{server.hosts[0]}"}
    connection = HTTPConnection("127.0.0.1", server.server_port)
    connection.request(method, path, body, {k: v for k, v in (headers | changes).items() if v})
    with connection.getresponse() as response:
        return response.status, response.read()


def save(server, files, revision=None, **headers):
    now = json.loads(ask(server)[1])
    encoded = {name: b64encode(data).decode() for name, data in files.items()}
    body = {"id": now["id"], "revision": revision or now["revision"], "files": encoded}
    return ask(server, "PUT", body=json.dumps(body), **headers)[0]


def test_only_the_rulesets_own_files_are_served(server):
    files = json.loads(ask(server)[1])["files"]
    own = ("main.rules", "main.fr.po", "parts/a.rules", "t.md")
    assert {n: b64decode(d) for n, d in files.items()} == {n: FILES[f"game/{n}"] for n in own}
    assert ask(server, path="/") == (200, b"page")
    assert ask(server, path="/other.rules")[0] == 404


@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": None},
        {"Authorization": "Bearer é"},
        {"Origin": None},
        {"Origin": "http://example.test"},
        {"Host": "example.test", "Origin": "http://example.test"},
    ],
)
def test_a_save_needs_the_token_the_host_and_the_origin(server, tmp_path, headers):
    assert save(server, {"t.md": b"changed"}, **headers) == 403
    assert (tmp_path / "game/t.md").read_bytes() == FILES["game/t.md"]


def test_another_host_reads_nothing(server):
    assert {ask(server, path=path, Host="example.test")[0] for path in ("/", "/ruleset")} == {403}


def test_a_save_writes_no_other_file(server, tmp_path):
    before = files_in(tmp_path)
    main = FILES["game/main.rules"] + b'use "new/b.rules"\nuse "run.sh"\nuse "../up.rules"\n'
    strays = ("other.rules", "link.csv", "run.sh", "../up.rules", "../outside.rules", "unused.csv")
    wanted = {"main.rules": main, "new/b.rules": b"# new\n"}
    assert save(server, wanted | dict.fromkeys(strays, b"changed")) == 200
    assert files_in(tmp_path) == before | {f"game/{name}": data for name, data in wanted.items()}


def test_a_save_never_replaces_what_the_page_has_not_seen(server, tmp_path):
    before = files_in(tmp_path)
    assert save(server, {"t.md": b"changed"}, revision="old") == 409
    assert save(server, {"main.rules": b'use "other.rules"', "other.rules": b"mine"}) == 422
    for body in ("", "[]", '{"id": 1}', "[" * 9000):
        assert ask(server, "PUT", body=body)[0] == 422
    assert files_in(tmp_path) == before
