"""The routes of long jobs. Each runs in a process of its own, so that it cannot hold up a move."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from oddsmith.core.storage import saved
from oddsmith.core.storage.files import remove, write_atomically
from oddsmith.core.storage.records import Json
from oddsmith.web.inputs import as_recorded
from oddsmith.web.job_kinds import JOB_KINDS
from oddsmith.web.messages import reworded
from oddsmith.web.models import ChartCells, GameIn, TextTable
from oddsmith.web.processes import Processes
from oddsmith.web.store.runs import KeptRun, RunStore
from oddsmith.web.training import NO_PLAYER_YET, TRAINING, PlayersGrade, as_long_again, grade_player, player_file
from oddsmith.web.view import JobKind

MAX_RUNNING = 2
PLAYER_PREFIX = "trained-"

Status = Literal["running", "stopped", "done", "failed"]


class JobOut(BaseModel):
    id: str
    kind: str = Field(json_schema_extra={"enum": list(JOB_KINDS)})
    title: str
    status: Status
    error: str | None = None
    request: Json
    progress: float = 0
    n: int = 0
    unit: str = ""
    curve: list[dict[str, float | None]] = []
    chart: ChartCells | None = None
    best: ChartCells | None = None
    player: str | None = None
    verdict: str | None = None
    tables: list[TextTable] = []
    by_count: list[tuple[int, float]] = []
    started: float = Field(0, description="In seconds since 1970.")
    settings: dict[str, str] = Field({}, description="All of the method's, whether they were given or not.")


class ListedRun(BaseModel):
    id: str
    kind: str
    title: str
    status: Status
    started: float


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
        return [self._out(self._settled(run)) for run in self.store.listed()]

    def describe(self, job: str) -> JobOut:
        return self._out(self._settled(self.find(job)))

    def stop(self, job: str) -> JobOut:
        with self.transaction():
            self._end(self.find(job), "stopped")
        return self.describe(job)

    def resume(self, job: str) -> JobOut:
        """Go on with a stopped run, or give a finished one as long again."""
        self._settled(self.find(job))
        with self.transaction():
            run = self.find(job)
            if run.process is None:
                self._check_room()
                if run.fields["status"] == "done" and run.fields["kind"] == TRAINING.name:
                    run.fields["request"]["seconds"] = as_long_again(run.fields["request"]["seconds"])
                self._launch(run)
        return self.describe(job)

    def remove(self, job: str) -> None:
        with self.transaction():
            run = self.find(job)
            self.processes.stop(run)
            self.store.delete(run)

    def download(self, job: str) -> Response:
        """The player as it stands, in a file that the command line loads."""
        with suppress(OSError):
            if player := player_file(self.find(job).folder):
                named = {"content-disposition": f'attachment; filename="{PLAYER_PREFIX}{job}.player"'}
                return Response(player.read_bytes(), media_type="application/octet-stream", headers=named)
        raise HTTPException(404, NO_PLAYER_YET)

    def grade(self, job: str) -> PlayersGrade:
        """The exact regret of the player as it stands, which may be well past the last point of its curve."""
        run = self.find(job)
        return grade_player(run.fields["request"], run.folder)

    def find(self, job: str) -> KeptRun:
        run = self.store.find(job)
        if run is None:
            raise HTTPException(404, "That run has been deleted. Start another.")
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
        def start(given: BaseModel, reuse: bool = False) -> JobOut:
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
