"""A game as an explicit Markov decision process (Sutton and Barto, chapter 3), listed through the protocol.

A state is what the mover sees: a table index. Behind it stands a belief, the full states that it may
be, which is pushed through each action and all the chance after it. In a contest of two, values are
the mover's chance to win, so a move that passes the turn is worth one less the next state's value.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from oddsmith.core import progress
from oddsmith.core.errors import InputError, unknown
from oddsmith.core.protocol import CHANCE, NOBODY, Array, Game

MAX_STATES = 200_000
MAX_FULL_STATES = 1_000_000
OVER = -1

ROW = np.dtype(
    [("state", "i8"), ("action", "i8"), ("probability", "f8"), ("next", "i8"), ("reward", "f8"), ("passes", "?")]
)


class Transition(NamedTuple):
    probability: float
    next: str | None  # None once the round is over
    reward: float
    passes: bool = False  # whether the other seat moves next


@dataclass(frozen=True, eq=False)
class MDP:
    game: Game
    states: list[str]
    indices: Array  # [state] its table index
    rows: Array  # ROW, one for each transition; the deal's have the state and action OVER

    @property
    def start(self) -> list[Transition]:
        """The deal, which may end the round at once."""
        return self._listed(OVER, OVER)

    def actions(self, state: str) -> list[str]:
        taken = self.rows["action"][self.rows["state"] == self._number(state)]
        return [self.game.actions[action] for action in np.unique(taken)]

    def transitions(self, state: str, action: str) -> list[Transition]:
        if action not in self.actions(state):
            raise unknown("action", action, self.actions(state))
        return self._listed(self._number(state), self.game.actions.index(action))

    def action_values(self, values: Array) -> Array:
        """q(s, a) = Σ p · (r + v(s')), or minus infinity where the action is not legal."""
        moves, shape = self.rows["state"] != OVER, (len(self.states), len(self.game.actions))
        cells = (self.rows["state"] * shape[1] + self.rows["action"])[moves]
        sums = np.bincount(cells, self._returns(values)[moves], shape[0] * shape[1])
        return np.where(np.bincount(cells, minlength=len(sums)) > 0, sums, -np.inf).reshape(shape)

    def round_value(self, values: Array) -> float:
        """The value of a whole round to the first seat."""
        return float(self._returns(values)[self.rows["state"] == OVER].sum())

    def _returns(self, values: Array) -> Array:
        ahead = np.append(values, 0.0)[self.rows["next"]]
        return self.rows["probability"] * (self.rows["reward"] + np.where(self.rows["passes"], 1 - ahead, ahead))

    def _number(self, state: str) -> int:
        if state not in self.states:
            raise unknown("state", state, self.states, "They are listed in `states`.")
        return self.states.index(state)

    def _listed(self, state: int, action: int) -> list[Transition]:
        rows = self.rows[(self.rows["state"] == state) & (self.rows["action"] == action)].tolist()
        return [Transition(p, None if to == OVER else self.states[to], r, passes) for _, _, p, to, r, passes in rows]


def objection(game: Game) -> str | None:
    """Why the game cannot be listed, if it cannot."""
    if not 0 < game.table_size <= MAX_STATES:
        return f"it has more than {MAX_STATES:,} situations to list"
    if game.seats > 2 or (game.seats == 2 and not game.contest):
        return "it needs one seat, or a contest of two"
    if game.max_branches:
        return "its actions open branches, as splits do (SP1 turns them off)"
    if not game.markov:
        return "what a player sees does not settle the odds, as with a finite shoe (INF has none)"
    return None


def list_mdp(game: Game) -> MDP:
    if reason := objection(game):
        raise InputError(f"{game.name} cannot be listed as an MDP: {reason}. Try a smaller game, such as hitstick.")
    return _Lister(game).run()


class _Lister:
    def __init__(self, game: Game) -> None:
        self.game, self.engine = game, game.engine
        self.full: dict[bytes, Array] = {}  # by signature, where a seat moves or the round is over
        self.ahead: dict[bytes, dict[bytes, float]] = {}  # by signature, where chance leads from it
        self.numbers: dict[int, int] = {}  # by table index
        self.beliefs: list[dict[bytes, float]] = []
        self.rows: list[tuple[int, int, float, int, float, bool]] = []

    def run(self) -> MDP:
        first = self.game.new_states()
        self.engine.start(first[0])
        self._record(OVER, OVER, 0, self._mix(first, [1.0]))
        with progress.task("Listing states") as reached:
            for number, belief in enumerate(self.beliefs):  # grows as new states are found
                states = self.game.new_states(len(belief))
                states[:] = np.concatenate([self.full[key] for key in belief])
                for action in self.game.legal_actions(states[0]):
                    following = states.copy()
                    for state in following:
                        self.engine.apply(state, action)
                    seat = self.engine.mover(states[0])
                    self._record(number, action, seat, self._mix(following, list(belief.values())))
                reached(number)
        names = self.game.situations()
        return MDP(self.game, [names[i] for i in self.numbers], np.array(list(self.numbers)), np.array(self.rows, ROW))

    def _mix(self, states: Array, weights: list[float]) -> dict[bytes, float]:
        """Where these states stand once chance has finished with them."""
        keys = self.game.signatures(states)
        for at, key in enumerate(keys):
            if key not in self.ahead:
                self.ahead[key] = {key: 1.0}  # stands for itself meanwhile, since chance may come back to it
                self.ahead[key] = self._settle(key, states[at : at + 1].copy())
        mixed: dict[bytes, float] = defaultdict(float)
        waiting = list(zip(keys, weights, strict=True))
        while waiting:
            key, weight = waiting.pop()
            if key in self.ahead[key]:
                mixed[key] += weight
            else:
                waiting += [(reached, weight * probability) for reached, probability in self.ahead[key].items()]
        return mixed

    def _settle(self, key: bytes, one: Array) -> dict[bytes, float]:
        if len(self.ahead) > MAX_FULL_STATES:
            raise InputError(f"{self.game.name} has over {MAX_FULL_STATES:,} states. Use q-learning instead.")
        if self.engine.mover(one[0]) != CHANCE:
            self.full[key] = one
            return {key: 1.0}
        outcomes = self.game.outcomes(one[0])
        children = np.repeat(one, len(outcomes))
        for child, (outcome, _) in zip(children, outcomes, strict=True):
            self.engine.resolve(child, outcome)
        reached = self._mix(children, [probability for _, probability in outcomes])
        leaves = 1 - reached.pop(key, 0.0)
        return {other: probability / leaves for other, probability in reached.items()}

    def _record(self, number: int, action: int, seat: int, reached: dict[bytes, float]) -> None:
        rewards: dict[float, float] = defaultdict(float)
        seen: dict[tuple[int, int], dict[bytes, float]] = defaultdict(dict)
        for key, probability in reached.items():
            state = self.full[key][0]
            if (mover := self.engine.mover(state)) == NOBODY:
                rewards[self.engine.payoff(state, seat)] += probability
            else:
                seen[self.engine.table_index(state), mover][key] = probability
        self.rows += [(number, action, p, OVER, reward, False) for reward, p in sorted(rewards.items())]
        for (index, mover), belief in seen.items():
            total = sum(belief.values())
            if self.numbers.setdefault(index, len(self.beliefs)) == len(self.beliefs):
                self.beliefs.append({key: probability / total for key, probability in belief.items()})
            self.rows.append((number, action, total, self.numbers[index], 0.0, mover != seat))
