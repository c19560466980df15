"""A round of blackjack with every card's place remembered and each event put in words."""

from dataclasses import dataclass

from oddsmith.blackjack.decks import Card, as_number, points
from oddsmith.blackjack.engine import DEAL, DEALER_DRAW, END, NO_CARD
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.tables import ACTIONS, BUST, GAVE_UP_EARLY, GAVE_UP_LATE, NATURAL, SPLIT, Hand
from oddsmith.core.errors import InputError, either
from oddsmith.core.protocol import NOBODY, Array, Policy
from oddsmith.core.rng import Stream
from oddsmith.core.rounds import Round

_VERBS = ("stands", "hits", "doubles", "splits", "surrenders", "takes insurance", "declines")
_NAMES = {BUST: "bust", NATURAL: "a natural", GAVE_UP_EARLY: "surrendered", GAVE_UP_LATE: "surrendered"}


@dataclass(frozen=True)
class Observation:
    """What a player's `act` is given in blackjack."""

    cards: tuple[Card, ...]
    up: Card
    total: float
    soft: bool
    split: bool  # whether the hand comes from a split
    seat: int = 0
    others: tuple[Card, ...] = ()  # face up in other hands

    @classmethod
    def of(cls, cards: list[Card], up: Card, hand: Hand, split: bool, *table: object) -> "Observation":
        return cls(tuple(cards), up, as_number(hand.total), hand.soft, split, *table)  # type: ignore[arg-type]

    def __str__(self) -> str:
        return f"{' '.join(self.cards)} ({'soft ' * self.soft}{self.total:g}) against {self.up}"


class BlackjackRound(Round):
    """Nothing public here shows the hole card before it is turned."""

    game: Blackjack

    def __init__(self, game: Blackjack, states: Array, narrate: bool = True) -> None:
        self.fresh = states[0]["before_cut"] <= 0 or not game.engine.removal
        super().__init__(game, states, narrate)
        self.hands: list[list[Card]] = [[] for _ in range(game.seats)]  # by branch
        self.dealer: list[Card] = []  # face up
        self._hole: Card | None = None

    @property
    def mover(self) -> int:
        return int(self.state["mover"])

    def resolve(self, outcome: int) -> None:
        state, seats, card = self.state, self.game.seats, self.game.cards[outcome]
        phase, at, turn, remaining = (int(state[name]) for name in ("phase", "dealt", "turn", "remaining"))
        self.game.engine.resolve(state, outcome)
        if phase == DEAL and at > 2 * seats:
            self._hole = card
        else:
            self.shown.append(card)
            if phase == DEALER_DRAW or (phase == DEAL and at == seats):
                self.dealer.append(card)
            else:
                self.hands[at % (seats + 1) if phase == DEAL else turn].append(card)
        if state["remaining"] > remaining:  # the discards are back, but not the cards on the table
            self.shown += [None, *self.dealer, *(card for hand in self.hands for card in hand)]
        if self.narrate:
            self._tell_card(card, phase, turn)
        self._catch_up()

    def act(self, action: int) -> None:
        turn = int(self.state["turn"])
        if not self.game.engine.legal(self.state) >> action & 1:
            legal = either(ACTIONS[other] for other in self.game.legal_actions(self.state))
            raise InputError(
                f"Cannot {ACTIONS[action]} on {self.describe(turn)} against {self.dealer[0]} under these rules. "
                f"Choose {legal}."
            )
        if self.narrate:
            self.log.append(f"{self._name(turn)} {_VERBS[action]}.")
        self.game.engine.apply(self.state, action)
        if action == SPLIT:
            self.hands.append([self.hands[turn].pop()])
        self._catch_up()

    def bet_of(self, policy: Policy) -> float | None:
        stake = getattr(policy, "stake", None)
        return None if stake is None else float(stake(self.game.engine, self.state["left"]))

    def observe(self, rng: Stream) -> Observation:
        turn, seat = int(self.state["turn"]), self.mover
        others = tuple(card for branch, hand in enumerate(self.hands) if branch != turn for card in hand)
        hand, split = self.game.tables.hands[self.state["hand"][turn]], bool(self.state["hands"][seat] > 1)
        return Observation.of(self.hands[turn], self.dealer[0], hand, split, seat, others)

    def branches_of(self, seat: int) -> list[int]:
        """A seat's hands, in the order they are played."""
        branches = [seat]
        while (after := int(self.state["after"][branches[-1]])) != END and after >= self.game.seats:
            branches.append(after)
        return branches

    def describe(self, branch: int) -> str:
        return f"{' '.join(self.hands[branch])} ({self.total(self.state['hand'][branch])})"

    def total(self, hand: int) -> str:
        held = self.game.tables.hands[hand]
        return _NAMES.get(hand) or (held.row if held.soft else points(held.total))

    def _name(self, branch: int) -> str:
        seat = int(self.state["owner"][branch])
        who, hands = self._seat_name(seat), self.branches_of(seat)
        return who if len(hands) == 1 else f"{who}, hand {hands.index(branch) + 1},"

    def _seat_name(self, seat: int) -> str:
        return "Player" if self.game.seats == 1 else f"Seat {seat + 1}"

    def _tell_card(self, card: Card, phase: int, turn: int) -> None:
        if phase == DEALER_DRAW:
            self._tell_dealer("draws")
        elif phase != DEAL:
            self.log.append(f"{self._name(turn)} gets {card}: {self.describe(turn)}.")
        elif self.state["phase"] != DEAL:
            self.log += [f"{self._name(seat)} is dealt {self.describe(seat)}." for seat in range(self.game.seats)]
            self.log.append(f"Dealer shows {self.dealer[0]}.")

    def _tell_dealer(self, verb: str) -> None:
        total = self.total(self.state["dealer"])
        self.log.append(f"Dealer {verb} {self.dealer[-1]}: {' '.join(self.dealer)} ({total}).")

    def _catch_up(self) -> None:
        """What the engine did by itself: turning the hole card and paying."""
        if self._hole is not None and self.state["hole"] == NO_CARD:
            self.dealer.append(self._hole)
            self.shown.append(self._hole)
            self._hole = None
            if self.narrate:
                self._tell_dealer("turns")
        if self.narrate and self.mover == NOBODY:
            for seat in range(self.game.seats):
                net = self.bets[seat] * self.game.engine.payoff(self.state, seat)
                outcome = f"wins {net:g}" if net > 0 else f"loses {-net:g}" if net < 0 else "breaks even"
                self.log.append(f"{self._seat_name(seat)} {outcome}.")
