import pytest
from lsprotocol import types

from rulewright.resources import bundled_rulesets

GAME = """\
periods turn < scene
enum Trait: might, wits
deck omens: [Card(1)]
record Card:
  rank: int
kind Hero:
  stat épée = 1
  track strain: boxes [1]
kind Monster is Hero:
  stat fury = 1
preset Ada is Hero
condition dazzled for Hero
ability flare for Hero:
  effect:
    say "Flash"
action check(actor: Hero, trait: Trait) -> int:
  return 1
"""
ACTION = "action act(hero: Hero):\n  let early = roll 2d6\n  {}\n  let late = 1\n"
FIELDS = "épée strain flare name"


def offered(editor, text):
    return editor.type(f"{GAME}{text}\noption last = 1\n").completions()


@pytest.mark.parametrize(
    ("line", "wanted"),
    [
        ("hero.‸", FIELDS),
        ("if hero.é‸", FIELDS),
        ("if hero.‸ > 1:", FIELDS),
        ("check(hero, max(1, hero.‸", FIELDS),
        ("unknown(1, hero.‸)", FIELDS),
        ("cost 1 from hero.‸", FIELDS),
        ('say "🎲 {hero.‸}"', FIELDS),
        ('say "🎲 {hero.‸', FIELDS),
        ("let xs = all Hero where it.‸", FIELDS),
        ("let xs = [h.‸ for h in all Hero]", FIELDS),
        ("for h in all Hero:\n    if h.‸\n      return", FIELDS),
        ("if hero is Monster:\n    hero.‸", f"fury {FIELDS}"),
        ("let = 3\n  hero.‸", FIELDS),
        ("say early.‸", "total natural dice all_dice terms each_die sides top_face label"),
        ("say hero.strain.‸", "free ticked boxes"),
        ("say (draw omens).‸", "rank"),
        ("say omens.‸", "cards discards"),
        ("say Trait.‸", "might wits"),
        ("if hero has ‸", "dazzled flare"),
        ("grant dazzled to hero until end of next ‸", "turn scene"),
        ("grant dazzled to hero until ‸", "after before change end start"),
        ("grant dazzled ‸", "to"),
        ("let ‸", ""),
        ("say 1  # hero.‸", ""),
        ('say "he‸ro"', ""),
        ("say 2d‸", ""),
        ("say nobody.‸", ""),
    ],
)
def test_exactly_what_fits_in_a_half_typed_line(editor, line, wanted):
    assert offered(editor, ACTION.format(line)) == wanted.split()


@pytest.mark.parametrize(
    ("text", "first", "also", "never"),
    [
        ("‸", "", "action kind override test", "hero if Hero"),
        (ACTION.format("‸"), "hero early", "check last count let grant", "late trigger actor"),
        (ACTION.format("check(hero, ‸"), "might wits", "early roll", "let"),
        (ACTION.format("grant ‸"), "dazzled flare", "", "hero check"),
        (ACTION.format("end ‸"), "turn scene", "", "hero"),
        (ACTION.format("let x = new ‸"), "Hero Monster Ada", "", "hero"),
        ("action act(hero: ‸", "", "Hero Trait int list", "check Ada"),
        ("action act():\n  ‸", "", "check return", "hero"),
        ("kind Elf is Hero:\n  derived x = ‸\n  stat later = 1", "self x later", "épée", "fury"),
        ("kind Elf:\n  ‸", "", "stat track has", "let check"),
        ("preset Bo is Ada:\n  ‸", "épée strain", "has exempt", "fury"),
        ("ability a for Hero:\n  ‸", "", "trigger effect uses", "let Hero"),
        ("ability a for Hero:\n  trigger after ‸", "check", "any", "Hero"),
        ("ability a for Hero:\n  trigger after check when ‸", "self", "actor result", "hero"),
        ("ability a for Hero:\n  uses 1 per ‸", "turn scene", "", "check"),
        ("condition c for Monster:\n  modifies ‸", "fury épée", "", "check"),
        ('test "t":\n  expect Ada.‸', FIELDS, "", "check"),
        ('test "t" with ‸', "last", "", "check"),
    ],
)
def test_the_likeliest_come_first(editor, text, first, also, never):
    found = offered(editor, text)
    assert set(found[: len(first.split())]) == set(first.split())
    assert set(also.split()) <= set(found)
    assert not set(never.split()) & set(found)


def test_the_typed_part_is_replaced(editor):
    editor.type(GAME + ACTION.format('say "🎲" + hero.ép‸'))
    item = editor.ask("completion", types.CompletionParams, editor.cursor)[0]
    assert '"🎲" + hero.épée\n' in editor.edited(item.text_edit)
    assert item.detail == "stat épée = 1"


def test_use_and_override(editor):
    (editor.folder / "core.rules").write_text("option luck = 1\nkind Elf\n")
    assert {"core.rules", *bundled_rulesets()} <= set(editor.type('use "‸').completions())
    assert editor.type('use "core.rules"\noverride option ‸').completions() == ["luck"]
    assert editor.type('use "core.rules"\nextend kind ‸').completions() == ["Elf"]
