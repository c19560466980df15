"""Charts drawn for the terminal and for a page. A cell always shows its code, so colour is never the only sign."""

from html import escape

from rich.console import Group
from rich.table import Table
from rich.text import Text

from oddsmith.blackjack.charts import IMPLIED_HITS, NEVER_MET, Chart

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


def legend(chart: Chart) -> dict[str, str]:
    used = {code[0] for cells in chart.values() for code in cells.values()}
    return {codes: meaning for codes, meaning in LEGEND.items() if codes[0] in used}


def terminal_chart(chart: Chart) -> Group:
    table = Table(box=None, padding=0, header_style="bold")
    table.add_column("", min_width=max(map(len, chart), default=0) + 1, no_wrap=True)
    for up in chart.ups:
        table.add_column(f"{up:^4}", no_wrap=True)
    kind = None
    for row, cells in chart.items():
        if kind not in (None, row.split()[0]):
            table.add_row()
        kind = row.split()[0]
        table.add_row(row, *(Text(f" {code:<3}", f"#000000 on {COLOURS[code[0]]}") for code in cells.values()))
    return Group(table, Text("  ".join(f"{codes} {meaning}" for codes, meaning in legend(chart).items()), "dim"))


def html_chart(chart: Chart, against: Chart | None = None, marks: dict[tuple[str, str], str] | None = None) -> str:
    """Cells that differ from `against` are boxed."""
    cell = f"padding:1px 0;width:{5.6 if marks else 2.3}em;text-align:center;color:#111;border:1px solid #fff;"
    head = "".join(f'<th style="text-align:center;padding:1px 0">{escape(up)}</th>' for up in chart.ups)
    lines, kind = [f"<tr><th></th>{head}</tr>"], None
    for row, cells in chart.items():
        if kind not in (None, row.split()[0]):
            lines.append('<tr><td style="padding:3px"></td></tr>')
        kind = row.split()[0]
        line = f'<th style="text-align:right;padding:1px 8px;font-weight:400;white-space:nowrap">{escape(row)}</th>'
        for up, code in cells.items():
            best = code if against is None else against.get(row, {}).get(up, "H" if row in IMPLIED_HITS else code)
            box = (
                f'font-weight:700;box-shadow:inset 0 0 0 2px #111" title="best: {best}'
                if code not in (best, NEVER_MET)
                else ""
            )
            mark = f' <b style="font-size:10px">{escape(marks[row, up])}</b>' if marks and (row, up) in marks else ""
            line += f'<td style="{cell}background:{COLOURS[code[0]]};{box}">{escape(code)}{mark}</td>'
        lines.append(f"<tr>{line}</tr>")
    key = " ".join(
        f'<span style="white-space:nowrap"><span style="background:{COLOURS[codes[0]]};color:#111;padding:0 4px">'
        f"{codes}</span> {meaning}</span>"
        for codes, meaning in legend(chart).items()
    )
    return (
        f'<table class="chart" style="border-collapse:collapse;font:13px system-ui,sans-serif">{"".join(lines)}</table>'
        f'<p style="font:12px/1.8 system-ui,sans-serif;max-width:30em">{key}</p>'
    )
