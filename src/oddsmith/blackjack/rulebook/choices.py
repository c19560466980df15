"""The legal actions.

Where sources differ, we read them so:
- A hand over 21 is bust even if it was dealt so, and then cannot be split.
- `ES10` and `LS10` allow surrender against a ten and nothing else.
- Early surrender is a decision of its own only before a peek. Otherwise nothing happens between it
  and the first play, so the two are offered together.
- Any hand that was doubled may be rescued or redoubled, whatever limits the first double.
"""

from oddsmith.blackjack.decks import POINT, Rank
from oddsmith.blackjack.rulebook.dealer import peeks_under
from oddsmith.blackjack.rulebook.hands import FIXED, GAVE_UP_EARLY, GAVE_UP_LATE, TWENTY_ONE, Hand, is_finished
from oddsmith.blackjack.rulebook.wagers import Wager
from oddsmith.blackjack.rules import Rules
from oddsmith.core.compiling.kernels import formula
from oddsmith.core.masks import actions_in

ACTIONS = ("stand", "hit", "double", "split", "surrender", "insure", "decline")
STAND, HIT, DOUBLE, SPLIT, SURRENDER, INSURE, DECLINE = range(7)

# The moments at which a hand may have a choice. LAST: no further split is allowed.
CONTEXTS = range(7)
UNSPLIT, AFTER_SPLIT, AFTER_LAST_SPLIT, AFTER_ACES, AFTER_LAST_ACES, INSURING, BEFORE_PEEK = CONTEXTS


def legal_actions(rules: Rules, context: int, wager: Wager, hand: Hand, up: Rank) -> list[int]:
    """Empty if the hand has no choice."""
    if context == INSURING:
        just_dealt = hand.cards == 2 or hand == FIXED[TWENTY_ONE]
        return [INSURE, DECLINE] if rules.insurance and up.is_ace and just_dealt else []
    if hand.cards < 2 or is_finished(rules, hand):
        return []
    if wager.doubles:
        return _legal_after_double(rules, wager)
    may_surrender = hand.cards == 2 and _may_surrender(rules, up)
    surrender_comes_first = "LS" not in rules.surrender and peeks_under(rules, up)
    if context == BEFORE_PEEK:
        return [SURRENDER, DECLINE] if may_surrender and surrender_comes_first else []
    if context != UNSPLIT and not _can_follow_split(rules, context, hand):
        return []
    may_split = hand.pair != "" and rules.hands > 1 and context in (UNSPLIT, AFTER_SPLIT, AFTER_ACES)
    if context in (AFTER_ACES, AFTER_LAST_ACES) and not rules.hit_split_aces:
        return _legal_on_split_ace(rules, hand, may_split)

    actions = [STAND, HIT]
    if _may_double(rules, hand) and (context == UNSPLIT or rules.double_after_split):
        actions.append(DOUBLE)
    if may_split:
        actions.append(SPLIT)
    if may_surrender and context == UNSPLIT and not surrender_comes_first:
        actions.append(SURRENDER)
    return actions


def _legal_after_double(rules: Rules, wager: Wager) -> list[int]:
    """It may never hit. Standing is a choice only if there is another."""
    others = []
    if wager.doubles < rules.doubles:
        others.append(DOUBLE)
    if rules.rescue:
        others.append(SURRENDER)
    return [STAND, *others] if others else []


def _can_follow_split(rules: Rules, context: int, hand: Hand) -> bool:
    """A split hand that is a pair is a pair of the card that was split."""
    if rules.hands == 1:
        return False
    aces_were_split = context in (AFTER_ACES, AFTER_LAST_ACES)
    return not hand.pair or (hand.pair == "A") == aces_were_split


def _legal_on_split_ace(rules: Rules, hand: Hand, may_split: bool) -> list[int]:
    """Where it cannot be hit. Standing is a choice only if there is another."""
    others = []
    if rules.double_split_aces and hand.cards == 2:
        others.append(DOUBLE)
    if may_split and hand.pair == "A" and rules.resplit_aces:
        others.append(SPLIT)
    return [STAND, *others] if others else []


def _may_double(rules: Rules, hand: Hand) -> bool:
    if rules.double in ("D8", "D9", "D10", "D11"):
        lowest = int(rules.double.removeprefix("D")) * POINT
        return hand.cards == 2 and not hand.soft and lowest <= hand.total <= 11 * POINT
    return rules.double == "DAN" or (rules.double == "DOA" and hand.cards == 2)


def _may_surrender(rules: Rules, up: Rank) -> bool:
    if rules.surrender in ("LS10", "ES10"):
        return up.label == "T"
    return rules.surrender != "NS"


def hand_after_surrender(rules: Rules, wager: Wager) -> int:
    """A rescue is a late surrender, even where the first one is early."""
    is_early = "ES" in rules.surrender and not wager.doubles
    return GAVE_UP_EARLY if is_early else GAVE_UP_LATE


def context_after_split(rules: Rules, card: Rank, hands: int) -> int:
    if card.is_ace:
        return AFTER_ACES if hands < rules.hands and rules.resplit_aces else AFTER_LAST_ACES
    return AFTER_SPLIT if hands < rules.hands else AFTER_LAST_SPLIT


def mask_of(actions: list[int]) -> int:
    mask = 0
    for action in actions:
        mask |= 1 << action
    return mask


@formula
def allows(legal: int, action: int) -> bool:
    """Whether a mask of legal actions holds this one."""
    return legal >> action & 1 != 0


def describe_legal(mask: int) -> str:
    return "/".join(ACTIONS[action] for action in actions_in(mask))
