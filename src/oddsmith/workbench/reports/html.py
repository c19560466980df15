"""A document as one HTML file that needs no network and no script."""

from html import escape

from oddsmith.core.pages import Figure
from oddsmith.workbench.document import Block, Document, Heading, Paragraph

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2321; background: #fff; margin: 0; }
main { max-width: 56rem; margin: 0 auto; padding: 2rem 1.25rem; }
h1 { font-size: 2rem; line-height: 1.2; margin: 0; }
h2 { font-size: 1.25rem; margin: 2.5rem 0 .5rem; border-bottom: 2px solid #14634b; break-after: avoid; }
h2.page { break-before: page; }
@media print { body { font-size: 12px; } main { padding: 0; } }
h3 { font-size: 1rem; margin: .5rem 0; }
.subtitle, footer { color: #55605c; }
.scroll { overflow-x: auto; }
@media print { table.data th, table.data td { padding: .1rem .5rem; } .chart { zoom: .8; } }
.data { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
.data th, .data td { padding: .3rem .7rem; text-align: right; white-space: nowrap; border-bottom: 1px solid #e2e6e4; }
.data .words { text-align: left; white-space: normal; max-width: 14rem; overflow-wrap: break-word; }
.data th { font-size: .85rem; color: #55605c; }
figure { margin: 1rem 0; }
figure svg { max-width: 100%; height: auto; }
.charts { display: flex; flex-wrap: wrap; gap: .5rem 2.5rem; }
.charts > div { break-inside: avoid; print-color-adjust: exact; }
footer { margin-top: 3rem; font-size: .85rem; }
code { background: #f1f3f2; padding: .1rem .3rem; }
pre { background: #f1f3f2; padding: .6rem .8rem; white-space: pre-wrap; overflow-wrap: anywhere; }
pre code { padding: 0; }
a { color: #14634b; }
.prose img { max-width: 100%; }
.prose h3, .prose h4, .prose h5, .prose h6 { font-size: 1rem; margin: 1.25rem 0 .25rem; }
.prose blockquote { margin: 1rem 0; padding-left: 1rem; border-left: 3px solid #e2e6e4; }
.prose table { border-collapse: collapse; }
.prose th, .prose td { padding: .3rem .7rem; text-align: left; border-bottom: 1px solid #e2e6e4; }
"""


def to_html(document: Document) -> str:
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escape(document.title)}</title>\n<style>{_STYLE}</style>\n<main>",
            f'<h1>{escape(document.title)}</h1>\n<p class="subtitle">{escape(document.subtitle)}</p>',
            *map(_block, document.blocks),
            f"<footer>Made by <code>{escape(document.command)}</code> {document.versions}</footer>",
            "</main>\n</html>\n",
        ]
    )


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        kind = "page" if block.new_page else ""
        return f'<h2 class="{kind}">{escape(block.text)}</h2>'
    if isinstance(block, Paragraph):
        return f"<p>{escape(block.text)}</p>"
    if isinstance(block, Figure):
        return f'<figure role="img" aria-label="{escape(block.description)}">{block.svg}</figure>'
    return block.html()
