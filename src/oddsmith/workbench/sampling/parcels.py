"""Work on its way to a cluster, with the users' code that its fingerprint lists.

A worker lays the files out as they lay on the sender's disk, below a folder of its own.
"""

import hashlib
import pickle
import sys
import tempfile
from collections.abc import Iterable
from functools import cache
from importlib import invalidate_caches
from pathlib import Path
from typing import Any, NamedTuple, cast

from oddsmith.core.storage.fingerprint import ABSENT, Fingerprint
from oddsmith.core.user_code.folders import PREFIX, Folder, UserCode, folders, lock
from oddsmith.core.user_code.loading import run_file

Parts = tuple[str, ...]  # a path that any system can take


class PackedFolder(NamedTuple):
    name: str
    search: list[Parts]
    run: list[Parts]  # the files that were named as file.py:name


class Parcel(NamedTuple):
    files: dict[Parts, bytes]
    folders: list[PackedFolder]
    path: list[Parts]  # where the sender's own program found modules


def pack(thing: object, fingerprints: Iterable[Fingerprint]) -> bytes:
    import cloudpickle

    codes = [cast(UserCode, code) for fingerprint in fingerprints for code in fingerprint.code]
    files: dict[Parts, bytes] = {}
    packed: dict[str, PackedFolder] = {}
    for code in sorted(codes, key=lambda code: code.path):
        folder = code.folder
        for name, digest in sorted(code.files().items()):
            if digest != ABSENT:
                files[_parts(name)] = folder.sources.get(Path(name)) or Path(name).read_bytes()
        packed.setdefault(folder.name, PackedFolder(folder.name, [_parts(entry) for entry in folder.search], []))
        if code.path in folder.files_run:
            packed[folder.name].run.append(_parts(code.path))
    roots = [_parts(entry) for entry in sys.path]
    path = [root for root in roots if any(file[: len(root)] == root for file in files)]
    return pickle.dumps((Parcel(files, list(packed.values()), path), cloudpickle.dumps(thing)))


def unpack(packed: bytes) -> Any:
    parcel, thing = pickle.loads(packed)
    with lock:
        if parcel.files:
            _lay_out(parcel)
        return pickle.loads(thing)


def _lay_out(parcel: Parcel) -> None:
    root = _inbox() / hashlib.sha256(repr(parcel).encode()).hexdigest()[:16]
    if not root.exists():
        for parts, content in parcel.files.items():
            root.joinpath(*parts[:-1]).mkdir(parents=True, exist_ok=True)
            root.joinpath(*parts).write_bytes(content)
    _forget_other_parcels(root)
    sys.path += [entry for parts in parcel.path if (entry := str(root.joinpath(*parts))) not in sys.path]
    invalidate_caches()
    for name, search, run in parcel.folders:
        places = [str(root.joinpath(*parts)) for parts in search]
        if name not in folders or folders[name].search[0] != places[0]:
            Folder(name, places)
        for parts in run:
            run_file(folders[name].follow(root.joinpath(*parts)))


def _forget_other_parcels(root: Path) -> None:
    """An earlier job may have sent other modules of the same names."""

    def is_old(place: object) -> bool:
        return str(place).startswith(str(_inbox())) and not str(place).startswith(str(root))

    sys.path[:] = [entry for entry in sys.path if not is_old(entry)]
    for name, module in list(sys.modules.items()):
        if not name.startswith(PREFIX) and is_old(getattr(module, "__dict__", {}).get("__file__")):
            del sys.modules[name]


def _parts(path: str | Path) -> Parts:
    return tuple(part.strip("/\\").replace(":", "") for part in Path(path).resolve().parts)


def _inbox() -> Path:
    return Path(_temporary_folder().name).resolve()


@cache
def _temporary_folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="oddsmith-")
