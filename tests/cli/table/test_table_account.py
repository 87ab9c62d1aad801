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


IN_FRENCH = """
stat _step "Step" = 1
kind Hero:
  track _tally "Tally": 0..3 = 0
preset Ada is Hero
action greet "Saluer" (hero: Hero):
  say "{[1, 2, 3]} / {[[1, 2], [3]]}"
action bow "Saluer" (hero: Hero, depth: 1..3 = 1):
  say "{depth}"
"""


def test_a_table_with_a_language_shows_no_code(play, tmp_path):
    (path := tmp_path / "court.rules").write_text(IN_FRENCH)
    lines = ["add ada", "greet ada", "sheet"]
    french, plain = play(path, *lines, flags=["--lang", "fr"]).out, play(path, *lines).out
    assert "1, 2 et 3 / (1 et 2) et (3)" in french
    assert "[1, 2, 3] / [[1, 2], [3]]" in plain
    for bookkeeping in ("Step", "Tally"):
        assert (bookkeeping in french, bookkeeping in plain) == (False, True)
    refused = play(path, "add ada", "saluer ada", flags=["--lang", "fr"]).err
    assert "Saluer (`greet`) ou Saluer (`bow`)" in refused
    assert "va de 1 à 3" in play(path, "add ada", "bow ada 4", flags=["--lang", "fr"]).err
