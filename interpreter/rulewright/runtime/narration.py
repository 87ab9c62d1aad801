"""Puts one note into words, and into the JSON data of its event."""

from collections.abc import Container, Sequence
from typing import Any, NamedTuple, assert_never

from rulewright.checker.checked import Constant
from rulewright.checker.program import Enum, Parameter
from rulewright.checker.types import ANYONE, Type
from rulewright.ir import notes
from rulewright.values.display import owned, show
from rulewright.values.export import as_json, exported
from rulewright.values.state import Row, Value

_VERBS = {
    "ability": "takes effect",
    "cancel": "cancels the action",
    "redo": "has the action done again",
    "start": "starts",
    "end": "ends",
    "join": "joins",
    "leave": "leaves",
    "draw": "is drawn from",
    "discard": "is discarded to",
}


class Narration(NamedTuple):
    text: str
    data: dict[str, Any]


def narrated(note: notes.Happening, state: Sequence[Row], withheld: Container[int]) -> Narration:
    """`withheld` has the places of the arguments that are secret from the reader."""

    def json(of: Type, value: Value) -> object:
        return as_json(exported(state, of, value))

    def name(entity: int | None) -> str | None:
        return show(state, ANYONE, entity) if entity else None

    def told(text: str, /, **data: object) -> Narration:
        return Narration(text, data)

    def given(parameters: list[Parameter], values: Sequence[Value]) -> Narration:
        """The text leaves out plain defaults, and names the arguments that replace one."""
        texts, data = [], {}
        for place, (parameter, value) in enumerate(zip(parameters, values, strict=True)):
            default = parameter.default
            prefix = f"{parameter.name} = " if default else ""
            if place in withheld:
                texts.append(f"{prefix}?")
                continue
            data[parameter.name] = json(parameter.type, value)
            if not (isinstance(default, Constant) and default.value == value):
                texts.append(prefix + show(state, parameter.type, value))
        return Narration(", ".join(texts), data)

    match note:
        case notes.Action(action):
            text, arguments = given(action.parameters, note.arguments)
            return told(f"{action}({text})", action=action.name, arguments=arguments)
        case notes.Roll(throw, bonus):
            extra = f" {'+' if bonus > 0 else '-'} {abs(bonus)}" if bonus else ""
            data = throw.to_json()
            data.update(notation=data["notation"] + extra, total=throw.total + bonus)
            comment = f"  # {throw.comment}" if throw.comment else ""
            return Narration(f"{throw.explain()}{extra} = {throw.total + bonus}{comment}", data)
        case notes.Lookup(kind, table, total, value):
            if kind == "band" and isinstance(table.returns, Enum):
                label = table.returns.labels[value].label
                text = f"{total} is {value}" + (f": {label}" if label else "")
                return told(text, bands=table.name, total=total, value=value, label=label)
            text = f"{total} on {table} is {show(state, table.returns, value)}"
            return told(text, table=table.name, total=total, value=json(table.returns, value))
        case notes.Effect(kind, owner, ability):
            whose = f"{name(owner)}'s " if owner and ability.word != "rule" else ""
            text = f"{whose}{ability} {_VERBS[kind]}"
            return told(text, entity=name(owner), ability=ability.name, label=ability.label)
        case notes.Undone(reason):
            return told(f"that is undone: {reason}", reason=reason)
        case notes.Change(entity, field, old, new):
            whose, of = owned(state, field, entity if entity < len(state) else 0), field.type
            text = f"{whose}: {show(state, of, old)} -> {show(state, of, new)}"
            values = {"old": json(of, old), "value": json(of, new)}
            return told(text, entity=name(entity), field=field.name, **values)
        case notes.Grant(entity, ability):
            text, arguments = given(ability.parameters, note.arguments)
            text = f"{name(entity)} gains {ability}" + (f"({text})" if text else "")
            return told(text, entity=name(entity), ability=ability.name, arguments=arguments)
        case notes.Revoke(entity, lost):
            return told(f"{name(entity)} loses {lost}", entity=name(entity), ability=lost)
        case notes.Time(kind, period, who):
            whose = f"{name(who)}'s" if who else "the"
            return told(f"{whose} {period} {_VERBS[kind]}", period=period.name, entity=name(who))
        case notes.Cast(kind, entity):
            return told(f"{name(entity)} {_VERBS[kind]}", entity=name(entity))
        case notes.Cards(kind, deck, card):
            if kind == "shuffle":
                return told(f"{deck} is shuffled", deck=deck.name)
            text = f"{show(state, deck.card_type, card)} {_VERBS[kind]} {deck}"
            return told(text, deck=deck.name, card=json(deck.card_type, card))
        case notes.Say(text):
            return told(text)
        case notes.Advice(text):
            return told(f"advice: {text}", message=text)
        case notes.Answer(who, prompt, of, value):
            chooser = show(state, ANYONE, who)
            text = f'{chooser} answers "{prompt}" with {show(state, of, value)}'
            return told(text, who=chooser, prompt=prompt, value=json(of, value))
        case _:
            assert_never(note)
