"""All that the store holds, as the page lists it."""

from pydantic import BaseModel, Field

from oddsmith.web.jobs import Jobs, ListedRun
from oddsmith.web.store import database
from oddsmith.web.store.games import GameStore, ListedGame
from oddsmith.web.store.sittings import ListedSitting, SittingStore


class Library(BaseModel):
    """All that is kept in the data folder."""

    games: list[ListedGame] = Field(description="The games, with the last that was played first.")
    runs: list[ListedRun] = Field(description="The training and counting runs, the newest first.")
    sittings: list[ListedSitting] = Field(description="The practice records, the newest first.")
    bytes_used: int = Field(description="How many bytes all of this takes up.")
    max_bytes: int = Field(description="The size in bytes at which nothing new is begun.")


def library(store: database.Database, jobs: Jobs) -> Library:
    return Library(
        games=GameStore(store).listed(),
        runs=jobs.listed(),
        sittings=SittingStore(store).listed(),
        bytes_used=store.bytes_used(),
        max_bytes=database.MAX_BYTES,
    )
