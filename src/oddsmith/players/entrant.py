"""A player made ready for one game."""

from dataclasses import dataclass

from oddsmith.core.protocol import Policy
from oddsmith.games.blackjack.charts import Chart


@dataclass(frozen=True)
class Entrant:
    name: str
    policy: Policy
    chart: Chart | None = None  # as written, for a player that is one
