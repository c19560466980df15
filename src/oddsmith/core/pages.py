"""Where a result is shown: in the terminal, or in a notebook. All text is plain, and each page escapes it."""

import base64
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import Any, Protocol

ChartCells = dict[str, dict[str, str]]  # a strategy as people write it down: {row: {column: code}}


@dataclass(frozen=True)
class TextTable:
    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    words: int = 1  # how many columns, from the left, hold words and not figures
    links: Mapping[tuple[int, int], str] = field(default_factory=dict)  # by row and column, in HTML

    def html(self) -> str:
        lines = [self._html_row("th", -1, self.columns)]
        lines += [self._html_row("td", number, row) for number, row in enumerate(self.rows)]
        return f'<div class="scroll"><table class="data">{"".join(lines)}</table></div>'

    def _html_row(self, tag: str, number: int, cells: Sequence[str]) -> str:
        drawn = []
        for at, cell in enumerate(cells):
            kind = "words" if at < self.words else "figure"
            text = escape(cell)
            if (number, at) in self.links:
                text = f'<a href="{escape(self.links[number, at])}">{text}</a>'
            drawn.append(f'<{tag} class="{kind}">{text}</{tag}>')
        return f"<tr>{''.join(drawn)}</tr>"


@dataclass(frozen=True)
class Figure:
    svg: str
    description: str


class Page(Protocol):
    def say(self, text: str, style: str = "") -> None:
        """The style is "bold", "red" or none."""

    def table(self, table: TextTable) -> None: ...

    def chart(self, chart: ChartCells) -> None:
        """A game's own class of chart draws itself."""

    def plots(self, draw: Callable[[], Iterable[Figure]]) -> None:
        """Only a page that can show them takes the time to draw them."""

    def where_saved(self, out: str | None, what: str) -> None: ...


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
