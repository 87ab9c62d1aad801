"""Sheets in JSON or TOML: one sheet, a list of them, or such a list under `characters`."""

from rulewright.checker.program import Kind
from rulewright.codegen.machine import Machine
from rulewright.content.documents import mistake, parsed
from rulewright.content.places import Places
from rulewright.diagnostics import Source, Span
from rulewright.sheets.files.written import Written, check_count
from rulewright.sheets.keys import Trail, brief, is_remark, kind_of


def document_sheets(
    machine: Machine, source: Source, kind: Kind | None, *, is_json: bool
) -> list[Written]:
    limits, places = machine.limits, Places(source, is_json=is_json)
    if not source.text.strip():
        raise mistake(Span(source, 0, 0), "this file is empty", "Write a sheet in it.")
    data = parsed(source, places, limits, is_json)

    def sheet(item: object, trail: Trail, position: str | None) -> Written:
        if not isinstance(item, dict):
            message = f"a sheet gives a value to each field's name, and this is {brief(item)}"
            raise mistake(places.span(trail), message, 'Write it like {"name": "Ada"}.')

        def place(inner: Trail, in_key: bool) -> Span:
            return places.span((*trail, *inner), in_key)

        return Written(item, kind_of(machine.program, item, kind), place, position)

    at: Trail = ()
    if isinstance(data, dict):
        if str(data.get("$schema")).startswith("https://json-schema.org/") and "properties" in data:
            return []  # A folder of sheets may hold their schema too.
        used = [key for key in data if not is_remark(key)]
        is_field = any(kind.member("characters") for kind in machine.program.all(Kind))
        if "characters" not in data or (is_field and len(used) > 1):
            return [sheet(data, (), None)]
        for key in used:
            if key != "characters":
                message = f"{brief(key)} stands outside the list of `characters`"
                hint = "Move it into each character or, for a remark, put `#` before its name."
                raise mistake(places.span((key,), True), message, hint)
        data, at = data["characters"], ("characters",)
    if not isinstance(data, list) or not data:
        hint = "Write one sheet, or a list of them; in TOML, put `[[characters]]` above each."
        raise mistake(places.span(at), "there is no character here", hint)
    check_count(len(data), limits, Span(source, 0, 1))
    return [sheet(item, (*at, n), f"character {n + 1}") for n, item in enumerate(data)]
