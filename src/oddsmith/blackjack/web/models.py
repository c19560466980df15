"""What the API takes and gives for blackjack."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from oddsmith.core.pages import ChartCells
from oddsmith.web.models import GameIn, Given, Seed, Text, TextTable, Upload

LongText = Annotated[str, Field(max_length=10_000)]
RoundsPerHour = Annotated[float, Field(gt=0, le=10_000)]


class RulesIn(GameIn):
    """Rules to be read, perhaps with one choice from a menu."""

    choose: Text | None = Field(default=None, description="A menu's token, which replaces the rule that it sets.")


class Menu(BaseModel):
    """The usual choices for one rule."""

    name: str = Field(description="The menu's title, such as Soft 17.")
    options: list[tuple[str, str]] = Field(description="Each token, with its meaning in words.")
    chosen: str = Field(description="The token that holds in this game.")


class RulesOut(BaseModel):
    """A game's rules as they were understood."""

    game: str = Field(description="The rules as they were typed, with the choice made.")
    name: str = Field(description="The rules in full shorthand, with the defaults filled in.")
    deck: str = Field(description="The name of the deck that is dealt.")
    words: list[str] = Field(description="The rules, with a sentence for each.")
    menus: list[Menu] = Field(description="A menu for each rule, with this game's choice marked.")
    notes: list[str] = Field(description="What was assumed in reading the request.")


class ChartIn(GameIn):
    """A chart to be graded. With neither cells nor files, it is the best chart."""

    chart: ChartCells | None = Field(default=None, description="The chart's codes, by row and then up card.")
    files: list[Upload] = Field(
        default=[], max_length=20, description="Files that hold the chart. They take the place of `chart`."
    )
    options: Text = Field(default="", description="How to read the files, such as columns=ace-last.")
    edits: ChartCells = Field(
        default={}, description="Cells to change in the chart. Those that this game lacks are passed over."
    )


class CountIn(GameIn):
    """A request to simulate a card counter."""

    system: Text = Field(default="hi-lo", description="The name of a published count system.")
    bets: Text = Field(default="10-150", description="The least and the most that may be bet.")
    ramp: Text | None = Field(default=None, description="Your own bet at each count, such as 1:10,2:40,4:120.")
    bankroll: float = Field(default=10_000, gt=0, description="The money that the counter can afford to lose.")
    indices: int = Field(
        default=22, ge=0, le=1000, description="How many of the best departures from the chart to use."
    )
    wong: int | None = Field(
        default=None, ge=-20, le=20, description="The counter sits out while the count is below this."
    )
    n: int = Field(default=20_000_000, ge=1000, le=1_000_000_000, description="How many rounds to simulate.")
    tags: Text | None = Field(default=None, description="Your own tags for A 2…9 T, in place of a system's.")
    seed: Seed | None = Field(default=None, description="Fixes the shuffles. Without it, one is chosen.")


class AskIn(Given):
    """Bets and a bankroll to try on a finished count. Amounts are as people type them, such as $10,000 or 10k."""

    bets: Text = Field(default="10-150", description="The least and the most that may be bet.")
    bankroll: Text = Field(default="10000", description="The money that the counter can afford to lose.")
    sizing: Literal["score", "kelly", "risk", "ramp"] = Field(
        default="score",
        description="How to choose the bets: for the highest SCORE, by `kelly`, the most within `risk`, or by `ramp`.",
    )
    kelly: Text = Field(default="0.5", description="The fraction of the Kelly bet to make, if `sizing` is kelly.")
    risk: Text = Field(default="5%", description="The chance of losing the whole bankroll that you accept.")
    ramp: LongText = Field(default="", description="Your own bet at each count, if `sizing` is ramp.")
    spread: Text = Field(
        default="", description="The most that the top bet may be, as a multiple of the lowest. Empty sets no limit."
    )
    wong: Text = Field(
        default="", description="The count below which to sit out, or best to have it found. Empty plays every round."
    )
    rounds_per_hour: RoundsPerHour = Field(default=100, description="How many rounds are dealt in an hour.")


