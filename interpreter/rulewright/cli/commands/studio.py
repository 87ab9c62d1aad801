"""`rulewright studio`: the studio in a browser, or as a site for a static host."""

import argparse
import re
import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread

from rulewright import resources
from rulewright.api.arguments import located
from rulewright.cli.parser import Parser
from rulewright.cli.rulesets import RULESET_HELP, add_root, root_of
from rulewright.cli.terminal import print_line, print_step
from rulewright.errors import RulewrightError
from rulewright.files import write_whole
from rulewright.studio.cache import Files
from rulewright.studio.server import PORT, Folder, listening
from rulewright.studio.site import site
from rulewright.syntax import read_source

_ASSET = re.compile(r"\w+-[0-9a-f]{10}\.(js|css|pack)")
_MARK = b'<meta name="generator" content="Rulewright studio">'


def configure(parser: Parser) -> None:
    parser.add_argument("ruleset", metavar="RULESET", nargs="?", help=RULESET_HELP)
    parser.add_argument(
        "-o", "--output", metavar="FOLDER", help="write the site there, and do not serve it"
    )
    add_root(parser)


def run(arguments: argparse.Namespace) -> int:
    path = root = None
    if arguments.ruleset is not None:
        path, name = located(arguments.ruleset)
        read_source(path, name=name)
        root = root_of(arguments.ruleset, arguments)
    if arguments.output is not None:
        _spare_other_pages(Path(arguments.output))
        _write(site(print_step, path, root), Path(arguments.output))
    elif path and arguments.ruleset in resources.bundled_rulesets() and path.is_absolute():
        _serve(None, f"#example={arguments.ruleset}")
    else:
        _serve(Folder(path, root) if path else None)
    return 0


def _spare_other_pages(folder: Path) -> None:
    page = folder / "index.html"
    if page.exists() and _MARK not in page.read_bytes():
        message = f"`{page}` is some other page, and the studio is never written over one"
        raise RulewrightError(message, "Give `-o` a new folder.", code="file")


def _write(files: Files, folder: Path) -> None:
    (folder / "assets").mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        write_whole(folder / name, data)
    for old in (folder / "assets").iterdir():
        if _ASSET.fullmatch(old.name) and f"assets/{old.name}" not in files:
            old.unlink()
    size = sum(map(len, files.values())) / 1e6
    print_line(f"Wrote the studio to {folder} ({size:.1f} MB). Put that folder on any web host.")


def _serve(folder: Folder | None, fragment: str = "") -> None:
    with listening(site(print_step), folder) as server, suppress(KeyboardInterrupt):
        address = server.address + fragment
        print(f"The studio is at {address}")
        if server.server_port != PORT:
            print(f"Port {PORT} is taken. Work that the browser keeps for it will not show here.")
        if folder:
            print_line(f"Save writes {folder.path / folder.main} and the files that it uses.")
        print("Press Ctrl-C to stop.", flush=True)
        # Some browsers do not return until they are closed.
        Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.serve_forever()
