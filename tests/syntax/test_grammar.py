import os
from concurrent.futures import ThreadPoolExecutor

import pytest
from lark import GrammarError, Lark
from lark.lexer import Lexer

from rulewright.resources import GRAMMAR
from rulewright.syntax import builders
from rulewright.syntax.grammar import OPTIONS, Grammar, grammar, load_parser

DEFINITION = GRAMMAR.read_text(encoding="utf-8")
SMALL = 'declaration: "kind"\nstatement: "say"\nquery: "roll"\nreserved: "if"\n'


class NoLexer(Lexer):
    """Lark's own lexers need another package to be strict."""

    def __init__(self, _):
        pass

    def lex(self, _):
        raise NotImplementedError


def strictly(definition):
    starts = ["file", *OPTIONS["start"]]
    return Lark(definition, parser="lalr", lexer=NoLexer, start=starts, strict=True)


def test_the_grammar_has_no_conflict():
    assert strictly(DEFINITION).rules


@pytest.mark.parametrize(
    ("addition", "conflict"),
    [('%extend ?sum: sum "+" sum', "Shift/Reduce"), ("%extend ?atom: plain_text", "Reduce/Reduce")],
)
def test_a_conflict_would_be_noticed(addition, conflict):
    with pytest.raises(GrammarError, match=conflict):
        strictly(f"{DEFINITION}\n{addition}\n")


def test_every_rule_has_a_builder_or_stands_for_one_thing():
    for rule in grammar().parser.rules:
        name = rule.alias or rule.options.template_source or rule.origin.name
        if name[0] != "_" and name.replace("_", "") not in builders.BUILDERS:
            parts = [symbol for symbol in rule.expansion if not symbol.is_term]
            assert len(parts) < 2, rule
            assert not rule.alias, rule


def test_no_rule_is_empty():
    """A rule takes its place in the text from its parts."""
    assert all(rule.expansion for rule in grammar().parser.rules)


@pytest.fixture
def small(monkeypatch, tmp_path):
    """A grammar that is quick to compile, with the cache in a folder of the test's own."""
    path = tmp_path / "grammar.lark"
    path.write_text(SMALL, encoding="utf-8")
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr("rulewright.syntax.grammar.GRAMMAR", path)
    return path


def loaded():
    """The reserved words of a newly loaded parser, and whether it came from the cache."""
    parser = load_parser()
    return Grammar(parser).reserved, not hasattr(parser, "source_grammar")


def test_the_parser_is_made_once(small, tmp_path):
    assert [loaded(), loaded()] == [({"if"}, False), ({"if"}, True)]
    assert len(os.listdir(tmp_path / "rulewright")) == 1


@pytest.mark.parametrize(
    "damage",
    [
        lambda _: b"",
        lambda data: data[:-3],
        lambda data: data[: len(data) // 2],
        lambda data: data[:200] + bytes([data[200] ^ 1]) + data[201:],
    ],
)
def test_a_damaged_cache_is_replaced(small, tmp_path, damage, capfd):
    loaded()
    [path] = (tmp_path / "rulewright").iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert [loaded(), loaded()] == [({"if"}, False), ({"if"}, True)]
    assert capfd.readouterr() == ("", "")


def test_an_unwritable_cache_is_harmless(small, tmp_path, capfd):
    (tmp_path / "rulewright").write_text("a file in the folder's place")
    assert loaded() == ({"if"}, False)
    assert capfd.readouterr() == ("", "")


def test_starting_together_leaves_one_whole_cache(small, tmp_path):
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda _: loaded()[0], range(6))) == [{"if"}] * 6
    assert loaded() == ({"if"}, True)
    assert len(os.listdir(tmp_path / "rulewright")) == 1


def test_a_changed_grammar_gets_a_new_parser(small):
    loaded()
    small.write_text(SMALL.replace('"if"', '"else"'), encoding="utf-8")
    assert loaded() == ({"else"}, False)
