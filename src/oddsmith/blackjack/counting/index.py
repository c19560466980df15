"""An index, as results hold it. `indices` says what one means, and plays it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Index:
    hand: str  # a chart row, or "insurance"
    up: str
    action: str
    index: int
    direction: str  # ">=" or "<"
    gain: float | None = None  # a round, in minimum bets, as the model estimates it
