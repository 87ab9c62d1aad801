"""Lowers expressions that need no knowledge of entities: values, lists, draws and choices."""

from functools import partial

from rulewright.checker import checked
from rulewright.checker.messages import template_of
from rulewright.checker.program import Kind, Record
from rulewright.checker.types import BOOL, INT, NEVER, TEXT, ListOf, Type, is_compound
from rulewright.ir import nodes as ir
from rulewright.ir import notes
from rulewright.ir.lower.code import Code, lowers
from rulewright.ir.lower.equality import as_held, for_rolls
from rulewright.ir.lower.fields import clamp_foreign_counters
from rulewright.ir.nodes import TABLE, Const, Expr, Load, Var, op, packed
from rulewright.ir.operations.lists import EMPTY_DRAFT
from rulewright.ir.signatures import OPERATIONS
from rulewright.ir.types import DYNAMIC, DraftOf, item_of, parts_of
from rulewright.languages import Message
from rulewright.languages.language import Template
from rulewright.syntax.nodes import walk
from rulewright.values.equality import holds_rolls

_EMPTY_DRAFT = Const(EMPTY_DRAFT, DraftOf(NEVER))


@lowers(checked.Constant)
def _constant(code: Code, node: checked.Constant) -> Expr:
    return Const(node.value, node.type)


@lowers(checked.Local)
def _local(code: Code, node: checked.Local) -> Expr:
    return code.names[node.variable]


@lowers(checked.Shared)
def _shared(code: Code, node: checked.Shared) -> Expr:
    return code.fixed(node.option)


@lowers(checked.Operation)
def _operation(code: Code, node: checked.Operation) -> Expr:
    name, given = node.name, node.arguments
    if name == "total":
        return total_of(code, given[0])
    if name == "contains":
        arguments = code.in_order(
            [partial(code.value, given[0]), partial(iterable, code, given[1])]
        )
    else:
        arguments = code.values(given)
    if name == "tuple":
        return packed(*arguments)
    if name in ("text", "show") and (language := code.lowering.program.language).code:
        template = template_of(node, language) or Template(tuple(range(len(given))))
        first = (Const(language), Const(template)) if name == "text" else (Const(language),)
        name, arguments = f"translated_{name}", (*first, *arguments)
    if name in ("is_kind", "still"):
        assert isinstance(given[1], checked.Constant)
        if not isinstance(kind := given[1].value, Kind):
            name, arguments = "still_present", arguments[:1]
        else:
            arguments = (arguments[0], Const(code.layout.families[kind]))
            if name == "still":
                name, arguments = "still_kind", (*arguments, Const(kind))
    against_constant = name in ("==", "!=") and any(isinstance(a, Const) for a in arguments)
    if OPERATIONS[name].compares and any(holds_rolls(written.type) for written in given):
        name, arguments = for_rolls(code, name, arguments)
    if OPERATIONS[name].compares and not against_constant:
        arguments = tuple(
            op("weighed", value) if _needs_weighing(name, place, written.type) else value
            for place, (value, written) in enumerate(zip(arguments, given, strict=True))
        )
    is_record = name == "list" and isinstance(node.type, Record)
    result = op("tuple" if is_record else name, *arguments, type=node.type, span=node.span)
    is_built = name in ("list", "joined", "flattened")
    if is_built and any(map(is_compound, parts_of(node.type) or [item_of(node.type)])):
        return op("bounded", result, span=node.span)
    return result


#: A comparison ends with its shorter side, so a search reads no more than its list.
_READ_AT_MOST = {"==": 0, "!=": 0, "position": 0, "removed": 0, "contains": 1}


def _needs_weighing(operation: str, place: int, of: Type) -> bool:
    """Operations on lists already charge by length, which is enough for simple items."""
    if _READ_AT_MOST.get(operation, place) != place:
        return False
    if isinstance(of, ListOf) and operation not in ("==", "!="):
        return is_compound(of.item)
    return is_compound(of)


def iterable(code: Code, node: checked.Expression) -> Expr:
    """A list, or a range that is never built as one."""
    if isinstance(node, checked.Operation) and node.name == "range":
        return op("span", *code.values(node.arguments))
    return code.value(node)


def total_of(code: Code, roll: checked.Expression) -> Expr:
    """A roll's total, without making the whole roll where that can be helped."""
    match roll:
        case checked.Throw():
            return _throw(code, roll, whole=False)
        case checked.Local() if roll.variable in code.totals:
            return code.value(roll)
        case checked.Operation(name="with_total" | "flat_roll"):
            return code.value(roll.arguments[-1])
        case checked.Conditional():
            then, otherwise = (
                checked.Operation(side.span, INT, "total", (side,))
                for side in (roll.then, roll.otherwise)
            )
            return code.value(checked.Conditional(roll.span, INT, roll.condition, then, otherwise))
    return op("total", code.value(roll))


@lowers(checked.Throw)
def _roll(code: Code, node: checked.Throw) -> Expr:
    return _throw(code, node, whole=True)


def _throw(code: Code, node: checked.Throw, *, whole: bool) -> Expr:
    if isinstance(node.dice, checked.Operation) and node.dice.name == "with_bonus":
        dice, bonus = code.values(node.dice.arguments)
    else:
        dice, bonus = code.value(node.dice), Const(0)
    target = Var(node.type if whole else INT)
    code.add(ir.Draw(node.span, target, "roll" if whole else "total", dice, bonus))
    return target


@lowers(checked.Logic)
def _logic(code: Code, node: checked.Logic) -> Expr:
    parts = []
    for operand in node.operands:
        with code.apart() as statements:
            parts.append((statements, code.value(operand)))
    code.statements += parts[0][0]
    if not any(statements for statements, _ in parts[1:]):
        values = tuple(value for _, value in parts)
        return ir.Logic(node.operator, values) if len(values) > 1 else values[0]
    result = code.variable(parts[0][1])
    for statements, value in parts[1:]:
        with code.when(result if node.operator == "and" else op("not", result)):
            code.statements += statements
            code.assign(result, value)
    return result


