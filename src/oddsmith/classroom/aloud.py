"""A classroom round on the engine, which tells each event as it happens."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from oddsmith.blackjack.decks import Deck, Rank
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.players.classroom import Action, Card, rank_of
from oddsmith.blackjack.positions import in_an_order_to_deal
from oddsmith.blackjack.rulebook.choices import HIT, SPLIT
from oddsmith.blackjack.state import DEAL, DEALER_DRAW
from oddsmith.classroom.hands import ENGINE_ACTIONS, RULES, draw
from oddsmith.core.protocol import CHANCE, NOBODY

Ask = Callable[[list[Card], list[Action], Card], Action]  # of a hand, its actions and the up card


@lru_cache(maxsize=64)
def lab_game(ranks: tuple[Rank, ...], finite: bool, hands: int = 2) -> Blackjack:
    return blackjack(replace(RULES, decks=1 if finite else None, hands=hands), Deck("classroom", ranks))


def play_aloud(cards: list[Card], up: Card, hole: Card, pile: list[Card], bet: float, ask: Ask) -> float:
    """Returns the money won."""
    ranks = sorted({rank_of(card) for card in (*pile, *cards, up, hole)})
    game = lab_game(tuple(ranks), finite=False)  # the pile is kept here
    played = BlackjackRound(game, game.new_states())
    played.bets = [bet]
    state = played.state

    def number_of(card: Card) -> int:
        return ranks.index(rank_of(card))

    first, second, *hits = in_an_order_to_deal(game, list(map(number_of, cards)))
    deal = [first, number_of(up), second, number_of(hole)]
    hands = [cards]
    while played.mover != NOBODY:
        hand = hands[state["turn"]]
        if played.mover != CHANCE:
            actions = [action for action in Action if ENGINE_ACTIONS[action] in game.legal_actions(state)]
            action = HIT if hits else ENGINE_ACTIONS[ask(hand, actions, up)]
            played.act(action)
            if action == SPLIT:
                hands.append([hand.pop()])
        elif state["phase"] == DEAL:
            played.resolve(deal.pop(0))
        elif state["phase"] == DEALER_DRAW:
            played.resolve(number_of(draw(pile)))
        elif hits:
            played.resolve(hits.pop(0))
        else:
            hand.append(draw(pile))
            played.resolve(number_of(hand[-1]))
        for line in played.log:
            print(line)
        played.log.clear()
    return bet * game.verbs.payoff(state, 0)
