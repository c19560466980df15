"""What a report shows of a trained blackjack player: its chart beside the best one, and its mistakes."""

from oddsmith.blackjack.charts import Chart
from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.reports.chart_block import Charts
from oddsmith.blackjack.reports.surfaces import value_and_policy
from oddsmith.workbench.document import Block, Heading, Paragraph
from oddsmith.workbench.kit_parts import Learned
from oddsmith.workbench.reports.figures import percent
from oddsmith.workbench.reports.plots import figure
from oddsmith.workbench.reports.tables import mistakes_table
from oddsmith.workbench.results.scores import Grade

MISTAKES_SHOWN = 8


def learned_sections(game: Blackjack, learned: Learned) -> list[Block]:
    blocks: list[Block] = []
    if learned.actions is not None and learned.values is not None:
        plot = value_and_policy(game.off_the_top, learned.actions, learned.values)
        blocks += [Heading("Policy and values"), figure(plot, "The hit or stand policy, and the value of each state")]
    grade = learned.score.grade
    if grade is not None and (as_played := grade.chart_as_played()):
        blocks.append(Heading(f"What {learned.method} learned"))
        blocks += _beside_the_best(learned.method, Chart(as_played), solver_for(game).chart, grade)
    return blocks


def _beside_the_best(method: str, chart: Chart, best: Chart, grade: Grade) -> list[Block]:
    if not grade.mistakes:
        return [Paragraph("It plays as well as the best chart."), Charts({method: chart})]
    cost = percent(grade.chart_regret)
    return [
        Paragraph("Boxed cells differ from the best chart."),
        Charts({method: chart, "The best chart": best}, against=best),
        Paragraph(f"Its costliest mistakes. In all, it gives up {cost} a round against the best chart."),
        mistakes_table(grade.mistakes, grade.terms, MISTAKES_SHOWN),
    ]
