"""How much to play at a time. It depends on the game and the players, never on the machine."""

from collections.abc import Sequence

from oddsmith.core.executor import Executor
from oddsmith.core.protocol import Game
from oddsmith.players.entrant import Entrant

INTERPRETED = 300  # how much slower plain Python is


def _effort(game: Game, entrants: Sequence[Entrant], fast: bool) -> float:
    slowest = max(entrant.effort for entrant in entrants)
    return slowest * game.effort * (1 if fast or has_guests(entrants) else INTERPRETED)


def has_guests(entrants: Sequence[Entrant]) -> bool:
    return any(entrant.is_guest for entrant in entrants)


def chunk_size(game: Game, entrants: Sequence[Entrant]) -> int:
    """A fraction of a second's work, and the same number of rounds from each seat."""
    effort = _effort(game, entrants, fast=game.built_in)  # compiling a user's game must change no result
    return game.seats * max(1, int(min(100_000, 1e6 / effort)) // game.seats)


def default_rounds(game: Game, entrants: Sequence[Entrant]) -> int:
    """A few seconds' work, as a round number."""
    return int(float(f"{min(max(2e7 / _effort(game, entrants, game.compiled), 100), 1e6):.1g}"))


def executor_for(game: Game, entrants: Sequence[Entrant], executor: Executor) -> Executor:
    """Plain Python gains nothing from threads, and users' players share the `random` module."""
    return executor if game.compiled and not has_guests(entrants) else executor.one_at_a_time()
