"""Joins the protocol's messages to the features. Everything runs on one thread, in turn."""

import asyncio
import os
import sys
from pathlib import Path

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rulewright import __version__, metering
from rulewright.content.files import CONTENT_SUFFIXES
from rulewright.diagnostics import printable
from rulewright.limits import DEFAULT_LIMITS
from rulewright.lsp import completion, hover, navigation, problems
from rulewright.lsp.documents import Document, Documents
from rulewright.lsp.lifecycle import Lifecycle

#: How long typing must pause before a file is checked.
_PAUSE_SECONDS = 0.25


class Server(LanguageServer):
    def __init__(self) -> None:
        sync = types.TextDocumentSyncKind.Full
        super().__init__("rulewright", __version__, sync, protocol_cls=Lifecycle)
        self.documents = Documents()
        self.was_shut_down = False
        self._waiting: dict[str, asyncio.TimerHandle] = {}
        #: For each open ruleset, the problems in each of its files of content.
        self._in_content: dict[str, dict[str, list[types.Diagnostic]]] = {}

    def update(self, document: Document, pause: float) -> None:
        self.documents.open[document.uri] = document
        self.check_after(pause, document.uri)
        self.check_users(document.path)

    def check_users(self, path: Path | None) -> None:
        for user in self.documents.forget_users(path):
            self.check_after(_PAUSE_SECONDS, user.uri)

    def check_after(self, pause: float, uri: str) -> None:
        if earlier := self._waiting.get(uri):
            earlier.cancel()
        self._waiting[uri] = asyncio.get_running_loop().call_later(pause, self._publish, uri)

    def stop_checking(self) -> None:
        for timer in self._waiting.values():
            timer.cancel()

    def _publish(self, uri: str) -> None:
        del self._waiting[uri]
        before = self._in_content.pop(uri, {})
        if document := self.documents.open.get(uri):
            self._in_content[uri] = problems.in_content(self.documents, document)
        for each in dict.fromkeys([*before, *self._in_content.get(uri, {}), uri]):
            self._report(each)

    def _report(self, uri: str) -> None:
        # Two open rulesets may draw on one file, and find the same in it.
        found = {repr(d): d for each in self._in_content.values() for d in each.get(uri, ())}
        report = types.PublishDiagnosticsParams(uri, list(found.values()))
        if document := self.documents.open.get(uri):
            report.diagnostics = [*problems.diagnostics(self.documents, document), *found.values()]
            report.version = document.version
        self.text_document_publish_diagnostics(report)


def new_server() -> Server:
    server = Server()
    _follow_workspace(server)
    _follow_documents(server)
    _serve_positions(server)
    _serve_documents(server)
    return server


def serve() -> int:
    """Serves one editor over standard input and output, and gives the exit code."""
    server = new_server()
    # pygls closes the stream that it is given.
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:
        server.start_io(stdout=output)
    return 0 if server.was_shut_down else 1


