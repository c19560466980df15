"""A state in which a chosen hand is to be played."""

from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.shoes import without
from oddsmith.blackjack.tables import BEFORE_PEEK, DECLINE, EMPTY, HIT, INSURING, NATURAL, TWENTY_ONE
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import CHANCE, Array, State
from oddsmith.core.rng import Stream


def parse_position(game: Blackjack, cards: Cards | None, up: str | float | None) -> tuple[list[int], int]:
    """The ranks of a typed hand and up card."""
    if cards is None or up is None:
        raise InputError("A hand and an up card are needed. Give them like --cards 'A 7' --up 9.")
    hand = game.shoe.parse(cards)
    ups = game.shoe.parse(up)
    if len(ups) != 1:
        raise InputError(f"The dealer shows one card, not {quoted(up)}. Give it like --up 9.")
    if len(hand) < 2:
        raise InputError("A hand needs at least two cards. Give them like --cards 'A 7'.")
    if game.engine.removal:
        without(game.shoe, [*hand, *ups], game.rules.split_by_rank)  # refuses cards that the shoe lacks
    return hand, ups[0]


def deal_position(game: Blackjack, states: Array, hand: list[int], up: int, rng: Stream) -> BlackjackRound:
    """Deal these cards from a fresh shoe, past any insurance. The hole card is random, and no peeked natural."""
    state = states[0]
    state["before_cut"] = 0  # so that the round starts with a shuffle
    played = BlackjackRound(game, states)

    left = [rank.copies for rank in game.shoe.ranks]
    cards = [_take(game, left, card) for card in hand]
    up = _take(game, left, up)
    first, second, *hits = in_an_order_to_deal(game, cards)

    for card in (first, up, second):
        played.resolve(card)
    if game.engine.hole_cards:
        column = game.shoe.columns[up]
        may_surrender_first = not hits and game.tables.legal[BEFORE_PEEK, state["hand"][0], column]
        peeked = game.tables.peeks[column] and not may_surrender_first
        possible = _without_naturals(game, left, up) if peeked else left
        played.resolve(_draw_hole_card(game, state, possible, rng))

    # Early surrender is itself the decision for two cards. A longer hand has turned it down.
    declined = (INSURING, BEFORE_PEEK) if hits else (INSURING,)
    while played.mover == 0 and state["context"] in declined:
        played.act(DECLINE)
    for card in hits:
        if played.mover != 0:
            raise InputError("That hand is bust, or would have stood on 21 already. Check the cards.")
        played.act(HIT)
        played.resolve(card)
    while played.mover == CHANCE:
        played.resolve(game.engine.sample(state, rng))
    return played


def in_an_order_to_deal(game: Blackjack, cards: list[int]) -> list[int]:
    """So that the hand meets no 21 on the way, where it would stand. Small cards come first, and most aces last."""
    if len(cards) == 2:
        return cards
    ranks = game.shoe.ranks
    aces = [card for card in cards if ranks[card].is_ace]
    others = sorted((card for card in cards if not ranks[card].is_ace), key=lambda card: ranks[card].value)
    orders = [aces[:early] + others + aces[early:] for early in range(len(aces) + 1)]
    return next((order for order in orders if not _meets_21(game, order[:-1])), orders[0])


def _meets_21(game: Blackjack, cards: list[int]) -> bool:
    hand = EMPTY
    for card in cards:
        hand = game.tables.add[hand, card]
        if hand in (NATURAL, TWENTY_ONE):
            return True
    return False


def _take(game: Blackjack, left: list[int], rank: int) -> int:
    """Take a card from `left[rank]`, or else one of the same value: a T may have to be a J. Returns its rank."""
    if not left[rank]:
        columns = game.shoe.columns
        rank = next(other for other, copies in enumerate(left) if copies and columns[other] == columns[rank])
    left[rank] -= game.engine.removal
    return rank


def _without_naturals(game: Blackjack, left: list[int], up: int) -> list[int]:
    """[rank] the cards that would not give the dealer a natural."""
    shown = game.tables.add[EMPTY, up]
    return [0 if game.tables.add[shown, rank] == NATURAL else copies for rank, copies in enumerate(left)]


def _draw_hole_card(game: Blackjack, state: State, possible: list[int], rng: Stream) -> int:
    """The engine draws it, from a shoe that for the moment holds only `possible[rank]`."""
    if not any(possible):
        raise InputError("With these cards gone the dealer must have a natural. Check the shoe.")
    in_shoe = state["left"].copy()
    state["left"][: len(possible)] = possible
    hole = game.engine.sample(state, rng)
    state["left"] = in_shoe
    return hole
