"""Work that once outran every limit is refused, in a capped process that then goes on."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from jsonschema import Draft202012Validator

import rulewright

pytest.importorskip("resource")

CAPPED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
from rulewright.cli import main
sys.exit(main(sys.argv[1:]))
"""
BRIEF = ("--limit", "request_seconds=0.4", "--limit", "odds_seconds=0.3")


def capped(*words, given=""):
    command = [sys.executable, "-c", CAPPED, *map(str, words)]
    return subprocess.run(command, input=given, capture_output=True, text=True, check=False)


def request(method, **parameters):
    return {"jsonrpc": "2.0", "id": 1, "method": method, "params": parameters}


def talk(messages, *flags):
    ended = capped("rpc", *flags, given="".join(json.dumps(m) + "\n" for m in messages))
    assert (ended.returncode, ended.stderr) == (0, "")
    return [json.loads(line) for line in ended.stdout.splitlines()]


def each(line, count):
    return "".join(line.format(n=n, before=n - 1) + "\n" for n in range(1, count + 1))


LONG = 'function long() -> text:\n  let t = "x"\n  repeat 19 times:\n    t = t + t\n  return t\n'
FLOOD = (
    LONG
    + "stat kept: list of text = []\naction hear(t: text):\n  say 1\n"
    + "action go():\n  let t = long()\n  repeat 1000 times:\n    {}\n"
)
SLOW = "function slow(n: int) -> int:\n  return sum([n for i in 1..90000])\n"
DERIVED = "kind K:\n  stat a0 = 1\n" + each("  derived a{n} = a{before} + a{before}", 40)
LOADING = {
    "nested records": (
        "list_items",
        "record R0:\n  a: int = 1\n"
        + each("record R{n}:\n  a: R{before} = R{before}()\n  b: R{before} = R{before}()", 30),
        ("--limit", "list_items=1000"),
    ),
    "fields for each label": (
        "request_bytes",
        f"enum E: {', '.join(f'l{n}' for n in range(2000))}\nkind K:\n"
        + each("  stat f{n}[E] = 0", 500),
        ("--limit", "request_bytes=50,000,000"),
    ),
    "costly constants": ("request_seconds", SLOW + each("constant c{n} = slow({n})", 500), BRIEF),
    "large constants": (
        "request_bytes",
        LONG + each('constant c{n} = [long() + "{{i}}" for i in 1..20]', 500),
        ("--limit", "request_bytes=50,000,000"),
    ),
}


@pytest.mark.parametrize("case", LOADING)
def test_check_refuses_at_a_place_and_goes_on_to_the_next_file(case, tmp_path):
    limit, text, flags = LOADING[case]
    (tmp_path / "a.rules").write_text(text)
    (tmp_path / "b.rules").write_text("constant x = y\n")
    report = capped("check", tmp_path, *flags).stdout
    first, _, second = report.partition("b.rules:1:")
    assert "a.rules:" in first and "error[limit]" in first and f"Limits.{limit}" in first
    assert "unknown-name" in second


def test_rpc_refuses_each_runaway_and_answers_the_next_request():
    def played(text, *calls):
        return [request("ruleset.load", text=text), *calls]

    roll = {n: request("roll", query="go()", ruleset=n) for n in range(1, 5)}
    loop = "count(1..100000 where chance(roll 30d6 > it mod 100) > 0)"
    cases = [
        ("event_characters", played(FLOOD.format("say t"), roll[1])),
        ("event_characters", played(FLOOD.format("hear(t)"), roll[2])),
        ("event_characters", played(FLOOD.format("kept = [t]\n    kept = []"), roll[3])),
        ("request_seconds", played(SLOW + each("constant c{n} = slow({n})", 500))),
        (
            "request_seconds",
            played(
                DERIVED,
                request("game.new", ruleset=4),
                request("game.add", game=5, source="K"),
                request("game.view", game=5),
            ),
        ),
        ("odds_seconds", [request("odds", query="10000d1000kh1")]),
        ("odds_seconds", [request("roll", query=loop)]),
        ("rpc_runs", [request("simulate", query="d6", runs=10**12)]),
        ("request_seconds", [request("simulate", query="10000d6kh1", runs=10**7)]),
    ]
    ping = request("roll", query="1d1")
    replies = iter(talk([m for _, messages in cases for m in (*messages, ping)], *BRIEF))
    for limit, messages in cases:
        *before, refusal = (next(replies) for _ in messages)
        assert all("result" in reply for reply in before), before
        assert f"Limits.{limit}" in refusal["error"]["data"]["hint"]
        assert next(replies)["result"]["value"] == 1


def test_too_many_events_leave_the_game_as_it_was():
    game = rulewright.loads(FLOOD.format("say t\n    kept = [t]")).new_game()
    with pytest.raises(rulewright.LimitError) as refusal:
        game.do("go")
    assert refusal.value.limit == "event_characters"
    assert game.table["kept"] == []


def test_long_odds_are_sized_before_they_are_written():
    odds = rulewright.odds("300d6", limits=rulewright.Limits(request_bytes=1_000_000))
    with pytest.raises(rulewright.LimitError) as refusal:
        odds.to_json()
    assert refusal.value.limit == "request_bytes"
    assert odds.mean == 1050


def test_a_book_tries_a_costly_chain_once(tmp_path):
    (tmp_path / "chain.rules").write_text(DERIVED + "preset P is K:\n  a0 = 1\n")
    words = ("book", tmp_path / "chain.rules", "-o", tmp_path / "chain.html")
    assert capped(*words, "--limit", "steps=300000", "--limit", "request_seconds=1").returncode == 0


def test_each_thread_has_its_own_request():
    def outcome(count):
        try:
            text = SLOW + each("constant c{n} = slow({n})", count)
            rulewright.loads(text, limits=rulewright.Limits(request_seconds=60 / count))
        except rulewright.LimitError as error:
            return error.limit

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(outcome, [500, 8])) == ["request_seconds", None]


def test_a_long_simulation_is_no_request():
    limits = rulewright.Limits(request_seconds=0.2)
    assert rulewright.simulate("100d6kh3", 30_000, jobs=1, limits=limits).runs == 30_000


@pytest.mark.parametrize("command", ["roll", "odds", "simulate"])
def test_a_command_takes_a_limit_and_names_its_flag(cli, command):
    refused = cli(command, "9d6", "--limit", "dice=5")
    assert refused.code == 1
    assert "Limits.dice" in refused.err
    assert cli(command, "d6", "--limit", "dice=0.5").code == 2
    assert "--limit draws=" in cli("roll", "9d6", "--limit", "draws=5").err


def test_the_server_and_its_schemas_agree(request):
    def message(method, params):
        return {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}

    load = message("ruleset.load", {"text": "constant x = 4"})
    batch = [message("roll", {"query": "x", "ruleset": 1.0}), message("odds", {"query": "d2"})]
    _, answers, text, part = talk(
        [load, batch, message("roll", "bar"), message("roll", {"query": "x", "ruleset": 1.5})]
    )
    assert answers[0]["result"]["value"] == 4
    assert (text["error"]["code"], part["error"]["code"]) == (-32600, -32602)
    for stem, messages in (("request", batch), ("response", answers)):
        path = request.config.rootpath / "schemas" / f"rpc-{stem}.schema.json"
        validator = Draft202012Validator(json.loads(path.read_text(encoding="utf-8")))
        assert validator.is_valid(messages)
        assert not validator.is_valid([])
