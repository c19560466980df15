"""A counter's card: all that must be learned to play a count. It is drawn to fit one page, however long its chart."""

import textwrap
from collections.abc import Sequence

from oddsmith.blackjack.chart_files.writing import svg_text
from oddsmith.blackjack.chart_views import COLOURS, Marks, legend, sections_of
from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.count_results import CountResult
from oddsmith.blackjack.counting.card import marked_chart
from oddsmith.blackjack.counting.index import Index
from oddsmith.blackjack.decks import Deck, Rank
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.blackjack.reports import count_tables as tables
from oddsmith.blackjack.shorthand import parse_rules
from oddsmith.core.errors import printable
from oddsmith.core.pages import TextTable
from oddsmith.workbench.results.base import with_deck

PAPER = 'width="595" height="842"'  # A4, in points
WIDTH = 820  # of what is drawn, before it is scaled to the paper
MARGIN = 30
LINE = 19
GAP = 6
LABEL = 130  # the width of a row's name
LETTERS = 122  # that fit a line
LETTER = 6.4  # the width of one, near enough


def counted_game(result: CountResult) -> Blackjack:
    cards = result.as_saved.simulated.cards
    return blackjack(parse_rules(result.rules), Deck(str(result.deck), tuple(Rank(*rank) for rank in cards)))


def how_to_count_and_bet(result: CountResult) -> str:
    return f"{tables.how_it_counts(result)} {tables.how_it_bets(result)}".strip()


def how_to_play(indices: Sequence[Index]) -> str:
    insurance = next((index for index in indices if index.hand == "insurance"), None)
    insure = f"Insure when the count is {tables.condition(insurance)}." if insurance else "Never insure."
    return (
        f"{insure} Make a cell's first play, unless the count is as a note after it says: H<0 means hit below 0. "
        "If two notes apply, take the later. A pair that cannot be split plays as its total."
    )


def card_svg(result: CountResult) -> str:
    chart, marks = marked_chart(counted_game(result), Chart(result.as_saved.simulated.chart), result.indices)
    sheet = _Sheet()
    sheet.paragraph(f"{result.system}: {with_deck(result.rules, result.deck)}", "bold")
    sheet.paragraph(how_to_count_and_bet(result))
    for table in (tables.tags_table(result.tags), *tables.in_strips(tables.ramp_table(result))):
        sheet.table(table)
    sheet.paragraph(how_to_play(result.indices))
    sheet.chart(chart, marks)
    sheet.paragraph(";  ".join(f"{codes} {meaning}" for codes, meaning in legend(chart).items()))
    return sheet.svg()


class _Sheet:
    """It is filled from the top down."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.y = MARGIN

    def paragraph(self, words: str, weight: str = "normal") -> None:
        letters = LETTERS if weight == "normal" else round(0.75 * LETTERS)  # bold capitals are wider
        for line in textwrap.wrap(printable(words, " "), letters):
            self.parts.append(svg_text(MARGIN, self.y, line, "start", weight))
            self.y += LINE
        self.y += GAP

    def table(self, table: TextTable) -> None:
        self._row(table.columns[0], table.columns[1:], weight="bold")
        for name, *cells in table.rows:
            self._row(name, cells, [COLOURS["H"] for _ in cells])
        self.y += GAP

    def chart(self, chart: Chart, marks: Marks) -> None:
        for section in sections_of(chart):
            if section.title:
                self.parts.append(svg_text(MARGIN, self.y, section.title, "start", "bold"))
                self.y += LINE
            self._row("", chart.ups, weight="bold")
            for group in section.groups:
                for row in group:
                    cells = [f"{code} {marks.get((row, up), '')}".strip() for up, code in chart[row].items()]
                    self._row(row, cells, [COLOURS[code[0]] for code in chart[row].values()])
                self.y += GAP

    def svg(self) -> str:
        view = f'viewBox="0 0 {WIDTH} {self.y + MARGIN}" preserveAspectRatio="xMidYMin"'
        font = 'font-family="Liberation Sans, Arial, sans-serif" font-size="13"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {PAPER} {view} {font}>{"".join(self.parts)}</svg>\n'

    def _row(self, name: str, cells: Sequence[str], fills: Sequence[str] = (), weight: str = "normal") -> None:
        """A cell with a note stands out, and one that is too long for its place is set smaller."""
        left = MARGIN + LABEL
        wide = (WIDTH - MARGIN - left) / max(len(cells), tables.STRIP_COLUMNS)
        self.parts.append(svg_text(left - GAP, self.y, name, "end", weight))
        for column, fill in enumerate(fills):
            place = f'x="{left + column * wide:.1f}" y="{self.y}" width="{wide - 1:.1f}" height="{LINE - 1}"'
            self.parts.append(f'<rect {place} fill="{fill}"/>')
        for column, cell in enumerate(cells):
            has_note = "≥" in cell or "<" in cell
            text = svg_text(left + (column + 0.5) * wide, self.y, cell, weight="bold" if has_note else weight)
            size = min(100.0, 85 * wide / (LETTER * len(cell)))
            self.parts.append(f'<g font-size="{size:.0f}%">{text}</g>')
        self.y += LINE
