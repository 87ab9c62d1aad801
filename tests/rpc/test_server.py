import json

import pytest
from jsonschema import Draft202012Validator
from pydantic import TypeAdapter

import rulewright
from rulewright.models.publishing import schema_files
from rulewright.models.rpc import METHODS
from rulewright.rpc.methods import Session

PING = b'{"jsonrpc": "2.0", "id": "ping", "method": "roll", "params": {"query": "1d1"}}\n'


def request(number, method, parameters):
    return {"jsonrpc": "2.0", "id": number, "method": method, "params": parameters}


@pytest.fixture
def talk(cli):
    def run(data, *flags):
        done = cli("rpc", *flags, stdin=data)
        assert (done.code, done.err) == (0, "")
        return [json.loads(line) for line in done.out.splitlines()]

    return run


def lines(requests):
    return "".join(json.dumps(each) + "\n" for each in requests)


def test_every_method_answers_as_its_schema_says(talk, examples):
    lantern = rulewright.load(examples / "lantern.rules", options={"grit_max": 2})
    played = lantern.new_game(seed=1, log=True)
    played.do("train", hero=played.add("Ada"))
    game, check = {"game": 2}, {"actor": "Ada", "trait": "might"}
    calls = [
        ("ruleset.load", {"name": str(examples / "lantern.rules"), "options": {"grit_max": 2}}),
        ("game.new", {"ruleset": 1, "seed": 7, "log": True}),
        ("ruleset.describe", {"ruleset": 1}),
        ("roll", {"query": "2d6", "dice": [4, 3]}),
        ("odds", {"query": "check(Ada, might)", "ruleset": 1}),
        ("simulate", {"query": "d6", "runs": 50, "seed": 1}),
        ("study", {"queries": ["d6 + n"], "vary": {"n": "1..2"}, "running": "at least"}),
        ("tune", {"query": "d6 > n", "vary": {"n": "1..5"}, "target": 0.5}),
        ("check", {"text": "constant spare = 1\nfunction f(): nobody"}),
        ("format", {"text": "option  x=1"}),
        ("ruleset.test", {"ruleset": 1, "coverage": True}),
        ("ruleset.book", {"ruleset": 1}),
        ("ruleset.best", {"ruleset": 1, "query": "check(Ada, might) != miss", "players": ["Ada"]}),
        ("game.add", {**game, "source": "Ada"}),
        ("game.simulate", {**game, "query": "Ada.guard", "runs": 20}),
        ("game.do", {**game, "action": "check", "arguments": check, "dice": [1, 1]}),
        ("game.latest", game),
        ("game.advice", {**game, "goal": "result != miss", "viewers": ["Ada"]}),
        ("game.answer", {**game, "answer": True, "dice": [6, 5]}),
        ("game.use", {**game, "entity": "Ada", "ability": "flare", "arguments": {"target": "Ada"}}),
        ("game.run", {**game, "statement": "new Thug"}),
        ("game.correct", {**game, "entity": "Ada", "field": "grit", "value": 9}),
        ("game.start", {**game, "period": "turn", "of": "Ada"}),
        ("game.end", {**game, "period": "round"}),
        ("game.undo", game),
        ("game.grant", {**game, "entity": "Thug", "ability": "dazzled", "until": "round"}),
        ("game.table_moves", game),
        ("game.revoke", {**game, "entity": "Thug", "ability": "dazzled", "viewers": []}),
        ("game.remove", {**game, "entity": "Thug"}),
        ("game.view", {**game, "viewers": ["gm"]}),
        ("game.moves", {**game, "entity": "Ada"}),
        ("game.why_not", {**game, "action": "check", "arguments": check}),
        ("game.odds", {**game, "query": "Ada.guard"}),
        ("game.roll", {**game, "query": "d6 + Ada.might", "viewers": []}),
        ("cancel", {"id": 3, "timeout": 60, "progress": True}),
        ("game.sheet", {**game, "entity": "Ada"}),
        ("game.save", game),
        ("game.log", game),
        ("game.restore", {"ruleset": 1, "save": played.save()}),
        ("game.replay", {"ruleset": 1, "log": played.log()}),
        ("game.finish", {"game": 3}),
        ("game.close", game),
        ("ruleset.close", {"ruleset": 1}),
    ]
    requests = [request(number, *call) for number, call in enumerate(calls)]
    replies = talk(lines(requests))
    schemas = schema_files()
    for stem, messages in (("rpc-request", requests), ("rpc-response", replies)):
        validator = Draft202012Validator(json.loads(schemas[f"{stem}.schema.json"]))
        for message in messages:
            validator.validate(message)
    results = {method: reply["result"] for (method, _), reply in zip(calls, replies, strict=True)}
    assert results.keys() == METHODS.keys()
    for method, result in results.items():
        TypeAdapter(METHODS[method][1]).validate_python(result)
    assert results["roll"]["value"] == 7
    assert results["game.do"]["question"]["who"] == "Ada"
    assert results["game.latest"]["question"] is None
    assert [each["answer"] for each in results["game.advice"]["answers"]] == [True, False]
    assert results["game.answer"]["value"] == "success"
    assert results["game.run"]["value"] == "Thug"
    assert results["game.odds"]["outcomes"] == [{"value": 5, "probability": "1"}]
    (ada,) = results["game.view"]["entities"]
    assert ada["fields"]["grit"]["value"] == 2
    assert results["game.restore"]["question"] == played.question.to_json()


