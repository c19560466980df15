"""How much to play at a time. It depends on the game and the players, never on the machine."""

from collections.abc import Sequence

from oddsmith.core.bot import Bot
from oddsmith.core.executor import Executor
from oddsmith.core.protocol import Game

INTERPRETED = 300  # how much slower plain Python is


def _effort(game: Game, bots: Sequence[Bot], fast: bool) -> float:
    slowest = max(bot.effort for bot in bots)
    return slowest * game.effort * (1 if fast or any_user_player(bots) else INTERPRETED)


def any_user_player(bots: Sequence[Bot]) -> bool:
    return any(bot.is_users for bot in bots)


def chunk_size(game: Game, bots: Sequence[Bot]) -> int:
    """A fraction of a second's work, and the same number of rounds from each seat."""
    effort = _effort(game, bots, fast=game.built_in)  # compiling a user's game must change no result
    return game.seats * max(1, int(min(100_000, 1e6 / effort)) // game.seats)


def default_rounds(game: Game, bots: Sequence[Bot]) -> int:
    """A few seconds' work, as a round number."""
    return int(float(f"{min(max(2e7 / _effort(game, bots, game.compiled), 100), 1e6):.1g}"))


def executor_for(game: Game, bots: Sequence[Bot], executor: Executor) -> Executor:
    """Plain Python gains nothing from threads, and users' players share the `random` module."""
    return executor if game.compiled and not any_user_player(bots) else executor.one_at_a_time()
