"""Gathers a ruleset's declarations, applies overrides, and has each one checked."""

from collections.abc import Mapping
from functools import partial
from graphlib import CycleError, TopologicalSorter
from itertools import takewhile

from rulewright.checker import checked
from rulewright.checker.abilities import declare_ability
from rulewright.checker.charts import check_charts
from rulewright.checker.checked import Effect, does, literal
from rulewright.checker.conversion import typed
from rulewright.checker.expansions import REPLACED, Extension, extend, says_replaced
from rulewright.checker.kinds import (
    declare_field,
    declare_kind,
    fixed_list,
    link_parent,
    link_preset,
)
from rulewright.checker.moves import check_moves
from rulewright.checker.program import (
    Ability,
    Deck,
    Declared,
    Enum,
    FaceRecord,
    Kind,
    Option,
    Period,
    Preset,
    Record,
    Routine,
)
from rulewright.checker.scope import Checker, Problem, Scope, article, cycle_problem
from rulewright.checker.signatures import parameters_of, type_of
from rulewright.checker.starts import start_named, with_starts
from rulewright.checker.statements import block, inferred_type, routine_body
from rulewright.checker.symbols import declare_dice
from rulewright.checker.tables import check_table, declare_lookup
from rulewright.checker.types import PresetOf
from rulewright.checker.wording import check_record_wording, check_wording, without_wording
from rulewright.diagnostics import closest, suggestion
from rulewright.errors import RulewrightError
from rulewright.syntax import nodes

#: A broken declaration of these sorts hides more names than its own.
_HIDING = (None, "enum", "bands", "kind", "periods", "use")


def check_declarations(checker: Checker, options: Mapping[str, nodes.Expression]) -> None:
    program = checker.program
    written = [node for file in program.files for node in file.declarations]
    named = _merged(checker, written)
    _check_options_exist(checker, named, options)
    named |= {
        name: with_starts(n, options) for name, n in named.items() if isinstance(n, nodes.Preset)
    }
    _declare_periods(checker, [node for node in written if isinstance(node, nodes.Periods)])
    # Fields need the enums' labels, and take their place in order once those are known.
    for name, node in named.items():
        if not isinstance(node, nodes.Field):
            program.names[name] = _declared(checker, node, options.get(name))
    program.names = {
        name: declare_field(checker, node, None)
        if isinstance(node, nodes.Field)
        else program.names[name]
        for name, node in named.items()
    }
    _declare_members(checker, written)
    _declare_replaced(checker)
    # The oldest first, so that an `until` keeps the name by which earlier saves know it.
    for declared in [*program.replaced[::-1], *program.names.values(), *program.fields]:
        with checker.reporting(declared.span):
            checker.resolve(declared)
    for test in program.files[-1].declarations if program.files else ():
        if isinstance(test, nodes.Test):
            checker.later.append((test.span, partial(_check_test, checker, test)))
    for span, work in checker.later:
        with checker.reporting(span):
            work()
    check_moves(checker)
    check_charts(checker, written)
    for declared in list(checker.pending):
        with checker.reporting(declared.span):
            checker.resolve(declared)


def _word(node: nodes.Named) -> str:
    if isinstance(node, nodes.Routine | nodes.Ability):
        return node.word
    if isinstance(node, nodes.Option) and not node.settable:
        return "constant"
    return type(node).__name__.lower()


def _merged(checker: Checker, written: list[nodes.Declaration]) -> dict[str, nodes.Named]:
    """The declaration that stands for each name. An override takes the place of the original."""
    named: dict[str, nodes.Named] = {}
    early: list[Extension] = []
    for node in written:
        with checker.reporting(node.span):
            if isinstance(node, nodes.Broken):
                nameless = node.name is None and node.keyword not in ("test", "ruleset")
                checker.incomplete |= nameless or node.keyword in _HIDING
                if node.name:
                    checker.broken_names.add(node.name.text)
            elif isinstance(node, nodes.Header):
                _take_header(checker, node)
            elif isinstance(node, nodes.Kind) and node.extends:
                continue
            elif isinstance(node, Extension) and node.extends:
                if node.heading.name.text in named:
                    extend(checker, named, node)
                else:
                    early.append(node)
            elif isinstance(node, nodes.Named):
                _check_replacement(checker, node, named)
                if original := named.get(node.heading.name.text):
                    checker.program.overridden[node.heading] = original
                named[node.heading.name.text] = node
    for extension in early:
        with checker.reporting(extension.span):
            extend(checker, named, extension)
    return named


