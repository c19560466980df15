"""A round of blackjack on the game protocol. This file orders events; `rulebook` holds the rules.

A round goes: the deal, the offers of insurance and early surrender, the peek, each hand in turn, and the
dealer's draw. Each step below runs on until a card or a choice is needed, and notes which in `state.phase`.

The shoe is a count of each rank, so it has no order to leak. The hole card is the only secret.
A burnt card is never seen, so it may as well stay in the shoe. It only brings the cut card nearer.

A step is compiled once for each type of number that it is given, so the state's bytes are passed through `signed`.
"""

from typing import NamedTuple, Protocol

import numpy as np

from oddsmith.blackjack.decks import MAX_RANKS
from oddsmith.blackjack.rulebook.choices import BEFORE_PEEK, DOUBLE, HIT, INSURE, INSURING, SPLIT, SURRENDER, UNSPLIT
from oddsmith.blackjack.rulebook.dealer import DEALER_NATURAL, DRAWS
from oddsmith.blackjack.rulebook.hands import EMPTY, MIXED, NATURAL, SPADES, SUITED, SUITINGS, after_the_deal
from oddsmith.blackjack.rulebook.payoffs import insurance_value
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.blackjack.state import DEAL, DEALER_DRAW, DRAW, END, NO_CARD, OFFER, OVER, PLAY, SUITING
from oddsmith.core.compiling.intrinsics import copy_into, rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import CHANCE, NOBODY, AnyEngine, Array, State
from oddsmith.core.rng import Stream, below, uniform

OUT_OF_CARDS = "A round used up the whole shoe. Use more decks, fewer seats or fewer splits (SP2)."

CARD = np.dtype([("rank", "u2"), ("place", "u2")], align=True)  # its place among that rank

# The tables of `Tables` travel as records. Then a look-up needs few registers, and a call from Python few arrays.
CHOICE = np.dtype([("index", "u4"), ("legal", "u1")], align=True)
STAKED_HAND = np.dtype(
    [
        ("live", "u1"),
        ("has_suits", "u1"),  # whether chance has yet to settle them
        ("doubled", "u1"),  # the wager after a double
        ("added", "u1"),  # that of the hand that a split adds
        ("gave_up", "u2"),
        ("suitings", "f8", len(SUITINGS)),
    ],
    align=True,
)
DEALERS_HAND = np.dtype(
    [
        ("result", "u2"),
        ("add", "u2", MAX_RANKS),
        ("stops", "u1", MAX_RANKS),  # [rank] whether that card is the last, so that this need not wait for `add`
    ],
    align=True,
)


class CardSource(Protocol):
    def next_card(self, engine: AnyEngine, state: State) -> int:
        """The rank of the next card. The source takes it out of whatever shoe it came from."""

    def next_suiting(self, engine: AnyEngine, state: State) -> int:
        """That of the run in play."""


