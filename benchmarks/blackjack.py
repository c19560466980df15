"""The simulator, the solver and Q-learning."""

import itertools
from collections import defaultdict
from functools import partial

import gymnasium
import numpy as np

import oddsmith
from benchmarks.harness import Race, rate, yardsticks


def _simulated(threads: int, player: str = "basic", game: str = "6D S17 DAS 75%", n: int = 30_000_000) -> float:
    result = oddsmith.simulate(game, player, n=n, threads=threads)
    return result.n / result.seconds


def simulate() -> Race:
    peer = "hhoppe/blackjack (yardstick)"
    return Race("simulate", "rounds/s", peer, lambda: _simulated(1), lambda: 22.6 * yardsticks(), 13)


def threads() -> Race:
    two = partial(_simulated, 2, n=120_000_000)
    return Race("simulate, two threads", "rounds/s", "one thread", two, partial(_simulated, 1, n=60_000_000), 1.8)


def _beside_classic(preset: str) -> Race:
    ours = partial(_simulated, 1, game=preset)
    return Race(f"simulate {preset}", "rounds/s", "the classic game", ours, lambda: _simulated(1), 1 / 3)


def spanish21() -> Race:
    return _beside_classic("spanish21")


def freebet() -> Race:
    return _beside_classic("freebet")


def counting() -> Race:
    peer, ours = "FreeBJ (yardstick)", partial(_simulated, 1, "counter:indices=22", n=20_000_000)
    return Race("Hi-Lo, indices and ramp", "rounds/s", peer, ours, lambda: 12.5 * yardsticks(), 13)


def full_table() -> Race:
    def ours() -> float:
        result = oddsmith.simulate("6D S17 DAS 75%", *["basic"] * 4, "counter:indices=22", n=5_000_000, threads=1)
        return result.n / result.seconds

    alone = partial(_simulated, 1, "counter:indices=22", n=20_000_000)
    return Race("five seats, one of them counting", "rounds/s", "the counter alone", ours, alone, 1 / 8)


def tracker() -> Race:
    ours = partial(_simulated, 1, "tracker", n=100_000)
    return Race("tracker", "rounds/s", "a fixed mark", ours, lambda: 49_000, 3)


def solve() -> Race:
    shoes = ([24, *gone, 24, 24, 24, 24, 96] for gone in itertools.product((24, 23, 22, 21), repeat=4))

    def ours() -> float:
        return rate(lambda: [oddsmith.solve("6D S17 DAS SP4", shoe=next(shoes)).ev for _ in range(10)], 10)

    return Race("exact ev, new shoe", "solves/s", "possibly-wrong (yardstick)", ours, lambda: yardsticks() / 52_000, 15)


def q_learning() -> Race:
    def ours() -> float:
        result = oddsmith.train("textbook", "q-learning", n=8_000_000)
        return result.n / result.seconds

    return Race("Q-learning", "rounds/s", "Gymnasium loop", ours, lambda: rate(_gymnasium_loop, 6000), 1000)


def _gymnasium_loop() -> None:
    """Epsilon-greedy Q-learning in a dict of arrays, with episode statistics, as Gymnasium's tutorial does it."""
    env = gymnasium.wrappers.RecordEpisodeStatistics(gymnasium.make("Blackjack-v1", sab=True))
    values = defaultdict(lambda: np.zeros(2))
    for episode in range(6000):
        seen, over = env.reset()[0], False
        while not over:
            explores = np.random.random() < max(0.1, 1 - episode / 3000)
            action = env.action_space.sample() if explores else int(np.argmax(values[seen]))
            following, reward, over, _, _ = env.step(action)
            target = reward + 0.95 * (not over) * np.max(values[following])
            values[seen][action] += 0.01 * (target - values[seen][action])
            seen = following
