"""What the API takes and gives for blackjack."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from oddsmith.web.models import ChartCells, GameIn, Given, Seed, Text, TextTable, Upload

LongText = Annotated[str, Field(max_length=10_000)]
RoundsPerHour = Annotated[float, Field(gt=0, le=10_000)]


class RulesIn(GameIn):
    choose: Text | None = Field(default=None, description="A menu's token, which replaces the rule that it sets.")


class Menu(BaseModel):
    name: str
    options: list[tuple[str, str]] = Field(description="Each token, with its words.")
    chosen: str


class RulesOut(BaseModel):
    game: str = Field(description="As it was typed, with the choice made.")
    name: str
    deck: str
    words: list[str]
    menus: list[Menu]
    notes: list[str]


class ChartIn(GameIn):
    chart: ChartCells | None = None
    files: list[Upload] = Field([], max_length=20)
    options: Text = Field("", description="How to read the files, such as columns=ace-last.")
    edits: ChartCells = Field({}, description="Cells to change in it. Those that this game lacks are passed over.")


class CountIn(GameIn):
    system: Text = "hi-lo"
    bets: Text = "10-150"
    ramp: Text | None = None
    bankroll: float = Field(10_000, gt=0)
    indices: int = Field(22, ge=0, le=1000)
    wong: int | None = Field(None, ge=-20, le=20)
    n: int = Field(20_000_000, ge=1000, le=1_000_000_000)
    tags: Text | None = Field(None, description="Your own, for A 2…9 T, in place of a system's.")
    seed: Seed | None = None


class AskIn(Given):
    """Amounts are as people type them, such as $10,000 or 10k."""

    bets: Text = "10-150"
    bankroll: Text = "10000"
    sizing: Literal["score", "kelly", "risk", "ramp"] = Field(
        "score", description="The highest SCORE, a fraction of Kelly, the most within the risk, or your own ramp."
    )
    kelly: Text = "0.5"
    risk: Text = "5%"
    ramp: LongText = ""
    spread: Text = ""
    wong: Text = Field("", description="Sit out below this count, or best.")
    rounds_per_hour: RoundsPerHour = 100


class AskOut(BaseModel):
    verdict: str
    warning: str | None
    notes: list[str]
    sample: str
    how_to_count: str
    win_per_hour: float
    win_ci95: float | None
    sd_per_hour: float
    risk_of_ruin: float
    risk_of_ruin_range: list[float] | None
    bankroll_for_risk: float | None
    ramp: str = Field(description="As it would be typed.")
    summary: TextTable
    tags: TextTable
    bets: TextTable
    indices: TextTable


class CardOut(BaseModel):
    svg: str


class HandOut(BaseModel):
    cards: list[str]
    total: str
    active: bool = False
    stake: float = 0
    net: float | None = None
    free: float = Field(default=0, description="A free bet, beside the stake.")
    suits: str | None = Field(default=None, description="Of a 6-7-8 or 7-7-7 with a bonus: mixed, suited or spades.")
    doubled: bool = False
    drawn_as: list[str] = Field(default=[], description="A suit to draw each card in.")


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
    deck: str
    sections: list[tuple[str, list[list[str]]]] = Field(description="Each title, with its groups of rows.")
