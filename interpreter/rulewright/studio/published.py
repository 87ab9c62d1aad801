"""A game as one file for its players, which works from `file://` with no network."""

from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory

from rulewright.api.loading import load
from rulewright.api.ruleset import Ruleset, machine_of
from rulewright.book.hosted import rulebook
from rulewright.errors import RulewrightError
from rulewright.studio.cache import Files, Progress, digest, write_files
from rulewright.studio.packages import WEB
from rulewright.studio.site import pack_tags, parts, ruleset_pack

_POLICY = (
    "default-src 'none'; script-src 'sha256-{}' 'wasm-unsafe-eval'; worker-src data:; "
    "style-src 'unsafe-inline'; img-src data: blob:; connect-src data:; "
    "base-uri about:; form-action 'none'"
)


def published(rules: Ruleset, main: str, files: Files, progress: Progress) -> bytes:
    """`rules` was loaded from `files`, of which `main` is the first, in the page's language."""
    _require_whole(main, files)
    # The book's links would otherwise lead to the page around its frame.
    book = rulebook(rules).replace("<head>", '<head>\n<base href="about:srcdoc">', 1)
    built = parts(progress, "published/players.tsx")
    packed = built.packs | {"rules": ruleset_pack(main, files)}
    title = rules.title or Path(main).stem
    language = machine_of(rules).program.language.code or "en"
    page = Template((WEB / "published.html").read_text(encoding="utf-8")).substitute(
        language=escape(language.replace("_", "-")),
        policy=_POLICY.format(b64encode(sha256(built.script).digest()).decode()),
        title=escape(title),
        icon=_address("image/svg+xml", (WEB / "icon.svg").read_bytes()),
        style=f"<style>{built.style.decode()}</style>",
        book=escape(book),
        # The same for every edition of a game, so that a new file finds the game in progress.
        game=digest(Path(main).name, title),
        licences=escape(built.licences),
        packs=pack_tags(packed, lambda _, data: _address("application/x-xz", data)),
        # esbuild leaves no closing tag in what it writes, and no ruleset's text is in the script.
        script=f'<script type="module">{built.script.decode()}</script>',
    )
    return page.encode()


def _require_whole(main: str, files: Files) -> None:
    """The author is told of a file that the page would lack, before the players find out."""
    with TemporaryDirectory() as folder:
        write_files(Path(folder), files)
        try:
            load(Path(folder, main), root=folder)
        except RulewrightError:
            message = f"`{main}` does not load once it is away from this computer"
            hint = "Name each file that it uses by a direct path from the rule file, with no link."
            raise RulewrightError(message, hint, code="file") from None


def _address(sort: str, data: bytes) -> str:
    return f"data:{sort};base64,{b64encode(data).decode()}"
