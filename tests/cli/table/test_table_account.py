RULES = """
record Item:
  name: text
  wear: int
  shown as "{name} (broken)" when wear == 0
  shown as "{name} ({wear}/3)"
kind Hero:
  stat pack: list of Item = [Item("Axe", 2), Item("Axe", 0)]
preset Ada is Hero
action drop(hero: Hero, item: Item):
  remove item from hero.pack
action sell(hero: Hero):
  drop(hero, choose from hero.pack by hero "Sell what?")
"""


def test_records_are_shown_and_typed_in_their_authors_words(play, tmp_path):
    (path := tmp_path / "pack.rules").write_text(RULES)
    lines = ["add ada", "sheet ada", "sell ada", "axe broken", "drop ada Axe (2/3)"]
    run = play(path, *lines, flags=["--account"])
    assert (run.code, run.err) == (0, "")
    for text in ("Axe (2/3), Axe (broken)", "2. Axe (broken)", "- Axe (broken)", "- Axe (2/3)"):
        assert text in run.out
    assert "broken" not in play(path, *lines[:3], "1").out


def test_trace_shows_the_last_step_again(play, examples):
    lines = ["add ada", "dice 6 6", "check ada might", "trace"]
    account, trace = play(examples / "lantern.rules", *lines, flags=["--account"]).out.split(
        "Every"
    )
    assert "check(Ada, might)" in trace
    assert "Ada — check (might): 2d6 [6, 6] + 2 = 14" in account
