import numpy as np
import pytest

import oddsmith
from oddsmith.core.compiling.kernels import bound
from oddsmith.core.rng import bits, steer, stream
from oddsmith.methods.even_luck import STEPS, new_even_luck
from tests.support import load_game


def test_a_steered_stream_gives_the_word_asked_for():
    rng = stream(1)
    for word in [0, 1, 2**64 - 1, *np.random.default_rng(1).integers(2**64, size=200, dtype=np.uint64)]:
        steer(rng, np.uint64(word))
        assert bits(rng) == word


def test_an_iteration_gets_its_own_numbers_whichever_came_before():
    game = load_game("lasvegas")
    state = game.new_states()[0]
    rng = stream(1)
    luck = new_even_luck(is_on=True)
    for _search in range(2):
        bound(luck).new_search(rng)
        for k in [0, 0, 1, 2, 3, 1, 4, 5, 2, 3, 0]:
            bound(luck).new_iteration(game.engine, state, k, rng)
            assert (luck.numbers == luck.shifts + np.uint64(k) * STEPS).all()


def test_even_chance_is_right_on_average_and_varies_far_less():
    """Doubling ends the player's choices, so the search's value of it is a plain mean."""

    def value_of_doubling(player, seed):
        return oddsmith.advise("lab", cards="6 5", up="6", player=player, seed=seed).values["double"]

    exact = value_of_doubling("optimal", 1)
    errors = {}
    for chance in ("even", "random"):
        errors[chance] = np.array([value_of_doubling(f"mcts:chance={chance}", seed) - exact for seed in range(60)])
    assert errors["even"].mean() == pytest.approx(0, abs=4 * errors["even"].std() / np.sqrt(60))
    assert errors["even"].std() < 0.8 * errors["random"].std()


@pytest.mark.verify
def test_the_default_search_gives_away_far_less_than_the_simpler_ones():
    def regret(player):
        return oddsmith.grade("lab", player, n=1500, seed=1).regret

    assert regret("mcts") < 0.6 * regret("mcts:backup=max") < 0.6 * regret("mcts:backup=mean,transpositions=false")
