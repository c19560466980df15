"""A league: players are drawn to mixed tables, and take each seat in turn."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.executor import Chunk, Executor, chunks
from oddsmith.core.policies import Seated, play_out
from oddsmith.core.protocol import Array, Engine, Policy, State
from oddsmith.core.rng import Stream, stream
from oddsmith.core.stats import Moments, allowing_for_rare_events
from oddsmith.core.watching import watched
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.users import for_one_run
from oddsmith.workbench.ratings import rate_players
from oddsmith.workbench.results.comparing import Meeting, Standing
from oddsmith.workbench.runner import Runner
from oddsmith.workbench.sampling.budgets import any_user_player, executor_for


class LineUpResults(NamedTuple):
    """Of one line-up, played once from each rotation of its seats."""

    payoffs: Array  # [game, bot] NaN if it sat out
    scores: Array  # [game, bot] likewise
    seats: Array  # [bot] how many it had in each game
    wins: Array  # [bot] in all games, from all of its seats


def league(
    kit: Kit, bots: Sequence[Bot], n: int, seed: int, executor: Executor
) -> tuple[list[Standing], list[Meeting]]:
    """`n` games, or as many more as finish the last line-up."""
    seats = kit.game.seats
    n = math.ceil(n / seats) * seats
    records = _Records()
    bots = for_one_run(bots, seed)
    with progress.task("Playing the league", n) as reached:
        line_ups = executor_for(kit.game, bots, executor).map(_PlayLineUp(kit, bots, seed), chunks(n, seats))
        for done, results in enumerate(line_ups, 1):
            records.add(results)
            reached(done * seats)
    return records.standings(bots), records.meetings(bots)


class _Records:
    """A line-up's games go together, so it is one sample of each interval. Bots go by their numbers."""

    def __init__(self) -> None:
        self.payoff: dict[int, Moments] = defaultdict(Moments)
        self.score: dict[int, Moments] = defaultdict(Moments)
        self.ahead: dict[tuple[int, int], Moments] = defaultdict(Moments)  # by player and rival
        self.games: Counter[tuple[int, int]] = Counter()  # likewise; against itself, all that a player played
        self.seats: list[Array] = []  # [line-up][bot]
        self.wins: list[Array] = []  # likewise

    def add(self, results: LineUpResults) -> None:
        self.seats.append(results.seats)
        self.wins.append(results.wins)
        payoffs = results.payoffs.mean(axis=0)
        scores = results.scores.mean(axis=0)
        leads = np.sign(results.scores[:, :, None] - results.scores[:, None, :])  # [game, player, rival]
        ahead = (leads.mean(axis=0) + 1) / 2
        seated = np.flatnonzero(~np.isnan(payoffs)).tolist()
        for player in seated:
            self.payoff[player] += Moments(1, payoffs[player])
            self.score[player] += Moments(1, scores[player])
            for rival in seated:
                self.ahead[player, rival] += Moments(1, ahead[player, rival])
                self.games[player, rival] += len(results.payoffs)

    def standings(self, bots: Sequence[Bot]) -> list[Standing]:
        standings = [self._standing(player, bot.name) for player, bot in enumerate(bots)]
        rated = rate_players(np.array(self.seats), np.array(self.wins))
        for standing, rating, ci95 in zip(standings, rated.ratings, rated.ci95, strict=True):
            if standing.games:
                standing.rating = float(rating)
                standing.rating_ci95 = float(ci95)
        return standings

    def _standing(self, player: int, name: str) -> Standing:
        payoff = self.payoff[player]
        games = self.games[player, player]
        return Standing(
            player=name,
            seconds=0.0,
            ev=payoff.mean,
            win_rate=payoff.mean,
            ci95=_interval(payoff, games),
            money=self.score[player].mean,
            money_ci95=self.score[player].ci95,
            games=games,
        )

    def meetings(self, bots: Sequence[Bot]) -> list[Meeting]:
        meetings = []
        for (player, rival), games in sorted(self.games.items()):
            if player != rival:
                ahead = self.ahead[player, rival]
                meetings.append(
                    Meeting(bots[player].name, bots[rival].name, games, ahead.mean, _interval(ahead, games))
                )
        return meetings


@dataclass(frozen=True)
class _PlayLineUp:
    kit: Kit
    bots: Sequence[Bot]
    seed: int

    def __call__(self, chunk: Chunk) -> LineUpResults:
        game = self.kit.game
        order = np.random.default_rng([self.seed, chunk.number]).permutation(len(self.bots))
        line_up = np.resize(order, game.seats)
        policies = [] if any_user_player(self.bots) else [bot.policy() for bot in self.bots]
        shape = (chunk.size, len(self.bots))
        results = LineUpResults(
            payoffs=np.full(shape, np.nan),
            scores=np.full(shape, np.nan),
            seats=np.bincount(line_up, minlength=len(self.bots)),
            wins=np.zeros(len(self.bots)),
        )
        for turn in range(chunk.size):
            seated = np.roll(line_up, turn)
            state = self._play_game(seated, policies, chunk.number * game.seats + turn)
            for seat, bot in enumerate(seated):
                results.payoffs[turn, bot] = game.engine.payoff(state, seat)
                results.wins[bot] += results.payoffs[turn, bot]
                results.scores[turn, bot] = game.engine.score(state, seat)
        return results

    def _play_game(self, seated: Array, policies: list[Policy], number: int) -> State:
        if any_user_player(self.bots):
            return Runner(self.kit, [self.bots[bot] for bot in seated], self.seed, number).play_round()
        # Everyone is in the chain, seated or not, so that all line-ups share one compiled loop.
        everyone = policies[0]
        for bot in range(1, len(policies)):
            its_seats = sum(1 << int(seat) for seat in np.flatnonzero(seated == bot))
            everyone = Seated(its_seats, policies[bot], everyone)
        everyone = watched(everyone, policies)
        state = self.kit.game.new_states()[0]
        _play(self.kit.game.engine, state, everyone, stream(self.seed, number, 0), stream(self.seed, number, 1))
        return state


@kernel
def _play(engine: Engine, state: State, policy: Policy, luck: Stream, choices: Stream) -> None:
    engine.start(state)
    play_out(engine, state, policy, luck, choices)


def _interval(share: Moments, games: int) -> float:
    """Not zero even for a player who never won. One that spans every possible share means too few to tell."""
    ci95 = allowing_for_rare_events(share.ci95, games, 1.0)
    return ci95 if ci95 < 1 else math.nan
