"""Checkpoints for jobs that add up chunks, such as a long simulation."""

import dataclasses
import operator
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeVar

import numpy as np

from oddsmith.core import progress
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError, Interruption
from oddsmith.core.executor import Chunk, Executor
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage import fingerprint, records, saved
from oddsmith.core.storage.files import check_writable, is_file, remove, write_to_new_file
from oddsmith.core.storage.records import Json
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.specs import GameSpec, RunSpec

Total = TypeVar("Total")  # anything that `+` adds up
KIND = "simulation"


class Journal:
    """As a context, it deletes its file once the job is done. With no path it only adds up."""

    def __init__(self, path: Path | None = None, header: Json | None = None, optional: bool = False) -> None:
        self.path = path
        self.header = header or {}
        self.optional = optional  # whether the job goes on if the file cannot be written
        self.sums: Json = self.header.pop("sums", {})  # by stage: chunks done, seconds and the total
        self.seconds = 0.0
        self.resumed = bool(self.sums)
        self.owns_file = self.resumed
        self.fingerprint = fingerprint.current()

    def add_up(
        self,
        label: str,
        executor: Executor,
        work: Callable[[Chunk], list[Total]],
        parts: Iterable[Chunk],
        n: int,
        totals: list[Total],
    ) -> list[Total]:
        """Add each chunk's results to `totals`, in order. `label` also names this stage of the job."""
        if self.resumed:  # by now the players have been read too
            self.fingerprint.check_same(self.path, self.header.get("files"))
        done, earlier_seconds, totals = self.kept(label, totals)
        parts = islice(parts, done, None)
        started = time.perf_counter()
        saved_at = started
        chunk_size = 0

        def parts_with_size_noted() -> Iterator[Chunk]:
            nonlocal chunk_size
            for chunk in parts:
                chunk_size = max(chunk_size, chunk.size)
                yield chunk

        def seconds() -> float:
            return earlier_seconds + time.perf_counter() - started

        def keep_sums() -> None:
            self.sums[label] = [done, seconds(), _plain(totals)]

        with progress.task(label, n) as reached:
            try:
                for results in executor.map(work, parts_with_size_noted()):
                    added = [operator.add(total, more) for total, more in zip(totals, results, strict=True)]
                    totals, done = added, done + 1  # together, so that Ctrl-C cannot fall between them
                    reached(min(done * chunk_size, n))
                    if self.path and time.perf_counter() - saved_at > saved.CHECKPOINT_SECONDS:
                        keep_sums()
                        self._save()
                        saved_at = time.perf_counter()
            except (KeyboardInterrupt, Interruption):
                keep_sums()
                if self._save():
                    progress.note(f"Saved to {self.path}. Add --resume to go on.")
                raise
        if self.path:
            keep_sums()
        self.seconds += seconds()
        return totals

    def kept(self, label: str, zeros: list[Total]) -> tuple[int, float, list[Total]]:
        """How many chunks of this stage are done, in how many seconds, and their totals."""
        if label not in self.sums:
            return 0, 0.0, zeros
        with records.reading(self.path):
            done, seconds, totals = self.sums[label]
            if operator.index(done) < 0:
                raise ValueError
            return done, float(seconds), [_restored(zero, total) for zero, total in zip(zeros, totals, strict=True)]

    def forget_old_ramp(self, label: str) -> None:
        """Version 0.2.0, which saved no list of files, chose other bets. Going on would give a blend of the two."""
        if "files" not in self.header and self.sums.pop(label, None):
            progress.note(
                f"{self.path} was begun with a ramp that has since been corrected, so its rounds are played again."
            )

    def _save(self) -> bool:
        try:
            if self.path:
                self._write(self.path, self.header | {"files": self.fingerprint.record(), "sums": self.sums})
        except InputError as error:
            if not self.optional:
                raise
            progress.note(f"Going on without checkpoints. {error}")
            self.path = None
        return self.path is not None

    def _write(self, path: Path, content: Json) -> None:
        """The name is settled at the first writing, since another run in this folder may have taken it."""
        if self.owns_file:
            records.save(path, KIND, content)
        else:
            self.path = write_to_new_file(path, records.text_of(KIND, content))
            self.owns_file = True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self.path and self.owns_file and not failure:
            remove(self.path)


