import numpy as np
import pytest

import oddsmith
from oddsmith.core.rng import bits, steer, stream


def test_a_steered_stream_gives_the_word_asked_for():
    rng = stream(1)
    for word in [0, 1, 2**64 - 1, *np.random.default_rng(1).integers(2**64, size=200, dtype=np.uint64)]:
        steer(rng, np.uint64(word))
        assert bits(rng) == word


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
