"""Charts drawn for the terminal and for a page. A cell always shows its code, so colour is never the only sign."""

from collections.abc import Mapping
from html import escape
from itertools import groupby
from typing import NamedTuple

from rich.console import Group
from rich.table import Table
from rich.text import Text

from oddsmith.blackjack.chart_codes import IMPLIED_HITS, NEVER_MET, REDOUBLE_OR_RESCUE, limit_of, without_limit
from oddsmith.blackjack.rulebook.situations import ChartRow
from oddsmith.core.pages import ChartCells

Marks = dict[tuple[str, str], str]  # notes in cells, by row and up card

# Tints of Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = {"H": "#f4f4f0", "S": "#f3dc6b", "D": "#8ccbf0", "P": "#63c7a8", "R": "#dfa3c4", NEVER_MET: "#ffffff"}
LEGEND = {
    "H": "hit",
    "S": "stand",
    "Dh/Ds": "double, else hit/stand",
    "P": "split",
    "Rh/Rs/Rp": "surrender, else …",
    NEVER_MET: "never met",
}
_TITLES = {
    "bonus": "Two cards that may become 6-7-8 or 7-7-7",
    "free": "The free hand of a split",
    "doubled": "After a double: D doubles again, R rescues",
    "free doubled": "After a double, with a free stake",
}


class Section(NamedTuple):
    """Rows that stand together under one header of up cards."""

    title: str  # empty for those that every chart has
    groups: list[list[str]]  # the rows of each kind of hand, which stand apart


def legend(chart: ChartCells) -> dict[str, str]:
    used = {code[0] for cells in chart.values() for code in cells.values()}
    key = {codes: meaning for codes, meaning in LEGEND.items() if codes[0] in used}
    written = [code for cells in chart.values() for code in cells.values()]
    if REDOUBLE_OR_RESCUE in written:
        key[REDOUBLE_OR_RESCUE] = "double again, else rescue"
    if example := next(filter(limit_of, written), None):
        key[example] = f"as {without_limit(example)}, but hit with {limit_of(example)} cards or more"
    return key


def sections_of(chart: ChartCells) -> list[Section]:
    def title_of(name: str) -> str:
        row = ChartRow.of(name)
        return _TITLES.get(row.section or row.kind, "")

    sections = []
    for title, rows in groupby(chart, title_of):
        sections.append(Section(title, [list(group) for _, group in groupby(rows, lambda row: ChartRow.of(row).kind)]))
    return sections


def terminal_chart(chart: ChartCells) -> Group:
    parts: list[Table | Text] = []
    for section in sections_of(chart):
        if section.title:
            parts.append(Text(f"\n{section.title}", "bold"))
        parts.append(_terminal_section(chart, section))
    key = "  ".join(f"{codes} {meaning}" for codes, meaning in legend(chart).items())
    return Group(*parts, Text(key, "dim"))


def _terminal_section(chart: ChartCells, section: Section) -> Table:
    table = Table(box=None, padding=0, header_style="bold")
    table.add_column("", min_width=max(map(len, chart)) + 1, no_wrap=True)
    for up in _ups(chart):
        table.add_column(f"{up:^4}", no_wrap=True)
    for number, group in enumerate(section.groups):
        if number:
            table.add_row()
        for row in group:
            cells = (Text(f" {code:<3}", f"#000000 on {COLOURS[code[0]]}") for code in chart[row].values())
            table.add_row(row, *cells)
    return table


def html_chart(chart: ChartCells, against: ChartCells | None = None, marks: Marks | None = None) -> str:
    """Cells that differ from `against` are boxed."""
    ups = _ups(chart)
    head = "".join(f'<th style="text-align:center;padding:1px 0">{escape(up)}</th>' for up in ups)
    lines = []
    for section in sections_of(chart):
        if section.title:
            style = "text-align:left;padding:12px 8px 2px"
            lines.append(f'<tr><th colspan="{len(ups) + 1}" style="{style}">{section.title}</th></tr>')
        lines.append(f"<tr><th></th>{head}</tr>")
        for number, group in enumerate(section.groups):
            if number:
                lines.append('<tr><td style="padding:3px"></td></tr>')
            lines += [_html_row(row, chart[row], against, marks) for row in group]
    key = " ".join(
        f'<span style="white-space:nowrap"><span style="background:{COLOURS[codes[0]]};color:#111;padding:0 4px">'
        f"{codes}</span> {meaning}</span>"
        for codes, meaning in legend(chart).items()
    )
    return (
        f'<table class="chart" style="border-collapse:collapse;font:13px system-ui,sans-serif">{"".join(lines)}</table>'
        f'<p style="font:12px/1.8 system-ui,sans-serif;max-width:30em">{key}</p>'
    )


def _html_row(row: str, cells: Mapping[str, str], against: ChartCells | None, marks: Marks | None) -> str:
    label = f'<th style="text-align:right;padding:1px 8px;font-weight:400;white-space:nowrap">{escape(row)}</th>'
    drawn = "".join(_html_cell(row, up, code, against, marks) for up, code in cells.items())
    return f"<tr>{label}{drawn}</tr>"


def _html_cell(row: str, up: str, code: str, against: ChartCells | None, marks: Marks | None) -> str:
    width = 5.6 if marks else 2.3
    style = f"padding:1px 0;width:{width}em;text-align:center;color:#111;border:1px solid #fff;"
    style += f"background:{COLOURS[code[0]]};"
    title = ""
    if against is not None:
        best = against.get(row, {}).get(up, "H" if row in IMPLIED_HITS else code)
        if code not in (best, NEVER_MET):
            style += "font-weight:700;box-shadow:inset 0 0 0 2px #111"
            title = f' title="best: {best}"'
    content = escape(code)
    if marks and (row, up) in marks:
        content += f' <b style="font-size:10px">{escape(marks[row, up])}</b>'
    return f'<td style="{style}"{title}>{content}</td>'


def _ups(chart: ChartCells) -> list[str]:
    return list(next(iter(chart.values()), {}))
