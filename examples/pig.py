"""The dice game Pig, as a game of your own: `oddsmith solve examples/pig.py:pig:goal=100`.

Roll as often as you dare, adding the faces. Hold to bank them; a 1 loses them. The first to the goal wins.
"""

from typing import Any, NamedTuple

import oddsmith

GOAL = 30
ROLL, HOLD = range(2)


@oddsmith.compiled
class Pig(NamedTuple):
    goal: int

    def start(self, state: Any) -> None:
        state["scores"][:] = 0
        state["seat"], state["turn"], state["rolling"] = 0, 0, 1  # a turn always opens with a roll

    def mover(self, state: Any) -> int:
        if state["scores"][state["seat"]] + state["turn"] >= self.goal:
            return oddsmith.NOBODY
        return oddsmith.CHANCE if state["rolling"] else state["seat"]

    def legal(self, state: Any) -> int:
        return 1 << ROLL | 1 << HOLD

    def apply(self, state: Any, action: int) -> None:
        state["rolling"] = 1
        if action == HOLD:
            state["scores"][state["seat"]] += state["turn"]
            state["seat"], state["turn"] = 1 - state["seat"], 0

    def outcomes(self, state: Any) -> tuple[tuple[int, float], ...]:
        return (1, 1 / 6), (2, 1 / 6), (3, 1 / 6), (4, 1 / 6), (5, 1 / 6), (6, 1 / 6)

    def resolve(self, state: Any, face: int) -> None:
        if face == 1:
            state["seat"], state["turn"] = 1 - state["seat"], 0
        else:
            state["turn"] += face
            state["rolling"] = 0

    def payoff(self, state: Any, seat: int) -> float:
        return 1.0 if seat == state["seat"] else 0.0

    def observe(self, state: Any) -> tuple[int, int, int]:
        """What a player is shown: its score, the other's, and the points at stake."""
        return int(state["scores"][state["seat"]]), int(state["scores"][1 - state["seat"]]), int(state["turn"])

    def features(self, state: Any, out: Any) -> None:
        out[0], out[1], out[2] = self.observe(state)
        for at in range(3):
            out[at] /= self.goal

    def table_index(self, state: Any) -> int:
        mine, theirs, turn = self.observe(state)
        return (mine * self.goal + theirs) * self.goal + turn


def pig(goal: int = GOAL) -> oddsmith.Game:
    """A function that makes a game takes the game's settings."""
    return oddsmith.Game(
        name=f"Pig to {goal}",
        engine=Pig(goal),
        state=[("scores", "i8", 2), ("seat", "i8"), ("turn", "i8"), ("rolling", "i8")],
        actions=("roll", "hold"),
        seats=2,
        table_size=goal**3,
        features=3,
        contest=True,
        effort=10,
    )
