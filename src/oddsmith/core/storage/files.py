"""Reading what people save, and writing so that nothing is lost."""

import codecs
import difflib
import os
import re
import secrets
import sys
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from itertools import islice
from pathlib import Path

from oddsmith.core.errors import InputError, quoted

PathLike = str | os.PathLike[str]

MAX_TEXT_BYTES = 2_000_000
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
        raise InputError(f"Cannot read {quoted(path, 200)}: {_reason(error)}. {_nearby(path)}") from None
    if len(data) > limit:
        raise InputError(f"{path} is over the limit of {limit / 1e6:g} MB. Check that it is the right file.")
    return data


def read_text(path: PathLike, limit: int = MAX_TEXT_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def decode(data: bytes, path: object) -> str:
    """Text in UTF-8, UTF-16, UTF-32 or Windows-1252, with any line ends turned into newlines."""
    encodings = ["utf-8-sig", "cp1252", "mac-roman"]
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        encodings = ["utf-32"]
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encodings = ["utf-16"]
    elif b"\0" in data[:2]:
        encodings = ["utf-16-be" if data[0] == 0 else "utf-16-le"]
    for encoding in encodings:
        try:
            text = data.decode(encoding)
        except UnicodeDecodeError:
            continue
        if "\0" not in text:
            return re.sub(r"\r+\n|[\r\x85\u2028]", "\n", text).rstrip("\x1a")
    raise InputError(f"{path} is not a text file. Save it as UTF-8 text.")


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
        raise InputError(f"Cannot write {quoted(path, 200)}: {_reason(error)}. Choose another path.") from None
    return target


def write_atomically(path: PathLike, data: bytes | str) -> None:
    """The file holds its old content or the new, whatever happens."""
    target = Path(path).resolve()
    temporary = _beside(target)
    with writing:
        try:
            with temporary.open("xb") as file:
                file.write(data.encode() if isinstance(data, str) else data)
                file.flush()
                os.fsync(file.fileno())
            temporary.replace(target)
        except OSError as error:
            raise InputError(f"Cannot write {path}: {_reason(error)}. Free space or choose another path.") from None
        finally:
            with suppress(OSError):
                temporary.unlink()


def make_folder(path: PathLike, results: str, force: bool) -> Path:
    """A writable folder, refused if it holds files matching `results` already."""
    folder = Path(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot make the folder {quoted(path, 200)}: {_reason(error)}. Choose another.") from None
    check_writable(next(folder.glob(results), folder / ".probe"), force)
    return folder


def free_name(stem: str, suffix: str) -> Path:
    """`stem.suffix` in the current folder, numbered if that is taken."""
    path, number = Path(stem + suffix), 1
    while path.exists():
        number += 1
        path = Path(f"{stem}-{number}{suffix}")
    return path


def _beside(target: Path) -> Path:
    return target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}.tmp")


def _nearby(path: PathLike) -> str:
    try:
        names = [entry.name for entry in islice(Path(path).parent.iterdir(), 2000)]
    except (OSError, ValueError):
        names = []
    near = difflib.get_close_matches(Path(path).name[:100], set(names) - {Path(path).name}, n=1, cutoff=0.8)
    return f"Did you mean {near[0]}?" if near else "Check the path."


def _reason(error: Exception) -> str:
    return (getattr(error, "strerror", None) or str(error)).lower()
