"""Simulating counters, with results kept by count.

A counter alone with a simple system is played in the simulator's lanes, and any other table in `full_table`.
A seed deals both the same shoes, whatever the system. The rounds of one shoe go together, so an interval
takes a shoe as one sample.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from oddsmith.blackjack.counting.bins import BINS
from oddsmith.blackjack.counting.counter import Counter
from oddsmith.blackjack.counting.notches import Notches, notches_of
from oddsmith.blackjack.counting.seat import new_seat
from oddsmith.blackjack.counting.seating import BET_BINS, Strategies, new_seating, strategies_of
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.dealing import Symbols, symbols_of
from oddsmith.blackjack.simulation.full_table import play_tables
from oddsmith.blackjack.simulation.lanes import play_lanes
from oddsmith.blackjack.simulation.machine import Machine, build_machine
from oddsmith.blackjack.simulation.plain_rules import PlainRules, plain_rules
from oddsmith.blackjack.simulation.tallies import Played, played_in
from oddsmith.core.executor import Chunk
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array
from oddsmith.core.stats import ShoeSums, Tally

COUNTING_ROUNDS = 1 << 20


def _no_sums() -> Array:
    return np.zeros((3, BINS))


@dataclass
class CountTally:
    """Checkpoints hold these fields by name."""

    money: Tally = field(default_factory=Tally)
    # [power, count bin] Σ xⁿ of the payoffs x for a bet of one: the rounds, their sum, and the sum of their squares.
    sums: Array = field(default_factory=_no_sums)
    away: Array = field(default_factory=_no_sums)  # the part of those in which it had left, or not yet sat down

    added_later = ("away",)  # so older checkpoints lack it

    @classmethod
    def of(cls, bets: Array, played: Played, shoes: ShoeSums) -> Self:
        """`played` is by bet bin."""
        staked = np.append(bets, np.zeros(BINS))[played.bins]
        money = Tally.of(staked * played.payoffs, played.rounds)
        money.shoes = shoes
        sums = [np.bincount(played.bins, played.rounds * played.payoffs**power, BET_BINS) for power in range(3)]
        seated, away = np.hsplit(np.array(sums), 2)
        return cls(money, seated + away, away)

    @property
    def rounds(self) -> Array:
        """[count bin]"""
        return self.sums[0]

    @property
    def seated(self) -> Array:
        """[power, count bin]"""
        return self.sums - self.away

    def __add__(self, other: "CountTally") -> "CountTally":
        return CountTally(self.money + other.money, self.sums + other.sums, self.away + other.away)


@dataclass(frozen=True)
class CountSimulation:
    """One counter in the lanes."""

    game: Blackjack
    counter: Counter
    notches: Notches
    machine: Machine
    policy_at: Array  # [count bin] its policy in the machine; counts that play alike share one
    seed: int

    @classmethod
    def of(cls, game: Blackjack, counter: Counter, seed: int) -> Self | None:
        """None unless it suits the lanes, each of which keeps one running count for one spot, and nothing else."""
        counts_more = counter.side_count.tags.any() or counter.red_extra.any()
        has_cut_card = bool(game.engine.removal) and not game.engine.rounds
        if counts_more or not has_cut_card or counter.spots.max() > 1 or counter.sits_from:
            return None
        notches = notches_of(counter.count_rule, symbols_of(game))
        if notches is None:
            return None
        strategies, policy_at = np.unique(counter.actions, axis=0, return_inverse=True)
        machine = build_machine(game, *(Lookup(actions) for actions in strategies))
        return cls(game, counter, notches, machine, policy_at.ravel().astype(np.uint8), seed)

    def __call__(self, chunk: Chunk) -> CountTally:
        seat = new_seat(self.game, self.counter, self.notches, self.policy_at, chunk.size)
        played = play_lanes(self.game, self.machine, seat, BINS, self.seed, chunk)
        totals = seat.totals[: seat.finished[0]]
        return CountTally.of(self.counter.bets, played, ShoeSums.of(totals["money"], totals["rounds"]))

    def listed(self, chunk: Chunk) -> list[CountTally]:
        return [self(chunk)]

    def money(self, chunk: Chunk) -> list[Tally]:
        return [self(chunk).money]


@dataclass(frozen=True)
class TableSimulation:
    """Any counters and flat players, in the order of their seats."""

    game: Blackjack
    symbols: Symbols
    rules: PlainRules
    strategies: Strategies
    actions: Array  # [policy, question]
    seed: int

    @classmethod
    def of(cls, game: Blackjack, players: Sequence[Counter], seed: int) -> Self:
        game = game.with_seats(sum(int(player.spots.max()) for player in players))
        is_coloured = np.any([player.red_extra for player in players], axis=0)  # [rank]
        symbols = symbols_of(game, coloured=np.flatnonzero(is_coloured).tolist())
        strategies, actions = strategies_of(players, symbols)
        rules = plain_rules(game, symbols.ranks, seats=len(strategies.player_in))
        return cls(game, symbols, rules, strategies, actions, seed)

    def __call__(self, chunk: Chunk) -> CountTally:
        """The last player's."""
        return self._tallies(chunk)[-1]

    def listed(self, chunk: Chunk) -> list[CountTally]:
        return [self(chunk)]

    def money(self, chunk: Chunk) -> list[Tally]:
        return [tally.money for tally in self._tallies(chunk)]

    def _tallies(self, chunk: Chunk) -> list[CountTally]:
        seating = new_seating(self.game, self.strategies, self.actions, chunk.size)
        play_tables(self.game, self.symbols, self.rules, seating, self.seed, chunk)
        played = played_in(seating.counts)
        shoes = seating.finished[0]
        tallies = []
        for number, player in enumerate(self.strategies.players):
            by_shoe = ShoeSums()
            if player["counts"]:
                by_shoe = ShoeSums.of(seating.money_by_shoe[:shoes, number], seating.rounds_by_shoe[:shoes])
            own = played.within(int(player["first_bin"]), int(player["bins"]))
            tallies.append(CountTally.of(player["bets"][:BINS], own, by_shoe))
        return tallies


def simulation_of(game: Blackjack, players: Sequence[Counter], seed: int) -> CountSimulation | TableSimulation:
    """The fastest that can play them."""
    if len(players) == 1 and (in_lanes := CountSimulation.of(game, players[0], seed)):
        return in_lanes
    return TableSimulation.of(game, players, seed)
