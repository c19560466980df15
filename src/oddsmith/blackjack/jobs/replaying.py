"""`replay`: one round with given cards and actions."""

from collections import deque

from oddsmith.blackjack.kit import load_blackjack
from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.results import Replay
from oddsmith.blackjack.shoes import without
from oddsmith.blackjack.specs import ReplaySpec
from oddsmith.blackjack.tables import ACTIONS, DECLINE
from oddsmith.core.errors import InputError, either, unknown
from oddsmith.core.protocol import CHANCE, NOBODY
from oddsmith.core.rng import choose_seed
from oddsmith.workbench.specs import GameSpec


def replay(game: GameSpec, given: ReplaySpec, seed: int | None) -> Replay:
    kit = load_blackjack(game, choose_seed(seed), "replay").with_seats(given.seats)
    blackjack = kit.game
    cards = deque(blackjack.shoe.parse(given.cards))
    actions = deque(map(_action_named, given.actions))
    if blackjack.engine.removal:
        without(blackjack.shoe, cards, blackjack.rules.split_by_rank)  # refuses cards that the shoe lacks
    played = BlackjackRound(blackjack, blackjack.new_states())
    while played.mover != NOBODY:
        if played.mover == CHANCE:
            played.resolve(_next_card(played, cards))
        else:
            played.act(_next_action(played, actions))
    if actions:
        left_over = ACTIONS[actions[0]]
        raise InputError(f"The round was over before the action {left_over!r}. Remove it, or check the cards.")
    nets = [blackjack.engine.payoff(played.state, seat) for seat in range(given.seats)]
    return Replay(**kit.about(), net=sum(nets), nets=nets, log=played.log)


def _next_card(played: BlackjackRound, cards: deque[int]) -> int:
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
    if word.lower() not in ACTIONS:
        raise unknown("action", word, ACTIONS)
    return ACTIONS.index(word.lower())
