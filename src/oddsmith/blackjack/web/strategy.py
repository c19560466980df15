"""The route that says what a chart is worth. It keeps nothing."""

from fastapi import APIRouter

from oddsmith.blackjack.chart_codes import DOUBLED_CODES, LIMITED_CODES
from oddsmith.blackjack.chart_files.reading import parse_chart
from oddsmith.blackjack.chart_views import sections_of
from oddsmith.blackjack.charts import Chart, codes_for
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack, require_blackjack
from oddsmith.blackjack.players.named import chart_bot
from oddsmith.blackjack.rulebook.situations import ChartRow
from oddsmith.blackjack.web.models import ChartIn, StrategyOut
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.pages import ChartCells
from oddsmith.core.parsing import parse_spec
from oddsmith.web.inputs import costly, kit_of, sheets_of
from oddsmith.web.messages import about_field, reworded
from oddsmith.web.models import TextTable
from oddsmith.workbench.reports.tables import mistakes_table
from oddsmith.workbench.scoring import grade_bot

router = APIRouter(prefix="/api", tags=["strategy"])


@router.post("/strategy")
def strategy(given: ChartIn) -> StrategyOut:
    """Give the best chart, and the exact cost of another that is sent as cells or as files."""
    with costly():
        kit = kit_of(given)
        game = require_blackjack(kit.game, "Strategy")
        solver = solver_for(game)
        chart = Chart(given.chart or solver.chart)
        notes: list[str] = []
        if given.files:
            sheets = [sheet for file in given.files for sheet in sheets_of(file)]
            with about_field("options"):
                options = parse_spec(f"chart:{given.options.strip().removeprefix('FILE:')}").settings
            chart, notes = parse_chart(sheets, game, options)
        chart = _edited(chart, given.edits)
        _check_codes(chart, game)
        graded = grade_bot(kit, chart_bot("chart", chart, game.off_the_top))
        return StrategyOut(
            rules=game.name,
            ev=solver.ev,
            chart_ev=graded.ev,
            cost=graded.chart_regret or 0.0,
            best=solver.chart,
            chart=chart,
            ups=list(game.labels),
            choices={row: codes_for(row, game) for row in chart},
            mistakes=TextTable.of(mistakes_table(graded.mistakes, kit.terms)),
            notes=[reworded(note) for note in notes],
            deck=game.shoe.name,
            sections=list(sections_of(chart)),
        )


def _edited(chart: Chart, edits: ChartCells) -> Chart:
    edited = chart.copy()
    for row, cells in edits.items():
        for up in cells.keys() & edited.get(row, {}).keys():
            edited[row][up] = cells[up]
    return edited


def _check_codes(chart: Chart, game: Blackjack) -> None:
    for row, cells in chart.items():
        allowed = codes_for(row, game)
        also_read = DOUBLED_CODES if ChartRow.of(row).is_doubled else LIMITED_CODES  # they may play as another does
        if wrong := set(cells.values()) - {*allowed, *also_read}:
            raise InputError(f"{quoted(row)} cannot hold {quoted(min(wrong))}. Use {' '.join(allowed)}.")
