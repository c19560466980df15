"""Monte Carlo tree search (Sutton and Barto, section 8.11), in the form called UCT (Kocsis and Szepesvári, 2006).

To make one decision, the search plays out the rest of the round many times. Each *iteration* has four steps:

1. Selection: from the root, follow the tree policy until play leaves the tree.
2. Expansion: add a node for the decision that play has come to, and try one of its actions.
3. Simulation: finish the round with the rollout policy.
4. Backup: update the value Q(s, a) of each action that was taken in the tree.

It then plays the root's action with the largest Q. The tree policy tries each action of a node once, and from then on
takes the one with the largest upper confidence bound, UCB1 (section 2.7), in which N counts visits:

    Q(s, a) + c √(ln N(s) / N(s, a))

Where this departs from plain UCT:

- There is chance. An action leads to one node for each thing that the next mover may see, and the hidden cards are
  drawn afresh for each iteration, so that nothing secret steers the search.
- All paths to the same situation share one node, and so pool what they learn. Play can then come upon a node after it
  has left the tree, and selection takes over again. `transpositions=false` turns this off.
- In a game small enough for a table, a node passes up the value of its best action in place of the payoff, so the poor
  actions tried below an action do not count against it. Earlier visits are counted again at that value, as in
  expectimax (`search_links`). `backup=max` only lets them fade, as in Q-learning, and `backup=mean` is the textbook's.
- Chance is spread evenly over the iterations, and is the same for each first action (`even_luck`).
- Below the root c is smaller, since there the aim is to value good play, and not to compare all the actions.
- Each seat, and each hand of a split, is a *branch* with its own payoff. An action is credited with the payoff of its
  own branch, and a split with the sum over its hands. So every seat in the tree plays for itself.
- N(s) counts the visit in progress, and the tree is not kept from one decision to the next.

`backup=mean,transpositions=false` is plain UCT. With that backup, or `max`, chance is random and c the same everywhere.

A set of legal actions is a mask: one integer, with a bit for each action. `first_of` and `without_first` go through it,
and `any_of` picks from it at random. `@kernel` and `@compiled` compile the code, and `rarely`, `signed` and `unsigned`
are hints to the compiler. None of them changes a result.
"""

import math
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from oddsmith.core.compiling.intrinsics import rarely, signed, unsigned
from oddsmith.core.compiling.kernels import compiled, kernel
from oddsmith.core.errors import InputError
from oddsmith.core.masks import any_of, first_of, without, without_first
from oddsmith.core.protocol import NOBODY, Array, Engine, Game, Policy, State
from oddsmith.core.rng import Stream, uniform
from oddsmith.core.settings import Count, Settings
from oddsmith.methods.even_luck import EvenLuck, new_even_luck
from oddsmith.methods.search_links import Links, new_links
from oddsmith.methods.search_tree import NO_NODE, ROOT, Tree, new_tree
from oddsmith.methods.trajectory import Trajectory, new_trajectory

MAX_SIMULATIONS = 10**9
MAX_EDGES = 20_000_000
PRECOMPUTED_VISITS = 2**14  # a logarithm would cost a quarter of a short iteration
DEFAULT_C = 6.0
DEFAULT_C_IN_CONTEST = 0.7  # whose payoffs are only 0 to 1
DEFAULT_INNER = 0.3
LINKS_A_NODE = 32  # there is room for so many, on average

BACKUPS = ("mean", "max", "expected")
MEAN, MAX, EXPECTED = range(3)


class SearchSettings(Settings):
    simulations: Count = Field(1000, ge=1, le=MAX_SIMULATIONS, description="for each decision")
    selection: Literal["ucb1", "epsilon"] = Field("ucb1", description="how the tree chooses what to try")
    c: float | None = Field(None, ge=0, description="UCB1's weight on exploring; by default 6, or 0.7 in a contest")
    epsilon: float = Field(0.3, ge=0, le=1, description="the chance of a random action in epsilon-greedy selection")
    rollout: str = Field("random", description="the player that finishes a round below the tree")
    backup: Literal["expected", "max", "mean"] | None = Field(
        None,
        description="pass up the best action's value, counting earlier visits afresh or not, or else the payoff; "
        "by default expected if the game has a table",
    )
    chance: Literal["even", "random"] | None = Field(
        None, description="how outcomes are drawn; by default even, unless backup is given as max or mean"
    )
    inner: float | None = Field(
        None, ge=0, description="the share of c used below the root; by default 0.3 with backup=expected, else 1"
    )
    transpositions: bool = Field(True, description="whether equal situations share a node")

    file_settings = ("rollout",)
    space = (
        ("c", "0.1..20.0"),
        ("inner", "0.05..1.0"),
        ("backup", "expected|max|mean"),
        ("transpositions", "true|false"),
    )
    implies = (("epsilon", "selection", "epsilon"),)


