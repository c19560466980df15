"""Pig for one: reach the goal within so many turns. The state is the score, the turn's total and the turns left."""

from typing import NamedTuple

import oddsmith
from oddsmith.core.protocol import State

ROLL, HOLD = range(2)
DIE = tuple((face, 1 / 6) for face in range(1, 7))


@oddsmith.compiled
class SoloPig(NamedTuple):
    goal: int
    turns: int

    def start(self, state: State) -> None:
        state["score"] = 0
        state["total"] = 0
        state["left"] = self.turns
        state["rolling"] = 0

    def mover(self, state: State) -> int:
        if state["left"] == 0 or state["score"] + state["total"] >= self.goal:
            return oddsmith.NOBODY
        return oddsmith.CHANCE if state["rolling"] else 0

    def legal(self, state: State) -> int:
        return 1 << ROLL | 1 << HOLD

    def apply(self, state: State, action: int) -> None:
        if action == ROLL:
            state["rolling"] = 1
        else:
            state["score"] += state["total"]
            state["total"] = 0
            state["left"] -= 1

    def outcomes(self, state: State) -> tuple[tuple[int, float], ...]:
        return DIE

    def resolve(self, state: State, face: int) -> None:
        state["rolling"] = 0
        if face == 1:
            state["total"] = 0
            state["left"] -= 1
        else:
            state["total"] += face

    def payoff(self, state: State, seat: int) -> float:
        return 1.0 if state["score"] + state["total"] >= self.goal else 0.0

    def table_index(self, state: State) -> int:
        return ((state["left"] - 1) * self.goal + state["score"]) * self.goal + state["total"]


def solo_pig(goal: int = 100, turns: int = 100) -> oddsmith.Game:
    return oddsmith.Game(
        name=f"Pig to {goal} in {turns} turns",
        engine=SoloPig(goal, turns),
        state=[("score", "i4"), ("total", "i4"), ("left", "i4"), ("rolling", "i4")],
        actions=("roll", "hold"),
        table_size=turns * goal * goal,
        max_decisions=turns * goal,
    )
