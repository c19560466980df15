"""All that the store holds, as the page lists it."""

from pydantic import BaseModel

from oddsmith.web.jobs import Jobs, ListedRun
from oddsmith.web.store import database
from oddsmith.web.store.games import GameStore, ListedGame
from oddsmith.web.store.sittings import ListedSitting, SittingStore


class Library(BaseModel):
    games: list[ListedGame]
    runs: list[ListedRun]
    sittings: list[ListedSitting]
    bytes_used: int
    max_bytes: int


def library(store: database.Database, jobs: Jobs) -> Library:
    return Library(
        games=GameStore(store).listed(),
        runs=jobs.listed(),
        sittings=SittingStore(store).listed(),
        bytes_used=store.bytes_used(),
        max_bytes=database.MAX_BYTES,
    )
