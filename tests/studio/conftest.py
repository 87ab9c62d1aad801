"""One build, one Chromium, and one page that has started Python, for all of the studio's tests.

Starting Python is most of the cost. A test that needs the engine takes `running`, and one that
does not takes `visit`.
"""

import os
import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from filelock import FileLock
from playwright.sync_api import expect, sync_playwright

from rulewright.cli import main
from rulewright.studio.cache import files_in
from rulewright.studio.packages import WEB, program, run
from studio.driver import SECONDS, Studio, new_context, serving

#: The shell has no windows or menus to start, and takes much less of the processor.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")


def missing(reason):
    if os.environ.get("STUDIO_TESTS") == "required":
        pytest.fail(reason)
    pytest.skip(reason)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        found = [*filter(None, map(shutil.which, BROWSERS)), playwright.chromium.executable_path]
        if not os.path.exists(found[0]):
            missing("there is no Chromium: install it, or run `playwright install chromium`")
        expect.set_options(timeout=SECONDS * 1000)
        with playwright.chromium.launch(executable_path=found[0], args=["--disable-gpu"]) as opened:
            yield opened


@pytest.fixture(scope="session")
def site_folder(browser, tmp_path_factory):
    if not shutil.which("npm"):
        missing("there is no npm to build the studio with")
    folder = tmp_path_factory.mktemp("host") / "some" / "path"
    assert main(["studio", "-o", str(folder)]) == 0
    return folder


@pytest.fixture(scope="session")
def site(site_folder):
    return files_in(site_folder)


@pytest.fixture(scope="session")
def address(site_folder):
    """On a plain static host, and not at its root."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = partial(Quiet, directory=site_folder.parent.parent)
    with serving(ThreadingHTTPServer(("127.0.0.1", 0), handler)) as server:
        yield f"http://127.0.0.1:{server.server_port}/some/path/"


@pytest.fixture(scope="session")
def first_visit(browser, address):
    with new_context(browser, locale="en") as context:
        yield Studio(context.new_page(), address)


@pytest.fixture
def running(first_visit):
    """The shared page, on the Write screen. Call `start` to give it rules of the test's own."""
    first_visit.go("Write")
    yield first_visit
    faults, first_visit.faults[:] = list(first_visit.faults), []
    assert not faults


@pytest.fixture
def visit(browser, address):
    """Opens a tab in which Python never arrives. Tabs share their storage, unless given options."""
    contexts, tabs = [], []

    def open_tab(at=address, **options):
        if options or not contexts:
            contexts.append(new_context(browser, **{"locale": "en"} | options))
            contexts[-1].route("**/assets/{runtime,libraries,engine,worker}-*", lambda _: None)
        tabs.append(Studio(contexts[-1].new_page(), at))
        return tabs[-1]

    yield open_tab
    for context in contexts:
        context.close()
    assert not [fault for tab in tabs for fault in tab.faults]


@pytest.fixture(scope="session")
def axe(site_folder, tmp_path_factory):
    """Asserts that axe finds nothing on a page as it stands."""
    script = WEB / "node_modules" / "axe-core" / "axe.min.js"
    with FileLock(tmp_path_factory.getbasetemp().parent / "npm.lock"):
        if not script.exists():
            run([program("npm"), "ci", "--ignore-scripts"], WEB, "npm could not fetch axe", "")

    def check(studio):
        if not studio.page.evaluate("'axe' in window"):
            studio.page.evaluate(script.read_text(encoding="utf-8") + ";0")
        found = studio.page.evaluate("axe.run({resultTypes: ['violations'], preload: false})")
        assert not [(v["id"], n["html"]) for v in found["violations"] for n in v["nodes"]]

    return check
