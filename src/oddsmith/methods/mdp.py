"""A game as an explicit Markov decision process (Sutton and Barto, section 3.1): a list of p(s', r | s, a).

A game gives only its rules, so the list is found by trying them. Starting from the deal, take each legal action in
each state, follow every outcome of the chance after it, and note which states and payoffs are reached, and how often.

A *state* here is the textbook's: what the mover sees, which the game numbers by its table index. The game's own
*full state* holds what is hidden too, such as the dealer's hole card. So behind each state stands a *belief*: the
full states that it may be, each with its probability. It is the belief that is put through each action.

The only reward is the payoff when the round ends. In a contest of two seats, a transition also tells whether it passes
the turn. `dynamic_programming` solves the process.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from oddsmith.core import progress
from oddsmith.core.errors import InputError, unknown
from oddsmith.core.protocol import CHANCE, NOBODY, Array, Game

MAX_STATES = 200_000
MAX_FULL_STATES = 1_000_000
TERMINAL = -1  # the state between rounds: terminal as a next state, and where the deal comes from

ROW = np.dtype(
    [
        ("state", "i8"),  # s, as its place in `MDP.states`; TERMINAL for the deal
        ("action", "i8"),  # a; TERMINAL for the deal
        ("probability", "f8"),  # p(s', r | s, a)
        ("next", "i8"),  # s'; TERMINAL if the round ends
        ("reward", "f8"),  # r
        ("passes", "?"),  # whether the other seat moves next
    ]
)

Signature = bytes  # equal for full states from which the round goes on alike
Distribution = dict[Signature, float]  # the probability of each full state


class Transition(NamedTuple):
    probability: float
    next: str | None  # None once the round is over
    reward: float
    passes: bool = False  # whether the other seat moves next


@dataclass(frozen=True, eq=False)
class MDP:
    game: Game
    states: list[str]  # [state] its name
    indices: Array  # [state] its table index
    rows: Array  # [transition] ROW

    @property
    def start(self) -> list[Transition]:
        """The deal, which may end the round at once."""
        return self._as_transitions(self.deal_rows)

    def actions(self, state: str) -> list[str]:
        taken = np.unique(self._rows_from(state)["action"])
        return [self.game.actions[action] for action in taken]

    def transitions(self, state: str, action: str) -> list[Transition]:
        if action not in self.actions(state):
            raise unknown("action", action, self.actions(state))
        rows = self._rows_from(state)
        return self._as_transitions(rows[rows["action"] == self.game.actions.index(action)])

    @cached_property
    def deal_rows(self) -> Array:
        """The transitions that begin a round."""
        return self.rows[self.rows["state"] == TERMINAL]

    @cached_property
    def action_rows(self) -> Array:
        """The transitions that follow an action."""
        return self.rows[self.rows["state"] != TERMINAL]

    def _rows_from(self, state: str) -> Array:
        if state not in self.states:
            raise unknown("state", state, self.states, "They are listed in `states`.")
        return self.rows[self.rows["state"] == self.states.index(state)]

    def _as_transitions(self, rows: Array) -> list[Transition]:
        transitions = []
        for _state, _action, probability, next_state, reward, passes in rows.tolist():
            name = None if next_state == TERMINAL else self.states[next_state]
            transitions.append(Transition(probability, name, reward, passes))
        return transitions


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


class _Row(NamedTuple):
    """A ROW, before the array is made."""

    state: int
    action: int
    probability: float
    next: int
    reward: float
    passes: bool


class _Lister:
    """A breadth-first search through the states, which numbers them as it finds them."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.engine = game.engine
        self.chance = _Chance(game)
        self.state_of_index: dict[int, int] = {}  # the number given to each table index found so far
        self.beliefs: list[Distribution] = []  # [state]
        self.rows: list[_Row] = []

    def run(self) -> MDP:
        self._list_deal()
        with progress.task("Listing states") as reached:
            for state, belief in enumerate(self.beliefs):  # the list grows as new states are found
                self._list_actions(state, belief)
                reached(state)
        indices = list(self.state_of_index)
        situations = self.game.situations()
        names = [situations[index] for index in indices]
        return MDP(self.game, names, np.array(indices), np.array(self.rows, ROW))

    def _list_deal(self) -> None:
        full_states = self.game.new_states()
        self.engine.start(full_states[0])
        reached = self.chance.follow(full_states, [1.0])
        self._add_rows(TERMINAL, TERMINAL, seat=0, reached=reached)

    def _list_actions(self, state: int, belief: Distribution) -> None:
        full_states = self.game.new_states(len(belief))
        full_states[:] = np.concatenate([self.chance.full_states[signature] for signature in belief])
        seat = self.engine.mover(full_states[0])
        for action in self.game.legal_actions(full_states[0]):
            after_action = full_states.copy()
            for full_state in after_action:
                self.engine.apply(full_state, action)
            reached = self.chance.follow(after_action, list(belief.values()))
            self._add_rows(state, action, seat, reached)

    def _add_rows(self, state: int, action: int, seat: int, reached: Distribution) -> None:
        """Group the full states that a seat's action reaches: by payoff, or else by what the next mover sees."""
        endings: dict[float, float] = defaultdict(float)  # the probability of each payoff
        decisions: dict[tuple[int, int], Distribution] = defaultdict(dict)  # by table index and mover
        for signature, probability in reached.items():
            full_state = self.chance.full_states[signature][0]
            mover = self.engine.mover(full_state)
            if mover == NOBODY:
                endings[self.engine.payoff(full_state, seat)] += probability
            else:
                decisions[self.engine.table_index(full_state), mover][signature] = probability

        for payoff, probability in sorted(endings.items()):
            self.rows.append(_Row(state, action, probability, next=TERMINAL, reward=payoff, passes=False))
        for (index, mover), alike in decisions.items():
            probability = sum(alike.values())
            if index not in self.state_of_index:
                self.state_of_index[index] = len(self.beliefs)
                self.beliefs.append({signature: part / probability for signature, part in alike.items()})
            next_state = self.state_of_index[index]
            self.rows.append(_Row(state, action, probability, next=next_state, reward=0.0, passes=mover != seat))


