"""The studio on a static host at loopback, and Pyodide as npm gives it. It needs the test extra.

A time is the page's own clock, from the start of a first visit in a new Chromium.
"""

import gzip
import json
import shutil
import sys
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread

from playwright.sync_api import sync_playwright

from rulewright.studio.cache import files_in, write_files
from rulewright.studio.packages import node_packages
from rulewright.studio.site import site

BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "chrome")
BARE = {
    "index.html": b"""<!doctype html><script>
        new Worker("worker.mjs", { type: "module" }).onmessage = ({ data }) =>
          (document.body.innerHTML = `<output>${data}</output>`);
        </script><body>""",
    "worker.mjs": b"""import { loadPyodide } from "./pyodide.mjs";
        postMessage((await loadPyodide()).runPython("1 + 1"));""",
}
WATCH = """
window.seen = new Promise((resolve) => new MutationObserver((_, observer) => {
  if (!document.querySelector(%s)) return;
  observer.disconnect();
  requestAnimationFrame(() => resolve(performance.now() / 1000));
}).observe(document, { childList: true, subtree: true }));
"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def progress(step):
    print(step, file=sys.stderr)


def seconds_until(selector, files):
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        write_files(Path(folder), files)
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder))
        Thread(target=server.serve_forever, daemon=True).start()
        program = next(filter(None, map(shutil.which, BROWSERS)), None)
        with playwright.chromium.launch(executable_path=program, args=["--disable-gpu"]) as browser:
            page = browser.new_page(locale="en")
            page.add_init_script(WATCH % json.dumps(selector))
            page.goto(f"http://127.0.0.1:{server.server_port}/")
            page.wait_for_selector(selector, timeout=120_000)
            return {"seconds": page.evaluate("seen"), "answer": None}


def download():
    return {"seconds": 0, "answer": sum(len(gzip.compress(d)) for d in site(progress).values())}


def editor():
    return seconds_until(".cm-content[contenteditable=true] .cm-line", site(progress))


def chart():
    return seconds_until(".pane-ask figure :is(td, polyline, rect)", site(progress))


def pyodide():
    folder = node_packages(progress) / "node_modules" / "pyodide"
    return seconds_until("output", files_in(folder) | BARE)


if __name__ == "__main__":
    cases = {case.__name__: case for case in (download, editor, chart, pyodide)}
    # The browser's memory is in other processes.
    print(json.dumps(cases[sys.argv[1]]() | {"megabytes": 0}))
