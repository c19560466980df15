"""Blackjack for Gymnasium. An episode is one round, and the shoe outlives it."""

from collections import defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import Any, cast

import gymnasium
import numpy as np
from gymnasium import spaces

from oddsmith.blackjack.decks import POINT, Cards
from oddsmith.blackjack.kit import BlackjackKit, load_blackjack
from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.positions import deal_position, parse_position
from oddsmith.blackjack.shoes import Counts
from oddsmith.blackjack.tables import ACTIONS, DECLINE, DOUBLE, INSURE, SPLIT, STAND, SURRENDER, Hand
from oddsmith.core.bot import Bot
from oddsmith.core.errors import InputError, either, unknown
from oddsmith.core.masks import actions_in
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import CHANCE, NOBODY, Array
from oddsmith.core.storage.files import PathLike
from oddsmith.core.storage.records import Json
from oddsmith.methods import mdp
from oddsmith.methods.listing.transitions import TERMINAL
from oddsmith.workbench.results.scores import Grade
from oddsmith.workbench.scoring import grade_bot
from oddsmith.workbench.specs import GameSpec

Seen = Array | int
Action = int | np.integer
Move = tuple[float, int, float, bool]  # probability, next state, reward, and whether the round ends
_FLAGS = (DOUBLE, SPLIT, SURRENDER, INSURE, DECLINE)


class BlackjackEnv(gymnasium.Env[Seen, Action]):
    """Actions are 0 stand, 1 hit, 2 double, 3 split, 4 surrender, 5 insure, 6 decline, as far as the rules go.

    A Box observation is the total, the up card (an ace is 11), whether the hand is soft, and whether
    each of the actions 2 to 6 is legal. A discrete one is a table index, or one of two numbers after
    them: a round with no decision, and the end.
    """

    metadata = {"render_modes": ["ansi", "human"], "render_fps": 1}  # noqa: RUF012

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
        if observation not in ("box", "discrete"):
            raise unknown("observation", observation, ("box", "discrete"))
        self.game = load_blackjack(GameSpec.of(rules, deck, shoe, seen), deck_seed, "This environment").game
        self.strict = strict
        self.render_mode = render_mode
        self.discrete = observation == "discrete"
        self._actions = max(2, int(self.game.tables.legal.max()).bit_length())
        self.action_space = spaces.Discrete(self._actions)
        highest = np.array([22, 21, 1, *[1] * len(_FLAGS)], np.float32)
        space = spaces.Discrete(self.game.table_size + 2) if self.discrete else spaces.Box(0, highest)
        self.observation_space = cast(spaces.Space[Seen], space)
        self._up_values = {rank.label: rank.value / POINT for rank in self.game.shoe.ranks}
        self._states = self.game.new_states()
        self._ended = True
        self._no_decision = self.game.table_size  # as a discrete observation
        self._end = self.game.table_size + 1

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[Seen, Json]:
        super().reset(seed=seed)
        if seed is not None:
            self._states = self.game.new_states()
        self._rng = self.np_random.integers(0, 2**64, 1, np.uint64)
        self._ended = False
        if options and {"cards", "up"} & set(options):
            hand, up = parse_position(self.game, options.get("cards"), options.get("up"))
            self._round = deal_position(self.game, self._states, hand, up, self._rng)
        else:
            self._round = BlackjackRound(self.game, self._states, self.render_mode is not None)
        self._shown = 0
        return self._look({})

    def step(self, action: Action) -> tuple[Seen, float, bool, bool, Json]:
        if self._ended:
            raise gymnasium.error.ResetNeeded("The round is over. Call reset() to deal another.")
        legal = actions_in(self._legal())
        illegal = int(action) not in legal
        if illegal and self.strict:
            raise InputError(f"Action {action} is illegal. Choose {either(f'{a} ({ACTIONS[a]})' for a in legal)}.")
        if self._round.mover != NOBODY:
            self._round.act(_or_stand(int(action), legal))
            self._deal()
        self._ended = self._round.mover == NOBODY
        observation, info = self._look({"illegal": illegal})
        reward = self.game.engine.payoff(self._round.state, 0) if self._ended else 0.0
        return observation, reward, self._ended, False, info

    def action_masks(self) -> Array:
        return (self._legal() >> np.arange(self._actions) & 1).astype(np.int8)

    def render(self) -> Any:
        return "\n".join(self._round.log) if self.render_mode == "ansi" else None

    @cached_property
    def P(self) -> dict[int, dict[int, list[Move]]]:
        """`P[state][action]` lists (probability, next state, reward, terminated)."""
        reason = mdp.objection(self.game) if self.discrete else "it needs observation='discrete'"
        if reason:
            raise AttributeError(f"This environment has no P: {reason}")
        moves = self._listed_moves()
        table = {}
        for state in range(self._end + 1):
            by_action = moves.get(state, {STAND: [(1.0, self._end, 0.0, True)]})
            table[state] = {action: by_action[_or_stand(action, list(by_action))] for action in range(self._actions)}
        return table

    def encode(self, hand: Hand, up: str, legal: int) -> Array:
        total = 22 if hand.total > 21 * POINT else max(hand.total, 0) / POINT
        return np.array([total, self._up_values[up], hand.soft, *(legal >> flag & 1 for flag in _FLAGS)], np.float32)

    def _legal(self) -> int:
        return 1 << STAND if self._round.mover == NOBODY else self.game.engine.legal(self._round.state)

    def _deal(self) -> None:
        while self._round.mover == CHANCE:
            self._round.resolve(self.game.engine.sample(self._round.state, self._rng))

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

    def _look(self, info: Json) -> tuple[Seen, Json]:
        self._deal()
        if self.render_mode == "human":
            print("\n".join(self._round.log[self._shown :]))
            self._shown = len(self._round.log)
        return self._observation(), info | {"action_mask": self.action_masks()}

    def _observation(self) -> Seen:
        state = self._round.state
        over = self._round.mover == NOBODY
        if not self.discrete:
            hand = self.game.tables.hands[state["hand"][0 if over else state["turn"]]]
            return self.encode(hand, self._round.dealer[0].label, self._legal())
        if over:
            return self._end if self._ended else self._no_decision
        return int(self.game.engine.table_index(state))


def _or_stand(action: int, legal: list[int]) -> int:
    if action in legal:
        return action
    return DECLINE if DECLINE in legal else STAND


def grade_policy(env: gymnasium.Env[Seen, Action], policy: Callable[[Any], Action]) -> Grade:
    """The exact worth of `policy(observation) -> action`, which is asked once about each situation."""
    own = env.unwrapped
    if not isinstance(own, BlackjackEnv):
        raise InputError("Only oddsmith/Blackjack-v0 can be graded exactly. Give that environment.")
    game = own.game
    hands = {hand.row: hand for hand in game.tables.hands}
    hands |= {f"pair {hand.pair}": hand for hand in game.tables.hands if hand.cards == 2}
    actions = []
    for situation in game.off_the_top.tables.situations:
        row, legal = situation
        first = game.tables.situations.index(situation) * len(game.labels)
        for column, up in enumerate(game.labels):
            seen = first + column if own.discrete else own.encode(hands[row], up, legal)
            actions.append(_or_stand(int(policy(seen)), actions_in(legal)))
    return grade_bot(BlackjackKit(game), Bot.of("policy", Lookup(np.array(actions, np.int64))))
