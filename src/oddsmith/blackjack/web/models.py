"""What the API takes and gives for blackjack."""

from pydantic import BaseModel, Field

from oddsmith.web.models import ChartCells, GameIn, Text, TextTable, Upload


class ChartIn(GameIn):
    chart: ChartCells | None = None
    files: list[Upload] = Field([], max_length=20)
    options: Text = Field("", description="How to read the files, such as columns=ace-last.")


class CountIn(GameIn):
    system: Text = "hi-lo"
    bets: Text = "10-150"
    ramp: Text | None = None
    bankroll: float = Field(10_000, gt=0)
    indices: int = Field(22, ge=0, le=1000)
    wong: int | None = Field(None, ge=-20, le=20)
    n: int = Field(20_000_000, ge=1000, le=1_000_000_000)


class HandOut(BaseModel):
    cards: list[str]
    total: str
    active: bool = False
    stake: float = 0
    net: float | None = None
    free: float = Field(default=0, description="A free bet, beside the stake.")
    suits: str | None = Field(default=None, description="Of a 6-7-8 or 7-7-7 with a bonus: mixed, suited or spades.")


class BlackjackOut(BaseModel):
    dealer: HandOut
    face_down: bool
    hands: list[list[HandOut]]
    bets: list[float]
    insured: list[bool]
    banks: list[float]
    shuffled: bool


class StrategyOut(BaseModel):
    rules: str
    ev: float
    chart_ev: float
    cost: float
    best: ChartCells
    chart: ChartCells
    ups: list[str]
    choices: dict[str, list[str]]  # the codes that each row may hold
    mistakes: TextTable
    notes: list[str]
