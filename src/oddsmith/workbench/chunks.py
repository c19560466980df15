"""Playing one chunk of rounds with any players."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from oddsmith.core.executor import Chunk
from oddsmith.core.policies import play_rounds, seat
from oddsmith.core.protocol import Array, Game
from oddsmith.core.rng import stream
from oddsmith.core.stats import ShoeSums, Tally
from oddsmith.players.api import Limits
from oddsmith.players.entrant import Entrant
from oddsmith.players.table import Table
from oddsmith.workbench.budgets import has_guests


@dataclass(frozen=True)
class ProtocolSimulation:
    """In a contest the players take each seat in turn."""

    game: Game
    entrants: Sequence[Entrant]
    seed: int
    limits: Limits | None = None

    def __call__(self, chunk: Chunk) -> list[Tally]:
        seats = self.game.seats
        turns = seats if self.game.contest else 1
        parts, shoes = [], None
        for turn in range(turns):
            payoffs, number = np.empty((len(range(turn, chunk.size, turns)), seats)), chunk.number * turns + turn
            seated = [self.entrants[(place - turn) % seats] for place in range(seats)]
            if has_guests(seated):
                shoes = self._play_at_table(seated, number, payoffs)
            else:
                made = {id(entrant): entrant.make() for entrant in seated}
                policy = seat([made[id(entrant)] for entrant in seated])
                luck, choices = stream(self.seed, number, 0), stream(self.seed, number, 1)
                play_rounds(self.game.engine, self.game.new_states()[0], policy, luck, choices, payoffs)
            parts.append(np.roll(payoffs, -turn, axis=1))
        columns = np.concatenate(parts).T
        tallies = [Tally.of(column) for column in columns]
        if shoes is not None:
            for tally, column in zip(tallies, columns, strict=True):
                tally.shoes = ShoeSums.of(np.bincount(shoes, column), np.bincount(shoes))
        return tallies

    def _play_at_table(self, seated: Sequence[Entrant], number: int, payoffs: Array) -> Array | None:
        """Returns each round's shoe if someone varies the bet, since rounds of a shoe then go together."""
        table, fresh = Table(self.game, seated, self.seed, number, self.limits), np.zeros(len(payoffs), np.int64)
        for played in range(len(payoffs)):
            table.begin()
            while not table.over:
                table.act(table.choice())
            payoffs[played], fresh[played] = table.winnings(), table.round.fresh
        return np.cumsum(fresh) - 1 if fresh.any() and any(guest.bets for guest in table.guests) else None
