import runpy

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import oddsmith
from oddsmith.gym import grade_policy
from tests.support import ROOT


def make(rules, **options):
    return gymnasium.make("oddsmith.gym:oddsmith/Blackjack-v0", rules=rules, **options)


@pytest.mark.parametrize("observation", ["box", "discrete"])
@pytest.mark.parametrize("rules, deck", [("6D H17 ES", None), ("textbook", None), ("lab", "high")])
def test_the_checker_passes_and_observations_stay_in_their_space(rules, deck, observation):
    env = make(rules, deck=deck, observation=observation, render_mode="ansi")
    check_env(env.unwrapped)
    env.action_space.seed(1)
    for _ in range(200):
        (seen, info), over = env.reset(), False
        while not over:
            action, mask = env.action_space.sample(), info["action_mask"]
            seen, _, over, _, info = env.step(action)
            assert seen in env.observation_space and info["illegal"] == (not mask[action])
    assert "Dealer shows" in env.render()


@pytest.mark.verify
def test_a_fixed_policy_earns_what_it_earns_in_gymnasiums_own_game():
    def earnings(env):
        env.reset(seed=1)
        for _ in range(20_000):
            (seen, _), over = env.reset(), False
            while not over:
                seen, reward, over, _, _ = env.step(int(seen[0] < 17))
            yield reward

    exact = grade_policy(make("textbook"), lambda seen: seen[0] < 17).ev
    for env in (make("textbook"), gymnasium.make("Blackjack-v1", sab=True)):
        assert np.mean(list(earnings(env))) == pytest.approx(exact, abs=0.02)


def test_chosen_hands_forced_stands_and_strictness():
    env = make("6D", strict=True)
    assert env.reset(options={"cards": "T 6", "up": "T"})[0].tolist() == [16, 10, 0, 1, 0, 0, 0, 0]
    with pytest.raises(oddsmith.InputError, match="illegal"):
        env.step(3)
    assert env.reset(options={"cards": "A K", "up": "5"})[1]["action_mask"].sum() == 1
    assert env.step(0)[1:3] == (1.5, True)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_value_iteration_on_p_finds_the_optimum():
    env = make("hitstick", observation="discrete")
    moves, values = env.unwrapped.P, np.zeros(env.observation_space.n)
    for _ in range(25):
        q = np.array([[sum(p * (r + values[to]) for p, to, r, _ in moves[s][a]) for a in (0, 1)] for s in moves])
        values = q.max(axis=1)
    assert grade_policy(env, lambda state: q[state].argmax()).regret == pytest.approx(0, abs=1e-12)


@pytest.mark.verify
def test_the_example_learns():
    assert runpy.run_path(ROOT / "examples/gym_agent.py")["grade"].regret < 0.03
