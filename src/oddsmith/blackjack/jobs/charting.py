"""`chart`: show how a chart is read, and convert it."""

from oddsmith.blackjack.chart_files.writing import save_chart
from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.kit import load_blackjack
from oddsmith.blackjack.results import ReadChart
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError
from oddsmith.core.judge import Judge
from oddsmith.workbench.players.lookup import load_player
from oddsmith.workbench.specs import GameSpec, Output, PlayerSpec


def chart(game: GameSpec, player: PlayerSpec, out: Output) -> ReadChart:
    kit = load_blackjack(game, 0, "chart")
    out.check()
    bot = load_player(player, kit.as_graded())
    found = _chart_of(bot, kit.require_judge("chart"))
    if out.path is not None:
        save_chart(found, out.path, f"{bot.name}, {kit.name}")
    return ReadChart(**kit.about(), chart=found, notes=bot.notes, out=out.name)


def _chart_of(bot: Bot, judge: Judge) -> Chart:
    if bot.chart:
        return Chart(bot.chart)
    exact = judge.exact_grade(bot)
    if exact is None or exact.chart is None:
        raise InputError(f"{bot.name} plays by no chart. Give a chart file, a trained table or basic.")
    return Chart(exact.chart.cells)
