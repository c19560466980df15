"""A state in which a chosen hand is to be played."""

from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.shoes import without
from oddsmith.blackjack.tables import BEFORE_PEEK, DECLINE, EMPTY, HIT, INSURING, NATURAL
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import CHANCE, Array
from oddsmith.core.rng import Stream


def parse_position(game: Blackjack, cards: Cards | None, up: str | float | None) -> tuple[list[int], int]:
    if cards is None or up is None:
        raise InputError("A hand and an up card are needed. Give them like --cards 'A 7' --up 9.")
    hand, ups = game.shoe.parse(cards), game.shoe.parse(up)
    if len(ups) != 1:
        raise InputError(f"The dealer shows one card, not {quoted(up)}. Give it like --up 9.")
    if len(hand) < 2:
        raise InputError("A hand needs at least two cards. Give them like --cards 'A 7'.")
    if game.engine.removal:
        without(game.shoe, [*hand, *ups], game.rules.split_by_rank)
    return hand, ups[0]


def deal_position(game: Blackjack, states: Array, hand: list[int], up: int, rng: Stream) -> BlackjackRound:
    """Deal these cards from a fresh shoe, past any insurance. The hole card is random, and no peeked natural."""
    states[0]["before_cut"] = 0
    played, state = BlackjackRound(game, states), states[0]
    left = [rank.copies for rank in game.shoe.ranks]

    def take(card: int) -> int:  # a T may have to be a J
        alike = (at for at, column in enumerate(game.shoe.columns) if column == game.shoe.columns[card] and left[at])
        card = card if left[card] else next(alike)
        left[card] -= game.engine.removal
        return card

    cards, up = [take(card) for card in hand], take(up)
    if len(cards) > 2:  # aces last and small cards first, so that the hand meets no 21 on the way
        cards.sort(key=lambda card: (game.shoe.ranks[card].is_ace, game.shoe.ranks[card].value))
    for card in (cards[0], up, cards[1]):
        played.resolve(card)
    if game.engine.hole_cards:
        add, column = game.tables.add, game.shoe.columns[up]
        early = len(cards) == 2 and game.tables.legal[BEFORE_PEEK, state["hand"][0], column]
        peeked = game.tables.peeks[column] and not early
        possible = [n * (not peeked or add[add[EMPTY, up], rank] != NATURAL) for rank, n in enumerate(left)]
        if not any(possible):
            raise InputError("With these cards gone the dealer must have a natural. Check the shoe.")
        state["left"][: len(left)], in_shoe = possible, state["left"].copy()
        hole = game.engine.sample(state, rng)
        state["left"] = in_shoe
        played.resolve(hole)
    while played.mover == 0 and (state["context"] == INSURING or (state["context"] == BEFORE_PEEK and cards[2:])):
        played.act(DECLINE)
    for card in cards[2:]:
        if played.mover != 0:
            raise InputError("That hand is bust, or would have stood on 21 already. Check the cards.")
        played.act(HIT)
        played.resolve(card)
    while played.mover == CHANCE:
        played.resolve(game.engine.sample(state, rng))
    return played
