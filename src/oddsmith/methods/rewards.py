"""What a learner or a search plays for. A reward is the rise in a seat's standing between two of its decisions."""

from typing import Any, Literal, NamedTuple, get_args

from oddsmith.core.compiling.kernels import compiled
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import NOBODY, Game, State

Reward = Literal["payoff", "margin", "outlook"]
REWARDS = get_args(Reward)
PAYOFF, MARGIN, OUTLOOK = range(3)


@compiled
class Rewards(NamedTuple):
    kind: int
    unit: float  # of the game's score
    contest: bool
    win: float
    tie: float

    def standing(self, engine: Any, state: State, seat: int, seats: int) -> float:
        """For a branch, `seat` may be the branch's number."""
        over = engine.mover(state) == NOBODY
        if self.kind == OUTLOOK:
            return engine.outlook(state, seat)
        if self.kind == MARGIN:
            total = 0.0
            for other in range(seats):
                total += engine.score(state, other) * (other != seat)
            return (engine.score(state, seat) - total / max(seats - 1, 1)) / self.unit
        payoff = engine.branch_payoff(state, seat) if over else 0.0
        return (self.win if payoff == 1 else self.tie * (payoff > 0)) if self.contest else payoff

    def episode(self, engine: Any, state: State) -> int:
        """No value is carried from one to the next."""
        return 0 if self.kind == PAYOFF else engine.stage(state)


def check_reward(reward: Reward | None, game: Game) -> None:
    if reward not in (None, "payoff") and not game.score_unit:
        raise InputError(f"{game.name} keeps no score between stages. Use reward=payoff.")
