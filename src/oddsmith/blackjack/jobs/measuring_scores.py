"""SCORE in batches, so that any two players can be held against each other on the same shoes."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from oddsmith.blackjack.counting.model import Forecast, round_variance
from oddsmith.blackjack.counting.simulator import COUNTING_ROUNDS
from oddsmith.blackjack.counting.tracker import Tracker, value_rounds
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.jobs.playing_plans import FIRST_PILOT_CHUNK, refine_ramp, simulation_for
from oddsmith.blackjack.players.counters import TrackerSettings, tracker_of
from oddsmith.blackjack.players.plans import CounterSettings, Plan, counting_game, make_plan
from oddsmith.blackjack.simulation.recording import apply_stakes, play_lanes_shoes
from oddsmith.core.executor import Chunk, Executor, chunks
from oddsmith.core.protocol import Game
from oddsmith.core.stats import Moments
from oddsmith.workbench.kit_parts import Measurement
from oddsmith.workbench.results.studies import BATCHES, Outcome
from oddsmith.workbench.sampling.journals import Sampling
from oddsmith.workbench.specs import PlayerSpec

CHUNKS_A_BATCH = 2**20
STUDY_ROUNDS = 40_000_000
MOST_TRACKED = 40_000_000  # rounds: the tracker is some 200 times slower than a counter
MOST_IN_TRACKERS_PILOT = 100_000


class _CountMeasure:
    """A study's `measure = "count"`."""

    def suits(self, player: PlayerSpec) -> bool:
        return player.name in ("counter", "tracker")

    def prepare(self, game: Game, player: PlayerSpec) -> Measurement:
        if player.name == "tracker":
            return partial(_trackers_score, counting_game(game), TrackerSettings.parse("tracker", player.settings))
        plan = make_plan(counting_game(game), CounterSettings.parse("counter", player.settings))
        return partial(_counters_score, plan)


COUNT_MEASURE = _CountMeasure()


def score_by_batch(plan: Plan, n: int, seed: int, executor: Executor, first_batch: int = 0) -> Outcome:
    """With the bets that the plan has now."""
    work = simulation_for(plan, seed)
    return _by_batch(lambda chunk: work(chunk).money.moments, n, executor, first_batch)


def _counters_score(plan: Plan, n: int | None, seed: int) -> Outcome:
    n = n or STUDY_ROUNDS
    refine_ramp(plan, n, Sampling(seed=seed, executor=Executor(1)))
    return score_by_batch(plan, n, seed, Executor(1))


def _trackers_score(game: Blackjack, settings: TrackerSettings, n: int | None, seed: int) -> Outcome:
    """Unless it is told how much to bet, it bets for the highest SCORE, as a counter does."""
    n = min(n or STUDY_ROUNDS, MOST_TRACKED)
    tracker = tracker_of(game, settings)
    if not settings.model_fields_set & {"bankroll", "kelly"}:
        pilot = Chunk(FIRST_PILOT_CHUNK, min(n, MOST_IN_TRACKERS_PILOT))
        tracker = tracker._replace(kelly=_best_kelly(game, tracker, seed, pilot))

    def play(chunk: Chunk) -> Moments:
        winnings, cards_left, _ = play_lanes_shoes(game, tracker, seed, chunk)
        apply_stakes(game.engine, tracker, cards_left, winnings, 0)
        return Moments.of(winnings[:, 0])

    return _by_batch(play, n, Executor(1))


def _best_kelly(game: Blackjack, tracker: Tracker, seed: int, pilot: Chunk) -> float:
    """By the advantages that the tracker itself finds in a pilot run."""
    advantages = np.zeros(pilot.size)
    value_rounds(game.engine, tracker, play_lanes_shoes(game, tracker, seed, pilot).starts, advantages)
    forecast = Forecast(np.full(pilot.size, 1 / pilot.size), advantages, np.full(pilot.size, round_variance(game)))
    kellys = tracker.highest_bet * np.geomspace(2, 2e4, 60)
    return float(max(kellys, key=lambda kelly: forecast.score(np.clip(kelly * advantages, 1, tracker.highest_bet))))


def _by_batch(play: Callable[[Chunk], Moments], n: int, executor: Executor, first_batch: int = 0) -> Outcome:
    """SCORE is no mean, so each batch gives its linear part. It is negative in a losing game."""
    size = math.ceil(n / BATCHES)

    def play_batch(batch: int) -> Moments:
        won = Moments()
        for number, rounds in chunks(size, COUNTING_ROUNDS):
            won += play(Chunk(batch * CHUNKS_A_BATCH + number, rounds))
        return won

    batches = list(executor.map(play_batch, range(first_batch, first_batch + BATCHES)))
    whole = sum(batches, Moments())
    scale = 1e6 * abs(whole.mean) / (whole.sd**2 or 1)
    return Outcome("score", [scale * (2 * batch.mean - whole.mean) for batch in batches], size * BATCHES)
