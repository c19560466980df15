"""Stable-Baselines3's PPO, graded exactly: `oddsmith train examples/pig.py:pig examples/sb3_ppo.py:Ppo -n 10k`.

It needs `pip install stable-baselines3`.
"""

from typing import Any

import numpy as np
import torch
from stable_baselines3 import PPO

import oddsmith


class Ppo(oddsmith.Learner):
    observation = "box"
    strict = False  # PPO knows no masks, so the environment makes its illegal actions legal

    def __init__(self, env: Any, seed: int, rate: float = 0.001, steps: int = 512) -> None:
        torch.set_num_threads(1)  # more would slow a network this small
        self.env = env
        self.model = PPO("MlpPolicy", env, learning_rate=rate, n_steps=steps, gamma=1.0, seed=seed, device="cpu")

    def learn(self, rounds: int) -> None:
        """PPO counts steps, so it plays a little more than it is asked to. The curve shows what it did play."""
        goal = self.env.episodes + rounds
        while self.env.episodes < goal:
            self.model.learn(self.model.n_steps, reset_num_timesteps=False)

    def act(self, observation: Any, mask: Any) -> int:
        return int(self.act_on_many(observation[None], mask[None])[0])

    def act_on_many(self, observations: Any, masks: Any) -> Any:
        """For each row, the legal action that its policy finds likeliest."""
        with torch.no_grad():
            policy = self.model.policy.get_distribution(torch.as_tensor(observations))
        logits = policy.distribution.logits.numpy()
        return np.where(masks, logits, -np.inf).argmax(axis=1)
