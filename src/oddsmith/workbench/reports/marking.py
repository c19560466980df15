"""What `mark` writes: the class's page, a page for each submission, and the gradebook's CSV."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from urllib.parse import quote

from oddsmith.core.errors import printable
from oddsmith.core.storage.sheets import csv_text
from oddsmith.workbench.document import Block, Document, Heading, Paragraph
from oddsmith.workbench.marking.confinement import MOST_PRINTED
from oddsmith.workbench.reports.marking_tables import has_judge, how_marked, marks_table, ranked, shown_name
from oddsmith.workbench.reports.pdf import typst_text
from oddsmith.workbench.reports.tables import mistakes_table
from oddsmith.workbench.results.base import plain
from oddsmith.workbench.results.marking import Mark, Marking

PAGES_FOLDER = "pages"
CSV_COLUMNS = (
    *("submission", "status", "regret", "ci95", "n", "seconds", "error"),
    *("ev", "ev_ci95", "play_regret", "exact", "file", "agent"),
)


@dataclass(frozen=True)
class Verbatim:
    text: str

    def html(self) -> str:
        return f"<pre>{escape(self._harmless())}</pre>"

    def typst(self) -> str:
        return f"#raw(block: true, {typst_text(self._harmless())})"

    def _harmless(self) -> str:
        return "\n".join(printable(line, " ") for line in self.text.splitlines())


def class_report(result: Marking, title: str, command: str) -> Document:
    table = marks_table(result.rows, result)
    links = {(row, 1): _link_to(mark) for row, mark in enumerate(ranked(result.rows, result)) if mark.page}
    blocks: list[Block] = [Paragraph(how_marked(result)), replace(table, links=links)]
    failed = [Paragraph(f"{shown_name(mark, result)}: {mark.error}") for mark in result.rows if mark.error]
    noted = [Paragraph(f"{shown_name(mark, result)}: {note}") for mark in result.rows for note in mark.notes]
    if failed:
        blocks += [Heading("What went wrong"), *failed]
    if noted:
        blocks += [Heading("Notes"), *noted]
    return Document("Marks", title, command, blocks)


def _link_to(mark: Mark) -> str:
    return f"{PAGES_FOLDER}/{quote(Path(mark.page or '').name)}"


def submission_report(mark: Mark, result: Marking, title: str, command: str) -> Document:
    """It names no other student, so that it can be handed back."""
    blocks: list[Block] = []
    if mark.agent:
        blocks.append(Paragraph(f"The agent is {mark.agent}."))
    blocks += map(Paragraph, mark.notes)
    if mark.error:
        blocks += [Heading("What went wrong"), Paragraph(mark.error)]
    if mark._traceback:
        blocks.append(Verbatim(mark._traceback))
    if mark.ev is not None:
        blocks += [Heading("Beside the baselines"), Paragraph(how_marked(result))]
        blocks.append(marks_table([mark], result, numbered=False))
        if has_judge(result):
            blocks += _mistakes(mark, result)
    if mark._printed:
        is_cut_short = len(mark._printed.encode()) >= MOST_PRINTED
        blocks.append(Heading("The start of what it printed" if is_cut_short else "What it printed"))
        blocks.append(Verbatim(mark._printed))
    return Document(shown_name(mark, result), title, command, blocks)


def _mistakes(mark: Mark, result: Marking) -> list[Block]:
    blocks: list[Block] = [Heading("Its costliest mistakes")]
    if not mark.mistakes:
        return [*blocks, Paragraph("It made none.")]
    if not mark.exact:
        blocks.append(Paragraph(f"These are the ones that it made in its {mark.n:,} rounds."))
    return [*blocks, mistakes_table(mark.mistakes, result.terms)]


def gradebook(rows: Sequence[Mark]) -> str:
    lines: list[Sequence[object]] = [[*CSV_COLUMNS, "notes"]]
    for row in rows:
        lines.append([*(plain(getattr(row, column)) for column in CSV_COLUMNS), " ".join(row.notes)])
    return csv_text(lines)
