"""Text to tree. Nothing here raises: a mistake gives a diagnostic."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, TypeVar

from rulewright import metering
from rulewright.diagnostics import Diagnostic, Source, Span, closest
from rulewright.limits import DEFAULT_LIMITS, Limits
from rulewright.syntax import chat, nodes
from rulewright.syntax.builders.context import Context
from rulewright.syntax.feed import Feed
from rulewright.syntax.grammar import grammar
from rulewright.syntax.lexer import Lexer, Mode
from rulewright.syntax.tokens import (
    LAYOUT,
    Token,
    deepest,
    over_limit,
    too_deep,
    too_many_mistakes,
)

#: A file with more is not a ruleset with slips in it, and explaining each would be slow.
_MOST_MISTAKES = 200
_PREFIXES = ("override", "secret", "extend", "internal", "gm")

Root = TypeVar("Root", bound=nodes.Node)


class Request(NamedTuple):
    """A query as a player types it."""

    query: nodes.Expression | None
    problems: list[Diagnostic]
    comment: str | None = None


def parse_file(
    source: Source, limits: Limits = DEFAULT_LIMITS
) -> tuple[nodes.File, list[Diagnostic]]:
    """Every declaration of a file; one with a mistake in it is a `Broken`."""
    return parse_tokens(Lexer(_whole(source), limits, "file"))


def parse_tokens(lexer: Lexer) -> tuple[nodes.File, list[Diagnostic]]:
    source = lexer.source
    declarations: list[nodes.Declaration] = []
    problems = list(lexer.problems)
    mistakes = 0
    for tokens in lexer.runs:
        span = Span(source, tokens[0].start, tokens[-1].end)
        if declarations and _is_debris(declarations[-1], tokens):
            declarations[-1].span = Span(source, declarations[-1].span.start, span.end)
            continue
        if mistakes >= _MOST_MISTAKES:
            problems.append(too_many_mistakes(span))
            break
        declaration, found = _parse(lexer, tokens, "declaration", nodes.Declaration)
        mistakes += 0 if declaration else len(found)
        problems += [_with_spellings(problem, lexer.limits) for problem in found]
        declarations.append(declaration or _broken(span, tokens))
    return nodes.File(_whole(source), tuple(declarations)), _in_order(problems)


def parse_query(
    source: Source, limits: Limits = DEFAULT_LIMITS
) -> tuple[nodes.Expression | None, list[Diagnostic]]:
    """One expression, which may start with `/r` or `6x`, and label its dice as chat bots do."""
    tree, problems, _ = _parse_typed(_whole(source), limits, "query", nodes.Expression)
    return tree, [_with_spellings(problem, limits) for problem in problems]


def parse_request(source: Source, limits: Limits, *, any_words: bool) -> Request:
    """A query and its comment. With `any_words`, there are no names to misspell."""
    request = _request(source, limits, any_words)
    if request.query:
        return request
    problems = respelt(request.problems, limits, any_words=any_words)
    marked = problems == request.problems and chat.with_comment_marked(problems[-1].span)
    if marked and _parses(limits, False)(marked):
        advice = f"If the rest is a comment, write `{marked}`."
        problems[-1] = replace(problems[-1], hint=f"{problems[-1].hint or ''} {advice}".strip())
    return Request(None, problems)


def respelt(problems: list[Diagnostic], limits: Limits, *, any_words: bool) -> list[Diagnostic]:
    """A query's problems, where the first error offers whole queries that work, if it can."""
    from rulewright.syntax.dialects import respelt_query

    first = next(problem for problem in problems if problem.severity == "error")
    if first.code == "limit":
        return problems
    better = respelt_query(first, _parses(limits, any_words))
    if better is first:
        return problems
    # Its spellings mend the other errors too.
    return [better]


def _with_spellings(problem: Diagnostic, limits: Limits) -> Diagnostic:
    if problem.code not in ("ambiguous-dice", "dice-notation"):
        return problem
    from rulewright.syntax.dialects import respelt_term

    return respelt_term(problem, _parses(limits, False))


def _parses(limits: Limits, any_words: bool) -> Callable[[str], bool]:
    def parses(text: str) -> bool:
        query, problems, _ = _request(Source("<hint>", text), limits, any_words)
        return query is not None and all(problem.code != "inline-roll" for problem in problems)

    return parses


def _request(source: Source, limits: Limits, any_words: bool) -> Request:
    text, whole = source.text, _whole(source)
    tree, problems, lexer = _parse_typed(whole, limits, "query", nodes.Expression)
    if lexer is None:
        return Request(None, problems)
    comments = [comment.text for comment in lexer.comments]
    if any_words and _is_remark(tree) and chat.comment_start(text, lexer.runs[0], any_words):
        tree = None
    if tree is None and (start := chat.comment_start(text, lexer.runs[0], any_words)):
        tree, problems, _ = _parse_typed(
            whole._replace(end=start), limits, "query", nodes.Expression
        )
        comments = [text[start:]]
    return Request(tree, problems, " ".join(filter(None, map(chat.comment_text, comments))) or None)


def _is_remark(query: nodes.Expression | None) -> bool:
    """With only dice to ask about, `d20 given freely` has a comment and no condition."""
    return isinstance(query, nodes.Given) and not any(
        isinstance(node, nodes.Name) and node.text == "result"
        for node in nodes.walk(query.condition)
    )


