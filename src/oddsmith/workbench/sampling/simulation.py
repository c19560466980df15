"""Playing many rounds with any players, and adding up what each won."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oddsmith.core.bot import Bot
from oddsmith.core.executor import Chunk, chunks
from oddsmith.core.player import Limits
from oddsmith.core.policies import play_rounds, seat
from oddsmith.core.protocol import Array, Game, Policy
from oddsmith.core.rng import stream
from oddsmith.core.stats import ShoeSums, Tally
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.kit_parts import Simulator
from oddsmith.workbench.players.users import for_one_run
from oddsmith.workbench.results.scores import SeatResult, Simulation
from oddsmith.workbench.runner import Runner
from oddsmith.workbench.sampling.budgets import any_user_player, chunk_size, default_rounds, executor_for
from oddsmith.workbench.sampling.journals import Sampling


class Played(NamedTuple):
    winnings: Array  # [round, seat]
    shoes: Array | None = None  # [round] its shoe's number, if bets vary: the rounds of a shoe then go together


@dataclass(frozen=True)
class ProtocolSimulation:
    """Plays one chunk through the game's engine. In a contest the players take each seat in turn."""

    kit: Kit
    bots: Sequence[Bot]
    seed: int
    limits: Limits | None = None

    def simulator(self) -> Simulator:
        return Simulator(self, chunk_size(self.kit.game, self.bots))

    def __call__(self, chunk: Chunk) -> list[Tally]:
        game = self.kit.game
        by_spot = [bot for bot in self.bots for _ in range(bot.spots)]
        turns = game.seats if game.contest else 1
        winnings = []
        for turn in range(turns):
            part = Chunk(chunk.number * turns + turn, len(range(turn, chunk.size, turns)))
            played = self._play(rotated(by_spot, turn), part)
            winnings.append(np.roll(played.winnings, -turn, axis=1))  # back in the players' order
        return self._tallies(np.concatenate(winnings), played.shoes)

    def play_compiled(self, policies: Sequence[Policy], chunk: Chunk) -> Played:
        game = self.kit.game
        payoffs = np.empty((chunk.size, game.seats))
        luck = stream(self.seed, chunk.number, 0)
        choices = stream(self.seed, chunk.number, 1)
        play_rounds(game.engine, game.new_states()[0], seat(policies), luck, choices, payoffs)
        return Played(payoffs)

    def _play(self, seated: Sequence[Bot], chunk: Chunk) -> Played:
        if any_user_player(seated):
            return self._play_in_python(seated, chunk)
        return self.play_compiled(policies_of(seated), chunk)

    def _play_in_python(self, seated: Sequence[Bot], chunk: Chunk) -> Played:
        runner = Runner(self.kit, seated, self.seed, chunk.number, self.limits)
        winnings = np.empty((chunk.size, len(seated)))
        after_shuffle = np.zeros(chunk.size, np.int64)
        for played in range(chunk.size):
            runner.play_round()
            winnings[played] = runner.winnings()
            after_shuffle[played] = runner.round.fresh
        bets_vary = any(player.bets for player in runner.user_players) or any(bot.bets for bot in seated)
        if bets_vary and after_shuffle.any():
            return Played(winnings, np.cumsum(after_shuffle) - 1)
        return Played(winnings)

    def _tallies(self, winnings: Array, shoes: Array | None) -> list[Tally]:
        """One for each player, whose spots are added together."""
        first_spots = np.cumsum([0, *(bot.spots for bot in self.bots[:-1])])
        tallies = []
        for won in np.add.reduceat(winnings, first_spots, axis=1).T:
            tally = Tally.of(won)
            if shoes is not None:
                tally.shoes = ShoeSums.of(np.bincount(shoes, won), np.bincount(shoes))
            tallies.append(tally)
        return tallies


def rotated(bots: Sequence[Bot], turn: int) -> list[Bot]:
    """With the first of them in the seat `turn`."""
    return [bots[(place - turn) % len(bots)] for place in range(len(bots))]


def policies_of(seated: Sequence[Bot]) -> list[Policy]:
    """Seats that hold the same bot share one policy."""
    made = {id(bot): bot.policy() for bot in seated}
    return [made[id(bot)] for bot in seated]


def simulate_bots(kit: Kit, bots: Sequence[Bot], sampling: Sampling, limits: Limits | None = None) -> Simulation:
    """`limits` bind the bets of users' players."""
    n = sampling.n or default_rounds(kit.game, bots)
    kit = kit.with_seats(sum(bot.spots for bot in bots))
    bots = for_one_run(bots, sampling.seed)
    sampling = sampling.suited_to(bots)
    simulator = kit.simulator(bots, sampling.seed, limits)
    if simulator is None:
        simulator = ProtocolSimulation(kit, bots, sampling.seed, limits).simulator()
    simulator.play(Chunk(0, 0))  # compile before the clock starts

    journal = sampling.journal
    if any(bot.chose_ramp for bot in bots):
        journal.forget_old_ramp("Playing")
    executor = executor_for(kit.game, bots, sampling.executor)
    nothing_yet = [Tally() for _ in bots]
    done, _, kept = journal.kept("Playing", nothing_yet)
    # A run that another version began keeps its chunks' size, so that each round is played once.
    size = math.ceil(kept[0].moments.n / done) if done and kept[0].moments.n else simulator.chunk_size
    totals = journal.add_up("Playing", executor, simulator.play, chunks(n, size), n, nothing_yet)
    seats = [_seat_result(kit.game, bot.name, total) for bot, total in zip(bots, totals, strict=True)]
    return Simulation(**kit.about(), n=n, seed=sampling.seed, seconds=journal.seconds, players=seats)


def _seat_result(game: Game, name: str, tally: Tally) -> SeatResult:
    moments = tally.moments
    shares = None
    if tally.outcomes is not None:
        shares = {net: tally.outcomes[net] / moments.n for net in sorted(tally.outcomes)}
    return SeatResult(
        player=name,
        ev=moments.mean,
        sd=moments.sd,
        ci95=tally.share_ci95 if game.contest else tally.ci95,
        win_rate=moments.mean if game.contest else None,
        wins=tally.signs[1] / moments.n,
        pushes=tally.signs[0] / moments.n,
        losses=tally.signs[-1] / moments.n,
        outcomes=shares,
    )
