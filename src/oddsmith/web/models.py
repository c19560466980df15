"""What the API takes and gives for any game. A game's view adds its own."""

from dataclasses import asdict
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field

from oddsmith import games
from oddsmith.core import pages

Text = Annotated[str, Field(max_length=300)]
SEED_BITS = 53  # all that JavaScript's numbers hold
Seed = Annotated[int, Field(ge=0, lt=2**SEED_BITS)]
MAX_UPLOAD = 2_000_000
MAX_SECONDS = 3600  # of training, at one time
PLAIN = "plain"  # the kind of table that a user's game gets


class Given(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Upload(Given):
    """A file that is sent inside a request."""

    name: Text = Field(default="upload", description="The file's name, by which messages refer to it.")
    content: str = Field(max_length=MAX_UPLOAD * 4 // 3 + 4, description="The file's bytes, in base64.")


class GameIn(Given):
    game: Text = Field(
        default=games.DEFAULT_GAME,
        examples=list(games.EXAMPLES),
        description="The game's rules in shorthand, or its name.",
    )
    deck: Text | None = Field(
        default=None,
        examples=["default"],
        description="A named deck; by default the game's own. A game with no cards ignores it.",
    )
    deck_file: Upload | None = Field(default=None, description="A deck of your own, in place of a named one.")


class TableIn(GameIn):
    """A request to open a table: a game, and who plays it."""

    players: list[Text] = Field(
        min_length=1,
        max_length=7,
        examples=[["human", "random"]],
        description="The name of the player in each seat. A person's seat is called human.",
    )
    seed: Seed | None = Field(default=None, description="Fixes the cards or dice. Without it, one is chosen.")


class MoveIn(Given):
    """A move at a table."""

    node: int = Field(ge=0, description="The position that the move is made in. Sending it twice plays it once.")
    move: Text | None = Field(
        default=None, description="One of the legal moves. Without it, the seat's player chooses."
    )
    bets: list[float] | None = Field(
        default=None,
        max_length=7,
        description="For a deal, the bet of each seat. Bots ignore it, and people bet the least without it.",
    )


class MarksIn(Given):
    """Changes to what is noted about a game. A field that is left out stays as it is."""

    title: Text | None = Field(default=None, description="Your own name for the game.")
    main: int | None = Field(default=None, ge=0, description="The position that is to end the main line.")
    at: int | None = Field(default=None, ge=0, description="The position at which the game is to open.")


class TrainingIn(GameIn):
    """A request to train a player."""

    method: Text = Field(default="q-learning", description="The name of the learning method.")
    settings: dict[Text, Text] = Field(
        default={}, max_length=50, description="Values for the method's settings, by name."
    )
    seconds: float = Field(default=20, gt=0, le=MAX_SECONDS, description="How long to train, in seconds.")
    seed: Seed | None = Field(default=None, description="Fixes the run's random numbers. Without it, one is chosen.")


class Problem(BaseModel):
    """Why a request was refused."""

    detail: str = Field(description="What is wrong, in words that can be shown to the user.")
    field: str | None = Field(default=None, description="The request's field that is at fault, if one is.")


class Setting(BaseModel):
    """One setting of a learning method."""

    name: str = Field(description="What a request calls the setting.")
    help: str = Field(description="What the setting does.")
    default: str = Field(description="Its default value as text, which is empty if it has no fixed one.")
    choices: list[str] = Field(description="The words that it takes. It is empty if the value is free.")


class Offer(BaseModel):
    """A player that a menu offers for a seat."""

    name: str = Field(description="What a request calls the player.")
    group: str = Field(description="The heading that it is listed under, which may be empty.")
    about: str = Field(description="A few words on how it plays, which may be empty.")
    has_settings: bool = Field(default=False, description="Whether settings may follow the player's name.")


class OwnGame(BaseModel):
    """A user's game that was given to `oddsmith serve`."""

    game: str = Field(description="What a request calls the game.")
    name: str = Field(description="The game's own name, for people to read.")
    kind: str = Field(description="The kind of table that draws it.")
    seats: int = Field(description="How many seats the game has.")
    offers: list[Offer] = Field(description="The players that can be seated in it.")


class Catalogue(BaseModel):
    """All that the page's menus can offer."""

    decks: list[str] = Field(description="The names of the built-in decks.")
    rules: dict[str, dict[str, str]] = Field(
        description="The menus of rules by title. Each gives the meaning of its tokens."
    )
    players: dict[str, list[str]] = Field(description="The names of the players, for each built-in game.")
    methods: dict[str, list[Setting]] = Field(description="The settings of each learning method.")
    systems: list[str] = Field(description="The names of the published count systems.")
    codes: dict[str, str] = Field(description="The meaning of each code that a chart may hold, such as Dh.")
    bets: tuple[float, float] = Field(description="The least and the most that a person may bet at a table.")
    offers: dict[str, list[Offer]] = Field(description="The players with their descriptions, for each built-in game.")
    own_games: list[OwnGame] = Field(description="The user's games that were given to `oddsmith serve`.")
    methods_for: dict[str, list[str]] = Field(
        description="For each built-in game, the installed methods that can learn it."
    )
    missing: str | None = Field(description="A note on what cannot be offered until an extra is installed, or null.")


class Step(BaseModel):
    """A position in a game's tree, with the move that led to it."""

    number: int = Field(description="The position's number. The game starts at 0.")
    parent: int | None = Field(description="The position in which the move was made, or null at the start.")
    move: str | None = Field(description="The move that led here, or null at the start.")
    seat: int | None = Field(description="The seat that moved, from 0. It is null at the start and for a deal.")
    round: int = Field(description="The round that the move belongs to, from 1. It is 0 before the first deal.")
    lines: list[str] = Field(description="What the move added to the game's log.")


class TableOut(BaseModel):
    """A table: its game, its players, and every move so far."""

    id: str = Field(description="What the routes call this table.")
    kind: str = Field(
        json_schema_extra={"enum": [*(game.name for game in games.BUILT_IN), PLAIN]},
        description="The kind of table, which names the field that holds each of its positions.",
    )
    name: str = Field(description="The game's full name, with its rules.")
    players: list[str] = Field(description="The name of the player in each seat.")
    people: list[bool] = Field(description="For each seat, whether a person makes its moves.")
    steps: list[Step] = Field(description="Every position in the order of its number, side lines included.")
    title: str = Field(description="Your own name for the game, which may be empty.")
    main: int = Field(description="The position that ends the main line.")
    at: int = Field(description="The position at which the game was left.")
    game: str = Field(description="The game as the request named it.")
    deck: str | None = Field(description="The deck's name, or null in a game that has no deck.")
    words: list[str] = Field(description="The rules, with a sentence for each.")
    exact: bool = Field(description="Whether hints and reviews are exact, and not estimates.")
    contest: bool = Field(description="Whether values are chances of winning.")
    notes: list[str] = Field(description="A note on each player that could not be seated.")


class ShoeCount(BaseModel):
    """The cards that have not been seen since the shuffle, and the count of those that have."""

    unseen: dict[str, int] = Field(description="How many cards of each value are unseen, face-down ones included.")
    running: float | None = Field(description="The Hi-Lo running count, or null if Hi-Lo has no tags for these cards.")
    true: float | None = Field(
        description="The running count for each unseen deck, or null if the count is not balanced."
    )


class AnalysisOut(BaseModel):
    """The hints for one position."""

    values: dict[str, float] = Field(
        description="The value of each legal move, best first. It is empty if nobody is to move or the seat is secret."
    )
    shoe: ShoeCount | None = Field(description="The cards that are left, or null in a game with no shoe to count.")


class TextTable(BaseModel):
    """Rows and columns of text, ready to be shown."""

    columns: list[str] = Field(description="The heading of each column.")
    rows: list[list[str]] = Field(description="The cells of each row, from left to right.")
    words: int = Field(description="How many columns, from the left, hold words and not figures.")

    @classmethod
    def of(cls, table: pages.TextTable) -> Self:
        return cls(**asdict(table))
