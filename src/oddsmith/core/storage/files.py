"""Reading what people save, and writing so that nothing is lost."""

import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from itertools import count, islice
from pathlib import Path

from oddsmith.core.errors import InputError, nearest, quoted
from oddsmith.core.storage import fingerprint

PathLike = str | os.PathLike[str]

MAX_TEXT_BYTES = 2_000_000
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
BUSY_SECONDS = 3.0  # how long to wait for another program to close a file
_folders: ContextVar[tuple[Path, ...] | None] = ContextVar("folders", default=None)
writing = threading.RLock()  # held during a write, so that Ctrl-C can wait for its end


@contextmanager
def _reachable(folders: tuple[Path, ...] | None) -> Iterator[None]:
    token = _folders.set(folders)
    try:
        yield
    finally:
        _folders.reset(token)


def sealed(*folders: Path) -> AbstractContextManager[None]:
    """Within it no file can be read or found, except in these folders. It is for text that comes from a request."""
    return _reachable(folders)


def unsealed() -> AbstractContextManager[None]:
    return _reachable(None)


def is_sealed() -> bool:
    return _folders.get() is not None


def _in_reach(path: PathLike) -> bool:
    folders = _folders.get()
    return folders is None or Path(path).parent in folders


def is_file(path: PathLike) -> bool:
    try:
        return _in_reach(path) and Path(path).is_file()
    except (OSError, ValueError):
        return False


def is_folder(path: PathLike) -> bool:
    return _in_reach(path) and os.path.isdir(path)  # noqa: PTH112  unlike Path's, it never raises


def read_bytes(path: PathLike, limit: int) -> bytes:
    """`-` is standard input."""
    if not _in_reach(path):
        raise InputError(
            f"{quoted(path)} names a file, which a request may not. Give it to `oddsmith serve`, or upload it."
        )
    try:
        with nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {quoted(path, 200)}: {reason_of(error)}. {_nearby(path)}") from None
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit / 1e6:g} MB. Check that it is the right file.")
    fingerprint.note("standard input" if path == "-" else Path(path), data)
    return data


def read_text(path: PathLike, limit: int = MAX_TEXT_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def decode(data: bytes, path: object) -> str:
    """Text in one of ENCODINGS, with any line ends turned into newlines."""
    import chardet  # slow to import

    data = data.removesuffix(b"\x1a")  # the mark that old Windows programs end a file with
    encoding = chardet.detect(data, include_encodings=ENCODINGS, max_bytes=len(data) + 1)["encoding"]
    if encoding is None:
        raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")
    text = data.decode(encoding, errors="replace")
    return re.sub(r"\r+\n|[\r\x85\u2028]", "\n", text).rstrip("\x1a")


def check_writable(path: PathLike, force: bool) -> Path:
    """Refuse, before any work is done, a path that is taken or cannot be written."""
    target = Path(path)
    try:
        if target.is_dir():
            raise InputError(f"{quoted(path, 200)} is a folder. Give a file name.")
        if target.exists() and not force:
            raise InputError(f"{target} exists already. Choose another name, or add --force to replace it.")
        if target.exists() and not target.is_file():
            raise InputError(f"{target} is not an ordinary file. Give a file name.")
        probe = _beside(target.resolve())
        probe.touch(exist_ok=False)
        probe.unlink()
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot write {quoted(path, 200)}: {reason_of(error)}. Choose another path.") from None
    return target


def write_atomically(path: PathLike, data: bytes | str) -> None:
    """The file holds its old content or the new, whatever happens."""
    import shutil  # slow to import

    target = Path(path).resolve()
    temporary = _beside(target)
    with writing, naming_failure(path):
        try:
            with temporary.open("xb") as file:
                with suppress(OSError):  # there may be no earlier file, or no modes on this disk
                    shutil.copymode(target, temporary)
                file.write(data.encode() if isinstance(data, str) else data)
                file.flush()
                os.fsync(file.fileno())
            _when_free(lambda: temporary.replace(target))
        finally:
            with suppress(OSError):
                temporary.unlink()


@contextmanager
def naming_failure(path: PathLike) -> Iterator[None]:
    """For all that goes into writing `path`, such as a library's temporary files."""
    try:
        yield
    except OSError as error:
        raise InputError(f"Cannot write {path}: {reason_of(error)}. Free space or choose another path.") from None


def remove(path: Path) -> None:
    """For a file that has served its turn, and does no harm if it stays."""
    with suppress(OSError):
        _when_free(path.unlink)


def _when_free(change: Callable[[], object]) -> None:
    """Windows will not replace or delete a file while another program, such as the web server, is reading it."""
    deadline = time.monotonic() + BUSY_SECONDS
    while True:
        try:
            change()
            return
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.02)


def make_folder(path: PathLike, results: str, force: bool) -> Path:
    """A writable folder, refused if it holds files matching `results` already."""
    folder = Path(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot make the folder {quoted(path, 200)}: {reason_of(error)}. Choose another.") from None
    check_writable(next(folder.glob(results), folder / ".probe"), force)
    return folder


def _claim_name(wanted: Path) -> Path:
    """`wanted`, numbered if it is taken. It is made at once, empty, so that no other run can take it too."""
    numbered = (wanted.with_stem(f"{wanted.stem}-{number}") for number in count(2))
    path = wanted
    with naming_failure(wanted):
        while True:
            try:
                path.touch(exist_ok=False)
                return path
            except FileExistsError:
                path = next(numbered)


def write_to_new_file(wanted: Path, data: bytes | str) -> Path:
    """Returns the name that it got."""
    with writing:
        path = _claim_name(wanted)
        try:
            write_atomically(path, data)
        except InputError:
            remove(path)
            raise
    return path


def shown_path(path: Path) -> str:
    """From the current folder, if it lies below that."""
    here = Path.cwd().resolve()
    return str(path.relative_to(here) if path.is_relative_to(here) else path)


def _beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")


def _nearby(path: PathLike) -> str:
    try:
        names = [entry.name for entry in islice(Path(path).parent.iterdir(), 2000)]
    except (OSError, ValueError):
        names = []
    near = nearest(Path(path).name[:100], set(names) - {Path(path).name}, likeness=0.8)
    return f"Did you mean {near}?" if near else "Check the path."


def reason_of(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()
