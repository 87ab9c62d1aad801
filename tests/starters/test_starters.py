import rulewright
from rulewright.starters import house_rule, new_game


def test_a_new_game_has_its_title_and_something_to_roll():
    starter = new_game('The "Best" Game')
    rules = rulewright.loads(starter.text)
    assert rules.title == 'The "Best" Game'
    assert rules.roll(starter.query, seed=1).events


def test_a_house_rule_names_the_files_to_copy_and_writes_none(tmp_path):
    game = tmp_path / "game.rules"
    game.write_text("option bonus = 2\nfunction hit() -> int:\n  return roll 1d6 + bonus\n")
    starter = house_rule("Mine", str(game), tmp_path / "mine" / "mine.rules")
    assert "override option bonus = 3" in starter.text
    assert list(starter.copies) == [tmp_path / "mine" / "original" / "game.rules"]
    assert list(tmp_path.iterdir()) == [game]
