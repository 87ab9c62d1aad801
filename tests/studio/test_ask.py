"""Charts and questions, with the real engine behind them."""

import re
from pathlib import Path

from playwright.sync_api import expect

LOCK = """ruleset "Locks"
option difficulty = 7
enum Way: force "Force it", coax "Coax it"
kind Thief:
  stat skill: 0..5 = 0
  track picks: 0..3 = 3
preset Ada is Thief:
  skill = 1
preset Bo is Thief
action pick(thief: Thief) -> bool:
  return roll 2d6 + thief.skill >= difficulty
action rush(thief: Thief) -> bool:
  let way = choose from Way by thief "How?"
  return roll d4 > (3 if way == force else 1)
action fumble(thief: Thief):
  thief.picks -= roll d2
chart "<b>Picking</b>": pick(thief) for thief in [Ada, Bo]
"""


def row(studio, name):
    header = studio.page.get_by_role("rowheader", name=name, exact=True)
    return studio.pane("Ask").get_by_role("row").filter(has=header)


def unfold(studio, title):
    studio.pane("Ask").locator("summary", has_text=title).click()


def exported(studio, suffix):
    with studio.page.expect_download() as saved:
        studio.click(suffix)
    return Path(saved.value.path()).read_text(encoding="utf-8")


def test_charts_follow_options_and_compare_with_an_earlier_version(running, axe):
    running.start(LOCK)
    ask = running.pane("Ask")
    expect(ask.get_by_role("heading", name="<b>Picking</b>")).to_be_visible()
    expect(row(running, "Ada")).to_contain_text("72.2%")

    ask.get_by_role("slider", name="difficulty").press("ArrowRight")
    expect(row(running, "Ada")).to_contain_text("58.3%")
    expect(running.editor).to_contain_text("option difficulty = 7")
    unfold(running, "Compare")
    ask.get_by_label("Compare with").select_option(label="The options as written")
    expect(row(running, "Bo")).to_have_text(["Bo58.3%", "Bo41.7%"])
    axe(running)

    running.click("Reset")
    # The earlier version has no such chart, and can still be asked its question.
    running.write(LOCK.replace("skill = 1", "skill = 3") + 'chart "Ada alone": pick(Ada)\n')
    ask.get_by_label("Compare with").focus()
    earlier = ask.locator("optgroup[label='An earlier version'] option")
    ask.get_by_label("Compare with").select_option(earlier.get_attribute("value"))
    expect(ask.get_by_role("figure", name="Ada alone")).not_to_contain_text("As written")
    expect(row(running, "Yes")).to_contain_text(re.compile(r"72\.2%.*91\.7%.*\+19\.4 pts"))


def test_a_question_is_picked_measured_varied_exported_and_sent(running, visit, axe):
    running.start(LOCK + "# Another.\n")
    ask = running.pane("Ask")
    running.click("Pick an action")
    running.dialog.get_by_label("Action").select_option("fumble")
    running.dialog.get_by_label("thief").select_option("Bo")
    running.click("See the odds")
    running.click("Bo.picks")
    expect(ask.get_by_role("figure", name="Bo.picks after fumble(Bo)")).to_contain_text("Mean 1.5")

    running.click("Back to the charts")
    running.ask("2d6 + n")
    unfold(running, "Vary")
    ask.get_by_label("What to vary").fill("n")
    ask.get_by_label("Values", exact=True).fill("0..2")
    expect(ask).to_contain_text("n = 2: mean 9")
    ask.get_by_label("Chances to show").select_option("at least")
    ask.get_by_role("slider", name="Outcome").press("End")
    expect(ask.locator(".readout")).to_contain_text(re.compile(r"≥ 14.*n = 2 2\.8%"))
    axe(running)
    running.click("Table")
    expect(row(running, "≥ 12").get_by_role("cell")).to_have_text(["2.8%", "8.3%", "16.7%"])
    assert "2d6 + n,,2,,9,0.1666" in exported(running, "CSV")
    assert re.match(r"<svg.*at least", exported(running, "SVG"), re.DOTALL)

    reader = visit(running.link())
    expect(reader.page.get_by_label("Ask for odds")).to_have_value("2d6 + n")
    assert reader.link() == running.link()


def test_best_play_and_tuning(running):
    running.start(LOCK + "# A third.\n")
    ask = running.pane("Ask")
    running.click("rush(Ada)")
    ask.get_by_label("Best play").check()
    expect(row(running, "Best play")).to_contain_text("75%")
    expect(ask).to_contain_text("Answer Coax it: the default, Force it, loses 50 pts")

    ask.get_by_label("Tune").check()
    running.ask("pick(Bo)")
    ask.get_by_label("Target").fill("40%")
    expect(ask).to_contain_text("difficulty = 8 gives 41.7%")
