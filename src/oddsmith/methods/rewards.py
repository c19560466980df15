"""What a learner or a search plays for.

A seat's *standing* is a number for how well it is doing, and a reward is the rise in its standing from one of its
decisions to the next. There are three kinds of standing:

- payoff: nothing until the round is over, and then what the seat won.
- margin: its score, less the mean score of the others.
- outlook: the game's own rough guess at its payoff.

The last two pay as each stage ends, so that a decision is not judged by the luck of later stages.
"""

from typing import Literal, NamedTuple, get_args

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import NOBODY, Engine, Game, State

Reward = Literal["payoff", "margin", "outlook"]
REWARDS = get_args(Reward)
PAYOFF, MARGIN, OUTLOOK = range(3)


@compiled
class Rewards(NamedTuple):
    kind: int  # PAYOFF, MARGIN or OUTLOOK
    unit: float  # of the game's score, in which a margin is counted
    contest: bool  # whether payoffs are shares of one win
    win: float  # the standing for winning a contest alone
    tie: float  # and for sharing the win

    def standing(self, engine: Engine, state: State, seat: int, seats: int) -> float:
        """For a branch, `seat` may be the branch's number."""
        if self.kind == OUTLOOK:
            return engine.outlook(state, seat)

        if self.kind == MARGIN:
            others_total = 0.0
            for other in range(seats):
                if other != seat:
                    others_total += engine.score(state, other)
            others_mean = others_total / max(seats - 1, 1)
            return (engine.score(state, seat) - others_mean) / self.unit

        if engine.mover(state) != NOBODY:
            return 0.0
        payoff = engine.branch_payoff(state, seat)
        if not self.contest:
            return payoff
        if payoff == 1:
            return self.win
        return self.tie if payoff > 0 else 0.0

    def episode(self, engine: Engine, state: State) -> int:
        """The whole round, or else the stage. No value is carried back from one episode to the one before."""
        return 0 if self.kind == PAYOFF else engine.stage(state)


def check_reward(reward: Reward | None, game: Game) -> None:
    needs_score = reward in ("margin", "outlook")
    if needs_score and not game.score_unit:
        raise InputError(f"{game.name} keeps no score between stages. Use reward=payoff.")
