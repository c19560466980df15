"""The report of `compare`."""

from collections.abc import Sequence

from oddsmith.games.blackjack.exact.solver import Solver
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.workbench.reports.document import Charts, Document, Heading, Paragraph
from oddsmith.workbench.reports.plots import figure, learning_curves
from oddsmith.workbench.reports.tables import mistakes_table, percent, standings_table
from oddsmith.workbench.standings import Standing
from oddsmith.workbench.training import Training


def comparison_report(
    game: Blackjack, solver: Solver, rows: Sequence[Standing], trainings: Sequence[Training], command: str
) -> Document:
    report = Document("How good is each player?", f"Blackjack, {game.name}, with the {game.shoe.name} deck", command)
    curves = {training.method: training.curve for training in trainings}
    report.blocks += [
        Paragraph(
            f"Best play is worth {percent(solver.ev, signed=True)} of the bet a round, off the top of the shoe. "
            "A player's regret is how far it falls short of that. A figure with no interval is exact."
        ),
        standings_table(rows),
        Heading("Learning curve"),
        figure(learning_curves(curves, solver.ev - solver.chart_ev), "Exact regret against rounds of training"),
    ]
    for training in sorted(trainings, key=lambda training: -training.ev):
        report.blocks += [
            Heading(f"What {training.method} learned"),
            Paragraph("Boxed cells differ from the best chart."),
            Charts({training.method: training.chart, "The best chart": solver.chart}, solver.chart),
        ]
        if training.mistakes:
            cost = percent(training.chart_regret)
            report.blocks += [
                Paragraph(f"Its costliest mistakes. Together, all of them cost {cost} a round against the best chart."),
                mistakes_table(training.mistakes, 8),
            ]
    return report
