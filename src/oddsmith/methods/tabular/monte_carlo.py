"""Every-visit Monte Carlo control (Sutton and Barto, sections 5.3 and 5.4).

    Q(S, A) ← Q(S, A) + α [G - Q(S, A)]

The return G is what the rest of the episode really paid, so no estimate leans on another. With α = 1/n at the nth
visit of (S, A), this keeps Q(S, A) equal to the average of its returns, with no list of them (section 2.4).
The policy needs no table of its own: actions are chosen from Q, so improving Q improves it.

An episode is one round of the game. The only reward is the payoff at its end, and γ = 1. So the book's
G ← γG + R hands the payoff back unchanged from step to step.

Where this departs from the book:

- Every visit of (S, A) in an episode counts. The book's boxes count only the first, and section 5.1 describes both.
- Each seat, and each hand of a split, is a *branch* with its own payoff, so that a move is not credited with another
  hand's luck. G is the return of the step's own branch, and the return of a split is the sum over its hands.
  All seats learn in one table.
- A is the action with the largest Q(S, a) + 12/√n, where n counts the visits of (S, a). ε-greedy explores blindly
  and for ever, while this tries a poor action less and less often.
- α is 2/(n + 1), which gives an average in which the nth return has weight n. The first returns came from a poorer
  policy, and are better forgotten.

The ε-greedy control of section 5.4 is `monte-carlo:epsilon=0.1,harmonic=1`. Monte Carlo ES, of section 5.3, is
`monte-carlo:exploring_starts=true,epsilon=0,harmonic=1`, except that the first state comes from the deal.
"""

from oddsmith.core.compiling.intrinsics import unsigned
from oddsmith.core.compiling.kernels import kernel
from oddsmith.core.protocol import NOBODY, Engine, State
from oddsmith.core.rng import Stream
from oddsmith.methods.tabular.learner import TabularLearner
from oddsmith.methods.tabular.table import ActionValues, step_size
from oddsmith.methods.trajectory import Trajectory


@kernel
def monte_carlo(
    engine: Engine, state: State, table: ActionValues, trajectory: Trajectory, rng: Stream, episodes: int
) -> None:
    """`engine` holds the rules of the game, and `state` all of its position, of which the mover sees only S.

    `@kernel` compiles this function, and `unsigned` speeds up an index. Neither changes what it does.
    """
    Q = table.cells["Q"]  # [state, action]
    for _ in range(episodes):
        # Generate an episode: observe S, choose A from S, take A.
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

            G = trajectory.value_after(step)  # the return
            n = table.count_visit(S, A, G)
            alpha = step_size(table, n)
            Q[S, A] += alpha * (G - Q[S, A])

            # No reward came in between, so the step before this one has the same return.
            trajectory.value_ahead[step["branch"]] = G


class MonteCarlo(TabularLearner):
    algorithm = staticmethod(monte_carlo)
