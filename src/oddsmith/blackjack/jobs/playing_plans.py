"""Playing a counter's plan: first a pilot run that settles the ramp, then the rounds that are reported."""

import math
from collections.abc import Iterable
from functools import partial

from oddsmith.blackjack.counting.ramps import Pilot, choose_ramp
from oddsmith.blackjack.counting.simulator import COUNTING_ROUNDS, CountSimulation, CountTally
from oddsmith.blackjack.game import Blackjack, require_blackjack
from oddsmith.blackjack.players.plans import CounterSettings, Plan, make_plan
from oddsmith.blackjack.specs import DEFAULT_ROUNDS
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Chunk, Executor, chunks
from oddsmith.core.protocol import Game
from oddsmith.core.stats import Moments
from oddsmith.workbench.kit_parts import Measurement
from oddsmith.workbench.results.studies import BATCHES, Outcome
from oddsmith.workbench.sampling.journals import Sampling
from oddsmith.workbench.specs import PlayerSpec

FIRST_PILOT_CHUNK = 2**40  # far beyond any that a reported run reaches
CHUNKS_A_BATCH = 2**20
STUDY_ROUNDS = 40_000_000


def counting_game(game: Game) -> Blackjack:
    blackjack = require_blackjack(game, "Counting")
    if not blackjack.engine.removal:
        raise InputError("An infinite deck (INF) has nothing to count. Give a number of decks, such as 6D.")
    return blackjack


def run_plan(plan: Plan, n: int, sampling: Sampling) -> CountTally:
    refine_ramp(plan, n, sampling)
    return _play("Counting", plan, chunks(n, COUNTING_ROUNDS), n, sampling)


def refine_ramp(plan: Plan, n: int, sampling: Sampling) -> None:
    """Correct the model's ramp by a pilot run on other shoes than the `n` rounds', so that those are not flattered."""
    if plan.given_ramp:
        return
    n = min(n // 4, DEFAULT_ROUNDS)
    parts = (Chunk(FIRST_PILOT_CHUNK + number, size) for number, size in chunks(n, COUNTING_ROUNDS))
    pilot = Pilot(*_play("Finding the ramp", plan, parts, n, sampling).sums)
    plan.bets = choose_ramp(plan.stakes, plan.model, plan.indices, plan.spots, pilot)
    sampling.journal.forget_old_ramp("Counting")


def _play(label: str, plan: Plan, parts: Iterable[Chunk], n: int, sampling: Sampling) -> CountTally:
    work = CountSimulation.of(plan.game, plan.counter(), sampling.seed)
    work(Chunk(0, 1))  # compile before the clock starts
    (tally,) = sampling.journal.add_up(label, sampling.executor, work.listed, parts, n, [CountTally()])
    return tally


class _CountMeasure:
    """A study's `measure = "count"`: a counter's SCORE."""

    def suits(self, player: PlayerSpec) -> bool:
        return player.name == "counter"

    def prepare(self, game: Game, player: PlayerSpec) -> Measurement:
        plan = make_plan(counting_game(game), CounterSettings.parse("counter", player.settings))
        return partial(_score_by_batch, plan)


def _score_by_batch(plan: Plan, n: int | None, seed: int) -> Outcome:
    """SCORE is no mean, so each batch gives its linear part. It is negative in a losing game."""
    n = n or STUDY_ROUNDS
    refine_ramp(plan, n, Sampling(seed=seed, executor=Executor(1)))
    work = CountSimulation.of(plan.game, plan.counter(), seed)
    size = math.ceil(n / BATCHES)
    batches = []
    for batch in range(BATCHES):
        won = Moments()
        for number, rounds in chunks(size, COUNTING_ROUNDS):
            won += work(Chunk(batch * CHUNKS_A_BATCH + number, rounds)).money.moments
        batches.append(won)
    whole = sum(batches, Moments())
    scale = 1e6 * abs(whole.mean) / (whole.sd**2 or 1)
    return Outcome("score", [scale * (2 * batch.mean - whole.mean) for batch in batches], size * BATCHES)


COUNT_MEASURE = _CountMeasure()
