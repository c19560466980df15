"""How a command's options are declared, and those that several commands share.

A command is a Python function. Each parameter's annotation carries an `Option`, and the command line is built from
those signatures, so a name, its default and its help are written once.
"""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, NamedTuple

from oddsmith import games
from oddsmith.core.storage.files import PathLike
from oddsmith.workbench.specs import Cards, Counts, Number

if TYPE_CHECKING:
    from oddsmith.core.learner import Learner
    from oddsmith.core.pages import ChartCells
    from oddsmith.core.player import Player
    from oddsmith.core.protocol import Game
    from oddsmith.workbench.kit import Kit

    GameLike = PathLike | Game | Kit | Callable[[], Game | Kit]
    PlayerLike = PathLike | Sequence[PathLike] | ChartCells | Player | type[Player]
    MethodLike = str | Callable[..., Learner]
    PlayerOrMethod = PlayerLike | MethodLike
else:  # those types would make `--help` wait for Numba
    GameLike = PlayerLike = MethodLike = PlayerOrMethod = object


class Option(NamedTuple):
    """A parameter that may be given by position is an argument on the command line, and any other is a flag."""

    help: str
    typed_as: type = str  # what the command line reads it as; a parameter whose default is a bool is a switch
    flag: str | None = None  # by default, the parameter's name
    metavar: str | None = None
    panel: str | None = None  # the group that `--help` shows it in
    least: float | None = None
    most: float | None = None
    repeats: bool = False  # the command line takes several, and passes on a list
    joined_by: str | None = None  # the command line takes several, and passes on one text
    required: bool = False  # for `*players`: the command line wants at least one
    if_absent: object = None  # what the command line passes on in place of None

    def __repr__(self) -> str:
        return repr(self.help)


class Usual(int):
    """A default that a command can tell from the same number when it is given."""


class Command(NamedTuple):
    function: Callable[..., object]
    has_result: bool = True  # if not, it prints for itself, and has no --json
    is_quick: bool = False  # it answers in less time than Typer and Rich take to load


_CARDS = "Cards"

GameArgument = Annotated[GameLike, Option(games.HOW_TO_NAME_ONE, metavar="GAME")]
PlayerArgument = Annotated[
    PlayerLike,
    Option(
        "A name such as basic, a trained file, a chart's files, or - to paste one.", metavar="PLAYER", joined_by="+"
    ),
]
Deck = Annotated[
    PathLike | None,
    Option(
        "The deck: default, spanish, red, high, low, even, odd, random, or a CSV of rank,value,count.", panel=_CARDS
    ),
]
Shoe = Annotated[Counts | None, Option("How many of each card the shoe holds, for A, 2…9, T.", panel=_CARDS)]
Seen = Annotated[Cards | None, Option('Cards to take out of the shoe, such as "5 5 K".', panel=_CARDS)]
Seed = Annotated[int | None, Option("A number that makes the run repeat. Without it, one is chosen and shown.", int)]
Threads = Annotated[int | None, Option("How many threads to use; all cores by default. It changes no result.", int)]
Cluster = Annotated[str | None, Option("A Dask scheduler's address, or local. It changes no result.")]
Checkpoint = Annotated[
    PathLike | bool | None, Option("Where a long run keeps its progress; by default in this folder.", if_absent=True)
]
Resume = Annotated[bool, Option("Go on with a run that was stopped.")]
Force = Annotated[bool, Option("Replace the output file if it exists.")]
TrainingRounds = Annotated[Number | None, Option("Rounds of training, such as 10M.", flag="-n")]
Seconds = Annotated[float | None, Option("Train for this many seconds, in place of -n.", float)]
