"""An editor in miniature, which talks to a real `rulewright lsp` over its standard streams."""

import asyncio
import re
import sys

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient


class Editor:
    """In a text, `‸` marks the cursor. Positions are worked out here by encoding the text."""

    def __init__(self, folder, encoding="utf-16", markdown=True):
        self.folder, self.encoding = folder, encoding
        self.texts, self.reports, self.version = {}, [], 0
        self.loop = asyncio.new_event_loop()
        self.client = LanguageClient("tests", "1")
        self.client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)(
            lambda report: self.reports.append(report)
        )
        self.wait(self.client.start_io(sys.executable, "-m", "rulewright", "lsp", cwd="/"))
        hover = types.HoverClientCapabilities(content_format=["markdown"] if markdown else None)
        outline = types.DocumentSymbolClientCapabilities(hierarchical_document_symbol_support=True)
        abilities = types.ClientCapabilities(
            general=types.GeneralClientCapabilities(position_encodings=[encoding]),
            text_document=types.TextDocumentClientCapabilities(
                hover=hover, document_symbol=outline
            ),
        )
        start = types.InitializeParams(abilities, root_uri=folder.as_uri())
        self.wait(self.client.initialize_async(start))
        self.client.initialized(types.InitializedParams())

    def wait(self, work):
        return self.loop.run_until_complete(asyncio.wait_for(work, 60))

    def quit(self):
        self.wait(self.client.shutdown_async(None))
        self.client.exit(None)
        self.wait(self.client.stop())
        self.loop.close()

    def uri(self, name):
        return name if ":" in name else (self.folder / name).as_uri()

    def type(self, text, name="épée.rules"):
        uri, self.version = self.uri(name), self.version + 1
        self.document = types.TextDocumentIdentifier(uri)
        lines = re.split("\r\n|\r|\n", text.partition("‸")[0])
        self.cursor = types.Position(len(lines) - 1, len(self._encoded(lines[-1])) // self._unit)
        text = text.replace("‸", "")
        if uri in self.texts:
            item = types.VersionedTextDocumentIdentifier(self.version, uri)
            change = types.TextDocumentContentChangeWholeDocument(text)
            self.client.text_document_did_change(types.DidChangeTextDocumentParams(item, [change]))
        else:
            item = types.TextDocumentItem(uri, "rulewright", self.version, text)
            self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        self.texts[uri] = text
        self.reports.clear()
        return self

    def close(self, uri):
        del self.texts[uri]
        closing = types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
        self.client.text_document_did_close(closing)
        self.reports.clear()

    def problems(self, name="épée.rules"):
        """Waits for the next report on the file, about its latest text if it is the current one."""
        uri = self.uri(name)
        latest = self.version if uri == self.document.uri and uri in self.texts else None
        for _ in range(6000):
            for report in self.reports:
                if report.uri == uri and latest in (None, report.version):
                    return list(report.diagnostics)
            self.wait(asyncio.sleep(0.01))
        raise TimeoutError(name)

    def ask(self, method, parameters, *more):
        send = getattr(self.client, f"text_document_{method}_async")
        return self.wait(send(parameters(self.document, *more)))

    def completions(self):
        return [item.label for item in self.ask("completion", types.CompletionParams, self.cursor)]

    def hover(self):
        found = self.ask("hover", types.HoverParams, self.cursor)
        return found and found.contents.value

    def definition(self):
        return self.ask("definition", types.DefinitionParams, self.cursor)

    def text_at(self, place, text=None):
        text = self.texts[self.document.uri] if text is None else text
        return text[self._offset(text, place.start) : self._offset(text, place.end)]

    def edited(self, edit):
        text = self.texts[self.document.uri]
        start, end = (self._offset(text, p) for p in (edit.range.start, edit.range.end))
        return text[:start] + edit.new_text + text[end:]

    @property
    def _unit(self):
        return 1 if self.encoding == "utf-8" else 2

    def _encoded(self, text):
        return text.encode("utf-8" if self._unit == 1 else "utf-16-le")

    def _offset(self, text, position):
        start = end = [0, *(m.end() for m in re.finditer("\r\n|\r|\n", text))][position.line]
        while len(self._encoded(text[start:end])) < position.character * self._unit:
            end += 1
            assert end <= len(text)
        return end


@pytest.fixture(scope="session")
def _running(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("règles"))
    yield editor
    editor.quit()


@pytest.fixture
def editor(_running):
    yield _running
    for uri in list(_running.texts):
        _running.close(uri)


@pytest.fixture
def plain_editor(tmp_path):
    """It counts in UTF-8 and knows no Markdown."""
    editor = Editor(tmp_path, "utf-8", markdown=False)
    yield editor
    editor.quit()
