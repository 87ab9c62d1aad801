"""Writes a formula as a rulebook prints one: numbers, dice and labels, with signs between them.

Whatever takes more than arithmetic has no such form, and is left to its author's text.
"""

from collections.abc import Mapping

from rulewright.book.markup import escaped, tag
from rulewright.book.naming import Names
from rulewright.checker import checked, types
from rulewright.checker.messages import template_of
from rulewright.checker.program import Enum, Record
from rulewright.checker.tree import Variable
from rulewright.languages import Message, Term
from rulewright.sheets.fixed import VARIES, fixed_value

#: How tightly each part holds together.
_COMPARISON, _SUM, _PRODUCT, _WHOLE = range(4)
_SIGNS = {
    "+": ("+", _SUM),
    "with_bonus": ("+", _SUM),
    "add_dice": ("+", _SUM),
    "-": ("−", _SUM),
    "*": ("×", _PRODUCT),
    "scale_dice": ("×", _PRODUCT),
    "/": ("÷", _PRODUCT),
    "==": ("=", _COMPARISON),
    "!=": ("≠", _COMPARISON),
    "<": ("&lt;", _COMPARISON),
    "<=": ("≤", _COMPARISON),
    ">": ("&gt;", _COMPARISON),
    ">=": ("≥", _COMPARISON),
}
_MOST_NODES = 60


class _NotArithmeticError(Exception):
    pass


def formula(names: Names, code: checked.Expression | None) -> str:
    """Empty where there is none to print."""
    if code is None:
        return ""
    if (value := fixed_value(names.machine, code)) is not VARIES:
        return names.value(code.type, value)
    if len(checked.every(checked.Expression, code)) > _MOST_NODES:
        return ""
    try:
        return _Writer(names).held(code, _COMPARISON)
    except _NotArithmeticError:
        return ""


def or_varies(names: Names, code: checked.Expression | None) -> str:
    return formula(names, code) or tag("i", names.words(Term("book", "varies")))


def tests(
    names: Names, condition: checked.Expression, labels: Mapping[Variable, str] | None = None
) -> list[str] | None:
    """Each part of a `when`, or None unless all compare only what the book names."""
    if isinstance(condition, checked.Logic) and condition.operator == "and":
        parts = [tests(names, each, labels) for each in condition.operands]
        return None if None in parts else [test for part in parts for test in part or ()]
    if (value := fixed_value(names.machine, condition)) is not VARIES:
        return [] if value else None
    fields = (f for each in checked.every(checked.Place, condition) for f in each.fields)
    is_long = len(checked.every(checked.Expression, condition)) > _MOST_NODES
    if is_long or checked.every(checked.Invoke, condition) or any(f.name[0] == "_" for f in fields):
        return None
    is_denied = isinstance(condition, checked.Operation) and condition.name == "not"
    test = (
        condition.arguments[0]
        if isinstance(condition, checked.Operation) and is_denied
        else condition
    )
    try:
        shown = _Writer(names, labels).held(test, _SUM if is_denied else _COMPARISON)
    except _NotArithmeticError:
        return None
    is_flag = is_denied or not isinstance(test, checked.Operation)
    return [names.pair(shown, names.value(types.BOOL, not is_denied)) if is_flag else shown]


def place(names: Names, where: checked.Place) -> str:
    """A field's label, whoever has it."""
    first = where.fields[0]
    if not where.key:
        return names.link(first)
    key, families = formula(names, where.key), {f.known_by and f.known_by[0] for f in where.fields}
    if first.known_by and len(families) == 1:
        return names.link(first.known_by[0]) + (f" ({key})" if key else "")
    of = where.key.type
    return key or (names.link(of) if isinstance(of, Enum) else names.link(first))


