"""Blackjack for Gymnasium. An episode is one round, and the shoe outlives it."""

from collections import defaultdict
from functools import cached_property

from oddsmith.blackjack.agent_view import encode
from oddsmith.blackjack.decks import Cards
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.kit import load_blackjack
from oddsmith.blackjack.positions import deal_position, parse_position
from oddsmith.blackjack.rulebook.choices import DECLINE, STAND
from oddsmith.blackjack.rulebook.hands import Hand
from oddsmith.blackjack.shoes import Counts
from oddsmith.core.protocol import Array
from oddsmith.core.rng import Stream
from oddsmith.core.rounds import Round
from oddsmith.core.storage.files import PathLike
from oddsmith.core.storage.records import Json
from oddsmith.methods import mdp
from oddsmith.methods.listing.transitions import TERMINAL
from oddsmith.workbench.environments.single import GameEnv
from oddsmith.workbench.specs import GameSpec

Move = tuple[float, int, float, bool]  # probability, next state, reward, and whether the round ends


class BlackjackEnv(GameEnv):
    """Blackjack under any rules as a Gymnasium environment, in which an episode is one round.

    Actions are 0 stand, 1 hit, 2 double, 3 split, 4 surrender, 5 insure, 6 decline, as far as the rules go.

    A Box observation is the total, the up card (an ace is 11), whether the hand is soft, and whether
    each of the actions 2 to 6 is legal. A discrete one is a table index, or one of two numbers after
    them: a round with no decision, and the end.
    """

    game: Blackjack

    def __init__(
        self,
        rules: PathLike = "6D",
        deck: PathLike | None = None,
        shoe: Counts | None = None,
        seen: Cards | None = None,
        observation: str = "box",
        strict: bool = False,
        render_mode: str | None = None,
        deck_seed: int = 0,
    ) -> None:
        kit = load_blackjack(GameSpec.of(rules, deck, shoe, seen), deck_seed, "This environment")
        super().__init__(kit, observation=observation, strict=strict, render_mode=render_mode)
        self._no_decision = self.game.table_size  # as a discrete observation
        self._end = self.game.table_size + 1

    def set_up(self, options: Json, states: Array, luck: Stream) -> Round | None:
        if not {"cards", "up"} & set(options):
            return None
        hand, up = parse_position(self.game, options.get("cards"), options.get("up"))
        return deal_position(self.game, states, hand, up, luck)

    def encode(self, hand: Hand, up: str, legal: int) -> Array:
        return encode(self.game, hand, up, legal)

    @cached_property
    def P(self) -> dict[int, dict[int, list[Move]]]:
        """`P[state][action]` lists (probability, next state, reward, terminated)."""
        reason = mdp.objection(self.game) if self.discrete else "it needs observation='discrete'"
        if reason:
            raise AttributeError(f"This environment has no P: {reason}")
        moves = self._listed_moves()
        actions = range(self.view.actions)
        table = {}
        for state in range(self._end + 1):
            by_action = moves.get(state, {STAND: [(1.0, self._end, 0.0, True)]})
            table[state] = {action: by_action[_or_stand(action, list(by_action))] for action in actions}
        return table

    def _listed_moves(self) -> dict[int, dict[int, list[Move]]]:
        """By state and legal action. The deals that end a round at once are the moves of `_no_decision`."""
        process = mdp.list_mdp(self.game)
        moves: dict[int, dict[int, list[Move]]] = defaultdict(lambda: defaultdict(list))
        settled_by_the_deal = []
        for state, action, chance, following, reward, _ in process.rows.tolist():
            ends = following == TERMINAL
            if state != TERMINAL:
                next_state = self._end if ends else int(process.indices[following])
                moves[int(process.indices[state])][action].append((chance, next_state, reward, ends))
            elif ends:
                settled_by_the_deal.append((chance, reward))
        total = sum(chance for chance, _ in settled_by_the_deal)
        for chance, reward in settled_by_the_deal:
            moves[self._no_decision][STAND].append((chance / total, self._end, reward, True))
        return moves


def _or_stand(action: int, legal: list[int]) -> int:
    if action in legal:
        return action
    return DECLINE if DECLINE in legal else STAND