@lowers(checked.Conditional)
def _conditional(code: Code, node: checked.Conditional) -> Expr:
    condition = code.value(node.condition)
    with code.apart() as first:
        code.reach(node.then.span)
        then = code.value(node.then)
    with code.apart() as second:
        code.reach(node.otherwise.span)
        otherwise = code.value(node.otherwise)
    if not first and not second:
        return ir.IfElse(condition, then, otherwise, node.type)
    result = Var(node.type)
    first.append(ir.Assign(node.span, result, then))
    second.append(ir.Assign(node.span, result, otherwise))
    code.add(ir.If(node.span, condition, tuple(first), tuple(second)))
    return result


@lowers(checked.Each)
def _each(code: Code, node: checked.Each) -> Expr:
    values = iterable(code, node.values)
    variable, draft = code.local(node.variable), Var(DraftOf(DYNAMIC), False)
    with code.apart() as testing:
        condition = code.value(node.condition) if node.condition else None
    with code.apart() as making:
        item = code.value(node.item)
    if testing or making:
        draft.type = DraftOf(item.type)
        code.assign(draft, _EMPTY_DRAFT)
        making.append(ir.Assign(node.span, draft, op("drafted", draft, item)))
        body = (*testing, ir.If(node.span, condition or ir.TRUE, tuple(making), ()))
        code.add(ir.ForEach(node.span, variable, values, body))
        result: Expr = op("finished", draft)
    else:
        weight = 1 + sum(1 for _ in walk(condition or ir.TRUE, item)) // 10
        result = ir.Comprehension(variable, op("charged", values, Const(weight)), condition, item)
    from_range = isinstance(values, ir.Op) and values.name == "span"
    grows = item is not variable and is_compound(node.item.type)
    is_pair = isinstance(node.item, checked.Operation) and node.item.name == "tuple"
    return (
        op("bounded", result, span=node.span) if from_range or (grows and not is_pair) else result
    )


@lowers(checked.Bind)
def _bind(code: Code, node: checked.Bind) -> Expr:
    for variable, value in zip(node.variables, node.values, strict=True):
        code.names[variable] = code.held(code.value(value))
    return code.value(node.body)


def _item_type(values: checked.Expression) -> Expr:
    assert isinstance(values.type, ListOf)
    return Const(values.type.item)


def _pick(code: Code, items: Expr, of: Expr) -> Var:
    picked = Var(item_of(items.type))
    code.add(ir.Draw(code.span, picked, "pick", items, of))
    return picked


@lowers(checked.Pick)
def _at_random(code: Code, node: checked.Pick) -> Expr:
    of = _item_type(node.values)
    if not node.every:
        return _pick(code, op("pickable", iterable(code, node.values)), of)
    left = code.variable(code.value(node.values))
    draft = code.variable(_EMPTY_DRAFT, DraftOf(item_of(left.type)))
    with code.each(op("span", Const(1), op("count", left))):
        picked = _pick(code, left, of)
        code.assign(left, op("removed", left, picked, of))
        code.assign(draft, op("drafted", draft, picked))
    return op("finished", draft)


@lowers(checked.DrawCard)
def _draw_card(code: Code, node: checked.DrawCard) -> Expr:
    deck = node.deck
    slots, whole = code.layout.decks[deck.name], code.fixed(deck.cards)
    pile = Load(TABLE, code.layout.pile(deck))
    with code.when(op("not", pile)):
        with code.when(op("not", Load(TABLE, code.layout.pile(deck, "discards")))):
            empty = Message("`{deck}` has no card left, and no discards to reshuffle", deck=deck)
            code.do("refuse", Const(empty, TEXT))
        code.block((checked.Reshuffle(node.span, deck),))
    card = _pick(code, pile, Const(deck.card_type))
    code.do("take_card", Const(slots), whole, card)
    code.note(notes.Cards, Const("draw"), Const(deck), card)
    clamp_foreign_counters(code)
    return card


@lowers(checked.Pile)
def _pile(code: Code, node: checked.Pile) -> Expr:
    return Load(TABLE, code.layout.pile(node.deck, "discards" if node.discards else "pile"))


@lowers(checked.Ask)
def _ask(code: Code, node: checked.Ask) -> Expr:
    least = code.held(code.value(node.least)) if node.least else Const(1)
    most = code.held(code.value(node.most)) if node.most else least
    options, of = code.held(iterable(code, node.options)), _item_type(node.options)
    is_open = code.held(op("is_open", options, least, most))
    plain = op("first_few", options, least) if node.least else op("at", options, Const(0))
    answer = code.variable(plain, node.type)
    with code.when(is_open):
        if node.default:
            name, sizes = ("default_several", (least, most)) if node.least else ("default_one", ())
            default = code.value(node.default)
            if not node.least:
                default = as_held(default, options, node.type)
            elif holds_rolls(node.type):
                default = op("as_held", default, options)
            code.assign(answer, op(name, options, *sizes, default, of, span=node.default.span))
        who, prompt = code.values((node.chooser, node.prompt))
        form = Const("several" if node.least else "one")
        question = op("choice", form, who, prompt, of, options, least, most)
        code.add(ir.Ask(node.span, answer, question, answer))
    return answer


@lowers(checked.Measure)
def _measure(code: Code, node: checked.Measure) -> Expr:
    procedure, arguments = code.closure(node.value)
    asked = op("measure", Const(procedure), Const(node.value.type is BOOL), packed(*arguments))
    return code.held(asked)
