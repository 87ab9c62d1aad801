"""Operations on decks."""

from functools import lru_cache

from rulewright.checker.types import NOTHING
from rulewright.errors import Refused
from rulewright.ir.host import Host
from rulewright.ir.layout import DeckSlots
from rulewright.ir.signatures import Part, operation
from rulewright.ir.types import DATA, LIST, T
from rulewright.languages import Message
from rulewright.values.display import shown
from rulewright.values.state import State, Value, store

Cards = tuple[Value, ...]


@operation([LIST, LIST], LIST, host=True)
def in_deck_order(host: Host, cards: Cards, whole: Cards) -> Cards:
    host.charge(len(whole))
    return tuple(sorted(cards, key=_places(whole).__getitem__))


@lru_cache(8)
def _places(whole: Cards) -> dict[Value, int]:
    return {card: place for place, card in enumerate(whole)}


@operation([DATA, LIST], NOTHING, host=True, writes=Part.DECKS)
def reshuffle(state: State, host: Host, slots: DeckSlots, whole: Cards) -> None:
    table = state[0]
    store(
        state, 0, slots.pile, in_deck_order(host, table[slots.pile] + table[slots.discards], whole)
    )
    store(state, 0, slots.discards, ())


@operation([DATA, LIST, T], NOTHING, host=True, writes=Part.DECKS)
def take_card(state: State, host: Host, slots: DeckSlots, whole: Cards, card: Value) -> None:
    pile = state[0][slots.pile]
    host.charge(len(pile) // 4)
    place = pile.index(card)
    store(state, 0, slots.pile, pile[:place] + pile[place + 1 :])
    if slots.deck.discards_itself:
        discard(state, host, slots, whole, card)


@operation([DATA, LIST, T], NOTHING, host=True, reads=Part.CAST, writes=Part.DECKS, refuses=True)
def discard(state: State, host: Host, slots: DeckSlots, whole: Cards, card: Value) -> None:
    pile, discards = state[0][slots.pile], state[0][slots.discards]
    if pile.count(card) + discards.count(card) < whole.count(card):
        store(state, 0, slots.discards, in_deck_order(host, (*discards, card), whole))
    elif not (slots.deck.discards_itself and card in discards):
        holes = {"card": shown(state, slots.deck.card_type, card), "deck": slots.deck}
        raise Refused(
            Message("{card} was not drawn from {deck}, so it cannot be discarded there", **holes)
        )
