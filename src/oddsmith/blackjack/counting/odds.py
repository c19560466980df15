"""What each play is worth when every coming card is drawn from fixed shares, as from an infinite deck.

With p(c) the share of the card value c, and h + c what it makes of the hand h:

    P(dealer comes to g) = Σ over h and c with h + c = g of  P(dealer comes to h) · p(c)

    stand(h)  = Σ_r P(dealer ends on r) · pay(h, r)
    hit(h)    = Σ_c p(c) · best(h + c)
    double(h) = the same, with the doubled wager on h + c
    best(h)   = the largest that the rules allow of those three, and of a rescue
    split(x)  = Σ over the two hands of  Σ_c p(c) · best(x + c)          for a pair of x, which is not split again

The player's hands are taken by `kinds`, and the dealer's from the lowest up, so one pass solves each recurrence.
Each of these is a vector with a lane for every up card.

Where the dealer peeks, a natural ends the round before any play. The sums then leave that result out and
are not rescaled: every play falls short by the same factor, so they still compare rightly.
"""

from typing import NamedTuple

import numpy as np

from oddsmith.blackjack.counting.dealer_ways import DealerWays, dealer_ways
from oddsmith.blackjack.counting.kinds import Kinds, kinds_of
from oddsmith.blackjack.decks import MAX_RANKS
from oddsmith.blackjack.engine import BlackjackEngine
from oddsmith.blackjack.exact.constants import MAY_DOUBLE, MAY_HIT, MAY_SPLIT, MAY_SURRENDER
from oddsmith.blackjack.exact.hands import rank_of_each_card
from oddsmith.blackjack.game import Blackjack
from oddsmith.blackjack.rulebook.dealer import DEALER_BUST, DEALER_NATURAL, LOWEST_STANDING
from oddsmith.blackjack.rulebook.hands import EMPTY, after_the_deal
from oddsmith.blackjack.rulebook.wagers import FIRST_BET
from oddsmith.core.compiling.intrinsics import signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel, outlined_kernel
from oddsmith.core.compiling.vectors import Vector, add_product, aligned, at_least, load_field, store_field, where
from oddsmith.core.protocol import Array, State

FEW_LANES = 16  # for the usual decks, and MAX_RANKS for any other. A vector is slow unless it is a power of two long

# The fields of a record of worth, for one kind of hand, in initial bets. `best` is for one that was reached by drawing.
_WORTH = ("stand", "hit", "double", "split", "surrender", "best")


@compiled
class Odds(NamedTuple):
    """A `card` is a card value, numbered as the chart's columns are. Each field of a record here is by up card."""

    rank_of: Array  # [card] one of its ranks
    kinds: Kinds
    dealer: DealerWays
    legal: Array  # [context, wager, hand] a record of legality
    drawn_legal: Array  # [kind] the same, when it was reached by drawing
    # The rest is rewritten for each shoe, so each thread needs its own copy.
    shares: Array  # [card] p(c)
    reached: Array  # [place in `dealer`] its `chance`; a natural's leaves out what a peek finds
    naturals: Array  # [1] their `chance`, and whether the dealer `peeks`
    worth: Array  # [kind] a record of _WORTH
    by_up: Array  # [1] room for a `value`, to read a vector's lanes from


def new_odds(game: Blackjack) -> Odds:
    tables = game.tables
    ranks = rank_of_each_card(game.shoe)
    ups = len(ranks)
    lanes = FEW_LANES if ups <= FEW_LANES else MAX_RANKS
    kinds = kinds_of(tables, ranks)
    dealer = dealer_ways(tables, ranks)

    reached = _records(dealer.places, ("chance",), lanes)
    reached["chance"][-ups:, :ups] = np.eye(ups)  # the up cards alone, for good
    naturals = _records(1, ("chance", "peeks"), lanes)
    naturals["peeks"][0, :ups] = tables.peeks
    return Odds(
        rank_of=np.array(ranks, np.uint32),
        kinds=kinds,
        dealer=dealer,
        legal=_legality(tables.legal, lanes),
        drawn_legal=_legality(kinds.legal, lanes),
        shares=np.zeros(ups),
        reached=reached,
        naturals=naturals,
        worth=_records(len(kinds.pay), _WORTH, lanes),
        by_up=_records(1, ("value",), lanes),
    )


def with_own_scratch(odds: Odds) -> Odds:
    return odds._replace(
        shares=odds.shares.copy(),
        reached=_aligned_copy(odds.reached),
        naturals=_aligned_copy(odds.naturals),
        worth=_aligned_copy(odds.worth),
        by_up=_aligned_copy(odds.by_up),
    )


def _aligned_copy(records: Array) -> Array:
    copy = aligned(records.shape, records.dtype)
    copy[:] = records
    return copy


def _records(count: int, fields: tuple[str, ...], lanes: int) -> Array:
    return aligned((count,), np.dtype([(name, "f8", lanes) for name in fields], align=True))


def _legality(masks: Array, lanes: int) -> Array:
    """Given `masks[…, up]`, records of them `by_up`, and of what is legal `anywhere` and `everywhere`."""
    record = np.dtype([("by_up", "i8", lanes), ("anywhere", "i8"), ("everywhere", "i8")], align=True)
    records = np.zeros(masks.shape[:-1], record)
    records["by_up"][..., : masks.shape[-1]] = masks
    records["anywhere"] = np.bitwise_or.reduce(masks, axis=-1)
    records["everywhere"] = np.bitwise_and.reduce(masks, axis=-1)
    return records


