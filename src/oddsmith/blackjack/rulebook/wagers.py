"""What rides on a hand, and how a double or a split changes it.

Where sources differ, we read them so:
- FREEDOUBLE makes a double free where the other rules allow one. It allows none that they forbid.
- Any other double adds the player's own money, as much as the whole stake was, its free part included.
- Under `OBO` the first split hand carries the original bet.
"""

from typing import NamedTuple

from oddsmith.blackjack.decks import POINT
from oddsmith.blackjack.rulebook.hands import Hand
from oddsmith.blackjack.rules import Rules


class Wager(NamedTuple):
    """Stakes are in initial bets. By default it is the wager that a round begins with."""

    own: int = 1
    free: int = 0  # it wins as the player's own does, and costs nothing when it loses
    doubles: int = 0
    refunded: bool = False  # under OBO: a split opened the hand, so a dealer's natural takes none of it

    @property
    def stake(self) -> int:
        return self.own + self.free

    @property
    def as_seen(self) -> "Wager":
        """No player goes by which hand carries the original bet."""
        return self._replace(refunded=False)


FIRST_BET = 0  # the number of `Wager()`


def after_double(rules: Rules, wager: Wager, hand: Hand) -> Wager:
    if wager.doubles == rules.doubles:
        return wager
    doubled = wager._replace(doubles=wager.doubles + 1)
    is_nine_to_eleven = hand.cards == 2 and not hand.soft and 9 * POINT <= hand.total <= 11 * POINT
    if rules.free_double and is_nine_to_eleven and not wager.doubles:
        return doubled._replace(free=wager.free + wager.stake)
    return doubled._replace(own=wager.own + wager.stake)


def added_by_split(rules: Rules, pair: Hand) -> Wager:
    """The hand that was split keeps the wager that it had."""
    refunded = rules.hole == "OBO"
    if rules.free_split and pair.pair != "T":
        return Wager(own=0, free=1, refunded=refunded)
    return Wager(refunded=refunded)
