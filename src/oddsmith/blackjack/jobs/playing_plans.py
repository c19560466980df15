"""Playing a counter's plan: first a pilot run that settles the ramp, then the rounds that are reported."""

from typing import Any

from oddsmith.blackjack.counting.ramps import Pilot, choose_ramp
from oddsmith.blackjack.counting.simulator import COUNTING_ROUNDS, CountSimulation, CountTally
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.players.counters import Plan
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Chunk, Executor, chunks
from oddsmith.workbench.loading import require_blackjack
from oddsmith.workbench.sampling.journals import Journal

DEFAULT_ROUNDS = 200_000_000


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
    n = min(n // 4, DEFAULT_ROUNDS)
    parts = (Chunk(2**40 + number, size) for number, size in chunks(n, COUNTING_ROUNDS))
    pilot = Pilot(*_play("Finding the ramp", plan, parts, n, seed, executor, journal).sums)
    plan.bets = choose_ramp(plan.stakes, plan.model, plan.indices, plan.spots, pilot)
    journal.forget_old_ramp("Counting")


def _play(label: str, plan: Plan, parts: Any, n: int, seed: int, executor: Executor, journal: Journal) -> CountTally:
    work = CountSimulation.of(plan.game, plan.counter(), seed)
    work(Chunk(0, 1))  # compile before the clock starts
    return journal.add_up(label, executor, work.listed, parts, n, [CountTally()])[0]
