RULES = """
enum Mark: hit "Touché", crit "Critical hit"
dice Combat of Mark:
  red: blank, hit, hit + crit, crit
action best() -> face of Combat:
  return choose from (roll 3 * red) "Which?"
action check() -> int:
  return (roll d%) - (choose from [0, 5] "Luck?")
"""


def test_symbols_are_typed_shown_and_chosen(play, tmp_path):
    (path := tmp_path / "dice.rules").write_text(RULES, encoding="utf-8")
    run = play(path, "dice touche + critical hit, Blank cr", "best", "hit+crit")
    assert (run.code, run.err) == (0, "")
    assert "3 * red [hit+crit, blank, crit] = 1 hit, 2 crit" in run.out
    assert "1. red blank" in run.out
    assert run.out.endswith("\nhit+crit\n")


def test_a_d100_before_a_question_is_read_as_one_only_when_joined(play, tmp_path):
    (path := tmp_path / "dice.rules").write_text(RULES, encoding="utf-8")
    run = play(path, "dice 70 3", "check", "undo", "dice 70+3", "check", "5")
    assert (run.code, run.err) == (0, "")
    assert run.out.count("then `dice 70+3`") == 1
    assert run.out.endswith("\n68\n")
