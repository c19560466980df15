"""One round at each of many tables, a step at a time.

A round is *plain* if every seat turns down every offer, splits once at most, and has no suits to settle. Those are
all that is played here. Any other is marked, so that the engine can play it from its first card.

Each step goes through a list of lanes. Those that need another are then kept by adding 0 or 1 to the list's length.
So no branch depends on a card, and the processor works on several lanes at once. It does that best in short loops.
"""

from typing import Protocol

import numpy as np

from oddsmith.blackjack.rulebook.choices import DECLINE, DOUBLE, HIT
from oddsmith.blackjack.rulebook.hands import EMPTY
from oddsmith.blackjack.rules import MAX_SEATS
from oddsmith.blackjack.simulation.dealing import LANES
from oddsmith.blackjack.simulation.plain_rules import LIVE, NOT_PLAIN, PlainRules
from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import kernel, outlined_kernel
from oddsmith.core.protocol import Array, State

_TAKES_A_CARD = 1 << HIT | 1 << DOUBLE  # a mask of actions

_ADDED_HAND = np.dtype([("seat", "u4"), ("lane", "u4"), ("position", "u4")], align=True)
ROUNDS = np.dtype(
    [
        # Lists of lanes.
        ("playing", "u4", LANES),  # those whose shoe goes on
        ("past_peek", "u4", LANES),  # those whose round goes on after the deal
        ("asked", "u4", LANES),  # those that the next step is for
        ("splitting", "u4", LANES),  # those where the seat in play splits
        # By lane.
        ("start", "u4", LANES),  # the place in the shoe of the round's first card
        ("hole", "u4", LANES),  # that of the hole card, if there is one
        ("place", "u4", LANES),  # that of the next card
        ("seats", "u4", LANES),  # how many are taken
        ("up", "u4", LANES),  # a column of the chart
        ("dealer", "u4", LANES),  # the dealer's hand
        ("marks", "u4", LANES),
        ("question", "u4", LANES),  # what the seat in play is asked
        ("action", "u4", LANES),  # and its answer
        ("goes_on", "u4", LANES),  # 1 or 0, for the step that was last taken
        ("added", "u4", LANES),  # the position of the hand that the seat in play adds by a split
        ("position", "u4", (MAX_SEATS, LANES)),  # [seat, lane]
        ("won", "f8", (MAX_SEATS, LANES)),  # [seat, lane] for a bet of one
        ("splits", "u8"),  # how many hands all the seats have added
    ],
    align=True,
)


class Chooser(Protocol):
    def answer(self, rounds: State, lanes: Array) -> None:
        """Set each one's `action` for its `question`. It may go by the cards before `place`, but not the hole card."""


class Choosers(Protocol):
    def chooser(self, seat: int) -> Chooser: ...


def new_added_hands() -> Array:
    return np.zeros(MAX_SEATS * LANES, _ADDED_HAND)


@kernel
def play_plain_rounds(
    rules: PlainRules, players: Choosers, cards: Array, rounds: State, added_hands: Array, playing: int
) -> None:
    """In so many lanes of the list `playing`. It reads `cards[place, lane]`, and fills in `won` and `place`."""
    past_peek = _deal(rules, cards, rounds, playing)
    _offer(rules, players, rounds, playing)
    rounds["splits"] = 0
    for seat in range(rules.seats):
        _play_seat(rules, players.chooser(seat), cards, rounds, added_hands, past_peek, seat)
    _finish(rules, cards, rounds, added_hands[: rounds["splits"]], playing)


@kernel
def was_plain(rules: PlainRules, rounds: State, lane: int) -> bool:
    return rounds["seats"][lane] == rules.seats and not rounds["marks"][lane] & NOT_PLAIN


@outlined_kernel
def _deal(rules: PlainRules, cards: Array, rounds: State, playing: int) -> int:
    """Returns how many go on past the peek. The hole card joins the dealer's hand at once, as no player sees that."""
    seats = unsigned(rules.seats)
    once_round = unsigned(rules.seats + 1)
    for lane in rounds["playing"][:playing]:
        hole = rounds["start"][lane] + once_round + seats
        up = cards[hole - once_round, lane]
        dealer = rules.dealer_add[EMPTY, up]
        if rules.hole_cards:
            dealer = rules.dealer_add[dealer, cards[hole, lane]]
        rounds["up"][lane] = rules.column[up]
        rounds["dealer"][lane] = dealer
        rounds["hole"][lane] = hole
        rounds["place"][lane] = hole + unsigned(rules.hole_cards)
        rounds["marks"][lane] = 0
        rounds["goes_on"][lane] = rules.plays_on[dealer, rules.column[up]]
    for seat in range(seats):
        for lane in rounds["playing"][:playing]:
            first = rounds["start"][lane] + seat
            rounds["position"][seat, lane] = rules.dealt[cards[first, lane], cards[first + once_round, lane]]
    return _keep_going(rounds, rounds["playing"][:playing], rounds["past_peek"])


