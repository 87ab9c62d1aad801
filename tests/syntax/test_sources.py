import codecs
import os
import re
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rulewright.errors import CheckError, LimitError, RulewrightError
from rulewright.limits import Limits
from rulewright.syntax import decode_source, read_source, text_source
from rulewright.syntax.sources import decode
from syntax.trees import ROOT, declarations, query, shape

TEXT = (ROOT / "tests/examples/lantern.rules").read_text(encoding="utf-8") + "stat Défense\n"


def indented_with(unit):
    return re.sub(r"(?m)^(  )+", lambda found: unit * (len(found[0]) // 2), TEXT)


SAVED = {
    "UTF-8 with a BOM": TEXT.encode("utf-8-sig"),
    "UTF-16 LE": codecs.BOM_UTF16_LE + TEXT.encode("utf-16-le"),
    "UTF-16 BE": codecs.BOM_UTF16_BE + TEXT.encode("utf-16-be"),
    "UTF-32": TEXT.encode("utf-32"),
    "CRLF": TEXT.replace("\n", "\r\n").encode(),
    "CR": TEXT.replace("\n", "\r").encode(),
    "mixed line ends": TEXT.replace(":\n", ":\r\n").replace(")\n", ")\r").encode(),
    "no final newline": TEXT.rstrip().encode(),
    "trailing spaces": TEXT.replace("\n", " \t\n").encode(),
    "tabs": indented_with("\t").encode(),
    "three spaces": indented_with("   ").encode(),
    "non-breaking indents": indented_with("\xa0 ").encode(),
    "a space before colons": TEXT.replace(":\n", "\u202f:\n").replace(" = ", "\xa0= ").encode(),
    "curly quotes": re.sub(r'"(.*?)"', r"“\1”", TEXT).encode(),
    "German quotes": re.sub(r'"(.*?)"', r"„\1“", TEXT).encode(),
    "guillemets": re.sub(r'"(.*?)"', "«\xa0\\1\xa0»", TEXT).encode(),
    "decomposed accents": unicodedata.normalize("NFD", TEXT).encode(),
    "minus signs": TEXT.replace("-", "−").encode(),
    "en dashes": TEXT.replace("-", "–").encode(),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_file_means_the_same_however_it_is_saved(way):
    assert shape(declarations(decode_source(SAVED[way], "test").text)) == shape(declarations(TEXT))


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("3d6×2÷a", "3d6*2/a"),
        ("a≤b or a≥b or a≠b", "a<=b or a>=b or a!=b"),
        ("7…9", "7..9"),
        ("01..05", "1..5"),
    ],
)
def test_typographic_signs(typed, plain):
    assert shape(query(typed)) == shape(query(plain))


@pytest.mark.parametrize("name", ["शक्ति", "พลังน้ำ", "力", "Сила", "قوة", "dé", "d6é"])
def test_names_in_any_script(name):
    assert query(unicodedata.normalize("NFD", name)).text == name


quick = settings(derandomize=True, deadline=None, max_examples=200, database=None)
ODD = ["coding: cp1252", "+/v8", "Ã©", "█▓▒░", "\x1b\x01\x7f", "§¤¶" * 900, "🎲", "\ufffd", "a"]
texts = st.lists(
    st.sampled_from(ODD) | st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff"))
).map("".join)


@quick
@given(texts, st.booleans())
def test_valid_utf_8_is_always_utf_8(text, windows_1252):
    source, *how = decode(text.encode(), "test", windows_1252=windows_1252)
    assert (source.text, how) == (text, ["utf_8", False, "\n"])


@quick
@given(texts, st.sampled_from(["utf_8", "utf_16_le", "utf_16_be", "utf_32_le", "utf_32_be"]))
def test_a_mark_is_always_believed(text, encoding):
    source, *how = decode(f"\ufeff{text}".encode(encoding), "test", windows_1252=True)
    assert (source.text, how) == (text, [encoding, True, "\n"])


@pytest.mark.parametrize("text", ["é", "€", "Zoé;3", "¤§¶ " * 900, "a" * 9000 + "ß"], ids=len)
def test_windows_1252_is_read_where_it_is_allowed(text):
    source, encoding, _, _ = decode(text.encode("cp1252"), "test", windows_1252=True)
    assert (source.text, encoding) == (text, "cp1252")


def test_windows_1252_is_reported_at_its_line_and_byte():
    with pytest.raises(CheckError, match="Windows-1252") as caught:
        decode_source("stat a\r\nstat Défense".encode("cp1252"), "test")
    [problem] = caught.value.diagnostics
    assert (problem.code, problem.line, problem.column) == ("encoding", 2, 7)
    assert "0xE9" in problem.message
    assert "byte 15" in problem.message


@pytest.mark.parametrize(
    ("data", "named"),
    [
        (TEXT.encode("utf-16-le"), "UTF-16"),
        (TEXT.encode("utf-16-be"), "UTF-16"),
        (TEXT.encode("utf-16")[:-1], "is not UTF-16-[LB]E"),
        (b"{\\rtf1\\ansi kind Hero}", "RTF"),
        (b"PK\x03\x04\x14\x00", "docx"),
        (b"%PDF-1.7", "PDF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_formats_are_named(data, named):
    with pytest.raises(CheckError, match=named):
        decode_source(data, "test")


def test_a_badly_decoded_argument_is_refused():
    with pytest.raises(CheckError, match="U\\+DCE9"):
        text_source("D\udce9fense", "test")


def test_only_ordinary_files_are_read(tmp_path):
    with pytest.raises(RulewrightError, match="no file `missing`"):
        read_source(tmp_path / "missing.rules", name="missing")
    with pytest.raises(RulewrightError, match="is a folder"):
        read_source(tmp_path)
    with pytest.raises(RulewrightError, match="cannot be read"):
        read_source(tmp_path / "a\0b")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_not_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe.rules")
    with pytest.raises(RulewrightError, match="pipe or a device"):
        read_source(tmp_path / "pipe.rules")


def test_size_is_counted_in_bytes(tmp_path):
    path = tmp_path / "big.rules"
    path.write_bytes("ééé".encode())
    assert read_source(path, Limits(file_bytes=6)).text == "ééé"
    with pytest.raises(LimitError, match="file_bytes"):
        read_source(path, Limits(file_bytes=5))
    with pytest.raises(LimitError, match="file_bytes"):
        text_source("ééé", "test", Limits(file_bytes=5))
