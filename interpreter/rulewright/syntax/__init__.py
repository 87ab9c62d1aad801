"""Text to a tree with source spans. `dsl/grammar.lark` defines the syntax."""

from rulewright.syntax.grammar import keywords, reserved_words
from rulewright.syntax.parser import (
    comments,
    parse_file,
    parse_query,
    parse_request,
    parse_statement,
    respelt,
)
from rulewright.syntax.sources import decode_source, read_source, text_source

__all__ = [
    "comments",
    "decode_source",
    "keywords",
    "parse_file",
    "parse_query",
    "parse_request",
    "parse_statement",
    "read_source",
    "reserved_words",
    "respelt",
    "text_source",
]
