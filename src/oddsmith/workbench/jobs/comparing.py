"""`compare`: train every method that suits a game, score each beside the other players, and rank them."""

import time
from dataclasses import dataclass

from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.shoes import Counts
from oddsmith.core import progress
from oddsmith.core.errors import InputError
from oddsmith.core.executor import Executor
from oddsmith.core.extras import missing_extra
from oddsmith.core.parsing import parse_count
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage.files import PathLike
from oddsmith.workbench.jobs.training import new_run, parse_budget, training_result
from oddsmith.workbench.learning.scoring import score
from oddsmith.workbench.loading import GameLike, load_game
from oddsmith.workbench.players.lookup import PlayerLike, baselines, counts_cards, load_player
from oddsmith.workbench.players.methods import suitable_methods
from oddsmith.workbench.players.trained import learning_game
from oddsmith.workbench.ranking.league import Meeting, league
from oddsmith.workbench.ranking.standings import Standing
from oddsmith.workbench.reports.comparison import comparison_report
from oddsmith.workbench.reports.document import command_line
from oddsmith.workbench.reports.saving import check_report, save_new_report, save_report
from oddsmith.workbench.results import GameResult, about

DEFAULT_GAME = "6D H17 DAS LS"


@dataclass(kw_only=True)
class Comparison(GameResult):
    seed: int
    rows: list[Standing]  # best first
    meetings: list[Meeting]  # who beats whom, in a league
    report: str


def compare(
    game: GameLike = DEFAULT_GAME,
    *players: PlayerLike,
    n: int | float | str | None = None,
    seconds: float | None = None,
    games: int | str = 700,
    out: PathLike | None = None,
    force: bool = False,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Comparison:
    """Rank the methods, the built-in players and any further `players`, and write a report to `out`.

    Each method gets `seconds`, or `n` rounds if it learns from rounds, or else a short budget of its own.
    A contest that keeps score, such as Las Vegas, is ranked by a league of so many `games`.
    """
    budget, seed, executor = parse_budget(n, seconds), choose_seed(seed), Executor(threads)
    table = load_game(game, deck, shoe, seen, seed)
    path = None if out is None else check_report(out, force)
    if any(map(counts_cards, players)):
        raise InputError("compare ranks play off the top, where there is nothing to count. Use simulate or count.")
    learned = learning_game(table)
    bots = [load_player(player, learned) for player in (*players, *baselines(learned))]
    methods = suitable_methods(learned)

    in_league, games = table.contest and table.score_unit > 0, parse_count(games, "number of games", 20)
    if "dqn" not in methods and (reason := missing_extra("deep", "jax", "optax")):
        progress.note(f"dqn is left out: {reason}.")

    meetings: list[Meeting] = []
    rows, trainings, trained = [], [], []
    with progress.task("Comparing", len(methods) + len(bots)) as reached:
        for bot in [] if in_league else bots:
            if table.compiled:
                score(table, bot, seed, executor, share=0)  # compile before the clock starts
            started = time.perf_counter()
            rows.append(Standing.of(score(table, bot, seed, executor), time.perf_counter() - started))
            reached(len(rows))
        for name in methods:
            run = new_run(table, name, seed, executor)
            own = (budget if run.learner.unit == "rounds" else None) or run.learner.quick_budget
            training = training_result(table, run, run.go(None if seconds else own, seconds), executor)
            trainings.append(training)
            trained.append(run.bot())
            rows.append(Standing.of(training, training.seconds, training.n, training.unit))
            reached(len(rows))
        if in_league:
            rows, meetings = league(table, [*trained, *bots], games, seed, executor)
            for row, training in zip(rows, trainings, strict=False):
                row.seconds, row.n, row.unit = training.seconds, training.n, training.unit
    rows.sort(key=lambda row: -row.ev)

    options = {"deck": deck, "shoe": shoe, "seen": seen, "n": budget, "seconds": seconds, "seed": seed}
    options |= {"games": games} if in_league else {}
    command = command_line("compare", table.name if game is table else game, *players, **options)
    report = comparison_report(table, rows, meetings, trainings, command)
    if path is None:
        path = save_new_report(report)
    else:
        save_report(report, path)
    return Comparison(**about(table), seed=seed, rows=rows, meetings=meetings, report=str(path))
