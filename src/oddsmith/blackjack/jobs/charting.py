"""`chart`: show how a chart is read, and convert it."""

from collections.abc import Sequence
from dataclasses import dataclass

from oddsmith.blackjack.chart_files.writing import save_chart
from oddsmith.blackjack.charts import Chart
from oddsmith.core.errors import InputError
from oddsmith.core.storage.files import PathLike, check_writable
from oddsmith.workbench.jobs.grading import grade_bot
from oddsmith.workbench.loading import GameLike, load_game, require_blackjack
from oddsmith.workbench.players.lookup import PlayerLike, load_player
from oddsmith.workbench.results import GameResult, about


@dataclass(kw_only=True)
class ReadChart(GameResult):
    chart: Chart
    notes: Sequence[str]  # how it was understood
    out: str | None


def chart(
    game: GameLike,
    player: PlayerLike,
    *,
    out: PathLike | None = None,
    force: bool = False,
    deck: PathLike | None = None,
) -> ReadChart:
    """The chart of a file or a table player. `out` saves it as .csv, .md, .xlsx, .svg or .png."""
    table = require_blackjack(load_game(game, deck), "chart")
    if out is not None:
        check_writable(out, force)
    bot = load_player(player, table.off_the_top)
    found = bot.chart or grade_bot(table, bot, n=1).chart
    if found is None:
        raise InputError(f"{bot.name} plays by no chart. Give a chart file, a trained table or basic.")
    found = Chart(found)
    if out is not None:
        save_chart(found, out, f"{bot.name}, {table.name}")
    return ReadChart(**about(table), chart=found, notes=bot.notes, out=None if out is None else str(out))
