"""The table, with the real engine behind it."""

import json
import re

import pytest
from playwright.sync_api import expect

from studio.driver import PHONE

RULES = """\
ruleset "Heist"
periods scene "Scene"
enum Mark: hit "Hit"
dice Kit of Mark:
  red "Red die": blank, hit, 2 * hit
record Tool:
  name: text
  wear "Wear": int = 2
  shown as "{name} ({wear} left)"

kind Thief "Thief":
  stat craft "Craft": 0..5 = 1
  track nerve "Nerve": 0..6 = 4
  track strain "Strain": boxes [1, 2, 3]
  track luck "Luck": ladder [d4, d6, d8]
  stat tools "Tools": list of Tool = [Tool("Rope")]
  secret stat code "Code" = 0

preset Ada "Lady Ada" is Thief:
  code = 7351
preset Bo is Thief

condition seen "Spotted" for Thief

action pick "Pick a lock" (thief: Thief, level "Level": int from 5..12) -> bool:
  let total = roll 2d6 + thief.craft
  if total < level and (choose from [true, false] by thief "Push on?"):
    thief.nerve -= 1
    total += 2
  return total >= level

action flee "Flee" (thief: Thief):
  require thief.nerve == 0 else "{thief} is too calm"

action guess "Guess" (thief: Thief, other: Thief):
  require other.code == 0 and other != thief else "the code is {other.code}"

action recode "Change the code" (thief: Thief):
  thief.code += 1111

action pack "Pack" (thief: Thief, found "Found": list of Tool, pool "Pool": list of Kit) -> int:
  thief.tools += found
  return count(roll pool, hit)

action strain_hard "Strain hard" (thief: Thief):
  absorb(thief.strain, 3)
  let dropped = choose 0..1 from thief.tools by thief "Drop what?"
  thief.tools -= dropped
  thief.nerve = choose from 0..6 by thief "How calm?"
"""


class Table:
    def __init__(self, studio):
        self.studio, self.page, self.dialog = studio, studio.page, studio.dialog
        self.account = self.page.get_by_role("log")
        self.sheet = studio.pane("Sheet")
        self.question = self.page.locator(".play-question")

    def add(self, *presets):
        self.studio.click("Add characters")
        for preset in presets:
            self.studio.click(preset)
        self.studio.click("Done")
        expect(self.account).to_contain_text(f"{presets[-1]} joins")

    def choose(self, name):
        self.page.get_by_label("In play").get_by_role("button", name=name).click()
        expect(self.page.get_by_role("heading", name=name, exact=True)).to_be_visible()

    def send(self, faces=None):
        if faces:
            if not self.dialog.get_by_label("Faces that you rolled").is_visible():
                self.dialog.get_by_text("Real dice").click()
            self.dialog.get_by_label("Faces that you rolled").fill(faces)
        self.dialog.locator("[type=submit]").press("Enter")
        expect(self.dialog).to_have_count(0)

    def nerve_is(self, nerve):
        expect(self.studio.button("Correct Nerve")).to_have_text(f"{nerve} / 6")

    def edit(self, rules):
        self.studio.go("Write")
        self.studio.write(rules)
        self.studio.go("Play")


@pytest.fixture
def table(running, request):
    # The same rules would bring back the same game.
    running.start(f"{RULES}# {request.node.name}\n")
    running.go("Play")
    table = Table(running)
    table.add("Lady Ada", "Bo")
    yield table
    # A dialog that a failure left open would block every later test.
    running.page.keyboard.press("Escape")


def test_a_move_has_odds_real_dice_a_question_an_account_and_an_undo(table, running, axe):
    table.page.get_by_text("Not now").click()
    expect(running.pane("Moves")).to_contain_text("Lady Ada is too calm")
    expect(running.button("Flee")).to_have_count(0)

    running.click("Pick a lock")
    table.dialog.get_by_label("Level").fill("8")
    table.page.locator(".play-odds[aria-busy=false]").wait_for()
    if running.button("Try for longer").count():
        running.click("Try for longer")
    # Pushing on is the usual answer, so 2d6 must show 5 or more.
    expect(running.pane("Odds")).to_contain_text("Success83.3%")
    axe(running)
    table.send("2 3")

    expect(table.account.locator(".die")).to_have_text(["2", "3"])
    table.question.get_by_text("Advice").click()
    running.click("Success")
    expect(table.question.locator("dd")).to_have_text(["100%", "0%"])
    running.click("Yes")
    expect(table.account).to_contain_text("Lady Ada: Nerve 4 → 3")
    running.click("Undo")
    table.nerve_is(4)
    expect(table.account).not_to_contain_text("Pick a lock")


