from fractions import Fraction

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import rulewright

CLEAN = """name,might,skill[climb],trade,sworn,purse,has
Zoé,2,1,scout,true,12.5,"ward, second_wind"
Bob,4,,smith,false,1250,
"""
FRENCH = """Bestiaire de la guilde;;;;;;;
;;;;;;;
Nom;FORCE;Escalade;metier;Assermenté ;Bourse;Capacités;# notes
Zoé;2;1;Éclaireur;VRAI;12,5;"Talisman; second wind";"deux
lignes"

 Bob ;4,00;-;forgeron;FAUX;1\u00a0250;;
;;;;;;;
"""
PARTY = {
    "Zoé": {
        "kind": "Hero",
        "might": 2,
        "skill[climb]": 1,
        "trade": "scout",
        "sworn": True,
        "purse": Fraction(25, 2),
        "has": ("ward", "second_wind"),
    },
    "Bob": {"kind": "Hero", "might": 4, "trade": "smith", "sworn": False, "purse": 1250},
}


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", CLEAN.encode()),
        ("a.csv", CLEAN.rstrip().replace("\n", "\r").encode()),
        ("a.csv", (CLEAN + CLEAN.partition("\n")[0] + "\n# The end").encode()),
        ("a.csv", CLEAN.replace("é", "e\u0301").encode()),
        ("a.csv", "".join(f",{line},\n" for line in CLEAN.splitlines()).encode()),
        ("a.csv", FRENCH.replace("\n", "\r\n").encode("utf-8-sig")),
        ("a.csv", f"sep=;\n{FRENCH}".encode()),
        ("a.csv", b"sep=^\n" + FRENCH.replace(";", "^").replace("n^ s", "n; s").encode()),
        ("a.txt", FRENCH.replace(";", "\t").replace("n\t s", "n; s").encode("utf-16")),
    ],
    ids=range(9),
)
def test_a_saved_spreadsheet_reads_like_a_clean_one(read, name, data):
    assert read(name, data) == (PARTY, [])


def test_windows_1252_is_read_with_a_warning(read):
    characters, (warning,) = read("a.csv", FRENCH.encode("cp1252"))
    assert characters == PARTY
    assert (warning.severity, warning.span.text) == ("warning", "Assermenté")


def test_mixed_encodings_are_refused(read):
    characters, (error,) = read("a.csv", CLEAN.encode() + "Léa,1,,,,,".encode("cp1252"))
    assert (characters, error.code, error.severity, error.line) == ({}, "encoding", "error", 4)


@pytest.mark.parametrize(
    ("header", "cell", "value"),
    [
        ("purse", "−1 234,5", Fraction(-2469, 2)),
        ("purse", "1,234.5", Fraction(2469, 2)),
        ("purse", "1.234.567", 1234567),
        ("purse", "1.250E+03", 1250),
        ("purse", "1,250E+03", 1250),
        ("purse", "0,125", Fraction(1, 8)),
        ("purse", "12,5 %", Fraction(1, 8)),
        ("purse", "7/2", Fraction(7, 2)),
        ("wits", "'+2", 2),
        ("wits", '="2"', 2),
        ("motto", "007", "007"),
        ("motto", "-", "-"),
        ("motto", '"Say ""hi""; go"', 'Say "hi"; go'),
        ("sworn", "Oui", True),
        ("tongues", "fr, en", ("fr", "en")),
        ("tongues", '["a, b"]', ("a, b",)),
        ("pack", '[{"title": "rope"}]', (("rope", 1),)),
        ("strain", "2, 3", ((2, 3), ())),
        ("rival", "none", None),
        ("current luck", "0", 0),
    ],
)
def test_cells_are_read_by_their_fields_type(read, header, cell, value):
    assert read("a.csv", f"name;{header}\nA;{cell}") == ({"A": {"kind": "Hero", header: value}}, [])


