"""A solution to the task that README.md sets: Monte Carlo tree search, with UCB1 (Kocsis and Szepesvári, 2006)."""

import math
import random
from dataclasses import dataclass, field

from oddsmith.classroom import Action, Card, Game, Player, get_value

Situation = tuple[float, bool]  # a hand's total, and whether it is soft


@dataclass
class Edge:
    """An action. Chance comes after it, so it has a child for each situation that it has led to."""

    visits: int = 0
    total: float = 0.0
    children: dict[Situation, "Node"] = field(default_factory=dict)

    @property
    def mean(self) -> float:
        return self.total / self.visits


Node = dict[Action, Edge]


class Searcher(Player):
    def __init__(self, name: str, deck: list[Card], simulations: int = 300, c: float = 1.5) -> None:
        super().__init__(name, deck)
        self.simulations = simulations
        self.c = c

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        unseen = list(self.deck)
        for card in cards + dealer_cards:
            unseen.remove(card)
        root = {action: Edge() for action in actions}
        walker = Walker(root, self.c)
        game = Game(unseen, walker, verbose=False)

        for _ in range(self.simulations):
            walker.reset()
            payoff = game.continue_round(cards, dealer_cards, 1)
            for edge in walker.path:  # backpropagation
                edge.visits += 1
                edge.total += payoff
        return max(actions, key=lambda action: (root[action].visits, root[action].total))


class Walker(Player):
    """Plays one simulation: down the tree, one step beyond it, and then by a rule of thumb."""

    def __init__(self, root: Node, c: float) -> None:
        super().__init__("walker", [])
        self.root = root
        self.c = c

    def reset(self) -> None:
        self.path: list[Edge] = []
        self.is_in_tree = True

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        if not self.is_in_tree:
            return rollout(cards, dealer_cards[0])
        node = self.path[-1].children.setdefault(situation_of(cards), {}) if self.path else self.root
        if not node:  # expansion
            node.update({action: Edge() for action in actions})
            self.is_in_tree = False
            action = rollout(cards, dealer_cards[0])
        else:
            action = select(node, [action for action in actions if action in node], self.c)
        self.path.append(node[action])
        return action


def select(node: Node, actions: list[Action], c: float) -> Action:
    """Each action once, and then the one with the highest mean + c √(ln N / n)."""
    untried = [action for action in actions if node[action].visits == 0]
    if untried:
        return random.choice(untried)
    log_visits = math.log(sum(node[action].visits for action in actions))
    return max(actions, key=lambda action: node[action].mean + c * math.sqrt(log_visits / node[action].visits))


def rollout(cards: list[Card], up: Card) -> Action:
    enough = 13 if up.value < 7 else 17
    return Action.HIT if get_value(cards) < enough else Action.STAND


def situation_of(cards: list[Card]) -> Situation:
    total = get_value(cards)
    hard_total = sum(1 if card.rank == "Ace" else card.value for card in cards)
    return total, total > hard_total + 1
