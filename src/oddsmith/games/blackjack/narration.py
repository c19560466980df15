"""A round played one event at a time, with every card's place remembered and each event put in words."""

import copy

from oddsmith.core.errors import InputError, either
from oddsmith.core.protocol import NOBODY, Array, State
from oddsmith.games.blackjack.decks import points
from oddsmith.games.blackjack.engine import DEAL, DEALER_DRAW, END, NO_CARD
from oddsmith.games.blackjack.game import Blackjack
from oddsmith.games.blackjack.tables import (
    ACTIONS,
    BUST,
    GAVE_UP_EARLY,
    GAVE_UP_LATE,
    NATURAL,
    SPLIT,
)

_VERBS = ("stands", "hits", "doubles", "splits", "surrenders", "takes insurance", "declines")
_NAMES = {BUST: "bust", NATURAL: "a natural", GAVE_UP_EARLY: "surrendered", GAVE_UP_LATE: "surrendered"}


class Round:
    """Starts a round on `states[0]`. Nothing here shows the hole card before it is turned."""

    def __init__(self, game: Blackjack, states: Array) -> None:
        self.game, self.states = game, states
        self.hands: list[list[int]] = [[] for _ in range(game.seats)]  # ranks, by branch
        self.dealer: list[int] = []  # face up
        self.shown: list[int] = []  # every card face up, in the order it appeared
        self.log: list[str] = []
        self._hole: int | None = None
        game.engine.start(self.state)

    @property
    def state(self) -> State:
        return self.states[0]

    @property
    def mover(self) -> int:
        return int(self.state["mover"])

    def copy(self) -> "Round":
        return copy.deepcopy(self, {id(self.game): self.game})

    def deal(self, rank: int) -> None:
        state, seats = self.state, self.game.seats
        phase, at, turn = state["phase"], int(state["dealt"]), int(state["turn"])
        self.game.engine.resolve(state, rank)
        if phase == DEAL and at > 2 * seats:
            self._hole = rank
        else:
            self.shown.append(rank)
            if phase == DEALER_DRAW or (phase == DEAL and at == seats):
                self.dealer.append(rank)
            else:
                self.hands[at % (seats + 1) if phase == DEAL else turn].append(rank)

        if phase == DEALER_DRAW:
            self.log.append(f"Dealer draws {self._cards([rank])}: {self.describe_dealer()}.")
        elif phase != DEAL:
            self.log.append(f"{self.name(turn)} gets {self._cards([rank])}: {self.describe(turn)}.")
        elif state["phase"] != DEAL:
            self.log += [f"{self.name(seat)} is dealt {self.describe(seat)}." for seat in range(seats)]
            self.log.append(f"Dealer shows {self._cards(self.dealer)}.")
        self._catch_up()

    def act(self, action: int) -> None:
        turn, legal = int(self.state["turn"]), self.game.legal_actions(self.state)
        if action not in legal:
            raise InputError(
                f"Cannot {ACTIONS[action]} on {self.describe(turn)} against {self._cards(self.dealer)} under these "
                f"rules. Choose {either(ACTIONS[other] for other in legal)}."
            )
        self.log.append(f"{self.name(turn)} {_VERBS[action]}.")
        self.game.engine.apply(self.state, action)
        if action == SPLIT:
            self.hands.append([self.hands[turn].pop()])
        self._catch_up()

    def branches_of(self, seat: int) -> list[int]:
        """A seat's hands, in the order they are played."""
        branches = [seat]
        while (after := int(self.state["after"][branches[-1]])) != END and after >= self.game.seats:
            branches.append(after)
        return branches

    def name(self, branch: int) -> str:
        seat = int(self.state["owner"][branch])
        who, hands = self._seat_name(seat), self.branches_of(seat)
        return who if len(hands) == 1 else f"{who}, hand {hands.index(branch) + 1},"

    def describe(self, branch: int) -> str:
        return f"{self._cards(self.hands[branch])} ({self.total(self.state['hand'][branch])})"

    def describe_dealer(self) -> str:
        return f"{self._cards(self.dealer)} ({self.total(self.state['dealer'])})"

    def total(self, hand: int) -> str:
        held = self.game.tables.hands[hand]
        return _NAMES.get(hand) or (held.row if held.soft else points(held.total))

    def _seat_name(self, seat: int) -> str:
        return "Player" if self.game.seats == 1 else f"Seat {seat + 1}"

    def _cards(self, ranks: list[int]) -> str:
        return " ".join(self.game.shoe.ranks[rank].name for rank in ranks)

    def _catch_up(self) -> None:
        """Tell what the engine did by itself: turning the hole card and paying."""
        if self._hole is not None and self.state["hole"] == NO_CARD:
            self.dealer.append(self._hole)
            self.shown.append(self._hole)
            self.log.append(f"Dealer turns {self._cards([self._hole])}: {self.describe_dealer()}.")
            self._hole = None
        if self.mover == NOBODY:
            for seat in range(self.game.seats):
                net = self.game.engine.payoff(self.state, seat)
                outcome = f"wins {net:g}" if net > 0 else f"loses {-net:g}" if net < 0 else "breaks even"
                self.log.append(f"{self._seat_name(seat)} {outcome}.")
