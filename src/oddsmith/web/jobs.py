"""The routes of long jobs. Each runs in a process of its own, so that it cannot hold up a move."""

import json
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from fastapi import APIRouter, HTTPException, Response

from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.jobs.playing_plans import counting_game
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import write_atomically
from oddsmith.web.inputs import costly, game_of
from oddsmith.web.models import CountIn, JobOut, TrainingIn
from oddsmith.workbench.learning.trials import with_settings
from oddsmith.workbench.players.methods import load_method
from oddsmith.workbench.players.trained import learning_game

MAX_RUNNING, MAX_KEPT = 2, 30


@dataclass
class _Job:
    out: JobOut
    folder: Path
    process: Any = None

    @property
    def running(self) -> bool:
        return self.process is not None and self.process.poll() is None

    def stop(self) -> None:
        """Its last checkpoint is half a second old at most, and whole."""
        if self.process:
            self.process.kill()
            self.process.communicate()
            self.process = None

    def player(self) -> Path | None:
        return next(
            (path for path in (self.folder / "player.checkpoint", self.folder / "player") if path.exists()), None
        )


class Jobs:
    def __init__(self) -> None:
        self.root, self.lock = tempfile.TemporaryDirectory(prefix="oddsmith-"), threading.RLock()
        self.kept: dict[str, _Job] = {}
        self.router = router = APIRouter(prefix="/api/jobs", tags=["jobs"])
        router.get("")(self.list_all)
        router.post("/train")(self.train)
        router.post("/count")(self.count)
        router.get("/{job}")(self.describe)
        router.post("/{job}/stop")(self.stop)
        router.post("/{job}/resume")(self.resume)
        router.delete("/{job}", status_code=204)(self.remove)
        router.get(
            "/{job}/player", response_class=Response, responses={200: {"content": {"application/octet-stream": {}}}}
        )(self.download)

    def list_all(self) -> list[JobOut]:
        with self.lock:
            return [self.describe(job) for job in self.kept]

    def train(self, given: TrainingIn) -> JobOut:
        """Start a training run."""
        with costly():
            game, given.seed = game_of(given), choose_seed(given.seed)
            method = load_method(with_settings(given.method, given.settings), learning_game(game))
            best = solver_for(game).chart if isinstance(game, Blackjack) else None
        return self._add("train", f"{method.name} on {given.game}", given, best=best, unit=method.learner_class.unit)

    def count(self, given: CountIn) -> JobOut:
        """Start working out a counting game."""
        return self._add("count", f"{given.system} on {counting_game(game_of(given)).name}", given)

    def describe(self, job: str) -> JobOut:
        with self.lock:
            found = self._find(job)
            running, update = found.running, dict[str, Any]()
            with suppress(OSError):  # the checkpoint may just have given way to the finished file
                if player := found.player():
                    header = saved.header_of(player)
                    update = {key: header[key] for key in ("n", "curve", "chart")} | {"player": self._name(job)}
                    update["progress"] = min(header["seconds"] / found.out.request["seconds"], 1)
            with suppress(OSError):
                update |= json.loads((found.folder / "report.json").read_text())
            found.out = JobOut(**found.out.model_dump() | update)
            if not running and found.out.status == "running":
                crashed = found.process is not None
                found.out.status, found.out.error = ("failed", "The job ended early.") if crashed else ("stopped", None)
            return found.out

    def stop(self, job: str) -> JobOut:
        with self.lock:
            self._find(job).stop()
            return self.describe(job)

    def resume(self, job: str) -> JobOut:
        """Go on with a stopped run, or give a finished one as long again."""
        with self.lock:
            found = self._find(job)
            if not found.running:
                self._check_room()
                if self.describe(job).status == "done" and found.out.kind == "train":
                    found.out.request["seconds"] *= 2
                self._launch(found)
            return self.describe(job)

    def remove(self, job: str) -> None:
        with self.lock:
            self._find(job).stop()
            shutil.rmtree(self.kept.pop(job).folder, ignore_errors=True)

    def download(self, job: str) -> Response:
        """The player as it stands, in a file that the command line loads."""
        with suppress(OSError):
            if player := self._find(job).player():
                named = {"content-disposition": f'attachment; filename="{self._name(job)}.player"'}
                return Response(player.read_bytes(), media_type="application/octet-stream", headers=named)
        raise HTTPException(404, "This job has no player yet. Wait a moment.")

    def players(self) -> list[str]:
        return [self._name(job) for job, found in list(self.kept.items()) if found.player()]

    def player_file(self, name: str) -> Path | None:
        found = self.kept.get(name.removeprefix("trained-")) if name.startswith("trained-") else None
        return found.player() if found else None

    def close(self) -> None:
        for found in self.kept.values():
            found.stop()
        self.root.cleanup()

    def _name(self, job: str) -> str:
        return f"trained-{job}"

    def _find(self, job: str) -> _Job:
        if job not in self.kept:
            raise HTTPException(404, "There is no such job. Start one.")
        return self.kept[job]

    def _check_room(self) -> None:
        if sum(found.running for found in self.kept.values()) >= MAX_RUNNING:
            raise HTTPException(429, f"{MAX_RUNNING} jobs are running, which is the limit. Stop one first.")

    def _add(self, kind: Literal["train", "count"], title: str, given: Any, **more: Any) -> JobOut:
        with self.lock:
            self._check_room()
            if len(self.kept) >= MAX_KEPT:
                raise HTTPException(429, f"{MAX_KEPT} jobs are kept, which is the limit. Remove one first.")
            while (job := secrets.token_hex(2)) in self.kept:
                pass
            out = JobOut(id=job, kind=kind, title=title, status="running", request=given.model_dump(), **more)
            self.kept[job] = found = _Job(out, Path(tempfile.mkdtemp(dir=self.root.name)))
            self._launch(found)
            return found.out

    def _launch(self, found: _Job) -> None:
        found.stop()
        found.out.status, found.out.error = "running", None
        (found.folder / "report.json").unlink(missing_ok=True)
        write_atomically(found.folder / "request.json", json.dumps(found.out.request))
        command = [sys.executable, "-m", "oddsmith.web.worker", found.out.kind, str(found.folder)]
        found.process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
