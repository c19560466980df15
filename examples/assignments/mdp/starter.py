"""Blackjack as a Markov decision process. README.md sets the three parts. Each class already plays, but badly."""

import random
from typing import Any

import oddsmith


class QLearner(oddsmith.Player):
    """Part 1: learn from the rounds that you play."""

    learns = True  # so that one instance plays them all

    def __init__(self, rounds: int = 40_000) -> None:
        self.rounds_left = rounds

    def act(self, observation: Any, legal: list[str]) -> str:
        # Your turn: update the value of your last action, if this round had one. Then choose, and sometimes explore.
        # Once you are fixed, always take the best action and change nothing.
        return "stand" if self.fixed else random.choice(legal)

    def settled(self, net: float) -> None:
        # Your turn: `net` is the reward for your last action. A round that began with 21 had none.
        self.rounds_left -= 1
        self.fixed = self.rounds_left <= 0


class Counter(oddsmith.Player):
    """Part 2: play by the odds of the cards that are left."""

    def seated(self, table: Any) -> None:
        self.table = table

    def shuffled(self) -> None:
        self.left = dict(self.table.cards)

    def see(self, card: Any) -> None:
        """Your turn: take the card out of `self.left`."""

    def act(self, observation: Any, legal: list[str]) -> str:
        # Your turn: solve oddsmith.mdp(self.table.rules, shoe=self.left), and look your state up in its policy.
        return "hit" if observation.total < 17 else "stand"


class Bettor(Counter):
    """Part 3: bet by those odds too."""

    def bet(self, limits: Any) -> float:
        # Your turn: return anything from limits.low to limits.high, or 0 to sit the round out.
        return limits.low