@compiled
class BlackjackEngine(NamedTuple):
    seats: int
    removal: int  # 1, or 0 for an infinite deck
    cut: int  # cards dealt before a shuffle is due
    rounds: int  # the most between shuffles, or 0 for no limit
    hole_cards: int  # 1, or 0 where none is dealt
    offers: int  # mask of the up columns that bring insurance, early surrender or a peek
    full: Array  # [MAX_RANKS] the shoe after a shuffle
    cards: Array  # [card of the full shoe] CARD
    column: Array  # [rank] its column in a chart
    # The rest is described in `Tables`.
    add: Array  # [hand, rank]
    staked: Array  # [wager, hand] STAKED_HAND
    dealer: Array  # [dealer's hand] DEALERS_HAND
    peeks: Array  # [up column]
    pay: Array  # [wager, hand, dealer's result]
    choices: Array  # [context, wager, hand, up column] CHOICE
    after_split: Array  # [rank, hands the seat now has]

    def start(self, state: State) -> None:
        if state.before_cut <= 0:  # shuffle
            copy_into(state.left, self.full)
            state.remaining = len(self.cards)
            state.before_cut = self.cut
            state.rounds_left = self.rounds
        if rarely(self.rounds > 0):
            state.rounds_left -= 1
            if state.rounds_left == 0:  # as if the cut card were out
                state.before_cut = 0
        copy_into(state.left_at_start, state.left)
        state.mover, state.phase = CHANCE, DEAL
        state.hole = NO_CARD
        state.dealt = 0
        state.opened = 0
        state.live = 0

    def mover(self, state: State) -> int:
        return signed(state.mover)

    def legal(self, state: State) -> int:
        turn = state.turn
        return signed(self.choices[state.context, state.wager[turn], state.hand[turn], state.up_column]["legal"])

    def table_index(self, state: State) -> int:
        turn = state.turn
        return self.choices[state.context, state.wager[turn], state.hand[turn], state.up_column]["index"]

    def unseen(self, state: State, rank: int) -> int:
        """Cards of a rank that no seat has seen: those in the shoe, and the hole card if it is one."""
        in_hole = state.hole == rank
        return state.left[rank] + in_hole * self.removal  # no branch: counters ask this of each rank at each choice

    def sample(self, state: State, rng: Stream) -> int:
        if rarely(state.phase == SUITING):
            return self.random_suiting(state, rng)
        return self.random_card(state, rng)

    def random_card(self, state: State, rng: Stream) -> int:
        if rarely(state.remaining == 0):
            raise InputError(OUT_OF_CARDS)
        while True:  # pick from the full shoe until the card is one that is still there
            card = self.cards[unsigned(below(rng, len(self.cards)))]
            if not rarely(card["place"] >= state.left[card["rank"]]):
                return signed(card["rank"])

    def random_suiting(self, state: State, rng: Stream) -> int:
        chances = _in_play(self, state)["suitings"]
        luck = uniform(rng)
        if luck < chances[SPADES]:
            return SPADES
        return MIXED if luck >= 1 - chances[MIXED] else SUITED

    def resolve(self, state: State, outcome: int) -> None:
        """The outcome is a rank, or in the phase SUITING a suiting."""
        if state.phase != SUITING:
            _take(self, state, outcome)
        if state.phase == DEAL:
            _deal_next(self, state, outcome)
        elif state.phase == DEALER_DRAW:
            _dealer_draw(self, state, outcome)
        else:
            _draw(self, state, outcome)

    def advance(self, state: State, rng: Stream) -> None:
        shoe = _Shoe(rng)
        if state.phase == DEAL and state.dealt == 0 and self.seats == 1:
            # The usual deal, spelled out: given the seats and the card's place as constants, `_deal` has no branch.
            _deal(self, state, 1, 0, shoe.next_card(self, state))
            _deal(self, state, 1, 1, shoe.next_card(self, state))
            _deal(self, state, 1, 2, shoe.next_card(self, state))
            if self.hole_cards:
                _deal(self, state, 1, 3, shoe.next_card(self, state))
            _offer(self, state, INSURING, 0)
        self.deal_from(state, shoe)

    def deal_from(self, state: State, source: CardSource) -> None:
        """Resolve `source.next_card` until no card is wanted. A loop for each phase is easier to predict than one."""
        while rarely(state.phase == DEAL):
            _deal_next(self, state, source.next_card(self, state))
        while state.phase < DEALER_DRAW:
            if rarely(state.phase == SUITING):
                outcome = signed(source.next_suiting(self, state))
            else:
                outcome = source.next_card(self, state)
            _draw(self, state, outcome)
        while state.phase == DEALER_DRAW:
            _dealer_draw(self, state, source.next_card(self, state))

    def apply(self, state: State, action: int) -> None:
        turn = state.turn
        if action == SURRENDER:
            state.hand[turn] = _in_play(self, state)["gave_up"]
        if state.phase == OFFER:
            if action == INSURE:
                state.insured[turn] = 1
            _offer(self, state, signed(state.context), signed(turn) + 1)
        elif action == HIT:
            state.mover, state.phase = CHANCE, DRAW
        elif action == DOUBLE:
            state.wager[turn] = _in_play(self, state)["doubled"]
            state.mover, state.phase = CHANCE, DRAW
        elif action == SPLIT:
            _split(self, state)
        else:  # stand or surrender
            _next_hand(self, state, _finish_hand(self, state))

    def redraw(self, state: State, rng: Stream) -> None:
        """Put the hole card back and draw another, which after a peek is known to make no natural."""
        if state.hole == NO_CARD:
            return
        state.left[state.hole] += self.removal
        state.remaining += self.removal
        peeked = state.phase != OFFER and self.peeks[state.up_column]
        while True:
            state.hole = self.random_card(state, rng)
            if not peeked or self.dealer[state.dealer]["add"][state.hole] != NATURAL:
                break
        state.left[state.hole] -= self.removal
        state.remaining -= self.removal

    def branch(self, state: State) -> int:
        return state.turn

    def branches(self, state: State) -> int:
        return state.opened

    def branch_payoff(self, state: State, branch: int) -> float:
        result = signed(self.dealer[state.dealer]["result"])
        won = _pay(self, state, branch, result)
        if branch < self.seats and state.insured[branch]:
            won += insurance_value(1.0 if result == DEALER_NATURAL else 0.0)
        return won

    def payoff(self, state: State, seat: int) -> float:
        won = self.branch_payoff(state, seat)
        for branch in range(self.seats, self.seats + state.opened):
            if state.owner[branch] == seat:
                won += self.branch_payoff(state, branch)
        return won


