"""SARSA: on-policy temporal-difference control (Rummery and Niranjan, 1994; Sutton and Barto, section 6.4).

    Q(S, A) ← Q(S, A) + α [R + γ Q(S', A') - Q(S, A)]

It is on-policy: the target takes the action A' that was really chosen in the next state S', even if it was chosen
to explore. So Q nears the optimal values only as exploration dies away.

An episode is one round of the game. The only reward is the payoff at its end, and γ = 1. So the target
R + γ Q(S', A') is the payoff after a last step, and Q(S', A') after any other.

Where this departs from the book:

- The book updates after each step. Here the updates wait for the end of the episode, because a hand's payoff is not
  known until all hands are played. They run from last to first, so each target includes the next step's update.
- Each seat, and each hand of a split, is a *branch* with its own payoff, so that a move is not credited with another
  hand's luck. S' is the next state on the same branch, and the target of a split is the sum over its hands.
  All seats learn in one table.
- A is the action with the largest Q(S, a) + 12/√n, where n counts the visits of (S, a). ε-greedy explores blindly
  and for ever, while this tries a poor action less and less often.
- α is 2/(n + 1) at the nth visit of (S, A). A constant α never averages out the luck of the deal, and 1/n is slow to
  forget the poor targets of the first episodes.

The book's ε-greedy choice and constant α are settings: `sarsa:epsilon=0.1,step=0.01`.
"""

from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.protocol import NOBODY, Engine, State
from oddsmith.core.rng import Stream
from oddsmith.methods.tabular.learner import TabularLearner
from oddsmith.methods.tabular.table import ActionValues, step_size
from oddsmith.methods.trajectory import Trajectory


@kernel
def sarsa(
    engine: Engine, state: State, table: ActionValues, trajectory: Trajectory, rng: Stream, episodes: int
) -> None:
    """`engine` holds the rules of the game, and `state` all of its position, of which the mover sees only S.

    `@kernel` compiles this function, and `unsigned` speeds up an index. Neither changes what it does.
    """
    Q = table.cells["Q"]  # [state, action]
    for _ in range(episodes):
        # Play an episode: observe S, choose A from S, take A.
        engine.start(state)
        t = 0
        while True:
            engine.advance(state, rng)  # chance moves: cards are dealt, or dice rolled
            if engine.mover(state) == NOBODY:  # the state is terminal
                break
            S = table.observe(engine, state)
            legal = trajectory.legal_actions(engine, state)
            A = table.choose_action(S, legal, t, rng)
            trajectory.take_action(engine, state, t, S, A)
            t += 1

        # Learn from each step, last to first.
        trajectory.collect_payoffs(engine, state)
        while t > 0:
            t -= 1
            step = trajectory.steps[unsigned(t)]
            S, A = step["S"], step["A"]

            target = trajectory.value_after(step)  # the payoff, or Q(S', A') as left below
            n = table.count_visit(S, A, target)
            alpha = step_size(table, n)
            Q[S, A] += alpha * (target - Q[S, A])

            # This step's S and A are the S' and A' of the step before it, so leave that step its target.
            trajectory.value_ahead[step["branch"]] = Q[S, A]


class Sarsa(TabularLearner):
    algorithm = staticmethod(sarsa)
