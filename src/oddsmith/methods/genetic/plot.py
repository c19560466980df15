"""A run's history as a picture."""

import math
from collections.abc import Sequence

import altair as alt

from oddsmith.core.plotting import PALETTE, save_plot
from oddsmith.core.storage.files import PathLike
from oddsmith.methods.genetic.evolution import Generation

MOST_POINTS = 2000


def history_plot(history: Sequence[Generation], path: PathLike | None, force: bool) -> alt.VConcatChart:
    stride = math.ceil(len(history) / MOST_POINTS)
    points = [record._asdict() for record in history[::stride]]
    x = alt.X("generation:Q", title="Generation").axis(tickMinStep=1)
    base = alt.Chart(alt.Data(values=points), width=560).encode(x)

    fitness = base.transform_fold(["best", "mean"]).mark_line().properties(height=240)
    fitness = fitness.encode(
        alt.Y("value:Q", title="Fitness").scale(zero=False),
        alt.Color("key:N", title=None).scale(range=PALETTE),
        alt.StrokeDash("key:N", title=None),
    )
    diversity = base.mark_line(color=PALETTE[2]).properties(height=110)
    diversity = diversity.encode(alt.Y("diversity:Q", title="Diversity"))

    plot = fitness & diversity  # one above the other
    if path is not None:
        save_plot(plot, path, force)
    return plot
