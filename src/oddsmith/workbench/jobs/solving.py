"""`solve`: a game's exact value and its best chart."""

from dataclasses import dataclass, field

from oddsmith.blackjack.chart_files.writing import save_chart
from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.exact.solver import Solver, solver_for
from oddsmith.blackjack.shoes import Counts
from oddsmith.core.executor import Executor
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage.files import PathLike, check_writable
from oddsmith.workbench.loading import GameLike, load_game, require_blackjack
from oddsmith.workbench.results import GameResult, about


@dataclass(kw_only=True)
class Solution(GameResult):
    ev: float  # one round off the top, with the best play for each hand's exact cards
    out: str | None
    _solver: Solver = field(repr=False)

    computed = ("chart_ev", "chart")

    @property
    def chart(self) -> Chart:
        return self._solver.chart.copy()

    @property
    def chart_ev(self) -> float:
        return self._solver.chart_ev


def solve(
    game: GameLike,
    *,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
    out: PathLike | None = None,
    force: bool = False,
) -> Solution:
    """The exact value under these rules, and the best chart, which `out` saves as .csv, .md, .xlsx, .svg or .png."""
    Executor(threads)  # one thread is enough, but the count must make sense
    table = require_blackjack(load_game(game, deck, shoe, seen, choose_seed(seed)), "solve")
    if out is not None:
        check_writable(out, force)
    solver = solver_for(table)
    if out is not None:
        save_chart(solver.chart, out, table.name + f", deck {table.shoe.name}" * (table.shoe.name != "default"))
    return Solution(**about(table), ev=solver.ev, out=None if out is None else str(out), _solver=solver)
