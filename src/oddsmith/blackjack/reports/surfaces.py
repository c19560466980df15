"""A blackjack policy and its values, laid out as in Sutton and Barto's figure 5.2."""

import altair as alt
import numpy as np
from altair.typing import ChartType as Plot

from oddsmith.blackjack.chart_views import COLOURS
from oddsmith.blackjack.decks import POINT, ace_first
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.choices import ACTIONS, UNSPLIT
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.core.protocol import Array
from oddsmith.workbench.reports.plots import Datum, plot_of

_LETTERS = dict(zip(ACTIONS, "SHDPR", strict=False))
_COLOURS = {action: COLOURS[letter] for action, letter in _LETTERS.items()}
LOWEST_TOTAL = 12  # below it, a hit cannot bust


def value_and_policy(game: Blackjack, actions: Array, values: Array) -> Plot:
    """`actions` and `values` are by table index."""
    ups = list(ace_first(game.labels))
    columns = [game.labels.index(up) for up in ups]
    panels = []
    for soft, title in ((True, "Usable ace"), (False, "No usable ace")):
        hands = _hands_by_total(game, soft)
        if hands:
            totals = sorted(hands)
            indices = np.array([game.tables.index[UNSPLIT, FIRST_BET, hands[total], columns] for total in totals])
            policy = _policy(title, totals, ups, actions[indices])
            panels.append(alt.hconcat(policy, _surface(totals, ups, values[indices])))
    return alt.vconcat(*panels)


def _hands_by_total(game: Blackjack, soft: bool) -> dict[float, int]:
    """A hand of three cards stands for its total where there is one, since it can seldom do more than hit or stand."""
    hands = game.tables.hands
    by_total = {}
    for number in sorted(range(len(hands)), key=lambda number: hands[number].cards == 3):
        hand = hands[number]
        has_a_choice = game.tables.legal[UNSPLIT, FIRST_BET, number, 0]
        if hand.cards <= 3 and hand.soft == soft and hand.total >= LOWEST_TOTAL * POINT and has_a_choice:
            by_total[hand.total / POINT] = number
    return by_total


def _policy(title: str, totals: list[float], ups: list[str], actions: Array) -> Plot:
    cells: list[Datum] = []
    for (row, column), action in np.ndenumerate(actions):
        name = ACTIONS[action]
        cells.append({"total": totals[row], "up": ups[column], "action": name, "code": _LETTERS[name]})
    used = [name for name in _COLOURS if ACTIONS.index(name) in actions]
    grid = plot_of(cells).properties(title=title, width=240, height=max(240, 12 * len(totals)))
    grid = grid.encode(
        alt.X("up:N", title="Dealer showing", sort=ups).axis(labelAngle=0),
        alt.Y("total:O", title="Player sum", sort="descending"),
    )
    colour = alt.Color("action:N", title=None, scale=alt.Scale(domain=used, range=[_COLOURS[name] for name in used]))
    return alt.layer(grid.mark_rect(stroke="white").encode(colour), grid.mark_text(fontSize=10).encode(text="code:N"))


def _surface(totals: list[float], ups: list[str], values: Array) -> Plot:
    """A wireframe in oblique projection, since Vega-Lite has no third axis."""
    last_up = len(ups) - 1
    last_total = len(totals) - 1

    def projected(up: float, total: float, value: float) -> tuple[float, float]:
        across = up / max(last_up, 1)
        back = total / max(last_total, 1)
        return across + 0.6 * back, 0.3 * (value + 1) + 0.45 * back - 0.15 * across

    def vertex(place: tuple[float, float, float], line: str, order: int) -> Datum:
        x, y = projected(*place)
        return {"x": x, "y": y, "line": line, "order": order}

    def label(text: str, place: tuple[float, float, float], dx: float = 0, dy: float = 0) -> Datum:
        x, y = projected(*place)
        return {"x": x + dx, "y": y + dy, "text": text}

    mesh = []
    for (total, up), value in np.ndenumerate(values):
        if np.isfinite(value):
            mesh.append(vertex((up, total, float(value)), f"total {total}", up + total))
            mesh.append(vertex((up, total, float(value)), f"up {up}", up + total))
    corners = [(0, 0, 1), (0, 0, -1), (last_up, 0, -1), (last_up, last_total, -1), (0, last_total, -1), (0, 0, -1)]
    frame = [vertex(corner, "frame", order) for order, corner in enumerate(corners)]
    labels = [label(text, (0, 0, value), dx=-0.07) for text, value in (("-1", -1), ("0", 0), ("+1", 1))]
    labels += [label(ups[at], (at, 0, -1), dy=-0.06) for at in (0, last_up)]
    labels += [label(f"{totals[at]:g}", (last_up, at, -1), dx=0.1) for at in (0, last_total)]
    labels.append(label("Dealer showing", (last_up / 2, 0, -1), dx=-0.1, dy=-0.1))
    labels.append(label("Player sum", (last_up, last_total / 2, -1), dx=0.22, dy=-0.04))
    return alt.layer(
        _on_the_page(frame).mark_line(color="#999", strokeWidth=1).encode(detail="line:N", order="order:Q"),
        _on_the_page(mesh).mark_line(color="#0072B2", strokeWidth=1).encode(detail="line:N", order="order:Q"),
        _on_the_page(labels).mark_text(fontSize=12).encode(text="text:N"),
    ).properties(width=380, height=270, title="Value")


def _on_the_page(points: list[Datum]) -> alt.Chart:
    x = alt.X("x:Q", axis=None).scale(domain=[-0.15, 1.8])
    y = alt.Y("y:Q", axis=None).scale(domain=[-0.25, 1.05])
    return plot_of(points).encode(x, y)
