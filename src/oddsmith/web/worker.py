"""One job of the web app: `python -m oddsmith.web.worker KIND FOLDER`. It can read only its folder."""

import json
import os
import sys
import threading
from pathlib import Path

from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import sealed, write_atomically
from oddsmith.web.job_kinds import JOB_KINDS
from oddsmith.workbench.results.base import plain


def main(name: str, folder: Path) -> None:
    threading.Thread(target=_end_with_the_server, args=[_take_over_stdin()], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(15)
    saved.CHECKPOINT_SECONDS = 0.5  # checkpoints are also how the page watches
    kind = JOB_KINDS[name]
    try:
        with sealed(folder), progress.quietly():
            model = kind.resumed_as or kind.request
            request = model.model_validate_json((folder / "request.json").read_text())
            report = kind.run(request, folder) | {"status": "done", "progress": 1}
    except InputError as error:
        report = {"status": "failed", "error": str(error)}
    write_atomically(folder / "report.json", json.dumps(plain(report)))


def _take_over_stdin() -> int:
    """On Windows, loading a library such as SciPy touches stdin, and waits for any thread that is reading it."""
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return pipe


def _end_with_the_server(pipe: int) -> None:
    os.read(pipe, 1)
    os._exit(1)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
