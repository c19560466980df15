"""The rules of a table, and the presets."""

from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, NamedTuple

MAX_DECKS = 100
MAX_SEATS = 7
MAX_HANDS = 4  # of one seat, by splitting
MAX_DOUBLES = 3  # of one hand
MAX_ROUNDS = 1000  # to a shuffle
CHARLIES = range(4, 10)  # cards


class Shuffling(NamedTuple):
    """The rules that only matter from one round to the next."""

    penetration: Fraction
    rounds: int | None
    burnt: int


EVERY_ROUND = Shuffling(penetration=Fraction(0), rounds=None, burnt=0)


@dataclass(frozen=True)
class Rules:
    decks: int | None = 6  # None: an infinite deck
    hit_soft_17: bool = False
    double: Literal["DOA", "D8", "D9", "D10", "D11", "DAN", "ND"] = "DOA"
    double_after_split: bool = True
    hands: int = 4
    split_by_rank: bool = False
    resplit_aces: bool = False
    hit_split_aces: bool = False
    double_split_aces: bool = False  # even where they cannot be hit
    surrender: Literal["NS", "LS", "LS10", "ES", "ES10"] = "NS"
    hole: Literal["PEEK", "NOPEEK", "ENHC", "OBO"] = "PEEK"
    natural_pays: Fraction = Fraction(3, 2)
    insurance: bool = True
    push_21: bool = False
    penetration: Fraction = Fraction(3, 4)  # the share dealt before a shuffle; 0 shuffles every round
    rounds: int | None = None  # the most that are dealt before a shuffle
    burnt: int = 0  # cards, unseen, after a shuffle

    # The rules of the variants. The classic game has none of them.
    charlie: int | None = None  # so many cards win
    push_22: bool = False
    ties_lose: bool = False
    win_21: bool = False
    bonus_21: bool = False
    rescue: bool = False
    doubles: int = 1  # the most of one hand
    free_double: bool = False
    free_split: bool = False

    @property
    def deals_hole_card(self) -> bool:
        return self.hole in ("PEEK", "NOPEEK")

    @property
    def shuffling(self) -> Shuffling:
        return Shuffling(self.penetration, self.rounds, self.burnt)

    def with_shuffling(self, shuffling: Shuffling) -> "Rules":
        return replace(self, **shuffling._asdict())


_HITSTICK = Rules(
    decks=None, double="ND", double_after_split=True, hands=1, hole="NOPEEK", insurance=False, push_21=True
)
PRESETS = {
    "hitstick": _HITSTICK,
    "textbook": replace(_HITSTICK, natural_pays=Fraction(1)),
    "lab": Rules(
        decks=1,
        penetration=Fraction(0),
        double="DAN",
        hands=2,
        hit_split_aces=True,
        hole="NOPEEK",
        insurance=False,
    ),
    "spanish21": Rules(
        hit_soft_17=True,
        double="DAN",
        resplit_aces=True,
        hit_split_aces=True,
        surrender="LS",
        win_21=True,
        bonus_21=True,
        rescue=True,
    ),
    "freebet": Rules(hit_soft_17=True, resplit_aces=True, push_22=True, free_double=True, free_split=True),
}
PRESET_DECKS = {"spanish21": "spanish"}  # any other is dealt from the default deck
