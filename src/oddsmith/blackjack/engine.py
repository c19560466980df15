"""A round of blackjack on the game protocol. This file orders events; `tables` holds the rules.

The shoe is a count of each rank, so it has no order to leak. The hole card is the only secret.
"""

from typing import Any, NamedTuple

import numpy as np

from oddsmith.blackjack.decks import MAX_RANKS
from oddsmith.blackjack.rules import MAX_HANDS, MAX_SEATS
from oddsmith.blackjack.tables import (
    BEFORE_PEEK,
    DEALER_NATURAL,
    DOUBLE,
    DRAWS,
    EMPTY,
    HIT,
    INSURE,
    INSURING,
    NATURAL,
    SPLIT,
    SURRENDER,
    TWENTY_ONE,
    UNSPLIT,
    after_the_deal,
    insurance_value,
)
from oddsmith.core.compiling.intrinsics import copy_into, rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import CHANCE, NOBODY, Array, State
from oddsmith.core.rng import Stream, below

# What comes next. The first four wait for a card.
DEAL, DRAW, LAST_DRAW, DEALER_DRAW, OFFER, PLAY, OVER = range(7)
NO_CARD = END = 255
BRANCHES = MAX_SEATS * MAX_HANDS
OUT_OF_CARDS = "A round used up the whole shoe. Use more decks, fewer seats or fewer splits (SP2)."

CARD = np.dtype([("rank", "u2"), ("place", "u2")], align=True)  # its place among that rank
STATE = np.dtype(
    [
        ("left", "i2", MAX_RANKS),  # cards in the shoe, by rank
        ("left_at_start", "i2", MAX_RANKS),  # the same when this round began
        ("remaining", "i4"),  # the sum of `left`
        ("before_cut", "i4"),  # cards that may yet be dealt before a shuffle is due
        ("mover", "i1"),
        ("phase", "u1"),
        ("dealt", "u1"),  # cards of the opening deal so far
        ("turn", "u1"),  # the branch being dealt or played
        ("context", "u1"),  # of that branch
        ("opened", "u1"),  # branches opened by splits
        ("live", "u1"),  # whether the dealer has a hand to beat
        ("up", "u1"),
        ("up_column", "u1"),
        ("hole", "u1"),  # NO_CARD unless one lies face down
        ("dealer", "u2"),  # the dealer's hand, without a face-down card
        ("held", "u1", MAX_RANKS),  # the cards of the hand in play, by rank
        ("hand", "u2", BRANCHES),
        ("first", "u1", BRANCHES),
        ("second", "u1", BRANCHES),  # NO_CARD while a split hand waits for it
        ("doubled", "u1", BRANCHES),
        ("owner", "u1", BRANCHES),
        ("after", "u1", BRANCHES),  # the branch played next, or END
        ("hands", "u1", MAX_SEATS),
        ("insured", "u1", MAX_SEATS),
    ],
    align=True,
)


