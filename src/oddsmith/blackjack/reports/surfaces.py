"""A blackjack policy and its values, laid out as in Sutton and Barto's figure 5.2."""

from typing import Any

import altair as alt
import numpy as np

from oddsmith.blackjack.chart_views import COLOURS
from oddsmith.blackjack.decks import POINT, ace_first
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import ACTIONS, UNSPLIT
from oddsmith.core.protocol import Array

_COLOURS = dict(zip(ACTIONS, (COLOURS[code] for code in "SHDPR"), strict=False))


def value_and_policy(game: Blackjack, actions: Array, values: Array) -> Any:
    ups = [game.labels.index(label) for label in ace_first(game.labels)]
    labels, panels = [game.labels[column] for column in ups], []
    for soft, title in ((True, "Usable ace"), (False, "No usable ace")):
        # Longer hands come later and so stand for their total: they can only hit or stand.
        hands = {
            hand.total / POINT: game.tables.index[UNSPLIT, number, ups]
            for number, hand in sorted(enumerate(game.tables.hands), key=lambda item: item[1].cards)
            if hand.soft == soft and hand.total >= 12 * POINT and game.tables.legal[UNSPLIT, number, 0]
        }
        if hands:
            totals = sorted(hands)
            indices = np.array([hands[total] for total in totals])
            panels.append(_policy(title, totals, labels, actions[indices]) | _surface(totals, labels, values[indices]))
    return alt.vconcat(*panels)


def _policy(title: str, totals: list[float], ups: list[str], actions: Array) -> Any:
    cells = [
        {"total": total, "up": up, "action": ACTIONS[action], "code": ACTIONS[action][0].upper()}
        for total, row in zip(totals, actions, strict=True)
        for up, action in zip(ups, row, strict=True)
    ]
    used = [name for name in _COLOURS if any(cell["action"] == name for cell in cells)]
    grid = alt.Chart(alt.Data(values=cells), title=title, width=240, height=max(240, 12 * len(totals))).encode(
        alt.X("up:N", title="Dealer showing", sort=ups).axis(labelAngle=0),
        alt.Y("total:O", title="Player sum", sort="descending"),
    )
    colour = alt.Color("action:N", title=None, scale=alt.Scale(domain=used, range=[_COLOURS[name] for name in used]))
    return grid.mark_rect(stroke="white").encode(colour) + grid.mark_text(fontSize=10).encode(text="code:N")


def _surface(totals: list[float], ups: list[str], values: Array) -> Any:
    """A wireframe in oblique projection, since Vega-Lite has no third axis."""

    def spot(up: float, total: float, value: float, **more: Any) -> dict[str, Any]:
        across, back = up / max(len(ups) - 1, 1), total / max(len(totals) - 1, 1)
        return {"x": across + 0.6 * back, "y": 0.3 * (value + 1) + 0.45 * back - 0.15 * across, **more}

    last_up, last_total = len(ups) - 1, len(totals) - 1
    mesh = [
        spot(up, total, float(value), line=line, order=up + total)
        for (total, up), value in np.ndenumerate(values)
        for line in (f"total {total}", f"up {up}")
        if np.isfinite(value)
    ]
    corners = [(0, 0, 1), (0, 0, -1), (last_up, 0, -1), (last_up, last_total, -1), (0, last_total, -1), (0, 0, -1)]
    frame = [spot(*corner, line="frame", order=order) for order, corner in enumerate(corners)]
    labels = [spot(0, 0, value, text=f"{value:+}" if value else "0", dx=-0.07, dy=0) for value in (-1, 0, 1)]
    labels += [spot(at, 0, -1, text=ups[at], dx=0, dy=-0.06) for at in (0, last_up)]
    labels += [spot(last_up, at, -1, text=f"{totals[at]:g}", dx=0.1, dy=0) for at in (0, last_total)]
    labels += [spot(last_up / 2, 0, -1, text="Dealer showing", dx=-0.1, dy=-0.1)]
    labels += [spot(last_up, last_total / 2, -1, text="Player sum", dx=0.22, dy=-0.04)]
    for label in labels:
        label["x"], label["y"] = label["x"] + label["dx"], label["y"] + label["dy"]

    def layer(points: list[dict[str, Any]]) -> Any:
        x, y = alt.X("x:Q", axis=None).scale(domain=[-0.15, 1.8]), alt.Y("y:Q", axis=None).scale(domain=[-0.25, 1.05])
        return alt.Chart(alt.Data(values=points)).encode(x, y)

    path = {"detail": "line:N", "order": "order:Q"}
    return alt.layer(
        layer(frame).mark_line(color="#999", strokeWidth=1).encode(**path),
        layer(mesh).mark_line(color="#0072B2", strokeWidth=1).encode(**path),
        layer(labels).mark_text(fontSize=12).encode(text="text:N"),
    ).properties(width=380, height=270, title="Value")
