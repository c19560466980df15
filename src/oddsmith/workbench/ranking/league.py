"""A league: players are drawn to mixed tables, and take each seat in turn."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.executor import Chunk, Executor, chunks
from oddsmith.core.policies import Seated, play_out
from oddsmith.core.protocol import Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream, stream
from oddsmith.core.stats import Moments, allowing_for_rare_events
from oddsmith.workbench.ranking.standings import Standing
from oddsmith.workbench.runner import Table
from oddsmith.workbench.sampling.budgets import any_user_player, executor_for


@dataclass
class Meeting:
    player: str
    rival: str
    games: int
    ahead: float  # the share of them in which the player ended with more money, with equal money as a half
    ci95: float


@dataclass(frozen=True)
class _Fixture:
    """One table, played once from each rotation of its seats."""

    game: Game
    bots: Sequence[Bot]
    seed: int

    def __call__(self, chunk: Chunk) -> Array:
        """[game, bot, 2] payoff and score; NaN for those who sat out."""
        game, count = self.game, len(self.bots)
        drawn = np.resize(np.random.default_rng([self.seed, chunk.number]).permutation(count), game.seats)
        results, policies = np.full((chunk.size, count, 2), np.nan), [bot.policy() for bot in self.bots]
        for turn in range(chunk.size):
            seated, number = np.roll(drawn, turn), chunk.number * game.seats + turn
            state = self._play(seated, policies, number)
            results[turn, seated] = [
                (game.engine.payoff(state, s), game.engine.score(state, s)) for s in range(game.seats)
            ]
        return results

    def _play(self, seated: Array, policies: list[Policy], number: int) -> State:
        if any_user_player(self.bots):
            return Table(self.game, [self.bots[at] for at in seated], self.seed, number).play_round()
        # Everyone is in the chain, seated or not, so that all tables share one compiled loop.
        table, state = policies[0], self.game.new_states()[0]
        for at, policy in enumerate(policies[1:], 1):
            table = Seated(sum(1 << int(seat) for seat in np.flatnonzero(seated == at)), policy, table)
        _play(self.game.engine, state, table, stream(self.seed, number, 0), stream(self.seed, number, 1))
        return state


@kernel
def _play(engine: Engine, state: State, table: Policy, luck: Stream, choices: Stream) -> None:
    engine.start(state)
    play_out(engine, state, table, luck, choices)


def league(
    game: Game, bots: Sequence[Bot], n: int, seed: int, executor: Executor
) -> tuple[list[Standing], list[Meeting]]:
    """A table's games share its line-up, so a table is one sample of each interval."""
    work, count = _Fixture(game, bots, seed), len(bots)
    # [player, rival] of the share ahead; on the diagonal, the player's payoff. Then the scores.
    moments: Any = np.full((count, count + 1), Moments())
    games = np.zeros((count, count), int)
    n = -(-n // game.seats) * game.seats
    with progress.task("Playing the league", n) as reached:
        for done, results in enumerate(executor_for(game, bots, executor).map(work, chunks(n, game.seats)), 1):
            payoffs, scores = results[..., 0], results[..., 1]
            means = (np.sign(scores[:, :, None] - scores[:, None, :]).mean(axis=0) + 1) / 2
            np.fill_diagonal(means, payoffs.mean(axis=0))
            games += ~np.isnan(means) * len(results)
            for place, mean in np.ndenumerate(np.column_stack([means, scores.mean(axis=0)])):
                moments[place] += Moments() if np.isnan(mean) else Moments(1, mean)
            reached(done * game.seats)
    rows = [
        Standing(
            player=bot.name,
            seconds=0.0,
            ev=moments[at, at].mean,
            win_rate=moments[at, at].mean,
            ci95=_interval(moments[at, at], games[at, at]),
            money=moments[at, -1].mean,
            money_ci95=moments[at, -1].ci95,
            games=int(games[at, at]),
        )
        for at, bot in enumerate(bots)
    ]
    return rows, [
        Meeting(bots[a].name, bots[b].name, int(met), moments[a, b].mean, _interval(moments[a, b], met))
        for (a, b), met in np.ndenumerate(games)
        if a != b and met
    ]


def _interval(share: Moments, games: int) -> float:
    """Not zero even for a player who never won. One that spans every possible share means too few to tell."""
    ci95 = allowing_for_rare_events(share.ci95, games, 1.0)
    return ci95 if ci95 < 1 else math.nan