def parse_statement(
    source: Source, limits: Limits = DEFAULT_LIMITS
) -> tuple[nodes.Statement | None, list[Diagnostic]]:
    """One statement typed at a table, with the liberties of a query."""
    tree, problems, _ = _parse_typed(_whole(source), limits, "statement", nodes.Statement)
    return tree, [_with_spellings(problem, limits) for problem in problems]


def comments(source: Source) -> list[Span]:
    """Each comment of a file, from its `#` to the end of its line, even if the file is broken."""
    return Lexer(_whole(source), DEFAULT_LIMITS, "file").comments


def _whole(source: Source) -> Span:
    return Span(source, 0, len(source.text))


def _parse_typed(
    span: Span, limits: Limits, mode: Mode, root: type[Root]
) -> tuple[Root | None, list[Diagnostic], Lexer | None]:
    source = span.source
    if len(source.text) > (most := limits.query_characters):
        message = f"this is longer than {most:,} characters"
        hint = "Put the long part in a rule file."
        return None, [over_limit("query_characters", message, hint, _whole(source))], None
    span, times = chat.opening(span)
    lexer = Lexer(span, limits, mode)
    tree, problems = _parse(lexer, lexer.runs[0], mode, root)
    if tree and "[[" in span.text:
        problems += chat.inline_rolls(tree)
    if tree and times:
        several = chat.repeated(tree, times)
        if not isinstance(several, root):
            message = f"`{times.text}x` repeats a roll, not a statement"
            hint = f"Write `repeat {times.text}:` before the statement."
            return None, [Diagnostic("syntax", message, times, hint)], lexer
        tree = several
    return tree, _in_order(problems), lexer


def _parse_hole(span: Span, limits: Limits) -> tuple[nodes.Expression | None, list[Diagnostic]]:
    lexer = Lexer(span, limits, "hole")
    braces = Span(span.source, span.start - 1, span.end + 1)
    if lexer.comments or len(lexer.runs[0]) == 1:
        hint = "Put a value between them. To show braces, double them: `{{` and `}}`."
        return None, [Diagnostic("bad-text", "these braces do not hold a value", braces, hint)]
    return _parse(lexer, lexer.runs[0], "query", nodes.Expression)


def feed(lexer: Lexer, tokens: list[Token], start: str) -> Feed:
    return Feed(
        Context(lexer.source, lexer.limits, lexer.documentation, _parse_hole), tokens, start
    )


def _parse(
    lexer: Lexer, tokens: list[Token], start: str, root: type[Root]
) -> tuple[Root | None, list[Diagnostic]]:
    metering.allow_for(len(lexer.source.text))
    metering.check()
    run = feed(lexer, tokens, start)
    failures = list(run.failures())
    problems = list(run.context.problems)
    if failures:
        from rulewright.syntax.mistakes import explain

        return None, problems + [explain(lexer.source, failure) for failure in failures]
    # They refer to the context, and would otherwise wait for the garbage collector.
    run.context.helpers.clear()
    assert isinstance(run.tree, root)
    problems += _depth_problems(run.tree, tokens, lexer.limits)
    sound = all(problem.severity == "warning" for problem in problems)
    return run.tree if sound else None, problems


def _depth_problems(root: nodes.Node, tokens: list[Token], limits: Limits) -> list[Diagnostic]:
    """Later passes recurse, so chains such as `not not x` and `a.b.c` are bounded like brackets."""
    most = deepest(limits)
    # Each level takes a token at least, unless it lies in the braces of a text.
    if len(tokens) <= most and "{" not in root.span.text:
        return []
    pending: list[tuple[nodes.Node, int]] = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        depth += isinstance(node, nodes.Expression | nodes.ListType | nodes.OptionalType)
        if depth > most:
            return [too_deep(node.span, limits)]
        # Each level takes a character at least, so short nodes need no visit.
        if depth + node.span.end - node.span.start > most:
            pending += [
                (child, depth) for child in node.children() if isinstance(child, nodes.Node)
            ]
    return []


def _in_order(problems: list[Diagnostic]) -> list[Diagnostic]:
    """A line that is read twice reports its problems twice."""
    return sorted(dict.fromkeys(problems), key=lambda problem: problem.span.start)


def _is_debris(previous: nodes.Declaration, tokens: list[Token]) -> bool:
    """Whether a line at the margin is more of the broken declaration right above it."""
    return (
        isinstance(previous, nodes.Broken)
        and tokens[0].kind not in grammar().declaration_words
        and previous.span.source.text.count("\n", previous.span.end, tokens[0].start) < 2
        and (
            tokens[0].kind != "NAME" or tokens[1].kind in LAYOUT or not _declaration_word(tokens[0])
        )
    )


def _declaration_word(token: Token) -> str | None:
    words = grammar().declaration_words
    return token.kind if token.kind in words else closest(token.text, sorted(words))


def _broken(span: Span, tokens: list[Token]) -> nodes.Broken:
    position = 0
    if tokens[0].kind == "assumed" and tokens[1].kind == "TEXT":
        position = 2 + (tokens[2].kind == "_NEWLINE")
    while tokens[position].kind in _PREFIXES:
        position += 1
    first = tokens[position]
    word = tokens[min(position + 1, len(tokens) - 1)]
    if word.kind != "NAME" and word.kind not in grammar().keywords:
        return nodes.Broken(span, first.kind if first.kind in grammar().keywords else None, None)
    name = nodes.Name(Span(span.source, word.start, word.end), word.text)
    return nodes.Broken(span, _declaration_word(first), name)
