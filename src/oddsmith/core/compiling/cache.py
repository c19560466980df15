"""Where compiled kernels are kept.

Numba checks only a kernel's own file, so an edit to a callee or a constant elsewhere would leave
stale code. We name each cache folder after all the source that can reach the kernel instead.
"""

import hashlib
import os
import re
import shutil
import sys
import zlib
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

import numba
import platformdirs
from llvmlite import binding

from oddsmith.core.compiling.internals import TAKES_SHORTCUTS

PACKAGE = Path(__file__).parents[2]
SEAL = "checksum"
FOLDERS_KEPT = 300
_IMPORT = re.compile(rb"^\s*(?:from|import) (oddsmith[\w.]*)(?: import (\([^)]*\)|.*))?", re.MULTILINE)


def folder_for(modules: Iterable[str]) -> Path | None:
    """The folder for code built from these modules, or None if it cannot be cached safely."""
    waiting = set(modules)
    if not all(name.startswith("oddsmith.") and _source(name) for name in waiting):
        return None  # we cannot tell what a user's module depends on
    reached: set[str] = set()
    while waiting:
        reached |= waiting
        waiting = {name for module in waiting for name in _imports(module)} - reached
    digest = hashlib.sha256(_toolchain().encode())
    for name in sorted(reached):
        digest.update(name.encode() + _source(name))
    try:
        folder = root() / digest.hexdigest()[:20]
        if not folder.exists():
            folder.mkdir(parents=True, exist_ok=True)
            _prune(folder.parent)
        os.utime(folder)
    except (OSError, RuntimeError):
        return None  # nowhere to write: compile in every process
    return folder


def root() -> Path:
    if parent := os.environ.get("NUMBA_CACHE_DIR"):
        return Path(parent) / "oddsmith"
    return platformdirs.user_cache_path("oddsmith", appauthor=False)


def seal(folder: Path) -> None:
    """Record what one kernel's folder holds, once Numba has finished writing to it."""
    with suppress(OSError):
        (folder / SEAL).write_bytes(_checksum(folder))


def is_sealed(folder: Path) -> bool:
    return (folder / SEAL).exists()


def clear_if_damaged(folder: Path) -> bool:
    """Returns whether the folder is now safe to use. Numba would run whatever it found there."""
    with suppress(OSError):
        if (folder / SEAL).read_bytes() == _checksum(folder):
            return True
    shutil.rmtree(folder, ignore_errors=True)
    return not folder.exists()


def _checksum(folder: Path) -> bytes:
    total = 0
    for path in sorted(folder.rglob("*.nb[ic]")):
        total = zlib.crc32(path.read_bytes(), total)
    return str(total).encode()


@cache
def _toolchain() -> str:
    """All but our source that shapes the machine code. Unlike machines may share a home folder."""
    config = numba.config
    processor = [config.CPU_NAME or binding.get_host_cpu_name(), config.CPU_FEATURES, config.ENABLE_AVX]
    with suppress(RuntimeError):  # LLVM cannot list them on every system
        processor.append(binding.get_host_cpu_features().flatten())
    return f"{sys.version} {numba.__version__} {config.BOUNDSCHECK} {TAKES_SHORTCUTS} {processor}"


def _prune(root: Path) -> None:
    with suppress(OSError):  # another process may be pruning too
        for stale in sorted(root.iterdir(), key=lambda folder: -folder.stat().st_mtime)[FOLDERS_KEPT:]:
            shutil.rmtree(stale, ignore_errors=True)


@cache
def _source(module: str) -> bytes:
    stem = PACKAGE.joinpath(*module.split(".")[1:])
    for path in (stem.with_suffix(".py"), stem / "__init__.py"):
        if path.is_file():
            return path.read_bytes()
    return b""


@cache
def _imports(module: str) -> set[str]:
    found = set()
    for origin, names in _IMPORT.findall(_source(module)):
        parent = origin.decode()
        if parent != "oddsmith":
            found.add(parent)
            if PACKAGE.joinpath(*parent.split(".")[1:]).is_dir():
                found.update(f"{parent}.{name}" for name in re.findall(r"\w+", names.decode()))
    return found
