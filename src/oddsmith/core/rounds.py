"""A round played one event at a time from Python, with a log that people can read."""

import copy
from collections.abc import Collection
from typing import Self

from oddsmith.core.observing import observe
from oddsmith.core.protocol import NOBODY, Array, Game, Policy, State
from oddsmith.core.rng import Stream


class Round:
    """Starts a round on `states[0]`. A game may subclass it to tell its story better."""

    fresh = False  # whether the cards were shuffled for this round

    def __init__(self, game: Game, states: Array, narrate: bool = True) -> None:
        self.game = game
        self.states = states
        self.narrate = narrate
        self.log: list[str] = []
        self.bets = [1.0] * game.seats
        self.seats = list(range(game.seats))  # the table's seat for each of the engine's
        self.shown: list[object] = []  # every card face up so far; None marks a shuffle
        self.fields: State = game.quick_view(states)[0]  # `state` again, but quicker and with no attributes
        game.verbs.start(self.fields)

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "fields"}

    def __setstate__(self, kept: dict[str, object]) -> None:
        """A copy's `fields` must look into its own states."""
        vars(self).update(kept)
        self.fields = self.game.quick_view(self.states)[0]

    @property
    def state(self) -> State:
        return self.states[0]

    @property
    def mover(self) -> int:
        return int(self.game.verbs.mover(self.fields))

    def copy(self) -> Self:
        return copy.deepcopy(self, {id(self.game): self.game})

    def resolve(self, outcome: int) -> None:
        self.game.verbs.resolve(self.state, outcome)
        if self.narrate:
            self._tell("Chance moves." if self.game.has_secrets else f"Chance gives {outcome}.")

    def act(self, action: int) -> None:
        seat = self.mover
        self.game.verbs.apply(self.state, action)
        self._tell(f"Seat {seat + 1}: {self.game.actions[action]}.")

    def bet_of(self, policy: Policy) -> float | None:
        """What a policy that varies its bet stakes on this round, before anything is dealt."""
        return None

    def leave_out(self, seats: Collection[int]) -> None:
        """Before anything is dealt. A game that cannot do without them deals them in all the same."""

    def observe(self, rng: Stream) -> object:
        """What the mover may know: the engine's `observe`, or else the state with its secrets drawn afresh."""
        seen = self.states.copy()[0]
        self.game.engine.redraw(seen, rng)
        return observe(self.game, seen)

    def position(self, rng: Stream) -> str:
        """The mover's position in words."""
        return str(self.observe(rng))

    def _tell(self, text: str) -> None:
        if self.narrate:
            self.log.append(text)
            if self.mover == NOBODY:
                payoffs = (f"{self.game.engine.payoff(self.state, seat):g}" for seat in range(self.game.seats))
                self.log.append(f"Payoffs by seat: {', '.join(payoffs)}.")