class _Writer:
    def __init__(self, names: Names, labels: Mapping[Variable, str] | None = None) -> None:
        self._names, self._labels = names, labels or {}

    def held(self, code: checked.Expression, tightness: int) -> str:
        """In brackets, if it holds together less tightly than its place needs."""
        shown, own = self._part(code)
        return shown if own >= tightness else f"({shown})"

    def _part(self, code: checked.Expression) -> tuple[str, int]:
        names = self._names
        if (value := fixed_value(names.machine, code)) is not VARIES:
            shown = names.value(code.type, value)
            return shown, _SUM if code.type is types.DICE and not shown.isalnum() else _WHOLE
        if isinstance(code, checked.Operation):
            return self._operation(code)
        if isinstance(code, checked.Throw):
            return self._part(code.dice)
        if isinstance(code, checked.Local) and (label := self._variable(code)):
            return tag("var", escaped(label)), _WHOLE
        if isinstance(code, checked.Read) and code.aspect != "initial":
            return self._read(code), _WHOLE
        if isinstance(code, checked.Invoke) and code.routine in names.anchors:
            return self._call(code), _WHOLE
        raise _NotArithmeticError

    def _variable(self, code: checked.Local) -> str:
        variable, program = code.variable, self._names.program
        if variable.name == "self":
            return ""
        if variable in self._labels:
            return self._labels[variable]
        meant = program.references.get(variable.span)
        return self._names.label(meant if meant and meant.name == variable.name else variable)

    def _read(self, code: checked.Read) -> str:
        names, where = self._names, code.place
        if code.aspect in ("minimum", "maximum") and not where.key:
            field = where.fields[0]
            if end := field.high if code.aspect == "maximum" else field.low:
                shown = f"{place(names, where)} ({code.aspect[:3]})"
                return shown if fixed_value(names.machine, end) is VARIES else formula(names, end)
        is_own = isinstance(where.entity, checked.Local | None)
        if not is_own or code.aspect not in ("value", "unmodified"):
            raise _NotArithmeticError
        whose = self._variable(where.entity) if isinstance(where.entity, checked.Local) else ""
        return place(names, where) + (f" ({tag('var', escaped(whose))})" if whose else "")

    def _call(self, code: checked.Invoke) -> str:
        names, routine = self._names, code.routine
        given = [a for a in code.arguments if not types.takes_entity(a.type)]
        shown = ", ".join(self.held(argument, _COMPARISON) for argument in given)
        if routine.dice and shown == formula(names, routine.dice):
            return names.words(Message("roll on {table}", table=names.link(routine)))
        return names.link(routine) + (f" ({shown})" if shown else "")

    def _operation(self, code: checked.Operation) -> tuple[str, int]:
        names, parts = self._names, code.arguments
        if (operator := code.name.removeprefix("exact")) in _SIGNS and len(parts) == 2:
            (sign, tightness), (left, right) = _SIGNS[operator], parts
            if sign == "+" and isinstance(right, checked.Operation) and right.name == "negate":
                sign, right = "−", right.arguments[0]
            last = self.held(right, tightness + (sign not in "+×"))
            return f"{self.held(left, tightness)} {sign} {last}", tightness
        if code.name in ("total", "show", "flat_dice", "flat_roll"):
            return self._part(parts[-1])
        if code.name == "negate":
            return "−" + self.held(parts[0], _WHOLE), _WHOLE
        if code.name == "pool" and len(parts) == 2:
            count, sides = (self.held(part, _WHOLE) for part in parts)
            return "d".join(p if p.isdigit() else f"({p})" for p in (count, sides)), _WHOLE
        if code.name == "text":
            return self._text(code), _WHOLE
        if code.name == "part" and isinstance(record := parts[0].type, Record):
            part = record.parameters[fixed_value(names.machine, parts[1])]
            return f"{escaped(names.label(part))} ({self.held(parts[0], _COMPARISON)})", _WHOLE
        if code.name == "list" and isinstance(record := code.type, Record):
            pairs = zip(record.parameters, parts, strict=True)
            shown = [f"{escaped(names.label(p))} {self.held(v, _SUM)}" for p, v in pairs]
            return f"{names.link(record)} ({', '.join(shown)})", _WHOLE
        if code.name == "list":
            return ", ".join(self.held(part, _SUM) for part in parts), _COMPARISON
        return self._bounded(code), _COMPARISON

    def _bounded(self, code: checked.Operation) -> str:
        names, parts = self._names, code.arguments
        if code.name in ("floor", "ceil"):
            value = self.held(parts[0], _SUM)
            down = Message("{value}, rounded down", value=value)
            up = Message("{value}, rounded up", value=value)
            return names.words(down if code.name == "floor" else up)
        if code.name not in ("min", "max") or len(parts) != 2:
            raise _NotArithmeticError
        ordered = sorted(parts, key=lambda part: fixed_value(names.machine, part) is not VARIES)
        value, bound = (self.held(part, _SUM) for part in ordered)
        most = Message("{value}, at most {bound}", value=value, bound=bound)
        least = Message("{value}, at least {bound}", value=value, bound=bound)
        return names.words(most if code.name == "min" else least)

    def _text(self, code: checked.Operation) -> str:
        """Its author's words, with an ellipsis for each hole that has no formula."""
        names = self._names
        shown = [
            names.written(part.value)
            if isinstance(part, checked.Constant)
            else formula(names, part) or "…"
            for part in code.arguments
        ]
        if template := template_of(code, names.language):
            shown = [escaped(p) if isinstance(p, str) else shown[p] for p in template.pieces]
        return "".join(shown)