def test_dice_may_be_spelt_in_any_way(read):
    assert str(read("a.csv", "name,die\nA,1D6")[0]["A"]["die"]) == "d6"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("name;purse\nA;1,250", [("sheet-value", "1,250")]),
        ("name;purse\nA;1.250", [("sheet-value", "1.250")]),
        ("name,wits\nA,1.000", [("sheet-value", "1.000")]),
        ("name,purse\nA,1,5", [("sheet-file", "5")]),
        ("name,wits\nA,#DIV/0!", [("sheet-value", "#DIV/0!")]),
        ("name,wits,migth\nA,1,1\nB,1,2", [("sheet-field", "migth")]),
        ("name,might,Force\nA,1,1\nB,1,2", [("duplicate-name", "Force")]),
        ("name,wits\nA,1\nA,2", [("duplicate-name", "A")]),
        ('name,wits\n"A,1\nB,2', [("sheet-file", '"')]),
        ('"name,wits\nA,1', [("sheet-file", '"')]),
        ("name,wits,might\nA,1", [("sheet-file", "A,1")]),
        ("name,wits,might\nUndead,,\nA,1,1", [("sheet-file", "Undead"), ("sheet-kind", "Undead")]),
        ("name,wits\nA,1\nTotal,1", [("sheet-skipped", "Total,1")]),
        ("A,1,1\nname,wits,might\nB,1,1", [("sheet-skipped", "A,1,1")]),
        ("name,kind,wits\nA,Ogre,1", [("unknown-name", "Ogre")]),
        ("name,health\nA,3", [("sheet-kind", "A,3")]),
        ("name,wits\n", [("sheet-file", "name,wits")]),
        ("A,1\nB,2", [("sheet-file", "A")]),
        ("", [("sheet-file", "")]),
    ],
)
def test_nothing_is_guessed_in_silence(problems, text, expected):
    assert problems("a.csv", text) == expected


def test_a_row_wider_than_any_spreadsheet_is_refused(read):
    (problem,) = read("a.csv", "name,wits\nA,1" + ",x" * 20_000)[1]
    assert problem.message == "row 2 has more than 16,384 columns"


def test_a_problem_names_the_spreadsheets_row_and_the_field(read):
    (problem,) = read("a.csv", FRENCH.replace("4,00", "9"))[1]
    assert problem.message == "row 6, Bob: `might` must be from 0 to 5, not 9"
    assert (problem.line, problem.column) == (7, 7)


def test_rows_may_be_of_different_kinds(read):
    text = "Name,Kind,Preset,wits,bite\nA,héros,,2,\nB,,,,3\nC,,veteran,,\nD,Hero,,1,d6"
    characters, (misplaced,) = read("a.csv", text)
    assert [c["kind"] for c in characters.values()] == ["Hero", "Beast", "Hero"]
    assert misplaced.message == 'row 5, D: `Hero` has no field "bite"'


def test_kind_serves_the_rows_that_give_none(read):
    characters, _ = read("a.csv", "name,health\nA,3", kind="Hero")
    assert characters == {"A": {"kind": "Hero", "health": 3}}


def test_headers_that_differ_only_in_case(read, problems):
    rules = rulewright.loads("kind Hero:\n  stat INT = 0\n  stat Int = 0\n")
    assert read("a.csv", "name,Int\nA,3", rules)[0] == {"A": {"kind": "Hero", "Int": 3}}
    assert problems("a.csv", "name,int\nA,3", rules) == [("sheet-field", "int")]


PIECES = st.sampled_from(["name", "kind", "wits", "has", "current", "Hero", *"1[]{}=#.'\",;:\n"])


@settings(
    derandomize=True,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.lists(PIECES, max_size=12), st.sampled_from(["a.csv", "a.json", "a.toml"]))
def test_any_text_gives_characters_or_printable_problems(read, pieces, name):
    start = {"a.csv": "name,pack,purse,has\n", "a.json": '{"pack":', "a.toml": "wits=1\n"}[name]
    characters, found = read(name, start + "".join(pieces))
    assert characters or found
    assert all(str(problem).startswith(name) for problem in found)
