"""The editor checks a part in the game that uses it."""


def test_a_part_sees_its_game_and_the_settings(editor):
    folder = editor.folder / "crypt"
    folder.mkdir()
    (folder / "game.rules").write_text('use "part.rules"\nconstant guard = 7\n')
    name, text = "crypt/part.rules", "action hit() -> bool:\n  return roll d66 > guard\n"
    assert [p.code for p in editor.type(text, name).problems(name)] == ["digit-dice"]
    (folder / "rulewright.toml").write_text('ignore = ["digit-dice"]')
    assert editor.type(text + "\n", name).problems(name) == []
