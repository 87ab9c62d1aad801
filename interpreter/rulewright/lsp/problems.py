"""Diagnostics, and the edits that mend or tidy a document."""

from lsprotocol import types

from rulewright.checker.content.places import naming_line
from rulewright.content.files import CONTENT_SUFFIXES, is_workbook
from rulewright.diagnostics import Diagnostic, Span, printable
from rulewright.errors import RulewrightError
from rulewright.lsp.documents import Document, Documents
from rulewright.lsp.navigation import use_leading_to
from rulewright.syntax.formatter import format_source
from rulewright.syntax.tokens import brief

_SEVERITIES = {"error": types.DiagnosticSeverity.Error, "warning": types.DiagnosticSeverity.Warning}


def diagnostics(documents: Documents, document: Document) -> list[types.Diagnostic]:
    return [_shown(documents, document, p) for p in documents.analysis(document).problems]


def in_content(documents: Documents, document: Document) -> dict[str, list[types.Diagnostic]]:
    """The problems in the files of content that it draws on, by address."""
    found: dict[str, list[types.Diagnostic]] = {}
    for problem in documents.analysis(document).problems:
        name = problem.path.lower()
        if name.endswith(CONTENT_SUFFIXES) and not is_workbook(name):
            shown = _shown(documents, None, problem)
            found.setdefault(documents.location(problem.span).uri, []).append(shown)
    return found


def _shown(
    documents: Documents, document: Document | None, problem: Diagnostic
) -> types.Diagnostic:
    """A problem in a used file stands at the `use` line, with a link to its own place."""
    span, message, related = problem.span, problem.message, None
    if document and span.source.path != document.source.path:
        related = [types.DiagnosticRelatedInformation(documents.location(span), printable(message))]
        message = f"{span}: {message}"
        program = documents.analysis(document).program
        span = naming_line(program, span) or span
        if span.source.path != document.source.path:
            use = use_leading_to(program, span.source)
            span = use.span if use else Span(document.source, 0, 0)
    lines = filter(None, [message, *problem.notes, problem.hint])
    return types.Diagnostic(
        documents.range(span),
        "\n".join(map(printable, lines)),
        _SEVERITIES[problem.severity],
        problem.code,
        source="rulewright",
        tags=[types.DiagnosticTag.Unnecessary] if problem.code == "unused" else None,
        related_information=related,
    )


def quick_fixes(
    documents: Documents, document: Document, within: types.Range
) -> list[types.CodeAction]:
    """For every problem on the lines asked about: editors often send just the cursor."""
    fixes = []
    for problem in documents.analysis(document).problems:
        if problem.replacement is None or problem.span.source is not document.source:
            continue
        edit = documents.edit(document, problem.span, problem.replacement)
        if edit.range.start.line <= within.end.line and within.start.line <= edit.range.end.line:
            fix = types.CodeAction(
                printable(_title(brief(problem.span.text), brief(problem.replacement))),
                types.CodeActionKind.QuickFix,
                [_shown(documents, document, problem)],
                is_preferred=True,
                edit=types.WorkspaceEdit({document.uri: [edit]}),
            )
            fixes.append(fix)
    return fixes


def _title(old: str, new: str) -> str:
    if not old:
        return f"Add `{new}`"
    return f"Change `{old}` to `{new}`" if new else f"Remove `{old}`"


def formatting(documents: Documents, document: Document) -> list[types.TextEdit]:
    """Nothing, for a document with syntax errors: they are underlined already."""
    source = document.source
    try:
        tidy = source.text if document.refusal or document.is_content else format_source(source)
    except RulewrightError:
        return []
    whole = Span(source, 0, len(source.text))
    return [] if tidy == source.text else [documents.edit(document, whole, tidy)]
