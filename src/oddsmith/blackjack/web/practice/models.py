"""What the API takes and gives for practice."""

from typing import Literal

from pydantic import BaseModel, Field

from oddsmith.blackjack.web.models import BlackjackOut, HandOut, LongText, RoundsPerHour
from oddsmith.web.models import GameIn, Given, Seed, Text, TextTable
from oddsmith.web.store.sittings import ListedSitting


class PracticeIn(GameIn):
    """A request to start a sitting, which is one run of questions in one drill."""

    drill: Literal["strategy", "running", "true", "indices", "shoe"] = Field(
        default="strategy",
        description="What to practise: flash cards, the running count, the true count, indices or a whole shoe.",
    )
    bet: float = Field(default=25, gt=0, le=1e9, description="The flat bet that prices the strategy drill.")
    rounds_per_hour: RoundsPerHour = Field(
        default=100, description="How many rounds make an hour, in the price of an error."
    )
    system: Text = Field(default="hi-lo", description="The name of a published count system.")
    tags: Text | None = Field(default=None, description="Your own tags for A 2…9 T, in place of a system's.")
    indices: int = Field(
        default=22, ge=0, le=1000, description="How many of the best departures from the chart to use."
    )
    bets: Text = Field(default="10-150", description="The least and the most that may be bet.")
    ramp: LongText | None = Field(
        default=None, description="Your own bet at each count. By default it is the ramp with the highest SCORE."
    )
    cards: int = Field(default=26, ge=1, le=416, description="How many cards each run of the running-count drill has.")
    cards_a_minute: int = Field(
        default=60, ge=10, le=400, description="How fast the running-count drill shows its cards."
    )
    others: int = Field(
        default=1, ge=0, le=6, description="How many other players sit at the table in the whole-shoe drill."
    )
    seed: Seed | None = Field(default=None, description="Fixes the random draws. Without it, one is chosen.")


class AnswerIn(Given):
    """An answer to a practice question."""

    number: int = Field(ge=0, description="The question's number, from 0. The first answer to it stands.")
    answer: Text = Field(description="One of the question's choices, or a count if it has none.")


class Tray(BaseModel):
    """The tray of discards, from which a counter judges how many decks are left."""

    discarded: int = Field(description="How many cards are in the tray.")
    shoe: int = Field(description="How many cards a full shoe holds.")
    deck: int = Field(description="How many cards make one deck.")


class Shown(BaseModel):
    """A practice question, without its answer."""

    prompt: str = Field(description="The question, in words.")
    choices: list[str] = Field(default=[], description="The answers on offer. With none, the answer is a number.")
    facts: dict[str, str] = Field(default={}, description="What you are told, such as the running count, by its label.")
    table: BlackjackOut | None = Field(
        default=None, description="The table that the question is about, if there is one."
    )
    run: HandOut | None = Field(default=None, description="Cards to be shown one at a time, if there are any.")
    tray: Tray | None = Field(default=None, description="The discards, if the question shows them.")


class Verdict(BaseModel):
    """How one answer was marked."""

    number: int = Field(description="The question's number, from 0.")
    item: str = Field(description="What the question was about, such as a hand and an up card.")
    given: str = Field(description="The answer that was given.")
    is_right: bool = Field(description="Whether the given answer counts as right.")
    answer: str = Field(description="The answer that was wanted.")
    why: str = Field(description="The reason for the right answer, in words.")
    cost: float = Field(description="What it would cost in money an hour to give this answer always.")


class Slip(BaseModel):
    """A wrong answer, with its price."""

    item: str = Field(description="What the question was about, such as a hand and an up card.")
    given: str = Field(description="The answer that was given.")
    cost: float = Field(description="What it would cost in money an hour to give this answer always.")


class SittingOut(BaseModel):
    """A sitting as it stands: the question that is waiting, and the answers so far."""

    record: ListedSitting = Field(description="The sitting's totals so far.")
    request: PracticeIn = Field(
        description="The request that started it, less its seed, which would tell the cards to come."
    )
    number: int = Field(description="The number of the question that is waiting, from 0.")
    length: int | None = Field(description="How many questions there are, or null if the shoe decides that.")
    question: Shown | None = Field(description="The question that is waiting, or null once the sitting is over.")
    last: Verdict | None = Field(description="How the last answer was marked, or null before the first.")
    slips: list[Slip] = Field(description="The wrong answers so far, the costliest first.")
    card: list[TextTable] = Field(description="The tags, bets and indices that answers are checked against.")
    how_to_count: str | None = Field(description="How to keep the count in words, or null in the flash cards.")