@dataclass(frozen=True)
class Sampling:
    """How a figure is to be sampled."""

    n: int | None = None  # rounds; by default a few seconds' work
    seed: int = 0
    executor: Executor = field(default_factory=Executor)
    journal: Journal = field(default_factory=Journal)

    def suited_to(self, bots: Iterable[Bot]) -> "Sampling":
        """What a player has learned is in this process alone, so no cluster can share it and no checkpoint holds it."""
        for bot in bots:
            if bot.learns:
                if self.executor.remote:
                    progress.note(f"{bot.name} learns, so its rounds are played here, in order.")
                if self.journal.resumed:
                    progress.note(f"{bot.name} learns, so its run cannot be resumed. It starts from the beginning.")
                return Sampling(self.n, self.seed, Executor(1))
        return self


class Opened(NamedTuple):
    journal: Journal
    kit: Kit
    seed: int  # a resumed run's own, unless one was given


def open_journal(job: str, game: GameSpec, run: RunSpec, fixed: Json) -> Opened:
    """On resuming, nothing may have changed of the game, the seed, `fixed`, or any file that was read."""
    named = None if isinstance(run.checkpoint, bool | None) else Path(run.checkpoint)

    def begin(seed: int | None) -> tuple[Json, Kit, int]:
        seed = choose_seed(seed)
        kit = load_kit(game, seed)
        return {"job": job, **kit.identity(), **fixed, "seed": seed}, kit, seed

    def resume(path: Path) -> Opened:
        with fingerprint.recording():  # a checkpoint does not depend on itself
            earlier = records.load(path, KIND)
        header, kit, seed = begin(earlier.get("seed") if run.seed is None else run.seed)
        saved.check_same(path, earlier, header)
        with records.reading(path):
            fingerprint.current().check_same(path, earlier.get("files"))
        return Opened(Journal(check_writable(path, force=True), earlier), kit, seed)

    if run.resume:
        refusals = []
        for path in _newest_first([named] if named else Path().glob(f"oddsmith-{job}*.checkpoint")):
            try:
                return resume(path)
            except InputError as refusal:  # it may be another run's, in the same folder
                refusals.append(refusal)
        if refusals:
            raise refusals[0]
        progress.note("There is no checkpoint to resume, so it starts from the beginning.")

    if named and is_file(named):
        raise InputError(f"{run.checkpoint} exists already. Add --resume to go on with it, or choose another name.")
    header, kit, seed = begin(run.seed)
    if named:
        return Opened(Journal(check_writable(str(run.checkpoint), force=False), header), kit, seed)
    own = Path(f"oddsmith-{job}.checkpoint") if run.checkpoint or run.resume else None
    return Opened(Journal(own, header, optional=True), kit, seed)


def _newest_first(paths: Iterable[Path]) -> list[Path]:
    return sorted(filter(is_file, paths), key=lambda path: -path.stat().st_mtime)


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value):
        return {one.name: _plain(getattr(value, one.name)) for one in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, np.ndarray):
        return value.tolist()
    return value


def _restored(like: Any, plain: Any) -> Any:
    """The inverse of `_plain`, given a value of the same type."""
    if isinstance(like, np.ndarray):
        return np.array(plain, float)
    kind = type(like)
    if hasattr(kind, "from_checkpoint"):
        return kind.from_checkpoint(plain)
    if dataclasses.is_dataclass(like):
        added_later = getattr(kind, "added_later", ())
        names = [name for name in vars(like) if name in plain or name not in added_later]
        return kind(**{name: _restored(getattr(like, name), plain[name]) for name in names})
    if isinstance(like, Mapping):
        return None if plain is None else kind(dict(plain))
    return kind(plain)
