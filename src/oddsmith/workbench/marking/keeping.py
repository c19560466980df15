"""The marks of earlier runs. One is kept while the submission, and all that was asked of it, are as they were."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path

from oddsmith.core.errors import InputError
from oddsmith.core.judge import Mistake
from oddsmith.core.storage import fingerprint, records
from oddsmith.core.storage.records import Json
from oddsmith.workbench.marking.brief import Allowance
from oddsmith.workbench.marking.submissions import KEPT_FOLDER
from oddsmith.workbench.results.marking import Mark

KIND = "mark"


class KeptMarks:
    """With no folder for results it keeps nothing."""

    def __init__(self, results: Path | None, allowance: Allowance) -> None:
        self.folder = None if results is None else results / KEPT_FOLDER
        self.allowance = allowance

    def latest_seed(self) -> int | None:
        """A late submission must meet the deals that the rest of the class met."""
        paths = self.folder.glob("*.json") if self.folder else ()
        for path in sorted(paths, key=lambda path: -path.stat().st_mtime):
            with suppress(InputError), records.reading(path):
                return int(_load(path)["asked"]["seed"])
        return None

    def keep(self, name: str, asked: Json, mark: Mark) -> None:
        if self.folder and not mark._may_pass:
            content = {"asked": asked, "allowance": list(self.allowance), "mark": asdict(mark)}
            records.save(self._path(name), KIND, content)

    def find(self, name: str, asked: Json) -> Mark | None:
        """One whose file is missing or damaged is marked again."""
        if self.folder is None:
            return None
        with suppress(InputError), records.reading(name):
            record = _load(self._path(name))
            mark = Mark(**record["mark"] | {"kept": True})
            mark.mistakes = [Mistake(**mistake) for mistake in record["mark"]["mistakes"]]
            if record["asked"] == asked and self._would_fare_alike(mark, Allowance(*record["allowance"])):
                return mark
        return None

    def _would_fare_alike(self, mark: Mark, earlier: Allowance) -> bool:
        """More time or memory matters only to one that may have run short."""
        if mark.status == "baseline" or earlier == self.allowance:
            return True
        had_enough = mark.status == "ok" and mark.seconds < earlier.seconds
        return had_enough and mark.seconds < self.allowance.seconds and earlier.gigabytes <= self.allowance.gigabytes

    def _path(self, name: str) -> Path:
        assert self.folder is not None
        return self.folder / f"{fingerprint.digest_of(ascii(name).encode())}.json"


def _load(path: Path) -> Json:
    with fingerprint.recording():  # no mark depends on its own record
        return records.load(path, KIND)
