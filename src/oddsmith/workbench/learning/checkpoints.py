"""The file beside a run's output in which the run keeps its progress."""

from pathlib import Path
from typing import NamedTuple

from oddsmith.core.errors import InputError
from oddsmith.core.storage import fingerprint, saved
from oddsmith.core.storage.files import check_writable, is_file
from oddsmith.workbench.specs import Output


class RunFiles(NamedTuple):
    checkpoint: Path | None = None
    resume_from: Path | None = None  # the checkpoint, or else the finished output


def prepare_checkpoint(out: Output, resume: bool) -> RunFiles:
    if out.path is None:
        if resume:
            raise InputError("--resume needs the run's file. Give it with --out.")
        return RunFiles()
    may_replace = out.force or resume
    target = check_writable(out.path, may_replace)
    checkpoint = Path(f"{target}.checkpoint")
    if is_file(checkpoint) and not may_replace:
        raise InputError(f"{checkpoint} holds a stopped run. Add --resume to go on with it, or --force to start again.")
    check_writable(checkpoint, force=True)
    if resume:
        for path in (checkpoint, target):
            if is_file(path):
                return RunFiles(checkpoint, path)
    return RunFiles(checkpoint)


def read_checkpoint(path: Path) -> saved.Saved:
    with fingerprint.recording():  # a run does not depend on its own checkpoint
        return saved.load(path)
