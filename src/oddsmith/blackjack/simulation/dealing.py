"""Many shoes, shuffled side by side and only as far as they are played.

Each shoe has a *lane*, and holds *symbols*: the kinds of card that the rules tell apart. It is kept as the
running totals of their counts. To deal, pick a whole number below the last total. The card is the first
symbol whose total exceeds the pick, and that total and all later ones lose one:

    counts 2 1 3    totals 2 3 6    the pick 2 deals symbol 1    totals 2 2 5

That is a few vector instructions for a row of shoes, where a Fisher-Yates step would chase a pointer in each.
The order depends on the seed alone, never on the play.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.decks import MAX_RANKS
from oddsmith.blackjack.engine import OUT_OF_CARDS, BlackjackEngine
from oddsmith.blackjack.game import Blackjack
from oddsmith.core.compiling.intrinsics import rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import WIDTH, aligned, as_mask, load, store, top_of_product
from oddsmith.core.errors import InputError
from oddsmith.core.masks import first_of, without_first
from oddsmith.core.protocol import Array, State
from oddsmith.core.rng import Stream, below, bits, fill_after, mix, scaled, set_aside, word_after

LANES = 256  # shoes
ROWS = 8  # cards dealt to each at a time
ENDLESS_CUT = 240  # an infinite deck is played in stretches of about so many cards
RED, BLACK = 1, -1
_ROW_WORDS = LANES // 4  # of 64 bits, for the high halves of a row's random numbers; as many follow for the low ones

_DEALER = np.dtype(
    [
        ("high_words", "u8", _ROW_WORDS),  # for the row being dealt
        # These two are signed, since processors compare those faster.
        ("picks", "i2", LANES),  # [lane] for that row
        ("totals", "i2", (MAX_RANKS, LANES)),  # [symbol, lane] cards left of this symbol and those before it
        ("suit_rng", "u8", (1,)),  # a stream apart, since whether suits are drawn depends on the play
        ("ready", "i8"),  # rows of `cards` dealt so far
        # Where `next_card` reads.
        ("lane", "u8"),
        ("start", "i8"),  # the place of the round's first card
        ("place", "i8"),
    ],
    align=True,
)


@compiled
class Shoes(NamedTuple):
    """The engine can read one lane of them as its `CardSource`."""

    size: int  # cards in each
    removal: int  # 1, or 0 for an infinite deck
    full: Array  # [symbol] the totals after a shuffle
    ranks: Array  # [symbol] a rank that it stands for
    cards: Array  # [place, lane] symbol; the discards follow `size`, if a round needs them
    dealer: State  # _DEALER
    high_halves: Array  # [lane] the dealer's `high_words`, cut in four
    rng: Stream

    def shuffle(self, luck: Stream) -> None:
        self.rng[0] = bits(luck)
        self.dealer["suit_rng"][0] = mix(self.rng[0])
        self.dealer["ready"] = 0
        for symbol in range(len(self.full) - 1):  # the last total is the cards left, which is alike in every lane
            for lane in range(LANES):
                self.dealer["totals"][symbol, lane] = self.full[symbol]

    def deal_to(self, place: int) -> None:
        """Make `cards[place]` ready in every lane."""
        while place >= self.dealer["ready"]:
            _deal_rows(self)

    def seek(self, lane: int, start: int, place: int) -> None:
        """Make `next_card` go on from `place`, in a round that began at `start`."""
        self.dealer["lane"] = lane
        self.dealer["start"] = start
        self.dealer["place"] = place

    def next_card(self, engine: BlackjackEngine, state: State) -> int:
        place = self.dealer["place"]
        self.dealer["place"] += 1
        if rarely(place >= self.dealer["ready"]):
            _deal_ahead(self, place)
        symbol = self.cards[unsigned(place), self.dealer["lane"]]
        return signed(self.ranks[symbol])

    def next_suiting(self, engine: BlackjackEngine, state: State) -> int:
        return engine.random_suiting(state, self.dealer["suit_rng"])


class Symbols(NamedTuple):
    ranks: Array  # [symbol] a rank that it stands for
    counts: Array  # [symbol] in a full shoe
    colours: Array  # [symbol] RED, BLACK, or 0 for either


def symbols_of(game: Blackjack, coloured: Sequence[int] = ()) -> Symbols:
    """Half the cards of a `coloured` rank are red. Its two symbols are neighbours, so a seed deals the same ranks."""
    symbol_of = np.arange(len(game.shoe.ranks)) if game.rules.split_by_rank else np.array(game.shoe.columns)
    _, ranks = np.unique(symbol_of, return_index=True)
    counts = np.bincount(symbol_of, [rank.copies for rank in game.shoe.ranks]).astype(np.int64)
    rows = []
    for rank, count in zip(ranks.tolist(), counts.tolist(), strict=True):
        if rank in coloured:
            rows += [(rank, count // 2, RED), (rank, count - count // 2, BLACK)]
        else:
            rows.append((rank, count, 0))
    return Symbols(*np.array(rows).T.copy())


def shoe_size(game: Blackjack) -> int:
    return game.shoe.size if game.engine.removal else ENDLESS_CUT + game.longest_round


def places_in_a_lane(game: Blackjack) -> int:
    """A round may read on past the end of the shoe, as long as it is then played again."""
    return shoe_size(game) + game.longest_round


def shoes_for(game: Blackjack, counts: Array, ranks: Array) -> tuple[Shoes, int]:
    """With the place from which no round begins."""
    cut = game.engine.cut if game.engine.removal else ENDLESS_CUT
    return new_shoes(counts, ranks, game.engine.removal, shoe_size(game), places_in_a_lane(game)), cut


@kernel
def lanes_for(rounds: int, most_rounds_in_shoe: int) -> int:
    """Toward the end fewer lanes play, so that no shoe but the very last is cut short."""
    return min(max(rounds // most_rounds_in_shoe, 1), LANES)


def new_shoes(counts: Array, ranks: Array, removal: int, size: int, places: int = 0) -> Shoes:
    """`counts[symbol]` make a full shoe. With no removal, `size` is just how many cards may be asked for."""
    dealer = aligned((1,), _DEALER)[0]
    return Shoes(
        size=size,
        removal=removal,
        full=np.cumsum(counts),
        ranks=ranks.astype(np.uint8),
        cards=aligned((max(2 * size + ROWS, places), LANES), np.uint8),
        dealer=dealer,
        high_halves=dealer["high_words"].view(np.uint16),
        rng=np.zeros(1, np.uint64),
    )


@outlined_kernel
def _deal_rows(shoes: Shoes) -> None:
    """Deal the next ROWS cards of every shoe."""
    dealer = shoes.dealer
    place = dealer["ready"]
    last = len(shoes.full) - 1
    bookmark = set_aside(shoes.rng, ROWS * 2 * _ROW_WORDS)
    for row in range(ROWS):
        left = shoes.full[last] - shoes.removal * (place + row)
        _pick(shoes, bookmark, row * 2 * _ROW_WORDS, max(left, 1))  # rows past the end of the shoe are never read
        for first in range(0, LANES, WIDTH):
            picks = load(dealer["picks"], (first,))
            symbols = 0 * picks + last  # a vector that is `last` in every lane
            for symbol in range(last):
                totals = load(dealer["totals"], (symbol, first))
                exceeds = picks < totals  # 1 or 0 in each lane: a vector cannot branch
                symbols = symbols - exceeds
                if shoes.removal:
                    store(dealer["totals"], (symbol, first), totals - exceeds)
            store(shoes.cards, (place + row, first), symbols)
    dealer["ready"] = min(place + ROWS, shoes.size)


@kernel
def _pick(shoes: Shoes, bookmark: np.uint64, earlier_words: int, left: int) -> None:
    """`scaled` for every lane: the pick is the top 16 bits of the 48 in word · left.

    A word's low half adds less than `left` to the middle 16 bits. So it matters only where those are about to carry,
    or are the 0 at which `scaled` may replace the word. In any other lane it is never worked out.
    """
    dealer = shoes.dealer
    fill_after(bookmark, earlier_words, dealer["high_words"])
    for first in range(0, LANES, WIDTH):
        store(dealer["picks"], (first,), top_of_product(load(shoes.high_halves, (first,)), left))

    for first in range(0, LANES, WIDTH):
        high = load(shoes.high_halves, (first,))
        in_doubt = as_mask(high * left + (left - 1) < left)  # the sum wraps round
        while rarely(in_doubt != 0):
            lane = unsigned(first + first_of(in_doubt))
            in_doubt = without_first(in_doubt)
            four_halves = word_after(bookmark, earlier_words + _ROW_WORDS + signed(lane) // 4)
            low = np.uint16(four_halves >> unsigned(16 * (signed(lane) % 4)))
            word = np.uint64(shoes.high_halves[lane]) << np.uint64(16) | np.uint64(low)
            dealer["picks"][lane] = scaled(word, left, shoes.rng)


@outlined_kernel
def _deal_ahead(shoes: Shoes, place: int) -> None:
    """Make a card ready for `next_card`. Past the end of the shoe, it is drawn from that lane's discards."""
    if place < shoes.size:
        shoes.deal_to(place)
        return
    already_drawn = place - shoes.size
    discards = shoes.dealer["start"] - already_drawn
    if discards <= 0:
        raise InputError(OUT_OF_CARDS)
    cards = shoes.cards[:, shoes.dealer["lane"]]
    pick = below(shoes.rng, discards)
    cards[place] = cards[pick]
    cards[pick] = cards[discards - 1]  # the last discard fills the gap
