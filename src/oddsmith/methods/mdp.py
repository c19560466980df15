"""A game as an explicit Markov decision process (Sutton and Barto, section 3.1): a list of p(s', r | s, a).

A game gives only its rules, so the list is found by trying them all, which `listing` does. A *state* here is the
textbook's: what the mover sees, which the game numbers by its table index.

The only reward is the payoff when the round ends. In a contest of two seats, a transition also tells whether it passes
the turn. `dynamic_programming` solves the process.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from oddsmith.core.errors import InputError, unknown
from oddsmith.core.frames import frame_of
from oddsmith.core.judge import TooLarge, seats_objection
from oddsmith.core.notebook import NotebookPage
from oddsmith.core.protocol import Array, Game, writes_own
from oddsmith.methods.listing.graph import Listing
from oddsmith.methods.listing.lister import Limit, list_round
from oddsmith.methods.listing.numbering import lists_natively
from oddsmith.methods.listing.transitions import TERMINAL, transitions_of

MAX_STATES = 20_000_000  # as a table size
MAX_INTERPRETED_STATES = 200_000
LIMIT = Limit(interpreted=1_000_000)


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
    rows: Array  # [transition] ROW, in order of state and action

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

    def to_frame(self) -> Any:
        """The transitions, by name. The deal has no state and no action, and the end of a round is no next state."""
        states = np.array([*self.states, None], object)  # TERMINAL, as an index, is the last
        actions = np.array([*self.game.actions, None], object)
        columns: dict[str, object] = {name: self.rows[name] for name in self.rows.dtype.names or ()}
        columns["state"] = states[self.rows["state"]].tolist()
        columns["action"] = actions[self.rows["action"]].tolist()
        columns["next"] = states[self.rows["next"]].tolist()
        return frame_of(columns)

    def _repr_html_(self) -> str:
        page = NotebookPage()
        page.say(self.game.name, "bold")
        page.say(f"{len(self.states):,} states and {len(self.rows):,} transitions, which to_frame() lists.")
        return page.html()

    @cached_property
    def deal_rows(self) -> Array:
        """The transitions that begin a round."""
        return self.rows[: self._first_rows[0]]

    @cached_property
    def action_rows(self) -> Array:
        """The transitions that follow an action."""
        return self.rows[self._first_rows[0] :]

    @cached_property
    def is_legal(self) -> Array:
        """[state, action]"""
        is_legal = np.zeros((len(self.states), len(self.game.actions)), bool)
        is_legal[self.action_rows["state"], self.action_rows["action"]] = True
        return is_legal

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.states)}

    @cached_property
    def _first_rows(self) -> Array:
        """[state] where its rows begin; one more item ends the last state's."""
        return np.searchsorted(self.rows["state"], np.arange(len(self.states) + 1))

    def _rows_from(self, state: str) -> Array:
        if state not in self._numbers:
            raise unknown("state", state, self.states[:10_000], "They are listed in `states`.")
        number = self._numbers[state]
        return self.rows[self._first_rows[number] : self._first_rows[number + 1]]

    def _as_transitions(self, rows: Array) -> list[Transition]:
        transitions = []
        for _state, _action, probability, next_state, reward, passes in rows.tolist():
            name = None if next_state == TERMINAL else self.states[next_state]
            transitions.append(Transition(probability, name, reward, passes))
        return transitions


def objection(game: Game) -> str | None:
    """Why the game cannot be listed, if it cannot."""
    most = MAX_STATES if lists_natively(game) else MAX_INTERPRETED_STATES
    if not 0 < game.table_size <= most:
        return f"it has more than {most:,} situations to list"
    if seats_objection(game):
        return "it needs one seat, or a contest of two"
    if writes_own(game.own_engine, "sample") and not game.lists_outcomes:
        return "it does not list its chance outcomes"
    if game.max_branches:
        return "its actions open branches, as splits do (SP1 turns them off)"
    if not game.markov:
        return "what a player sees does not settle the odds, as with a finite shoe (INF has none)"
    return None


def list_mdp(game: Game, list_states: Callable[[Game, Limit], Listing] = list_round) -> MDP:
    """A game may have a quicker way to list its states."""
    refusal = f"{game.name} cannot be listed as an MDP"
    if reason := objection(game):
        raise InputError(f"{refusal}: {reason}. Try a smaller game, such as hitstick.")
    try:
        rows, indices = transitions_of(list_states(game, LIMIT))
    except TooLarge as reason:
        raise TooLarge(f"{refusal}: {reason}. Use q-learning instead.") from None
    return MDP(game, _names(game, indices.tolist()), indices, rows)


def _names(game: Game, indices: list[int]) -> list[str]:
    if type(game).situations is Game.situations:  # most of a large table may be out of reach
        return list(map(str, indices))
    situations = game.situations()
    return [situations[index] for index in indices]