@compiled
class _Shoe(NamedTuple):
    """The `CardSource` that draws at random from the state's own shoe."""

    rng: Stream

    def next_card(self, engine: BlackjackEngine, state: State) -> int:
        rank = engine.random_card(state, self.rng)
        _take(engine, state, rank)
        return rank

    def next_suiting(self, engine: BlackjackEngine, state: State) -> int:
        return engine.random_suiting(state, self.rng)


@kernel
def _in_play(engine: BlackjackEngine, state: State) -> State:
    """The STAKED_HAND of the branch in play."""
    return engine.staked[state.wager[state.turn], state.hand[state.turn]]


@kernel
def _take(engine: BlackjackEngine, state: State, rank: int) -> None:
    """Take a card out of the shoe."""
    if not engine.removal:
        return
    state.left[rank] -= 1
    state.remaining -= 1
    state.before_cut -= 1
    if rarely(state.remaining == 0):  # go on with the discards, and shuffle after the round
        for other in range(MAX_RANKS):
            discards = engine.full[other] - state.left_at_start[other]
            state.left[other] = discards
            state.left_at_start[other] = engine.full[other]
            state.remaining += discards


@kernel
def _deal_next(engine: BlackjackEngine, state: State, rank: int) -> None:
    _deal(engine, state, engine.seats, signed(state.dealt), rank)
    whole_deal = 2 * engine.seats + 1 + engine.hole_cards
    if state.dealt >= whole_deal:
        _offer(engine, state, INSURING, 0)


@kernel
def _deal(engine: BlackjackEngine, state: State, seats: int, place: int, rank: int) -> None:
    """One card to each seat, the up card, a second to each seat, then the hole card."""
    state.dealt = place + 1
    if place < seats:
        next_seat = place + 1 if place + 1 < seats else END
        _open_hand(engine, state, place, place, rank, next_seat)
        state.wager[place] = FIRST_BET
        state.hands[place] = 1
        state.insured[place] = 0
    elif place == seats:
        state.up = rank
        state.up_column = engine.column[rank]
        state.dealer = engine.dealer[EMPTY]["add"][rank]
    elif place <= 2 * seats:
        seat = np.uint8(place - seats - 1)
        state.second[seat] = rank
        state.hand[seat] = engine.add[state.hand[seat], rank]
    else:
        state.hole = rank


@kernel
def _open_hand(engine: BlackjackEngine, state: State, branch: int, seat: int, rank: int, after: int) -> None:
    """Start a branch with one card."""
    state.hand[branch] = engine.add[EMPTY, rank]
    state.first[branch] = rank
    state.second[branch] = NO_CARD
    state.owner[branch] = seat
    state.after[branch] = after


@kernel
def _offer(engine: BlackjackEngine, state: State, context: int, first_seat: int) -> None:
    """Insurance round the table, then early surrender, then the peek. It goes on from this offer and this seat."""
    if engine.offers >> state.up_column & 1:
        for offer in range(context, BEFORE_PEEK + 1):
            for seat in range(first_seat, engine.seats):
                if engine.choices[offer, FIRST_BET, state.hand[seat], state.up_column]["legal"]:
                    _turn_to(state, seat)
                    state.context = offer
                    state.mover, state.phase = seat, OFFER
                    return
            first_seat = 0
        if engine.peeks[state.up_column] and engine.dealer[state.dealer]["add"][state.hole] == NATURAL:
            state.dealer = NATURAL
            state.hole = NO_CARD
            state.mover, state.phase = NOBODY, OVER
            return
    _next_hand(engine, state, 0)


