"""Our Gymnasium environments beside Gymnasium's own blackjack, under the same rules and the same policy."""

from typing import Any

import gymnasium

from benchmarks.harness import Race, Work, rate

OURS = "oddsmith.gym:oddsmith/Blackjack-v0"
THEIRS = "Blackjack-v1"
COPIES = 1024
STAND_ON = 17


def environment() -> Race:
    ours = _steps_of_one(gymnasium.make(OURS, rules="textbook"), 20_000)
    theirs = _steps_of_one(gymnasium.make(THEIRS), 5000)
    return Race("one Gymnasium environment", "steps/s", THEIRS, ours, theirs, 2)


def environments() -> Race:
    ours = gymnasium.make_vec(OURS, num_envs=COPIES, rules="textbook")
    theirs = gymnasium.make_vec(THEIRS, num_envs=COPIES)
    our_steps = _steps_of_many(ours, 2000, totals=lambda seen: seen[:, 0])
    their_steps = _steps_of_many(theirs, 8, totals=lambda seen: seen[0])
    return Race(f"{COPIES:,} environments", "steps/s", f"{THEIRS} in make_vec", our_steps, their_steps, 200)


def _steps_of_one(env: gymnasium.Env[Any, Any], steps: int) -> Work:
    """Resets take time too, and do not count as steps."""
    env.reset(seed=1)

    def play() -> None:
        seen, _ = env.reset()
        for _ in range(steps):
            seen, _, over, _, _ = env.step(int(seen[0] < STAND_ON))
            if over:
                seen, _ = env.reset()

    return lambda: rate(play, steps)


def _steps_of_many(envs: gymnasium.vector.VectorEnv[Any, Any, Any], steps: int, totals: Any) -> Work:
    latest = [envs.reset(seed=1)[0]]

    def play() -> None:
        for _ in range(steps):
            hits = totals(latest[0]) < STAND_ON
            latest[0] = envs.step(hits.astype(int))[0]

    return lambda: rate(play, steps * COPIES)
