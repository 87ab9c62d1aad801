import sys

import pytest
from lsprotocol import types

from rulewright.resources import bundled_rulesets

MISSPELT = 'option épée "🎲🎲" = 1\n# \f \u2028\nconstant x "🎲é" = épee + 1\n'


def fixes(editor, place):
    return editor.ask("code_action", types.CodeActionParams, place, types.CodeActionContext([]))


def formatting(editor):
    return editor.ask(
        "formatting", types.DocumentFormattingParams, types.FormattingOptions(2, True)
    )


@pytest.mark.parametrize(
    "text",
    [
        MISSPELT,
        MISSPELT.replace("\n", "\r\n"),
        MISSPELT.replace("\n", "\r\r\n"),
        '\ufeffconstant x "🎲" = épee\r\noption épée = 1\r\n',
    ],
)
def test_a_mistake_is_underlined_exactly_and_mended(editor, text):
    [problem] = editor.type(text).problems()
    assert (problem.code, editor.text_at(problem.range)) == ("unknown-name", "épee")
    [fix] = fixes(editor, problem.range)
    assert fix.title == "Change `épee` to `épée`"
    [edit] = fix.edit.changes[editor.document.uri]
    assert editor.edited(edit) == text.replace("épee", "épée")


def test_an_editor_that_counts_in_utf8_and_shows_plain_text(plain_editor):
    [problem] = plain_editor.type(MISSPELT).problems()
    assert plain_editor.text_at(problem.range) == "épee"
    plain_editor.type('## *A* sword.\noption é = 1\nconstant x "🎲🎲🎲" = ‸é + 100\n')
    assert plain_editor.hover() == "option é = 1\n\n*A* sword."


def test_quick_typing_is_checked_once_and_closing_clears(editor):
    assert editor.type("option x = 1\n").problems() == []
    for length in range(1, 9):
        editor.type(f"option x = {'y' * length}\n")
    assert "`yyyyyyyy`" in editor.problems()[0].message
    assert len(editor.reports) == 1
    editor.close(editor.document.uri)
    assert editor.problems() == []


def test_files_that_use_an_edited_one_follow_it(editor):
    (editor.folder / "base.rules").write_text("option luck = 1\n")
    user = '# Mine.\nuse "../base.rules"\nconstant x = luck\n'
    assert editor.type(user, "sub/user.rules").problems("sub/user.rules") == []
    editor.type("option fate = 1\n", "base.rules")
    assert [problem.code for problem in editor.problems("sub/user.rules")] == ["unknown-name"]

    editor.type("option luck = oops\n", "base.rules")
    [problem] = editor.problems("sub/user.rules")
    assert editor.text_at(problem.range, user) == 'use "../base.rules"'
    [related] = problem.related_information
    assert related.location.uri == editor.uri("base.rules")
    assert editor.text_at(related.location.range) == "oops"

    editor.close(editor.uri("base.rules"))
    assert editor.problems("sub/user.rules") == []


def test_a_used_file_that_appears_on_disk_is_noticed(editor):
    assert editor.type('use "late.rules"\n').problems()[0].code == "bad-use"
    (editor.folder / "late.rules").write_text("option luck = 1\n")
    editor.reports.clear()
    change = types.FileEvent(editor.uri("late.rules"), types.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    assert editor.problems() == []


def test_unsaved_and_oversized_files(editor):
    assert (
        editor.type("option x = y", "untitled:1").problems("untitled:1")[0].code == "unknown-name"
    )
    assert editor.type("‸" + "#" * 5_000_001).problems()[0].code == "limit"
    assert (editor.hover(), editor.definition(), editor.completions()) == (None, None, [])


def test_definition(editor):
    base = 'kind Héros:\r\n  stat vigueur "🎲" = 1\r\noption luck = 1\r\n'
    (editor.folder / "héros.rules").write_bytes(base.encode("utf-8-sig"))
    text = (
        'use "héros.rules"\noverride option luck = 2\n'
        'function f(h: Héros) -> text:\n  let é = h.vigueur\n  return "🎲🎲 {é}"\n'
    )
    for cursor, name in [("h.vig‸ueur", "vigueur"), (": ‸Héros", "Héros"), ("lu‸ck", "luck")]:
        found = editor.type(text.replace(cursor.replace("‸", ""), cursor)).definition()
        assert (found.uri, editor.text_at(found.range, base)) == (editor.uri("héros.rules"), name)
    local = editor.type(text.replace("{é}", "{‸é}")).definition()
    assert (local.uri, local.range.start) == (editor.document.uri, types.Position(3, 6))
    name, path = next(iter(bundled_rulesets().items()))
    assert editor.type(f'use "‸{name}"\n').definition().uri == path.as_uri()


def test_outline_survives_a_broken_declaration(editor):
    editor.type(
        'periods turn < day\nenum Trait: might, wits\nkind Héros "🎲":\n  stat luck = 1\n'
        'action broken(:\n  return\ntest "":\n  expect true\n'
    )
    symbols = editor.ask("document_symbol", types.DocumentSymbolParams)
    assert [(s.name, [child.name for child in s.children or ()]) for s in symbols] == [
        *[("turn", []), ("day", []), ("Trait", ["might", "wits"])],
        *[("Héros", ["luck"]), ("broken", []), ('""', [])],
    ]
    assert editor.text_at(symbols[3].selection_range) == "Héros"


def test_formatting_keeps_line_endings_and_leaves_errors(editor):
    [edit] = formatting(editor.type("\ufeffoption  x=1\r\noption y=2 # 🎲"))
    assert editor.edited(edit) == "\ufeffoption x = 1\r\noption y = 2  # 🎲\r\n"
    assert not formatting(editor.type("option  x=(1"))
    assert not formatting(editor.type("option x = 1\n"))


def test_a_missing_extra_is_explained(cli, monkeypatch):
    monkeypatch.setitem(sys.modules, "pygls", None)
    run = cli("lsp")
    assert (run.code, run.out) == (1, "")
    assert "`lsp` extra" in run.err
