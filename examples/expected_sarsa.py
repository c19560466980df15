"""A method of your own: `oddsmith compare examples/pig.py:pig examples/expected_sarsa.py:ExpectedSarsa`.

Expected SARSA (Sutton and Barto, section 6.6) moves Q(s, a) towards r + Σ π(a'|s') Q(s', a'), with π ε-greedy.
"""

from typing import Any, ClassVar

import numpy as np

import oddsmith


class ExpectedSarsa(oddsmith.Learner):
    observation = "discrete"
    space: ClassVar = {"step": "0.003..0.3", "epsilon": "0.02..0.5"}  # what `oddsmith tune` searches

    def __init__(self, env: Any, seed: int, step: float = 0.05, epsilon: float = 0.2) -> None:
        self.env = env
        self.rng = np.random.default_rng(seed)
        self.step = step
        self.epsilon = epsilon
        shape = (env.observation_space.n, env.action_space.n)
        self.Q = self.rng.uniform(0, 0.001, shape)  # or every tie would fall to the first action

    def learn(self, rounds: int) -> None:
        for _ in range(rounds):
            self.play_episode()

    def play_episode(self) -> None:
        state, info = self.env.reset()
        over = False
        while not over:
            action = self.explore(state, info["action_mask"])
            following, reward, over, _, info = self.env.step(action)
            target = reward
            if not over:
                target += self.expected_value(following, info["action_mask"])
            self.Q[state, action] += self.step * (target - self.Q[state, action])
            state = following

    def explore(self, state: int, mask: Any) -> int:
        if self.rng.random() >= self.epsilon:
            return self.act(state, mask)
        legal = mask.nonzero()[0]
        return legal[self.rng.integers(len(legal))]

    def expected_value(self, state: int, mask: Any) -> float:
        values = self.Q[state][mask == 1].tolist()
        mean = sum(values) / len(values)
        return self.epsilon * mean + (1 - self.epsilon) * max(values)

    def act(self, observation: int, mask: Any) -> int:
        legal = mask.nonzero()[0]
        return legal[self.Q[observation, legal].argmax()]
