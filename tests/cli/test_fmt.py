from pathlib import Path

import pytest

from rulewright.resources import bundled_rulesets

UNTIDY, TIDY = "# Épée 🎲\noption  x “é”=2×3\n", '# Épée 🎲\noption x "é" = 2 * 3\n'
BROKEN = "option x =  (1\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return Path(name)


def test_check_lists_what_would_change_and_changes_nothing(cli):
    untidy, _ = write("a.rules", UNTIDY), write("b.rules", TIDY)
    assert cli("fmt", "--check", ".") == (
        1,
        "a.rules\n",
        "1 file would change, 1 file already tidy.\n",
    )
    assert untidy.read_bytes() == UNTIDY.encode()
    assert cli("fmt", "--check", "b.rules").code == 0


def test_files_with_errors_are_left_and_the_others_go_on(cli):
    broken, ansi = write("a.rules", BROKEN), write("b.rules", "option  é = 1\n".encode("cp1252"))
    untidy, before = write("c.rules", UNTIDY), ansi.read_bytes()
    run = cli("fmt", "missing.rules", ".", "c.rules")
    assert (run.code, run.out) == (1, "c.rules\n")
    assert "a.rules:1:13: error[unclosed-bracket]" in run.err
    assert "1 file changed, 3 files left alone" in run.err
    assert (broken.read_text(), ansi.read_bytes()) == (BROKEN, before)
    assert untidy.read_bytes() == TIDY.encode()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["", "utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_encoding_mark_and_line_endings_stay(cli, encoding, newline):
    def saved(text):
        text = text.replace("\n", newline)
        return f"\ufeff{text}".encode(encoding) if encoding else text.encode()

    file = write("a.rules", saved(UNTIDY))
    assert cli("fmt", file).code == 0
    assert file.read_bytes() == saved(TIDY)
    assert cli("fmt", "--check", file).code == 0


def test_a_tidy_file_is_not_written_and_a_link_is_followed(cli):
    tidy, untidy = write("a.rules", TIDY), write("b.txt", UNTIDY)
    (link := Path("link.rules")).symlink_to(untidy)
    before = tidy.stat().st_ino
    assert cli("fmt", ".").out == "link.rules\n"
    assert (tidy.stat().st_ino, link.is_symlink()) == (before, True)
    assert untidy.read_bytes() == TIDY.encode()


def test_standard_input(cli):
    assert cli("fmt", "-", stdin=UNTIDY) == (0, TIDY, "")
    assert cli("fmt", "--check", "-", stdin=UNTIDY)[:2] == (1, "<stdin>\n")
    assert cli("fmt", "-", stdin=BROKEN)[:2] == (1, BROKEN)
    assert cli("fmt", "-", "a.rules").code == 2


def test_a_bundled_ruleset_is_checked_but_never_written(cli):
    name = next(iter(bundled_rulesets()))
    run = cli("fmt", name)
    assert run.code == 1
    assert f"--from {name}" in run.err
    assert cli("fmt", "--check", name).code == 0
