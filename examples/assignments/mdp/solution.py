"""A solution to the three parts that README.md sets."""

import random
from collections import defaultdict
from typing import Any

import oddsmith


def state_of(observation: Any) -> str:
    """As `oddsmith.mdp` names it."""
    kind = "soft" if observation.soft else "hard"
    return f"{kind} {observation.total} v {observation.up.label}: stand/hit"


class QLearner(oddsmith.Player):
    """Part 1. Q-learning (Sutton and Barto, section 6.5), with no discount and a step that shrinks with the visits."""

    learns = True

    def __init__(self, rounds: int = 40_000, epsilon: float = 0.5) -> None:
        self.rounds_left = rounds
        self.epsilon = epsilon
        self.Q: dict[tuple[str, str], float] = defaultdict(float)
        self.visits: dict[tuple[str, str], int] = defaultdict(int)
        self.last: tuple[str, str] | None = None  # the state and the action that wait for their update

    def act(self, observation: Any, legal: list[str]) -> str:
        state = state_of(observation)
        best = max(legal, key=lambda action: self.Q[state, action])
        if self.fixed:
            return best
        self.update(target=self.Q[state, best])
        action = random.choice(legal) if random.random() < self.epsilon else best
        self.last = (state, action)
        return action

    def settled(self, net: float) -> None:
        self.update(target=net)
        self.last = None
        self.rounds_left -= 1
        self.fixed = self.rounds_left <= 0

    def update(self, target: float) -> None:
        if self.last is not None:
            self.visits[self.last] += 1
            step = 1 / self.visits[self.last]
            self.Q[self.last] += step * (target - self.Q[self.last])


class Counter(oddsmith.Player):
    """Part 2. The state stays small, and the cards that are left go into the transition probabilities."""

    def __init__(self, margin: float = 0.1) -> None:
        """Solving takes time, so it does that again only where a full shoe's two actions are within `margin`."""
        self.margin = margin

    def seated(self, table: Any) -> None:
        self.table = table
        process = oddsmith.mdp(table.rules, shoe=table.cards)
        self.usual = process.value_iteration()
        self.close_calls = set()
        for state in process.states:
            hit, stand = (action_value(process, self.usual.values, state, action) for action in ("hit", "stand"))
            if abs(hit - stand) < self.margin:
                self.close_calls.add(state)

    def shuffled(self) -> None:
        self.left = dict(self.table.cards)

    def see(self, card: Any) -> None:
        self.left[card] -= 1

    def act(self, observation: Any, legal: list[str]) -> str:
        state = state_of(observation)
        plan = self.solve(self.left) if state in self.close_calls else self.usual
        return plan.policy[state]

    def solve(self, shoe: dict[Any, int]) -> Any:
        return oddsmith.mdp(self.table.rules, shoe=shoe).value_iteration()


def action_value(process: Any, values: dict[str, float], state: str, action: str) -> float:
    """q(s, a) = Σ p(s', r | s, a) [r + v(s')]"""
    total = 0.0
    for step in process.transitions(state, action):
        value_after = 0.0 if step.next is None else values[step.next]
        total += step.probability * (step.reward + value_after)
    return total


class Bettor(Counter):
    """Part 3. The value of a round is nearly linear in the shares of the cards, so one slope for each rank will do."""

    def seated(self, table: Any) -> None:
        super().seated(table)
        size = sum(table.cards.values())
        self.slopes = {}
        for card, count in table.cards.items():
            with_one_more = self.solve(table.cards | {card: count + 1})
            self.slopes[card] = (with_one_more.ev - self.usual.ev) * (size + 1)

    def bet(self, limits: Any) -> float:
        return limits.high if self.edge() > 0 else 0

    def edge(self) -> float:
        size = sum(self.left.values())
        return self.usual.ev + sum(self.slopes[card] * count / size for card, count in self.left.items())
