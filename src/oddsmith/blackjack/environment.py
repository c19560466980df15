"""Blackjack for Gymnasium. An episode is one round, and the shoe outlives it."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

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
from oddsmith.methods import mdp
from oddsmith.workbench.results.scores import Grade
from oddsmith.workbench.scoring import grade_bot
from oddsmith.workbench.specs import GameSpec

_FLAGS = (DOUBLE, SPLIT, SURRENDER, INSURE, DECLINE)


class BlackjackEnv(gymnasium.Env[Any, Any]):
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
        self.strict, self.render_mode, self.discrete = strict, render_mode, observation == "discrete"
        self._actions = max(2, int(self.game.tables.legal.max()).bit_length())
        self.action_space = spaces.Discrete(self._actions)
        highest = np.array([22, 21, 1, *[1] * len(_FLAGS)], np.float32)
        self.observation_space = spaces.Discrete(self.game.table_size + 2) if self.discrete else spaces.Box(0, highest)
        self._up_values = {rank.label: rank.value / POINT for rank in self.game.shoe.ranks}
        self._states, self._ended = self.game.new_states(), True

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        if seed is not None:
            self._states = self.game.new_states()
        self._rng, self._ended = self.np_random.integers(0, 2**64, 1, np.uint64), False
        if options and {"cards", "up"} & set(options):
            hand, up = parse_position(self.game, options.get("cards"), options.get("up"))
            self._round = deal_position(self.game, self._states, hand, up, self._rng)
        else:
            self._round = BlackjackRound(self.game, self._states, self.render_mode is not None)
        self._shown = 0
        return self._look({})

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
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
    def P(self) -> dict[int, dict[int, list[tuple[float, int, float, bool]]]]:
        """`P[state][action]` lists (probability, next state, reward, terminated)."""
        if reason := "it needs observation='discrete'" if not self.discrete else mdp.objection(self.game):
            raise AttributeError(f"This environment has no P: {reason}")
        process, forced, end = mdp.list_mdp(self.game), self.game.table_size, self.game.table_size + 1
        indices = np.append(process.indices, end)
        moves: dict[int, dict[int, list[Any]]] = {}
        for state, action, p, following, reward, _ in process.rows.tolist():
            if state != mdp.OVER or following == mdp.OVER:
                at = moves.setdefault(forced if state == mdp.OVER else int(indices[state]), {})
                at.setdefault(max(action, STAND), []).append(
                    (p, int(indices[following]), reward, following == mdp.OVER)
                )
        if forced in moves:
            total = sum(move[0] for move in moves[forced][STAND])
            moves[forced][STAND] = [(p / total, *rest) for p, *rest in moves[forced][STAND]]
        known = [moves.get(state, {STAND: [(1.0, end, 0.0, True)]}) for state in range(end + 1)]
        return {s: {a: at[_or_stand(a, list(at))] for a in range(self._actions)} for s, at in enumerate(known)}

    def encode(self, hand: Hand, up: str, legal: int) -> Array:
        total = min(max(hand.total, 0) / POINT, 21) + (hand.total > 21 * POINT)
        return np.array([total, self._up_values[up], hand.soft, *(legal >> flag & 1 for flag in _FLAGS)], np.float32)

    def _legal(self) -> int:
        return 1 << STAND if self._round.mover == NOBODY else self.game.engine.legal(self._round.state)

    def _deal(self) -> None:
        while self._round.mover == CHANCE:
            self._round.resolve(self.game.engine.sample(self._round.state, self._rng))

    def _look(self, info: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
        self._deal()
        state, over = self._round.state, self._round.mover == NOBODY
        if self.render_mode == "human":
            print("\n".join(self._round.log[self._shown :]))
            self._shown = len(self._round.log)
        if self.discrete:
            seen: Any = self.game.table_size + self._ended if over else int(self.game.engine.table_index(state))
        else:
            hand = self.game.tables.hands[state["hand"][0 if over else state["turn"]]]
            seen = self.encode(hand, self._round.dealer[0].label, self._legal())
        return seen, info | {"action_mask": self.action_masks()}


def _or_stand(action: int, legal: list[int]) -> int:
    return action if action in legal else DECLINE if DECLINE in legal else STAND


def grade_policy(env: gymnasium.Env[Any, Any], policy: Callable[[Any], Any]) -> Grade:
    """The exact worth of `policy(observation) -> action`, which is asked once about each situation."""
    own = env.unwrapped
    if not isinstance(own, BlackjackEnv):
        raise InputError("Only oddsmith/Blackjack-v0 can be graded exactly. Give that environment.")
    game, top = own.game, own.game.off_the_top
    hands = {hand.row: hand for hand in game.tables.hands}
    hands |= {f"pair {hand.pair}": hand for hand in game.tables.hands if hand.cards == 2}
    actions = []
    for row, legal in top.tables.situations:
        first = game.tables.situations.index((row, legal)) * len(game.labels)  # type: ignore[arg-type]
        for column, up in enumerate(game.labels):
            seen = first + column if own.discrete else own.encode(hands[row], up, legal)
            actions.append(_or_stand(int(policy(seen)), actions_in(legal)))
    return grade_bot(BlackjackKit(game), Bot.of("policy", Lookup(np.array(actions, np.int64))))
