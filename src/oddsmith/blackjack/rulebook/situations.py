"""What a table player is told of its hand, and the row of a chart that this falls in.

A situation holds all that bears on the odds of an infinite deck, and no more. Saved tables know it by its name.
"""

from typing import NamedTuple

from oddsmith.blackjack.rulebook.choices import BEFORE_PEEK, INSURING, SPLIT, allows
from oddsmith.blackjack.rulebook.hands import Hand
from oddsmith.blackjack.rulebook.wagers import Wager
from oddsmith.blackjack.rules import Rules

# In the order of a chart.
SECTIONS = ("", "free", "doubled", "free doubled")
KINDS = ("hard", "soft", "pair", "bonus")


class ChartRow(NamedTuple):
    """The parts of a row's name, such as "free hard 16"."""

    section: str
    kind: str
    label: str  # a total, a pair's card, or an open run such as 6-7

    @classmethod
    def of(cls, name: str) -> "ChartRow":
        rest, _, label = name.rpartition(" ")
        section, _, kind = rest.rpartition(" ")
        return cls(section, kind, label)

    @property
    def is_doubled(self) -> bool:
        return "doubled" in self.section


def in_section(section: str, row: str) -> str:
    return f"{section} {row}".strip()


def with_cards(row: str, cards: int) -> str:
    """A hand as a list of mistakes names it."""
    is_total = cards > 0 and ChartRow.of(row).kind in ("hard", "soft")
    return f"{row} ({cards} cards)" if is_total else row


class Situation(NamedTuple):
    """What a table player sees, less the up card. The classic game needs only the first two."""

    row: str
    legal: int
    cards: int = 0  # 0 where their number makes no difference
    wager: Wager = Wager()
    run: str = ""

    @property
    def name(self) -> str:
        details = []
        if self.cards:
            details.append(f"{self.cards} cards")
        if self.run and ChartRow.of(self.row).kind == "hard":  # two sevens that cannot be split
            details.append(self.run)
        if self.wager != Wager():
            details.append(f"{self.wager.own} own and {self.wager.free} free")
        return f"{self.row} ({', '.join(details)})" if details else self.row


def situation_of(rules: Rules, context: int, wager: Wager, hand: Hand, legal: int) -> Situation:
    if context == INSURING:
        return Situation("insurance", legal)
    cards = hand.cards if _cards_matter(rules, wager) else 0
    return Situation(_row(rules, context, wager, hand, legal), legal, cards, wager.as_seen, hand.run)


def _cards_matter(rules: Rules, wager: Wager) -> bool:
    """Beyond what the legal actions already tell."""
    if rules.charlie:
        return True
    if wager.doubles:
        return False
    only_two_cards_double_free = rules.free_double and rules.double == "DAN"
    return rules.bonus_21 or only_two_cards_double_free


def _row(rules: Rules, context: int, wager: Wager, hand: Hand, legal: int) -> str:
    """A free pair shares the row of any other. It can only have come from splitting that very pair."""
    is_pair = hand.pair != "" and rules.hands > 1
    if allows(legal, SPLIT) or (is_pair and context == BEFORE_PEEK):
        return f"pair {hand.pair}"
    row = f"bonus {hand.run}" if hand.run and not is_pair else hand.row
    if wager.doubles:
        row = in_section("doubled", row)
    return in_section("free", row) if wager.free else row
