"""Saved files: arrays in safetensors with a JSON header. Nothing is ever unpickled."""

import json
import time
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
import safetensors
import safetensors.numpy

from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array
from oddsmith.core.storage.files import PathLike, is_file, read_bytes, write_atomically
from oddsmith.core.storage.records import Json, check_version, reading

FORMAT_VERSION = 1
CHECKPOINT_SECONDS = 2.0
MAX_BYTES = 1_000_000_000


class Saved(NamedTuple):
    kind: str
    header: Json  # the game, the settings, the seed and whatever else the kind needs
    arrays: dict[str, Array]


def save(path: PathLike, saved: Saved) -> None:
    arrays = {name: np.ascontiguousarray(array) for name, array in saved.arrays.items()}
    record = {"format": FORMAT_VERSION, "kind": saved.kind, "header": saved.header}
    record["checksum"] = _checksum(saved.header, arrays)
    write_atomically(path, safetensors.numpy.save(arrays, {"oddsmith": json.dumps(record)}))


def looks_saved(path: PathLike) -> bool:
    """Whether a file starts as a saved one does, even if it is cut short."""
    if not is_file(path):
        return False
    try:
        with Path(path).open("rb") as file:
            start = file.read(9)
    except OSError:
        return False
    return start[4:9] == b"\0\0\0\0{"


def load(path: PathLike) -> Saved:
    data = read_bytes(path, MAX_BYTES)
    with reading(path):
        length = int.from_bytes(data[:8], "little")
        metadata = json.loads(data[8 : 8 + length])["__metadata__"]
        record = json.loads(metadata["oddsmith"])
        check_version(path, record["format"], FORMAT_VERSION)
        try:
            saved = Saved(record["kind"], record["header"], safetensors.numpy.load(data))
        except safetensors.SafetensorError as error:
            raise ValueError from error
        if record["checksum"] != _checksum(saved.header, saved.arrays):
            raise ValueError
    return saved._replace(arrays={name: array.copy() for name, array in saved.arrays.items()})


def header_of(path: Path) -> Json:
    """Of a file that this program has just saved, without reading its arrays."""
    with path.open("rb") as file:
        metadata = json.loads(file.read(int.from_bytes(file.read(8), "little")))["__metadata__"]
    return dict(json.loads(metadata["oddsmith"])["header"])


def check_same(path: object, before: Json, now: Json) -> None:
    """Refuse to resume a run with anything changed, and name it."""
    for key, value in json.loads(json.dumps(now)).items():
        if before.get(key) != value:
            change = f"other {key}" if isinstance(value, list | dict) else f"{key} {before.get(key)}, not {value}"
            raise InputError(f"{path} was made with {change}. Resume it as it was, or choose another file.")


class Checkpoints:
    """Saves a run every few seconds, and, as a context, when the run is interrupted or fails."""

    def __init__(self, path: PathLike | None, snapshot: Callable[[], Saved]) -> None:
        self.path = path
        self.snapshot = snapshot
        self.saved_at = time.monotonic()

    def offer(self) -> None:
        if time.monotonic() - self.saved_at > CHECKPOINT_SECONDS:
            self.save()

    def save(self) -> None:
        if self.path is not None:
            save(self.path, self.snapshot())
        self.saved_at = time.monotonic()

    def __enter__(self) -> None:
        pass

    def __exit__(self, failure: object, *_: object) -> None:
        if failure:
            self.save()


def _checksum(header: Json, arrays: dict[str, Array]) -> int:
    total = zlib.crc32(json.dumps(header, sort_keys=True).encode())
    for name in sorted(arrays):
        total = zlib.crc32(arrays[name].tobytes(), total)
    return total
