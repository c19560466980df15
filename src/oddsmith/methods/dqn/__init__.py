"""Deep Q-learning. Training needs JAX; playing a trained network does not."""
