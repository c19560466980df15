"""The routes that keep nothing: what can be chosen, and what a chart is worth."""

from dataclasses import asdict

from fastapi import APIRouter

from oddsmith.blackjack.chart_files.reading import parse_chart
from oddsmith.blackjack.charts import CODES, Chart, codes_for
from oddsmith.blackjack.counting.systems import SYSTEMS
from oddsmith.blackjack.deck_sources import DECK_NAMES
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.shorthand import MEANINGS
from oddsmith.blackjack.tables import ACTIONS
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.parsing import parse_spec
from oddsmith.web.inputs import costly, game_of, sheets_of
from oddsmith.web.models import Catalogue, ChartIn, Setting, StrategyOut, TextTable
from oddsmith.workbench.jobs.grading import grade
from oddsmith.workbench.loading import load_game, require_blackjack
from oddsmith.workbench.players.catalogue import settings_class
from oddsmith.workbench.players.lookup import COUNTERS, baselines
from oddsmith.workbench.players.methods import METHODS
from oddsmith.workbench.reports.tables import mistakes_table
from oddsmith.workbench.sessions.tree import LIMITS

router = APIRouter(prefix="/api", tags=["strategy"])


@router.post("/strategy")
def strategy(given: ChartIn) -> StrategyOut:
    """The best chart, and the exact cost of another, given as cells or as files."""
    with costly():
        game, notes = require_blackjack(game_of(given), "Strategy"), list[str]()
        best = solver_for(game).chart
        chart = Chart(given.chart or best)
        if given.files:
            sheets = [sheet for file in given.files for sheet in sheets_of(file)]
            chart, notes = parse_chart(sheets, game, parse_spec(f":{given.options}").settings)
        choices = {row: codes_for(row) for row in chart}
        for row, cells in chart.items():
            if wrong := set(cells.values()) - set(choices[row]):
                raise InputError(f"{quoted(row)} cannot hold {quoted(min(wrong))}. Use {' '.join(choices[row])}.")
        graded = grade(game, chart)
        return StrategyOut(
            rules=game.name,
            ev=solver_for(game).ev,
            chart_ev=graded.ev,
            cost=graded.chart_regret or 0.0,
            best=best,
            chart=chart,
            ups=list(game.labels),
            choices=choices,
            mistakes=TextTable(**asdict(mistakes_table(graded.mistakes))),
            notes=notes,
        )


def catalogue(more_players: list[str]) -> Catalogue:
    players = {
        "blackjack": [*baselines(load_game("hitstick")), *COUNTERS],
        "lasvegas": baselines(load_game("lasvegas")),
    }
    return Catalogue(
        decks=list(DECK_NAMES),
        rules=MEANINGS,
        players={kind: ["human", *names, *more_players] for kind, names in players.items()},
        methods={name: [Setting(**one._asdict()) for one in settings_class(name).described()] for name in METHODS},
        systems=list(SYSTEMS),
        codes={code: ", else ".join(ACTIONS[action] for action in actions) for code, actions in CODES.items()},
        bets=LIMITS,
    )
