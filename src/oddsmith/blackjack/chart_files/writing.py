"""A chart as CSV, Markdown, xlsx, SVG or PNG. The first three read back the same."""

import io
import re
from html import escape
from pathlib import Path

from oddsmith.blackjack.chart_views import COLOURS, legend
from oddsmith.blackjack.charts import Chart
from oddsmith.core.errors import printable
from oddsmith.core.storage.files import PathLike, naming_failure, write_atomically
from oddsmith.core.storage.sheets import csv_text

WIDE, HIGH, LEFT, TOP = 40, 20, 84, 62  # of a drawn cell, and the margins


def save_chart(chart: Chart, path: PathLike, title: str) -> None:
    """The name's ending picks the form; any other gives CSV."""
    with naming_failure(path):
        write_atomically(path, chart_bytes(chart, Path(path).suffix.lower(), title))


def chart_bytes(chart: Chart, suffix: str, title: str) -> bytes:
    title = printable(title, " ")
    rows = [["hand", *chart.ups], *([row, *cells.values()] for row, cells in chart.items())]
    if suffix == ".xlsx":
        return _workbook(rows, title)
    if suffix == ".png":
        import vl_convert  # slow to import

        return vl_convert.svg_to_png(_drawing(chart, title), scale=2)
    if suffix in (".md", ".markdown"):
        lines = [f"| {' | '.join(row)} |" for row in rows]
        heading = re.sub(r"[\\`*_<>\[\]|&]", r"\\\g<0>", title)
        return "\n".join([f"# {heading}\n", lines[0], "|---" * len(rows[0]) + "|", *lines[1:], ""]).encode()
    return (_drawing(chart, title) if suffix == ".svg" else csv_text(rows)).encode()


def _workbook(rows: list[list[str]], title: str) -> bytes:
    import openpyxl  # slow to import
    from openpyxl.styles import Alignment, Font, PatternFill

    book, out = openpyxl.Workbook(), io.BytesIO()
    sheet = book.active
    sheet.title, sheet.freeze_panes = "Chart", "B3"
    for row in [[title], *rows]:
        sheet.append(row)
    sheet["A1"].data_type = "s"  # never a formula
    for cell in (cell for row in sheet.iter_rows(min_row=2, min_col=2) for cell in row):
        sheet.column_dimensions[cell.column_letter].width = 5
        cell.alignment, cell.font = Alignment(horizontal="center"), Font(bold=cell.row == 2)
        if cell.row > 2:
            cell.fill = PatternFill("solid", fgColor=COLOURS[cell.value[0]][1:])
    book.save(out)
    return out.getvalue()


def _drawing(chart: Chart, title: str) -> str:
    def text(x: float, y: float, words: str, anchor: str = "middle", weight: str = "normal") -> str:
        return f'<text x="{x}" y="{y + 14}" text-anchor="{anchor}" font-weight="{weight}">{escape(words)}</text>'

    def cell(x: float, y: float, code: str, width: int = WIDE) -> str:
        box = f'<rect x="{x}" y="{y}" width="{width - 1}" height="{HIGH - 1}" fill="{COLOURS[code[0]]}"/>'
        return box + text(x + width / 2, y, code)

    parts, y, kind = [text(12, 10, title, "start", "bold")], TOP, next(iter(chart))[:4]
    parts += [text(LEFT + WIDE * (at + 0.5), TOP - HIGH, up, weight="bold") for at, up in enumerate(chart.ups)]
    for row, cells in chart.items():
        y, kind = y + 8 * (kind != row[:4]), row[:4]
        parts += [
            text(LEFT - 8, y, row, "end"),
            *(cell(LEFT + WIDE * at, y, code) for at, code in enumerate(cells.values())),
        ]
        y += HIGH
    for codes, meaning in legend(chart).items():
        y += HIGH
        parts += [cell(LEFT, y, codes, 2 * WIDE), text(LEFT + 2 * WIDE + 8, y, meaning, "start")]
    width = max(LEFT + WIDE * len(chart.ups) + 16, 8 * len(title) + 24, 360)
    frame = f'width="{width}" height="{y + 2 * HIGH}" font-family="Liberation Sans, Arial, sans-serif" font-size="13"'
    paper = '<rect width="100%" height="100%" fill="#fff"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{paper}{"".join(parts)}</svg>\n'
