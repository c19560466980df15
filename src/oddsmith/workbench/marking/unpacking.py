"""A working copy of a submission, so that nothing an agent writes beside itself changes what was handed in."""

import shutil
import zipfile
from pathlib import Path, PureWindowsPath

from oddsmith.core.errors import InputError, quoted
from oddsmith.core.storage.files import is_folder, reason_of
from oddsmith.workbench.marking.submissions import check_size, files_of, is_clutter


def unpack(submission: Path, folder: Path) -> None:
    try:
        if submission.suffix.lower() == ".zip" and not is_folder(submission):
            _unzip(submission, folder)
        else:
            _copy(submission, folder)
    except InputError:
        raise
    except Exception as error:  # a damaged zip may fail in any of its codecs
        raise InputError(f"It cannot be read: {reason_of(error)[:200]}. Hand it in again.") from None


def _copy(submission: Path, folder: Path) -> None:
    for file, name in list(files_of(submission)):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)


def _unzip(submission: Path, folder: Path) -> None:
    """`zipfile` gives no more of a member than its stated size, and writes a link as a plain file."""
    with zipfile.ZipFile(submission) as archive:
        members = {}
        for member in archive.infolist():
            parts = _parts_of(member.filename)
            if not member.filename.endswith(("/", "\\")) and not any(map(is_clutter, parts)):
                members[folder.joinpath(*parts)] = member
        check_size(len(members), sum(member.file_size for member in members.values()))
        for target, member in members.items():
            if member.flag_bits & 1:
                raise InputError("The zip has a password. Hand it in without one.")
            target.parent.mkdir(parents=True, exist_ok=True)
            with archive.open(member) as packed, target.open("wb") as unpacked:
                shutil.copyfileobj(packed, unpacked)


def _parts_of(name: str) -> tuple[str, ...]:
    path = PureWindowsPath(name)  # it knows both kinds of slash
    if path.anchor or any(part == ".." or PureWindowsPath(part).drive for part in path.parts):
        raise InputError(f"The zip holds {quoted(name)}, which lies outside its folder. Zip the folder itself.")
    return path.parts
