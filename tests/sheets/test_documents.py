"""Sheets in JSON and TOML."""

import json
from fractions import Fraction

import pytest

import rulewright
from rulewright.api.sheet_files import check_sheet_files
from rulewright.limits import Limits

PARTY = {
    "Zoé": {"kind": "Hero", "might": 2, "skill[climb]": 1, "purse": Fraction(1, 10)},
    "Bob": {"kind": "Hero", "wits": 2, "current health": 3},
}
AS_JSON = """[
  {"name": "Zoé", "might": 2.0, "skill": {"climb": 1}, "purse": 0.1, "#": "a remark"},
  {"name": "Bob", "wits": 2, "current": {"health": 3}}
]"""
AS_TOML = """# The party
[[characters]]
name = "Zoé"
might = 2
skill.climb = 1
purse = 0.1

[[characters]]
name = 'Bob'
wits = 2
[characters.current]
health = 3
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", AS_JSON),
        ("a.JSON", f'{{"$schema": "x", "characters": {AS_JSON}}}'),
        ("a.json", AS_JSON.replace("é", "e\u0301").replace("\n", "\r\n")),
        ("a.toml", AS_TOML),
        ("a.toml", AS_TOML.replace("\n", "\r")),
    ],
)
def test_several_characters(read, name, text, encoding):
    assert read(name, text.encode(encoding)) == (PARTY, [])


def test_a_lone_sheet_is_named_after_its_file(read):
    assert read("ilan.toml", "might = 2") == ({"ilan": {"kind": "Hero", "might": 2}}, [])


def test_no_decimal_is_lost(read):
    characters, _ = read("a.json", '{"purse": 1e-9, "pack": [{"title": "", "weight": 0.1e1}]}')
    assert characters["a"] == {"kind": "Hero", "purse": Fraction(1, 10**9), "pack": (("", 1),)}


def test_every_problem_has_its_place_and_names_its_character(read):
    text = AS_TOML.replace("skill.climb", "skill.clim").replace("health = 3", "health = -1")
    _, (key, value) = read("a.toml", text)
    assert (key.line, key.column, key.hint) == (5, 7, "Did you mean `climb`?")
    assert (value.line, value.column) == (12, 10)
    assert value.message == "character 2, Bob: `health` must be at least 0, not -1"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('{"might": 9, "wits": "x"}', [("sheet-range", "9"), ("sheet-value", '"x"')]),
        ('{"might": 1, "has": ["ward", "w]ard"]}', [("unknown-name", '"w]ard"')]),
        ('{"might": 1, "mi\\u0067ht": 2}', [("duplicate-name", '"mi\\u0067ht"')]),
        ('[{"name": "A", "wits": 1}, {"name": "A ", "wits": 1}]', [("duplicate-name", '"A "')]),
        ('[{"wits": 1}]', [("sheet-value", '{"wits": 1}')]),
        ('{"wits": 5, "might": 5}', [("sheet-refused", "5")] * 2),
        ('{"wits": 0}', [("sheet-advice", "0")]),
        ('{"wits": 0, "exempt": "Dim on purpose."}', []),
        ('{"rival": "Bob"}', [("sheet-skipped", '"Bob"')]),
        ('{"die": "D6"}', [("sheet-value", '"D6"')]),
        ('{"purse": NaN}', [("sheet-value", "NaN")]),
        ('{"wits": 1e999999999}', [("sheet-value", "1e999999999")]),
        ('{"wits": 1,}', [("sheet-file", ",")]),
        ("{'wits': 1}", [("sheet-file", "'")]),
        ('{"wits": 1}\n{"wits": 2}', [("sheet-file", "{")]),
        ('{"wits": 1', [("sheet-file", "1")]),
        ('{"kind": "Hero", "characters": []}', [("sheet-file", '"kind"')]),
        ("```json\n{}\n```", [("sheet-file", "```")]),
        ("[]", [("sheet-file", "[]")]),
        ("[3]", [("sheet-file", "3")]),
        (" ", [("sheet-file", "")]),
    ],
)
def test_json_problems(problems, text, expected):
    assert problems("a.json", text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("wits = 1\nwits = 2", ("duplicate-name", "wits = 2")),
        ('motto = """a\nwits = 9\n"""" # wits = 8\n"wits" = 7', ("sheet-range", "7")),
        ("skill = { haggle = 1, climb = 2.5 }", ("sheet-value", "2.5")),
        ("motto = 2024-01-02 10:00:00", ("sheet-value", "2024-01-02 10:00:00")),
        ("wits = 1\nhas = [\n  'ward', # yes\n  'no',\n]", ("unknown-name", "'no'")),
        ("Métier = 1", ("sheet-file", "é")),
        ("wits = ", ("sheet-file", "=")),
    ],
)
def test_toml_problems(problems, text, expected):
    assert problems("a.toml", text) == [expected]


@pytest.mark.parametrize(
    ("name", "text", "limit"),
    [
        ("a.json", "[" * 101 + "]" * 101, "document_nesting"),
        ("a.json", "[" * 100_000, "document_nesting"),
        ("a.toml", "a = " + "[" * 100_000, "document_nesting"),
        ("a.toml", "a." * 100_000 + "a = 1", "document_nesting"),
        ("a.toml", "wits = " + "9" * 5000, "digits"),
        ("a.json", json.dumps([{}] * 10_001), "entities"),
        ("a.json", json.dumps({"has": [0] * 100_001}), "list_items"),
    ],
    ids=range(7),
)
def test_limits(read, name, text, limit):
    (problem,) = read(name, text)[1]
    assert problem.code == "limit" and f"Limits.{limit}" in problem.hint


def test_the_host_sets_the_size_limit(read, guild_path):
    rules = rulewright.load(guild_path, limits=Limits(document_bytes=10))
    assert "larger than 10 bytes" in read("a.json", '{"wits": 1}', rules)[1][0].message


def test_a_flood_of_mistakes_is_cut_short(read):
    sheet = {"wits": 1, **{f"k{n}": 1 for n in range(5000)}}
    assert len(read("a.json", json.dumps(sheet))[1]) == 50


def test_files_that_cannot_be_read(guild, write, tmp_path):
    paths = ["gone.json", write("a.xlsx", b"PK\x03\x04"), write("b.csv", b"PK\x03\x04"), tmp_path]
    paths.append(write("c.json", '{"name": "Zoé"}'.encode("cp1252")))
    found = check_sheet_files(guild, paths)
    assert [d.code for d in found] == ["file", "file", "encoding", "file", "encoding"]
    assert [d.path for d in found] == list(map(str, paths))


def test_a_fault_that_hangs_on_a_roll_counts_only_if_every_roll_has_it(problems):
    rules = rulewright.loads("kind Hero:\n  stat con = roll 1d6\n  track hp: 0..con\n")
    assert problems("a.json", '{"hp": 6}', rules) == []
    assert problems("a.json", '{"hp": 7}', rules) == [("sheet-range", "7")]


def test_a_requirement_may_rest_on_an_earlier_one(problems):
    rules = rulewright.loads("kind Hero:\n  stat n = 1\n  require n != 0\n  require 6 / n > 1\n")
    assert problems("a.json", '{"n": 0}', rules) == [("sheet-refused", "0")]
