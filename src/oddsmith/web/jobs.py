"""The routes of long jobs. Each runs in a process of its own, so that it cannot hold up a move."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter, HTTPException, Query, Response
from pydantic import BaseModel, Field

from oddsmith.core.pages import ChartCells
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import remove, write_atomically
from oddsmith.core.storage.records import Json
from oddsmith.web.inputs import JobId, as_recorded
from oddsmith.web.job_kinds import JOB_KINDS
from oddsmith.web.messages import reworded
from oddsmith.web.models import GameIn, TextTable
from oddsmith.web.processes import Processes
from oddsmith.web.store.runs import KeptRun, RunStore
from oddsmith.web.training import NO_PLAYER_YET, TRAINING, PlayersGrade, as_long_again, grade_player, player_file
from oddsmith.web.view import JobKind

MAX_RUNNING = 2
PLAYER_PREFIX = "trained-"

Status = Literal["running", "stopped", "done", "failed"]
Reuse = Annotated[bool, Query(description="Give the run that the same request started earlier, unless it failed.")]


class JobOut(BaseModel):
    """A run, which trains a player or simulates a count, as it stands."""

    id: str = Field(description="What the routes call this run.")
    kind: str = Field(
        json_schema_extra={"enum": list(JOB_KINDS)},
        description="The kind of run, named as the route that starts it is.",
    )
    title: str = Field(description="The method or count system, and the game, in words.")
    status: Status = Field(description="Whether it is running, was stopped, is done or has failed.")
    error: str | None = Field(default=None, description="Why the run failed, if it did.")
    request: Json = Field(description="The request that started it, with its seed and deck filled in.")
    progress: float = Field(
        default=0, description="From 0 to 1, the share of its time that training has used. A finished run has 1."
    )
    n: int = Field(default=0, description="How much training has been done, counted in `unit`.")
    unit: str = Field(default="", description="What `n` counts, such as rounds or generations.")
    curve: list[dict[str, float | None]] = Field(
        default=[], description="The learning curve. A point has `n`, `seconds`, and figures such as `regret`."
    )
    chart: ChartCells | None = Field(
        default=None, description="The learned chart so far, by row and then up card, if there is one."
    )
    best: ChartCells | None = Field(
        default=None, description="The best chart, to compare the learned one with, if there is one."
    )
    player: str | None = Field(
        default=None, description="The name by which to seat the trained player, once there is one."
    )
    verdict: str | None = Field(default=None, description="What a finished count found, in words.")
    tables: list[TextTable] = Field(default=[], description="A finished count's summary, bets and indices.")
    by_count: list[tuple[int, float]] = Field(
        default=[], description="Each count that is not rare, with the player's advantage there."
    )
    started: float = Field(default=0, description="When the run was started, in seconds since 1970.")
    settings: dict[str, str] = Field(
        default={}, description="All of the method's settings, whether they were given or not."
    )


class ListedRun(BaseModel):
    """A run as the library lists it."""

    id: str = Field(description="What the routes call this run.")
    kind: str = Field(description="The kind of run: train or count.")
    title: str = Field(description="The method or count system, and the game, in words.")
    status: Status = Field(description="Whether it is running, was stopped, is done or has failed.")
    started: float = Field(description="When the run was started, in seconds since 1970.")


class Jobs:
    """Whatever changes a run does so in a transaction, so that two servers cannot both start it."""

    def __init__(self, store: RunStore) -> None:
        self.store = store
        self.transaction = store.database.transaction
        self.processes = Processes()
        self.router = router = APIRouter(prefix="/api/jobs", tags=["jobs"])
        router.get("")(self.list_all)
        for kind in JOB_KINDS.values():
            router.post(f"/{kind.name}", name=kind.name, description=kind.description)(self._starter(kind))
        router.get("/{job}")(self.describe)
        router.post("/{job}/stop")(self.stop)
        router.post("/{job}/resume")(self.resume)
        router.delete("/{job}", status_code=204)(self.remove)
        a_file: Json = {"content": {"application/octet-stream": {}}}
        router.get("/{job}/player", response_class=Response, responses={200: a_file})(self.download)
        router.get("/{job}/grade")(self.grade)

    def list_all(self) -> list[JobOut]:
        """List every training and counting run, the oldest first."""
        return [self._out(self._settled(run)) for run in self.store.listed()]

    def describe(self, job: JobId) -> JobOut:
        """Describe a run: how far it has got, and its results so far."""
        return self._out(self._settled(self.find(job)))

    def stop(self, job: JobId) -> JobOut:
        """Stop a run. It is kept, and can be resumed."""
        with self.transaction():
            self._end(self.find(job), "stopped")
        return self.describe(job)

    def resume(self, job: JobId) -> JobOut:
        """Go on with a stopped run, or give a finished training run as long again, up to an hour more."""
        self._settled(self.find(job))
        with self.transaction():
            run = self.find(job)
            if run.process is None:
                self._check_room()
                if run.fields["status"] == "done" and run.fields["kind"] == TRAINING.name:
                    run.fields["request"]["seconds"] = as_long_again(run.fields["request"]["seconds"])
                self._launch(run)
        return self.describe(job)

    def remove(self, job: JobId) -> None:
        """Delete a run with its player or count, stopping it first if it is going."""
        with self.transaction():
            run = self.find(job)
            self.processes.stop(run)
            self.store.delete(run)

    def download(self, job: JobId) -> Response:
        """Download a run's player as it stands, in a file that the command line loads."""
        with suppress(OSError):
            if player := player_file(self.find(job).folder):
                named = {"content-disposition": f'attachment; filename="{PLAYER_PREFIX}{job}.player"'}
                return Response(player.read_bytes(), media_type="application/octet-stream", headers=named)
        raise HTTPException(404, NO_PLAYER_YET)

    def grade(self, job: JobId) -> PlayersGrade:
        """Grade a run's player exactly as it stands, which may be well past the last point of its curve."""
        run = self.find(job)
        return grade_player(run.fields["request"], run.folder)

    def find(self, job: str) -> KeptRun:
        run = self.store.find(job)
        if run is None:
            raise HTTPException(404, "There is no such run. It may have been deleted. Start another.")
        return run

    def listed(self) -> list[ListedRun]:
        """The newest comes first."""
        return [ListedRun(id=run.id, **self._settled(run).fields) for run in reversed(self.store.listed())]

    def players(self) -> dict[str, KeptRun]:
        return {PLAYER_PREFIX + run.id: run for run in self.store.listed() if player_file(run.folder)}

    def player_file(self, name: str) -> Path | None:
        run = self.store.find(name.removeprefix(PLAYER_PREFIX)) if name.startswith(PLAYER_PREFIX) else None
        return None if run is None else player_file(run.folder)

    def close(self) -> None:
        self.processes.stop_all()

    def _out(self, run: KeptRun) -> JobOut:
        news = _news_in_player(run) if run.process is not None else {}
        return JobOut(id=run.id, **run.fields | news)

    def _settled(self, run: KeptRun) -> KeptRun:
        """If its process has ended, the store is told how."""
        if run.process is None or self.processes.is_running(run):
            return run
        with self.transaction():
            latest = self.find(run.id)
            if latest.process != run.process:  # another request has seen to it
                return latest
            # A process that ends with its server leaves no report either, and is no failure.
            return self._end(latest, "failed" if self.processes.is_ours(latest) else "stopped")

    def _end(self, run: KeptRun, unreported: Status) -> KeptRun:
        """`unreported` is its status unless its process has left a report."""
        if run.process is None:
            return run
        self.processes.stop(run)
        report: Json = {"status": unreported, "error": "The job ended early." if unreported == "failed" else None}
        with suppress(OSError):
            report = json.loads((run.folder / "report.json").read_text())
        for message in ("error", "verdict"):
            report[message] = report.get(message) and reworded(report[message])
        for half_written in run.folder.glob(".*.tmp"):
            remove(half_written)
        ended = run._replace(process=None, fields=run.fields | _news_in_player(run) | report)
        self.store.update(ended)
        return ended

    def _starter(self, kind: JobKind) -> Callable[..., JobOut]:
        def start(given: BaseModel, reuse: Reuse = False) -> JobOut:
            digest = hashlib.sha256(f"{kind.name} {given.model_dump_json()}".encode()).hexdigest()
            earlier = [self._settled(run) for run in self.store.with_digest(digest)] if reuse else []
            sound = [run for run in earlier if run.fields["status"] != "failed"]
            return self._out(sound[-1]) if sound else self._add(kind, given, digest)

        start.__annotations__["given"] = kind.request  # which is how FastAPI learns what the body holds
        return start

    def _add(self, kind: JobKind, given: BaseModel, digest: str) -> JobOut:
        self.store.database.check_room()
        first_fields = kind.begin(given)
        request = as_recorded(given) if isinstance(given, GameIn) else given.model_dump()
        fields = {"kind": kind.name, "request": request, "started": time.time(), **first_fields}
        with self.transaction():
            self._check_room()
            run = self.store.add(digest, fields)
            self._launch(run)
        return self.describe(run.id)

    def _check_room(self) -> None:
        if sum(map(self.processes.is_running, self.store.with_a_process())) >= MAX_RUNNING:
            raise HTTPException(429, f"{MAX_RUNNING} runs are going, which is the limit. Stop one in the Library.")

    def _launch(self, run: KeptRun) -> None:
        remove(run.folder / "report.json")
        write_atomically(run.folder / "request.json", json.dumps(run.fields["request"]))
        fields = run.fields | {"status": "running", "error": None}
        self.store.update(run._replace(process=self.processes.start(run), fields=fields))


def _news_in_player(run: KeptRun) -> Json:
    """The fields that a training run's file has to tell."""
    with suppress(OSError):  # the checkpoint may just have given way to the finished file
        if player := player_file(run.folder):
            header = saved.header_of(player)
            news = {key: header[key] for key in ("n", "curve", "chart")}
            news["player"] = PLAYER_PREFIX + run.id
            news["progress"] = min(header["seconds"] / run.fields["request"]["seconds"], 1)
            return news
    return {}
