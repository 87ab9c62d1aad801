"""Writes a ruleset whose tables, records and presets stand in files beside it."""

_RULES = """\
use "tables.md"
use "beasts.csv"

enum Size: small, large

record Item:
  name: text
  slots: int = 1

constant gear: list of Item from "gear.csv"

kind Beast:
  stat might: 0..9 = 2
  stat size = small
  stat bite: dice = d4
  stat pack: list of Item
  track health: 0..20 = 6

ability keen for Beast
"""


def write_ruleset(folder, tables, presets):
    """Each table has twenty rows, and each preset carries a record of its own."""
    rows = "".join(f"| {5 * n + 1:02}-{5 * n + 5:02} | **Omen** {n} |\n" for n in range(20))
    texts = {
        "game.rules": _RULES,
        "tables.md": "".join(
            f"## Omens of place {n}\n\n| d100 | Omen |\n|---|---|\n{rows}\n" for n in range(tables)
        ),
        "gear.csv": "Name,Slots\n" + "".join(f"Item {n},{n % 3}\n" for n in range(presets)),
        "beasts.csv": "Name,Might,Size,Bite,Health,Pack,Has\n"
        + "".join(
            f"Beast {n},{n % 10},large,d6+{n % 7},{n % 20},Item {n},keen\n" for n in range(presets)
        ),
    }
    for name, text in texts.items():
        (folder / name).write_text(text, encoding="utf-8")
