"""What a game shows of a state: to a player, to a table, and in a message."""

from typing import Any, NamedTuple

import numpy as np
from numba.core.errors import NumbaError

from oddsmith.core.compiling.kernels import compiled, interpreted
from oddsmith.core.contract.breaches import described
from oddsmith.core.protocol import Engine, Game, State

_uncompilable: set[type] = set()  # compiled engines whose `observe` makes text or lists, which no kernel can


def has_observe(game: Game) -> bool:
    return hasattr(game.own_engine, "observe")


def observe(game: Game, state: State) -> object:
    """The engine's `observe`, or else the state itself."""
    engine: Any = game.own_engine
    if not has_observe(game):
        return state
    if type(engine) not in _uncompilable:
        try:
            return engine.observe(state)
        except NumbaError:
            _uncompilable.add(type(engine))
    return interpreted(engine).observe(state)


def situation_name(game: Game, state: State) -> str:
    """What the mover sees, in words."""
    if has_observe(game):
        return str(without_numpy(observe(game, state)))
    return described(state)


def without_numpy(seen: Any) -> object:
    """Inside a tuple, NumPy's 3 would print as np.int64(3)."""
    if isinstance(seen, np.ndarray | np.generic):
        return seen.tolist()
    if type(seen) is dict:  # a subclass may print in its own way
        return {key: without_numpy(value) for key, value in seen.items()}
    if isinstance(seen, list | tuple):
        rebuild = getattr(seen, "_make", type(seen))
        return rebuild(map(without_numpy, seen))
    return seen


@compiled
class TableIndex(NamedTuple):
    unused: int = 0

    def of(self, engine: Engine, state: State) -> int:
        return engine.table_index(state)


@compiled
class NoTableIndex(NamedTuple):
    """A plain `if` would not do: Numba compiles both of its branches, and the game may have no `table_index`."""

    unused: int = 0

    def of(self, engine: Engine, state: State) -> int:
        return 0


Indexer = TableIndex | NoTableIndex


def indexer_for(game: Game) -> Indexer:
    return TableIndex() if game.table_size else NoTableIndex()
