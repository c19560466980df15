"""The routes of long jobs. Each runs in a process of its own, so that it cannot hold up a move."""

import json
import secrets
import shutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from pydantic import BaseModel, Field

from oddsmith.core.storage import saved
from oddsmith.core.storage.files import write_atomically
from oddsmith.core.storage.records import Json
from oddsmith.web.inputs import as_recorded
from oddsmith.web.job_kinds import JOB_KINDS, TRAINING, player_file
from oddsmith.web.models import ChartCells, GameIn, TextTable
from oddsmith.web.view import JobKind

MAX_RUNNING = 2
MAX_KEPT = 30


class JobOut(BaseModel):
    id: str
    kind: str = Field(json_schema_extra={"enum": list(JOB_KINDS)})
    title: str
    status: Literal["running", "stopped", "done", "failed"]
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


@dataclass
class _Job:
    out: JobOut
    folder: Path
    process: subprocess.Popen[bytes] | None = None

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
        return player_file(self.folder)


class Jobs:
    def __init__(self) -> None:
        self.root = tempfile.TemporaryDirectory(prefix="oddsmith-")
        self.lock = threading.RLock()
        self.kept: dict[str, _Job] = {}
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

    def list_all(self) -> list[JobOut]:
        with self.lock:
            return [self.describe(job) for job in self.kept]

    def describe(self, job: str) -> JobOut:
        with self.lock:
            found = self._find(job)
            running = found.running  # asked first, so that a job that ends now is not taken to have crashed
            found.out = JobOut(**found.out.model_dump() | self._news_of(job))
            if not running and found.out.status == "running":
                if found.process is None:
                    found.out.status = "stopped"
                else:
                    found.out.status = "failed"
                    found.out.error = "The job ended early."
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
                if self.describe(job).status == "done" and found.out.kind == TRAINING.name:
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
        for job, found in list(self.kept.items()):
            if self._name(job) == name:
                return found.player()
        return None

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

    def _news_of(self, job: str) -> Json:
        """The fields that its files have to tell."""
        found = self.kept[job]
        news = {}
        with suppress(OSError):  # the checkpoint may just have given way to the finished file
            if player := found.player():
                header = saved.header_of(player)
                news = {key: header[key] for key in ("n", "curve", "chart")}
                news["player"] = self._name(job)
                news["progress"] = min(header["seconds"] / found.out.request["seconds"], 1)
        with suppress(OSError):
            news |= json.loads((found.folder / "report.json").read_text())
        return news

    def _starter(self, kind: JobKind) -> Callable[[BaseModel], JobOut]:
        def start(given: BaseModel) -> JobOut:
            return self._add(kind.name, given, kind.begin(given))

        start.__annotations__["given"] = kind.request  # which is how FastAPI learns what the body holds
        return start

    def _add(self, kind: str, given: BaseModel, first_fields: Json) -> JobOut:
        with self.lock:
            self._check_room()
            if len(self.kept) >= MAX_KEPT:
                raise HTTPException(429, f"{MAX_KEPT} jobs are kept, which is the limit. Remove one first.")
            job = secrets.token_hex(2)
            while job in self.kept:
                job = secrets.token_hex(2)
            request = as_recorded(given) if isinstance(given, GameIn) else given.model_dump()
            out = JobOut(id=job, kind=kind, status="running", request=request, **first_fields)
            found = _Job(out, Path(tempfile.mkdtemp(dir=self.root.name)))
            self.kept[job] = found
            self._launch(found)
            return found.out

    def _launch(self, found: _Job) -> None:
        found.stop()
        found.out.status = "running"
        found.out.error = None
        (found.folder / "report.json").unlink(missing_ok=True)
        write_atomically(found.folder / "request.json", json.dumps(found.out.request))
        command = [sys.executable, "-m", "oddsmith.web.worker", found.out.kind, str(found.folder)]
        found.process = subprocess.Popen(command, stdin=subprocess.PIPE, start_new_session=True)
