"""A game of Las Vegas with each event put in words. People count seats, rounds, casinos and faces from 1."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from oddsmith.core.errors import InputError, either
from oddsmith.core.protocol import NOBODY, Array, State
from oddsmith.core.rng import Stream
from oddsmith.core.rounds import Round
from oddsmith.lasvegas.engine import CASINOS, DEAL, ROUNDS, SPARE, WHITE, dice_after, note_for, untied_counts
from oddsmith.lasvegas.game import LasVegas
from oddsmith.lasvegas.positions import Position, notes_at, position_of
from oddsmith.lasvegas.rolls import faces_of, showing

LABEL_WIDTH = 23  # of the board as the terminal shows it
CELL_WIDTH = 5


@dataclass(frozen=True)
class Payout:
    """One casino, and what it pays. The colours are the seats in order, and then white if it plays."""

    notes: list[int] = field(metadata={"description": "Its banknotes in thousands, highest first."})
    dice: list[int] = field(metadata={"description": "How many dice each colour has here."})
    paid: list[int] = field(metadata={"description": "The note that each colour takes, or 0."})
    tied: list[bool] = field(metadata={"description": "Whether each colour drops out for a tie in dice."})


def payouts(game: LasVegas, state: State, face: int | None = None) -> list[Payout]:
    """Each casino as it stands, or as it would after the mover took `face`."""
    return [_payout(game, state, casino, is_taken=casino == face) for casino in range(CASINOS)]


def _payout(game: LasVegas, state: State, casino: int, is_taken: bool) -> Payout:
    colours = list(range(game.seats))
    if game.engine.whites:
        colours.append(WHITE)
    own, white = showing(int(state["roll"]), casino) if is_taken else (0, 0)
    untied = untied_counts(state, casino, own, white)
    dice = [dice_after(state, casino, colour, own, white) for colour in colours]
    return Payout(
        notes=notes_at(state, casino),
        dice=dice,
        paid=[note_for(state, casino, untied, count) for count in dice],
        tied=[count > 0 and dice.count(count) > 1 for count in dice],
    )


class LasVegasRound(Round):
    """A whole game, which is what the protocol calls a round."""

    game: LasVegas

    def __init__(self, game: LasVegas, states: Array, narrate: bool = True) -> None:
        super().__init__(game, states, narrate)
        self.paid: list[list[Payout]] = []  # [finished round, casino], kept only if it narrates

    def resolve(self, outcome: int) -> None:
        phase = self.state["phase"]
        self.game.verbs.resolve(self.state, outcome)
        if not self.narrate:
            return
        if phase == DEAL and self.state["phase"] != DEAL:
            self._tell_deal()
        elif phase == SPARE:
            _, white = faces_of(outcome)
            self.log.append(f"The spare white dice go on {_joined(white, ' and ')}.")

    def act(self, action: int) -> None:
        state = self.state
        legal = self.game.legal_actions(state)
        if action not in legal:
            raise InputError(f"No die shows {action + 1}. Choose {either(str(face + 1) for face in legal)}.")
        if not self.narrate:
            self.game.verbs.apply(state, action)
            return

        self._tell_move(action)
        round_before = state["round"]
        casinos = payouts(self.game, state, action)  # now, since a round's last move clears the casinos
        self.game.verbs.apply(state, action)
        if state["round"] != round_before:
            self.paid.append(casinos)
            self._tell_payouts(casinos)
        if self.mover == NOBODY:
            self._tell_winners()

    def observe(self, rng: Stream) -> Position:
        return position_of(self.game, self.state)

    def position(self, rng: Stream) -> str:
        """The board, with a column for each colour, and then the roll."""
        position = self.observe(rng)
        headings = [f"S{seat + 1}" for seat in range(self.game.seats)]
        if self.game.engine.whites:
            headings.append("W")
        lines = [_board_line("casino  notes", headings)]
        for number, casino in enumerate(payouts(self.game, self.state), 1):
            cells = [count or "·" for count in casino.dice]
            lines.append(_board_line(f"{number}       {_joined(casino.notes)}", cells))
        lines.append(_board_line("in hand", position.in_hand))
        lines.append(_board_line("cash", position.cash))
        lines.append(str(position))
        return "\n".join(lines)

    def _tell_deal(self) -> None:
        holdings = [f"{casino + 1}: {_joined(notes_at(self.state, casino), '+')}" for casino in range(CASINOS)]
        self.log.append(f"Round {self.state['round'] + 1} of {ROUNDS}. The casinos hold {', '.join(holdings)}.")

    def _tell_move(self, face: int) -> None:
        own, white = faces_of(self.state["roll"])
        rolled = []
        if own:
            rolled.append(_joined(own))
        if white:
            rolled.append(f"white {_joined(white)}")
        self.log.append(f"Seat {self.mover + 1} rolls {' and '.join(rolled)} and takes the {face + 1}s.")

    def _tell_payouts(self, casinos: list[Payout]) -> None:
        names = [f"seat {seat + 1}" for seat in range(self.game.seats)]
        if self.game.engine.whites:
            names.append("white")
        for number, casino in enumerate(casinos, 1):
            self.log.append(f"Casino {number} pays {_who_is_paid(casino, names)}.")
        cash = self.state["cash"][: self.game.seats].tolist()
        self.log.append(f"Cash by seat: {_joined(cash, ', ')}.")

    def _tell_winners(self) -> None:
        winners = [seat + 1 for seat in range(self.game.seats) if self.game.engine.payoff(self.state, seat)]
        if len(winners) == 1:
            self.log.append(f"Seat {winners[0]} wins.")
        else:
            self.log.append(f"Seats {_joined(winners, ' and ')} share the win.")


def _who_is_paid(casino: Payout, names: list[str]) -> str:
    """Such as "80 to seat 2, 20 to white; tied out: seat 1, seat 3". `names` are the colours'."""
    highest_first = sorted(zip(casino.paid, names, strict=True), reverse=True)
    paid = [f"{note} to {name}" for note, name in highest_first if note]
    text = ", ".join(paid) or "nobody"
    tied = [name for name, is_tied in zip(names, casino.tied, strict=True) if is_tied]
    if tied:
        text += f"; tied out: {', '.join(tied)}"
    return text


def _board_line(label: str, cells: Iterable[object]) -> str:
    return label.ljust(LABEL_WIDTH) + "".join(str(cell).rjust(CELL_WIDTH) for cell in cells)


def _joined(numbers: list[int], separator: str = " ") -> str:
    return separator.join(map(str, numbers))