@pytest.mark.parametrize(
    ("line", "code"),
    [
        (b"{", -32700),
        (b"\xff\xfe", -32700),
        (b"NaN", -32700),
        (b"[" * 100_000, -32700),
        (b"9" * 5000, -32700),
        (b"[]", -32600),
        (b"7", -32600),
        (b'{"id": 1, "method": "roll"}', -32600),
        (b'{"jsonrpc": "2.0", "id": 1e999, "method": "roll"}', -32600),
        (b'{"jsonrpc": "2.0", "method": 5}', -32600),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "_held"}', -32601),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "roll", "params": ["d6"]}', -32602),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "roll", "params": {"query": 6}}', -32602),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "roll", "params": {"\\ud800": 6}}', -32602),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "roll", "params": {"query": "\\ud800"}}', 1),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "game.undo", "params": {"game": 1}}', 1),
        (b'{"jsonrpc": "2.0", "id": 1, "method": "ruleset.load"}', 1),
        (b'{"jsonrpc":"2.0","id":1,"method":"ruleset.load","params":{"name":"\\u0000.rules"}}', 1),
    ],
    ids=lambda value: repr(value)[-30:],
)
def test_a_bad_request_gets_an_error_and_the_process_goes_on(talk, line, code):
    bad, good = talk(line + b"\r\n\n" + PING)
    assert bad["error"]["code"] == code
    assert (good["id"], good["result"]["value"]) == ("ping", 1)


def test_a_line_that_is_too_long_is_skipped_whole(talk):
    flags = ("--limit", "document_bytes=10", "--limit", "file_bytes=10")
    bad, good = talk(b"x" * 300_000 + b"\n" + PING, *flags)
    assert "at most" in bad["error"]["message"]
    assert good["id"] == "ping"


def test_batches_and_notifications(talk):
    notice = {"jsonrpc": "2.0", "method": "ruleset.load", "params": {"text": "constant x = 4"}}
    asked = request(1, "roll", {"query": "x", "ruleset": 1})
    ((first, second),) = talk(lines([notice, [notice], [asked, notice, 3]]))
    assert (first["result"]["value"], second["error"]["code"]) == (4, -32600)


def test_an_error_gives_its_code_and_its_place(talk):
    load = request(1, "ruleset.load", {"text": "constant x = y"})
    broken, limited = talk(lines([load, request(2, "roll", {"query": "9d6"})]), "--limit", "dice=5")
    (problem,) = broken["error"]["data"]["problems"]
    assert (problem["line"], problem["column"], problem["code"]) == (1, 14, "unknown-name")
    assert limited["error"]["data"]["code"] == "limit"


def test_a_fault_of_our_own_does_not_end_the_process(talk, monkeypatch):
    monkeypatch.setattr(Session, "odds", lambda *_: 1 / 0)
    bad, good = talk(lines([request(1, "odds", {"query": "d6"})]).encode() + PING)
    assert (bad["error"]["code"], good["id"]) == (-32603, "ping")


@pytest.mark.parametrize("limit", ["stps=1", "steps=0", "steps"])
def test_a_wrong_limit_is_a_usage_error(cli, limit):
    assert cli("rpc", "--limit", limit).code == 2


def test_the_manual_shows_a_real_exchange_and_every_method(talk, examples, monkeypatch):
    page = (examples.parents[1] / "docs" / "protocol.md").read_text(encoding="utf-8")
    shown = page.partition("```jsonl\n")[2].partition("```")[0].splitlines()
    monkeypatch.chdir(examples)
    assert talk("\n".join(shown[::2])) == [json.loads(line) for line in shown[1::2]] != []
    assert all(f"`{method}`" in page for method in METHODS)
