import pytest
from lsprotocol import types

GAME = "enum Trait: might\nkind Hero:\n  stat luck = 1\npreset Ada is Hero\n"


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("‸", "chart internal gm"),
        ('chart "T": d6 + ‸ for bonus in 1..3', "bonus Ada"),
        ('chart "T": foe.‸ for foe in [Ada]', "luck"),
        ('chart "T": d6 given ‸', "result"),
        ("action act(who: Hero, dice: 1..who.‸):\n  say 1", "luck"),
    ],
)
def test_completion(editor, text, wanted):
    assert set(wanted.split()) <= set(editor.type(f"{GAME}{text}\n").completions())


def test_the_outline_has_charts_and_each_band_once(editor):
    editor.type('bands Luck:\n  1 or 3: odd\n  2: even\nchart "Dice": d6\n‸')
    symbols = editor.ask("document_symbol", types.DocumentSymbolParams)
    assert [(s.name, [child.name for child in s.children or ()]) for s in symbols] == [
        ("Luck", ["odd", "even"]),
        ("Dice", []),
    ]
