"""The course's `Game`: the `lab` rules, dealt from a list of cards."""

import random
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from oddsmith.blackjack.decks import Deck, Rank
from oddsmith.blackjack.game import Blackjack, blackjack
from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.players.classroom import ACTION_NAMES, Action, Card, Player, ask, name_of, rank_of, same_value
from oddsmith.blackjack.positions import deal_position
from oddsmith.blackjack.rules import PRESETS
from oddsmith.blackjack.state import DEAL, DEALER_DRAW
from oddsmith.blackjack.tables import ACTIONS, HIT, SPLIT
from oddsmith.core.errors import InputError, either
from oddsmith.core.policies import Uniform
from oddsmith.core.protocol import CHANCE, NOBODY, State
from oddsmith.core.rng import stream
from oddsmith.methods.mcts import SearchSettings, new_search
from oddsmith.methods.search_tree import ROOT

BET = 2
UP_CARD = 1  # places in the deal
HOLE_CARD = 3
_ENGINE_ACTIONS = {action: ACTIONS.index(name) for action, name in ACTION_NAMES.items()}


@lru_cache(maxsize=64)
def _lab_game(ranks: tuple[Rank, ...], finite: bool, hands: int = 2) -> Blackjack:
    ranks = tuple(rank._replace(value=11_000) if rank.is_ace else rank for rank in ranks)
    return blackjack(replace(PRESETS["lab"], decks=1 if finite else None, hands=hands), Deck("classroom", ranks))


class Game:
    """`split_rule` may forbid splitting cards of equal value, as `same_rank` does."""

    def __init__(
        self,
        cards: Sequence[Card],
        player: Player,
        split_rule: Callable[[Card, Card], bool] = same_value,
        verbose: bool = True,
    ) -> None:
        self.cards, self.player, self.split_rule, self.verbose = cards, player, split_rule, verbose

    def round(self) -> float:
        """Bet 2, play a round from a fresh shuffle, and return the money won."""
        self.player.reset()
        return self._play([], BET)

    def continue_round(self, player_cards: Sequence[Card], dealer_cards: Sequence[Card], bet: float) -> float:
        """Finish a round from a shuffle of `cards`, from which the caller has removed those seen."""
        if len(player_cards) < 2 or not dealer_cards:
            raise InputError("continue_round needs two or more player's cards and the dealer's up card.")
        hole = dealer_cards[1] if len(dealer_cards) > 1 else None
        return self._play([player_cards[0], dealer_cards[0], player_cards[1], hole, *player_cards[2:]], bet)

    def _play(self, given: list[Card | None], bet: float) -> float:
        """`given` are dealt first, in the order of the deal. None among them is a card from the pile."""
        pile = list(self.cards)
        kinds = {(card.rank, card.value): card for card in (*pile, *given) if card}
        numbers = {kind: number for number, kind in enumerate(sorted(kinds, key=str))}
        game = _lab_game(tuple(rank_of(kinds[kind]) for kind in numbers), finite=False)  # the pile is kept here
        played = BlackjackRound(game, game.new_states(), self.verbose)
        state = played.state
        up: list[Card] = []
        hands: list[list[Card]] = [[]]
        while played.mover != NOBODY:
            hand = hands[state["turn"]]
            if played.mover == CHANCE:
                card = _next_card(given, pile, state)
                _lay(card, state, hand, up)
                played.resolve(numbers[card.rank, card.value])
            else:
                action = HIT if given else self._ask(hand, game.legal_actions(state), up)
                played.act(action)
                if action == SPLIT:
                    hands.append([hand.pop()])
            for line in played.log:
                print(line)
            played.log.clear()
        won = bet * game.engine.payoff(state, 0)
        return int(won) if won == int(won) else won

    def _ask(self, hand: list[Card], legal: list[int], up: list[Card]) -> int:
        actions = [action for action in Action if _ENGINE_ACTIONS[action] in legal]
        if Action.SPLIT in actions and not self.split_rule(hand[0], hand[1]):
            actions.remove(Action.SPLIT)
        choice = ask(self.player, hand, actions, up)
        if choice not in actions:
            legal_names = either(action.name for action in actions)
            raise InputError(
                f"{self.player.name} kept choosing {name_of(choice)[:60]} on {hand}. Return {legal_names}."
            )
        return _ENGINE_ACTIONS[choice]


def _next_card(given: list[Card | None], pile: list[Card], state: State) -> Card:
    if given and state["phase"] != DEALER_DRAW:
        return given.pop(0) or _draw(pile)
    return _draw(pile)


def _lay(card: Card, state: State, hand: list[Card], up: list[Card]) -> None:
    """Where the player will see it, if it does."""
    in_the_deal = state["dealt"] if state["phase"] == DEAL else None
    if in_the_deal == UP_CARD:
        up.append(card)
    elif in_the_deal != HOLE_CARD and state["phase"] != DEALER_DRAW:
        hand.append(card)


def _draw(pile: list[Card]) -> Card:
    if not pile:
        raise InputError("The deck ran out during a round. Use more cards.")
    at = random.randrange(len(pile))
    pile[at], pile[-1] = pile[-1], pile[at]
    return pile.pop()


class MCTSPlayer(Player):
    """Oddsmith's tree search, with `MCTS_N` simulations for each decision."""

    def get_action(self, cards: list[Card], actions: list[Action], dealer_cards: list[Card]) -> Action:
        copies = Counter(map(rank_of, self.deck)) | Counter(map(rank_of, [*cards, dealer_cards[0]]))
        ranks = sorted(copies)
        hands = 2 if Action.SPLIT in actions else 1
        game = _lab_game(tuple(rank._replace(copies=copies[rank]) for rank in ranks), True, hands)
        rng = stream(random.getrandbits(63))
        hand = [ranks.index(rank_of(card)) for card in cards]
        played = deal_position(game, game.new_states(), hand, ranks.index(rank_of(dealer_cards[0])), rng)
        if played.mover == NOBODY:
            return Action.STAND
        settings = SearchSettings.parse("MCTSPlayer", {"simulations": sys.modules["oddsmith.classroom"].MCTS_N})
        search = new_search(game, settings, Uniform())
        search.choose(game.engine, played.state, rng)
        root = search.tree.edges[ROOT]
        values = np.where(root["visits"] > 0, root["value"], -np.inf)
        return max(actions, key=lambda action: values[_ENGINE_ACTIONS[action]])
