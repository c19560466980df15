"""A hand against an up card, as `advise` is asked about it."""

from dataclasses import dataclass

import numpy as np

from oddsmith.blackjack.exact.solver import Solver, offers_insurance, solver_for
from oddsmith.blackjack.exact.strategies import TIE
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.positions import THE_BET_ALONE, Stake, deal_position, parse_position
from oddsmith.blackjack.rulebook.choices import ACTIONS
from oddsmith.blackjack.shoes import without
from oddsmith.core.errors import InputError
from oddsmith.core.parsing import parse_count
from oddsmith.core.rng import stream
from oddsmith.core.rounds import Round
from oddsmith.games import POSITION_FILES_ARE_FOR
from oddsmith.workbench.kit_parts import ExactValues
from oddsmith.workbench.specs import PositionSpec


@dataclass(frozen=True)
class HandPosition:
    game: Blackjack
    hand: list[int]  # ranks
    up: int
    stake: Stake

    @classmethod
    def parse(cls, game: Blackjack, asked: PositionSpec) -> "HandPosition":
        if asked.position is not None:
            raise InputError(POSITION_FILES_ARE_FOR)
        hand, up = parse_position(game, asked.cards, asked.up)
        doubles = parse_count(asked.doubled, "number of doubles", 0)
        if len(hand) - doubles < 2:
            raise InputError("Each double draws a card. Give the whole hand in --cards, with those cards last.")
        if asked.free and game.engine.removal:
            without(game.shoe, [*hand, hand[0], up], game.rules.split_by_rank)  # refuses a pair that the shoe lacks
        return cls(game, hand, up, Stake(doubles, asked.free))

    def set_up(self, seed: int) -> Round:
        top = self.game.off_the_top
        return deal_position(top, top.new_states(), self.hand, self.up, stream(seed), self.stake)

    def exact_values(self) -> ExactValues:
        solver = solver_for(self.game)
        is_plain = self.stake == THE_BET_ALONE
        values = solver.action_values(self.hand, self.up) if is_plain else self._values_as_dealt(solver)
        highest = max(values.values())
        best = next(action for action, value in values.items() if value >= highest - TIE)
        if is_plain and offers_insurance(self.game, self.hand, self.up):
            return ExactValues(values, best, solver.insurance_value(self.hand, self.up))
        return ExactValues(values, best)

    def _values_as_dealt(self, solver: Solver) -> dict[str, float]:
        """The seed only picks the hole card, which no value goes by."""
        state = self.set_up(seed=0).state
        values = np.zeros(len(ACTIONS))
        solver.decision_values.appraise(solver.game.engine, state, values)
        return {ACTIONS[action]: float(values[action]) for action in solver.game.legal_actions(state)}
