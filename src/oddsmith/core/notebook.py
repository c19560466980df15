"""The page that a notebook shows for a result."""

import base64
from collections.abc import Callable, Iterable
from html import escape
from typing import Any

from oddsmith.core.pages import Figure, TextTable

_STYLE = """
.oddsmith p { margin: .3em 0; white-space: pre-wrap; }
.oddsmith .bold { font-weight: 700; }
.oddsmith .red { color: #c23b00; }
.oddsmith table { margin: .6em 0 !important; table-layout: auto !important; }
.oddsmith .data th, .oddsmith .data td { padding: .2em .7em; text-align: right; }
.oddsmith .data .words { text-align: left !important; }
.oddsmith img { max-width: 100%; }
"""


class NotebookPage:
    def __init__(self) -> None:
        self.parts: list[str] = []

    def html(self) -> str:
        # The other classes tell Jupyter that text between two $ signs is no formula.
        return f'<div class="oddsmith tex2jax_ignore mathjax_ignore"><style>{_STYLE}</style>{"".join(self.parts)}</div>'

    def say(self, text: str, style: str = "") -> None:
        if lines := text.strip("\n"):
            self.parts.append(f'<p class="{style}">{escape(lines)}</p>')

    def table(self, table: TextTable) -> None:
        self.parts.append(table.html())

    def chart(self, chart: Any) -> None:
        if hasattr(chart, "_repr_html_"):
            self.parts.append(chart._repr_html_())
            return
        columns = list(next(iter(chart.values()), {}))
        self.table(TextTable(["", *columns], [[row, *cells.values()] for row, cells in chart.items()]))

    def plots(self, draw: Callable[[], Iterable[Figure]]) -> None:
        """As images, since a notebook that is not trusted drops any SVG in its HTML."""
        for figure in draw():
            source = "data:image/svg+xml;base64," + base64.b64encode(figure.svg.encode()).decode()
            self.parts.append(f'<div><img src="{source}" alt="{escape(figure.description)}"></div>')

    def where_saved(self, out: str | None, what: str) -> None:
        if out:
            self.say(f"Saved to {out}")
