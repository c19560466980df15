"""What the API takes and gives for any game. A game's view adds its own."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from oddsmith import games

Text = Annotated[str, Field(max_length=300)]
Seed = Annotated[int, Field(ge=0, lt=2**53)]
ChartCells = dict[str, dict[str, str]]
MAX_UPLOAD = 2_000_000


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


class TrainingIn(GameIn):
    method: Text = "q-learning"
    settings: dict[Text, Text] = Field({}, max_length=50)
    seconds: float = Field(20, gt=0, le=3600)
    seed: Seed | None = None


class Problem(BaseModel):
    detail: str


class Setting(BaseModel):
    name: str
    help: str
    default: str
    choices: list[str]


class Catalogue(BaseModel):
    decks: list[str]
    rules: dict[str, dict[str, str]]
    players: dict[str, list[str]]
    methods: dict[str, list[Setting]]
    systems: list[str]
    codes: dict[str, str]
    bets: tuple[float, float]


class Step(BaseModel):
    number: int
    parent: int | None
    move: str | None
    seat: int | None
    round: int
    lines: list[str]


class TableOut(BaseModel):
    id: str
    kind: str = Field(json_schema_extra={"enum": [game.name for game in games.BUILT_IN]})
    name: str
    players: list[str]
    people: list[bool]
    steps: list[Step]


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
