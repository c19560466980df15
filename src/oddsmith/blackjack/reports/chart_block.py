"""Strategy charts as a block of a report."""

from dataclasses import dataclass
from html import escape
from itertools import chain

from oddsmith.blackjack.chart_codes import NEVER_MET
from oddsmith.blackjack.chart_views import COLOURS, Marks, Section, html_chart, legend, sections_of
from oddsmith.blackjack.charts import Chart
from oddsmith.workbench.reports.pdf import typst_list, typst_text


@dataclass(frozen=True)
class Charts:
    """Side by side, under their titles. Cells that differ from `against` are boxed."""

    charts: dict[str, Chart]
    against: Chart | None = None
    marks: Marks | None = None

    def html(self) -> str:
        parts = []
        for title, chart in self.charts.items():
            drawn = html_chart(chart, self.against, self.marks)
            parts.append(f'<div class="scroll"><h3>{escape(title)}</h3>{drawn}</div>')
        return f'<div class="charts">{"".join(parts)}</div>'

    def typst(self) -> str:
        charts = typst_list(self._typst_chart(title, chart) for title, chart in self.charts.items())
        is_long = any(len(sections_of(chart)) > 1 for chart in self.charts.values())  # more than a page may hold
        return f"#block(breakable: {str(is_long).lower()}, grid(columns: {len(self.charts)}, gutter: 16pt, ..{charts}))"

    def _typst_chart(self, title: str, chart: Chart) -> str:
        tables = " ".join(f"#{self._typst_section(chart, section)}" for section in sections_of(chart))
        key = ";  ".join(f"{codes} {meaning}" for codes, meaning in legend(chart).items())
        return f"[#strong({typst_text(title)}) #text(size: 8pt, [{tables} #{typst_text(key)}])]"

    def _typst_section(self, chart: Chart, section: Section) -> str:
        cells = [typst_text(text) for text in ("", *chart.ups)]
        for row in chain.from_iterable(section.groups):
            cells.append(typst_text(row))
            cells += [self._typst_cell(row, up, code) for up, code in chart[row].items()]
        look = f"columns: {len(chart.ups) + 1}, align: center, stroke: white, inset: 3pt"
        table = f"table({look}, ..{typst_list(cells)})"
        if not section.title:
            return table
        return f"block(breakable: false, [#strong({typst_text(section.title)}) #{table}])"

    def _typst_cell(self, row: str, up: str, code: str) -> str:
        mark = self.marks.get((row, up), "") if self.marks else ""
        body = typst_text(f"{code} {mark}".strip())
        best = self.against.get(row, {}).get(up, code) if self.against else code
        if code not in (best, NEVER_MET):
            body = f"box(stroke: 0.8pt, outset: 2pt, strong({body}))"
        return f'table.cell(fill: rgb("{COLOURS[code[0]]}"), {body})'
