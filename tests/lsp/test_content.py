"""Files of content in the editor."""

from lsprotocol import types

RULES = 'kind Beast:\n  stat might = 0\nuse "beasts.csv"\n## Signs.\ntable omen from "omens.md"\n'
OMENS = "# Omens\n\n| d2 | Omen |\n|--|--|\n| 1 | Rain |\n| {} | Sun |\n"


def test_a_problem_is_shown_at_its_cell_until_the_file_is_mended(editor):
    (editor.folder / "beasts.csv").write_text("Name,Might\nOgre,6\n")
    (editor.folder / "omens.md").write_text(OMENS.format("two"))
    editor.type(RULES + 'test "t": expect Og‸re.might == 6\n')
    [at_line], [at_cell] = editor.problems(), editor.problems("omens.md")
    assert editor.text_at(at_line.range) == 'from "omens.md"'
    assert editor.text_at(at_cell.range, OMENS.format("two")) == "two"
    place = editor.definition()
    assert (place.uri, place.range.start) == (editor.uri("beasts.csv"), types.Position(1, 0))
    assert "Ogre" in editor.hover()

    (editor.folder / "omens.md").write_text(OMENS.format(2))
    editor.reports.clear()
    change = types.FileEvent(editor.uri("omens.md"), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))
    assert editor.problems() == editor.problems("omens.md") == []
    place = editor.type(RULES.replace("omens.md", "om‸ens.md")).definition()
    assert (place.uri, place.range.start.line) == (editor.uri("omens.md"), 2)