def test_forms_and_questions_of_every_shape(table, running, axe):
    markup, dialog = "<img src=x onerror=alert(1)>", table.dialog
    running.click("Add characters")
    running.click("Thief")
    dialog.get_by_label("Name", exact=True).first.fill(markup)
    dialog.get_by_label("Craft").fill("4")
    dialog.get_by_label("Luck").select_option(label="d8")
    table.send()
    expect(table.account).to_contain_text(f"{markup} joins")
    expect(running.button("Correct Craft")).to_have_text("4")
    expect(running.button("Luck d8")).to_have_attribute("aria-pressed", "true")
    expect(table.page.locator(".play img")).to_have_count(0)

    running.click("Pack")
    dialog.get_by_role("group", name="Found").get_by_role("button", name="Add one").click()
    dialog.get_by_label("Name").fill("Saw")
    dialog.get_by_role("group", name="Pool").get_by_role("button", name="Add one").click()
    table.send("hit+hit")
    expect(table.sheet.locator(".play-chip")).to_have_text(["Rope (2 left)", "Saw (2 left)"])

    running.click("Strain hard")
    table.send()
    for size in "123":
        table.question.get_by_label(size, exact=True).set_checked(size != "3")
    running.click("Confirm")
    table.question.get_by_label("Rope (2 left)").uncheck()
    table.question.get_by_label("Saw (2 left)").check()
    running.click("Confirm")
    expect(table.question).to_contain_text("How calm?")
    desk = table.page.viewport_size
    table.page.set_viewport_size(PHONE["viewport"])
    expect(table.question).to_be_in_viewport(ratio=1)
    axe(running)
    table.page.set_viewport_size(desk)
    table.question.get_by_role("button", name="6").click()
    table.nerve_is(6)
    expect(table.sheet.locator(".boxes [aria-pressed=true]")).to_have_text(["1", "2"])
    expect(table.sheet.locator(".play-chip")).to_have_text(["Rope (2 left)"])


def test_the_game_master_corrects_and_each_player_sees_only_their_own(table, running):
    running.button("Lower Nerve").dblclick()
    table.nerve_is(2)
    running.click("Condition or ability")
    running.click("Spotted")
    table.dialog.get_by_label("Until the end of").select_option(label="Scene")
    table.send()
    expect(table.sheet).to_contain_text("Spotted until end of Scene")
    running.click("Time")
    running.click("End · Scene")
    expect(table.sheet).not_to_contain_text("Spotted")

    running.click("Change the code")
    table.send()
    running.click("Pick a lock")
    table.send("1 1")
    expect(table.account).to_contain_text("7351 → 8462")
    secrets, viewer = re.compile(r"7,?351|8,?462|Push on"), table.page.get_by_label("Seen by")
    viewer.select_option(label="Bo")
    expect(table.question).to_contain_text("Lady Ada has a question")
    table.choose("Lady Ada")
    assert not secrets.search(table.page.locator(".play").inner_html())

    running.click("Switch view: Lady Ada")
    expect(table.account).to_contain_text("7351 → 8462")
    table.question.get_by_role("button", name="No").click()
    expect(table.question).to_have_count(0)
    viewer.select_option(label="Bo")
    expect(running.pane("Moves")).to_contain_text(re.compile("too calm.*could tell a secret"))
    assert not secrets.search(table.page.locator(".play").inner_html())


def test_edited_rules_apply_and_a_save_opens_only_after_its_losses_are_told(table, running):
    running.click("Lower Nerve")
    table.nerve_is(3)
    running.click("Game")
    with table.page.expect_download() as downloaded:
        running.click("Download the game")
    save = downloaded.value.path().read_text(encoding="utf-8")
    assert json.loads(save)["position"]["entities"][0]["fields"]["nerve"] == 3
    table.page.keyboard.press("Escape")

    table.edit(RULES.replace('  track luck "Luck": ladder [d4, d6, d8]\n', ""))
    expect(running.alert).to_contain_text(re.compile("would be lost.*luck", re.I))
    running.click("Lower Nerve")
    table.nerve_is(2)
    running.click("Apply anyway")
    expect(table.sheet).not_to_contain_text("Luck")

    running.click("Game")
    with table.page.expect_file_chooser() as asked:
        running.click("Open a saved game")
    asked.value.set_files(downloaded.value.path())
    running.click("Replace")
    expect(table.dialog).to_contain_text("would be lost")
    running.click("Open anyway")
    table.nerve_is(3)


#: Takes the kept game one revision on, as a tab would whose word has not yet arrived.
OTHER_TAB = """async () => {
  const done = (asked) => new Promise((give) => (asked.onsuccess = () => give(asked.result)));
  const database = await done(indexedDB.open("rulewright"));
  const store = database.transaction("records", "readwrite").objectStore("records");
  const games = (await done(store.getAll())).filter((record) => record.shelf === "games");
  for (const game of games) await done(store.put({ ...game, revision: game.revision + 1 }));
}"""


def test_a_game_outlives_a_clash_of_tabs_and_a_dead_worker(table, running):
    table.page.evaluate(OTHER_TAB)
    running.click("Lower Nerve")
    expect(running.alert).to_contain_text("Another tab played on")
    running.click("The other tab")
    table.nerve_is(4)

    running.click("Pick a lock")
    table.send("1 1")
    (worker,) = (each for each in table.page.workers if each.evaluate("name") == "quick")
    with worker.expect_event("close"):
        worker.evaluate("void setTimeout(() => { throw new Error('on purpose'); })")
    running.click("Yes")
    table.nerve_is(3)
    expect(table.account).to_contain_text("2d6 [1, 1]")
    assert running.faults and all("on purpose" in fault for fault in running.faults)
    running.faults.clear()
