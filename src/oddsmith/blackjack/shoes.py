"""The cards in the shoe before the deal, and whether they are enough."""

import re
from collections.abc import Iterable, Mapping, Sequence

from oddsmith.blackjack.decks import MAX_CARDS, POINT, Cards, Deck, ace_first
from oddsmith.blackjack.rules import Rules
from oddsmith.core.errors import InputError, quoted

Counts = str | Sequence[int] | Mapping[str, int]  # in the order of `ace_first`, or by card


def fill_shoe(rules: Rules, deck: Deck, counts: Counts | None = None, seen: Cards | None = None) -> Deck:
    """The deck times the number of decks, or the given counts, less the cards seen."""
    if rules.decks is None and (counts is not None or seen is not None):
        raise InputError("An infinite deck (INF) has no --shoe or --seen. Give a number of decks, such as 6D.")
    if counts is None:
        shoe = deck.with_copies(rank.copies * (rules.decks or 1) for rank in deck.ranks)
    elif isinstance(counts, Mapping):
        shoe = _from_cards(deck, counts)
    elif rules.split_by_rank:
        raise InputError("RANK needs each rank's count, which --shoe does not give. Use --seen or a deck file.")
    else:
        shoe = _from_counts(deck, counts)
    if shoe.size > MAX_CARDS:
        raise InputError(f"The shoe has {shoe.size:,} cards, over the limit of {MAX_CARDS:,}. Use fewer.")
    return shoe if seen is None else without(shoe, shoe.parse(seen), rules.split_by_rank)


def without(shoe: Deck, cards: Iterable[int], by_rank: bool) -> Deck:
    """Unless ranks matter, any card of the same value will do: people write T for every ten."""
    left = [rank.copies for rank in shoe.ranks]
    for card in cards:
        alike = [card] if by_rank else [at for at, c in enumerate(shoe.columns) if c == shoe.columns[card]]
        source = next((at for at in (card, *alike) if left[at]), None)
        if source is None:
            held = sum(shoe.ranks[at].copies for at in alike)
            raise InputError(
                f"Too many cards {quoted(shoe.ranks[card].name)}: the shoe holds only {held}. "
                "Check the cards, or use more decks."
            )
        left[source] -= 1
    return shoe.with_copies(left)


def _from_cards(deck: Deck, counts: Mapping[str, int]) -> Deck:
    copies = [0] * len(deck.ranks)
    for card, count in counts.items():
        copies[deck.find(card)] += _whole_count(card, str(count))
    return deck.with_copies(copies)


def _whole_count(card: str, word: str) -> int:
    if not re.fullmatch(r"\d{1,9}(\.0)?", word, re.ASCII):
        raise InputError(f"The shoe's count of {card} is {quoted(word)}. Give a whole number of 0 or more.")
    return int(float(word))


def _from_counts(deck: Deck, counts: str | Sequence[int]) -> Deck:
    order = ace_first(deck.labels)
    words = re.findall(r"[^\s,;\[\]]+", counts) if isinstance(counts, str) else [str(n) for n in counts]
    if len(words) != len(order):
        raise InputError(f"The shoe has {len(words)} counts. Give {len(order)}, for {' '.join(order)} in turn.")
    copies = [0] * len(deck.ranks)
    for label, word in zip(order, words, strict=True):
        alike = [at for at, rank in enumerate(deck.ranks) if rank.label == label]
        each, spare = divmod(_whole_count(label, word), len(alike))  # they are shared as evenly as can be
        for place, at in enumerate(alike):
            copies[at] = each + 1 if place < spare else each
    return deck.with_copies(copies)


def cards_to_finish(shoe: Deck, hands: int) -> int:
    """How many cards of this shoe, whichever they are, always finish a round of so many hands.

    The shoe can run dry only while every hand but for its last card is under 21, and the dealer's
    under 17. The answer is over `shoe.size` if even the whole shoe may fail.
    """
    values: list[int] = []
    for value, copies in sorted((rank.low_value, rank.copies) for rank in shoe.ranks):
        values += [value] * copies
    step = _finest_step(shoe)
    room = hands * (21 * POINT - step) + (17 * POINT - step)
    held = 0
    for count, value in enumerate(values):
        held += value  # the last cards are at most the `hands` after these
        if held > room and count + hands < len(values):
            return count + hands + 1
    return len(values) + 1


def _finest_step(shoe: Deck) -> int:
    return POINT if all(rank.value % POINT == 0 for rank in shoe.ranks) else 1
