"""Deep Q-learning. Training needs JAX; playing a trained network does not.

Start with `learner`, which holds the training loop. Its steps are in `acting`, `replay`, `targets` and `gradients`.
`network` and `encoders` compute Q(s, a), and `opponents` fills the other seats.
"""