@compiled
class TreeSearch(NamedTuple):
    """Its arrays are scratch space, so each thread needs a search of its own."""

    simulations: int  # iterations for each decision
    c: float  # UCB1's weight on exploring; 0 under ε-greedy selection
    c_sqrt_ln_n: Array  # [earlier visits of a node] c √(ln N(s)), worked out in advance
    inner: float  # the share of c that is used below the root
    epsilon: float  # the probability of a random action in the tree; 0 under UCB1
    backup: int  # MEAN, MAX or EXPECTED
    rollout_policy: Policy
    luck: EvenLuck
    tree: Tree
    links: Links
    node_ahead: Array  # [branch] in the backup, the node of the branch's next step, or NO_NODE
    trajectory: Trajectory  # the steps played so far, from the root on
    states: Array  # [1] the copy of the game's state that is played on

    def choose(self, engine: Engine, state: State, rng: Stream) -> int:
        """`engine` holds the rules of the game, and `state` the position to decide in."""
        self.tree.restart(engine.view_key(state), self.trajectory.legal_actions(engine, state))
        self.links.restart()
        self.luck.new_search(rng)
        for _ in range(self.simulations):
            self.states[0] = state  # makes a copy to play on
            iteration(self, engine, self.states[0], rng)
        action, _value = self.tree.best_action(unsigned(ROOT))
        return action


@kernel
def iteration(search: TreeSearch, engine: Engine, state: State, rng: Stream) -> None:
    """Play from the root to the end of the round, and learn from the payoff.

    Selection, expansion and simulation are the three ways to choose the next action, by where play has got to.
    """
    may_expand = search.tree.size[0] < len(search.tree.nodes)  # unless the tree is full
    node = unsigned(ROOT)
    t = 0  # steps taken
    while True:
        if node != NO_NODE:  # in the tree
            action = selection(search, node, rng)
        elif rarely(may_expand):  # at the first decision outside it
            node, action = expansion(search, engine, state, t, rng)
            may_expand = False
        else:  # beyond that
            action = simulation(search, engine, state, rng)

        if t == 0:  # deal again whatever the mover cannot see
            search.luck.new_iteration(engine, state, search.tree.edges[node, action]["visits"], rng)
        search.trajectory.take_action(engine, state, t, node, action)
        t += 1
        search.luck.advance(engine, state, rng)  # chance moves: cards are dealt, or dice rolled
        if engine.mover(state) == NOBODY:  # the round is over
            break
        node = next_node(search, engine, state, node, action)
    backup(search, engine, state, t)


@kernel
def selection(search: TreeSearch, node: int, rng: Stream) -> int:
    """The tree policy: an untried action while the node has one, and then the action with the largest UCB1.

    With `selection=epsilon` it is ε-greedy instead: c is 0, and with probability ε the action is random.
    """
    record = search.tree.nodes[node]
    legal = signed(record["legal"])
    untried = signed(record["untried"])
    if rarely(untried != 0 or (search.epsilon > 0 and uniform(rng) < search.epsilon)):
        candidates = untried if untried else legal
        return any_of(candidates, rng)

    # UCB1's c √(ln N(s)) is the same for all actions, and is looked up where it can be.
    earlier_visits = record["visits"]
    if rarely(earlier_visits >= len(search.c_sqrt_ln_n)):
        c_sqrt_ln_n = search.c * math.sqrt(math.log(earlier_visits + 1.0))
    else:
        c_sqrt_ln_n = search.c_sqrt_ln_n[earlier_visits]
    if node != ROOT:
        c_sqrt_ln_n *= search.inner

    best = 0
    highest = -math.inf
    remaining = legal
    while remaining:
        action = first_of(remaining)
        remaining = without_first(remaining)
        edge = search.tree.edges[node, action]
        ucb1 = edge["value"] + c_sqrt_ln_n / edge["sqrt_visits"]  # Q(s, a) + c √(ln N(s)) / √N(s, a)
        if ucb1 > highest:
            best = action
            highest = ucb1
    return best


@kernel
def expansion(search: TreeSearch, engine: Engine, state: State, t: int, rng: Stream) -> tuple[int, int]:
    """Add a node for the decision that t steps have led to. Returns it, and a random action to try there."""
    view = engine.view_key(state)
    legal = search.trajectory.legal_actions(engine, state)
    last_step = search.trajectory.steps[unsigned(t - 1)]
    node = search.tree.add_node(view, legal, unsigned(last_step["S"]), signed(last_step["A"]))
    return unsigned(node), any_of(legal, rng)


@kernel
def simulation(search: TreeSearch, engine: Engine, state: State, rng: Stream) -> int:
    """The rollout policy's action, which by default is a random one."""
    return search.rollout_policy.choose(engine, state, rng)


