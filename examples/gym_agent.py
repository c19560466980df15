"""Train in Gymnasium with your own code, then get the policy's exact worth."""

import gymnasium
import numpy as np

from oddsmith.gym import grade_policy

env = gymnasium.make("oddsmith.gym:oddsmith/Blackjack-v0", rules="textbook", observation="discrete")
values, visits = np.zeros((2, env.observation_space.n, env.action_space.n))

env.reset(seed=1)
for _ in range(30_000):
    (state, _), over = env.reset(), False
    while not over:
        action = np.argmax(values[state] + 1 / np.sqrt(visits[state] + 0.01))
        following, reward, over, _, _ = env.step(action)
        visits[state, action] += 1
        values[state, action] += (reward + values[following].max() - values[state, action]) / visits[state, action]
        state = following

# With Stable-Baselines3: grade_policy(env, lambda seen: model.predict(seen, deterministic=True)[0])
grade = grade_policy(env, lambda state: values[state].argmax())
print(f"Exact value {grade.ev:+.4f}, regret {grade.regret:.4f}. Costliest mistake: {grade.mistakes[0]}")
