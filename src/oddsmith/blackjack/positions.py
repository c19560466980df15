"""A state in which a chosen hand is to be played."""

from typing import NamedTuple

from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.game import Blackjack, no_choice_before_last_card
from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.rulebook.choices import BEFORE_PEEK, DECLINE, DOUBLE, HIT, INSURING, SPLIT
from oddsmith.blackjack.rulebook.hands import BLACKJACK, EMPTY, NATURAL
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.blackjack.shoes import without
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import CHANCE, Array, State
from oddsmith.core.rng import Stream


class Stake(NamedTuple):
    """What a hand in a position carries, besides the bet."""

    doubles: int = 0  # so many of its last cards were each drawn to a double
    free: bool = False  # whether it is the free hand of a split


THE_BET_ALONE = Stake()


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


def deal_position(
    game: Blackjack, states: Array, hand: list[int], up: int, rng: Stream, stake: Stake = THE_BET_ALONE
) -> BlackjackRound:
    """Deal these cards from a fresh shoe, past any insurance. The hole card is random, and no peeked natural."""
    state = states[0]
    state["before_cut"] = 0  # so that the round starts with a shuffle
    played = BlackjackRound(game, states)

    left = [rank.copies for rank in game.shoe.ranks]
    cards = [_take(game, left, card) for card in hand]
    up = _take(game, left, up)
    undoubled = len(cards) - stake.doubles
    if stake.free:  # its first card is the one that was split, so the order is kept
        first = cards[0]
        second = _take(game, left, first)
        drawn = cards[1:undoubled]
    else:
        first, second, *drawn = in_an_order_to_deal(game, cards[:undoubled])
    is_first_decision = not drawn and not stake.doubles

    for card in (first, up, second):
        played.resolve(card)
    if game.engine.hole_cards:
        column = game.shoe.columns[up]
        may_surrender_first = is_first_decision and game.tables.legal[BEFORE_PEEK, FIRST_BET, state["hand"][0], column]
        peeked = game.tables.peeks[column] and not may_surrender_first
        possible = _without_naturals(game, left, up) if peeked else left
        played.resolve(_draw_hole_card(game, state, possible, rng))

    # Early surrender is itself the decision for two cards. A longer hand has turned it down.
    declined = (INSURING,) if is_first_decision else (INSURING, BEFORE_PEEK)
    while played.mover == 0 and state["context"] in declined:
        played.act(DECLINE)
    if stake.free:
        _split_and_play_the_free_hand(played)
        played.resolve(drawn.pop(0))
    for card in drawn:
        _draw(played, HIT, card)
    for card in cards[undoubled:]:
        _draw(played, DOUBLE, card)
    if stake != THE_BET_ALONE and played.mover != 0:
        raise InputError("That hand has no choice left under these rules. Check the cards, --doubled and --free.")
    while played.mover == CHANCE:
        played.resolve(game.engine.sample(state, rng))
    return played


def _draw(played: BlackjackRound, action: int, card: int) -> None:
    if played.mover != 0:
        raise InputError(no_choice_before_last_card(played.game))
    played.act(action)
    played.resolve(card)


def _split_and_play_the_free_hand(played: BlackjackRound) -> None:
    """The two hands change places, so that the other has drawn no card that the player did not name."""
    if played.mover == 0 and SPLIT in played.game.legal_actions(played.state):
        played.act(SPLIT)
    if len(played.hands) < 2 or not played.wager_on(1).free:
        card = played.hands[0][0]
        raise InputError(f"No pair of {card} is split with a free bet here. Put the split card first, or drop --free.")
    wagers = played.state["wager"]
    wagers[0], wagers[1] = wagers[1], wagers[0]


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
        if game.tables.hands[hand].total == BLACKJACK:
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
    shown = game.tables.dealer_add[EMPTY, up]
    return [0 if game.tables.dealer_add[shown, rank] == NATURAL else copies for rank, copies in enumerate(left)]


def _draw_hole_card(game: Blackjack, state: State, possible: list[int], rng: Stream) -> int:
    """The engine draws it, from a shoe that for the moment holds only `possible[rank]`."""
    if not any(possible):
        raise InputError("With these cards gone the dealer must have a natural. Check the shoe.")
    in_shoe = state["left"].copy()
    state["left"][: len(possible)] = possible
    hole = game.engine.sample(state, rng)
    state["left"] = in_shoe
    return hole