@kernel
def backup(search: TreeSearch, engine: Engine, state: State, t: int) -> None:
    """Pass the payoff back through the t steps, last to first, and update each that was taken in the tree."""
    tree = search.tree
    trajectory = search.trajectory
    trajectory.collect_payoffs(engine, state)
    for branch in range(trajectory.seats + engine.branches(state)):
        search.node_ahead[branch] = NO_NODE

    while t > 0:
        t -= 1
        step = trajectory.steps[unsigned(t)]
        node = unsigned(step["S"])
        action = step["A"]
        value = trajectory.value_after(step)  # the payoff, or what the step after this one passed up
        if node != NO_NODE:
            record = tree.nodes[node]
            record["visits"] += 1  # N(s)
            record["untried"] = without(signed(record["untried"]), signed(action))
            edge = tree.edges[node, action]
            n = edge["visits"] + 1  # N(s, a)
            edge["visits"] = n
            edge["sqrt_visits"] = math.sqrt(n)

            if search.backup == EXPECTED:
                value += revision(search, step)

            # 1/n gives the plain average. Best values improve as the tree grows, so under MAX later ones weigh more.
            alpha = 2 / (n + 1) if search.backup == MAX else 1 / n
            edge["value"] += alpha * (value - edge["value"])  # Q(s, a) ← Q(s, a) + α [value - Q(s, a)]
            if search.backup != MEAN and t > 0:  # the root has no step before it to pass a value to
                _action, value = tree.best_action(node)
        trajectory.value_ahead[step["branch"]] = value  # passed up to the step before
        search.node_ahead[step["branch"]] = node


@kernel
def revision(search: TreeSearch, step: State) -> float:
    """What the earlier visits of a step's action gain, now that the nodes after it have been valued again."""
    edge = signed(step["S"]) * search.tree.edges.shape[1] + signed(step["A"])
    gain = _revision_on_branch(search, edge, signed(step["branch"]))
    if rarely(step["opened_after"] > step["opened_before"]):
        for opened in range(step["opened_before"], step["opened_after"]):
            gain += _revision_on_branch(search, edge, search.trajectory.seats + opened)
    return gain


@kernel
def _revision_on_branch(search: TreeSearch, edge: int, branch: int) -> float:
    child = search.node_ahead[unsigned(branch)]
    if child == NO_NODE:
        return 0.0
    return search.links.revision(edge, child, search.trajectory.value_ahead[unsigned(branch)])


@kernel
def next_node(search: TreeSearch, engine: Engine, state: State, node: int, action: int) -> int:
    """The node of the decision that an action and the chance after it have led to, or NO_NODE."""
    if node == NO_NODE and not search.tree.transpositions:  # there is no way back into the tree
        return node
    view = engine.view_key(state)
    legal = search.trajectory.legal_actions(engine, state)
    return unsigned(search.tree.find_node(view, legal, node, action))


def new_search(game: Game, settings: SearchSettings, rollout: Policy) -> TreeSearch:
    c = _exploration_weight(game, settings)
    earlier_visits = np.arange(min(settings.simulations, PRECOMPUTED_VISITS))
    backup = settings.backup or ("expected" if game.table_size else "mean")
    chance = settings.chance or ("random" if settings.backup in ("max", "mean") else "even")
    usual_inner = DEFAULT_INNER if backup == "expected" else 1.0
    tree = _tree_for(game, settings)
    return TreeSearch(
        simulations=settings.simulations,
        c=c,
        c_sqrt_ln_n=c * np.sqrt(np.log(earlier_visits + 1.0)),
        inner=usual_inner if settings.inner is None else float(settings.inner),
        epsilon=float(settings.epsilon) if settings.selection == "epsilon" else 0.0,
        backup=BACKUPS.index(backup),
        rollout_policy=rollout,
        luck=new_even_luck(is_on=chance == "even"),
        tree=tree,
        links=new_links(LINKS_A_NODE * len(tree.nodes) if backup == "expected" else 0),
        node_ahead=np.zeros(game.seats + game.max_branches, np.int64),
        trajectory=new_trajectory(game),
        states=game.new_states(),
    )


def _exploration_weight(game: Game, settings: SearchSettings) -> float:
    """UCB1's c. With 0 the tree policy is greedy, as ε-greedy selection needs."""
    if settings.selection == "epsilon":
        return 0.0
    if settings.c is not None:
        return float(settings.c)
    return DEFAULT_C_IN_CONTEST if game.contest else DEFAULT_C


def _tree_for(game: Game, settings: SearchSettings) -> Tree:
    """A tree with room for the root, and for the node that each expansion adds."""
    expansions = settings.simulations
    if settings.transpositions and game.table_size:
        # Shared nodes are about as many as the situations, but one may be met with different legal actions.
        expansions = min(expansions, 2 * game.table_size)
    nodes = 1 + expansions
    actions = len(game.actions)
    if nodes * actions > MAX_EDGES:
        raise InputError(f"This tree would be over the limit of {MAX_EDGES // actions:,} nodes. Use fewer simulations.")
    return new_tree(nodes, actions, transpositions=settings.transpositions and game.has_views)
