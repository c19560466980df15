"""What the API takes and gives for any game. A game's view adds its own."""

from dataclasses import asdict
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field

from oddsmith import games
from oddsmith.core import pages

Text = Annotated[str, Field(max_length=300)]
SEED_BITS = 53  # all that JavaScript's numbers hold
Seed = Annotated[int, Field(ge=0, lt=2**SEED_BITS)]
ChartCells = dict[str, dict[str, str]]
MAX_UPLOAD = 2_000_000
MAX_SECONDS = 3600  # of training, at one time
PLAIN = "plain"  # the kind of table that a user's game gets


class Given(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Upload(Given):
    name: Text = "upload"
    content: str = Field(max_length=MAX_UPLOAD * 4 // 3 + 4, description="The file's bytes, in base64.")


class GameIn(Given):
    game: Text = Field(default=games.DEFAULT_GAME, examples=list(games.EXAMPLES))
    deck: Text | None = Field(
        default=None,
        description="A named deck; by default the game's own. A game with no cards ignores it.",
        examples=["default"],
    )
    deck_file: Upload | None = None


class TableIn(GameIn):
    players: list[Text] = Field(
        min_length=1, max_length=7, description="One a seat; human is a person.", examples=[["human", "random"]]
    )
    seed: Seed | None = None


class MoveIn(Given):
    node: int = Field(ge=0, description="The position that the move is made in. Sending it twice plays it once.")
    move: Text | None = Field(None, description="Without one, the seat's player chooses.")
    bets: list[float] | None = Field(None, max_length=7)


class MarksIn(Given):
    title: Text | None = None
    main: int | None = Field(default=None, ge=0, description="The position that is to end the main line.")
    at: int | None = Field(default=None, ge=0, description="The position at which the game is to open.")


class TrainingIn(GameIn):
    method: Text = "q-learning"
    settings: dict[Text, Text] = Field({}, max_length=50)
    seconds: float = Field(20, gt=0, le=MAX_SECONDS)
    seed: Seed | None = None


class Problem(BaseModel):
    detail: str
    field: str | None = Field(default=None, description="Of the request, if one is at fault.")


class Setting(BaseModel):
    name: str
    help: str
    default: str
    choices: list[str]


class Offer(BaseModel):
    """A player in a menu."""

    name: str
    group: str
    about: str
    has_settings: bool = False


class OwnGame(BaseModel):
    game: str = Field(description="What a request calls it.")
    name: str
    kind: str
    seats: int
    offers: list[Offer]


class Catalogue(BaseModel):
    decks: list[str]
    rules: dict[str, dict[str, str]]
    players: dict[str, list[str]]
    methods: dict[str, list[Setting]]
    systems: list[str]
    codes: dict[str, str]
    bets: tuple[float, float]
    offers: dict[str, list[Offer]] = Field(description="By game.")
    own_games: list[OwnGame]
    methods_for: dict[str, list[str]] = Field(description="By game, those that are installed and can learn it.")
    missing: str | None = Field(description="What an extra would add.")


class Step(BaseModel):
    number: int
    parent: int | None
    move: str | None
    seat: int | None
    round: int
    lines: list[str]


class TableOut(BaseModel):
    id: str
    kind: str = Field(json_schema_extra={"enum": [*(game.name for game in games.BUILT_IN), PLAIN]})
    name: str
    players: list[str]
    people: list[bool]
    steps: list[Step]
    title: str
    main: int = Field(description="The position that ends the main line.")
    at: int = Field(description="The position that was left.")
    game: str = Field(description="As it was asked for.")
    deck: str | None
    words: list[str] = Field(description="The rules, a sentence for each.")
    exact: bool = Field(description="Whether hints and reviews are.")
    contest: bool = Field(description="Whether values are chances of winning.")
    notes: list[str]


class ShoeCount(BaseModel):
    unseen: dict[str, int]  # by value, face-down cards included
    running: float | None  # if the cards have tags
    true: float | None


class AnalysisOut(BaseModel):
    values: dict[str, float]
    shoe: ShoeCount | None


class TextTable(BaseModel):
    columns: list[str]
    rows: list[list[str]]
    words: int

    @classmethod
    def of(cls, table: pages.TextTable) -> Self:
        return cls(**asdict(table))
