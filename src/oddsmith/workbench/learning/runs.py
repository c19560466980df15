"""A training run: its budget, its learning curve, and the checkpoints from which it resumes."""

import copy
import itertools
import time
from functools import partial
from pathlib import Path

from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.storage import fingerprint, saved
from oddsmith.core.storage.records import Json
from oddsmith.core.version import __version__
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.players.methods import load_method
from oddsmith.workbench.results.training import CurvePoint, Training
from oddsmith.workbench.scoring import score
from oddsmith.workbench.specs import Budget, MethodSpec

POINTS_PER_DECADE = 6
REVIEW_SHARE = 0.05  # of the usual number of rounds, for a point of the curve


class Run:
    """Unless it is `reviewed`, its curve holds no scores."""

    def __init__(self, kit: Kit, method: MethodSpec, seed: int, executor: Executor, reviewed: bool = True) -> None:
        self.kit = kit
        self.graded = kit.as_graded()
        self.method = load_method(method, self.graded)
        self.name = self.method.name  # of its player
        self.seed = seed
        self.reviewed = reviewed
        self.trainer = self.method.new_trainer(self.graded, seed)
        self.trainer.executor = executor
        self.scoring_executor = Executor(executor.threads)  # never a cluster
        self.fingerprint = fingerprint.current()
        self.curve: list[CurvePoint] = []
        self.resumed_from = 0
        self.seconds = 0.0  # spent learning since this process took the run up
        self.earlier_seconds = 0.0

    def go(self, budget: Budget, checkpoint: Path | None = None) -> str:
        """Learn until the budget is spent or, with none, until the method says so. Returns why it stopped."""
        trainer = self.trainer
        trainer.learn(0)
        if not self.method.resumable:
            checkpoint = None
        checkpoints = saved.Checkpoints(checkpoint, self.snapshot)
        with progress.task(f"Training {self.name}", budget.seconds or budget.n) as reached:
            reason = self._spent(budget)
            while not reason:
                next_review = self._next_review()
                self._learn_up_to(min(trainer.n + trainer.chunk_size, next_review, budget.n or next_review))
                if checkpoint and not checkpoint.exists():  # the first review may compile, and be deaf to Ctrl-C
                    checkpoints.save()
                if trainer.n >= next_review:
                    self.curve.append(self._review())
                    if budget.n is None and budget.seconds is None:
                        reason = trainer.reason_to_stop()
                checkpoints.offer()
                try:
                    reached(self.seconds if budget.seconds else trainer.n)
                except KeyboardInterrupt:
                    if checkpoint:
                        checkpoints.save()
                        progress.note(f"Saved at {trainer.n:,} {self._units}. Add --resume to go on.")
                    raise
                reason = reason or self._spent(budget)
        return reason

    def bot(self) -> Bot:
        """The player as it stands."""
        make = partial(copy.deepcopy, self.trainer.policy())  # each thread needs its own scratch space
        return Bot(self.name, make, self.trainer.chart(), self.trainer.effort)

    def result(self, stopped: str, out: str | None = None) -> Training:
        curve = list(self.curve)
        if not curve or curve[-1]["n"] != self.trainer.n:
            curve.append(self._review())
        return Training(
            **self.kit.about(),
            method=self.method.name,
            settings=self.method.settings_record(),
            seed=self.seed,
            out=out,
            n=self.trainer.n,
            unit=self.trainer.unit,
            resumed_from=self.resumed_from,
            seconds=self.seconds,
            stopped=stopped,
            curve=curve,
            _floor=self.kit.judge.best_chart_regret() if self.kit.judge else None,
            _seats=self.kit.game.seats,
            _score=score(self.kit, self.bot(), self.seed + 1, self.scoring_executor),
        )

    def snapshot(self, slim: bool = False) -> saved.Saved:
        trainer = self.trainer
        header = {
            **self._identity(),
            "settings": self.method.settings_record(),
            "situations": self.graded.game.situations(),
            "n": trainer.n,
            "seconds": self.earlier_seconds + self.seconds,
            "curve": self.curve,
            "chart": self.graded.chart_of(trainer),
            "oddsmith": __version__,
            "files": self.fingerprint.record(),
            "slim": slim or not self.method.resumable,
            **trainer.facts(),
        }
        return saved.Saved(trainer.kind, header, trainer.player_arrays() if slim else trainer.arrays())

    def resume(self, path: Path, file: saved.Saved) -> None:
        header = file.header
        if not self.method.resumable:
            reason = "a method of your own keeps what it learns in its own objects"
            raise InputError(f"{path} cannot be resumed: {reason}. Train again with --force in place of --resume.")
        if header.get("slim"):
            raise InputError(f"{path} was saved with --slim, so it can only play. Train again without it.")
        saved.check_same(path, header, self._identity())
        defaults = self.method.defaults_record()  # of settings added since
        saved.check_same(path, _named(defaults | header.get("settings", {})), _named(self.method.settings_record()))
        self.fingerprint.check_same(path, header.get("files"))
        self.trainer.restore(file.arrays, header["n"])
        self.resumed_from = self.trainer.n
        self.curve = header["curve"]
        self.earlier_seconds = header["seconds"]

    @property
    def _units(self) -> str:
        return self.kit.game.rounds_are if self.trainer.unit == "rounds" else self.trainer.unit

    def _identity(self) -> Json:
        """With the settings, it is what must not change when a run resumes."""
        return {**self.graded.identity(), "method": self.method.name, "seed": self.seed}

    def _learn_up_to(self, n: int) -> None:
        started = time.perf_counter()
        self.trainer.learn(n - self.trainer.n)
        self.seconds += time.perf_counter() - started

    def _spent(self, budget: Budget) -> str | None:
        if self.trainer.finished:
            return self.trainer.finished
        if budget.n is not None and self.trainer.n >= budget.n:
            return f"it reached the budget of {budget.n:,} {self._units}"
        if budget.seconds is not None and self.seconds >= budget.seconds:
            return f"it used the budget of {budget.seconds:g} seconds"
        return None

    def _next_review(self) -> int:
        """Points of the curve are evenly spaced on a logarithmic axis."""
        points = (round(self.trainer.first_review * 10 ** (at / POINTS_PER_DECADE)) for at in itertools.count())
        return next(n for n in points if n > self.trainer.n)

    def _review(self) -> CurvePoint:
        point = {"n": self.trainer.n, "seconds": self.earlier_seconds + self.seconds}
        if self.reviewed:
            point.update(self._quick_score())
        point.update(self.trainer.remarks())
        return point

    def _quick_score(self) -> dict[str, float]:
        with progress.quietly():
            scored = score(self.kit, self.bot(), self.seed, self.scoring_executor, REVIEW_SHARE)
        figures = {"ev": scored.ev, "regret": None, "win_rate": scored.win_rate, "ci95": scored.ci95}
        if scored.grade is not None:
            figures["regret"] = scored.grade.regret
            if scored.played is None:
                figures["ci95"] = None if scored.grade.exact else scored.ci95
            else:
                figures["regret_ci95"] = scored.grade.ci95
        return {name: figure for name, figure in figures.items() if figure is not None}


def _named(settings: Json) -> Json:
    return {f"setting {key}": value for key, value in settings.items()}
