"""A hand against an up card, as `advise` is asked about it."""

from dataclasses import dataclass

from oddsmith.blackjack.exact.solver import offers_insurance, solver_for
from oddsmith.blackjack.exact.strategies import TIE
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.positions import deal_position, parse_position
from oddsmith.core.errors import InputError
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

    @classmethod
    def parse(cls, game: Blackjack, asked: PositionSpec) -> "HandPosition":
        if asked.position is not None:
            raise InputError(POSITION_FILES_ARE_FOR)
        return cls(game, *parse_position(game, asked.cards, asked.up))

    def set_up(self, seed: int) -> Round:
        top = self.game.off_the_top
        return deal_position(top, top.new_states(), self.hand, self.up, stream(seed))

    def exact_values(self) -> ExactValues:
        solver = solver_for(self.game)
        values = solver.action_values(self.hand, self.up)
        highest = max(values.values())
        best = next(action for action, value in values.items() if value >= highest - TIE)
        if offers_insurance(self.game, self.hand, self.up):
            return ExactValues(values, best, solver.insurance_value(self.hand, self.up))
        return ExactValues(values, best)
