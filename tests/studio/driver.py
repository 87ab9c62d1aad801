"""Uses the studio as a person would."""

import os
import re
from contextlib import contextmanager
from threading import Thread

from playwright.sync_api import expect

FAULT = re.compile("Security Policy|worker died")
PHONE = {"viewport": {"width": 390, "height": 780}, "is_mobile": True, "has_touch": True}
#: How long to wait for the page. Set it low while you write a test.
SECONDS = int(os.environ.get("STUDIO_SECONDS", 120))


def new_context(browser, **options):
    # With no graphics card, a turning spinner takes much of a core.
    usual = {"viewport": {"width": 1280, "height": 800}, "reduced_motion": "reduce"}
    context = browser.new_context(**usual | options)
    context.set_default_timeout(SECONDS * 1000)
    return context


@contextmanager
def serving(server):
    Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    with server:
        try:
            yield server
        finally:
            server.shutdown()


class Studio:
    def __init__(self, page, address):
        self.page = page
        #: Errors that the page did not catch, dead workers, and whatever its policy had to block.
        self.faults = []
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", lambda m: FAULT.search(m.text) and self.faults.append(m.text))
        page.on("dialog", lambda dialog: dialog.accept())
        self.editor = page.locator(".cm-content")
        self.title = page.get_by_role("heading", level=1).get_by_role("button")
        self.alert = page.get_by_role("alert")
        self.dialog = page.get_by_role("dialog")
        page.goto(address)
        expect(self.title).to_be_visible()

    def button(self, name):
        return self.page.get_by_role("button", name=name)

    def click(self, name):
        """Prefers the open dialog, as nothing behind it can be reached."""
        (self.dialog if self.dialog.count() else self.page).get_by_role("button", name=name).click()

    def pane(self, name):
        return self.page.get_by_role("region", name=name, exact=True)

    def go(self, screen):
        self.page.locator(".screens").get_by_role("button", name=screen).click()

    def start(self, rules, others=None):
        """Opens a new ruleset from files: `game.rules`, and others by name."""
        self.title.click()
        self.upload("Open files", {"game.rules": rules} | (others or {}))

    def upload(self, button, files):
        with self.page.expect_file_chooser() as asked:
            self.click(button)
        asked.value.set_files(
            [
                {"name": name, "mimeType": "", "buffer": d.encode() if isinstance(d, str) else d}
                for name, d in files.items()
            ]
        )
        expect(self.dialog).to_have_count(0)

    def write(self, text):
        self.editor.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(text)

    def append(self, text):
        self.editor.press("ControlOrMeta+End")
        self.page.keyboard.insert_text(text)

    def ask(self, query):
        self.page.get_by_label("Ask for odds").fill(query)

    def link(self):
        self.click("Share")
        link = self.dialog.get_by_label("Link").input_value()
        self.page.keyboard.press("Escape")
        return link
