import pickle

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test

from oddsmith import InputError
from oddsmith.gym import lasvegas_env


@pytest.mark.parametrize("options", [{}, {"players": 3, "neutral": True, "render_mode": "ansi"}])
def test_the_libraries_checkers_pass(options):
    check_env(gymnasium.make("oddsmith.gym:oddsmith/LasVegas-v0", **options).unwrapped)
    api_test(lasvegas_env(**options), num_cycles=200)
    seed_test(lambda: lasvegas_env(**options), num_cycles=50)


def test_illegal_actions_take_the_lowest_face_unless_strict():
    env, won = gymnasium.make("oddsmith.gym:oddsmith/LasVegas-v0", opponents=["random"]), 0
    for seed in range(40):
        (_, info), over = env.reset(seed=seed), False
        while not over:
            legal = info["action_mask"][5]
            seen, reward, over, _, info = env.step(5)
            assert info["illegal"] != legal and seen in env.observation_space
        won += reward
    assert 0 < won < 35
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)
    strict = lasvegas_env(strict=True)
    strict.reset(seed=1)
    with pytest.raises(InputError, match="illegal"):
        for _ in range(50):
            strict.step(0)


@pytest.mark.parametrize(
    "opponents",
    [
        "random",
        "network",
        "mcts:simulations=5",
        "expert:samples=4",
        pytest.param("master:samples=4", marks=pytest.mark.verify),
    ],
)
def test_a_pickled_game_plays_on_alike_and_its_last_mask_allows_something(opponents):
    env = gymnasium.make("oddsmith.gym:oddsmith/LasVegas-v0", players=2, opponents=opponents)
    env.reset(seed=1)
    twin, over = pickle.loads(pickle.dumps(env)), False
    while not over:
        (seen, won, over, _, info), other = env.step(2), twin.step(2)
        assert (seen == other[0]).all() and won == other[1] and info["action_mask"].any()
