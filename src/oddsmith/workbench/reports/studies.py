"""The report of `study`. Several seeds are averaged, and the interval is then over the seeds."""

from collections.abc import Sequence
from pathlib import Path

from oddsmith.workbench.document import Block, Document, Heading, Paragraph
from oddsmith.workbench.reports.prose import Prose
from oddsmith.workbench.reports.study_plots import study_figures
from oddsmith.workbench.reports.study_tables import UNITS, Point, points_by_metric, study_table, varying
from oddsmith.workbench.results.studies import Row
from oddsmith.workbench.studies.cells import Part, StudyPlan

EXACT_REGRETS = "How far each fixed player falls short of best play. It is exact for each seed."


def study_report(plan: StudyPlan, rows_by_part: Sequence[Sequence[Row]], command: str) -> Document:
    blocks = _prose(plan.text, plan.folder)
    for part, rows in zip(plan.parts, rows_by_part, strict=True):
        blocks += _part_blocks(part, rows, plan.folder)
    cells = sum(len(rows) for rows in rows_by_part)
    return Document(plan.title, f"A study of {cells:,} cells", command, blocks)


def _part_blocks(part: Part, rows: Sequence[Row], folder: Path) -> list[Block]:
    blocks: list[Block] = [Heading(part.title)] if part.title else []
    blocks += _prose(part.text, folder)
    for metric, points in points_by_metric(rows).items():
        blocks += study_figures(points, metric, part.x)
        is_measured = any(row.metric == metric for row in rows)
        blocks.append(Paragraph(_how_measured(part, rows, points) if is_measured else EXACT_REGRETS))
        blocks.append(study_table(points, metric))
    for row in rows:
        if row.error:
            blocks.append(Paragraph(f"Failed: {row.label or row.player} on {row.game}, seed {row.seed}. {row.error}"))
    return blocks


def _prose(text: str, folder: Path) -> list[Block]:
    return [Prose(text, folder)] if text.strip() else []


def _how_measured(part: Part, rows: Sequence[Row], points: Sequence[Point]) -> str:
    sentences = []
    facts = {key: value for point in points for key, value in point.facts.items() if value is not None}
    differing = varying(points)
    if fixed := [f"{key} {value}" for key, value in facts.items() if key not in differing]:
        sentences.append(f"With {', '.join(fixed)}.")
    if against := part.cells[0].against:
        sentences.append(f"The other seats hold {part.labels.get(against, against)}.")

    sizes = [row.n for row in rows if row.n]
    if sizes:
        span = " to ".join(f"{n:,}" for n in sorted({min(sizes), max(sizes)}))
        played = "games" if any(row.metric == "win_rate" for row in rows) else "rounds"
        sentences.append(f"Sampled over {span} {played}, with the same deals for all.")
    if any(row.metric in ("ev", "regret") for row in rows):
        sentences.append(UNITS)

    seeds = list(dict.fromkeys(row.seed for row in rows))
    if len(seeds) > 1:
        sentences.append(f"Means over the seeds {', '.join(map(str, seeds))}, with 95% intervals.")
    elif sizes:
        sentences.append(f"Seed {seeds[0]}. Intervals are 95%, and a figure with none is exact.")
    else:
        sentences.append("All are exact.")
    return " ".join(sentences)