class _Chance:
    """Follows chance through all its outcomes, until a seat is to move or the round is over."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self.full_states: dict[Signature, Array] = {}  # those at which chance stops, each as an array of one
        self.leads_to: dict[Signature, Distribution] = {}  # from each full state met; to itself, if chance stops there

    def follow(self, full_states: Array, probabilities: list[float]) -> Distribution:
        """Where chance leads from these full states, each of which has the probability given."""
        signatures = self.game.signatures(full_states)
        for at, signature in enumerate(signatures):
            if signature not in self.leads_to:
                # Chance may come back to this state, as when a die is rolled again. Meanwhile, let it stop there.
                self.leads_to[signature] = {signature: 1.0}
                self.leads_to[signature] = self._follow_one(signature, full_states[at : at + 1].copy())

        reached: Distribution = defaultdict(float)
        waiting = list(zip(signatures, probabilities, strict=True))
        while waiting:
            signature, probability = waiting.pop()
            onward = self.leads_to[signature]
            if signature in onward:  # chance stops here
                reached[signature] += probability
            else:
                waiting += [(later, probability * share) for later, share in onward.items()]
        return reached

    def _follow_one(self, signature: Signature, full_state: Array) -> Distribution:
        """Where chance leads from one full state, given as an array of one."""
        if len(self.leads_to) > MAX_FULL_STATES:
            raise InputError(f"{self.game.name} has over {MAX_FULL_STATES:,} states. Use q-learning instead.")
        engine = self.game.engine
        if engine.mover(full_state[0]) != CHANCE:
            self.full_states[signature] = full_state
            return {signature: 1.0}

        outcomes = self.game.outcomes(full_state[0])
        children = np.repeat(full_state, len(outcomes))
        for child, (outcome, _) in zip(children, outcomes, strict=True):
            engine.resolve(child, outcome)
        reached = self.follow(children, [probability for _, probability in outcomes])

        # Coming back here only starts the same draw again, so the other outcomes share that probability.
        comes_back = reached.pop(signature, 0.0)
        return {other: probability / (1 - comes_back) for other, probability in reached.items()}
