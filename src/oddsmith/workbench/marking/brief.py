"""All that an agent's process is told before play."""

from pathlib import Path
from typing import NamedTuple

from oddsmith.core.player import Interface, Table

START_SECONDS = 60  # for Python to start and the submission to be unpacked, which is not the agent's own time
PRINTED_FILE = "printed.txt"
COPY_FOLDER = "submission"


class Allowance(NamedTuple):
    seconds: float
    gigabytes: float


class Brief(NamedTuple):
    """It holds nothing of the deals."""

    table: Table
    actions: tuple[str, ...]
    interface: Interface | None
    game_files: bytes | None  # of a user's game, whose observations may be of its own classes
    wanted: str | None  # the name of the agent's class
    seed: int  # for the agent's own random numbers
    allowance: Allowance
    submission: Path = Path()
    folder: Path = Path()  # to work in
