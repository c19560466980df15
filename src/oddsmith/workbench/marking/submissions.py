"""What a class handed in: the Python files, folders and zips directly in one folder."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from oddsmith.core import progress
from oddsmith.core.errors import InputError, printable, quoted
from oddsmith.core.storage.files import PathLike, is_file, is_folder, reason_of
from oddsmith.core.storage.fingerprint import digest_of_file

SUFFIXES = (".py", ".zip")
MOST_SUBMISSIONS = 2000
MOST_FILES = 2000  # in one
MOST_BYTES = 100_000_000  # likewise, once it is unpacked
KEPT_FOLDER = ".marks"  # in the folder of results, which is told from a submission by it

_CLUTTER = ("__pycache__", "__MACOSX", "venv", "site-packages", "node_modules", "Thumbs.db", "desktop.ini")


class Submission(NamedTuple):
    path: Path
    name: str
    page_name: str  # no other submission has it, even on a disk that ignores case

    def digest(self) -> str:
        """It changes with any file's name or content. One that is over a limit is told by that alone."""
        try:
            files = list(files_of(self.path))
        except InputError as refusal:
            return str(refusal)
        listed = [(name.as_posix(), digest_of_file(file)) for file, name in files]
        return hashlib.sha256(ascii(listed).encode()).hexdigest()[:20]


def list_submissions(folder: PathLike, results: PathLike | None) -> list[Submission]:
    if is_file(folder):
        raise InputError(
            f"{folder} is a file. Put the submissions in a folder, unzipping it if need be, and name that."
        )
    try:
        entries = sorted(entry for entry in Path(folder).iterdir() if not is_clutter(entry.name))
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read the folder {quoted(folder, 200)}: {reason_of(error)}. Check the path.") from None

    paths = []
    for entry in entries:
        if is_folder(entry / KEPT_FOLDER) or (results is not None and entry.resolve() == Path(results).resolve()):
            continue
        if is_folder(entry) or entry.suffix.lower() in SUFFIXES:
            paths.append(entry.absolute())
        else:
            progress.note(f"{entry.name} is left out: a submission is a .py file, a folder or a zip.")
    if not paths:
        raise InputError(f"{folder} holds no submission. Put a .py file, a folder or a zip in it for each student.")
    if len(paths) > MOST_SUBMISSIONS:
        raise InputError(f"{folder} holds over {MOST_SUBMISSIONS:,} submissions. Check that it is the right folder.")
    return _named(paths)


def _named(paths: list[Path]) -> list[Submission]:
    submissions = []
    met: Counter[str] = Counter()
    for path in paths:
        name = printable(path.name if is_folder(path) else path.stem)
        page_name = short_name = printable(name, "_").replace("?", "_")[:60]
        while met[page_name.lower()]:
            met[short_name.lower()] += 1
            page_name = f"{short_name}-{met[short_name.lower()]}"
        met[page_name.lower()] += 1
        submissions.append(Submission(path, name, page_name))
    return submissions


def is_clutter(name: str) -> bool:
    """What systems, editors and Python leave lying about."""
    return name.startswith(".") or name in _CLUTTER


def files_of(submission: Path) -> Iterator[tuple[Path, Path]]:
    """Each file, and its name within the submission."""
    size = 0
    for count, file in enumerate(_walk(submission), 1):
        with suppress(OSError):  # copying it will say what is wrong
            size += file.stat().st_size
        check_size(count, size)
        yield file, file.relative_to(submission) if is_folder(submission) else Path(file.name)


def _walk(submission: Path) -> Iterator[Path]:
    if not is_folder(submission):
        yield submission
    for place, folders, names in os.walk(submission):
        folders[:] = sorted(name for name in folders if not is_clutter(name))
        for name in sorted(names):
            if not is_clutter(name) and is_file(Path(place, name)):
                yield Path(place, name)


def check_size(files: int, size: int) -> None:
    if files > MOST_FILES:
        raise InputError(f"It holds over {MOST_FILES:,} files. Hand in only what the agent needs.")
    if size > MOST_BYTES:
        raise InputError(f"It holds over {MOST_BYTES / 1e6:g} MB of files. Hand in only what the agent needs.")
