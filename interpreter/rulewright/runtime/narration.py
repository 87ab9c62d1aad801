"""Puts one note into words, and into the JSON data of its event."""

from collections.abc import Container, Sequence
from typing import Any, Literal, NamedTuple, assert_never

from rulewright.checker.checked import Constant
from rulewright.checker.program import Enum, Parameter, Period, Record
from rulewright.checker.types import ANYONE, ListOf, Type, present
from rulewright.ir import notes
from rulewright.languages import Language, Message
from rulewright.values.display import owned, show
from rulewright.values.export import as_json, exported
from rulewright.values.state import Row, Value


class Narration(NamedTuple):
    text: str
    data: dict[str, Any]


def narrated(
    note: notes.Happening, state: Sequence[Row], withheld: Container[int], language: Language
) -> Narration:
    """`withheld` has the places of the arguments that are secret from the reader."""

    def json(of: Type, value: Value) -> object:
        return as_json(exported(state, of, value))

    def name(entity: int | None) -> str | None:
        return show(state, ANYONE, entity) if entity else None

    def words(of: Type, value: Value) -> str:
        return show(state, of, value, language)

    def told(text: str, /, **data: object) -> Narration:
        return Narration(text, data)

    def given(parameters: list[Parameter], values: Sequence[Value]) -> Narration:
        """The text leaves out plain defaults, and names the arguments that replace one."""
        texts, data = [], {}
        for place, (parameter, value) in enumerate(zip(parameters, values, strict=True)):
            default = parameter.default
            prefix = f"{language.name(parameter)} = " if default else ""
            if place in withheld:
                texts.append(f"{prefix}?")
                continue
            data[parameter.name] = json(parameter.type, value)
            if not (isinstance(default, Constant) and default.value == value):
                texts.append(prefix + words(parameter.type, value))
        return Narration(", ".join(texts), data)

    match note:
        case notes.Action(action):
            text, arguments = given(action.parameters, note.arguments)
            return told(f"{language.name(action)}({text})", action=action.name, arguments=arguments)
        case notes.Roll(throw, bonus):
            extra = f" {'+' if bonus > 0 else '-'} {abs(bonus)}" if bonus else ""
            data = throw.to_json()
            data.update(notation=data["notation"] + extra, total=data["total"] + bonus)
            comment = f"  # {throw.comment}" if throw.comment else ""
            dice, outcome = throw.explain(language), throw.outcome(bonus, language)
            return Narration(f"{dice}{extra} = {outcome}{comment}", data)
        case notes.Lookup(kind, table, total, value):
            found = words(table.returns, value)
            if kind == "band" and isinstance(table.returns, Enum):
                label = language.label_or_none(table.returns.labels[value])
                found += f": {label}" if label and not language.code else ""
                text = language.say("{total} is {band}", total=total, band=found)
                return told(text, bands=table.name, total=total, value=value, label=label)
            text = language.say(
                "{total} on {table} is {value}", total=total, table=table, value=found
            )
            return told(text, table=table.name, total=total, value=json(table.returns, value))
        case notes.Effect(kind, owner, ability):
            subject: object = ability
            if owner and ability.word != "rule":
                subject = Message("{who}'s {field}", who=words(ANYONE, owner), field=ability)
            text, label = _effect(kind, subject, language), language.label_or_none(ability)
            return told(text, entity=name(owner), ability=ability.name, label=label)
        case notes.Undone(reason):
            reason = language.text(reason)
            return told(language.say("that is undone: {reason}", reason=reason), reason=reason)
        case notes.Change(entity, field, old, new):
            whose, of = owned(state, field, entity if entity < len(state) else 0), field.type
            text = language.say(
                "{field}: {old} -> {new}", field=whose, old=words(of, old), new=words(of, new)
            )
            # A record is shown by its name, which would hide what has changed in it.
            if words(of, old) == words(of, new) and (part := _changed_part(of, old, new, language)):
                path, inner, *ends = part
                before, after = (words(inner, value) for value in ends)
                whole = language.text(whose)
                text = language.say(
                    "{field}: {old} -> {new}", field=whole + path, old=before, new=after
                )
            values = {"old": json(of, old), "value": json(of, new)}
            return told(text, entity=name(entity), field=field.name, **values)
        case notes.Amend(entity, ability):
            text, arguments = given(ability.parameters, note.arguments)
            who, held = words(ANYONE, entity), f"{language.name(ability)}({text})"
            text = language.say("{who} now has {ability}", who=who, ability=held)
            return told(text, entity=name(entity), ability=ability.name, arguments=arguments)
        case notes.Grant(entity, ability):
            text, arguments = given(ability.parameters, note.arguments)
            gained = language.name(ability) + (f"({text})" if text else "")
            text = language.say("{who} gains {ability}", who=words(ANYONE, entity), ability=gained)
            return told(text, entity=name(entity), ability=ability.name, arguments=arguments)
        case notes.Revoke(entity, lost):
            who = words(ANYONE, entity)
            text = language.say("{who} loses {ability}", who=who, ability=language.named(lost))
            return told(text, entity=name(entity), ability=lost)
        case notes.Time(kind, period, whom):
            text = _time(kind == "start", period, words(ANYONE, whom) if whom else None, language)
            return told(text, period=period.name, entity=name(whom))
        case notes.Cast(kind, entity):
            who = words(ANYONE, entity)
            if kind == "join":
                return told(language.say("{who} joins", who=who), entity=name(entity))
            return told(language.say("{who} leaves", who=who), entity=name(entity))
        case notes.Cards(kind, deck, card):
            if kind == "shuffle":
                return told(language.say("{deck} is shuffled", deck=deck), deck=deck.name)
            holes = {"card": words(deck.card_type, card), "deck": deck}
            if kind == "draw":
                text = language.say("{card} is drawn from {deck}", **holes)
            else:
                text = language.say("{card} is discarded to {deck}", **holes)
            return told(text, deck=deck.name, card=json(deck.card_type, card))
        case notes.Say(text):
            return told(language.text(text))
        case notes.Advice(text):
            text = language.text(text)
            return told(language.say("advice: {advice}", advice=text), message=text)
        case notes.Answer(chooser, prompt, of, value):
            prompt = language.text(prompt)
            holes = {"who": words(ANYONE, chooser), "prompt": prompt, "answer": words(of, value)}
            text = language.say('{who} answers "{prompt}" with {answer}', **holes)
            return told(
                text, who=show(state, ANYONE, chooser), prompt=prompt, value=json(of, value)
            )
        case _:
            assert_never(note)


