"""Charts drawn for the terminal and for a page. A cell always shows its code, so colour is never the only sign."""

from html import escape
from itertools import pairwise

from rich.console import Group
from rich.table import Table
from rich.text import Text

from oddsmith.blackjack.chart_codes import IMPLIED_HITS, NEVER_MET
from oddsmith.core.bot import ChartCells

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


def legend(chart: ChartCells) -> dict[str, str]:
    used = {code[0] for cells in chart.values() for code in cells.values()}
    return {codes: meaning for codes, meaning in LEGEND.items() if codes[0] in used}


def terminal_chart(chart: ChartCells) -> Group:
    table = Table(box=None, padding=0, header_style="bold")
    table.add_column("", min_width=max(map(len, chart), default=0) + 1, no_wrap=True)
    for up in _ups(chart):
        table.add_column(f"{up:^4}", no_wrap=True)
    after_a_gap = _rows_after_a_gap(chart)
    for row, cells in chart.items():
        if row in after_a_gap:
            table.add_row()
        table.add_row(row, *(Text(f" {code:<3}", f"#000000 on {COLOURS[code[0]]}") for code in cells.values()))
    key = "  ".join(f"{codes} {meaning}" for codes, meaning in legend(chart).items())
    return Group(table, Text(key, "dim"))


def html_chart(chart: ChartCells, against: ChartCells | None = None, marks: Marks | None = None) -> str:
    """Cells that differ from `against` are boxed."""
    head = "".join(f'<th style="text-align:center;padding:1px 0">{escape(up)}</th>' for up in _ups(chart))
    lines = [f"<tr><th></th>{head}</tr>"]
    after_a_gap = _rows_after_a_gap(chart)
    for row, cells in chart.items():
        if row in after_a_gap:
            lines.append('<tr><td style="padding:3px"></td></tr>')
        label = f'<th style="text-align:right;padding:1px 8px;font-weight:400;white-space:nowrap">{escape(row)}</th>'
        drawn = "".join(_html_cell(row, up, code, against, marks) for up, code in cells.items())
        lines.append(f"<tr>{label}{drawn}</tr>")
    key = " ".join(
        f'<span style="white-space:nowrap"><span style="background:{COLOURS[codes[0]]};color:#111;padding:0 4px">'
        f"{codes}</span> {meaning}</span>"
        for codes, meaning in legend(chart).items()
    )
    return (
        f'<table class="chart" style="border-collapse:collapse;font:13px system-ui,sans-serif">{"".join(lines)}</table>'
        f'<p style="font:12px/1.8 system-ui,sans-serif;max-width:30em">{key}</p>'
    )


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


def _rows_after_a_gap(chart: ChartCells) -> set[str]:
    """Hard totals, soft totals and pairs stand apart."""
    return {row for above, row in pairwise(chart) if above.split()[0] != row.split()[0]}
