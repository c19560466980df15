"""`compare`: train every method that suits a game, grade each beside the fixed players, and rank them."""

import time
from dataclasses import dataclass

from oddsmith.core import progress
from oddsmith.core.files import PathLike, check_writable, free_name, write_atomically
from oddsmith.core.rng import choose_seed
from oddsmith.games.blackjack.decks import Cards
from oddsmith.games.blackjack.exact.solver import solver_for
from oddsmith.games.blackjack.shoes import Counts
from oddsmith.players.games import GameLike, load_game, require_blackjack
from oddsmith.players.lookup import baselines, load_player
from oddsmith.players.methods import suitable_methods
from oddsmith.workbench.grading import grade_entrant
from oddsmith.workbench.reports.comparison import comparison_report
from oddsmith.workbench.reports.document import command_line
from oddsmith.workbench.reports.html import to_html
from oddsmith.workbench.results import GameResult, about
from oddsmith.workbench.standings import Standing
from oddsmith.workbench.training import new_run, parse_budget, training_result

DEFAULT_GAME = "6D H17 DAS LS"


@dataclass(kw_only=True)
class Comparison(GameResult):
    seed: int
    rows: list[Standing]  # best first
    report: str


def compare(
    game: GameLike = DEFAULT_GAME,
    *,
    n: int | float | str | None = None,
    seconds: float | None = None,
    out: PathLike | None = None,
    force: bool = False,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Comparison:
    """Each method gets `n` rounds or `seconds`, or else a short budget of its own. The report goes to `out`."""
    budget, seed = parse_budget(n, seconds), choose_seed(seed)
    table = require_blackjack(load_game(game, deck, shoe, seen, seed), "compare")
    path = check_writable(free_name("oddsmith-report", ".html") if out is None else out, force)

    rows, trainings = [], []
    methods = suitable_methods(table.off_the_top)
    with progress.task("Comparing", len(methods) + 1) as reached:
        grade_entrant(table, load_player("random", table.off_the_top))  # compile before any clock starts
        for name in baselines(table):
            started = time.perf_counter()
            graded = grade_entrant(table, load_player(name, table.off_the_top))
            rows.append(Standing.of(graded, time.perf_counter() - started))
        for done, name in enumerate(methods, 1):
            reached(done)
            run = new_run(table, name, seed)
            stopped = run.go(budget or (None if seconds else run.learner.quick_budget), seconds)
            trainings.append(training := training_result(table, run, stopped))
            rows.append(Standing.of(training, training.seconds, training.n, training.unit))
    rows.sort(key=lambda row: -row.ev)

    options = {"deck": deck, "shoe": shoe, "seen": seen, "n": budget, "seconds": seconds, "seed": seed}
    command = command_line("compare", getattr(game, "name", game) if game is table else game, **options)
    write_atomically(path, to_html(comparison_report(table, solver_for(table), rows, trainings, command)))
    return Comparison(**about(table), seed=seed, rows=rows, report=str(path))
