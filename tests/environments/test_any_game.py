"""Game-v0, and the native vector form of every environment."""

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from gymnasium.wrappers import vector as wrappers

import oddsmith
from oddsmith import InputError
from oddsmith.gym import for_stable_baselines, grade_policy
from oddsmith.workbench.environments.counted import CountedEnv
from oddsmith.workbench.loading import kit_for
from tests.support import ROOT, duel

GAME, BLACKJACK, LAS_VEGAS = (f"oddsmith.gym:oddsmith/{name}-v0" for name in ("Game", "Blackjack", "LasVegas"))
PIG = f"{ROOT}/examples/pig.py:pig"
ALL_THREE = pytest.mark.parametrize(
    "name, options",
    [(BLACKJACK, {"rules": "6D H17 LS"}), (LAS_VEGAS, {}), (GAME, {"game": PIG, "observation": "box"})],
    ids=["blackjack", "las vegas", "pig"],
)


def returns_of_one(env, policy, episodes):
    returns = []
    env.reset(seed=1)
    for _ in range(episodes):
        (seen, _), over = env.reset(), False
        while not over:
            seen, reward, over, _, _ = env.step(int(policy(seen)))
        returns.append(reward)
    return np.array(returns)


def returns_of_many(envs, policy, each):
    """The same number from every copy. A fixed number of steps would favour the short episodes."""
    returns = []
    finished = np.zeros(envs.num_envs, int)
    seen, _ = envs.reset(seed=1)
    while finished.min() < each:
        seen, rewards, ended, _, _ = envs.step(policy(seen.T).astype(int))
        returns.extend(rewards[ended & (finished < each)])
        finished += ended
    return np.array(returns)


def has_mean(returns, exact):
    return returns.mean() == pytest.approx(exact, abs=3.3 * returns.std() / len(returns) ** 0.5)


def any_legal(masks, rng):
    return (masks * rng.random(masks.shape)).argmax(axis=-1)


@pytest.mark.parametrize(
    "name, options, policy",
    [
        (BLACKJACK, {"rules": "textbook"}, lambda seen: seen[0] < 17),
        (GAME, {"game": PIG, "opponents": "optimal"}, lambda index: index % 30 >= 10),
        (GAME, {"game": PIG, "opponents": "optimal", "observation": "box"}, lambda seen: seen[2] > 0.33),
    ],
    ids=["blackjack", "pig", "pig as numbers"],
)
def test_a_fixed_policy_earns_its_exact_value_in_both_forms(name, options, policy):
    env = gymnasium.make(name, **options)
    envs = gymnasium.make_vec(name, num_envs=1024, **options)
    graded = grade_policy(env, policy)
    assert graded.exact and graded.regret > 0.02 and grade_policy(envs, policy).ev == graded.ev
    assert has_mean(returns_of_one(env, policy, 10_000), graded.ev)
    assert has_mean(returns_of_many(envs, policy, 200), graded.ev)


def test_a_plain_game_earns_its_exact_value_too():
    def rolls_below_four(index):
        first, second = np.divmod(index, 7)
        return np.where(second, second < first, first < 4)

    options = {"game": duel(), "opponents": "optimal"}
    exact = grade_policy(gymnasium.make(GAME, **options), rolls_below_four).ev
    assert has_mean(returns_of_one(gymnasium.make(GAME, **options), rolls_below_four, 1500), exact)
    assert has_mean(returns_of_many(gymnasium.make_vec(GAME, 50, **options), rolls_below_four, 30), exact)


@pytest.mark.parametrize("observation", ["discrete", "box"])
def test_the_checker_passes(observation):
    for game in (PIG, duel()):
        check_env(gymnasium.make(GAME, game=game, observation=observation).unwrapped)


def test_a_users_player_can_be_the_opponent_and_the_round_can_be_read():
    class AlwaysKeeps(oddsmith.Player):
        def act(self, observation, legal):
            return "keep"

    env = gymnasium.make(GAME, game=duel(), opponents=AlwaysKeeps, render_mode="ansi")
    env.reset(seed=1)
    assert env.step(1)[2] and env.render().count("keep") == 1
    assert isinstance(gymnasium.make_vec(GAME, 2, game=duel(), opponents=AlwaysKeeps), SyncVectorEnv)


