"""A document as a PDF, by way of Typst. Text goes in only as string literals, so it is never markup."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from oddsmith.blackjack.chart_views import COLOURS, legend
from oddsmith.blackjack.charts import NEVER_MET, Chart
from oddsmith.workbench.reports.document import Block, Charts, Document, Figure, Heading, Paragraph, Table

_STYLE = """
#set page(paper: "a4", margin: 2cm, numbering: "1")
#set text(size: 10.5pt, number-type: "lining", number-width: "tabular")
#show heading: it => block(above: 1.6em, below: 0.9em, sticky: true, text(fill: rgb("#14634b"), it.body))
"""
PAGE_POINTS, POINTS_A_PIXEL = 482, 0.62


def to_pdf(document: Document) -> bytes:
    import typst

    title, made = _text(document.title), f"[Made by #raw({_text(document.command)}) #{_text(document.versions)}]"
    with tempfile.TemporaryDirectory() as folder:
        parts = [
            f"#set document(title: {title}){_STYLE}#text(size: 22pt, weight: 700, {title})",
            f"#text(fill: luma(90), {_text(document.subtitle)})",
            *(_block(block, Path(folder, f"{at}.png")) for at, block in enumerate(document.blocks)),
            f"#v(1.5em)#text(size: 9pt, fill: luma(90), {made})",
        ]
        (source := Path(folder, "report.typ")).write_text("\n\n".join(parts), encoding="utf-8")
        return typst.compile(str(source), root=folder)


def _text(text: str) -> str:
    return '"' + re.sub(r'["\\\x00-\x1f]', lambda match: f"\\u{{{ord(match[0]):x}}}", text) + '"'


def _block(block: Block, spare: Path) -> str:
    if isinstance(block, Heading):
        return "#pagebreak(weak: true)" * block.new_page + f"#heading({_text(block.text)})"
    if isinstance(block, Paragraph):
        return f"#block(sticky: true, {_text(block.text)})"
    if isinstance(block, Figure):
        import vl_convert  # slow to import

        spare.write_bytes(picture := vl_convert.svg_to_png(block.svg, scale=3))  # Typst may lack the plot's font
        width = min(int.from_bytes(picture[16:20], "big") / 3 * POINTS_A_PIXEL, PAGE_POINTS)
        return f"#image({_text(spare.name)}, width: {width}pt, alt: {_text(block.description)})"
    if isinstance(block, Table):
        align = _list("left" if at < block.words else "right" for at in range(len(block.columns)))
        header = _list(f"strong({_text(column)})" for column in block.columns)
        cells = _list(_text(cell) for row in block.rows for cell in row)
        look = "stroke: (x: none, top: none, bottom: 0.4pt + luma(200)), inset: (x: 6pt, y: 3.5pt)"
        table = f"table(columns: {len(block.columns)}, align: {align}, {look}, table.header{header}, ..{cells})"
        return f"#block(breakable: {str(len(block.rows) > 14).lower()}, text(size: 9pt, {table}))"
    charts = _list(_chart(title, chart, block) for title, chart in block.charts.items())
    return f"#block(breakable: false, grid(columns: {len(block.charts)}, gutter: 16pt, ..{charts}))"


def _chart(title: str, chart: Chart, block: Charts) -> str:
    cells = [_text(text) for text in ("", *chart.ups)]
    for row, codes in chart.items():
        cells.append(_text(row))
        for up, code in codes.items():
            differs = (block.against or Chart()).get(row, {}).get(up, code) != code and code != NEVER_MET
            shown = _text(f"{code} {(block.marks or {}).get((row, up), '')}".strip())
            body = f"box(stroke: 0.8pt, outset: 2pt, strong({shown}))" if differs else shown
            cells.append(f'table.cell(fill: rgb("{COLOURS[code[0]]}"), {body})')
    key = ";  ".join(f"{codes} {meaning}" for codes, meaning in legend(chart).items())
    table = f"table(columns: {len(chart.ups) + 1}, align: center, stroke: white, inset: 3pt, ..{_list(cells)})"
    return f"[#strong({_text(title)}) #text(size: 8pt, [#{table} #{_text(key)}])]"


def _list(items: Iterable[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"
