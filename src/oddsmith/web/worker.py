"""One job of the web app: `python -m oddsmith.web.worker KIND FOLDER`. It can read only its folder."""

import json
import os
import sys
import threading
from dataclasses import asdict
from pathlib import Path
from typing import Any

import oddsmith
from oddsmith.blackjack.reports import count_tables
from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.core.storage import saved
from oddsmith.core.storage.files import sealed, write_atomically
from oddsmith.web.inputs import game_of
from oddsmith.web.models import CountIn, GameIn, TrainingIn
from oddsmith.workbench.learning.trials import with_settings
from oddsmith.workbench.results import plain


def _train(request: dict[str, Any], folder: Path) -> dict[str, Any]:
    given, out = TrainingIn(**request), folder / "player"
    earlier = next((saved.header_of(path) for path in (folder / "player.checkpoint", out) if path.exists()), {})
    left, method = max(given.seconds - earlier.get("seconds", 0), 0.01), with_settings(given.method, given.settings)
    result = oddsmith.train(game_of(given), method, out=out, seconds=left, seed=given.seed, resume=True, threads=1)
    return {"curve": result.curve}


def _count(request: dict[str, Any], folder: Path) -> dict[str, Any]:
    given = CountIn(**request)
    result = oddsmith.count(game_of(given), **given.model_dump(exclude=set(GameIn.model_fields)), threads=1)
    tables = (
        count_tables.summary_table(result),
        count_tables.ramp_table(result),
        count_tables.indices_table(result.indices),
    )
    counting = count_tables.how_to_count(result.balanced, result.initial_count)
    return {
        "verdict": f"{count_tables.verdict(result)} From {result.n:,} rounds with seed {result.seed}. {counting}",
        "tables": [asdict(table) for table in tables],
        "by_count": [(at.count, at.advantage) for at in result.by_count if not at.rare],
    }


def main(kind: str, folder: Path) -> None:
    threading.Thread(target=_end_with_the_server, args=[_take_over_stdin()], daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(15)
    saved.CHECKPOINT_SECONDS = 0.5  # checkpoints are also how the page watches
    try:
        with sealed(folder), progress.quietly():
            request = json.loads((folder / "request.json").read_text())
            report = {"train": _train, "count": _count}[kind](request, folder) | {"status": "done", "progress": 1}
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
