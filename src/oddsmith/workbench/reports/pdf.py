"""A document as a PDF, by way of Typst. Text goes in only as string literals, so it is never markup."""

import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from oddsmith.core.errors import InputError
from oddsmith.core.pages import Figure, TextTable
from oddsmith.workbench.document import Block, Document, Heading, Paragraph

_STYLE = """
#set page(paper: "a4", margin: 2cm, numbering: "1")
#set text(size: 10.5pt, number-type: "lining", number-width: "tabular")
#show heading: it => block(above: 1.6em, below: 0.9em, sticky: true, text(fill: rgb("#14634b"), it.body))
"""
PAGE_POINTS = 482
POINTS_A_PIXEL = 0.62
PICTURE_SCALE = 3
MOST_ROWS_KEPT_TOGETHER = 14
_PNG_WIDTH = slice(16, 20)  # the bytes of a PNG file that hold its width


def to_pdf(document: Document) -> bytes:
    import typst

    title = typst_text(document.title)
    made_by = f"[Made by #raw({typst_text(document.command)}) #{typst_text(document.versions)}]"
    with tempfile.TemporaryDirectory() as folder:
        parts = [
            f"#set document(title: {title}){_STYLE}#text(size: 22pt, weight: 700, {title})",
            f"#text(fill: luma(90), {typst_text(document.subtitle)})",
            *(_block(block, Path(folder, f"{at}.png")) for at, block in enumerate(document.blocks)),
            f"#v(1.5em)#text(size: 9pt, fill: luma(90), {made_by})",
        ]
        source = Path(folder, "report.typ")
        source.write_text("\n\n".join(parts), encoding="utf-8")
        try:
            return typst.compile(str(source), root=folder)
        except typst.TypstError as error:  # such as a picture that is damaged
            raise InputError(f"The PDF could not be made: {error}. Check the pictures in the text.") from None


def typst_text(text: str) -> str:
    escaped = re.sub(r'["\\\x00-\x1f]', lambda match: f"\\u{{{ord(match[0]):x}}}", text)
    return f'"{escaped}"'


def typst_list(items: Iterable[str]) -> str:
    return "(" + "".join(f"{item}, " for item in items) + ")"


def _block(block: Block, picture_file: Path) -> str:
    if isinstance(block, Heading):
        heading = f"#heading({typst_text(block.text)})"
        return f"#pagebreak(weak: true){heading}" if block.new_page else heading
    if isinstance(block, Paragraph):
        return f"#block(sticky: true, {typst_text(block.text)})"
    if isinstance(block, Figure):
        return _figure(block, picture_file)
    if isinstance(block, TextTable):
        return _table(block)
    for name, content in getattr(block, "files", {}).items():
        picture_file.with_name(name).write_bytes(content)
    return block.typst()


def _figure(figure: Figure, file: Path) -> str:
    """As a picture, since Typst may lack the plot's font."""
    import vl_convert  # slow to import

    picture = vl_convert.svg_to_png(figure.svg, scale=PICTURE_SCALE)
    file.write_bytes(picture)
    pixels = int.from_bytes(picture[_PNG_WIDTH], "big") / PICTURE_SCALE
    width = min(pixels * POINTS_A_PIXEL, PAGE_POINTS)
    return f"#image({typst_text(file.name)}, width: {width}pt, alt: {typst_text(figure.description)})"


def _table(table: TextTable) -> str:
    align = typst_list("left" if at < table.words else "right" for at in range(len(table.columns)))
    header = typst_list(f"strong({typst_text(column)})" for column in table.columns)
    cells = typst_list(typst_text(cell) for row in table.rows for cell in row)
    look = "stroke: (x: none, top: none, bottom: 0.4pt + luma(200)), inset: (x: 6pt, y: 3.5pt)"
    drawn = f"table(columns: {len(table.columns)}, align: {align}, {look}, table.header{header}, ..{cells})"
    breakable = "true" if len(table.rows) > MOST_ROWS_KEPT_TOGETHER else "false"
    return f"#block(breakable: {breakable}, text(size: 9pt, {drawn}))"
