"""A training run: its budget, its learning curve, and the checkpoints from which it resumes."""

import copy
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from oddsmith import __version__
from oddsmith.blackjack.charts import Chart, chart_of
from oddsmith.blackjack.game import Blackjack
from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.protocol import Game
from oddsmith.core.storage import fingerprint, saved
from oddsmith.workbench.players.methods import Method
from oddsmith.workbench.players.trained import identity

POINTS_PER_DECADE = 6

Point = dict[str, float]


def read_checkpoint(path: Path) -> saved.Saved:
    with fingerprint.recording():  # a run does not depend on its own checkpoint
        return saved.load(path)


class Run:
    def __init__(
        self, game: Game, method: Method, seed: int, executor: Executor, score: Callable[[Bot], Point]
    ) -> None:
        self.game, self.method, self.seed, self.score = game, method, seed, score
        self.learner = method.learner_class(game, method.settings, seed)
        self.learner.executor = executor
        self.fingerprint = fingerprint.current()
        self.curve: list[Point] = []
        self.seconds = 0.0  # spent learning since this process took the run up
        self.earlier_seconds = 0.0

    def go(self, n: int | None, seconds: float | None, checkpoint: Path | None = None) -> str:
        """Learn until the budget is spent or, with none, until the method says so. Returns why it stopped."""
        learner = self.learner
        learner.learn(0)
        checkpoints, reason = saved.Checkpoints(checkpoint, self.snapshot), None
        with progress.task(f"Training {self.method.name}", seconds or n) as reached:
            while not (reason := reason or self._spent(n, seconds)):
                review = self._next_review()
                started = time.perf_counter()
                learner.learn(min(learner.n + learner.step, review, n or review) - learner.n)
                self.seconds += time.perf_counter() - started
                if checkpoint and not checkpoint.exists():  # the first review may compile, and be deaf to Ctrl-C
                    checkpoints.save()
                if learner.n == review:
                    self.curve.append(self._point())
                    reason = learner.reason_to_stop() if n is None and seconds is None else None
                checkpoints.offer()
                try:
                    reached(self.seconds if seconds else learner.n)
                except KeyboardInterrupt:
                    if checkpoint:
                        checkpoints.save()
                        progress.note(f"Saved at {learner.n:,} {self._units}. Add --resume to go on.")
                    raise
        return str(reason)

    def bot(self) -> Bot:
        """The player as it stands."""
        make = partial(copy.deepcopy, self.learner.policy())  # each thread needs its own scratch space
        return Bot(self.method.name, make, self.learner.chart(), self.learner.effort)

    def full_curve(self) -> list[Point]:
        """The curve, ending where the run now stands."""
        return self.curve + ([] if self.curve and self.curve[-1]["n"] == self.learner.n else [self._point()])

    def snapshot(self, slim: bool = False) -> saved.Saved:
        header = {
            **self._fixed(),
            "situations": self.game.situations(),
            "n": self.learner.n,
            "seconds": self.earlier_seconds + self.seconds,
            "curve": self.curve,
            "chart": self._chart(),
            "oddsmith": __version__,
            "files": self.fingerprint.record(),
            "slim": slim,
            **self.learner.facts(),
        }
        return saved.Saved(self.learner.kind, header, self.learner.player_arrays() if slim else self.learner.arrays())

    def resume(self, path: Path, file: saved.Saved) -> None:
        if file.header.get("slim"):
            raise InputError(f"{path} was saved with --slim, so it can only play. Train again without it.")
        defaults = self.method.learner_class.settings_class().model_dump(mode="json")  # of settings added since
        now, before = self._fixed(), {**file.header, "settings": defaults | file.header.get("settings", {})}
        for record in (now, before):
            record |= {f"setting {key}": value for key, value in record.pop("settings").items()}
        saved.check_same(path, before, now)
        self.fingerprint.check_same(path, file.header.get("files"))
        self.learner.restore(file.arrays, file.header["n"])
        self.curve, self.earlier_seconds = file.header["curve"], file.header["seconds"]

    @property
    def _units(self) -> str:
        return self.game.rounds_are if self.learner.unit == "rounds" else str(self.learner.unit)

    def _chart(self) -> Chart | None:
        if not isinstance(self.game, Blackjack):
            return None
        return self.learner.chart() or chart_of(self.learner.policy().actions, self.game)

    def _fixed(self) -> dict[str, Any]:
        """What must not change when a run resumes."""
        settings = self.method.settings.model_dump(mode="json")
        return {**identity(self.game), "method": self.method.name, "seed": self.seed, "settings": settings}

    def _spent(self, n: int | None, seconds: float | None) -> str | None:
        if self.learner.finished:
            return str(self.learner.finished)
        if n is not None and self.learner.n >= n:
            return f"it reached the budget of {n:,} {self._units}"
        if seconds is not None and self.seconds >= seconds:
            return f"it used the budget of {seconds:g} seconds"
        return None

    def _next_review(self) -> int:
        """Points of the curve are evenly spaced on a logarithmic axis."""
        point = 0
        while (n := round(self.learner.first_review * 10 ** (point / POINTS_PER_DECADE))) <= self.learner.n:
            point += 1
        return int(n)

    def _point(self) -> Point:
        seconds = self.earlier_seconds + self.seconds
        return {"n": self.learner.n, "seconds": seconds, **self.score(self.bot()), **self.learner.remarks()}