@compiled
class BlackjackEngine(NamedTuple):
    seats: int
    removal: int  # 1, or 0 for an infinite deck
    cut: int
    hole_cards: int  # 1, or 0 where none is dealt
    offers: int  # mask of the up columns that bring insurance, early surrender or a peek
    full: Array  # [MAX_RANKS] the shoe after a shuffle
    cards: Array  # [card of the full shoe] CARD
    column: Array  # [rank]; this and the rest are described in `Tables`
    add: Array
    legal_at: Array
    index_at: Array
    after_split: Array
    gave_up: Array
    peeks: Array
    dealer: Array
    pay: Array

    def start(self, state: State) -> None:
        if state.before_cut <= 0:
            copy_into(state.left, self.full)
            state.remaining, state.before_cut = len(self.cards), self.cut
        copy_into(state.left_at_start, state.left)
        state.mover, state.phase, state.hole = CHANCE, DEAL, NO_CARD
        state.dealt = state.opened = state.live = 0

    def mover(self, state: State) -> int:
        return signed(state.mover)

    def legal(self, state: State) -> int:
        return signed(self.legal_at[state.context, state.hand[state.turn], state.up_column])

    def table_index(self, state: State) -> int:
        return self.index_at[state.context, state.hand[state.turn], state.up_column]

    def unseen(self, state: State, rank: int) -> int:
        """Cards of a rank that no seat has seen: those in the shoe, and the hole card if it is one."""
        return state.left[rank] + (state.hole == rank) * self.removal

    def sample(self, state: State, rng: Stream) -> int:
        if rarely(state.remaining == 0):
            raise InputError(OUT_OF_CARDS)
        while True:  # pick from the full shoe until the card is one that is still there
            card = self.cards[unsigned(below(rng, len(self.cards)))]
            if not rarely(card["place"] >= state.left[card["rank"]]):
                return card["rank"]

    def resolve(self, state: State, rank: int) -> None:
        _take(self, state, rank)
        if state.phase == DEAL:
            _deal_next(self, state, rank)
        elif state.phase == DEALER_DRAW:
            _dealer_draw(self, state, rank)
        else:
            _draw(self, state, rank)

    def advance(self, state: State, rng: Stream) -> None:
        shoe = _Shoe(rng)
        if state.phase == DEAL and state.dealt == 0 and self.seats == 1:  # with these known, `_deal` has no branch
            _deal(self, state, 1, 0, shoe.next_card(self, state))
            _deal(self, state, 1, 1, shoe.next_card(self, state))
            _deal(self, state, 1, 2, shoe.next_card(self, state))
            if self.hole_cards:
                _deal(self, state, 1, 3, shoe.next_card(self, state))
            _offer(self, state, INSURING, 0)
        self.deal_from(state, shoe)

    def deal_from(self, state: State, source: Any) -> None:
        """Resolve `source.next_card` until no card is wanted. A loop for each phase is easier to predict than one."""
        while rarely(state.phase == DEAL):
            _deal_next(self, state, source.next_card(self, state))
        while state.phase < DEALER_DRAW:
            _draw(self, state, source.next_card(self, state))
        while state.phase == DEALER_DRAW:
            _dealer_draw(self, state, source.next_card(self, state))

    def apply(self, state: State, action: int) -> None:
        turn = state.turn
        if action == SURRENDER:
            state.hand[turn] = self.gave_up[state.up_column]
        if state.phase == OFFER:
            state.insured[turn] |= action == INSURE
            _offer(self, state, state.context, turn + 1)
        elif action == HIT:
            state.mover, state.phase = CHANCE, DRAW
        elif action == DOUBLE:
            state.doubled[turn] = 1
            state.mover, state.phase = CHANCE, LAST_DRAW
        elif action == SPLIT:
            _split(self, state)
        else:
            _next_hand(self, state, _finish_hand(state))

    def redraw(self, state: State, rng: Stream) -> None:
        if state.hole == NO_CARD:
            return
        state.left[state.hole] += self.removal
        state.remaining += self.removal
        peeked = state.phase != OFFER and self.peeks[state.up_column]
        while True:
            state.hole = self.sample(state, rng)
            if not (peeked and self.add[state.dealer, state.hole] == NATURAL):
                break
        state.left[state.hole] -= self.removal
        state.remaining -= self.removal

    def branch(self, state: State) -> int:
        return state.turn

    def branches(self, state: State) -> int:
        return state.opened

    def branch_payoff(self, state: State, branch: int) -> float:
        result = self.dealer[state.dealer]
        won = _pay(self, state, branch, result)
        if branch < self.seats and state.insured[branch]:
            won += insurance_value(1.0 * (result == DEALER_NATURAL))
        return won

    def payoff(self, state: State, seat: int) -> float:
        won = self.branch_payoff(state, seat)
        for branch in range(self.seats, self.seats + state.opened):
            if state.owner[branch] == seat:
                won += self.branch_payoff(state, branch)
        return won


@compiled
class _Shoe(NamedTuple):
    rng: Stream

    def next_card(self, engine: BlackjackEngine, state: State) -> int:
        rank = engine.sample(state, self.rng)
        _take(engine, state, rank)
        return rank


@kernel
def _dealer_draw(game: BlackjackEngine, state: State, rank: int) -> None:
    state.dealer = game.add[state.dealer, rank]
    if not state.live or game.dealer[state.dealer] != DRAWS:
        state.mover, state.phase = NOBODY, OVER


@kernel
def _pay(game: BlackjackEngine, state: State, branch: int, result: int) -> float:
    return game.pay[np.uint8(branch >= game.seats), state.doubled[branch], state.hand[branch], result]


@kernel
def _take(game: BlackjackEngine, state: State, rank: int) -> None:
    if not game.removal:
        return
    state.left[rank] -= 1
    state.remaining -= 1
    state.before_cut -= 1
    if rarely(state.remaining == 0):  # go on with the discards, and shuffle after the round
        for other in range(MAX_RANKS):
            state.left[other] = game.full[other] - state.left_at_start[other]
            state.left_at_start[other] = game.full[other]
            state.remaining += state.left[other]


@kernel
def _deal_next(game: BlackjackEngine, state: State, rank: int) -> None:
    _deal(game, state, game.seats, state.dealt, rank)
    if state.dealt > 2 * game.seats + game.hole_cards:
        _offer(game, state, INSURING, 0)


