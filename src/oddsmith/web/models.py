"""What the API takes and gives."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from oddsmith.lasvegas.narration import Payout
from oddsmith.workbench.sessions.analysis import ShoeCount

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
    game: Text = Field(default="6D H17 DAS LS", examples=["6D H17 DAS LS", "lasvegas"])
    deck: Text = Field(default="default", description="A named deck. Las Vegas ignores it.", examples=["default"])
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


class ChartIn(GameIn):
    chart: ChartCells | None = None
    files: list[Upload] = Field([], max_length=20)
    options: Text = Field("", description="How to read the files, such as columns=ace-last.")


class TrainingIn(GameIn):
    method: Text = "q-learning"
    settings: dict[Text, Text] = Field({}, max_length=50)
    seconds: float = Field(20, gt=0, le=3600)
    seed: Seed | None = None


class CountIn(GameIn):
    system: Text = "hi-lo"
    bets: Text = "10-150"
    ramp: Text | None = None
    bankroll: float = Field(10_000, gt=0)
    indices: int = Field(22, ge=0, le=1000)
    wong: int | None = Field(None, ge=-20, le=20)
    n: int = Field(20_000_000, ge=1000, le=1_000_000_000)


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
    kind: Literal["blackjack", "lasvegas"]
    name: str
    players: list[str]
    people: list[bool]
    steps: list[Step]


class HandOut(BaseModel):
    cards: list[str]
    total: str
    active: bool = False
    stake: float = 0
    net: float | None = None


class BlackjackOut(BaseModel):
    dealer: HandOut
    face_down: bool
    hands: list[list[HandOut]]
    bets: list[float]
    insured: list[bool]
    banks: list[float]
    shuffled: bool


class LasVegasOut(BaseModel):
    round: int
    casinos: list[Payout]
    previews: dict[str, Payout]  # each legal face's casino, were it taken
    settled: list[Payout] | None  # the round that the last move ended
    roll: list[int]
    white_roll: list[int]
    cash: list[int]
    in_hand: list[int]
    white_in_hand: list[int]
    wins: list[float] | None


class NodeOut(BaseModel):
    step: Step
    mover: int | None
    legal: list[str]
    search: list[tuple[str, float, int]]
    blackjack: BlackjackOut | None = None
    lasvegas: LasVegasOut | None = None


class AnalysisOut(BaseModel):
    values: dict[str, float]
    shoe: ShoeCount | None


class TextTable(BaseModel):
    columns: list[str]
    rows: list[list[str]]
    words: int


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


class JobOut(BaseModel):
    id: str
    kind: Literal["train", "count"]
    title: str
    status: Literal["running", "stopped", "done", "failed"]
    error: str | None = None
    request: dict[str, Any]
    progress: float = 0
    n: int = 0
    unit: str = ""
    curve: list[dict[str, float | None]] = []
    chart: ChartCells | None = None
    best: ChartCells | None = None
    player: str | None = None
    verdict: str | None = None
    tables: list[TextTable] = []
    by_count: list[tuple[int, float]] = []
