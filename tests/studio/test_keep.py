"""Keeping and sharing work, none of which waits for Python."""

import zipfile

from playwright.sync_api import expect

from rulewright.studio.server import Folder, Server
from studio.driver import PHONE, serving


def test_work_survives_a_reload_and_earlier_versions_come_back(visit, axe):
    studio = visit()
    studio.write('ruleset "Mine"\n')
    studio.title.click()
    expect(studio.dialog).to_contain_text("Mine")
    studio.page.reload()
    expect(studio.editor).to_have_text('ruleset "Mine"')

    studio.click("History")
    expect(studio.dialog.locator("ins").first).to_be_visible()
    axe(studio)
    studio.click("Bring back this version")
    expect(studio.title).to_contain_text("The Troll Bridge")
    studio.click("History")
    expect(studio.dialog.locator("ins")).to_have_text('+ ruleset "Mine"')


def test_two_tabs_never_overwrite_each_other_in_silence(visit):
    one, other = visit(), visit()
    one.write("# first\n")
    expect(other.editor).to_have_text("# first")

    # As if both were changed in the same instant.
    one.page.evaluate("BroadcastChannel.prototype.postMessage = () => {}; 0")
    one.write("# from one\n")
    one.title.click()
    expect(one.dialog.locator(".entry")).to_have_count(1)
    other.write("# from the other\n")
    expect(other.alert).to_contain_text("Another tab changed")
    other.click("Keep mine")
    expect(one.editor).to_have_text("# from the other")
    other.click("History")
    expect(other.dialog.locator("ins")).to_have_text("+ # from one")


def test_a_link_carries_files_and_a_question_and_replaces_nothing(visit, address, tmp_path):
    author = visit()
    files = {"t.csv": "\ufeffname\r\nÉlodie\r\n".encode(), "b.xlsx": bytes(range(256))}
    author.start('ruleset "Sent"\nuse "t.csv"\n', files)
    author.ask("3d6 >= 12 # & é")
    link = author.link()
    assert link.startswith(f"{address}#")

    reader = visit(locale="en-GB")
    reader.write('ruleset "My own"\n')
    reader.page.goto(link[:-40])
    expect(reader.alert).to_contain_text("damaged or cut short")
    expect(reader.title).to_contain_text("My own")
    reader.page.goto(link)
    expect(reader.title).to_contain_text("Sent")
    expect(reader.page.get_by_label("Ask for odds")).to_have_value("3d6 >= 12 # & é")

    reader.page.get_by_role("button", name="t.csv", exact=True).click()
    reader.append("Bo\n")
    reader.click("Share")
    with reader.page.expect_download() as download:
        reader.click("Download")
    with zipfile.ZipFile(download.value.path()) as archive:
        assert archive.read("t.csv") == files["t.csv"] + b"Bo\r\n"
        assert archive.read("b.xlsx") == files["b.xlsx"]
    reader.click("Close")
    reader.title.click()
    reader.dialog.locator(".entry-name", has_text="My own").click()
    expect(reader.editor).to_have_text('ruleset "My own"')


def test_the_games_the_cookbook_and_the_tutorial_are_a_click_away(visit, axe):
    studio = visit(color_scheme="dark")
    studio.title.click()
    expect(studio.button("Four outcomes")).to_be_visible()
    axe(studio)
    studio.click("JDR Express")
    expect(studio.editor).to_contain_text('ruleset "JDR Express"')
    studio.go("Learn")
    studio.button("Open in the editor").last.click()
    expect(studio.page.get_by_role("navigation", name="Files")).to_contain_text("heist.rules")
    axe(studio)


def test_a_phone_in_french(visit, axe):
    studio = visit(locale="fr-FR", **PHONE)
    expect(studio.editor).to_contain_text("Le Pont du troll")
    assert studio.page.evaluate("document.documentElement.scrollWidth") == 390
    axe(studio)
    studio.click("Partager")
    axe(studio)
    studio.click("Fermer")
    studio.go("Apprendre")
    expect(studio.page.locator("article[lang=fr]")).to_contain_text("Tutoriel")
    studio.click("Réglages")
    studio.dialog.get_by_label("English").check()
    expect(studio.dialog).to_contain_text("Settings")
    axe(studio)


def test_a_ruleset_on_disk_is_saved_and_followed(visit, site, tmp_path):
    rules = tmp_path / "game.rules"
    rules.write_bytes(b"# one\r\n")
    with serving(Server(site, Folder(rules), 0)) as server:
        studio = visit(server.address)
        assert "token" not in studio.page.url
        studio.append('use "more.rules"\n')
        studio.click("Add a file")
        studio.dialog.get_by_label("File name").fill("more")
        studio.click("Create")
        studio.write("# more\n")
        studio.page.keyboard.press("ControlOrMeta+s")
        expect(studio.button("Saved")).to_be_visible()
        assert rules.read_bytes() == b'# one\r\nuse "more.rules"\r\n'
        assert (tmp_path / "more.rules").read_text() == "# more\n"

        (tmp_path / "more.rules").write_text("# from another editor\n")
        expect(studio.editor).to_have_text("# from another editor")

        studio.write("# here\n")
        (tmp_path / "more.rules").write_text("# there\n")
        studio.click("Save")
        expect(studio.alert).to_contain_text("more.rules changed on disk")
        assert (tmp_path / "more.rules").read_text() == "# there\n"
        studio.click("Keep mine")
        studio.click("Save")
        expect(studio.button("Saved")).to_be_visible()
        assert (tmp_path / "more.rules").read_text() == "# here\n"
    expect(studio.page.locator(".notices")).to_contain_text("only in this browser")
