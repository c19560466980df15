"""A round of blackjack with every card's place remembered and each event put in words."""

from collections.abc import Collection
from functools import lru_cache

from oddsmith.blackjack.decks import Card, as_number, points
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.observation import Observation
from oddsmith.blackjack.rulebook.choices import ACTIONS, DOUBLE, SPLIT, SURRENDER
from oddsmith.blackjack.rulebook.hands import BUST, GAVE_UP_EARLY, GAVE_UP_LATE, NATURAL, Hand, is_charlie
from oddsmith.blackjack.rulebook.wagers import Wager
from oddsmith.blackjack.state import DEAL, DEALER_DRAW, END, NO_CARD, SUITING
from oddsmith.core.errors import InputError, either
from oddsmith.core.protocol import NOBODY, Array, Policy
from oddsmith.core.rng import Stream
from oddsmith.core.rounds import Round

_VERBS = ("stands", "hits", "doubles", "splits", "surrenders", "takes insurance", "declines")
_SUITS_IN_WORDS = ("of mixed suits", "all of one suit", "all in spades")
_NAMES = {BUST: "bust", NATURAL: "a natural", GAVE_UP_EARLY: "surrendered", GAVE_UP_LATE: "surrendered"}


class BlackjackRound(Round):
    """Nothing public here shows the hole card before it is turned."""

    game: Blackjack

    def __init__(self, game: Blackjack, states: Array, narrate: bool = True) -> None:
        self.fresh = states[0]["before_cut"] <= 0 or not game.engine.removal
        super().__init__(game, states, narrate)
        self.hands: list[list[Card]] = [[] for _ in range(game.seats)]  # by branch
        self.dealer: list[Card] = []  # face up
        self._hole: Card | None = None
        self._is_alone = game.seats == 1

    @property
    def mover(self) -> int:
        return int(self.fields["mover"])

    def resolve(self, outcome: int) -> None:
        state = self.fields
        phase = int(state["phase"])
        if phase == SUITING:
            self._resolve_suits(outcome)
            return
        card = self.game.cards[outcome]
        turn = int(state["turn"])
        remaining = int(state["remaining"])
        goes_to = self._place_of_next_card(phase, turn)
        self.game.verbs.resolve(state, outcome)
        if goes_to is None:
            self._hole = card
        else:
            goes_to.append(card)
            self.shown.append(card)
        if state["remaining"] > remaining:  # the discards are back, but not the cards on the table
            self.shown += [None, *self.dealer, *(card for hand in self.hands for card in hand)]
        if self.narrate:
            self._tell_card(card, phase, turn)
        self._catch_up()

    def act(self, action: int) -> None:
        turn = int(self.fields["turn"])
        if not self.game.verbs.legal(self.fields) >> action & 1:
            legal = either(ACTIONS[other] for other in self.game.legal_actions(self.state))
            raise InputError(
                f"Cannot {ACTIONS[action]} on {self.describe(turn)} against {self.dealer[0]} under these rules. "
                f"Choose {legal}."
            )
        if self.narrate:
            self.log.append(f"{self._name(turn)} {self._verb(turn, action)}.")
        self.game.verbs.apply(self.fields, action)
        if action == SPLIT:
            self.hands.append([self.hands[turn].pop()])
        self._catch_up()

    def bet_of(self, policy: Policy) -> float | None:
        stake = getattr(policy, "stake", None)
        return None if stake is None else float(stake(self.game.engine, self.fields["left"]))

    def leave_out(self, seats: Collection[int]) -> None:
        self.seats = [seat for seat in self.seats if seat not in seats]
        self.game = _with_seats(self.game, len(self.seats))
        self.hands = [[] for _ in self.seats]
        if self.narrate:
            self.log += [f"{self._seat_name(seat)} sits out." for seat in seats]

    def observe(self, rng: Stream) -> Observation:
        turn = int(self.fields["turn"])
        seat = self.mover
        others = tuple(card for branch, hand in enumerate(self.hands) if branch != turn for card in hand)
        hand = self.game.tables.hands[self.fields["hand"][turn]]
        split = bool(self.fields["hands"][seat] > 1)
        own, free, doubles, _ = self.wager_on(turn)
        cards = tuple(self.hands[turn])
        total = as_number(hand.total)
        return Observation(cards, self.dealer[0], total, hand.soft, split, self.seats[seat], others, own, free, doubles)

    def wager_on(self, branch: int) -> Wager:
        return self.game.tables.wagers[self.fields["wager"][branch]]

    def branches_of(self, seat: int) -> list[int]:
        """A seat's hands, in the order they are played."""
        branches = [seat]
        following = int(self.fields["after"][seat])
        while following != END and following >= self.game.seats:  # a lower number is the next seat's first hand
            branches.append(following)
            following = int(self.fields["after"][following])
        return branches

    def describe(self, branch: int) -> str:
        return f"{' '.join(self.hands[branch])} ({self.total(branch)})"

    def total(self, branch: int) -> str:
        number = self.fields["hand"][branch]
        hand = self.game.tables.hands[number]
        total = _total_in_words(number, hand)
        return f"{total}, a Charlie" if is_charlie(self.game.rules, hand) else total

    def dealers_total(self) -> str:
        number = self.fields["dealer"]
        return _total_in_words(number, self.game.tables.dealer_hands[number])

    def _resolve_suits(self, suiting: int) -> None:
        turn = int(self.fields["turn"])
        self.game.verbs.resolve(self.fields, suiting)
        if self.narrate:
            hand = self.game.tables.hands[self.fields["hand"][turn]]
            self.log.append(f"{self._name(turn)} has {hand.run} {_SUITS_IN_WORDS[suiting]}.")
        self._catch_up()

    def _verb(self, turn: int, action: int) -> str:
        tables = self.game.tables
        wager = self.wager_on(turn)
        after = tables.wagers[tables.wager_after[self.fields["wager"][turn], action, self.fields["hand"][turn]]]
        if wager.doubles and action == SURRENDER:
            return "rescues the double"
        if wager.doubles and action == DOUBLE:
            return "doubles again"
        if action == DOUBLE and after.free > wager.free:
            return "doubles with a free bet"
        if action == SPLIT and after.free:
            return "splits with a free bet"
        return _VERBS[action]

    def _place_of_next_card(self, phase: int, turn: int) -> list[Card] | None:
        """None for the hole card. The deal goes round the seats and the dealer twice."""
        if phase == DEALER_DRAW:
            return self.dealer
        if phase != DEAL:
            return self.hands[turn]
        time_round, place = divmod(int(self.fields["dealt"]), self.game.seats + 1)
        if place < self.game.seats:
            return self.hands[place]
        return self.dealer if time_round == 0 else None

    def _name(self, branch: int) -> str:
        seat = int(self.fields["owner"][branch])
        who = self._seat_name(self.seats[seat])
        hands = self.branches_of(seat)
        return who if len(hands) == 1 else f"{who}, hand {hands.index(branch) + 1},"

    def _seat_name(self, seat: int) -> str:
        """Of a seat at the table."""
        return "Player" if self._is_alone else f"Seat {seat + 1}"

    def _tell_card(self, card: Card, phase: int, turn: int) -> None:
        if phase == DEALER_DRAW:
            self._tell_dealer("draws")
        elif phase != DEAL:
            self.log.append(f"{self._name(turn)} gets {card}: {self.describe(turn)}.")
        elif self.fields["phase"] != DEAL:
            self.log += [f"{self._name(seat)} is dealt {self.describe(seat)}." for seat in range(self.game.seats)]
            self.log.append(f"Dealer shows {self.dealer[0]}.")

    def _tell_dealer(self, verb: str) -> None:
        total = self.dealers_total()
        self.log.append(f"Dealer {verb} {self.dealer[-1]}: {' '.join(self.dealer)} ({total}).")

    def _catch_up(self) -> None:
        """What the engine did by itself: turning the hole card and paying."""
        if self._hole is not None and self.fields["hole"] == NO_CARD:
            self.dealer.append(self._hole)
            self.shown.append(self._hole)
            self._hole = None
            if self.narrate:
                self._tell_dealer("turns")
        if self.narrate and self.mover == NOBODY:
            for place, seat in enumerate(self.seats):
                net = self.bets[seat] * self.game.engine.payoff(self.state, place)
                self.log.append(f"{self._seat_name(seat)} {_outcome_in_words(net)}.")


@lru_cache(maxsize=16)
def _with_seats(game: Blackjack, seats: int) -> Blackjack:
    return game.with_seats(seats)


def _total_in_words(number: int, hand: Hand) -> str:
    return _NAMES.get(number) or (hand.row if hand.soft else points(hand.total))


def _outcome_in_words(net: float) -> str:
    if net > 0:
        return f"wins {net:.12g}"
    if net < 0:
        return f"loses {-net:.12g}"
    return "breaks even"