@ALL_THREE
def test_a_copy_starts_again_on_the_step_after_its_end(name, options):
    envs = gymnasium.make_vec(name, num_envs=16, **options)
    assert not isinstance(envs, SyncVectorEnv) and envs.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
    rng = np.random.default_rng(1)
    _, info = envs.reset(seed=1)
    had_ended = np.zeros(16, bool)
    episodes = 0
    for _ in range(100):
        assert info["action_mask"][~had_ended].any(axis=1).all()
        seen, rewards, ended, truncated, info = envs.step(any_legal(info["action_mask"], rng))
        assert seen in envs.observation_space and not truncated.any() and not info["illegal"].any()
        assert not ended[had_ended].any() and not rewards[had_ended].any()
        had_ended = ended
        episodes += ended.sum()
    assert episodes > 16


@ALL_THREE
def test_a_seed_repeats_the_run_and_the_copies_differ(name, options):
    def run(seed):
        envs.reset(seed=seed)
        return np.array([envs.step(np.zeros(8, int))[0] for _ in range(30)])

    envs = gymnasium.make_vec(name, num_envs=8, **options)
    first = run(1)
    assert np.array_equal(first, run(1)) and not np.array_equal(first, run(2))
    assert len({first[:, copy].tobytes() for copy in range(8)}) == 8


@ALL_THREE
def test_gymnasiums_vector_wrappers_work(name, options):
    envs = wrappers.RecordEpisodeStatistics(gymnasium.make_vec(name, num_envs=8, **options))
    counted = envs
    envs = wrappers.NormalizeObservation(wrappers.DtypeObservation(envs, np.float32))
    envs = wrappers.DictInfoToList(wrappers.ClipReward(wrappers.NormalizeReward(envs), -5, 5))
    rng = np.random.default_rng(1)
    _, infos = envs.reset(seed=1)
    episodes = 0
    for _ in range(100):
        masks = np.array([info["action_mask"] for info in infos])
        _, _, ended, _, infos = envs.step(any_legal(masks, rng))
        assert ["episode" in info for info in infos] == ended.tolist()
        episodes += ended.sum()
    assert counted.episode_count == episodes > 0


def test_an_illegal_action_is_flagged_or_refused():
    envs = gymnasium.make_vec(BLACKJACK, num_envs=3, rules="textbook")
    envs.reset(seed=1, options={"cards": "T 6", "up": "9"})
    assert envs.step(np.array([0, 7, -1]))[4]["illegal"].tolist() == [False, True, True]

    envs = gymnasium.make_vec(BLACKJACK, num_envs=3, rules="textbook", strict=True)
    envs.reset(seed=1, options={"cards": "T 6", "up": "9"})
    with pytest.raises(InputError, match=r"Action 7 is illegal in copy 1\. Choose 0 \(stand\) or 1 \(hit\)"):
        envs.step(np.array([0, 7, 0]))


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: gymnasium.make(GAME), "needs a game"),
        (lambda: gymnasium.make(GAME, game=duel(), observation="pixels"), "pixels"),
        (lambda: gymnasium.make(GAME, game=duel(), opponents=["random"] * 2), "has 2 seats, not 3"),
        (lambda: gymnasium.make(GAME, game="lasvegas", observation="discrete"), "table"),
        (lambda: gymnasium.make_vec(GAME, num_envs=0, game=duel()), "Give 1 to 1,000,000"),
    ],
)
def test_wrong_options_are_named(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.verify
def test_stable_baselines_learns_on_a_vector_environment():
    from stable_baselines3 import PPO

    envs = gymnasium.make_vec(GAME, num_envs=32, game=PIG, observation="box", opponents="optimal")
    model = PPO("MlpPolicy", for_stable_baselines(envs), n_steps=64, gamma=1.0, seed=1, device="cpu").learn(30_000)
    graded = grade_policy(envs, lambda seen: model.predict(seen, deterministic=True)[0])
    assert graded.regret < oddsmith.grade(PIG, "random").regret / 4


@pytest.mark.verify
@ALL_THREE
def test_stable_baselines_accepts_each_environment(name, options):
    from stable_baselines3.common.env_checker import check_env as check_for_baselines
    from stable_baselines3.common.vec_env import VecMonitor

    check_for_baselines(gymnasium.make(name, **options), warn=False)
    envs = VecMonitor(for_stable_baselines(gymnasium.make_vec(name, num_envs=8, **options)))
    envs.reset()
    ended = sum(envs.step(np.zeros(8, int))[2].sum() for _ in range(100))
    assert envs.episode_count == ended > 0


def test_the_situations_that_a_learner_meets_can_be_remembered():
    env = CountedEnv(kit_for(duel()), "random", "discrete", False)
    env.remember_questions()
    seen, _ = env.reset(seed=1)
    env.step(0)
    assert env.questions_met().indices.tolist() == [seen]
