"""What a name stands for, where it is declared, and a document's outline."""

from collections.abc import Iterable, Iterator

from lsprotocol import types
from lsprotocol.types import SymbolKind

from rulewright import resources
from rulewright.checker.checked import Variable
from rulewright.checker.loading import file_named
from rulewright.checker.program import Ability, Declared, Enum, Kind, Program, Record, Routine
from rulewright.content.files import content_target
from rulewright.diagnostics import Source, Span, printable
from rulewright.lsp.documents import Document, Documents, path_of
from rulewright.syntax import nodes

_SYMBOLS: dict[type, SymbolKind] = {
    nodes.Option: SymbolKind.Constant,
    nodes.Enum: SymbolKind.Enum,
    nodes.Bands: SymbolKind.Enum,
    nodes.Table: SymbolKind.Array,
    nodes.Deck: SymbolKind.Array,
    nodes.Record: SymbolKind.Struct,
    nodes.Field: SymbolKind.Field,
    nodes.Kind: SymbolKind.Class,
    nodes.Preset: SymbolKind.Object,
    nodes.Ability: SymbolKind.Event,
}


def touches(span: Span, source: Source, offset: int) -> bool:
    return span.source is source and span.start <= offset <= span.end


def symbol_at(
    program: Program, source: Source, offset: int
) -> tuple[Span, Declared | Variable] | None:
    """The name at a place, whether it is used or declared there, and what it names."""
    places = [
        *program.references.items(),
        *((declared.span, declared) for declared in _declarations(program)),
        *((v.span, v) for v in program.references.values() if isinstance(v, Variable)),
    ]
    found = (
        (span, symbol)
        for span, symbol in places
        if touches(span, source, offset)
        # `self` and `it` are declared by no name of their own.
        and (span in program.references or span.text == symbol.name)
    )
    return next(found, None)


def _declarations(program: Program) -> Iterator[Declared]:
    yield from program.periods.values()
    for declared in program.names.values():
        yield declared
        if isinstance(declared, Kind):
            yield from declared.members.values()
        elif isinstance(declared, Enum):
            yield from declared.labels.values()
        elif isinstance(declared, Routine | Record | Ability):
            yield from declared.parameters


def definition(program: Program, source: Source, offset: int) -> Span | None:
    """A `use` or a `from` leads to its file, and an override's own name to what it replaces."""
    for line in map(file_named, program.files[-1].declarations if program.files else ()):
        if isinstance(line, nodes.Origin) and touches(line.span, source, offset):
            return line.grid.span if line.grid else None
        if isinstance(line, nodes.Use) and touches(line.span, source, offset):
            used = _file_used(program, line)
            return Span(used.span.source, 0, 0) if used else None
    if not (found := symbol_at(program, source, offset)):
        return None
    span, symbol = found
    if span == symbol.span and program.names.get(symbol.name) is symbol:
        for file in reversed(program.files[:-1]):
            for node in file.declarations:
                if isinstance(node, nodes.Named) and node.heading.name.text == symbol.name:
                    return node.heading.name.span
    return symbol.span


def _file_used(program: Program, use: nodes.Use) -> nodes.File | None:
    target = content.file if (content := content_target(use.target)) else use.target
    beside = path_of(use.span.source).parent / target.replace("\\", "/")
    try:
        path = resources.bundled_rulesets().get(use.target, beside).resolve()
    except (OSError, ValueError, RuntimeError):
        return None
    return next((file for file in program.files if path_of(file.span.source) == path), None)


def use_leading_to(program: Program, source: Source) -> nodes.Use | None:
    """The `use` line of the ruleset's own file through which another file came in."""
    own = program.files[-1].declarations if program.files else ()
    uses = [node for node in own if isinstance(node, nodes.Use)]
    order = [file.span.source for file in program.files]
    for use in uses:
        # Files stand in order of use, each after those that it brought in.
        if not (used := _file_used(program, use)):
            if source not in order:
                return use
        elif source in order[: order.index(used.span.source) + 1]:
            return use
    return uses[0] if uses else None


def outline(documents: Documents, document: Document) -> list[types.DocumentSymbol]:
    def symbol(
        name: str, kind: SymbolKind, whole: Span, place: Span, detail: str | None
    ) -> types.DocumentSymbol:
        return types.DocumentSymbol(
            printable(name).strip() or '""',
            kind,
            documents.range(whole),
            documents.range(place),
            detail and printable(detail),
        )

    def headed(heading: nodes.Heading, kind: SymbolKind, whole: Span) -> types.DocumentSymbol:
        return symbol(heading.name.text, kind, whole, heading.span, heading.label)

    def symbols(node: nodes.Tree) -> Iterator[types.DocumentSymbol]:
        match node:
            case nodes.Named():
                parent = headed(
                    node.heading, _SYMBOLS.get(type(node), SymbolKind.Function), node.span
                )
                if isinstance(node, nodes.Kind | nodes.Enum | nodes.Bands | nodes.Record):
                    # The bands that one line makes with `or` share its span.
                    parts = {
                        getattr(p, "span", p): p for p in node.children() if p is not node.heading
                    }.values()
                    parent.children = [child for part in parts for child in symbols(part)]
                yield parent
            case nodes.Heading():
                yield headed(node, SymbolKind.EnumMember, node.span)
            case nodes.Band():
                yield headed(node.heading, SymbolKind.EnumMember, node.span)
            case nodes.Parameter():
                yield headed(node.heading, SymbolKind.Field, node.span)
            case nodes.Periods():
                yield from (headed(period, SymbolKind.Event, period.span) for period in node.chain)
            case nodes.Chart(heading=title):
                yield symbol(title.name.text, SymbolKind.Method, node.span, title.span, "chart")
            case nodes.Test():
                start = node.span._replace(end=node.span.start)
                yield symbol(node.title, SymbolKind.Method, node.span, start, "test")
            case nodes.Broken(name=nodes.Name() as name):
                yield symbol(name.text, SymbolKind.Null, node.span, name.span, node.keyword)

    return [found for node in document.declarations for found in symbols(node)]


def flattened(
    symbols: Iterable[types.DocumentSymbol], uri: str, container: str | None = None
) -> Iterator[types.SymbolInformation]:
    for symbol in symbols:
        place = types.Location(uri, symbol.range)
        yield types.SymbolInformation(place, symbol.name, symbol.kind, container_name=container)
        yield from flattened(symbol.children or (), uri, symbol.name)