def _take_header(checker: Checker, node: nodes.Header) -> None:
    program = checker.program
    if node.span.source is program.files[-1].span.source:
        if program.title is not None:
            message, hint = "this file already has a `ruleset` line", "Keep one of them."
            raise Problem("duplicate-name", node.span, message, hint)
        program.title, program.documentation = node.title, node.documentation
        program.details = {detail.name.text: detail.value for detail in node.details}


def _check_replacement(checker: Checker, node: nodes.Named, named: dict[str, nodes.Named]) -> None:
    name = node.heading.name
    original = named.get(name.text)
    if original is None:
        may_exist = checker.incomplete or name.text in checker.broken_names
        if node.heading.override and not may_exist:
            message = f"there is no `{name.text}` to override"
            meant = closest(name.text, named)
            hint = f"Did you mean `{meant}`?" if meant else "Leave out `override`, or add a `use`."
            named[name.text] = node
            raise Problem("bad-override", name.span, message, hint)
        return
    elsewhere = original.span.source is not node.span.source
    if not node.heading.override or (original.heading.override and not elsewhere):
        message = f"`{name.text}` is already declared, at {original.heading.name.span}"
        hint = "Write `override` before it to replace it." if elsewhere else "Rename one of them."
        raise Problem("duplicate-name", name.span, message, hint)
    sorts = {type(node), type(original)}
    if len(sorts) > 1 and sorts not in ({nodes.Table, nodes.Routine}, {nodes.Enum, nodes.Bands}):
        message = f"`{name.text}` was declared with `{_word(original)}`, not `{_word(node)}`"
        raise Problem("bad-override", name.span, message, "Override it with the same sort.")


def _check_options_exist(
    checker: Checker, named: dict[str, nodes.Named], options: Mapping[str, nodes.Expression]
) -> None:
    for setting in options:
        start = start_named(setting)
        name, word = (start.preset, "preset") if start else (setting, "option")
        known = [other for other, node in named.items() if _word(node) == word]
        if name not in known and not checker.incomplete and name not in checker.broken_names:
            message = f"the ruleset has no {word} called `{name}`"
            raise RulewrightError(message, suggestion(name, known), code="unknown-name")


def _declare_periods(checker: Checker, chains: list[nodes.Periods]) -> None:
    periods = checker.program.periods
    shorter: dict[Period, list[Period]] = {}
    for node in chains:
        chain = [periods.setdefault(h.name.text, Period("period", h)) for h in node.chain]
        for position, period in enumerate(chain):
            shorter.setdefault(period, []).extend(chain[max(0, position - 1) : position])
    try:
        for period in TopologicalSorter(shorter).static_order():
            period.covers = period.covers.union(*(p.covers for p in shorter[period]))
    except CycleError as error:
        checker.diagnostics.append(cycle_problem(error.args[1][:-1]).diagnostic)


def _declared(checker: Checker, node: nodes.Named, setting: nodes.Expression | None) -> Declared:
    word, heading = _word(node), node.heading
    match node:
        case nodes.Enum() | nodes.Bands():
            return _enum(checker, node)
        case nodes.Option():
            return checker.defer(Option(word, heading, node), partial(_check_option, setting), node)
        case nodes.Deck():
            return checker.defer(Deck(word, heading, node), _check_deck, node)
        case nodes.Record():
            return checker.defer(Record(word, heading, node), _check_record, node)
        case nodes.Kind():
            return checker.defer(Kind(word, heading, node), link_parent, node)
        case nodes.Preset():
            return checker.defer(Preset(word, heading, node), link_preset, node)
        case nodes.Ability():
            return checker.defer(Ability(word, heading, node), declare_ability, node)
        case nodes.Table():
            return checker.defer(Routine(word, heading, node), check_table, node)
        case nodes.Routine():
            return checker.defer(Routine(word, heading, node), _check_routine, node)
    raise TypeError(f"no rule checks a declaration of the sort {type(node).__name__}")


def _declare_replaced(checker: Checker) -> None:
    """Follows each chain of overrides for as long as each uses the one before."""
    program = checker.program
    for declared in program.names.values():
        while isinstance(node := declared.node, nodes.Named) and node.heading in program.overridden:
            if not says_replaced(program, node):
                break
            original = _declared(checker, program.overridden[node.heading], None)
            if isinstance(original, Routine):
                original.is_replaced = True
            declared.replaces, declared = original, original
            program.replaced.append(original)


