"""The lines for events that need nothing but themselves: changes, cards, time and speech."""

from collections import Counter
from collections.abc import Container, Sequence

from rulewright.account.lines import Change, Line, LineKind, Named
from rulewright.account.rolls import plain, thrown
from rulewright.checker.types import ANYONE, ListOf, takes_entity
from rulewright.ir import notes
from rulewright.languages import Language
from rulewright.runtime.narration import narrated
from rulewright.values.display import show
from rulewright.values.export import json_form
from rulewright.values.state import Row, Value

_KINDS: dict[str, LineKind] = {
    "ability": "move",
    "cancel": "move",
    "redo": "move",
    "band": "result",
    "table": "result",
    "say": "say",
    "advice": "warning",
    "undone": "warning",
    "start": "time",
    "end": "time",
    "join": "cast",
    "leave": "cast",
    "draw": "cards",
    "discard": "cards",
    "shuffle": "cards",
}


def named_entity(state: Sequence[Row], entity: int | None, language: Language) -> Named | None:
    if not entity:
        return None
    return Named(show(state, ANYONE, entity), show(state, ANYONE, entity, language))


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def line_for(
    note: notes.Happening, state: Sequence[Row], withheld: Container[int], language: Language
) -> Line:
    if isinstance(note, notes.Roll):
        dice = thrown(language, note, None, None)
        text = dice.label and language.say("{what}: {news}", what=dice.label, news=dice.text)
        return Line("roll", text or dice.text, dice=dice)
    if isinstance(note, notes.Action):
        move = Named(note.action.name, language.label(note.action))
        given = enumerate(zip(note.action.parameters, note.arguments, strict=True))
        details = ", ".join(
            "?" if place in withheld else show(state, parameter.type, value, language)
            for place, (parameter, value) in given
            if takes_entity(parameter.type)
        )
        text = details and language.say("{move} ({details})", move=move.label, details=details)
        return Line("move", sentence(text or move.label), move=move)
    entity = note.owner if isinstance(note, notes.Effect) else getattr(note, "entity", None)
    who = named_entity(state, entity, language)
    if isinstance(note, notes.Change):
        field = note.field
        old, new = (json_form(state, field.type, plain(v)) for v in (note.old, note.new))
        change = Change("change", Named(field.name, language.label(field)), old, new)
        text = _change(note, state, language)
        text = language.say("{what}: {news}", what=who.label, news=text) if who else sentence(text)
        return Line("change", text, who=who, changes=(change,))
    text = narrated(note, state, withheld, language).text
    if isinstance(note, notes.Revoke):
        change = Change("revoke", Named(note.ability, language.named(note.ability)))
    elif isinstance(note, notes.Grant):
        what = Named(note.ability.name, language.label(note.ability))
        change = Change("amend" if isinstance(note, notes.Amend) else "grant", what)
    else:
        kind = _KINDS.get(note.kind, "say")
        return Line(kind, text if kind == "say" or who else sentence(text), who=who)
    return Line("change", text, who=who, changes=(change,))


def _change(note: notes.Change, state: Sequence[Row], language: Language) -> str:
    field, old, new = note.field, note.old, note.new
    if not isinstance(of := field.type, ListOf):
        before, after = (show(state, of, value, language) for value in (old, new))
        if old is None:
            return language.say("{field} → {items}", field=field, items=after)
        return language.say("{field} {old} → {new}", field=field, old=before, new=after)

    def listed(items: Sequence[Value] | Counter[Value]) -> str:
        each = items.elements() if isinstance(items, Counter) else items
        return ", ".join(show(state, of.item, item, language) for item in each)

    held, kept = Counter[Value](old), Counter[Value](new)
    lost, gained = held - kept, kept - held
    if lost and gained:
        holes = {"old": listed(lost), "new": listed(gained)}
        return language.say("{field} {old} → {new}", field=field, **holes)
    if lost:
        return language.say("{field} - {items}", field=field, items=listed(lost))
    if gained:
        return language.say("{field} + {items}", field=field, items=listed(gained))
    return language.say("{field} → {items}", field=field, items=listed(new))