class AskOut(BaseModel):
    """What a counter wins and risks with the given bets. Amounts are in the money of the bets."""

    verdict: str = Field(description="What the game is worth, in words.")
    warning: str | None = Field(description="A caution about these bets or figures, if one is called for.")
    notes: list[str] = Field(description="What was assumed in reading the request.")
    sample: str = Field(description="The number of rounds and the seed behind the figures, in words.")
    how_to_count: str = Field(description="How to keep the count, in words.")
    win_per_hour: float = Field(description="The mean amount won in an hour.")
    win_ci95: float | None = Field(description="The half-width of the hourly win's 95% interval, if it is known.")
    sd_per_hour: float = Field(description="The standard deviation of an hour's result.")
    risk_of_ruin: float = Field(description="The chance of ever losing the whole bankroll, from 0 to 1.")
    risk_of_ruin_range: list[float] | None = Field(
        description="The lowest and the highest risk over the win's interval, if that is known."
    )
    bankroll_for_risk: float | None = Field(
        description="The bankroll that has the risk you accept, or null in a losing game."
    )
    ramp: str = Field(description="The bet at each count, as it would be typed.")
    summary: TextTable = Field(description="All the main figures, as a table.")
    tags: TextTable = Field(description="What each card adds to the count, as a table.")
    bets: TextTable = Field(description="The bet at each count, as a table.")
    indices: TextTable = Field(description="The counts at which to depart from the chart, as a table.")


class CardOut(BaseModel):
    """The counter's card: one page with the tags, the bets and the chart."""

    svg: str = Field(description="The page as the text of an SVG picture.")


class HandOut(BaseModel):
    """The face-up cards of one hand, and what rides on them."""

    cards: list[str] = Field(description="The rank of each card, in the order dealt.")
    total: str = Field(description="The total in words, such as 16, soft 18 or bust.")
    active: bool = Field(default=False, description="Whether this hand is being played now.")
    stake: float = Field(default=0, description="The player's own money on the hand, with any double.")
    net: float | None = Field(default=None, description="What the hand won or lost, once the round is over.")
    free: float = Field(default=0, description="The amount of any free bet, which rides beside the stake.")
    suits: str | None = Field(
        default=None, description="For a 6-7-8 or 7-7-7 with a bonus, its suits: mixed, suited or spades."
    )
    doubled: bool = Field(default=False, description="Whether the hand has been doubled.")
    drawn_as: list[str] = Field(default=[], description="A suit to draw each card in, which is only for show.")


class BlackjackOut(BaseModel):
    """A blackjack table, with only the cards that lie face up."""

    dealer: HandOut = Field(description="The dealer's face-up cards.")
    face_down: bool = Field(description="Whether the dealer also has a card face down.")
    hands: list[list[HandOut]] = Field(description="The hands of each seat, which has several after a split.")
    bets: list[float] = Field(description="What each seat bet at the start of the round.")
    insured: list[bool] = Field(description="For each seat, whether it took insurance.")
    banks: list[float] = Field(description="What each seat has won or lost in all its finished rounds.")
    shuffled: bool = Field(description="Whether the shoe was shuffled just before this round.")


class StrategyOut(BaseModel):
    """The best chart, and the exact grade of the given one. Values are for a round with a bet of one."""

    rules: str = Field(description="The rules in full shorthand, with the defaults filled in.")
    ev: float = Field(description="What a round is worth with best play.")
    chart_ev: float = Field(description="What a round is worth with the given chart.")
    cost: float = Field(description="What the given chart gives up against the best chart.")
    best: ChartCells = Field(description="The best chart's codes, by row and then up card.")
    chart: ChartCells = Field(description="The given chart as it was read, with its edits.")
    ups: list[str] = Field(description="The dealer's up cards, in the order of the columns.")
    choices: dict[str, list[str]] = Field(description="The codes that each row may hold.")
    mistakes: TextTable = Field(description="The given chart's costliest mistakes, as a table.")
    notes: list[str] = Field(description="How the files were read, and what was assumed.")
    deck: str = Field(description="The name of the deck that is dealt.")
    sections: list[tuple[str, list[list[str]]]] = Field(
        description="The title of each part of the chart, with its groups of rows."
    )