@kernel
def _deal(game: BlackjackEngine, state: State, seats: int, at: int, rank: int) -> None:
    """One card to each seat, the up card, a second to each seat, then the hole card."""
    state.dealt = at + 1
    if at < seats:
        _open_hand(game, state, at, at, rank, at + 1 if at + 1 < seats else END)
        state.hands[at], state.insured[at] = 1, 0
    elif at == seats:
        state.up, state.up_column, state.dealer = rank, game.column[rank], game.add[EMPTY, rank]
    elif at <= 2 * seats:
        seat = np.uint8(at - seats - 1)
        state.second[seat], state.hand[seat] = rank, game.add[state.hand[seat], rank]
    else:
        state.hole = rank


@kernel
def _open_hand(game: BlackjackEngine, state: State, branch: int, seat: int, rank: int, after: int) -> None:
    state.hand[branch], state.first[branch], state.second[branch] = game.add[EMPTY, rank], rank, NO_CARD
    state.doubled[branch], state.owner[branch], state.after[branch] = 0, seat, after


@kernel
def _offer(game: BlackjackEngine, state: State, context: int, first_seat: int) -> None:
    """Insurance round the table, then early surrender, then the peek."""
    if game.offers >> state.up_column & 1:
        for offer in range(context, BEFORE_PEEK + 1):
            for seat in range(first_seat if offer == context else 0, game.seats):
                if game.legal_at[offer, state.hand[seat], state.up_column]:
                    _turn_to(state, seat)
                    state.mover, state.phase, state.context = seat, OFFER, offer
                    return
        if game.peeks[state.up_column] and game.add[state.dealer, state.hole] == NATURAL:
            state.dealer, state.hole, state.mover, state.phase = NATURAL, NO_CARD, NOBODY, OVER
            return
    _next_hand(game, state, 0)


@kernel
def _turn_to(state: State, branch: int) -> None:
    state.turn = branch
    for rank in range(MAX_RANKS):
        state.held[rank] = 0
    state.held[state.first[branch]] += 1
    if state.second[branch] != NO_CARD:
        state.held[state.second[branch]] += 1


@kernel
def _next_hand(game: BlackjackEngine, state: State, first: int) -> None:
    """Go on to the first hand from this one that needs a card or a choice, or else to the dealer."""
    branch = np.uint8(first)
    while branch != END:
        _turn_to(state, branch)  # type: ignore[arg-type]
        if state.second[branch] == NO_CARD:
            state.context = game.after_split[state.first[branch], state.hands[state.owner[branch]]]
            state.mover, state.phase = CHANCE, DRAW
            return
        state.context = UNSPLIT
        if game.legal(state):
            state.mover, state.phase = state.owner[branch], PLAY
            return
        branch = np.uint8(_finish_hand(state))
    if state.hole != NO_CARD:
        state.dealer, state.hole = game.add[state.dealer, state.hole], NO_CARD
    if game.dealer[state.dealer] == DRAWS and (
        state.live or (rarely(not game.hole_cards) and _awaits_natural(game, state))
    ):
        state.mover, state.phase = CHANCE, DEALER_DRAW
    else:
        state.mover, state.phase = NOBODY, OVER


@kernel
def _finish_hand(state: State) -> int:
    state.live |= state.hand[state.turn] >= TWENTY_ONE
    return state.after[state.turn]


@kernel
def _awaits_natural(game: BlackjackEngine, state: State) -> bool:
    """With no hole card, whether some bet still hangs on the dealer's second card."""
    possible = False
    for rank in range(game.add.shape[1]):
        possible |= game.add[state.dealer, rank] == NATURAL
    matters = False
    for branch in range(game.seats + state.opened):
        matters |= _pay(game, state, branch, DEALER_NATURAL) != _pay(game, state, branch, DRAWS)
        matters |= state.insured[state.owner[branch]] != 0
    return possible and matters


@kernel
def _draw(game: BlackjackEngine, state: State, rank: int) -> None:
    turn = state.turn
    state.hand[turn] = after_the_deal(game.add[state.hand[turn], rank])
    state.held[rank] += 1
    if state.second[turn] == NO_CARD:
        state.second[turn] = rank
    if state.phase == DRAW and game.legal(state):
        state.mover, state.phase = state.owner[turn], PLAY
    else:
        _next_hand(game, state, _finish_hand(state))


@kernel
def _split(game: BlackjackEngine, state: State) -> None:
    turn, seat, new = state.turn, state.owner[state.turn], game.seats + state.opened
    state.opened += 1
    state.hands[seat] += 1
    _open_hand(game, state, new, seat, state.second[turn], state.after[turn])
    _open_hand(game, state, turn, seat, state.first[turn], new)
    _turn_to(state, turn)
    state.context = game.after_split[state.first[turn], state.hands[seat]]
    state.mover, state.phase = CHANCE, DRAW
