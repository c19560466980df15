"""The reports of `compare` and `train`."""

from collections.abc import Sequence

from oddsmith.workbench.document import Block, Document, Heading, Paragraph
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.kit_parts import Learned
from oddsmith.workbench.reports.figures import value_of_a_round
from oddsmith.workbench.reports.plots import comparison_figures, training_figures
from oddsmith.workbench.reports.tables import meetings_table, standings_table
from oddsmith.workbench.results.comparing import Comparison
from oddsmith.workbench.results.training import Training


def comparison_report(kit: Kit, result: Comparison, trainings: Sequence[Training], command: str) -> Document:
    rows = result.rows
    meetings = result.meetings
    blocks: list[Block] = [Paragraph(_how_scored(kit, bool(meetings))), standings_table(rows, kit.terms)]
    if meetings:
        meaning = Paragraph("How often the row's player ended with more money than the column's, when they met.")
        blocks += [Heading("Who beats whom"), meaning, meetings_table(rows, meetings)]
    if trainings:
        blocks += [Heading("Learning curve"), *comparison_figures(result)]
    for training in sorted(trainings, key=lambda training: -training.ev):
        blocks += kit.report_sections(Learned(training.player, training.score))
    return Document("How good is each player?", kit.title, command, blocks)


def training_report(kit: Kit, training: Training, learned: Learned, command: str) -> Document:
    blocks: list[Block] = [Paragraph(f"Training stopped because {training.stopped}.")]
    blocks += [Heading("Learning curve"), *training_figures(training)]
    blocks += kit.report_sections(learned)
    return Document(f"Training {training.method}", kit.title, command, blocks)


def _how_scored(kit: Kit, in_league: bool) -> str:
    seats = kit.game.seats
    if kit.judge is not None:
        optimum = value_of_a_round(kit.judge.optimum, 0.0, kit.terms, kit.terms.conditions_in_full)
        meaning = f"Best play is worth {optimum}. A player's regret is how far it falls short of that."
        if kit.judge.game.seats > 1:
            meaning = (
                f"Under best play the first seat takes {optimum}. A player's regret is how far it falls short of "
                "half the wins against best play, taking each seat in turn."
            )
        return f"{meaning} A figure with no 95% interval is exact."
    if in_league:
        return (
            f"Players were drawn to mixed tables of {seats}, and took each seat in turn. At one table, a player who is "
            "rated 120 points above another wins twice as often. Intervals are 95%."
        )
    others = ", with random players in the other seats" if seats > 1 else ""
    return f"Each player's score is sampled{others}. Intervals are 95%."
