"""Grading by decision: play rounds, and add up what each choice gave away."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from oddsmith.core.executor import Chunk, Executor, chunks
from oddsmith.core.rng import stream
from oddsmith.core.stats import Moments
from oddsmith.games.blackjack.exact.examiner import Examiner, examine_rounds
from oddsmith.games.blackjack.exact.mistakes import Mistake, ranked_mistakes
from oddsmith.games.blackjack.exact.solver import Solver
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.games.blackjack.tables import ACTIONS
from oddsmith.players.entrant import Entrant
from oddsmith.players.guests.guest import Guest
from oddsmith.players.table import Table
from oddsmith.workbench.sampling.budgets import chunk_size, default_rounds, executor_for
from oddsmith.workbench.sampling.journals import Journal


@dataclass(frozen=True)
class _Examination:
    game: Blackjack
    examiner: Examiner
    entrant: Entrant
    seed: int

    def __call__(self, chunk: Chunk) -> list[Any]:
        game, engine, policy = self.game, self.game.engine, self.entrant.make()
        losses, values = np.zeros(chunk.size), np.zeros(len(ACTIONS))
        sums = np.zeros((game.table_size, len(ACTIONS), len(ACTIONS), 2))
        if not isinstance(policy, Guest):
            luck, choices = stream(self.seed, chunk.number, 0), stream(self.seed, chunk.number, 1)
            examine_rounds(engine, game.new_states()[0], policy, self.examiner, luck, choices, values, sums, losses)
            return [Moments.of(losses), sums]
        table = Table(game, [self.entrant], self.seed, chunk.number)
        for played in range(chunk.size):
            table.begin()
            while not table.over:
                action = table.choice()
                losses[played] += self.examiner.charge(engine, table.round.state, action, values, sums)
                table.act(action)
        return [Moments.of(losses), sums]


def examine(
    solver: Solver, entrant: Entrant, n: int | None, seed: int, executor: Executor, journal: Journal
) -> tuple[Moments, list[Mistake]]:
    """What the player gives up in a round, and where."""
    game = solver.game
    n = n or default_rounds(game, [entrant])
    work, parts = _Examination(game, solver.examiner, entrant, seed), chunks(n, chunk_size(game, [entrant]))
    zeros: list[Any] = [Moments(), np.zeros(1)]
    losses, sums = journal.add_up(
        f"Grading {entrant.name}", executor_for(game, [entrant], executor), work, parts, n, zeros
    )
    ups, situations = game.labels, game.tables.situations
    return losses, ranked_mistakes(
        (situations[index // len(ups)].row, ups[index % len(ups)], action, best, *sums[index, action, best] / n)
        for index, action, best in np.argwhere(sums[..., 1]).tolist()
    )
