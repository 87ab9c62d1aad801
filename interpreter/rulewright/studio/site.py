"""Puts the studio together as static files, which work under any path of any host."""

import json
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from html import escape
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rulewright import resources
from rulewright.studio import packs
from rulewright.studio.browser_python import browser_python
from rulewright.studio.cache import (
    Files,
    Progress,
    cached,
    digest,
    drop_unused,
    files_in,
    write_files,
)
from rulewright.studio.licences import licences
from rulewright.studio.own_files import own_files
from rulewright.studio.packages import WEB, node_packages, program, run_tool, wheels

#: Workers come from `data:` addresses, which work from `file://` and inherit this policy.
#: The editor writes its own style sheet.
POLICY = (
    "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; worker-src data:; "
    "style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'"
)
_TITLE = re.compile(r'^ruleset "(.*)"', re.MULTILINE)


class Parts(NamedTuple):
    """All that a page needs to run the engine."""

    script: bytes
    style: bytes
    packs: dict[str, bytes]
    licences: str


def parts(progress: Progress, entry: str = "main.tsx") -> Parts:
    """`entry` is the page's own program, in web/src."""
    program("npm")
    with ThreadPoolExecutor(1) as pool:
        fetched = pool.submit(wheels, progress)
        packages = node_packages(progress)
        with browser_python(packages) as python, ThreadPoolExecutor(3) as packing:
            # The largest pack goes first, to be compressed while the others are compiled.
            runtime = packing.submit(packs.runtime_pack, python, progress)
            bundle, libraries = _bundle(packages, entry, progress), fetched.result()
            steps = {
                "engine": packing.submit(packs.engine_pack, python, libraries, progress),
                "runtime": runtime,
                "libraries": packing.submit(packs.libraries_pack, python, libraries, progress),
            }
            packed = {name: step.result().read_bytes() for name, step in steps.items()}
    drop_unused()
    bundled = (bundle / "packages.txt").read_text(encoding="utf-8").split()
    return Parts(
        (bundle / Path(entry).name).with_suffix(".js").read_bytes(),
        (bundle / Path(entry).name).with_suffix(".css").read_bytes(),
        packed | {"worker": (bundle / "worker.pack").read_bytes()},
        licences([packages / "node_modules" / name for name in bundled], libraries),
    )


def pack_tags(packed: Files, address: Callable[[str, bytes], str]) -> str:
    """Tells web/src/engine/packs.ts where each pack is. A `data:` address will do."""
    return "\n".join(
        f'<meta name="pack-{name}" content="{escape(address(name, data))}" data-size="{len(data)}">'
        for name, data in packed.items()
    )


def ruleset_pack(main: str, files: Files) -> bytes:
    return packs.pack({f"files/{name}": files[name] for name in files} | {"main": main.encode()})


def site(
    progress: Progress, first: Path | None = None, root: Path | None = None
) -> dict[str, bytes]:
    """Files are named after their contents, so that a host's cache never mixes two builds.

    `first` is the ruleset that a first visit opens, with the files that it uses under `root`.
    """
    built = parts(progress)
    files = {"licences.txt": built.licences.encode(), "icon.svg": (WEB / "icon.svg").read_bytes()}

    def add(name: str, suffix: str, data: bytes) -> str:
        files[address := f"assets/{name}-{digest(data)[:10]}.{suffix}"] = data
        return address

    packed = built.packs | {"examples": _examples()}
    if first:
        packed["first"] = ruleset_pack(*own_files(first, root))
    page = Template((WEB / "index.html").read_text(encoding="utf-8")).substitute(
        policy=POLICY,
        script=add("studio", "js", built.script),
        style=add("studio", "css", built.style),
        packs=pack_tags(packed, lambda name, data: add(name, "pack", data)),
    )
    return files | {"index.html": page.encode()}


def _bundle(packages: Path, entry: str, progress: Progress) -> Path:
    found = files_in(WEB, "src/**/*") | files_in(WEB, "tsconfig.json")
    sources = {name: data for name, data in found.items() if "/generated/" not in name}
    sources["src/generated/grammar.json"] = resources.COLOURS.read_bytes()

    def make(folder: Path) -> None:
        progress("Bundling the page")
        with TemporaryDirectory(dir=packages) as work:
            write_files(Path(work), sources)
            run_tool(packages, "bundle.mjs", work, folder, entry, "engine/worker.ts")
        (folder / "worker.pack").write_bytes(packs.pack(files_in(folder, "worker.js")))
        (folder / "worker.js").unlink()

    return cached("page", digest(packages.name, entry, sources), make)


def _examples() -> bytes:
    """The bundled rulesets, with a list of their files, and the manual."""
    files = {f"rulesets/{name}": data for name, data in files_in(resources.RULESETS).items()}
    files |= {f"docs/{name}": data for name, data in files_in(resources.DOCS, "**/*.md").items()}
    listed = []
    for name, path in resources.bundled_rulesets().items():
        main, own = own_files(path)
        if title := _TITLE.search(own[main].decode()):
            folder = f"rulesets/{name}.rules".removesuffix(main)
            listed.append(
                {"name": name, "title": title[1], "folder": folder, "main": main, "files": [*own]}
            )
    return packs.pack(files | {"index.json": json.dumps(listed).encode()})