@kernel
def _turn_to(state: State, branch: int) -> None:
    state.turn = branch
    for rank in range(MAX_RANKS):
        state.held[rank] = 0
    state.held[state.first[branch]] += 1
    if state.second[branch] != NO_CARD:
        state.held[state.second[branch]] += 1


@kernel
def _next_hand(engine: BlackjackEngine, state: State, first: int) -> None:
    """Go on to the first hand from this one that needs a card or a choice, or else to the dealer."""
    branch = np.uint8(first)
    while branch != END:
        _turn_to(state, signed(branch))
        seat = state.owner[branch]
        if state.second[branch] == NO_CARD:
            state.context = engine.after_split[state.first[branch], state.hands[seat]]
            state.mover, state.phase = CHANCE, DRAW
            return
        state.context = UNSPLIT
        if engine.legal(state):
            state.mover, state.phase = seat, PLAY
            return
        branch = np.uint8(_finish_hand(engine, state))

    if state.hole != NO_CARD:  # turn it over
        state.dealer = engine.dealer[state.dealer]["add"][state.hole]
        state.hole = NO_CARD
    must_draw = engine.dealer[state.dealer]["result"] == DRAWS
    if must_draw and (state.live or (rarely(not engine.hole_cards) and _awaits_natural(engine, state))):
        state.mover, state.phase = CHANCE, DEALER_DRAW
    else:
        state.mover, state.phase = NOBODY, OVER


@kernel
def _draw(engine: BlackjackEngine, state: State, outcome: int) -> None:
    """A card to the hand in play, or the suits of the run that it has made."""
    turn = state.turn
    if rarely(state.phase == SUITING):
        state.hand[turn] += 1 + outcome
    else:
        state.hand[turn] = after_the_deal(engine.add[state.hand[turn], outcome])
        state.held[outcome] += 1
        if state.second[turn] == NO_CARD:
            state.second[turn] = outcome

    if engine.legal(state):
        state.mover, state.phase = state.owner[turn], PLAY
    elif rarely(_in_play(engine, state)["has_suits"] != 0):
        state.mover, state.phase = CHANCE, SUITING
    else:
        _next_hand(engine, state, _finish_hand(engine, state))


@kernel
def _split(engine: BlackjackEngine, state: State) -> None:
    """The second card opens a new branch, which is played right after this one."""
    turn = signed(state.turn)
    seat = signed(state.owner[turn])
    new_branch = engine.seats + state.opened
    state.opened += 1
    state.hands[seat] += 1
    state.wager[new_branch] = _in_play(engine, state)["added"]
    _open_hand(engine, state, new_branch, seat, signed(state.second[turn]), signed(state.after[turn]))
    _open_hand(engine, state, turn, seat, signed(state.first[turn]), new_branch)
    _turn_to(state, turn)
    state.context = engine.after_split[state.first[turn], state.hands[seat]]
    state.mover, state.phase = CHANCE, DRAW


@kernel
def _finish_hand(engine: BlackjackEngine, state: State) -> int:
    """Returns the branch to play next."""
    state.live |= _in_play(engine, state)["live"]  # no branch, since whether a hand busts cannot be predicted
    return signed(state.after[state.turn])


@kernel
def _awaits_natural(engine: BlackjackEngine, state: State) -> bool:
    """With no hole card, whether some bet still hangs on the dealer's second card."""
    possible = False
    for rank in range(len(engine.column)):
        if engine.dealer[state.dealer]["add"][rank] == NATURAL:
            possible = True
    matters = False
    for branch in range(engine.seats + state.opened):
        if _pay(engine, state, branch, DEALER_NATURAL) != _pay(engine, state, branch, DRAWS):
            matters = True
        if state.insured[state.owner[branch]]:
            matters = True
    return possible and matters


@kernel
def _dealer_draw(engine: BlackjackEngine, state: State, rank: int) -> None:
    """With no live hand, the dealer takes only the one card that shows whether there is a natural."""
    before = engine.dealer[state.dealer]
    state.dealer = before["add"][rank]
    if not state.live or before["stops"][rank]:
        state.mover, state.phase = NOBODY, OVER


@kernel
def _pay(engine: BlackjackEngine, state: State, branch: int, result: int) -> float:
    return engine.pay[state.wager[branch], state.hand[branch], result]
