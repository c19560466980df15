"""One method or player, given its settings and a budget, and scored."""

import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.storage.files import is_file, remove
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.learning.checkpoints import read_checkpoint
from oddsmith.workbench.learning.runs import Run
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.players.names import is_method, is_users_player
from oddsmith.workbench.results.tuning import SettingValue, Trial
from oddsmith.workbench.scoring import score
from oddsmith.workbench.specs import Budget, MethodSpec


def trained_bot(kit: Kit, method: MethodSpec, budget: Budget, seed: int, checkpoint: Path | None) -> Bot:
    """On one thread. With no budget, the method gets a short one of its own."""
    run = Run(kit, method, seed, Executor(1), reviewed=False)
    if checkpoint and is_file(checkpoint):
        with suppress(InputError):  # left by another search
            run.resume(checkpoint, read_checkpoint(checkpoint))
    if budget.seconds:
        run.go(Budget(seconds=budget.seconds - run.earlier_seconds), checkpoint)
    else:
        run.go(Budget(n=budget.n or run.trainer.quick_budget), checkpoint)
    if checkpoint:
        remove(checkpoint)
    return run.bot()


class Candidate(NamedTuple):
    settings: dict[str, SettingValue]
    seed: int


@dataclass(frozen=True)
class TryCandidate:
    kit: Kit
    method: MethodSpec
    budget: Budget
    share: float  # of the usual number of rounds for a score
    folder: Path | None = None  # for checkpoints

    def __call__(self, candidate: Candidate) -> Trial:
        started = time.perf_counter()
        trial = Trial(method=self.method.text, settings=candidate.settings, seed=candidate.seed)
        try:
            method = self.method.with_settings(candidate.settings)
            trial.method = method.text
            n = self.budget.n if is_users_player(method.as_player()) else None
            with progress.quietly():
                scored = score(self.kit, self._bot(method, candidate), candidate.seed, Executor(1), self.share, n)
            trial.score = scored.ev
            trial.ci95 = scored.ci95
        except Exception as error:  # one bad setting must not end the search
            trial.error = str(error)[:300] or type(error).__name__
        trial.seconds = time.perf_counter() - started
        return trial

    def _bot(self, method: MethodSpec, candidate: Candidate) -> Bot:
        if not is_method(method.as_player(), self.kit):
            return load_player(method.as_player(), self.kit.as_graded())
        checkpoint = None
        if self.folder is not None:
            checkpoint = self.folder / f"trial-{candidate.seed}-{len(candidate.settings)}.checkpoint"
        return trained_bot(self.kit, method, self.budget, candidate.seed, checkpoint)
