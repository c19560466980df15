"""Games and uploads as requests give them, and the lock on costly work."""

import base64
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import HTTPException, Path

from oddsmith import games
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.storage.files import decode
from oddsmith.core.storage.records import Json
from oddsmith.core.storage.sheets import Sheet, parse_sheets
from oddsmith.web.messages import about_field
from oddsmith.web.models import GameIn, Upload
from oddsmith.web.view import views
from oddsmith.workbench.kit import Kit
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.specs import GameSpec

JobId = Annotated[str, Path(description="The id that the run was given when it was started.")]

PATIENCE = 30
_costly = threading.BoundedSemaphore(2)


def sheets_of(upload: Upload) -> list[Sheet]:
    return parse_sheets(_bytes_of(upload), upload.name)


def text_of(upload: Upload) -> str:
    return decode(_bytes_of(upload), upload.name)


def _bytes_of(upload: Upload) -> bytes:
    try:
        return base64.b64decode(upload.content, validate=True)
    except ValueError:
        raise InputError(f"The content of {quoted(upload.name)} is not base64. Encode it.") from None


def kit_of(given: GameIn) -> Kit:
    """Whatever is random in a game's set-up is always that of seed 0, since its name would show the seed."""
    view = views()[games.named_by(given.game).name]
    with about_field("deck_file"):
        deck = view.deck_of(given)
    with about_field("game"):
        return load_kit(GameSpec.of(given.game, deck), seed=0)


def as_recorded(given: GameIn) -> Json:
    """The request, with its deck named even if it was left to the game."""
    view = views()[games.named_by(given.game).name]
    return given.model_dump() | {"deck": given.deck or view.usual_deck(given.game)}


def game_of(given: GameIn) -> GameSpec:
    """For a job, which would else set the game up from its own seed."""
    return GameSpec(kit_of(given))


@contextmanager
def costly() -> Iterator[None]:
    """So that solving leaves a core for moves."""
    if not _costly.acquire(timeout=PATIENCE):
        raise HTTPException(429, "The server is busy solving. Try again in a moment.")
    try:
        yield
    finally:
        _costly.release()
