"""Games and uploads as requests give them, and the lock on costly work."""

import base64
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import HTTPException

from oddsmith.blackjack.deck_sources import parse_deck
from oddsmith.core.errors import InputError, quoted
from oddsmith.core.protocol import Game
from oddsmith.core.storage.files import decode
from oddsmith.core.storage.sheets import Sheet, parse_sheets
from oddsmith.web.models import GameIn, Upload
from oddsmith.workbench.loading import load_game, names_lasvegas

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


def game_of(given: GameIn) -> Game:
    """The `random` deck is always that of seed 0, since its name shows the seed."""
    if names_lasvegas(given.game):
        return load_game(given.game)
    if given.deck_file is None:
        return load_game(given.game, given.deck)
    return load_game(given.game, parse_deck(sheets_of(given.deck_file), given.deck_file.name))


@contextmanager
def costly() -> Iterator[None]:
    """So that solving leaves a core for moves."""
    if not _costly.acquire(timeout=PATIENCE):
        raise HTTPException(429, "The server is busy solving. Try again in a moment.")
    try:
        yield
    finally:
        _costly.release()
