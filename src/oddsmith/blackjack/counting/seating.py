"""Counters and flat players at a full table, and their money.

A flat player is kept as a counter whose tags are all 0, so that one row of each array serves either.
As cards are made ready, each counter's running count is summed for every place in the shoe. A choice reads
the sum at its own place, less the hole card, and so never a card that is still to come.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.bins import BINS
from oddsmith.blackjack.counting.counter import Counter, is_seated_at
from oddsmith.blackjack.counting.seat import bin_in_round
from oddsmith.blackjack.counting.systems import CountRule
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import LANES, Shoes, Symbols, places_in_a_lane, shoe_size
from oddsmith.blackjack.simulation.plain_rules import FORCED_ACTIONS
from oddsmith.blackjack.simulation.tallies import PayoffCounts, new_counts
from oddsmith.core.compiling.intrinsics import rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled, outlined_kernel
from oddsmith.core.protocol import Array, State

BET_BINS = 2 * BINS  # the count bins of the rounds that a counter sat at, and then of those that it stood by

_PLAYER = np.dtype(
    [
        ("counts", "?"),  # whether it is a counter
        ("counts_aces", "?"),
        ("is_plain", "?"),  # whether it is a flat player with one seat, which is always the same
        ("start", "f8"),  # this and the lifts are its `CountRule`'s
        ("lift", "f8"),
        ("negative_lift", "f8"),
        ("sits_from", "i8"),  # this and the next are its `Counter`'s
        ("leaves_below", "i8"),
        ("policy_at", "u4", BINS),  # [count bin] its row of the actions
        ("spots", "u4", BET_BINS),  # [bet bin]
        ("bets", "f8", BET_BINS),  # [bet bin]
        ("first_bin", "u8"),  # of its own among the payoff counts
        ("bins", "i8"),  # how many those are
        # The rest is of the shoes in play.
        ("bet_bin", "u4", LANES),  # [lane]
        ("first_seat", "u4", LANES),  # [lane]
        ("money", "f8", LANES),  # [lane]
    ],
    align=True,
)


@compiled
class Strategies(NamedTuple):
    """Everyone's, in the order of their seats."""

    players: Array  # [player] _PLAYER
    player_in: Array  # [seat] when each plays its fewest spots
    spots_vary: bool
    tags: Array  # [player, symbol]
    ace_tags: Array  # [player, symbol] of the side count
    scales: Array  # [player, unseen cards]
    aces_due: Array  # [player, unseen cards]

    def count_rule(self, number: int) -> CountRule:
        player = self.players[number]
        return CountRule(
            player["start"], self.tags[number], self.scales[number], player["lift"], player["negative_lift"]
        )


@compiled
class _Chooser(NamedTuple):
    """One player's part of a `Seating`."""

    policy_at: Array  # [count bin]
    counts: bool
    count_rule: CountRule
    running: Array  # [place, lane]
    actions: Array
    hole_cards: int

    def answer(self, rounds: State, lanes: Array) -> None:
        if self.counts:
            for lane in lanes:
                policy = self.policy_at[self.count_bin(rounds, lane)]
                rounds["action"][lane] = self.actions[policy, rounds["question"][lane]]
        else:
            actions = self.actions[self.policy_at[0]]
            for lane in lanes:
                rounds["action"][lane] = actions[rounds["question"][lane]]

    def count_bin(self, rounds: State, lane: int) -> int:
        place = rounds["place"][lane]
        running = self.running[place, lane]
        if self.hole_cards:
            hole = rounds["hole"][lane]
            running -= self.running[hole + unsigned(1), lane] - self.running[hole, lane]
        in_shoe = max(len(self.count_rule.scale) - 1 - place, 0)  # past the shoe's end, the engine takes over
        return self.count_rule.count_bin(running, unsigned(in_shoe + self.hole_cards))


