"""A player's score in any game: graded by the solver in blackjack, and played against `random` elsewhere."""

from oddsmith.blackjack.game import Blackjack
from oddsmith.core.bot import Bot
from oddsmith.core.executor import Executor
from oddsmith.core.protocol import Game
from oddsmith.workbench.jobs.grading import Grade, grade_bot
from oddsmith.workbench.jobs.simulating import SeatResult, against_random
from oddsmith.workbench.sampling.budgets import default_rounds


def score(game: Game, bot: Bot, seed: int, executor: Executor, share: float = 1) -> Grade | SeatResult:
    """`share` scales the usual number of rounds. The bot is made for `learning_game(game)`."""
    n = max(int(default_rounds(game, [bot]) * share), 100)
    if isinstance(game, Blackjack):
        return grade_bot(game, bot, n, seed, executor)
    return against_random(game, bot, n, seed, executor)
