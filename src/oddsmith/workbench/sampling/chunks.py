"""Playing one chunk of rounds with any players."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.simulation.recording import apply_stakes, play_shoes
from oddsmith.core.bot import Bot
from oddsmith.core.executor import Chunk
from oddsmith.core.player import Limits
from oddsmith.core.policies import play_rounds, seat
from oddsmith.core.protocol import Array, Game
from oddsmith.core.rng import stream
from oddsmith.core.stats import ShoeSums, Tally
from oddsmith.workbench.runner import Table
from oddsmith.workbench.sampling.budgets import any_user_player


@dataclass(frozen=True)
class ProtocolSimulation:
    """In a contest the players take each seat in turn."""

    game: Game
    bots: Sequence[Bot]
    seed: int
    limits: Limits | None = None

    def __call__(self, chunk: Chunk) -> list[Tally]:
        seats, in_order = self.game.seats, [bot for bot in self.bots for _ in range(bot.spots)]
        turns = seats if self.game.contest else 1
        parts, shoes = [], None
        for turn in range(turns):
            payoffs, number = np.empty((len(range(turn, chunk.size, turns)), seats)), chunk.number * turns + turn
            seated = [in_order[(place - turn) % seats] for place in range(seats)]
            if any_user_player(seated):
                shoes = self._play_at_table(seated, number, payoffs)
            else:
                made = {id(bot): bot.make() for bot in seated}
                shoes = self._play_compiled([made[id(bot)] for bot in seated], number, payoffs)
            parts.append(np.roll(payoffs, -turn, axis=1))
        firsts = np.cumsum([0, *(bot.spots for bot in self.bots[:-1])])
        columns = np.add.reduceat(np.concatenate(parts), firsts, axis=1).T
        tallies = [Tally.of(column) for column in columns]
        if shoes is not None:
            for tally, column in zip(tallies, columns, strict=True):
                tally.shoes = ShoeSums.of(np.bincount(shoes, column), np.bincount(shoes))
        return tallies

    def _play_compiled(self, policies: Sequence[Any], number: int, payoffs: Array) -> Array | None:
        game = self.game
        if not (isinstance(game, Blackjack) and any(bot.bets for bot in self.bots)):
            luck, choices = stream(self.seed, number, 0), stream(self.seed, number, 1)
            play_rounds(game.engine, game.new_states()[0], seat(policies), luck, choices, payoffs)
            return None
        payoffs[:], starts, shoes = play_shoes(game, seat(policies), self.seed, Chunk(number, len(payoffs)))
        for place, policy in enumerate(policies):
            if hasattr(policy, "stake"):
                apply_stakes(game.engine, policy, starts, payoffs, place)
        return shoes

    def _play_at_table(self, seated: Sequence[Bot], number: int, payoffs: Array) -> Array | None:
        """Returns each round's shoe if someone varies the bet, since rounds of a shoe then go together."""
        table, fresh = Table(self.game, seated, self.seed, number, self.limits), np.zeros(len(payoffs), np.int64)
        for played in range(len(payoffs)):
            table.play_round()
            payoffs[played], fresh[played] = table.winnings(), table.round.fresh
        bets = any(guest.bets for guest in table.guests) or any(bot.bets for bot in seated)
        return np.cumsum(fresh) - 1 if fresh.any() and bets else None
