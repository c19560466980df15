"""The reports of `compare` and `train`."""

from collections.abc import Sequence

from oddsmith.workbench.document import Block, Document, Heading, Paragraph
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.kit_parts import Learned
from oddsmith.workbench.reports.plots import CurveStyle, figure, learning_curves
from oddsmith.workbench.reports.tables import meetings_table, standings_table, unit_name, value_of_a_round
from oddsmith.workbench.results.comparing import Meeting, Standing
from oddsmith.workbench.results.training import Training


def comparison_report(
    kit: Kit, rows: Sequence[Standing], meetings: Sequence[Meeting], trainings: Sequence[Training], command: str
) -> Document:
    blocks: list[Block] = [Paragraph(_how_scored(kit, bool(meetings))), standings_table(rows, kit.terms)]
    if meetings:
        meaning = Paragraph("How often the row's player ended with more money than the column's, when they met.")
        blocks += [Heading("Who beats whom"), meaning, meetings_table(rows, meetings)]
    blocks += _curves(kit, trainings)
    for training in sorted(trainings, key=lambda training: -training.ev):
        blocks += kit.report_sections(Learned(training.player, training.score))
    return Document("How good is each player?", kit.title, command, blocks)


def training_report(kit: Kit, training: Training, learned: Learned, command: str) -> Document:
    blocks: list[Block] = [Paragraph(f"Training stopped because {training.stopped}.")]
    blocks += _curves(kit, [training])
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
        return f"Players were drawn to mixed tables of {seats}, and took each seat in turn. Intervals are 95%."
    others = ", with random players in the other seats" if seats > 1 else ""
    return f"Each player's score is sampled{others}. Intervals are 95%."


def _curves(kit: Kit, trainings: Sequence[Training]) -> list[Block]:
    """Methods that count their training in other units than the first are compared by seconds."""
    if not trainings:
        return []
    style = CurveStyle([training.player for training in trainings], _best_chart_regret(kit), kit.terms.in_percent)
    first_unit = trainings[0].unit
    alike = {training.player: training.curve for training in trainings if training.unit == first_unit}
    unit = unit_name(first_unit, kit.game.contest)
    blocks: list[Block] = [Heading("Learning curve")]
    blocks.append(figure(learning_curves(alike, unit, style), f"The score against {unit} of training"))
    if len(alike) < len(trainings):
        every = {training.player: training.curve for training in trainings}
        blocks.append(figure(learning_curves(every, "seconds", style), "The score against seconds of training"))
    return blocks


def _best_chart_regret(kit: Kit) -> float | None:
    if kit.judge is None:
        return None
    chart_value = kit.judge.best_chart_value()
    return None if chart_value is None else kit.judge.optimum - chart_value
