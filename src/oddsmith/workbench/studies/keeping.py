"""A study's finished cells. One is kept only while all that it depends on is as it was."""

from dataclasses import asdict
from pathlib import Path

from oddsmith.core import progress
from oddsmith.core.storage import records
from oddsmith.core.storage.files import is_file
from oddsmith.core.storage.fingerprint import Fingerprint, recording
from oddsmith.workbench.results.studies import Outcome
from oddsmith.workbench.studies.cells import Cell, check_player


class KeptCells:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._read: dict[tuple[str | None, ...], Fingerprint] = {}

    def keep(self, cell: Cell, outcome: Outcome, fingerprint: Fingerprint) -> None:
        content = {"cell": asdict(cell), "outcome": asdict(outcome), "files": fingerprint.record(Path(cell.folder))}
        records.save(self.folder / f"{cell.key}.json", "cell", content)

    def find(self, cell: Cell) -> Outcome | None:
        path = self.folder / f"{cell.key}.json"
        if not is_file(path):
            return None
        now = self._files_read_by(cell)
        with records.reading(path):
            record = records.load(path, "cell")
            if "files" in record:
                fresh = now.first_change(record["files"], Path(cell.folder)) is None
            else:
                fresh = _key_covers(cell, now)
            return Outcome(**record["outcome"]) if fresh else None

    def _files_read_by(self, cell: Cell) -> Fingerprint:
        """Those that can be told without running it."""
        names = (cell.game, cell.deck, cell.name, cell.against)
        if names not in self._read:
            with recording() as fingerprint, progress.quietly():
                kit = cell.load_kit()
                for player in filter(None, (cell.name, cell.against)):
                    check_player(cell.player_spec(player, kit), kit)
            self._read[names] = fingerprint
        return self._read[names]


def _key_covers(cell: Cell, now: Fingerprint) -> bool:
    """Version 0.2.0 saved no list of files, so its cells can vouch only for those in their key."""
    if cell.measure == "count":
        progress.note("Version 0.2.0 chose poor ramps for deeply dealt games. --force counts its cells again.")
    return set(now.files()) <= {str(path.resolve()) for path in cell.named_files}
