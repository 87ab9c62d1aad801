"""Expressions as English noun phrases: "the target's guard + 2".

It reads the syntax tree, which keeps the author's own turns of phrase, and asks the checked program
what each name means. Brackets stand wherever a reader could not tell where a phrase ends.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from rulewright.book.markup import escaped, quoted, series, tag, with_breaks
from rulewright.book.naming import Names, number, words
from rulewright.book.vocabulary import BUILT_INS, NOT_NOUNS, PARTS, dice_modifier
from rulewright.checker import checked, types
from rulewright.checker.program import Ability, Declared, Enum, Field, Option, Record, Routine
from rulewright.syntax import nodes

_SIGNS = {"+": "+", "-": "−", "*": "×", "/": "÷", "mod": "modulo"}
_CLOSED = (
    nodes.Name | nodes.Number | nodes.Constant | nodes.Text | nodes.Attribute | nodes.Negate
) | (nodes.Index | nodes.All | nodes.DiceTerm)
_TESTS = nodes.Compare | nodes.Has | nodes.Is | nodes.Not | nodes.Can | nodes.About
_LONG = nodes.Conditional | nodes.Choose | nodes.Logic | nodes.ListFor | nodes.SortedBy
_POSSESSIVES = {"you": "your", "it": "its"}


def is_name(node: nodes.Tree, name: str) -> bool:
    return isinstance(node, nodes.Name) and node.text == name


class Phrases(ABC):
    def __init__(self, names: Names) -> None:
        self.names = names
        self._spoken = {"self": "you", "it": "it", "gm": "the game master"}

    @abstractmethod
    def test(self, node: nodes.Expression, holds: bool = True) -> str:
        """A clause that says that a condition holds, or that it does not."""

    @abstractmethod
    def those(self, condition: nodes.Expression) -> str:
        """A relative clause for the items that meet a condition."""

    @contextmanager
    def calling(self, spoken: dict[str, str]) -> Iterator[None]:
        """Gives some names other words for a while."""
        before, self._spoken = self._spoken, self._spoken | spoken
        try:
            yield
        finally:
            self._spoken = before

    def meaning(self, node: nodes.Node) -> Declared | checked.Variable | None:
        name = node.name if isinstance(node, nodes.Attribute) else node
        return self.names.program.references.get(name.span)

    def type_of(self, node: nodes.Expression) -> types.Type:
        found = self.names.program.expressions.get(node.span)
        return found.type if found else getattr(self.meaning(node), "type", types.NOTHING)

    def term(self, name: nodes.Name) -> str:
        """A name alone, with no article."""
        meaning = self.meaning(name)
        if isinstance(meaning, checked.Variable):
            return tag("var", words(name.text))
        return self.names.link(meaning) if meaning else words(name.text)

    def owned(self, owner: nodes.Expression, part: str) -> str:
        whose = self.operand(owner)
        if not isinstance(owner, nodes.Name | nodes.Attribute):
            return f"the {part} of {whose}"
        return f"{_POSSESSIVES.get(whose) or whose + '’s'} {part}"

    def operand(self, node: nodes.Expression) -> str:
        """A phrase that more words may follow."""
        phrase = self.phrase(node)
        is_closed = isinstance(node, _CLOSED)
        if isinstance(node, nodes.Call):
            is_closed = self.callee(node) is not None and len(node.arguments) != 1
        elif isinstance(node, nodes.DiceTerm):
            is_closed = isinstance(node.count, nodes.Number | None)
        return phrase if is_closed else f"({phrase})"

    def listed(self, node: nodes.Expression) -> str:
        """A phrase among others that are set apart by commas or words."""
        is_long = isinstance(node, _LONG | _TESTS)
        is_long |= isinstance(node, nodes.Where) and isinstance(node.condition, nodes.Logic)
        return f"({self.phrase(node)})" if is_long else self.phrase(node)

    def phrase(self, node: nodes.Expression) -> str:
        match node:
            case nodes.Name():
                return self._name(node)
            case nodes.Number():
                is_written = not isinstance(node.value, int) or node.span.text.endswith("%")
                return escaped(node.span.text) if is_written else number(node.value)
            case nodes.Constant():
                return "none" if node.value is None else "yes" if node.value else "no"
            case nodes.Text():
                return quoted(self.text(node))
            case nodes.DiceTerm() | nodes.DiceGroup() | nodes.DiceModified():
                return self._dice(node)
            case nodes.Labelled():
                return self.phrase(node.value)
            case nodes.Call():
                return self._call(node)
            case nodes.Attribute():
                return self._attribute(node)
            case nodes.Index():
                return self._index(node)
            case nodes.New():
                return self._new(node)
            case nodes.Draw():
                return f"a card drawn from the {self.term(node.deck)}"
            case nodes.Negate():
                sign = "−" if isinstance(node.operand, nodes.Number) else "minus "
                return sign + self.operand(node.operand)
            case nodes.Arithmetic():
                return self._arithmetic(node)
            case nodes.Roll():
                is_table = isinstance(self.meaning(node.dice), Routine)
                return f"a roll {'on' if is_table else 'of'} {self.listed(node.dice)}"
            case nodes.Conditional():
                return self._conditional(node)
            case nodes.Choose():
                who = self.owned(node.chooser, "choice") if node.chooser else None
                return f"{who or 'the game master’s choice'} of {self.offer(node)}"
            case nodes.Logic() if self.type_of(node.operands[0]) is not types.BOOL:
                return " or, failing that, ".join(map(self.listed, node.operands))
            case _ if isinstance(node, _TESTS | nodes.Logic):
                return f"whether {self.test(node)}"
        return self._collection(node)

    def _collection(self, node: nodes.Expression) -> str:
        match node:
            case nodes.ListOf():
                return series(map(self._item, node.items)) or "nothing"
            case nodes.Range():
                return f"{self.operand(node.low)} to {self.operand(node.high)}"
            case nodes.All():
                return f"every {self.term(node.name)} in play"
            case nodes.ListFor():
                sources = " and ".join(self.each(s.name, s.values) for s in node.sources)
                only = f" such that {self.test(node.condition)}" if node.condition else ""
                return f"{self.listed(node.item)}, for {sources}{only}"
            case nodes.Where():
                with self.calling({"it": "it"}):
                    those = self.those(node.condition)
                return f"those of {self.operand(node.values)} {those}"
            case nodes.SortedBy():
                with self.calling({"it": "it"}):
                    key = self.listed(node.key)
                order = "highest" if node.descending else "lowest"
                return f"{self._item(node.values)}, each ranked by {key}, {order} first"
        return tag("code", escaped(node.span.text))

    def _item(self, node: nodes.Expression) -> str:
        is_list = isinstance(node, nodes.ListOf | nodes.ListFor | nodes.Where | nodes.SortedBy)
        return self.operand(node) if is_list else self.listed(node)

    def each(self, name: nodes.Name, values: nodes.Expression, many: str = "each") -> str:
        word = "from" if isinstance(values, nodes.Range) else "among"
        return f"{many} {tag('var', words(name.text))} {word} {self.listed(values)}"

    def text(self, node: nodes.Text) -> str:
        parts = (
            with_breaks(part) if isinstance(part, str) else f"[{self._filled(part)}]"
            for part in node.parts
        )
        return "".join(parts)

    def _filled(self, node: nodes.Expression) -> str:
        phrase = self.phrase(node)
        return "your name" if phrase == "you" else phrase

    def offer(self, node: nodes.Choose) -> str:
        """What a choice is among."""
        asked = f" ({self.phrase(node.prompt)})" if node.prompt else ""
        if isinstance(node.options, nodes.ListOf) and not node.count:
            return series(map(self._item, node.options.items), "or") + asked
        if isinstance(enum := self.meaning(node.options), Enum) and not node.count:
            return self.names.noun(enum) + asked
        count = self.listed(node.count) if node.count else "one"
        return f"{count} from {self.listed(node.options)}{asked}"

    def _name(self, node: nodes.Name) -> str:
        meaning, term = self.meaning(node), self.term(node)
        if isinstance(meaning, Option) and meaning.type in (types.INT, types.NUMBER, types.DICE):
            return f"{term} ({self.names.setting(meaning)})"
        if isinstance(meaning, Enum):
            return f"the {term} list"
        if isinstance(meaning, Declared):
            return term
        return self._spoken.get(node.text) or self.local(node, self.type_of(node))

    def local(self, name: nodes.Name, of: types.Type) -> str:
        """A parameter or a local, with an article if its name is likely to be a noun."""
        is_noun = of is not types.BOOL and name.text.partition("_")[0] not in NOT_NOUNS
        return "the " * (is_noun or name.text == "result") + tag("var", words(name.text))

    def _attribute(self, node: nodes.Attribute) -> str:
        if isinstance(node.owner, nodes.Name) and isinstance(self.meaning(node.owner), Enum):
            return self.term(node.name)
        part = self.term(node.name)
        return self.owned(node.owner, part if self.meaning(node) else PARTS.get(part, part))

    def _index(self, node: nodes.Index) -> str:
        owner, key = self.type_of(node.owner), self.operand(node.key)
        if isinstance(types.present(owner), types.EntityType):
            meaning = self.meaning(node.key)
            is_label = isinstance(meaning, Declared) and not isinstance(meaning, Field | Option)
            return self.owned(node.owner, key if is_label else f"score in {key}")
        if not isinstance(self.type_of(node.key), Enum) and isinstance(owner, types.ListOf):
            place = {"1": "the first", "2": "the second", "−1": "the last"}.get(key, f"item {key}")
            return f"{place} of {self.operand(node.owner)}"
        return f"{self.operand(node.owner)} for {key}"

    def _new(self, node: nodes.New) -> str:
        given = series(
            f"{self.listed(a.value)} as {self.term(a.name)}"
            + (f" for {self.term(a.key)}" if a.key else "")
            for a in node.arguments
            if a.name
        )
        return f"a new {self.term(node.name)}" + (f" (with {given})" if given else "")

    def _arithmetic(self, node: nodes.Arithmetic) -> str:
        is_sum = node.operators[0] in "+-"
        is_list = isinstance(self.type_of(node), types.ListOf)
        signs = {"+": "together with", "-": "without"} if is_list else _SIGNS
        if isinstance(self.type_of(node), Enum) and len(node.terms) == 2:
            label, count = map(self.operand, node.terms)
            steps = "one step" if count == "1" else f"{count} steps"
            return f"{steps} {'above' if node.operators[0] == '+' else 'below'} {label}"
        parts = []
        for sign, term in zip(("", *node.operators), node.terms, strict=True):
            is_product = isinstance(term, nodes.Arithmetic) and term.operators[0] not in "+-"
            is_single = isinstance(term, nodes.ListOf) and len(term.items) == 1
            if isinstance(term, nodes.ListOf) and is_single:
                term = term.items[0]
            shown = self.phrase(term) if is_sum and is_product else self.operand(term)
            parts.append(f"{signs.get(sign, '')} {shown}")
        return " ".join(parts).strip()

    def _conditional(self, node: nodes.Expression) -> str:
        cases = []
        while isinstance(node, nodes.Conditional):
            cases.append(f"{self.listed(node.then)} if {self.test(node.condition)}")
            node = node.otherwise
        return f"{', else '.join(cases)}, and otherwise {self.phrase(node)}"

    def _dice(self, node: nodes.DiceTerm | nodes.DiceGroup | nodes.DiceModified) -> str:
        if isinstance(node, nodes.DiceGroup):
            dice = series(map(self.operand, node.members))
            kept = [(m.kind, m.amount.span.text if m.amount else "1") for m in node.modifiers]
            if kept in ([("keep_highest", "1")], [("keep_lowest", "1")]):
                return f"the {kept[0][0].removeprefix('keep_')} roll among {dice}"
            dice = f"a group of {dice}"
        elif isinstance(node, nodes.DiceModified):
            dice = self.operand(node.dice)
        else:
            faces, count = node.faces, self.operand(node.count) if node.count else ""
            is_plain = isinstance(faces, str | nodes.Number)
            sides = faces if isinstance(faces, str) else self.operand(faces)
            if isinstance(faces, nodes.ListOf):
                dice = f"{count or 1} {'die' if count in ('', '1') else 'dice'} marked {sides}"
            elif not is_plain:
                dice = f"{count or 1} {'die' if count in ('', '1') else 'dice'} of {sides} sides"
            elif node.count and not isinstance(node.count, nodes.Number):
                dice = f"as many d{sides} as {count}"
            else:
                dice = f"{count}d{sides}"
        changes = [
            dice_modifier(m.kind, m.comparison, self.operand(m.amount) if m.amount else None)
            for m in node.modifiers
        ]
        return f"{dice} ({', then '.join(changes)})" if changes else dice

    def callee(self, node: nodes.Call) -> Declared | None:
        meaning = self.meaning(node.callee)
        return meaning if isinstance(meaning, Routine | Enum | Record | Ability) else None

    def given(self, callee: Declared | None, arguments: Sequence[nodes.Argument]) -> str:
        """What is passed to a rule, to follow its name."""
        parameters = getattr(callee, "parameters", [])
        if isinstance(callee, Ability) and callee.routine:
            parameters = callee.routine.parameters[1:]
        parts = []
        for position, argument in enumerate(arguments):
            name = argument.name.text if argument.name else parameters[position].name
            value, role = self.listed(argument.value), words(name)
            last = argument.value.name if isinstance(argument.value, nodes.Attribute) else None
            if is_name(last or argument.value, name):
                parts.append(value)
            elif isinstance(argument.value, nodes.Constant) and argument.value.value is True:
                parts.append(role)
            else:
                parts.append(f"{value} as {role}")
        return " " + tag("span", f"(with {series(parts)})", "given") if parts else ""

    def use(self, node: nodes.Call) -> str:
        """A rule's name, and what it is applied to."""
        callee = self.callee(node)
        assert callee
        name = self.names.link(callee)
        if isinstance(node.callee, nodes.Attribute):
            name = self.owned(node.callee.owner, name)
        if len(node.arguments) == 1 and not node.arguments[0].name:
            joint = "" if callee.name.endswith(("_of", "_for", "_with", "_as")) else " for"
            return f"{name}{joint} {self.listed(node.arguments[0].value)}"
        return name + self.given(callee, node.arguments)

    def _call(self, node: nodes.Call) -> str:
        callee = self.callee(node)
        if isinstance(callee, Record):
            return self.names.noun(callee) + self.given(callee, node.arguments)
        if callee:
            is_noun = len(node.arguments) == 1 and self.type_of(node) is not types.BOOL
            is_played = callee.word not in ("function", "table", "bands") or not is_noun
            return f"the {'result of ' if is_played else ''}{self.use(node)}"
        name, values = node.callee.span.text, [argument.value for argument in node.arguments]
        if name in ("any", "every"):
            return f"whether {self.test(node)}"
        if name in ("min", "max") and len(values) > 1:
            word = ("low" if name == "min" else "high") + ("er" if len(values) == 2 else "est")
            return f"the {word} of {series(map(self._item, values))}"
        if name == "count" and isinstance(values[0], nodes.Where):
            return f"the number of {self.phrase(values[0]).removeprefix('those of ')}"
        if name not in BUILT_INS:
            return f"the {words(name)} of {series(map(self._item, values))}"
        wording = BUILT_INS[name]
        is_followed = not wording.endswith("{0}")
        if name in ("floor", "ceil", "round"):
            return wording.format(self.listed(values[0]))
        return wording.format(*map(self.operand if is_followed else self.listed, values))
