"""How much to play at a time. It depends on the game and the players, never on the machine."""

from collections.abc import Sequence

from oddsmith.core.bot import Bot
from oddsmith.core.executor import Executor
from oddsmith.core.judge import Judge
from oddsmith.core.protocol import Game

INTERPRETED = 300  # how much slower plain Python is
CHUNK_EFFORT = 1e6  # a fraction of a second's work
MOST_IN_A_CHUNK = 100_000
DEFAULT_EFFORT = 2e7  # a few seconds' work
FEWEST_BY_DEFAULT = 100
MOST_BY_DEFAULT = 1e6


def any_user_player(bots: Sequence[Bot]) -> bool:
    return any(bot.is_users for bot in bots)


def chunk_size(game: Game, bots: Sequence[Bot]) -> int:
    """The same number of rounds from each seat."""
    effort = _effort_of_a_round(game, bots, fast=game.built_in)  # compiling a user's game must change no result
    rounds = int(min(MOST_IN_A_CHUNK, CHUNK_EFFORT / effort))
    return game.seats * max(1, rounds // game.seats)


def default_rounds(game: Game, bots: Sequence[Bot], judge: Judge | None = None) -> int:
    """With a judge, for grading by decision."""
    fast = game.compiled and (judge is None or judge.compiled)
    rounds = DEFAULT_EFFORT / _effort_of_a_round(game, bots, fast)
    rounds = min(max(rounds, FEWEST_BY_DEFAULT), MOST_BY_DEFAULT)
    return int(float(f"{rounds:.1g}"))  # a round number


def executor_for(game: Game, bots: Sequence[Bot], executor: Executor) -> Executor:
    """Plain Python gains nothing from threads, and users' players share the `random` module."""
    if game.compiled and not any_user_player(bots):
        return executor
    return executor.one_at_a_time()


def _effort_of_a_round(game: Game, bots: Sequence[Bot], fast: bool) -> float:
    effort = max(bot.effort for bot in bots) * game.effort
    if fast or any_user_player(bots):  # a user's player's effort allows for plain Python already
        return effort
    return effort * INTERPRETED
