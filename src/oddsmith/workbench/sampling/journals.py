"""Checkpoints for jobs that add up chunks, such as a long simulation."""

import dataclasses
import time
from collections.abc import Callable, Iterable, Mapping
from itertools import islice
from pathlib import Path
from typing import Any, Self, TypeVar

import numpy as np

from oddsmith.core import progress
from oddsmith.core.errors import InputError, Interruption
from oddsmith.core.executor import Chunk, Executor
from oddsmith.core.protocol import Game
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage import fingerprint, records, saved
from oddsmith.core.storage.files import PathLike, check_writable, is_file, remove, write_to_new_file
from oddsmith.workbench.players.trained import identity

Total = TypeVar("Total")
KIND = "simulation"


class Journal:
    """As a context, it deletes its file once the job is done. With no path it only adds up."""

    def __init__(self, path: Path | None = None, header: dict[str, Any] | None = None, optional: bool = False) -> None:
        self.path, self.header, self.optional = path, header or {}, optional
        self.sums: dict[str, Any] = self.header.pop("sums", {})  # by stage: chunks done, seconds and the total
        self.seconds = 0.0
        self.resumed = self.owns_file = bool(self.sums)
        self.fingerprint = fingerprint.current()

    def add_up(
        self,
        label: str,
        executor: Executor,
        work: Callable[[Chunk], list[Any]],
        parts: Iterable[Chunk],
        n: int,
        totals: list[Total],
    ) -> list[Total]:
        """Add each chunk's results to `totals`, in order. `label` also names this stage of the job."""
        done, seconds = 0, 0.0
        if self.resumed:  # by now the players have been read too
            self.fingerprint.check_same(self.path, self.header.get("files"))
        if label in self.sums:
            with records.reading(self.path):
                done, seconds, kept = self.sums[label]
                totals = [_restored(zero, one) for zero, one in zip(totals, kept, strict=True)]
                parts = islice(parts, done, None)
        started = saved_at = time.perf_counter()
        size = 0

        def sized() -> Iterable[Chunk]:
            nonlocal size
            for chunk in parts:
                size = max(size, chunk.size)
                yield chunk

        def keep() -> None:
            self.sums[label] = [done, seconds + time.perf_counter() - started, _plain(totals)]

        with progress.task(label, n) as reached:
            try:
                for results in executor.map(work, sized()):
                    totals, done = [total + more for total, more in zip(totals, results, strict=True)], done + 1
                    reached(min(done * size, n))
                    if self.path and time.perf_counter() - saved_at > saved.CHECKPOINT_SECONDS:
                        keep()
                        self._save()
                        saved_at = time.perf_counter()
            except (KeyboardInterrupt, Interruption):
                keep()
                if self._save():
                    progress.note(f"Saved to {self.path}. Add --resume to go on.")
                raise
        if self.path:
            keep()
        self.seconds += seconds + time.perf_counter() - started
        return totals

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

    def _write(self, path: Path, content: dict[str, Any]) -> None:
        """The name is settled at the first writing, since another run in this folder may have taken it."""
        if self.owns_file:
            records.save(path, KIND, content)
        else:
            self.path, self.owns_file = write_to_new_file(path, records.text_of(KIND, content)), True

    def __enter__(self) -> Self:
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self.path and self.owns_file and not failure:
            remove(self.path)


def open_journal(
    job: str,
    checkpoint: PathLike | bool | None,
    resume: bool,
    seed: int | None,
    load: Callable[[int], Game],
    fixed: dict[str, Any],
) -> tuple[Journal, Game, int]:
    """With the game, which `load` makes from a seed, and that seed. Neither they, nor `fixed`, nor any file read
    may change on resuming. If `checkpoint` is True, the file is put in the current folder.
    """

    def described(seed: int | None) -> tuple[dict[str, Any], Game, int]:
        game = load(seed := choose_seed(seed))
        return {"job": job, **identity(game), **fixed, "seed": seed}, game, seed

    named, refusal = not isinstance(checkpoint, bool | None), None
    if resume:
        found = [Path(str(checkpoint))] if named else Path().glob(f"oddsmith-{job}*.checkpoint")
        for path in sorted(filter(is_file, found), key=lambda path: -path.stat().st_mtime):
            try:
                with fingerprint.recording():  # a checkpoint does not depend on itself
                    earlier = records.load(path, KIND)
                header, game, used = described(earlier.get("seed") if seed is None else seed)
                saved.check_same(path, earlier, header)
                with records.reading(path):
                    fingerprint.current().check_same(path, earlier.get("files"))
                return Journal(check_writable(path, force=True), earlier), game, used
            except InputError as error:
                refusal = refusal or error
        if refusal:
            raise refusal
        progress.note("There is no checkpoint to resume, so it starts from the beginning.")
    if named and is_file(str(checkpoint)):
        raise InputError(f"{checkpoint} exists already. Add --resume to go on with it, or choose another name.")
    header, game, used = described(seed)
    if named:
        return Journal(check_writable(str(checkpoint), force=False), header), game, used
    own = Path(f"oddsmith-{job}.checkpoint") if checkpoint or resume else None
    return Journal(own, header, optional=True), game, used


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return list(value.items())
    if isinstance(value, list):
        return [_plain(item) for item in value]
    return value.tolist() if isinstance(value, np.ndarray) else value


def _restored(like: Any, plain: Any) -> Any:
    """The inverse of `_plain`, given a value of the same type."""
    if dataclasses.is_dataclass(like):
        parts = {name: _restored(part, plain[name]) for name, part in vars(like).items()}
        return type(like)(**parts)  # type: ignore[misc]
    if isinstance(like, Mapping):
        return None if plain is None else type(like)(dict(plain))  # type: ignore[call-arg]
    return np.array(plain, float) if isinstance(like, np.ndarray) else type(like)(plain)