@compiled
class Seating(NamedTuple):
    """The `Players` of `full_table`."""

    strategies: Strategies
    actions: Array  # [policy, question]
    size: int  # of the shoe
    hole_cards: int  # 1, or 0 where none is dealt
    running: Array  # [player, place, lane] its running count before that card
    aces: Array  # [player, place, lane] its side count, likewise
    rounds_played: Array  # [lane] in this shoe
    counts: PayoffCounts
    money_by_shoe: Array  # [shoe, player]
    rounds_by_shoe: Array  # [shoe]
    finished: Array  # [1] how many shoes those hold

    def sit_down(self) -> None:
        self.rounds_played[:] = 0
        for number, player in enumerate(self.strategies.players):
            player["money"][:] = 0.0
            if player["counts"]:
                player["bet_bin"][:] = BINS  # standing by
                self.running[number, 0] = player["start"]

    def watch(self, cards: Array, first: int, end: int) -> None:
        strategies = self.strategies
        for number, player in enumerate(strategies.players):
            if player["counts"]:
                _sum_tags(strategies.tags[number], cards, self.running[number], first, end)
            if player["counts_aces"]:
                _sum_tags(strategies.ace_tags[number], cards, self.aces[number], first, end)

    def bet(self, rounds: State, playing: int) -> None:
        for number, player in enumerate(self.strategies.players):
            if player["counts"]:
                _find_bet_bins(self, number, rounds, playing)
        if self.strategies.spots_vary:
            for lane in rounds["playing"][:playing]:
                seats = 0
                for player in self.strategies.players:
                    player["first_seat"][lane] = seats
                    seats += player["spots"][player["bet_bin"][lane]]
                rounds["seats"][lane] = seats

    def chooser(self, seat: int) -> _Chooser:
        number = self.strategies.player_in[seat]
        player = self.strategies.players[number]
        return _Chooser(
            policy_at=player["policy_at"][:],
            counts=player["counts"],
            count_rule=self.strategies.count_rule(number),
            running=self.running[number],
            actions=self.actions,
            hole_cards=self.hole_cards,
        )

    def decide(self, engine: BlackjackEngine, state: State, shoes: Shoes) -> int:
        strategies = self.strategies
        lane = shoes.dealer["lane"]
        number = len(strategies.players) - 1
        while strategies.players[number]["first_seat"][lane] > engine.mover(state):
            number -= 1
        player = strategies.players[number]
        count_bin = 0
        if player["counts"]:
            at_start = self.running[number, shoes.dealer["start"], lane]
            count_bin = bin_in_round(strategies.count_rule(number), at_start, engine, state, shoes)
        return signed(self.actions[player["policy_at"][count_bin], len(FORCED_ACTIONS) + engine.table_index(state)])

    def collect(self, rounds: State, playing: int) -> None:
        for lane in rounds["playing"][:playing]:
            self.rounds_played[lane] += 1
        for player in self.strategies.players:
            _collect(player, self.counts, rounds, playing)

    def leave(self, lanes: int) -> None:
        for lane in range(lanes):
            shoe = self.finished[0] + lane
            self.rounds_by_shoe[shoe] = self.rounds_played[lane]
            for number, player in enumerate(self.strategies.players):
                self.money_by_shoe[shoe, number] = player["money"][lane]
        self.finished[0] += lanes


@outlined_kernel
def _sum_tags(tags: Array, cards: Array, sums: Array, first: int, end: int) -> None:
    for place in range(first, end):
        dealt = cards[place]
        before = sums[place]
        after = sums[place + 1]
        for lane in range(LANES):
            after[lane] = before[lane] + tags[dealt[lane]]


@outlined_kernel
def _find_bet_bins(seating: Seating, number: int, rounds: State, playing: int) -> None:
    player = seating.strategies.players[number]
    count_rule = seating.strategies.count_rule(number)
    for lane in rounds["playing"][:playing]:
        start = rounds["start"][lane]
        unseen = unsigned(seating.size - start)
        running = seating.running[number, start, lane]
        if player["counts_aces"]:
            running += seating.aces[number, start, lane] + seating.strategies.aces_due[number, unseen]
        count_bin = signed(count_rule.count_bin(running, unseen))
        was_seated = player["bet_bin"][lane] < BINS
        is_seated = is_seated_at(count_bin, was_seated, player["sits_from"], player["leaves_below"])
        player["bet_bin"][lane] = count_bin if is_seated else BINS + count_bin


