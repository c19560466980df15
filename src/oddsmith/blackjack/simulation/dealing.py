"""Many shoes, shuffled side by side and only as far as they are played.

A shoe is the running totals of its symbols' counts. A pick below a total takes one off it, and the number
of totals that the pick reaches names the card. That is a few vector instructions for a row of shoes, where
a Fisher-Yates step would chase a pointer in each. The order depends on the seed alone, never on the play.
"""

from typing import Any, NamedTuple

import numpy as np

from oddsmith.blackjack.decks import MAX_RANKS
from oddsmith.blackjack.engine import OUT_OF_CARDS
from oddsmith.core.compiling.intrinsics import rarely, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, aligned, as_mask, load, store, top_of_product
from oddsmith.core.errors import InputError
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream, below, bits, fill, scaled

LANES = 256  # shoes
ROWS = 8  # cards dealt to each at a time

_DEALER = np.dtype(
    [
        ("randoms", "u2", (ROWS, 2, LANES)),
        ("picks", "u2", LANES),
        ("totals", "u2", (MAX_RANKS, LANES)),  # cards left of this symbol and those before it
        ("ready", "i8"),  # rows of `cards` dealt so far
        ("lane", "u8"),  # these three are for `next_card`
        ("start", "i8"),
        ("place", "i8"),
    ],
    align=True,
)


@compiled
class Shoes(NamedTuple):
    size: int  # cards in each
    removal: int
    full: Array  # [symbol] the totals after a shuffle
    ranks: Array  # [symbol]
    cards: Array  # [place, lane] symbol; the discards follow `size`, if a round needs them
    dealer: State
    words: Array  # the dealer's `randoms`, four to a word
    rng: Stream

    def shuffle(self, luck: Stream) -> None:
        self.rng[0], self.dealer["ready"] = bits(luck), 0
        for symbol in range(len(self.full) - 1):
            for lane in range(LANES):
                self.dealer["totals"][symbol, lane] = self.full[symbol]

    def deal_to(self, place: int) -> None:
        """Make `cards[place]` ready in every lane."""
        while place >= self.dealer["ready"]:
            _deal_rows(self)

    def seek(self, lane: int, start: int, place: int) -> None:
        """Make `next_card` go on from `place`, in a round that began at `start`."""
        self.dealer["lane"], self.dealer["start"], self.dealer["place"] = lane, start, place

    def next_card(self, engine: Any, state: State) -> int:
        place = self.dealer["place"]
        self.dealer["place"] += 1
        if rarely(place >= self.dealer["ready"]):
            _deal_ahead(self, place)
        return self.ranks[self.cards[unsigned(place), self.dealer["lane"]]]


def new_shoes(counts: Array, ranks: Array, removal: int, size: int) -> Shoes:
    """`counts[symbol]` make a full shoe. With no removal, `size` is just how many cards may be asked for."""
    dealer = aligned((1,), _DEALER)[0]
    cards = aligned((2 * size + ROWS, LANES), np.uint8)
    words = dealer["randoms"].reshape(-1).view(np.uint64)
    return Shoes(size, removal, np.cumsum(counts), ranks.astype(np.uint8), cards, dealer, words, np.zeros(1, np.uint64))


@outlined_kernel
def _deal_rows(shoes: Shoes) -> None:
    dealer, place, last = shoes.dealer, shoes.dealer["ready"], len(shoes.full) - 1
    fill(shoes.rng, shoes.words)
    for row in range(ROWS):
        _pick(dealer, unsigned(row), max(shoes.full[last] - shoes.removal * (place + row), 1), shoes.rng)
        for first in range(0, LANES, WIDTH):
            picks = load(dealer["picks"], (first,))
            symbols = 0 * picks + last
            for symbol in range(last):
                totals = load(dealer["totals"], (symbol, first))
                symbols = symbols - (picks < totals)
                if shoes.removal:
                    store(dealer["totals"], (symbol, first), totals - (picks < totals))
            store(shoes.cards, (place + row, first), symbols)
    dealer["ready"] = min(place + ROWS, shoes.size)


@kernel
def _pick(dealer: State, row: int, left: int, rng: Stream) -> None:
    """`scaled` for every lane, in 16-bit halves, which fill a vector four times as well as its 64-bit products."""
    randoms = dealer["randoms"]
    for first in range(0, LANES, WIDTH):
        high, carried = load(randoms, (row, 0, first)), top_of_product(load(randoms, (row, 1, first)), left)
        middle = high * left + carried
        store(dealer["picks"], (first,), top_of_product(high, left) + (middle < carried))
        if rarely(as_mask(middle < 1) != 0):  # some word may be one that `scaled` replaces
            for lane in range(first, first + WIDTH):
                word = np.uint64(randoms[row, 0, lane]) << np.uint64(16) | randoms[row, 1, lane]
                dealer["picks"][lane] = scaled(word, left, rng)


@outlined_kernel
def _deal_ahead(shoes: Shoes, place: int) -> None:
    if place < shoes.size:
        return shoes.deal_to(place)
    cards, left = shoes.cards[:, shoes.dealer["lane"]], shoes.dealer["start"] - (place - shoes.size)
    if left <= 0:
        raise InputError(OUT_OF_CARDS)
    pick = below(shoes.rng, left)
    cards[place], cards[pick] = cards[pick], cards[left - 1]
