"""Deep Q-learning on hit/stand: a 64×64 network, batches of 256, and an update for every four decisions played."""

import gymnasium
import torch
from stable_baselines3 import DQN

from benchmarks.harness import Race, rate
from oddsmith.workbench.loading import load_kit
from oddsmith.workbench.players.methods import load_method
from oddsmith.workbench.specs import GameSpec, MethodSpec


def dqn() -> Race:
    kit = load_kit(GameSpec("hitstick"))
    method = load_method(MethodSpec.parse("dqn:hidden=64x64,batch=256,reuse=64"), kit)
    learner = method.new_trainer(kit, seed=1)

    torch.set_num_threads(1)
    env = gymnasium.wrappers.FlattenObservation(gymnasium.make("Blackjack-v1"))
    peer = DQN("MlpPolicy", env, batch_size=256, train_freq=4, learning_starts=0, policy_kwargs={"net_arch": [64, 64]})

    def ours() -> float:
        before = learner.remarks()["updates"]
        runs_a_second = rate(lambda: learner.learn(10_000), 1)
        updates = learner.remarks()["updates"] - before
        return runs_a_second * updates

    def theirs() -> float:
        return rate(lambda: peer.learn(1200, reset_num_timesteps=False), 1200 // 4)

    return Race("DQN, two cores", "updates/s", "Stable-Baselines3", ours, theirs, 12)
