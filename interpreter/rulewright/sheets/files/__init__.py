"""Reads the sheets in a JSON, TOML or CSV file, each with the places of its parts."""

from pathlib import Path

from rulewright.checker.program import Kind
from rulewright.codegen.machine import Machine
from rulewright.content.decoding import refuse_fence, unreadable
from rulewright.diagnostics import Diagnostic, Source, Span
from rulewright.errors import RulewrightError
from rulewright.sheets.files.decoding import decoded
from rulewright.sheets.files.documents import document_sheets
from rulewright.sheets.files.spreadsheets import has_headers, spreadsheet_sheets
from rulewright.sheets.files.written import Written

SUFFIXES = (".json", ".toml", ".csv", ".tsv")
#: Files in which people keep characters too, and which are not read.
UNREAD_SUFFIXES = (
    *(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".fods", ".numbers", ".gsheet", ".tab"),
    *(".yaml", ".yml", ".xml", ".json5", ".jsonc", ".jsonl", ".ndjson", ".ini"),
    *(".docx", ".doc", ".odt", ".rtf", ".pdf"),
)


def passed_over(machine: Machine, name: str) -> Diagnostic | None:
    """The warning for a file that was found in a folder, unless it is to be read."""
    suffix = Path(name).suffix.lower()
    if suffix in SUFFIXES:
        return None
    reason = f"sheets are not read from `{suffix}` files"
    if suffix == ".txt":
        try:
            if has_headers(machine, decoded(name, machine.limits, western=[])):
                return None
            reason = "no row of it names several of the ruleset's fields"
        except RulewrightError as error:
            reason = error.message
    hint = "If it holds characters, save it as CSV, JSON or TOML."
    message, top = f"this file is not checked: {reason}", Span(Source(name, ""), 0, 0)
    return Diagnostic("file", message, top, hint, "warning")


def sheets_in(
    machine: Machine, name: str, kind: Kind | None, found: list[Diagnostic]
) -> list[Written]:
    """Adds to `found` what is wrong with a part of the file; raises if none of it can be read."""
    suffix = Path(name).suffix.lower()
    # Excel's "Unicode text" is a table with tabs, and ends in .txt.
    if suffix not in (*SUFFIXES, ".txt") and Path(name).is_file():
        hint = "A sheet's file ends in .json, .toml or .csv. Save a spreadsheet as CSV."
        raise unreadable(name, "this is not a sort of file that holds sheets", hint)
    is_document = suffix in (".json", ".toml")
    source = decoded(name, machine.limits, western=None if is_document else found)
    refuse_fence(source)
    if is_document:
        return document_sheets(machine, source, kind, is_json=suffix == ".json")
    return spreadsheet_sheets(machine, source, kind, found)
