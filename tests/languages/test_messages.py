"""Every message in the source has its translation, with the same holes, in every language."""

import ast
import json
import pickle
from fractions import Fraction
from functools import cache
from pathlib import Path
from string import Formatter

import pytest
from babel.messages.pofile import read_po

import rulewright
from rulewright.languages import AS_WRITTEN, Figures, Language, Message, Plural
from rulewright.languages.locales import catalogue_paths, product_languages

PACKAGE = Path(rulewright.__file__).parent
TRANSLATED = [code for code in product_languages() if code != "en"]


def holes(template):
    return {(name, form) for _, name, form, _ in Formatter().parse(template) if name is not None}


def message_of(call, imported):
    """Its context and its templates, if it is a message."""
    name = ast.unparse(call.func) if isinstance(call.func, ast.Name | ast.Attribute) else ""
    name = "Message" if name.endswith(("language.say", "self.say")) else imported.get(name)
    count = {"Message": 1, "Plural": 2, "Term": 2}.get(name)
    if not count:
        return None
    texts = tuple(ast.literal_eval(argument) for argument in call.args[:count])
    if name == "Term":
        return texts[0], texts[1:]
    given = {keyword.arg for keyword in call.keywords} | ({"count"} if name == "Plural" else set())
    assert None in given or {hole for text in texts for hole, _ in holes(text)} <= given, texts
    return None, texts


@cache
def in_source():
    found = set()
    for path in PACKAGE.rglob("*.py"):
        text = path.read_text("utf-8")
        if "rulewright.languages" in text or "language.say(" in text:
            nodes = list(ast.walk(ast.parse(text)))
            imported = {
                alias.asname or alias.name: alias.name
                for node in nodes
                if isinstance(node, ast.ImportFrom) and "rulewright.languages" in node.module
                for alias in node.names
            }
            found |= {message_of(node, imported) for node in nodes if isinstance(node, ast.Call)}
    return found - {None}


def as_tuple(texts):
    return (texts,) if isinstance(texts, str) else tuple(texts)


@cache
def entries(code):
    found = []
    for path in catalogue_paths(code):
        with path.open("rb") as file:
            found += [entry for entry in read_po(file, abort_invalid=True) if entry.id]
    return [((entry.context, as_tuple(entry.id)), entry) for entry in found]


def blank_entry(context, texts):
    quoted = [json.dumps(text, ensure_ascii=False) for text in texts]
    lines = [f'msgctxt "{context}"'] * bool(context) + [f"msgid {quoted[0]}"]
    plural = [f"msgid_plural {quoted[-1]}", 'msgstr[0] ""', 'msgstr[1] ""']
    return "\n".join(lines + (plural if texts[1:] else ['msgstr ""']))


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_message_lacks_its_translation(code):
    done = {key for key, entry in entries(code) if all(as_tuple(entry.string)) and not entry.fuzzy}
    missing = sorted(blank_entry(*key) for key in in_source() - done)
    if missing:
        pytest.fail(f"Add to languages/{code}/:\n\n" + "\n\n".join(missing), pytrace=False)


@pytest.mark.parametrize("code", TRANSLATED)
def test_no_translation_is_left_over_or_at_odds_with_another(code):
    assert {key for key, _ in entries(code)} - in_source() == set()
    first = {}
    assert [k for k, e in entries(code) if first.setdefault(k, e.string) != e.string] == []


@pytest.mark.parametrize("code", TRANSLATED)
def test_translations_have_the_holes_of_their_messages(code):
    for (_, texts), entry in entries(code):
        *fewer, most = map(holes, as_tuple(entry.string))
        # `source` is an excerpt of the rules' code, which players may be spared.
        assert holes(texts[-1]) - {("source", "")} <= most <= holes(texts[-1]), texts
        assert all(holes(texts[0]) <= each <= most for each in fewer), texts


def test_a_message_is_its_english_until_it_is_translated():
    either = Message("{first} or {last}", first=1.5, last=Figures("1,234.5%"))
    assert either == AS_WRITTEN.text(either) == Language("en").text(either) == "1.5 or 1,234.5%"
    assert Language("fr").text(either) == "1,5 ou 1 234,5 %"
    assert type(pickle.loads(pickle.dumps(either))) is str
    assert [Plural("{count} die", "{count} dice", n) for n in (0, 1)] == ["0 dice", "1 die"]


def test_numbers_and_lists():
    french = Language("fr_CA")
    assert [french.number(n) for n in (Fraction(3, 2), 100, -0.00001)] == ["1,5", "100", "0"]
    assert french.listed(["a", "b", "c"]) == "a, b et c"
    assert AS_WRITTEN.listed(["a", "b"], "or") == "a or b"
    assert Language("tlh").figures("1,000.5%") == "1,000.5%"
