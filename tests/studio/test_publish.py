"""The file that `rulewright publish` writes, opened from disk with no network."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from rulewright.studio.cache import write_files
from studio.driver import FAULT, PHONE, new_context

TAG = "</script></title><img src=x onerror=alert(1)> $script"
FILES = {
    "game.rules": f'ruleset "{TAG}"\nuse "parts/hero.rules"\nuse "heroes.csv"\n',
    "parts/hero.rules": f"""kind Hero:
  track health: 0..9 = 9

## {TAG}
action stumble(hero: Hero):
  hero.health -= 2
  say "{{hero.health}} left"
""",
    "parts/hero.fr.po": """msgid "stumble"
msgstr "Trébucher"

msgid "{hero.health} left"
msgstr "Il en reste {hero.health}"
""",
    "heroes.csv": "name,kind,health\nAda,Hero,7\n",
}


def test_a_published_game_is_read_rolled_and_played_offline(site, cli, browser, axe, tmp_path):
    write_files(tmp_path, {n: t.encode() for n, t in (FILES | {"diary.md": "Mine"}).items()})
    file = tmp_path / "game.html"
    run = cli("publish", tmp_path / "game.rules", "-o", file, "--lang", "fr")
    assert run.code == 0 and "hides no secret" in run.out
    assert set(run.out.split("It holds:")[1].split()) == set(FILES)

    # The reader's own language is English, and the file's wins.
    with new_context(browser, offline=True, locale="en", color_scheme="dark", **PHONE) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda m: FAULT.search(m.text) and faults.append(m.text))
        page.on("dialog", lambda dialog: faults.append(dialog.message))
        reader = SimpleNamespace(page=page)

        def click(name):
            page.get_by_role("button", name=name, exact=True).click()

        page.goto(file.as_uri())
        expect(page.get_by_role("heading", level=1)).to_have_text(TAG)
        book = page.frames[1]
        book.get_by_role("navigation").get_by_role("link", name="Trébucher").click()
        expect(book.locator(":target")).to_contain_text(TAG)
        axe(SimpleNamespace(page=book))

        click("À propos de ce fichier")
        page.get_by_text("Licences des logiciels").click()
        licences = page.get_by_role("dialog").locator("pre").text_content()
        assert all(name in licences for name in ("Pyodide", "preact", "lark"))
        assert "codemirror" not in licences
        click("Fermer")

        click("Dés")
        page.get_by_label("Dés à lancer").fill("3d1 + Ada.health")
        click("Lancer")
        expect(page.locator(".rolled-value")).to_have_text("10")
        axe(reader)

        click("Table")
        click("Choisir des personnages")
        click("Ada")
        click("Terminé")
        click("Trébucher")
        click("Jouer")
        expect(page.get_by_role("main")).to_contain_text("Il en reste 5")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        axe(reader)

        # This time the browser will still read what it has kept, but keep no more.
        page.add_init_script("IDBObjectStore.prototype.put = () => { throw new Error('full'); }")
        page.reload()
        expect(page.get_by_role("main")).to_contain_text("Il en reste 5")
        warning = page.get_by_text("Ce navigateur ne garde rien")
        expect(warning).to_have_count(0)
        click("Trébucher")
        click("Jouer")
        expect(page.get_by_role("main")).to_contain_text("Il en reste 3")
        expect(warning).to_be_visible()

        assert [frame.locator("img[src=x]").count() for frame in page.frames] == [0, 0]
        assert not faults
        policy = page.locator("[http-equiv=Content-Security-Policy]").get_attribute("content")
        sources = {word for rule in policy.split(";") for word in rule.split()[1:]}
        assert policy.startswith("default-src 'none';")
        assert {word for word in sources if word[0] != "'"} == {"data:", "blob:", "about:"}


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "game.rules").write_text("kind Hero:\n  stat might = 1\n")
    return tmp_path / "game.rules"


def test_without_npm_publish_says_what_to_install(cli, rules, monkeypatch):
    monkeypatch.setenv("PATH", str(rules.parent))
    run = cli("publish", rules, "-o", rules.with_suffix(".html"))
    assert run.code == 1 and "`npm` is not installed" in run.err and "nodejs.org" in run.err


def test_only_a_page_is_written(cli, rules):
    rules.with_suffix(".html").symlink_to(rules)
    assert [
        cli("publish", rules, "-o", rules.with_suffix(s)).code for s in (".rules", ".html")
    ] == [2, 2]
    assert rules.read_text().startswith("kind Hero")


def test_a_file_that_would_be_left_behind_is_an_error(cli, rules):
    rules.with_name("link.rules").symlink_to(rules)
    rules.with_name("house.rules").write_text('use "link.rules"\n')
    run = cli("publish", rules.with_name("house.rules"), "-o", rules.with_suffix(".html"))
    assert run.code == 1 and "away from this computer" in run.err
