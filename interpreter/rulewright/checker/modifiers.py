"""Checks the `modifies` lines of an ability."""

from collections.abc import Iterator

from rulewright.checker import checked
from rulewright.checker.checked import Expression, Place, literal, operation
from rulewright.checker.conversion import excerpt, typed
from rulewright.checker.names import place_of
from rulewright.checker.narrowing import assuming, path_of
from rulewright.checker.program import Ability, Declared, Enum, Family, Modifier
from rulewright.checker.scope import Problem, Scope
from rulewright.checker.types import BOOL, DICE, INT, NUMBER, ListOf, Maybe, Type, present
from rulewright.diagnostics import closest
from rulewright.syntax import nodes

_HOW = {
    "by": "`by` an amount",
    "times": "with `times`",
    "least": "with `at least`",
    "most": "with `at most`",
}


def declare_modifier(scope: Scope, ability: Ability, node: nodes.Modifies) -> None:
    named: set[Declared] = set()
    for field in (_qualified(ability, written) for written in node.fields):
        for place in _family(scope, ability, field) or [place_of(scope, field)]:
            if not place.key:
                if place.fields[0] in named:
                    message = f"this line already modifies `{place.fields[0]}`"
                    raise Problem("duplicate-name", field.span, message, "Name it once.")
                named.add(place.fields[0])
            _modify(scope, ability, node, place)


def _family(scope: Scope, ability: Ability, field: nodes.Expression) -> list[Place]:
    """`modifies save` is about every `save[...]`."""
    if isinstance(field, nodes.Attribute) and path_of(field.owner) == ("self",) and ability.owner:
        name, owner, family = (
            field.name,
            scope.value(field.owner),
            ability.owner.member(field.name.text),
        )
    elif isinstance(field, nodes.Name):
        name, owner, family = field, None, scope.program.table_members.get(field.text)
    else:
        return []
    if not isinstance(family, Family):
        return []
    members = map(scope.checker.resolve, scope.checker.use(name, family).fields.values())
    return [Place(field.span, member.type, owner, (member,)) for member in members]


def _modify(scope: Scope, ability: Ability, node: nodes.Modifies, place: Place) -> None:
    owner = place.entity
    if owner and not (isinstance(owner, checked.Local) and owner.variable.name == "self"):
        hint = "Grant the condition to the one whose field it changes."
        message = "only the owner's fields can be modified"
        raise Problem("not-allowed-here", place.span, message, hint)
    wanted = _value_type(node, place.type)
    condition = node.condition and typed(scope, node.condition, BOOL)
    applying = assuming(scope, node.condition) if node.condition else scope
    value = typed(applying, node.value, wanted)
    for label, is_labelled in list(_labels(applying, node, place.type)):
        for position, field in enumerate(place.fields):
            tests = [test for test in (condition, is_labelled) if test]
            if place.key:
                key = literal(place.span, place.labels[position], place.key.type)
                tests.insert(0, operation(place.span, BOOL, "==", place.key, key))
            applies = checked.Logic(node.span, BOOL, "and", tuple(tests)) if tests else None
            field.modifiers.append(Modifier(ability, node.word, value, applies, label))


def _value_type(node: nodes.Modifies, of: Type) -> Type:
    if node.word == "to":
        return of
    if node.word == "times" and of in (INT, NUMBER, DICE):
        return INT if of is DICE else NUMBER
    is_bounded = isinstance(of, Enum) and node.word in ("least", "most")
    if of in (INT, NUMBER) or is_bounded or (_is_unordered(of) and node.word == "by"):
        return of
    message = f"{of.phrase()} cannot be modified {_HOW[node.word]}"
    raise Problem("type-mismatch", node.span, message, "Write `modifies ... to VALUE`.")


def _is_unordered(of: Type) -> bool:
    return of is DICE or isinstance(of, ListOf)


def _labels(
    scope: Scope, node: nodes.Modifies, of: Type
) -> Iterator[tuple[Declared | None, Expression | None]]:
    """Each label that the modifier may have, with the test of whether it has that one."""
    written = node.label
    if written is None:
        yield None, None
        return
    if node.word not in ("by", "times"):
        hint = "Leave out `as`: two such lines never add up anyway."
        raise Problem("not-allowed-here", written.span, "only `by` and `times` take a label", hint)
    if _is_unordered(of) and node.word == "by":
        noun = "dice" if of is DICE else "lists"
        message = f"{noun} have no order, so there is no greatest bonus to keep"
        hint = "Modify a number, and add it to the dice in a `derived` value."
        raise Problem("type-mismatch", written.span, message, hint)
    value = _label(scope, written)
    enum = present(value.type)
    if not isinstance(enum, Enum):
        message = f"`{excerpt(written)}` is {value.type.phrase()}, but a label is needed here"
        hint = "List the types of bonus in an enum, such as `enum Bonus: status, cover`."
        raise Problem("type-mismatch", written.span, message, hint)
    if isinstance(value, checked.Constant):
        yield enum.labels[value.value], None
        return
    for name, label in enum.labels.items():
        yield label, operation(value.span, BOOL, "==", value, literal(value.span, name, enum))
    if isinstance(value.type, Maybe):
        yield None, operation(value.span, BOOL, "is_none", value)


def _label(scope: Scope, node: nodes.Expression) -> Expression:
    if not isinstance(node, nodes.Name) or node.text in scope.names:
        return scope.value(node)
    name, labels = node.text, scope.program.labels
    enums = labels.get(name, [])
    may_exist = scope.checker.incomplete or name in scope.program.names
    if not (may_exist or enums or closest(name, labels)):
        hint = f"List the types of bonus in an enum: `enum Bonus: {name}`."
        raise Problem("unknown-name", node.span, f"there is no label called `{name}`", hint)
    return scope.value(node, enums[0] if len(enums) == 1 else None)


def _qualified(ability: Ability, field: nodes.Expression) -> nodes.Expression:
    """`guard` as `self.guard`, and `die[bonk]` as `self.die[bonk]`."""
    if isinstance(field, nodes.Index):
        return nodes.Index(field.span, _qualified(ability, field.owner), field.key)
    if isinstance(field, nodes.Name) and ability.owner and ability.owner.member(field.text):
        owner = nodes.Name(field.span._replace(end=field.span.start), "self")
        return nodes.Attribute(field.span, owner, field)
    return field
