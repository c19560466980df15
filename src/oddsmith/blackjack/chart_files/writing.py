"""A chart as CSV, Markdown, xlsx, SVG or PNG. The first three read back the same."""

import io
import re
from html import escape
from pathlib import Path

from oddsmith.blackjack.chart_views import COLOURS, legend, sections_of
from oddsmith.blackjack.charts import Chart
from oddsmith.core.errors import printable
from oddsmith.core.storage.files import PathLike, naming_failure, write_atomically
from oddsmith.core.storage.sheets import csv_text

WIDE, HIGH = 40, 20  # a drawn cell
LEFT, TOP = 84, 62  # the margins
GAP = 8  # between kinds of hand, and beside a label
LETTER = 6.5  # the width of one in a label, near enough
USUAL_COLUMN = 8  # the letters that a workbook's column shows unless it is widened


def save_chart(chart: Chart, path: PathLike, title: str) -> None:
    """The name's ending picks the form; any other gives CSV."""
    with naming_failure(path):
        write_atomically(path, chart_bytes(chart, Path(path).suffix.lower(), title))


def chart_bytes(chart: Chart, suffix: str, title: str) -> bytes:
    title = printable(title, " ")
    rows = [["hand", *chart.ups]]
    rows += [[row, *cells.values()] for row, cells in chart.items()]
    if suffix == ".xlsx":
        return _workbook(rows, title)
    if suffix == ".png":
        import vl_convert  # slow to import

        return vl_convert.svg_to_png(_drawing(chart, title), scale=2)
    if suffix in (".md", ".markdown"):
        return _markdown(rows, title).encode()
    if suffix == ".svg":
        return _drawing(chart, title).encode()
    return csv_text(rows).encode()


def _markdown(rows: list[list[str]], title: str) -> str:
    heading = re.sub(r"[\\`*_<>\[\]|&]", r"\\\g<0>", title)
    header, *body = [f"| {' | '.join(row)} |" for row in rows]
    rule = "|---" * len(rows[0]) + "|"
    return "\n".join([f"# {heading}", "", header, rule, *body, ""])


def _workbook(rows: list[list[str]], title: str) -> bytes:
    import openpyxl  # slow to import
    from openpyxl.styles import Alignment, Font, PatternFill

    book = openpyxl.Workbook()
    sheet = book.active
    sheet.title = "Chart"
    sheet.freeze_panes = "B3"
    longest_label = max(len(row[0]) for row in rows)
    if longest_label > USUAL_COLUMN:
        sheet.column_dimensions["A"].width = longest_label + 1
    for row in [[title], *rows]:
        sheet.append(row)
    sheet["A1"].data_type = "s"  # never a formula
    header_row = 2
    for cells in sheet.iter_rows(min_row=header_row, min_col=2):
        for cell in cells:
            sheet.column_dimensions[cell.column_letter].width = 5
            cell.alignment = Alignment(horizontal="center")
            cell.font = Font(bold=cell.row == header_row)
            if cell.row > header_row:
                cell.fill = PatternFill("solid", fgColor=COLOURS[cell.value[0]].removeprefix("#"))
    out = io.BytesIO()
    book.save(out)
    return out.getvalue()


def _drawing(chart: Chart, title: str) -> str:
    left = max(LEFT, round(LETTER * max(map(len, chart))) + 2 * GAP)
    parts = [svg_text(12, 10, title, "start", "bold")]
    y = TOP - HIGH
    for section in sections_of(chart):
        if section.title:
            parts.append(svg_text(12, y + GAP, section.title, "start", "bold"))
            y += HIGH + GAP
        for column, up in enumerate(chart.ups):
            parts.append(svg_text(left + WIDE * (column + 0.5), y, up, weight="bold"))
        y += HIGH
        for group in section.groups:
            for row in group:
                parts.append(svg_text(left - GAP, y, row, "end"))
                parts += [_cell(left + WIDE * column, y, code) for column, code in enumerate(chart[row].values())]
                y += HIGH
            y += GAP

    y -= GAP
    for codes, meaning in legend(chart).items():
        y += HIGH
        parts.append(_cell(left, y, codes, 2 * WIDE))
        parts.append(svg_text(left + 2 * WIDE + GAP, y, meaning, "start"))

    width = max(left + WIDE * len(chart.ups) + 16, 8 * len(title) + 24, 360)
    frame = f'width="{width}" height="{y + 2 * HIGH}" font-family="Liberation Sans, Arial, sans-serif" font-size="13"'
    paper = '<rect width="100%" height="100%" fill="#fff"/>'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>{paper}{"".join(parts)}</svg>\n'


def svg_text(x: float, y: float, words: str, anchor: str = "middle", weight: str = "normal") -> str:
    return f'<text x="{x}" y="{y + 14}" text-anchor="{anchor}" font-weight="{weight}">{escape(words)}</text>'


def _cell(x: float, y: float, code: str, width: int = WIDE) -> str:
    box = f'<rect x="{x}" y="{y}" width="{width - 1}" height="{HIGH - 1}" fill="{COLOURS[code[0]]}"/>'
    return box + svg_text(x + width / 2, y, code)