def _effect(kind: Literal["ability", "cancel", "redo"], ability: object, language: Language) -> str:
    match kind:
        case "ability":
            return language.say("{ability} takes effect", ability=ability)
        case "cancel":
            return language.say("{ability} cancels the action", ability=ability)
        case "redo":
            return language.say("{ability} has the action done again", ability=ability)
        case _:
            assert_never(kind)


def _time(is_start: bool, period: Period, who: str | None, language: Language) -> str:
    if who and is_start:
        return language.say("{who}'s {period} starts", who=who, period=period)
    if who:
        return language.say("{who}'s {period} ends", who=who, period=period)
    if is_start:
        return language.say("the {period} starts", period=period)
    return language.say("the {period} ends", period=period)


def _changed_part(
    of: Type, old: Value, new: Value, language: Language
) -> tuple[str, Type, Value, Value] | None:
    """The way to the one part that differs, its type, and what it was and is."""
    of = present(of)
    if old is None or new is None:
        return None
    if isinstance(of, Record):
        steps = [(f".{language.name(part)}", part.type) for part in of.parameters]
    elif isinstance(of, ListOf) and len(old) == len(new):
        steps = [(f"[{place}]", of.item) for place in range(1, len(old) + 1)]
    else:
        return None
    differing = [each for each in zip(steps, old, new, strict=True) if each[1] != each[2]]
    if len(differing) != 1:
        return None
    (step, inner), old, new = differing[0]
    path, inner, old, new = _changed_part(inner, old, new, language) or ("", inner, old, new)
    return step + path, inner, old, new
