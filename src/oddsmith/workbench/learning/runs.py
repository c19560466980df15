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
        self.seed = seed
        self.reviewed = reviewed
        self.learner = self.method.new_learner(self.graded, seed)
        self.learner.executor = executor
        self.scoring_executor = Executor(executor.threads)  # never a cluster
        self.fingerprint = fingerprint.current()
        self.curve: list[CurvePoint] = []
        self.resumed_from = 0
        self.seconds = 0.0  # spent learning since this process took the run up
        self.earlier_seconds = 0.0

    def go(self, budget: Budget, checkpoint: Path | None = None) -> str:
        """Learn until the budget is spent or, with none, until the method says so. Returns why it stopped."""
        learner = self.learner
        learner.learn(0)
        checkpoints = saved.Checkpoints(checkpoint, self.snapshot)
        with progress.task(f"Training {self.method.name}", budget.seconds or budget.n) as reached:
            reason = self._spent(budget)
            while not reason:
                next_review = self._next_review()
                self._learn_up_to(min(learner.n + learner.chunk_size, next_review, budget.n or next_review))
                if checkpoint and not checkpoint.exists():  # the first review may compile, and be deaf to Ctrl-C
                    checkpoints.save()
                if learner.n == next_review:
                    self.curve.append(self._review())
                    if budget.n is None and budget.seconds is None:
                        reason = learner.reason_to_stop()
                checkpoints.offer()
                try:
                    reached(self.seconds if budget.seconds else learner.n)
                except KeyboardInterrupt:
                    if checkpoint:
                        checkpoints.save()
                        progress.note(f"Saved at {learner.n:,} {self._units}. Add --resume to go on.")
                    raise
                reason = reason or self._spent(budget)
        return reason

    def bot(self) -> Bot:
        """The player as it stands."""
        make = partial(copy.deepcopy, self.learner.policy())  # each thread needs its own scratch space
        return Bot(self.method.name, make, self.learner.chart(), self.learner.effort)

    def result(self, stopped: str, out: str | None = None) -> Training:
        curve = list(self.curve)
        if not curve or curve[-1]["n"] != self.learner.n:
            curve.append(self._review())
        return Training(
            **self.kit.about(),
            method=self.method.name,
            settings=self._settings(),
            seed=self.seed,
            out=out,
            n=self.learner.n,
            unit=self.learner.unit,
            resumed_from=self.resumed_from,
            seconds=self.seconds,
            stopped=stopped,
            curve=curve,
            _seats=self.kit.game.seats,
            _score=score(self.kit, self.bot(), self.seed + 1, self.scoring_executor),
        )

    def snapshot(self, slim: bool = False) -> saved.Saved:
        learner = self.learner
        header = {
            **self._identity(),
            "settings": self._settings(),
            "situations": self.graded.game.situations(),
            "n": learner.n,
            "seconds": self.earlier_seconds + self.seconds,
            "curve": self.curve,
            "chart": self.graded.chart_of(learner),
            "oddsmith": __version__,
            "files": self.fingerprint.record(),
            "slim": slim,
            **learner.facts(),
        }
        return saved.Saved(learner.kind, header, learner.player_arrays() if slim else learner.arrays())

    def resume(self, path: Path, file: saved.Saved) -> None:
        header = file.header
        if header.get("slim"):
            raise InputError(f"{path} was saved with --slim, so it can only play. Train again without it.")
        saved.check_same(path, header, self._identity())
        defaults = self.method.learner_class.settings_class().model_dump(mode="json")  # of settings added since
        saved.check_same(path, _named(defaults | header.get("settings", {})), _named(self._settings()))
        self.fingerprint.check_same(path, header.get("files"))
        self.learner.restore(file.arrays, header["n"])
        self.resumed_from = self.learner.n
        self.curve = header["curve"]
        self.earlier_seconds = header["seconds"]

    @property
    def _units(self) -> str:
        return self.kit.game.rounds_are if self.learner.unit == "rounds" else self.learner.unit

    def _identity(self) -> Json:
        """With the settings, it is what must not change when a run resumes."""
        return {**self.graded.identity(), "method": self.method.name, "seed": self.seed}

    def _settings(self) -> Json:
        return self.method.settings.model_dump(mode="json")

    def _learn_up_to(self, n: int) -> None:
        started = time.perf_counter()
        self.learner.learn(n - self.learner.n)
        self.seconds += time.perf_counter() - started

    def _spent(self, budget: Budget) -> str | None:
        if self.learner.finished:
            return self.learner.finished
        if budget.n is not None and self.learner.n >= budget.n:
            return f"it reached the budget of {budget.n:,} {self._units}"
        if budget.seconds is not None and self.seconds >= budget.seconds:
            return f"it used the budget of {budget.seconds:g} seconds"
        return None

    def _next_review(self) -> int:
        """Points of the curve are evenly spaced on a logarithmic axis."""
        points = (round(self.learner.first_review * 10 ** (at / POINTS_PER_DECADE)) for at in itertools.count())
        return next(n for n in points if n > self.learner.n)

    def _review(self) -> CurvePoint:
        point = {"n": self.learner.n, "seconds": self.earlier_seconds + self.seconds}
        if self.reviewed:
            point.update(self._quick_score())
        point.update(self.learner.remarks())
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
