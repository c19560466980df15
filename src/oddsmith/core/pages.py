"""Where a result is shown: in the terminal, or in a notebook. All text is plain, and each page escapes it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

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
        from html import escape  # slow to import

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
