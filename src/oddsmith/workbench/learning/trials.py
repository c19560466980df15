"""One method or search player, given its settings and a budget, and scored."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.parsing import parse_spec
from oddsmith.core.protocol import Game
from oddsmith.core.storage.files import is_file, remove
from oddsmith.workbench.jobs.training import new_run
from oddsmith.workbench.learning.runs import read_checkpoint
from oddsmith.workbench.learning.scoring import score
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.players.methods import METHODS
from oddsmith.workbench.players.trained import learning_game
from oddsmith.workbench.results import Result


@dataclass(kw_only=True)
class Trial(Result):
    method: str  # with all its settings, as `train` takes it
    settings: dict[str, Any]  # those that were searched
    seed: int
    score: float | None = None  # the value a round, or the win rate; None if it failed
    ci95: float | None = None
    seconds: float = 0.0
    error: str | None = None


def with_settings(method: str, settings: dict[str, Any]) -> str:
    name, fixed = parse_spec(method)
    pairs = ",".join(f"{key}={value}" for key, value in (fixed | settings).items())
    return f"{name}:{pairs}" if pairs else name


def ready(
    game: Game,
    method: str,
    n: int | None,
    seconds: float | None,
    seed: int,
    executor: Executor,
    checkpoint: Path | None = None,
) -> Bot:
    """A player, or a method trained for a budget, or else for a short one of its own."""
    if parse_spec(method).name not in METHODS:
        return load_player(method, learning_game(game))
    run = new_run(game, method, seed, executor, reviewed=False)
    if checkpoint and is_file(checkpoint):
        with suppress(InputError):  # left by another search
            run.resume(checkpoint, read_checkpoint(checkpoint))
    run.go(None if seconds else n or run.learner.quick_budget, seconds and seconds - run.earlier_seconds, checkpoint)
    if checkpoint:
        remove(checkpoint)
    return run.bot()


@dataclass(frozen=True)
class Attempt:
    game: Game
    method: str
    n: int | None
    seconds: float | None
    share: float  # of the usual number of rounds for a score
    folder: Path | None = None  # for checkpoints

    def __call__(self, job: tuple[dict[str, Any], int]) -> Trial:
        (settings, seed), started = job, time.perf_counter()
        trial = Trial(method=with_settings(self.method, settings), settings=settings, seed=seed)
        checkpoint = self.folder and self.folder / f"trial-{seed}-{len(settings)}.checkpoint"
        try:
            with progress.quietly():
                bot = ready(self.game, trial.method, self.n, self.seconds, seed, Executor(1), checkpoint)
                scored = score(self.game, bot, seed, Executor(1), self.share)
            trial.score, trial.ci95 = scored.ev, scored.ci95
        except Exception as error:  # one bad setting must not end the search
            trial.error = str(error)[:300] or type(error).__name__
        trial.seconds = time.perf_counter() - started
        return trial
