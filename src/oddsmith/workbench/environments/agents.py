"""An *agent* is a function from an environment's observation and mask to an action. Here it becomes a policy."""

import threading
from collections.abc import Callable
from typing import NamedTuple, Self

import numpy as np

from oddsmith.core import progress
from oddsmith.core.policies import Lookup
from oddsmith.core.protocol import Array, Engine, Policy, State
from oddsmith.core.rng import Stream
from oddsmith.methods.listing.graph import Listing
from oddsmith.methods.listing.judge import ListingJudge
from oddsmith.workbench.environments.displays import AgentView
from oddsmith.workbench.environments.lanes import SHOW, Lanes, new_lanes
from oddsmith.workbench.environments.single import GameEnv, Seen

Agent = Callable[[Seen, Array], int]
MOST_OBSERVED = 200_000_000  # numbers, in the observations of all decisions together
AT_A_TIME = 1000  # questions, between which progress is shown


class Questions(NamedTuple):
    """What to ask an agent, to fill in a table: one observation and mask for each table index."""

    indices: Array
    observations: Array
    masks: Array
    settle_all: bool  # whether every decision looks like its index's, so that the table plays just as the agent does


def questions_for(env: GameEnv) -> Questions | None:
    """None if only play can show them."""
    game = env.game
    view = env.view
    legal = game.table_masks() if game.table_size else None
    if view.by_index is not None and legal is not None:
        masks = (legal[:, None] >> np.arange(view.actions) & 1).astype(np.int8)
        return Questions(np.arange(game.table_size), view.by_index, masks, settle_all=True)

    judge = env.kit.judge
    if not game.table_size or not isinstance(judge, ListingJudge):
        return None
    listing = judge.listing
    indices, firsts, of_decision = np.unique(listing.indices, return_index=True, return_inverse=True)
    lanes = _shown(env, listing, listing.decisions[firsts])
    settle_all = judge.lists_all_rounds and np.array_equal(listing.legal, listing.legal[firsts][of_decision])
    if view.by_index is None:
        settle_all = settle_all and _look_alike(env, listing, lanes, of_decision)
    return Questions(indices, lanes.observations, lanes.masks, settle_all)


def _look_alike(env: GameEnv, listing: Listing, firsts: Lanes, of_decision: Array) -> bool:
    if len(listing.decisions) * firsts.observations[0].size > MOST_OBSERVED:
        return False
    everything = _shown(env, listing, listing.decisions)
    return np.array_equal(everything.observations, firsts.observations[of_decision])


def _shown(env: GameEnv, listing: Listing, nodes: Array) -> Lanes:
    lanes = new_lanes(env.game, env.view, len(nodes))
    lanes.states[:] = listing.states[nodes]
    lanes.seats[:] = listing.graph.movers[nodes]
    lanes.tasks[:] = SHOW
    env.stepper(lanes)()
    return lanes


def table_of(agent: Agent, questions: Questions, env: GameEnv) -> Array:
    """[table index] the agent's action, or 0 where it is not asked."""
    table = np.zeros(env.game.table_size, np.int64)
    with progress.task("Asking the agent", len(questions.indices)) as reached:
        for at, index in enumerate(questions.indices):
            table[index] = _answer(agent, questions.observations[at], questions.masks[at], env.view)
            if at % AT_A_TIME == 0:
                reached(at)
    return table


def policy_of(agent: Agent, questions: Questions | None, env: GameEnv) -> Policy:
    """A table if one can play just as the agent does, since that is far quicker."""
    if questions is not None and questions.settle_all:
        return Lookup(table_of(agent, questions, env))
    return AskedAtEachMove(agent, env)


class AskedAtEachMove:
    fixed = True

    def __init__(self, agent: Agent, env: GameEnv) -> None:
        self.agent = agent
        self.view = env.view
        self.lanes = new_lanes(env.game, env.view, 1)
        self.show = env.stepper(self.lanes)
        self.lock = threading.Lock()

    def __deepcopy__(self, memo: object) -> Self:
        """An agent may be large, or impossible to copy. Threads share it, and take turns."""
        return self

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        lanes = self.lanes
        with self.lock:
            lanes.states[0] = state
            lanes.seats[0] = engine.mover(lanes.states[0])
            lanes.tasks[0] = SHOW
            self.show()
            return _answer(self.agent, lanes.observations[0], lanes.masks[0], self.view)


def _answer(agent: Agent, seen: Array, mask: Array, view: AgentView) -> int:
    """An illegal action becomes what it would in the environment."""
    action = agent(int(seen) if view.bounds is None else seen.copy(), mask.copy())
    if 0 <= action < len(mask) and mask[action]:
        return action
    return view.instead if view.instead < len(mask) and mask[view.instead] else int(mask.argmax())
