"""Learning a table of action values, after Sutton and Barto, *Reinforcement Learning: An Introduction*, 2nd edition.

`q_learning`, `sarsa` and `monte_carlo` each hold one whole algorithm, and can be read alone. They differ only in the
target that Q(S, A) moves toward. What they share is the `table` with its exploration and step sizes, its `settings`,
and the `learner` that saves a run and says when to stop.
"""