def _follow_workspace(server: Server) -> None:
    @server.feature(types.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
    def update_folders(_: object) -> None:
        workspace = server.workspace
        server.documents.set_folders(filter(None, [*workspace.folders, workspace.root_uri]))
        for document in server.documents.open.values():
            document.analysis = None
            server.check_after(0, document.uri)

    @server.feature(types.INITIALIZED)
    def initialized(_: types.InitializedParams) -> None:
        server.documents.codec = server.workspace.position_codec
        update_folders(None)
        capabilities = server.client_capabilities.workspace
        watching = capabilities.did_change_watched_files if capabilities else None
        if watching and watching.dynamic_registration:
            suffixes = (".rules", *CONTENT_SUFFIXES)
            watched = {"watchers": [{"globPattern": f"**/*{suffix}"} for suffix in suffixes]}
            watch = types.Registration("rules", types.WORKSPACE_DID_CHANGE_WATCHED_FILES, watched)
            server.client_register_capability(types.RegistrationParams([watch]))

    @server.feature(types.WORKSPACE_DID_CHANGE_WATCHED_FILES)
    def changed_on_disk(params: types.DidChangeWatchedFilesParams) -> None:
        for name in filter(None, (to_fs_path(change.uri) for change in params.changes)):
            server.check_users(Path(os.path.realpath(name)))

    @server.feature(types.SHUTDOWN)
    def shut_down(_: None) -> None:
        server.was_shut_down = True
        server.stop_checking()


def _follow_documents(server: Server) -> None:
    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    def opened(params: types.DidOpenTextDocumentParams) -> None:
        item = params.text_document
        server.update(Document(item.uri, item.text, item.version), 0)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        item = params.text_document
        for change in params.content_changes[-1:]:
            server.update(Document(item.uri, change.text, item.version), _PAUSE_SECONDS)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        if document := server.documents.open.pop(params.text_document.uri, None):
            server.check_after(0, document.uri)
            server.check_users(document.path)


def _serve_positions(server: Server) -> None:
    documents = server.documents

    @server.feature(types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(["."]))
    @metering.request(DEFAULT_LIMITS)
    def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
        if not (document := documents.open.get(params.text_document.uri)):
            return []
        offset = documents.offset(document, params.position)
        typed, items = completion.complete(documents, document, offset)
        place = documents.range(typed)
        return [
            types.CompletionItem(
                printable(item.text),
                kind=item.icon,
                detail=item.detail and printable(item.detail),
                documentation=item.documentation
                and hover.rendered([hover.Paragraph(item.documentation)], markdown=False),
                sort_text=f"{rank:05}",
                text_edit=types.TextEdit(place, item.text),
            )
            for rank, item in enumerate(items)
        ]

    @server.feature(types.TEXT_DOCUMENT_DEFINITION)
    @metering.request(DEFAULT_LIMITS)
    def define(params: types.DefinitionParams) -> types.Location | None:
        if not (document := documents.open.get(params.text_document.uri)):
            return None
        offset = documents.offset(document, params.position)
        span = navigation.definition(documents.analysis(document).program, document.source, offset)
        return documents.location(span) if span else None

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    @metering.request(DEFAULT_LIMITS)
    def describe(params: types.HoverParams) -> types.Hover | None:
        if not (document := documents.open.get(params.text_document.uri)):
            return None
        offset = documents.offset(document, params.position)
        if not (found := hover.hover(documents.analysis(document), document.source, offset)):
            return None
        capabilities = server.client_capabilities.text_document
        formats = capabilities.hover.content_format if capabilities and capabilities.hover else None
        markdown = types.MarkupKind.Markdown in (formats or ())
        kind = types.MarkupKind.Markdown if markdown else types.MarkupKind.PlainText
        content = types.MarkupContent(kind, hover.rendered(found[1], markdown=markdown))
        return types.Hover(content, documents.range(found[0]))


def _serve_documents(server: Server) -> None:
    documents = server.documents

    @server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
    @metering.request(DEFAULT_LIMITS)
    def outline(
        params: types.DocumentSymbolParams,
    ) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
        document = documents.open.get(params.text_document.uri)
        symbols = navigation.outline(documents, document) if document else []
        capabilities = server.client_capabilities.text_document
        wanted = capabilities.document_symbol if capabilities else None
        if wanted and wanted.hierarchical_document_symbol_support:
            return symbols
        return list(navigation.flattened(symbols, params.text_document.uri))

    @server.feature(types.TEXT_DOCUMENT_FORMATTING)
    @metering.request(DEFAULT_LIMITS)
    def formatting(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
        document = documents.open.get(params.text_document.uri)
        return problems.formatting(documents, document) if document else []

    @server.feature(
        types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix])
    )
    @metering.request(DEFAULT_LIMITS)
    def quick_fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
        kinds = (types.CodeActionKind.QuickFix, types.CodeActionKind.Empty)
        if params.context.only and not any(kind in kinds for kind in params.context.only):
            return []
        document = documents.open.get(params.text_document.uri)
        return problems.quick_fixes(documents, document, params.range) if document else []
