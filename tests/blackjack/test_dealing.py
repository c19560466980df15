"""The simulator's shoes and lanes, against plain twins, and the shuffles against their exact odds."""

from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from oddsmith.blackjack.counting.simulator import CountSimulation
from oddsmith.blackjack.simulation import dealing, lanes
from oddsmith.blackjack.simulation.dealing import LANES, ROWS, new_shoes
from oddsmith.blackjack.simulation.flat import FlatSimulation
from oddsmith.core.executor import Chunk
from oddsmith.core.protocol import CHANCE, NOBODY
from oddsmith.core.rng import fill, scaled, stream
from tests.support import load_game, load_player


def shuffles(counts, batches, removal=1, size=None, luck=None):
    """[shoe, place]"""
    shoes = new_shoes(np.array(counts), np.arange(len(counts)), removal, size or sum(counts))
    if luck is None:
        luck = stream(1)
    found = []
    for _ in range(batches):
        shoes.shuffle(luck)
        shoes.deal_to(shoes.size - 1)
        found.append(shoes.cards[: shoes.size].T.copy())
    return np.concatenate(found)


def assert_fits(seen, expected):
    """Pearson's χ², within four standard deviations of its mean."""
    seen, expected = np.broadcast_arrays(np.array(seen, float), expected)
    chi2, freedom = ((seen - expected) ** 2 / expected).sum(), seen.size - 1
    assert chi2 < freedom + 4 * (2 * freedom) ** 0.5


@pytest.mark.parametrize("counts", [[1] * 6, [3, 0, 4, 2]])
def test_every_order_of_a_small_shoe_is_as_likely(counts):
    dealt = shuffles(counts, 1000)
    seen = Counter(map(bytes, dealt))
    assert set(seen) == set(map(bytes, permutations(np.repeat(range(len(counts)), counts).tolist())))
    assert_fits(list(seen.values()), len(dealt) / len(seen))


@pytest.mark.parametrize("removal", [1, 0])
def test_six_decks_favour_no_place_no_next_card_and_no_neighbouring_shoe(removal):
    counts = np.array([24] * 8 + [96, 24])
    dealt, shares = shuffles(counts, 200, removal).astype(int), counts / 312
    assert_fits([np.bincount(column) for column in dealt.T], len(dealt) * shares)
    following = shares[:, None] * (counts - removal * np.eye(10)) / (312 - removal)
    for first, second, odds in (
        (dealt[:, 0::2], dealt[:, 1::2], following),
        (dealt[0::2], dealt[1::2], np.outer(shares, shares)),
    ):
        assert_fits(np.bincount((10 * first + second).ravel()), first.size * odds.ravel())


def test_the_vector_shuffle_equals_picking_from_a_list():
    counts, luck = [5, 0, 9, 3, 11], stream(1)
    shoes = new_shoes(np.array(counts), np.arange(5), 1, sum(counts))
    shoes.shuffle(luck)
    rng, piles = shoes.rng.copy(), [np.repeat(range(5), counts).tolist() for _ in range(LANES)]
    shoes.deal_to(3 * ROWS - 1)
    for first in range(0, 3 * ROWS, ROWS):
        words = np.empty(ROWS * LANES // 2, np.uint64)
        fill(rng, words)
        for row, (high, low) in enumerate(words.view(np.uint16).reshape(ROWS, 2, LANES).astype(np.uint64)):
            picked = [
                pile.pop(scaled(word, len(pile), rng)) for pile, word in zip(piles, high << 16 | low, strict=True)
            ]
            assert shoes.cards[first + row].tolist() == picked


def test_words_that_would_favour_a_card_are_replaced():
    """In a shoe this large, nearly half of all picks need their word's low half, and a few words are replaced."""
    left, rows = 29_861, 3000
    shoes = new_shoes(np.array([1]), np.array([0]), 1, 1)
    words = np.empty(rows * LANES // 2, np.uint64)
    fill(stream(1), words)
    high, low = words.view(np.uint16).reshape(rows, 2, LANES).astype(np.uint64).transpose(1, 0, 2)
    whole_words = high << 16 | low  # [row, lane]
    expected = whole_words * left >> 32

    shoes.rng[:] = twin = stream(2)
    favouring = np.argwhere(whole_words * left % 2**32 < 2**32 % left)
    assert len(favouring) >= 2
    for row, lane in favouring:
        expected[row, lane] = scaled(whole_words[row, lane], left, twin)
        assert expected[row, lane] != whole_words[row, lane] * left >> 32

    for row in range(rows):
        dealing._pick(shoes, stream(1)[0], row * LANES // 2, left)
        assert (shoes.dealer["picks"] == expected[row]).all()


def test_the_engine_draws_each_card_that_is_left_as_often():
    game, rng = load_game("1D", seen="5 5 5 K K A 2 2 2 2"), stream(1)
    state = game.new_states()[0]
    game.engine.start(state)
    for card in game.shoe.parse("5 9 9"):
        game.engine.resolve(state, card)
    drawn, odds = Counter(game.engine.sample(state, rng) for _ in range(30_000)), dict(game.outcomes(state))
    assert set(drawn) == set(odds)
    assert_fits([drawn[rank] for rank in odds], 30_000 * np.array(list(odds.values())))


def played_one_card_at_a_time(game, machine, policy, rounds):
    """The lanes' shoes, in their order, through the engine alone. Yields each round's winnings."""
    engine, luck = game.engine, stream(1, 0)
    cut = engine.cut if engine.removal else dealing.ENDLESS_CUT
    while rounds:
        batch = shuffles(machine.counts, 1, engine.removal, None if engine.removal else 400, luck)
        for shoe in batch[: max(rounds // (cut // lanes.SHORTEST_ROUND + 1), 1)]:
            state, cards, place = game.new_states()[0], machine.ranks[shoe].tolist(), 0
            while place < cut and rounds:
                engine.start(state)
                bet = policy.stake(engine, state["left"]) if hasattr(policy, "stake") else 1
                while engine.mover(state) != NOBODY:
                    if engine.mover(state) == CHANCE:
                        engine.resolve(state, cards[place])
                        place += 1
                    else:
                        engine.apply(state, policy.choose(engine, state, luck))
                rounds -= 1
                yield round(bet * engine.payoff(state, 0), 12)


@pytest.mark.parametrize(
    "rules, player",
    [
        ("6D H17 LS RSA", "basic"),
        ("1D CSM OBO RANK 6:5", "basic"),
        ("INF ES", "basic"),
        ("6D S17 DAS LS 5/6", "counter"),
        ("6D S17 DAS LS 5/6", "counter:system=ko"),
        ("4D ENHC", "counter:system=halves"),
    ],
)
def test_lanes_win_exactly_what_the_engine_does_on_the_same_shoes(rules, player):
    game, chunk = load_game(rules), Chunk(0, 2500)
    policy = load_player(player, game).make()
    work = (FlatSimulation if player == "basic" else CountSimulation).of(game, policy, 1)
    (tally,) = work(chunk) if player == "basic" else work.money(chunk)
    assert tally.outcomes == Counter(played_one_card_at_a_time(game, work.machine, policy, chunk.size))
