"""The reports of `compare` and `train`."""

from collections.abc import Sequence
from typing import Any

from oddsmith.blackjack.exact.solver import solver_for
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.reports.surfaces import value_and_policy
from oddsmith.core.protocol import Array, Game
from oddsmith.workbench.ranking.standings import Standing
from oddsmith.workbench.reports.document import Block, Charts, Document, Heading, Paragraph
from oddsmith.workbench.reports.plots import figure, learning_curves
from oddsmith.workbench.reports.tables import meetings_table, mistakes_table, percent, standings_table, unit_name


def subtitle(game: Game) -> str:
    return f"Blackjack, {game.name}, with the {game.shoe.name} deck" if isinstance(game, Blackjack) else game.name


def comparison_report(
    game: Game, rows: Sequence[Standing], meetings: Sequence[Any], trainings: Sequence[Any], command: str
) -> Document:
    if isinstance(game, Blackjack):
        scoring = (
            f"Best play is worth {percent(solver_for(game).ev, signed=True)} of the bet a round, off the top of the "
            "shoe. A player's regret is how far it falls short of that. A figure with no 95% interval is exact."
        )
    elif meetings:
        scoring = f"Players were drawn to mixed tables of {game.seats}, and took each seat in turn. Intervals are 95%."
    else:
        others = ", with random players in the other seats" if game.seats > 1 else ""
        scoring = f"Each player's score is sampled{others}. Intervals are 95%."
    blocks: list[Block] = [Paragraph(scoring), standings_table(rows)]
    if meetings:
        meaning = Paragraph("How often the row's player ended with more money than the column's, when they met.")
        blocks += [Heading("Who beats whom"), meaning, meetings_table(rows, meetings)]
    blocks += _curves(game, trainings)
    for training in sorted(trainings, key=lambda training: -training.ev):
        blocks += _learned(game, training)
    return Document("How good is each player?", subtitle(game), command, blocks)


def training_report(game: Game, training: Any, actions: Array | None, values: Array | None, command: str) -> Document:
    blocks = [Paragraph(f"Training stopped because {training.stopped}."), *_curves(game, [training])]
    if isinstance(game, Blackjack) and actions is not None and values is not None:
        plot = value_and_policy(game.off_the_top, actions, values)
        blocks += [Heading("Policy and values"), figure(plot, "The hit or stand policy, and the value of each state")]
    return Document(f"Training {training.method}", subtitle(game), command, blocks + _learned(game, training))


def _curves(game: Game, trainings: Sequence[Any]) -> list[Block]:
    if not trainings:
        return []
    floor = solver_for(game).ev - solver_for(game).chart_ev if isinstance(game, Blackjack) else None
    blocks: list[Block] = [Heading("Learning curve")]
    names = [training.method for training in trainings]
    curves = {training.method: training.curve for training in trainings if training.unit == trainings[0].unit}
    unit = unit_name(trainings[0].unit, game.contest)
    blocks.append(figure(learning_curves(curves, unit, names, floor), f"The score against {unit} of training"))
    if len(curves) < len(trainings):
        curves = {training.method: training.curve for training in trainings}
        blocks.append(figure(learning_curves(curves, "seconds", names, floor), "The score against seconds of training"))
    return blocks


def _learned(game: Game, training: Any) -> list[Block]:
    if not isinstance(game, Blackjack):
        return []
    best, learned = solver_for(game).chart, training.chart_as_played()
    blocks: list[Block] = [Heading(f"What {training.method} learned")]
    if not training.mistakes:
        return [*blocks, Paragraph("It plays as well as the best chart."), Charts({training.method: learned})]
    cost = percent(training.chart_regret)
    return [
        *blocks,
        Paragraph("Boxed cells differ from the best chart."),
        Charts({training.method: learned, "The best chart": best}, best),
        Paragraph(f"Its costliest mistakes. In all, it gives up {cost} a round against the best chart."),
        mistakes_table(training.mistakes, 8),
    ]
