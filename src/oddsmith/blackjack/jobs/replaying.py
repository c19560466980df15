"""`replay`: one round with given cards and actions."""

import re
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass

from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.shoes import Counts, without
from oddsmith.blackjack.tables import ACTIONS, DECLINE
from oddsmith.core.errors import InputError, either, unknown
from oddsmith.core.protocol import CHANCE, NOBODY
from oddsmith.core.rng import choose_seed
from oddsmith.core.storage.files import PathLike
from oddsmith.workbench.loading import GameLike, load_game, require_blackjack
from oddsmith.workbench.results import GameResult, about


@dataclass(kw_only=True)
class Replay(GameResult):
    net: float  # of all seats together
    nets: list[float]  # by seat
    log: list[str]


def replay(
    game: GameLike,
    *,
    cards: Cards,
    actions: str | Iterable[str] = "",
    seats: int = 1,
    deck: PathLike | None = None,
    shoe: Counts | None = None,
    seen: Cards | None = None,
    seed: int | None = None,
) -> Replay:
    """Deal `cards` in order and take `actions` in order. Offers are declined unless they are next."""
    table = require_blackjack(load_game(game, deck, shoe, seen, choose_seed(seed)), "replay").with_seats(seats)
    pile, script = deque(table.shoe.parse(cards)), deque(_parse_actions(actions))
    if table.engine.removal:
        without(table.shoe, pile, table.rules.split_by_rank)
    played = BlackjackRound(table, table.new_states())
    while played.mover != NOBODY:
        if played.mover == CHANCE:
            if not pile:
                where = f" after '{played.log[-1]}'" if played.log else " during the deal."
                raise InputError(f"The cards ran out{where} Add more to --cards.")
            played.resolve(pile.popleft())
            continue
        legal = table.legal_actions(played.state)
        if DECLINE in legal and not (script and script[0] in legal):
            played.act(DECLINE)
        elif script:
            played.act(script.popleft())
        else:
            hand, choices = played.describe(played.state["turn"]), either(ACTIONS[action] for action in legal)
            raise InputError(f"The actions ran out with {hand} to play. Add {choices} to --actions.")
    if script:
        raise InputError(f"The round was over before the action {ACTIONS[script[0]]!r}. Remove it, or check the cards.")
    nets = [table.engine.payoff(played.state, seat) for seat in range(seats)]
    return Replay(**about(table), net=sum(nets), nets=nets, log=played.log)


def _parse_actions(actions: str | Iterable[str] | None) -> list[int]:
    words = re.findall(r"[^\s,;]+", actions) if isinstance(actions, str) else [str(word) for word in actions or ()]
    for word in words:
        if word.lower() not in ACTIONS:
            raise unknown("action", word, ACTIONS)
    return [ACTIONS.index(word.lower()) for word in words]
