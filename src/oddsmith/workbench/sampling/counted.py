"""Playing a counter's plan: first a pilot run that settles the ramp, then the rounds that are reported."""

from typing import Any

import numpy as np

from oddsmith.core.errors import InputError
from oddsmith.core.executor import Chunk, Executor, chunks
from oddsmith.games.blackjack.counting import betting
from oddsmith.games.blackjack.counting.simulator import COUNTING_ROUNDS, CountSimulation, CountTally
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.players.counters import Plan
from oddsmith.players.games import require_blackjack
from oddsmith.workbench.sampling.journals import Journal

DEFAULT_ROUNDS = 200_000_000
MODEL_ROUNDS = 2_000_000  # the weight of the model's advantage against a pilot run's, as if it were so many rounds


def counting_game(game: Any) -> Blackjack:
    table = require_blackjack(game, "Counting")
    if not table.engine.removal:
        raise InputError("An infinite deck (INF) has nothing to count. Give a number of decks, such as 6D.")
    return table


def run_plan(plan: Plan, n: int, seed: int, executor: Executor, journal: Journal) -> CountTally:
    refine_ramp(plan, n, seed, executor, journal)
    return _play("Counting", plan, chunks(n, COUNTING_ROUNDS), n, seed, executor, journal)


def refine_ramp(plan: Plan, n: int, seed: int, executor: Executor, journal: Journal) -> None:
    """Correct the model's ramp by a pilot run on other shoes than the `n` rounds', so that those are not flattered."""
    if plan.given_ramp:
        return
    n, model, spots = min(n // 4, DEFAULT_ROUNDS), plan.model, plan.spots
    pilot = (Chunk(2**40 + number, size) for number, size in chunks(n, COUNTING_ROUNDS))
    rounds, sums, squares = _play("Finding the ramp", plan, pilot, n, seed, executor, journal).sums
    advantage = (sums + MODEL_ROUNDS * spots * model.advantage_with(plan.indices)) / (rounds + MODEL_ROUNDS)
    squares = (squares + 1e4 * spots * squares.sum() / (rounds @ spots)) / (rounds + 1e4)
    rising = 1 if model.advantage[-1] >= model.advantage[0] else -1
    advantage = np.maximum.accumulate((advantage / squares)[::rising])[::rising] * squares
    plan.bets = betting.best_ramp(plan.stakes, rounds / rounds.sum(), advantage, squares)


def _play(label: str, plan: Plan, parts: Any, n: int, seed: int, executor: Executor, journal: Journal) -> CountTally:
    work = CountSimulation.of(plan.game, plan.counter(), seed)
    work(Chunk(0, 1))  # compile before the clock starts
    return journal.add_up(label, executor, work.listed, parts, n, [CountTally()])[0]
