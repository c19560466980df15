"""A blackjack table as the page may see it. Only what lies face up is ever read."""

from collections import Counter
from collections.abc import Iterable
from typing import cast

from oddsmith.blackjack.narration import BlackjackRound
from oddsmith.blackjack.rulebook.hands import SUITINGS
from oddsmith.blackjack.state import NO_CARD
from oddsmith.blackjack.web.models import BlackjackOut, HandOut
from oddsmith.workbench.runner import Runner
from oddsmith.workbench.sessions.tree import Node

SUITS = "♠♥♣♦"
RED_SUITS = "♥♦"
_DEALER = 9  # in place of a seat
_ONE_SUIT = {"spades": "♠", "suited": "♥"}


class Suits:
    """The engine's cards have no suits. These are picked so that a seat's keep theirs, and no run looks suited."""

    def __init__(self, round_number: int, seat: int) -> None:
        self.start = round_number + seat
        self.copies: Counter[str] = Counter()

    def of(self, cards: Iterable[str]) -> list[str]:
        suits = []
        for card in cards:
            suits.append(SUITS[(self.start + ord(card[0]) + self.copies[card]) % len(SUITS)])
            self.copies[card] += 1
        return suits


def draw_table(node: Node) -> BlackjackOut:
    runner = node.runner
    seats = range(runner.game.seats)
    view = BlackjackOut(
        dealer=HandOut(cards=[], total=""),
        face_down=False,
        hands=[[] for _ in seats],
        bets=runner.bets,
        insured=[False for _ in seats],
        banks=node.banks,
        shuffled=False,
    )
    if node.round == 0:
        return view
    played = cast(BlackjackRound, runner.round)
    state = played.state
    dealers_suits = Suits(node.round, _DEALER).of(played.dealer)
    view.dealer = HandOut(cards=list(played.dealer), total=played.dealers_total(), drawn_as=dealers_suits)
    view.face_down = bool(state["hole"] != NO_CARD)
    view.shuffled = bool(played.fresh and played.game.engine.removal)
    for place, seat in enumerate(played.seats):
        suits = Suits(node.round, seat)
        view.hands[seat] = [_hand(runner, seat, branch, suits) for branch in played.branches_of(place)]
        view.insured[seat] = bool(state["insured"][place])
    return view


def _hand(runner: Runner, seat: int, branch: int, suits: Suits) -> HandOut:
    played = cast(BlackjackRound, runner.round)
    state = played.state
    bet = runner.bets[seat]
    wager = played.wager_on(branch)
    cards: list[str] = list(played.hands[branch])
    drawn_as = suits.of(cards)
    suiting = played.game.tables.hands[state["hand"][branch]].suiting
    bonus_suits = None if suiting is None else SUITINGS[suiting]
    if bonus_suits in _ONE_SUIT:
        drawn_as = [_ONE_SUIT[bonus_suits] for _ in cards]
    return HandOut(
        cards=cards,
        total=played.total(branch),
        active=not runner.over and bool(branch == state["turn"]),
        stake=bet * wager.own,
        free=bet * wager.free,
        suits=bonus_suits,
        net=bet * played.game.engine.branch_payoff(state, branch) if runner.over else None,
        doubled=wager.doubles > 0,
        drawn_as=drawn_as,
    )
