"""What a result depends on: every file that was read for it and every module of the user's that was imported.

Checkpoints and a study's cells keep it, so that they are never taken for the work of files that have since changed.
A cluster is sent the users' code that it lists.
"""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Protocol

from oddsmith.core import progress
from oddsmith.core.errors import InputError

ABSENT = "absent"  # the digest of a file that was looked for in vain
NEW_DEFAULTS = "<the new defaults of "  # begins the name of an entry that `takes_new_defaults` makes

Digests = dict[str, str]  # by full path, or by a name in <angle brackets> for what is no file


class Code(Protocol):
    """A user's Python file. What it uses is known in full only once it has run."""

    def files(self) -> Digests: ...


class Fingerprint:
    def __init__(self, read: Digests | None = None) -> None:
        self.read = read or {}  # by Oddsmith itself
        self.code: set[Code] = set()
        self.resumed: Mapping[str, str] | None = None  # the record of the run that this one goes on with

    def __reduce__(self) -> tuple[type, tuple[Digests]]:
        """On another machine, it is a plain list of files."""
        return Fingerprint, (self.files(),)

    def files(self) -> Digests:
        files = dict(self.read)
        for code in list(self.code):
            files |= code.files()
        return files

    def record(self, folder: Path = Path()) -> Digests:
        """The form that is saved. Its paths start from `folder`, so that the whole can be moved."""
        return {_relative(name, folder): digest for name, digest in sorted(self.files().items())}

    def first_change(self, record: Mapping[str, str], folder: Path = Path()) -> str | None:
        """A file that is not as it was when `record` was saved."""
        now = self.record(folder)
        for name, digest in now.items():
            only_moved = name not in record and digest in record.values()
            if record.get(name) != digest and not only_moved:
                return name
        for name in record.keys() - now.keys():  # these were first read in the middle of the run
            on_disk = digest_of_file(folder / name)
            only_moved = on_disk == ABSENT and record[name] in now.values()
            if on_disk != record[name] and not only_moved and not name.startswith("<"):
                return name
        return None

    def check_same(self, saved: object, record: Mapping[str, str] | None) -> None:
        """Refuse to resume from `saved` with any file changed."""
        self.resumed = record or {}
        for name in list(self.read):
            if name.startswith(NEW_DEFAULTS) and name not in self.resumed:  # that is no reason to refuse
                del self.read[name]
        if record is None:
            if self.files():
                progress.note(f"{saved} does not list the files that it was made from. They are taken to be unchanged.")
        elif changed := self.first_change(record):
            raise InputError(f"{changed} has changed since {saved} was saved. Restore it, or start again.")


_current: ContextVar[Fingerprint | None] = ContextVar("fingerprint", default=None)


@contextmanager
def recording(fingerprint: Fingerprint | None = None) -> Iterator[Fingerprint]:
    """Within it, whatever is read is noted in this fingerprint and in no other. It may also decorate a job."""
    fingerprint = fingerprint or Fingerprint()
    token = _current.set(fingerprint)
    try:
        yield fingerprint
    finally:
        _current.reset(token)


def current() -> Fingerprint:
    """Outside `recording`, one that nobody keeps."""
    return _current.get() or Fingerprint()


def note(name: Path | str, data: bytes) -> None:
    """A text is a name for what is no file."""
    if fingerprint := _current.get():
        key = str(name.resolve()) if isinstance(name, Path) else f"<{name}>"
        fingerprint.read.setdefault(key, digest_of(data))


def takes_new_defaults(player: str) -> bool:
    """For a player whose defaults have changed. A run that began with the old ones keeps them, or it would mix two."""
    fingerprint = current()
    name = f"{NEW_DEFAULTS}{player}>"
    if fingerprint.resumed is not None and name not in fingerprint.resumed:
        return False
    fingerprint.read[name] = "used"
    return True


def note_file(path: Path) -> None:
    """For a file that will be read later, or elsewhere."""
    current().read.setdefault(str(path.resolve()), digest_of_file(path))


def digest_of(data: bytes) -> str:
    import hashlib  # slow to import

    return hashlib.sha256(data).hexdigest()[:20]


def digest_of_file(path: Path) -> str:
    import hashlib  # slow to import

    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()[:20]
    return ABSENT


def _relative(name: str, folder: Path) -> str:
    if name.startswith("<"):
        return name
    try:
        return Path(os.path.relpath(name, folder.resolve())).as_posix()
    except ValueError:  # it is on another of Windows's drives
        return name
