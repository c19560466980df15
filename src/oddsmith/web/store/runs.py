"""Runs in the store. Each also has a folder, in which its process works and its result stays."""

import json
import secrets
import shutil
from pathlib import Path
from typing import NamedTuple

from oddsmith.core.storage.files import naming_failure
from oddsmith.core.storage.records import Json
from oddsmith.web.store.database import Database


class KeptRun(NamedTuple):
    id: str
    process: int | None  # the id of the last that worked on it
    fields: Json
    folder: Path


class RunStore:
    def __init__(self, database: Database) -> None:
        self.database = database

    def add(self, digest: str, fields: Json) -> KeptRun:
        """Its id is short, since it names a player."""
        run = secrets.token_hex(3)
        while self.find(run):
            run = secrets.token_hex(3)
        self.database.rows("INSERT INTO runs VALUES (?, ?, NULL, ?)", run, digest, json.dumps(fields))
        folder = self.database.runs_folder / run
        with naming_failure(folder):
            folder.mkdir(parents=True, exist_ok=True)
        return KeptRun(run, None, fields, folder)

    def find(self, run: str) -> KeptRun | None:
        return next(iter(self._where("id = ?", run)), None)

    def with_digest(self, digest: str) -> list[KeptRun]:
        return self._where("digest = ?", digest)

    def with_a_process(self) -> list[KeptRun]:
        return self._where("process IS NOT NULL")

    def listed(self) -> list[KeptRun]:
        """The oldest comes first."""
        return self._where("true")

    def update(self, run: KeptRun) -> None:
        change = "UPDATE runs SET process = ?, fields = ? WHERE id = ?"
        self.database.rows(change, run.process, json.dumps(run.fields), run.id)

    def delete(self, run: KeptRun) -> None:
        self.database.rows("DELETE FROM runs WHERE id = ?", run.id)
        shutil.rmtree(run.folder, ignore_errors=True)

    def _where(self, condition: str, *values: object) -> list[KeptRun]:
        rows = self.database.rows(f"SELECT id, process, fields FROM runs WHERE {condition} ORDER BY rowid", *values)
        folder = self.database.runs_folder
        return [KeptRun(run, process, self.database.decoded(fields), folder / run) for run, process, fields in rows]
