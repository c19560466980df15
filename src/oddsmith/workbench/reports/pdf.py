"""A document as a PDF, by way of Typst. Text goes in only as string literals, so it is never markup."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from oddsmith.workbench.document import Block, Document, Figure, Heading, Paragraph, TextTable

_STYLE = """
#set page(paper: "a4", margin: 2cm, numbering: "1")
#set text(size: 10.5pt, number-type: "lining", number-width: "tabular")
#show heading: it => block(above: 1.6em, below: 0.9em, sticky: true, text(fill: rgb("#14634b"), it.body))
"""
PAGE_POINTS, POINTS_A_PIXEL = 482, 0.62


def to_pdf(document: Document) -> bytes:
    import typst

    title, made = (
        typst_text(document.title),
        f"[Made by #raw({typst_text(document.command)}) #{typst_text(document.versions)}]",
    )
    with tempfile.TemporaryDirectory() as folder:
        parts = [
            f"#set document(title: {title}){_STYLE}#text(size: 22pt, weight: 700, {title})",
            f"#text(fill: luma(90), {typst_text(document.subtitle)})",
            *(_block(block, Path(folder, f"{at}.png")) for at, block in enumerate(document.blocks)),
            f"#v(1.5em)#text(size: 9pt, fill: luma(90), {made})",
        ]
        (source := Path(folder, "report.typ")).write_text("\n\n".join(parts), encoding="utf-8")
        return typst.compile(str(source), root=folder)


def typst_text(text: str) -> str:
    return '"' + re.sub(r'["\\\x00-\x1f]', lambda match: f"\\u{{{ord(match[0]):x}}}", text) + '"'


def _block(block: Block, spare: Path) -> str:
    if isinstance(block, Heading):
        return "#pagebreak(weak: true)" * block.new_page + f"#heading({typst_text(block.text)})"
    if isinstance(block, Paragraph):
        return f"#block(sticky: true, {typst_text(block.text)})"
    if isinstance(block, Figure):
        import vl_convert  # slow to import

        spare.write_bytes(picture := vl_convert.svg_to_png(block.svg, scale=3))  # Typst may lack the plot's font
        width = min(int.from_bytes(picture[16:20], "big") / 3 * POINTS_A_PIXEL, PAGE_POINTS)
        return f"#image({typst_text(spare.name)}, width: {width}pt, alt: {typst_text(block.description)})"
    if isinstance(block, TextTable):
        align = typst_list("left" if at < block.words else "right" for at in range(len(block.columns)))
        header = typst_list(f"strong({typst_text(column)})" for column in block.columns)
        cells = typst_list(typst_text(cell) for row in block.rows for cell in row)
        look = "stroke: (x: none, top: none, bottom: 0.4pt + luma(200)), inset: (x: 6pt, y: 3.5pt)"
        table = f"table(columns: {len(block.columns)}, align: {align}, {look}, table.header{header}, ..{cells})"
        return f"#block(breakable: {str(len(block.rows) > 14).lower()}, text(size: 9pt, {table}))"
    return block.typst()


def typst_list(items: Iterable[str]) -> str:
    return f"({''.join(f'{item}, ' for item in items)})"
