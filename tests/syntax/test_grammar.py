import os
import subprocess
import sys

import pytest
from lark import GrammarError

from rulewright.resources import GRAMMAR
from rulewright.syntax import builders, generator, nodes
from rulewright.syntax.grammar import grammar, load_table

DEFINITION = GRAMMAR.read_text(encoding="utf-8")


def test_the_grammar_has_no_conflict():
    assert generator.generate(DEFINITION)["moves"]


@pytest.mark.parametrize(
    ("addition", "conflict"),
    [('%extend ?sum: sum "+" sum', "Shift/Reduce"), ("%extend ?atom: plain_text", "Reduce/Reduce")],
)
def test_a_conflict_would_be_noticed(addition, conflict):
    with pytest.raises(GrammarError, match=conflict):
        generator.generate(f"{DEFINITION}\n{addition}\n")


def test_every_rule_has_a_builder():
    for rule in {rule[3] for rule in grammar().rules} - {"", "splice", "file"}:
        assert rule in builders._WRITTEN or rule.replace("_", "") in builders._PLAIN


def test_only_a_whole_file_can_be_empty():
    """The driver takes a child off the stack for every rule, and is never given a whole file."""
    assert [builder for _, length, _, builder in grammar().rules if not length] == ["file"]


def test_a_warm_start_does_not_import_lark():
    load_table()
    program = (
        "import sys; from rulewright.syntax import *;"
        "print(parse_query(text_source('2d6', 'q'))[0], 'lark' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.startswith(nodes.DiceTerm.__name__)
    assert output.endswith("False\n")


def table(number):
    return {"number": number, "moves": b"\x00\n\xff\n"}


@pytest.fixture
def generated(monkeypatch, tmp_path):
    """The tables generated so far, with the cache in a folder of the test's own."""
    tables = []

    def generate(_):
        tables.append(table(len(tables)))
        return tables[-1]

    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(generator, "generate", generate)
    return tables


def test_the_table_is_generated_once(generated, tmp_path):
    assert load_table() == load_table() == table(0)
    assert len(os.listdir(tmp_path / "rulewright")) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda data: data[:-3],
        lambda data: data.replace(b":0", b":7"),
        lambda data: data.replace(b"\xff", b"\xfe"),
    ],
)
def test_a_damaged_cache_is_replaced(generated, tmp_path, damage):
    load_table()
    [path] = (tmp_path / "rulewright").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert load_table() == load_table() == table(1)


def test_an_unwritable_cache_is_harmless(generated, tmp_path):
    (tmp_path / "rulewright").write_text("a file in the folder's place")
    assert load_table() == table(0)


def test_a_changed_grammar_gets_a_new_table(generated, tmp_path, monkeypatch):
    load_table()
    changed = tmp_path / "grammar.lark"
    changed.write_text(DEFINITION + "\n", encoding="utf-8")
    monkeypatch.setattr("rulewright.syntax.grammar.GRAMMAR", changed)
    assert load_table() == table(1)
