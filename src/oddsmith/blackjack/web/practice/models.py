"""What the API takes and gives for practice."""

from typing import Literal

from pydantic import BaseModel, Field

from oddsmith.blackjack.web.models import BlackjackOut, HandOut, LongText, RoundsPerHour
from oddsmith.web.models import GameIn, Given, Seed, Text, TextTable
from oddsmith.web.store.sittings import ListedSitting


class PracticeIn(GameIn):
    drill: Literal["strategy", "running", "true", "indices", "shoe"] = "strategy"
    bet: float = Field(default=25, gt=0, le=1e9, description="The flat bet that prices the strategy drill.")
    rounds_per_hour: RoundsPerHour = 100
    system: Text = "hi-lo"
    tags: Text | None = Field(default=None, description="Your own, for A 2…9 T, in place of a system's.")
    indices: int = Field(default=22, ge=0, le=1000)
    bets: Text = "10-150"
    ramp: LongText | None = Field(default=None, description="By default the one with the highest SCORE.")
    cards: int = Field(default=26, ge=1, le=416, description="In each run of the running-count drill.")
    cards_a_minute: int = Field(default=60, ge=10, le=400, description="Likewise.")
    others: int = Field(default=1, ge=0, le=6, description="Players who share the whole shoe.")
    seed: Seed | None = None


class AnswerIn(Given):
    number: int = Field(ge=0, description="Of the question. The first answer to it stands.")
    answer: Text


class Tray(BaseModel):
    """In cards."""

    discarded: int
    shoe: int
    deck: int


class Shown(BaseModel):
    """A question, without its answer."""

    prompt: str
    choices: list[str] = Field(default=[], description="With none, the answer is a number.")
    facts: dict[str, str] = {}
    table: BlackjackOut | None = None
    run: HandOut | None = Field(default=None, description="Cards to be shown one at a time.")
    tray: Tray | None = None


class Verdict(BaseModel):
    number: int
    item: str
    given: str
    is_right: bool
    answer: str
    why: str
    cost: float = Field(description="In money an hour, were this answer always given.")


class Slip(BaseModel):
    item: str
    given: str
    cost: float


class SittingOut(BaseModel):
    record: ListedSitting
    request: PracticeIn = Field(description="Its seed is left out, since it would tell the cards to come.")
    number: int = Field(description="Of the question that is waiting.")
    length: int | None = Field(description="None where the shoe decides it.")
    question: Shown | None = Field(description="None once it is over.")
    last: Verdict | None
    slips: list[Slip] = Field(description="The wrong answers so far, the costliest first.")
    card: list[TextTable] = Field(description="The tags, bets and indices that answers are checked against.")
    how_to_count: str | None
