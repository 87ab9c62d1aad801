"""Conditions and moments as English clauses: "you are the target, and the result is miss".

A `not` is carried down to the verb, so no clause opens with "it is not the case that".
"""

from functools import cached_property

from rulewright.book.markup import series
from rulewright.book.naming import words
from rulewright.book.phrases import Phrases, is_name
from rulewright.book.vocabulary import COMPARISONS, OPPOSITES
from rulewright.checker import types
from rulewright.checker.program import Declared, Option
from rulewright.syntax import nodes

#: Verbs that may open the name of a fact, as in `has_acted`, with the form that follows "you".
_VERBS = {"is": "are", "has": "have", "was": "were", "can": "can", "may": "may", "must": "must"}


def _verb(subject: str, verb: str, holds: bool = True) -> str:
    return f"{subject} {_VERBS[verb] if subject == 'you' else verb}{'' if holds else ' not'}"


class Conditions(Phrases):
    def test(self, node: nodes.Expression, holds: bool = True) -> str:
        match node:
            case nodes.Not():
                return self.test(node.operand, not holds)
            case nodes.Logic():
                return self._logic(node, holds)
            case nodes.Compare():
                return self._comparison(node, holds)
            case nodes.Has():
                return self._holding(node, holds)
            case nodes.Is():
                kind = self.meaning(node.kind) if node.kind else None
                noun = self.names.noun(kind) if isinstance(kind, types.Type) else "none"
                return f"{_verb(self.operand(node.value), 'is', holds != node.negated)} {noun}"
            case nodes.About():
                subject = self.operand(node.value)
                return f"{_verb(subject, 'is', holds)} about {self.phrase(node.target)}"
            case nodes.Can(call=nodes.Call() as call):
                return f"the rules {'allow' if holds else 'forbid'} {self.use(call)}"
            case nodes.Can():
                return f"the rules {'allow' if holds else 'forbid'} {self.operand(node.call)}"
            case nodes.Attribute():
                return self._fact(self.operand(node.owner), node.name, holds)
            case nodes.Call() if said := self._call_test(node, holds):
                return said
            case nodes.Name() if isinstance(self.meaning(node), Option):
                return f"{self.term(node)} is {'on' if holds else 'off'}"
            case nodes.Name() if node.text not in ("it", "result", "old", "value"):
                return f"{self.term(node)} {'applies' if holds else 'does not apply'}"
        return f"{self.operand(node)} is {'yes' if holds else 'no'}"

    def held(self, ability: nodes.Name) -> str:
        is_condition = getattr(self.meaning(ability), "word", "") == "condition"
        return f"the {self.term(ability)} condition" if is_condition else self.term(ability)

    def _holding(self, node: nodes.Has, holds: bool) -> str:
        who, first = self.operand(node.owner), node.ability.text.partition("_")[0]
        is_condition = getattr(self.meaning(node.ability), "word", "") == "condition"
        if is_condition and first.endswith(("ed", "ing")):
            return f"{_verb(who, 'is', holds)} {self.term(node.ability)}"
        lacks = f"{who} {'do' if who == 'you' else 'does'} not have"
        return f"{_verb(who, 'has') if holds else lacks} {self.held(node.ability)}"

    def _logic(self, node: nodes.Logic, holds: bool) -> str:
        word = "and" if (node.operator == "and") == holds else "or"
        clauses = []
        for operand in node.operands:
            inner, sense = operand, holds
            while isinstance(inner, nodes.Not):
                inner, sense = inner.operand, not sense
            is_mixed = isinstance(inner, nodes.Logic) and (
                ((inner.operator == "and") == sense) != (word == "and")
            )
            clause = self.test(inner, sense)
            clauses.append(f"({clause})" if is_mixed else clause)
        return f", {word} ".join(clauses)

    def _comparison(self, node: nodes.Compare, holds: bool) -> str:
        sign = node.operator if holds else OPPOSITES[node.operator]
        left, right = node.left, node.right
        if sign in ("==", "!=") and is_name(right, "self"):
            left, right = right, left
        if sign in ("==", "!=") and self.type_of(left) is types.BOOL:
            if isinstance(right, nodes.Constant) and right.value is not None:
                return self.test(left, right.value == (sign == "=="))
            same = "the same" if sign == "==" else "not the same"
            return f"{self.operand(left)} and {self.operand(right)} are {same}"
        if sign in ("==", "!=") and left.span.text == f"unique({right.span.text})":
            return f"there are {'no ' * (sign == '==')}repeats in {self.operand(right)}"
        is_sum = isinstance(left, nodes.Arithmetic | nodes.Roll | nodes.Call)
        subject = self.phrase(left) if is_sum else self.operand(left)
        return f"{_verb(subject, 'is')} {self._compared(sign, right)}"

    def _compared(self, sign: str, other: nodes.Expression) -> str:
        if sign in COMPARISONS:
            return COMPARISONS[sign].format(self.listed(other))
        no = "not " if sign == "not in" else ""
        if isinstance(other, nodes.ListOf) and other.items:
            return no + series(map(self.operand, other.items), "or")
        return f"{no}{'from' if isinstance(other, nodes.Range) else 'among'} {self.listed(other)}"

    def _fact(self, subject: str, name: nodes.Name, holds: bool) -> str:
        """A yes-or-no field or function, read by the look of its name."""
        first, _, rest = name.text.partition("_")
        if first in _VERBS and rest:
            meaning = self.meaning(name)
            term = words(rest)
            term = self.names.link(meaning, term) if isinstance(meaning, Declared) else term
            return f"{_verb(subject, first, holds)} {term}"
        if first.endswith("s") and not first.endswith(("ss", "us")):
            return f"{self.term(name)} {'holds' if holds else 'does not hold'} for {subject}"
        return f"{_verb(subject, 'is', holds)} {self.term(name)}"

    def _call_test(self, node: nodes.Call, holds: bool) -> str | None:
        values = [argument.value for argument in node.arguments]
        if callee := self.callee(node):
            is_about_one = len(values) == 1 and isinstance(
                self.type_of(values[0]), types.EntityType
            )
            if callee.word == "function" and is_about_one and isinstance(node.callee, nodes.Name):
                return self._fact(self.operand(values[0]), node.callee, holds)
            return f"{self.use(node)} gives {'yes' if holds else 'no'}"
        name = node.callee.span.text
        if name == "absorb":
            boxes, amount = self.listed(values[0]), self.listed(values[1])
            if holds:
                return f"{boxes} can soak up {amount} (tick the boxes used)"
            return f"{boxes} cannot soak up {amount} (if they can, tick the boxes used)"
        if name not in ("any", "every"):
            return None
        things = values[0]
        if isinstance(things, nodes.ListFor) and self.type_of(things.item) is types.BOOL:
            # "Not every one is" means that one is not, and "none is" that each is not.
            word = "each" if (name == "every") == holds else "some"
            sources = " and ".join(self.each(s.name, s.values, word) for s in things.sources)
            only = f" such that {self.test(things.condition)}" if things.condition else ""
            return f"(for {sources}{only}) {self.test(things.item, holds)}"
        if self.type_of(things) == types.ListOf(types.BOOL):
            many = ("at least one", "none") if name == "any" else ("each", "not every one")
            return f"{many[not holds]} of these is so: {self.operand(things)}"
        if isinstance(things, nodes.Where):
            with self.calling({"it": "it"}):
                those = self.those(things.condition)
            some = (
                f"there are {'some' if holds else 'none'} of {self.operand(things.values)} {those}"
            )
            return f"({some})" if those.startswith("that pass") else some
        return f"there is {'something' if holds else 'nothing'} in {self.listed(things)}"

    def those(self, condition: nodes.Expression) -> str:
        clause = self.test(condition)
        mentions = sum(is_name(node, "it") for node in nodes.walk(condition))
        if mentions == 1 and not isinstance(condition, nodes.Logic):
            for opening, relative in (("it is ", "that are "), ("it has ", "that have ")):
                if clause.startswith(opening):
                    return relative + clause.removeprefix(opening)
            if clause.startswith("its "):
                return "whose " + clause.removeprefix("its ")
        return f"that pass this test: {clause}"

    @cached_property
    def _personal_periods(self) -> set[str]:
        """Those that the rules give to one entity at a time, as they do turns."""
        written = nodes.walk(*self.names.program.files)
        return {n.period.text for n in written if isinstance(n, nodes.Period) and n.who}

    def moment(self, node: nodes.Moment, holder: nodes.Expression | None) -> str:
        """When something happens, for the holder of an ability if there is one."""
        if isinstance(node, nodes.ActionMoment):
            when = f"{node.timing} {'any ' if node.anyone else ''}{self.term(node.action)}"
        elif isinstance(node, nodes.ChangeMoment):
            when = f"when {'your ' if holder else ''}{self.term(node.field)} changes"
        else:
            period = ("next " if node.next else "") + self.term(node.period)
            who = node.who or (holder if node.period.text in self._personal_periods else None)
            period = self.owned(who, period) if who else f"the {period}"
            when = f"at the {node.timing} of {period}"
        return f"{when}, if {self.test(node.condition)}" if node.condition else when
