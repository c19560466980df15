"""`replay`: one round with given cards and actions."""

from collections import defaultdict, deque
from typing import NamedTuple

from oddsmith.blackjack.kit import load_blackjack
from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.results import Replay
from oddsmith.blackjack.rulebook.choices import ACTIONS, DECLINE, SPLIT
from oddsmith.blackjack.rulebook.hands import MIXED, SPADES, SUITED
from oddsmith.blackjack.shoes import without
from oddsmith.blackjack.specs import ReplaySpec
from oddsmith.blackjack.state import SUITING
from oddsmith.core import progress
from oddsmith.core.errors import InputError, either, unknown
from oddsmith.core.protocol import CHANCE, NOBODY
from oddsmith.core.rng import choose_seed
from oddsmith.workbench.specs import GameSpec

_OTHER_NAMES = {"rescue": "surrender", "redouble": "double"}


class _Card(NamedTuple):
    rank: int
    suit: str  # empty if none was typed


def replay(game: GameSpec, given: ReplaySpec, seed: int | None) -> Replay:
    kit = load_blackjack(game, choose_seed(seed), "replay").with_seats(given.seats)
    blackjack = kit.game
    shoe = blackjack.shoe
    cards = deque(_Card(shoe.find(typed), shoe.suit_of(typed)) for typed in shoe.each_card(given.cards))
    actions = deque(map(_action_named, given.actions))
    if blackjack.engine.removal:
        without(shoe, [card.rank for card in cards], blackjack.rules.split_by_rank)  # refuses cards that it lacks
    played = BlackjackRound(blackjack, blackjack.new_states())
    suits: dict[int, list[str]] = defaultdict(list)  # of each branch's cards
    while played.mover != NOBODY:
        turn = int(played.state["turn"])
        if played.mover != CHANCE:
            action = _next_action(played, actions)
            played.act(action)
            if action == SPLIT:
                suits[len(played.hands) - 1].append(suits[turn].pop())
        elif played.state["phase"] == SUITING:
            played.resolve(_suiting(played, suits[turn]))
        else:
            card = _next_card(played, cards)
            played.resolve(card.rank)
            for branch, hand in enumerate(played.hands):
                if len(suits[branch]) < len(hand):
                    suits[branch].append(card.suit)
    if actions:
        left_over = ACTIONS[actions[0]]
        raise InputError(f"The round was over before the action {left_over!r}. Remove it, or check the cards.")
    nets = [blackjack.engine.payoff(played.state, seat) for seat in range(given.seats)]
    return Replay(**kit.about(), net=sum(nets), nets=nets, log=played.log)


def _suiting(played: BlackjackRound, suits: list[str]) -> int:
    known = set(suits) - {""}
    if len(known) > 1:
        return MIXED
    if "" in suits:
        progress.note("The bonus goes by suits, and these are taken to be mixed. Give them like 6s 7s 8s.")
        return MIXED
    suiting = SPADES if known == {"s"} else SUITED
    if suiting not in dict(played.game.outcomes(played.state)):
        raise InputError("So few decks do not hold three sevens of one suit. Check the cards, or use more decks.")
    return suiting


def _next_card(played: BlackjackRound, cards: deque[_Card]) -> _Card:
    if not cards:
        where = f" after '{played.log[-1]}'" if played.log else " during the deal."
        raise InputError(f"The cards ran out{where} Add more to --cards.")
    return cards.popleft()


def _next_action(played: BlackjackRound, actions: deque[int]) -> int:
    legal = played.game.legal_actions(played.state)
    answers_the_offer = actions and actions[0] in legal
    if DECLINE in legal and not answers_the_offer:
        return DECLINE
    if not actions:
        hand = played.describe(played.state["turn"])
        choices = either(ACTIONS[action] for action in legal)
        raise InputError(f"The actions ran out with {hand} to play. Add {choices} to --actions.")
    return actions.popleft()


def _action_named(word: str) -> int:
    name = _OTHER_NAMES.get(word.lower(), word.lower())
    if name not in ACTIONS:
        raise unknown("action", word, ACTIONS)
    return ACTIONS.index(name)
