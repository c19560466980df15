"""`study`: run a file's grid of cells, and write a table, a page and a PDF."""

from dataclasses import dataclass, field, fields
from pathlib import Path

from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.extras import missing_extra
from oddsmith.core.storage.files import PathLike, check_writable, is_file, make_folder, write_atomically
from oddsmith.core.storage.sheets import csv_text
from oddsmith.workbench.reports.document import command_line
from oddsmith.workbench.reports.saving import save_report
from oddsmith.workbench.reports.studies import study_report
from oddsmith.workbench.results import Result
from oddsmith.workbench.sampling.cluster import executor_on
from oddsmith.workbench.studies.files import Cell, parse_study
from oddsmith.workbench.studies.keeping import Shelf
from oddsmith.workbench.studies.measuring import Job, Outcome, measure
from oddsmith.workbench.studies.rows import Row, rows_of

_FILES = {"csv": "results.csv", "report": "report.html", "pdf": "report.pdf"}


@dataclass(kw_only=True)
class Study(Result):
    title: str
    rows: list[Row] = field(repr=False)
    csv: str | None = None
    report: str | None = None
    pdf: str | None = None


def study(
    file: PathLike,
    *,
    out: PathLike | None = None,
    dry_run: bool = False,
    resume: bool = False,
    force: bool = False,
    threads: int | None = None,
    cluster: str | None = None,
) -> Study:
    """Finished cells in the folder `out` are kept, with or without `resume`, unless `force` runs them again."""
    plan, executor = parse_study(file), executor_on(threads, cluster)
    if out is None and not dry_run:
        raise InputError("A study needs a folder for its results. Give it with --out.")
    folder, cells = Path(out or "", "cells"), {cell.key: cell for part in plan.parts for cell in part.cells}
    shelf, outcomes = Shelf(folder), dict[str, Outcome]()
    if out and not force:
        outcomes = {key: outcome for key, cell in cells.items() if (outcome := shelf.find(cell))}
    kept, paths = set(outcomes), {}
    if out is not None and not dry_run:
        paths = {kind: Path(out, name) for kind, name in _FILES.items()}
        if reason := missing_extra("pdf", "typst"):
            progress.note(f"There will be no PDF: {reason}.")
            del paths["pdf"]
        for path in filter(is_file, paths.values()):
            check_writable(path, force or folder.is_dir())  # an earlier run's are ours to replace
        make_folder(folder, "*.json", force=True)
        with executor:
            outcomes |= _run([cell for key, cell in cells.items() if key not in kept], shelf, executor)

    parts = [rows_of(part, outcomes, kept) for part in plan.parts]
    rows = [row for part in parts for row in part]
    if paths:
        write_atomically(paths["csv"], _tidy(rows))
        document = study_report(plan, parts, command_line("study", file, out=out))
        for kind in paths.keys() - {"csv"}:
            save_report(document, paths[kind])
    return Study(title=plan.title, rows=rows, **{kind: str(path) for kind, path in paths.items()})


def _run(cells: list[Cell], shelf: Shelf, executor: Executor) -> dict[str, Outcome]:
    if any(".py:" in text for cell in cells for text in (cell.game, cell.player, cell.against or "")):
        executor = executor.one_at_a_time()
    jobs = (Job.of(cell, None if executor.remote else shelf.folder / f"{cell.key}.checkpoint") for cell in cells)
    outcomes = {}
    with progress.task("Running the cells", len(cells)) as reached:
        for cell, (outcome, fingerprint) in zip(cells, executor.map(measure, jobs), strict=True):
            outcomes[cell.key] = outcome
            if not outcome.error:
                shelf.keep(cell, outcome, fingerprint)
            reached(len(outcomes))
    return outcomes


def _tidy(rows: list[Row]) -> str:
    """Each setting has a column."""
    names = [column.name for column in fields(Row) if column.name != "settings"]
    settings = list(dict.fromkeys(key for row in rows for key in row.settings))
    body = ([*(getattr(row, name) for name in names), *map(row.settings.get, settings)] for row in rows)
    return csv_text([[*names, *settings], *body])