@outlined_kernel
def _collect(player: State, counts: PayoffCounts, rounds: State, playing: int) -> None:
    first_bin = player["first_bin"]
    if player["is_plain"]:
        won_by_lane = rounds["won"][player["first_seat"][0]]
        for lane in rounds["playing"][:playing]:
            counts.add(first_bin, won_by_lane[lane])
        return
    for lane in rounds["playing"][:playing]:
        bet_bin = player["bet_bin"][lane]
        first_seat = player["first_seat"][lane]
        won = rounds["won"][first_seat, lane]
        if rarely(player["spots"][bet_bin] > 1):
            won = rounds["won"][first_seat : first_seat + player["spots"][bet_bin], lane].sum()
        counts.add(first_bin + bet_bin, won)
        player["money"][lane] += player["bets"][bet_bin] * won


def strategies_of(counters: Sequence[Counter], symbols: Symbols) -> tuple[Strategies, Array]:
    """With everyone's actions, by [policy, question]."""
    numbers: dict[bytes, int] = {}  # a policy's actions: its row
    players = np.zeros(len(counters), _PLAYER)
    for player, counter in zip(players, counters, strict=True):
        player["counts"] = counter.count_rule.tags.any()
        player["counts_aces"] = counter.side_count.tags.any()
        player["start"] = counter.count_rule.start
        player["lift"] = counter.count_rule.lift
        player["negative_lift"] = counter.count_rule.negative_lift
        player["sits_from"] = counter.sits_from
        player["leaves_below"] = counter.leaves_below
        player["spots"] = np.tile(counter.spots, 2)
        player["bets"][:BINS] = counter.bets
        for count_bin, actions in enumerate(counter.actions.astype(np.uint8)):
            policy = bytes(FORCED_ACTIONS) + actions.tobytes()
            player["policy_at"][count_bin] = numbers.setdefault(policy, len(numbers))
    players["bins"] = np.where(players["counts"], BET_BINS, 1)
    players["first_bin"] = np.cumsum(players["bins"]) - players["bins"]
    fewest_spots = players["spots"].min(axis=1)
    spots_vary = bool((players["spots"].max(axis=1) > fewest_spots).any())
    players["first_seat"] = (np.cumsum(fewest_spots) - fewest_spots)[:, None]
    players["is_plain"] = ~players["counts"] & (fewest_spots == 1) & (not spots_vary)

    strategies = Strategies(
        players=players,
        player_in=np.repeat(np.arange(len(counters)), fewest_spots),
        spots_vary=spots_vary,
        tags=np.array([_tags_by_symbol(counter, symbols) for counter in counters]),
        ace_tags=np.array([counter.side_count.tags[symbols.ranks] for counter in counters]),
        scales=np.array([counter.count_rule.scale for counter in counters]),
        aces_due=np.array([counter.side_count.due for counter in counters]),
    )
    return strategies, np.array([np.frombuffer(policy, np.uint8) for policy in numbers])


def _tags_by_symbol(counter: Counter, symbols: Symbols) -> Array:
    return counter.count_rule.tags[symbols.ranks] + counter.red_extra[symbols.ranks] * symbols.colours


def new_seating(game: Blackjack, strategies: Strategies, actions: Array, rounds: int) -> Seating:
    """Only the parts of its arrays that are written take memory."""
    players = strategies.players.copy()
    sums = (len(players), places_in_a_lane(game), LANES)
    return Seating(
        strategies=strategies._replace(players=players),
        actions=actions,
        size=shoe_size(game),
        hole_cards=game.engine.hole_cards,
        running=np.zeros(sums),
        aces=np.zeros(sums),
        rounds_played=np.zeros(LANES),
        counts=new_counts(np.zeros(0), int(players["bins"].sum()), rounds * len(players)),
        money_by_shoe=np.empty((rounds, len(players))),  # at worst, a shoe for each round
        rounds_by_shoe=np.empty(rounds),
        finished=np.zeros(1, np.int64),
    )
