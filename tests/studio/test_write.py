"""The editor, with the real engine behind it."""

import io
import re

import openpyxl
from playwright.sync_api import expect

HERO = "kind Hero:\n  stat might = 2\n\npreset Ada is Hero:\n  might = 3\n\n"


def test_the_first_game_has_charts_and_tests_that_follow_its_rules(running, axe):
    running.title.click()
    running.click("New ruleset")
    expect(running.pane("Ask")).to_contain_text("27.8%")
    expect(running.pane("Problems")).to_contain_text("No problems")
    expect(running.editor.locator(".code-declaration").first).to_have_text("ruleset")
    axe(running)

    running.page.locator(".cm-line", has_text="skill = 1").click()
    running.page.keyboard.press("Backspace")
    running.page.keyboard.type("3")
    # 2d6 + 3 is 6 or less three times in 36.
    expect(running.pane("Ask")).to_contain_text("8.3%")

    running.button(re.compile("^Tests")).click()
    expect(running.button("Tests 2/2")).to_be_visible()
    expect(running.button("a poor roll").locator(".die")).to_have_text(["1", "2"])
    running.append('\ntest "luck":\n  dice 2, 3\n  expect roll 2d6 == 12\n')
    expect(running.button("Tests 2/3")).to_be_visible()
    expect(running.button("Failed: luck").locator(".die")).to_have_text(["2", "3"])
    axe(running)


def test_problems_fixes_completion_hover_and_tidying(running, axe):
    page = running.page
    running.start(f"{HERO}action strike(hero: Hero) -> int:\n  return roll 2d6+hero.mihgt\n")
    expect(page.locator(".cm-lintRange-error")).to_have_text("mihgt")
    axe(running)
    running.click("Change mihgt to might")
    expect(running.pane("Problems")).to_contain_text("No problems")

    running.click("Tidy the layout")
    expect(running.editor).to_contain_text("return roll 2d6 + hero.might")

    page.locator(".code-dice").hover()
    expect(page.locator(".hover")).to_contain_text(re.compile(r"16\.[67]"))

    running.append("\n")
    page.keyboard.type("action lift(hero: Hero) -> int:\nreturn hero.mi")
    expect(page.get_by_role("option", name="might")).to_be_visible()
    page.get_by_role("option", name="might").click()
    assert page.locator(".cm-line").last.inner_text() == "  return hero.might"


def test_tables_come_from_files_and_strangers_text_stays_text(running):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["name", "kind", "might"], ["Ogre", "Hero", 7]):
        book.active.append(row)
    book.save(data)
    tag = "<img src=x onerror=alert(1)>"
    rules = f'ruleset "{tag}"\nuse "big.xlsx"\nuse "small.csv"\n{HERO}'
    rules += 'table omen on d2 from "é.md"\n'
    others = {
        "big.xlsx": data.getvalue(),
        "small.csv": "name,kind,might\r\nImp,Hero,1\r\n",
        "é.md": f"| d2 | Omen |\n|---|---|\n| 1 | Rain |\n| 2 | Sun |\n\n{tag}\n",
    }
    running.start(rules, others)
    running.ask('"{Ogre.might + Imp.might} {roll omen} <b>bold</b>"')
    expect(running.pane("Ask")).to_contain_text("8 Rain <b>bold</b>")
    expect(running.title).to_contain_text(tag)
    assert running.page.locator("b, img[src=x]").count() == 0

    running.page.get_by_role("button", name="small.csv", exact=True).click()
    running.write("name,kind,might\nImp,Hero,lots\n")
    expect(running.pane("Problems")).to_contain_text("small.csv, line 2")
    expect(running.page.locator(".cm-lintRange-error")).to_have_text("lots")
    running.write("name,kind,might\nImp,Hero,2\n")
    expect(running.pane("Ask")).to_contain_text("9 Rain")


def test_long_rules_do_not_kill_a_worker(running):
    rows = "".join(f"  {face}: {face % 2}\n" for face in range(1, 3001))
    total = " + ".join(["a.might"] * 1999)
    action = f"action total(a: Hero) -> int:\n  return {total}\n"
    running.start(f"{HERO}table wide on d3000:\n{rows}{action}")
    running.ask("total(Ada) + (roll wide)")
    expect(running.pane("Ask")).to_contain_text("5998")

    running.start(f'{HERO}use "deep.json"\n', {"deep.json": "[" * 50_000 + "]" * 50_000})
    expect(running.pane("Problems")).to_contain_text("nested more than")
    assert not running.faults


def test_stop_ends_long_work_and_a_dead_worker_is_replaced(running):
    page = running.page
    endless = (
        "  let n = 0\n  repeat 9 times:\n    n = (n * n + (roll d100)) mod 500009\n  return n\n"
    )
    running.start(f"{HERO}action endless() -> int:\n{endless}")
    expect(running.button(re.compile(r"^Problems \d"))).to_be_visible()
    (checker,) = (worker for worker in page.workers if worker.evaluate("name") == "quick")
    running.ask("endless()")
    expect(running.pane("Ask").get_by_role("figure")).to_contain_text("Estimate")
    expect(running.pane("Ask")).to_contain_text(re.compile(r"\d situations"))

    with page.expect_worker():
        running.pane("Ask").get_by_role("button", name="Stop").click()
        expect(running.pane("Ask")).to_contain_text("Stopped")
    expect(running.pane("Ask").get_by_role("figure")).to_contain_text("simulated plays")
    with page.expect_worker():
        checker.evaluate("setTimeout(() => { throw new Error('out of memory'); })")
    running.ask("Ada.might + 39")
    running.append("action lift(hero: Hero) -> int:\n  return hero.mihgt\n")
    expect(running.button("Change mihgt to might")).to_be_enabled()
    running.click("Change mihgt to might")
    expect(running.pane("Ask").get_by_role("figure")).to_contain_text("42")
    running.faults[:] = [fault for fault in running.faults if "out of memory" not in fault]
