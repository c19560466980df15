"""A run's history as a picture."""

from collections.abc import Sequence
from typing import Any

import altair as alt

from oddsmith.core.plotting import PALETTE, save_plot
from oddsmith.core.storage.files import PathLike
from oddsmith.methods.genetic.evolution import Generation

MOST_POINTS = 2000


def history_plot(history: Sequence[Generation], path: PathLike | None, force: bool) -> Any:
    shown = [entry._asdict() for entry in history[:: -(-len(history) // MOST_POINTS)]]
    base = alt.Chart(alt.Data(values=shown), width=560).encode(alt.X("generation:Q", title="Generation"))
    fitness = base.transform_fold(["best", "mean"]).mark_line().properties(height=240)
    fitness = fitness.encode(
        alt.Y("value:Q", title="Fitness").scale(zero=False),
        alt.Color("key:N", title=None).scale(range=PALETTE),
        alt.StrokeDash("key:N", title=None),
    )
    diversity = base.mark_line(color=PALETTE[2]).encode(alt.Y("diversity:Q", title="Diversity")).properties(height=110)
    if path is not None:
        save_plot(fitness & diversity, path, force)
    return fitness & diversity
