"""A player's score in any game: graded by the solver in blackjack, and played against `random` elsewhere."""

from oddsmith.core.executor import Executor
from oddsmith.core.protocol import Game
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.players.entrant import Entrant
from oddsmith.workbench.grading import Grade, grade_entrant
from oddsmith.workbench.sampling.budgets import default_rounds
from oddsmith.workbench.simulating import SeatResult, against_random


def score(game: Game, entrant: Entrant, seed: int, executor: Executor, share: float = 1) -> Grade | SeatResult:
    """`share` scales the usual number of rounds. The entrant is made for `learning_game(game)`."""
    n = max(int(default_rounds(game, [entrant]) * share), 100)
    if isinstance(game, Blackjack):
        return grade_entrant(game, entrant, n, seed, executor)
    return against_random(game, entrant, n, seed, executor)