def _enum(checker: Checker, node: nodes.Enum | nodes.Bands) -> Enum:
    enum = Enum(_word(node), node.heading, node)
    for heading in node.labels if isinstance(node, nodes.Enum) else [b.heading for b in node.rows]:
        with checker.reporting(heading.span):
            name = heading.name.text
            if name not in enum.labels:
                enum.labels[name] = Declared("label", heading)
                checker.program.labels.setdefault(name, []).append(enum)
            elif isinstance(node, nodes.Enum):
                message = f"`{enum}` already has `{name}`"
                raise Problem("duplicate-name", heading.span, message, "Remove one of them.")
    if isinstance(node, nodes.Bands):
        declare_lookup(checker, enum, node)
    elif node.symbols:
        enum.face = FaceRecord("record", node.heading, node)
        enum.face.enum = enum
        checker.defer(enum, declare_dice, node)
    return enum


def _declare_members(checker: Checker, written: list[nodes.Declaration]) -> None:
    parts = {k: [k.node] for k in checker.program.all(Kind) if isinstance(k.node, nodes.Kind)}
    for node in written:
        if isinstance(node, nodes.Kind) and node.extends:
            with checker.reporting(node.span):
                parts[checker.find(node.heading.name, Kind, "kind", resolved=False)].append(node)
    for kind, declarations in parts.items():
        declare_kind(checker, kind, declarations)


def _check_option(
    setting: nodes.Expression | None, checker: Checker, option: Option, node: nodes.Option
) -> None:
    scope = Scope(checker, article(option.word), "read")
    if isinstance(option.replaces, Option):
        scope.names[REPLACED] = checker.resolve(option.replaces).value
    if node.type:
        option.type = type_of(checker, node.type)
    else:
        option.type = inferred_type(scope.value(node.value), f"{option.word} {option}")
    option.value, option.has_value = typed(scope, node.value, option.type), True
    if setting:
        option.value = typed(scope, setting, option.type)


def _check_deck(checker: Checker, deck: Deck, node: nodes.Deck) -> None:
    hint = f"List them, as in `deck {deck}: [1, 2, 3]`."
    deck.cards, deck.card_type = fixed_list(checker, node, node.cards, "deck", "cards", hint)


def _check_record(checker: Checker, record: Record, node: nodes.Record) -> None:
    record.parameters = parameters_of(checker, node.fields)
    checker.later.append((node.span, partial(check_record_wording, checker, record, node)))


def _check_routine(checker: Checker, routine: Routine, node: nodes.Routine) -> None:
    routine.parameters = parameters_of(checker, node.parameters, assignable=True)
    if node.returns:
        routine.returns = type_of(checker, node.returns)
    scope = Scope(checker, article(node.word), "change" if node.word == "action" else "roll")
    scope = scope.seeing(*(parameter.variable for parameter in routine.parameters))

    def fill() -> None:
        routine.body = routine_body(scope, routine, without_wording(node.body))
        check_wording(scope, routine, node.body, routine.body)

    checker.later.append((node.span, fill))


def _check_test(checker: Checker, node: nodes.Test) -> None:
    title = node.span._replace(end=node.span.start + len(node.span.text.partition("\n")[0]))
    test = Routine("test", nodes.Heading(title, nodes.Name(title, node.title)), node)
    for setting in node.options:
        with checker.reporting(setting.span):
            option = checker.find(setting.field, Option, "option")
            if option.word != "option":
                hint = "Declare it with `option` to let it be set."
                raise Problem("not-changeable", setting.span, f"`{option}` is a constant", hint)
            typed(Scope(checker, "an option", "read"), setting.value, option.type)
    scope = Scope(checker, "a test", "change", cast={}, in_test=True, title="a test")
    body = block(scope, node.body)
    test.prelude = tuple(takewhile(_needs_no_game, body))
    test.body = preset_spawns(scope) + body[len(test.prelude) :]
    checker.program.tests.append(test)


def _needs_no_game(statement: checked.Statement) -> bool:
    return does(statement, Effect.SCRIPTS) and checked.is_fixed(*statement.children())


def preset_spawns(scope: Scope) -> checked.Block:
    """Makes an entity of each preset that a test or a query names, in order of mention."""
    assert scope.cast is not None
    statements = []
    for preset, variable in sorted(scope.cast.items(), key=lambda item: scope.rank(item[1].span)):
        span = variable.span
        name = literal(span, preset.name, PresetOf(preset.kind))
        fields, values = tuple(preset.current), tuple(preset.current.values())
        made = checked.Spawn(span, preset.kind, preset.kind, name, fields, values, bool(fields))
        statements.append(checked.Set(span, variable, made))
    return tuple(statements)