@outlined_kernel
def _offer(rules: PlainRules, players: Choosers, rounds: State, playing: int) -> None:
    """Insurance, and early surrender."""
    asked = 0
    for lane in rounds["playing"][:playing]:
        rounds["asked"][unsigned(asked)] = lane
        asked += rules.has_offer[rounds["up"][lane]]
    for seat in range(rules.seats):
        chooser = players.chooser(seat)
        for questions in rules.offer:
            for lane in rounds["asked"][:asked]:
                rounds["question"][lane] = questions[rounds["position"][seat, lane], rounds["up"][lane]]
            chooser.answer(rounds, rounds["asked"][:asked])
            for lane in rounds["asked"][:asked]:
                if rounds["action"][lane] != DECLINE:
                    rounds["marks"][lane] = NOT_PLAIN


@outlined_kernel
def _play_seat(
    rules: PlainRules, chooser: Chooser, cards: Array, rounds: State, added_hands: Array, past_peek: int, seat: int
) -> None:
    positions = rounds["position"][seat]
    _play_hands(rules, chooser, cards, rounds, positions, rounds["past_peek"][:past_peek])

    splits = 0
    for lane in rounds["past_peek"][:past_peek]:
        rounds["splitting"][unsigned(splits)] = lane
        splits += positions[lane] == rules.splits
    splitting = rounds["splitting"][:splits]
    for lane in splitting:
        first = cards[rounds["start"][lane] + seat, lane]
        second = cards[rounds["start"][lane] + seat + rules.seats + 1, lane]
        positions[lane] = rules.halves[0, first, second]
        rounds["added"][lane] = rules.halves[1, first, second]
    _play_hands(rules, chooser, cards, rounds, positions, splitting)
    _play_hands(rules, chooser, cards, rounds, rounds["added"], splitting)
    for lane in splitting:
        added = added_hands[rounds["splits"]]
        added["seat"] = seat
        added["lane"] = lane
        added["position"] = rounds["added"][lane]
        rounds["splits"] += 1


@kernel
def _play_hands(
    rules: PlainRules, chooser: Chooser, cards: Array, rounds: State, positions: Array, lanes: Array
) -> None:
    """One hand in each of these lanes, an action at a time. Those that took a card and may go on are asked again."""
    while len(lanes):
        for lane in lanes:
            rounds["question"][lane] = rules.question[positions[lane], rounds["up"][lane]]
        chooser.answer(rounds, lanes)
        for lane in lanes:
            action = rounds["action"][lane]
            place = rounds["place"][lane]
            position = rules.after[positions[lane], action, cards[place, lane]]
            cards_taken = _TAKES_A_CARD >> action & 1
            positions[lane] = position
            rounds["place"][lane] = place + cards_taken
            rounds["goes_on"][lane] = cards_taken & rules.is_open[position]
        lanes = rounds["asked"][: _keep_going(rounds, lanes, rounds["asked"])]


@kernel
def _keep_going(rounds: State, lanes: Array, kept: Array) -> int:
    """List as `kept` those of the lanes where `goes_on` is 1, and return how many they are."""
    count = 0
    for lane in lanes:
        kept[unsigned(count)] = lane
        count += rounds["goes_on"][lane]
    return count


@outlined_kernel
def _finish(rules: PlainRules, cards: Array, rounds: State, added_hands: Array, playing: int) -> None:
    """The dealer draws against a live hand, and pays."""
    lanes = rounds["playing"][:playing]
    for seat in range(unsigned(rules.seats)):
        for lane in lanes:
            rounds["marks"][lane] |= rules.marks[rounds["position"][seat, lane]]
    for added in added_hands:
        rounds["marks"][added["lane"]] |= rules.marks[added["position"]]

    for lane in lanes:
        is_live = rounds["marks"][lane] & LIVE
        if not rules.hole_cards and not is_live:  # the engine knows whether a second card is still owed
            rounds["marks"][lane] = NOT_PLAIN
        rounds["goes_on"][lane] = rules.dealer_draws[rounds["dealer"][lane]] & is_live
    drawing = _keep_going(rounds, lanes, rounds["asked"])
    while drawing:
        drawing = _dealer_draw(rules, cards, rounds, drawing)

    for seat in range(unsigned(rules.seats)):
        for lane in lanes:
            rounds["won"][seat, lane] = rules.pay[rounds["position"][seat, lane], rounds["dealer"][lane]]
    for added in added_hands:
        rounds["won"][added["seat"], added["lane"]] += rules.pay[added["position"], rounds["dealer"][added["lane"]]]


@kernel
def _dealer_draw(rules: PlainRules, cards: Array, rounds: State, drawing: int) -> int:
    for lane in rounds["asked"][:drawing]:
        dealer = rules.dealer_add[rounds["dealer"][lane], cards[rounds["place"][lane], lane]]
        rounds["dealer"][lane] = dealer
        rounds["place"][lane] += 1
        rounds["goes_on"][lane] = rules.dealer_draws[dealer]
    return _keep_going(rounds, rounds["asked"][:drawing], rounds["asked"])
