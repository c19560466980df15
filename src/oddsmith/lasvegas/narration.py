"""A game of Las Vegas with each event put in words."""

from dataclasses import dataclass

from oddsmith.core.errors import InputError, either
from oddsmith.core.protocol import NOBODY, Array, State
from oddsmith.core.rng import Stream
from oddsmith.core.rounds import Round
from oddsmith.lasvegas.engine import CASINOS, DEAL, SPARE, WHITE, note_for, showing, untied
from oddsmith.lasvegas.game import LasVegas
from oddsmith.lasvegas.positions import Position, faces_of, position_of


@dataclass(frozen=True)
class Payout:
    """One casino. Colours are the seats, then white."""

    notes: list[int]
    dice: list[int]
    paid: list[int]
    tied: list[bool]


def payouts(game: LasVegas, state: State, face: int | None = None) -> list[Payout]:
    """Each casino as it stands, or as it would after the mover took `face`."""
    found, colours = [], [*range(game.seats), *[WHITE] * bool(game.engine.whites)]
    for casino in range(CASINOS):
        own, white = showing(int(state["roll"]), casino) if casino == face else (0, 0)
        counts = untied(state, casino, int(state["turn"]), own, white)
        dice = [int(state["dice"][casino, c]) + own * int(c == state["turn"]) + white * (c == WHITE) for c in colours]
        paid = [note_for(state, casino, counts, count) for count in dice]
        tied = [count > 0 and not counts >> count & 1 for count in dice]
        found.append(Payout([note for note in state["notes"][casino].tolist() if note], dice, paid, tied))
    return found


class LasVegasRound(Round):
    """A whole game, which is what the protocol calls a round."""

    game: LasVegas

    def __init__(self, game: LasVegas, states: Array, narrate: bool = True) -> None:
        super().__init__(game, states, narrate)
        self.paid: list[list[Payout]] = []  # of each finished round, if it narrates

    def resolve(self, outcome: int) -> None:
        phase = self.state["phase"]
        self.game.engine.resolve(self.state, outcome)
        if self.narrate and phase == DEAL and self.state["phase"] != DEAL:
            notes = (f"{n}: {_joined(c.notes, '+')}" for n, c in enumerate(payouts(self.game, self.state), 1))
            self.log.append(f"Round {self.state['round'] + 1} of 4. The casinos hold {', '.join(notes)}.")
        elif self.narrate and phase == SPARE:
            self.log.append(f"The spare white dice go on {_joined(faces_of(outcome)[1], ' and ')}.")

    def act(self, action: int) -> None:
        state, seat, legal = self.state, self.mover, self.game.legal_actions(self.state)
        if action not in legal:
            raise InputError(f"No die shows {action + 1}. Choose {either(str(face + 1) for face in legal)}.")
        if not self.narrate:
            return self.game.engine.apply(state, action)
        (own, white), stage, result = faces_of(state["roll"]), state["round"], payouts(self.game, state, action)
        roll = " and ".join(filter(None, [_joined(own), f"white {_joined(white)}" if white else ""]))
        self.log.append(f"Seat {seat + 1} rolls {roll} and takes the {action + 1}s.")
        self.game.engine.apply(state, action)
        if state["round"] != stage:
            self.paid.append(result)
            self.log += [self._payout(number, casino) for number, casino in enumerate(result, 1)]
            self.log.append(f"Cash by seat: {_joined(state['cash'][: self.game.seats].tolist(), ', ')}.")
        if self.mover == NOBODY:
            winners = [s + 1 for s in range(self.game.seats) if self.game.engine.payoff(state, s)]
            self.log.append(
                f"Seats {_joined(winners, ' and ')} share the win." if winners[1:] else f"Seat {winners[0]} wins."
            )

    def observe(self, rng: Stream) -> Position:
        return position_of(self.game, self.state)

    def position(self, rng: Stream) -> str:
        seen, casinos = self.observe(rng), payouts(self.game, self.state)
        heads = [f"S{seat + 1}" for seat in range(self.game.seats)] + ["W"] * bool(self.game.engine.whites)
        rows = [("casino  notes", heads)]
        rows += [(f"{n}       {_joined(c.notes)}", [str(d or "·") for d in c.dice]) for n, c in enumerate(casinos, 1)]
        rows += [("in hand", list(map(str, seen.in_hand))), ("cash", list(map(str, seen.cash)))]
        return "\n".join(
            [*(f"{name:<23}" + "".join(f"{cell:>5}" for cell in cells) for name, cells in rows), str(seen)]
        )

    def _payout(self, number: int, casino: Payout) -> str:
        names = [*(f"seat {seat + 1}" for seat in range(self.game.seats)), "white"]
        paid = [
            f"{note} to {name}" for note, name in sorted(zip(casino.paid, names, strict=False), reverse=True) if note
        ]
        tied = [name for name, out in zip(names, casino.tied, strict=False) if out]
        return f"Casino {number} pays {', '.join(paid) or 'nobody'}{'; tied out: ' + ', '.join(tied) if tied else ''}."


def _joined(numbers: list[int], separator: str = " ") -> str:
    return separator.join(map(str, numbers))
