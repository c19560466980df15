"""Tree search on odd decks. README.md sets the task. This agent has no tree yet: it plays on at random."""

import random

from oddsmith.classroom import Action, Card, Game, Player


class Searcher(Player):
    def __init__(self, name: str, deck: list[Card], simulations: int = 300, c: float = 1.5) -> None:
        super().__init__(name, deck)
        self.simulations = simulations
        self.c = c  # for you to use, as UCB1's weight on exploring

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        unseen = list(self.deck)
        for card in cards + dealer_cards:
            unseen.remove(card)
        walker = Walker("walker", unseen)
        game = Game(unseen, walker, verbose=False)

        # Your turn: keep a tree, let the walker descend it, and back each payoff up along the walker's path.
        payoffs: dict[Action, list[float]] = {action: [] for action in actions}
        for number in range(self.simulations):
            first = actions[number % len(actions)]
            walker.first = first
            payoffs[first].append(game.continue_round(cards, dealer_cards, 1))
        tried = [action for action in actions if payoffs[action]]
        return max(tried, key=lambda action: sum(payoffs[action]) / len(payoffs[action]))


class Walker(Player):
    """Plays one simulation."""

    first: Action | None = None

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        action = self.first or random.choice(actions)
        self.first = None
        return action
