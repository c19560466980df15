"""A table run from Python, one event at a time, at which any mix of players can sit."""

import copy
import random
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from oddsmith.core.bot import Bot
from oddsmith.core.contract.breaches import ENDLESS_CHANCE, MAX_CHANCE_EVENTS, refuse
from oddsmith.core.player import Limits
from oddsmith.core.protocol import CHANCE, NOBODY, Game, State
from oddsmith.core.rng import stream
from oddsmith.core.rounds import Round
from oddsmith.workbench.players.users import UserPlayer

USUAL_LIMITS = Limits(1, 12)


def round_class(game: Game) -> type[Round]:
    from oddsmith.blackjack.game import Blackjack
    from oddsmith.blackjack.narration import BlackjackRound
    from oddsmith.lasvegas.game import LasVegas
    from oddsmith.lasvegas.narration import LasVegasRound

    return BlackjackRound if isinstance(game, Blackjack) else LasVegasRound if isinstance(game, LasVegas) else Round


class Table:
    """A seat with no bot is played by the caller. The streams are those of the compiled loops."""

    round: Round

    def __init__(
        self,
        game: Game,
        bots: Sequence[Bot | None],
        seed: int,
        chunk: int = 0,
        limits: Limits | None = None,
        narrate: bool = False,
    ) -> None:
        self.game, self.limits, self.narrate = game, limits, narrate
        self.states = game.new_states()
        self.luck, self.choices = stream(seed, chunk, 0), stream(seed, chunk, 1)
        if any(bot and bot.is_users for bot in bots):  # users' players mostly draw from these two
            random.seed(int(self.choices[0]))
            np.random.seed(int(self.choices[0]) >> 32)
        self.seats: list[Any] = [bot and bot.make() for bot in bots]
        self.guests = [seat for seat in self.seats if isinstance(seat, UserPlayer)]
        self.bets = [1.0] * game.seats
        self._told = self._decisions = 0

    def copy(self) -> "Table":
        """Users' players are copied with what they remember; policies remember nothing."""
        shared = [self.game, *(seat for seat in self.seats if not isinstance(seat, UserPlayer))]
        return copy.deepcopy(self, {id(thing): thing for thing in shared})

    def begin(self, stakes: Mapping[int, float] | None = None) -> None:
        """Take bets, or the `stakes` given by seat, then deal until someone must decide."""
        self.round = round_class(self.game)(self.game, self.states, self.narrate)
        self._told = self._decisions = 0
        for place, seat in enumerate(self.seats):
            if isinstance(seat, UserPlayer):
                if self.round.fresh:
                    seat.tell("shuffled")
                seat.tell("new_round")
                self.bets[place] = seat.bet(self.limits) if self.limits else 1.0
            elif hasattr(seat, "stake"):
                self.bets[place] = float(seat.stake(self.game.engine, self.round.state["left"]))
        self.round.bets = self.bets = [(stakes or {}).get(place, bet) for place, bet in enumerate(self.bets)]
        self._advance()

    def play_round(self) -> State:
        self.begin()
        while not self.over:
            self.act(self.choice())
        return self.round.state

    def choice(self) -> int:
        """What the mover's player would do."""
        seat, state = self.seats[self.round.mover], self.round.state
        if isinstance(seat, UserPlayer):
            return seat.act(self.round.observe(self.choices), self.game.legal_actions(state))
        return int(seat.choose(self.game.engine, state, self.choices))

    def act(self, action: int) -> None:
        self._decisions += 1
        if self._decisions > self.game.max_decisions:
            self.game.engine.check_length(self.round.state, self._decisions)
        self.round.act(action)
        self._advance()

    @property
    def over(self) -> bool:
        return self.round.mover == NOBODY

    def winnings(self) -> list[float]:
        return [bet * self.game.engine.payoff(self.round.state, seat) for seat, bet in enumerate(self.bets)]

    def _advance(self) -> None:
        events = 0
        while self.round.mover == CHANCE:
            events += 1
            if events > MAX_CHANCE_EVENTS:
                refuse(self.game.engine, ENDLESS_CHANCE, self.round.state, MAX_CHANCE_EVENTS)
            self.round.resolve(self.game.engine.sample(self.round.state, self.luck))
        for guest in self.guests:
            for card in self.round.shown[self._told :] if guest.counts else ():
                guest.tell(*(("shuffled",) if card is None else ("see", card)))
        self._told = len(self.round.shown)
