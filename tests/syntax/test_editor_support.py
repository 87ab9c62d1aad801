import json
import re

from rulewright.syntax import keywords, reserved_words
from rulewright.syntax.grammar import grammar
from syntax.trees import ROOT

FOLDER = ROOT / "dsl/vscode"


def coloured(*scopes):
    """The words that the TextMate grammar lists, in its capturing groups, under these scopes."""
    textmate = json.loads((FOLDER / "rules.tmLanguage.json").read_text(encoding="utf-8"))
    return {
        word
        for rule in textmate["repository"]["code"]["patterns"]
        if rule["name"].removesuffix(".rulewright") in scopes
        for group in re.findall(r"\(([a-z|]+)\)", rule["match"])
        for word in group.split("|")
    }


def test_the_textmate_grammar_has_the_keywords_of_the_lark_grammar():
    assert coloured("keyword.control", "constant.language") == reserved_words()
    assert coloured("storage.type") == grammar().declaration_words
    soft = coloured("storage.type", "keyword.control.statement", "keyword.other")
    assert soft == keywords() - reserved_words()


def test_the_manual_lists_the_reserved_words():
    page = (ROOT / "docs/files.md").read_text(encoding="utf-8")
    sentence = page.partition("The reserved words are")[2].partition(".")[0]
    assert set(re.findall(r"`(\w+)`", sentence)) == reserved_words()


def test_the_extension_names_files_that_exist():
    manifest = json.loads((FOLDER / "package.json").read_text(encoding="utf-8"))
    [language], [textmate] = (manifest["contributes"][key] for key in ("languages", "grammars"))
    for name in (manifest["main"], language["configuration"], textmate["path"]):
        assert (FOLDER / name).is_file()
        assert name in manifest["files"]
