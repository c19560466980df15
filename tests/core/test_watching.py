"""Wherever a watcher sits, it is shown each move of its own table once."""

from typing import NamedTuple

import numpy as np

from oddsmith.core.bot import Bot
from oddsmith.core.policies import play_out, seat
from oddsmith.core.rng import stream
from oddsmith.core.watching import audience_of
from oddsmith.workbench.loading import kit_for
from oddsmith.workbench.runner import Runner
from tests.support import duel


class Counter(NamedTuple):
    memory: np.ndarray  # [action] how often it was taken

    def choose(self, engine, state, rng):
        return 1

    def watch(self, engine, state, action):
        self.memory[action] += 1


class Keeper(NamedTuple):
    def choose(self, engine, state, rng):
        return 0


def test_in_a_simulation():
    game = duel()
    for others, seen in [([Keeper()], [1, 1]), (None, [0, 2])]:
        counter = Counter(np.zeros(2))
        state = game.new_states()[0]
        game.engine.start(state)
        play_out(game.engine, state, seat([counter, *(others or [counter])]), stream(1), stream(2))
        assert counter.memory.tolist() == seen


def test_a_copied_table_goes_on_with_a_memory_of_its_own():
    bots = [Bot("counter", lambda: Counter(np.zeros(2))), Bot.of("keeper", Keeper())]
    runner = Runner(kit_for(duel()), bots, 1, 0)
    runner.begin()
    runner.act(1)
    side_line = runner.copy()
    side_line.act(0)
    runner.act(1)
    assert runner.players[0].memory.tolist() == [0, 2]
    assert side_line.players[0].memory.tolist() == [1, 1]


def test_many_tables_at_once():
    counter = Counter(np.zeros(2))
    audience = audience_of([counter, Keeper(), counter], tables=2)
    for table, action in [(0, 0), (1, 1), (0, 0), (1, 0)]:
        audience.recall(table)
        audience.watch(table, None, None, action)
    assert audience.memories.tolist() == [[2, 0], [1, 1]]
