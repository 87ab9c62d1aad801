"""Finds the texts of a rule file that a player may see, and the holes in them."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from rulewright.checker.program import Program
from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders.texts import inside_quotes
from rulewright.syntax.sections import helpers, titles

_NOT_WORDS = ("version", "language")


class Original(NamedTuple):
    text: str
    span: Span
    #: What it is, for the translator.
    role: str
    #: For a label or a name, the name: an entry may have it as its context.
    name: str | None = None
    #: For a text with holes, its node.
    template: nodes.Text | None = None


class Hole(NamedTuple):
    """What stands between a pair of braces, without its spaces."""

    code: str


def pieces(text: str) -> list[str | Hole]:
    """A brace that opens or closes nothing is a hole that no original has."""
    found: list[str | Hole] = []
    position = 0
    for mark in re.finditer(r"\{\{|\}\}|\{((?:[^{}]|\{[^{}]*\})*+)\}|[{}]", text):
        found.append(text[position : mark.start()])
        is_doubled = mark[0] in ("{{", "}}")
        found.append(mark[0][0] if is_doubled else Hole("".join(mark[0].split())))
        position = mark.end()
    return [*found, text[position:]]


def holes(text: str) -> Counter[str]:
    return Counter(piece.code for piece in pieces(text) if isinstance(piece, Hole))


def rule_files(program: Program) -> list[nodes.File]:
    return [file for file in program.files if not file.named_at]


def originals(program: Program, file: nodes.File) -> list[Original]:
    """In the order written, then those of its files of content. A text may come several times."""
    content = [f for f in program.files if f.named_at and f.named_at.source is file.span.source]
    found: list[Original] = []
    unnamed, sections = helpers(file), titles(file)[::-1]
    for declaration in (node for each in (file, *content) for node in each.declarations):
        while sections and sections[-1].span.start < declaration.span.start:
            span, title, introduction = sections.pop()
            said = ((title, "a section's title"), (introduction, f"the opening of {title}"))
            found += (Original(text, span, role) for text, role in said if _has_words(text))
        if not isinstance(declaration, nodes.Test):
            found += _in_declaration(declaration, declaration in unnamed)
    sources = {each.span.source for each in content}
    for node, codes in program.cell_texts:
        if node.span.source in sources:
            found += _text(node, "a text in a file of content", codes)
    return found


def _has_words(text: str) -> bool:
    return any(map(str.isalpha, text))


def _in_declaration(declaration: nodes.Declaration, is_helper: bool) -> Iterator[Original]:
    own = declaration.heading if isinstance(declaration, nodes.Named | nodes.Chart) else None
    where = f" in {own.name.text}" if own else ""
    only_compared: set[nodes.Tree | None] = set()
    for node in nodes.walk(declaration):
        assert isinstance(node, nodes.Node)
        said: dict[str, str | None] = {}
        match node:
            case nodes.Compare(operator="==" | "!="):
                only_compared |= {node.left, node.right}
            case nodes.Text() if node not in only_compared:
                yield from _text(node, f"a text{where}")
            case nodes.Heading(name=nodes.Name(text=name)):
                subject = name if node is own else name + where
                if node is own and isinstance(declaration, nodes.Chart):
                    subject = "a chart"
                if node.label or not is_helper:
                    role = f"the label of {subject}" if node.label else f"the name of {subject}"
                    yield Original(node.label or name, node.span, role, name)
                said[f"what is said of {subject}"] = node.documentation
            case nodes.Source() if node in getattr(declaration, "sources", ()):
                name = node.name.text
                yield Original(name, node.name.span, f"what is varied{where}", name)
            case nodes.Let(label=label) | nodes.Labelled(label=label):
                said[f"a label{where}"] = label
            case nodes.Header():
                said["what is said of the ruleset"] = node.documentation
            case nodes.Detail() if node.name.text not in _NOT_WORDS:
                if (name := node.name.text) != "credit":
                    yield Original(name, node.name.span, "the name of a detail", name)
                said[f"the ruleset's {node.name.text}"] = node.value
            case nodes.Exempt():
                said[f"why there is an exemption{where}"] = node.reason
        said["a title"] = getattr(node, "title", None)
        said[f"what is assumed{where}"] = getattr(node, "assumed", None)
        for role, text in said.items():
            if isinstance(text, str) and _has_words(text):
                yield Original(text, node.span, role)


def _text(node: nodes.Text, role: str, codes: list[str] | None = None) -> Iterator[Original]:
    """`codes` are its holes as written, where it does not stand between quotes."""
    literals = [part for part in node.parts if isinstance(part, str)]
    if not any(map(_has_words, literals)):
        return
    if len(literals) == len(node.parts):
        yield Original("".join(literals), node.span, role)
        return
    if codes is None:
        written = unicodedata.normalize("NFC", inside_quotes(node.span).text)
        text = re.sub(r"\\(.)", lambda escape: "\n" if escape[1] == "n" else escape[1], written)
    else:
        each = iter(codes)
        text = "".join(
            re.sub("[{}]", r"\g<0>\g<0>", part) if isinstance(part, str) else f"{{{next(each)}}}"
            for part in node.parts
        )
    yield Original(text, node.span, role, template=node)
