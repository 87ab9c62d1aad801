"""Statements as instructions to a player."""

import re

from rulewright.book.conditions import Conditions
from rulewright.book.markup import capitalised, escaped, items, sentence, tag
from rulewright.checker import types
from rulewright.checker.program import Declared
from rulewright.syntax import nodes

_JUMPS = {
    "break": "stop repeating",
    "continue": "go on to the next",
    "redo": "do the action again, and keep the new result",
    "return": "stop here",
    "cancel": "cancel the action",
}
_COMPOUND = nodes.If | nodes.While | nodes.For | nodes.Repeat | nodes.Secretly


def _is_simple(statement: nodes.Statement) -> bool:
    return not isinstance(statement, _COMPOUND) and not getattr(statement, "body", None)


class Steps(Conditions):
    def block(self, body: nodes.Block) -> str:
        """A sentence, or numbered steps."""
        lines = self._lines(body, is_whole=True)
        return tag("div", lines[0]) if len(lines) == 1 else items(lines, "ol", "steps")

    def _lines(self, body: nodes.Block, *, is_whole: bool = False) -> list[str]:
        lines = []
        for statement in body:
            if _is_simple(statement):
                lines.append(sentence(self._simple(statement, is_whole and statement is body[-1])))
            else:
                parts = (tag("div", self._under(*part)) for part in self._parts(statement))
                lines.append("".join(parts))
        return lines

    def _under(self, opening: str, body: nodes.Block) -> str:
        if len(body) == 1 and _is_simple(body[0]):
            return sentence(f"{opening}, {self._simple(body[0], False)}")
        return f"{capitalised(opening)}:{items(self._lines(body))}"

    def _parts(self, node: nodes.Statement) -> list[tuple[str, nodes.Block]]:
        match node:
            case nodes.If():
                parts = [
                    (f"{'otherwise, ' if n else ''}if {self.test(branch.condition)}", branch.body)
                    for n, branch in enumerate(node.branches)
                ]
                return parts + ([("otherwise", node.otherwise)] if node.otherwise else [])
            case nodes.While(condition=nodes.Constant(value=True)):
                return [("again and again", node.body)]
            case nodes.While():
                return [(f"for as long as {self.test(node.condition)}", node.body)]
            case nodes.For():
                return [(f"for {self.each(node.name, node.values)}", node.body)]
            case nodes.Repeat(count=nodes.Number()):
                return [(f"{self.phrase(node.count)} times over", node.body)]
            case nodes.Repeat():
                return [(f"as many times as {self.listed(node.count)}", node.body)]
            case nodes.Secretly():
                also = f" and {self.listed(node.audience)}" if node.audience else ""
                return [(f"seen only by the game master{also}", node.body)]
        assert isinstance(node, nodes.Period)
        return [(f"during {self._period(node, 'a new')}", node.body)]

    def _period(self, node: nodes.Period, article: str) -> str:
        period = self.term(node.period)
        return self.owned(node.who, period) if node.who else f"{article} {period}"

    def cost(self, node: nodes.Cost) -> str:
        return f"{self.listed(node.amount)} from {self.phrase(node.place)}"

    def _simple(self, node: nodes.Statement, is_last: bool) -> str:
        match node:
            case nodes.Let():
                name = self.local(node.name, self.type_of(node.value))
                return f"let {name} be {self.phrase(node.value)}"
            case nodes.Assign():
                return self._assignment(node)
            case nodes.Evaluate(value=nodes.Call() as call) if self.callee(call):
                return f"resolve {self.use(call)}"
            case nodes.Evaluate(value=nodes.New()):
                return f"bring in {self.phrase(node.value)}"
            case nodes.Evaluate():
                return f"work out {self.phrase(node.value)}"
            case nodes.Jump(value=nodes.Expression() as value):
                if node.word == "cancel":
                    return f"cancel the action, whose result is then {self.phrase(value)}"
                opening = "the result is" if is_last else "stop: the result is"
                return f"{opening} {re.sub('^the result of', 'that of', self.phrase(value))}"
            case nodes.Jump():
                return _JUMPS[node.word]
            case nodes.Require(strength="advise"):
                return f"it is best if {self.test(node.condition)}"
            case nodes.Require():
                return f"none of this can be done unless {self.test(node.condition)}"
            case nodes.Cost():
                return f"pay {self.cost(node)}"
            case nodes.Say():
                who = f"tell {self.operand(node.audience)}" if node.audience else "announce"
                return f"{who} {self.phrase(node.value)}"
            case nodes.Grant():
                return self._grant(node)
            case nodes.Revoke():
                return f"take {self._granted(node)} away from {self.phrase(node.target)}"
            case nodes.Period():
                return f"{node.word} {self._period(node, 'the')}"
        return self._change(node)

    def _change(self, node: nodes.Statement) -> str:
        match node:
            case nodes.Step():
                count = self.listed(node.count) if node.count else "1"
                steps = "one step" if count == "1" else f"{count} steps"
                return f"move {self.phrase(node.place)} {node.direction} {steps}"
            case nodes.Add():
                return f"add {self.listed(node.value)} to {self.phrase(node.place)}"
            case nodes.Remove():
                place = self.phrase(node.place) if node.place else "play"
                return f"remove {self.listed(node.value)} from {place}"
            case nodes.Discard():
                return f"put {self.listed(node.card)} in the discards of the {self.term(node.deck)}"
            case nodes.Shuffle():
                is_deck = getattr(self.meaning(node.place), "word", "") == "deck"
                return f"shuffle {'the discards back into ' * is_deck}{self.phrase(node.place)}"
            case nodes.Clear():
                box = f"a box worth {self.listed(node.box)} in " if node.box else ""
                return f"clear {box}{self.phrase(node.place)}"
            case nodes.Reset():
                return f"set {self.phrase(node.place)} back to its starting value"
        return tag("code", escaped(node.span.text))

    def _assignment(self, node: nodes.Assign) -> str:
        target, value = self.phrase(node.target), self.phrase(node.value)
        if node.operator == "=":
            is_switch = self.type_of(node.target) is types.BOOL and value in ("yes", "no")
            if is_switch and isinstance(node.target, nodes.Name | nodes.Attribute):
                return f"now {self.test(node.target, value == 'yes')}"
            if isinstance(node.value, nodes.Not) and self.phrase(node.value.operand) == target:
                return f"switch {target} from yes to no, or from no to yes"
            return f"set {target} to {value}"
        if node.operator == "*=":
            return f"multiply {target} by {value}"
        if self.type_of(node.target) in (types.INT, types.NUMBER):
            return f"{'raise' if node.operator == '+=' else 'lower'} {target} by {value}"
        value = self.listed(node.value)
        return (
            f"add {value} to {target}" if node.operator == "+=" else f"take {value} from {target}"
        )

    def _granted(self, node: nodes.Grant | nodes.Revoke) -> str:
        ability = self.meaning(node.ability)
        if not (isinstance(ability, Declared) and isinstance(node.ability, nodes.Name)):
            return self.phrase(node.ability)
        return self.held(node.ability) + self.given(ability, node.arguments)

    def _ending(self, node: nodes.Moment | nodes.Duration, holder: nodes.Expression) -> str:
        if isinstance(node, nodes.Duration):
            return f"the end of {self.operand(node.count)} {node.period.text}"
        if not isinstance(node, nodes.ActionMoment):
            return self.moment(node, holder).removeprefix("at ")
        which = f" in which {self.test(node.condition)}" if node.condition else ""
        return f"just {node.timing} the next {self.term(node.action)}{which}"

    def _grant(self, node: nodes.Grant) -> str:
        who = self.operand(node.target)
        endings = [self._ending(moment, node.target) for moment in node.until]
        until = f" until {', or until '.join(endings)}" if endings else ""
        return f"{who} {'gain' if who == 'you' else 'gains'} {self._granted(node)}{until}"
