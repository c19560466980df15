"""`study`: run a file's grid of cells, and write a table, a page and a PDF."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.extras import missing_extra
from oddsmith.core.storage.files import PathLike, check_writable, is_file, make_folder, write_atomically
from oddsmith.core.storage.sheets import csv_text
from oddsmith.workbench.document import command_line
from oddsmith.workbench.reports.saving import save_report
from oddsmith.workbench.reports.studies import study_report
from oddsmith.workbench.results.studies import Outcome, Row, Study
from oddsmith.workbench.sampling.cluster import executor_on
from oddsmith.workbench.specs import Output, RunSpec
from oddsmith.workbench.studies.cells import Cell
from oddsmith.workbench.studies.keeping import KeptCells
from oddsmith.workbench.studies.measuring import LatestKit, ReadyCell, make_ready, measure
from oddsmith.workbench.studies.planning import plan_study
from oddsmith.workbench.studies.rows import rows_of

# These follow the settings, whose columns a released program may find by their place.
LAST_COLUMNS = ("regret", "label")


def study(file: PathLike, out: Output, dry_run: bool, run: RunSpec) -> Study:
    """Finished cells in the folder are kept, unless `out.force` runs them again."""
    plan = plan_study(file)
    executor = executor_on(run)
    if out.path is None and not dry_run:
        raise InputError("A study needs a folder for its results. Give it with --out.")
    folder = Path(out.path or "")
    store = KeptCells(folder / "cells")
    cells = {cell.key: cell for part in plan.parts for cell in part.cells}
    outcomes: dict[str, Outcome] = {}
    if out.path and not out.force:
        outcomes = {key: outcome for key, cell in cells.items() if (outcome := store.find(cell))}
    kept = set(outcomes)

    result = Study(title=plan.title, rows=[], _axes={part.title: part.x for part in plan.parts})
    if not dry_run:
        _name_files(result, folder, may_replace=out.force or store.folder.is_dir())  # an earlier run's are ours
        make_folder(store.folder, "*.json", force=True)
        with executor:
            outcomes |= _run([cell for key, cell in cells.items() if key not in kept], store, executor)

    parts = [rows_of(part, outcomes, kept) for part in plan.parts]
    result.rows = [row for part in parts for row in part]
    if result.csv:
        write_atomically(result.csv, _tidy(result.rows))
        document = study_report(plan, parts, command_line(["study", file], {"out": out.path}))
        for path in filter(None, (result.report, result.pdf)):
            save_report(document, path)
    return result


def _name_files(result: Study, folder: Path, may_replace: bool) -> None:
    result.csv = str(folder / "results.csv")
    result.report = str(folder / "report.html")
    if reason := missing_extra("pdf", "typst"):
        progress.note(f"There will be no PDF: {reason}.")
    else:
        result.pdf = str(folder / "report.pdf")
    for path in (result.csv, result.report, result.pdf):
        if path and is_file(path):
            check_writable(path, may_replace)


def _run(cells: list[Cell], store: KeptCells, executor: Executor) -> dict[str, Outcome]:
    if any(map(_runs_users_code, cells)):
        executor = executor.one_at_a_time()

    def ready_cells() -> Iterator[ReadyCell]:
        latest = LatestKit()
        for cell in cells:
            yield make_ready(cell, None if executor.remote else store.folder / f"{cell.key}.checkpoint", latest)

    outcomes = {}
    with progress.task("Running the cells", len(cells)) as reached:
        for cell, (outcome, fingerprint) in zip(cells, executor.map(measure, ready_cells()), strict=True):
            outcomes[cell.key] = outcome
            if not outcome.error:
                store.keep(cell, outcome, fingerprint)
            reached(len(outcomes))
    return outcomes


def _runs_users_code(cell: Cell) -> bool:
    return any(".py:" in text for text in (cell.game, cell.player, cell.against or ""))


def _tidy(rows: list[Row]) -> str:
    """Each setting has a column. A user's keyword may be called `n` or `label`, and must not hide ours."""
    ours = [column.name for column in fields(Row) if column.name != "settings"]
    first = [name for name in ours if name not in LAST_COLUMNS]
    settings = list(dict.fromkeys(key for row in rows for key in row.settings))
    setting_heads = [f"settings.{key}" if key in ours else key for key in settings]

    lines: list[list[object]] = [[*first, *setting_heads, *LAST_COLUMNS]]
    for row in rows:
        line = [getattr(row, name) for name in first]
        line += [row.settings.get(key) for key in settings]
        line += [getattr(row, name) for name in LAST_COLUMNS]
        lines.append(line)
    return csv_text(lines)
