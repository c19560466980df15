"""Measuring one cell. A sampled figure comes as batch means, and batch for batch all players meet the same deals."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from oddsmith.blackjack.counting.simulator import COUNTING_ROUNDS, CountSimulation
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.jobs.playing_plans import counting_game, refine_ramp
from oddsmith.blackjack.players.counters import CounterSettings, Plan, make_plan
from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Chunk, Executor, chunks
from oddsmith.core.parsing import parse_spec
from oddsmith.core.stats import Moments
from oddsmith.core.storage.fingerprint import Fingerprint, recording
from oddsmith.workbench.jobs.grading import fixed_strategy, grade_bot
from oddsmith.workbench.learning.trials import ready
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.players.methods import METHODS
from oddsmith.workbench.players.trained import learning_game
from oddsmith.workbench.sampling.budgets import default_rounds
from oddsmith.workbench.sampling.journals import Journal
from oddsmith.workbench.studies.deals import mean_over
from oddsmith.workbench.studies.files import Cell, check_player

BATCHES = 40
COUNTED_ROUNDS = 40_000_000


@dataclass
class Outcome:
    metric: str = ""  # regret, ev, win_rate or score
    batches: list[float] = field(default_factory=list)  # just one if it is exact
    n: int | None = None
    seconds: float = 0.0
    error: str | None = None


@dataclass(frozen=True)
class Job:
    """A cell with its files read, so that it can run anywhere."""

    cell: Cell
    game: Any = None
    player: Bot | Plan | None = None  # None for a method, which is still to be trained
    others: Bot | None = None
    checkpoint: Path | None = None
    error: str | None = None
    fingerprint: Fingerprint = field(default_factory=Fingerprint)

    @classmethod
    def of(cls, cell: Cell, checkpoint: Path | None) -> "Job":
        try:
            with recording() as fingerprint:
                game = cell.load_game()
                player = _player_of(cell, game)
                others = _made_once(load_player(cell.located(cell.against), game)) if cell.against else None
            return cls(cell, game, player, others, checkpoint, fingerprint=fingerprint)
        except Exception as error:
            return cls(cell, error=_worded(error))


def _player_of(cell: Cell, game: Any) -> Bot | Plan | None:
    text = cell.located(cell.name)
    if cell.measure == "count":
        return make_plan(counting_game(game), CounterSettings.parse("counter", parse_spec(text).settings))
    if text.partition(":")[0].lower() in METHODS or cell.measure == "solve":
        check_player(text, game)
        return None
    return _made_once(load_player(text, learning_game(game) if cell.measure == "grade" else game))


def _made_once(bot: Bot) -> Bot:
    """A user's player may read files as it is made, and a cluster must be sent those."""
    if bot.is_users:
        bot.make()
    return bot


def measure(job: Job) -> tuple[Outcome, Fingerprint]:
    """With all that the outcome depends on."""
    started = time.perf_counter()
    try:
        with progress.quietly(), recording(job.fingerprint):
            outcome = Outcome(error=job.error) if job.error else _measure(job)
    except Exception as error:  # the other cells must go on
        outcome = Outcome(error=_worded(error))
    outcome.seconds = time.perf_counter() - started
    return outcome, job.fingerprint


def _worded(error: Exception) -> str:
    return (str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}")[:400]


def _measure(job: Job) -> Outcome:
    cell, game, decision_values = job.cell, job.game, None
    if cell.measure == "solve":
        return Outcome("ev", [solver_for(game).ev])
    if isinstance(job.player, Plan):
        return _score(job.player, cell.n or COUNTED_ROUNDS, cell.seed)
    method = cell.located(cell.name)
    bot = job.player or ready(game, method, cell.train, None, cell.seed, Executor(1), job.checkpoint)
    if cell.measure == "grade":
        solver = solver_for(game)
        if fixed_strategy(solver, bot.make()) is not None:
            return Outcome("regret", [grade_bot(game, bot).regret or 0.0])
        game, decision_values = solver.game, solver.decision_values
    elif bot.spots > 1:
        raise InputError('simulate gives a player one seat here. Use measure = "count" for several spots.')
    bots = [bot, *[job.others or bot] * (game.seats - 1)]
    size = -(-(cell.n or default_rounds(game, bots)) // (BATCHES * game.seats)) * game.seats
    means = [mean_over(game, bots, decision_values, cell.seed, batch, size) for batch in range(BATCHES)]
    return Outcome("regret" if decision_values else "win_rate" if game.contest else "ev", means, size * BATCHES)


def _score(plan: Plan, n: int, seed: int) -> Outcome:
    """SCORE is no mean, so each batch gives its linear part. It is negative in a losing game."""
    refine_ramp(plan, n, seed, Executor(1), Journal())
    work, size = CountSimulation.of(plan.game, plan.counter(), seed), -(-n // BATCHES)
    batches = [
        sum(
            (work(Chunk(batch << 20 | at, rounds)).money.moments for at, rounds in chunks(size, COUNTING_ROUNDS)),
            Moments(),
        )
        for batch in range(BATCHES)
    ]
    whole = sum(batches, Moments())
    scale = 1e6 * abs(whole.mean) / (whole.sd**2 or 1)
    return Outcome("score", [scale * (2 * batch.mean - whole.mean) for batch in batches], size * BATCHES)
