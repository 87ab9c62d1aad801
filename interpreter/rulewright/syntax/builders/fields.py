"""Builders that only put a rule's children into the fields of a node."""

from collections.abc import Callable
from dataclasses import fields

from rulewright.diagnostics import Span
from rulewright.syntax import nodes
from rulewright.syntax.builders.context import Context


def filler(node: type[nodes.Node], order: str = "", **fixed: object) -> Callable[..., nodes.Node]:
    """`order` names the field that each child goes to, where that is not the node's own order."""
    annotations = {f.name: str(f.type) for f in fields(node)[1:]}
    names = order.split() or list(annotations)

    def build(_: Context, span: Span, *children: object) -> nodes.Node:
        given = dict(zip(names[: len(children)], children, strict=True), **fixed)
        return node(span, *[_field(kind, given.get(name)) for name, kind in annotations.items()])

    return build


def _field(annotation: str, child: object) -> object:
    """An optional word becomes a flag, and a sequence that was left out is empty."""
    if annotation == "bool":
        return bool(child)
    return () if child is None and annotation.startswith(("tuple[", "Block")) else child


build_option = filler(nodes.Option, "heading type value", settable=True)
build_fixed_option = filler(nodes.Option, "heading type value", settable=False)
build_parameter = filler(nodes.Parameter, "heading type values default")
build_enum_extension = filler(nodes.Enum, "heading labels", extends=True)
build_table_extension = filler(nodes.Table, "heading dice rows", extends=True)
build_stat = filler(nodes.Field, "secret heading each type value resets", form="stat")
build_ranged_stat = filler(nodes.Field, "secret heading each bounds value resets", form="stat")
build_counter = filler(nodes.Field, "secret heading each bounds value resets", form="counter")
build_track = filler(nodes.Field, "secret heading each form items value resets")
build_derived = filler(nodes.Field, "secret heading each type value", form="derived")
build_new_several = filler(nodes.New, "count name arguments")
build_kind = filler(nodes.Kind, "heading parent members")
build_extension = filler(nodes.Kind, "heading members", extends=True)
build_test_option = filler(nodes.Setting, "field value")
build_routine = filler(nodes.Routine, "access word heading parameters returns body")
build_ability = filler(nodes.Ability, "access word heading parameters returns owner clauses")
build_ability_owner_first = filler(
    nodes.Ability, "access word heading parameters owner returns clauses"
)
build_action_moment = filler(nodes.ActionMoment, "timing anyone action condition")
build_period_moment = filler(nodes.PeriodMoment, "timing next period who condition")
build_let = filler(nodes.Let, "name label type value")
build_shown_against = filler(nodes.Shown, "against condition")
build_during = filler(nodes.Period, "period who body", word="during")
build_clear_box = filler(nodes.Clear, "box place")
build_revoke_some = filler(nodes.Revoke, "count ability arguments target")
build_is = filler(nodes.Is, "value negated kind")
build_true = filler(nodes.Constant, value=True)
build_false = filler(nodes.Constant, value=False)