@outlined_kernel
def work_out(odds: Odds, last_kind: int) -> None:
    """Solve the recurrences as far as this kind. `odds.shares` comes as numbers of cards, and leaves as shares."""
    unseen = 0.0
    for card in range(len(odds.shares)):
        unseen += odds.shares[card]
    for card in range(len(odds.shares)):
        odds.shares[card] /= unseen

    _play_dealer(odds)
    for kind in range(last_kind + 1):
        _value_kind(odds, unsigned(kind))


@kernel
def _play_dealer(odds: Odds) -> None:
    dealer = odds.dealer
    for target in dealer.targets:
        chance = 0.0 * load_field(odds.naturals[0]["peeks"])  # a vector of zeros
        for at in range(target["first_way"], target["end_way"]):
            way = dealer.ways[at]
            chance = add_product(chance, odds.shares[way["card"]], load_field(odds.reached[way["source"]]["chance"]))
        store_field(odds.reached[target["place"]]["chance"], chance)

    naturals = load_field(odds.reached[DEALER_NATURAL]["chance"])
    busts = 1.0 - naturals  # most ways lead there, so it is quicker to find as what is left over
    for total in range(unsigned(LOWEST_STANDING), unsigned(odds.kinds.pay.shape[1])):
        busts = busts - load_field(odds.reached[total]["chance"])
    store_field(odds.reached[DEALER_BUST]["chance"], busts)
    store_field(odds.naturals[0]["chance"], naturals)
    store_field(odds.reached[DEALER_NATURAL]["chance"], naturals - peeked_naturals(odds))


@kernel
def peeked_naturals(odds: Odds) -> Vector:
    """The chance that a peek ends the round."""
    return load_field(odds.naturals[0]["chance"]) * load_field(odds.naturals[0]["peeks"])


@kernel
def _value_kind(odds: Odds, kind: int) -> None:
    kinds = odds.kinds
    worth = odds.worth[kind]
    stand = kinds.pay[kind, DEALER_BUST] * load_field(odds.reached[DEALER_BUST]["chance"])
    for result in range(unsigned(DEALER_BUST + 1), unsigned(kinds.pay.shape[1])):
        stand = add_product(stand, kinds.pay[kind, result], load_field(odds.reached[result]["chance"]))
    store_field(worth["stand"], stand)

    legal = odds.drawn_legal[kind]
    if legal["anywhere"]:
        hit = double = 0.0 * stand
        for card in range(len(odds.shares)):
            share = odds.shares[card]
            hit = add_product(hit, share, load_field(odds.worth[kinds.after_hit[kind, card]]["best"]))
            double = add_product(double, share, load_field(odds.worth[kinds.after_double[kind, card]]["best"]))
        store_field(worth["hit"], hit)
        store_field(worth["double"], double)
        store_field(worth["surrender"], load_field(odds.worth[kinds.after_surrender[kind]]["stand"]))
    store_field(worth["best"], best_value(worth, legal, MAY_HIT | MAY_DOUBLE | MAY_SURRENDER))


@kernel
def best_value(worth: State, legal: State, considered: int) -> Vector:
    """That of standing, or of the best legal action in the mask `considered`."""
    best = load_field(worth["stand"])
    best = _better_where_legal(best, worth["hit"], legal, considered & MAY_HIT)
    best = _better_where_legal(best, worth["double"], legal, considered & MAY_DOUBLE)
    best = _better_where_legal(best, worth["split"], legal, considered & MAY_SPLIT)
    return _better_where_legal(best, worth["surrender"], legal, considered & MAY_SURRENDER)


@kernel
def _better_where_legal(best: Vector, field: Array, legal: State, action_bit: int) -> Vector:
    if not legal["anywhere"] & action_bit:
        return best
    better = at_least(best, load_field(field))
    if legal["everywhere"] & action_bit:
        return better
    return where(load_field(legal["by_up"]) & action_bit, better, best)


@kernel
def value_split(engine: BlackjackEngine, odds: Odds, wager: int, hand: int, rank: int) -> None:
    """Fill in the `split` of a pair of this rank, once `work_out` has valued every kind."""
    added = signed(engine.staked[wager, hand]["added"])
    first_hand = _split_hand_value(engine, odds, wager, rank)
    added_hand = first_hand if added == wager else _split_hand_value(engine, odds, added, rank)
    store_field(odds.worth[odds.kinds.of[wager, hand]]["split"], first_hand + added_hand)


@kernel
def _split_hand_value(engine: BlackjackEngine, odds: Odds, wager: int, rank: int) -> Vector:
    context = engine.after_split[rank, -1]  # as with the most hands allowed, so that no further split is legal
    one_card = engine.add[EMPTY, rank]
    value = 0.0 * peeked_naturals(odds)  # a vector of zeros
    for card in range(len(odds.shares)):
        hand = after_the_deal(engine.add[one_card, odds.rank_of[card]])
        worth = odds.worth[odds.kinds.of[wager, hand]]
        played = best_value(worth, odds.legal[context, wager, hand], MAY_HIT | MAY_DOUBLE)
        value = add_product(value, odds.shares[card], played)
    return value


@kernel
def early_surrender_value(engine: BlackjackEngine, odds: Odds, hand: int) -> Vector:
    """The plays leave out what a peeked natural does to the hand. To compare with them, this has it taken away."""
    given_up = engine.staked[FIRST_BET, hand]["gave_up"]
    against_natural = engine.pay[FIRST_BET, given_up, DEALER_NATURAL] - engine.pay[FIRST_BET, hand, DEALER_NATURAL]
    standing = load_field(odds.worth[odds.kinds.of[FIRST_BET, given_up]]["stand"])
    return add_product(standing, against_natural, load_field(odds.naturals[0]["chance"]))
